//! Lists the files of the Unity package, for the binary to embed.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let package = env::current_dir()?.join("../../unity");
    println!("cargo::rerun-if-changed=../../unity");
    let mut files = Vec::new();
    list(&package, "", &mut files)?;
    files.sort();
    let mut rows = String::new();
    for (name, path) in files {
        let _ = writeln!(rows, "({name:?}, include_str!({path:?})),");
    }
    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(Path::new(&out).join("unity_package.rs"), format!("&[{rows}]"))
}

fn list(folder: &Path, prefix: &str, files: &mut Vec<(String, PathBuf)>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        // Unity ignores these too.
        if name.starts_with('.') || name.ends_with('~') {
            continue;
        }
        match entry.file_type()?.is_dir() {
            true => list(&entry.path(), &format!("{prefix}{name}/"), files)?,
            false => files.push((format!("{prefix}{name}"), entry.path())),
        }
    }
    Ok(())
}
