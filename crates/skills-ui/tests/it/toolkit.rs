use scenewright_skills::extended;
use scenewright_skills_rig::{Rig, SCENE, assert_holds, case, check_all, column};
use serde_json::{Value as Json, json};

use crate::{FAMILIES, create, says};

const UXML: &str = "Assets/UI/Menu.uxml";
const USS: &str = "Assets/UI/Menu.uss";
const PANEL: &str = "Assets/UI/Panel.asset";
const LAYOUT: &str = "<e:UXML xmlns:e=\"UnityEngine.UIElements\">\r\n  <!-- it's 狐 -->\r\n  <e:Box name='box' class=\"a b\">\r\n    \
    <e:Label name=\"title\" text=\"a > b\"/>\r\n  </e:Box>\r\n</e:UXML>\r\n";
const SHEET: &str = "/* .a { --no: 1; } */\n:root { --ink: red; --art: url(a;b.png); }\n.b .a { top: var(--gap, 0); }\n.a { color: var(--ink); }\n";

fn layout(more: Json) -> Json {
    extended(json!({"filePath": UXML}), more)
}

fn sheet(more: Json) -> Json {
    extended(json!({"filePath": USS}), more)
}

fn fixture() -> Rig {
    let rig = Rig::new(FAMILIES);
    rig.call("uitk_create_uxml", json!({"savePath": UXML, "content": LAYOUT}));
    rig.call("uitk_create_uss", json!({"savePath": USS, "content": SHEET}));
    rig.call("uitk_write_file", json!({"filePath": "Assets/UnityDefaultRuntimeTheme.tss", "content": "@import url(\"unity-theme://default\");"}));
    rig.call("uitk_create_panel_settings", json!({"savePath": PANEL}));
    rig.call("uitk_create_document", json!({"name": "Menu", "uxmlPath": UXML, "panelSettingsPath": PANEL}));
    create(&rig, "Bare", &[]);
    rig
}

