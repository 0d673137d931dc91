//! The SDK's UdonBehaviour component, as a scene or prefab holds it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use scenewright_classes::{Class, Field, Type};
use scenewright_files::{AssetPath, Code, Error, Result};
use scenewright_project::{Link, ObjectFile, ObjectId, Project};
use scenewright_udon_asm::Variables;
use scenewright_yaml::{Reference, Value};

use super::program_asset::Source;
use super::{described, guid, script};

const CLASS_GUID: &str = "45115577ef41a5b4ca741ed302693907";
const TABLE: &str = "serializedPublicVariablesBytesString";
const OBJECTS: &str = "publicVariablesUnityEngineObjects";
pub(super) const SYNC_METHOD: &str = "_syncMethod";
pub(super) const PROGRAM: &str = "programSource";

/// The numbers are the SDK's.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum SyncMethod {
    None = 1,
    Continuous = 2,
    Manual = 3,
}

pub(super) struct Behaviour {
    pub id: ObjectId,
    pub body: Value,
    pub program: Option<AssetPath>,
    pub source: Option<Source>,
    label: String,
}

pub(super) fn class() -> Class {
    let field = |name: &str, initial: Value| Field { initial: Some(initial), ..Field::new(name, Type::Unknown) };
    let null = || Value::from(Reference::NULL);
    let fields = vec![
        field("interactTextPlacement", null()),
        field("interactText", "Use".into()),
        field("interactTextGO", null()),
        field("proximity", "2".into()),
        field("SynchronizePosition", false.into()),
        field("AllowCollisionOwnershipTransfer", false.into()),
        field("Reliable", false.into()),
        field(SYNC_METHOD, (SyncMethod::Continuous as i64).into()),
        field("serializedProgramAsset", null()),
        field(PROGRAM, null()),
        field(TABLE, "".into()),
        field(OBJECTS, Value::List(Vec::new())),
        field("publicVariablesSerializationDataFormat", "0".into()),
    ];
    described(
        "VRC.Udon.UdonBehaviour",
        guid(CLASS_GUID),
        &["MonoBehaviour", "Behaviour", "Component", "Object"],
        fields,
    )
}

impl Behaviour {
    pub fn all_on(project: &Project, file: &ObjectFile, game_object: ObjectId) -> Result<Vec<Self>> {
        let wanted = Some(script(guid(CLASS_GUID)));
        let is_one = |component: &ObjectId| file.kind(*component).is_some_and(|kind| kind.script == wanted);
        file.components(game_object).into_iter().filter(is_one).map(|id| Self::read(project, file, id)).collect()
    }

    pub fn read(project: &Project, file: &ObjectFile, id: ObjectId) -> Result<Self> {
        let (files, body) = (project.files(), project.values(file, id)?.body);
        let program = body.get(PROGRAM).and_then(|link| link.reference()?.guid);
        let program = program.map(|guid| files.path_of(guid)).transpose()?.flatten();
        let source = program.as_ref().and_then(|path| Source::of(files, path).ok());
        Ok(Self { id, body, program, source, label: project.label(file, id)? })
    }

    pub fn class(&self) -> Option<&str> {
        self.source.as_ref()?.class.as_deref()
    }

    pub fn sync_method(&self) -> SyncMethod {
        let number = |key| self.body.get(key).and_then(Value::integer);
        match (number(SYNC_METHOD), number("Reliable")) {
            (Some(1), _) => SyncMethod::None,
            // Older scenes have only the flag.
            (Some(3), _) | (None | Some(0), Some(1)) => SyncMethod::Manual,
            _ => SyncMethod::Continuous,
        }
    }

    pub fn objects(&self) -> Vec<Link> {
        let items = self.body.get(OBJECTS).map_or(&[][..], Value::items);
        items.iter().map(|item| Link::of(item).unwrap_or(Link::Null)).collect()
    }

    pub fn table(&self) -> Result<Vec<u8>> {
        let text = self.body.get(TABLE).and_then(Value::text).unwrap_or_default();
        BASE64_STANDARD.decode(text).map_err(|_| self.damaged("are not Base64"))
    }

    pub fn variables<'a>(&self, table: &'a [u8]) -> Result<Variables<'a>> {
        Variables::read(table).map_err(|fault| self.damaged(&fault))
    }

    /// `objects` are those that the variables' indexes name.
    pub fn store(&self, variables: Variables<'_>, objects: &[Link]) -> Result<impl FnOnce(&mut Value) + use<>> {
        let (bytes, used) = variables.write().map_err(|fault| self.damaged(&fault))?;
        let link = |index: &u32| Value::from(objects.get(*index as usize).copied().unwrap_or(Link::Null));
        let objects: Vec<_> = used.iter().map(link).collect();
        Ok(move |body: &mut Value| {
            body.set(TABLE, BASE64_STANDARD.encode(bytes));
            body.set(OBJECTS, objects);
        })
    }

    fn damaged(&self, fault: &str) -> Error {
        Error::new(Code::Unreadable, format!("The public variables of {} {fault}.", self.label))
            .next_step("Set them in Unity's Inspector, or restore the file from version control.")
    }
}
