//! `udon attached`

use scenewright_files::Result;
use scenewright_ops::{Effect, Evidence, Info, Operation, Step, page};
use scenewright_project::{Link, ObjectFile, ObjectId, Project};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::behaviour::Behaviour;
use super::field_values::to_json;
use crate::TOOL;

/// Lists UdonBehaviours with their programs, sync methods and the values that the Inspector gives their fields. A field
/// that is not listed has its initialiser's value. It reads those of UdonSharp and Udon Graph too, though for
/// UdonSharp the script's own component has the last word.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Attached {
    /// A scene or a prefab.
    file: String,
    /// A path such as `/Level/Door`, or an id. Default: every object.
    object: Option<String>,
    /// The most behaviours to give.
    limit: Option<usize>,
    /// `next_cursor` from the previous page.
    cursor: Option<String>,
}

impl Operation for Attached {
    const INFO: Info = Info {
        tool: TOOL,
        op: "attached",
        summary: "List UdonBehaviours and their fields",
        example: r#"{"file": "Assets/World.unity", "object": "/Door"}"#,
        effect: Effect::Read,
        evidence: Evidence::Files,
        upstream: &[],
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let (project, file) = (&*step.project, step.project.objects_at(&self.file)?);
        file.expect_hierarchy()?;
        let owners = match &self.object {
            Some(typed) => vec![file.find_game_object(typed)?],
            None => file.walk(file.children(None), usize::MAX).iter().map(|visit| visit.object).collect(),
        };
        let mut all = Vec::new();
        for owner in owners {
            all.extend(Behaviour::all_on(project, &file, owner)?.into_iter().map(|behaviour| (owner, behaviour)));
        }
        let render = |(owner, behaviour): &(ObjectId, Behaviour)| describe(project, &file, *owner, behaviour);
        Ok(page(&all, self.limit, self.cursor.as_deref(), render)?.into_json("behaviours"))
    }
}

pub(super) fn describe(project: &Project, file: &ObjectFile, owner: ObjectId, behaviour: &Behaviour) -> Result<Json> {
    let mut json = json!({
        "object": file.address_of(owner),
        "id": behaviour.id.to_string(),
        "program": behaviour.program,
        "class": behaviour.class(),
        "sync": format!("{:?}", behaviour.sync_method()),
    });
    match values(project, file, behaviour) {
        Ok(values) => json["values"] = values.into(),
        Err(error) => json["warning"] = error.message.as_str().into(),
    }
    Ok(json)
}

fn values(project: &Project, file: &ObjectFile, behaviour: &Behaviour) -> Result<Map<String, Json>> {
    let (table, objects) = (behaviour.table()?, behaviour.objects());
    let link = |index: u32| project.link_json(file, objects.get(index as usize).copied().unwrap_or(Link::Null));
    let variables = behaviour.variables(&table)?;
    let entry = |(name, ty, value): (&str, String, Option<_>)| {
        Ok((name.to_owned(), value.map_or_else(|| Ok(json!({"unread": ty})), |value| to_json(&value, &link))?))
    };
    variables.all().into_iter().map(entry).collect()
}
