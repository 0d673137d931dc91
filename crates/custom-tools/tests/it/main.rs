//! What needs no game. The tests with the official MCP client call the tools of a stand-in player and editor.

use scenewright_custom_tools::{Catalog, Owner};
use scenewright_files::Code;
use serde_json::{Value as Json, json};

fn names(catalog: &Catalog) -> Vec<&str> {
    catalog.tools.iter().map(|tool| tool.name.as_str()).collect()
}

#[test]
fn a_faulty_entry_is_named_and_hides_no_other() {
    let huge = json!({"description": "x".repeat(20_000)});
    let tools = json!([
        {"name": "a.b", "schema": 7, "description": "é".repeat(3_000)}, {"name": "A_b"}, {"name": "two words"}, 5,
        {"name": "huge", "schema": huge}, {"name": "last"},
    ]);
    let resources = json!([{"uri": "map"}, {"uri": "game://map"}]);
    let catalog = Catalog::read(Owner::Game, &json!({"namespace": "my game", "tools": tools, "resources": resources}));
    assert_eq!((names(&catalog), catalog.namespace(), catalog.resources.len()), (vec!["a.b", "last"], "mygame", 1));
    assert_eq!(
        Json::from(catalog.tools[0].schema.clone()),
        json!({"type": "object", "properties": {}, "additionalProperties": true})
    );
    assert_eq!((catalog.tools[0].description.len(), catalog.warnings.len()), (4_000, 6), "{:?}", catalog.warnings);

    let many: Json = (0..501).map(|n| json!({"name": format!("t{n}")})).collect();
    let catalog = Catalog::read(Owner::Editor, &json!({"tools": many}));
    assert_eq!((catalog.tools.len(), catalog.warnings.len()), (500, 1));
}

#[test]
fn a_disabled_tool_is_refused_in_every_spelling() {
    let tools = json!([{"name": "cheat", "disabled": true}, {"name": "god.mode"}, {"name": "fair"}]);
    let disabled = json!(["quest.god.mode", "quest.list_scenes"]);
    let catalog = Catalog::read(Owner::Game, &json!({"namespace": "quest", "tools": tools, "disabled": disabled}));
    assert_eq!(names(&catalog), ["fair"]);
    for typed in ["cheat", "CHEAT", "god.mode", "god_mode", "list_scenes"] {
        assert_eq!(catalog.tool(typed).unwrap_err().code, Code::Forbidden, "{typed}");
    }
    assert_eq!(catalog.tool("fiar").unwrap_err().accepted, ["fair"]);
}

#[test]
fn arguments_are_held_against_the_schema() {
    let of = |kind: &str| json!({"type": kind});
    let properties = json!({
        "amount": of("integer"), "who": of("string"), "loud": of("boolean"), "at": of("object"),
        "coin": {"type": "string", "enum": ["Gold", "Silver"]},
    });
    let tools = json!([
        {"name": "give", "schema": {"properties": properties, "required": ["amount"]}},
        {"name": "free", "schema": {"type": "object"}},
    ]);
    let catalog = Catalog::read(Owner::Game, &json!({"tools": tools}));
    let check = |tool: usize, given: Json| catalog.tools[tool].arguments(given.as_object().unwrap()).map(Json::from);
    let taken = check(0, json!({"Amount": "5.0", "who": 7, "loud": "true", "coin": "gold", "at": [1, 2], "x": null}));
    assert_eq!(taken.unwrap(), json!({"amount": 5, "who": "7", "loud": true, "coin": "Gold", "at": [1, 2]}));
    assert_eq!(check(1, json!({"any": 1})).unwrap(), json!({"any": 1}));
    for (given, words) in [
        (json!({}), "needs `amount`"),
        (json!({"amount": 1.5}), "takes a whole number"),
        (json!({"amount": 1, "AMOUNT": 2}), "two spellings"),
        (json!({"amount": 1, "coin": "Tin"}), "Gold, Silver"),
        (json!({"amount": 1, "how": 1}), "does not take `how`"),
    ] {
        assert!(check(0, given).unwrap_err().to_string().contains(words), "{words}");
    }
}
