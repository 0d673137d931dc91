//! The `URP` skills.

use scenewright_files::AssetPath;
use scenewright_ops_rendering::FEATURES;
use scenewright_skills::{Call, Error, Kind, Module, Result, Skill, extended, items, skill, text};
use serde_json::{Map, Value as Json, json};

use crate::settings::current_pipeline;
use crate::shared::{Asset, is_on, list, referred, scalar, set_asset};

pub const MODULE: Module = Module { name: "URP", skills: SKILLS };
pub const PACKAGE: &str = "com.unity.render-pipelines.universal";

const SKILLS: &[Skill] = &[
    skill(
        "urp_get_info",
        Kind::Query,
        "Read a URP asset, by default the one in use, with its renderers.",
        "assetPath",
        info,
    )
    .gives("asset renderers creatableRendererFeatures")
    .tags("universal render pipeline settings")
    .packages(PACKAGE),
    skill(
        "urp_set_asset_settings",
        Kind::Modify,
        "Change a URP asset's HDR, MSAA, render scale, shadows, and depth or opaque texture.",
        "assetPath supportsHDR:bool msaaSampleCount:int renderScale:float supportsMainLightShadows:bool \
         supportsAdditionalLightShadows:bool supportsCameraDepthTexture:bool supportsCameraOpaqueTexture:bool \
         shadowDistance:float",
        set_settings,
    )
    .gives("asset")
    .tags("universal pipeline antialiasing resolution shadow distance")
    .packages(PACKAGE)
    .on_assets(),
    skill("urp_list_renderers", Kind::Query, "List a URP asset's renderers.", "assetPath", |call| {
        let asset = open(call)?;
        let (renderers, default) = (renderers(call, &asset)?, default_index(&asset));
        Ok(json!({"success": true, "count": renderers.len(), "defaultRendererIndex": default, "renderers": renderers}))
    })
    .gives("count defaultRendererIndex renderers")
    .tags("universal pipeline forward data")
    .packages(PACKAGE),
    skill(
        "urp_list_renderer_features",
        Kind::Query,
        "List the features of a URP renderer.",
        "assetPath rendererIndex:int=-1 rendererDataPath",
        |call| {
            let Renderer { index, path, features } = Renderer::chosen(call)?;
            Ok(json!({
                "success": true, "rendererIndex": index, "renderer": {"name": path.stem(), "path": path},
                "count": features.len(), "features": features.iter().map(describe_feature).collect::<Json>(),
            }))
        },
    )
    .gives("rendererIndex renderer count features")
    .tags("universal pipeline passes")
    .packages(PACKAGE),
    skill(
        "urp_add_renderer_feature",
        Kind::Create,
        "Add a feature to a URP renderer, such as ScreenSpaceAmbientOcclusion or RenderObjects.",
        "featureType! assetPath rendererIndex:int=-1 rendererDataPath featureName active:bool=true",
        |call| {
            let (renderer, class) = (Renderer::chosen(call)?, call.args.need("featureType")?.to_owned());
            renderer.add(call, &class)
        },
    )
    .gives("rendererIndex renderer feature")
    .tags("universal pipeline ssao ambient occlusion fullscreen pass")
    .packages(PACKAGE)
    .on_assets(),
    skill(
        "urp_remove_renderer_feature",
        Kind::Delete,
        "Remove a feature from a URP renderer, by index, name or type.",
        "assetPath rendererIndex:int=-1 rendererDataPath featureIndex:int=-1 featureName featureType",
        |call| {
            let renderer = Renderer::chosen(call)?;
            let feature = renderer.feature(call)?;
            let args = json!({"asset": renderer.path, "index": feature["index"]});
            call.op("unity_graphics", "renderer_remove_feature", args)?;
            Ok(renderer.reply(json!({"removedFeature": feature["name"], "featureType": feature["class"]})))
        },
    )
    .gives("rendererIndex renderer removedFeature featureType")
    .tags("universal pipeline delete pass")
    .packages(PACKAGE)
    .on_assets(),
    skill(
        "urp_set_renderer_feature_active",
        Kind::Modify,
        "Turn a feature of a URP renderer on or off.",
        "active:bool! assetPath rendererIndex:int=-1 rendererDataPath featureIndex:int=-1 featureName featureType",
        set_active,
    )
    .gives("rendererIndex renderer feature featureType active")
    .tags("universal pipeline toggle enable disable ssao")
    .packages(PACKAGE)
    .on_assets(),
];

