//! Shortcuts for the externs that loops are made of. One that meets anything unusual, such as a wrong type or a
//! zero divisor, changes nothing and declines; the extern's full form then runs and decides.

use crate::Value::{self, Bool, F32, F64, Floats, I32, I64, U32, U64};
use crate::call::Extern;
use crate::store::{Object, Store};
use crate::types::Type;

pub(crate) type Quick = fn(&mut [Value], &mut Store, &Site) -> bool;

/// One call's slots, and the types that the extern declares for its first and last.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    slots: [u32; 3],
    first: Type,
    last: Type,
}

impl Site {
    pub fn new(callee: &Extern, pushed: &[u32]) -> Option<(Quick, Self)> {
        let (first, last) = (callee.slots.first()?.ty, callee.slots.last()?.ty);
        let mut slots = [0; 3];
        slots.get_mut(..pushed.len())?.copy_from_slice(pushed);
        Some((callee.quick?, Self { slots, first, last }))
    }
}

/// Matches the input slots against patterns, and writes the result to the slot after them.
macro_rules! quick {
    ($site:ident, $store:ident; $($at:literal: $input:pat),+ $(if $guard:expr)? => $result:expr) => {
        |heap, $store, $site| match ($(&heap[$site.slots[$at] as usize],)+) {
            ($(&$input,)+) $(if $guard)? => {
                heap[$site.slots[[$($at),+].len()] as usize] = $result;
                true
            }
            _ => false,
        }
    };
    ($($rest:tt)+) => { quick!(_site, _store; $($rest)+) };
}

macro_rules! comparisons {
    ($name:expr, $ty:ident) => {
        match $name {
            "op_Equality" => quick!(0: $ty(a), 1: $ty(b) => Bool(a == b)),
            "op_Inequality" => quick!(0: $ty(a), 1: $ty(b) => Bool(a != b)),
            "op_LessThan" => quick!(0: $ty(a), 1: $ty(b) => Bool(a < b)),
            "op_LessThanOrEqual" => quick!(0: $ty(a), 1: $ty(b) => Bool(a <= b)),
            "op_GreaterThan" => quick!(0: $ty(a), 1: $ty(b) => Bool(a > b)),
            "op_GreaterThanOrEqual" => quick!(0: $ty(a), 1: $ty(b) => Bool(a >= b)),
            _ => return None,
        }
    };
}

macro_rules! integers {
    ($name:expr, $ty:ident) => {
        match $name {
            "op_Addition" => quick!(0: $ty(a), 1: $ty(b) => $ty(a.wrapping_add(b))),
            "op_Subtraction" => quick!(0: $ty(a), 1: $ty(b) => $ty(a.wrapping_sub(b))),
            "op_Multiplication" => quick!(0: $ty(a), 1: $ty(b) => $ty(a.wrapping_mul(b))),
            "op_Division" => quick!(0: $ty(a), 1: $ty(b) if b > 0 => $ty(a / b)),
            "op_Remainder" => quick!(0: $ty(a), 1: $ty(b) if b > 0 => $ty(a % b)),
            "op_LogicalAnd" => quick!(0: $ty(a), 1: $ty(b) => $ty(a & b)),
            "op_LogicalOr" => quick!(0: $ty(a), 1: $ty(b) => $ty(a | b)),
            "op_LogicalXor" => quick!(0: $ty(a), 1: $ty(b) => $ty(a ^ b)),
            "op_LeftShift" => quick!(0: $ty(a), 1: I32(b) => $ty(a.wrapping_shl(b as u32))),
            "op_RightShift" => quick!(0: $ty(a), 1: I32(b) => $ty(a.wrapping_shr(b as u32))),
            name => comparisons!(name, $ty),
        }
    };
}

macro_rules! reals {
    ($name:expr, $ty:ident) => {
        match $name {
            "op_Addition" => quick!(0: $ty(a), 1: $ty(b) => $ty(a + b)),
            "op_Subtraction" => quick!(0: $ty(a), 1: $ty(b) => $ty(a - b)),
            "op_Multiplication" => quick!(0: $ty(a), 1: $ty(b) => $ty(a * b)),
            "op_Division" => quick!(0: $ty(a), 1: $ty(b) => $ty(a / b)),
            "op_UnaryMinus" => quick!(0: $ty(a) => $ty(-a)),
            name => comparisons!(name, $ty),
        }
    };
}

