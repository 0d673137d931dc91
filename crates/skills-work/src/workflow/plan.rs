//! `workflow_plan`: a dry run of several calls, each on what those before it would leave.

use scenewright_skills::{Afterwards, Call, Error, Host, Kind, Manner, Request, Result, text};
use serde_json::{Map, Value as Json, json};

pub fn plan(call: &mut Call) -> Result<Json> {
    let entries = call.args.list("skillsJson")?;
    let result = json!({"status": "plan", "totalSteps": entries.len()});
    call.afterwards(move |after, _| tried(after, &entries));
    Ok(result)
}

fn request(host: &Host, entry: &Json) -> Result<Request> {
    let name = entry["name"].as_str().ok_or_else(|| Error::invalid("A step is an object with `name` and `params`."))?;
    let skill = host.skill(name).ok_or_else(|| Error::not_found(format!("There is no skill {name:.80}.")))?;
    let args = match &entry["params"] {
        Json::Null => skill.check(&Map::new())?,
        Json::Object(params) => skill.check(params)?,
        _ => return Err(Error::invalid("`params` must be an object.")),
    };
    Ok(Request { skill, args })
}

fn tried(after: &Afterwards<'_>, entries: &[Json]) -> Result<Json> {
    let requests: Vec<_> = entries.iter().map(|entry| request(after.host, entry)).collect();
    let valid: Vec<_> = requests.iter().flatten().collect();
    let (mut results, mut files, mut warnings, mut risk) = (Vec::new(), Vec::new(), Vec::new(), "low");
    while results.len() < valid.len() {
        let rest = &valid[results.len()..];
        if !results.is_empty() {
            warnings
                .push(format!("From {} on, the calls were tried without the changes before it.", rest[0].skill.name));
        }
        let next = |done: &[Result<Json>]| rest.get(done.len()).copied().cloned();
        let prepared = after.host.prepare(after.session, Manner { is_dry_run: true, goes_on: true }, &next)?;
        if let Some(plan) = prepared.plan {
            risk = if risk == "high" || !plan.reasons.is_empty() { "high" } else { "medium" };
            files.extend(plan.files);
            warnings.extend(plan.warnings);
        }
        results.extend(prepared.results);
    }
    let (mut results, mut steps, mut dependencies) = (results.into_iter(), Vec::new(), Vec::new());
    let mut created: Vec<(usize, String)> = Vec::new();
    for (index, (entry, request)) in entries.iter().zip(&requests).enumerate() {
        let result = request.as_ref().map_err(Error::clone).and_then(|_| results.next().unwrap_or(Ok(Json::Null)));
        let mut step =
            json!({"index": index, "skill": entry["name"], "plan": {"status": "plan", "valid": result.is_ok()}});
        match (request, result) {
            (Ok(Request { skill, args }), Ok(result)) => {
                let is_named = |name: &String| args.all().values().any(|value| value == name);
                if let Some((maker, name)) = created.iter().rfind(|(_, name)| is_named(name)) {
                    let reason = format!("It names {name}, which step {maker} makes.");
                    dependencies.push(json!({"step": index, "dependsOn": maker, "reason": reason}));
                }
                let names = ["name", "path"].map(|key| text(&result[key]).to_owned());
                let names = names.into_iter().filter(|name| skill.kind == Kind::Create && !name.is_empty());
                created.extend(names.map(|name| (index, name)));
                step["plan"]["result"] = result;
            }
            (_, result) => {
                let error = result.err().map(|error| error.to_string()).unwrap_or_default();
                warnings.push(format!("Step {index}: {error}"));
                step["error"] = error.into();
            }
        }
        steps.push(step);
    }
    let duration = if valid.iter().any(|it| it.skill.may_reload) { "may_include_reload" } else { "instant" };
    Ok(json!({
        "status": "plan", "totalSteps": entries.len(), "totalRisk": risk, "estimatedDuration": duration,
        "serverAvailability": "unaffected", "steps": steps, "dependencies": dependencies, "warnings": warnings, "files": files,
    }))
}
