//! The routes under `/permission`. None of them loosens anything: that is asked of the person, in the panel.

use scenewright_engine::{AuditQuery, Code, Policy, SKILL_PREFIX, Standing};
use scenewright_skills::extended;
use serde_json::{Value as Json, json};

use crate::failure::{ErrorCode, Failure};
use crate::grants::ASK_FOR_PANEL;
use crate::strict_json::{self, Object, expect_only, field};
use crate::visit::Visit;
use crate::wire::{Answer, Query};

pub fn allowed_skills(policy: &Policy) -> Vec<&str> {
    policy.allowlist.iter().filter_map(|name| name.strip_prefix(SKILL_PREFIX)).collect()
}

fn parse(body: &[u8], keys: &[&str]) -> Answer<Object> {
    let body = strict_json::object(body).map_err(|failure| failure.status(400))?;
    expect_only(&body, keys).map(|()| body)
}

fn need<'a>(body: &'a Object, key: &str) -> Answer<&'a str> {
    match field(body, key) {
        Some(Json::String(text)) if !text.trim().is_empty() => Ok(text.trim()),
        None | Some(Json::String(_)) => Err(Failure::new(ErrorCode::MissingParam, format!("The body needs `{key}`."))),
        Some(_) => Err(Failure::new(ErrorCode::TypeMismatch, format!("`{key}` takes a string."))),
    }
    .map_err(|failure| failure.status(400))
}

impl Visit<'_> {
    pub fn permission_status(&self, query: &Query) -> Answer {
        let (policy, token) = (self.session.policy()?, query.text("token")?);
        let pending: Vec<_> = self.server.grants.open().iter().map(|pending| pending.to_json()).collect();
        let (focus, allowed) =
            (token.and_then(|token| pending.iter().find(|it| it["token"] == token)), allowed_skills(&policy));
        Ok(json!({
            "mode": policy.mode, "panelApprovalRequired": policy.panel_only, "allowlist": allowed, "granted": allowed,
            "pending": pending, "focus": focus,
            "counts": {"allowlist": allowed.len(), "granted": allowed.len(), "pending": pending.len()},
        }))
    }

    pub fn permission_grant(&self, body: &[u8]) -> Answer {
        let body = parse(body, &["skill", "token", "args"])?;
        let no_object = || Failure::new(ErrorCode::TypeMismatch, "`args` takes an object.").status(400);
        let args = field(&body, "args").map(|args| args.as_object().ok_or_else(no_object)).transpose()?;
        self.grant(need(&body, "skill")?, need(&body, "token")?, args)
    }

    pub fn permission_answer(&self, body: &[u8], is_yes: bool) -> Answer {
        let body = parse(body, &["token"])?;
        let (token, _turn) = (need(&body, "token")?, self.turn()?);
        let unknown = || Failure::new(ErrorCode::NotFound, "No request waits with this token.").with("ok", false);
        let pending = self.server.grants.find(token).ok_or_else(unknown)?;
        let over = |what: &str| {
            let message = format!("{what} POST /permission/grant gives the outcome.");
            Failure::new(ErrorCode::SemanticInvalid, message).with("ok", false).with("token", token)
        };
        match (is_yes, pending.standing()) {
            (true, Standing::Waiting) => return Err(pending.still_waits()),
            (true, Standing::Closed) => return Err(over("The panel has closed this request.")),
            (true, Standing::Running | Standing::Ran) => {}
            (false, Standing::Running | Standing::Ran) => {
                return Err(over("The person has approved it in the panel already."));
            }
            (false, Standing::Waiting | Standing::Closed) => {
                pending.decline()?;
                self.server.grants.remove(&pending);
            }
        }
        Ok(json!({"ok": true, "token": token}))
    }

    pub fn allowlist(&self) -> Answer {
        let policy = self.session.policy()?;
        Ok(json!({"allowlist": allowed_skills(&policy), "count": allowed_skills(&policy).len()}))
    }

    pub fn allowlist_add(&self, body: &[u8]) -> Answer {
        let (_, skill) = self.server.row(need(&parse(body, &["skill"])?, "skill")?).map_err(|it| it.status(400))?;
        let policy = self.session.policy()?;
        let allowed = allowed_skills(&policy);
        if allowed.contains(&skill.name) {
            return Ok(json!({"ok": true, "skill": skill.name, "added": false, "allowlistCount": allowed.len()}));
        }
        self.session.ask_to_allow(&format!("{SKILL_PREFIX}{}", skill.name)).map_err(|error| match error.code {
            Code::Limit => Failure::of(ErrorCode::QueueFull, &error),
            _ => error.into(),
        })?;
        let message = format!(
            "Only the person can add to the allowlist, so the panel now asks them. {ASK_FOR_PANEL} \
             GET /permission/allowlist shows when they have allowed it."
        );
        let failure =
            Failure::new(ErrorCode::GrantPendingApproval, message).with("ok", false).with("skill", skill.name);
        Err(failure.with("added", false).with("allowlistCount", allowed.len()))
    }

    /// Entries for operations are not the client's to see or to remove.
    pub fn allowlist_remove(&self, body: &[u8]) -> Answer {
        let body = parse(body, &["skill", "all"])?;
        let is_all = field(&body, "all").is_some_and(|all| *all == true);
        let only = (!is_all).then(|| need(&body, "skill")).transpose()?;
        let is_dropped = |skill: &str| only.is_none_or(|only| only.eq_ignore_ascii_case(skill));
        let mut policy = self.session.policy()?;
        let removed = allowed_skills(&policy).into_iter().filter(|skill| is_dropped(skill)).count();
        if removed > 0 {
            policy = self.session.disallow(|name| name.strip_prefix(SKILL_PREFIX).is_some_and(is_dropped))?;
        }
        Ok(
            json!({"ok": true, "removed": removed > 0, "revoked": removed, "allowlistCount": allowed_skills(&policy).len()}),
        )
    }

    pub fn audit(&self, query: &Query) -> Answer {
        let limit = query.count("limit", 100, 1..=1_000)?;
        let entries = self.session.audit(&AuditQuery { limit, ..AuditQuery::default() })?.entries;
        let entry = |entry: &scenewright_engine::AuditEntry| {
            let skill = entry.what.strip_prefix(SKILL_PREFIX).and_then(|what| what.split(' ').next());
            extended(json!({"ts": entry.time, "type": entry.kind, "skill": skill}), json!(entry))
        };
        let path = self.session.own_folder()?.join("audit");
        let listed: Json = entries.iter().map(entry).collect();
        Ok(json!({"count": entries.len(), "limit": limit, "entries": listed, "path": path.to_string_lossy()}))
    }
}
