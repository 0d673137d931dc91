//! Simple names, dotted names and `nameof`.

use super::delegates::{Callable, Methods};
use super::expressions::Meaning;
use super::members::{Group, Receiver};
use super::{Binder, Kind, Node};
use crate::diagnostic::Problem;
use crate::rules;
use crate::symbols::{Found, Symbol, Type};
use crate::syntax::{Expr, ExprForm, Segment, Span};

impl<'a> Binder<'_, 'a> {
    pub(super) fn simple_name(&mut self, segment: &'a Segment<'a>, span: Span) -> Meaning<'a> {
        let (world, name) = (self.world, segment.name.text);
        if segment.arguments.is_empty()
            && let Some(node) = self.local(segment.name)
        {
            return Meaning::Value(node);
        }
        if let Some(index) = self.locals.function_named(name) {
            let types = segment.arguments.iter().map(|argument| self.resolve_type(argument)).collect();
            let methods = Methods(Callable::Local(index, segment.name, types));
            return Meaning::Value(Node::new(Kind::Methods(Box::new(methods)), Type::UNTYPED, span));
        }
        for class in world.enclosing(self.context.class) {
            let owner = world.own_type(class);
            let found = self.lookup(owner, name);
            if !found.is_empty() {
                let receiver = if Some(class) == self.context.class { Receiver::Implied } else { Receiver::Static };
                let group = Group { found, ..self.group(receiver, owner, segment) };
                return self.member(group, span);
            }
        }
        if let Some(found) = world.find(self.context, segment, &mut self.problems) {
            return Meaning::Named(found);
        }
        let found: Vec<_> =
            world.static_imports(self.context.scope).flat_map(|owner| self.lookup(owner, name)).collect();
        if !found.is_empty() {
            let group = Group { found, ..self.group(Receiver::Static, Type::ERROR, segment) };
            return self.member(group, span);
        }
        let own = self.context.class.map_or(Type::OBJECT, |class| world.own_type(class));
        if self.explain_absence(own, segment.name) {
            return Meaning::Value(Node::error(span));
        }
        let message = match world.namespace_with(name, segment.arguments.len()) {
            Some(namespace) => format!("The type `{name}` needs `using {namespace};`"),
            None => format!("The name `{name}` is neither declared here nor in Udon{}", world.database_note()),
        };
        Meaning::Value(self.report(Problem::new(&rules::UNKNOWN_NAME, self.site(span), message).witness(name)))
    }

    /// `left.segment`, where `left` is a type or a namespace.
    pub(super) fn qualified(&mut self, left: &Found, segment: &'a Segment<'a>, span: Span) -> Meaning<'a> {
        if let Found::Type(owner) = *left {
            let mut found = self.lookup(owner, segment.name.text);
            if owner == Type::ARRAY && !found.iter().any(|it| matches!(it.symbol, Symbol::Api(it) if it.is_exposed())) {
                found = self.helpers("ArrayStatics", segment.name).found.into_iter().chain(found).collect();
            }
            if !found.is_empty() {
                let group = Group { found, ..self.group(Receiver::Static, owner, segment) };
                return self.member(group, span);
            }
        }
        if let Some(found) = self.world.find_in(self.context, left, segment, &mut self.problems) {
            return Meaning::Named(found);
        }
        Meaning::Value(match left {
            Found::Type(owner) => self.missing_member(*owner, segment.name),
            Found::Namespace(namespace) => {
                let name = format!("{namespace}.{}", segment.name.text);
                let message =
                    format!("The type `{name}` is neither in Udon nor in the sources{}", self.world.database_note());
                self.report(Problem::new(&rules::TYPE_ABSENT, self.site(span), message).witness(name))
            }
        })
    }

    pub(super) fn member_access(
        &mut self,
        left: &'a Expr<'a>,
        segment: &'a Segment<'a>,
        is_called: bool,
        span: Span,
    ) -> Meaning<'a> {
        let is_base = matches!(*left.form, ExprForm::Keyword("base"));
        let meaning = match self.type_behind(left, segment) {
            Some(ty) => Meaning::Named(Found::Type(ty)),
            None if is_base => Meaning::Value(self.this(left.span)),
            None => self.meaning(left, false),
        };
        if let Meaning::Named(found) = &meaning {
            return self.qualified(found, segment, span);
        }
        let node = self.expect_value(meaning, left.span);
        let node = self.read(node);
        let node = self.typed(node);
        if node.is_error() {
            return Meaning::Value(node);
        }
        if let Some(member) = self.nullable_member(node.ty, segment.name.text) {
            return Meaning::Value(Node { span, ..member(self, node) });
        }
        let owner = self.world.base_of(node.ty).filter(|_| is_base).unwrap_or(node.ty);
        let mut found = self.lookup(owner, segment.name.text);
        if is_called && found.first().is_some_and(|first| !self.is_method(first.symbol)) {
            // `list.Count()` can be an extension method.
            found.retain(|_| self.world.extension_groups(self.context.scope, segment.name.text).is_empty());
        }
        if found.is_empty()
            && !is_called
            && self.world.extension_groups(self.context.scope, segment.name.text).is_empty()
        {
            return Meaning::Value(self.missing_member(owner, segment.name));
        }
        let group = Group { found, is_base, ..self.group(Receiver::Value(node), owner, segment) };
        self.member(group, span)
    }

    /// In `Color.red`, `Color` is the type even where a member of that type has the same name.
    fn type_behind(&mut self, left: &'a Expr<'a>, segment: &'a Segment<'a>) -> Option<Type> {
        let ExprForm::Name(simple) = &*left.form else { return None };
        let world = self.world;
        let mut classes = world.enclosing(self.context.class).flat_map(|class| world.chain(class));
        let member = classes.find_map(|class| world[class].named(simple.name.text).first());
        let declared = self.locals.type_of(simple.name.text).or_else(|| Some(world.signature(*member?).result))?;
        if world.find(self.context, simple, &mut Vec::new()) != Some(Found::Type(declared)) {
            return None;
        }
        self.lookup(declared, segment.name.text).iter().all(|it| self.is_static(it.symbol)).then_some(declared).filter(
            |ty| {
                !self.lookup(*ty, segment.name.text).is_empty()
                    || world.find_nested(*ty, segment.name.text, 0).is_some()
            },
        )
    }

    pub(super) fn name_of(&mut self, expr: &'a Expr<'a>, span: Span) -> Node<'a> {
        let (ExprForm::Name(last) | ExprForm::Member(_, last) | ExprForm::Global(last)) = &*expr.form else {
            return self.error(&rules::WRONG_KIND, expr.span, "`nameof` needs a name");
        };
        // Nothing is evaluated, so all that matters is that the names exist.
        let (mut binder, locals) = (Binder::new(self.world, self.context, None), std::mem::take(&mut self.locals));
        (binder.locals, binder.has_this, binder.depth) = (locals, true, self.depth);
        (binder.waiting, binder.functions) = (self.waiting.clone(), self.functions.fork());
        binder.is_naming = true;
        binder.meaning(expr, false);
        self.locals = binder.locals;
        let matters =
            |it: &Problem| [&rules::UNKNOWN_NAME, &rules::TYPE_ABSENT, &rules::INACCESSIBLE].contains(&it.rule);
        self.problems.extend(binder.problems.into_iter().filter(matters));
        Node::literal(last.name.text.into(), Type::STRING, span)
    }
}
