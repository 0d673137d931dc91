//! The machine's `System` externs against .NET's own methods, on seeded arguments.

use fastrand::Rng;
use scenewright_udon_api::{Api, Member, MemberKind, Passing, TypeKind, TypeRef};
use scenewright_udon_asm::Value as Stored;
use scenewright_udon_machine::{Limits, Machine, Reason, Value};
use serde_json::{Value as Json, json};

use crate::oracle;

const OWNERS: &str = "Boolean Char SByte Byte Int16 UInt16 Int32 UInt32 Int64 UInt64 Single Double Decimal String \
    Convert BitConverter Math Array Text.StringBuilder";
/// The last digit of these depends on the system's maths library.
const INEXACT: &str = "Sin Cos Tan Asin Acos Atan Atan2 Sinh Cosh Tanh Asinh Acosh Atanh Exp Log Log10 Pow Cbrt";
/// Here the machine follows Unity on Windows, with its line break and its culture's order of text.
const PLATFORMS_OWN: [&str; 4] =
    ["String.Compare", "String.CompareTo", "String.CompareOrdinal", "StringBuilder.AppendLine"];

const INTEGERS: [i64; 16] = [0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 10, 16, -1, 255, -40_000, i64::MIN + 1];
/// .NET's NaN has its sign bit set.
const REALS: &str = "0 0.5 1 1.5 2.5 -2.5 0.1 255.5 1234.5678 -0.00004 3000000000 1E+20 -NaN Infinity";
const DECIMALS: [(i128, u8); 8] = [(0, 0), (1, 0), (25, 1), (-35, 1), (100, 2), (12_345, 3), (1, 20), (1 << 90, 0)];
const TEXTS: [&str; 24] = [
    "",
    "a",
    "k",
    "ab",
    "Ab",
    "abcab",
    " a b ",
    "a,b,,c",
    ",",
    "12",
    "-7",
    " 300 ",
    "1.5",
    "1e3",
    "true",
    "QUJD",
    "F1",
    "N2",
    "X4",
    "D3",
    "0.0#",
    "P0",
    "{0}",
    "{0,4}{{}}",
];

fn name_of(api: &Api, ty: &TypeRef) -> Option<String> {
    match ty {
        TypeRef::Array(element) => Some(name_of(api, element)? + "[]"),
        TypeRef::Named(id) => Some(api.info(*id).full_name.clone()),
        _ => None,
    }
}

/// The same value for the machine and for the oracle. None for a type that this cannot make.
fn any(machine: &mut Machine, api: &Api, ty: &str, random: &mut Rng) -> Option<(Value, Json)> {
    let (integer, real) = (random.choice(INTEGERS)?, random.choice(Vec::from_iter(REALS.split(' ')))?);
    let text = random.choice(TEXTS)?;
    let mut one_of = |types: [&str; 3], random: &mut Rng| any(machine, api, random.choice(types)?, random);
    let value = match ty.trim_start_matches("System.") {
        "Object" => return one_of(["System.Int32", "System.String", "System.Double"], random),
        "Array" => return one_of(["System.Int32[]", "System.Int32[]", "System.Object[]"], random),
        _ if ty.ends_with("[]") => {
            let items = (0..random.usize(..10)).map(|_| one_of([&ty[..ty.len() - 2]; 3], random));
            let (items, shown): (Vec<Value>, Vec<Json>) = items.collect::<Option<_>>()?;
            return Some((machine.array(&ty.replace('.', "").replace("[]", "Array"), items).ok()?, json!([ty, shown])));
        }
        "String" if random.u8(..20) == 0 => return Some((Value::Null, Json::Null)),
        "String" => machine.value(&Stored::String(text.into())).ok()?,
        "Text.StringBuilder" => {
            let text = machine.value(&Stored::String(text.into())).ok()?;
            let new = "SystemTextStringBuilder.__ctor__SystemString__SystemTextStringBuilder";
            machine.call_extern(new, &[text]).ok()?.pop()?
        }
        "Boolean" => Value::Bool(random.bool()),
        "Char" => Value::Char(random.choice(['a', 'b', 'A', ',', ' ', '7', '\n', 'é'])? as u16),
        "SByte" => Value::I8(integer as i8),
        "Byte" => Value::U8(integer as u8),
        "Int16" => Value::I16(integer as i16),
        "UInt16" => Value::U16(integer as u16),
        "Int32" => Value::I32(integer as i32),
        "UInt32" => Value::U32(integer as u32),
        "Int64" => Value::I64(integer),
        "UInt64" => Value::U64(integer as u64),
        "Single" => Value::F32(real.parse().ok()?),
        "Double" => Value::F64(real.parse().ok()?),
        "Decimal" => random
            .choice(DECIMALS)
            .and_then(|(mantissa, scale)| machine.value(&Stored::Decimal { mantissa, scale }).ok())?,
        _ => {
            let info = api.by_full_name(ty).map(|id| api.info(id)).filter(|info| info.kind == TypeKind::Enum)?;
            let value = random.choice(api.enum_members(info.id))?.1 as i64;
            machine.value(&Stored::Enum { ty: info.udon_name.clone(), value }).ok()?
        }
    };
    Some((value, json!([ty, machine.show(value).ok()?])))
}

