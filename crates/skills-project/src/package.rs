//! The `Package` skills.

use std::collections::BTreeMap;

use scenewright_files::mask_url;
use scenewright_skills::{Call, Error, Kind, Module, Result, Skill, skill, text};
use serde_json::{Value as Json, json};

pub const MODULE: Module = Module { name: "Package", skills: SKILLS };

const SKILLS: &[Skill] = &[
    skill("package_list", Kind::Query, "List the project's packages, with those that they bring along.", "", list)
        .gives("count packages")
        .tags("upm installed"),
    skill(
        "package_search",
        Kind::Query,
        "Find the project's packages whose name or title holds a text. No registry is asked.",
        "query!",
        list,
    )
    .gives("query count packages")
    .tags("upm installed filter"),
    skill(
        "package_check",
        Kind::Query,
        "Say whether the project has a package, and which version.",
        "packageId!",
        check,
    )
    .gives("packageId installed version")
    .tags("upm present"),
    skill(
        "package_get_dependencies",
        Kind::Query,
        "List the packages that one of the project's packages needs.",
        "packageId!",
        dependencies,
    )
    .gives("packageId version dependencyCount dependencies")
    .tags("upm requires"),
    skill(
        "package_get_cinemachine_status",
        Kind::Query,
        "Say which versions of Cinemachine and Splines the project has.",
        "",
        cinemachine_status,
    )
    .gives("cinemachine splines")
    .tags("installed camera"),
    skill(
        "package_install",
        Kind::Execute,
        "Add a package, as a job. With no editor it needs a version, and Unity fetches it when it next opens.",
        "packageId! version",
        install,
    )
    .gives("status jobId message")
    .tags("upm upgrade update dependency")
    .on_assets()
    .risky()
    .reloads(),
    skill("package_remove", Kind::Delete, "Remove a package, as a job.", "packageId!", remove)
        .gives("status jobId message")
        .tags("upm uninstall")
        .on_assets()
        .reloads(),
    skill(
        "package_install_cinemachine",
        Kind::Execute,
        "Add Cinemachine 2 or 3, as a job. Version 3 brings Splines along.",
        "version:int=3",
        install_cinemachine,
    )
    .gives("message")
    .tags("upm camera")
    .on_assets()
    .risky()
    .reloads(),
    skill(
        "package_install_splines",
        Kind::Execute,
        "Add the Splines package in a version that fits the project's Unity, as a job.",
        "",
        install_splines,
    )
    .gives("message")
    .tags("upm curves paths")
    .on_assets()
    .risky()
    .reloads(),
    skill(
        "package_refresh",
        Kind::Execute,
        "Read the list of packages again, as a job. The other skills never use an old list.",
        "",
        refresh,
    )
    .gives("status jobId message")
    .tags("upm reload cache"),
];

const CINEMACHINE: &str = "com.unity.cinemachine";
const SPLINES: &str = "com.unity.splines";

pub struct Package {
    version: Option<String>,
    title: Json,
    /// By name. Null if neither its files nor the lock file tell.
    needs: Json,
}

fn json_at(call: &Call, path: &str) -> Json {
    let text = call.files().existing(path).and_then(|path| call.files().read_text(&path));
    text.ok().and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}

/// Those of the manifest, the embedded ones, and all that these need. The lock file may be older than the manifest.
pub fn installed(call: &mut Call) -> Result<BTreeMap<String, Package>> {
    let listed = call.all("unity_packages", "list", json!({}), "packages")?;
    let (lock, mut found) = (json_at(call, "Packages/packages-lock.json"), BTreeMap::new());
    let direct =
        listed.iter().map(|row| (text(&row["name"]).to_owned(), row["version"].clone(), row["source"] == "embedded"));
    let mut pending = std::collections::VecDeque::from_iter(direct);
    while let Some((name, asked, is_embedded)) = pending.pop_front() {
        if found.contains_key(&name) {
            continue;
        }
        let (own, locked) = (json_at(call, &format!("Packages/{name}/package.json")), &lock["dependencies"][&name]);
        let is_exact = !is_embedded && text(&asked).starts_with(|first: char| first.is_ascii_digit());
        let version = if is_exact { asked.as_str() } else { own["version"].as_str().or(asked.as_str()) };
        let needs = if own.is_object() && own["version"].as_str() == version {
            own.get("dependencies").cloned().unwrap_or_else(|| json!({}))
        } else if !is_exact || locked["version"] == asked {
            locked["dependencies"].clone()
        } else {
            Json::Null
        };
        for (needed, least) in needs.as_object().into_iter().flatten() {
            pending.push_back((
                needed.clone(),
                lock["dependencies"][needed].get("version").unwrap_or(least).clone(),
                false,
            ));
        }
        let version = version.map(|version| mask_url(version).into_owned());
        found.insert(name, Package { version, title: own["displayName"].clone(), needs });
    }
    Ok(found)
}

