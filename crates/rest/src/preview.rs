//! What a dry run and a plan answer. The skill has run on an overlay, so they say what it would really do.

use scenewright_engine::{Error, Planned, Risk, Verb};
use scenewright_skills::{Faults, extended};
use serde_json::{Value as Json, json};

use crate::ask::{Ask, list_or_null};
use crate::manifest;
use crate::wire::Mode;

#[derive(Default)]
pub struct Findings<'a> {
    pub faults: Faults,
    pub error: Option<&'a Error>,
    pub warnings: Vec<String>,
    pub plan: Option<&'a Planned>,
    pub will_ask: bool,
    pub needs_confirmation: bool,
}

/// The plan's own account of itself.
pub fn account(plan: &Planned, will_ask: bool) -> Json {
    let reasons: Json = plan.reasons.iter().map(|reason| reason.text.as_str()).collect();
    json!({"text": plan.text, "risky": plan.risk == Risk::Risky, "reasons": reasons, "needsApproval": will_ask})
}

pub fn preview(ask: &Ask, mode: Mode, findings: Findings<'_>) -> Json {
    let Findings { faults, error, mut warnings, plan, will_ask, needs_confirmation } = findings;
    let (skill, fault) = (ask.skill(), faults.message());
    let is_valid = fault.is_empty() && error.is_none();
    let parameter = |parameter: &scenewright_skills::Parameter| {
        let is_given = ask.args.keys().any(|key| key.eq_ignore_ascii_case(parameter.name));
        extended(manifest::parameter(parameter), json!({"provided": is_given}))
    };
    warnings.extend(plan.iter().flat_map(|plan| plan.warnings.iter().cloned()));
    let meaning = json!({
        "semanticErrors": list_or_null(error.map(|error| json!({"error": error.to_string(), "code": error.code}))),
        "warnings": list_or_null(warnings.into_iter().map(Json::from)),
    });
    let files = |verbs: &[Verb]| -> Vec<Json> {
        let files = plan.iter().flat_map(|plan| &plan.files).filter(|file| verbs.contains(&file.change));
        files.map(|file| json!({"target": file.path, "from": file.from, "operation": file.change})).collect()
    };
    let (created, changed, deleted) =
        (files(&[Verb::Created]), files(&[Verb::Changed, Verb::Moved]), files(&[Verb::Deleted]));
    let counts = json!({"create": created.len(), "modify": changed.len(), "delete": deleted.len()});
    let mut impact = manifest::impact(skill);
    if plan.is_some_and(|plan| plan.risk == Risk::Risky) {
        impact["riskLevel"] = "high".into();
    }
    let target = ["name", "path", "assetPath"].iter().find_map(|key| ask.args.get(*key));
    let preview = json!({
        "status": mode.name(), "valid": is_valid, "skill": manifest::descriptor(ask.row),
        "parameters": Json::from_iter(skill.parameters().iter().map(parameter)),
        "validation": extended(ask.validation(&faults), meaning), "impact": impact,
        "steps": [{"index": 1, "skill": skill.name, "action": manifest::operation(skill), "target": target}],
        "changes": {"create": created, "modify": changed, "delete": deleted},
        "plan": plan.map(|plan| account(plan, will_ask)), "note": "Nothing ran.",
    });
    if mode != Mode::Plan {
        return preview;
    }
    let message = match error {
        _ if is_valid => format!("{} can run.", skill.name),
        Some(error) => error.message.clone(),
        None => fault,
    };
    let is_undoable = plan.is_some_and(|plan| plan.irreversible.is_empty());
    let more = json!({
        "planLevel": if is_valid { "semantic" } else { "generic" },
        "summary": {
            "canExecute": is_valid, "requiresConfirmation": needs_confirmation, "message": message, "changeCounts": counts,
        },
        "workflow": {"tracksWorkflow": is_undoable, "rollbackScope": if is_undoable { "task" } else { "none" }},
    });
    extended(preview, more)
}
