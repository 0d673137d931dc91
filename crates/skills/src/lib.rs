//! What a skill of the REST interface is, and how calls of skills become plans.
//!
//! A skill is a function that runs operations of the registry on a plan's overlay and words their results as UnitySkills
//! does. It changes nothing itself: [`Host::prepare`] makes the plan, and [`Prepared::commit`] takes it to the gate.

mod arguments;
mod call;
mod commit;
mod host;
mod jobs;
mod objects;
mod prepare;
mod records;
mod skill;

pub use arguments::{Args, Faults, Parameter, ParameterType};
pub use call::{Afterwards, Call, extended, items, text};
pub use commit::{Committed, Yes};
pub use host::{Applied, Host};
pub use jobs::{Job, JobStatus, Jobs};
pub use objects::Target;
pub use prepare::{Manner, Prepared, Request};
pub use scenewright_engine::{Code, Error, Result};
pub use scenewright_surface::settings;
pub use skill::{Kind, Module, Skill, skill};
