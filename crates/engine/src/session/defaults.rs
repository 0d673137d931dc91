//! The arguments that the editor supplies: its open scene, and its selection.

use scenewright_editor::Situation;
use scenewright_editor::pieces::{self, Selected};
use scenewright_files::{Code, Error, Result};
use scenewright_plan::name_some;
use scenewright_project::Project;
use serde_json::{Value as Json, json};

use super::glance::Glance;
use super::request::RequestedStep;

const SELECTION: &str = "@selection";
const OBJECT_ARGUMENTS: [&str; 2] = ["object", "parent"];

/// The step with those filled in. `foreseen` is the editor as earlier steps will leave it, if they changed that.
/// With `is_reopened`, they may have given its objects new instance ids.
pub(super) fn fill(
    step: &RequestedStep,
    glance: &Glance,
    foreseen: Option<&Situation>,
    is_reopened: bool,
    project: &Project,
) -> Result<RequestedStep> {
    let mut step = step.clone();
    if step.args.is_null() {
        step.args = json!({});
    }
    for name in OBJECT_ARGUMENTS {
        if step.args[name] == SELECTION {
            let selected = selected(glance)?;
            let path = format!("/{}", selected.names.join("/"));
            let typed = match step.is_on_files() {
                true => in_file(&selected, &mut step.args, project)?,
                false if is_reopened => path.clone(),
                false => selected.instance_id.to_string(),
            };
            let id = if typed == path { String::new() } else { format!(", with the id {typed}") };
            step.note = Some(format!("The selection is {path}{id}."));
            step.args[name] = typed.into();
        }
    }
    if step.args.is_object()
        && step.args["file"].is_null()
        && step.form.defaults_to_open_scene()
        && let Some(open) = glance.open()?
    {
        step.args["file"] = open_file(foreseen.unwrap_or(&open.situation))?.into();
    }
    Ok(step)
}

/// Whether [`fill`] would take an argument from the editor.
pub(super) fn asks_editor(step: &RequestedStep) -> bool {
    OBJECT_ARGUMENTS.iter().any(|name| step.args[name] == SELECTION)
        || (step.args["file"].is_null() && step.form.defaults_to_open_scene())
}

fn open_file(situation: &Situation) -> Result<&str> {
    let prefab = situation.prefab.as_ref().map(|prefab| &*prefab.path);
    prefab.or(situation.active_scene().map(|scene| &*scene.path)).filter(|path| !path.is_empty()).ok_or_else(untitled)
}

fn untitled() -> Error {
    Error::invalid("The editor's open scene has never been saved, so it has no file.")
        .next_step("Name a `file`, save the scene with `unity_scene save`, or pass `live: true`.")
}

fn selected(glance: &Glance) -> Result<Selected> {
    let no_editor =
        || Error::needs_editor(format!("`{SELECTION}` is the editor's selection, and no editor is linked."));
    let mut all = pieces::selection(&glance.open()?.ok_or_else(no_editor)?.editor)?;
    all.retain(|selected| !selected.names.is_empty());
    let paths: Vec<_> = all.iter().map(|selected| format!("/{}", selected.names.join("/"))).collect();
    match all.pop() {
        Some(only) if all.is_empty() => Ok(only),
        Some(_) => Err(Error::new(Code::Ambiguous, format!("Several objects are selected: {}.", name_some(&paths)))
            .next_step("Select one, or make a step for each.")),
        None => {
            Err(Error::not_found("No object is selected in the editor.").next_step("Select one, or give its path."))
        }
    }
}

/// The object's id in its file, which becomes the step's `file`.
pub(super) fn in_file(selected: &Selected, args: &mut Json, project: &Project) -> Result<String> {
    if selected.file.is_empty() {
        return Err(untitled());
    }
    let file = project.objects_at(&selected.file)?;
    match args["file"].as_str() {
        Some(typed) if project.files().existing(typed)? != *file.path() => {
            let message = format!("The selected object is in {}, not in {typed}.", file.path());
            return Err(Error::invalid(message).next_step("Leave `file` out."));
        }
        _ => args["file"] = file.path().as_str().into(),
    }
    let mut found = None;
    for (name, index) in selected.names.iter().zip(&selected.indexes) {
        let children = file.children(found);
        let namesakes: Vec<_> = children.iter().copied().filter(|child| file.name(*child) == *name).collect();
        let in_place = children.get(*index).copied().filter(|child| namesakes.contains(child));
        found = Some(in_place.or(namesakes.first().copied().filter(|_| namesakes.len() == 1)).ok_or_else(|| {
            Error::not_found(format!("The selected object /{} is not in {}.", selected.names.join("/"), file.path()))
                .next_step("If it exists only in play mode or inside a model, pass `live: true`.")
        })?);
    }
    Ok(found.map(|object| object.to_string()).unwrap_or_default())
}
