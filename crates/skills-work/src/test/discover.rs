//! Finds tests in the scripts' text, with no compile. A method with many cases is one test, and inherited tests are
//! not seen.

use std::collections::BTreeSet;

use scenewright_csharp::{Attribute, Expression, Symbols, Syntax, Unit};
use scenewright_skills::{Call, Error, Result, items, text};
use serde_json::{Value as Json, json};

const MARKS: [&str; 5] = ["Test", "UnityTest", "TestCase", "TestCaseSource", "Theory"];

pub fn mode(call: &Call) -> Result<&'static str> {
    let (typed, modes) = (call.args.text("testMode").unwrap_or("EditMode"), ["EditMode", "PlayMode"]);
    let found = modes.into_iter().find(|mode| mode.eq_ignore_ascii_case(typed.trim()));
    found.ok_or_else(|| Error::invalid(format!("There is no test mode {typed:.40}.")).accepted(modes))
}

/// Each as `{name, fullName, runState, categories}`.
pub fn tests(call: &mut Call) -> Result<Vec<Json>> {
    let (is_edit_mode, mut found) = (mode(call)? == "EditMode", Vec::new());
    for assembly in call.all("unity_project", "assemblies", json!({}), "assemblies")? {
        if assembly["editor_only"] != is_edit_mode || !assembly["left_out"].is_null() {
            continue;
        }
        let whole = call.op("unity_project", "assemblies", json!({"name": assembly["name"], "limit": i32::MAX}))?;
        let symbols: Symbols = items(&whole["assembly"]["symbols"]).iter().map(|it| text(it).to_owned()).collect();
        for script in items(&whole["scripts"]) {
            // Unity finds no test in a script that does not compile, either.
            let source = call.files().read_text(&call.files().existing(text(script))?).unwrap_or_default();
            if MARKS.iter().any(|mark| source.contains(mark)) {
                found.extend(
                    Syntax::parse(&source, &symbols).iter().flat_map(|syntax| declared(&syntax.declarations())),
                );
            }
        }
    }
    Ok(found)
}

fn name_of(attribute: &Attribute) -> &str {
    attribute.name.last_name().trim_end_matches("Attribute")
}

fn declared(unit: &Unit) -> Vec<Json> {
    let mut found = Vec::new();
    for class in unit.types.iter().filter(|class| !class.modifiers.has("abstract")) {
        for method in class.methods.iter().filter(|it| it.attributes.iter().any(|mark| MARKS.contains(&name_of(mark))))
        {
            let all = || class.attributes.iter().chain(&method.attributes);
            let states = [("Ignore", "Ignored"), ("Explicit", "Explicit")];
            let state =
                states.iter().find(|(mark, _)| all().any(|it| name_of(it) == *mark)).map_or("Runnable", |it| it.1);
            let arguments = all().filter(|it| name_of(it) == "Category").filter_map(|it| it.arguments.first());
            let categories: BTreeSet<_> = arguments
                .filter_map(|argument| if let Expression::Text(name) = &argument.value { Some(name) } else { None })
                .collect();
            let full_name = format!("{}.{}", class.full_name, method.name);
            found
                .push(json!({"name": method.name, "fullName": full_name, "runState": state, "categories": categories}));
        }
    }
    found
}
