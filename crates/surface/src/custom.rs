//! Calls to the custom tools of a game or an editor.

use scenewright_engine::custom_tools::{CustomResource, CustomTool, Owner};
use scenewright_engine::{Progress, Reply, Session};
use scenewright_files::Result;
use serde_json::{Map, Value as Json, json};

use crate::Surface;
use crate::arguments::Arguments;
use crate::call::{Applied, Call, Change};
use crate::table::Run;

/// The custom tools alone, for their HTTP routes.
pub const SURFACE: Surface = Surface {
    name: "custom",
    instructions: "",
    port: None,
    families: &[],
    resources: &[],
    terms: &[],
    custom: &[Owner::Game, Owner::Editor],
    has_namespace: false,
};

/// What a call of the tool does, and the arguments of our operation for it.
pub(crate) fn prepare(tool: &CustomTool, given: &Map<String, Json>) -> Result<(&'static Run, Arguments)> {
    let arguments = Arguments::unchecked([
        ("name", tool.name.as_str().into()),
        ("of", tool.of.word().into()),
        ("arguments", tool.arguments(given)?.into()),
    ]);
    let needs_plan = tool.of == Owner::Editor && !tool.read_only;
    Ok((if needs_plan { &Run::Write { plan, word, without_editor: None } } else { &Run::Query(at_once) }, arguments))
}

pub fn read_resource(session: &Session, resource: &CustomResource, progress: Progress<'_>) -> Result<Json> {
    let args = json!({"uri": resource.uri, "of": resource.of});
    Ok(Reply::from(session.call("unity_game", "read_resource", args, progress)?).json["value"].take())
}

fn at_once(call: &Call<'_>) -> Result<Json> {
    Ok(call.play("call_tool", call.args.sorted())?.json["value"].take())
}

fn plan(call: &Call<'_>) -> Result<Change> {
    let args = json!({"name": call.args.json("name"), "arguments": call.args.json("arguments")});
    Ok(Change::of("unity_game", "run_editor_tool", args))
}

/// An object, because the plan's id goes into it.
fn word(_: &Call<'_>, applied: &Applied<'_>) -> Result<Json> {
    let value = &applied.result()["value"];
    Ok(if value.is_object() { value.clone() } else { json!({"result": value}) })
}
