use scenewright_ops_imports::Sound;
use scenewright_skills_rig::{assert_holds, case, check_all};
use serde_json::json;

use crate::fixture::{FAMILIES, IMAGE, SOUND, add_object, imports, project, wav};

#[test]
fn each_skill_has_its_effect() {
    let fixture = project();
    add_object(&fixture, json!({"name": "Bell"}));
    add_object(&fixture, json!({"name": "Radio"}));
    fixture.call("audio_add_source", json!({"name": "Radio", "clipPath": SOUND, "volume": 0.5}));
    let cases = [
        case("audio_get_settings", json!({"assetPath": SOUND}), |_, result| {
            assert_holds(result, json!({"ambisonic": false, "sampleRateSetting": "PreserveSampleRate"}))
        }),
        case("audio_set_settings", json!({"assetPath": SOUND, "loadType": "streaming", "quality": 0.25}), |rig, _| {
            imports(rig, SOUND, json!({"defaultSettings": {"loadType": 2, "quality": 0.25}}));
            rig.refuses("audio_set_settings", json!({"assetPath": SOUND, "quality": 2}), "from 0 to 1");
        }),
        case(
            "audio_set_settings_batch",
            json!({"items": [{"assetPath": SOUND, "compressionFormat": "PCM"}]}),
            |rig, _| imports(rig, SOUND, json!({"defaultSettings": {"compressionFormat": 0}})),
        ),
        case("audio_find_clips", json!({}), |_, result| {
            assert_holds(&result["clips"], json!([{"name": "Ding", "length": 0.5}]))
        }),
        case("audio_get_clip_info", json!({"assetPath": SOUND}), |_, result| {
            assert_holds(result, json!({"length": 0.5, "channels": 2, "frequency": 8000, "samples": 4000}))
        }),
        case("audio_add_source", json!({"name": "Bell", "clipPath": SOUND, "loop": true}), |rig, _| {
            let values = rig.values("/Bell", "AudioSource");
            assert_holds(&values, json!({"Loop": true, "m_PlayOnAwake": false}));
            assert!(values.to_string().contains(SOUND));
            rig.refuses("audio_add_source", json!({"name": "Bell", "clipPath": IMAGE}), "AudioClip");
        }),
        case("audio_get_source_info", json!({"name": "Radio"}), |rig, result| {
            assert_holds(
                result,
                json!({"clip": "Ding", "volume": 0.5, "spatialBlend": 0, "priority": 128, "mute": false}),
            );
            rig.refuses("audio_get_source_info", json!({"name": "Bell"}), "no AudioSource");
        }),
        case(
            "audio_set_source_properties",
            json!({"name": "Radio", "pitch": 2, "spatialBlend": 1, "mute": true}),
            |rig, _| {
                let wanted = json!({"m_Pitch": 2, "Mute": true, "m_Volume": 0.5, "panLevelCustomCurve": {"m_Curve": [{"value": 1}]}});
                assert_holds(&rig.values("/Radio", "AudioSource"), wanted);
                rig.refuses("audio_set_source_properties", json!({"name": "Radio", "volume": 11}), "from 0 to 1");
            },
        ),
        case("audio_find_sources_in_scene", json!({}), |_, result| {
            assert_holds(&result["sources"], json!([{"path": "Radio", "clip": "Ding", "enabled": true}]))
        }),
        case("audio_create_mixer", json!({"mixerName": "Main", "folder": "Assets/Audio/"}), |rig, _| {
            let text = rig.text("Assets/Audio/Main.mixer");
            assert!(
                text.contains("  m_Name: Main\n") && text.contains("  m_Effects:\n  - {fileID: 24400004}\n"),
                "{text}"
            );
            assert!(rig.text("Assets/Audio/Main.mixer.meta").contains("mainObjectFileID: 24100000"));
            rig.refuses("audio_create_mixer", json!({"mixerName": "../Main"}), "slash");
        }),
    ];
    check_all(FAMILIES, "Audio", &fixture, &cases);
}

#[test]
fn each_format_gives_its_length_and_no_damage_panics() {
    let aiff = b"FORM\0\0\0\0AIFFCOMM\0\0\0\x12\0\x01\0\0\x03\xe8\0\x10\x40\x0e\xac\x44\0\0\0\0\0\0".to_vec();
    let flac = [&b"fLaC"[..], &[0; 14], &((48_000_u64 << 44) | (1 << 41) | (15 << 36) | 500).to_be_bytes()].concat();
    let first_page = [&b"OggS"[..], &[0; 22], b"\x01\x1e\x01vorbis\0\0\0\0\x02", &22_050_u32.to_le_bytes()].concat();
    let ogg = [&first_page[..], b"OggS\0\x04", &700_u64.to_le_bytes()].concat();
    let mp3 =
        [b"ID3\x03\0\0\0\0\0\x02ab".to_vec(), [&[0xff, 0xfb, 0x90, 0xc0][..], &[0; 413]].concat().repeat(3)].concat();
    let cases = [
        (wav(), 2, 8_000, 4_000),
        (aiff, 1, 44_100, 1_000),
        (flac, 2, 48_000, 500),
        (ogg, 2, 22_050, 700),
        (mp3, 1, 44_100, 3 * 1_152),
    ];
    for (bytes, channels, rate, samples) in cases {
        assert_eq!(Sound::read(&bytes), Some(Sound { channels, rate, samples }));
        for (at, byte) in (0..bytes.len().min(64)).flat_map(|at| [(at, 0), (at, 0x7f), (at, 0xff)]) {
            let mut damaged = bytes.clone();
            damaged[at] = byte;
            let read = [Sound::read(&damaged), Sound::read(&bytes[..at])];
            assert!(read.into_iter().flatten().all(|sound| sound.seconds().is_finite()));
        }
    }
    assert_eq!(Sound::read(b"version https://git-lfs.github.com/spec/v1"), None);
}
