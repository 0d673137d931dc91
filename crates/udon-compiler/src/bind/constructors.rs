//! Constructors of plain types, and `new` of one.

use scenewright_udon_api::Member as ApiMember;

use super::members::{Group, Receiver};
use super::overloads::Given;
use super::{Binder, Kind, Node, Stmt};
use crate::rules;
use crate::symbols::{Context, Form, MemberId, Type};
use crate::syntax::{Method, MethodKind, Name, Span, TypeKind};

impl<'a> Binder<'_, 'a> {
    /// The initialisers of the fields, the call of another constructor, and then its own code.
    pub(super) fn constructor(&mut self, id: MemberId, method: &'a Method<'a>) -> Stmt<'a> {
        let world = self.world;
        let (class, span) = (&world[world[id].class], world[id].site.span);
        let delegates = method.chain.as_ref().is_some_and(|chain| !chain.is_base);
        let mut steps = match method.kind {
            // A behaviour's constructor is refused as a declaration.
            _ if !class.is_plain => return Stmt::Error,
            _ if delegates => Vec::new(),
            MethodKind::PrimaryConstructor => self.field_initializers(),
            _ => self.with_locals_hidden(Self::field_initializers),
        };
        let this = self.this(span);
        match &method.chain {
            Some(chain) if chain.is_base && class.kind == TypeKind::Struct => {
                self.error(&rules::DECLARATION, chain.span, "A struct has no base constructor to call");
            }
            None if class.kind == TypeKind::Struct || class.parent.is_none_or(|it| it == world.plain_object) => {}
            chain => {
                let (arguments, span) = chain.as_ref().map_or((&[][..], span), |it| (&it.arguments[..], it.span));
                let given = self.without_this(|binder| binder.arguments(arguments));
                steps.push(Stmt::Expression(self.chained(
                    if delegates { this.ty } else { class.base },
                    this,
                    given,
                    span,
                )));
            }
        }
        steps.push(match &method.body {
            Some(body) => self.code(body),
            None => Stmt::Expression(self.error(&rules::DECLARATION, span, "A constructor needs a body")),
        });
        let unset = world.slots(world[id].class).iter().find(|field| !self.uses.written.contains(field));
        if let Some(field) = unset.filter(|_| class.kind == TypeKind::Struct && !delegates && !world.is_builtin(id)) {
            let message = format!(
                "In C# 9 a struct's constructor sets every field. Set `{}`, or add `: this()`",
                world[*field].name
            );
            self.error(&rules::NEWER_CSHARP, span, message);
        }
        Stmt::Block(steps)
    }

    fn without_this<T>(&mut self, bind: impl FnOnce(&mut Self) -> T) -> T {
        self.has_this = false;
        let result = bind(self);
        self.has_this = true;
        result
    }

    fn field_initializers(&mut self) -> Vec<Stmt<'a>> {
        let (world, own, mut steps) = (self.world, self.context, Vec::new());
        for &id in own.class.into_iter().flat_map(|class| &world[class].members).filter(|id| !world[**id].is_static()) {
            let Form::Field { value: Some(value), .. } = world[id].form else { continue };
            // It may be in another part of the class.
            self.context = Context { scope: world[id].scope, ..own };
            let (ty, span) = (self.use_member(id, value.span), value.span);
            let (value, fresh) = self.without_this(|binder| binder.scope(|binder| binder.initial_value(value, ty)));
            let value = value.after(fresh);
            let field = Node::new(Kind::Field(Box::new(self.this(span)), id), ty, span);
            self.note_write(&field);
            let assignment = Node::new(Kind::Assign(Box::new([field, value])), ty, span);
            let file = world[id].site.file;
            steps.push(Stmt::Expression(Node::new(Kind::InFile(file, Box::new(assignment)), Type::VOID, span)));
        }
        self.context = own;
        steps
    }

    /// `base(...)` or `this(...)`.
    fn chained(&mut self, owner: Type, this: Node<'a>, given: Vec<Given<'a>>, span: Span) -> Node<'a> {
        let is_in_place = self.world.is_value_type(owner);
        let node = self.call_constructor(owner, given, span);
        // A struct's `this()` leaves it as it starts.
        let Kind::Call(mut call) = node.kind else { return node };
        (call.receiver, call.is_base, call.is_in_place) = (Some(this), true, is_in_place);
        Node::new(Kind::Call(call), Type::VOID, span)
    }

    fn call_constructor(&mut self, owner: Type, given: Vec<Given<'a>>, span: Span) -> Node<'a> {
        let (name, found) = (Name { text: ApiMember::CONSTRUCTOR, span }, self.lookup(owner, ApiMember::CONSTRUCTOR));
        let takes_nothing = |symbol| self.shape(symbol, owner).0.is_empty();
        if given.is_empty() && self.world.is_value_type(owner) && !found.iter().any(|it| takes_nothing(it.symbol)) {
            return self.default_of(owner, span);
        }
        if found.is_empty() {
            let message = format!("`{}` has no constructor here that takes these arguments", self.show(owner));
            let is_hidden = self.world.declaration(owner).is_some_and(|id| !self.world[id].named(name.text).is_empty());
            self.error(if is_hidden { &rules::INACCESSIBLE } else { &rules::ARGUMENTS }, span, message);
            return self.abandon(&given, span);
        }
        let group =
            Group { name, receiver: Receiver::Static, owner, found, type_arguments: Vec::new(), is_base: false };
        self.invoke(group, given, span)
    }

    /// `new` of a plain type, an interface or a type parameter.
    pub(super) fn construct_own(&mut self, ty: Type, given: Vec<Given<'a>>, span: Span) -> Node<'a> {
        self.uses.made.push(ty);
        let fault = match self.world.declaration(ty) {
            Some(class) if self.world.is_abstract(class) || self.world.is_interface(ty) => {
                "is abstract or an interface"
            }
            Some(_) => {
                let node = self.call_constructor(ty, given, span);
                // This keeps the names of tuple items.
                return if node.is_error() { node } else { Node { ty, ..node } };
            }
            None if !self.can_make(ty) => "needs the constraint `new()`",
            None if !given.is_empty() => "is a type parameter, which takes no arguments",
            None => return self.call_objects("Make", &[ty], Vec::new(), span),
        };
        self.error(&rules::WRONG_KIND, span, format!("`new` cannot make a `{}`, as it {fault}", self.show(ty)));
        self.abandon(&given, span)
    }
}
