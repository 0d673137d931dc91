//! A Unity project's files behind an in-memory overlay.
//!
//! [`Files`] reads the disk lazily, keeps every write in memory, and notes all that it read in a
//! [`Fingerprint`]. Nothing in this crate writes to the disk.

mod assets;
mod change;
mod disk;
mod embedded;
mod error;
mod files;
mod fingerprint;
mod guids;
mod index;
mod lay;
mod lockfile;
mod main_object;
mod mentions;
mod meta;
mod names;
mod new_metas;
mod overlay;
mod own_files;
mod packages;
mod path;
mod place;
mod pretend;
mod queries;
mod resolve;
mod root;
mod search;
mod secrets;
mod settings;
mod snapshot;
mod sweep;
mod unentered;
mod write;

pub use assets::Affected;
pub use change::{Change, Changes, Content, Hash, State};
pub use disk::SceneCopies;
pub use embedded::OWN_PACKAGE;
pub use error::{Code, Details, Error, Result};
pub use files::{EntryKind, Files};
pub use fingerprint::Fingerprint;
pub use main_object::main_id;
pub use names::fold;
pub use overlay::Touch;
pub use own_files::OwnFiles;
pub use packages::{Origin, Package};
pub use path::AssetPath;
pub use search::LFS_POINTER;
pub use secrets::{MASK, is_secret_setting, mask_secrets, mask_url};
pub use settings::{BUILTIN_LAYERS, BUILTIN_TAGS, LAYER_COUNT};
pub use snapshot::{Resumed, Snapshot};
