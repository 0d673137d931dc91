use std::collections::BTreeSet;
use std::path::Path;

use scenewright_rest::{Catalogue, Request, Settings};
use serde_json::json;

use crate::rig::*;

#[test]
fn each_layer_has_its_own_keys() {
    let served = Served::new();
    let brief = served.get("/skills?brief=1&operation=create");
    let modules = json!({"Debug": ["material_create"], "GameObject": ["gameobject_create"]});
    assert_holds(&brief, json!({"manifestType": "brief", "totalSkills": 2, "modules": modules}));
    let summary = served.get("/skills?summary=1&readOnly=true");
    let entry = json!({
        "name": "gameobject_list", "description": "The names of all objects.", "category": "GameObject",
        "operation": ["Query"], "riskLevel": "low",
    });
    assert_eq!((&summary["summary"], &summary["skills"]), (&json!(true), &json!([entry])));
    let schema = served.get("/skills/schema?Category=gameobject&tags=spawn&q=EMPTY");
    let parameters = json!([
        {"name": "name", "type": "string", "required": true, "defaultValue": null}, {"type": "number", "defaultValue": "0"}, {},
    ]);
    let skills = json!([{"name": "gameobject_create", "mode": "full", "mutatesScene": true, "parameters": parameters}]);
    assert_holds(&schema, json!({"manifestType": "schema", "schemaVersion": 2, "filtered": true, "skills": skills}));
}

#[test]
fn a_known_manifest_is_not_sent_again() {
    let served = Served::new();
    let get = |line, tag: &str| served.server.answer(&Request { if_none_match: Some(tag.into()), ..request(line, "") });
    let whole = get("GET /skills", "\"other\"");
    let tag = header(&whole, "etag").unwrap();
    let again = get("GET /skills", &format!("\"other\", W/{tag}"));
    assert_eq!((whole.status, again.status, &*again.body, header(&again, "etag")), (200, 304, "", Some(tag)));
    assert_eq!(get("GET /skills?summary=1", tag).status, 200);
    assert_ne!(header(&whole, "x-request-id").unwrap(), header(&again, "x-request-id").unwrap());
    assert_eq!(get("OPTIONS /skills", "").status, 204);
}

#[test]
fn recommend_knows_word_forms_synonyms_and_slips() {
    let served = Served::new();
    let first =
        |query: &str| served.get(&format!("/skills/recommend?topN=1&intent={query}"))["results"][0]["name"].clone();
    for (words, skill) in [
        ("renaming", "gameobject_rename"),
        ("destroyed", "gameobject_delete"),
        ("matreials", "material_create"),
        ("删除", "gameobject_delete"),
    ] {
        assert_eq!(first(words), skill, "{words}");
        assert_eq!(first(&format!("{words}&scoring=keywords")), json!(null));
    }
    let keywords =
        served.get("/skills/recommend?intent=create+gameobject+spawn&scoring=keywords&includeSchema=true&topN=1");
    assert_holds(
        &keywords["results"],
        json!([{"score": 12, "confidence": "high", "schema": {"requiresInput": ["name"]}}]),
    );
}

#[test]
fn chain_follows_what_producers_need() {
    let chain =
        |depth| Served::new().get(&format!("/skills/chain?output=renamed&maxDepth={depth}"))["producers"].take();
    let second = json!({"skill": "gameobject_create", "depth": 1, "producesField": "instanceId"});
    assert_holds(&chain(3), json!([{"skill": "gameobject_rename", "depth": 0}, second]));
    assert_holds(&chain(1), json!([{"skill": "gameobject_rename"}]));
}

#[test]
fn a_skill_that_is_left_out_says_so_and_names_another_way() {
    let served = Served::new();
    let melt = served.refuses("POST /skill/gameobject_melt", "", 200, "SKILL_NOT_FOUND");
    assert_eq!(melt["relatedSkills"], json!(["gameobject_delete"]));
    let terrain = served.refuses("POST /skill/terrain_flatten", "", 200, "SKILL_NOT_FOUND");
    assert!(
        terrain["error"].as_str().unwrap().contains("no Terrain skills. Use component_get_properties"),
        "{terrain}"
    );
}

#[test]
fn no_two_of_our_skills_have_one_name() {
    let schema = Served::with(Rig::new(&[]), Settings::DEFAULT).get("/skills/schema");
    let names = column(&schema["skills"], "name");
    assert_eq!(
        schema["totalSkills"],
        BTreeSet::from_iter(names.as_array().unwrap().iter().map(|name| name.as_str())).len()
    );
}

#[test]
fn the_reference_is_current() {
    let (path, page) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/reference/skills.md"), Catalogue::OURS.page());
    if std::env::var_os("SCENEWRIGHT_WRITE_DOCS").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    let written = std::fs::read_to_string(path).unwrap_or_default().replace("\r\n", "\n");
    assert!(written == page, "docs/reference/skills.md is stale: run `cargo xtask docs`");
    assert!(page.contains("Of these 738 skills"), "one of UnitySkills' skills is missing, or is there twice");
}
