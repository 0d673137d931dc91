//! Between the JSON that `unity_object set` takes and the values of an UdonBehaviour's variables.

use std::sync::Arc;

use scenewright_classes::{self as classes, Enum, Integer, Type, short_name};
use scenewright_files::{Code, Error, Result};
use scenewright_project::{Link, ObjectFile, ObjectId, Project};
use scenewright_udon_api::{Api, TypeId, TypeKind, TypeRef};
use scenewright_udon_asm::{Stored, Value as Plain};
use scenewright_yaml::Value;
use serde_json::{Value as Json, json};

use super::behaviour::Behaviour;

const URL: &str = "VRC.SDKBase.VRCUrl";
const BEHAVIOUR: &str = "VRC.Udon.UdonBehaviour";
/// The structs that Odin writes as a row of unnamed numbers, with the keys that JSON gives those.
const STRUCTS: [(&str, TypeId, &[&str]); 10] = [
    ("UnityEngine.Vector2", TypeId::FLOAT, &["x", "y"]),
    ("UnityEngine.Vector3", TypeId::FLOAT, &["x", "y", "z"]),
    ("UnityEngine.Vector4", TypeId::FLOAT, &["x", "y", "z", "w"]),
    ("UnityEngine.Quaternion", TypeId::FLOAT, &["x", "y", "z", "w"]),
    ("UnityEngine.Color", TypeId::FLOAT, &["r", "g", "b", "a"]),
    ("UnityEngine.Color32", TypeId::BYTE, &["r", "g", "b", "a"]),
    ("UnityEngine.Rect", TypeId::FLOAT, &["x", "y", "width", "height"]),
    ("UnityEngine.Vector2Int", TypeId::INT, &["x", "y"]),
    ("UnityEngine.Vector3Int", TypeId::INT, &["x", "y", "z"]),
    ("UnityEngine.LayerMask", TypeId::INT, &["m_Bits"]),
];

/// Reads the values for one behaviour.
pub(super) struct Reader<'a> {
    pub project: &'a Project,
    pub file: &'a ObjectFile,
    pub behaviour: ObjectId,
    pub api: &'a Api,
    /// What [`Stored::Object`] indexes.
    pub objects: Vec<Link>,
    pub warnings: Vec<String>,
}

