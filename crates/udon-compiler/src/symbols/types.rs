//! C#'s types, as the binder sees them.

use std::sync::PoisonError;

use scenewright_udon_api::{self as api, TypeId, TypeRef};

use super::{ApiMembers, ClassId, GenericId, World};
use crate::syntax::TypeKind;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Type {
    pub base: Base,
    /// How many `[]` follow.
    pub rank: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Base {
    Api(TypeId),
    Class(ClassId),
    /// A generic type of the API with its arguments, by its index in the world.
    Instance(u32),
    /// A generic type of the sources with its arguments.
    Generic(GenericId),
    /// A type parameter: those of the class come first, then the method's.
    Parameter(u8),
    Null,
    /// `default`, `new()` or `out var`, which take the type that is wanted.
    Untyped,
    /// It has been reported, and fits everywhere.
    Error,
}

impl Type {
    pub const ERROR: Self = Self::of(Base::Error);
    pub const NULL: Self = Self::of(Base::Null);
    pub const UNTYPED: Self = Self::of(Base::Untyped);
    pub const VOID: Self = Self::api(TypeId::VOID);
    pub const OBJECT: Self = Self::api(TypeId::OBJECT);
    pub const BOOL: Self = Self::api(TypeId::BOOL);
    pub const CHAR: Self = Self::api(TypeId::CHAR);
    pub const INT: Self = Self::api(TypeId::INT);
    pub const UINT: Self = Self::api(TypeId::UINT);
    pub const LONG: Self = Self::api(TypeId::LONG);
    pub const ULONG: Self = Self::api(TypeId::ULONG);
    pub const FLOAT: Self = Self::api(TypeId::FLOAT);
    pub const DOUBLE: Self = Self::api(TypeId::DOUBLE);
    pub const DECIMAL: Self = Self::api(TypeId::DECIMAL);
    pub const STRING: Self = Self::api(TypeId::STRING);
    pub const TYPE: Self = Self::api(TypeId::TYPE);
    pub const ARRAY: Self = Self::api(TypeId::ARRAY);
    pub const UNITY_OBJECT: Self = Self::api(TypeId::UNITY_OBJECT);

    pub const fn of(base: Base) -> Self {
        Self { base, rank: 0 }
    }

    pub const fn api(id: TypeId) -> Self {
        Self::of(Base::Api(id))
    }

    pub fn parameters(indexes: std::ops::Range<usize>) -> impl Iterator<Item = Self> {
        indexes.map(|index| Self::of(Base::Parameter(index as u8)))
    }

    pub fn array(self) -> Self {
        if self.is_error() { self } else { Self { rank: self.rank.saturating_add(1), ..self } }
    }

    pub fn element(self) -> Option<Self> {
        Some(Self { rank: self.rank.checked_sub(1)?, ..self })
    }

    pub fn id(self) -> Option<TypeId> {
        match self {
            Self { base: Base::Api(id), rank: 0 } => Some(id),
            _ => None,
        }
    }

    pub fn class(self) -> Option<ClassId> {
        match self {
            Self { base: Base::Class(id), rank: 0 } => Some(id),
            _ => None,
        }
    }

    pub fn parameter(self) -> Option<usize> {
        match self {
            Self { base: Base::Parameter(index), rank: 0 } => Some(index.into()),
            _ => None,
        }
    }

    pub fn is_error(self) -> bool {
        self.base == Base::Error
    }

    /// Whether a variable could have it.
    pub fn is_proper(self) -> bool {
        !matches!(self.base, Base::Null | Base::Untyped) && self != Self::VOID
    }

    /// `char` too.
    pub fn is_integer(self) -> bool {
        self.id().is_some_and(|id| (TypeId::CHAR..=TypeId::ULONG).contains(&id))
    }

    pub fn is_numeric(self) -> bool {
        self.id().is_some_and(|id| (TypeId::CHAR..=TypeId::DECIMAL).contains(&id))
    }

    /// An integer type's least and greatest values.
    pub fn range(self) -> Option<(i128, i128)> {
        let (bits, is_signed) = match self.id()? {
            TypeId::SBYTE => (8, true),
            TypeId::BYTE => (8, false),
            TypeId::SHORT => (16, true),
            TypeId::USHORT | TypeId::CHAR => (16, false),
            TypeId::INT => (32, true),
            TypeId::UINT => (32, false),
            TypeId::LONG => (64, true),
            TypeId::ULONG => (64, false),
            _ => return None,
        };
        Some(if is_signed { (-1 << (bits - 1), (1 << (bits - 1)) - 1) } else { (0, (1 << bits) - 1) })
    }

    /// The width of an integer type.
    pub fn bits(self) -> u32 {
        self.range().map_or(0, |(least, greatest)| (greatest - least + 1).ilog2())
    }

    pub fn holds(self, value: i128) -> bool {
        self.range().is_some_and(|(least, greatest)| (least..=greatest).contains(&value))
    }

    /// Whether this integer type has every value of another.
    pub fn covers(self, other: Self) -> bool {
        other.range().is_some_and(|(least, greatest)| self.holds(least) && self.holds(greatest))
    }

    /// The value of this integer type that has the same low bits.
    pub fn wrap(self, value: i128) -> i128 {
        self.range()
            .map_or(value, |(least, greatest)| value.wrapping_sub(least).rem_euclid(greatest - least + 1) + least)
    }
}

impl<'a> World<'a> {
    pub fn api_type(&self, full_name: &str) -> Type {
        self.api.by_full_name(full_name).map_or(Type::ERROR, Type::api)
    }

    /// `owner` gives the arguments of the generic type that `ty` was found in.
    pub fn import(&self, ty: &TypeRef, owner: Type) -> Type {
        match ty {
            TypeRef::Named(id) => Type::api(*id),
            TypeRef::Array(element) => self.import(element, owner).array(),
            TypeRef::Instance(id, arguments) => {
                self.instantiate(*id, arguments.iter().map(|argument| self.import(argument, owner)).collect())
            }
            TypeRef::MethodParameter(index) => Type::of(Base::Parameter(*index)),
            TypeRef::TypeParameter(index) => self
                .instance(owner)
                .and_then(|(_, arguments)| arguments.get(usize::from(*index)).copied())
                .unwrap_or(Type::OBJECT),
        }
    }

    /// The nearest type that the API knows.
    pub fn export(&self, ty: Type) -> TypeRef {
        if let Some(element) = ty.element() {
            return self.export(element).array();
        }
        match (ty.base, self.instance(ty)) {
            (Base::Api(id), _) => id.into(),
            _ if self.grid_shape(ty).is_some() => TypeId::ARRAY.into(),
            _ if self.is_behaviour(ty) => self.export(self.udon_behaviour),
            (Base::Class(id), _) if self[id].kind == TypeKind::Enum => TypeId::ENUM.into(),
            (Base::Class(id), _) => self.export(self[id].base),
            (_, Some((id, arguments))) => {
                TypeRef::Instance(id, arguments.into_iter().map(|it| self.export(it)).collect())
            }
            _ => TypeId::OBJECT.into(),
        }
    }

    pub(super) fn instantiate(&self, definition: TypeId, arguments: Vec<Type>) -> Type {
        let mut instances = self.instances.write().unwrap_or_else(PoisonError::into_inner);
        let instance = (definition, arguments);
        let index = instances.iter().position(|known| *known == instance).unwrap_or_else(|| {
            instances.push(instance);
            instances.len() - 1
        });
        Type::of(Base::Instance(index as u32))
    }

    pub fn instance(&self, ty: Type) -> Option<(TypeId, Vec<Type>)> {
        let Type { base: Base::Instance(index), rank: 0 } = ty else { return None };
        self.instances.read().unwrap_or_else(PoisonError::into_inner).get(index as usize).cloned()
    }

    /// The API's members of this name on a type, which for a source class are those that it inherits.
    pub fn api_members(&self, ty: Type, name: &'a str) -> ApiMembers<'a> {
        let ty = if self.is_behaviour(ty) { self.udon_behaviour } else { ty };
        if let Some(known) = self.api_members.read().unwrap_or_else(PoisonError::into_inner).get(&(ty, name)) {
            return known.clone();
        }
        // An array's members are reached through `Array`, which works whatever the array is stored as.
        let found: ApiMembers = self.api.members(&self.export(if ty.rank > 0 { Type::ARRAY } else { ty }), name).into();
        self.api_members.write().unwrap_or_else(PoisonError::into_inner).insert((ty, name), found.clone());
        found
    }

    fn api_kind(&self, ty: Type) -> Option<api::TypeKind> {
        ty.id().or_else(|| self.instance(ty).map(|(id, _)| id)).map(|id| self.api.info(id).kind)
    }

    /// A generic one from which nothing derives has no objects: in UdonSharp it labels values that are cast to it.
    pub fn is_behaviour(&self, ty: Type) -> bool {
        self.declaration(ty).is_some_and(|id| self[id].is_behaviour && (self[id].arity == 0 || self[id].has_subclasses))
    }

    /// The integer type of an enum.
    pub fn underlying(&self, ty: Type) -> Option<Type> {
        match ty.class() {
            Some(id) => (self[id].kind == TypeKind::Enum).then(|| self[id].base),
            None => ty
                .id()
                .map(|id| self.api.info(id))
                .filter(|info| info.kind == api::TypeKind::Enum)
                .map(|info| info.underlying.map_or(Type::INT, Type::api)),
        }
    }

    pub fn is_user_enum(&self, ty: Type) -> bool {
        ty.class().is_some_and(|id| self[id].kind == TypeKind::Enum)
    }

    pub fn is_value_type(&self, ty: Type) -> bool {
        match self.declaration(ty) {
            Some(id) => matches!(self[id].kind, TypeKind::Enum | TypeKind::Struct),
            None => matches!(self.api_kind(ty), Some(api::TypeKind::Struct | api::TypeKind::Enum)),
        }
    }

    pub fn is_interface(&self, ty: Type) -> bool {
        self.declaration(ty).map_or_else(
            || self.api_kind(ty) == Some(api::TypeKind::Interface),
            |id| self[id].kind == TypeKind::Interface,
        )
    }

    /// As C# writes it. `parameters` are those of the method in which it is seen.
    pub fn display(&self, ty: Type, parameters: &[&str]) -> String {
        let base = match ty.base {
            base if let Some(name) = self.special_name(Type::of(base), &|it| self.display(it, parameters)) => name,
            Base::Api(id) => self.api.display(&id.into()),
            Base::Class(id) => self[id].name.to_owned(),
            Base::Instance(_) => self.api.display(&self.export(Type::of(ty.base))),
            Base::Generic(_) => self.generic(ty.base).map_or_else(String::new, |(class, arguments)| {
                // Arguments can nest without end.
                let shown = |it: Type| if self.size(it) > 8 { "...".to_owned() } else { self.display(it, parameters) };
                let list = arguments.into_iter().map(shown).collect::<Vec<_>>().join(", ");
                if self.is_tuple_class(class) { format!("({list})") } else { format!("{}<{list}>", self[class].name) }
            }),
            Base::Parameter(index) => parameters.get(usize::from(index)).map_or("T", |it| it).to_owned(),
            Base::Null => "null".to_owned(),
            Base::Untyped => "default".to_owned(),
            Base::Error => "?".to_owned(),
        };
        base + &"[]".repeat(ty.rank.into())
    }
}
