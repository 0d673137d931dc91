//! A project's folder as an editor names it, and as this machine does.

use std::path::{Path, PathBuf};

use scenewright_files::{Files, OWN_PACKAGE, fold};
use sha1::{Digest, Sha1};

/// The root of the project that an editor reports, by its root or by its `Assets` folder.
pub fn root_of(reported: &str) -> PathBuf {
    let slashed = reported.replace('\\', "/");
    let path = PathBuf::from(seen_from_here(slashed.trim_start_matches("//?/").trim_end_matches('/')));
    let is_assets = path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("Assets"));
    match path.parent() {
        Some(root) if is_assets && !path.join("ProjectSettings").is_dir() => root.to_owned(),
        _ => path,
    }
}

/// Under WSL the editor runs on Windows, and names drives and Linux's own files in Windows' way.
fn seen_from_here(path: &str) -> String {
    match path.splitn(5, '/').collect::<Vec<_>>()[..] {
        _ if cfg!(windows) => path.to_owned(),
        ["", "", "wsl$" | "wsl.localhost", _distribution, rest] => format!("/{rest}"),
        [drive, ..] if matches!(drive.as_bytes(), [letter, b':'] if letter.is_ascii_alphabetic()) => {
            format!("/mnt/{}{}", drive[..1].to_ascii_lowercase(), &path[2..])
        }
        _ => path.to_owned(),
    }
}

/// Folders that exist are compared by the file system, which knows of links and of whether letter case counts.
pub fn is_same(one: &Path, other: &Path) -> bool {
    one == other
        || match (identity(one), identity(other)) {
            (Some(one), Some(other)) => one == other,
            _ => fold(&one.to_string_lossy()) == fold(&other.to_string_lossy()),
        }
}

#[cfg(unix)]
fn identity(folder: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    folder.metadata().ok().map(|metadata| (metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
fn identity(folder: &Path) -> Option<PathBuf> {
    folder.canonicalize().ok()
}

/// What the editor calls a project that it opened by this very path.
pub fn hash_of(root: &Path) -> String {
    long_hash_of(root)[..8].to_owned()
}

pub fn long_hash_of(root: &Path) -> String {
    let assets = format!("{}/Assets", root.to_string_lossy().replace('\\', "/"));
    Sha1::digest(assets).iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn has_bridge_package(root: &Path) -> bool {
    has_package(root, "com.coplaydev.unity-mcp")
}

pub fn has_own_package(root: &Path) -> bool {
    has_package(root, OWN_PACKAGE)
}

fn has_package(root: &Path, name: &str) -> bool {
    let manifest = std::fs::read(root.join("Packages/manifest.json")).unwrap_or_default();
    encoding_rs::UTF_8.decode(&manifest).0.contains(name) || root.join("Packages").join(name).is_dir()
}

/// What Unity's own lock file says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hold {
    Held,
    /// The file is there and nobody holds it, as after a crash.
    Abandoned,
    NoLock,
}

pub fn hold_on(root: &Path) -> Hold {
    if !root.join("Temp/UnityLockfile").is_file() {
        Hold::NoLock
    } else if Files::open(root).is_ok_and(|files| files.is_open_in_unity()) {
        Hold::Held
    } else {
        Hold::Abandoned
    }
}