/// What the script declares, where that says more than the heap's type.
#[derive(Clone, Copy)]
pub(super) enum Declared<'a> {
    Plain,
    Enum(&'a Arc<Enum>),
    /// Of this class, or of any.
    Behaviour(Option<&'a str>),
}

impl Reader<'_> {
    /// With no assembly, the SDK's serializer looks in all of them.
    pub fn dotnet_name(&self, ty: &TypeRef) -> String {
        let (element, suffix) = if let TypeRef::Array(element) = ty { (&**element, "[]") } else { (ty, "") };
        let name = element.id().map_or("System.Object", |id| &self.api.info(id).full_name);
        let is_core = ["UnityEngine.GameObject", "UnityEngine.Transform", "UnityEngine.Component"].contains(&name);
        let assembly = match name {
            BEHAVIOUR => ", VRC.Udon",
            URL => ", VRCSDKBase",
            _ if element.id().is_some_and(|id| id.keyword().is_some()) => ", mscorlib",
            _ if is_core || STRUCTS.iter().any(|(known, ..)| *known == name) => ", UnityEngine.CoreModule",
            _ => "",
        };
        format!("{name}{suffix}{assembly}")
    }

    pub fn read(&mut self, place: &str, ty: &TypeRef, declared: Declared<'_>, json: &Json) -> Result<Stored> {
        let id = match (ty, json) {
            (TypeRef::Named(id), _) => *id,
            (TypeRef::Array(_), Json::Null) => return Ok(Stored::Plain(Plain::Null)),
            (TypeRef::Array(element), Json::Array(items)) => {
                let item = |(at, item)| self.read(&format!("{place}[{at}]"), element, declared, item);
                let items = items.iter().enumerate().map(item).collect::<Result<_>>()?;
                return Ok(Stored::Array { ty: self.dotnet_name(ty), items });
            }
            (TypeRef::Array(_), _) => return Err(takes(place, "a list", json)),
            _ => return Err(self.unsupported(place, ty)),
        };
        let info = self.api.info(id);
        let is_object = self.api.is_assignable(ty, &TypeId::UNITY_OBJECT.into());
        Ok(match (info.full_name.as_str(), declared) {
            (_, Declared::Behaviour(class)) => self.behaviour_link(place, class, json)?,
            (BEHAVIOUR, _) => self.behaviour_link(place, None, json)?,
            (name, _) if is_object => {
                let value = self.typed(place, &Type::Reference(name.to_owned()), json)?;
                self.link(Link::of(&value).unwrap_or(Link::Null))
            }
            (_, Declared::Enum(members)) => number(id, &self.typed(place, &Type::Enum(Arc::clone(members)), json)?),
            (URL, _) => {
                let url = json.as_str().ok_or_else(|| takes(place, "an address as a string", json))?;
                let fields = vec![("url".to_owned(), Stored::Plain(Plain::String(url.to_owned())))];
                Stored::Fields { ty: self.dotnet_name(ty), is_struct: false, fields }
            }
            _ if info.kind == TypeKind::Enum => self.sdk_enum(place, id, json)?,
            _ if id == TypeId::STRING && json.is_null() => Stored::Plain(Plain::Null),
            _ if id == TypeId::CHAR => {
                match json.as_str().map(|text| text.encode_utf16().collect::<Vec<_>>()).as_deref() {
                    Some([unit]) => Stored::Plain(Plain::Char(*unit)),
                    _ => return Err(takes(place, "one character", json)),
                }
            }
            (name, _) => match (scalar_type(id), STRUCTS.iter().find(|(known, ..)| *known == name)) {
                (Some(scalar), _) => number(id, &self.typed(place, &scalar, json)?),
                (None, Some((_, part, keys))) => {
                    let shape = classes::value_type(name).ok_or_else(|| self.unsupported(place, ty))?;
                    let value = self.typed(place, &shape, json)?;
                    let packed = value.get("rgba").and_then(Value::integer);
                    let field = |(at, key): (usize, &&str)| {
                        let byte = packed.map(|rgba| Value::from(rgba >> (8 * at) & 0xff));
                        (String::new(), number(*part, byte.as_ref().or(value.get(key)).unwrap_or(&"0".into())))
                    };
                    let fields = keys.iter().enumerate().map(field).collect();
                    Stored::Fields { ty: self.dotnet_name(ty), is_struct: true, fields }
                }
                _ => return Err(self.unsupported(place, ty)),
            },
        })
    }

    fn typed(&mut self, place: &str, ty: &Type, json: &Json) -> Result<Value> {
        let mut start = ty.zero().unwrap_or_else(|| "0".into());
        // A colour that is given as three numbers is opaque.
        start.replace("a", "1");
        start.replace("rgba", i64::from(0xff00_0000_u32));
        let (value, warnings) = self.project.typed_value(self.file, self.behaviour, place, start, ty, json)?;
        self.warnings.extend(warnings);
        Ok(value)
    }

    fn sdk_enum(&mut self, place: &str, id: TypeId, json: &Json) -> Result<Stored> {
        let members = self.api.enum_members(id).into_iter().map(|(name, value)| (name.to_owned(), value as i64));
        let name = self.api.info(id).full_name.clone();
        let storage = Integer { bytes: 8, signed: true };
        let ty = Type::Enum(Arc::new(Enum { name, members: members.collect(), is_flags: false, storage }));
        let value = self.typed(place, &ty, json)?.integer().unwrap_or_default();
        Ok(Stored::Plain(Plain::UInt64(value.cast_unsigned())))
    }

    fn link(&mut self, link: Link) -> Stored {
        if link == Link::Null {
            return Stored::Plain(Plain::Null);
        }
        self.objects.push(link);
        Stored::Object(self.objects.len() as u32 - 1)
    }

    /// A script's class is no component here, so the object's UdonBehaviours are told apart by their programs.
    fn behaviour_link(&mut self, place: &str, class: Option<&str>, json: &Json) -> Result<Stored> {
        let (project, file) = (self.project, self.file);
        let Some(object) = json["object"].as_str() else {
            let value = self.typed(place, &Type::Reference(BEHAVIOUR.to_owned()), json)?;
            return Ok(self.link(Link::of(&value).unwrap_or(Link::Null)));
        };
        let target = file.find(object)?;
        let owner = file.owner(target).unwrap_or(target);
        let mut fitting = Vec::new();
        for behaviour in Behaviour::all_on(project, file, owner)? {
            let is_called = |typed: &str| {
                behaviour.class().is_some_and(|class| class == typed || short_name(class) == typed)
                    || project.find_component(file, owner, typed).is_ok_and(|found| found == behaviour.id)
            };
            let is_meant = [owner, behaviour.id].contains(&target) && json["component"].as_str().is_none_or(is_called);
            if is_meant && class.map_or(Ok(true), |class| self.runs(&behaviour, class))? {
                fitting.push(behaviour.id);
            }
        }
        let (wanted, path) = (class.map_or("UdonBehaviour", short_name), file.path_of(owner));
        match fitting[..] {
            [only] => Ok(self.link(Link::Object(only))),
            [] => Err(Error::not_found(format!("{place} takes a {wanted}, and {path} has none that fits."))
                .next_step("Attach it first. `udon attached` shows what an object runs.")),
            _ => Err(Error::new(Code::Ambiguous, format!("{path} has several that {place} can take."))
                .accepted(fitting.iter().map(ToString::to_string))
                .next_step("Give one's id as `object`, or its class as `component`.")),
        }
    }

    fn runs(&self, behaviour: &Behaviour, class: &str) -> Result<bool> {
        let Some(own) = behaviour.class() else { return Ok(false) };
        let (scripts, files) = (self.project.scripts(), self.project.files());
        let script = behaviour.source.as_ref().and_then(|source| source.script.as_ref());
        let found = match scripts.class_named(files, own)? {
            None => script.map(|script| scripts.class_in(files, script)).transpose()?.flatten(),
            found => found,
        };
        Ok(own == class || found.is_some_and(|found| found.is_a(class)))
    }

    fn unsupported(&self, place: &str, ty: &TypeRef) -> Error {
        Error::new(Code::NeedsEditor, format!("{place} is a {}, which cannot be set here.", self.api.display(ty)))
            .next_step("Give it a value in the script, or in Unity's Inspector.")
    }
}

