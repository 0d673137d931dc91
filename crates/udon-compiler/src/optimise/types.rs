//! Udon's types, by number.

use foldhash::HashMap;
use scenewright_udon_api::{Api, TypeKind, TypeRef};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Ty(pub u32);

/// In the order of their numbers.
const FIRST: [&str; 16] = [
    "SystemObject",
    "SystemString",
    "SystemArray",
    "SystemObjectArray",
    "SystemBoolean",
    "SystemSingle",
    "SystemDouble",
    "SystemChar",
    "SystemSByte",
    "SystemByte",
    "SystemInt16",
    "SystemUInt16",
    "SystemInt32",
    "SystemUInt32",
    "SystemInt64",
    "SystemUInt64",
];

impl Ty {
    pub const OBJECT: Self = Self(0);
    pub const STRING: Self = Self(1);
    pub const ARRAY: Self = Self(2);
    pub const OBJECTS: Self = Self(3);
    pub const BOOL: Self = Self(4);
    pub const FLOAT: Self = Self(5);
    pub const DOUBLE: Self = Self(6);
    pub const CHAR: Self = Self(7);
    pub const SBYTE: Self = Self(8);
    pub const BYTE: Self = Self(9);
    pub const SHORT: Self = Self(10);
    pub const USHORT: Self = Self(11);
    pub const INT: Self = Self(12);
    pub const UINT: Self = Self(13);
    pub const LONG: Self = Self(14);
    pub const ULONG: Self = Self(15);

    /// `bool`, `char`, and the numbers but for `decimal`.
    pub fn is_primitive(self) -> bool {
        self.0 >= Self::BOOL.0 && self.0 <= Self::ULONG.0
    }

    /// `char` too.
    pub fn is_integer(self) -> bool {
        self.0 >= Self::CHAR.0 && self.0 <= Self::ULONG.0
    }

    pub fn is_real(self) -> bool {
        self == Self::FLOAT || self == Self::DOUBLE
    }

    /// Whether C# makes it an `int` before any arithmetic.
    pub fn is_narrow(self) -> bool {
        self.0 >= Self::CHAR.0 && self.0 < Self::INT.0
    }

    /// The low bits of a number, as this integer type.
    pub fn wrap(self, number: i128) -> i128 {
        match self {
            Self::SBYTE => (number as i8).into(),
            Self::BYTE => (number as u8).into(),
            Self::SHORT => (number as i16).into(),
            Self::CHAR | Self::USHORT => (number as u16).into(),
            Self::INT => (number as i32).into(),
            Self::UINT => (number as u32).into(),
            Self::LONG => (number as i64).into(),
            _ => (number as u64).into(),
        }
    }

    /// Whether it holds every value of another integer type.
    pub fn covers(self, other: Self) -> bool {
        [-1, 0xFF, 0x7FFF, 0xFFFF, 0x7FFF_FFFF, 0xFFFF_FFFF, i64::MAX.into(), u64::MAX.into()]
            .into_iter()
            .all(|number| other.wrap(number) != number || self.wrap(number) == number)
    }
}

pub(super) struct Types<'m> {
    api: &'m Api,
    /// Each name, and whether it is a struct's or an enum's.
    all: Vec<(&'m str, bool)>,
    by_name: HashMap<&'m str, Ty>,
    related: HashMap<(Ty, Ty), bool>,
}

impl<'m> Types<'m> {
    pub fn new(api: &'m Api) -> Self {
        let numbered = || (0..).map(Ty).zip(FIRST);
        let all = numbered().map(|(ty, name)| (name, ty.is_primitive())).collect();
        Self { api, all, by_name: numbered().map(|(ty, name)| (name, ty)).collect(), related: HashMap::default() }
    }

    pub fn named(&mut self, name: &'m str) -> Ty {
        *self.by_name.entry(name).or_insert_with(|| {
            let kind = self.api.udon_type(name).and_then(|it| it.ty.id()).map(|id| self.api.info(id).kind);
            self.all.push((name, matches!(kind, Some(TypeKind::Struct | TypeKind::Enum))));
            Ty(self.all.len() as u32 - 1)
        })
    }

    pub fn name(&self, ty: Ty) -> &'m str {
        self.all[ty.0 as usize].0
    }

    pub fn is_value(&self, ty: Ty) -> bool {
        self.all[ty.0 as usize].1
    }

    /// Whether the verifier lets a slot that is declared as one stand where the other is wanted.
    pub fn are_related(&mut self, a: Ty, b: Ty) -> bool {
        if a == b || a == Ty::OBJECT || b == Ty::OBJECT {
            return true;
        }
        let (api, names) = (self.api, [self.name(a), self.name(b)]);
        let are_references = !self.is_value(a) && !self.is_value(b);
        let is_open =
            |ty: &TypeRef| are_references && ty.id().is_some_and(|id| api.info(id).kind == TypeKind::Interface);
        *self.related.entry((a, b)).or_insert_with(|| match names.map(|name| api.udon_type(name)) {
            [Some(a), Some(b)] => {
                api.is_assignable(&a.ty, &b.ty) || api.is_assignable(&b.ty, &a.ty) || is_open(&a.ty) || is_open(&b.ty)
            }
            _ => false,
        })
    }
}
