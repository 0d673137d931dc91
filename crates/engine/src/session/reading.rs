//! A read that answers at once, from the files or from the editor.

use scenewright_files::{AssetPath, Result};
use scenewright_live::{Handler, LiveStep, Run};
use scenewright_ops::{Info, REPLY_BYTES, Report, Step};
use scenewright_project::{Progress, Project};
use serde_json::{Value as Json, json};

use super::escape::shorten;
use super::glance::{Glance, Open};
use super::memory::Answer;
use super::request::RequestedStep;
use super::{Called, Session, defaults, hazards, refs, run_on_files, without_panic};
use crate::entry::Runner;

impl Session {
    pub(super) fn read(&self, step: &RequestedStep, progress: Progress<'_>) -> Result<Called> {
        let step = RequestedStep { args: refs::resolve(&step.args, &[], &mut 0)?, ..step.clone() };
        self.expect_unplanned_allowed(step.form, &step.args)?;
        if let Some(plan_id) = step.pictured_plan() {
            return self.picture_plan(Some(plan_id), step.args.clone(), progress);
        }
        match step.form.runner {
            Runner::Files(_) => self.workspace.read(|| self.read_files(&step, progress)),
            // It takes no lock, so that it also answers while another command waits for a compile.
            Runner::Editor(handler) => without_panic(|| self.read_editor(handler, &step)),
            Runner::Game(row) => without_panic(|| self.play_one(row, step.form.checked(step.args)?, progress)),
        }
    }

    fn read_files(&self, step: &RequestedStep, progress: Progress<'_>) -> Result<Called> {
        let glance = Glance::new(self.editors.as_ref());
        let ask = |project: &mut Project| {
            let RequestedStep { form, args, .. } = defaults::fill(step, &glance, None, false, project)?;
            let reading = Step { progress, compiler: &self.compiler, ..Step::new(project) };
            let (json, report) = run_on_files(form, args, reading).map_err(|error| match glance.check() {
                Err(cause) => error.next_step(format!("Unsaved changes were not seen. {}", cause.message)),
                Ok(()) => error,
            })?;
            Ok(Answer { json, report, read: project.files().serialized_assets_read() })
        };
        let (files, Info { tool, op, .. }) = (self.files(&glance)?.for_reading(), step.form.info);
        let Answer { json: mut answer, report, read } =
            match self.memory.as_ref().filter(|_| goes_by_files_alone(step, &glance)) {
                Some(memory) => memory.answer(format!("{tool} {op} {}", step.args), files, ask)?,
                None => {
                    let mut project = Project::new(files);
                    let answer = ask(&mut project)?;
                    if step.form.scans() {
                        // Freeing a whole project takes long enough to notice, and the answer need not wait for it.
                        drop(std::thread::Builder::new().spawn(move || drop(project)));
                    }
                    answer
                }
            };
        // Scripts read the settings only for their symbols.
        if tool != "unity_script" && answer.is_object() {
            mark_unsaved(&mut answer, &read, &glance);
        }
        Ok(match report {
            Report { is_negative: true, .. } => Called::Negative(answer),
            Report { images, .. } if !images.is_empty() => Called::Pictured(answer, images),
            _ => Called::Answer(answer),
        })
    }

    fn read_editor(&self, handler: &dyn Handler, step: &RequestedStep) -> Result<Called> {
        let (editors, mut project, mut outlook) = (self.editors()?, Project::open(self.root())?, None);
        let RequestedStep { form, args, .. } =
            defaults::fill(step, &Glance::new(Some(editors)), None, false, &project)?;
        let task =
            handler.plan(form.checked(args)?, &mut LiveStep::new(Step::new(&mut project), editors, &mut outlook))?;
        let mut run = Run::new(self.root(), editors, None);
        let mut answer = handler.perform(task, &mut run)?;
        // Whoever gives a limit has chosen the size.
        if step.args["limit"].is_null() {
            answer = capped(answer, REPLY_BYTES * 3 / 2);
        }
        if answer.is_object() && !run.notes.is_empty() {
            answer["notes"] = run.notes.into();
        }
        Ok(if run.images.is_empty() { Called::Answer(answer) } else { Called::Pictured(answer, run.images) })
    }
}

/// Whether this is a read of the whole project to which the editor adds nothing: no argument, and no unsaved scene.
fn goes_by_files_alone(step: &RequestedStep, glance: &Glance) -> bool {
    let adds_nothing = |open: &Open| open.unsaved_scenes().next().is_none() && !defaults::asks_editor(step);
    step.form.scans() && glance.open().is_ok_and(|open| open.is_none_or(adds_nothing))
}

/// The last resort for an answer that has no list to page.
pub(super) fn capped(answer: Json, max_bytes: usize) -> Json {
    let text = answer.to_string();
    if text.len() <= max_bytes {
        return answer;
    }
    json!({"truncated": true, "bytes": text.len(), "start": shorten(&text, max_bytes / 2)})
}

/// Says which of the files that were read differ in the editor, and whether the answer shows that.
fn mark_unsaved(answer: &mut Json, read: &[AssetPath], glance: &Glance) {
    let read: Vec<_> = read.iter().map(AssetPath::as_str).collect();
    if read.is_empty() && glance.check().is_ok() {
        return;
    }
    let shown: Vec<_> = read.iter().copied().filter(|path| glance.has_copy(path)).collect();
    if !shown.is_empty() {
        answer["unsaved"] = shown.into();
    }
    let warnings = not_shown(&read, glance)
        .unwrap_or_else(|error| vec![format!("This is from the saved files. {}", error.message)]);
    if !warnings.is_empty() {
        let earlier = answer["warnings"].as_array().cloned().unwrap_or_default();
        answer["warnings"] = warnings.into_iter().map(Json::from).chain(earlier).collect();
    }
}

fn not_shown(read: &[&str], glance: &Glance) -> Result<Vec<String>> {
    const LIVE: &str = "This is from its file; `live: true` reads the editor.";
    let Some(open) = glance.open()? else { return Ok(Vec::new()) };
    glance.check()?;
    let playing = open.situation.scenes.iter().filter(|scene| open.situation.playing && read.contains(&&*scene.path));
    let mut warnings: Vec<_> = playing.map(|scene| format!("{} is being played. {LIVE}", scene.path)).collect();
    // A scene's own reads would otherwise run C# each time, for the prefabs and settings behind it.
    if !read.iter().any(|path| hazards::is_scene_or_source(path)) {
        let unsaved = glance.unsaved_assets()?.into_iter().flatten().filter(|path| read.contains(&path.as_str()));
        warnings.extend(unsaved.map(|path| format!("{path} has unsaved changes in the editor. {LIVE}")));
    }
    Ok(warnings)
}
