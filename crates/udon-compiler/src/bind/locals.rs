//! Local variables and their scopes.

use foldhash::HashMap;

use super::delegates::{Callable, Methods};
use super::{Binder, Constant, Kind, Local, LocalId, Node};
use crate::rules;
use crate::symbols::Type;
use crate::syntax::{Name, Span, Stmt, StmtForm};

#[derive(Clone, Default)]
pub(super) struct Locals<'a> {
    pub all: Vec<Local<'a>>,
    /// The captured locals, other than parameters, whose scopes are still open.
    pub captured: std::collections::BTreeSet<LocalId>,
    /// The lambda or local function in hand.
    pub function: Option<usize>,
    /// One map serves every open scope.
    visible: View<'a>,
    /// Each change to `visible`, with what it replaced.
    changes: Vec<(&'a str, Option<Owned>)>,
}

/// What each name means at one place.
#[derive(Clone, Default)]
pub(super) struct View<'a>(HashMap<&'a str, Owned>);

/// With the function that declares it. Only the names of another function may be hidden.
type Owned = (Binding, Option<usize>);

#[derive(Clone)]
enum Binding {
    /// Its scope has begun, and its declaration, at this span, is still to come.
    Ahead(Span),
    Variable(LocalId),
    Constant(Constant, Type),
    Function(usize),
    /// Its declaration has been reported.
    Broken,
}

impl<'a> Locals<'a> {
    fn bind(&mut self, name: &'a str, binding: Binding) {
        let earlier = self.visible.0.insert(name, (binding, self.function));
        self.changes.push((name, earlier));
    }

    pub fn has(&self, name: &str) -> bool {
        self.visible.0.contains_key(name)
    }

    /// In the function in hand.
    fn own(&self, name: &str) -> Option<&Binding> {
        self.visible.0.get(name).filter(|(_, owner)| *owner == self.function).map(|(binding, _)| binding)
    }

    pub fn function_named(&self, name: &str) -> Option<usize> {
        if let Binding::Function(index) = self.visible.0.get(name)?.0 { Some(index) } else { None }
    }

    pub fn view(&self) -> View<'a> {
        self.visible.clone()
    }

    /// Gives the view that it replaces.
    pub fn enter(&mut self, view: View<'a>) -> View<'a> {
        std::mem::replace(&mut self.visible, view)
    }

    /// Of the variables, in the order of their names.
    pub fn types_in(&self, view: &View<'a>) -> impl Iterator<Item = Type> {
        let variables = view.0.iter().filter_map(|(name, (binding, _))| match binding {
            Binding::Variable(id) => Some((*name, self.all[*id].ty)),
            _ => None,
        });
        std::collections::BTreeMap::from_iter(variables).into_values()
    }

    pub fn mark(&self) -> usize {
        self.changes.len()
    }

    /// Hides what was declared between two marks.
    pub fn forget(&mut self, marks: std::ops::Range<usize>) {
        for (name, earlier) in self.changes[marks].iter().rev() {
            match earlier {
                Some(binding) => self.visible.0.insert(name, binding.clone()),
                None => self.visible.0.remove(name),
            };
        }
    }

    pub fn type_of(&self, name: &str) -> Option<Type> {
        if let Binding::Variable(id) = &self.visible.0.get(name)?.0 { Some(self.all[*id].ty) } else { None }
    }
}

