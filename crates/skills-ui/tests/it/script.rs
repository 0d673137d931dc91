use scenewright_skills::{JobStatus, extended};
use scenewright_skills_rig::{Rig, assert_holds, case, check_all};
use serde_json::{Value as Json, json};

use crate::{FAMILIES, says};

const COIN: &str = "Assets/Coin.cs";
const CODE: &str = "\u{feff}namespace Game\r\n{\r\n    public class Coin : UnityEngine.MonoBehaviour\r\n    {\r\n        \
    public int points = 1; // 狐\r\n        public void Take() { points = 1; }\r\n    }\r\n}\r\n";

fn coin(more: Json) -> Json {
    extended(json!({"scriptPath": COIN, "checkCompile": false}), more)
}

#[test]
#[rustfmt::skip]
fn each_skill_has_its_effect() {
    let rig = Rig::new(FAMILIES);
    rig.put(COIN, CODE);
    rig.put("Assets/Coin.cs.meta", format!("fileFormatVersion: 2\nguid: {}\n", "2b".repeat(16)));
    check_all(FAMILIES, "Script", &rig, &[
        case("script_create", json!({"name": "Maker", "template": "editorwindow", "namespaceName": "Game.Tools"}), |rig, result| {
            says(rig, "Assets/Editor/Maker.cs", "namespace Game.Tools\n{\n    public class Maker : EditorWindow");
            assert_eq!(rig.job(result).status, JobStatus::Completed);
            assert_eq!(rig.job(result).result["compilation"]["hasErrors"], false);
            rig.refuses("script_create", json!({"name": "My Class"}), "not a C# name");
            rig.refuses("script_create", json!({"name": "A", "template": "Plain"}), "no template");
        }),
        case("script_create_batch", json!({"items": [{"name": "A", "template": "class {CLASS} {}"}, {"name": "Coin", "folder": "Assets"}]}), |rig, result| {
            assert_eq!(rig.text("Assets/Scripts/A.cs"), "class A {}");
            assert_holds(&result["results"], json!([{"status": "accepted"}, {"success": false}]));
        }),
        case("script_read", json!({"scriptPath": "Assets\\Coin.cs"}), |rig, result| {
            assert_holds(result, json!({"path": COIN, "lines": 9, "content": CODE[3..]}));
            rig.refuses("script_read", json!({"scriptPath": "Assets/Main.unity"}), "not a .cs file");
        }),
        case("script_delete", json!({"scriptPath": COIN}), |rig, _| assert!(!rig.has(COIN))),
        case("script_find_in_file", json!({"pattern": "Take("}), |rig, result| {
            assert_holds(&result["matches"], json!([{"file": COIN, "line": 6}]));
            rig.refuses("script_find_in_file", json!({"pattern": "Take(", "isRegex": true}), "not a pattern");
        }),
        case("script_append", coin(json!({"content": "int more;"})), |rig, _| {
            assert_eq!(rig.text(COIN), CODE.replace("    }\r\n}", "int more;\r\n    }\r\n}"));
            rig.call("script_append", coin(json!({"content": "using System;", "atLine": 0})));
            says(rig, COIN, "\u{feff}using System;\r\nnamespace");
            rig.refuses("script_append", coin(json!({"content": "void {"})), "Coin.cs");
        }),
        case("script_replace", coin(json!({"find": "(points) = 1", "replace": "$1s = 2", "isRegex": true})), |rig, result| {
            assert_eq!(result["replacements"], 2);
            assert_eq!(rig.text(COIN), CODE.replace("points = 1", "pointss = 2"));
            rig.call("script_replace", coin(json!({"find": " // 狐", "replace": ""})));
            says(rig, COIN, "= 2;\r\n");
        }),
        case("script_list", json!({"filter": "Coin"}), |_, result| assert_eq!(result["scripts"], json!([{"path": COIN, "name": "Coin"}]))),
        case("script_get_info", json!({"scriptPath": COIN}), |_, result| {
            let members = json!({"publicMethods": ["Take"], "publicFields": [{"name": "points", "type": "Int32"}]});
            assert_holds(result, extended(members, json!({"namespaceName": "Game", "baseClass": "MonoBehaviour", "isMonoBehaviour": true})));
        }),
        case("script_rename", coin(json!({"newName": "Gem"})), |rig, _| says(rig, "Assets/Gem.cs.meta", "2b2b")),
        case("script_move", coin(json!({"newFolder": "Assets/Loot"})), |rig, _| says(rig, "Assets/Loot/Coin.cs.meta", "2b2b")),
        case("script_get_compile_feedback", json!({"scriptPath": COIN}), |_, result| {
            assert_holds(result, json!({"hasErrors": true}));
            assert_eq!(result["errors"][0]["line"], 2);
        }).after(|rig| rig.put(COIN, "class Coin {\n int a = ; }\n")),
    ]);
}
