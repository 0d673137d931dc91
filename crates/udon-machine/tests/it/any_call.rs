//! Calls externs on seeded arguments of their declared types. The corpus test shares this file.

use fastrand::Rng;
use scenewright_udon_api::{Api, Direction, Extern, Role, TypeKind, TypeRef};
use scenewright_udon_asm::{self as asm, Program};
use scenewright_udon_machine::{Limits, Machine, Value};

const INTEGERS: [i64; 12] = [0, 0, 1, 1, 2, 3, 10, -1, 255, i32::MAX as i64, i32::MIN as i64, i64::MIN];
const REALS: [f64; 9] = [0., -0., 0.5, 1., -2.5, 90., 1e30, f64::NAN, f64::INFINITY];
const TEXTS: [&str; 10] =
    ["", "a", "12", "-1.5e3", "{0,3:F1}", "[1,{\"a\":null}]", " é\u{301}/😀 ", "X99", "#,0.0%", "go"];

/// Gives how many of the calls ran to their end. A result must have the declared type.
pub fn exercise(api: &Api, callee: &Extern, rounds: usize) -> usize {
    let (program, mut random) = (Program::default(), Rng::with_seed(callee.signature.bytes().map(u64::from).sum()));
    let programs = [&program];
    let limits = Limits { array_length: 10_000, string_length: 10_000, ..Limits::default() };
    let (mut machine, mut finished) = (Machine::new(api, &programs, limits), 0);
    for _ in 0..rounds {
        machine.reset(limits);
        let slots = callee.slots.iter().filter(|slot| slot.role != Role::Result);
        let mut input = |slot: &scenewright_udon_api::Slot| match slot.direction {
            Direction::Out => Value::Null,
            _ => any(&mut machine, api, &slot.udon_type, &mut random),
        };
        let inputs: Vec<Value> = slots.map(&mut input).collect();
        let called = std::panic::AssertUnwindSafe(|| machine.call_extern(&callee.signature, &inputs));
        let called = std::panic::catch_unwind(called);
        let Ok(slots) = called.unwrap_or_else(|_| panic!("{} on {inputs:?}", callee.signature)) else { continue };
        finished += 1;
        for (slot, value) in callee.slots.iter().zip(slots).filter(|(slot, _)| slot.direction != Direction::In) {
            let declared = api.udon_type(&slot.udon_type).and_then(|it| it.ty.id()).map(|id| api.info(id));
            if let Some(declared) = declared.filter(|info| info.is_value_type()) {
                assert_eq!(machine.type_name(value), declared.full_name, "{} on {inputs:?}", callee.signature);
            }
        }
    }
    finished
}

fn any(machine: &mut Machine, api: &Api, ty: &str, random: &mut Rng) -> Value {
    let (integer, real) = (random.choice(INTEGERS).unwrap(), random.choice(REALS).unwrap());
    let known = api.udon_type(ty).map(|it| &it.ty);
    let kind = known.and_then(TypeRef::id).map(|id| api.info(id).kind);
    let mut one_of = |types: &[&str], random: &mut Rng| any(machine, api, random.choice(types).unwrap(), random);
    let stored = match ty {
        _ if random.u8(..12) == 0 => asm::Value::Null,
        "SystemBoolean" => asm::Value::Boolean(random.bool()),
        "SystemChar" => asm::Value::Char(random.choice([0, 48, 97, 0xE9, 0xD83D]).unwrap()),
        "SystemSByte" => asm::Value::SByte(integer as i8),
        "SystemByte" => asm::Value::Byte(integer as u8),
        "SystemInt16" => asm::Value::Int16(integer as i16),
        "SystemUInt16" => asm::Value::UInt16(integer as u16),
        "SystemInt32" => asm::Value::Int32(integer as i32),
        "SystemUInt32" => asm::Value::UInt32(integer as u32),
        "SystemInt64" => asm::Value::Int64(integer),
        "SystemUInt64" => asm::Value::UInt64(integer as u64),
        "SystemSingle" => asm::Value::Single(real as f32),
        "SystemDouble" => asm::Value::Double(real),
        "SystemDecimal" => {
            asm::Value::Decimal { mantissa: i128::from(integer) << random.u8(..33), scale: random.u8(..29) }
        }
        "SystemString" => asm::Value::String(random.choice(TEXTS).unwrap().into()),
        "SystemType" => asm::Value::Type(random.choice(["SystemInt32", "UnityEngineTransform"]).unwrap().into()),
        "SystemObject" => {
            return one_of(&["SystemInt32", "SystemString", "SystemSingle", "UnityEngineVector3"], random);
        }
        "SystemArray" => return one_of(&["SystemInt32Array", "SystemStringArray", "SystemObjectArray"], random),
        _ if kind == Some(TypeKind::Enum) => asm::Value::Enum { ty: ty.into(), value: random.i64(-1..6) },
        _ if matches!(known, Some(TypeRef::Array(_))) => {
            let items = (0..random.usize(..9)).map(|_| one_of(&[&ty[..ty.len() - "Array".len()]], random)).collect();
            return machine.array(ty, items).unwrap();
        }
        _ => return object(machine, api, ty, random).unwrap_or(Value::Null),
    };
    machine.value(&stored).unwrap()
}

fn object(machine: &mut Machine, api: &Api, ty: &str, random: &mut Rng) -> Option<Value> {
    let pick = random.usize(..);
    let mut call = |machine: &mut Machine, signature: &str| {
        let slots = api.find_extern(signature)?.slots.iter().filter(|slot| slot.role != Role::Result);
        let inputs: Vec<_> = slots.map(|slot| any(machine, api, &slot.udon_type, random)).collect();
        machine.call_extern(signature, &inputs).ok()?.pop()
    };
    let parent = machine.add_object("a", Value::Null).ok()?;
    let holder = machine.add_object("12", parent).ok()?;
    match ty {
        "UnityEngineGameObject" | "UnityEngineObject" => Some(holder),
        "UnityEngineTransform" => machine.add_component(holder, ty).ok(),
        "VRCUdonCommonInterfacesIUdonEventReceiver" => machine.add_behaviour(holder, 0).ok(),
        "VRCSDKBaseVRCPlayerApi" => call(machine, "VRCSDKBaseNetworking.__get_LocalPlayer__VRCSDKBaseVRCPlayerApi"),
        "VRCSDKBaseVRCUrl" => call(machine, "VRCSDKBaseVRCUrl.__get_Empty__VRCSDKBaseVRCUrl"),
        _ => machine.add_component(holder, ty).ok().or_else(|| {
            let constructors = api.members(&api.udon_type(ty)?.ty, ".ctor");
            // A token made from a container would make a container of tokens, without end.
            let is_flat = |signature: &&String| !signature.contains("__VRCSDK3DataDataList__");
            let signatures: Vec<_> =
                constructors.iter().filter_map(|it| Some(&it.call.as_ref()?.signature)).filter(is_flat).collect();
            call(machine, signatures.get(pick % signatures.len().max(1))?)
        }),
    }
}
