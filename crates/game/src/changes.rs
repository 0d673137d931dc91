//! What differs between the active objects of two frames.

use serde_json::{Value as Json, json};

use crate::world::{World, cut};

/// Of each kind.
const MAX_LISTED: usize = 25;

pub fn between(before: &World, after: &World) -> Json {
    let is_in = |world: &World, id| world.place_of(id).is_some();
    let is_top = |world: &World, other: &World, at: usize| {
        world.parents[at].is_none_or(|parent| is_in(other, world.objects[parent].id))
    };
    // What came with its parent is listed if a player would use it or read it.
    let is_notable = |at: usize| match after.owners[at] {
        Some(owner) if owner == at => true,
        owner => after.text(at).is_some_and(|text| owner.is_none_or(|owner| after.text(owner) != Some(text))),
    };
    let new = after.selected().filter(|at| !is_in(before, after.objects[*at].id));
    let appeared: Vec<_> = new.filter(|at| is_top(after, before, *at) || is_notable(*at)).collect();
    let lost = before.selected().filter(|at| !is_in(after, before.objects[*at].id));
    let gone: Vec<_> = lost.filter(|at| is_top(before, after, *at)).collect();
    let kept = after.selected().filter_map(|now| Some((before.place_of(after.objects[now].id)?, now)));
    let changed: Vec<_> = kept.flat_map(|(then, now)| differences(before, then, after, now)).collect();

    let more: usize = [appeared.len(), gone.len(), changed.len()].iter().map(|it| it.saturating_sub(MAX_LISTED)).sum();
    let listed =
        |world: &World, places: &[usize]| Json::from_iter(places.iter().take(MAX_LISTED).map(|at| world.describe(*at)));
    let mut changes = json!({
        "appeared": listed(after, &appeared),
        "gone": listed(before, &gone),
        "changed": changed[..changed.len().min(MAX_LISTED)],
    });
    if before.scenes != after.scenes {
        changes["scenes"] = json!({"from": before.scenes, "to": after.scenes});
    }
    if more > 0 {
        changes["more"] = more.into();
    }
    changes
}

fn differences(before: &World, then: usize, after: &World, now: usize) -> Vec<Json> {
    let (old, new) = (&before.objects[then], &after.objects[now]);
    let mut found = Vec::new();
    let mut note = |what: &str, from: Json, to: Json| {
        found.push(json!({"id": new.id, "path": after.paths[now], "what": what, "from": from, "to": to}));
    };
    let texts = [
        ("text", &old.text, &new.text),
        ("texture", &old.texture, &new.texture),
        ("disabled", &old.disabled, &new.disabled),
    ];
    for (what, from, to) in texts.into_iter().filter(|(_, from, to)| from != to) {
        note(what, from.as_deref().map(cut).into(), to.as_deref().map(cut).into());
    }
    if old.value() != new.value() {
        note("value", old.value().clone(), new.value().clone());
    }
    // A move or a new name is told once, and not again for all that lies below.
    let parent = |world: &World, at: usize| world.parents[at].map(|parent| world.objects[parent].id);
    if old.name != new.name || parent(before, then) != parent(after, now) {
        note("path", before.paths[then].as_str().into(), after.paths[now].as_str().into());
    }
    found
}
