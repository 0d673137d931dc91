//! Statements.

use foldhash::HashSet;

use super::{Binder, Constant, Kind, Node, Section, Stmt};
use crate::rules;
use crate::symbols::{Symbol, Type};
use crate::syntax::{self, Declarator, Expr, ExprForm, Pattern, Span, StmtForm, TypeSyntax};

impl<'a> Binder<'_, 'a> {
    pub(super) fn code(&mut self, body: &'a syntax::Body<'a>) -> Stmt<'a> {
        match body {
            syntax::Body::Block(block) => self.statement(block),
            syntax::Body::Expression(value) if self.functions.returned.is_some() => {
                let node = self.value_or_void(value);
                self.functions.returned.iter_mut().for_each(|types| types.push(node.ty));
                Stmt::Error
            }
            syntax::Body::Expression(value) if self.result() == Type::VOID => self.expression_statement(value),
            syntax::Body::Expression(value) => self.return_statement(Some(value), value.span),
        }
    }

    fn result(&self) -> Type {
        let nested = self.locals.function.map(|index| self.functions.heads[index].result);
        nested.or_else(|| Some(self.world.signature(self.member?).result)).unwrap_or(Type::ERROR)
    }

    fn statement(&mut self, statement: &'a syntax::Stmt<'a>) -> Stmt<'a> {
        let span = statement.span;
        match &statement.form {
            StmtForm::Empty => Stmt::Block(Vec::new()),
            StmtForm::Block(statements) => self.block(|binder| {
                binder.foresee(statements);
                binder.statements(statements)
            }),
            StmtForm::Expression(value) => self.expression_statement(value),
            StmtForm::Locals { is_const, ty, variables } => self.declarations(*is_const, ty, variables),
            StmtForm::If { arms, otherwise } => self.if_chain(arms, otherwise.as_deref()),
            StmtForm::While { condition, body } => {
                self.scoped(|binder| binder.repeat(Some(condition), true, body, &[], span))
            }
            StmtForm::Do { body, condition } => {
                self.scoped(|binder| binder.repeat(Some(condition), false, body, &[], span))
            }
            StmtForm::For { start, condition, step, body } => self.block(|binder| {
                Stmt::Block(vec![binder.statements(start), binder.repeat(condition.as_ref(), true, body, step, span)])
            }),
            StmtForm::ForEach { variable, collection, body } => {
                self.scoped(|binder| binder.for_each(variable, collection, body))
            }
            StmtForm::Switch { value, sections } => self.switch(value, sections),
            StmtForm::Break if self.can_break => Stmt::Break,
            StmtForm::Continue if self.can_continue => Stmt::Continue,
            StmtForm::Break | StmtForm::Continue => {
                self.error(&rules::CONTROL_FLOW, span, "There is no loop here to leave or continue");
                Stmt::Error
            }
            StmtForm::Return(value) => self.return_statement(value.as_ref(), span),
            StmtForm::Unchecked(block) => self.unchecked(|binder| binder.statement(block)),
            StmtForm::LocalFunction(function) => self.local_function(function),
            StmtForm::Other(what) => {
                self.unsupported(span, what);
                Stmt::Error
            }
            StmtForm::Damaged => Stmt::Error,
        }
    }

    pub(super) fn statements(&mut self, statements: &'a [syntax::Stmt<'a>]) -> Stmt<'a> {
        Stmt::Block(statements.iter().map(|statement| self.statement(statement)).collect())
    }

    fn embedded(&mut self, statement: &'a syntax::Stmt<'a>) -> Stmt<'a> {
        self.block(|binder| binder.statement(statement))
    }

    fn expression_statement(&mut self, expr: &'a Expr<'a>) -> Stmt<'a> {
        let node = self.value_or_void(expr);
        let acts = matches!(
            *if let ExprForm::Guarded(chain) = &*expr.form { chain } else { expr }.form,
            ExprForm::Call(..) | ExprForm::Assign(..) | ExprForm::Step { .. } | ExprForm::New { ty: Some(_), .. }
        );
        if !acts && !node.is_error() {
            let message = "Only an assignment, a call, `++`, `--` or `new` can be a statement";
            return Stmt::Expression(self.error(&rules::WRONG_KIND, expr.span, message));
        }
        if self.is_switched_off(&node) { Stmt::Block(Vec::new()) } else { Stmt::Expression(node) }
    }

    /// A call of a `[Conditional]` method is left out, with its arguments, unless one of its symbols is defined.
    fn is_switched_off(&mut self, node: &Node<'a>) -> bool {
        let Kind::Call(call) = &node.kind else { return false };
        let Symbol::User(method) = call.target else { return false };
        let (world, member) = (self.world, &self.world[self.world.root(method)]);
        let attributes = member.header.attributes.iter().filter(|attribute| attribute.name.text == "Conditional");
        let value = |argument: &'a syntax::Argument<'a>| {
            world.argument_value(member.context(), &argument.value, Type::STRING, &mut self.problems)?.text()
        };
        let symbols: Vec<String> = attributes.flat_map(|attribute| &attribute.arguments).filter_map(value).collect();
        !symbols.is_empty()
            && !symbols.into_iter().any(|symbol| world.conditions.is_defined(world.file(self.context.scope), symbol))
    }

    /// `None` for `var`.
    pub(super) fn declared_type(&mut self, ty: &'a TypeSyntax<'a>) -> Option<Type> {
        (ty.simple_name() != Some("var")).then(|| self.resolve_type(ty))
    }

    fn declarations(&mut self, is_const: bool, ty: &'a TypeSyntax<'a>, variables: &'a [Declarator<'a>]) -> Stmt<'a> {
        let (declared, mut statements) = (self.declared_type(ty), Vec::new());
        for Declarator { name, value } in variables {
            match (declared, value) {
                (Some(ty), Some(value)) if is_const => {
                    let value = self.constant_of(value, ty);
                    self.declare_constant(*name, value, ty);
                }
                (Some(ty), _) if !is_const => {
                    let local = self.declare(*name, ty, false);
                    statements.push(Stmt::Declare(local, value.as_ref().map(|value| self.initial_value(value, ty))));
                }
                (None, Some(value)) if !is_const && variables.len() == 1 => {
                    let value = self.typed_value(value);
                    statements.push(Stmt::Declare(self.declare(*name, value.ty, false), Some(value)));
                }
                _ => {
                    let message = if is_const {
                        "A `const` needs a type and a value"
                    } else {
                        "`var` declares one variable, with its value"
                    };
                    self.error(&rules::DECLARATION, name.span, message);
                    self.declare_constant(*name, None, Type::ERROR);
                }
            }
        }
        Stmt::Block(statements)
    }

    fn if_chain(
        &mut self,
        arms: &'a [(Expr<'a>, syntax::Stmt<'a>)],
        otherwise: Option<&'a syntax::Stmt<'a>>,
    ) -> Stmt<'a> {
        let arm = |binder: &mut Self, (condition, body): &'a (Expr<'a>, syntax::Stmt<'a>)| {
            (binder.converted(condition, Type::BOOL), binder.embedded(body))
        };
        // What the first condition declares outlives the statement. What the others declare does not.
        let mut bound: Vec<_> = arms.iter().take(1).map(|first| arm(self, first)).collect();
        self.scoped(|binder| {
            bound.extend(arms.iter().skip(1).map(|later| arm(binder, later)));
            let otherwise = otherwise.map_or(Stmt::Block(Vec::new()), |body| binder.embedded(body));
            Stmt::If { arms: bound, otherwise: Box::new(otherwise) }
        })
    }

    pub(super) fn loop_body(&mut self, body: &'a syntax::Stmt<'a>) -> Box<Stmt<'a>> {
        let outer = (self.can_break, self.can_continue);
        (self.can_break, self.can_continue, self.loops) = (true, true, self.loops + 1);
        let body = self.embedded(body);
        (self.can_break, self.can_continue) = outer;
        Box::new(body)
    }

    fn repeat(
        &mut self,
        condition: Option<&'a Expr<'a>>,
        tests_first: bool,
        body: &'a syntax::Stmt<'a>,
        step: &'a [syntax::Stmt<'a>],
        span: Span,
    ) -> Stmt<'a> {
        let first = self.locals.all.len();
        let condition = match condition {
            Some(condition) => self.converted(condition, Type::BOOL),
            None => Node::literal(Constant::Bool(true), Type::BOOL, span),
        };
        let (body, step) = (self.loop_body(body), Box::new(self.block(|binder| binder.statements(step))));
        // What the condition declares is new in each round.
        Stmt::Loop { condition: condition.after(self.renewals(first)), tests_first, body, step }
    }

    fn for_each(&mut self, variable: &'a Expr<'a>, collection: &'a Expr<'a>, body: &'a syntax::Stmt<'a>) -> Stmt<'a> {
        let collection = self.typed_value(collection);
        let transform = self.world.api_type("UnityEngine.Transform");
        let item = match collection.ty.element() {
            Some(element) => element,
            None if let Some((element, _)) = self.world.grid_shape(collection.ty) => element,
            None if collection.is_error() => Type::ERROR,
            None if collection.ty == Type::STRING => Type::CHAR,
            None if self.world.is_subtype(collection.ty, transform) => Type::OBJECT,
            None => return self.for_each_in(variable, collection, body),
        };
        if super::tuples::is_deconstruction(variable) {
            let (local, span) = (self.hidden_local(item, variable.span), variable.span);
            let body = self.block(|binder| {
                let parts = binder.deconstruct(variable, |_| Node::new(Kind::Local(local), item, span), true, span);
                Stmt::Block(vec![Stmt::Expression(parts), *binder.loop_body(body)])
            });
            return Stmt::ForEach {
                local,
                collection,
                item: Node::new(Kind::Current, item, span),
                body: Box::new(body),
            };
        }
        let ExprForm::Declaration(ty, name) = &*variable.form else {
            self.unsupported(variable.span, "a `foreach` without one new variable");
            return Stmt::Error;
        };
        let ty = self.declared_type(ty).unwrap_or(item);
        let item = self.explicit(Node::new(Kind::Current, item, variable.span), ty, variable.span);
        Stmt::ForEach { local: self.declare(*name, ty, true), collection, item, body: self.loop_body(body) }
    }

    fn switch(&mut self, value: &'a Expr<'a>, sections: &'a [syntax::Section<'a>]) -> Stmt<'a> {
        let value = self.typed_value(value);
        let could_break = std::mem::replace(&mut self.can_break, true);
        let statement = self.block(|binder| {
            let mut seen = HashSet::default();
            sections.iter().for_each(|section| binder.foresee(&section.body));
            if binder.needs_patterns(value.ty, sections) {
                return binder.pattern_switch(value, sections);
            }
            let sections = sections.iter().map(|section| binder.section(section, value.ty, &mut seen)).collect();
            Stmt::Switch { value, sections }
        });
        self.can_break = could_break;
        statement
    }

    fn section(
        &mut self,
        section: &'a syntax::Section<'a>,
        ty: Type,
        seen: &mut HashSet<Option<(Constant, Type)>>,
    ) -> Section<'a> {
        let (mut labels, mut is_default, mut span) = (Vec::new(), false, Span::default());
        for label in &section.labels {
            span = label.span;
            let node = match &label.pattern {
                Some(Pattern::Expression(value)) => Some(self.case_value(value, ty)),
                _ => None,
            };
            let key = node.as_ref().and_then(|node| Some((node.constant()?.clone(), node.ty)));
            if !node.as_ref().is_some_and(Node::is_error) && !seen.insert(key) {
                self.error(&rules::DUPLICATE, span, "The `switch` has this label twice");
            }
            is_default |= node.is_none();
            labels.extend(node);
        }
        Section { labels, is_default, body: self.statements(&section.body), span }
    }

    /// In a switch on `object`, a label keeps its own type.
    fn case_value(&mut self, expr: &'a Expr<'a>, ty: Type) -> Node<'a> {
        let node = self.value(expr);
        let node = if ty == Type::OBJECT && node.ty.is_proper() { node } else { self.implicit(node, ty) };
        if node.constant().is_some() || node.is_error() {
            node
        } else {
            self.error(&rules::CONSTANT, expr.span, "A `case` needs a constant")
        }
    }

    fn return_statement(&mut self, value: Option<&'a Expr<'a>>, span: Span) -> Stmt<'a> {
        let value = match (value, self.result()) {
            (Some(value), _) if self.functions.returned.is_some() => {
                let node = self.value(value);
                self.functions.returned.iter_mut().for_each(|types| types.push(node.ty));
                None
            }
            (None, Type::VOID | Type::ERROR) => None,
            (None, ty) => Some(self.error(
                &rules::CONVERSION,
                span,
                format!("This `return` needs a value of the type `{}`", self.show(ty)),
            )),
            (Some(value), Type::VOID) => {
                Some(self.error(&rules::CONVERSION, value.span, "A `void` method returns no value"))
            }
            (Some(value), ty) => Some(self.converted(value, ty)),
        };
        self.leave_loops(value, span)
    }
}
