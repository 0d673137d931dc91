//! Making and deleting a whole package in `Packages`.

use crate::overlay::Entry;
use crate::path::PACKAGES;
use crate::{AssetPath, EntryKind, Files, Result, Touch};

/// Scenewright's own Unity package.
pub const OWN_PACKAGE: &str = "com.scenewright.link";

impl Files {
    /// Makes the folder if there is no such package. Its files can then be written.
    pub fn create_package(&mut self, name: &str) -> Result<()> {
        let folder = self.path(&format!("{PACKAGES}/{name}"))?;
        if self.kind(&folder)?.is_none() {
            self.create_parents(&folder)?;
            self.put(&folder, Entry::Folder)?;
            self.overlay.touch(&folder, Touch::Created);
        }
        Ok(())
    }

    /// Every file below a package's folder, with `.meta` files and those that Unity ignores.
    pub fn files_of_package(&self, folder: &AssetPath) -> Result<Vec<AssetPath>> {
        let entries = self.tree_at(folder)?.0.into_iter();
        Ok(entries.filter(|(_, kind)| *kind == EntryKind::File).map(|(path, _)| path).collect())
    }

    pub fn delete_package(&mut self, folder: &AssetPath) -> Result<()> {
        for (entry, _) in self.tree_at(folder)?.0 {
            self.put(&entry, Entry::Absent)?;
            self.overlay.touch(&entry, Touch::Deleted);
        }
        Ok(())
    }

    /// Whether this plan makes the package that the path lies in.
    pub(crate) fn is_in_new_package(&self, path: &AssetPath) -> bool {
        let folder = path.package_name().map(|name| AssetPath::new(&format!("{PACKAGES}/{name}")));
        matches!(folder.and_then(|folder| self.overlay.entries.get(&folder)), Some(Entry::Folder))
    }
}
