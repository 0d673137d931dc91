//! Programs in a world: their assets, and the UdonBehaviours that run them.

mod attach;
mod attached;
mod behaviour;
mod field_values;
mod program_asset;

pub(crate) use attach::Attach;
pub(crate) use attached::Attached;

use scenewright_classes::{Class, Field};
use scenewright_yaml::{Guid, Reference};

const SCRIPT_ID: i64 = 11_500_000;
const MONO_BEHAVIOUR: u32 = 114;

fn script(guid: Guid) -> Reference {
    Reference::external(SCRIPT_ID, guid, 3)
}

/// Of a script whose bases lie in the SDK's libraries, where no reader of sources can follow.
fn described(full_name: &str, guid: Guid, bases: &[&str], fields: Vec<Field>) -> Class {
    Class {
        full_name: full_name.to_owned(),
        class_id: MONO_BEHAVIOUR,
        script: Some(script(guid)),
        bases: bases.iter().map(|base| format!("UnityEngine.{base}")).collect(),
        fields,
        gaps: Vec::new(),
        requires: Vec::new(),
        only_one: None,
        is_abstract: false,
    }
}

fn guid(text: &str) -> Guid {
    Guid::parse(text).expect("a constant GUID is well formed")
}