const RENDERERS: &str = "m_RendererDataList";
/// Each parameter, with its key in the file.
const SETTINGS: [(&str, &str); 8] = [
    ("supportsHDR", "m_SupportsHDR"),
    ("msaaSampleCount", "m_MSAA"),
    ("renderScale", "m_RenderScale"),
    ("supportsMainLightShadows", "m_MainLightShadowsSupported"),
    ("supportsAdditionalLightShadows", "m_AdditionalLightShadowsSupported"),
    ("supportsCameraDepthTexture", "m_RequireDepthTexture"),
    ("supportsCameraOpaqueTexture", "m_RequireOpaqueTexture"),
    ("shadowDistance", "m_ShadowDistance"),
];

fn open(call: &Call) -> Result<Asset> {
    let none = || Error::not_found("The project uses no URP asset.").next_step("Give one as `assetPath`.");
    let asset = match call.args.text("assetPath") {
        Some(typed) => Asset::open(call, typed)?,
        None => Asset::open(call, referred(call, current_pipeline(call)?.as_ref())?.ok_or_else(none)?.as_str())?,
    };
    if asset.body.get(RENDERERS).is_none() {
        return Err(Error::invalid(format!("{} is not a URP asset.", asset.path)).next_step("Give one as `assetPath`."));
    }
    Ok(asset)
}

fn default_index(asset: &Asset) -> usize {
    scalar(&asset.body, "m_DefaultRendererIndex").as_u64().unwrap_or_default() as usize
}

fn describe(asset: &Asset) -> Json {
    let settings = SETTINGS.map(|(name, key)| match scalar(&asset.body, key) {
        flag if name.starts_with("supports") && !flag.is_null() => (name, is_on(&flag).into()),
        value => (name, value),
    });
    let facts = json!({"name": asset.path.stem(), "path": asset.path, "defaultRendererIndex": default_index(asset)});
    extended(facts, Json::from_iter(settings))
}

fn describe_feature(feature: &Json) -> Json {
    json!({"index": feature["index"], "name": feature["name"], "type": feature["class"], "active": feature["active"] == true})
}

fn renderer_paths(call: &Call, asset: &Asset) -> Result<Vec<Option<AssetPath>>> {
    list(&asset.body, RENDERERS).iter().map(|link| referred(call, Some(link))).collect()
}

fn renderer_info(call: &mut Call, path: &AssetPath) -> Result<Json> {
    call.op("unity_graphics", "renderer_info", json!({"asset": path}))
}

fn renderers(call: &mut Call, asset: &Asset) -> Result<Vec<Json>> {
    let mut rows = Vec::new();
    for (index, path) in renderer_paths(call, asset)?.into_iter().enumerate() {
        let info = path.as_ref().map(|path| renderer_info(call, path)).transpose()?.unwrap_or_default();
        rows.push(json!({
            "index": index, "isDefault": index == default_index(asset), "name": info["name"], "path": path,
            "rendererType": info["class"], "featureCount": items(&info["features"]).len(),
        }));
    }
    Ok(rows)
}

fn info(call: &mut Call) -> Result<Json> {
    let (asset, release) = (open(call)?, call.files().editor_release());
    let features = FEATURES.iter().filter(|feature| release.is_none_or(|release| release >= feature.since));
    let features: Json = features.map(|feature| json!({"name": feature.name, "notes": feature.purpose})).collect();
    let renderers = renderers(call, &asset)?;
    Ok(
        json!({"success": true, "asset": describe(&asset), "renderers": renderers, "creatableRendererFeatures": features}),
    )
}

