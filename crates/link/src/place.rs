//! The link process's folder in the home: the lock that elects it, and the address that it publishes.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// Its keys never change, so that any release can find and stop any other's link process.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Address {
    pub version: u32,
    pub pid: u32,
    pub port: u16,
    pub hub_port: u16,
    pub token: String,
}

pub struct Place {
    pub folder: PathBuf,
}

impl Place {
    pub fn of(home: &Path) -> Self {
        Self { folder: home.join("link") }
    }

    /// `None` if another process has the lock.
    pub fn try_lock(&self) -> io::Result<Option<File>> {
        let file = File::options().create(true).write(true).truncate(false).open(self.folder.join("lock"))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// A killed process leaves its address behind, and by now that port may be anyone's.
    pub fn is_taken(&self) -> bool {
        let Ok(file) = File::open(self.folder.join("lock")) else { return false };
        let probe = file.try_lock_shared();
        if probe.is_ok() {
            release(file);
        }
        matches!(probe, Err(TryLockError::WouldBlock))
    }

    pub fn address(&self) -> Option<Address> {
        serde_json::from_slice(&fs::read(self.address_file()).ok()?).ok()
    }

    /// Whether the home was removed, and perhaps made again for another link process.
    pub fn has_lost(&self, address: &Address) -> bool {
        match self.address() {
            Some(published) => published != *address,
            None => matches!(self.address_file().try_exists(), Ok(false)),
        }
    }

    pub fn publish(&self, address: &Address) -> io::Result<()> {
        write_private(&self.address_file(), address)
    }

    pub fn withdraw(&self) {
        // An address that stays does no harm: nobody trusts it without the lock.
        let _ = fs::remove_file(self.address_file());
    }

    fn address_file(&self) -> PathBuf {
        self.folder.join("address.json")
    }
}

/// A child that is being started shares open files for a moment, so closing alone would not release the lock at once.
pub fn release(lock: File) {
    // Wine reports a failure although it unlocks, and closing ends the lock in any case.
    let _ = lock.unlock();
}

pub fn secret() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(io::Error::other)?;
    Ok(format!("{:032x}", u128::from_be_bytes(bytes)))
}

/// It takes as long wherever the two differ.
pub fn is_secret(given: &str, secret: &str) -> bool {
    let difference = given.bytes().zip(secret.bytes()).fold(0, |sum, (given, ours)| sum | (given ^ ours));
    given.len() == secret.len() && difference == 0
}

/// Replaces the file in one step, with one that only its owner can read.
pub fn write_private(path: &Path, value: &impl Serialize) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(&serde_json::to_vec(value)?)?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
