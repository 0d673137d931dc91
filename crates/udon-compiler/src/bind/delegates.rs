//! Delegates: made from methods, combined and compared, and their part in overload resolution.

use std::cmp::Ordering;

use super::held::Held;
use super::members::{Group, Namesake, Receiver};
use super::nested::Head;
use super::overloads::{Given, Request, Resolution};
use super::{Argument, Binder, Kind, Node, Stmt};
use crate::rules;
use crate::symbols::{Parameter, Symbol, Type};
use crate::syntax::{self, BinaryOperator, Modifiers, Name, Span};

/// A method's name that waits for its delegate type.
pub(crate) struct Methods<'a>(pub(super) Callable<'a>);

pub(super) enum Callable<'a> {
    Members(Group<'a>),
    /// With any type arguments that are written.
    Local(usize, Name<'a>, Vec<Type>),
}

impl<'a> Methods<'a> {
    pub(super) fn name(&self) -> Name<'a> {
        match &self.0 {
            Callable::Members(group) => group.name,
            Callable::Local(_, name, _) => *name,
        }
    }
}

fn stand_ins<'a>(parameters: &[Parameter], span: Span) -> Vec<Given<'a>> {
    let given = |it: &Parameter| Given { name: None, passing: it.passing, node: Node::new(Kind::Current, it.ty, span) };
    parameters.iter().map(given).collect()
}

