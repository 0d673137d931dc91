//! Operations on the files that Unity imports: images, sounds, models and text.

mod clips;
mod labels;
mod media;
mod meta;
mod mixer;
mod new_files;
mod platform;
mod sound;

pub use meta::Importer;
pub use platform::{platform_settings, texture_format_name};
use scenewright_ops::{Entry, entry};
pub use sound::Sound;

/// This family's rows of the registry.
pub const OPERATIONS: &[Entry] = &[
    entry::<new_files::AddFile>(),
    entry::<new_files::WriteText>(),
    entry::<labels::SetLabels>(),
    entry::<media::MediaInfo>(),
    entry::<platform::SetTexturePlatform>(),
    entry::<clips::SetModelClips>(),
    entry::<mixer::CreateAudioMixer>(),
];
