use scenewright_skills::extended;
use scenewright_skills_rig::{Rig, assert_holds, case, check_all};
use serde_json::{Value as Json, json};

use crate::{FAMILIES, create, has, says};

const HERO: &str = "Assets/Animations/Hero.controller";

fn hero(more: Json) -> Json {
    extended(json!({"controllerPath": HERO}), more)
}

fn info(rig: &Rig) -> Json {
    rig.read("unity_animation", "controller_info", json!({"controller": HERO}))
}

fn play(rig: &Rig) {
    rig.refuses("animator_play", json!({"name": "Hero", "stateName": "Run"}), "only in play mode");
    rig.plan(json!([{"tool": "unity_editor", "op": "play", "args": {}}]));
    rig.mock().answer("manage_animation", json!({"value": 1.5}));
}

fn sent(rig: &Rig, action: &str) -> Json {
    let mut sent = rig.mock().ran().into_iter().map(|request| request.params);
    sent.find(|params| params["action"] == action).expect(action)["properties"].take()
}

#[test]
#[rustfmt::skip]
fn each_skill_has_its_effect() {
    let rig = Rig::new(FAMILIES);
    create(&rig, "Hero", &[]);
    create(&rig, "Extra", &[]);
    rig.plan(json!([{"tool": "unity_animation", "op": "clip_create", "args": {"path": "Assets/Jump.anim"}}]));
    rig.call("animator_create_controller", json!({"name": "Hero"}));
    rig.call("animator_add_parameter", hero(json!({"paramName": "Speed", "defaultFloat": 0.5})));
    rig.call("animator_add_state", hero(json!({"stateName": "Idle"})));
    rig.call("animator_add_state", hero(json!({"stateName": "Run"})));
    rig.call("animator_assign_controller", hero(json!({"name": "Hero"})));
    check_all(FAMILIES, "Animator", &rig, &[
        case("animator_create_controller", json!({"name": "Foe", "folder": "Assets/Foes/"}), |rig, _| {
            says(rig, "Assets/Foes/Foe.controller", "m_Name: Base Layer");
            rig.refuses("animator_create_controller", json!({"name": "../Foe"}), "not a name");
        }),
        case("animator_add_parameter", hero(json!({"paramName": "Lives", "paramType": "Int", "defaultInt": 3})), |rig, _| {
            assert_eq!(info(rig)["parameters"][1], json!({"name": "Lives", "type": "int", "default_value": 3}));
            rig.refuses("animator_add_parameter", hero(json!({"paramName": "X", "defaultBool": true})), "does not suit");
        }),
        case("animator_get_parameters", hero(json!({})), |_, result| assert_holds(&result["parameters"], json!([{"name": "Speed", "type": "Float", "defaultFloat": 0.5}]))),
        case("animator_set_parameter", json!({"name": "Hero", "paramName": "Speed", "floatValue": 1.5}), |rig, _| {
            assert_holds(&sent(rig, "animator_set_parameter"), json!({"parameterName": "Speed", "value": 1.5}));
        }).after(play),
        case("animator_play", json!({"name": "Hero", "stateName": "Run"}), |rig, _| {
            assert_holds(&sent(rig, "animator_play"), json!({"stateName": "Run", "layer": 0}));
            rig.refuses("animator_play", json!({"name": "Hero", "stateName": "Fly"}), "no state Fly");
        }).after(play),
        case("animator_get_info", json!({"name": "Hero"}), |rig, result| {
            assert_holds(result, json!({"controllerPath": HERO, "layerCount": 1, "parameterCount": 1, "updateMode": "Normal"}));
            rig.refuses("animator_get_info", json!({"name": "Extra"}), "has no Animator");
        }),
        case("animator_assign_controller", hero(json!({"name": "Extra"})), |rig, _| has(rig, "/Extra", "Animator", json!({"m_Controller": {"asset": HERO}}))),
        case("animator_list_states", hero(json!({})), |_, result| {
            assert_holds(result, json!({"layerName": "Base Layer", "states": [{"name": "Idle", "hasMotion": false, "speed": 1}, {"name": "Run"}]}));
        }),
        case("animator_add_state", hero(json!({"stateName": "Jump", "clipPath": "Assets/Jump.anim"})), |rig, _| {
            assert_holds(&info(rig)["states"][2], json!({"state": "Jump", "motion": {"asset": "Assets/Jump.anim"}}));
        }),
        case("animator_add_transition", hero(json!({"fromState": "Idle", "toState": "Run", "duration": 0.1})), |rig, _| {
            assert_holds(&info(rig)["states"][0]["transitions"], json!([{"to_state": "Run", "duration": 0.1}]));
        }),
    ]);
}
