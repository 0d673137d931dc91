//! `unity_graphics profile_info`, `profile_create`, `profile_set_effect` and `profile_remove_effect`

use scenewright_files::{AssetPath, Error, Result};
use scenewright_ops::{Effect, Evidence, Hazard, Info, Operation, ReadBack, Risk, Step};
use scenewright_project::Project;
use scenewright_yaml::{FileId, Guid, Value};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use crate::container::{Container, name_of, script_of};
use crate::effects::{self, Known};
use crate::parameter::{Parameter, Place};

const PROFILE: Guid = Guid(0xd7fd9488_000d3734_a9e00ee6_76215985);
const LIST: &str = "components";
const OVERRIDE: &str = "m_OverrideState";
const VALUE: &str = "m_Value";

fn open(project: &Project, typed: &str) -> Result<Container> {
    let profile = Container::open(project, typed, LIST, "volume profile")?;
    match script_of(&profile.main) {
        Some(PROFILE) => Ok(profile),
        _ => Err(Error::invalid(format!("{} is not a volume profile.", profile.path))
            .next_step("`unity_graphics profile_create` makes one.")),
    }
}

/// The path of the profile that a user named.
pub fn expect_profile(project: &Project, typed: &str) -> Result<AssetPath> {
    open(project, typed).map(|profile| profile.path)
}

fn known(body: &Value) -> Option<&'static Known> {
    effects::with_guid(script_of(body)?)
}

/// Unity names an effect's object after its class.
fn class_of(body: &Value) -> &str {
    known(body).map_or(name_of(body), |known| known.name)
}

fn find(profile: &Container, typed: &str) -> Result<(usize, FileId, Value)> {
    let members = profile.members();
    let numbered = members.iter().enumerate().filter_map(|(index, member)| Some((index, member.as_ref()?)));
    let mut found = numbered.filter(|(_, (_, body))| class_of(body).eq_ignore_ascii_case(typed));
    found.next().map(|(index, (id, body))| (index, *id, body.clone())).ok_or_else(|| {
        Error::not_found(format!("{} has no effect {typed:.80}.", profile.path))
            .accepted(members.iter().flatten().map(|(_, body)| class_of(body)))
            .next_step("Add it first, or name one that it has.")
    })
}

/// Those that are described, and then those that only the file has.
fn parameters(body: &Value) -> Vec<Parameter<'_>> {
    let mut all: Vec<Parameter<'_>> = known(body).map(|known| known.parameters.clone()).unwrap_or_default();
    for (name, slot) in body.entries() {
        let value = slot.get(OVERRIDE).and(slot.get(VALUE)).filter(|_| all.iter().all(|other| other.name != name));
        all.extend(value.map(|value| Parameter::inferred(name, value)));
    }
    all
}

fn new_slot(parameter: &Parameter<'_>, is_overridden: bool) -> Value {
    Value::map([(OVERRIDE, Value::from(is_overridden)), (VALUE, parameter.initial())])
}

fn slot_of(body: &Value, parameter: &Parameter<'_>) -> (Value, Value) {
    let slot = body.get(parameter.name).filter(|slot| slot.get(VALUE).is_some()).cloned();
    let slot = slot.unwrap_or_else(|| new_slot(parameter, false));
    let value = slot.get(VALUE).cloned().unwrap_or_else(|| parameter.initial());
    (slot, value)
}

fn describe(place: Place<'_>, body: &Value) -> Result<Json> {
    let row = |parameter: &Parameter<'_>| {
        let (slot, value) = slot_of(body, parameter);
        Ok(json!({
            "name": parameter.name,
            "type": Some(parameter.ty).filter(|ty| !ty.is_empty()),
            "overridden": slot.get(OVERRIDE).and_then(Value::integer) == Some(1),
            "value": parameter.json(place, &value)?,
        }))
    };
    let parameters = parameters(body).iter().map(row).collect::<Result<Vec<_>>>()?;
    let is_active = body.get("active").and_then(Value::integer) != Some(0);
    Ok(json!({"effect": class_of(body), "active": is_active, "parameters": parameters}))
}

fn read_back(path: &AssetPath, effect: Option<&str>) -> ReadBack {
    let args = effect.map_or_else(|| json!({"asset": path}), |effect| json!({"asset": path, "effect": effect}));
    ReadBack::new(format!("{} of {path}", effect.unwrap_or("the effects")), "unity_graphics", "profile_info", args)
}

/// Lists the `effects` of a volume profile from its file, or gives the `parameters` of one of them.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProfileInfo {
    /// The volume profile.
    asset: String,
    /// A class name, such as `Bloom`.
    effect: Option<String>,
}

impl Operation for ProfileInfo {
    const INFO: Info = Info {
        tool: "unity_graphics",
        op: "profile_info",
        summary: "Read a volume profile's file",
        example: r#"{"asset": "Assets/Look.asset", "effect": "Bloom"}"#,
        effect: Effect::Read,
        evidence: Evidence::Files,
        upstream: &[],
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let profile = open(step.project, &self.asset)?;
        let Some(effect) = self.effect else {
            let names: Json = profile.members().iter().flatten().map(|(_, body)| class_of(body)).collect();
            return Ok(json!({"asset": profile.path, "effects": names}));
        };
        let file = step.project.objects(&profile.path)?;
        describe(Place { project: step.project, file: &file }, &find(&profile, &effect)?.2)
    }
}

/// Makes a volume profile with no effects, on files. The project must have URP or HDRP.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProfileCreate {
    /// The new `.asset` file.
    path: String,
}

