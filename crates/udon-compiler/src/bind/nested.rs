//! Lambdas and local functions: their bodies, and the variables that they share with the code around them.

use std::collections::BTreeSet;

use super::{Binder, Kind, Local, LocalId, Nested, Node, Stmt};
use crate::limits::MAX_NESTED_FUNCTIONS;
use crate::rules;
use crate::symbols::{MemberId, Parameter, Symbol, Type};
use crate::syntax::{self, Name, Passing, Span};

/// A function inside a member, but for its code.
#[derive(Clone, Default)]
pub(crate) struct Head<'a> {
    pub name: &'a str,
    pub span: Span,
    pub parameters: Vec<Parameter<'a>>,
    pub result: Type,
    /// Its parameters are this local and the next ones.
    pub first_local: LocalId,
    /// The locals of the functions around it that it uses, itself or through other functions.
    pub captures: BTreeSet<LocalId>,
    pub uses_this: bool,
    /// For the function that a method group becomes. Two delegates of one method can be equal.
    pub method: Option<MethodKey>,
    pub(super) is_delegate: bool,
    pub(super) is_static: bool,
    pub(super) syntax: Option<&'a syntax::Method<'a>>,
    /// The functions that it calls or makes delegates of.
    pub(super) callees: Vec<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct MethodKey {
    target: Callee,
    type_arguments: Vec<Type>,
    is_base: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Callee {
    User(MemberId),
    Api(String),
    Local(Option<MemberId>, usize),
}

#[derive(Default)]
pub(super) struct Functions<'a> {
    pub heads: Vec<Head<'a>>,
    /// The type arguments of each call of a generic local function.
    pub instances: Vec<Vec<Type>>,
    roots: Vec<(usize, Stmt<'a>)>,
    /// The types of the `return`s so far, while a lambda's result is being inferred.
    pub returned: Option<Vec<Type>>,
    /// The enumerators of the open `foreach` loops that must be disposed of.
    pub disposables: Vec<super::held::Held>,
}

impl<'a> Functions<'a> {
    pub fn fork(&self) -> Self {
        Self { heads: self.heads.clone(), ..Self::default() }
    }
}

impl<'a> Binder<'_, 'a> {
    /// A binder at the same place, whose work is thrown away.
    pub(super) fn fork(&self) -> Self {
        let (locals, functions, trials) = (self.locals.clone(), self.functions.fork(), self.trials.clone());
        let Self { has_this, is_checked, depth, is_default, .. } = *self;
        let (waiting, fresh) = (self.waiting.clone(), Self::new(self.world, self.context, self.member));
        Self { locals, functions, trials, has_this, is_checked, depth, is_default, waiting, ..fresh }
    }

    pub(super) fn add_function(&mut self, head: Head<'a>) -> usize {
        if self.functions.heads.len() == MAX_NESTED_FUNCTIONS {
            let message = format!("A member can have {MAX_NESTED_FUNCTIONS} lambdas and local functions");
            self.error(&rules::TOO_LARGE, head.span, message);
        }
        self.functions.heads.push(head);
        self.functions.heads.len() - 1
    }

    /// Binds a function's code, with its parameters in scope.
    pub(super) fn write_function(
        &mut self,
        index: usize,
        infers: bool,
        bind: impl FnOnce(&mut Self) -> Stmt<'a>,
    ) -> Vec<Type> {
        let outer = (self.locals.function.replace(index), self.can_break, self.can_continue, self.has_this);
        let returned = std::mem::replace(&mut self.functions.returned, infers.then(Vec::new));
        let disposables = std::mem::take(&mut self.functions.disposables);
        let head = &mut self.functions.heads[index];
        head.first_local = self.locals.all.len();
        (self.can_break, self.can_continue, self.has_this) = (false, false, self.has_this && !head.is_static);
        let parameters = head.parameters.clone();
        let root = self.scoped(|binder| {
            let discards = parameters.iter().filter(|it| it.name == "_").count();
            for Parameter { name, span, ty, passing, .. } in parameters {
                let local = match name.is_empty() || name == "_" && discards > 1 {
                    true => binder.hidden_local(ty, span),
                    false => binder.declare(Name { text: name, span }, ty, false),
                };
                binder.locals.all[local].passing = Some(passing);
                binder.locals.all[local].is_readonly = passing == Passing::In;
            }
            binder.block(bind)
        });
        self.functions.roots.push((index, root));
        self.functions.disposables = disposables;
        (self.locals.function, self.can_break, self.can_continue, self.has_this) = outer;
        std::mem::replace(&mut self.functions.returned, returned).unwrap_or_default()
    }

    /// Whether control can reach the end of a function that has been bound.
    pub(super) fn can_end(&self, index: usize) -> bool {
        self.functions
            .roots
            .iter()
            .any(|(it, root)| *it == index && super::flow::can_end(self.world, &self.locals.all, root))
    }

    /// Notes that the function in hand uses a local, which may be an outer function's.
    pub(super) fn use_local(&mut self, local: LocalId, span: Span) {
        let Local { owner, name, passing, .. } = self.locals.all[local];
        let Some(function) = self.locals.function.filter(|it| Some(*it) != owner && !self.is_naming) else { return };
        if passing.is_some_and(|passing| passing != Passing::Value) {
            let message = format!("A lambda or local function cannot use `{name}`, which is passed by reference");
            self.error(&rules::WRONG_KIND, span, message);
        }
        self.locals.captured.extend(passing.is_none().then_some(local));
        self.functions.heads[function].captures.insert(local);
    }

    pub(super) fn use_function(&mut self, index: usize) {
        if let Some(function) = self.locals.function {
            self.functions.heads[function].callees.push(index);
        }
    }

    pub(super) fn closure(&mut self, index: usize, ty: Type, span: Span) -> Node<'a> {
        self.use_function(index);
        self.functions.heads[index].is_delegate = true;
        match self.member {
            Some(member) => Node::new(Kind::Closure(member, index), ty, span),
            None => self.error(&rules::CONSTANT, span, "This must be a constant"),
        }
    }

    pub(super) fn method_key(&self, node: &Node) -> Option<MethodKey> {
        let (target, call) = match &node.kind {
            Kind::LocalCall(_, index, call) => (Callee::Local(self.member, *index), call),
            Kind::Call(call) => match call.target {
                Symbol::User(id) => (Callee::User(if call.is_base { id } else { self.world.root(id) }), call),
                Symbol::Api(member) => (Callee::Api(member.call.as_ref()?.signature.clone()), call),
            },
            _ => return None,
        };
        Some(MethodKey { target, type_arguments: call.type_arguments.clone(), is_base: call.is_base })
    }

    /// Works out what each function captures, and so which locals must outlive their call.
    pub(super) fn finish_functions(&mut self) -> Vec<Nested<'a>> {
        let Functions { mut heads, roots, instances, .. } = std::mem::take(&mut self.functions);
        if !instances.is_empty() {
            self.close_uses(&instances);
        }
        let mut has_grown = heads.len() <= MAX_NESTED_FUNCTIONS;
        while std::mem::take(&mut has_grown) {
            for index in (0..heads.len()).rev() {
                for callee in heads[index].callees.clone() {
                    let outer = heads[callee].captures.iter().filter(|it| self.locals.all[**it].owner != Some(index));
                    let (outer, uses_this) = (Vec::from_iter(outer.copied()), heads[callee].uses_this);
                    let head = &mut heads[index];
                    has_grown |= uses_this && !std::mem::replace(&mut head.uses_this, true);
                    outer.into_iter().for_each(|local| has_grown |= head.captures.insert(local));
                }
            }
        }
        for head in &heads {
            if head.is_static && (head.uses_this || !head.captures.is_empty()) {
                self.error(&rules::WRONG_KIND, head.span, "A `static` function cannot use the variables around it");
            }
            if head.uses_this
                && self.context.class.is_some_and(|class| self.world[class].kind == syntax::TypeKind::Struct)
            {
                self.error(
                    &rules::WRONG_KIND,
                    head.span,
                    "In a struct, a lambda or local function cannot use `this`. Copy it to a local",
                );
            }
            for &local in head.captures.iter().filter(|_| head.is_delegate) {
                self.locals.all[local].is_cell = self.locals.all[local].is_changed;
            }
        }
        let mut functions = Vec::from_iter(heads.into_iter().map(|head| Nested { head, root: Stmt::Error }));
        roots.into_iter().for_each(|(index, root)| functions[index].root = root);
        functions
    }
}

impl MethodKey {
    pub(crate) fn with_types(&self, concrete: impl Fn(Type) -> Type) -> Self {
        Self { type_arguments: self.type_arguments.iter().copied().map(concrete).collect(), ..self.clone() }
    }
}
