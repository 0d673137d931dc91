//! Ready-made documents, and scripts that show them.

use scenewright_ops_toolkit::escaped;
use scenewright_skills::{Call, Error, Result};
use serde_json::{Value as Json, json};

use super::files::{create, document};
use crate::common::{done, inside, plain_name, position};
use crate::script_text::{expect_identifier, quoted};

/// Each line is an element: its depth in spaces, its type, its name or `-`, its class, and other attributes. `@` is
/// the UI's name. Elements bear the names that scripts written for UnitySkills look up.
const LAYOUTS: [(&str, &str); 10] = [
    (
        "menu",
        "VisualElement - screen\n Label - title text=\"@\"\n Button btn-play wide text=\"Play\"\n Button btn-settings wide text=\"Settings\"\n Button btn-quit wide text=\"Quit\"",
    ),
    (
        "hud",
        "VisualElement @ overlay picking-mode=\"Ignore\"\n VisualElement - spread\n  VisualElement minimap picture\n  Label score-label title text=\"0\"\n VisualElement - gauge\n  VisualElement health-bar level",
    ),
    (
        "dialog",
        "VisualElement - screen\n VisualElement - box\n  Label dialog-title title text=\"@\"\n  Label dialog-msg body text=\"Go on?\"\n  VisualElement - row\n   Button btn-cancel action text=\"Cancel\"\n   Button btn-ok action text=\"OK\"",
    ),
    (
        "settings",
        "VisualElement - box\n Label - title text=\"@\"\n Slider music-vol body label=\"Music\" high-value=\"1\" value=\"1\"\n Slider sfx-vol body label=\"Effects\" high-value=\"1\" value=\"1\"\n Toggle fullscreen body label=\"Full screen\"\n DropdownField quality body label=\"Quality\"",
    ),
    (
        "inventory",
        "VisualElement - box\n Label - title text=\"@\"\n ScrollView scroll grow\n  VisualElement grid row\n   VisualElement slot-0 slot\n   VisualElement slot-1 slot\n   VisualElement slot-2 slot\n   VisualElement slot-3 slot\n   VisualElement slot-4 slot\n   VisualElement slot-5 slot\n   VisualElement slot-6 slot\n   VisualElement slot-7 slot\n   VisualElement slot-8 slot",
    ),
    (
        "list",
        "VisualElement - box\n Label - title text=\"@\"\n ScrollView scroll grow\n  Label - body text=\"First\"\n  Label - body text=\"Second\"\n  Label - body text=\"Third\"",
    ),
    (
        "tab-view",
        "VisualElement - box\n VisualElement - row\n  Label tab-1 action text=\"First\"\n  Label tab-2 action text=\"Second\"\n  Label tab-3 action text=\"Third\"\n VisualElement content-1 grow\n VisualElement content-2 hidden\n VisualElement content-3 hidden",
    ),
    (
        "toolbar",
        "VisualElement @ row\n Button btn-file action text=\"File\"\n Button btn-edit action text=\"Edit\"\n Button btn-view action text=\"View\"\n Button btn-build action text=\"Build\"\n VisualElement - grow\n Label status-label body text=\"Idle\"",
    ),
    (
        "card",
        "VisualElement card box\n VisualElement card-image picture\n Label card-title title text=\"@\"\n Label card-text body text=\"What it is about.\"",
    ),
    (
        "notification",
        "VisualElement @ corner\n VisualElement - box\n  Label message body text=\"Saved.\"\n  Button btn-close action text=\"Close\"",
    ),
];
const CLASSES: [(&str, &str); 16] = [
    ("screen", "flex-grow: 1; align-items: center; justify-content: center; background-color: rgba(16, 18, 24, 0.9)"),
    ("overlay", "flex-grow: 1; justify-content: space-between; padding: 16px"),
    ("box", "min-width: 280px; padding: 20px; border-radius: 6px; background-color: #30343c"),
    ("corner", "position: absolute; top: 12px; right: 12px"),
    ("row", "flex-direction: row; flex-wrap: wrap; align-items: center"),
    ("spread", "flex-direction: row; justify-content: space-between"),
    ("grow", "flex-grow: 1"),
    ("hidden", "display: none"),
    ("title", "margin-bottom: 16px; font-size: 28px; -unity-font-style: bold; color: #eceff4"),
    ("body", "margin: 6px 0; font-size: 15px; white-space: normal; color: #c8ccd4"),
    ("wide", "width: 240px; margin: 6px; padding: 12px; font-size: 20px"),
    ("action", "margin: 4px; padding: 6px 14px; color: #eceff4; background-color: #3d6fa3"),
    ("picture", "width: 160px; height: 160px; background-color: rgba(0, 0, 0, 0.5)"),
    ("slot", "width: 72px; height: 72px; margin: 3px; background-color: #20232a"),
    ("gauge", "width: 240px; height: 18px; background-color: #20232a"),
    ("level", "width: 100%; height: 100%; background-color: #58b368"),
];

