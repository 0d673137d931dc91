//! Volume profiles, URP's renderer features, volumes and decals, on files.
//!
//! None of it needs the pipeline's package on this machine. Unity gives each field that we leave out its default.

mod component;
mod container;
mod effects;
mod features;
mod parameter;
mod profile;

pub use component::{DECAL_PROJECTOR, VOLUME};
pub use effects::{effect_names, family};
pub use features::FEATURES;
pub use parameter::{parts_of, scalar_json};
pub use profile::expect_profile;
use scenewright_ops::{Entry, entry};

/// This family's rows of the registry.
pub const OPERATIONS: &[Entry] = &[
    entry::<profile::ProfileInfo>(),
    entry::<profile::ProfileCreate>(),
    entry::<profile::ProfileSetEffect>(),
    entry::<profile::ProfileRemoveEffect>(),
    entry::<features::RendererInfo>(),
    entry::<features::RendererAddFeature>(),
    entry::<features::RendererRemoveFeature>(),
    entry::<component::AddComponent>(),
];
