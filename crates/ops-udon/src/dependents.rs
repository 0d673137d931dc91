//! What a script has to know of the scripts that use it. A program holds the code of every class that can stand behind
//! a virtual call, and of each generic type and method for the arguments that other behaviours give it.

use scenewright_csharp::{TokenKind, tokens_of_all_branches};

/// Another behaviour chooses the collection behind one of these.
const COLLECTIONS: [&str; 7] =
    ["IEnumerable", "ICollection", "IList", "IReadOnlyCollection", "IReadOnlyList", "IReadOnlyDictionary", "IComparer"];

#[derive(Default)]
pub(crate) struct Dependents {
    /// The scripts that derive from one of these count.
    pub heirs_of: Vec<String>,
    /// So do those that mention one of these.
    pub users_of: Vec<String>,
}

impl Dependents {
    /// `passes_on` is for a helper that is itself there as a user: what it is given comes from its own users.
    pub fn of(text: &str, is_behaviour: &dyn Fn(&str) -> bool, passes_on: bool) -> Self {
        let tokens = tokens_of_all_branches(text);
        let (word, mut found) = (|at: usize| tokens.get(at).map_or("", |token| token.text(text)), Self::default());
        let takes_collections = (0..tokens.len()).any(|at| COLLECTIONS.contains(&word(at)) && word(at + 1) == "<");
        let mut is_static = false;
        for at in 1..tokens.len() {
            is_static = word(at - 1) == "static" || is_static && !matches!(word(at - 1), ";" | "{" | "}");
            if tokens[at].kind != TokenKind::Word {
                continue;
            }
            let name = word(at).trim_start_matches('@');
            let is_parameter = |at: &usize| tokens[*at].kind == TokenKind::Word || word(*at) == ",";
            let closing =
                (word(at + 1) == "<").then(|| at + 2 + (at + 2..tokens.len()).take_while(is_parameter).count());
            let after_parameters = closing.filter(|at| word(*at) == ">").map(|at| word(at + 1));
            let has_users = match word(at - 1) {
                "class" | "struct" | "record" | "interface" => {
                    found.heirs_of.extend((!is_behaviour(name) || closing.is_some()).then(|| name.to_owned()));
                    takes_collections || passes_on && !is_behaviour(name) || matches!(after_parameters, Some(":" | "("))
                }
                "new" | "return" | "else" | "in" | "do" => false,
                before => {
                    let follows_type = tokens[at - 1].kind == TokenKind::Word || matches!(before, ">" | "]");
                    follows_type && !is_static && after_parameters == Some("(")
                }
            };
            found.users_of.extend(has_users.then(|| name.to_owned()));
        }
        found
    }
}
