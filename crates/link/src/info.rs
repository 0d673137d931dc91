//! What tells one editor from another.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Transport {
    Tcp,
    Hub,
    /// Only Scenewright's own package is connected.
    Package,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct EditorInfo {
    /// `name@hash8`. It stays the same across reloads, ports and transports.
    pub id: String,
    pub project: PathBuf,
    pub unity_version: String,
    pub transport: Transport,
}

impl EditorInfo {
    pub(crate) fn new(hash: &str, project: PathBuf, unity_version: String, transport: Transport) -> Self {
        let name = project.file_name().unwrap_or_default().to_string_lossy();
        Self { id: format!("{name}@{hash}"), project, unity_version, transport }
    }

    pub(crate) fn name(&self) -> &str {
        self.id.rsplit_once('@').map_or(&self.id, |(name, _)| name)
    }

    pub(crate) fn hash(&self) -> &str {
        self.id.rsplit_once('@').map_or(&self.id, |(_, hash)| hash)
    }
}
