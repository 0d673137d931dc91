//! The person's leave for players on other devices. The link process listens for them while this file is there.

use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};
use std::{fs, io};

use scenewright_files::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::place::{Place, secret, write_private};

const FORMAT: u32 = 1;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Devices {
    version: u32,
    pub address: IpAddr,
    pub port: u16,
    pub token: String,
}

impl Devices {
    pub const DEFAULT_PORT: u16 = 8011;

    /// A file that cannot be read allows nothing.
    pub fn allowed(home: &Path) -> Option<Self> {
        let devices: Self = serde_json::from_slice(&fs::read(file(home)).ok()?).ok()?;
        (devices.version == FORMAT && !devices.token.is_empty()).then_some(devices)
    }

    /// Only for the person's own command. The token stays until [`Self::deny`], since builds may hold it.
    pub fn allow(home: &Path, at: SocketAddr) -> Result<Self> {
        let store = || {
            let token = Self::allowed(home).map_or_else(secret, |present| Ok(present.token))?;
            let devices = Self { version: FORMAT, address: at.ip(), port: at.port(), token };
            fs::create_dir_all(Place::of(home).folder)?;
            write_private(&file(home), &devices).map(|()| devices)
        };
        store().map_err(|error| Error::io(format_args!("write {}", file(home).display()), &error))
    }

    /// Whether they were allowed.
    pub fn deny(home: &Path) -> Result<bool> {
        match fs::remove_file(file(home)) {
            Ok(()) => Ok(true),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            Err(error) => Err(Error::io(format_args!("remove {}", file(home).display()), &error)),
        }
    }
}

fn file(home: &Path) -> PathBuf {
    Place::of(home).folder.join("devices.json")
}