fn elements(layout: &str, name: &str) -> String {
    let depth = |line: &str| line.len() - line.trim_start().len();
    let (lines, mut open, mut written): (Vec<_>, _, _) = (layout.lines().collect(), Vec::new(), Vec::new());
    for (at, line) in lines.iter().enumerate() {
        let words: Vec<_> = line.trim_start().splitn(4, ' ').collect();
        let own = if words[1] == "-" { String::new() } else { format!(" name=\"{}\"", words[1]) };
        let rest = words.get(3).map(|rest| format!(" {rest}")).unwrap_or_default();
        let (indent, next) = ("    ".repeat(depth(line) + 1), lines.get(at + 1).map_or(0, |next| depth(next)));
        let end = if next > depth(line) { ">" } else { " />" };
        written.push(format!("{indent}<ui:{}{own} class=\"{}\"{rest}{end}\n", words[0], words[2]));
        open.extend((next > depth(line)).then(|| format!("{indent}</ui:{}>\n", words[0])));
        written.extend(open.drain(next..).rev());
    }
    written.concat().replace('@', &escaped(name))
}

pub fn pair(call: &mut Call) -> Result<Json> {
    let args = call.args.clone();
    args.need("template")?;
    let (template, layout) = LAYOUTS[position(&args, "template", &LAYOUTS.map(|it| it.0))?.unwrap_or_default()];
    let titled: Vec<_> = template.split('-').map(|word| word[..1].to_uppercase() + &word[1..]).collect();
    let name = plain_name(args.text("name").unwrap_or(&titled.join("-")))?.to_owned();
    let body = elements(layout, &name);
    let used = CLASSES.iter().filter(|(class, _)| body.contains(&format!("class=\"{class}\"")));
    let rules: Vec<_> =
        used.map(|(class, style)| format!(".{class} {{\n    {};\n}}\n", style.replace("; ", ";\n    "))).collect();
    let (folder, sheet) = (args.need("savePath")?, format!("{name}.uss"));
    let uss = create(call, &inside(folder, &sheet), "uss", &rules.join("\n"))?;
    let uxml = create(call, &inside(folder, &format!("{name}.uxml")), "uxml", &document(Some(&sheet), &body))?;
    done(json!({"template": template, "ussPath": uss["path"], "uxmlPath": uxml["path"], "name": name}))
}

fn save(call: &mut Call, code: &str) -> Result<Json> {
    let path = call.files().writable(call.args.need("savePath")?)?;
    call.op("unity_script", "create", json!({"path": path, "text": code}))?;
    done(json!({"path": path, "className": call.args.get("className")}))
}

pub fn window(call: &mut Call) -> Result<Json> {
    let args = call.args.clone();
    let class = expect_identifier(args.need("className")?)?;
    let title = args.text("windowTitle").unwrap_or(class);
    let menu = args.text("menuPath").map_or_else(|| format!("Window/{class}"), str::to_owned);
    let load = |key, class: &str| -> Result<_> {
        let path = args.text(key).map(|typed| call.files().path(typed)).transpose()?;
        Ok(path.map(|path| format!("AssetDatabase.LoadAssetAtPath<{class}>({})", quoted(path.as_str()))))
    };
    let style = load("ussPath", "StyleSheet")?.map(|it| format!("rootVisualElement.styleSheets.Add({it});\n        "));
    let content = match load("uxmlPath", "VisualTreeAsset")? {
        Some(tree) => format!("{tree}.CloneTree(rootVisualElement);"),
        None => format!("rootVisualElement.Add(new Label({}));", quoted(title)),
    };
    // The guard keeps a build working if the script lies outside an Editor folder.
    let code = format!(
        "#if UNITY_EDITOR\nusing UnityEditor;\nusing UnityEngine.UIElements;\n\npublic class {class} : EditorWindow\n{{\n    \
         [MenuItem({})]\n    public static void ShowWindow() => GetWindow<{class}>({});\n\n    \
         public void CreateGUI()\n    {{\n        {}{content}\n    }}\n}}\n#endif\n",
        quoted(&menu),
        quoted(title),
        style.unwrap_or_default(),
    );
    let mut result = save(call, &code)?;
    (result["windowTitle"], result["menuPath"]) = (title.into(), menu.into());
    Ok(result)
}

pub fn behaviour(call: &mut Call) -> Result<Json> {
    let (mut fields, mut lookups, mut names) = (String::new(), String::new(), std::collections::HashSet::new());
    for query in call.args.text("elementQueries").unwrap_or_default().split(',').filter(|it| !it.trim().is_empty()) {
        let malformed = || Error::invalid(format!("{query:.80} is not like `Button:play`, or repeats a name."));
        let (class, name) =
            query.split_once(':').map(|(class, name)| (class.trim(), name.trim())).ok_or_else(malformed)?;
        class.split('.').try_for_each(|part| expect_identifier(part).map(drop))?;
        let field = format!("m_{}", name.replace(|it: char| !it.is_alphanumeric(), ""));
        if name.is_empty() || !names.insert(field.clone()) {
            return Err(malformed());
        }
        fields += &format!("    private {class} {field};\n");
        lookups += &format!("        {field} = root.Q<{class}>({});\n", quoted(name));
    }
    let code = format!(
        "using UnityEngine;\nusing UnityEngine.UIElements;\n\n[RequireComponent(typeof(UIDocument))]\n\
         public class {} : MonoBehaviour\n{{\n{fields}\n    private void OnEnable()\n    {{\n        \
         var root = GetComponent<UIDocument>().rootVisualElement;\n{lookups}    }}\n}}\n",
        expect_identifier(call.args.need("className")?)?,
    );
    save(call, &code)
}
