//! Creating, copying, moving and deleting assets together with their `.meta` files.

use std::sync::Arc;

use scenewright_yaml::{File, Guid, Node};

use crate::overlay::Entry;
use crate::resolve::{forbidden, key_file};
use crate::{AssetPath, Code, EntryKind, Error, Files, Result, Touch, main_object, meta, names};

/// What a copy, a move or a delete took in. Paths are those before the change, without `.meta` files.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Affected {
    /// The asset itself, then all below it. An asset of which only the `.meta` is here counts as a file.
    pub assets: Vec<(AssetPath, EntryKind)>,
    /// Files that Unity ignores, such as `.gitkeep`. A copy leaves them out; a move or a delete takes them along.
    pub ignored: Vec<AssetPath>,
    /// The main object's name was changed to the new file name.
    pub renamed_main_object: bool,
}

impl Files {
    /// Makes the file, any folder above it, and their `.meta` files. A `.meta` that waits there is kept, GUID and all.
    pub fn create_asset(&mut self, path: &AssetPath, bytes: Vec<u8>) -> Result<Guid> {
        self.check_vacant(path)?;
        let is_native = bytes.starts_with(b"%YAML") && !matches!(path.extension().as_str(), "unity" | "prefab");
        let content = is_native.then(|| File::from_bytes(bytes.clone()).ok()).flatten();
        self.write(path, bytes)?;
        let importers = self.importers();
        self.ensure_meta(path, |guid| importers.for_file(path, guid, content.as_ref()))
    }

    /// Makes the folder, any folder above it, and their `.meta` files.
    pub fn create_folder(&mut self, path: &AssetPath) -> Result<Guid> {
        self.check_vacant(path)?;
        self.create_parents(path)?;
        self.put(path, Entry::Folder)?;
        self.overlay.touch(path, Touch::Created);
        let importers = self.importers();
        self.ensure_meta(path, |guid| importers.for_folder(guid))
    }

    pub(crate) fn create_parents(&mut self, path: &AssetPath) -> Result<()> {
        let Some(parent) = path.parent() else { return Ok(()) };
        match self.kind(&parent)? {
            Some(EntryKind::Folder) => Ok(()),
            Some(EntryKind::File) => {
                Err(Error::invalid(format!("{parent} is a file, so nothing can be put inside it."))
                    .next_step("Choose another folder."))
            }
            None if parent.extension() == "meta" => {
                Err(forbidden(format!("{parent} cannot be a folder: Unity keeps such names for .meta files."))
                    .next_step("Choose a folder whose name does not end with .meta."))
            }
            None if parent.is_importable() => self.create_folder(&parent).map(drop),
            None => {
                self.create_parents(&parent)?;
                self.put(&parent, Entry::Folder)?;
                self.overlay.touch(&parent, Touch::Created);
                Ok(())
            }
        }
    }

    pub(crate) fn ensure_meta(&mut self, path: &AssetPath, text: impl FnOnce(Guid) -> Vec<u8>) -> Result<Guid> {
        if let Some(guid) = self.guid_of(path)? {
            return Ok(guid);
        }
        if self.kind(&path.meta())?.is_some() {
            return Err(no_guid(path));
        }
        let guid = self.new_guid();
        self.write(&path.meta(), text(guid))?;
        Ok(guid)
    }

