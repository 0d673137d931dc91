//! The package as Unity's package manager needs it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use scenewright_stand_in::package_folder;
use serde_json::Value as Json;

fn entries(folder: &Path) -> Vec<PathBuf> {
    walkdir::WalkDir::new(folder).min_depth(1).into_iter().map(|entry| entry.unwrap().into_path()).collect()
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own == extension)
}

fn sources(folder: &Path) -> String {
    let files = entries(folder).into_iter().filter(|path| has_extension(path, "cs"));
    files.map(|path| fs::read_to_string(path).unwrap()).collect()
}

fn json(path: &str) -> Json {
    serde_json::from_slice(&fs::read(package_folder().join(path)).unwrap()).unwrap()
}

#[test]
fn every_file_and_folder_has_a_meta_with_a_guid_of_its_own() {
    let (metas, assets): (Vec<_>, Vec<_>) =
        entries(&package_folder()).into_iter().partition(|path| has_extension(path, "meta"));
    let mut guids = BTreeSet::new();
    for asset in &assets {
        let meta = fs::read_to_string(asset.with_added_extension("meta"));
        let meta = meta.unwrap_or_else(|_| panic!("{} has no .meta", asset.display()));
        let guid = meta.lines().find_map(|line| line.strip_prefix("guid: ")).unwrap();
        assert!(guid.len() == 32 && guid.bytes().all(|digit| digit.is_ascii_hexdigit()), "{}", asset.display());
        assert!(guids.insert(guid.to_owned()), "{} repeats a GUID", asset.display());
        assert_eq!(meta.contains("folderAsset: yes"), asset.is_dir(), "{}", asset.display());
    }
    let orphans: Vec<_> = metas.iter().filter(|meta| !meta.with_extension("").exists()).collect();
    assert!(orphans.is_empty(), "{orphans:?}");
}

#[test]
fn it_requires_nothing_and_has_the_programs_version() {
    let manifest = json("package.json");
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(manifest["dependencies"], Json::Null);
}

#[test]
fn the_assembly_definition_gives_every_symbol_that_the_project_does_not() {
    let definition = json("Runtime/Scenewright.asmdef");
    let defined = definition["versionDefines"].as_array().unwrap().iter().map(|each| each["define"].as_str().unwrap());
    let known: BTreeSet<_> = defined.chain(["SCENEWRIGHT_IN_RELEASE", "SCENEWRIGHT_MANUAL_START"]).collect();
    let text = sources(&package_folder().join("Runtime"));
    let words = text.lines().filter(|line| line.starts_with("#if")).flat_map(|line| line.split([' ', '!']));
    assert_eq!(words.filter(|word| word.starts_with("SCENEWRIGHT_")).collect::<BTreeSet<_>>(), known);
}

#[test]
fn it_stays_small() {
    let lines = sources(&package_folder()).lines().count();
    assert!(lines < 5000, "{lines} lines of C# cannot be run in Unity here");
}
