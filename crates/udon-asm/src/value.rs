//! What a heap slot holds before the program runs.

/// An initial value. It carries its own type, which may differ from the slot's: a `SystemObject` slot can hold any.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Value {
    /// A null reference, or the zero of a value type.
    #[default]
    Null,
    /// The behaviour, its GameObject or its Transform, by the slot's type.
    This,
    Boolean(bool),
    Char(u16),
    SByte(i8),
    Byte(u8),
    Int16(i16),
    UInt16(u16),
    Int32(i32),
    UInt32(u32),
    Int64(i64),
    UInt64(u64),
    Single(f32),
    Double(f64),
    /// `mantissa` (under 2^96 in size) divided by ten to the power `scale` (at most 28).
    Decimal {
        mantissa: i128,
        scale: u8,
    },
    String(String),
    /// A string with a lone surrogate; see [`Value::from_utf16`].
    Utf16(Vec<u16>),
    /// A `System.Type`, by its Udon name.
    Type(String),
    /// A member of an SDK enum. User enums are stored as their integers.
    Enum {
        ty: String,
        value: i64,
    },
    /// `ty` is the array's type, such as `SystemInt32Array`. A `Null` item is the element's zero.
    Array {
        ty: String,
        items: Vec<Value>,
    },
    /// A struct or a plain object by its fields in declaration order: `x, y, z` for `UnityEngineVector3`,
    /// `r, g, b, a` for colours, the address for `VRCSDKBaseVRCUrl`. With no fields it is `new T()`.
    Struct {
        ty: String,
        fields: Vec<Value>,
    },
    /// Something in a serialized program that has no form here, such as a reference to an asset.
    Opaque {
        ty: String,
    },
}

impl Value {
    pub fn from_utf16(units: &[u16]) -> Self {
        String::from_utf16(units).map_or_else(|_| Self::Utf16(units.to_vec()), Self::String)
    }

    /// The Udon name of the value's own type; `Null` and `This` have none.
    pub fn ty(&self) -> Option<&str> {
        Some(match self {
            Self::Null | Self::This => return None,
            Self::Boolean(_) => "SystemBoolean",
            Self::Char(_) => "SystemChar",
            Self::SByte(_) => "SystemSByte",
            Self::Byte(_) => "SystemByte",
            Self::Int16(_) => "SystemInt16",
            Self::UInt16(_) => "SystemUInt16",
            Self::Int32(_) => "SystemInt32",
            Self::UInt32(_) => "SystemUInt32",
            Self::Int64(_) => "SystemInt64",
            Self::UInt64(_) => "SystemUInt64",
            Self::Single(_) => "SystemSingle",
            Self::Double(_) => "SystemDouble",
            Self::Decimal { .. } => "SystemDecimal",
            Self::String(_) | Self::Utf16(_) => "SystemString",
            Self::Type(_) => "SystemType",
            Self::Enum { ty, .. } | Self::Array { ty, .. } | Self::Struct { ty, .. } | Self::Opaque { ty } => ty,
        })
    }
}