/// The call as the oracle takes it, and the machine's answer. None if the machine does not claim to know.
fn call(machine: &mut Machine, api: &Api, member: &Member, random: &mut Rng) -> Option<(String, String)> {
    let (owner, signature) = (name_of(api, &member.owner)?, &member.call.as_ref()?.signature);
    let (mut inputs, mut types) = (Vec::new(), Vec::new());
    if !member.is_static {
        inputs.push(any(machine, api, &owner, random).filter(|(value, _)| *value != Value::Null)?);
    }
    for parameter in &member.parameters {
        let ty = name_of(api, &parameter.ty)?;
        inputs.push(any(machine, api, &ty, random)?);
        types.push(if parameter.passing == Passing::Value { ty } else { ty + "&" });
    }
    let (inputs, shown): (Vec<Value>, Vec<Json>) = inputs.into_iter().unzip();
    let answer = match machine.call_extern(signature, &inputs) {
        Ok(slots) => show_all(machine, slots),
        Err(stop) => (stop.reason == Reason::Halted).then(|| "halted".to_owned())?,
    };
    let name = if member.kind == MemberKind::Property { format!("get_{}", member.name) } else { member.name.clone() };
    let result = name_of(api, &member.result)?;
    Some((json!({"owner": owner, "name": name, "types": types, "result": result, "inputs": shown}).to_string(), answer))
}

fn is_comparable(api: &Api, member: &Member) -> bool {
    let name = format!("{}.{}", api.info(member.owner.id().unwrap()).name(), member.name);
    member.is_exposed() && !INEXACT.split(' ').any(|name| name == member.name) && !PLATFORMS_OWN.contains(&&*name)
}

fn show_all(machine: &mut Machine, slots: Vec<Value>) -> String {
    Vec::from_iter(slots.into_iter().map(|slot| oracle::show(machine, slot))).join(" ")
}

/// Gives how many of the calls .NET has a method for.
fn assert_agree(calls: &[String], ours: &[String]) -> usize {
    let theirs = oracle::ask(&[], calls);
    let compared = Vec::from_iter((0..calls.len()).filter(|at| theirs[*at] != "absent"));
    let wrong = compared.iter().filter(|at| ours[**at] != theirs[**at]);
    let wrong =
        Vec::from_iter(wrong.map(|at| format!("{}\n   ours: {}\n   .NET: {}", calls[*at], ours[*at], theirs[*at])));
    assert!(wrong.is_empty(), "{} of {} differ:\n{}", wrong.len(), compared.len(), wrong.join("\n"));
    compared.len()
}

#[test]
fn the_system_externs_give_what_dotnet_gives() {
    let api = Api::core();
    let (mut machine, mut random) = (Machine::new(api, &[], Limits::default()), Rng::with_seed(1));
    let (mut calls, mut ours) = (Vec::new(), Vec::new());
    for owner in OWNERS.split_whitespace().map(|name| api.by_full_name(&format!("System.{name}")).unwrap().into()) {
        for member in api.own_members(&owner).filter(|member| is_comparable(api, member)) {
            machine.reset(Limits::default());
            for (call, answer) in (0..20).filter_map(|_| call(&mut machine, api, member, &mut random)) {
                calls.push(call);
                ours.push(answer);
            }
        }
    }
    let compared = assert_agree(&calls, &ours);
    println!("{compared} calls agree");
    assert!(compared > 9000, "{compared}");
}

#[test]
fn floats_are_written_as_dotnet_writes_them() {
    let (mut machine, mut random) = (Machine::new(Api::core(), &[], Limits::default()), Rng::with_seed(2));
    let powers = (-6..20).map(|power| 3.75 * 10f64.powi(power));
    let halves = (0..100).map(|_| f64::from(random.u32(..1 << 24)) / f64::from(1 << random.u8(..12)));
    let (mut calls, mut ours) = (Vec::new(), Vec::new());
    for real in powers.chain(halves).chain([0.5, 1.5, 2.5, 0.125, 0.0625, 1000.5, 1250.15625, 5e-324, -0.]) {
        for format in ["", "R", "F0", "N2", "P1", "E3", "G4", "0.00#"] {
            for (ty, value) in [("Single", Value::F32(real as f32)), ("Double", Value::F64(real))] {
                let inputs = json!([[format!("System.{ty}"), format!("{real:e}")], ["System.String", format]]);
                let (owner, text) = (format!("System.{ty}"), "System.String");
                let call =
                    json!({"owner": owner, "name": "ToString", "types": [text], "result": text, "inputs": inputs});
                let format = machine.value(&Stored::String(format.into())).unwrap();
                let slots = machine
                    .call_extern(&format!("System{ty}.__ToString__SystemString__SystemString"), &[value, format]);
                calls.push(call.to_string());
                ours.push(show_all(&mut machine, slots.unwrap()));
            }
        }
    }
    assert_eq!(assert_agree(&calls, &ours), calls.len());
}
