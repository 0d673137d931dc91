//! The `Project` skills.

use std::collections::BTreeSet;

use scenewright_batch::Target as Platform;
use scenewright_classes::{Pipeline, builtin_asset, builtin_asset_names};
use scenewright_files::{AssetPath, Code, mask_secrets};
use scenewright_skills::{Call, Error, Kind, Module, Result, Skill, extended, skill};
use scenewright_yaml::Value;
use serde_json::{Value as Json, json};

use crate::survey::Survey;
use crate::{assets, package, rendering};

pub const MODULE: Module = Module { name: "Project", skills: SKILLS };

const SKILLS: &[Skill] = &[
    skill("project_get_info", Kind::Query, "Give the project's Unity version, names, render pipeline and the shaders that suit it.", "", info).gives("unityVersion productName companyName platform renderPipeline recommendedShaders projectPath isPlaying").tags("about overview"),
    skill("project_get_render_pipeline", Kind::Query, "Say which render pipeline the project uses, with its usual shaders and property names.", "", pipeline).gives("pipelineType pipelineName defaultShader unlitShader colorProperty textureProperty availableShaders").tags("urp hdrp builtin srp"),
    skill("project_list_shaders", Kind::Query, "List the names of the project's shaders and of Unity's common ones.", "filter limit:int=50", shaders).gives("count filter shaders").tags("available find"),
    skill("project_get_build_settings", Kind::Query, "List the scenes in the build. With an editor, also give the active platform.", "", build_settings).gives("activeBuildTarget buildTargetGroup sceneCount scenes").tags("target"),
    skill("project_get_player_settings", Kind::Query, "Give the product's names, version, screen, API level and scripting backend.", "", player_settings).gives("productName companyName bundleVersion defaultScreenWidth defaultScreenHeight fullscreen apiCompatibility scriptingBackend").tags("resolution il2cpp mono"),
    skill("project_get_packages", Kind::Query, "Give the package manifest.", "", manifest).gives("manifest").tags("upm dependencies json"),
    skill("project_get_layers", Kind::Query, "List the layers that have a name.", "", layers).gives("count layers").tags("defined"),
    skill("project_get_tags", Kind::Query, "List the tags.", "", tags).gives("count tags").tags("defined"),
    skill("project_add_tag", Kind::Create, "Add a tag to the project.", "tagName!", add_tag).gives("tag").tags("new define custom").on_assets(),
    skill("build_player", Kind::Execute, "Build a player as a job, in the open editor or else in Unity's batch mode.", "outputPath target scenes:array development:bool=false overwrite:bool=false", build).gives("status jobId kind platform outputPath scenes").tags("export executable game apk webgl standalone release").on_assets().risky(),
];

const SHADER_CLASS: u32 = 48;

/// UnitySkills' word for a pipeline, and what a material needs under it.
struct Look {
    kind: &'static str,
    asset_class: Option<&'static str>,
    /// The lit one and the unlit one first.
    shaders: &'static [&'static str],
    color: &'static str,
    texture: &'static str,
}

fn look(call: &Call) -> Result<Look> {
    let shaders = &["Standard", "Unlit/Color", "Standard (Specular setup)", "Unlit/Texture", "Mobile/Diffuse"];
    let built_in = Look { kind: "BuiltIn", asset_class: None, shaders, color: "_Color", texture: "_MainTex" };
    Ok(match scenewright_project::pipeline(call.files())? {
        Pipeline::BuiltIn => built_in,
        Pipeline::Custom => Look { kind: "Custom", ..built_in },
        Pipeline::Universal => Look {
            kind: "URP",
            asset_class: Some("UniversalRenderPipelineAsset"),
            shaders: &[
                "Universal Render Pipeline/Lit",
                "Universal Render Pipeline/Unlit",
                "Universal Render Pipeline/Simple Lit",
                "Universal Render Pipeline/Particles/Lit",
                "Universal Render Pipeline/Particles/Unlit",
            ],
            color: "_BaseColor",
            texture: "_BaseMap",
        },
        Pipeline::HighDefinition => Look {
            kind: "HDRP",
            asset_class: Some("HDRenderPipelineAsset"),
            shaders: &["HDRP/Lit", "HDRP/Unlit", "HDRP/LitTessellation"],
            color: "_BaseColor",
            texture: "_BaseColorMap",
        },
    })
}

