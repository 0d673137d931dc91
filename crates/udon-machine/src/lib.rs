//! Runs Udon programs, with a typed heap that halts where VRChat's does.
//!
//! A program can touch nothing outside the machine: no file, no socket and no real clock. What the machine does not
//! implement stops the run as [`Reason::Unsupported`], and is never guessed.

mod call;
mod clock;
mod code;
mod events;
mod externs;
mod format;
mod host;
mod lifetime;
mod machine;
mod network;
mod parse;
mod picture;
mod profile;
mod quick;
mod run;
mod scene;
mod show;
mod stop;
mod store;
mod trace;
mod types;
mod value;

pub use clock::{FRAME_SECONDS, frames_in};
pub use externs::MOST_ORDERS;
pub use host::{Contents, EventHandler};
pub use machine::{Cost, Limits, Machine};
pub use network::{Order, Traffic};
pub use stop::{Place, Reason, Stop};
pub use trace::Note;
pub use value::Value;
