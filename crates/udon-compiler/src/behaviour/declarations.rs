//! C#'s rules for the declarations in a class.

use scenewright_udon_api::Member as ApiMember;

use super::Judge;
use crate::rules;
use crate::symbols::{ClassId, Form, MemberId};
use crate::syntax::{MethodKind, Modifiers, TypeKind};

impl Judge<'_, '_> {
    /// `concrete` is the class, or one that derives from it.
    pub(super) fn check_class(&mut self, id: ClassId, concrete: ClassId) {
        let class = &self.world[id];
        self.contract.problems.extend_from_slice(&class.problems);
        self.contract.files.extend(class.parts.iter().map(|(scope, _)| self.world.file(*scope)));
        if class.parts.iter().any(|(_, part)| !part.parameters.is_empty()) {
            self.unsupported(class.site, "parameters on a type that is no record");
        }
        for &member in &class.members {
            if !self.world.is_builtin(member) {
                self.check_member(member);
                self.check_implemented(member, concrete);
            }
        }
        self.check_interfaces(id);
    }

    fn check_member(&mut self, id: MemberId) {
        let world = self.world;
        let (member, class) = (&world[id], &world[world[id].class]);
        match member.form {
            Form::Accessor { .. } | Form::Field { is_backing: true, .. } => return,
            Form::Method(method) if method.kind == MethodKind::Finalizer => {
                return self.unsupported(member.site, "a finalizer");
            }
            _ if member.is_constructor() && member.is_static() => {
                return self.unsupported(member.site, "a static constructor");
            }
            _ if member.is_constructor() && class.is_behaviour => {
                return self.unsupported(member.site, "a behaviour's constructor");
            }
            _ if member.modifiers.has(Modifiers::PARTIAL) => return self.unsupported(member.site, "a partial method"),
            _ if member.modifiers.has(Modifiers::ASYNC) => self.unsupported(member.site, "`async`"),
            _ => {}
        }
        let namesakes = class.named(if member.is_constructor() { ApiMember::CONSTRUCTOR } else { member.name });
        let mut earlier = namesakes.iter().take_while(|other| **other < id);
        if namesakes.contains(&id) && earlier.any(|other| world.clashes(id, *other)) {
            self.report(&rules::DUPLICATE, member.site, format!("`{}` declares `{}` twice", class.name, member.name));
        }
        if member.is_virtual()
            && (member.is_static() || member.is_private() || matches!(member.form, Form::Field { .. }))
        {
            self.report(
                &rules::DECLARATION,
                member.site,
                "A field, or a static or private member, cannot be virtual or an override",
            );
        } else if member.modifiers.has(Modifiers::OVERRIDE) {
            self.check_override(id);
        }
    }

    pub(super) fn check_implemented(&mut self, id: MemberId, concrete: ClassId) {
        let (world, member) = (self.world, &self.world[id]);
        let is_left_abstract = member.modifiers.has(Modifiers::ABSTRACT)
            && !matches!(member.form, Form::Accessor { .. })
            && world[concrete].kind != TypeKind::Interface
            && world.dispatch(concrete, id) == id;
        let (class, concrete) = (&world[member.class], &world[concrete]);
        if is_left_abstract && !concrete.modifiers.has(Modifiers::ABSTRACT) && !concrete.is_damaged() {
            let message = format!("`{}` must implement the abstract `{}.{}`", concrete.name, class.name, member.name);
            self.report(&rules::DECLARATION, concrete.site, message);
        }
    }

    fn check_override(&mut self, id: MemberId) {
        let world = self.world;
        let member = &world[id];
        let Some(base) = world.overridden(id) else {
            let is_explained = !world.signature(id).problems.is_empty()
                || world.chain(member.class).any(|class| world[class].is_damaged());
            // An SDK that is newer than the builtins has more events. Unity's own messages are never virtual.
            let is_newer_event = world.event(id).is_some_and(|event| {
                world[world.behaviour].named(member.name).is_empty()
                    && event.parameters.iter().any(|it| world.api.udon_name(&it.ty).starts_with("VRC"))
            });
            if matches!(member.name, "ToString" | "Equals" | "GetHashCode") && world[member.class].is_behaviour {
                self.unsupported(member.site, "a behaviour that overrides a method of `object`");
            } else if !is_explained && !is_newer_event {
                self.report(
                    &rules::DECLARATION,
                    member.site,
                    format!("No base class has a `{}` like this one to override", member.name),
                );
            }
            return;
        };
        let modifiers = world[base].modifiers;
        let (own, inherited) =
            (world.signature(id).result, world.substitute(world.signature(base).result, &world.seen_from(id, base)));
        if !world[base].is_virtual() || modifiers.has(Modifiers::SEALED) {
            self.report(
                &rules::DECLARATION,
                member.site,
                format!("The base's `{}` is not virtual, or is sealed", member.name),
            );
        } else if own != inherited && !own.is_error() && !inherited.is_error() {
            self.report(
                &rules::DECLARATION,
                member.site,
                format!("The override must have the type `{}`", world.display(inherited, &[])),
            );
        } else if modifiers.has(Modifiers::PUBLIC) != member.modifiers.has(Modifiers::PUBLIC) {
            self.report(&rules::DECLARATION, member.site, "An override must be as accessible as what it overrides");
        }
    }
}
