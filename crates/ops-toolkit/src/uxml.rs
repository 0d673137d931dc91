//! `unity_ui edit_element`

use std::ops::Range;

use roxmltree::{Document, Node};
use scenewright_files::{AssetPath, Code, Error, Result};
use scenewright_ops::{Hazard, Info, Operation, Step};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use crate::edit;
use crate::file::Source;

const ENGINE: &str = "UnityEngine.UIElements";
/// Tags that make no element, and belong to no namespace.
pub const DIRECTIVES: [&str; 4] = ["Style", "Template", "AttributeOverrides", "Bindings"];
const MAX_DEPTH: usize = 200;
const INDENT: &str = "    ";

/// For an attribute's value, in either kind of quotes.
pub fn escaped(text: &str) -> String {
    let entities = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("'", "&apos;")];
    let blanks = [("\n", "&#10;"), ("\r", "&#13;"), ("\t", "&#9;")];
    entities.iter().chain(&blanks).fold(text.to_owned(), |text, (from, to)| text.replace(from, to))
}

/// The length of the tag that `text` starts with.
fn tag_length(text: &str) -> usize {
    let mut quote = None;
    let end = text.bytes().position(|byte| {
        match quote {
            Some(open) if open == byte => quote = None,
            None if matches!(byte, b'"' | b'\'') => quote = Some(byte),
            _ => {}
        }
        byte == b'>' && quote.is_none()
    });
    end.map_or(text.len(), |end| end + 1)
}

/// The parser recurses, so this is asked first.
fn is_too_deep(mut text: &str) -> bool {
    let mut depth = 0_usize;
    while let Some(start) = text.find('<').filter(|_| depth <= MAX_DEPTH) {
        text = &text[start..];
        let others = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")];
        if let Some((open, close)) = others.iter().find(|(open, _)| text.starts_with(open)) {
            text = text[open.len()..].split_once(close).map_or("", |(_, rest)| rest);
            continue;
        }
        let (tag, rest) = text.split_at(tag_length(text));
        depth = if tag.starts_with("</") { depth.saturating_sub(1) } else { depth + usize::from(!tag.ends_with("/>")) };
        text = rest;
    }
    depth > MAX_DEPTH
}

pub fn parse<'a>(path: &AssetPath, text: &'a str) -> Result<Document<'a>> {
    if is_too_deep(text) {
        return Err(Error::new(Code::Limit, format!("{path} nests elements over {MAX_DEPTH} levels deep.")));
    }
    Document::parse(text)
        .map_err(|error| Error::invalid(format!("{path} is not well-formed XML: {error}.")).next_step("Correct it."))
}

pub fn outline(node: Node<'_, '_>, depth: usize) -> Json {
    let attributes: Map<_, _> = node.attributes().map(|it| (it.name().to_owned(), it.value().into())).collect();
    let inner = || node.children().filter(Node::is_element);
    let children: Vec<_> = match (depth, inner().count()) {
        (0, count @ 1..) => vec![json!({"note": format!("{count} more below this depth")})],
        _ => inner().map(|child| outline(child, depth - 1)).collect(),
    };
    json!({"tag": node.tag_name().name(), "attributes": attributes, "children": children})
}

fn expect_name(name: &str) -> Result<&str> {
    let is_name = name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && name.chars().all(|it| it.is_alphanumeric() || "_-.:".contains(it));
    is_name.then_some(name).ok_or_else(|| {
        Error::invalid(format!("`{name:.80}` is not an XML name.")).next_step("Use letters, digits, `-` and `_`.")
    })
}

fn find<'a>(path: &AssetPath, document: &'a Document<'a>, name: &str) -> Result<Node<'a, 'a>> {
    // The `name` of a `Template` is its alias, which no element of the UI bears.
    let all = || document.descendants().filter(|node| node.tag_name().name() != "Template");
    match all().filter(|node| node.attribute("name") == Some(name)).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        [] => Err(Error::not_found(format!("{path} has no element named {name:.80}."))
            .closest(name, all().filter_map(|node| node.attribute("name")))),
        _ => Err(Error::new(Code::Ambiguous, format!("{path} has several elements named {name:.80}."))
            .next_step("Write the file with a name of its own for the one that you mean.")),
    }
}

/// The blanks before `offset`, if nothing else stands before it on its line.
fn indent_at(text: &str, offset: usize) -> Option<&str> {
    let line = text[..offset].rsplit('\n').next()?;
    line.trim().is_empty().then_some(line)
}

fn written(name: &str, value: &str) -> Result<String> {
    Ok(format!(" {}=\"{}\"", expect_name(name)?, escaped(value)))
}

/// The element's own text, with these attributes.
fn with_attributes(text: &str, node: Node<'_, '_>, attributes: &[(&str, String)]) -> Result<String> {
    let (start, mut own) = (node.range().start, text[node.range()].to_owned());
    let end = own[..tag_length(&own) - 1].trim_end_matches('/').trim_end().len();
    let (mut added, mut replaced) = (String::new(), Vec::new());
    for (name, value) in attributes {
        let is_it = |range: &Range<usize>| text[range.clone()].split('=').next().map(str::trim) == Some(name);
        match node.attributes().map(|it| it.range()).find(is_it) {
            Some(range) => replaced.push((range.start - start..range.end - start, written(name, value)?)),
            None => added += &written(name, value)?,
        }
    }
    own.insert_str(end, &added);
    replaced.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    replaced.into_iter().for_each(|(range, new)| own.replace_range(range, &new[1..]));
    Ok(own)
}

