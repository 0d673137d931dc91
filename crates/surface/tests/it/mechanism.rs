//! What every surface shares.

use std::collections::BTreeSet;
use std::sync::Once;

use scenewright_engine::{AccessMode, ApplyOptions, Gated, Overseer, Policy};
use scenewright_surface::{SURFACES, Start};
use serde_json::{Value as Json, json};

use crate::rig::*;

#[test]
fn every_listing_is_one_that_clients_take() {
    for surface in SURFACES {
        let mut rig = Rig::nowhere(surface.name);
        rig.restart(true);
        let listing = rig.listing();
        assert_eq!(listing.iter().map(|tool| tool.name.to_lowercase()).collect::<BTreeSet<_>>().len(), listing.len());
        assert!(rig.host.instructions().len() < 2000);
        for tool in listing {
            let is_plain = tool.name.bytes().all(|c| c.is_ascii_alphanumeric() || b"_-".contains(&c));
            // Cursor counts the server's name too.
            assert!(is_plain && tool.name.len() + "scenewright".len() < 60, "{}", tool.name);
            assert!(tool.description.ends_with('.') && tool.description.len() < 2000, "{}", tool.name);
            assert_eq!(tool.meta["access"], if tool.is_write { "write" } else { "query" });
            assert!(Json::from(tool.schema).to_string().len() < 4000, "{}", tool.name);
        }
    }
}

#[test]
fn calls_take_both_spellings_and_texts_use_the_listed_one() {
    let mut rig = Rig::fox();
    for (has_underscores, listed) in [(false, "vrc.get_avatars"), (true, "vrc_get_avatars")] {
        rig.restart(has_underscores);
        assert!(rig.listing().iter().any(|tool| tool.name == listed));
        for typed in ["vrc.get_avatars", "vrc_get_avatars", "VRC.Get_Avatars"] {
            assert_eq!(rig.get(typed, json!({}))["count"], 4);
        }
        assert_eq!(rig.refusal("vrc.get_avatar", json!({}), listed)["code"], "tool_not_found");
        rig.refusal("vrc.get_avatar_info", json!({"target": "Hat"}), &format!("{listed} lists the avatars"));
    }
    assert!(rig.host.instructions().contains("unity_open_scene"));
}

#[test]
fn arguments_are_taken_as_models_send_them() {
    let rig = Rig::fox();
    let loose = json!({"LIMIT": "2", "includeinactive": "True", "name": "", "component": null});
    assert_holds(&rig.get("unity.list_gameobjects", loose), json!({"count": 2, "truncated": true}));
    let moved = rig.edit("unity.set_transform", json!({"target": "Fox", "position": "[1, 2, 3]", "scale": "2,2,2"}));
    assert_holds(&moved["transform"], json!({"position": [1, 2, 3], "scale": [2, 2, 2]}));
    for (args, words) in [
        (json!({}), "needs `target`"),
        (json!({"target": "Fox"}), "nothing to set"),
        (json!({"target": "Fox", "postion": [0, 0, 0]}), "position"),
        (json!({"target": "Fox", "Target": "Hat"}), "two spellings"),
        (json!({"target": "Fox", "position": [1, 2]}), "three numbers"),
        (json!({"target": "Fox", "position": "NaN, 0, 0"}), "three numbers"),
        (json!({"target": ["Fox"]}), "a string"),
    ] {
        assert_holds(&rig.refusal("unity.set_transform", args, words), json!({"code": "tool_error"}));
    }
}

#[test]
fn read_only_mode_denies_every_write_and_no_query() {
    let rig = Rig::fox();
    let policy = Policy { mode: AccessMode::ReadOnly, ..rig.session().policy().unwrap() };
    Overseer::of(rig.new_session()).set_policy(policy).unwrap();
    let denial = json!({"code": "permission_denied", "access": "write", "mode": "readonly"});
    for tool in rig.listing() {
        if tool.is_write {
            assert_holds(&rig.refusal(&tool.name, json!({}), "read-only"), denial.clone());
        } else if let Err(failure) = rig.start(&tool.name, &json!({})) {
            assert_eq!(failure.worded(&rig.host).1["error"]["code"], "tool_error");
        }
    }
    assert_eq!(rig.get("mcp.get_status", json!({}))["accessMode"], "ReadOnly");
}

#[test]
fn outside_a_project_only_the_tools_that_need_one_refuse() {
    let rig = Rig::nowhere("vrchat");
    assert_holds(&rig.get("mcp.get_status", json!({})), json!({"toolCount": 49, "editorLinked": null}));
    rig.refusal("vrc.get_avatars", json!({}), "Unity project");
    rig.refusal("unity.create_folder", json!({"path": "Assets/Art"}), "Unity project");
}

