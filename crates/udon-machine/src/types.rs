//! Run-time types, looked up in the API database on first use.

use std::cell::RefCell;
use std::collections::HashMap;

use rust_decimal::Decimal;
use scenewright_udon_api::{Api, TypeId, TypeInfo, TypeKind, TypeRef};

use crate::Value;
use crate::store::Id;
use crate::value::Token;

/// A named type's index in the low bits, and how many times it is made an array in the high ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(u32);

const RANK: u32 = 1 << 24;

macro_rules! known_types {
    ($($constant:ident $name:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Index { $($constant),* }
        const KNOWN: &[&str] = &[$($name),*];
        impl Type { $(pub(crate) const $constant: Self = Self(Index::$constant as u32);)* }
    };
}

known_types! {
    OBJECT "System.Object" BOOL "System.Boolean" CHAR "System.Char" I8 "System.SByte" U8 "System.Byte"
    I16 "System.Int16" U16 "System.UInt16" I32 "System.Int32" U32 "System.UInt32" I64 "System.Int64"
    U64 "System.UInt64" F32 "System.Single" F64 "System.Double" DECIMAL "System.Decimal" STRING "System.String"
    TYPE "System.Type" ARRAY "System.Array" TIME_SPAN "System.TimeSpan" BUILDER "System.Text.StringBuilder"
    CULTURE "System.Globalization.CultureInfo" PROVIDER "System.IFormatProvider"
    NUMBER_STYLES "System.Globalization.NumberStyles" COMPARISON "System.StringComparison"
    VECTOR2 "UnityEngine.Vector2" VECTOR3 "UnityEngine.Vector3" VECTOR4 "UnityEngine.Vector4"
    QUATERNION "UnityEngine.Quaternion" COLOR "UnityEngine.Color" COLOR32 "UnityEngine.Color32"
    VECTOR2_INT "UnityEngine.Vector2Int" VECTOR3_INT "UnityEngine.Vector3Int" MATRIX "UnityEngine.Matrix4x4"
    UNITY_OBJECT "UnityEngine.Object" GAME_OBJECT "UnityEngine.GameObject" COMPONENT "UnityEngine.Component"
    TRANSFORM "UnityEngine.Transform" SPACE "UnityEngine.Space" BEHAVIOUR "VRC.Udon.UdonBehaviour"
    PLAYER "VRC.SDKBase.VRCPlayerApi" URL "VRC.SDKBase.VRCUrl" TOKEN "VRC.SDK3.Data.DataToken"
    LIST "VRC.SDK3.Data.DataList" DICTIONARY "VRC.SDK3.Data.DataDictionary" DATA_ERROR "VRC.SDK3.Data.DataError"
    TOKEN_TYPE "VRC.SDK3.Data.TokenType" DATE_TIME "System.DateTime" LAYER_MASK "UnityEngine.LayerMask"
}

impl Type {
    pub(crate) const OBJECTS: Self = Self::OBJECT.array();
    pub(crate) const STRINGS: Self = Self::STRING.array();
    pub(crate) const CHARS: Self = Self::CHAR.array();
    pub(crate) const BYTES: Self = Self::U8.array();

    pub(crate) const fn array(self) -> Self {
        Self(if self.0 / RANK < 255 { self.0 + RANK } else { self.0 })
    }

    #[inline]
    pub(crate) fn element(self) -> Option<Self> {
        self.0.checked_sub(RANK).map(Self)
    }

    /// With `char`.
    pub(crate) fn is_integer(self) -> bool {
        (Self::CHAR.0..=Self::U64.0).contains(&self.0)
    }

    pub(crate) fn is_number(self) -> bool {
        (Self::I8.0..=Self::DECIMAL.0).contains(&self.0)
    }

    /// A primitive's size in bytes.
    pub(crate) fn size(self) -> Option<usize> {
        [1, 2, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8].get(self.0.wrapping_sub(Self::BOOL.0) as usize).copied()
    }

    /// How many numbers a vector or a colour has.
    #[inline]
    pub(crate) fn width(self) -> usize {
        match self {
            Self::VECTOR2 | Self::VECTOR2_INT => 2,
            Self::VECTOR3 | Self::VECTOR3_INT => 3,
            _ => 4,
        }
    }
}

struct Named<'a> {
    full_name: String,
    info: Option<&'a TypeInfo>,
    /// Answers of [`Types::is`].
    bases: RefCell<Vec<(Type, bool)>>,
}

pub(crate) struct Types<'a> {
    pub api: &'a Api,
    named: Vec<Named<'a>>,
    by_full_name: HashMap<String, Type>,
}

impl<'a> Types<'a> {
    pub fn new(api: &'a Api) -> Self {
        let mut types = Self { api, named: Vec::new(), by_full_name: HashMap::new() };
        KNOWN.iter().for_each(|name| _ = types.named(name));
        types
    }

