//! Which member implements an interface's, and `in` and `out` on type parameters.

use scenewright_udon_api::Member as ApiMember;

use super::{Form, MemberId, Type, World};
use crate::syntax::{Header, Modifiers, Passing};

/// How far inside type arguments variance is followed. Some hierarchies would lead on for ever.
pub(super) const VARIANCE_DEPTH: usize = 4;

/// The modifiers that a member of an interface has without saying so.
pub(super) fn implied(header: &Header, form: Form) -> Modifiers {
    let access = if header.modifiers.has(Modifiers::ACCESS) { Modifiers::default() } else { Modifiers::PUBLIC };
    let has_body = match form {
        Form::Method(method) => method.body.is_some(),
        Form::Property { syntax, .. } => syntax.accessors.iter().any(|accessor| accessor.body.is_some()),
        _ => return access,
    };
    match has_body {
        _ if header.modifiers.has(Modifiers::STATIC | Modifiers::SEALED) => access,
        _ if !(header.modifiers | access).has(Modifiers::PUBLIC | Modifiers::PROTECTED | Modifiers::INTERNAL) => access,
        true => access | Modifiers::VIRTUAL,
        false => access | Modifiers::ABSTRACT,
    }
}

/// A member of an interface, with the interface's arguments put in.
struct Wanted<'w> {
    name: &'w str,
    is_method: bool,
    arity: usize,
    /// The result is last.
    types: Vec<(Type, Passing)>,
}

/// A method's own type parameters are compared as these, which nothing else uses.
fn marks(arity: usize) -> impl Iterator<Item = Type> {
    Type::parameters(usize::from(u8::MAX).saturating_sub(arity)..usize::from(u8::MAX))
}