pub(crate) fn find(module: &str, name: &str, slots: &[Type]) -> Option<Quick> {
    const V3: Type = Type::VECTOR3;
    Some(match (module, name, slots) {
        ("SystemInt32", _, _) => integers!(name, I32),
        ("SystemUInt32", _, _) => integers!(name, U32),
        ("SystemInt64", _, _) => integers!(name, I64),
        ("SystemUInt64", _, _) => integers!(name, U64),
        ("SystemSingle", _, _) => reals!(name, F32),
        ("SystemDouble", _, _) => reals!(name, F64),
        ("SystemChar", _, _) => {
            use Value::Char;
            comparisons!(name, Char)
        }
        ("SystemBoolean", "op_UnaryNegation", _) => quick!(0: Bool(a) => Bool(!a)),
        ("SystemBoolean", "op_Equality", _) => quick!(0: Bool(a), 1: Bool(b) => Bool(a == b)),
        ("SystemBoolean", "op_LogicalAnd" | "op_ConditionalAnd", _) => quick!(0: Bool(a), 1: Bool(b) => Bool(a & b)),
        ("SystemBoolean", "op_LogicalOr" | "op_ConditionalOr", _) => quick!(0: Bool(a), 1: Bool(b) => Bool(a | b)),
        ("SystemObject", "op_Equality", _) => quick!(0: a, 1: Value::Null => Bool(a.is_null())),
        ("SystemObject", "op_Inequality", _) => quick!(0: a, 1: Value::Null => Bool(!a.is_null())),
        ("SystemConvert", _, [Type::I32, Type::F32]) => quick!(0: I32(a) => F32(a as f32)),
        ("SystemConvert", _, [Type::I32, Type::F64]) => quick!(0: I32(a) => F64(a.into())),
        ("SystemConvert", _, [Type::F32, Type::F64]) => quick!(0: F32(a) => F64(a.into())),
        ("SystemConvert", _, [Type::F64, Type::F32]) => quick!(0: F64(a) => F32(a as f32)),
        ("SystemConvert", _, [from, to]) if from.is_integer() && to.is_integer() => convert_integer,
        ("SystemString", "get_Length", _) => string_length,
        ("UnityEngineMathf", "Abs", [Type::F32, _]) => quick!(0: F32(a) => F32(a.abs())),
        ("UnityEngineMathf", "Sqrt", _) => quick!(0: F32(a) => F32(a.sqrt())),
        ("UnityEngineMathf", "Min", [Type::I32, ..]) => quick!(0: I32(a), 1: I32(b) => I32(a.min(b))),
        ("UnityEngineMathf", "Max", [Type::I32, ..]) => quick!(0: I32(a), 1: I32(b) => I32(a.max(b))),
        ("UnityEngineVector3", "get_x", _) => quick!(0: Floats(V3, a) => F32(a[0])),
        ("UnityEngineVector3", "get_y", _) => quick!(0: Floats(V3, a) => F32(a[1])),
        ("UnityEngineVector3", "get_z", _) => quick!(0: Floats(V3, a) => F32(a[2])),
        ("UnityEngineVector3", "op_Addition", _) => {
            quick!(0: Floats(V3, a), 1: Floats(V3, b) => Floats(V3, [a[0] + b[0], a[1] + b[1], a[2] + b[2], 0.]))
        }
        ("UnityEngineVector3", "op_Subtraction", _) => {
            quick!(0: Floats(V3, a), 1: Floats(V3, b) => Floats(V3, [a[0] - b[0], a[1] - b[1], a[2] - b[2], 0.]))
        }
        ("UnityEngineVector3", "op_Multiply", [V3, Type::F32, _]) => {
            quick!(0: Floats(V3, a), 1: F32(b) => Floats(V3, [a[0] * b, a[1] * b, a[2] * b, 0.]))
        }
        ("UnityEngineVector3", "Dot", _) => {
            quick!(0: Floats(V3, a), 1: Floats(V3, b) => F32(a[0] * b[0] + a[1] * b[1] + a[2] * b[2]))
        }
        (_, "Get", [_, Type::I32, _]) if module.ends_with("Array") => array_get,
        (_, "Set", [_, Type::I32, _]) if module.ends_with("Array") => array_set,
        (_, "get_Length", [_, _]) if module.ends_with("Array") => array_length,
        _ => return None,
    })
}

fn convert_integer(heap: &mut [Value], _: &mut Store, site: &Site) -> bool {
    let input = &heap[site.slots[0] as usize];
    let result = input.integer().filter(|_| input.ty() == site.first).and_then(|it| Value::fit(site.last, it));
    result.map(|result| heap[site.slots[1] as usize] = result).is_some()
}

fn string_length(heap: &mut [Value], store: &mut Store, site: &Site) -> bool {
    let Value::Str(id) = heap[site.slots[0] as usize] else { return false };
    let Object::Text(text) = store.get(id) else { return false };
    heap[site.slots[1] as usize] = I32(text.len() as i32);
    true
}

fn array_get(heap: &mut [Value], store: &mut Store, site: &Site) -> bool {
    let [array, index, result] = site.slots.map(|slot| slot as usize);
    let (&Value::Ref(ty, id), &I32(index)) = (&heap[array], &heap[index]) else { return false };
    let item = store.items(id).get(index as usize).filter(|_| ty == site.first);
    item.map(|item| heap[result] = *item).is_some()
}

fn array_set(heap: &mut [Value], store: &mut Store, site: &Site) -> bool {
    let [array, index, value] = site.slots.map(|slot| &heap[slot as usize]);
    let (&Value::Ref(ty, id), &I32(index)) = (array, index) else { return false };
    let fits = ty == site.first && (value.ty() == site.last || ty == Type::OBJECTS);
    fits && store.items_mut(id).get_mut(index as usize).map(|item| *item = *value).is_some()
}

fn array_length(heap: &mut [Value], store: &mut Store, site: &Site) -> bool {
    match heap[site.slots[0] as usize] {
        Value::Ref(ty, id) if (ty == site.first || site.first == Type::ARRAY) && ty.element().is_some() => {
            heap[site.slots[1] as usize] = I32(store.items(id).len() as i32);
            true
        }
        _ => false,
    }
}
