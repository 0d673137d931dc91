//! A batch's dry run. Its steps run on one overlay, each seeing those before it, up to the first that waits for the apply.

use scenewright_skills::{Faults, Manner};
use serde_json::{Value as Json, json};

use super::references::{Results, with_references};
use super::steps::{Row, Step, Turn, into_object};
use crate::ask::Ask;
use crate::preview::{Findings, account, preview};
use crate::visit::{Ending, Visit};
use crate::wire::{Answer, Mode};

const UNCHECKED: &str = "Only its parameters were checked: its meaning depends on what earlier steps really do.";

struct Rehearsed {
    ask: Ask,
    faults: Faults,
    references: Vec<Json>,
    warnings: Vec<String>,
}

impl Visit<'_> {
    /// A reference that has no value yet is checked for its form, and its parameter is left out.
    fn rehearse_step(&self, step: &Step, index: usize, results: Results<'_>) -> Answer<Turn<Rehearsed>> {
        let (row, typed) = (self.server.row(&step.skill)?, step.args.clone()?);
        let (mut references, mut warnings, mut open) = (Vec::new(), Vec::new(), Vec::new());
        let mut fill = |name: &str, value: &Json| {
            with_references(value, index, &mut |reference| {
                references.push(json!({"param": name, "ref": reference.text, "structural": true}));
                Ok(reference.resolve(results).cloned().unwrap_or_else(|failure| {
                    warnings.push(format!("A reference has no value in a dry run. {}", failure.message()));
                    open.push(name.to_ascii_lowercase());
                    Json::Null
                }))
            })
        };
        let args = match &typed {
            Json::Object(fields) if !fields.contains_key("$ref") => {
                fields.iter().map(|(name, value)| Ok((name.clone(), fill(name, value)?))).collect::<Answer<_>>()?
            }
            Json::Object(_) => fill("(args)", &typed)?.as_object().cloned().unwrap_or_default(),
            _ => into_object(typed.clone())?,
        };
        let ask = Ask::new(row, args)?;
        let (request, mut faults) = match ask.check() {
            Ok(request) => (Some(request).filter(|_| open.is_empty()), Faults::default()),
            Err(faults) => (None, faults),
        };
        faults.missing.retain(|name| !open.iter().any(|open| open == "(args)" || open.eq_ignore_ascii_case(name)));
        Ok((Rehearsed { ask, faults, references, warnings }, request))
    }

    pub fn rehearse_batch(&self, steps: &[Step]) -> Answer {
        let turn = |index: usize, results: Results<'_>| match self.rehearse_step(&steps[index], index, results) {
            Ok((rehearsed, request)) => (Ok(rehearsed), request),
            Err(failure) => (Err(failure), None),
        };
        let manner = Manner { is_dry_run: true, goes_on: true };
        let row = Row { earlier: &[], total: steps.len(), max_calls: usize::MAX, manner };
        let (mut turns, prepared) =
            row.prepare((self.server, &self.session), &turn).map_err(|error| self.failure_of_batch(&error))?;
        let rest = turns.len()..steps.len();
        turns.extend(rest.map(|index| (turn(index, &|_| None).0, None)));

        let (time, mut follows_gap, mut writers) = (self.start.elapsed() / steps.len() as u32, false, Vec::new());
        let mut rows = Vec::new();
        for (index, ((rehearsed, place), step)) in turns.into_iter().zip(steps).enumerate() {
            let answer = rehearsed.map(|Rehearsed { ask, faults, references, mut warnings }| {
                let mut error = place.and_then(|place| prepared.results[place].as_ref().err());
                let is_gap = place.is_none() && faults.message().is_empty();
                warnings.extend(is_gap.then(|| UNCHECKED.to_owned()));
                // What it misses may be the work of a step that could not be rehearsed.
                warnings.extend(error.take_if(|_| follows_gap).map(ToString::to_string));
                follows_gap |= is_gap;
                writers.extend((!ask.skill().is_read()).then_some(ask.skill().name));
                let mut preview =
                    preview(&ask, Mode::DryRun, Findings { faults, error, warnings, ..Findings::default() });
                if !references.is_empty() {
                    preview["refsValidated"] = references.into();
                }
                preview
            });
            let args = step.args.as_ref().ok().and_then(Json::as_object).cloned().unwrap_or_default();
            let (skill, mode) = (&*step.skill, Mode::DryRun);
            self.note(Ending { skill, args: &args, mode, answer: answer.as_ref(), is_rolled_back: false, time });
            rows.push(match answer {
                Ok(preview) if preview["valid"] == false => {
                    json!({"index": index, "skill": skill, "status": "error", "error": preview})
                }
                answer => super::row(index, skill, &answer),
            });
        }
        let failed = rows.iter().filter(|row| row["status"] == "error").count();
        let plan = prepared.plan.as_ref().map(|plan| account(plan, self.foresees_question(&writers, plan.risk)));
        Ok(json!({
            "status": if failed == 0 { "completed" } else { "partial" }, "dryRun": true, "executed": rows.len() - failed,
            "failed": failed, "results": rows, "plan": plan,
        }))
    }
}
