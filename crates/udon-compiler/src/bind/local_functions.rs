//! Local functions: their declarations and their calls.

use super::members::Namesake;
use super::nested::Head;
use super::overloads::{Choice, Given, Request};
use super::{Binder, Kind, Node, Stmt};
use crate::rules;
use crate::symbols::{Parameter, Type};
use crate::syntax::{self, Modifiers, Name, Span};

impl<'a> Binder<'_, 'a> {
    /// It can be called anywhere in its block.
    pub(super) fn foresee_function(&mut self, method: &'a syntax::Method<'a>) -> Option<usize> {
        if !method.type_parameters.is_empty() {
            self.unsupported(method.name.span, "a generic local function");
            return None;
        }
        let result = self.world.resolve_type(self.context, &method.returns, &mut self.problems);
        let parameters = method.parameters.iter().map(|parameter| Parameter {
            name: parameter.name.text,
            span: parameter.name.span,
            ty: parameter.ty.as_ref().map_or(Type::ERROR, |ty| self.resolve_type(ty)),
            passing: parameter.passing,
            is_params: parameter.is_params,
            is_optional: parameter.default.is_some(),
        });
        let head = Head {
            name: method.name.text,
            span: method.name.span,
            parameters: parameters.collect(),
            result,
            is_static: method.header.modifiers.has(Modifiers::STATIC),
            syntax: Some(method),
            ..Head::default()
        };
        Some(self.add_function(head))
    }

    pub(super) fn local_function(&mut self, method: &'a syntax::Method<'a>) -> Stmt<'a> {
        let span = method.name.span;
        let is_it = |head: &Head| head.syntax.is_some_and(|it| std::ptr::eq(it, method));
        match (self.functions.heads.iter().rposition(is_it), &method.body) {
            _ if method.header.modifiers.has(Modifiers::ASYNC) => _ = self.unsupported(span, "`async`"),
            (Some(index), Some(body)) => _ = self.write_function(index, false, |binder| binder.code(body)),
            (None, _) if !method.type_parameters.is_empty() => {}
            _ => _ = self.error(&rules::DECLARATION, span, "A local function stands in a block, and has a body"),
        }
        Stmt::Block(Vec::new())
    }

    pub(super) fn fit_local_function(&self, index: usize, given: &[Given<'a>]) -> Option<Choice<'a>> {
        let head = &self.functions.heads[index];
        // Only the shape matters, so any plain method can stand for it.
        let stand_in: Namesake =
            *self.helpers("Delegates", Name { text: "LocalFunction", span: head.span }).found.first()?;
        let request = Request { owner: Type::ERROR, type_arguments: &[], given, is_extension: false };
        self.apply_shape(stand_in, (head.parameters.clone(), head.result, 0), request)
    }

    pub(super) fn call_local_function(&mut self, index: usize, mut given: Vec<Given<'a>>, span: Span) -> Node<'a> {
        let Head { name, parameters, syntax, .. } = self.functions.heads[index].clone();
        let (Some(mut choice), Some(member)) = (self.fit_local_function(index, &given), self.member) else {
            if !self.explain_lambdas(&given) && !given.iter().any(|it| it.node.is_error()) {
                let types = Vec::from_iter(parameters.iter().map(|it| self.show(it.ty))).join(", ");
                self.error(&rules::ARGUMENTS, span, format!("The arguments do not suit `{name}({types})`"));
            }
            return self.abandon(&given, span);
        };
        for (position, parameter) in syntax.iter().flat_map(|it| &it.parameters).enumerate() {
            if let Some(value) = parameter.default.as_ref().filter(|_| !choice.positions.contains(&position)) {
                given.push(self.default_argument(value, parameters[position].ty).into());
                choice.positions.push(position);
            }
        }
        self.use_function(index);
        let node = self.complete(self.bare_call(choice.symbol, None), choice, given, span);
        let Kind::Call(call) = node.kind else { return node };
        Node::new(Kind::LocalCall(member, index, call), node.ty, span)
    }

    fn default_argument(&mut self, value: &'a syntax::Expr<'a>, ty: Type) -> Node<'a> {
        // A default that holds a call is no constant, and is reported without looking further.
        if std::mem::replace(&mut self.is_default, true) {
            return self.default_of(ty, value.span);
        }
        let node = self.converted(value, ty);
        self.is_default = false;
        match self.is_fixed(&node) {
            true => node,
            false => self.error(&rules::CONSTANT, value.span, "A parameter's default must be a constant"),
        }
    }

    /// Whether it can be a parameter's default.
    pub(super) fn is_fixed(&self, node: &Node) -> bool {
        match &node.kind {
            Kind::Constant(_) | Kind::Default | Kind::Error => true,
            Kind::Narrow(boxed) => {
                self.is_nullable(node.ty) && matches!(&boxed.kind, Kind::Convert(it) if it.constant().is_some())
            }
            _ => false,
        }
    }
}
