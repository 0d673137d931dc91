//! From a path as someone typed it to an [`AssetPath`], or to the reason why not.

use std::collections::VecDeque;
use std::path::Path;

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use crate::path::{ASSETS, PACKAGES, ROOTS};
use crate::{AssetPath, Code, EntryKind, Error, Files, Origin, Result, names};

/// macOS allows no more in a whole path.
const MAX_PATH_BYTES: usize = 1024;
/// Percent-encoding triples a path.
const MAX_TYPED_BYTES: usize = 4096;

impl Files {
    /// Applies the rules for reading. The file need not exist.
    pub fn path(&self, typed: &str) -> Result<AssetPath> {
        if typed.len() > MAX_TYPED_BYTES {
            return Err(too_long());
        }
        // Windows' "Copy as path" adds the quotes.
        let unquoted = typed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(typed);
        let mut pending: VecDeque<String> = self.parts_from_root(&unquoted.replace('\\', "/"))?.into();
        let mut path: Option<AssetPath> = None;
        while let Some(name) = pending.pop_front() {
            let found = self.child(path.as_ref(), &name)?;
            // A file that really has `%41` in its name wins over one named `A`.
            let decoded = percent_decode_str(&name).decode_utf8().ok().filter(|text| found.is_none() && *text != name);
            if let Some(decoded) = decoded {
                split(&decoded).rev().for_each(|part| pending.push_front(part.to_owned()));
                continue;
            }
            check_name(typed, &name)?;
            path = Some(match (found, path) {
                (Some(found), _) => found,
                (None, Some(parent)) => self.new_child(&parent, &name)?,
                (None, None) => return Err(self.unreachable(typed)),
            });
        }
        let path = path.ok_or_else(|| self.unreachable(typed))?;
        if path.as_str().len() > MAX_PATH_BYTES {
            return Err(too_long());
        }
        let name = path.name().strip_suffix(".meta").unwrap_or(path.name());
        if self.peek(&path)? != Some(EntryKind::Folder) && names::is_key_file(name) {
            return Err(key_file(&path));
        }
        Ok(path)
    }

    /// As [`Self::path`], and the file or folder exists.
    pub fn existing(&self, typed: &str) -> Result<AssetPath> {
        let path = self.path(typed)?;
        match self.kind(&path)? {
            Some(_) => Ok(path),
            None => Err(self.missing(&path)),
        }
    }

    /// As [`Self::existing`], but an asset of which only the `.meta` is here counts too.
    pub fn known(&self, typed: &str) -> Result<AssetPath> {
        let path = self.path(typed)?;
        if self.kind(&path)?.is_some() || self.kind(&path.meta())?.is_some() {
            Ok(path)
        } else {
            Err(self.missing(&path))
        }
    }

    /// As [`Self::path`], and a plan may write there.
    pub fn writable(&self, typed: &str) -> Result<AssetPath> {
        let path = self.path(typed)?;
        self.check_writable(&path)?;
        if let Some(name) = path.as_str().split('/').find(|name| names::unity_ignores(name)) {
            return Err(forbidden(format!("Unity ignores `{name}`, so it would never import {path}."))
                .next_step("Use names that do not end with `~` or `.tmp` and are not `cvs`."));
        }
        Ok(path)
    }

    /// Where an asset lies once it is in another folder. Its name is taken as it is, not decoded again.
    pub fn inside(&self, folder: &AssetPath, asset: &AssetPath) -> Result<AssetPath> {
        Ok(self.child(Some(folder), asset.name())?.unwrap_or_else(|| folder.join(asset.name())))
    }

    pub(crate) fn check_writable(&self, path: &AssetPath) -> Result<()> {
        match self.disk.package_of(path) {
            Some(package) if package.origin == Origin::Cache => {
                Err(forbidden(format!("{path} is in Unity's package cache, which is read-only."))
                    .next_step("Copy the asset into Assets, or embed the package in Packages."))
            }
            None if self.is_in_new_package(path) => Ok(()),
            None if path.package_name().is_some() && path.as_str().matches('/').count() > 1 => Err(self.missing(path)),
            _ => Ok(()),
        }
    }

    /// As `kind`, but outside the fingerprint.
    fn peek(&self, path: &AssetPath) -> Result<Option<EntryKind>> {
        self.overlay.entries.get(path).map_or_else(|| self.disk.kind(path), |entry| Ok(entry.kind()))
    }

