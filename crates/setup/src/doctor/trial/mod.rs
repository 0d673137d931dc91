//! `doctor --editor`: runs each path to the editor and the game in a scratch folder, and takes that away again.

mod editor;
mod game;
mod privacy;
mod scratch;

use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use scenewright_editor::pieces::Selected;
use scenewright_editor::{Situation, compile};
use scenewright_engine::{
    ApplyOptions, CompilerChoice, Gated, Outcome, Progress, Reply, Session, Status as Ended, Verdict,
};
use scenewright_files::{Code, Error, Files, Result};
use scenewright_link::{Editor, Editors, Settings};
use serde_json::{Value as Json, json};

use super::{Check, Diagnosis, Status};
use crate::Machine;

/// What the person agrees to.
pub const WARNING: &str = "This makes Assets/ScenewrightDoctor with a scene and scripts, one of them editor code. It closes \
    your scenes, adds a tag, compiles several times and enters play mode. Then it takes all of that back. It takes a few \
    minutes: keep Unity in front, and do not work in it meanwhile.";

const CLIENT: &str = "doctor";
/// For an editor that imports, compiles or reloads.
const PATIENCE: Duration = Duration::from_secs(300);
const MAX_BUSY_REFUSALS: usize = 10;

/// One path. It gives what it measured.
struct Probe {
    name: &'static str,
    needs: &'static [Need],
    run: fn(&mut Trial<'_>) -> Result<String>,
}

#[derive(Clone, Copy)]
enum Need {
    /// An earlier path that must have worked.
    Path(&'static str),
    OwnPackage,
    Bridge,
    /// A package of Unity's.
    Package(&'static str),
    InputSystem,
}

struct Trial<'a> {
    session: Session,
    editors: Editors,
    progress: Progress<'a>,
    /// What the person had open, from just before the first change.
    before: Option<(Situation, Vec<Selected>)>,
    /// The plan that added the tag, until it is undone.
    tagging: Option<String>,
}

/// The caller has the person's yes to [`WARNING`].
pub fn run(start: &Path, machine: &Machine, progress: Progress<'_>) -> Result<Reply> {
    let root = Files::find_root(start)?;
    let home = machine.home.as_deref().ok_or_else(|| {
        Error::needs_editor("This user has no folder for the link to the editor.").next_step("Set SCENEWRIGHT_HOME.")
    })?;
    // Only Unity's own compile is to judge the scripts.
    let session = Session::new(root.clone(), CLIENT)?.with_compiler(CompilerChoice::NONE.clone());
    session.expect_changes_allowed("doctor --editor")?;
    let editors = Editors::new(Settings::of_machine(home)?, root.clone());
    let probes: Vec<_> = [editor::PROBES, game::PROBES, scratch::CLEAN_UP].into_iter().flatten().collect();
    let at = Cell::new(0);
    let tell = |_, _, work: &str| progress(at.get(), probes.len(), &format!("{}: {work}", probes[at.get()].name));
    let mut trial = Trial { session, editors, progress: &tell, before: None, tagging: None };
    let mut checks: Vec<Check> = Vec::new();
    for (index, probe) in probes.iter().enumerate() {
        at.set(index);
        progress(index, probes.len(), probe.name);
        let lacking = probe.needs.iter().find_map(|need| trial.lacks(*need, &checks));
        let (status, message, fix) = match lacking.map_or_else(|| Ok((probe.run)(&mut trial)), Err) {
            Ok(Ok(measured)) => (Status::Ok, measured, None),
            Ok(Err(error)) => {
                let fix = error.next_step.clone().unwrap_or_else(|| "Send us this report.".into());
                (Status::Error, error.message.clone(), Some(fix))
            }
            Err((cause, fix)) => (Status::NotRun, cause, Some(fix.to_owned())),
        };
        let private = |text: String| privacy::without_private(&text, &root, machine);
        checks.push(Check { name: probe.name, status, message: private(message), fix: fix.map(private) });
    }
    Ok(Diagnosis(checks).into())
}

impl Trial<'_> {
    /// Why a path cannot run, and what would let it.
    fn lacks(&self, need: Need, checks: &[Check]) -> Option<(String, &'static str)> {
        let (is_met, what, fix) = match need {
            Need::Path(name) => {
                let has_worked = checks.iter().any(|check| check.name == name && check.status == Status::Ok);
                (has_worked, format!("`{name}`"), "See that line.")
            }
            Need::OwnPackage => {
                (self.has_own_package(), "Scenewright's package".into(), "Run `scenewright setup --unity-package`.")
            }
            Need::Bridge => {
                let has_bridge = self.editor().is_ok_and(|editor| editor.has_bridge());
                (has_bridge, "MCP for Unity".into(), "Run `scenewright setup --editor-package`.")
            }
            Need::Package(name) => (self.has_package(name), name.into(), "Add that package, if the game uses it."),
            Need::InputSystem => {
                let has_devices =
                    self.read("unity_game", "state", json!({})).is_ok_and(|state| state["devices"] == true);
                (has_devices, "the Input System".into(), "Switch it on, if the game uses it.")
            }
        };
        (!is_met).then(|| (format!("It needs {what}."), fix))
    }

