//! Carries out a preview, and reports on it.

use std::sync::Arc;

use scenewright_skills::{Call, Error, Result, extended, items, text};
use serde_json::{Value as Json, json};

use super::{Batch, Edit, Fate, Item, Kept, keep, reasons};
use crate::{new_id, now};

const PREVIEW_SECONDS: i64 = 3_600;
const DEFAULT_GRANULARITY: i64 = 10;

fn previewed(call: &Call, token: &str, even_if_spent: bool) -> Result<Arc<Batch>> {
    let found = call.host.state(|kept: &mut Kept| {
        let preview = kept.previews.iter().find(|preview| preview.token == token);
        let is_fresh = |it: &&super::Preview| !it.is_spent && now() - it.made <= PREVIEW_SECONDS;
        preview.filter(|it| even_if_spent || is_fresh(it)).map(|it| Arc::clone(&it.batch))
    });
    found.ok_or_else(|| {
        Error::not_found("The confirmToken is unknown, spent or over an hour old.")
            .next_step("Preview the batch again.")
    })
}

fn reported(call: &Call, id: &str) -> Result<(Json, Arc<Batch>)> {
    let found = call.host.state(|kept: &mut Kept| kept.reports.iter().find(|(it, _)| it["reportId"] == id).cloned());
    found.ok_or_else(|| {
        Error::not_found(format!("There is no report {id:.80}.")).next_step("`batch_report_list` gives this server's.")
    })
}

fn failed_part(call: &Call, report_id: &str) -> Result<Arc<Batch>> {
    let (report, batch) = reported(call, report_id)?;
    let failed = batch.items.iter().zip(items(&report["items"])).filter(|(_, row)| row["status"] == "failed");
    let items = failed.map(|(item, _)| item.clone()).collect();
    Ok(Arc::new(Batch { kind: batch.kind, query: batch.query.clone(), operation: batch.operation.clone(), items }))
}

/// Gives the reason if it is passed over.
fn change(call: &mut Call, item: &Item) -> Result<Option<&'static str>> {
    let (target, (edit, before, after)) = match &item.fate {
        Fate::Change { edit, before, after } => (&item.target, (edit, before, after)),
        Fate::Skip(reason) => return Ok(Some(reason)),
        Fate::Unconcerned => return Ok(None),
    };
    if !call.file_of(target)?.exists(target.id) {
        return Ok(Some("target_missing_at_execution"));
    }
    let steps = match edit {
        Edit::Rename | Edit::Delete if call.name_of(target)? != *before => return Ok(Some("renamed_since_preview")),
        Edit::Rename => vec![("rename", target.with(json!({"name": after})))],
        Edit::Delete => vec![("delete", target.with(Json::Null))],
        Edit::Set(id, values) => vec![("set", target.with(json!({"component": id.to_string(), "values": values})))],
        Edit::Layer(all) => {
            all.iter().map(|id| ("set_layer", target.sibling(*id).with(json!({"layer": after})))).collect()
        }
        Edit::Remove(all) => {
            all.iter().map(|id| ("remove_component", target.with(json!({"component": id.to_string()})))).collect()
        }
    };
    steps.into_iter().try_for_each(|(op, args)| call.op("unity_object", op, args).map(drop))?;
    Ok(None)
}

/// One row for each item.
fn change_all(call: &mut Call, batch: &Batch) -> Result<Vec<Json>> {
    let places: Vec<_> = (0..batch.items.len()).map(Json::from).collect();
    let done = call.each_of(&places, |call, place| {
        Ok(json!({"skipped": change(call, &batch.items[place.as_u64().unwrap_or_default() as usize])?}))
    })?;
    let row = |(item, result): (&Item, &Json)| {
        let (status, reason) = match (&result["error"], &result["skipped"]) {
            (Json::Null, Json::Null) => ("success", &Json::Null),
            (Json::Null, reason) => ("skipped", reason),
            (error, _) => ("failed", error),
        };
        extended(item.row(batch.kind), json!({"status": status, "reason": reason}))
    };
    Ok(batch.items.iter().zip(items(&done["results"])).map(row).collect())
}

