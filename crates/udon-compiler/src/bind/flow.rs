//! C#'s rules of flow: a local has a value before it is read, and control runs off the end of nothing that forbids it.

use scenewright_udon_api::MemberKind;

use super::{Body, Call, Kind, Local, LocalId, Node, Section, Stmt};
use crate::diagnostic::Problem;
use crate::ir::Site;
use crate::rules::{self, Rule};
use crate::symbols::{MemberId, Symbol, Type, World};
use crate::syntax::{BinaryOperator, Passing, Span, UnaryOperator};

/// A bit for each local that surely has a value. `None` where control cannot be.
type State = Option<Vec<u64>>;

struct Flow<'b, 'a> {
    world: &'b World<'a>,
    locals: &'b [Local<'a>],
    /// The nested function whose code this is.
    function: Option<usize>,
    parameters: std::ops::Range<LocalId>,
    summaries: &'b [Summary],
    own: Summary,
    file: u32,
    state: State,
    /// The states in which `break` and `continue` leave the innermost statement.
    broken: State,
    continued: State,
    problems: Vec<Problem>,
}

/// What a nested function does to the locals around it.
#[derive(Clone, Default, PartialEq)]
struct Summary {
    /// Those that it may read before it gives them a value.
    needs: std::collections::BTreeSet<LocalId>,
    /// The state in which it returns.
    gives: State,
}

impl<'b, 'a> Flow<'b, 'a> {
    fn new(world: &'b World<'a>, locals: &'b [Local<'a>], summaries: &'b [Summary], file: u32) -> Self {
        let (function, parameters, own, broken, continued, problems) = Default::default();
        let state = Some(vec![0; locals.len().div_ceil(64)]);
        Self { world, locals, function, parameters, summaries, own, file, state, broken, continued, problems }
    }

    fn run(mut self, root: &Stmt, name: &str, result: Type, span: Span) -> Self {
        for local in self.parameters.clone().filter(|local| self.locals[*local].passing != Some(Passing::Out)) {
            self.assign(local);
        }
        self.statement(root);
        if self.state.is_some() && !matches!(result, Type::VOID | Type::ERROR) {
            self.report(&rules::CONTROL_FLOW, span, format!("Not every path of `{name}` returns a value"));
        }
        self.leave(span);
        self
    }
}

pub(super) fn can_end<'a>(world: &World<'a>, locals: &[Local<'a>], root: &Stmt) -> bool {
    let mut flow = Flow::new(world, locals, &[], 0);
    flow.statement(root);
    flow.state.is_some()
}

pub(super) fn check<'a>(world: &World<'a>, body: &Body<'a>, id: MemberId) -> Vec<Problem> {
    let (signature, Site { file, span }) = (world.signature(id), world[id].site);
    let (mut summaries, mut problems) = (vec![Summary::default(); body.functions.len()], Vec::new());
    // Local functions can call one another in any order.
    let mut has_changed = body.functions.len() <= crate::limits::MAX_NESTED_FUNCTIONS;
    while std::mem::take(&mut has_changed) {
        problems.clear();
        for (index, super::Nested { head, root }) in body.functions.iter().enumerate().rev() {
            let parameters = head.first_local..head.first_local + head.parameters.len();
            // One that has no body has no parameters either.
            if body.locals.get(parameters.clone()).is_none() || matches!(root, Stmt::Error) {
                continue;
            }
            let flow = Flow { function: Some(index), parameters, ..Flow::new(world, &body.locals, &summaries, file) };
            let Flow { mut own, problems: found, .. } = flow.run(root, head.name, head.result, head.span);
            problems.extend(found);
            own.needs.extend(&summaries[index].needs);
            own.gives = join(own.gives, summaries[index].gives.clone());
            has_changed |= summaries[index] != own;
            summaries[index] = own;
        }
    }
    let flow = Flow { parameters: 0..signature.parameters.len(), ..Flow::new(world, &body.locals, &summaries, file) };
    problems.extend(flow.run(&body.root, world[id].name, signature.result, span).problems);
    problems
}

fn join(first: State, second: State) -> State {
    match (first, second) {
        (Some(mut first), Some(second)) => {
            first.iter_mut().zip(second).for_each(|(a, b)| *a &= b);
            Some(first)
        }
        (first, second) => first.or(second),
    }
}

impl Flow<'_, '_> {
    fn report(&mut self, rule: &'static Rule, span: Span, message: String) {
        self.problems.push(Problem::new(rule, Site { file: self.file, span }, message));
    }

    fn assign(&mut self, local: LocalId) {
        if let Some(bits) = &mut self.state {
            bits[local / 64] |= 1 << (local % 64);
        }
    }

    fn lacks(&self, local: LocalId) -> bool {
        self.state.as_ref().is_some_and(|bits| bits[local / 64] >> (local % 64) & 1 == 0)
    }

    fn merge(&mut self, other: State) {
        self.state = join(self.state.take(), other);
    }

