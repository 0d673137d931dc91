//! `unity_asset set_model_clips`, and the animation clips that a model gives.

use std::collections::BTreeSet;

use scenewright_files::{AssetPath, Code, Error, Files, Result};
use scenewright_ops::{Effect, Evidence, Hazard, Info, Operation, Step, count, some_of};
use scenewright_project::models::MAX_DEPTH;
use scenewright_yaml::Value;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::Importer;
use crate::meta::fields;

const LIST: &str = "animations.clipAnimations";
const MAX_CLIPS: usize = 2_000;
const MAX_MEMORY: usize = 1 << 30;
/// `WrapMode`
const WRAP_MODES: [(i64, &str); 5] = [(0, "Default"), (1, "Once"), (2, "Loop"), (4, "PingPong"), (8, "ClampForever")];
const NEW_CLIP: &str = "serializedVersion: 16\nname: \ntakeName: \ninternalID: 0\nfirstFrame: 0\nlastFrame: 0\n\
    wrapMode: 0\norientationOffsetY: 0\nlevel: 0\ncycleOffset: 0\nloop: 0\nhasAdditiveReferencePose: 0\nloopTime: 0\n\
    loopBlend: 0\nloopBlendOrientation: 0\nloopBlendPositionY: 0\nloopBlendPositionXZ: 0\nkeepOriginalOrientation: 0\n\
    keepOriginalPositionY: 1\nkeepOriginalPositionXZ: 0\nheightFromFeet: 0\nmirror: 0\nbodyMask: \ncurves: []\n\
    events: []\ntransformMask: []\nmaskType: 3\nmaskSource: {instanceID: 0}\nadditiveReferencePoseFrame: 0\n";
const BODY_PARTS: usize = 13;

/// The animations in a model's file.
struct Takes {
    frame_rate: f64,
    /// Each one's name and seconds.
    all: Vec<(String, f64)>,
}

impl Takes {
    fn read(files: &Files, path: &AssetPath) -> Result<Self> {
        match path.extension().as_str() {
            "obj" => return Ok(Self { frame_rate: 0.0, all: Vec::new() }),
            "fbx" => {}
            _ => return Err(Error::needs_editor(format!("Only Unity reads the animations of {path}."))),
        }
        let limited = || ufbx::AllocatorOpts { memory_limit: MAX_MEMORY, ..Default::default() };
        let options = ufbx::LoadOpts {
            temp_allocator: limited(),
            result_allocator: limited(),
            file_format: ufbx::FileFormat::Fbx,
            ignore_geometry: true,
            ignore_embedded: true,
            node_depth_limit: MAX_DEPTH as u32,
            ..Default::default()
        };
        let scene = ufbx::load_memory(&files.read_owned(path)?, options).map_err(|error| {
            Error::new(Code::Unreadable, format!("{path} cannot be read: {}.", error.description.to_lowercase()))
        })?;
        let all = scene.anim_stacks.iter().map(|take| (take.element.name.to_string(), take.time_end - take.time_begin));
        Ok(Self { frame_rate: scene.settings.frames_per_second, all: all.collect() })
    }

    /// With no clips defined, each take is one. The only take of `Hero@Run.fbx` is called Run.
    fn default_clips<'a>(&'a self, path: &'a AssetPath) -> impl Iterator<Item = (&'a str, f64)> {
        let given = path.stem().split_once('@').map(|(_, name)| name).filter(|_| self.all.len() == 1);
        self.all.iter().map(move |(name, seconds)| (given.unwrap_or(name), *seconds))
    }
}

fn text<'a>(clip: &'a Value, key: &str) -> &'a str {
    clip.get(key).and_then(Value::text).unwrap_or_default()
}

fn defined(importer: &Importer) -> &[Value] {
    importer.at(LIST).map_or(&[], Value::items)
}

fn wrap_mode(number: Option<&Value>) -> Option<&'static str> {
    WRAP_MODES.iter().find(|(own, _)| Some(*own) == number.and_then(Value::integer)).map(|(_, name)| *name)
}

/// For `media_info`.
pub fn describe(files: &Files, path: &AssetPath) -> Result<Json> {
    let (importer, takes) = (Importer::read(files, path.as_str(), "ModelImporter")?, Takes::read(files, path));
    let frame_rate = takes.as_ref().ok().map(|takes| takes.frame_rate).filter(|rate| *rate > 0.0);
    let row = |clip: &Value| {
        let [first, last] = ["firstFrame", "lastFrame"].map(|key| clip.get(key).and_then(Value::float).unwrap_or(0.0));
        json!({
            "name": text(clip, "name"), "take": text(clip, "takeName"), "first_frame": first, "last_frame": last,
            "seconds": frame_rate.map(|rate| (last - first) / rate), "loop": text(clip, "loopTime") == "1",
            "wrap_mode": wrap_mode(clip.get("wrapMode")),
        })
    };
    let is_defined = !defined(&importer).is_empty();
    let clips: Json = if is_defined {
        defined(&importer).iter().map(row).collect()
    } else {
        let mode = wrap_mode(importer.at("animations.animationWrapMode"));
        let row = |(name, seconds)| json!({"name": name, "seconds": seconds, "loop": false, "wrap_mode": mode});
        takes?.default_clips(path).map(row).collect()
    };
    let is_imported = importer.integer("importAnimation") != Some(0) && importer.integer("animationType") != Some(0);
    Ok(json!({"path": path, "frame_rate": frame_rate, "imported": is_imported, "defined": is_defined, "clips": clips}))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
struct Clip {
    /// The clip's name.
    name: String,
    /// The animation in the file that it is cut from. By default, the one that it has, or the file's first.
    take: Option<String>,
    /// Where it starts.
    first_frame: f32,
    /// Where it ends.
    last_frame: f32,
    /// Whether it loops.
    #[serde(default, rename = "loop")]
    loops: bool,
}

/// Cuts a model's animation into clips, in place of those that it has. A clip whose name stays keeps its events, curves
/// and mask. Dropping a clip is risky if a file refers to the model.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetModelClips {
    /// The model.
    asset: String,
    /// All of its clips: each a `name`, `first_frame` and `last_frame`, and if you like `take` and `loop`.
    clips: Vec<Clip>,
}