fn new_element(parent: Node<'_, '_>, class: &str, attributes: &[(&str, String)]) -> Result<String> {
    let engine = parent.namespaces().find(|it| it.uri() == ENGINE).and_then(|it| it.name());
    let tag = match engine {
        _ if expect_name(class)?.contains([':', '.']) || DIRECTIVES.contains(&class) => class.to_owned(),
        Some(prefix) => format!("{prefix}:{class}"),
        None if parent.default_namespace() == Some(ENGINE) => class.to_owned(),
        None => format!("{ENGINE}.{class}"),
    };
    let attributes = attributes.iter().map(|(name, value)| written(name, value)).collect::<Result<String>>()?;
    Ok(format!("<{tag}{attributes} />"))
}

fn appended(source: &Source, parent: Node<'_, '_>, child: &str) -> (Range<usize>, String) {
    let (text, line, Range { start, end }) = (&source.text, source.line_break(), parent.range());
    let outer = indent_at(text, start).unwrap_or_default();
    let sibling = parent.last_element_child().and_then(|last| indent_at(text, last.range().start));
    let inner = sibling.map_or_else(|| format!("{outer}{INDENT}"), str::to_owned);
    let own = &text[start..end];
    if let Some(open) = own.strip_suffix("/>") {
        let tag = open[1..].split(char::is_whitespace).next().unwrap_or_default();
        return (start + open.trim_end().len()..end, format!(">{line}{inner}{child}{line}{outer}</{tag}>"));
    }
    let close = own.rfind("</").unwrap_or_default();
    (start + own[..close].trim_end().len()..start + close, format!("{line}{inner}{child}{line}{outer}"))
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Add,
    Set,
    Clone,
    Remove,
}

/// Adds, changes, copies or removes one element of a UXML file. Comments and layout stay. A name that several
/// elements have is refused. Removing is risky.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EditElement {
    /// The `.uxml` file.
    path: String,
    /// `add` makes a last child of `element`, and `clone` puts a copy after it.
    action: Action,
    /// Its `name`. Without one, the root.
    element: Option<String>,
    /// For `add`: a class such as `Button`, with its namespace or prefix unless it is Unity's.
    #[serde(rename = "type")]
    class: Option<String>,
    /// Attributes to give the new or changed element, such as `name`, `text` and `class`.
    #[serde(default)]
    attributes: Map<String, Json>,
}

impl Operation for EditElement {
    const INFO: Info = edit(
        "edit_element",
        "Add, set, clone or remove a UXML element",
        r#"{"path": "Assets/UI/Menu.uxml", "action": "add", "type": "Button", "attributes": {"name": "quit"}}"#,
    );

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let source = Source::open(step.project.files(), &self.path, &["uxml"])?;
        let (path, text) = (&source.path, &source.text);
        let document = parse(path, text)?;
        let node = self.element.as_ref().map_or(Ok(document.root_element()), |name| find(path, &document, name))?;
        let (label, range) = (self.element.as_deref().unwrap_or("the root"), node.range());
        let as_text = |value: &Json| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let given = self.attributes.iter().filter(|(_, value)| !value.is_null());
        let attributes: Vec<_> = given.map(|(name, value)| (name.as_str(), as_text(value))).collect();
        let indent = indent_at(text, range.start).map(|indent| format!("{}{indent}", source.line_break()));
        let (verb, (range, new)) = match (self.action, &self.class) {
            (Action::Add, Some(class)) => {
                ("add a child to", appended(&source, node, &new_element(node, class, &attributes)?))
            }
            (Action::Add, None) | (_, Some(_)) => {
                return Err(Error::invalid("`add` needs a `type`, and no other action takes one."));
            }
            (Action::Set, _) => ("set attributes of", (range, with_attributes(text, node, &attributes)?)),
            _ if node == document.root_element() => {
                return Err(Error::invalid("The root cannot be copied or removed.").next_step("Name another element."));
            }
            (Action::Clone, _) => {
                let copy = indent.unwrap_or_default() + &with_attributes(text, node, &attributes)?;
                ("copy", (range.end..range.end, copy))
            }
            (Action::Remove, _) => {
                step.loses(format!("The element {label} of {path}, with all inside it."));
                step.risks(Hazard::Deletes, format!("It removes the element {label} from {path}."));
                let before = &text[..range.start];
                let kept = indent.and_then(|indent| before.strip_suffix(&indent)).unwrap_or(before);
                ("remove", (kept.len()..range.end, String::new()))
            }
        };
        step.does(format!("In {path}, {verb} {label}."));
        if self.action != Action::Remove {
            step.lists("As", new.trim());
        }
        source.save(step, &[&text[..range.start], &new, &text[range.end..]].concat())?;
        Ok(json!({"path": path}))
    }
}
