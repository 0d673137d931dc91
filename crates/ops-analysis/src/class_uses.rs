//! Which of the project's types a script's types name, told from its tokens.

use std::collections::{BTreeMap, BTreeSet};

use scenewright_csharp::{Token, TokenKind};
use serde::Serialize;

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Use {
    class: String,
    how: &'static str,
}

/// For each short name, the namespaces and outer types that may stand right before it.
pub struct Known<'a>(BTreeMap<&'a str, Vec<&'a str>>);

impl<'a> Known<'a> {
    pub fn new(full_names: Vec<&'a str>) -> Self {
        let mut known = BTreeMap::<_, Vec<_>>::new();
        for mut parts in full_names.into_iter().map(|name| name.rsplit('.')) {
            known.entry(parts.next().unwrap_or_default()).or_default().extend(parts.next());
        }
        Self(known)
    }

    /// By the short name of the user.
    pub fn uses<'s>(&self, source: &'s str, tokens: &[Token]) -> BTreeMap<&'s str, BTreeSet<Use>> {
        let code = tokens.iter().filter(|token| !matches!(token.kind, TokenKind::Comment | TokenKind::Directive));
        let words: Vec<_> =
            code.map(|it| if matches!(it.kind, TokenKind::Text) { "\"" } else { it.text(source) }).collect();
        let mut found = BTreeMap::<_, BTreeSet<_>>::new();
        // The open types, each with the depth of its body, and the type whose head is being read.
        let (mut open, mut head, mut depth) = (Vec::<(&str, usize)>::new(), None, 0_usize);
        for (at, &word) in words.iter().enumerate() {
            let near = |by: isize| at.checked_add_signed(by).and_then(|at| words.get(at)).copied().unwrap_or_default();
            match word {
                "{" => {
                    depth += 1;
                    open.extend(head.take().map(|name| (name, depth)));
                }
                "}" => {
                    open.pop_if(|(_, own)| *own == depth);
                    depth = depth.saturating_sub(1);
                }
                ";" => head = None,
                _ => {}
            }
            let Some(qualifiers) = self.0.get(word) else { continue };
            if matches!(near(-1), "class" | "struct" | "interface" | "record") {
                head = Some(word);
                continue;
            }
            let Some(user) = head.or(open.last().map(|(name, _)| *name)).filter(|user| *user != word) else { continue };
            let how = match (near(-2), near(-1), near(1)) {
                (before, ".", _) if !qualifiers.contains(&before) => continue,
                _ if head.is_some() => "Inheritance",
                (_, "new", _) => "Instantiation",
                (_, "is" | "as", _) | ("typeof", "(", _) => "TypeCheck",
                // A member that has a type's name.
                (.., "(" | "=" | ";" | "{") => continue,
                (method, "<", _) if method.contains("Component") => "GetComponent",
                (method, "<", _) if method.starts_with("Find") => "FindObject",
                (.., ".") if near(2).eq_ignore_ascii_case("instance") => "Singleton",
                (.., ".") => "StaticAccess",
                _ if open.last().is_some_and(|(_, own)| *own == depth) => "FieldReference",
                (_, "<", _) => "GenericArg",
                _ => "TypeReference",
            };
            found.entry(user).or_default().insert(Use { class: word.to_owned(), how });
        }
        found
    }
}
