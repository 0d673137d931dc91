//! `sceneDiff`: the net change of one plan or of several in a row.

use std::collections::BTreeMap;

use scenewright_engine::{Action, Planned, Session, Verb};
use scenewright_skills::{items, text};
use serde_json::{Value as Json, json};

const MAX_CHANGES: usize = 2_000;

/// A file, an object's path in it, and a component. An empty path stands for the file.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Target([String; 3]);

#[derive(Default)]
pub struct Diff {
    /// Each property, before and after.
    changed: BTreeMap<Target, BTreeMap<String, [Json; 2]>>,
    added: Vec<Target>,
    removed: Vec<Target>,
    has_plan: bool,
    is_limited: bool,
    error: Option<String>,
}

impl Target {
    fn of_file(path: &str) -> Self {
        Self([path.into(), String::new(), String::new()])
    }

    fn is_within(&self, other: &Self) -> bool {
        let ([file, object, component], [other_file, other_object, other_component]) = (&self.0, &other.0);
        let is_below =
            object.strip_prefix(&**other_object).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        file == other_file
            && if other_component.is_empty() {
                is_below
            } else {
                object == other_object && component == other_component
            }
    }

    fn to_json(&self) -> Json {
        let [file, object, component] = &self.0;
        let (path, plain) =
            if object.is_empty() { (&**file, "Asset") } else { (object.trim_start_matches('/'), "GameObject") };
        let kind = if component.is_empty() { plain } else { component };
        json!({"name": path.rsplit('/').next(), "type": kind, "path": path, "file": file})
    }
}

impl Diff {
    /// Before the plan is applied.
    pub fn of(session: &Session, plan: Option<&Planned>) -> Self {
        let Some(plan) = plan else { return Self::default() };
        let is_limited = plan.files_total > plan.files.len() || !plan.irreversible.is_empty();
        let mut diff = Self { has_plan: true, is_limited, ..Self::default() };
        let objects = session.object_changes(&plan.plan_id, Action::Apply, MAX_CHANGES);
        let objects = objects.map_err(|error| diff.error = Some(error.to_string())).unwrap_or_default();
        diff.is_limited |= objects["total"].as_u64().is_some_and(|total| total > MAX_CHANGES as u64);
        for row in items(&objects["changes"]) {
            let target = Target(["file", "object", "component"].map(|key| text(&row[key]).to_owned()));
            let values = [row["old"].clone(), row["new"].clone()];
            match text(&row["kind"]) {
                "added" => diff.added.push(target),
                "removed" => diff.removed.push(target),
                "set" | "file_added" | "file_deleted" | "file_moved" => {}
                kind => diff.change(target, row["property"].as_str().unwrap_or(kind).to_owned(), values),
            }
        }
        for file in plan.files.iter().filter(|file| !file.path.ends_with(".meta")) {
            let target = Target::of_file(&file.path);
            let is_described = items(&objects["changes"]).iter().any(|row| row["file"] == *file.path);
            match file.change {
                Verb::Created => diff.added.push(target),
                Verb::Deleted => diff.removed.push(target),
                Verb::Moved => diff.change(target, "path".into(), [json!(file.from), json!(file.path)]),
                Verb::Changed if !is_described => drop(diff.changed.entry(target).or_default()),
                Verb::Changed => {}
            }
        }
        diff
    }

    fn change(&mut self, target: Target, property: String, [before, after]: [Json; 2]) {
        let properties = self.changed.entry(target.clone()).or_default();
        match properties.remove(&property) {
            Some([first, _]) if first == after => {}
            earlier => drop(properties.insert(property, [earlier.map_or(before, |[first, _]| first), after])),
        }
        if properties.is_empty() {
            self.changed.remove(&target);
        }
    }

    pub fn then(&mut self, later: Self) {
        for (target, properties) in later.changed {
            if self.added.iter().any(|added| target.is_within(added)) {
                continue;
            }
            self.changed.entry(target.clone()).or_default();
            properties.into_iter().for_each(|(property, values)| self.change(target.clone(), property, values));
        }
        for target in later.removed {
            let was_added = self.added.iter().any(|added| target.is_within(added));
            self.added.retain(|added| !added.is_within(&target));
            self.changed.retain(|changed, _| !changed.is_within(&target));
            self.removed.extend((!was_added).then_some(target));
        }
        self.added.extend(later.added);
        (self.has_plan, self.is_limited) = (self.has_plan || later.has_plan, self.is_limited || later.is_limited);
        self.error = self.error.take().or(later.error);
    }

    /// Of changes that were all taken back.
    pub fn undone() -> Self {
        Self { has_plan: true, ..Self::default() }
    }

    pub fn to_json(&self) -> Json {
        if !self.has_plan {
            return json!({"note": "Nothing was written, so there is no diff."});
        }
        let changed = self.changed.iter().map(|(target, properties)| {
            let change = |(path, [before, after]): (&String, &[Json; 2])| json!({"path": path, "before": before, "after": after});
            json!({"target": target.to_json(), "changes": Json::from_iter(properties.iter().map(change)), "truncated": false})
        });
        let mut json = json!({
            "changed": Json::from_iter(changed), "added": Json::from_iter(self.added.iter().map(Target::to_json)),
            "removed": Json::from_iter(self.removed.iter().map(Target::to_json)), "captureLimited": self.is_limited,
        });
        self.error.iter().for_each(|error| json["error"] = error.as_str().into());
        json
    }
}