fn list(call: &mut Call) -> Result<Json> {
    let (all, query) = (installed(call)?, call.args.text("query").unwrap_or_default().to_lowercase());
    let chosen =
        all.iter().filter(|(name, it)| name.contains(&query) || text(&it.title).to_lowercase().contains(&query));
    let rows: Vec<_> =
        chosen.map(|(name, it)| json!({"name": name, "version": it.version, "displayName": it.title})).collect();
    Ok(json!({"success": true, "query": call.args.get("query"), "count": rows.len(), "packages": rows}))
}

fn state(all: &BTreeMap<String, Package>, name: &str) -> Json {
    json!({"installed": all.contains_key(name), "version": all.get(name).and_then(|it| it.version.as_ref())})
}

fn check(call: &mut Call) -> Result<Json> {
    let mut result = state(&installed(call)?, call.args.need("packageId")?);
    result["packageId"] = call.args.get("packageId").clone();
    Ok(result)
}

fn dependencies(call: &mut Call) -> Result<Json> {
    let (all, name) = (installed(call)?, call.args.need("packageId")?);
    let absent = || Error::not_found(format!("The project has no package {name:.200}.")).closest(name, all.keys());
    let package = all.get(name).ok_or_else(absent)?;
    let needs = package.needs.as_object().ok_or_else(|| {
        Error::not_found(format!("Unity has not fetched this version of {name} yet."))
            .next_step("Open the project in Unity.")
    })?;
    let rows: Json =
        needs.iter().map(|(name, version)| json!({"name": name, "version": mask_url(text(version))})).collect();
    Ok(
        json!({"success": true, "packageId": name, "version": package.version, "dependencyCount": needs.len(), "dependencies": rows}),
    )
}

/// Its first three numbers.
fn release(state: &Json) -> Option<Vec<u32>> {
    state["version"].as_str()?.split(['.', '-']).take(3).map(|number| number.parse().ok()).collect()
}

fn cinemachine_status(call: &mut Call) -> Result<Json> {
    let all = installed(call)?;
    let mut cinemachine = state(&all, CINEMACHINE);
    cinemachine["isVersion3"] = release(&cinemachine).is_some_and(|numbers| numbers[0] >= 3).into();
    Ok(json!({"cinemachine": cinemachine, "splines": state(&all, SPLINES)}))
}

/// Through the Package Manager if an editor is linked, and else in the manifest alone.
fn change(call: &mut Call, op: &str, mut args: Json) -> Result<Json> {
    let (is_live, name) = (call.editor()?.is_some(), text(&args["name"]).to_owned());
    args["live"] = json!(is_live.then_some(true));
    call.op("unity_packages", op, args)?;
    let done = if is_live {
        "The Package Manager has made the change."
    } else {
        "The manifest is changed. Unity follows it when it next opens."
    };
    let (id, message) = (call.as_job("package"), format!("The job will {op} {}.", mask_url(&name)));
    call.afterwards(move |_, _| Ok(json!({"success": true, "packageId": mask_url(&name), "message": done})));
    Ok(json!({"success": true, "status": "accepted", "jobId": id, "message": message}))
}

fn install(call: &mut Call) -> Result<Json> {
    let args = json!({"name": call.args.need("packageId")?, "version": call.args.get("version")});
    change(call, "add", args)
}

fn remove(call: &mut Call) -> Result<Json> {
    let args = json!({"name": call.args.need("packageId")?});
    change(call, "remove", args)
}

fn ensure(call: &mut Call, name: &str, version: &str, suffices: impl Fn(&[u32]) -> bool) -> Result<Json> {
    let present = state(&installed(call)?, name);
    if release(&present).is_some_and(|numbers| suffices(&numbers)) {
        return Ok(
            json!({"success": true, "message": format!("The project already has {name} {}.", text(&present["version"]))}),
        );
    }
    change(call, "add", json!({"name": name, "version": version}))
}

fn install_cinemachine(call: &mut Call) -> Result<Json> {
    match call.args.integer("version") {
        Some(2) => ensure(call, CINEMACHINE, "2.10.5", |numbers| numbers[0] == 2),
        Some(3) => ensure(call, CINEMACHINE, "3.1.3", |numbers| numbers[0] >= 3),
        _ => Err(Error::invalid("`version` is 2 or 3.").next_step("`package_install` takes any exact version.")),
    }
}

fn install_splines(call: &mut Call) -> Result<Json> {
    let patch = if call.files().editor_release().is_some_and(|(year, _)| year >= 6000) { 3 } else { 0 };
    ensure(call, SPLINES, &format!("2.8.{patch}"), |numbers| numbers >= [2, 8, patch].as_slice())
}

fn refresh(call: &mut Call) -> Result<Json> {
    let (listed, id) = (list(call)?, call.as_job("package"));
    call.afterwards(|_, _| Ok(listed));
    Ok(json!({"success": true, "status": "accepted", "jobId": id, "message": "The job gives the list of packages."}))
}
