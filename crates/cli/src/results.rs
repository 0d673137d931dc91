//! The files in which a command leaves its results, outside any plan.

use std::fs;
use std::path::Path;

use scenewright_engine::udon::project_above;
use scenewright_engine::{Code, Error, Result, Session};
use scenewright_plan::imported_folder;

use crate::commands::{CLIENT, Commands};

/// Only a plan writes what Unity imports, and nothing is written in a project that is read-only.
pub fn expect_writable(commands: &Commands, path: &Path, advice: &str, tool: &str) -> Result<()> {
    let path =
        std::path::absolute(path).map_err(|error| Error::io(format_args!("write {}", path.display()), &error))?;
    let around = path.ancestors().find(|folder| folder.exists()).and_then(project_above);
    for root in project_above(&commands.start).iter().chain(&around) {
        if let Some(folder) = imported_folder(root, &path) {
            let message = format!("Nothing was written: {} is in the project's {folder}.", path.display());
            return Err(
                Error::new(Code::Forbidden, message).next_step(format!("{advice} outside Assets and Packages."))
            );
        }
    }
    around.map_or(Ok(()), |root| Session::new(root, CLIENT)?.expect_changes_allowed(tool))
}

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, bytes));
    written.map_err(|error| Error::io(format_args!("write {}", path.display()), &error))
}
