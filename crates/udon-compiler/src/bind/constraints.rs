//! The constraints of type parameters: what they allow, and whether an argument meets them.

use scenewright_udon_api::Member as ApiMember;

use super::Binder;
use crate::diagnostic::Problem;
use crate::rules;
use crate::symbols::{Base, ClassId, Constraints, Context, Symbol, Type, World};
use crate::syntax::{Modifiers, Span};

impl World<'_> {
    /// Of the type arguments in a class's list of bases.
    pub fn base_problems(&self, id: ClassId) -> Vec<Problem> {
        let class = &self[id];
        let context = Context { scope: class.parts[0].0, class: Some(id), type_parameters: &[] };
        let mut binder = Binder::new(self, context, None);
        class.interfaces.iter().chain([&class.base]).for_each(|ty| binder.check_constraints(*ty, class.site.span));
        binder.problems
    }
}

impl Binder<'_, '_> {
    pub(super) fn constraints(&self, parameter: Type) -> Option<Constraints> {
        let index = parameter.parameter()?;
        let own = index.checked_sub(self.class_parameters()).and_then(|own| self.context.type_parameters.get(own));
        match self.member {
            Some(member) if let Some(own) = own.filter(|_| self.world[member].type_parameters().is_empty()) => {
                Some(self.world.constraints(self.context, own))
            }
            Some(member) => self.world.constraints_of(member, index),
            None => self.world.class_constraints(self.context.class?).into_iter().nth(index),
        }
    }

    /// `arguments` are all those that the constraints may speak of.
    pub(super) fn meets(&self, ty: Type, constraints: &Constraints, arguments: &[Type]) -> bool {
        let world = self.world;
        let derives = |bound: &Type| {
            // Tables leave out most of the interfaces that a type implements.
            let is_unknown = world.is_interface(*bound) && !world.is_own_interface(*bound) && !world.is_plain(ty);
            is_unknown || self.is_subtype(ty, world.substitute(*bound, arguments))
        };
        ty.is_error()
            || (!constraints.is_class || self.is_reference(ty))
                && (!constraints.is_struct || self.is_never_null(ty))
                && (!constraints.has_new || self.can_make(ty))
                && constraints.types.iter().all(derives)
    }

    /// Whether `new()` can make one from anywhere.
    pub(super) fn can_make(&self, ty: Type) -> bool {
        let world = self.world;
        let is_open = |symbol| match symbol {
            Symbol::User(id) => world[id].modifiers.has(Modifiers::PUBLIC) && !world.is_abstract(world[id].class),
            Symbol::Api(_) => true,
        };
        let mut constructors = self.lookup(ty, ApiMember::CONSTRUCTOR).into_iter().filter(|_| ty.parameter().is_none());
        self.is_never_null(ty)
            || self.constraints(ty).is_some_and(|it| it.has_new)
            || constructors.any(|it| is_open(it.symbol) && self.shape(it.symbol, ty).0.is_empty())
    }

    pub(super) fn check_constraints(&mut self, ty: Type, span: Span) {
        let world = self.world;
        let Some((class, arguments)) = world.generic(ty.base).filter(|_| !world.is_overgrown(ty)) else { return };
        for (index, (constraints, &argument)) in world.class_constraints(class).iter().zip(&arguments).enumerate() {
            // A type parameter that is only passed on was checked where it got its value.
            let is_own = argument.base == Base::Parameter(index as u8) && self.context.class == Some(class);
            if !is_own && !self.meets(argument, constraints, &arguments) {
                let (name, owner) = (world[class].parameters[index].name.text, world[class].name);
                let message =
                    format!("`{}` does not meet the constraints of `{name}` in `{owner}`", self.show(argument));
                self.error(&rules::CONVERSION, span, message);
            }
            self.check_constraints(argument, span);
        }
    }
}
