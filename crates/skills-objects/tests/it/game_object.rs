use scenewright_skills::Module;
use scenewright_skills_rig::{Rig, assert_holds, case, check_all, column};
use serde_json::json;

const FAMILIES: &[&[Module]] = &[scenewright_skills_objects::MODULES];

#[test]
fn each_skill_has_its_effect() {
    let fixture = Rig::new(FAMILIES);
    fixture.call("gameobject_create", json!({"name": "Level"}));
    let cases = [
        case(
            "gameobject_create",
            json!({"name": "Box", "primitiveType": "cube", "y": "2", "parentName": "level"}),
            |rig, result| {
                assert_holds(&rig.values("/Level/Box", "Transform"), json!({"m_LocalPosition": {"y": 2}}));
                assert_holds(result, json!({"path": "Level/Box", "parent": "Level"}));
            },
        ),
        case("gameobject_create", json!({"name": "Box"}), |rig, _| assert_eq!(rig.paths(), json!(["/Level", "/Box"])))
            .with_editor(),
        case(
            "gameobject_create_batch",
            json!({"items": [{"name": "A"}, {"name": "B", "primitiveType": "Cone"}, {"name": "C", "parentName": "A"}]}),
            |rig, result| {
                assert_eq!(rig.paths(), json!(["/Level", "/A", "/A/C"]));
                assert_eq!(column(&result["results"], "success"), json!([true, false, true]));
            },
        ),
        case("gameobject_delete", json!({"instanceId": "$instanceId"}), |rig, _| {
            assert_eq!(rig.paths(), json!(["/Level"]))
        })
        .after(|rig| drop(rig.call("gameobject_create", json!({"name": "Level"})))),
    ];
    check_all(FAMILIES, "GameObject", &fixture, &cases);
}
