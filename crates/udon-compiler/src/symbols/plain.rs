//! Plain types: the classes, structs, records and tuples that are no behaviours.
//!
//! A value of one is an `object[]`. Its first item is the type's tag, a string that names the type and all that it
//! derives from, and so means the same in every program. The fields follow, those of the base class first.

use super::{Base, ClassId, Form, MemberId, Type, World};
use crate::diagnostic::Problem;
use crate::ir::Site;
use crate::limits::{MAX_TUPLE_ITEMS, MAX_TYPE_SIZE};
use crate::rules;
use crate::syntax::{Modifiers, TypeKind};

/// It stands around each name in a tag. objects.cs knows it too.
const SEPARATOR: char = '¦';

impl<'a> World<'a> {
    pub fn is_plain(&self, ty: Type) -> bool {
        self.declaration(ty).is_some_and(|id| self[id].is_plain)
    }

    pub fn is_own_struct(&self, ty: Type) -> bool {
        self.is_plain(ty) && self.is_value_type(ty)
    }

    /// A class that gives its objects nothing. Code for UdonSharp casts arrays to such classes, to label them.
    pub fn is_label(&self, ty: Type) -> bool {
        self.declaration(ty).is_some_and(|id| self[id].is_label)
    }

    /// A class is none if anything above or below it has members or interfaces.
    pub(super) fn find_labels(&mut self) {
        let is_bare = |id: ClassId| {
            let (class, is_blank) = (&self[id], |it: &MemberId| self[*it].is_static() || self[*it].is_constructor());
            class.kind == TypeKind::Class && class.interfaces.is_empty() && class.members.iter().all(is_blank)
        };
        let mut is_label = Vec::from_iter(self.classes.iter().map(|class| class.is_plain && !class.is_builtin));
        for id in self.class_ids().filter(|id| self[*id].is_plain) {
            if !self.chain(id).filter(|id| *id != self.plain_object).all(is_bare) {
                self.chain(id).for_each(|id| is_label[id.0 as usize] = false);
            }
        }
        self.classes.iter_mut().zip(is_label).for_each(|(class, is_label)| class.is_label = is_label);
    }

    /// Whether it is a plain type or an interface of the sources, or an array of one.
    pub fn holds_objects(&self, ty: Type) -> bool {
        let ty = Type::of(ty.base);
        self.is_plain(ty) && !self.is_label(ty) || self.is_own_interface(ty)
    }

    /// Whether nothing can derive from it.
    pub fn is_sealed(&self, ty: Type) -> bool {
        self.is_value_type(ty) || self.declaration(ty).is_some_and(|id| self[id].modifiers.has(Modifiers::SEALED))
    }

    /// The fields of an object, in their order after the tag.
    pub fn slots(&self, class: ClassId) -> &[MemberId] {
        self[class].slots.get_or_init(|| {
            let inherited = self[class].parent.map_or(&[][..], |parent| self.slots(parent));
            let is_field = |id: &&MemberId| matches!(self[**id].form, Form::Field { .. }) && !self[**id].is_static();
            inherited.iter().chain(self[class].members.iter().filter(is_field)).copied().collect()
        })
    }

    /// A field's index in the array.
    pub fn slot(&self, field: MemberId) -> usize {
        self.slots(self[field].class).iter().position(|it| *it == field).map_or(0, |index| index + 1)
    }

    pub fn field_type(&self, owner: Type, field: MemberId) -> Type {
        self.substitute(self.signature(field).result, &self.arguments_in(owner, self[field].class))
    }

    /// The field behind a property, if that is an automatic one.
    pub fn backing_field(&self, property: MemberId) -> Option<MemberId> {
        match self[self.accessor(property, true)?].form {
            Form::Accessor { backing, property: own, .. } if own == property => backing,
            _ => None,
        }
    }

