//! Base classes, and which member overrides which.

use super::{Base, ClassId, Context, Form, MemberId, Type, World};
use crate::diagnostic::Problem;
use crate::limits::{MAX_BASES, MAX_SUPERTYPES, MAX_TYPE_SIZE};
use crate::rules;
use crate::syntax::{Modifiers, TypeKind};

impl<'a> World<'a> {
    pub(super) fn resolve_bases(&mut self) {
        for id in self.class_ids() {
            let (mut problems, mut interfaces, mut base) = (Vec::new(), Vec::new(), self[id].base);
            for (scope, part) in &self[id].parts {
                let context = Context { scope: *scope, class: self[id].outer, type_parameters: &part.type_parameters };
                for (index, syntax) in part.bases.iter().enumerate() {
                    let mut own = Vec::new();
                    let ty = self.resolve_type(context, syntax, &mut own);
                    // An interface that Udon lacks, such as `ISerializationCallbackReceiver`, takes nothing away.
                    let is_interface =
                        self.is_interface(ty) || ty.is_error() && (index > 0 || syntax.is_named_like_interface());
                    if is_interface {
                        interfaces.extend((!ty.is_error()).then_some(ty));
                    } else if index > 0 || !self.can_derive(id, ty) {
                        let message = format!("`{}` cannot derive from `{}`", self[id].name, self.display(ty, &[]));
                        problems.push(Problem::new(&rules::DECLARATION, self[id].site, message));
                        base = if index == 0 && self[id].kind != TypeKind::Enum { Type::ERROR } else { base };
                    } else {
                        base = ty;
                        problems.append(&mut own);
                    }
                }
            }
            let can_have_objects = matches!(self[id].kind, TypeKind::Class | TypeKind::Struct)
                && !self[id].modifiers.has(Modifiers::STATIC)
                && !self.is_special(id);
            if base == Type::OBJECT && can_have_objects && id != self.plain_object {
                base = Type::of(Base::Class(self.plain_object));
            }
            let parent = self.declaration(base);
            let class = &mut self.classes[id.0 as usize];
            (class.base, class.parent, class.interfaces) = (base, parent, interfaces);
            class.problems.append(&mut problems);
        }
        for id in self.class_ids() {
            if self.chain(id).filter(|id| *id != self.plain_object).nth(MAX_BASES + 1).is_some() {
                let class = &mut self.classes[id.0 as usize];
                let message = format!("`{}` has more than {MAX_BASES} base classes", class.name);
                class.problems.push(Problem::new(&rules::TOO_LARGE, class.site, message));
                (class.base, class.parent) = (Type::ERROR, None);
            }
        }
        for id in self.class_ids() {
            let is_behaviour = self.chain(id).any(|base| base == self.behaviour);
            let is_plain = self.chain(id).any(|base| base == self.plain_object);
            let class = &mut self.classes[id.0 as usize];
            (class.is_behaviour, class.is_plain) = (is_behaviour, is_plain);
            if let Some(base) = self[id].parent {
                self.classes[base.0 as usize].has_subclasses = true;
            }
        }
    }

    fn can_derive(&self, id: ClassId, base: Type) -> bool {
        match self.declaration(base) {
            _ if self[id].kind == TypeKind::Enum => base.is_integer() && base != Type::CHAR,
            _ if base.is_error() => true,
            _ if self[id].kind != TypeKind::Class => false,
            Some(base) => {
                let is_circular = self.chain(base).any(|above| above == id);
                !is_circular
                    && !self[base].modifiers.has(Modifiers::SEALED | Modifiers::STATIC)
                    && self[base].kind == self[id].kind
                    && self[base].is_record == self[id].is_record
            }
            None => base.rank == 0 && !self.is_value_type(base) && base.parameter().is_none(),
        }
    }