impl Operation for ProfileCreate {
    const INFO: Info = Info {
        op: "profile_create",
        summary: "Make a volume profile's file",
        example: r#"{"path": "Assets/Look.asset"}"#,
        effect: Effect::Edit,
        ..ProfileInfo::INFO
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        effects::family(step.project.files())?;
        let path = step.project.files().writable(&self.path)?;
        if path.extension() != "asset" {
            return Err(Error::invalid(format!("{path} does not end in .asset.")).next_step("Add that ending."));
        }
        let bytes = Container::create(step.project, PROFILE, path.stem(), LIST)?;
        let guid = step.project.files_mut().create_asset(&path, bytes)?;
        step.does(format!("Create the volume profile {path}."));
        step.reads_back(read_back(&path, None));
        Ok(json!({"path": path, "guid": guid}))
    }
}

/// Sets parameters of an effect in a volume profile's file, and first adds the effect if it is absent. It adds URP's
/// post-processing effects but for the lens flare, and HDRP's Bloom, ColorAdjustments, DepthOfField, Tonemapping and
/// Vignette. Any effect that is there can be changed, but for its curves. A number outside a known range is brought into it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProfileSetEffect {
    /// The volume profile.
    asset: String,
    /// A class name, such as `Bloom`.
    effect: String,
    /// By parameter: a number, a flag, an enum's name, a vector, a colour such as `"#FF8800"`, or a texture's path.
    values: Option<Map<String, Json>>,
    /// Whether those values take effect. True by default.
    overridden: Option<bool>,
    /// For a new effect: whether its other parameters, at their defaults, take effect too. False by default.
    override_all: Option<bool>,
}

impl ProfileSetEffect {
    fn new_effect(&self, project: &Project, profile: &Container) -> Result<Value> {
        let known = effects::named(project.files(), &self.effect)?;
        let mut body = profile.new_member(project, known.guid, known.name)?;
        // Hidden in the Hierarchy and the Inspector, as the profile's own editor shows it.
        body.set("m_ObjectHideFlags", "3");
        body.set("active", true);
        for parameter in &known.parameters {
            body.set(parameter.name, new_slot(parameter, self.override_all == Some(true)));
        }
        Ok(body)
    }
}

impl Operation for ProfileSetEffect {
    const INFO: Info = Info {
        op: "profile_set_effect",
        summary: "Add or set an effect in a profile's file",
        example: r#"{"asset": "Assets/Look.asset", "effect": "Bloom", "values": {"intensity": 1.5}}"#,
        ..ProfileCreate::INFO
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let mut profile = open(step.project, &self.asset)?;
        let (id, old) = match find(&profile, &self.effect) {
            Ok((_, id, body)) => (Some(id), body),
            Err(_) => (None, self.new_effect(step.project, &profile)?),
        };
        let (file, class, all) = (step.project.objects(&profile.path)?, class_of(&old), parameters(&old));
        let (place, is_overridden) = (Place { project: step.project, file: &file }, self.overridden != Some(false));
        let (mut body, mut lines, mut warnings) = (old.clone(), Vec::new(), Vec::new());
        for (typed, given) in self.values.iter().flatten() {
            let parameter = all.iter().find(|it| it.name.eq_ignore_ascii_case(typed)).ok_or_else(|| {
                Error::not_found(format!("{class} has no parameter {typed:.80}."))
                    .accepted(all.iter().map(|it| it.name))
                    .next_step("Give one of these.")
            })?;
            let (mut slot, was) = slot_of(&body, parameter);
            let value = parameter.value(place, &was, given, &mut warnings)?;
            let (shown, was) = (parameter.json(place, &value)?, parameter.json(place, &was)?);
            let state = if is_overridden { "" } else { ", not overridden" };
            lines.push(format!("  {} = {shown}{state} (was {was})", parameter.name));
            slot.set(OVERRIDE, is_overridden);
            slot.set(VALUE, value);
            body.set(parameter.name, slot);
        }
        let mut result = describe(place, &body)?;
        result["added"] = id.is_none().into();
        match id {
            Some(id) => profile.update(id, &body)?,
            None => _ = profile.push(&body)?,
        }
        let path = profile.save(step.project)?;
        step.does(format!("In {path}, {} the effect {class}.", if id.is_some() { "set" } else { "add" }));
        lines.into_iter().for_each(|line| step.does(line));
        warnings.into_iter().for_each(|warning| step.warns(warning));
        step.reads_back(read_back(&path, Some(class)));
        Ok(result)
    }
}

/// Removes an effect from a volume profile's file. This is risky, because it deletes.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProfileRemoveEffect {
    /// The volume profile.
    asset: String,
    /// A class name, such as `Bloom`.
    effect: String,
}

impl Operation for ProfileRemoveEffect {
    const INFO: Info = Info {
        op: "profile_remove_effect",
        summary: "Remove an effect from a profile's file",
        example: r#"{"asset": "Assets/Look.asset", "effect": "Bloom"}"#,
        ..ProfileCreate::INFO
    };
    const RISK: Risk = Risk::Risky;

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let mut profile = open(step.project, &self.asset)?;
        let (index, _, body) = find(&profile, &self.effect)?;
        profile.remove(index);
        let (path, class) = (profile.save(step.project)?, class_of(&body));
        step.does(format!("In {path}, remove the effect {class}."));
        step.loses(format!("{class}, with its values."));
        step.risks(Hazard::Deletes, format!("It removes {class} from {path}."));
        step.reads_back(read_back(&path, None));
        Ok(json!({"asset": path, "effect": class}))
    }
}