#[test]
fn the_open_scene_is_remembered_and_followed_when_it_moves() {
    let rig = Rig::fox();
    let open = || rig.get("unity.get_scene_info", json!({}))["path"].clone();
    assert_eq!(open(), STAGE);
    // It sorts first, and so would be chosen afresh.
    rig.edit("unity.copy_asset", json!({"sourcePath": STAGE, "targetPath": "Assets/Attic.unity"}));
    assert_eq!(open(), STAGE);
    let opened = rig.get("unity.open_scene", json!({"path": "assets\\attic.unity"}));
    assert_holds(&opened, json!({"path": "Assets/Attic.unity", "name": "Attic", "rootCount": 1}));
    rig.edit("unity.create_gameobject", json!({"name": "Lamp"}));
    assert!(rig.text("Assets/Attic.unity").contains("Lamp") && !rig.text(STAGE).contains("Lamp"));

    let rename = |from: &str, to: &str| {
        for end in [".unity", ".unity.meta"] {
            std::fs::rename(rig.root.join(format!("{from}{end}")), rig.root.join(format!("{to}{end}"))).unwrap();
        }
    };
    rename("Assets/Attic", "Assets/Vault");
    assert_eq!(open(), "Assets/Vault.unity");
    rename("Assets/Vault", "Attic");
    rig.refusal("unity.create_gameobject", json!({"name": "Lamp"}), "is gone");
    rename("Attic", "Assets/Attic");
    rig.refusal("unity.open_scene", json!({"path": "Assets/Fox.prefab"}), "not a scene");
}

#[test]
fn the_first_open_scene_is_unitys_last_or_the_builds_first() {
    let mut rig = Rig::fox();
    for name in ["Built", "Last"] {
        rig.put(format!("Assets/Zone/{name}.unity"), rig.text(STAGE));
    }
    let build = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!1045 &1\nEditorBuildSettings:\n  m_Scenes:\n  \
                 - enabled: 0\n    path: Assets/Stage.unity\n  - enabled: 1\n    path: Assets/Zone/Built.unity\n";
    rig.put("ProjectSettings/EditorBuildSettings.asset", build);
    assert_holds(&rig.get("unity.get_scene_info", json!({})), json!({"name": "Built", "buildIndex": 0}));
    let last = "sceneSetups:\r\n- path: Assets/Zone/Last.unity\r\n  isLoaded: 1\r\n  isActive: 1\r\n";
    rig.put("Library/LastSceneManagerSetup.txt", last);
    rig.restart(false);
    assert_holds(&rig.get("unity.get_scene_info", json!({})), json!({"name": "Last", "buildIndex": -1}));
}

#[test]
fn ids_survive_edits_a_rename_and_a_restart() {
    let mut rig = Rig::fox();
    let listed = rig.get("unity.list_gameobjects", json!({}));
    let hat = format!("#{}", listed["objects"][2]["instanceId"]);
    let avatars = rig.get("vrc.get_avatars", json!({}));
    let prefab = format!("#{}", avatars["avatars"][1]["instanceId"]);
    rig.edit("unity.create_gameobject", json!({"name": "Hat"}));
    let renamed = rig.text(STAGE).replace("value: Fox", "value: Vixen");
    let saved = rig.text(STAGE);
    rig.put(STAGE, renamed);
    rig.restart(false);
    assert_eq!(rig.get("unity.get_object_info", json!({"target": hat}))["path"], "Vixen/Hat");
    assert_eq!(
        rig.get("unity.get_object_info", json!({"target": prefab}))["prefabAssetPath"],
        "Assets/Fox Plus.prefab"
    );
    rig.refusal("unity.get_object_info", json!({"target": "#7"}), "unity.list_gameobjects lists the ids");
    rig.put(STAGE, saved);
}

#[test]
fn a_write_between_reading_and_planning_does_not_misplace_the_change() {
    let rig = Rig::fox();
    let Ok(Start::Write(write)) = rig.start("unity.set_transform", &json!({"target": "Hips", "position": [0, 0, 0]}))
    else {
        panic!("it is a write")
    };
    let (prefab, once) = (rig.root.join("Assets/Fox.prefab"), Once::new());
    let raised =
        rig.text("Assets/Fox.prefab").replacen("m_LocalPosition: {x: 0, y: 0,", "m_LocalPosition: {x: 0, y: 5,", 1);
    // The first news of progress comes when planning begins.
    let meddle = |_, _, _: &str| once.call_once(|| std::fs::write(&prefab, &raised).unwrap());
    let (plan, note) = write.plan(rig.session(), &meddle).unwrap();
    assert!(once.is_completed());
    let options = ApplyOptions { approved: false, keep: false, strict: false };
    let Gated::Ran(outcome) = rig.session().apply(Some(&plan.plan_id), options, QUIET).unwrap() else {
        panic!("it asked")
    };
    let result = write.finish(rig.session(), QUIET, (&plan, &note), &outcome).ok().unwrap();
    assert_holds(&result["transform"], json!({"position": [0, 0, 0], "localPosition": [0, -5, 0]}));
}
