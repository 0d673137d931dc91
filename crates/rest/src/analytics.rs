//! `/analytics`, worked out from the audit log, which stays on the machine.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use jiff::{SignedDuration, Timestamp};
use scenewright_engine::{AuditEntry, AuditQuery, MAX_AUDIT_ENTRIES, SKILL_PREFIX};
use serde_json::{Value as Json, json};

use crate::Server;
use crate::failure::{ErrorCode, Failure};
use crate::visit::TRANSPORT;
use crate::wire::{Answer, Query};

const LISTED: usize = 10;
/// Fewer calls say nothing about a skill.
const MIN_CALLS: u32 = 5;

/// Since the server started: each skill's valid calls, and those of them that failed.
#[derive(Default)]
pub struct Records(HashMap<&'static str, (u32, u32)>);

struct Call<'a> {
    entry: &'a AuditEntry,
    skill: &'a str,
    mode: &'a str,
    error: Option<&'a str>,
}

impl Records {
    pub fn count(&mut self, skill: &'static str, has_failed: bool) {
        let (calls, failures) = self.0.entry(skill).or_default();
        (*calls, *failures) = (calls.saturating_add(1), failures.saturating_add(has_failed.into()));
    }

    /// What `recommend` takes off: a point for each quarter of its calls that failed, and 3 at most.
    pub fn penalty(&self, skill: &str) -> f64 {
        let record = self.0.get(skill).filter(|(calls, _)| *calls >= MIN_CALLS);
        record.map_or(0.0, |(calls, failures)| (4.0 * f64::from(*failures) / f64::from(*calls)).floor().min(3.0))
    }
}

impl<'a> Call<'a> {
    fn of(entry: &'a AuditEntry) -> Option<Self> {
        let what = entry.what.strip_prefix(SKILL_PREFIX).filter(|_| entry.caller.transport == TRANSPORT)?;
        let (skill, mode) = what.split_once(' ').unwrap_or((what, "execute"));
        Some(Self { entry, skill, mode, error: entry.detail.as_ref().and_then(|detail| detail.split(':').next()) })
    }
}

/// The largest group first.
fn grouped<'c, 'a>(calls: &[&'c Call<'a>], key: fn(&Call<'a>) -> Option<&'a str>) -> Vec<(&'a str, Vec<&'c Call<'a>>)> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for call in calls {
        key(call).into_iter().for_each(|key| groups.entry(key).or_default().push(*call));
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, calls)| Reverse(calls.len()));
    groups
}

fn rate(part: usize, whole: usize) -> f64 {
    (part as f64 / whole.max(1) as f64 * 1e4).round() / 1e4
}

impl Server {
    pub(crate) fn analytics(&self, query: &Query) -> Answer {
        let window = query.text("window")?.unwrap_or("24h").to_ascii_lowercase();
        let hours = match &*window {
            "1h" => Some(1),
            "24h" => Some(24),
            "7d" => Some(7 * 24),
            "all" => None,
            _ => return Err(Failure::new(ErrorCode::SemanticInvalid, "`window` takes 1h, 24h, 7d or all.").status(400)),
        };
        let start = hours.map(|hours| format!("{:.6}", Timestamp::now() - SignedDuration::from_hours(hours)));
        let start = start.unwrap_or_default();
        let entries = self.session.audit(&AuditQuery { limit: MAX_AUDIT_ENTRIES, ..AuditQuery::default() })?.entries;
        let calls: Vec<_> = entries.iter().filter(|entry| entry.time >= start).filter_map(Call::of).collect();
        let calls: Vec<_> = calls.iter().collect();
        let failed: Vec<_> = calls.iter().filter(|call| call.error.is_some()).collect();

        let figures = |(skill, calls): (&str, Vec<&Call<'_>>)| {
            let errors = calls.iter().filter(|call| call.error.is_some()).count();
            let times = || calls.iter().filter_map(|call| call.entry.ms);
            json!({
                "skill": skill, "calls": calls.len(), "errors": errors, "errorRate": rate(errors, calls.len()),
                "avgMs": times().sum::<u64>() / calls.len() as u64, "maxMs": times().max(),
            })
        };
        let skills: Vec<_> = grouped(&calls, |call| Some(call.skill)).into_iter().map(figures).collect();
        let highest = |key: &str, min_calls: u32| -> Json {
            let figure = |skill: &Json, key: &str| skill[key].as_f64().unwrap_or_default();
            let counts = |skill: &&Json| figure(skill, "calls") >= min_calls.into() && figure(skill, key) > 0.0;
            let mut chosen: Vec<_> = skills.iter().filter(counts).collect();
            chosen.sort_by(|one, other| figure(other, key).total_cmp(&figure(one, key)));
            chosen.into_iter().take(LISTED).cloned().collect()
        };
        let codes = grouped(&calls, |call| call.error).into_iter().map(|(code, calls)| {
            let skills = grouped(&calls, |call| Some(call.skill)).into_iter().take(3).map(|(skill, _)| skill);
            json!({"code": code, "count": calls.len(), "topSkills": Json::from_iter(skills)})
        });
        let modes = grouped(&calls, |call| Some(call.mode)).into_iter().map(|(mode, calls)| (mode, calls.len()));
        let agents = grouped(&calls, |call| Some(&call.entry.caller.name)).into_iter();
        let recent = failed.iter().rev().take(LISTED);
        Ok(json!({
            "status": "ok", "window": window, "telemetryEnabled": true,
            "truncated": entries.len() == MAX_AUDIT_ENTRIES && entries[0].time >= start,
            "summary": {
                "totalCalls": calls.len(), "okCalls": calls.len() - failed.len(), "errorCalls": failed.len(),
                "errorRate": rate(failed.len(), calls.len()), "uniqueSkills": skills.len(),
                "firstTs": calls.first().map(|call| &call.entry.time), "lastTs": calls.last().map(|call| &call.entry.time),
            },
            "topSkills": highest("calls", 1), "errorCodes": Json::from_iter(codes),
            "errorProneSkills": highest("errorRate", MIN_CALLS), "slowestSkills": highest("avgMs", 1),
            "byMode": Json::from_iter(modes),
            "byAgent": Json::from_iter(agents.map(|(agent, calls)| json!({"agent": agent, "calls": calls.len()}))),
            "recentErrors": Json::from_iter(
                recent.map(|it| json!({"ts": it.entry.time, "skill": it.skill, "errorCode": it.error, "mode": it.mode}))
            ),
        }))
    }
}