fn takes(place: &str, what: &str, json: &Json) -> Error {
    Error::invalid(format!("{place} takes {what}, not {:.60}.", json.to_string())).next_step("Correct the value.")
}

fn scalar_type(id: TypeId) -> Option<Type> {
    let integer = |bytes, signed| Type::Integer(Integer { bytes, signed });
    Some(match id {
        TypeId::BOOL => Type::Bool,
        TypeId::SBYTE => integer(1, true),
        TypeId::BYTE => integer(1, false),
        TypeId::SHORT => integer(2, true),
        TypeId::USHORT => integer(2, false),
        TypeId::INT => integer(4, true),
        TypeId::UINT => integer(4, false),
        TypeId::LONG => integer(8, true),
        TypeId::ULONG => integer(8, false),
        TypeId::FLOAT => Type::Float,
        TypeId::DOUBLE => Type::Double,
        TypeId::STRING => Type::Text,
        _ => return None,
    })
}

/// The value has been checked against its type.
fn number(id: TypeId, value: &Value) -> Stored {
    let text = value.text().unwrap_or_default();
    let whole = text.parse::<i128>().unwrap_or_default();
    Stored::Plain(match id {
        TypeId::BOOL => Plain::Boolean(whole != 0),
        TypeId::SBYTE => Plain::SByte(whole as i8),
        TypeId::BYTE => Plain::Byte(whole as u8),
        TypeId::SHORT => Plain::Int16(whole as i16),
        TypeId::USHORT => Plain::UInt16(whole as u16),
        TypeId::INT => Plain::Int32(whole as i32),
        TypeId::UINT => Plain::UInt32(whole as u32),
        TypeId::LONG => Plain::Int64(whole as i64),
        TypeId::ULONG => Plain::UInt64(whole as u64),
        TypeId::FLOAT => Plain::Single(text.parse().unwrap_or_default()),
        TypeId::DOUBLE => Plain::Double(text.parse().unwrap_or_default()),
        _ => Plain::String(text.to_owned()),
    })
}

/// In the form that [`Reader::read`] takes. Enums are their numbers.
pub(super) fn to_json(value: &Stored, link: &dyn Fn(u32) -> Result<Json>) -> Result<Json> {
    Ok(match value {
        Stored::Plain(plain) => plain_json(plain),
        Stored::Object(index) => link(*index)?,
        Stored::Array { items, .. } => items.iter().map(|item| to_json(item, link)).collect::<Result<_>>()?,
        Stored::Fields { ty, fields, .. } => {
            let name = ty.split(", ").next().unwrap_or(ty);
            let keys = STRUCTS.iter().find(|(known, ..)| *known == name).map_or(&[][..], |(.., keys)| keys);
            let entry = |(at, (own, field)): (usize, &(String, Stored))| {
                let key = keys
                    .get(at)
                    .map_or_else(|| if own.is_empty() { at.to_string() } else { own.clone() }, |key| (*key).to_owned());
                Ok((key, to_json(field, link)?))
            };
            let byte = |(_, field): &(String, Stored)| match field {
                Stored::Plain(Plain::Byte(byte)) => format!("{byte:02X}"),
                _ => String::new(),
            };
            match &fields[..] {
                _ if name == "UnityEngine.Color32" => {
                    format!("#{}", fields.iter().map(byte).collect::<String>()).into()
                }
                [(own, only)] if own.is_empty() || name == URL => to_json(only, link)?,
                _ => Json::Object(fields.iter().enumerate().map(entry).collect::<Result<_>>()?),
            }
        }
    })
}

fn plain_json(value: &Plain) -> Json {
    let real = |text: String| text.parse().unwrap_or_else(|_| text.replace("inf", "Infinity").into());
    match value {
        Plain::Boolean(it) => json!(it),
        Plain::SByte(it) => json!(it),
        Plain::Byte(it) => json!(it),
        Plain::Int16(it) => json!(it),
        Plain::UInt16(it) => json!(it),
        Plain::Int32(it) => json!(it),
        Plain::UInt32(it) => json!(it),
        Plain::Int64(it) => json!(it),
        Plain::UInt64(it) => json!(it),
        Plain::Single(it) => real(it.to_string()),
        Plain::Double(it) => real(it.to_string()),
        Plain::Decimal { mantissa, scale } => json!(format!("{mantissa}e-{scale}")),
        Plain::Char(unit) => String::from_utf16_lossy(&[*unit]).into(),
        Plain::Utf16(units) => String::from_utf16_lossy(units).into(),
        Plain::String(text) => text.as_str().into(),
        _ => Json::Null,
    }
}