    /// The class, then its bases among the sources and builtins.
    pub fn chain(&self, id: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(id), |id| self[*id].parent).take(MAX_BASES + 2)
    }

    /// With the type's own arguments put in. It is `object` for an interface.
    pub fn base_of(&self, ty: Type) -> Option<Type> {
        let base = self[self.declaration(ty)?].base;
        // `class A<T> : B<(T, T)>` doubles at each step.
        Some(self.substitute(base, &self.arguments(ty))).filter(|_| self.size(ty) <= MAX_TYPE_SIZE)
    }

    /// The type, then its bases among the sources and builtins.
    pub fn ancestors(&self, ty: Type) -> impl Iterator<Item = (ClassId, Type)> {
        let types = std::iter::successors(Some(ty), |ty| self.base_of(*ty));
        types.map_while(|ty| Some((self.declaration(ty)?, ty))).take(MAX_BASES + 2)
    }

    /// The type and its bases, the first of the API too, and then all the interfaces that the sources give them.
    pub fn supertypes(&self, ty: Type) -> Vec<Type> {
        let mut all = Vec::from_iter(std::iter::successors(Some(ty), |ty| self.base_of(*ty)).take(MAX_BASES + 3));
        self.add_interfaces(&mut all);
        all
    }

    pub(super) fn add_interfaces(&self, types: &mut Vec<Type>) {
        let mut next = 0;
        while let Some(&ty) = types.get(next).filter(|_| types.len() < MAX_SUPERTYPES) {
            let class = self.declaration(ty).filter(|_| self.size(ty) <= MAX_TYPE_SIZE);
            for declared in class.into_iter().flat_map(|class| &self[class].interfaces) {
                let interface = self.substitute(*declared, &self.arguments(ty));
                types.extend((!types.contains(&interface)).then_some(interface));
            }
            next += 1;
        }
    }

    /// The arguments with which a type derives from this class or interface.
    pub fn arguments_in(&self, ty: Type, class: ClassId) -> Vec<Type> {
        if self[class].parameters.is_empty() {
            return Vec::new();
        }
        let above = self.supertypes(ty).into_iter().find(|it| self.declaration(*it) == Some(class));
        above.map_or(Vec::new(), |above| self.arguments(above))
    }

    /// What the type parameters of an inherited member are in terms of this member's.
    pub fn seen_from(&self, id: MemberId, inherited: MemberId) -> Vec<Type> {
        let (class, count) = (self[id].class, self[self[id].class].parameters.len());
        let mut arguments = self.arguments_in(self.own_type(class), self[inherited].class);
        arguments.extend(Type::parameters(count..count + self[inherited].type_parameters().len()));
        arguments
    }

    /// The type of a field, or a method's result, in a class that has or inherits it.
    pub fn type_within(&self, class: ClassId, member: MemberId) -> Type {
        self.substitute(self.signature(member).result, &self.arguments_in(self.own_type(class), self[member].class))
    }

    /// The class in this one's chain whose base could not be found.
    pub fn broken_base(&self, id: ClassId) -> Option<ClassId> {
        self.chain(id).find(|class| self[*class].base.is_error())
    }

    /// A behaviour's own classes, the topmost first.
    pub fn lineage(&self, id: ClassId) -> Vec<ClassId> {
        let mut lineage: Vec<ClassId> = self.chain(id).filter(|id| !self[*id].is_builtin).collect();
        lineage.reverse();
        lineage
    }

    /// Whether every `from` is a `to`, by identity, a reference conversion or boxing. Neither is a type parameter.
    pub fn is_subtype(&self, from: Type, to: Type) -> bool {
        self.is_subtype_within(from, to, super::interfaces::VARIANCE_DEPTH)
    }

    pub(super) fn is_subtype_within(&self, from: Type, to: Type, depth: usize) -> bool {
        if from == to || to == Type::OBJECT {
            return true;
        }
        if let (Some(from), Some(to)) = (from.element(), to.element()) {
            return !self.is_value_type(from) && from.parameter().is_none() && self.is_subtype_within(from, to, depth);
        }
        if self.is_value_type(to) || to.rank > 0 || from.parameter().is_some() {
            return false;
        }
        let Some(class) = self.declaration(from).filter(|class| !self.is_special(*class) || self.is_delegate(from))
        else {
            return matches!(to.base, Base::Api(_) | Base::Instance(_))
                && self.api.is_assignable(&self.export(from), &self.export(to));
        };
        if self[class].kind == TypeKind::Enum {
            return self.is_subtype(Type::api(scenewright_udon_api::TypeId::ENUM), to);
        }
        self.supertypes(from).into_iter().any(|above| {
            above == to || self.varies_to(above, to, depth) || above.id().is_some() && self.is_subtype(above, to)
        })
    }

    /// The member of a base class with this one's name and parameters, whether or not this one says `override`.
    pub fn hidden(&self, id: MemberId) -> Option<MemberId> {
        let member = &self[id];
        let mut namesakes = self.chain(member.class).skip(1).flat_map(|base| self[base].named(member.name)).copied();
        namesakes.find(|other| self.clashes(id, *other))
    }

    /// Whether two members of one name could not stand side by side.
    pub fn clashes(&self, first: MemberId, second: MemberId) -> bool {
        let is_overloadable = |id: MemberId| matches!(self[id].form, Form::Method(_)) || self[id].name == "this[]";
        if !is_overloadable(first) || !is_overloadable(second) {
            return true;
        }
        let shape = |id, arguments: Vec<Type>| {
            let parameters = self.signature(id).parameters.iter();
            parameters.map(move |it| (self.substitute(it.ty, &arguments), it.passing == crate::syntax::Passing::Value))
        };
        let is_conversion = matches!(self[first].name, "op_Implicit" | "op_Explicit");
        self[first].type_parameters().len() == self[second].type_parameters().len()
            && shape(first, Vec::new()).eq(shape(second, self.seen_from(first, second)))
            && (!is_conversion || self.signature(first).result == self.signature(second).result)
    }

    pub fn overridden(&self, id: MemberId) -> Option<MemberId> {
        let member = &self[id];
        if !member.modifiers.has(Modifiers::OVERRIDE) {
            return None;
        }
        *member.overridden.get_or_init(|| match member.form {
            Form::Accessor { property, syntax, .. } => {
                self.accessor(self.overridden(property)?, syntax.name.text == "get")
            }
            _ => self
                .hidden(id)
                .filter(|base| std::mem::discriminant(&self[*base].form) == std::mem::discriminant(&member.form)),
        })
    }

    /// A property's getter or setter, which it may inherit.
    pub fn accessor(&self, property: MemberId, is_getter: bool) -> Option<MemberId> {
        let Form::Property { getter, setter, .. } = self[property].form else { return None };
        if is_getter { getter } else { setter }.or_else(|| self.accessor(self.overridden(property)?, is_getter))
    }

    /// The member itself, then each that it overrides.
    pub fn overrides(&self, id: MemberId) -> impl Iterator<Item = MemberId> {
        std::iter::successors(Some(id), |id| self.overridden(*id))
    }

    pub fn root(&self, id: MemberId) -> MemberId {
        self.overrides(id).last().unwrap_or(id)
    }

    /// What a virtual call of `id` runs on an object of this class.
    pub fn dispatch(&self, class: ClassId, id: MemberId) -> MemberId {
        if !self[id].is_virtual() {
            return id;
        }
        if let Form::Accessor { property, syntax, .. } = self[id].form {
            return self.accessor(self.dispatch(class, property), syntax.name.text == "get").unwrap_or(id);
        }
        let root = self.root(id);
        self.chain(class)
            .flat_map(|class| self[class].named(self[id].name))
            .copied()
            .find(|it| self.root(*it) == root)
            .unwrap_or(id)
    }
}