    /// Leaves a table with no types behind.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self { api: self.api, named: Vec::new(), by_full_name: HashMap::new() })
    }

    fn named(&mut self, full_name: &str) -> Type {
        if let Some(ty) = self.by_full_name.get(full_name) {
            return *ty;
        }
        let ty = Type(self.named.len() as u32);
        let info = self.api.by_full_name(full_name).map(|id| self.api.info(id));
        self.named.push(Named { full_name: full_name.into(), info, bases: RefCell::default() });
        self.by_full_name.insert(full_name.into(), ty);
        ty
    }

    fn of(&mut self, ty: &TypeRef) -> Type {
        match ty {
            TypeRef::Array(element) => self.of(element).array(),
            TypeRef::Named(id) | TypeRef::Instance(id, _) => self.named(&self.api.info(*id).full_name),
            _ => Type::OBJECT,
        }
    }

    /// A name that the database lacks becomes a class with no bases.
    pub fn find(&mut self, udon_name: &str) -> Type {
        let (api, mut name) = (self.api, udon_name);
        for rank in 0..8 {
            let known = api.udon_type(name).map(|known| known.ty.clone());
            let known = known.or_else(|| api.types().iter().find(|info| info.udon_name == name).map(|it| it.id.into()));
            match (known, name.strip_suffix("Array")) {
                (Some(known), _) => return (0..rank).fold(self.of(&known), |ty, _| ty.array()),
                (None, Some(element)) => name = element,
                (None, None) => break,
            }
        }
        self.named(udon_name)
    }

    pub fn info(&self, ty: Type) -> Option<&'a TypeInfo> {
        self.named.get(ty.0 as usize)?.info
    }

    pub fn kind(&self, ty: Type) -> TypeKind {
        self.info(ty).map_or(TypeKind::Class, |info| info.kind)
    }

    pub fn is_value_type(&self, ty: Type) -> bool {
        self.info(ty).is_some_and(TypeInfo::is_value_type)
    }

    pub fn full_name(&self, ty: Type) -> String {
        self.named[(ty.0 % RANK) as usize].full_name.clone() + &"[]".repeat((ty.0 / RANK) as usize)
    }

    pub fn short_name(&self, ty: Type) -> String {
        self.full_name(ty).rsplit(['.', '+']).next().unwrap_or_default().to_owned()
    }

    pub fn members(&self, ty: Type) -> Vec<(&'a str, i128)> {
        self.info(ty).map(|info| self.api.enum_members(info.id)).unwrap_or_default()
    }

    /// Whether a value of type `ty` is a `wanted`.
    #[inline]
    pub fn is(&self, ty: Type, wanted: Type) -> bool {
        ty == wanted || wanted == Type::OBJECT || self.derives(ty, wanted)
    }

    fn derives(&self, ty: Type, wanted: Type) -> bool {
        let interface = || self.info(wanted).filter(|info| info.kind == TypeKind::Interface);
        match (ty.element(), wanted.element()) {
            (Some(element), Some(wanted)) => !self.is_value_type(element) && self.is(element, wanted),
            (Some(_), None) => wanted == Type::ARRAY || interface().is_some_and(|it| it.name() == "IEnumerable"),
            (None, Some(_)) => false,
            (None, None) => {
                let mut bases = self.named[ty.0 as usize].bases.borrow_mut();
                if let Some((_, answer)) = bases.iter().find(|(base, _)| *base == wanted) {
                    return *answer;
                }
                let id = |ty| self.info(ty).map(|info| TypeRef::Named(info.id));
                let answer = (ty, wanted) == (Type::CULTURE, Type::PROVIDER)
                    || id(ty).zip(id(wanted)).is_some_and(|(from, to)| self.api.is_assignable(&from, &to));
                bases.push((wanted, answer));
                answer
            }
        }
    }

    /// An enum's integer type.
    pub fn underlying(&self, ty: Type) -> Type {
        let id = self.info(ty).and_then(|info| info.underlying).unwrap_or(TypeId::INT);
        self.by_full_name.get(&self.api.info(id).full_name).copied().unwrap_or(Type::I32)
    }

    /// `default(T)`.
    pub fn zero(&self, ty: Type) -> Value {
        match ty {
            _ if ty.size().is_some() => Value::from_bits(ty, 0),
            Type::DECIMAL => Value::Decimal(Decimal::ZERO),
            Type::VECTOR2 | Type::VECTOR3 | Type::VECTOR4 | Type::QUATERNION | Type::COLOR => {
                Value::Floats(ty, [0.; 4])
            }
            Type::VECTOR2_INT | Type::VECTOR3_INT | Type::COLOR32 | Type::LAYER_MASK => Value::Ints(ty, [0; 4]),
            Type::TIME_SPAN | Type::DATE_TIME => Value::Ticks(ty, 0),
            Type::TOKEN => Value::Token(Token { kind: 0, bits: 0, object: None }),
            _ => match self.kind(ty) {
                TypeKind::Enum => Value::Enum(ty, 0),
                TypeKind::Struct => Value::Ref(ty, Id::NOTHING),
                _ => Value::Null,
            },
        }
    }
}
