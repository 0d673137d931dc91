//! `unity_asset create_audio_mixer`

use scenewright_files::{Error, Result};
use scenewright_ops::{Effect, Evidence, Info, Operation, Step};
use scenewright_yaml::{Guid, Header};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::meta::{fields, shows_info};

/// Each object's class id, file id, class, name, hide flags and own fields. `$` stands for a new GUID.
const OBJECTS: [(u32, i64, &str, &str, u8, &str); 4] = [
    (
        241,
        24_100_000,
        "AudioMixerController",
        "",
        0,
        "m_OutputGroup: {fileID: 0}\nm_MasterGroup: {fileID: 24300002}\nm_Snapshots:\n- {fileID: 24500006}\n\
         m_StartSnapshot: {fileID: 24500006}\nm_SuspendThreshold: -80\nm_EnableSuspend: 1\nm_UpdateMode: 0\n\
         m_ExposedParameters: []\nm_AudioMixerGroupViews: []\nm_CurrentViewIndex: 0\n\
         m_TargetSnapshot: {fileID: 24500006}\n",
    ),
    (
        243,
        24_300_002,
        "AudioMixerGroupController",
        "Master",
        0,
        "m_AudioMixer: {fileID: 24100000}\nm_GroupID: $\nm_Children: []\nm_Volume: $\nm_Pitch: $\n\
         m_Send: 00000000000000000000000000000000\nm_Effects:\n- {fileID: 24400004}\nm_UserColorIndex: 0\nm_Mute: 0\n\
         m_Solo: 0\nm_BypassEffects: 0\n",
    ),
    (
        244,
        24_400_004,
        "AudioMixerEffectController",
        "",
        3,
        "m_EffectID: $\nm_EffectName: Attenuation\nm_MixLevel: $\nm_Parameters: []\nm_SendTarget: {fileID: 0}\n\
         m_EnableWetMix: 0\nm_Bypass: 0\n",
    ),
    (
        245,
        24_500_006,
        "AudioMixerSnapshotController",
        "Snapshot",
        0,
        "m_AudioMixer: {fileID: 24100000}\nm_SnapshotID: $\nm_FloatValues: {}\nm_TransitionOverrides: {}\n",
    ),
];

/// Makes an audio mixer as Unity's menu does: with a Master group and one snapshot.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateAudioMixer {
    /// The new `.mixer` file. Missing folders are made.
    path: String,
}

impl Operation for CreateAudioMixer {
    const INFO: Info = Info {
        tool: "unity_asset",
        op: "create_audio_mixer",
        summary: "Make an audio mixer",
        example: r#"{"path": "Assets/Audio/Main.mixer"}"#,
        effect: Effect::Edit,
        evidence: Evidence::Files,
        upstream: &[],
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let files = step.project.files();
        let path = files.writable(&self.path)?;
        if path.extension() != "mixer" {
            return Err(Error::invalid(format!("{path} cannot be a mixer: its name does not end with .mixer."))
                .next_step("Give a path such as Assets/Audio/Main.mixer."));
        }
        let links = match files.editor_release() {
            Some(release) if release < (2018, 3) => "m_PrefabParentObject: {fileID: 0}\nm_PrefabInternal: {fileID: 0}",
            _ => "m_CorrespondingSourceObject: {fileID: 0}\nm_PrefabInstance: {fileID: 0}\nm_PrefabAsset: {fileID: 0}",
        };
        let mut file = files.new_yaml()?;
        for (class_id, file_id, class, name, flags, own) in OBJECTS {
            let mut text = format!("m_ObjectHideFlags: {flags}\n{links}\nm_Name: {name}\n{own}");
            while text.contains('$') {
                text = text.replacen('$', &Guid(fastrand::u128(1..)).to_string(), 1);
            }
            let mut body = fields(&text);
            if file_id == OBJECTS[0].1 {
                body.set("m_Name", path.stem());
            }
            let header = Header { class_id, file_id, stripped: false };
            file.insert_sorted(header, class, &body).map_err(|error| Error::yaml(&path, &error))?;
        }
        let guid = step.project.files_mut().create_asset(&path, file.to_text().into_bytes())?;
        step.does(format!("Create the audio mixer {path}."));
        shows_info(step, &path);
        Ok(json!({"path": path, "guid": guid}))
    }
}
