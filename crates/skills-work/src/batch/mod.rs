//! The skills that change many objects: a preview gives a token, `batch_execute` makes one plan of it, and a report
//! stays. Previews and reports end with the server.

mod previews;
pub mod query;
mod run;

use std::collections::VecDeque;
use std::sync::Arc;

use scenewright_project::ObjectId;
use scenewright_skills::Kind::{Analyze, Execute, Query};
use scenewright_skills::{Call, Module, Result, Skill, Target, skill};
use serde_json::{Value as Json, json};

pub use self::run::again;
use crate::{new_id, now};

pub const MODULE: Module = Module { name: "Workflow", skills: SKILLS };
pub const VALIDATION: Module = Module { name: "Validation", skills: REPAIRS };

const MAX_KEPT: usize = 100;
const UNCHANGED: &str = "already_target_value";
const PREVIEW: &str =
    "confirmToken kind summary riskLevel targetCount executableCount skipCount sampleChanges skipReasons";

#[rustfmt::skip]
const SKILLS: &[Skill] = &[
    skill("batch_query_gameobjects", Query, "Find objects by several filters at once. queryJson: name, namePattern, path, parentPath, tag, layer, \
        componentType, active, isStatic, sceneName, prefabSource, instanceId, entityId, includeInactive, limit.",
        "queryJson sampleLimit:int=20", query::objects).gives("count summary query objects").tags("search bulk match"),
    skill("batch_query_components", Query, "Find objects as batch_query_gameobjects does, and name their components.",
        "queryJson componentType sampleLimit:int=20", query::components).gives("count summary query objects").tags("search bulk"),
    skill("batch_query_assets", Query, "Find assets by words, type, label, folder and a pattern for the name.",
        "searchFilter folder=Assets typeFilter namePattern labelFilter maxResults:int=200", query::assets)
        .gives("count totalMatched summary assets").tags("search bulk regex files"),
    skill("batch_preview_rename", Analyze, "Preview renaming many objects, for batch_execute. mode: prefix, suffix, replace or regex_replace.",
        "queryJson mode=prefix prefix suffix search replacement regexPattern regexReplacement sampleLimit:int=10", previews::rename)
        .gives(PREVIEW).tags("bulk mass names all"),
    skill("batch_preview_set_property", Analyze, "Preview setting one property of a component on many objects, for batch_execute.",
        "queryJson componentType! propertyName! value referencePath referenceName assetPath sampleLimit:int=10", previews::set_property)
        .gives(PREVIEW).tags("bulk mass change value all"),
    skill("batch_preview_replace_material", Analyze, "Preview giving many renderers another first material, for batch_execute.",
        "queryJson materialPath! sampleLimit:int=10", previews::replace_material).gives(PREVIEW).tags("bulk mass swap all"),
    skill("batch_execute", Execute, "Carry out a preview by its token, as one write that one undo takes back.",
        "confirmToken! runAsync:bool=true chunkSize:int=100 progressGranularity:int=10", run::execute)
        .gives("status jobId").tags("confirm apply commit bulk").risky(),
    skill("batch_retry_failed", Execute, "Try again the items of a batch's report that failed.", "reportId! runAsync:bool=true chunkSize:int=100",
        run::retry).gives("retryCount originalReportId").tags("repeat errors").risky(),
    skill("batch_report_get", Query, "Read what a batch did to each object.", "reportId!", run::report)
        .gives("reportId kind status summary totals failureGroups items").tags("result outcome"),
    skill("batch_report_list", Query, "List the reports of batches, newest first.", "limit:int=20", run::reports)
        .gives("count reports").tags("results recent"),
];

#[rustfmt::skip]
const REPAIRS: &[Skill] = &[
    skill("batch_fix_missing_scripts", Analyze, "Preview removing the components whose script is gone, for batch_execute.",
        "queryJson sampleLimit:int=10", previews::missing_scripts).gives(PREVIEW).tags("bulk repair broken monobehaviour"),
    skill("batch_standardize_naming", Analyze, "Preview joining the words of many objects' names with one separator, for batch_execute.",
        "queryJson separator=_ sampleLimit:int=10", previews::standardize).gives(PREVIEW).tags("bulk convention normalize spaces tidy"),
    skill("batch_set_render_layer", Analyze, "Preview putting many objects on a layer, for batch_execute.",
        "queryJson layer! recursive:bool=false sampleLimit:int=10", previews::set_layer).gives(PREVIEW).tags("bulk children"),
    skill("batch_replace_material", Analyze, "Another name for batch_preview_replace_material.",
        "queryJson materialPath! sampleLimit:int=10", previews::replace_material).gives(PREVIEW).tags("bulk swap renderers"),
    skill("batch_cleanup_temp_objects", Analyze, "Preview deleting the objects whose names mark them as temporary, for batch_execute.",
        "queryJson patternsCsv sampleLimit:int=10", previews::clean_up).gives(PREVIEW).tags("bulk remove clones copies leftovers"),
];