    /// Copies get new GUIDs and keep their import settings. As in Unity, references among the files
    /// of a copied folder still point at the originals.
    pub fn copy_asset(&mut self, from: &AssetPath, to: &AssetPath) -> Result<Affected> {
        let (tree, mut affected) = self.tree(from)?;
        self.check_destination(from, to)?;
        // The copy of a conflict would keep one of the original's GUIDs.
        affected.assets.iter().try_for_each(|(source, _)| self.guid_of(source).map(drop))?;
        self.create_parents(to)?;
        for (source, kind) in &affected.assets {
            let Some(target) = source.moved(from, to) else { continue };
            if self.kind(source)?.is_some() {
                self.put(&target, self.entry_for_copy(source, *kind)?)?;
                self.overlay.touch(&target, Touch::Created);
            }
            let guid = self.new_guid();
            let text = if tree.binary_search_by_key(&&source.meta(), |(path, _)| path).is_ok() {
                meta::with_guid(&self.read(&source.meta())?, guid).ok_or_else(|| no_guid(source))?
            } else if *kind == EntryKind::Folder {
                self.importers().for_folder(guid)
            } else {
                let content = target.is_serialized_asset().then(|| self.read_yaml(&target).ok()).flatten();
                self.importers().for_file(&target, guid, content.as_deref())
            };
            self.write(&target.meta(), text)?;
        }
        affected.renamed_main_object = self.rename_main_object(from, to)?;
        Ok(affected)
    }

    /// GUIDs stay, so references still hold.
    pub fn move_asset(&mut self, from: &AssetPath, to: &AssetPath) -> Result<Affected> {
        self.check_writable(from)?;
        let (tree, mut affected) = self.tree(from)?;
        self.check_destination(from, to)?;
        self.create_parents(to)?;
        for (source, kind) in tree {
            let target = source.moved(from, to).unwrap_or_else(|| to.meta());
            self.put(&target, self.entry_for_copy(&source, kind)?)?;
            self.put(&source, Entry::Absent)?;
            self.overlay.touch_move(&source, &target);
        }
        affected.renamed_main_object = self.rename_main_object(from, to)?;
        Ok(affected)
    }

    pub fn delete_asset(&mut self, path: &AssetPath) -> Result<Affected> {
        self.check_writable(path)?;
        let (tree, affected) = self.tree(path)?;
        for (entry, _) in tree {
            self.put(&entry, Entry::Absent)?;
            self.overlay.touch(&entry, Touch::Deleted);
        }
        Ok(affected)
    }

    /// What a copy, a move or a delete of this asset would take in.
    pub fn contents(&self, path: &AssetPath) -> Result<Affected> {
        Ok(self.tree(path)?.1)
    }

    /// Every entry that belongs to an asset, sorted. Links, key files and repositories inside it are refused.
    fn tree(&self, asset: &AssetPath) -> Result<(Vec<(AssetPath, EntryKind)>, Affected)> {
        check_asset_path(asset)?;
        self.tree_at(asset)
    }

    pub(crate) fn tree_at(&self, asset: &AssetPath) -> Result<(Vec<(AssetPath, EntryKind)>, Affected)> {
        let mut pending = Vec::new();
        for path in [asset.clone(), asset.meta()] {
            pending.extend(self.kind(&path)?.map(|kind| (path, kind)));
        }
        if pending.is_empty() {
            return Err(self.missing(asset));
        }
        let (mut tree, mut affected) = (Vec::new(), Affected::default());
        while let Some((path, kind)) = pending.pop() {
            if matches!(path.name(), ".git" | ".hg" | ".svn" | ".plastic") {
                return Err(forbidden(format!("{path} belongs to a repository of its own, which is never touched."))
                    .next_step("Use the version control tool for this folder."));
            }
            match kind {
                EntryKind::Folder => pending.extend(self.children(&path)?),
                EntryKind::File if names::is_key_file(path.name()) => return Err(key_file(&path)),
                EntryKind::File => {}
            }
            match path.described_asset().filter(AssetPath::is_importable) {
                Some(described) if self.kind(&described)?.is_none() => affected.assets.push((described, kind)),
                Some(_) => {}
                None if path.is_importable() => affected.assets.push((path.clone(), kind)),
                None => affected.ignored.extend((kind == EntryKind::File).then(|| path.clone())),
            }
            tree.push((path, kind));
        }
        tree.sort_by(|a, b| a.0.cmp(&b.0));
        affected.assets.sort_by(|a, b| a.0.cmp(&b.0));
        affected.ignored.sort();
        Ok((tree, affected))
    }

