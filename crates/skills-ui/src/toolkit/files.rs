//! UXML files and style sheets.

use scenewright_files::AssetPath;
use scenewright_ops_toolkit::escaped;
use scenewright_skills::{Call, Error, Result, extended, items};
use serde_json::{Value as Json, json};

use crate::common::{chosen, done, file_of_kind, files_of_kind, line_count};

const EITHER: [&str; 3] = ["uxml", "uss", "tss"];
const ATTRIBUTES: [(&str, &str); 4] =
    [("text", "text"), ("classes", "class"), ("style", "style"), ("bindingPath", "binding-path")];
const NEW_SHEET: &str =
    ":root {\n    --primary-color: #30343c;\n    --text-color: #eceff4;\n    --accent-color: #4c9be8;\n}\n";

pub fn create(call: &mut Call, typed: &str, extension: &str, content: &str) -> Result<Json> {
    let path = call.files().writable(typed)?;
    if path.extension() != extension {
        return Err(Error::invalid(format!("{path} does not end in .{extension}.")).next_step("Correct the path."));
    }
    call.op("unity_ui", "write_file", json!({"path": path, "text": content}))?;
    done(json!({"path": path, "lines": line_count(content)}))
}

/// `sheet` is as a `Style` names it, and `body` is whole lines.
pub fn document(sheet: Option<&str>, body: &str) -> String {
    let style = sheet.map(|sheet| format!("    <Style src=\"{}\" />\n", escaped(sheet))).unwrap_or_default();
    format!("<ui:UXML xmlns:ui=\"UnityEngine.UIElements\">\n{style}{body}</ui:UXML>\n")
}

pub fn create_uss(call: &mut Call) -> Result<Json> {
    let args = call.args.clone();
    if args.has("ussPath") {
        return Err(Error::invalid("Only a UXML file takes `ussPath`.").next_step("Leave it out."));
    }
    create(call, args.need("savePath")?, "uss", args.raw_text("content").unwrap_or(NEW_SHEET))
}

pub fn create_uxml(call: &mut Call) -> Result<Json> {
    let args = call.args.clone();
    let path = call.files().writable(args.need("savePath")?)?;
    let sheet = args.text("ussPath").map(|typed| call.files().path(typed)).transpose()?;
    // With no slash in front, Unity looks for it from the document's folder.
    let source =
        sheet.as_ref().map(|it| if it.parent() == path.parent() { it.name().to_owned() } else { format!("/{it}") });
    let content = args.text("content").map_or_else(|| document(source.as_deref(), ""), str::to_owned);
    let result = create(call, path.as_str(), "uxml", &content)?;
    if args.has("content") && sheet.is_some_and(|sheet| !content.contains(sheet.name())) {
        let args = json!({"path": path, "action": "add", "type": "Style", "attributes": {"src": source}});
        call.op("unity_ui", "edit_element", args)?;
        return Ok(extended(result, json!({"lines": line_count(&call.files().read_text(&path)?)})));
    }
    Ok(result)
}

pub fn batch(call: &mut Call) -> Result<Json> {
    call.each("type! savePath! content ussPath", |call| match chosen(&call.args, "type", &["uss", "uxml"])? {
        "uss" => create_uss(call),
        _ => create_uxml(call),
    })
}

fn named(call: &Call, extensions: &[&str]) -> Result<AssetPath> {
    file_of_kind(call, call.args.need("filePath")?, extensions)
}

pub fn read(call: &mut Call) -> Result<Json> {
    let path = named(call, &EITHER)?;
    let content = call.files().read_text(&path)?;
    let content = content.trim_start_matches('\u{feff}');
    Ok(json!({"path": path, "type": path.extension(), "lines": line_count(content), "content": content}))
}

pub fn write(call: &mut Call) -> Result<Json> {
    let content = call.args.raw_text("content").unwrap_or_default().to_owned();
    let args = json!({"path": call.args.need("filePath")?, "text": content, "overwrite": true});
    done(extended(call.op("unity_ui", "write_file", args)?, json!({"lines": line_count(&content)})))
}

