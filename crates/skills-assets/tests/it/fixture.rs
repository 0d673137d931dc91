//! A project with one image, one sound and one model.

use scenewright_skills::Module;
use scenewright_skills_rig::{Rig, SCENE, assert_holds};
use serde_json::{Value as Json, json};

pub const FAMILIES: &[&[Module]] = &[scenewright_skills_assets::MODULES];
/// 64 by 32.
pub const IMAGE: &str = "Assets/Art/Coin.tga";
/// Half a second, in stereo at 8 kHz.
pub const SOUND: &str = "Assets/Art/Ding.wav";
pub const MODEL: &str = "Assets/Art/Flag.fbx";

pub fn wav() -> Vec<u8> {
    let format = [&[1, 0, 2, 0][..], &8_000_u32.to_le_bytes(), &16_000_u32.to_le_bytes(), &[2, 0, 8, 0]].concat();
    [&b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0"[..], &format, b"data", &8_000_u32.to_le_bytes(), &[128; 8_000]].concat()
}

pub fn project() -> Rig {
    let rig = Rig::new(FAMILIES);
    rig.call("asset_create_folder", json!({"folderPath": "Assets/Art"}));
    let image = [&[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 64, 0, 32, 0, 24, 0][..], &[0; 64 * 32 * 3]].concat();
    let files = [
        (IMAGE, image, include_str!("data/texture.txt")),
        (SOUND, wav(), include_str!("data/audio.txt")),
        (MODEL, include_bytes!("data/flag.fbx").to_vec(), include_str!("data/model.txt")),
    ];
    for (number, (path, bytes, importer)) in (0xa1..).zip(files) {
        rig.put(path, bytes);
        rig.put(
            format!("{path}.meta"),
            format!("fileFormatVersion: 2\nguid: {number:a>32x}\n{importer}  userData: \n"),
        );
    }
    rig
}

pub fn add_object(rig: &Rig, mut args: Json) {
    args["file"] = SCENE.into();
    rig.plan(json!([{"tool": "unity_object", "op": "create", "args": args}]));
}

#[track_caller]
pub fn imports(rig: &Rig, asset: &str, wanted: Json) {
    assert_holds(&rig.read("unity_asset", "importer_settings", json!({"asset": asset}))["values"], wanted);
}
