//! Whether the packages are the versions that are asked for.

use scenewright_engine::OwnPackage;
use scenewright_files::{Files, Result, mask_url};
use serde_json::Value as Json;

use super::{Note, Status, or_ok};
use crate::Setup;
use crate::editor_package::{self, read_json};

const MANIFEST: &str = "Packages/manifest.json";
const MAX_NAMED: usize = 8;

pub(super) fn versions(_: &Setup, files: &Files) -> Vec<Note> {
    let faults = [locked(files), of_vrchat(files)].into_iter();
    let faults = faults.filter_map(|fault| fault.unwrap_or_else(|error| Some(Note::of(Status::Error, &error))));
    let mut notes = or_ok(faults.collect(), "No lock file disagrees with its manifest.");
    notes.extend(editor_package::version(files).map(|version| match version.as_str() {
        editor_package::VERSION => Note::ok(format!("The editor package is {version}.")),
        _ => Note::new(
            Status::Warning,
            format!(
                "The editor package is {}; Scenewright is tested with {}.",
                mask_url(&version),
                editor_package::VERSION
            ),
            "Run `scenewright setup --editor-package`, or replace a copy that is in the project.",
        ),
    }));
    notes.extend(own(files));
    notes
}

fn own(files: &Files) -> Option<Note> {
    const UPDATE: &str = "Run `scenewright setup --unity-package`.";
    let package = match OwnPackage::of(files) {
        Ok(package) => package?,
        Err(error) => return Some(Note::of(Status::Error, &error)),
    };
    let this = format!("Scenewright's package is {}", package.version.as_deref().unwrap_or("of no known version"));
    Some(match some(package.changed.iter().map(ToString::to_string)).filter(|_| package.is_embedded) {
        Some(changed) => Note::new(
            Status::Warning,
            format!("{this}, and has changes in {changed}."),
            format!("{UPDATE} It replaces them only with --discard-changes."),
        ),
        None if package.is_current() => Note::ok(format!("{this}.")),
        None => Note::new(
            Status::Warning,
            format!("{this}, and differs from this release's."),
            if package.is_embedded { UPDATE } else { "Name this release in Packages/manifest.json." },
        ),
    })
}

/// `file:` packages that are not where the manifest says.
pub(super) fn lost(files: &Files) -> Option<Note> {
    let manifest = read_json(files, MANIFEST).ok()??;
    let lost = entries(&manifest["dependencies"]).filter_map(|(name, source)| {
        let place = source.as_str()?.strip_prefix("file:").filter(|place| !place.starts_with("//"))?;
        let is_there =
            files.packages().any(|it| it.name == *name) || files.root().join("Packages").join(place).exists();
        (!is_there).then(|| format!("{name} at {place}"))
    });
    let fix = "Put the package there, or correct its path in Packages/manifest.json.";
    Some(Note::new(Status::Error, format!("A package is not where the manifest says: {}.", some(lost)?), fix))
}

fn locked(files: &Files) -> Result<Option<Note>> {
    let (manifest, lock) = (read_json(files, MANIFEST)?, read_json(files, "Packages/packages-lock.json")?);
    let Some((manifest, lock)) = manifest.zip(lock) else { return Ok(None) };
    let behind = entries(&manifest["dependencies"]).filter_map(|(name, asked)| {
        let locked = &lock["dependencies"][name];
        // Unity takes an embedded copy, or the newer version that another package or the editor itself needs.
        let is_settled = locked["version"] == *asked
            || matches!(locked["source"].as_str(), Some("embedded" | "builtin"))
            || numbers(&locked["version"]).zip(numbers(asked)).is_some_and(|(locked, asked)| locked > asked);
        (!is_settled).then(|| name.clone())
    });
    let fix = "Open the project in Unity, which resolves them.";
    Ok(some(behind).map(|all| Note::new(Status::Warning, format!("packages-lock.json is behind for {all}."), fix)))
}

fn of_vrchat(files: &Files) -> Result<Option<Note>> {
    let Some(manifest) = read_json(files, "Packages/vpm-manifest.json")? else { return Ok(None) };
    let wrong = entries(&manifest["locked"]).filter_map(|(name, locked)| {
        let own = read_json(files, &format!("Packages/{name}/package.json")).ok().flatten().unwrap_or_default();
        let (wanted, found) = (locked["version"].as_str()?, own["version"].as_str().unwrap_or("absent"));
        (wanted != found).then(|| format!("{name} {wanted} is {found}"))
    });
    let fix = "Resolve the project in the VRChat Creator Companion or ALCOM.";
    Ok(some(wrong).map(|all| Note::new(Status::Warning, format!("Of vpm-manifest.json's packages, {all}."), fix)))
}

fn entries(map: &Json) -> impl Iterator<Item = (&String, &Json)> {
    map.as_object().into_iter().flatten()
}

fn numbers(version: &Json) -> Option<Vec<u64>> {
    version.as_str()?.split('-').next()?.split('.').map(|part| part.parse().ok()).collect()
}

fn some(items: impl Iterator<Item = String>) -> Option<String> {
    let all: Vec<_> = items.collect();
    let more = if all.len() > MAX_NAMED { format!(", and {} more", all.len() - MAX_NAMED) } else { String::new() };
    (!all.is_empty()).then(|| all[..all.len().min(MAX_NAMED)].join(", ") + &more)
}