    fn editor(&self) -> Result<Editor> {
        Ok(self.editors.active()?.patient(PATIENCE, Arc::new(|_| ())))
    }

    fn has_own_package(&self) -> bool {
        self.editor().is_ok_and(|editor| editor.package().is_some())
    }

    fn has_package(&self, name: &str) -> bool {
        let Ok(files) = Files::open(self.session.root()) else { return false };
        ["Packages/manifest.json", "Packages/packages-lock.json"].iter().any(|file| {
            let json = crate::editor_package::read_json(&files, file).ok().flatten().unwrap_or_default();
            !json["dependencies"][name].is_null()
        })
    }

    fn situation(&self) -> Result<Situation> {
        Situation::of(&self.editor()?)
    }

    fn call(&self, tool: &str, op: &str, args: Json) -> Result<Reply> {
        let reply = Reply::from(self.patiently(|| self.session.call(tool, op, args.clone(), &|_, _, _| ()))?);
        if reply.verdict == Verdict::Done {
            return Ok(reply);
        }
        let unexplained =
            || Error::new(Code::NotDone, format!("`{tool} {op}` answered {:.600}", reply.json.to_string()));
        Err(serde_json::from_value(reply.json["error"].clone()).unwrap_or_else(|_| unexplained()))
    }

    fn read(&self, tool: &str, op: &str, args: Json) -> Result<Json> {
        self.call(tool, op, args).map(|reply| reply.json)
    }

    fn change(&self, tool: &str, op: &str, args: Json) -> Result<Outcome> {
        self.apply(vec![step(tool, op, args)])
    }

    fn apply(&self, steps: Vec<Json>) -> Result<Outcome> {
        let plan = self.patiently(|| self.session.plan(json!({"steps": steps}), &|_, _, _| ()))?;
        let options = ApplyOptions { approved: true, keep: false, strict: false };
        done(self.patiently(|| self.session.apply(Some(&plan.plan_id), options, self.progress))?)
    }

    fn undo(&self, plan: &str) -> Result<Outcome> {
        done(self.patiently(|| self.session.undo(Some(plan), true))?)
    }

    /// Unity is often busy for some seconds after an import or a reload. Such a refusal means that nothing ran.
    fn patiently<T>(&self, work: impl Fn() -> Result<T>) -> Result<T> {
        for _ in 0..MAX_BUSY_REFUSALS {
            match work() {
                Err(error) if error.code == Code::EditorBusy => drop(compile::until_ready(&self.editor()?)?),
                ended => return ended,
            }
        }
        work()
    }
}

fn step(tool: &str, op: &str, args: Json) -> Json {
    json!({"tool": tool, "op": op, "args": args})
}

fn done(gated: Gated) -> Result<Outcome> {
    match gated {
        Gated::Ran(outcome) if outcome.status == Ended::Done => Ok(outcome),
        Gated::Ran(outcome) => Err(outcome.failure.unwrap_or_else(|| Error::new(Code::NotDone, outcome.text))),
        Gated::NeedsApproval(_) => Err(Error::new(Code::NeedsApproval, "Only the panel may approve plans here.")
            .next_step("Switch that off in the panel for this run.")),
    }
}

fn expect(holds: bool, otherwise: impl Into<String>) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::new(Code::NotDone, otherwise)) }
}