    fn entry_for_copy(&self, source: &AssetPath, kind: EntryKind) -> Result<Entry> {
        Ok(match (self.overlay.entries.get(source), kind) {
            (Some(entry), _) => entry.clone(),
            (None, EntryKind::Folder) => Entry::Folder,
            (None, EntryKind::File) => self.hash_on_disk(source).map(|_| Entry::CopyOf(source.clone()))?,
        })
    }

    fn check_vacant(&self, path: &AssetPath) -> Result<()> {
        check_asset_path(path)?;
        self.check_writable(path)?;
        match self.kind(path)? {
            None => Ok(()),
            Some(_) => Err(Error::new(Code::AlreadyExists, format!("{path} already exists."))
                .next_step("Choose another path, or delete it first.")
                .at(path, None, None)),
        }
    }

    fn check_destination(&self, from: &AssetPath, to: &AssetPath) -> Result<()> {
        if from == to {
            return Err(Error::new(Code::AlreadyExists, format!("The destination is {from} itself."))
                .next_step("To change only the letter case, move it to another name, apply, and move it again."));
        }
        if to.is_within(from) {
            return Err(Error::invalid(format!("{to} is inside {from}.")).next_step("Choose a destination outside it."));
        }
        self.check_vacant(to)?;
        match self.kind(&to.meta())? {
            None => Ok(()),
            Some(_) => {
                Err(Error::new(Code::AlreadyExists, format!("{to} is missing, but its .meta file is still there."))
                    .next_step(format!("Choose another path, or delete {to} first, which removes that file.")))
            }
        }
    }

    /// A binary or damaged asset is left as it is: Unity offers to mend the name.
    fn rename_main_object(&mut self, from: &AssetPath, to: &AssetPath) -> Result<bool> {
        let has_main_object = to.is_serialized_asset() && to.extension() != "unity";
        if from.stem() == to.stem() || !has_main_object || self.kind(to)? != Some(EntryKind::File) {
            return Ok(false);
        }
        let Ok(mut file) = self.read_yaml(to) else { return Ok(false) };
        let meta = self.read_yaml(&to.meta()).ok();
        let importer = meta.as_ref().and_then(|meta| meta.get(0)?.get("NativeFormatImporter"));
        let declared = importer.and_then(|importer| importer.get("mainObjectFileID")).and_then(Node::integer);
        let Some((id, body)) = main_object::renamed(&file, declared, from.stem(), to.stem()) else { return Ok(false) };
        Arc::make_mut(&mut file).update(id, &body).map_err(|error| Error::yaml(to, &error))?;
        self.write_yaml(to, file)?;
        Ok(true)
    }
}

fn check_asset_path(path: &AssetPath) -> Result<()> {
    if path.is_importable() && path.extension() != "meta" {
        return Ok(());
    }
    let (what, next_step) = if path.parent().is_none() {
        ("one of the project's three top folders", "Name a file or folder inside it.")
    } else if path.extension() == "meta" {
        ("a .meta file, which follows its asset", "Name the asset instead.")
    } else if path.is_in_settings() {
        ("in ProjectSettings, where files can only be read and edited", "Assets belong in Assets or in a package.")
    } else if path.package_name() == Some(path.name()) {
        ("directly in Packages", "Use unity_packages for a whole package, or name a path inside one.")
    } else {
        ("a path that Unity ignores", "Use names that do not end with `~` or `.tmp` and are not `cvs`.")
    };
    Err(forbidden(format!("{path} cannot be created, copied, moved or deleted: it is {what}.")).next_step(next_step))
}

pub(crate) fn no_guid(path: &AssetPath) -> Error {
    Error::new(Code::Unreadable, format!("{} holds no GUID.", path.meta()))
        .next_step("Restore it from version control, or delete it so that Unity writes a new one.")
        .at(path.meta(), None, None)
}
