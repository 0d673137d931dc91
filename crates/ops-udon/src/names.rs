//! The names that a script declares, found by searching its text, since parsing every script would be too slow.

use foldhash::HashMap;
use memchr::memmem::find_iter;
use scenewright_csharp::is_identifier;

#[derive(Default)]
pub(crate) struct Names {
    /// Types, delegates and extension methods.
    pub declared: Vec<String>,
    pub partial: Vec<String>,
    /// Each class, and the last part of its base's name. With `#if`, a class can have several.
    pub bases: Vec<(String, String)>,
    /// Every word in a list of bases and interfaces.
    pub supertypes: Vec<String>,
    pub has_tests: bool,
}

/// A declaration's head is shorter, and the limit keeps the search linear.
const MAX_HEAD_CHARS: usize = 400;

fn is_letter(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The text before and after each use of a keyword.
fn around<'a>(text: &'a str, keyword: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let sides = find_iter(text.as_bytes(), keyword).map(move |at| (&text[..at], &text[at + keyword.len()..]));
    let words = sides.filter(|(before, after)| !before.ends_with(is_letter) && after.starts_with(char::is_whitespace));
    words.filter(|(before, _)| !end_of(before).rsplit(['\n', '\r']).next().is_some_and(has_comment))
}

/// The slashes of an address in a string start none.
fn has_comment(line: &str) -> bool {
    line.split('"').step_by(2).any(|code| code.contains("//"))
}

fn end_of(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_HEAD_CHARS))..]
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start().trim_start_matches('@');
    text.split_at(text.find(|character| !is_letter(character)).unwrap_or(text.len()))
}

fn last_word(text: &str) -> &str {
    text.trim_end().rsplit(|character| !is_letter(character)).next().unwrap_or_default()
}

/// What follows the `:` of a declaration, with a `#` for each directive. `rest` follows the type's name.
fn base_list(rest: &str) -> String {
    let head: String = rest.chars().take(MAX_HEAD_CHARS).take_while(|character| *character != '{').collect();
    let head: Vec<_> = head.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, code)| code)).collect();
    let head = head.join(" ");
    let lines = head.split(['\n', '\r']).filter_map(|line| line.split("//").next());
    let code: Vec<_> = lines.map(|line| if line.trim_start().starts_with('#') { "#" } else { line }).collect();
    code.join(" ").split_once(':').map_or(String::new(), |(_, list)| list.to_owned())
}

fn bases(list: &str) -> Vec<String> {
    list.split('#').filter_map(|branch| last_part(branch.split([',', '<']).next()?)).map(str::to_owned).collect()
}

fn last_part(name: &str) -> Option<&str> {
    Some(first_word(name.rsplit(['.', ':']).next()?).0).filter(|part| !part.is_empty())
}

/// What each `using A = B.C;` stands for.
fn aliases(text: &str) -> HashMap<&str, &str> {
    let alias = |(_, after)| {
        let (name, rest) = first_word(after);
        let rest = rest.trim_start().strip_prefix('=')?;
        Some((name, last_part(rest[..rest.floor_char_boundary(MAX_HEAD_CHARS)].split([';', '<']).next()?)?))
    };
    around(text, "using").filter_map(alias).collect()
}

fn has_tests(text: &str) -> bool {
    let is_attribute = |at: usize, length: usize| {
        let (line, after) = (end_of(&text[..at]).rsplit(['\n', '\r']).next().unwrap_or_default(), &text[at + length..]);
        let ends = after.trim_start_matches("Attribute").trim_start().starts_with([']', '(', ',']);
        ends && line.contains('[') && !line.ends_with(is_letter) && !has_comment(line)
    };
    ["UdonTest", "TsukimiTest"]
        .iter()
        .any(|name| find_iter(text.as_bytes(), name).any(|at| is_attribute(at, name.len())))
}

impl Names {
    pub fn of(text: &str) -> Self {
        let (mut names, aliases) = (Self { has_tests: has_tests(text), ..Self::default() }, aliases(text));
        for keyword in ["class", "struct", "enum", "interface", "record"] {
            for (before, after) in around(text, keyword) {
                let (name, rest) = first_word(after);
                if !is_identifier(name) || !rest.trim_start().starts_with(['{', ':', '<', '(', '/', '#', ';']) {
                    continue;
                }
                names.declared.push(name.to_owned());
                names.partial.extend((last_word(before) == "partial").then(|| name.to_owned()));
                let list = base_list(rest);
                let words = list.split(|character| !is_letter(character)).filter(|word| !word.is_empty());
                names.supertypes.extend(words.map(|word| aliases.get(word).map_or(word, |it| it).to_owned()));
                for base in bases(&list).into_iter().filter(|_| keyword == "class") {
                    names.bases.push((name.to_owned(), aliases.get(&*base).map_or(base, |it| (*it).to_owned())));
                }
            }
        }
        let extensions = around(text, "this").filter_map(|(before, _)| before.trim_end().strip_suffix('('));
        let delegates = around(text, "delegate")
            .filter_map(|(_, after)| after[..after.floor_char_boundary(MAX_HEAD_CHARS)].split('(').next());
        for head in extensions.chain(delegates) {
            let head = end_of(head.trim_end());
            let generic = head.strip_suffix('>').and_then(|head| head.rsplit_once('<'));
            let name = last_word(generic.map_or(head, |(name, _)| name));
            names.declared.extend(is_identifier(name).then(|| name.to_owned()));
        }
        names
    }
}
