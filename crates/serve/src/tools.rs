//! The list of tools. It holds names and summaries only: `describe` builds an op's schema when asked.

use std::sync::{Arc, LazyLock};

use rmcp::model::{JsonObject, MetaObject, Tool, ToolAnnotations};
use scenewright_engine::Effect;
use scenewright_engine::registry::{self, DESCRIBE};
use serde_json::{Value as Json, json};

pub const PLAN_BATCH: &str = "plan_batch";
pub const APPLY_PLAN: &str = "apply_plan";
pub const CONFIRM_RISKY_PLAN: &str = "confirm_risky_plan";
pub const UNDO_PLAN: &str = "undo_plan";
pub const FIND_OPERATION: &str = "find_operation";

pub const INSTRUCTIONS: &str = "\
Scenewright reads and edits a Unity project, with or without the editor. With it open and linked, edits are imported \
and compiled there, and `file` defaults to its open scene.

The unity_* tools take {op, args}. A read answers at once. A change writes nothing and returns a plan. Put all the \
steps of one feature in one plan_batch, show the user the plan's text, then call apply_plan. Its first line says done \
or FAILED, and the rest is what was measured. Never repeat a step reported as unknown without looking first. undo_plan \
takes file edits back. find_operation finds an op from a few words, and the op `describe` gives its arguments. Prefer \
edits on files: `live: true` sends one to the editor instead, as in play mode, and cannot be undone.

These need no editor. Start with unity_project overview; find_objects searches all scenes and prefabs. Before you \
delete, ask `references` (unity_asset, unity_object), unity_script method_references or unity_project unused, and read \
their `warnings`. Rename and replace with unity_script rename_field, unity_object rename_animated and `replace`, which \
also update their uses. unity_look picture draws a scene. After a change, verify with unity_project check and diff, and \
unity_script compile. Run udon inspect on each VRChat world script that you change.

`file` is a path such as Assets/Scenes/Main.unity. `object` is a path such as /Level/Coin, an id from hierarchy, or @selection. \
`component` is a class name. A property goes by its serialized, Inspector or C# name. Values are plain JSON: vectors \
and colours as lists or maps, enums by name, {\"asset\": path}, {\"object\": path, \"component\": class}, or null.

A reply with status \"refused\" changed nothing. It gives the accepted names and the next step.";

/// A tool with one job. Its arguments come flat, or as `{op, args}` like those of the others.
pub struct Single {
    /// With the schema of its own arguments.
    pub flat: Tool,
    /// What `op` may be, beside the tool's name and `describe`.
    pub ops: &'static [&'static str],
}

pub static ALL: LazyLock<Vec<Tool>> =
    LazyLock::new(|| registry::tools().map(family).chain(SINGLES.iter().map(Single::listed)).collect());

pub fn single(name: &str) -> Option<&'static Single> {
    SINGLES.iter().find(|single| single.flat.name == name)
}

static SINGLES: LazyLock<[Single; 5]> = LazyLock::new(|| {
    [
        Single { flat: plan_batch(), ops: &["plan", "batch", "create", "create_plan", "preview"] },
        Single { flat: apply_plan(), ops: &["apply", "run", "execute"] },
        Single { flat: confirm_risky_plan(), ops: &["confirm", "confirm_risky", "confirm_plan", "approve"] },
        Single { flat: undo_plan(), ops: &["undo", "revert"] },
        Single { flat: find_operation(), ops: &["find", "search", "query"] },
    ]
});

impl Single {
    pub fn describe(&self) -> Json {
        let Tool { name, description, input_schema, .. } = &self.flat;
        json!({"tool": name, "op": self.ops[0], "manual": description, "arguments": **input_schema})
    }

    /// Nothing is required, since `describe` and the wrapped form leave the flat arguments out.
    fn listed(&self) -> Tool {
        let mut tool = self.flat.clone();
        let schema = Arc::make_mut(&mut tool.input_schema);
        schema.remove("required");
        let op = format!("Optional: \"{}\", or \"{DESCRIBE}\" to run nothing.", self.ops[0]);
        schema["properties"]["op"] = json!({"type": "string", "description": op});
        schema["properties"]["args"] = json!({"type": "object", "description": "Or the arguments, in here."});
        tool
    }
}

