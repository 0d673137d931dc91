//! A small URP project with no package cache, as a fresh clone is.

use scenewright_mock_editor::Request;
use scenewright_skills::Module;
use scenewright_skills_graphics::MODULES;
use scenewright_skills_rig::{Rig, SCENE};
use serde_json::{Value as Json, json};

pub const FAMILIES: &[&[Module]] = &[MODULES];
pub const GRAPHICS: &str = "ProjectSettings/GraphicsSettings.asset";
pub const QUALITY: &str = "ProjectSettings/QualitySettings.asset";
pub const PIPELINE: &str = "Assets/High.asset";
pub const RENDERER: &str = "Assets/Forward.asset";
pub const PAINT: &str = "Assets/Paint.mat";

const HEAD: &str = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";
const URP_ASSET: &str = "bf2edee5c58d82540a51f03df9d42094";

pub fn guid(digit: char) -> String {
    format!("a{}", digit.to_string().repeat(31))
}

pub fn link(digit: char) -> String {
    format!("{{fileID: 11400000, guid: {}, type: 2}}", guid(digit))
}

pub fn script(id: i64, script: &str, name: &str, fields: &str) -> String {
    let fields: String = fields.lines().flat_map(|line| ["  ", line, "\n"]).collect();
    format!(
        "--- !u!114 &{id}\nMonoBehaviour:\n  m_ObjectHideFlags: 0\n  m_GameObject: {{fileID: 0}}\n  m_Enabled: 1\n  \
         m_Script: {{fileID: 11500000, guid: {script}, type: 3}}\n  m_Name: {name}\n  m_EditorClassIdentifier: \n{fields}"
    )
}

pub fn put_meta(rig: &Rig, path: &str, digit: char) {
    rig.put(format!("{path}.meta"), format!("fileFormatVersion: 2\nguid: {}\n", guid(digit)));
}

pub fn put_asset(rig: &Rig, path: &str, digit: char, documents: &str) {
    rig.put(path, format!("{HEAD}{documents}"));
    put_meta(rig, path, digit);
}

pub fn create(name: &str, more: Json) -> Json {
    let args = scenewright_skills::extended(json!({"file": SCENE, "name": name}), more);
    json!({"tool": "unity_object", "op": "create", "args": args})
}

pub fn material(path: &str) -> Json {
    json!({"tool": "unity_asset", "op": "create_material", "args": {"path": path}})
}

pub fn asset_values(rig: &Rig, asset: &str) -> Json {
    rig.read("unity_asset", "values", json!({"asset": asset}))["values"].take()
}

/// The parameters of each such command that the editor ran.
pub fn sent(rig: &Rig, name: &str) -> Vec<Json> {
    rig.mock().ran().into_iter().filter(|request: &Request| request.is(name)).map(|request| request.params).collect()
}

/// `Assets/High.asset` is the default pipeline, and the first quality level has `Assets/Low.asset`.
pub fn urp_project() -> Rig {
    let rig = Rig::new(FAMILIES);
    let settings = format!(
        "m_RendererDataList:\n- {}\nm_DefaultRendererIndex: 0\nm_RequireDepthTexture: 0\nm_RequireOpaqueTexture: 0\n\
         m_SupportsHDR: 1\nm_MSAA: 1\nm_RenderScale: 1\nm_MainLightShadowsSupported: 1\n\
         m_AdditionalLightShadowsSupported: 0\nm_ShadowDistance: 50",
        link('3')
    );
    put_asset(&rig, PIPELINE, '1', &script(11_400_000, URP_ASSET, "High", &settings));
    put_asset(&rig, "Assets/Low.asset", '2', &script(11_400_000, URP_ASSET, "Low", &settings));
    let feature = script(-2, "f62c9c65cf3354c93be831c8bc075510", "Corners", "m_Active: 1");
    let list = "m_RendererFeatures:\n- {fileID: -2}\nm_RendererFeatureMap: feffffffffffffff";
    put_asset(
        &rig,
        RENDERER,
        '3',
        &(feature + &script(11_400_000, "de640fe3d0db1804a85f9fc8f5cadab6", "Forward", list)),
    );
    let built_in = |id| format!("  - {{fileID: {id}, guid: 0000000000000000f000000000000000, type: 0}}\n");
    let graphics = format!(
        "{HEAD}--- !u!30 &1\nGraphicsSettings:\n  m_AlwaysIncludedShaders:\n{}  m_CustomRenderPipeline: {}\n  \
         m_LightmapStripping: 0\n  m_FogStripping: 1\n  m_InstancingStripping: 0\n",
        [7, 15104, 10753].map(built_in).concat(),
        link('1')
    );
    rig.put(GRAPHICS, graphics);
    let level = |name, shadows, pipeline: &str| {
        format!(
            "  - serializedVersion: 4\n    name: {name}\n    shadows: {shadows}\n    shadowResolution: 2\n    \
             antiAliasing: 4\n    vSyncCount: 1\n    lodBias: 1.5\n    customRenderPipeline: {pipeline}\n"
        )
    };
    let levels = level("Low", 0, &link('2')) + &level("High", 2, "{fileID: 0}");
    rig.put(
        QUALITY,
        format!("{HEAD}--- !u!47 &1\nQualitySettings:\n  m_CurrentQuality: 1\n  m_QualitySettings:\n{levels}"),
    );
    rig
}