impl<'a> Binder<'_, 'a> {
    pub(super) fn is_delegate(&self, ty: Type) -> bool {
        self.world.is_delegate(ty)
    }

    /// By identity or a reference conversion, which is all that a delegate allows.
    fn passes_as(&self, from: Type, to: Type) -> bool {
        from == to || from != Type::VOID && self.is_reference(from) && self.is_subtype(from, to)
    }

    /// The result of the method that takes these parameters as they are.
    fn method_result(&self, methods: &Methods<'a>, parameters: &[Parameter<'a>]) -> Option<Type> {
        let mut given = stand_ins(parameters, methods.name().span);
        let choice = match &methods.0 {
            Callable::Local(index, _, types) => self.fit_local_function(*index, types, &given)?,
            Callable::Members(Group { name, receiver, owner, found, type_arguments, .. }) => {
                let is_whole = |it: &&Namesake<'a>| self.shape(it.symbol, *owner).0.len() == parameters.len();
                let suitable = Vec::from_iter(found.iter().filter(is_whole).copied());
                let request = Request { owner: *owner, type_arguments, given: &given, is_extension: false };
                let mut resolution = self.resolve(&suitable, request);
                if let (Resolution::None, Receiver::Value(node)) = (&resolution, receiver) {
                    given.insert(0, Node::new(Kind::Current, node.ty, node.span).into());
                    resolution = self.resolve_extension(name.text, type_arguments, &given, &mut Vec::new());
                }
                let Resolution::Chosen(choice) = resolution else { return None };
                choice
            }
        };
        let is_exact = !choice.is_expanded
            && choice.parameters.len() == given.len()
            && given.iter().enumerate().all(|(index, it)| self.passes_as(it.node.ty, choice.wanted(self.world, index)));
        is_exact.then(|| self.world.substitute(choice.result, &choice.type_arguments))
    }

    pub(super) fn methods_convert(&self, methods: &Methods<'a>, to: Type) -> bool {
        self.world.delegate(to).is_some_and(|(parameters, result)| {
            self.method_result(methods, &parameters).is_some_and(|own| self.passes_as(own, result))
        })
    }

    /// The delegate calls a function of ours, which calls the method.
    pub(super) fn convert_methods(&mut self, methods: Methods<'a>, to: Type, span: Span) -> Node<'a> {
        let name = methods.name();
        let (parameters, result) = match self.world.delegate(to) {
            _ if to.is_error() => return Node::error(span),
            Some(shape) if self.methods_convert(&methods, to) => shape,
            Some(_) => {
                let message = format!("No `{}` has the parameters and result of `{}`", name.text, self.show(to));
                return self.error(&rules::CONVERSION, span, message);
            }
            None => return self.uncalled(name, span),
        };
        let (mut callable, mut steps, mut target) = (methods.0, Vec::new(), None);
        if let Callable::Members(group) = &mut callable
            && let Receiver::Value(node) = &mut group.receiver
        {
            let held = self.hold(std::mem::replace(node, Node::error(span)), &mut steps);
            *node = held.node();
            if !group.found.is_empty() && !self.is_never_null(held.ty) && !matches!(node.kind, Kind::This) {
                steps.push(self.call_helper("Delegates", "CheckTarget", vec![held.node().retyped(Type::OBJECT)], span));
            }
            target = Some(held);
        }
        let parameters = Vec::from_iter(parameters.into_iter().map(|it| Parameter { name: "", span, ..it }));
        let index = self.add_function(Head { name: name.text, span, parameters, result, ..Head::default() });
        self.write_function(index, false, |binder| binder.forward(index, callable, target));
        self.closure(index, to, span).after(steps)
    }

    fn forward(&mut self, index: usize, callable: Callable<'a>, target: Option<Held>) -> Stmt<'a> {
        let Head { parameters, result, first_local, span, .. } = self.functions.heads[index].clone();
        match target.map(|held| held.node().kind) {
            Some(Kind::Local(local)) => self.use_local(local, span),
            Some(Kind::This) => _ = self.this(span),
            _ => {}
        }
        let mut given = stand_ins(&parameters, span);
        given.iter_mut().zip(first_local..).for_each(|(it, local)| it.node.kind = Kind::Local(local));
        let call = match callable {
            Callable::Members(group) => self.invoke(group, given, span),
            Callable::Local(function, _, types) => self.call_local_function(function, &types, given, span),
        };
        self.functions.heads[index].method = self.method_key(&call);
        if result == Type::VOID {
            Stmt::Expression(call)
        } else {
            Stmt::Return(Some(self.implicit(call, result)), span)
        }
    }

    pub(super) fn uncalled(&mut self, name: Name, span: Span) -> Node<'a> {
        let message = format!("`{}` is a method: call it with `()`, or give it to a delegate type", name.text);
        self.error(&rules::WRONG_KIND, span, message)
    }

    /// `new Action(x)`.
    pub(super) fn new_delegate(&mut self, ty: Type, arguments: &'a [syntax::Argument<'a>], span: Span) -> Node<'a> {
        let [argument] = arguments else {
            return self.error(&rules::ARGUMENTS, span, "A new delegate takes one method, lambda or delegate");
        };
        let node = self.value(&argument.value);
        if !self.is_delegate(node.ty) {
            return self.implicit(node, ty);
        }
        let group = self.members_of(node, Name { text: "Invoke", span });
        self.convert_methods(Methods(Callable::Members(group)), ty, span)
    }

    /// The delegate type that `+`, `-`, `==` or `!=` works in.
    pub(super) fn delegate_operands(
        &self,
        operator: BinaryOperator,
        left: &Node<'a>,
        right: &Node<'a>,
    ) -> Option<Type> {
        let applies = matches!(operator, BinaryOperator::Add | BinaryOperator::Subtract)
            || operator.is_equality() && left.ty != Type::NULL && right.ty != Type::NULL;
        let suits =
            |ty: &Type| applies && self.is_delegate(*ty) && self.converts(left, *ty) && self.converts(right, *ty);
        // A lambda with an error in it should say so itself.
        let takes_function = |ty: &Type| applies && self.is_delegate(*ty) && right.ty == Type::UNTYPED;
        Some(left.ty).filter(takes_function).or_else(|| [left.ty, right.ty].into_iter().find(suits))
    }

    pub(super) fn on_delegates(
        &mut self,
        operator: BinaryOperator,
        operands: [Node<'a>; 2],
        ty: Type,
        span: Span,
    ) -> Node<'a> {
        let operands = operands.map(|node| self.implicit(node, ty).retyped(Type::OBJECT.array())).into();
        match operator {
            BinaryOperator::Add => self.call_helper("Delegates", "Combine", operands, span).retyped(ty),
            BinaryOperator::Subtract => self.call_helper("Delegates", "Remove", operands, span).retyped(ty),
            BinaryOperator::Equal => self.call_helper("Delegates", "AreEqual", operands, span),
            _ => self.call_helper("Delegates", "AreEqual", operands, span).negated(),
        }
    }

    /// Outside its class, an event takes only `+=` and `-=`. Gives whether the use is allowed.
    pub(super) fn check_event_use(&mut self, symbol: Symbol, name: Name) -> bool {
        let Symbol::User(id) = symbol else { return true };
        let member = &self.world[id];
        let has_value = self.world.signature(id).parameters.is_empty() && !member.modifiers.has(Modifiers::ABSTRACT);
        if member.modifiers.has(Modifiers::EVENT)
            && !self.is_naming
            && self.subscribed != Some(name.span.end)
            && !(has_value && self.world.enclosing(self.context.class).any(|class| class == member.class))
        {
            let message = format!("Here the event `{}` takes only `+=` and `-=`", name.text);
            self.error(&rules::INACCESSIBLE, name.span, message);
            return false;
        }
        true
    }

    /// Whether it is an event with `add` and `remove`. syntax/events.rs gives their form.
    pub(super) fn has_own_accessors(&self, node: &Node) -> bool {
        let Kind::Property(call) = &node.kind else { return false };
        let Symbol::User(id) = call.target else { return false };
        self.world[id].modifiers.has(Modifiers::EVENT) && !self.world.signature(id).parameters.is_empty()
    }

    pub(super) fn subscribe(
        &mut self,
        mut event: Node<'a>,
        operator: BinaryOperator,
        handler: &'a syntax::Expr<'a>,
        span: Span,
    ) -> Node<'a> {
        if let Kind::Property(call) = &mut event.kind {
            let node = Node::bool(operator == BinaryOperator::Add, span);
            call.arguments.push(Argument { parameter: 0, passing: syntax::Passing::Value, node });
        }
        self.check_accessor(&event, false);
        let handler = self.converted(handler, event.ty);
        Node::new(Kind::Assign(Box::new([event, handler])), Type::VOID, span)
    }

    /// What a lambda or a method returns when it has these parameters.
    pub(super) fn function_result(&self, node: &Node<'a>, parameters: &[Parameter<'a>]) -> Option<Type> {
        match &node.kind {
            Kind::Lambda(lambda) => self.lambda_result(lambda, parameters),
            Kind::Methods(methods) => self.method_result(methods, parameters).filter(|ty| ty.is_proper()),
            _ => None,
        }
    }

    /// Adds what the lambdas and methods among the arguments say of type parameters, as pairs of a declared type and
    /// an actual one. `solve` gives a type parameter's argument from the pairs so far.
    pub(super) fn infer_through_functions(
        &self,
        arguments: Vec<(Type, &Node<'a>)>,
        arity: usize,
        pairs: &mut Vec<(Type, Type)>,
        solve: impl Fn(usize, &[(Type, Type)]) -> Option<Type>,
    ) {
        let mut waiting = Vec::new();
        for (declared, node) in arguments.into_iter().filter(|(_, node)| node.ty == Type::UNTYPED) {
            let Some((parameters, result)) = self.world.delegate(declared) else { continue };
            if let Kind::Lambda(lambda) = &node.kind {
                pairs.extend(parameters.iter().map(|it| it.ty).zip(lambda.written.iter().flatten().copied()));
            }
            waiting.push((node, parameters, result));
        }
        let mentions = |ty: Type, parameter: usize| self.world.mentions(ty, parameter);
        while !waiting.is_empty() {
            let known = Vec::from_iter((0..arity).map(|index| solve(index, pairs)));
            let is_ready = |parameters: &[Parameter]| {
                (0..arity).all(|index| known[index].is_some() || !parameters.iter().any(|it| mentions(it.ty, index)))
            };
            let Some(next) = waiting.iter().position(|(_, parameters, _)| is_ready(parameters)) else { return };
            let (node, mut parameters, result) = waiting.remove(next);
            if (0..arity).any(|index| mentions(result, index)) {
                let known = Vec::from_iter(known.iter().map(|ty| ty.unwrap_or(Type::ERROR)));
                parameters.iter_mut().for_each(|it| it.ty = self.world.substitute(it.ty, &known));
                pairs.extend(self.function_result(node, &parameters).map(|actual| (result, actual)));
            }
        }
    }

    /// `Greater` when the first of two delegate types suits a lambda better.
    pub(super) fn compare_delegates(&self, node: &Node<'a>, first: Type, second: Type) -> Option<Ordering> {
        let ((parameters, first), (others, second)) = self.world.delegate(first).zip(self.world.delegate(second))?;
        if node.ty != Type::UNTYPED || !parameters.iter().map(|it| it.ty).eq(others.iter().map(|it| it.ty)) {
            return None;
        }
        let result = Node::new(Kind::Current, self.function_result(node, &parameters)?, node.span);
        Some(
            (first != Type::VOID)
                .cmp(&(second != Type::VOID))
                .then_with(|| self.compare_targets(&result, first, second)),
        )
    }
}