impl World<'_> {
    /// Whether one interface converts to another of the same declaration.
    pub(super) fn varies_to(&self, from: Type, to: Type, depth: usize) -> bool {
        let Some(class) = self.declaration(from).filter(|_| depth > 0 && self.is_variant(from)) else { return false };
        let converts = |from: Type, to| {
            !self.is_value_type(from) && from.parameter().is_none() && self.is_subtype_within(from, to, depth - 1)
        };
        let mut pairs = self.arguments(from).into_iter().zip(self.arguments(to)).zip(&self[class].parameters);
        self.declaration(to) == Some(class)
            && pairs.all(|((from, to), parameter)| match parameter.variance {
                _ if from == to => true,
                Passing::Out => converts(from, to),
                Passing::In => converts(to, from),
                _ => false,
            })
    }

    pub fn is_variant(&self, ty: Type) -> bool {
        (self.is_interface(ty) || self.is_delegate(ty))
            && self.declaration(ty).is_some_and(|id| self[id].parameters.iter().any(|it| it.variance != Passing::Value))
    }

    pub fn is_own_interface(&self, ty: Type) -> bool {
        self.declaration(ty).is_some() && self.is_interface(ty)
    }

    /// `IEquatable<T>`.
    pub fn equatable(&self, ty: Type) -> Option<Type> {
        self.api.find("System", "IEquatable", 1).map(|id| self.instantiate(id, vec![ty]))
    }

    fn wanted(&self, owner: Type, id: MemberId) -> Wanted<'_> {
        let (member, signature) = (&self[id], self.signature(id));
        let arity = member.type_parameters().len();
        let arguments = Vec::from_iter(self.arguments(owner).into_iter().chain(marks(arity)));
        let types =
            signature.parameters.iter().map(|it| (it.ty, it.passing)).chain([(signature.result, Passing::Value)]);
        let types = types.map(|(ty, passing)| (self.substitute(ty, &arguments), passing)).collect();
        Wanted { name: member.name, is_method: matches!(member.form, Form::Method(_)), arity, types }
    }

    fn fulfils(&self, owner: Type, id: MemberId, wanted: &Wanted) -> bool {
        let is_member = matches!(self[id].form, Form::Method(_) | Form::Property { .. });
        if !is_member || self[id].name != wanted.name || self[id].is_static() {
            return false;
        }
        let own = self.wanted(owner, id);
        (own.is_method, own.arity, &own.types) == (wanted.is_method, wanted.arity, &wanted.types)
    }

    /// The interface that an explicit implementation names.
    pub fn named_interface(&self, id: MemberId) -> Option<Type> {
        Some(self.resolve_type(self[id].context(), self[id].interface()?, &mut Vec::new()))
    }

    /// The member of a source interface that this one implements explicitly.
    pub fn explicitly_implemented(&self, id: MemberId) -> Option<MemberId> {
        let interface = self.named_interface(id)?;
        let wanted = self.wanted(self.own_type(self[id].class), id);
        self[self.declaration(interface)?]
            .named(wanted.name)
            .iter()
            .copied()
            .find(|it| self.fulfils(interface, *it, &wanted))
    }

    /// What a call of an interface's method, property or accessor runs on an object of exactly this type.
    pub fn implementation(&self, ty: Type, interface: Type, id: MemberId) -> Option<MemberId> {
        if let Form::Accessor { property, syntax, .. } = self[id].form {
            return self.accessor(self.implementation(ty, interface, property)?, syntax.name.text == "get");
        }
        let supertypes = self.supertypes(ty);
        let interface = match supertypes.contains(&interface) {
            true => interface,
            false => *supertypes.iter().find(|it| self.varies_to(**it, interface, VARIANCE_DEPTH))?,
        };
        let wanted = self.wanted(interface, id);
        self.mapped(ty, interface, &wanted).or_else(|| {
            let interfaces = supertypes.iter().filter(|it| self.is_own_interface(**it));
            let defaults =
                Vec::from_iter(interfaces.filter_map(|it| Some((*it, self.explicit(*it, interface, &wanted)?))));
            let lowest =
                defaults.iter().find(|(own, _)| defaults.iter().all(|(other, _)| self.is_subtype(*own, *other)));
            Some(lowest.map_or(id, |(_, member)| *member)).filter(|it| !self[*it].modifiers.has(Modifiers::ABSTRACT))
        })
    }

    /// The same for a method of one of the API's interfaces, such as `IComparable<T>`.
    pub fn api_implementation(&self, ty: Type, interface: Type, member: &ApiMember) -> Option<MemberId> {
        let types = member.parameters.iter().map(|it| &it.ty).chain([&member.result]);
        let types = types.map(|ty| (self.import(ty, interface), Passing::Value)).collect();
        self.mapped(ty, interface, &Wanted { name: &member.name, is_method: true, arity: 0, types })
    }

    fn explicit(&self, owner: Type, interface: Type, wanted: &Wanted) -> Option<MemberId> {
        let names_it =
            |id| self.named_interface(id).map(|it| self.substitute(it, &self.arguments(owner))) == Some(interface);
        self[self.declaration(owner)?]
            .members
            .iter()
            .copied()
            .find(|id| self.fulfils(owner, *id, wanted) && names_it(*id))
    }

    /// The search starts at the lowest class that lists the interface.
    fn mapped(&self, ty: Type, interface: Type, wanted: &Wanted) -> Option<MemberId> {
        let lists_it = |owner| {
            let mut listed = vec![owner];
            self.add_interfaces(&mut listed);
            listed.contains(&interface)
        };
        let found = self.ancestors(ty).skip_while(|(_, owner)| !lists_it(*owner)).find_map(|(class, owner)| {
            let mut public =
                self[class].named(wanted.name).iter().filter(|id| self[**id].modifiers.has(Modifiers::PUBLIC));
            self.explicit(owner, interface, wanted)
                .or_else(|| public.find(|id| self.fulfils(owner, **id, wanted)).copied())
        });
        Some(self.dispatch(self.declaration(ty)?, found?))
    }
}
