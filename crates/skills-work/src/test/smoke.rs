//! `test_smoke_skills`: calls each skill with no arguments, and changes nothing.

use scenewright_skills::{Afterwards, Call, Code, Error, Request, Result, Skill, extended};
use serde_json::{Map, Value as Json, json};

/// What a call with no arguments may well meet.
const EXPECTED: [Code; 6] =
    [Code::Invalid, Code::NotFound, Code::Ambiguous, Code::AlreadyExists, Code::NeedsEditor, Code::Forbidden];

pub fn smoke(call: &mut Call) -> Result<Json> {
    let (args, modules) = (&call.args, &call.host.modules);
    let is_chosen = |module: &str| args.text("category").is_none_or(|typed| typed.eq_ignore_ascii_case(module));
    if !modules.iter().any(|module| is_chosen(module.name)) {
        return Err(Error::not_found("There is no such category.").next_step("`GET /skills` lists them."));
    }
    let [part, excluded] =
        ["nameContains", "excludeNamesCsv"].map(|name| args.text(name).unwrap_or_default().to_lowercase());
    let is_wanted = |skill: &Skill| {
        skill.name.contains(&part)
            && skill.name != "test_smoke_skills"
            && excluded.split(',').all(|name| name.trim() != skill.name)
            && (skill.is_read() || args.flag("includeMutating"))
    };
    let all =
        modules.iter().filter(|it| is_chosen(it.name)).flat_map(|it| it.skills.iter().map(|skill| (it.name, skill)));
    let limit = Some(args.count("limit")).filter(|limit| *limit > 0).unwrap_or(usize::MAX);
    let chosen: Vec<_> = all.filter(|(_, skill)| is_wanted(skill)).take(limit).collect();
    let mut result = json!({"success": true, "status": "accepted", "totalSkills": chosen.len(), "filters": args.all()});
    if args.flag("runAsync") {
        result = extended(result, json!({"jobId": call.as_job("test_smoke"), "kind": "test_smoke"}));
    }
    call.afterwards(move |after, result| {
        let mut rows = Vec::new();
        for chunk in chosen.chunks(after.args.count("chunkSize").max(1)) {
            (after.progress)(rows.len(), chosen.len(), &format!("Trying {}", chunk[0].1.name));
            rows.extend(chunk.iter().map(|(module, skill)| probe(after, module, skill)));
        }
        let count = |key: &str, word: &str| rows.iter().filter(|row| row[key] == word).count();
        let failures = rows.iter().filter(|row| row["status"] == "error").take(after.args.count("failureItemLimit"));
        let totals = json!({
            "success": count("status", "error") == 0, "status": "completed", "executedCount": count("probeMode", "execute"),
            "dryRunCount": count("probeMode", "dryRun"), "skippedCount": count("status", "skipped"),
            "failureCount": count("status", "error"), "failureItems": Vec::from_iter(failures), "results": rows,
        });
        Ok(extended(result, totals))
    });
    Ok(result)
}

fn probe(after: &Afterwards<'_>, module: &str, skill: &'static Skill) -> Json {
    let (checked, mut mode) = (skill.check(&Map::new()), "dryRun");
    let missing = checked.as_ref().err().map(|faults| faults.missing.clone()).unwrap_or_default();
    let tried = checked.map_err(Error::from).and_then(|args| {
        let mut prepared = after.host.prepare_one(after.session, &Request { skill, args }, true)?;
        prepared.results.pop().transpose()?;
        if skill.is_read() && prepared.plan.is_none() && after.args.flag("executeReadOnly") {
            mode = "execute";
            after.ask(skill.name, json!({}))?;
        }
        Ok(())
    });
    let status = match &tried {
        Ok(()) if mode == "execute" => "success",
        Ok(()) => "dryRun",
        Err(error) if EXPECTED.contains(&error.code) => "skipped",
        Err(_) => "error",
    };
    json!({
        "skill": skill.name, "category": module, "readOnly": skill.is_read(), "probeMode": mode, "status": status,
        "valid": tried.is_ok(), "missingParams": missing, "error": tried.err().map(|error| error.to_string()),
    })
}