fn set_settings(call: &mut Call) -> Result<Json> {
    let (path, args) = (open(call)?.path, &call.args);
    let faults = [
        (
            args.integer("msaaSampleCount").is_some_and(|it| ![1, 2, 4, 8].contains(&it)),
            "msaaSampleCount",
            "1, 2, 4 or 8",
        ),
        (args.number("renderScale").is_some_and(|it| !(0.1..=3.0).contains(&it)), "renderScale", "from 0.1 to 3"),
        (args.number("shadowDistance").is_some_and(|it| it < 0.0), "shadowDistance", "0 or more"),
    ];
    if let Some((_, name, range)) = faults.iter().find(|(is_wrong, ..)| *is_wrong) {
        return Err(Error::invalid(format!("`{name}` must be {range}.")).next_step("Correct it."));
    }
    let given = SETTINGS.iter().filter(|(name, _)| args.has(name));
    let values: Map<_, _> = given.map(|(name, key)| ((*key).to_owned(), args.get(name).clone())).collect();
    if !values.is_empty() {
        set_asset(call, path.as_str(), values.into())?;
    }
    Ok(json!({"success": true, "asset": describe(&open(call)?)}))
}

fn set_active(call: &mut Call) -> Result<Json> {
    let (renderer, active) = (Renderer::chosen(call)?, call.args.flag("active"));
    let feature = renderer.feature(call)?;
    if feature["id"].is_null() {
        return Err(Error::invalid("That entry of the features is empty.").next_step("Remove it."));
    }
    let args = json!({"asset": renderer.path, "object": feature["id"], "values": {"m_Active": active}});
    call.op("unity_asset", "set", args)?;
    Ok(renderer.reply(json!({"feature": feature["name"], "featureType": feature["class"], "active": active})))
}

pub struct Renderer {
    index: usize,
    path: AssetPath,
    pub features: Vec<Json>,
}

impl Renderer {
    /// By `rendererDataPath` or `rendererIndex`, or else the asset's default one.
    pub fn chosen(call: &mut Call) -> Result<Self> {
        let asset = open(call)?;
        let paths = renderer_paths(call, &asset)?;
        let index = match call.args.text("rendererDataPath").map(|typed| call.files().existing(typed)).transpose()? {
            Some(wanted) => paths.iter().position(|path| path.as_ref() == Some(&wanted)),
            None => {
                let given = call.args.integer("rendererIndex").and_then(|index| usize::try_from(index).ok());
                Some(given.unwrap_or(default_index(&asset)))
            }
        };
        let (index, path) = index.and_then(|index| Some((index, paths.get(index)?.clone()?))).ok_or_else(|| {
            Error::not_found(format!("{} has no such renderer.", asset.path))
                .accepted(paths.iter().flatten().map(AssetPath::as_str))
                .next_step("`urp_list_renderers` lists them.")
        })?;
        let features = items(&renderer_info(call, &path)?["features"]).to_vec();
        Ok(Self { index, path, features })
    }

    pub fn reply(&self, more: Json) -> Json {
        extended(json!({"success": true, "rendererIndex": self.index, "renderer": self.path.stem()}), more)
    }

    pub fn add(&self, call: &mut Call, class: &str) -> Result<Json> {
        let (name, active) = (call.args.get("featureName"), call.args.get("active"));
        let args = json!({"asset": self.path, "class": class, "name": name, "active": active});
        let added = call.op("unity_graphics", "renderer_add_feature", args)?;
        Ok(self.reply(json!({"feature": describe_feature(&added)})))
    }

    /// The one that meets all of `featureIndex`, `featureName` and `featureType` that are given.
    fn feature(&self, call: &Call) -> Result<&Json> {
        let index = call.args.integer("featureIndex").filter(|index| *index >= 0);
        let (name, class) = (call.args.text("featureName"), call.args.text("featureType"));
        let fits =
            |wanted: Option<&str>, own: &Json| wanted.is_none_or(|wanted| text(own).eq_ignore_ascii_case(wanted));
        let mut found = self.features.iter().filter(|it| {
            index.is_none_or(|index| it["index"] == index) && fits(name, &it["name"]) && fits(class, &it["class"])
        });
        let message = match (found.next(), found.next()) {
            _ if index.is_none() && name.is_none() && class.is_none() => "No feature is named.".to_owned(),
            (Some(only), None) => return Ok(only),
            (Some(_), _) => format!("{} has several such features.", self.path),
            _ => format!("{} has no such feature.", self.path),
        };
        Err(Error::invalid(message)
            .accepted(self.features.iter().map(|it| format!("{} (featureIndex {})", text(&it["name"]), it["index"])))
            .next_step("Give `featureIndex`, `featureName` or `featureType` of one."))
    }
}
