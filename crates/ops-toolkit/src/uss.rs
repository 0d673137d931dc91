//! `unity_ui edit_rule`

use std::collections::BTreeSet;
use std::ops::Range;

use scenewright_files::{AssetPath, Error, Result};
use scenewright_ops::{Hazard, Info, Operation, Step};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::edit;
use crate::file::Source;

pub struct Rule {
    selector: String,
    whole: Range<usize>,
    body: Range<usize>,
}

fn broken(path: &AssetPath, what: &str) -> Error {
    Error::invalid(format!("The styles for {path} have {what}.")).next_step("Correct them.")
}

/// Byte for byte, with spaces for comments, and `_` for strings and for the inside of `url()`.
fn masked(path: &AssetPath, text: &str) -> Result<String> {
    let (mut code, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(first) = rest.chars().next() {
        let is_bare_url = rest.strip_prefix("url(").is_some_and(|it| !it.trim_start().starts_with(['"', '\'']));
        let (length, filler) = if let Some(comment) = rest.strip_prefix("/*") {
            (comment.find("*/").map(|end| end + 4), " ")
        } else if matches!(first, '"' | '\'') {
            let mut is_escaped = false;
            let closes = |it: char| {
                let was_escaped = is_escaped;
                is_escaped = !was_escaped && it == '\\';
                !was_escaped && it == first
            };
            (rest[1..].find(closes).map(|end| end + 2), "_")
        } else if is_bare_url {
            (rest.find(')').map(|end| end + 1), "_")
        } else {
            code.push(first);
            rest = &rest[first.len_utf8()..];
            continue;
        };
        let length = length.ok_or_else(|| broken(path, "a comment, string or url that is not closed"))?;
        code += &filler.repeat(length);
        rest = &rest[length..];
    }
    Ok(code)
}

/// So that selectors which differ only in blanks are equal.
fn normal(selector: &str) -> String {
    selector.replace(',', " , ").replace('>', " > ").split_whitespace().collect::<Vec<_>>().join(" ").replace(" ,", ",")
}

pub fn rules(path: &AssetPath, text: &str) -> Result<Vec<Rule>> {
    let (code, mut rules, mut start, mut open) = (masked(path, text)?, Vec::new(), 0, None);
    for (at, mark) in code.match_indices(['{', '}', ';']) {
        match (mark, open) {
            (";", Some(_)) => {}
            (";", None) => start = at + 1,
            ("{", None) => open = Some(at),
            ("}", Some(brace)) => {
                let head = code[start..brace].trim_start();
                rules.push(Rule { selector: normal(head), whole: brace - head.len()..at + 1, body: brace + 1..at });
                (start, open) = (at + 1, None);
            }
            _ => return Err(broken(path, "a brace out of place")),
        }
    }
    open.map_or(Ok(rules), |_| Err(broken(path, "a brace that is not closed")))
}

/// `code` is `text`, masked. Comments around a declaration are left out.
fn declarations<'a>(text: &'a str, code: &'a str) -> impl Iterator<Item = &'a str> {
    let mut next = 0;
    code.split(';').filter_map(move |part| {
        let start = next + part.len() - part.trim_start().len();
        next += part.len() + 1;
        Some(&text[start..start + part.trim().len()]).filter(|it| !it.is_empty())
    })
}

pub fn outline(path: &AssetPath, text: &str) -> Result<Json> {
    let (rules, code, mut seen) = (rules(path, text)?, masked(path, text)?, BTreeSet::new());
    let all = rules.iter().flat_map(|rule| declarations(&text[rule.body.clone()], &code[rule.body.clone()]));
    let defined =
        all.filter_map(|it| it.split_once(':')).filter(|it| it.0.starts_with("--") && seen.insert(it.0.trim()));
    let variables: Vec<_> = defined.map(|(name, value)| json!({"name": name.trim(), "value": value.trim()})).collect();
    let referenced: BTreeSet<_> =
        code.split("var(").skip(1).filter_map(|rest| rest.split([',', ')']).next()).map(str::trim).collect();
    let selectors: Vec<_> = rules.iter().map(|rule| &rule.selector).collect();
    Ok(json!({"path": path, "selectors": selectors, "variables": variables, "referenced": referenced}))
}

/// Adds, replaces or removes the rule with exactly this selector, and gives the `action` taken. Of several such rules
/// the last is replaced, and all are removed. Removing is risky.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EditRule {
    /// A `.uss` or `.tss` file.
    path: String,
    /// Such as `.button:hover`.
    selector: String,
    /// All of the rule's declarations, parted by `;`. Without them the rule is removed.
    properties: Option<String>,
}

impl Operation for EditRule {
    const INFO: Info = edit(
        "edit_rule",
        "Set or remove a USS rule",
        r#"{"path": "Assets/UI/Menu.uss", "selector": ".title", "properties": "color: gold; top: 4px"}"#,
    );

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let source = Source::open(step.project.files(), &self.path, &["uss", "tss"])?;
        let (path, line, selector) = (&source.path, source.line_break(), normal(&self.selector));
        if selector.is_empty() || selector.contains(['{', '}', ';', '/', '"', '\'']) {
            return Err(Error::invalid(format!("`{selector:.80}` is not a selector.")).next_step("Give one like `.a`."));
        }
        let (all, mut text) = (rules(path, &source.text)?, source.text.clone());
        let same: Vec<_> = all.iter().filter(|rule| rule.selector == selector).collect();
        let action = if let Some(properties) = &self.properties {
            let code = masked(path, properties)?;
            if code.contains(['{', '}']) || declarations(properties, &code).any(|it| !it.contains(':')) {
                return Err(broken(path, "something other than `name: value` pairs"));
            }
            let lines: Vec<_> = declarations(properties, &code).map(|it| format!("    {it};{line}")).collect();
            let body = format!("{line}{}", lines.concat());
            step.lists("Its properties", body.trim_matches(['\r', '\n']));
            if let Some(rule) = same.last() {
                step.loses(format!("The properties that {selector} has until now: {}", text[rule.body.clone()].trim()));
                text.replace_range(rule.body.clone(), &body);
                "updated"
            } else {
                let gap = line.repeat(if text.trim().is_empty() { 0 } else { 2 });
                text = format!("{}{gap}{selector} {{{body}}}{line}", text.trim_end());
                "added"
            }
        } else if same.is_empty() {
            return Err(Error::not_found(format!("{path} has no rule for {selector:.80}."))
                .closest(&selector, all.iter().map(|rule| rule.selector.as_str())));
        } else {
            for Rule { whole, .. } in same.iter().rev() {
                text.replace_range(whole.start..text.len() - text[whole.end..].trim_start().len(), "");
            }
            step.loses(format!("The rule {selector} of {path}."));
            step.risks(Hazard::Deletes, format!("It removes the rule {selector} from {path}."));
            "removed"
        };
        step.does(format!("In {path}, the rule {selector} is {action}."));
        source.save(step, &text)?;
        Ok(json!({"path": path, "selector": selector, "action": action}))
    }
}
