//! Local functions: their declarations and their calls.

use super::members::Namesake;
use super::nested::Head;
use super::overloads::{Choice, Given, Request};
use super::{Binder, Called, Kind, Node, Stmt};
use crate::limits::MAX_INSTANCES;
use crate::rules;
use crate::symbols::{Context, MemberId, Parameter, Type};
use crate::syntax::{self, Modifiers, Name, Span};

/// The method of the library that a bound call names in place of the local function.
const STAND_IN: &str = "LocalFunction";

impl<'a> Head<'a> {
    pub(crate) fn type_parameters(&self) -> &'a [syntax::TypeParameter<'a>] {
        self.syntax.map_or(&[], |it| &it.type_parameters)
    }
}

impl<'a> Binder<'_, 'a> {
    /// It can be called anywhere in its block.
    pub(super) fn foresee_function(&mut self, method: &'a syntax::Method<'a>) -> Option<usize> {
        if !method.type_parameters.is_empty() && !self.context.type_parameters.is_empty() {
            self.unsupported(method.name.span, "a generic local function inside a generic function");
            return None;
        }
        let head = self.within(method, |binder| binder.head_of(method));
        Some(self.add_function(head))
    }

    /// With the function's type parameters in scope, where a method's would be.
    fn within<T>(&mut self, method: &'a syntax::Method<'a>, bind: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.context.type_parameters;
        if !method.type_parameters.is_empty() {
            self.context.type_parameters = &method.type_parameters;
        }
        let result = bind(self);
        self.context.type_parameters = outer;
        result
    }

    pub(super) fn class_parameters(&self) -> usize {
        self.context.class.map_or(0, |class| self.world[class].parameters.len())
    }

    pub(super) fn stands_for_local_function(&self, id: MemberId) -> bool {
        self.world[id].name == STAND_IN && self.world.is_builtin(id)
    }

    fn head_of(&mut self, method: &'a syntax::Method<'a>) -> Head<'a> {
        let result = self.world.resolve_type(self.context, &method.returns, &mut self.problems);
        let parameters = method.parameters.iter().map(|parameter| Parameter {
            name: parameter.name.text,
            span: parameter.name.span,
            ty: parameter.ty.as_ref().map_or(Type::ERROR, |ty| self.resolve_type(ty)),
            passing: parameter.passing,
            is_params: parameter.is_params,
            is_optional: parameter.default.is_some(),
        });
        Head {
            name: method.name.text,
            span: method.name.span,
            parameters: parameters.collect(),
            result,
            is_static: method.header.modifiers.has(Modifiers::STATIC),
            syntax: Some(method),
            ..Head::default()
        }
    }

    pub(super) fn local_function(&mut self, method: &'a syntax::Method<'a>) -> Stmt<'a> {
        let span = method.name.span;
        let is_it = |head: &Head| head.syntax.is_some_and(|it| std::ptr::eq(it, method));
        match (self.functions.heads.iter().rposition(is_it), &method.body) {
            _ if method.header.modifiers.has(Modifiers::ASYNC) => _ = self.unsupported(span, "`async`"),
            (Some(index), Some(body)) => {
                _ = self.within(method, |binder| binder.write_function(index, false, |binder| binder.code(body)))
            }
            (None, _) if !method.type_parameters.is_empty() => {}
            _ => _ = self.error(&rules::DECLARATION, span, "A local function stands in a block, and has a body"),
        }
        Stmt::Block(Vec::new())
    }

    pub(super) fn fit_local_function(
        &self,
        index: usize,
        type_arguments: &[Type],
        given: &[Given<'a>],
    ) -> Option<Choice<'a>> {
        let head = &self.functions.heads[index];
        let stand_in: Namesake = *self.helpers("Delegates", Name { text: STAND_IN, span: head.span }).found.first()?;
        let request = Request { owner: Type::ERROR, type_arguments, given, is_extension: false };
        let type_parameters = head.type_parameters();
        let choice =
            self.apply_shape(stand_in, (head.parameters.clone(), head.result, type_parameters.len()), request)?;
        let (context, all) = (Context { type_parameters, ..self.context }, &choice.type_arguments);
        let mut own = type_parameters.iter().zip(&all[self.class_parameters()..]);
        own.all(|(parameter, ty)| self.meets(*ty, &self.world.constraints(context, parameter), all)).then_some(choice)
    }

    pub(super) fn call_local_function(
        &mut self,
        index: usize,
        type_arguments: &[Type],
        mut given: Vec<Given<'a>>,
        span: Span,
    ) -> Node<'a> {
        let Head { name, parameters, syntax, .. } = self.functions.heads[index].clone();
        let (Some(mut choice), Some(member)) = (self.fit_local_function(index, type_arguments, &given), self.member)
        else {
            if !self.explain_lambdas(&given) && !given.iter().any(|it| it.node.is_error()) {
                let types = Vec::from_iter(parameters.iter().map(|it| self.show(it.ty))).join(", ");
                self.error(&rules::ARGUMENTS, span, format!("The arguments do not suit `{name}({types})`"));
            }
            return self.abandon(&given, span);
        };
        for (position, parameter) in syntax.iter().flat_map(|it| &it.parameters).enumerate() {
            if let Some(value) = parameter.default.as_ref().filter(|_| !choice.positions.contains(&position)) {
                given.push(
                    self.default_argument(
                        value,
                        self.world.substitute(parameters[position].ty, &choice.type_arguments),
                    )
                    .into(),
                );
                choice.positions.push(position);
            }
        }
        self.use_function(index);
        if syntax.is_some_and(|it| !it.type_parameters.is_empty()) {
            self.functions.instances.push(choice.type_arguments.clone());
        }
        let node = self.complete(self.bare_call(choice.symbol, None), choice, given, span);
        let Kind::Call(call) = node.kind else { return node };
        Node::new(Kind::LocalCall(member, index, call), node.ty, span)
    }

    /// What the member makes and calls is told to all programs, and so must not speak of a local function's type parameters.
    pub(super) fn close_uses(&mut self, calls: &[Vec<Type>]) {
        let (world, first) = (self.world, self.class_parameters());
        let own = first..calls.iter().map(Vec::len).max().unwrap_or(0);
        let is_open = |types: &[Type]| types.iter().any(|ty| own.clone().any(|index| world.mentions(*ty, index)));
        let apply = |types: &[Type], arguments: &[Type]| {
            Vec::from_iter(types.iter().map(|ty| world.substitute(*ty, arguments)))
        };
        let mut closed = Vec::from_iter(calls.iter().filter(|it| !is_open(it)).cloned());
        let mut next = 0;
        while next < closed.len().min(MAX_INSTANCES) {
            for reached in Vec::from_iter(calls.iter().map(|call| apply(call, &closed[next]))) {
                let is_sound = !is_open(&reached) && !reached.iter().any(|ty| world.is_overgrown(*ty));
                closed.extend((is_sound && !closed.contains(&reached)).then_some(reached));
            }
            next += 1;
        }
        let forms = |types: &[Type]| match is_open(types) {
            true => closed.iter().map(|arguments| apply(types, arguments)).filter(|it| !is_open(it)).collect(),
            false => vec![types.to_vec()],
        };
        for types in [&mut self.uses.made, &mut self.uses.boxed] {
            *types = types.iter().flat_map(|ty| forms(&[*ty]).concat()).collect();
        }
        let each = |call: &Called| {
            Vec::from_iter(
                forms(&call.type_arguments).into_iter().map(|type_arguments| Called { type_arguments, ..*call }),
            )
        };
        self.uses.calls = self.uses.calls.iter().flat_map(each).collect();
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
