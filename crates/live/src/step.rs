//! What an operation on the editor sees while it is planned, and what it tells the plan.

use std::ops::{Deref, DerefMut};

use scenewright_editor::{Situation, pieces};
use scenewright_files::{Code, Result};
use scenewright_link::{Editor, Editors};
use scenewright_ops::{Hazard, Step, some_of};
use serde::{Deserialize, Serialize};

use crate::Outlook;

/// It has all that a [`Step`] has. `project` shows the files as earlier steps leave them, and is only read.
pub struct LiveStep<'a> {
    pub step: Step<'a>,
    pub editors: &'a Editors,
    pub reach: Reach,
    /// An earlier step of the plan changes something, on files or in the editor.
    pub follows_change: bool,
    pub follows_compile: bool,
    needs_bridge: bool,
    /// The editor as it was first seen, and as it will be. Empty until a step asks.
    outlook: &'a mut Option<(Situation, Outlook)>,
}

/// What the engine must know of a task.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reach {
    /// The task goes to the editor, so the apply checks that it is still the same one, with the same scenes.
    pub uses_editor: bool,
    /// It changes nothing, though it needs an apply. The plan does not list it among what cannot be rolled back.
    pub changes_nothing: bool,
    /// The files and folders that it may write, from the project's root. Their `.meta` files and the folders above
    /// them count too. Any other file that changes during the apply is reported.
    pub writes: Vec<String>,
    /// Full paths outside the project that it writes. They matter only while it is planned.
    #[serde(skip)]
    pub writes_outside: Vec<String>,
    /// The scenes that it saves.
    pub saves: Vec<String>,
    /// It changes scripts or packages, so the engine proves a compile after it.
    pub compiles: bool,
}

impl<'a> LiveStep<'a> {
    pub fn new(step: Step<'a>, editors: &'a Editors, outlook: &'a mut Option<(Situation, Outlook)>) -> Self {
        Self {
            step,
            editors,
            reach: Reach::default(),
            follows_change: false,
            follows_compile: false,
            needs_bridge: true,
            outlook,
        }
    }

    /// The task can do without MCP for Unity, if Scenewright's own package is connected.
    pub fn works_with_own_package(&mut self) {
        self.needs_bridge = false;
    }

    /// Refuses, with what to do, if there is none. Every operation whose task goes to the editor calls this.
    pub fn editor(&mut self) -> Result<Editor> {
        self.reach.uses_editor = true;
        let editor = self.editors.active()?;
        if self.needs_bridge { editor.expect_bridge().map(|()| editor) } else { Ok(editor) }
    }

    /// The first call in a plan asks the editor, so a read that should be quick leaves it alone.
    pub fn outlook(&mut self) -> Result<&mut Outlook> {
        let editor = self.editor()?;
        let known = match self.outlook.take() {
            Some(known) => known,
            None => {
                let situation = Situation::of(&editor)?;
                (situation.clone(), Outlook { situation, ..Outlook::default() })
            }
        };
        let outlook = &mut self.outlook.insert(known).1;
        outlook.has_earlier_steps |= self.follows_change;
        outlook.has_compiled |= self.follows_compile;
        Ok(outlook)
    }

    pub fn writes(&mut self, path: impl Into<String>) {
        self.reach.writes.push(path.into());
    }

    /// The task changes objects in the open scene or prefab, in memory.
    pub fn edits_open_scene(&mut self) -> Result<()> {
        let outlook = self.outlook()?;
        if outlook.situation.playing {
            self.loses("This change, when play stops.");
        } else if outlook.situation.prefab.is_none() {
            let active = outlook.situation.active_scene().map(|scene| scene.path.clone());
            outlook.edited.extend(active);
        }
        Ok(())
    }

    /// The task saves this open scene. That is risky if the scene holds unsaved work from before the plan.
    pub fn saves_scene(&mut self, path: &str) -> Result<()> {
        let outlook = self.outlook()?;
        outlook.edited.remove(path);
        let scene = outlook.situation.scenes.iter_mut().find(|scene| scene.path == path);
        if scene.is_some_and(|scene| std::mem::take(&mut scene.dirty)) {
            self.risks(Hazard::SavesUnsavedWork, format!("It saves the unsaved changes in {path}."));
        }
        self.reach.saves.push(path.into());
        self.writes(path);
        Ok(())
    }

    /// The task ends by saving every asset with unsaved changes, whoever made them.
    pub fn saves_all_assets(&mut self) -> Result<()> {
        let why = match pieces::unsaved_assets(&self.editor()?) {
            Ok(unsaved) if unsaved.is_empty() => return Ok(()),
            Ok(unsaved) => {
                unsaved.iter().for_each(|path| self.writes(path));
                format!("It also saves the unsaved changes in {}.", some_of(&unsaved))
            }
            Err(error) if error.code == Code::EditorRefused => {
                "It also saves every asset with unsaved changes, and the editor would not say which those are.".into()
            }
            Err(error) => return Err(error),
        };
        self.risks(Hazard::SavesUnsavedWork, why);
        Ok(())
    }

    /// As test runs and builds do.
    pub fn saves_changed_scenes(&mut self) -> Result<()> {
        let Outlook { situation, edited, .. } = self.outlook()?;
        let changed = situation.scenes.iter().filter(|scene| scene.dirty || edited.contains(&scene.path));
        let paths: Vec<_> = changed.map(|scene| scene.path.clone()).filter(|path| !path.is_empty()).collect();
        paths.iter().try_for_each(|path| self.saves_scene(path))
    }
}

impl<'a> Deref for LiveStep<'a> {
    type Target = Step<'a>;

    fn deref(&self) -> &Step<'a> {
        &self.step
    }
}

impl DerefMut for LiveStep<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.step
    }
}
