//! How clients find the server: by its port, and by its entry in a file that UnitySkills' editors write too.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use scenewright_engine::{Error, Files, Result};
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use crate::Server;
use crate::strict_json::Object;

pub const PORTS: RangeInclusive<u16> = 8090..=8100;
const STALE_SECONDS: i64 = 120;
const LOCK_TRIES: u32 = 10;
const LOCK_PAUSE: Duration = Duration::from_millis(50);
const MAX_BYTES: u64 = 4 << 20;
const OWN_MARK: &str = "scenewright";

pub(crate) struct Instance {
    pub id: String,
    pub name: String,
    pub path: String,
    pub unity_version: Option<String>,
}

/// One server's entry.
pub struct Registry {
    file: PathBuf,
    entry: Json,
}

impl Instance {
    /// A folder that is no project yet goes by its name.
    pub fn of(root: &Path) -> Self {
        let files = Files::open(root).ok();
        let settings = files.as_ref().and_then(|files| scenewright_skills::settings(files, "ProjectSettings").ok());
        let product = settings.as_ref().and_then(|all| all.get("productName")?.text()).filter(|name| !name.is_empty());
        let name = product.map_or_else(|| root.file_name().unwrap_or_default().to_string_lossy().into(), str::to_owned);
        let path = root.to_string_lossy().into_owned();
        let hash: String = Sha256::digest(&path)[..4].iter().map(|byte| format!("{byte:02X}")).collect();
        let id = format!("{}_{hash}", name.replace(|letter: char| !letter.is_ascii_alphanumeric(), ""));
        Self { id, name, path, unity_version: files.and_then(|files| files.editor_version().ok()?) }
    }
}

impl Server {
    /// `home` is the user's own folder.
    pub fn registry(&self, home: &Path, port: u16) -> Registry {
        let Instance { id, name, path, unity_version } = &self.instance;
        let entry = json!({
            "id": id, "name": name, "path": path, "port": port, "pid": std::process::id(), "last_active": 0,
            "unityVersion": unity_version, "server": OWN_MARK,
        });
        Registry { file: home.join(".unity_skills").join("registry.json"), entry }
    }
}

impl Registry {
    pub const RENEWAL: Duration = Duration::from_secs(30);

    pub fn renew(&self) -> Result<()> {
        let (now, path) = (Timestamp::now().as_second(), self.entry["path"].as_str().unwrap_or_default());
        self.change(|all| {
            all.retain(|_, entry| !self.is_own(entry));
            // UnitySkills itself may be serving the same project. Clients go by an entry's `path`, not by its key.
            let is_fresh = |entry: &Json| entry["last_active"].as_i64().is_some_and(|then| then >= now - STALE_SECONDS);
            let is_taken = all.get(path).is_some_and(|entry| is_fresh(entry) && entry["server"] != OWN_MARK);
            let mut entry = self.entry.clone();
            entry["last_active"] = now.into();
            all.insert(if is_taken { format!("{path}#{OWN_MARK}") } else { path.to_owned() }, entry);
        })
    }

    pub fn leave(&self) -> Result<()> {
        self.change(|all| all.retain(|_, entry| !self.is_own(entry)))
    }

    fn is_own(&self, entry: &Json) -> bool {
        ["path", "port", "pid"].iter().all(|key| entry[key] == self.entry[key])
    }

    /// In place and under the file's own lock, as its other writers do it.
    fn change(&self, change: impl FnOnce(&mut Object)) -> Result<()> {
        let failed = |error: io::Error| Error::io(format!("list the server in {}", self.file.display()), &error);
        self.file.parent().map_or(Ok(()), fs::create_dir_all).map_err(failed)?;
        let retry = |opened: io::Result<File>, _| {
            opened.or_else(|_| {
                std::thread::sleep(LOCK_PAUSE);
                self.open()
            })
        };
        let (mut file, mut text) = ((1..LOCK_TRIES).fold(self.open(), retry).map_err(failed)?, String::new());
        (&file).take(MAX_BYTES).read_to_string(&mut text).map_err(failed)?;
        let text = Some(text.trim_start_matches('\u{feff}').trim()).filter(|text| !text.is_empty()).unwrap_or("{}");
        let mut all: Object = serde_json::from_str(text).map_err(|error| {
            let message = format!("{} is damaged ({error}), so the server is not listed in it.", self.file.display());
            Error::invalid(message).next_step("Delete that file, or give clients the port.")
        })?;
        change(&mut all);
        let text = format!("{:#}", Json::from(all));
        let written = file.rewind().and_then(|()| file.write_all(text.as_bytes()));
        written.and_then(|()| file.set_len(text.len() as u64)).map_err(failed)
    }

    fn open(&self) -> io::Result<File> {
        let file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(&self.file)?;
        file.try_lock()?;
        Ok(file)
    }
}