    /// The names below the project's root, with a package's place on disk turned into `Packages/<name>`.
    fn parts_from_root(&self, typed: &str) -> Result<Vec<String>> {
        let typed = typed.strip_prefix("//?/").unwrap_or(typed);
        let is_absolute = typed.starts_with('/') || typed.get(1..3) == Some(":/");
        let parts: Vec<_> = split(typed).collect();
        let owned = |parts: &[&str]| parts.iter().map(|part| (*part).to_owned()).collect::<Vec<_>>();
        if !is_absolute && parts.first().is_some_and(|first| first.eq_ignore_ascii_case(ASSETS)) {
            return Ok(owned(&parts));
        }
        let below = |folder: &Path| is_absolute.then(|| below_folder(typed, &parts, folder)).flatten();
        let relative = if is_absolute { below(self.root()) } else { Some(&parts[..]) };
        for package in self.packages() {
            let rest = match relative {
                Some(relative) => strip_alike(relative, &package.location),
                None => below(&package.folder),
            };
            let Some(rest) = rest else { continue };
            let known_as = owned(&[&[PACKAGES, &package.name], rest].concat());
            if parts.contains(&"..") && !rest.contains(&"..") {
                return Err(climbs(typed).next_step(format!("That package's files go by {}.", known_as.join("/"))));
            }
            return Ok(known_as);
        }
        relative.map(owned).ok_or_else(|| {
            forbidden(format!("{} is outside the project at {}.", shown(typed), self.root().display()))
                .next_step("Give the path from the project's root, such as Assets/Scenes/Main.unity.")
        })
    }

    /// The entry that a name means, in its own spelling. A `.meta` file vouches for its absent asset.
    fn child(&self, parent: Option<&AssetPath>, name: &str) -> Result<Option<AssetPath>> {
        let Some(parent) = parent else {
            return Ok(ROOTS.into_iter().find(|root| root.eq_ignore_ascii_case(name)).map(AssetPath::new));
        };
        let path = match self.entry_alike(parent, name)? {
            None => self.entry_alike(parent, &format!("{name}.meta"))?.and_then(|meta| meta.described_asset()),
            found => found,
        };
        let listing = self.disk.listing(Some(parent))?;
        match path {
            Some(path) if listing.get(path.name()).is_some_and(|item| item.is_hidden) => Err(hidden(path.as_str())),
            path => Ok(path),
        }
    }

    fn entry_alike(&self, parent: &AssetPath, name: &str) -> Result<Option<AssetPath>> {
        let exact = parent.join(name);
        if self.peek(&exact)?.is_some() {
            return Ok(Some(exact));
        }
        let mut alike: Vec<_> = self.disk.listing(Some(parent))?.alike(name).map(|name| parent.join(name)).collect();
        alike.extend(self.overlay.by_folded_path.get(&names::fold(exact.as_str())).cloned());
        alike.retain(|path| path.parent().as_ref() == Some(parent) && self.peek(path) != Ok(None));
        if alike.len() > 1 {
            return Err(Error::new(
                Code::Ambiguous,
                format!("{exact} matches several names that differ in letter case."),
            )
            .accepted(alike.iter().map(AssetPath::as_str))
            .next_step("Spell one of them exactly."));
        }
        Ok(alike.pop())
    }

    fn new_child(&self, parent: &AssetPath, name: &str) -> Result<AssetPath> {
        // What the plan deleted keeps its spelling. New names are composed, as Unity and Git keep them.
        let exact = parent.join(name);
        let path = if self.overlay.entries.contains_key(&exact) {
            exact
        } else {
            parent.join(&name.nfc().collect::<String>())
        };
        match names::unportable(path.name()) {
            None => Ok(path),
            Some(reason) => {
                Err(forbidden(format!("The name `{name}` in {parent} {reason}.")).next_step("Choose another name."))
            }
        }
    }

    fn unreachable(&self, typed: &str) -> Error {
        if split(typed).next().is_none() {
            return Error::invalid("The path is empty.")
                .accepted(ROOTS)
                .next_step("Give a path such as Assets/Main.unity.");
        }
        let wanted = format!("/{}", names::fold(&split(typed).collect::<Vec<_>>().join("/")));
        let meant = self.disk.assets().into_iter().filter(|asset| names::fold(asset.as_str()).ends_with(&wanted));
        forbidden(format!("{} is not in Assets, Packages or ProjectSettings.", shown(typed)))
            .closest(typed, meant.map(|asset| asset.to_string()))
            .next_step("Start the path with one of those three folders.")
    }

    /// Why nothing is at this path, with the closest paths that exist.
    pub(crate) fn missing(&self, path: &AssetPath) -> Error {
        let packages = self.disk.packages();
        let absent_package = path.package_name().filter(|name| !packages.by_name.contains_key(*name));
        if let Some((name, source)) = absent_package.and_then(|name| packages.wanted.get_key_value(name)) {
            let is_folder = source.starts_with("file:") && !source.ends_with(".tgz");
            return Error::not_found(format!("The files of the package {name} ({source}) are not on this machine."))
                .next_step(match is_folder {
                    true => "Check that the folder is there and has a package.json; paths count from Packages.",
                    false => "Open the project in Unity once, which downloads them.",
                });
        }
        if let Some(name) = absent_package.filter(|name| *name != path.name()) {
            return Error::not_found(format!("The project has no package {name}."))
                .closest(name, packages.by_name.keys())
                .next_step("Name one of its packages, or check that Packages/manifest.json is valid JSON.");
        }
        if self.peek(&path.meta()) == Ok(Some(EntryKind::File)) {
            return Error::not_found(format!("{path} is missing: only its .meta file is here."))
                .next_step("Restore it from version control.")
                .at(path, None, None);
        }
        if self.overlay.entries.contains_key(path) {
            return Error::not_found(format!("There is no {path} any more: an earlier step moved or deleted it."))
                .next_step("Name its new path, or reorder the steps.")
                .at(path, None, None);
        }
        Error::not_found(format!("There is no {path}."))
            .accepted(if self.suggests_paths { self.paths_like(path) } else { Vec::new() })
            .next_step("Take one of the accepted paths, or search with unity_asset asset_find.")
            .at(path, None, None)
    }

