use scenewright_skills::extended;
use scenewright_skills_rig::{Rig, SCENE, assert_holds, case, check_all};
use serde_json::{Value as Json, json};

use crate::{FAMILIES, create, has, put_sprite};

const DOOR: &str = "using UnityEngine;\npublic class Door : MonoBehaviour {\n  public UnityEngine.Events.UnityEvent opened;\n  \
    public void Open() {}\n  public void Turn(float by) {}\n  public void Paint(Sprite with) {}\n}\n";

fn click(more: Json) -> Json {
    extended(json!({"name": "Go", "componentName": "Button", "eventName": "onClick"}), more)
}

fn door(method: &str) -> Json {
    json!({"targetObjectName": "Door", "targetComponentName": "Door", "methodName": method})
}

#[track_caller]
fn calls(rig: &Rig, wanted: Json) {
    has(rig, "/Go", "Button", json!({"m_OnClick": {"m_PersistentCalls": {"m_Calls": wanted}}}));
}

#[test]
#[rustfmt::skip]
fn each_skill_has_its_effect() {
    let rig = Rig::new(FAMILIES);
    put_sprite(&rig);
    rig.plan(json!([{"tool": "unity_script", "op": "create", "args": {"path": "Assets/Door.cs", "text": DOOR}}]));
    create(&rig, "Go", &["UnityEngine.UI.Button"]);
    create(&rig, "Door", &["Door", "Light"]);
    rig.call("event_add_listener", click(door("Open")));
    rig.call("event_add_listener", click(json!({"targetObjectName": "Door", "methodName": "SetActive", "argType": "bool", "boolArg": true})));
    let paint = json!({"index": 1, "targetName": "Door", "targetComponentName": "Door", "methodName": "Paint", "argType": "object", "objectAssetPath": "Assets/Icon.png", "objectType": "Sprite"});
    let copy = json!({"sourceObject": "Go", "sourceComponent": "Button", "sourceEvent": "m_OnClick", "targetObject": "Door", "targetComponent": "Door", "targetEvent": "opened"});
    check_all(FAMILIES, "Event", &rig, &[
        case("event_get_listeners", click(json!({})), |rig, result| {
            assert_holds(&result["listeners"], json!([{"target": "Door", "targetType": "Door", "method": "Open", "state": "RuntimeOnly"}, {"targetType": "GameObject"}]));
            rig.refuses("event_get_listeners", click(json!({"eventName": "onPoke"})), "no saved UnityEvent");
        }),
        case("event_add_listener", click(extended(door("Turn"), json!({"argType": "float", "floatArg": 1.5, "mode": "off"}))), |rig, result| {
            assert_holds(result, json!({"index": 2, "methodChecked": true}));
            calls(rig, json!([{}, {}, {"m_TargetAssemblyTypeName": "Door, Assembly-CSharp", "m_Mode": "Float", "m_CallState": "Off", "m_Arguments": {"m_FloatArgument": 1.5}}]));
            rig.refuses("event_add_listener", click(door("Turn")), "no method Turn(void)");
            rig.refuses("event_add_listener", click(extended(door("Open"), json!({"intArg": 2}))), "would not be passed");
            let unknown = rig.call("event_add_listener", click(extended(door("Reset"), json!({"targetComponentName": "Light"}))));
            assert_eq!(unknown["methodChecked"], false);
        }),
        case("event_remove_listener", click(json!({})), |rig, _| {
            calls(rig, json!([{"m_MethodName": "SetActive", "m_Mode": "Bool", "m_TargetAssemblyTypeName": "UnityEngine.GameObject, UnityEngine"}]));
            rig.refuses("event_remove_listener", click(json!({"index": -1})), "out of range");
        }),
        case("event_clear_listeners", click(json!({})), |rig, _| calls(rig, json!([]))),
        case("event_set_listener_state", click(json!({"index": 1, "state": "off"})), |rig, _| calls(rig, json!([{"m_CallState": "RuntimeOnly"}, {"m_CallState": "Off"}]))),
        case("event_set_listener", click(paint), |rig, _| {
            let arguments = json!({"m_ObjectArgumentAssemblyTypeName": "UnityEngine.Sprite, UnityEngine", "m_BoolArgument": false});
            calls(rig, json!([{}, {"m_MethodName": "Paint", "m_Mode": "Object", "m_TargetAssemblyTypeName": "Door, Assembly-CSharp", "m_Arguments": arguments}]));
            assert!(rig.text(SCENE).contains("m_ObjectArgument: {fileID: 21300000"));
            let typed = |class| click(json!({"targetName": "Door", "targetComponentName": "Door", "methodName": "Paint", "argType": "object", "objectAssetPath": "Assets/Icon.png", "objectType": class}));
            rig.refuses("event_set_listener", typed("Material"), "is not a Material");
            rig.call("event_set_listener", typed("Texture2D"));
            assert!(rig.text(SCENE).contains("m_ObjectArgument: {fileID: 2800000"));
        }),
        case("event_list_events", json!({"name": "Go", "componentName": "Button"}), |_, result| {
            assert_eq!(result["events"], json!([{"name": "m_OnClick", "type": "ButtonClickedEvent", "listenerCount": 2}]));
        }),
        case("event_add_listener_batch", click(json!({"items": [door("Open"), door("Shut"), door("Open")]})), |rig, result| {
            assert_holds(result, json!({"added": 2, "total": 3}));
            calls(rig, json!([{}, {}, {"m_MethodName": "Open"}, {"m_MethodName": "Open"}]));
        }),
        case("event_copy_listeners", copy, |rig, _| {
            has(rig, "/Door", "Door", json!({"opened": {"m_PersistentCalls": {"m_Calls": [{"m_MethodName": "Open"}, {"m_Arguments": {"m_BoolArgument": true}}]}}}));
        }),
        case("event_get_listener_count", click(json!({})), |_, result| assert_eq!(result["count"], 2)),
    ]);
}