impl Operation for SetModelClips {
    const INFO: Info = Info {
        tool: "unity_asset",
        op: "set_model_clips",
        summary: "Cut a model's animation into clips",
        example: r#"{"asset": "Assets/Hero.fbx", "clips": [{"name": "Run", "first_frame": 0, "last_frame": 24, "loop": true}]}"#,
        effect: Effect::Edit,
        evidence: Evidence::Files,
        upstream: &[],
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let files = step.project.files();
        let mut importer = Importer::read(files, &self.asset, "ModelImporter")?;
        let asset = importer.asset.clone();
        let names: BTreeSet<_> = self.clips.iter().map(|clip| clip.name.as_str()).collect();
        if names.len() != self.clips.len() || names.contains("") || !(1..=MAX_CLIPS).contains(&names.len()) {
            return Err(Error::invalid(format!("A model takes 1 to {MAX_CLIPS} clips, each with a name of its own."))
                .next_step("Correct `clips`."));
        }
        let takes = Takes::read(files, &asset).ok();
        let list = self.clips.iter().map(|clip| clip.entry(&importer, takes.as_ref())).collect::<Result<Vec<_>>>()?;
        let mut dropped: Vec<_> = match (defined(&importer), &takes) {
            ([], Some(takes)) => takes.default_clips(&asset).map(|(name, _)| name).collect(),
            (clips, _) => clips.iter().map(|clip| text(clip, "name")).collect(),
        };
        dropped.retain(|name| !names.contains(name));
        if !dropped.is_empty() {
            let users = files.guid_of(&asset)?.map(|guid| files.referrers(guid)).transpose()?.unwrap_or_default();
            let users: Vec<_> = users.into_iter().filter(|user| *user != asset && *user != asset.meta()).collect();
            step.loses(format!("These clips of {asset}: {}.", some_of(&dropped)));
            if !users.is_empty() {
                step.risks(Hazard::Deletes, format!("Clips of {asset} go, and it is used by {}.", some_of(&users)));
            }
        }
        if takes.is_none() {
            step.checked(format!("Whether {asset} has those takes was not checked, as its file could not be read."));
        }
        step.does(format!("Cut the animation of {asset} into {}.", count(list.len(), "clip")));
        if !importer.settings.get_mut("animations").is_some_and(|group| group.replace("clipAnimations", list)) {
            return Err(Error::needs_editor(format!("The import settings of {asset} have no list of clips."))
                .next_step("Apply them once in Unity, which writes it."));
        }
        importer.write(step, LIST)?;
        Ok(json!({"path": asset}))
    }
}

impl Clip {
    fn entry(&self, importer: &Importer, takes: Option<&Takes>) -> Result<Value> {
        let Self { name, first_frame, last_frame, .. } = self;
        if !(first_frame.is_finite() && last_frame.is_finite() && first_frame < last_frame) {
            return Err(Error::invalid(format!("The clip {name:.80} must end after it starts."))
                .next_step("Give its first and last frames."));
        }
        let present = defined(importer).iter().find(|clip| text(clip, "name") == name);
        let known: Vec<_> = takes.iter().flat_map(|takes| &takes.all).map(|(name, _)| name.as_str()).collect();
        let take = self.take.as_deref().or(present.map(|clip| text(clip, "takeName"))).or(known.first().copied());
        let take = take.filter(|take| takes.is_none() || known.contains(take)).ok_or_else(|| {
            Error::not_found(format!("{} has no such take for the clip {name:.80}.", importer.asset))
                .accepted(known.iter().copied())
                .next_step("Name an animation that the file holds.")
        })?;
        let mut entry = present.cloned().unwrap_or_else(|| {
            let mut entry = fields(NEW_CLIP);
            entry.set("bodyMask", "01000000".repeat(BODY_PARTS));
            if importer.at("internalIDToNameTable").is_none() {
                entry.remove("internalID");
            }
            entry
        });
        entry.set("name", name.as_str());
        entry.set("takeName", take);
        entry.set("firstFrame", *first_frame);
        entry.set("lastFrame", *last_frame);
        entry.set("loopTime", self.loops);
        Ok(entry)
    }
}