    fn leave(&mut self, span: Span) {
        for index in self.parameters.clone() {
            if self.lacks(index) {
                self.report(
                    &rules::UNASSIGNED,
                    span,
                    format!("The `out` parameter `{}` is left without a value", self.locals[index].name),
                );
            }
        }
        self.own.gives = join(self.own.gives.take(), self.state.take());
    }

    fn read(&mut self, local: LocalId, span: Span) {
        let Local { name, owner, .. } = self.locals[local];
        // The compiler's own locals have their values by construction.
        if !self.lacks(local) || name.is_empty() {
            return;
        }
        if owner == self.function {
            self.report(&rules::UNASSIGNED, span, format!("`{name}` may have no value here"));
        } else {
            self.own.needs.insert(local);
        }
        self.assign(local);
    }

    /// A nested function is called here, or becomes a delegate.
    fn nested(&mut self, index: usize, is_called: bool, span: Span) {
        let Some(Summary { needs, gives }) = self.summaries.get(index) else { return };
        needs.iter().for_each(|local| self.read(*local, span));
        let given = |local: &LocalId| gives.as_ref().is_none_or(|bits| bits[local / 64] >> (local % 64) & 1 == 1);
        for local in (0..self.locals.len() * usize::from(is_called)).filter(given) {
            if self.locals[local].owner != Some(index) {
                self.assign(local);
            }
        }
    }

    fn match_sections(&mut self, sections: &[Section]) {
        let outer = self.broken.take();
        let mut entries = Vec::new();
        for section in sections {
            let mut entry = None;
            for label in &section.labels {
                let failed = self.condition(label);
                entry = join(entry, std::mem::replace(&mut self.state, failed));
            }
            entries.push(entry);
        }
        let mut unmatched = self.state.take();
        for (section, entry) in sections.iter().zip(entries) {
            self.state = join(entry, unmatched.take_if(|_| section.is_default));
            self.section(section);
        }
        self.state = join(unmatched, std::mem::replace(&mut self.broken, outer));
    }

    fn section(&mut self, section: &Section) {
        self.statement(&section.body);
        if self.state.is_some() {
            let message = "This `switch` section needs a `break` or `return` at its end";
            self.report(&rules::CONTROL_FLOW, section.span, message.into());
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Block(statements) => statements.iter().for_each(|statement| self.statement(statement)),
            Stmt::Expression(node) => self.value(node),
            Stmt::Declare(_, None) => {}
            Stmt::Declare(local, Some(node)) => {
                self.value(node);
                self.assign(*local);
            }
            Stmt::If { arms, otherwise } => {
                let mut after = None;
                for (condition, body) in arms {
                    let failed = self.condition(condition);
                    self.statement(body);
                    after = join(after, std::mem::replace(&mut self.state, failed));
                }
                self.statement(otherwise);
                self.merge(after);
            }
            Stmt::Loop { condition, tests_first, body, step } => {
                let failed = if *tests_first { self.condition(condition) } else { None };
                let broken = self.loop_body(body);
                self.statement(step);
                let failed = if *tests_first { failed } else { self.condition(condition) };
                self.state = join(failed, broken);
            }
            Stmt::ForEach { local, collection, body, .. } => {
                self.value(collection);
                let before = self.state.clone();
                self.assign(*local);
                self.loop_body(body);
                self.state = before;
            }
            Stmt::Switch { value, sections } => self.switch(value, sections),
            Stmt::Match(sections) => self.match_sections(sections),
            Stmt::Break => self.broken = join(self.broken.take(), self.state.take()),
            Stmt::Continue => self.continued = join(self.continued.take(), self.state.take()),
            Stmt::Return(value, span) => {
                value.iter().for_each(|node| self.value(node));
                self.leave(*span);
            }
            Stmt::Error => self.state = None,
        }
    }

    /// Gives the state in which `break` leaves it.
    fn loop_body(&mut self, body: &Stmt) -> State {
        let outer = (self.broken.take(), self.continued.take());
        self.statement(body);
        let continued = std::mem::replace(&mut self.continued, outer.1);
        self.merge(continued);
        std::mem::replace(&mut self.broken, outer.0)
    }

    fn switch(&mut self, value: &Node, sections: &[Section]) {
        self.value(value);
        let (start, outer) = (self.state.take(), self.broken.take());
        let matches = |section: &Section| section.labels.iter().any(|label| label.constant() == value.constant());
        let is_matched = value.constant().is_some() && sections.iter().any(matches);
        for section in sections {
            let is_entered =
                value.constant().is_none() || if is_matched { matches(section) } else { section.is_default };
            self.state = start.clone().filter(|_| is_entered);
            self.section(section);
        }
        let skipped = start.filter(|_| !is_matched && !sections.iter().any(|section| section.is_default));
        self.state = join(skipped, std::mem::replace(&mut self.broken, outer));
    }

