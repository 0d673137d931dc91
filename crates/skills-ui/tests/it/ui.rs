use scenewright_skills_rig::{Rig, assert_holds, case, check_all, column};
use serde_json::json;

use crate::{FAMILIES, has, put_sprite};

const A: &str = "/Canvas/A";

fn xy(x: f64, y: f64) -> serde_json::Value {
    json!({"x": x, "y": y})
}

fn select(rig: &Rig) {
    rig.plan(json!([{"tool": "unity_editor", "op": "select", "args": {"objects": [A, "/Canvas/B", "/Canvas/C"]}}]));
}

fn import_tmp(rig: &Rig) {
    rig.put("Assets/TextMesh Pro/Resources/TMP Settings.asset", "");
}

fn fixture() -> Rig {
    let rig = Rig::new(FAMILIES);
    put_sprite(&rig);
    rig.call("ui_create_button", json!({"name": "A", "width": 100}));
    rig.call("ui_create_image", json!({"name": "B", "width": 40}));
    rig.call("ui_create_image", json!({"name": "C"}));
    let items = json!([{"name": "B", "anchoredPosX": 10}, {"name": "C", "anchoredPosX": 90}]);
    rig.call("ui_set_rect_transform_batch", json!({"items": items}));
    rig
}

#[test]
#[rustfmt::skip]
fn each_skill_has_its_effect() {
    check_all(FAMILIES, "UI", &fixture(), &[
        case("ui_create_canvas", json!({"name": "Hud", "renderMode": "screenspacecamera"}), |rig, _| {
            has(rig, "/Hud", "Canvas", json!({"m_RenderMode": "ScreenSpaceCamera"}));
            has(rig, "/Hud", "GraphicRaycaster", json!({"m_Enabled": true}));
            rig.refuses("ui_create_canvas", json!({"renderMode": "flat"}), "cannot be flat");
        }),
        case("ui_create_panel", json!({"r": 0.25}), |rig, _| {
            has(rig, "/Canvas/Panel", "Image", json!({"m_Color": {"r": 0.25, "a": 0.5}}));
            has(rig, "/Canvas/Panel", "RectTransform", json!({"m_AnchorMax": xy(1.0, 1.0), "m_SizeDelta": xy(0.0, 0.0)}));
            rig.refuses("ui_create_panel", json!({"parent": "Nobody"}), "not found");
        }),
        case("ui_create_button", json!({"text": "Go: 狐", "parent": "B"}), |rig, result| {
            assert_eq!(result["parent"], "B");
            has(rig, "/Canvas/B/Button", "Button", json!({"m_TargetGraphic": {"component": "Image"}}));
            has(rig, "/Canvas/B/Button/Text", "Text", json!({"m_Text": "Go: 狐", "m_FontData": {"m_Alignment": "MiddleCenter"}}));
        }),
        case("ui_create_text", json!({"name": "T", "fontSize": 20}), |rig, _| has(rig, "/Canvas/T", "Text", json!({"m_Text": "New Text", "m_FontData": {"m_FontSize": 20}}))),
        case("ui_create_text", json!({"name": "T", "fontSize": 20}), |rig, _| {
            rig.call("ui_set_text", json!({"name": "T", "text": "Hi"}));
            has(rig, "/Canvas/T", "TextMeshProUGUI", json!({"m_text": "Hi", "m_fontSize": 20, "m_fontColor": {"r": 0}}));
        }).after(import_tmp),
        case("ui_create_image", json!({"spritePath": "Assets/Icon.png"}), |rig, _| {
            has(rig, "/Canvas/Image", "Image", json!({"m_Sprite": {"asset": "Assets/Icon.png"}}));
            rig.refuses("ui_create_image", json!({"spritePath": "Assets/None.png"}), "None.png");
        }),
        case("ui_create_rawimage", json!({"texturePath": "Assets/Icon.png"}), |rig, _| has(rig, "/Canvas/RawImage", "RawImage", json!({"m_Texture": {"asset": "Assets/Icon.png"}}))),
        case("ui_create_batch", json!({"items": [{"type": "Button", "name": "Ok"}, {"type": "knob"}, {"type": "text", "text": "Hi"}]}), |rig, result| {
            assert_eq!(column(&result["results"], "success"), json!([true, false, true]));
            has(rig, "/Canvas/Ok", "RectTransform", json!({"m_SizeDelta": xy(100.0, 30.0)}));
            has(rig, "/Canvas/UI Element", "Text", json!({"m_Text": "Hi", "m_Color": {"r": 1}}));
        }),
        case("ui_create_inputfield", json!({}), |rig, _| {
            has(rig, "/Canvas/InputField", "InputField", json!({"m_TextComponent": {"object": "/Canvas/InputField/Text"}}));
            has(rig, "/Canvas/InputField/Placeholder", "Text", json!({"m_Text": "Enter text..."}));
        }),
        case("ui_create_inputfield", json!({}), |rig, _| {
            has(rig, "/Canvas/InputField", "TMP_InputField", json!({"m_TextViewport": {"object": "/Canvas/InputField/Text Area"}}));
        }).after(import_tmp),
        case("ui_create_slider", json!({"maxValue": 8, "value": 2}), |rig, _| {
            has(rig, "/Canvas/Slider", "Slider", json!({"m_Value": 2, "m_FillRect": {"object": "/Canvas/Slider/Fill Area/Fill"}}));
            has(rig, "/Canvas/Slider/Fill Area/Fill", "RectTransform", json!({"m_AnchorMax": xy(0.25, 1.0)}));
        }),
        case("ui_create_toggle", json!({"isOn": true}), |rig, _| {
            has(rig, "/Canvas/Toggle", "Toggle", json!({"m_IsOn": true, "graphic": {"object": "/Canvas/Toggle/Background/Checkmark"}}));
        }),
        case("ui_create_dropdown", json!({"options": "Low, High,"}), |rig, _| {
            has(rig, "/Canvas/Dropdown", "Dropdown", json!({"m_Options": {"m_Options": [{"m_Text": "Low"}, {"m_Text": "High"}]}}));
            has(rig, "/Canvas/Dropdown/Template", "GameObject", json!({"m_IsActive": false}));
        }),
        case("ui_create_dropdown", json!({}), |rig, _| has(rig, "/Canvas/Dropdown", "TMP_Dropdown", json!({"m_ItemText": {"component": "TextMeshProUGUI"}}))).after(import_tmp),
        case("ui_create_scrollview", json!({"movementType": "clamped"}), |rig, _| {
            let wanted = json!({"m_Horizontal": false, "m_MovementType": "Clamped", "m_Content": {"object": "/Canvas/ScrollView/Viewport/Content"}});
            has(rig, "/Canvas/ScrollView", "ScrollRect", wanted);
        }),
        case("ui_create_scrollbar", json!({"direction": "LeftToRight", "size": 0.5}), |rig, _| {
            has(rig, "/Canvas/Scrollbar", "Scrollbar", json!({"m_Direction": "LeftToRight", "m_Size": 0.5}));
            has(rig, "/Canvas/Scrollbar", "RectTransform", json!({"m_SizeDelta": xy(160.0, 20.0)}));
        }),
        case("ui_set_text", json!({"name": "Text", "text": ""}), |rig, _| {
            has(rig, "/Canvas/A/Text", "Text", json!({"m_Text": ""}));
            rig.refuses("ui_set_text", json!({"name": "B", "text": "x"}), "has no Text");
        }),
        case("ui_find_all", json!({}), |rig, result| {
            assert_eq!(column(&result["elements"], "uiType"), json!(["Canvas", "Button", "Text", "Image", "Image"]));
            assert_holds(&rig.call("ui_find_all", json!({"uiType": "image", "limit": 1})), json!({"elements": [{"name": "B", "active": true}]}));
        }),
        case("ui_set_anchor", json!({"name": "A", "preset": "top right"}), |rig, result| {
            assert_eq!(result["anchorMin"], "(1, 1)");
            has(rig, A, "RectTransform", json!({"m_AnchorMin": xy(1.0, 1.0), "m_Pivot": xy(1.0, 1.0)}));
            rig.call("ui_set_anchor", json!({"name": "A", "preset": "StretchHorizontal"}));
            rig.refuses("ui_set_rect_transform", json!({"name": "A", "width": 5}), "size of the screen");
        }),
        case("ui_set_rect", json!({"name": "Text", "left": 10, "right": 30}), |rig, _| {
            has(rig, "/Canvas/A/Text", "RectTransform", json!({"m_SizeDelta": xy(-40.0, 0.0), "m_AnchoredPosition": xy(-10.0, 0.0)}));
            rig.refuses("ui_set_rect", json!({"name": "Canvas", "width": 5}), "screen sets");
        }),
        case("ui_get_rect_transform", json!({"name": "Text"}), |rig, result| {
            assert_holds(result, json!({"rect": {"width": 100, "height": 30}, "offsetMin": xy(0.0, 0.0)}));
            assert_holds(&rig.call("ui_get_rect_transform", json!({"name": "C"})), json!({"localPosition": {"x": 90}, "offsetMax": xy(140.0, 50.0)}));
            assert_holds(&rig.call("ui_get_rect_transform", json!({"name": "Canvas"})), json!({"rect": {"width": null}}));
        }),
        case("ui_set_rect_transform", json!({"name": "Text", "width": 60, "pivotX": 0, "localPosX": 5, "localRotZ": 90, "localScaleY": 2}), |rig, result| {
            assert_holds(result, json!({"localEulerAngles": {"z": 90}, "rect": {"width": 60}}));
            has(rig, "/Canvas/A/Text", "RectTransform", json!({"m_SizeDelta": {"x": -40}, "m_AnchoredPosition": {"x": 55}, "m_LocalScale": {"y": 2}}));
        }),
        case("ui_set_rect_transform_batch", json!({"items": [{"name": "A", "offsetMinY": -5}, {"name": "Nobody"}]}), |rig, result| {
            assert_eq!(result["failCount"], 1);
            has(rig, A, "RectTransform", json!({"m_SizeDelta": {"y": 20}, "m_AnchoredPosition": {"y": 5}}));
        }),
        case("ui_layout_children", json!({"name": "Canvas", "paddingTop": 4}), |rig, _| {
            has(rig, "/Canvas", "VerticalLayoutGroup", json!({"m_Spacing": 10, "m_Padding": {"m_Top": 4}}));
            has(rig, "/Canvas", "ContentSizeFitter", json!({"m_VerticalFit": "PreferredSize"}));
            rig.call("ui_layout_children", json!({"name": "Canvas", "layoutType": "grid"}));
            has(rig, "/Canvas", "GridLayoutGroup", json!({"m_ConstraintCount": 3, "m_CellSize": xy(100.0, 30.0)}));
        }),
        case("ui_align_selected", json!({"alignment": "left"}), |rig, _| has(rig, "/Canvas/B", "RectTransform", json!({"m_AnchoredPosition": {"x": -30}}))).after(select),
        case("ui_distribute_selected", json!({}), |rig, _| has(rig, "/Canvas/B", "RectTransform", json!({"m_AnchoredPosition": {"x": 45}}))).after(select),
        case("ui_set_image", json!({"name": "B", "type": "filled", "fillAmount": 0.25}), |rig, _| {
            has(rig, "/Canvas/B", "Image", json!({"m_Type": "Filled", "m_FillAmount": 0.25}));
            rig.refuses("ui_set_image", json!({"name": "B", "fillAmount": 2}), "from 0 to 1");
        }),
        case("ui_add_layout_element", json!({"name": "A", "minWidth": 5}), |rig, _| has(rig, A, "LayoutElement", json!({"m_MinWidth": 5, "m_MinHeight": -1}))),
        case("ui_add_canvas_group", json!({"name": "A", "alpha": 0.5}), |rig, _| {
            rig.call("ui_add_canvas_group", json!({"name": "A", "interactable": false}));
            has(rig, A, "CanvasGroup", json!({"m_Alpha": 0.5, "m_Interactable": false}));
        }),
        case("ui_add_mask", json!({"name": "A", "maskType": "mask", "showMaskGraphic": false}), |rig, _| has(rig, A, "Mask", json!({"m_ShowMaskGraphic": false}))),
        case("ui_add_outline", json!({"name": "A", "effectType": "shadow", "distanceX": 3}), |rig, _| has(rig, A, "Shadow", json!({"m_EffectDistance": xy(3.0, -1.0)}))),
        case("ui_configure_selectable", json!({"name": "A", "navigationMode": "none", "pressedG": 0.5}), |rig, _| {
            has(rig, A, "Button", json!({"m_Navigation": {"m_Mode": "None"}, "m_Colors": {"m_PressedColor": {"g": 0.5, "a": 1}}}));
        }),
    ]);
}
