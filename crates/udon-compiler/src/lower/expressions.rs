//! Expressions. A value is the variable that holds it, which may be the user's own: see `guard`.

use super::Lowerer;
use super::blocks::Label;
use crate::bind::{Constant, Effects, Kind, Node};
use crate::diagnostic::Problem;
use crate::ir::{Action, ExternCall, Value, Variable, VariableId, VariableKind};
use crate::symbols::Type;
use crate::syntax::{BinaryOperator, UnaryOperator};

impl<'a> Lowerer<'_, 'a> {
    pub(super) fn value(&mut self, node: &Node<'a>) -> VariableId {
        self.at(node.span, |it| it.evaluate(node, true))
    }

    pub(super) fn effect(&mut self, node: &Node<'a>) {
        self.at(node.span, |it| it.evaluate(node, false));
    }

    pub(super) fn guarded(&mut self, node: &Node<'a>, later: Effects) -> VariableId {
        let value = self.value(node);
        self.guard(value, later)
    }

    fn evaluate(&mut self, node: &Node<'a>, is_used: bool) -> VariableId {
        let ty = self.concrete(node.ty);
        match &node.kind {
            Kind::Constant(value) => self.constant(value.clone(), ty),
            Kind::Default => self.zero(ty),
            Kind::This => {
                self.frame.owns_this = false;
                self.frame.this.unwrap_or_else(|| self.this("VRCUdonUdonBehaviour"))
            }
            Kind::Tuple(items) if !is_used => {
                items.iter().for_each(|item| self.effect(item));
                super::NOTHING
            }
            Kind::Tuple(items) => self.tuple(items, ty),
            Kind::Deconstruct(steps, pairs) => self.deconstruct(steps, pairs),
            Kind::InFile(file, inner) => {
                let own = self.frame.site;
                if !self.frame.is_library {
                    self.frame.site.file = *file;
                }
                self.effect(inner);
                self.frame.site = own;
                super::NOTHING
            }
            Kind::Initialize(object, steps) => {
                let object = self.value(object);
                let object = self.snapshot(object);
                self.frame.current.push(object);
                steps.iter().for_each(|step| self.effect(step));
                self.frame.current.pop();
                object
            }
            Kind::Current | Kind::Created => self.frame.current.last().copied().unwrap_or_else(|| self.impossible(ty)),
            Kind::TypeOf(of) => match self.world.type_value(self.concrete(*of), self.site()) {
                Ok(name) => self.type_constant(name),
                Err(problem) => self.refuse(problem, ty),
            },
            Kind::Local(_) | Kind::Discard | Kind::Field(..) | Kind::Element(_) | Kind::Property(_) => {
                let place = self.place_of(node, Effects::None);
                self.load(&place)
            }
            Kind::Call(call) => self.call(call, ty),
            Kind::Convert(operand) => self.converted(operand, ty),
            Kind::Unary(operator, operand) => {
                let value = self.value(operand);
                self.unary(*operator, ty, value)
            }
            Kind::Binary(BinaryOperator::AndAlso | BinaryOperator::OrElse, _) => {
                let [yes, no] = [true, false].map(|truth| Node::literal(Constant::Bool(truth), Type::BOOL, node.span));
                self.select(node, &yes, &no, ty)
            }
            Kind::Binary(BinaryOperator::Coalesce, parts) => self.coalesce(parts, ty),
            Kind::Binary(operator, parts) => self.binary(*operator, parts, ty),
            Kind::Conditional(parts) => self.select(&parts[0], &parts[1], &parts[2], ty),
            Kind::Assign(parts) => self.assign(&parts[0], &parts[1], is_used),
            Kind::Update { parts, gives_old } => self.update(&parts[0], &parts[1], is_used.then_some(*gives_old)),
            Kind::NewArray(size, items) if let Kind::Indexes(sizes) = &size.kind => self.new_grid(sizes, items, ty),
            Kind::NewArray(size, items) => self.array(size, items, ty),
            Kind::Format(format, items) => self.format(format, items),
            Kind::Sequence(steps, value) => {
                steps.iter().for_each(|step| self.effect(step));
                self.at(value.span, |it| it.evaluate(value, is_used))
            }
            Kind::Bind(local, value) => {
                self.initialize(*local, value);
                super::NOTHING
            }
            Kind::Renew(local) => {
                self.renew(*local);
                super::NOTHING
            }
            Kind::Is(operand, wanted) => {
                let value = self.value(operand);
                self.is_instance(value, self.concrete(operand.ty), self.concrete(*wanted))
            }
            Kind::Narrow(operand) => {
                let value = self.value(operand);
                self.narrow(value, self.concrete(operand.ty), ty)
            }
            Kind::When(parts) => self.when(parts),
            Kind::Choose(arms) => self.choose(arms, ty),
            Kind::Closure(member, index) => self.closure(*member, *index, ty),
            Kind::LocalCall(member, index, call) => self.call_nested(*member, *index, call),
            Kind::Error | Kind::New(..) | Kind::Lambda(_) | Kind::Methods(_) | Kind::Indexes(_) | Kind::Certain(_) => {
                self.impossible(ty)
            }
        }
    }

    pub(super) fn refuse(&mut self, problem: Problem, ty: Type) -> VariableId {
        self.problems.push(problem);
        self.temporary(ty)
    }

    pub(super) fn refuse_here(&mut self, what: &str, ty: Type) -> VariableId {
        self.refuse(Problem::unsupported(self.site(), what), ty)
    }

    /// Where it can, the last operation writes its result there at once.
    pub(super) fn value_into(&mut self, node: &Node<'a>, to: VariableId) {
        let first_new = self.module.variables.len();
        let value = self.value(node);
        self.at(node.span, |it| it.settle(value, to, first_new, node.effects == Effects::Any));
    }

    /// Moves a value that was just worked out. `may_write_back` is for a call that may have `ref` arguments.
    pub(super) fn settle(&mut self, value: VariableId, to: VariableId, first_new: usize, may_write_back: bool) {
        let is_fresh = value.0 as usize >= first_new && self.module[value].kind == VariableKind::Temporary;
        match self.frame.last_action().filter(|action| is_fresh && action.result() == Some(value)) {
            Some(Action::Extern(ExternCall { result, modifies: 0, .. })) => *result = Some(to),
            Some(Action::Call { result, .. }) if !may_write_back => *result = Some(to),
            _ => self.copy(to, value),
        }
    }

    /// Jumps to `then` or `otherwise`.
    pub(super) fn test(&mut self, node: &Node<'a>, then: Label, otherwise: Label) {
        match &node.kind {
            Kind::Constant(Constant::Bool(truth)) => self.jump(if *truth { then } else { otherwise }),
            Kind::Sequence(steps, value) => {
                steps.iter().for_each(|step| self.effect(step));
                self.test(value, then, otherwise);
            }
            Kind::Certain(inner) => self.test(inner, then, then),
            Kind::Unary(UnaryOperator::Not, operand) => self.test(operand, otherwise, then),
            Kind::Binary(operator @ (BinaryOperator::AndAlso | BinaryOperator::OrElse), parts) => {
                let second = self.label();
                match operator {
                    BinaryOperator::AndAlso => self.test(&parts[0], second, otherwise),
                    _ => self.test(&parts[0], then, second),
                }
                self.place(second);
                self.test(&parts[1], then, otherwise);
            }
            _ => {
                let condition = self.value(node);
                match &self.module.variables.get(condition.0 as usize) {
                    // What the library asks about a type argument is known by now.
                    Some(Variable { kind: VariableKind::Constant, value: Value::Boolean(truth), .. }) => {
                        self.jump(if *truth { then } else { otherwise })
                    }
                    _ => self.at(node.span, |it| it.branch(condition, then, otherwise)),
                }
            }
        }
    }

    fn select(&mut self, condition: &Node<'a>, then: &Node<'a>, otherwise: &Node<'a>, ty: Type) -> VariableId {
        let (result, first, second, end) = (self.temporary(ty), self.label(), self.label(), self.label());
        self.test(condition, first, second);
        for (label, node) in [(first, then), (second, otherwise)] {
            self.place(label);
            self.value_into(node, result);
            self.jump(end);
        }
        self.place(end);
        result
    }

    fn coalesce(&mut self, [left, right]: &[Node<'a>; 2], ty: Type) -> VariableId {
        let (result, end) = (self.temporary(ty), self.label());
        self.value_into(left, result);
        let is_null = self.is_null(result);
        self.unless(is_null, end);
        self.value_into(right, result);
        self.place(end);
        result
    }

    fn binary(&mut self, operator: BinaryOperator, [left, right]: &[Node<'a>; 2], result: Type) -> VariableId {
        let (ty, other) = (self.concrete(left.ty), self.concrete(right.ty));
        if result != Type::STRING {
            let (first, second) = (self.guarded(left, right.effects), self.value(right));
            return self.operate(operator, ty, first, second);
        }
        let first = self.value(left);
        let first = self.named(first, ty);
        let (first, second) = (self.guard(first, right.effects.max(self.text_effects(other))), self.value(right));
        let parts = [first, self.named(second, other)];
        match (ty, other) {
            (Type::STRING, Type::STRING) => self.arithmetic(operator, ty, first, second),
            _ => self.external("SystemString.__Concat__SystemObject_SystemObject__SystemString", &parts, result),
        }
    }

    /// Also compares enums.
    pub(super) fn operate(
        &mut self,
        operator: BinaryOperator,
        ty: Type,
        left: VariableId,
        right: VariableId,
    ) -> VariableId {
        let ty = self.number_behind(ty);
        if self.world.underlying(ty).is_none() {
            return self.arithmetic(operator, ty, left, right);
        }
        let is_equal = self.equals(left, right);
        if operator == BinaryOperator::Equal { is_equal } else { self.unary(UnaryOperator::Not, Type::BOOL, is_equal) }
    }

    fn converted(&mut self, operand: &Node<'a>, to: Type) -> VariableId {
        // A number that only passes through an enum, as in `a & ~b`, stays a number: Udon may have no such member.
        if let (Kind::Convert(number), Some(underlying)) = (&operand.kind, self.world.underlying(operand.ty))
            && number.ty.is_numeric()
            && to.is_numeric()
        {
            let value = self.converted(number, underlying);
            return self.convert(value, underlying, to);
        }
        let value = self.value(operand);
        self.convert(value, self.concrete(operand.ty), to)
    }

    pub(super) fn convert(&mut self, value: VariableId, from: Type, to: Type) -> VariableId {
        let world = self.world;
        let [source, target] = [from, to].map(|ty| world.underlying(ty).unwrap_or(ty));
        if from == to {
            return value;
        }
        if source.is_numeric() && target.is_numeric() {
            let number =
                if self.number_behind(from) == source { value } else { self.checked(value, Type::OBJECT, source) };
            let number = self.cast(number, source, target);
            return if self.number_behind(to) == target { number } else { self.sdk_enum(number, target, to) };
        }
        if let Some(converted) = self.convert_object(value, from, to) {
            return converted;
        }
        let is_plain = |ty: Type| ty.class().is_some() && !world.is_behaviour(ty) && !world.is_user_enum(ty);
        if is_plain(from) && to.id().is_some() && to != Type::OBJECT
            || is_plain(to) && from.id().is_some() && from != Type::OBJECT
        {
            let what = format!("converting `{}` to `{}`", world.display(from, &[]), world.display(to, &[]));
            return self.refuse(Problem::unsupported(self.site(), &what), to);
        }
        if world.is_subtype(from, to) || self.module[value].ty == self.stored(to) {
            return value;
        }
        // The verifier knows a slot by its declared type, which after an upcast may be unrelated to the new one.
        let is_direct = self.module[value].ty == self.stored(from) && from.rank == 0 && !world.is_interface(from);
        let (between, result) = (if is_direct { value } else { self.temporary(Type::OBJECT) }, self.temporary(to));
        self.copy(between, value);
        self.copy(result, between);
        result
    }

    /// An index or a size, as an `int`.
    pub(super) fn index(&mut self, node: &Node<'a>, later: Effects) -> VariableId {
        let value = self.guarded(node, later);
        self.checked(value, node.ty, Type::INT)
    }

    fn array(&mut self, size: &Node<'a>, items: &[Node<'a>], ty: Type) -> VariableId {
        let size = self.index(size, Effects::None);
        let array = self.new_array(ty, size);
        for (index, item) in items.iter().enumerate() {
            let (value, index) = (self.value(item), self.integer(index as i128, Type::INT));
            self.set_element(ty, array, index, value);
        }
        array
    }

    fn format(&mut self, format: &Constant, items: &[Node<'a>]) -> VariableId {
        let format = self.constant(format.clone(), Type::STRING);
        let last = items.iter().map(|item| self.text_effects(self.concrete(item.ty))).max().unwrap_or(Effects::None);
        let values = items.iter().zip(later_effects(items.iter(), last)).map(|(item, later)| self.guarded(item, later));
        let values = Vec::from_iter(values).into_iter().zip(items);
        let values = Vec::from_iter(values.map(|(value, item)| self.named(value, self.concrete(item.ty))));
        self.formatted(format, &values)
    }

    pub(super) fn formatted(&mut self, format: VariableId, items: &[VariableId]) -> VariableId {
        let mut inputs = [&[format], items].concat();
        let parameters = if items.len() <= 3 {
            "_SystemObject".repeat(items.len())
        } else {
            inputs = vec![inputs[0], self.array_of(Type::OBJECT.array(), &inputs[1..])];
            "_SystemObjectArray".to_owned()
        };
        self.external(&format!("SystemString.__Format__SystemString{parameters}__SystemString"), &inputs, Type::STRING)
    }
}

/// For each node, the effects of those after it, and then of what follows them all.
pub(super) fn later_effects<'n, 'a: 'n>(
    nodes: impl DoubleEndedIterator<Item = &'n Node<'a>>,
    mut later: Effects,
) -> Vec<Effects> {
    let mut each = Vec::new();
    for node in nodes.rev() {
        each.push(later);
        later = later.max(node.effects);
    }
    each.reverse();
    each
}
