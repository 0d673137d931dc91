use scenewright_skills_rig::{Rig, SCENE, assert_holds, case, check_all, column};
use serde_json::{Value as Json, json};

use crate::fixture::{FAMILIES, PAINT, RENDERER, create, material, urp_project};

fn projector(rig: &Rig, object: &str) -> Json {
    rig.values(object, "Script:0777d029ed3dffa4692f417d4aba19ca")
}

#[test]
fn decal_skills() {
    let rig = urp_project();
    rig.plan(json!([material(PAINT), create("Wall", json!({}))]));
    rig.call("decal_create", json!({"name": "Stain"}));
    let change = json!({
        "name": "Stain", "size": "2, 3, 0.5", "uvBias": [0.5, 0], "fadeFactor": 7, "startAngleFade": 60, "endAngleFade": 30,
        "renderingLayerMask": 6, "scaleMode": "inheritfromhierarchy",
    });
    let cases = [
        case("decal_create", json!({"name": "Mark", "materialPath": PAINT, "y": 2}), |rig, result| {
            assert_holds(&projector(rig, "/Mark"), json!({"m_Material": {"asset": PAINT}, "m_Offset": {"z": 0.5}}));
            assert_holds(&rig.values("/Mark", "Transform"), json!({"m_LocalPosition": {"y": 2}}));
            assert_eq!(result["material"], json!({"name": "Paint", "path": PAINT}));
        }),
        case("decal_get_info", json!({"name": "Stain"}), |_, result| {
            assert_holds(
                result,
                json!({"material": null, "fadeScale": 0.9, "renderingLayerMask": 1, "scaleMode": "ScaleInvariant"}),
            );
        }),
        case("decal_set_properties", change, |rig, _| {
            let values = json!({
                "m_Size": {"x": 2, "y": 3, "z": 0.5}, "m_UVBias": {"x": 0.5}, "m_FadeFactor": 1, "m_EndAngleFade": 60,
                "m_DecalLayerMask": 6, "m_ScaleMode": 1,
            });
            assert_holds(&projector(rig, "/Stain"), values);
        }),
        case("decal_set_properties", json!({"name": "Stain", "renderingLayerMask": 4}), |rig, result| {
            assert_eq!(projector(rig, "/Stain")["m_RenderingLayerMask"]["m_Bits"], 4);
            assert_eq!(result["renderingLayerMask"], 4);
        })
        .after(|rig| {
            let newer = "  version: 1\n  m_RenderingLayerMask:\n    serializedVersion: 0\n    m_Bits: 2\n  m_ScaleMode";
            rig.put(SCENE, rig.text(SCENE).replace("  m_ScaleMode", newer));
        }),
        case(
            "decal_set_properties_batch",
            json!({"items": [{"name": "Wall"}, {"name": "Stain", "drawDistance": 20}]}),
            |rig, result| {
                assert_eq!(column(&result["results"], "success"), json!([false, true]));
                assert_holds(&projector(rig, "/Stain"), json!({"m_DrawDistance": 20}));
            },
        ),
        case("decal_find_all", json!({}), |_, result| assert_eq!(column(&result["decals"], "name"), json!(["Stain"]))),
        case("decal_delete", json!({"name": "Stain"}), |rig, _| assert_eq!(rig.paths(), json!(["/Wall"]))),
        case("decal_ensure_renderer_feature", json!({}), |rig, _| {
            assert_eq!(rig.call("decal_ensure_renderer_feature", json!({}))["alreadyExists"], true);
            assert_eq!(rig.text(RENDERER).matches("a1614fc811f8f184697d9bee70ab9fe5").count(), 1);
        }),
    ];
    check_all(FAMILIES, "Decal", &rig, &cases);
    rig.refuses("decal_delete", json!({"name": "Wall"}), "no DecalProjector");
    rig.refuses("decal_set_properties", json!({"name": "Stain", "size": "1,2"}), "3 numbers");
    rig.refuses("decal_create", json!({"materialPath": RENDERER}), "not a material");
    Rig::new(FAMILIES).refuses("decal_create", json!({}), "URP");
}
