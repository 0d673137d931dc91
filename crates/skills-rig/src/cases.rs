//! The table that calls each skill once, and what is checked of every call.

use std::panic::{AssertUnwindSafe, catch_unwind};

use scenewright_skills::{Module, Skill};
use serde_json::Value as Json;

use crate::Rig;

pub struct Case {
    skill: &'static str,
    args: Json,
    prepare: fn(&Rig),
    /// Gets the result, and looks for the effect in the files or on the wire.
    check: fn(&Rig, &Json),
    has_editor: bool,
}

pub fn case(skill: &'static str, args: Json, check: fn(&Rig, &Json)) -> Case {
    Case { skill, args, prepare: |_| (), check, has_editor: false }
}

impl Case {
    /// Runs before the call. An argument that is the text `$key` then gets that key of the last call's result.
    pub fn after(self, prepare: fn(&Rig)) -> Self {
        Self { prepare, ..self }
    }

    /// For a skill that needs no editor, and does more with one.
    pub fn with_editor(self) -> Self {
        Self { has_editor: true, ..self }
    }

    fn run(&self, skill: &Skill, fixture: &Rig, families: &[&'static [Module]], written: &Rig) {
        let has_editor = self.has_editor || skill.needs_editor;
        let rig = if has_editor { fixture.copy(families).linked() } else { fixture.copy(families) };
        (self.prepare)(&rig);
        let (before, applied) = (rig.tree(), rig.host.applied().len());
        let result = rig.call(self.skill, rig.filled(&self.args));
        let has_asked = rig.last.borrow().1;
        assert!(!has_asked || skill.is_risky, "the gate asked, and the row does not say that it is risky");
        let absent: Vec<_> = skill.outputs.split_whitespace().filter(|key| result.get(key).is_none()).collect();
        assert!(absent.is_empty() && !skill.outputs.is_empty(), "the row's outputs {absent:?} are not in {result}");
        let (after, own_plans) = (rig.tree(), rig.host.applied().split_off(applied));
        assert!(!skill.is_read() || after == before, "a read changed a file");
        let plans_so_far = rig.host.applied().len();
        (self.check)(&rig, &result);
        for (path, bytes) in after.iter().filter(|(path, bytes)| before.get(*path) != Some(bytes)) {
            bytes.iter().for_each(|bytes| written.put(std::path::Path::new(self.skill).join(path), bytes));
        }
        if !has_editor
            && after != before
            && !own_plans.is_empty()
            && rig.tree() == after
            && rig.host.applied().len() == plans_so_far
        {
            own_plans.iter().rev().for_each(|plan| rig.undo(&plan.plan_id));
            assert!(rig.tree() == before, "the undo left other bytes");
        }
    }
}

/// Runs each case on its own copy of `fixture`. Every skill of `module` must have one. A read must change no file, and a
/// write on files must undo to the same bytes. `SCENEWRIGHT_SKILL` runs only the cases whose skill holds its text.
pub fn check_all(families: &[&'static [Module]], module: &str, fixture: &Rig, cases: &[Case]) {
    let skills = || families.iter().copied().flatten().filter(|it| it.name == module).flat_map(|it| it.skills);
    let untested: Vec<_> = skills().map(|it| it.name).filter(|name| cases.iter().all(|it| it.skill != *name)).collect();
    let (only, written) = (std::env::var("SCENEWRIGHT_SKILL").unwrap_or_default(), fixture.copy(families));
    let fails = |case: &&Case| {
        let skill =
            skills().find(|it| it.name == case.skill).unwrap_or_else(|| panic!("{module} has no {}", case.skill));
        let failed = catch_unwind(AssertUnwindSafe(|| case.run(skill, fixture, families, &written))).is_err();
        failed.then(|| eprintln!("That was {} {}\n", case.skill, case.args)).is_some()
    };
    let failed: Vec<_> =
        cases.iter().filter(|case| case.skill.contains(&only)).filter(fails).map(|it| it.skill).collect();
    assert!(failed.is_empty() && untested.is_empty(), "failed: {failed:?}; with no case: {untested:?}");
    written.verify();
}

/// `found` has every key of `wanted`, at any depth. Lists must be as long as each other, and numbers nearly equal.
#[track_caller]
pub fn assert_holds(found: &Json, wanted: Json) {
    fn holds(found: &Json, wanted: &Json) -> bool {
        match (found, wanted) {
            (Json::Object(found), Json::Object(wanted)) => {
                wanted.iter().all(|(key, wanted)| found.get(key).is_some_and(|found| holds(found, wanted)))
            }
            (Json::Array(found), Json::Array(wanted)) => {
                found.len() == wanted.len() && found.iter().zip(wanted).all(|(found, wanted)| holds(found, wanted))
            }
            _ => found.as_f64().zip(wanted.as_f64()).map_or(found == wanted, |(one, other)| (one - other).abs() < 1e-4),
        }
    }
    assert!(holds(found, &wanted), "wanted {wanted}\n found {found}");
}

/// One key of each row.
#[track_caller]
pub fn column(rows: &Json, key: &str) -> Json {
    rows.as_array().unwrap_or_else(|| panic!("no list: {rows}")).iter().map(|row| row[key].clone()).collect()
}
