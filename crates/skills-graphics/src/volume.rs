//! The `Volume` skills, and the work on effects that they share with `PostProcess`.

use scenewright_ops_rendering::{VOLUME, effect_names, expect_profile, family};
use scenewright_project::ObjectId;
use scenewright_skills::{Call, Code, Kind, Module, Result, Skill, extended, items, skill, text};
use scenewright_surface::Ids;
use serde_json::{Value as Json, json};

use crate::shared::{add_script, create_at, linked, need_script};

pub const MODULE: Module = Module { name: "Volume", skills: SKILLS };
pub const PACKAGE: &str = "com.unity.render-pipelines.core";

const TYPE: &str = "componentType";

const SKILLS: &[Skill] = &[
    skill(
        "volume_profile_create",
        Kind::Create,
        "Make an empty volume profile. savePath is a file or a folder.",
        "name! savePath",
        create_profile,
    )
    .gives("name path instanceId entityId componentCount")
    .tags("new post-processing asset urp hdrp")
    .packages(PACKAGE)
    .on_assets(),
    skill(
        "volume_create",
        Kind::Create,
        "Make a global volume, or a local one with a trigger box.",
        "name=Global~Volume isGlobal:bool=true profilePath x:float=0 y:float=0 z:float=0 priority:float=0 \
         blendDistance:float=5",
        create,
    )
    .gives("name instanceId entityId path isGlobal priority blendDistance profilePath")
    .tags("add post-processing zone area urp hdrp")
    .packages(PACKAGE),
    skill(
        "volume_set_profile",
        Kind::Modify,
        "Give a volume its profile.",
        "name instanceId:int=0 path profilePath!",
        |call| {
            let (target, profile) = (call.target()?, expect_profile(call.project(), call.args.need("profilePath")?)?);
            let volume = need_script(call, &target, VOLUME, "Volume")?;
            call.set(&target, &volume.to_string(), json!({"sharedProfile": {"asset": profile}}))?;
            Ok(json!({"success": true, "gameObject": call.name_of(&target)?, "profilePath": profile}))
        },
    )
    .gives("gameObject profilePath")
    .tags("assign swap post-processing")
    .packages(PACKAGE),
    skill(
        "volume_list_component_types",
        Kind::Query,
        "List the overrides that can be added to a volume profile.",
        "includePostProcess:bool=true",
        |call| {
            let (pipeline, mut kinds) = kinds(call)?;
            kinds.retain(|_| call.args.flag("includePostProcess"));
            Ok(json!({"success": true, "pipeline": pipeline, "count": kinds.len(), "components": kinds}))
        },
    )
    .gives("pipeline count components")
    .tags("available supported effects")
    .packages(PACKAGE),
    skill(
        "volume_add_component",
        Kind::Create,
        "Add an override, such as Bloom, to a volume profile.",
        "profilePath! componentType! overrides:bool=true",
        |call| add(call, TYPE),
    )
    .gives("componentType profilePath component")
    .tags("effect post-processing")
    .packages(PACKAGE)
    .on_assets(),
    skill(
        "volume_remove_component",
        Kind::Delete,
        "Remove an override from a volume profile.",
        "profilePath! componentType!",
        |call| remove(call, TYPE),
    )
    .gives("componentType profilePath")
    .tags("delete effect")
    .packages(PACKAGE)
    .on_assets(),
    skill(
        "volume_get_component",
        Kind::Query,
        "Read the parameters of an override in a volume profile.",
        "profilePath! componentType!",
        |call| get(call, TYPE),
    )
    .gives("componentType profilePath component")
    .tags("inspect effect values")
    .packages(PACKAGE),
    skill(
        "volume_set_parameter",
        Kind::Modify,
        "Set one parameter of an override that a volume profile has.",
        "profilePath! componentType! parameterName! value:json overrideState:bool=true",
        |call| {
            get(call, TYPE)?;
            Effect::named_by(call, TYPE)?.set_parameter(call)
        },
    )
    .gives("componentType profilePath parameterName value component")
    .tags("change effect value")
    .packages(PACKAGE)
    .on_assets(),
    skill(
        "volume_set_parameter_batch",
        Kind::Modify,
        "Set several parameters of one override. items: [{parameterName, value, overrideState}].",
        "profilePath! componentType! items!",
        |call| {
            get(call, TYPE)?;
            let effect = Effect::named_by(call, TYPE)?;
            call.each("parameterName! value:json overrideState:bool=true", |call| {
                let result = effect.set_parameter(call)?;
                Ok(json!({"parameterName": result["parameterName"], "value": result["value"]}))
            })
        },
    )
    .gives("totalItems successCount failCount results")
    .tags("many change effect values")
    .packages(PACKAGE)
    .on_assets(),
];

