//! The `Audio` skills.

use scenewright_files::AssetPath;
use scenewright_skills::Kind::{Create, Modify, Query};
use scenewright_skills::{Call, Error, Module, Result, Skill, Target, skill};
use serde_json::{Map, Value as Json, json};

use crate::settings::AUDIO;
use crate::{ASSET, BATCH, search};

pub const MODULE: Module = Module { name: "Audio", skills: SKILLS };

const SHOWN: &str = "forceToMono loadInBackground ambisonic loadType compressionFormat quality sampleRateSetting";
const SETTINGS: &str = "assetPath! forceToMono:bool loadInBackground:bool ambisonic:bool loadType compressionFormat \
    quality:float sampleRateSetting";
const SOURCE: &str = "AudioSource";
const RANGES: [(&str, f64, f64); 4] =
    [("volume", 0.0, 1.0), ("pitch", -3.0, 3.0), ("spatialBlend", 0.0, 1.0), ("priority", 0.0, 256.0)];

#[rustfmt::skip]
const SKILLS: &[Skill] = &[
    skill("audio_get_settings", Query, "Read all of a sound's import settings.", "assetPath!", |call| AUDIO.get(call, SHOWN))
        .gives(SHOWN).tags("importer clip inspect"),
    skill("audio_set_settings", Modify, "Set how a sound is loaded, compressed and sampled. The quality runs from 0 to 1.", SETTINGS,
        |call| AUDIO.set(call, "")).gives("path changesApplied changes").tags("importer clip music streaming mono vorbis").on_assets(),
    skill("audio_set_settings_batch", Modify, "Set the import settings of several sounds. items: the parameters of audio_set_settings.", "items!",
        |call| call.each(SETTINGS, |call| AUDIO.set(call, ""))).gives(BATCH).tags("importer clips many").on_assets(),
    skill("audio_find_clips", Query, "Search for audio clips, and give their lengths.", "filter= limit:int=50",
        |call| search::listed(call, "AudioClip", "clips", row)).gives("totalFound showing clips").tags("list sounds music sfx"),
    skill("audio_get_clip_info", Query, "Read a clip's length, channels and sample rate.", "assetPath!", clip_info)
        .gives("name path length channels frequency samples loadType loadState ambisonic").tags("sound duration seconds"),
    skill("audio_add_source", Create, "Add an AudioSource to an object, with a clip.",
        "name instanceId:int=0 path clipPath playOnAwake:bool=false loop:bool=false volume:float=1", add_source)
        .gives("gameObject entityId instanceId").tags("sound play background music attach"),
    skill("audio_get_source_info", Query, "Read the settings of an object's AudioSource.", "name instanceId:int=0 path", source_info)
        .gives("gameObject clip volume pitch loop playOnAwake mute spatialBlend minDistance maxDistance priority").tags("sound inspect"),
    skill("audio_set_source_properties", Modify, "Set an AudioSource's clip, volume, pitch, looping or spatial blend.",
        "name instanceId:int=0 path clipPath volume:float pitch:float loop:bool playOnAwake:bool mute:bool spatialBlend:float priority:int", set_source)
        .gives("gameObject").tags("sound louder quieter mute 3d"),
    skill("audio_find_sources_in_scene", Query, "List the AudioSources of the loaded scenes.", "limit:int=50", find_sources)
        .gives("totalFound showing sources").tags("sounds emitters"),
    skill("audio_create_mixer", Create, "Make an audio mixer with a Master group.", "mixerName=NewAudioMixer folder=Assets", create_mixer)
        .gives("path name").tags("new sound bus").on_assets(),
];

fn row(call: &mut Call, path: &AssetPath) -> Json {
    let sound = call.op(ASSET, "media_info", json!({"asset": path})).unwrap_or_default();
    json!({"path": path, "name": path.stem(), "length": sound["seconds"]})
}

fn clip_info(call: &mut Call) -> Result<Json> {
    let path = search::given(call, "assetPath", "AudioClip")?;
    let (sound, importer) = (call.op(ASSET, "media_info", json!({"asset": path}))?, AUDIO.importer(call).ok());
    let setting = |name| importer.as_ref().map(|importer| AUDIO.value(importer, name)).unwrap_or_default();
    let (frequency, samples) = match setting("sampleRateSetting").as_str() {
        // Unity chooses the rate by analysing the sound.
        Some("OptimizeSampleRate") => (Json::Null, Json::Null),
        Some("OverrideSampleRate") => {
            let rate = importer.as_ref().and_then(|importer| importer.integer("defaultSettings.sampleRateOverride"));
            let samples = rate.zip(sound["seconds"].as_f64()).map(|(rate, seconds)| (rate as f64 * seconds) as u64);
            (rate.into(), samples.into())
        }
        _ => (sound["rate"].clone(), sound["samples"].clone()),
    };
    Ok(json!({
        "success": true, "name": path.stem(), "path": path, "length": sound["seconds"],
        "channels": if setting("forceToMono") == true { json!(1) } else { sound["channels"].clone() },
        "frequency": frequency, "samples": samples, "loadType": setting("loadType"), "loadState": null,
        "ambisonic": setting("ambisonic"),
    }))
}