#[test]
#[rustfmt::skip]
fn each_skill_has_its_effect() {
    check_all(FAMILIES, "UIToolkit", &fixture(), &[
        case("uitk_create_uss", json!({"savePath": "Assets/A.uss"}), |rig, _| {
            says(rig, "Assets/A.uss", ":root {");
            rig.refuses("uitk_create_uss", json!({"savePath": USS}), "already exists");
            rig.refuses("uitk_create_uss", json!({"savePath": "Assets/B.uss", "content": ".a {"}), "not closed");
        }),
        case("uitk_create_uxml", json!({"savePath": "Assets/A.uxml", "ussPath": USS}), |rig, _| {
            says(rig, "Assets/A.uxml", "<Style src=\"/Assets/UI/Menu.uss\" />");
            rig.refuses("uitk_create_uxml", json!({"savePath": "Assets/B.uxml", "content": "<a>"}), "well-formed");
            rig.refuses("uitk_create_uxml", json!({"savePath": "Assets/B.uxml", "content": "<a b='/>'>".repeat(9_999)}), "levels deep");
        }),
        case("uitk_read_file", sheet(json!({})), |_, result| assert_holds(result, json!({"type": "uss", "lines": 5, "content": SHEET}))),
        case("uitk_write_file", layout(json!({"content": "<a/>\n"})), |rig, _| {
            assert_eq!(rig.text(UXML), "<a/>\r\n");
            rig.refuses("uitk_write_file", json!({"filePath": "Assets/A.cs", "content": ""}), "is not a .uxml");
        }),
        case("uitk_delete_file", sheet(json!({})), |rig, _| {
            assert!(!rig.has(USS));
            rig.refuses("uitk_delete_file", json!({"filePath": SCENE}), "is not a .uxml");
        }),
        case("uitk_find_files", json!({}), |_, result| assert_eq!(column(&result["files"], "path"), json!([USS, UXML]))),
        case("uitk_create_document", json!({"parentName": "Bare", "uxmlPath": UXML, "sortOrder": 3}), |rig, result| {
            assert_holds(result, json!({"path": "Bare/UIDocument", "hasPanelSettings": false}));
            says(rig, SCENE, "type: 3}\n  m_SortingOrder: 3");
            says(rig, SCENE, "m_Script: {fileID: 19102, guid: 0000000000000000e000000000000000, type: 0}");
            says(rig, SCENE, "sourceAsset: {fileID: 9197481963319205126, guid: ");
        }),
        case("uitk_set_document", json!({"name": "Menu", "sortOrder": 2.0}), |rig, _| {
            says(rig, SCENE, "m_SortingOrder: 2");
            assert_eq!(rig.text(SCENE).matches("fileID: 19102").count(), 1);
            rig.refuses("uitk_set_document", json!({"name": "Bare", "panelSettingsPath": UXML}), "not a .asset");
        }),
        case("uitk_create_panel_settings", json!({"savePath": "Assets/P.asset", "match": 0.5, "clearColor": true}), |rig, result| {
            assert_eq!(result["referenceResolution"], "1920x1080");
            for words in ["m_ScaleMode: 2", "m_Match: 0.5", "m_ClearColor: 1", "themeUss: {fileID: -4733365628477956816"] {
                says(rig, "Assets/P.asset", words);
            }
        }),
        case("uitk_get_panel_settings", json!({"assetPath": PANEL}), |_, result| {
            assert_holds(result, json!({"scaleMode": "ScaleWithScreenSize", "clearDepthStencil": true, "themeStyleSheet": "Assets/UnityDefaultRuntimeTheme.tss", "textureSlotCount": null}));
        }),
        case("uitk_set_panel_settings", json!({"assetPath": PANEL, "referenceResolutionY": 600, "dynamicAtlasFilters": "size, format", "colorClearG": 0.5}), |rig, _| {
            ["{x: 1920, y: 600}", "m_ActiveFilters: 6", "g: 0.5"].iter().for_each(|words| says(rig, PANEL, words));
            rig.refuses("uitk_set_panel_settings", json!({"assetPath": PANEL, "textureSlotCount": 4}), "later Unity");
        }),
        case("uitk_list_documents", json!({}), |_, result| assert_holds(&result["documents"], json!([{"name": "Menu", "visualTreeAsset": UXML, "panelSettings": PANEL, "active": true}]))),
        case("uitk_inspect_uxml", layout(json!({"depth": 1})), |_, result| {
            assert_holds(&result["hierarchy"]["children"], json!([{"tag": "Box", "attributes": {"name": "box"}, "children": [{"note": "1 more below this depth"}]}]));
        }),
        case("uitk_create_from_template", json!({"template": "Menu", "savePath": "Assets/T", "name": "A&B"}), |rig, _| {
            says(rig, "Assets/T/A&B.uxml", "<ui:Button name=\"btn-play\" class=\"wide\" text=\"Play\" />");
            says(rig, "Assets/T/A&B.uss", ".wide {");
            for template in ["hud", "dialog", "settings", "inventory", "list", "tab-view", "toolbar", "card", "notification"] {
                let made = rig.call("uitk_create_from_template", json!({"template": template, "savePath": "Assets/T"}));
                says(rig, made["uxmlPath"].as_str().unwrap(), "    </ui:VisualElement>\n</ui:UXML>");
            }
        }),
        case("uitk_create_batch", json!({"items": [{"type": "uxml", "savePath": "Assets/UI/B.uxml", "content": "<UXML/>", "ussPath": USS}, {"type": "css", "savePath": "x"}]}), |rig, result| {
            assert_eq!(result["failCount"], 1);
            says(rig, "Assets/UI/B.uxml", "<Style src=\"Menu.uss\" />");
        }),
        case("uitk_add_element", layout(json!({"elementType": "Button", "parentName": "box", "text": "\"<&"})), |rig, _| {
            assert_eq!(rig.text(UXML), LAYOUT.replace("  </e:Box>", "    <e:Button text=\"&quot;&lt;&amp;\" />\r\n  </e:Box>"));
            rig.call("uitk_add_element", layout(json!({"elementType": "Image", "parentName": "title"})));
            says(rig, UXML, "b\">\r\n        <e:Image />\r\n    </e:Label>");
            rig.refuses("uitk_add_element", layout(json!({"elementType": "a b='c'"})), "not an XML name");
        }),
        case("uitk_remove_element", layout(json!({"elementName": "title"})), |rig, _| says(rig, UXML, "\"a b\">\r\n  </e:Box>")),
        case("uitk_modify_element", layout(json!({"elementName": "box", "newName": "crate", "classes": "", "setAttribute": "tooltip", "setAttributeValue": "Hi"})), |rig, _| {
            assert_eq!(rig.text(UXML), LAYOUT.replace("name='box' class=\"a b\"", "name=\"crate\" class=\"\" tooltip=\"Hi\""));
        }),
        case("uitk_clone_element", layout(json!({"elementName": "title", "newName": "sub"})), |rig, _| {
            says(rig, UXML, "b\"/>\r\n    <e:Label name=\"sub\" text=\"a > b\"/>\r\n  </e:Box>");
            rig.call("uitk_clone_element", layout(json!({"elementName": "sub"})));
            rig.refuses("uitk_remove_element", layout(json!({"elementName": "sub"})), "several elements");
        }),
        case("uitk_add_uss_rule", sheet(json!({"selector": " .a", "properties": "top: 0; left: 1px"})), |rig, result| {
            assert_eq!(result["action"], "updated");
            assert_eq!(rig.text(USS), SHEET.replace("{ color: var(--ink); }", "{\n    top: 0;\n    left: 1px;\n}"));
            rig.call("uitk_add_uss_rule", sheet(json!({"selector": ".c", "properties": "top: 0"})));
            says(rig, USS, "}\n\n.c {\n    top: 0;\n}\n");
            rig.refuses("uitk_add_uss_rule", sheet(json!({"selector": ".c", "properties": "a: b } .d { c: d"})), "pairs");
        }),
        case("uitk_remove_uss_rule", sheet(json!({"selector": ".a"})), |rig, _| assert_eq!(rig.text(USS), SHEET.replace(".a { color: var(--ink); }\n", ""))),
        case("uitk_list_uss_variables", sheet(json!({})), |_, result| {
            assert_eq!(column(&result["variables"], "value"), json!(["red", "url(a;b.png)"]));
            assert_eq!(result["referencedVariables"], json!(["--gap", "--ink"]));
        }),
        case("uitk_create_editor_window", json!({"savePath": "Assets/Editor/W.cs", "className": "W", "windowTitle": "A \"B\"", "uxmlPath": UXML}), |rig, _| {
            says(rig, "Assets/Editor/W.cs", r#"GetWindow<W>("A \"B\"")"#);
            says(rig, "Assets/Editor/W.cs", "(\"Assets/UI/Menu.uxml\").CloneTree");
        }),
        case("uitk_create_runtime_ui", json!({"savePath": "Assets/R.cs", "className": "R", "elementQueries": "Button:btn-play, Label:score"}), |rig, _| {
            says(rig, "Assets/R.cs", "m_btnplay = root.Q<Button>(\"btn-play\");");
            rig.refuses("uitk_create_runtime_ui", json!({"savePath": "Assets/S.cs", "className": "S", "elementQueries": "play"}), "not like");
        }),
        case("uitk_inspect_document", json!({"name": "Menu"}), |_, result| {
            assert_holds(&result["hierarchy"]["children"], json!([{"type": "Box", "classes": ["a", "b"], "children": [{"name": "title"}]}]));
        }),
    ]);
}

fn junk(random: &mut fastrand::Rng) -> String {
    let pieces =
        ["<", ">", "/>", "\"", "'", "&", "\\", "\n", "\t", " ", "狐", "{", "}", ";", "a:", "/*", "*/", "url(", ")"];
    (0..random.usize(1..7)).map(|_| pieces[random.usize(..pieces.len())]).collect()
}

#[test]
fn any_text_stays_text_and_touches_nothing_else() {
    let (rig, mut random) = (fixture(), fastrand::Rng::with_seed(10));
    for _ in 0..30 {
        let text = junk(&mut random);
        rig.call("uitk_add_element", layout(json!({"elementType": "Label", "elementName": "new", "text": text})));
        assert_eq!(
            rig.call("uitk_inspect_uxml", layout(json!({})))["hierarchy"]["children"][1]["attributes"]["text"],
            text
        );
        rig.call("uitk_remove_element", layout(json!({"elementName": "new"})));
        assert_eq!(rig.text(UXML), LAYOUT);

        let rule = sheet(json!({"selector": ".new", "properties": format!("top: {text}")}));
        if rig.try_call("uitk_add_uss_rule", &rule).is_ok() {
            rig.call("uitk_remove_uss_rule", sheet(json!({"selector": ".new"})));
        }
        assert_eq!(rig.text(USS).trim_end(), SHEET.trim_end(), "{text:?}");
    }
}
