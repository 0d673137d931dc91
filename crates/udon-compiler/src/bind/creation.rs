//! `new`, for objects and arrays.

use scenewright_udon_api::Member as ApiMember;

use super::members::{Group, Receiver};
use super::{Binder, Kind, Node};
use crate::diagnostic::Problem;
use crate::limits::MAX_ARRAY_RANK;
use crate::rules;
use crate::symbols::Type;
use crate::syntax::{Argument, Expr, ExprForm, Name, Span, TypeSyntax};

impl<'a> Binder<'_, 'a> {
    pub(super) fn new_object(
        &mut self,
        ty: Type,
        arguments: &'a [Argument<'a>],
        initializer: Option<&'a Expr<'a>>,
        span: Span,
    ) -> Node<'a> {
        let object = self.construct(ty, arguments, span);
        self.initialized(object, initializer, span)
    }

    pub(super) fn initialized(&mut self, object: Node<'a>, initializer: Option<&'a Expr<'a>>, span: Span) -> Node<'a> {
        let ty = object.ty;
        let Some(ExprForm::Initializer(items)) = initializer.map(|it| &*it.form).filter(|_| !object.is_error()) else {
            return object;
        };
        let steps = items.iter().map(|item| self.fill(Node::new(Kind::Created, ty, item.span), item)).collect();
        Node::new(Kind::Initialize(Box::new(object), steps), ty, span)
    }

    /// One item of an object or collection initialiser.
    fn fill(&mut self, object: Node<'a>, item: &'a Expr<'a>) -> Node<'a> {
        let (owner, span) = (object.ty, item.span);
        let group = |binder: &Self, name: Name<'a>, object| {
            let found = binder.lookup(owner, name.text);
            Group { name, receiver: Receiver::Value(object), owner, found, type_arguments: Vec::new(), is_base: false }
        };
        let ExprForm::Assign(None, target, value) = &*item.form else {
            let values =
                if let ExprForm::Initializer(values) = &*item.form { values } else { std::slice::from_ref(item) };
            let given = values.iter().map(|value| self.value(value).into()).collect();
            return self.invoke(group(self, Name { text: "Add", span }, object), given, span);
        };
        let target = match &*target.form {
            ExprForm::Brackets(keys) if let (Some(element), [key]) = (owner.element(), &keys[..]) => {
                Node::new(Kind::Element(Box::new([object, self.array_index(&key.value)])), element, target.span)
            }
            ExprForm::Brackets(keys) => self.indexer(object, false, keys, target.span),
            ExprForm::Name(member) if self.lookup(owner, member.name.text).is_empty() => {
                self.missing_member(owner, member.name)
            }
            ExprForm::Name(member) => {
                let meaning = self.member(group(self, member.name, object), target.span);
                self.expect_value(meaning, target.span)
            }
            _ => self.error(
                &rules::WRONG_KIND,
                target.span,
                "An initialiser sets a member by its name, or an item by `[key]`",
            ),
        };
        if matches!(*value.form, ExprForm::Initializer(_)) {
            let target = self.read(target);
            if self.world.is_value_type(target.ty) {
                return self.unsupported(value.span, "filling a struct without `new`");
            }
            return self.initialized(target, Some(value), span);
        }
        let target = self.writable(target);
        let (value, ty) = (self.converted(value, target.ty), target.ty);
        Node::new(Kind::Assign(Box::new([target, value])), ty, span)
    }

    fn construct(&mut self, ty: Type, arguments: &'a [Argument<'a>], span: Span) -> Node<'a> {
        if self.is_delegate(ty) {
            return self.new_delegate(ty, arguments, span);
        }
        match arguments {
            [] if self.is_nullable(ty) => return Node::null(ty, span),
            [only] if self.is_nullable(ty) => {
                let value = self.converted(&only.value, self.stripped(ty));
                return self.implicit(value, ty);
            }
            _ => {}
        }
        let given = self.arguments(arguments);
        if self.world.is_plain(ty) || self.world.is_own_interface(ty) || ty.parameter().is_some() {
            return self.construct_own(ty, given, span);
        }
        if given.is_empty() && self.world.is_value_type(ty) {
            self.check_storage(ty, span, || "the new value".to_owned());
            return self.default_of(ty, span);
        }
        if self.world.declaration(ty).is_some() || ty.rank > 0 {
            self.unsupported(span, &format!("making a `{}` with `new`", self.show(ty)));
            return self.abandon(&given, span);
        }
        let found = self.lookup(ty, ApiMember::CONSTRUCTOR);
        if found.is_empty() {
            if !ty.is_error() {
                let signature = format!("{}.__ctor", self.world.api.udon_name(&self.world.export(ty)));
                self.report(Problem::not_exposed(self.site(span), &signature, self.world.database_note()));
            }
            return self.abandon(&given, span);
        }
        let name = Name { text: ApiMember::CONSTRUCTOR, span };
        self.invoke(
            Group { name, receiver: Receiver::Static, owner: ty, found, type_arguments: Vec::new(), is_base: false },
            given,
            span,
        )
    }

    /// What follows the `=` of a declaration.
    pub(super) fn initial_value(&mut self, value: &'a Expr<'a>, ty: Type) -> Node<'a> {
        match &*value.form {
            ExprForm::Initializer(_) if let Some((element, dimensions)) = self.world.grid_shape(ty) => {
                self.new_grid((Some(element), dimensions), &[], Some(value), value.span)
            }
            ExprForm::Initializer(items) if ty.rank > 0 || ty.is_error() => {
                let items = self.items(items, ty);
                self.array_of(ty, None, items, value.span)
            }
            _ => self.converted(value, ty),
        }
    }

    fn items(&mut self, items: &'a [Expr<'a>], array: Type) -> Vec<Node<'a>> {
        if array.is_error() {
            return Vec::new();
        }
        items.iter().map(|item| self.converted(item, array.element().unwrap_or(Type::ERROR))).collect()
    }

    pub(super) fn new_array(
        &mut self,
        ty: Option<&'a TypeSyntax<'a>>,
        sizes: &'a [Expr<'a>],
        initializer: Option<&'a Expr<'a>>,
        span: Span,
    ) -> Node<'a> {
        let written = match initializer.map(|it| &*it.form) {
            Some(ExprForm::Initializer(items)) => &items[..],
            _ => &[],
        };
        let Some(ty) = ty else { return self.inferred_array(written, span) };
        let ty = self.resolve_type(ty);
        if let Some((element, dimensions)) = self.world.grid_shape(ty) {
            return self.new_grid((Some(element), dimensions), sizes, initializer, span);
        }
        let (size, items) = (sizes.first().map(|size| self.array_index(size)), self.items(written, ty));
        match size.as_ref().filter(|size| !size.is_error() && !ty.is_error()).map(Node::integer) {
            Some(Some(..0)) => self.error(&rules::CONSTANT, span, "An array's size cannot be negative"),
            Some(size) if initializer.is_some() && size != Some(items.len() as i128) => self.error(
                &rules::CONSTANT,
                span,
                format!("The size must be the constant {}, the number of items", items.len()),
            ),
            _ => self.array_of(ty, size, items, span),
        }
    }

    fn inferred_array(&mut self, written: &'a [Expr<'a>], span: Span) -> Node<'a> {
        let items: Vec<Node> = written.iter().map(|item| self.value(item)).collect();
        let types: Vec<Type> = items.iter().map(|item| item.ty).collect();
        let Some(element) = self.common_type(&types).filter(|ty| ty.rank < MAX_ARRAY_RANK) else {
            return self.error(&rules::CONVERSION, span, "The items have no common type: name one after `new`");
        };
        let items = items.into_iter().map(|item| self.implicit(item, element)).collect();
        self.array_of(element.array(), None, items, span)
    }

    pub(super) fn array_of(&mut self, ty: Type, size: Option<Node<'a>>, items: Vec<Node<'a>>, span: Span) -> Node<'a> {
        if ty.is_error() {
            return Node::error(span);
        }
        self.check_storage(ty, span, || "the new array".to_owned());
        let size = size.unwrap_or_else(|| Node::int(items.len() as i128, span));
        Node::new(Kind::NewArray(Box::new(size), items), ty, span)
    }
}
