//! What a skill can learn beside the project's files: the history, the selection and how its own plan failed.

use std::path::PathBuf;

use scenewright_files::{Error, Result};
use serde_json::Value as Json;

use crate::{Afterwards, Call};

impl Call<'_, '_> {
    /// Every client's applies and undos, newest first, as `log` gives them.
    pub fn history(&self) -> Result<Vec<Json>> {
        self.composer.history()
    }

    /// Each as `{file, names, indexes}`, from a root down. An asset has no names. Empty if no editor is linked.
    pub fn selection(&self) -> Result<Vec<Json>> {
        self.composer.selection()
    }

    /// This user's folder for the project, which lies outside it.
    pub fn own_folder(&self) -> Result<PathBuf> {
        self.composer.own_folder()
    }

    /// Makes the call answer only when it is done, even if a skill that it ran would have gone on as a job.
    pub fn not_as_job(&mut self) {
        self.sequel.job = None;
    }

    /// Makes [`Self::afterwards`] run even if the plan fails. It must then look at [`Afterwards::failure`].
    pub fn reads_failure(&mut self) {
        self.sequel.reads_failure = true;
    }
}

impl Afterwards<'_> {
    pub fn failure(&self) -> Option<Error> {
        serde_json::from_value(self.results.last()?.get("failure")?.clone()).ok()
    }
}