fn given_values(call: &Call) -> Result<Json> {
    for (name, least, most) in RANGES {
        if call.args.number(name).is_some_and(|number| !(least..=most).contains(&number)) {
            return Err(
                Error::invalid(format!("`{name}` runs from {least} to {most}.")).next_step("Give such a number.")
            );
        }
    }
    let names = RANGES.map(|(name, ..)| name).into_iter().chain(["loop", "playOnAwake", "mute"]);
    let mut values: Map<_, _> =
        names.filter(|name| call.args.has(name)).map(|name| (name.to_owned(), call.args.get(name).clone())).collect();
    if call.args.has("clipPath") {
        values.insert("clip".to_owned(), json!({"asset": search::given(call, "clipPath", "AudioClip")?}));
    }
    Ok(values.into())
}

fn add_source(call: &mut Call) -> Result<Json> {
    let (target, values) = (call.target()?, given_values(call)?);
    call.op("unity_object", "add_component", target.with(json!({"component": SOURCE, "values": values})))?;
    call.about(&target, json!({"success": true, "gameObject": call.name_of(&target)?}))
}

/// Each one's id.
fn sources(call: &Call, target: &Target) -> Result<Vec<String>> {
    const AUDIO_SOURCE: u32 = 82;
    let file = call.file_of(target)?;
    let own = file.components(target.id).into_iter().filter(|id| file.class_id(*id) == Some(AUDIO_SOURCE));
    Ok(own.map(|id| id.to_string()).collect())
}

fn first_source(call: &Call) -> Result<(Target, String)> {
    let target = call.target()?;
    let absent = Error::not_found(format!("{} has no AudioSource.", call.name_of(&target)?));
    let source = sources(call, &target)?.into_iter().next().ok_or(absent.next_step("`audio_add_source` adds one."))?;
    Ok((target, source))
}

fn describe(call: &mut Call, target: &Target, source: &str) -> Result<Json> {
    let values = call.values(target, source)?;
    let clip = ["m_Resource", "m_audioClip"].map(|key| &values[key]).into_iter().find(|clip| !clip.is_null());
    Ok(json!({
        "success": true, "gameObject": call.name_of(target)?, "path": call.path_of(target)?,
        "clip": clip.map_or(json!("null"), search::name_of), "volume": values["m_Volume"], "pitch": values["m_Pitch"],
        "loop": values["Loop"], "playOnAwake": values["m_PlayOnAwake"], "mute": values["Mute"],
        "spatialBlend": values["panLevelCustomCurve"]["m_Curve"][0]["value"], "minDistance": values["MinDistance"],
        "maxDistance": values["MaxDistance"], "priority": values["Priority"], "enabled": values["m_Enabled"],
    }))
}

fn source_info(call: &mut Call) -> Result<Json> {
    let (target, source) = first_source(call)?;
    describe(call, &target, &source)
}

fn set_source(call: &mut Call) -> Result<Json> {
    let ((target, source), values) = (first_source(call)?, given_values(call)?);
    call.set(&target, &source, values)?;
    Ok(json!({"success": true, "gameObject": call.name_of(&target)?}))
}

fn find_sources(call: &mut Call) -> Result<Json> {
    let mut all = Vec::new();
    for target in call.objects_with(SOURCE)? {
        all.extend(sources(call, &target)?.into_iter().map(|source| (target.clone(), source)));
    }
    let first = all.iter().take(call.args.count("limit"));
    let rows = first.map(|(target, source)| describe(call, target, source)).collect::<Result<Vec<_>>>()?;
    Ok(json!({"success": true, "totalFound": all.len(), "showing": rows.len(), "sources": rows}))
}

fn create_mixer(call: &mut Call) -> Result<Json> {
    let path = crate::material::file_in(call, call.args.need("folder")?, call.args.need("mixerName")?, "mixer")?;
    call.op(ASSET, "create_audio_mixer", json!({"path": path}))?;
    Ok(json!({"success": true, "path": path, "name": path.stem()}))
}