    /// Ranked by name first, because a file in the wrong folder is as likely as a typing slip.
    fn paths_like(&self, path: &AssetPath) -> Vec<String> {
        const SUGGESTIONS: usize = 8;
        let mut all = Vec::new();
        if !path.is_in_settings() {
            all = self.overlaid(self.disk.assets(), EntryKind::File);
        }
        let mut folders = std::iter::successors(path.parent(), AssetPath::parent);
        if let Some(folder) = folders.find(|folder| self.peek(folder) == Ok(Some(EntryKind::Folder))) {
            let listing = self.disk.listing(Some(&folder)).unwrap_or_default();
            let visible = listing.items.iter().filter(|item| !names::unity_ignores(&item.name));
            all.extend(
                visible.map(|item| folder.join(&item.name)).filter(|near| matches!(self.peek(near), Ok(Some(_)))),
            );
        }
        all.retain(|other| !other.is_meta() && !names::is_key_file(other.name()));
        let (name, parent) = (names::fold(path.name()), path.parent());
        let likeness = |other: &AssetPath| {
            let is_beside = f64::from(u8::from(other.parent() == parent));
            strsim::jaro_winkler(&name, &names::fold(other.name())) + is_beside / 10.0
        };
        let mut ranked: Vec<_> = all.into_iter().map(|other| (likeness(&other), other)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
        ranked.dedup();
        ranked.iter().take(SUGGESTIONS).map(|(_, other)| other.to_string()).collect()
    }
}

fn split(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."))
}

fn strip_alike<'a>(parts: &'a [&'a str], prefix: &str) -> Option<&'a [&'a str]> {
    split(prefix).try_fold(parts, |parts, name| {
        parts.split_first().filter(|(first, _)| names::fold(first) == names::fold(name)).map(|(_, rest)| rest)
    })
}

/// What an absolute path has below a folder. It may reach the folder by a link, as `/tmp` does on macOS.
fn below_folder<'a>(typed: &str, parts: &'a [&'a str], folder: &Path) -> Option<&'a [&'a str]> {
    // Only looking at a network path would make Windows sign in to that host.
    if typed.starts_with("//") {
        return strip_alike(parts, folder.to_str()?.trim_start_matches(r"\\?\"));
    }
    let start = if typed.starts_with('/') { "/" } else { "" };
    let real = |count: usize| dunce::canonicalize(format!("{start}{}/", parts[..count].join("/"))).ok();
    let prefixes = (1..=parts.len()).take_while(|&count| parts[count - 1] != "..");
    let mut reals = prefixes.map_while(|count| Some((count, real(count)?)));
    reals.find(|(_, real)| real == folder).map(|(count, _)| &parts[count..])
}

fn check_name(typed: &str, name: &str) -> Result<()> {
    if let Some(character) = name.chars().find(|character| names::is_deceptive(*character)) {
        let code = u32::from(character);
        Err(forbidden(format!("{} holds the invisible character U+{code:04X}.", shown(typed))).next_step("Remove it."))
    } else if name == ".." {
        Err(climbs(typed).next_step("Give the path from the project's root, such as Assets/Scenes/Main.unity."))
    } else if name.starts_with('.') {
        Err(hidden(typed))
    } else {
        Ok(())
    }
}

fn shown(typed: &str) -> String {
    let show = |character: char| match names::is_deceptive(character) {
        true => character.escape_unicode().to_string(),
        false => character.to_string(),
    };
    typed.chars().map(show).collect()
}

pub(crate) fn forbidden(message: String) -> Error {
    Error::new(Code::Forbidden, message)
}

pub(crate) fn key_file(path: &AssetPath) -> Error {
    forbidden(format!("{path} looks like a key or credential file, and those are never read or written."))
        .next_step("Handle it by hand, or rename it if it holds no secret.")
}

fn hidden(typed: &str) -> Error {
    forbidden(format!("{} is hidden or in a hidden folder, and those are never read or written.", shown(typed)))
        .next_step("Use names that do not start with a dot; Unity ignores those too.")
}

fn climbs(typed: &str) -> Error {
    forbidden(format!("{} holds `..`, which is not allowed in a path.", shown(typed)))
}

fn too_long() -> Error {
    Error::new(Code::Limit, format!("The path is longer than the limit of {MAX_PATH_BYTES} bytes."))
        .next_step("Use shorter names or fewer folders.")
}