fn create_profile(call: &mut Call) -> Result<Json> {
    let (name, typed) = (call.args.need("name")?, call.args.text("savePath").unwrap_or("Assets").replace('\\', "/"));
    let (typed, is_folder) = (typed.trim_matches('/'), typed.ends_with('/'));
    let top = typed.split('/').next().unwrap_or_default();
    let root = if ["Assets", "Packages"].iter().any(|it| it.eq_ignore_ascii_case(top)) { "" } else { "Assets/" };
    let path = match typed.rsplit('/').next().and_then(|leaf| leaf.rsplit_once('.')).filter(|_| !is_folder) {
        Some((_, ending)) if ending.eq_ignore_ascii_case("asset") => format!("{root}{typed}"),
        Some(_) => format!("{root}{typed}.asset"),
        None => format!("{root}{typed}/{name}.asset"),
    };
    let made = call.op("unity_graphics", "profile_create", json!({"path": path}))?;
    let path = call.files().path(text(&made["path"]))?;
    let id = Ids::of(call.files(), &path).get(ObjectId::local(11_400_000));
    Ok(json!({
        "success": true, "name": path.stem(), "path": path, "entityId": id.to_string(), "instanceId": id,
        "componentCount": 0,
    }))
}

fn create(call: &mut Call) -> Result<Json> {
    let profile = call.args.text("profilePath").map(|typed| expect_profile(call.project(), typed)).transpose()?;
    let (is_global, target) = (call.args.flag("isGlobal"), create_at(call, "name", &[])?);
    let blend = call.args.number("blendDistance").filter(|_| !is_global).unwrap_or_default();
    let facts = json!({"isGlobal": is_global, "priority": call.args.get("priority"), "blendDistance": blend});
    let (volume, link) = (add_script(call, &target, "Volume")?, profile.as_ref().map(|path| json!({"asset": path})));
    call.set(&target, &volume, extended(facts.clone(), json!({"sharedProfile": link})))?;
    if !is_global {
        let collider = json!({"component": "BoxCollider", "values": {"m_Size": [10, 10, 10], "m_IsTrigger": true}});
        call.op("unity_object", "add_component", target.with(collider))?;
    }
    call.about(&target, extended(facts, json!({"success": true, "profilePath": profile})))
}

/// The pipeline's name, and its effects.
pub fn kinds(call: &Call) -> Result<(&'static str, Vec<Json>)> {
    let pipeline = family(call.files())?;
    let row = |name| json!({"name": name, "pipeline": pipeline, "group": "Post-processing", "isPostProcess": true});
    Ok((pipeline, effect_names(pipeline).into_iter().map(row).collect()))
}

/// An effect of a profile.
pub struct Effect {
    profile: String,
    class: String,
    /// What the module calls the class, in parameters and results.
    key: &'static str,
}

impl Effect {
    pub fn new(call: &Call, key: &'static str, class: &str) -> Result<Self> {
        Ok(Self { profile: call.args.need("profilePath")?.to_owned(), class: class.to_owned(), key })
    }

    pub fn named_by(call: &Call, key: &'static str) -> Result<Self> {
        Self::new(call, key, call.args.need(key)?)
    }

    fn run(&self, call: &mut Call, op: &str, more: Json) -> Result<Json> {
        let reply =
            call.op("unity_graphics", op, extended(json!({"asset": self.profile, "effect": self.class}), more))?;
        let result = json!({"success": true, "profilePath": self.profile, self.key: reply["effect"]});
        let Some(parameters) = reply["parameters"].as_array() else { return Ok(result) };
        let row = |it: &Json| {
            let value = if it["value"].get("asset").is_some() { linked(&it["value"]) } else { it["value"].clone() };
            json!({"name": it["name"], "type": it["type"], "overrideState": it["overridden"], "value": value})
        };
        let mut parameters: Vec<_> = parameters.iter().map(row).collect();
        parameters.sort_by_key(|parameter| text(&parameter["name"]).to_lowercase());
        let component = json!({
            "componentType": reply["effect"], "active": reply["active"], "parameterCount": parameters.len(),
            "parameters": parameters,
        });
        Ok(extended(result, json!({"component": component})))
    }

    /// An effect that is absent is added, with every parameter overridden.
    pub fn set(&self, call: &mut Call, values: Json, is_overridden: bool) -> Result<Json> {
        let args = json!({"values": values, "overridden": is_overridden, "override_all": true});
        self.run(call, "profile_set_effect", args)
    }

    pub fn set_parameter(&self, call: &mut Call) -> Result<Json> {
        let name = call.args.need("parameterName")?.to_owned();
        let (values, is_overridden) = (json!({&name: call.args.get("value")}), call.args.flag("overrideState"));
        let result = self.set(call, values, is_overridden)?;
        let is_it = |parameter: &&Json| text(&parameter["name"]).eq_ignore_ascii_case(&name);
        let value = items(&result["component"]["parameters"]).iter().find(is_it).map(|it| it["value"].clone());
        Ok(extended(result, json!({"parameterName": name, "value": value})))
    }
}

pub fn get(call: &mut Call, key: &'static str) -> Result<Json> {
    Effect::named_by(call, key)?.run(call, "profile_info", json!({}))
}

pub fn add(call: &mut Call, key: &'static str) -> Result<Json> {
    match get(call, key) {
        Err(error) if error.code == Code::NotFound => {
            let args = json!({"override_all": call.args.flag("overrides")});
            Effect::named_by(call, key)?.run(call, "profile_set_effect", args)
        }
        present => Ok(extended(present?, json!({"alreadyExists": true}))),
    }
}

pub fn remove(call: &mut Call, key: &'static str) -> Result<Json> {
    Effect::named_by(call, key)?.run(call, "profile_remove_effect", json!({}))
}