/// Repeats a call for a redo, if it was a batch's.
pub fn again(call: &mut Call, skill: &str, args: &Json) -> Option<Result<()>> {
    let batch = match skill {
        "batch_execute" => previewed(call, text(&args["confirmToken"]), true),
        "batch_retry_failed" => failed_part(call, text(&args["reportId"])),
        _ => return None,
    };
    Some(batch.and_then(|batch| change_all(call, &batch)).map(drop))
}

fn start(call: &mut Call, batch: Arc<Batch>, more: Json) -> Result<Json> {
    let chunk = call.args.count("chunkSize").max(1);
    let mut rows = change_all(call, &batch)?;
    rows.iter_mut().enumerate().for_each(|(place, row)| row["chunkIndex"] = (place / chunk).into());
    let [done, failed, skipped] =
        ["success", "failed", "skipped"].map(|status| rows.iter().filter(|row| row["status"] == status).count());
    let job = (call.args.flag("runAsync") || done > chunk).then(|| call.as_job(batch.kind));
    let first =
        json!({"success": true, "status": "accepted", "jobId": job, "workflowId": null, "totalItems": rows.len()});
    call.afterwards(move |after, result| {
        let (id, summary) = (new_id(), format!("{done} changed, {failed} failed, {skipped} skipped."));
        let report = json!({
            "reportId": id, "kind": batch.kind, "status": "completed", "summary": summary, "createdAt": now(),
            "workflowId": after.plan_id, "jobId": job, "rollbackAvailable": after.plan_id.is_some(),
            "totals": {"total": rows.len(), "success": done, "failed": failed, "skipped": skipped},
            "query": batch.query, "operation": batch.operation, "failureGroups": reasons(&rows), "items": rows,
        });
        after.host.state(|kept: &mut Kept| {
            let token = after.args.text("confirmToken");
            kept.previews.iter_mut().for_each(|preview| preview.is_spent |= token == Some(&preview.token));
            keep(&mut kept.reports, (report, batch));
        });
        let ending = json!({
            "success": failed == 0, "status": "completed", "reportId": id, "workflowId": after.plan_id, "resultSummary": summary,
        });
        Ok(extended(result, ending))
    });
    Ok(extended(first, more))
}

pub fn execute(call: &mut Call) -> Result<Json> {
    let batch = previewed(call, call.args.need("confirmToken")?, false)?;
    if !batch.items.iter().any(|item| matches!(item.fate, Fate::Change { .. })) {
        return Err(Error::invalid("The preview has nothing to change.").next_step("Its `skipReasons` say why."));
    }
    let is_paced = call.args.integer("progressGranularity") != Some(DEFAULT_GRANULARITY);
    let note = json!({"note": "All items are written at once, so no progress is reported between them."});
    start(call, batch, if is_paced { note } else { Json::Null })
}

pub fn retry(call: &mut Call) -> Result<Json> {
    let id = call.args.need("reportId")?;
    let batch = failed_part(call, id)?;
    let more = json!({"retryCount": batch.items.len(), "originalReportId": id});
    if batch.items.is_empty() {
        return Ok(extended(json!({"success": true, "message": "No item of that report failed."}), more));
    }
    start(call, batch, more)
}

pub fn report(call: &mut Call) -> Result<Json> {
    Ok(extended(json!({"success": true}), reported(call, call.args.need("reportId")?)?.0))
}

pub fn reports(call: &mut Call) -> Result<Json> {
    let keys = ["reportId", "kind", "status", "summary", "createdAt", "workflowId", "jobId", "totals"];
    let rows: Vec<Json> = call.host.state(|kept: &mut Kept| {
        let newest = kept.reports.iter().rev().take(call.args.count("limit").max(1));
        newest.map(|(report, _)| keys.iter().map(|key| (*key, report[key].clone())).collect()).collect()
    });
    Ok(json!({"success": true, "count": rows.len(), "reports": rows}))
}