    /// Leaves the state in which it is true, and gives the one in which it is false.
    fn condition(&mut self, node: &Node) -> State {
        match &node.kind {
            _ if node.truth() == Some(true) => None,
            _ if node.truth() == Some(false) => self.state.take(),
            Kind::Unary(UnaryOperator::Not, inner) => {
                let failed = self.condition(inner);
                std::mem::replace(&mut self.state, failed)
            }
            Kind::Sequence(steps, value) => {
                steps.iter().for_each(|step| self.value(step));
                self.condition(value)
            }
            Kind::Certain(inner) => {
                self.condition(inner);
                None
            }
            Kind::Binary(BinaryOperator::AndAlso, parts) => join(self.condition(&parts[0]), self.condition(&parts[1])),
            Kind::Binary(BinaryOperator::OrElse, parts) => {
                let failed = self.condition(&parts[0]);
                let passed = std::mem::replace(&mut self.state, failed);
                let failed = self.condition(&parts[1]);
                self.merge(passed);
                failed
            }
            Kind::Conditional(parts) if node.ty == Type::BOOL => {
                let otherwise = self.condition(&parts[0]);
                let failed = self.condition(&parts[1]);
                let passed = std::mem::replace(&mut self.state, otherwise);
                let failed = join(failed, self.condition(&parts[2]));
                self.merge(passed);
                failed
            }
            _ => {
                self.value(node);
                self.state.clone()
            }
        }
    }

    fn value(&mut self, node: &Node) {
        match &node.kind {
            // It may have hidden an assignment.
            Kind::Error => self.state.iter_mut().flatten().for_each(|bits| *bits = u64::MAX),
            Kind::Local(local) => self.read(*local, node.span),
            Kind::Sequence(steps, value) => steps.iter().chain([&**value]).for_each(|it| self.value(it)),
            Kind::Bind(local, value) => {
                self.value(value);
                self.assign(*local);
            }
            Kind::Is(inner, _) | Kind::Narrow(inner) | Kind::Certain(inner) => self.value(inner),
            Kind::When(parts) => {
                let skipped = self.condition(&parts[0]);
                self.value(&parts[1]);
                self.merge(skipped);
            }
            Kind::Choose(arms) => {
                let mut after = None;
                for [condition, value] in arms {
                    let failed = self.condition(condition);
                    self.value(value);
                    after = join(after, std::mem::replace(&mut self.state, failed));
                }
                self.state = after;
            }
            Kind::Closure(_, index) => self.nested(*index, false, node.span),
            Kind::LocalCall(_, index, call) => {
                self.call(call);
                self.nested(*index, true, node.span);
            }
            Kind::Binary(BinaryOperator::AndAlso | BinaryOperator::OrElse, _) => {
                let failed = self.condition(node);
                self.merge(failed);
            }
            Kind::Binary(BinaryOperator::Coalesce, parts) => {
                self.value(&parts[0]);
                let skipped = self.state.clone();
                self.value(&parts[1]);
                self.merge(skipped);
            }
            Kind::Conditional(parts) => {
                let failed = self.condition(&parts[0]);
                self.value(&parts[1]);
                let first = std::mem::replace(&mut self.state, failed);
                self.value(&parts[2]);
                self.merge(first);
            }
            Kind::Assign(parts) => {
                let local = self.target(&parts[0]);
                self.value(&parts[1]);
                local.into_iter().for_each(|local| self.assign(local));
            }
            Kind::Field(inner, _) | Kind::Convert(inner) | Kind::Unary(_, inner) => self.value(inner),
            Kind::InFile(_, inner) => self.value(inner),
            Kind::Tuple(items) => items.iter().for_each(|item| self.value(item)),
            Kind::Deconstruct(steps, pairs) => {
                let written = Vec::from_iter(pairs.iter().filter_map(|[target, _]| self.target(target)));
                steps.iter().for_each(|step| self.value(step));
                written.into_iter().for_each(|local| self.assign(local));
            }
            Kind::Element(parts) | Kind::Binary(_, parts) | Kind::Update { parts, .. } => {
                parts.iter().for_each(|it| self.value(it))
            }
            Kind::NewArray(first, items) | Kind::Initialize(first, items) => {
                std::iter::once(&**first).chain(items).for_each(|item| self.value(item))
            }
            Kind::Format(_, items) | Kind::Indexes(items) => items.iter().for_each(|item| self.value(item)),
            Kind::Property(call) | Kind::Call(call) => self.call(call),
            _ => {}
        }
    }

    /// The local that writing here gives a value. The database does not list a struct's private
    /// fields, so one field stands for them all.
    fn target(&mut self, node: &Node) -> Option<LocalId> {
        match &node.kind {
            Kind::Local(local) => return Some(*local),
            Kind::Field(receiver, _) if self.world.is_value_type(receiver.ty) => return self.target(receiver),
            Kind::Property(call)
                if call.is_in_place && matches!(call.target, Symbol::Api(it) if it.kind == MemberKind::Field) =>
            {
                return self.target(call.receiver.as_ref()?);
            }
            _ => self.value(node),
        }
        None
    }

    fn call(&mut self, call: &Call) {
        call.receiver.iter().for_each(|receiver| self.value(receiver));
        let mut written = Vec::new();
        for argument in &call.arguments {
            match argument.passing {
                Passing::Out => written.extend(self.target(&argument.node)),
                _ => self.value(&argument.node),
            }
        }
        written.into_iter().for_each(|local| self.assign(local));
    }
}
