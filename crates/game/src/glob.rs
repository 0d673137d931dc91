//! A path of objects as a pattern: `?` is one character and `*` any run within a name, and `**` any run at all.

use regex::Regex;
use scenewright_files::{Code, Error, Result};

const MAX_BYTES: usize = 4096;

pub struct Glob {
    typed: String,
    /// `None` if it can only be meant literally.
    pattern: Option<Regex>,
}

impl Glob {
    pub fn new(typed: &str) -> Result<Self> {
        let too_long = || Error::new(Code::Limit, format!("A `path` may have {MAX_BYTES} bytes at most."));
        if typed.len() > MAX_BYTES {
            return Err(too_long());
        }
        let is_plain = typed.starts_with('/') && !typed.contains(['*', '?', '\\']);
        let pattern = (!is_plain).then(|| Regex::new(&expression(typed))).transpose().map_err(|_| too_long())?;
        Ok(Self { typed: typed.to_owned(), pattern })
    }

    /// An object that has this very path wins, so a path from an answer always finds its object.
    pub fn filter(&self, places: Vec<usize>, paths: &[String]) -> Vec<usize> {
        let exact: Vec<_> = places.iter().copied().filter(|at| paths[*at] == self.typed).collect();
        match &self.pattern {
            Some(pattern) if exact.is_empty() => {
                places.into_iter().filter(|at| pattern.is_match(&paths[*at])).collect()
            }
            _ => exact,
        }
    }

    /// Text that the name of every match contains. A name may hold slashes, but its end is the path's end.
    pub fn in_name(&self) -> &str {
        let leaf = self.typed.rsplit('/').next().unwrap_or_default();
        let within_name = leaf.rsplit("**").next().unwrap_or_default();
        within_name.split(['*', '?', '\\']).max_by_key(|piece| piece.len()).unwrap_or_default()
    }
}

fn expression(glob: &str) -> String {
    let is_rooted = glob.starts_with('/') || glob.starts_with("**");
    let mut expression = String::from(if is_rooted { "(?s)^" } else { "(?s)/" });
    let mut characters = glob.chars().peekable();
    while let Some(character) = characters.next() {
        let literal = match character {
            '*' if characters.next_if_eq(&'*').is_some() => Err(".*"),
            '*' => Err("[^/]*"),
            '?' => Err("[^/]"),
            '\\' => Ok(characters.next_if(|next| matches!(next, '*' | '?' | '\\')).unwrap_or('\\')),
            other => Ok(other),
        };
        expression += &literal.map_or_else(str::to_owned, |it| regex::escape(it.encode_utf8(&mut [0; 4])));
    }
    expression + "$"
}