fn family(family: &registry::Tool) -> Tool {
    // To keep the list small, the editor's hundreds of ops go by their names alone, and so do those whose names say enough.
    let on_files =
        family.entries().filter(|entry| entry.is_on_files() && !says_enough(entry.info.op, entry.info.summary));
    let summaries: String = on_files.map(|entry| format!("\n{}: {}", entry.info.op, entry.info.summary)).collect();
    let ops: Vec<_> = family.entries().map(|entry| entry.info.op).chain([DESCRIBE]).collect();
    let properties = json!({
        "op": {"type": "string", "enum": ops},
        "args": {"type": "object", "description": "See op describe, args {op: NAME}"},
    });
    if family.entries().any(|entry| entry.info.effect == Effect::Act) {
        let description = format!("{}. Actions run at once, with no plan.", family.summary);
        let acts = ToolAnnotations::new().read_only(false).destructive(false).open_world(false);
        return tool(family.name, description, properties, &["op"]).with_annotations(acts);
    }
    let description = format!("{}. Changes only return a plan.{summaries}", family.summary);
    reads(tool(family.name, description, properties, &["op"]))
}

/// A name of three words or more, or of two that its summary repeats.
fn says_enough(op: &str, summary: &str) -> bool {
    let (words, summary) = (Vec::from_iter(op.split('_')), summary.to_lowercase());
    words.len() > 2 || words.len() == 2 && words.iter().all(|word| summary.contains(word))
}

fn plan_batch() -> Tool {
    let description = "Plans all the steps of one feature, and writes nothing. Later steps see what earlier ones did, \
        and an argument can take an earlier step's result: {\"$ref\": \"$0.path\"}, counting from 0. Returns plan_id, \
        risk and the plan's text. The plan replaces your last one and expires in 10 minutes.";
    let tools: Vec<_> = registry::tools().map(|tool| tool.name).collect();
    let step = json!({"tool": {"type": "string", "enum": tools}, "op": {"type": "string"}, "args": {"type": "object"}});
    let steps = json!({"type": "array", "items": {"type": "object", "properties": step, "required": ["tool", "op"]}});
    let picture = json!({"type": "boolean", "description": "Also draw the changed scene or prefab, before and after."});
    let properties = json!({"steps": steps, "keep": keep(), "strict": strict(), "picture": picture});
    reads(tool(PLAN_BATCH, description, properties, &["steps"]))
}

fn apply_plan() -> Tool {
    let description = "Runs a plan once, and measures the result. Show the user the plan's text first. \
        If a file that the plan read or the editor's state has changed, nothing runs. A risky plan puts a second question to the user. \
        Repeating the call returns the recorded result.";
    writes(tool(
        APPLY_PLAN,
        description,
        json!({"plan_id": plan_id("Default: your newest plan."), "keep": keep(), "strict": strict()}),
        &[],
    ))
}

fn confirm_risky_plan() -> Tool {
    let description = "Gives the user's yes to a risky apply or undo, where this client cannot show the second \
        question. Call it only after apply_plan or undo_plan asked for it, and the user saw the whole question and agreed.";
    let properties = json!({"plan_id": plan_id("Required. From the reply that asked for this call.")});
    let mut meta = MetaObject::default();
    meta.insert("anthropic/requiresUserInteraction".into(), true.into());
    writes(tool(CONFIRM_RISKY_PLAN, description, properties, &["plan_id"])).with_meta(meta)
}

fn undo_plan() -> Tool {
    let description =
        "Takes back an applied plan's file edits, byte for byte. It refuses to overwrite later work, and names it.";
    writes(tool(UNDO_PLAN, description, json!({"plan_id": plan_id("Default: the last plan that you applied.")}), &[]))
}

fn find_operation() -> Tool {
    let description = "Finds operations from a few words, best first, each with its tool, op and example arguments.";
    let properties = json!({
        "query": {"type": "string", "description": "Required. The job, such as \"add a component\"."},
        "limit": {"type": "integer", "minimum": 1},
        "cursor": {"type": "string", "description": "`next_cursor` of the page before."},
    });
    reads(tool(FIND_OPERATION, description, properties, &["query"]))
}

fn plan_id(description: &str) -> Json {
    json!({"type": "string", "description": description})
}

fn keep() -> Json {
    json!({"type": "boolean", "description": "After a failure, keep what was done instead of rolling back."})
}

fn strict() -> Json {
    json!({"type": "boolean", "description": "Put back files that change during the apply and that the plan did not name."})
}

fn tool(name: &'static str, description: impl Into<String>, properties: Json, required: &[&str]) -> Tool {
    let mut schema = JsonObject::from_iter([("type".into(), "object".into()), ("properties".into(), properties)]);
    if !required.is_empty() {
        schema.insert("required".into(), required.into());
    }
    Tool::new(name, description.into(), schema)
}

fn reads(tool: Tool) -> Tool {
    tool.with_annotations(ToolAnnotations::new().read_only(true).open_world(false))
}

fn writes(tool: Tool) -> Tool {
    tool.with_annotations(ToolAnnotations::new().read_only(false).destructive(true).open_world(false))
}