    /// As .NET's `Type.ToString()` gives it.
    pub fn runtime_name(&self, ty: Type) -> String {
        let scalar = Type::of(ty.base);
        let list = |arguments: Vec<Type>| match arguments.is_empty() || self.size(ty) > MAX_TYPE_SIZE {
            true => String::new(),
            false => format!("[{}]", Vec::from_iter(arguments.into_iter().map(|it| self.runtime_name(it))).join(",")),
        };
        let name = match (ty.base, self.declaration(scalar), self.instance(scalar)) {
            (_, Some(class), _) => self.class_name(class) + &list(self.arguments(scalar)),
            (_, _, Some((id, arguments))) => self.api.info(id).full_name.clone() + &list(arguments),
            (Base::Api(id), ..) => self.api.info(id).full_name.clone(),
            (Base::Parameter(index), ..) => format!("!{index}"),
            _ => String::new(),
        };
        name + &"[]".repeat(ty.rank.into())
    }

    fn class_name(&self, id: ClassId) -> String {
        let class = &self[id];
        let arity = if class.arity == 0 { String::new() } else { format!("`{}", class.arity) };
        match class.outer {
            Some(outer) => format!("{}+{}{arity}", self.class_name(outer), class.name),
            None => format!("{}{arity}", class.full_name),
        }
    }

    pub fn tag(&self, ty: Type) -> String {
        let is_named = |it: &Type| *it != Type::OBJECT && it.class() != Some(self.plain_object);
        let names = self.supertypes(ty).into_iter().filter(is_named).map(|it| self.runtime_name(it));
        names.fold(SEPARATOR.to_string(), |tag, name| format!("{tag}{name}{SEPARATOR}"))
    }

    /// What the tag of this type and of each that derives from it contains.
    pub fn mark(&self, ty: Type) -> String {
        format!("{SEPARATOR}{}{SEPARATOR}", self.runtime_name(ty))
    }

    pub fn is_tuple_class(&self, class: ClassId) -> bool {
        self[class].is_builtin && self[class].name == "ValueTuple"
    }

    /// The types of a tuple's items.
    pub fn tuple(&self, ty: Type) -> Option<Vec<Type>> {
        self.declaration(ty).filter(|class| self.is_tuple_class(*class)).map(|_| self.arguments(ty))
    }

    /// An item with no name has an empty one.
    pub fn tuple_of(&self, items: Vec<Type>, mut names: Vec<&'a str>, site: Site) -> Result<Type, Problem> {
        let classes = self.namespaces.get("System").and_then(|types| types.get("ValueTuple")).into_iter().flatten();
        let Some(class) = classes.copied().find(|id| self[*id].arity == items.len() && self.is_tuple_class(*id)) else {
            return Err(Problem::new(&rules::TOO_LARGE, site, format!("A tuple has 2 to {MAX_TUPLE_ITEMS} items")));
        };
        if items.iter().map(|item| self.size(*item)).fold(1, usize::saturating_add) > MAX_TYPE_SIZE {
            return Err(Problem::new(
                &rules::TOO_LARGE,
                site,
                format!("This tuple is made of more than {MAX_TYPE_SIZE} types"),
            ));
        }
        if items.contains(&Type::VOID) {
            return Err(Problem::new(&rules::WRONG_KIND, site, "`void` is not the type of a value"));
        }
        for (index, name) in names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            if names[..index].contains(name) || !can_name_item(name, index) {
                return Err(Problem::new(&rules::DUPLICATE, site, format!("This tuple already has a `{name}`")));
            }
        }
        if names.iter().all(|name| name.is_empty()) {
            names.clear();
        }
        Ok(self.close_with_names(class, items, names))
    }
}

/// Whether a tuple's item at this index may bear the name.
pub(crate) fn can_name_item(name: &str, index: usize) -> bool {
    let position = name.strip_prefix("Item").filter(|it| !it.starts_with('0')).and_then(|it| it.parse::<usize>().ok());
    position.is_none_or(|position| position == index + 1)
        && !["CompareTo", "Deconstruct", "Equals", "GetHashCode", "Rest", "ToString"].contains(&name)
}