impl<'a> Binder<'_, 'a> {
    pub(super) fn scoped<T>(&mut self, bind: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.locals.mark();
        let result = bind(self);
        self.locals.forget(mark..self.locals.mark());
        self.locals.changes.truncate(mark);
        result
    }

    /// Also gives the steps that begin the lives of the captured locals that it declares.
    pub(super) fn scope<T>(&mut self, bind: impl FnOnce(&mut Self) -> T) -> (T, Vec<Node<'a>>) {
        let first = self.locals.all.len();
        let result = self.scoped(bind);
        (result, self.renewals(first))
    }

    /// For the captured locals from this one on, unless an inner scope has them.
    pub(super) fn renewals(&mut self, first: LocalId) -> Vec<Node<'a>> {
        let Locals { all, captured, function, .. } = &mut self.locals;
        let own = Vec::from_iter(captured.range(first..).copied().filter(|id| all[*id].owner == *function));
        own.iter().for_each(|id| _ = captured.remove(id));
        own.into_iter().map(|id| Node::new(Kind::Renew(id), Type::VOID, all[id].span)).collect()
    }

    /// A statement with a scope of its own.
    pub(super) fn block(&mut self, bind: impl FnOnce(&mut Self) -> super::Stmt<'a>) -> super::Stmt<'a> {
        match self.scope(bind) {
            (statement, fresh) if fresh.is_empty() => statement,
            (statement, fresh) => {
                super::Stmt::Block(fresh.into_iter().map(super::Stmt::Expression).chain([statement]).collect())
            }
        }
    }

    pub(super) fn with_locals_hidden<T>(&mut self, bind: impl FnOnce(&mut Self) -> T) -> T {
        let visible = std::mem::take(&mut self.locals.visible);
        let result = bind(self);
        self.locals.visible = visible;
        result
    }

    /// A local's scope is its whole block, also before its declaration.
    pub(super) fn foresee(&mut self, statements: &'a [Stmt<'a>]) {
        for statement in statements {
            match &statement.form {
                StmtForm::Locals { variables, .. } => {
                    for Name { text, span } in variables.iter().map(|variable| variable.name) {
                        if self.locals.own(text).is_none() {
                            self.locals.bind(text, Binding::Ahead(span));
                        }
                    }
                }
                StmtForm::LocalFunction(function) => {
                    let binding = self.foresee_function(function).map_or(Binding::Broken, Binding::Function);
                    self.introduce(function.name, binding);
                }
                _ => {}
            }
        }
    }

    fn introduce(&mut self, name: Name<'a>, binding: Binding) {
        if self.locals.own(name.text).is_some_and(|known| !matches!(known, Binding::Ahead(span) if *span == name.span))
        {
            self.error(
                &rules::DUPLICATE,
                name.span,
                format!("`{}` is already declared in this scope or one around it", name.text),
            );
        }
        self.locals.bind(name.text, binding);
    }

    pub(super) fn declare(&mut self, name: Name<'a>, ty: Type, is_readonly: bool) -> LocalId {
        self.check_storage(ty, name.span, || format!("variable {}", name.text));
        let id = self.hidden_local(ty, name.span);
        // A method of one of Udon's structs can change it.
        let is_changed =
            ty.id().is_some() && self.world.is_value_type(ty) && self.all_numbers(ty).is_none() && !ty.is_numeric();
        self.locals.all[id] = Local { name: name.text, is_readonly, is_changed, ..self.locals.all[id] };
        self.introduce(name, Binding::Variable(id));
        id
    }

    pub(super) fn hidden_local(&mut self, ty: Type, span: Span) -> LocalId {
        self.locals.all.push(Local { ty, span, is_readonly: true, owner: self.locals.function, ..Local::default() });
        self.locals.all.len() - 1
    }

    /// Notes that something may write to a variable, or to a part of the struct in it.
    pub(super) fn note_change(&mut self, node: &Node) {
        match &node.kind {
            Kind::Local(local) => self.locals.all[*local].is_changed = true,
            Kind::Field(whole, _) if self.world.is_value_type(whole.ty) => self.note_change(whole),
            Kind::Property(call) if call.is_in_place => call.receiver.iter().for_each(|whole| self.note_change(whole)),
            _ => {}
        }
    }

    pub(super) fn declare_constant(&mut self, name: Name<'a>, value: Option<Constant>, ty: Type) {
        self.introduce(name, value.map_or(Binding::Broken, |value| Binding::Constant(value, ty)));
    }

    pub(super) fn local(&mut self, name: Name<'a>) -> Option<Node<'a>> {
        Some(match &self.locals.visible.0.get(name.text)?.0 {
            &Binding::Variable(id) if self.locals.all[id].ty != Type::UNTYPED => {
                self.use_local(id, name.span);
                Node::new(Kind::Local(id), self.locals.all[id].ty, name.span)
            }
            Binding::Constant(value, ty) => Node::literal(value.clone(), *ty, name.span),
            &Binding::Function(index) => Node::new(
                Kind::Methods(Box::new(Methods(Callable::Local(index, name, Vec::new())))),
                Type::UNTYPED,
                name.span,
            ),
            Binding::Broken => Node::error(name.span),
            _ => self.error(&rules::UNASSIGNED, name.span, format!("`{}` is used before it is declared", name.text)),
        })
    }
}
