//! `unity_packages install_scenewright` and `remove_scenewright`

use std::collections::BTreeMap;
use std::sync::OnceLock;

use scenewright_files::{AssetPath, Code, EntryKind, Error, Files, Hash, OWN_PACKAGE, Origin, Result};
use scenewright_ops::{Effect, Evidence, Hazard, Info, Operation, Risk, Step, count, some_of};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::manifest::Manifest;

/// Each file's path in the package, and its text.
pub type PackageFiles = &'static [(&'static str, &'static str)];

/// What was installed, so that a person's changes can be told from another release's files.
const RECORD: &str = "installed.json";
const RECORD_VERSION: u32 = 1;

static SHIPPED: OnceLock<PackageFiles> = OnceLock::new();

/// The binary embeds the files, so that a change to the C# rebuilds no crate below it.
pub fn ship_own_package(files: PackageFiles) {
    SHIPPED.get_or_init(|| files);
}

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    files: BTreeMap<String, Hash>,
}

/// The copy in a project, beside the one that this release ships.
pub struct OwnPackage {
    pub version: Option<String>,
    pub is_embedded: bool,
    /// Files that are as no release wrote them.
    pub changed: Vec<AssetPath>,
    /// Files that no release wrote.
    pub added: Vec<AssetPath>,
    /// Files that only another release has.
    dropped: Vec<AssetPath>,
    /// The shipped files that are absent or differ.
    due: Vec<(&'static str, &'static str)>,
}

impl OwnPackage {
    /// `None` if the project does not have it.
    pub fn of(files: &Files) -> Result<Option<Self>> {
        let folder = path_of(files, "")?;
        if files.kind(&folder)?.is_none() {
            return Ok(None);
        }
        let is_embedded = files.packages().all(|it| it.name != OWN_PACKAGE || it.origin == Origin::Embedded);
        let mut texts = BTreeMap::new();
        for path in files.files_of_package(&folder)?.into_iter().filter(|path| !path.name().starts_with('.')) {
            let text = plain(&files.read(&path)?);
            texts.insert(path.as_str()[folder.as_str().len() + 1..].to_owned(), (path, text));
        }
        let json = |name: &str| texts.get(name).and_then(|(_, text)| serde_json::from_str::<Json>(text).ok());
        let record = json(RECORD).and_then(|json| Record::deserialize(json).ok());
        let recorded = record.filter(|record| record.version == RECORD_VERSION).map(|record| record.files);
        let (recorded, shipped) = (recorded.unwrap_or_default(), shipped()?);
        let is_due = |(name, text): &(&str, &str)| match texts.get(*name) {
            // Unity adds keys to a `.meta` as it likes.
            Some((path, own)) if path.is_meta() => guid_line(own) != guid_line(text),
            own => own.is_none_or(|(_, own)| own != text),
        };
        let mut package = Self {
            version: json("package.json").and_then(|json| json["version"].as_str().map(str::to_owned)),
            is_embedded,
            changed: Vec::new(),
            added: Vec::new(),
            dropped: Vec::new(),
            due: shipped.iter().copied().filter(is_due).collect(),
        };
        for (name, (path, text)) in texts.into_iter().filter(|(name, (path, _))| name != RECORD && !path.is_meta()) {
            let own = shipped.iter().find(|(own, _)| *own == name).map(|(_, text)| *text);
            let was = recorded.get(&name);
            if own.is_none() && was.is_none() {
                package.added.push(path);
                continue;
            }
            if own != Some(&text) && was != Some(&Hash::of(text.as_bytes())) {
                package.changed.push(path.clone());
            }
            package.dropped.extend(own.is_none().then_some(path));
        }
        Ok(Some(package))
    }

    pub fn is_current(&self) -> bool {
        self.due.is_empty() && self.dropped.is_empty()
    }
}

fn shipped() -> Result<PackageFiles> {
    SHIPPED.get().copied().ok_or_else(|| {
        Error::not_found("This program does not hold Scenewright's Unity package.").next_step("Use `scenewright`.")
    })
}

fn path_of(files: &Files, name: &str) -> Result<AssetPath> {
    files.path(&format!("Packages/{OWN_PACKAGE}/{name}"))
}

/// Version control may give a file other line ends, and that is nobody's change.
fn plain(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n")
}

fn guid_line(meta: &str) -> Option<&str> {
    meta.lines().find(|line| line.starts_with("guid:"))
}

/// Refuses a copy that Unity's Package Manager looks after.
fn embedded(files: &Files) -> Result<Option<OwnPackage>> {
    let package = OwnPackage::of(files)?;
    let is_listed = Manifest::open(files)?.dependencies().any(|(name, _)| name == OWN_PACKAGE);
    if package.as_ref().map_or(is_listed, |package| !package.is_embedded) {
        return Err(Error::invalid(format!("{OWN_PACKAGE} comes from Packages/manifest.json in this project."))
            .next_step("Change it there, or take it out with `unity_packages remove` first."));
    }
    Ok(package)
}