fn settings(call: &Call, name: &str) -> Result<Value> {
    let path = call.files().existing(&format!("ProjectSettings/{name}.asset"))?;
    let body = call.files().read_yaml(&path)?.documents().next().map(|document| document.body().to_value());
    body.ok_or_else(|| {
        Error::new(Code::Unreadable, format!("{path} is empty.")).next_step("Restore it from version control.")
    })
}

fn pipeline_name(call: &Call, look: &Look) -> Option<String> {
    if look.kind == "BuiltIn" {
        return Some("Built-in Render Pipeline".to_owned());
    }
    let of_level = settings(call, "QualitySettings").ok().and_then(|quality| {
        let level = usize::try_from(quality.get("m_CurrentQuality")?.integer()?).ok()?;
        quality.get("m_QualitySettings")?.items().get(level)?.get("customRenderPipeline")?.reference()?.guid
    });
    let guid = of_level
        .or_else(|| settings(call, "GraphicsSettings").ok()?.get("m_CustomRenderPipeline")?.reference()?.guid)?;
    Some(call.files().path_of(guid).ok()??.stem().to_owned())
}

fn info(call: &mut Call) -> Result<Json> {
    let (look, player) = (look(call)?, settings(call, "ProjectSettings").ok());
    let word = |key| player.as_ref().and_then(|player| player.get(key)?.text());
    let platform = match std::env::consts::OS {
        "windows" => "WindowsEditor",
        "macos" => "OSXEditor",
        _ => "LinuxEditor",
    };
    Ok(json!({
        "success": true, "unityVersion": call.files().editor_version()?, "productName": word("productName"),
        "companyName": word("companyName"), "platform": platform,
        "renderPipeline": {"type": look.kind, "name": pipeline_name(call, &look), "assetType": look.asset_class},
        "recommendedShaders": {
            "defaultLit": look.shaders[0], "unlit": look.shaders[1], "colorProperty": look.color,
            "mainTextureProperty": look.texture,
        },
        "projectPath": call.files().root().join("Assets").to_string_lossy().replace('\\', "/"),
        "isPlaying": call.editor()?.is_some_and(|editor| editor.playing),
    }))
}

fn pipeline(call: &mut Call) -> Result<Json> {
    let look = look(call)?;
    // They come with Unity, or with the pipeline's own package.
    let available: Json = look.shaders.iter().map(|name| json!({"name": name, "available": true})).collect();
    Ok(json!({
        "success": true, "pipelineType": look.kind, "pipelineName": pipeline_name(call, &look),
        "defaultShader": look.shaders[0], "unlitShader": look.shaders[1], "colorProperty": look.color,
        "textureProperty": look.texture, "availableShaders": available,
    }))
}

fn shaders(call: &mut Call) -> Result<Json> {
    let (own, filter) =
        (rendering::declared_shaders(call)?, call.args.text("filter").unwrap_or_default().to_lowercase());
    let mut all: BTreeSet<&str> = own.values().map(String::as_str).collect();
    for name in builtin_asset_names().filter(|name| builtin_asset(name).is_some_and(|(_, class)| class == SHADER_CLASS))
    {
        all.insert(name);
    }
    all.extend(look(call)?.shaders.iter().copied());
    let names: Vec<_> =
        all.into_iter().filter(|name| name.to_lowercase().contains(&filter)).take(call.args.count("limit")).collect();
    Ok(json!({"success": true, "count": names.len(), "filter": call.args.get("filter"), "shaders": names}))
}

/// Only an editor knows it.
fn active_platform(call: &mut Call) -> Result<Option<String>> {
    if call.editor()?.is_none() {
        return Ok(None);
    }
    Ok(call.op("unity_build", "platform", json!({}))?["target"].as_str().map(str::to_owned))
}

