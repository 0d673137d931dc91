//! Finds the members of a type, and binds those that are not called.

use scenewright_udon_api::{self as api, Member as ApiMember, MemberKind, TypeId};

use super::expressions::Meaning;
use super::{Binder, Call, Called, Kind, Node};
use crate::diagnostic::Problem;
use crate::rules;
use crate::symbols::{Form, MemberId, Symbol, Type};
use crate::syntax::{Modifiers, Name, Segment, Span};

/// The members that a name can mean.
pub(super) struct Group<'a> {
    pub name: Name<'a>,
    pub receiver: Receiver<'a>,
    pub owner: Type,
    pub found: Vec<Namesake<'a>>,
    pub type_arguments: Vec<Type>,
    pub is_base: bool,
}

pub(super) enum Receiver<'a> {
    Static,
    /// `this`, if the member needs one.
    Implied,
    Value(Node<'a>),
}

#[derive(Clone, Copy)]
pub(super) struct Namesake<'a> {
    pub symbol: Symbol<'a>,
    /// How many classes up it is first declared. A method that applies hides all that are further up.
    pub distance: usize,
    /// The type in which it was found, with its arguments.
    pub owner: Type,
}

impl<'a> Binder<'_, 'a> {
    pub(super) fn group(&mut self, receiver: Receiver<'a>, owner: Type, segment: &'a Segment<'a>) -> Group<'a> {
        let type_arguments = segment.arguments.iter().map(|argument| self.resolve_type(argument)).collect();
        Group { name: segment.name, receiver, owner, found: Vec::new(), type_arguments, is_base: false }
    }

    pub(super) fn is_method(&self, symbol: Symbol) -> bool {
        match symbol {
            Symbol::User(id) => {
                matches!(self.world[id].form, Form::Method(_)) || self.world[id].name == ApiMember::INDEXER
            }
            Symbol::Api(member) => {
                !matches!(member.kind, MemberKind::Property | MemberKind::Field | MemberKind::Constant)
            }
        }
    }

    pub(super) fn is_static(&self, symbol: Symbol) -> bool {
        match symbol {
            // A constructor is called on no object.
            Symbol::User(id) => self.world[id].is_static() || self.world[id].is_constructor(),
            Symbol::Api(member) => member.is_static,
        }
    }

    fn can_reach(&self, id: MemberId) -> bool {
        self.world.can_reach(self.context.class, self.world[id].class, self.world[id].modifiers)
    }

    /// The accessible members of this name: one that is no method, or all the methods.
    pub(super) fn lookup(&self, ty: Type, name: &'a str) -> Vec<Namesake<'a>> {
        let (world, mut found) = (self.world, Vec::<Namesake>::new());
        if ty.is_error() {
            return found;
        }
        if ty.parameter().is_some() {
            let mut each = self.bounds(ty).into_iter().map(|bound| self.lookup(bound, name));
            return each.find(|found| !found.is_empty()).unwrap_or_else(|| self.lookup(Type::OBJECT, name));
        }
        let (name, is_interface) = (self.item_field_name(ty, name), world.is_own_interface(ty));
        let owners: Vec<Type> = match name {
            ApiMember::CONSTRUCTOR => vec![ty],
            _ if is_interface => world.supertypes(ty),
            // A label may be on a bare array, so it has only the API's members of `object`.
            _ if world.is_label(ty) => {
                world.ancestors(ty).filter(|it| it.0 != world.plain_object).map(|it| it.1).collect()
            }
            _ => world.ancestors(ty).map(|(_, owner)| owner).collect(),
        };
        for (distance, &owner) in owners.iter().enumerate() {
            let Some(class) = world.declaration(owner) else { continue };
            for &id in world[class].named(name).iter().filter(|id| self.can_reach(**id)) {
                let is_above = |lower| world.overrides(lower).any(|it| it == id);
                let overrides = |it: &&mut Namesake| matches!(it.symbol, Symbol::User(lower) if is_above(lower));
                match found.iter_mut().take_while(|_| world[id].is_virtual()).find(overrides) {
                    Some(lower) => lower.distance = distance,
                    None => found.push(Namesake { symbol: Symbol::User(id), distance, owner }),
                }
            }
        }
        // These generic externs take only Unity's objects, and each has a twin that takes anything.
        let is_bound = |member: &ApiMember| {
            matches!(member.owner.id(), Some(TypeId::ARRAY | TypeId::STRING))
                && member
                    .call
                    .as_ref()
                    .is_some_and(|call| call.signature.contains("__TArray") || call.signature.contains("IEnumerableT"))
        };
        let of_api =
            owners.iter().filter(|it| is_interface && world.is_interface(**it) && !world.is_own_interface(**it));
        for &owner in of_api.chain([&ty]).filter(|_| name != ApiMember::CONSTRUCTOR || !world.is_plain(ty)) {
            let inherited = world.api_members(owner, name);
            let inherited = inherited.iter().filter(|member| !is_bound(member));
            found.extend(inherited.map(|member| Namesake { symbol: Symbol::Api(member), distance: usize::MAX, owner }));
        }
        match found.first() {
            Some(first) if !self.is_method(first.symbol) => found.truncate(1),
            _ => found.retain(|it| self.is_method(it.symbol)),
        }
        found
    }

    /// Whether the reason why a source class lacks a member is known, and has been reported.
    pub(super) fn explain_absence(&mut self, owner: Type, name: Name) -> bool {
        let world = self.world;
        for class in
            world.declaration(owner).into_iter().flat_map(|class| world.chain(class)).map(|class| &world[class])
        {
            if !(class.named(name.text).is_empty() || class.is_builtin && class.is_plain) {
                self.error(
                    &rules::INACCESSIBLE,
                    name.span,
                    format!("`{}.{}` is not accessible here", class.name, name.text),
                );
                return true;
            }
            if class.is_damaged() || class.base.is_error() {
                self.uses.files.extend(class.parts.iter().map(|(scope, _)| world.file(*scope)));
                self.problems.extend_from_slice(&class.problems);
                return true;
            }
        }
        false
    }

    /// The member whose name differs only in the case of its first letter.
    fn other_case(&self, owner: Type, name: &str) -> Option<String> {
        let (world, (first, rest)) = (self.world, name.split_at_checked(1)?);
        let other = [first.to_uppercase(), first.to_lowercase()].into_iter().find(|it| it != first)? + rest;
        let is_there = match world.declaration(owner) {
            Some(class) => world.chain(class).any(|class| !world[class].named(&other).is_empty()),
            None => owner.parameter().is_none() && !world.api.members(&world.export(owner), &other).is_empty(),
        };
        is_there.then_some(other)
    }

    pub(super) fn missing_member(&mut self, owner: Type, name: Name) -> Node<'a> {
        if owner.is_error() || self.explain_absence(owner, name) {
            return Node::error(name.span);
        }
        let (site, shown) = (self.site(name.span), self.show(owner));
        let what =
            if name.text == ApiMember::INDEXER { "indexer".to_owned() } else { format!("member `{}`", name.text) };
        let hint = self.other_case(owner, name.text).map(|meant| format!(". Did you mean `{meant}`?"));
        if self.world.declaration(owner).is_some() || owner.parameter().is_some() || hint.is_some() {
            let is_library = self.world.library_generic(owner).is_some() && self.world.tuple(owner).is_none();
            let hint = hint.unwrap_or_else(|| if is_library { " in Udon".to_owned() } else { String::new() });
            return self.report(
                Problem::new(&rules::UNKNOWN_NAME, site, format!("`{shown}` has no {what}{hint}")).witness(name.text),
            );
        }
        let witness = format!("{}.{}", self.world.api.udon_name(&self.world.export(owner)), name.text);
        let message = format!("Not exposed to Udon: `{shown}` has no {what} there{}", self.world.database_note());
        self.report(Problem::new(&rules::NOT_EXPOSED, site, message).witness(witness))
    }

    pub(super) fn member(&mut self, group: Group<'a>, span: Span) -> Meaning<'a> {
        let Some(&Namesake { symbol, owner, .. }) = group.found.first().filter(|it| !self.is_method(it.symbol)) else {
            return Meaning::Methods(Box::new(group));
        };
        if !group.type_arguments.is_empty() {
            return Meaning::Value(self.error(
                &rules::WRONG_KIND,
                span,
                format!("`{}` takes no type arguments", group.name.text),
            ));
        }
        let type_arguments = self.class_arguments(symbol, owner);
        let ty = match symbol {
            Symbol::User(id) => self.world.substitute(self.use_member(id, span), &type_arguments),
            Symbol::Api(member) => self.world.import(&member.result, group.owner),
        };
        if !self.check_event_use(symbol, group.name) {
            return Meaning::Value(Node::error(span));
        }
        if self.is_naming {
            return Meaning::Value(Node::new(Kind::Default, ty, span));
        }
        let Ok(receiver) = self.receiver(group.receiver, symbol, group.name) else {
            return Meaning::Value(Node::error(span));
        };
        Meaning::Value(match symbol {
            Symbol::Api(ApiMember { constant: Some(value), .. }) => self.api_constant(value, ty, span),
            Symbol::User(id) if self.world[id].modifiers.has(Modifiers::CONST) => self.named_constant(id, span),
            Symbol::User(id) if !matches!(self.world[id].form, Form::Property { .. }) => match receiver {
                Some(receiver) => Node::new(Kind::Field(Box::new(receiver), id), ty, span),
                None => self.unsupported(span, "a static field"),
            },
            _ => Node::new(
                Kind::Property(Box::new(Call {
                    is_base: group.is_base,
                    type_arguments,
                    ..self.bare_call(symbol, receiver)
                })),
                ty,
                span,
            ),
        })
    }

    /// The type arguments of the source class in which a member was found.
    pub(super) fn class_arguments(&self, symbol: Symbol, owner: Type) -> Vec<Type> {
        if matches!(symbol, Symbol::User(_)) { self.world.arguments(owner) } else { Vec::new() }
    }

    pub(super) fn bare_call(&self, target: Symbol<'a>, receiver: Option<Node<'a>>) -> Call<'a> {
        // Nothing can be assigned to the variable of a `foreach`, but a method works on it and not on a copy.
        let is_method = match target {
            Symbol::Api(member) => member.kind == MemberKind::Method,
            Symbol::User(id) => matches!(self.world[id].form, Form::Method(_)),
        };
        let may_be_struct =
            |ty: Type| self.world.is_value_type(ty) || matches!(target, Symbol::User(_)) && !self.is_reference(ty);
        let is_own = |node: &Node| {
            self.is_variable(node)
                || is_method && matches!(node.kind, Kind::Local(local) if self.locals.all[local].passing.is_none())
        };
        let is_in_place = receiver.as_ref().is_some_and(|it| may_be_struct(it.ty) && is_own(it));
        Call { target, receiver, type_arguments: Vec::new(), arguments: Vec::new(), is_base: false, is_in_place }
    }

    /// Takes on the faults of a member's declaration, and gives its type.
    pub(super) fn use_member(&mut self, id: MemberId, span: Span) -> Type {
        let (signature, file) = (self.world.signature(id), self.world[id].site.file);
        let here = self.world.is_builtin(id).then(|| self.site(span));
        self.problems
            .extend(signature.problems.iter().map(|it| Problem { site: here.unwrap_or(it.site), ..it.clone() }));
        if self.uses.files.last() != Some(&file) {
            self.uses.files.push(file);
        }
        signature.result
    }

    /// The object that a member works on, if it needs one. An error has been reported.
    pub(super) fn receiver(
        &mut self,
        receiver: Receiver<'a>,
        symbol: Symbol,
        name: Name,
    ) -> Result<Option<Node<'a>>, ()> {
        let node = match (receiver, self.is_static(symbol)) {
            (Receiver::Static | Receiver::Implied, true) => return Ok(None),
            (Receiver::Value(node), false) => node,
            (Receiver::Implied, false) if self.has_this => self.this(name.span),
            (Receiver::Value(_), true) => self.error(
                &rules::WRONG_KIND,
                name.span,
                format!("`{}` is static: reach it through its type", name.text),
            ),
            (_, false) => {
                self.error(&rules::WRONG_KIND, name.span, format!("`{}` is not static, and needs an object", name.text))
            }
        };
        let (world, ty) = (self.world, node.ty);
        let has_objects = world.is_plain(ty) || world.is_behaviour(ty) || matches!(node.kind, Kind::This);
        let has_values = world.is_interface(ty) || world.is_user_enum(ty) || world.special_storage(ty).is_some();
        if world.declaration(ty).is_some() && !has_objects && !has_values {
            self.unsupported(
                name.span,
                &format!("a member of an object of `{}`, which Udon cannot make", self.show(node.ty)),
            );
            return Err(());
        }
        if node.is_error() { Err(()) } else { Ok(Some(node)) }
    }

    /// Notes what a program needs in order to run a source method or accessor.
    pub(super) fn note_call(&mut self, id: MemberId, call: &Call, span: Span) {
        let member = &self.world[id];
        let (type_arguments, is_remote) = (call.type_arguments.clone(), call.is_remote());
        self.uses.calls.push(Called { member: id, type_arguments, is_remote });
        self.note_call_on_this(call, Some(id));
        if call.is_base && member.modifiers.has(Modifiers::ABSTRACT) {
            self.error(&rules::WRONG_KIND, span, format!("The base's `{}` is abstract", member.name));
        } else if self.world[member.class].kind == crate::syntax::TypeKind::Delegate {
            // The code is in the program that made the delegate.
        } else if is_remote && self.world[member.class].is_behaviour {
            self.uses.remote.push(id);
        } else if (member.is_static() || !self.world[member.class].is_behaviour) && !self.world.is_builtin(id) {
            self.uses.statics.push(id);
        }
    }

    /// If the node is a property, makes sure that its getter or setter can be used.
    pub(super) fn check_accessor(&mut self, node: &Node, is_getter: bool) {
        let Kind::Property(call) = &node.kind else { return };
        let (name, exists) = match call.target {
            Symbol::Api(member) => {
                let accessor = if is_getter { &member.call } else { &member.setter };
                let is_character = member.kind == MemberKind::Indexer && member.owner == TypeId::STRING.into();
                accessor.iter().filter(|_| !is_character).for_each(|accessor| self.check_exposed(accessor, node.span));
                (member.name.as_str(), accessor.is_some())
            }
            Symbol::User(property) => {
                let accessor = self.world.accessor(property, is_getter).filter(|id| self.can_reach(*id));
                let accessor = accessor.filter(|id| self.can_use_accessor(*id, call));
                accessor.into_iter().for_each(|id| self.note_call(id, call, node.span));
                (self.world[property].name, accessor.is_some())
            }
        };
        let (verb, prefix) = if is_getter { ("read", "get") } else { ("set", "set") };
        match call.target {
            _ if exists => {}
            Symbol::User(_) => {
                _ = self.error(&rules::NOT_ASSIGNABLE, node.span, format!("`{name}` cannot be {verb} here"))
            }
            // The database does not say whether C# has the accessor.
            Symbol::Api(member) => {
                let signature = format!("{}.__{prefix}_{name}", self.world.api.udon_name(&member.owner));
                self.report(Problem::not_exposed(self.site(node.span), &signature, self.world.database_note()));
            }
        }
    }

    pub(super) fn check_exposed(&mut self, call: &api::Call, span: Span) {
        if !call.is_exposed {
            self.report(Problem::not_exposed(self.site(span), &call.signature, self.world.database_note()));
        }
    }
}