fn give_up(step: &mut Step<'_>, work: &[AssetPath], is_allowed: bool) -> Result<()> {
    let Some(first) = work.first() else { return Ok(()) };
    if !is_allowed {
        let message = format!("The package has changes that are not Scenewright's, in {}.", some_of(work));
        return Err(Error::new(Code::AlreadyExists, message)
            .at(first, None, None)
            .next_step("Keep a copy of them. Then pass `discard_changes`, or --discard-changes to `setup`."));
    }
    step.loses(format!("The changes in {}.", some_of(work)));
    step.risks(Hazard::Deletes, format!("It discards the changes in {}.", some_of(work)));
    Ok(())
}

/// Puts Scenewright's own Unity package in `Packages`, or brings it to this release. With it, a running game can be
/// played, and file edits, compiles and play work in an open editor. Files that you added to it stay.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Install {
    /// Replace its files even if somebody has changed them.
    #[serde(default)]
    discard_changes: bool,
}

impl Operation for Install {
    const INFO: Info = Info {
        tool: "unity_packages",
        op: "install_scenewright",
        summary: "Embed or update Scenewright's own Unity code",
        example: "{}",
        effect: Effect::Edit,
        evidence: Evidence::Files,
        upstream: &[],
    };
    const RISK: Risk = Risk::Risky;

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let (shipped, old) = (shipped()?, embedded(step.project.files())?);
        let release = env!("CARGO_PKG_VERSION");
        let result = |changed: bool| json!({"name": OWN_PACKAGE, "version": release, "changed": changed});
        let (due, dropped) = match &old {
            Some(old) if old.is_current() => {
                step.does(format!("Leave {OWN_PACKAGE} as it is: it is that of release {release}."));
                return Ok(result(false));
            }
            Some(old) => {
                give_up(step, &old.changed, self.discard_changes)?;
                let was = old.version.as_deref().unwrap_or("an unknown version");
                step.does(format!("Update {OWN_PACKAGE} from {was} to the files of release {release}."));
                (&old.due[..], &old.dropped[..])
            }
            None => {
                step.does(format!("Install {OWN_PACKAGE} {release} in Packages: {}.", count(shipped.len(), "file")));
                (shipped, &[][..])
            }
        };
        step.risks(Hazard::RunsEditorCode, "Unity runs the package's code, which connects it to Scenewright.");
        let files = step.project.files_mut();
        files.create_package(OWN_PACKAGE)?;
        dropped.iter().try_for_each(|path| files.delete_asset(path).map(drop))?;
        // A folder's `.meta` goes first, so that the folder gets no new GUID.
        let (metas, others): (Vec<_>, Vec<_>) = due.iter().partition(|(name, _)| name.ends_with(".meta"));
        for (name, text) in metas.into_iter().chain(others) {
            files.write(&path_of(files, name)?, text.as_bytes().to_vec())?;
        }
        let hashed = shipped.iter().filter(|(name, _)| !name.ends_with(".meta"));
        let hashes = hashed.map(|(name, text)| ((*name).to_owned(), Hash::of(text.as_bytes()))).collect();
        let record = format!("{:#}\n", json!(Record { version: RECORD_VERSION, files: hashes })).into_bytes();
        let path = path_of(files, RECORD)?;
        match files.kind(&path)? {
            Some(EntryKind::File) => files.write(&path, record)?,
            _ => drop(files.create_asset(&path, record)?),
        }
        Ok(result(true))
    }
}

/// Deletes Scenewright's own Unity package from `Packages`. Scripts that use its classes no longer compile.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Remove {
    /// Delete it even if somebody has changed its files, or added some.
    #[serde(default)]
    discard_changes: bool,
}

impl Operation for Remove {
    const INFO: Info =
        Info { op: "remove_scenewright", summary: "Take Scenewright's own Unity code out", ..Install::INFO };
    const RISK: Risk = Risk::Risky;

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let package = embedded(step.project.files())?.ok_or_else(|| {
            Error::not_found(format!("This project does not have {OWN_PACKAGE}."))
                .next_step("There is nothing to remove.")
        })?;
        give_up(step, &[package.changed, package.added].concat(), self.discard_changes)?;
        let folder = path_of(step.project.files(), "")?;
        step.project.files_mut().delete_package(&folder)?;
        step.does(format!("Delete {folder}."));
        step.checked("Scripts that use the package's classes were not looked for.");
        Ok(json!({"name": OWN_PACKAGE}))
    }
}