#[derive(Clone)]
enum Edit {
    Rename,
    /// A component, and its new values.
    Set(ObjectId, Json),
    Layer(Vec<ObjectId>),
    /// Components.
    Remove(Vec<ObjectId>),
    Delete,
}

#[derive(Clone)]
enum Fate {
    Change {
        edit: Edit,
        before: String,
        after: String,
    },
    Skip(&'static str),
    /// It is not counted.
    Unconcerned,
}

#[derive(Clone)]
struct Item {
    target: Target,
    /// How results name it.
    about: Json,
    fate: Fate,
}

#[derive(Clone)]
struct Batch {
    kind: &'static str,
    query: Json,
    operation: Json,
    items: Vec<Item>,
}

struct Preview {
    token: String,
    made: i64,
    /// It is kept for a redo.
    is_spent: bool,
    batch: Arc<Batch>,
}

/// Oldest first.
#[derive(Default)]
struct Kept {
    previews: VecDeque<Preview>,
    /// Each with the batch whose items it lists, in the same order.
    reports: VecDeque<(Json, Arc<Batch>)>,
}

impl Fate {
    fn change(edit: Edit, before: String, after: String) -> Self {
        if before == after { Self::Skip(UNCHANGED) } else { Self::Change { edit, before, after } }
    }
}

impl Item {
    fn row(&self, kind: &'static str) -> Json {
        let action = match kind {
            "standardize_naming" => "rename",
            "set_render_layer" => "set_layer",
            "fix_missing_scripts" => "remove_missing_scripts",
            "cleanup_temp_objects" => "delete_gameobject",
            other => other,
        };
        let mut row = json!({
            "targetName": self.about["name"], "targetPath": self.about["path"], "entityId": self.about["entityId"],
            "instanceId": self.about["instanceId"], "action": action,
        });
        match &self.fate {
            Fate::Change { before, after, .. } => (row["before"], row["after"]) = (json!(before), json!(after)),
            Fate::Skip(reason) => row["reason"] = json!(reason),
            Fate::Unconcerned => {}
        }
        row
    }
}

fn keep<T>(all: &mut VecDeque<T>, new: T) {
    all.push_back(new);
    all.drain(..all.len().saturating_sub(MAX_KEPT));
}

/// How often each reason comes, the commonest first.
fn reasons(rows: &[Json]) -> Json {
    let mut counts = std::collections::BTreeMap::<&str, usize>::new();
    rows.iter().filter_map(|row| row["reason"].as_str()).for_each(|reason| *counts.entry(reason).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counts.into_iter().map(|(reason, count)| json!({"reason": reason, "count": count})).collect()
}

fn preview(call: &mut Call, kind: &'static str, judge: &dyn Fn(&Call, &Target) -> Result<Fate>) -> Result<Json> {
    let query = query::Query::of(call)?;
    let ((targets, beyond), mut items) = (query.find(call)?, Vec::new());
    for target in targets {
        match judge(call, &target)? {
            Fate::Unconcerned => {}
            fate => items.push(Item { about: call.about(&target, Json::Null)?, target, fate }),
        }
    }
    let (changes, skips): (Vec<_>, Vec<_>) =
        items.iter().map(|it| it.row(kind)).partition(|row| row["reason"].is_null());
    let deletes = items.iter().any(|it| matches!(it.fate, Fate::Change { edit: Edit::Delete | Edit::Remove(_), .. }));
    let (token, samples) = (new_id(), call.args.count("sampleLimit").max(1).min(changes.len()));
    let result = json!({
        "success": true, "status": "preview", "confirmToken": token, "kind": kind,
        "summary": format!("{} of {} objects would change.", changes.len(), items.len()),
        "riskLevel": if deletes { "high" } else { "medium" }, "rollbackAvailable": true, "mayCreateJob": true,
        "targetCount": items.len(), "executableCount": changes.len(), "skipCount": skips.len(), "beyondLimit": beyond,
        "sampleChanges": changes[..samples], "skipReasons": reasons(&skips),
    });
    let mut operation = call.args.all().clone();
    operation.retain(|name, _| name != "queryJson" && name != "sampleLimit");
    let batch = Arc::new(Batch { kind, query: json!(query), operation: operation.into(), items });
    call.afterwards(move |after, result| {
        let preview = Preview { token, made: now(), is_spent: false, batch };
        after.host.state(|kept: &mut Kept| keep(&mut kept.previews, preview));
        Ok(result)
    });
    Ok(result)
}