pub fn delete(call: &mut Call) -> Result<Json> {
    let path = named(call, &EITHER)?;
    call.op("unity_asset", "delete", json!({"asset": path}))?;
    done(json!({"deleted": path}))
}

pub fn find(call: &mut Call) -> Result<Json> {
    let kinds = match chosen(&call.args, "type", &["all", "uss", "uxml"])? {
        "all" => vec!["uss", "uxml"],
        kind => vec![kind],
    };
    let found = files_of_kind(call, &kinds)?.into_iter().take(call.args.count("limit"));
    let files: Vec<_> =
        found.map(|path| json!({"path": path, "type": path.extension(), "name": path.stem()})).collect();
    Ok(json!({"count": files.len(), "files": files}))
}

pub fn inspect(call: &mut Call) -> Result<Json> {
    let args = json!({"path": named(call, &["uxml"])?, "depth": call.args.count("depth")});
    call.op("unity_ui", "outline", args)
}

pub fn variables(call: &mut Call) -> Result<Json> {
    let args = json!({"path": named(call, &EITHER[1..])?});
    let sheet = call.op("unity_ui", "outline", args)?;
    Ok(json!({
        "path": sheet["path"], "definedCount": items(&sheet["variables"]).len(), "variables": sheet["variables"],
        "referencedVariables": sheet["referenced"],
    }))
}

/// `keys` are the parameters with the element to find, and with the name to give.
fn edit_element(call: &mut Call, action: &str, keys: [&str; 2]) -> Result<Json> {
    let args = call.args.clone();
    let value = |key| if action == "set" { args.raw_text(key) } else { args.text(key) };
    let pairs = [(keys[1], "name")].into_iter().chain(ATTRIBUTES);
    let mut attributes: Json = pairs.map(|(key, attribute)| (attribute, value(key))).collect();
    match (args.text("setAttribute"), args.raw_text("setAttributeValue")) {
        (Some(name), value) => attributes[name] = value.unwrap_or_default().into(),
        (None, Some(_)) => return Err(Error::invalid("`setAttributeValue` needs `setAttribute`.")),
        (None, None) => {}
    }
    let element = if action == "add" { args.text(keys[0]) } else { Some(args.need(keys[0])?) };
    let args = json!({
        "path": args.need("filePath")?, "action": action, "element": element, "type": args.get("elementType"),
        "attributes": attributes,
    });
    done(call.op("unity_ui", "edit_element", args)?)
}

pub fn add_element(call: &mut Call) -> Result<Json> {
    let (result, args) = (edit_element(call, "add", ["parentName", "elementName"])?, &call.args);
    let parent = args.text("parentName").unwrap_or("(root)");
    let more =
        json!({"elementType": args.get("elementType"), "elementName": args.get("elementName"), "parentName": parent});
    Ok(extended(result, more))
}

pub fn remove_element(call: &mut Call) -> Result<Json> {
    let result = edit_element(call, "remove", ["elementName", "newName"])?;
    Ok(extended(result, json!({"removedElement": call.args.get("elementName")})))
}

pub fn modify_element(call: &mut Call) -> Result<Json> {
    let result = edit_element(call, "set", ["elementName", "newName"])?;
    Ok(extended(result, json!({"element": call.args.raw_text("newName").or(call.args.text("elementName"))})))
}

pub fn clone_element(call: &mut Call) -> Result<Json> {
    let (result, args) = (edit_element(call, "clone", ["elementName", "newName"])?, &call.args);
    let more = json!({"clonedFrom": args.get("elementName"), "newName": args.text("newName").unwrap_or("(copy)")});
    Ok(extended(result, more))
}

pub fn set_rule(call: &mut Call) -> Result<Json> {
    let [path, selector] = ["filePath", "selector"].map(|key| call.args.get(key));
    let args = json!({"path": path, "selector": selector, "properties": call.args.raw_text("properties")});
    done(call.op("unity_ui", "edit_rule", args)?)
}

pub fn remove_rule(call: &mut Call) -> Result<Json> {
    let result = set_rule(call)?;
    done(json!({"path": result["path"], "removedSelector": result["selector"]}))
}
