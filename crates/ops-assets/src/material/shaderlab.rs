//! The name and the `Properties` block of a `.shader` file.

use std::iter::Peekable;

use super::property::{Kind, Property};

pub struct Declaration {
    pub name: String,
    /// `None` if the block cannot be read.
    pub properties: Option<Vec<Property>>,
    /// Its own Inspector may derive keywords and render state from the properties.
    pub has_custom_editor: bool,
}

/// `None` if the text does not start as a shader does.
pub fn parse(text: &str) -> Option<Declaration> {
    let mut tokens = Tokens(text).peekable();
    tokens.find(|token| token.eq_ignore_ascii_case("Shader"))?;
    let name = tokens.next()?.strip_prefix('"')?.strip_suffix('"')?.to_owned();
    let has_block = tokens.any(|token| token.eq_ignore_ascii_case("Properties"));
    let properties = if has_block { block(&mut tokens) } else { Some(Vec::new()) };
    Some(Declaration { name, properties, has_custom_editor: text.contains("CustomEditor") })
}

fn block(tokens: &mut Peekable<Tokens<'_>>) -> Option<Vec<Property>> {
    tokens.next_if_eq(&"{")?;
    let mut properties = Vec::new();
    while tokens.next_if_eq(&"}").is_none() {
        properties.push(property(tokens)?);
    }
    Some(properties)
}

/// `[Attribute(a, b)] _Name ("Label", Type) = default`
fn property(tokens: &mut Peekable<Tokens<'_>>) -> Option<Property> {
    let mut attributes = Vec::new();
    while tokens.next_if_eq(&"[").is_some() {
        let words: Vec<_> = tokens.by_ref().take_while(|token| *token != "]").collect();
        let (name, rest) = words.split_first()?;
        let arguments = rest.split(|word| matches!(*word, "(" | "," | ")")).filter(|words| !words.is_empty());
        attributes
            .push((name.trim_start_matches("Material").to_owned(), arguments.map(|words| words.join(" ")).collect()));
    }
    let name = tokens.next()?.to_owned();
    let ["(", label, ",", type_name] = [tokens.next()?, tokens.next()?, tokens.next()?, tokens.next()?] else {
        return None;
    };
    let kind = match type_name.to_ascii_lowercase().as_str() {
        "float" | "range" | "int" => Kind::Float,
        "integer" => Kind::Integer,
        "color" => Kind::Color,
        "vector" => Kind::Vector,
        "cube" => Kind::CUBEMAP,
        "2d" | "3d" | "2darray" | "cubearray" | "any" | "rect" => Kind::ANY_TEXTURE,
        _ => return None,
    };
    let label = Some(label.trim_matches('"').to_owned()).filter(|label| !label.is_empty());
    let ends: Vec<_> = tokens.by_ref().take_while(|token| *token != "=").filter_map(number).collect();
    let range = ends.try_into().ok().filter(|_| kind == Kind::Float);
    let mut numbers = Vec::new();
    match tokens.next()? {
        "(" => numbers.extend(tokens.by_ref().take_while(|token| *token != ")").filter_map(number)),
        single => numbers.extend(number(single)),
    }
    if tokens.next_if_eq(&"{").is_some() {
        tokens.find(|token| *token == "}")?;
    }
    Some(Property { name, kind, label, range, default: kind.value_of(&numbers), attributes })
}

fn number(token: &str) -> Option<f32> {
    token.trim_end_matches(['f', 'F']).parse().ok()
}

/// Words, quoted strings and single marks. Comments are dropped.
pub struct Tokens<'a>(pub &'a str);

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let is_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '.' | '-' | '+');
        loop {
            let text = self.0.trim_start_matches(|letter: char| letter.is_whitespace() || letter == ';');
            let through =
                |start: usize, end: &str| text[start..].find(end).map_or(text.len(), |at| start + at + end.len());
            let (length, is_comment) = match text.chars().next()? {
                _ if text.starts_with("//") => (through(2, "\n"), true),
                _ if text.starts_with("/*") => (through(2, "*/"), true),
                '"' => (through(1, "\""), false),
                first if is_word(first) => (text.find(|letter| !is_word(letter)).unwrap_or(text.len()), false),
                mark => (mark.len_utf8(), false),
            };
            self.0 = &text[length..];
            if !is_comment {
                return Some(&text[..length]);
            }
        }
    }
}
