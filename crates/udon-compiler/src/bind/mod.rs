//! Gives syntax its C# meaning, one member at a time. An error leaves a node that fits everywhere, so binding goes on.

mod arguments;
mod assignments;
mod calls;
mod collections;
mod constant;
mod constraints;
mod constructors;
mod conversions;
mod coverage;
mod creation;
mod delegates;
mod events;
mod expressions;
mod flow;
mod grids;
mod held;
mod lambdas;
mod literals;
mod local_functions;
mod locals;
mod members;
mod named_constants;
mod names;
mod nested;
mod nullable;
mod objects;
mod operators;
mod overloads;
mod patterns;
mod slices;
mod statements;
mod switches;
mod tree;
mod tuples;

pub(crate) use constant::Constant;
pub(crate) use named_constants::Evaluated;
pub(crate) use nested::MethodKey;
pub(crate) use tree::*;

use crate::diagnostic::Problem;
use crate::ir::Site;
use crate::rules::{self, Rule};
use crate::symbols::{Context, Form, MemberId, Type, World};
use crate::syntax::{self, Modifiers, Passing, Span, TypeSyntax};

struct Binder<'w, 'a> {
    world: &'w World<'a>,
    context: Context<'a>,
    /// The method, field or constant whose code this is.
    member: Option<MemberId>,
    has_this: bool,
    locals: locals::Locals<'a>,
    functions: nested::Functions<'a>,
    trials: lambdas::SharedTrials,
    /// The null tests of the chain of `?.` in hand.
    guards: Vec<Node<'a>>,
    /// Where the target of the `+=` or `-=` in hand ends.
    subscribed: Option<u32>,
    loops: u32,
    can_break: bool,
    can_continue: bool,
    /// Whether a constant that overflows is an error.
    is_checked: bool,
    /// The constants that wait for this one's value, and the levels of expression that are open in them all.
    waiting: Vec<MemberId>,
    depth: usize,
    /// Whether this is the default value of a parameter.
    is_default: bool,
    /// Whether this is the argument of `nameof`.
    is_naming: bool,
    problems: Vec<Problem>,
    uses: Uses,
}

impl<'a> World<'a> {
    pub fn body(&self, id: MemberId) -> &Body<'a> {
        self[id].body.get_or_init(|| Binder::new(self, self[id].context(), Some(id)).into_body(id))
    }

    /// The value of an attribute's argument.
    pub fn argument_value(
        &self,
        context: Context<'a>,
        value: &'a syntax::Expr<'a>,
        ty: Type,
        problems: &mut Vec<Problem>,
    ) -> Option<Constant> {
        let mut binder = Binder::new(self, context, None);
        let value = binder.constant_of(value, ty);
        problems.append(&mut binder.problems);
        value
    }
}

impl<'w, 'a> Binder<'w, 'a> {
    fn new(world: &'w World<'a>, context: Context<'a>, member: Option<MemberId>) -> Self {
        Self {
            world,
            context,
            member,
            has_this: member.is_some_and(|id| world[id].is_callable() && !world[id].is_static()),
            locals: locals::Locals::default(),
            functions: Default::default(),
            trials: Default::default(),
            guards: Vec::new(),
            subscribed: None,
            loops: 0,
            can_break: false,
            can_continue: false,
            is_checked: true,
            waiting: Vec::new(),
            depth: 0,
            is_default: false,
            is_naming: false,
            problems: Vec::new(),
            uses: Uses::default(),
        }
    }

    fn into_body(mut self, id: MemberId) -> Body<'a> {
        let (member, signature) = (&self.world[id], self.world.signature(id));
        self.problems.extend_from_slice(&signature.problems);
        self.check_constraints(signature.result, member.site.span);
        for parameter in &signature.parameters {
            self.check_constraints(parameter.ty, parameter.span);
            let name = syntax::Name { text: parameter.name, span: parameter.span };
            let local = self.declare(name, parameter.ty, parameter.passing == Passing::In);
            self.locals.all[local].passing = Some(parameter.passing);
        }
        if signature.result != Type::VOID {
            let kind = if member.is_callable() { "the result of" } else { "field" };
            self.check_storage(signature.result, member.site.span, || format!("{kind} {}", member.name));
        }
        let root = match member.form {
            Form::Field { value: Some(value), .. } => {
                let (node, fresh) = self.scope(|binder| binder.initial_value(value, signature.result));
                Stmt::Return(Some(node.after(fresh)), value.span)
            }
            Form::Method(method) if member.is_constructor() && self.has_this => {
                self.block(|binder| binder.constructor(id, method))
            }
            Form::Method(syntax::Method { body: Some(body), .. })
            | Form::Accessor { syntax: syntax::Accessor { body: Some(body), .. }, .. } => {
                self.block(|binder| binder.code(body))
            }
            Form::Accessor { backing: Some(field), .. } => self.automatic_accessor(field, signature.result),
            _ if member.is_callable() && !member.modifiers.has(Modifiers::ABSTRACT) => {
                self.error(&rules::DECLARATION, member.site.span, format!("`{}` needs a body", member.name));
                Stmt::Error
            }
            _ => Stmt::Error,
        };
        let file = member.site.file;
        self.uses.files.push(file);
        let functions = self.finish_functions();
        let Self { locals, loops, problems, uses, .. } = self;
        let mut body = Body { locals: locals.all, root, functions, loops, problems, uses };
        let mut found = flow::check(self.world, &body, id);
        body.problems.append(&mut found);
        body
    }

    fn automatic_accessor(&mut self, field: MemberId, result: Type) -> Stmt<'a> {
        let span = self.world[field].site.span;
        if !self.has_this {
            self.unsupported(span, "a static field");
            return Stmt::Error;
        }
        let ty = self.world.signature(field).result;
        let field = Node::new(Kind::Field(Box::new(self.this(span)), field), ty, span);
        if result != Type::VOID {
            return Stmt::Return(Some(field), span);
        }
        self.note_write(&field);
        Stmt::Expression(Node::new(Kind::Assign(Box::new([field, Node::new(Kind::Local(0), ty, span)])), ty, span))
    }

    fn site(&self, span: Span) -> Site {
        Site { file: self.world.file(self.context.scope), span }
    }

    fn report(&mut self, problem: Problem) -> Node<'a> {
        let node = Node::error(problem.site.span);
        self.problems.push(problem);
        node
    }

    fn error(&mut self, rule: &'static Rule, span: Span, message: impl Into<String>) -> Node<'a> {
        self.report(Problem::new(rule, self.site(span), message))
    }

    fn unsupported(&mut self, span: Span, what: &str) -> Node<'a> {
        self.report(Problem::unsupported(self.site(span), what))
    }

    fn show(&self, ty: Type) -> String {
        self.world.display(ty, &self.world.parameter_names(self.context))
    }

    fn resolve_type(&mut self, syntax: &'a TypeSyntax<'a>) -> Type {
        match self.world.resolve_type(self.context, syntax, &mut self.problems) {
            Type::VOID => self.error(&rules::WRONG_KIND, syntax.span, "`void` is not the type of a value").ty,
            ty => {
                self.check_constraints(ty, syntax.span);
                ty
            }
        }
    }

    fn check_storage(&mut self, ty: Type, span: Span, what: impl FnOnce() -> String) {
        self.problems.extend(self.world.storage_problem(ty, self.site(span), what));
    }
}