fn group_of(platform: &str) -> &str {
    match platform {
        "WSAPlayer" => "WSA",
        _ if platform.starts_with("Standalone") => "Standalone",
        _ => platform,
    }
}

fn build_list(call: &mut Call) -> Result<Vec<Json>> {
    call.all("unity_scene", "build_list", json!({}), "scenes")
}

fn build_settings(call: &mut Call) -> Result<Json> {
    let (platform, scenes) = (active_platform(call)?, build_list(call)?);
    let rows: Json = scenes
        .iter()
        .enumerate()
        .map(|(at, it)| json!({"index": at, "path": it["path"], "enabled": it["enabled"]}))
        .collect();
    Ok(json!({
        "success": true, "activeBuildTarget": platform, "buildTargetGroup": platform.as_deref().map(group_of),
        "sceneCount": scenes.len(), "scenes": rows,
    }))
}

fn player_settings(call: &mut Call) -> Result<Json> {
    let (platform, player) = (active_platform(call)?, settings(call, "ProjectSettings")?);
    let group = platform.as_deref().map_or("Standalone", group_of);
    let saved_as = match group {
        "iOS" => "iPhone",
        "WSA" => "Windows Store Apps",
        same => same,
    };
    let (word, number) = (|key| player.get(key).and_then(Value::text), |key| player.get(key).and_then(Value::integer));
    let of_group = |key| player.get(key).and_then(|all| all.get(saved_as)?.integer());
    let nth = |names: &[&'static str], at: Option<i64>| names.get(usize::try_from(at?).ok()?).copied();
    let screens = ["ExclusiveFullScreen", "FullScreenWindow", "MaximizedWindow", "Windowed"];
    let levels = ["None", "NET_2_0", "NET_2_0_Subset", "NET_Unity_4_8", "NET_Web", "NET_Micro", "NET_Standard"];
    let level = of_group("apiCompatibilityLevelPerPlatform").or(number("apiCompatibilityLevel"));
    let backend = of_group("scriptingBackend").or((group == "Standalone").then_some(0));
    Ok(json!({
        "success": true, "productName": word("productName"), "companyName": word("companyName"),
        "bundleVersion": word("bundleVersion"), "defaultScreenWidth": number("defaultScreenWidth"),
        "defaultScreenHeight": number("defaultScreenHeight"), "fullscreen": nth(&screens, number("fullscreenMode")),
        "apiCompatibility": nth(&levels, level), "scriptingBackend": nth(&["Mono2x", "IL2CPP", "WinRTDotNET"], backend),
        "buildTargetGroup": group,
    }))
}

fn manifest(call: &mut Call) -> Result<Json> {
    let path = call.files().existing("Packages/manifest.json")?;
    let manifest: Json = serde_json::from_str(&mask_secrets(&call.files().read_text(&path)?)).map_err(|error| {
        Error::new(Code::Unreadable, format!("{path} is not JSON: {error}.")).next_step("Correct it.")
    })?;
    Ok(json!({"success": true, "manifest": manifest}))
}

fn layers(call: &mut Call) -> Result<Json> {
    let named: Vec<_> = call.files().layers()?.into_iter().filter(|name| !name.is_empty()).collect();
    Ok(json!({"success": true, "count": named.len(), "layers": named}))
}

fn tags(call: &mut Call) -> Result<Json> {
    let tags = call.files().tags()?;
    Ok(json!({"success": true, "count": tags.len(), "tags": tags}))
}

fn add_tag(call: &mut Call) -> Result<Json> {
    let name = call.args.need("tagName")?.to_owned();
    if call.files().tags()?.contains(&name) {
        return Err(Error::new(Code::AlreadyExists, format!("The tag {name} already exists.")).next_step("Use it."));
    }
    call.op("unity_editor", "add_tag", json!({"name": name}))?;
    Ok(json!({"success": true, "tag": name}))
}

fn build(call: &mut Call) -> Result<Json> {
    let typed = match call.args.text("target") {
        Some(typed) => Some(typed.to_owned()),
        None => active_platform(call)?,
    };
    let platform = typed.as_deref().map_or(Ok(Platform::of_machine()), Platform::parse)?.unity_name();
    let output =
        call.args.text("outputPath").map_or_else(|| format!("Builds/{platform}"), |path| path.replace('\\', "/"));
    let scenes = call.args.get("scenes").as_array().filter(|scenes| !scenes.is_empty()).cloned();
    let args = json!({
        "target": platform, "output": call.args.get("outputPath"), "scenes": scenes,
        "development": call.args.flag("development").then_some(true),
    });
    let listed = build_list(call)?.into_iter().filter(|it| it["enabled"] == true).map(|it| it["path"].clone());
    let scenes = scenes.unwrap_or_else(|| listed.collect());
    let place = call.files().root().join(&output);
    let is_taken = place.is_file() || place.read_dir().is_ok_and(|mut entries| entries.next().is_some());
    if is_taken && !call.args.flag("overwrite") {
        return Err(Error::new(Code::AlreadyExists, format!("{output} already exists."))
            .next_step("Give another `outputPath`, or `overwrite: true`."));
    }
    call.op("unity_build", "build", args)?;
    call.afterwards(|after, _| {
        Ok(extended(json!({"success": true}), after.results.last().cloned().unwrap_or_default()))
    });
    Ok(json!({
        "success": true, "status": "accepted", "jobId": call.as_job("build_player"), "kind": "build_player",
        "platform": platform, "outputPath": output, "scenes": scenes,
    }))
}

pub fn stack(call: &mut Call) -> Result<Json> {
    let (survey, look, packages) = (Survey::loaded(call)?, look(call)?, package::installed(call)?);
    let files = assets::find(call, json!({"folder": "Assets"}))?;
    let has = |name: &str| packages.contains_key(&format!("com.unity.{name}"));
    let has_folder = |name: &str| call.files().existing(&format!("Assets/{name}")).is_ok();
    let has_toolkit = survey.count("UIDocument") > 0 || files.iter().any(|path| path.extension() == "uxml");
    let route = match (survey.has_ugui(), has_toolkit) {
        (true, true) => "Both",
        (true, false) => "UGUI",
        (false, true) => "UIToolkit",
        (false, false) => "Unknown",
    };
    let is_xr = has("xr.interaction.toolkit") || has("xr.management");
    let profile = [
        (is_xr, "XR"),
        (survey.count("Canvas") >= survey.count("Camera").max(1), "UI"),
        (survey.count("SpriteRenderer") > survey.count("MeshRenderer"), "2D"),
    ];
    let handler = settings(call, "ProjectSettings").ok().and_then(|player| player.get("activeInputHandler")?.integer());
    let mode = match handler {
        Some(1) => "InputSystem",
        Some(2) => "Both",
        _ => "LegacyInputManager",
    };
    let is_tests = |path: &AssetPath| path.extension() == "asmdef" && path.stem().to_lowercase().contains("test");
    let folders =
        ["Scripts", "Scenes", "Prefabs", "Materials", "Tests"].map(|name| (name.to_lowercase(), has_folder(name)));
    let known = json!({
        "cinemachine": has("cinemachine"), "timeline": has("timeline"), "navMesh": has("ai.navigation"), "xr": is_xr,
        "proBuilder": has("probuilder"), "inputSystem": has("inputsystem"),
    });
    Ok(json!({
        "success": true, "unityVersion": call.files().editor_version()?,
        "renderPipeline": {"type": look.kind, "defaultShader": look.shaders[0], "unlitShader": look.shaders[1]},
        "input": {"mode": mode, "inputSystemInstalled": has("inputsystem"), "legacyInputManagerAvailable": handler != Some(1)},
        "ui": {"route": route, "uguiDetected": survey.has_ugui() || has("ugui"), "uiToolkitDetected": has_toolkit},
        "packages": known,
        "tests": {"detected": has_folder("Tests") || files.iter().any(is_tests), "nunitLoaded": has("ext.nunit") || has("test-framework")},
        "projectFolders": Json::from_iter(folders),
        "projectProfile": profile.into_iter().find(|(fits, _)| *fits).map_or("3D", |(_, name)| name),
    }))
}
