//! The parser's cursor, its errors and its recovery.

use scenewright_csharp::{Symbols, preprocess};

use super::tokens::{self, Kind, Token};
use super::{Expr, ExprForm, Name, Namespace, Span};
use crate::diagnostic::Problem;
use crate::ir::Site;
use crate::limits::{MAX_DEPTH, MAX_SOURCE_BYTES};
use crate::rules::{self, Rule};

/// The error has been recorded; the nearest statement or member recovers.
pub(super) struct Stop;

pub(super) type Parsed<T> = Result<T, Stop>;

pub(super) struct Parser<'a> {
    source: &'a str,
    file: u32,
    tokens: Vec<Token<'a>>,
    respelled: &'a [(u32, String)],
    pub at: usize,
    pub has_odd_braces: bool,
    pub problems: Vec<Problem>,
    /// Warnings of what Unity's C# 9 lacks.
    newer: Vec<Problem>,
    /// Errors before this token would only repeat the last one.
    quiet_until: usize,
    /// How many nodes are open, and the height of the tallest one that has closed inside the innermost.
    depth: usize,
    height: usize,
}

/// `names` lends storage to the tree.
pub(crate) fn parse<'a>(
    file: u32,
    source: &'a str,
    symbols: &Symbols,
    names: &'a mut Vec<(u32, String)>,
) -> (Namespace<'a>, Vec<Problem>) {
    let problem = |rule, at: usize, message| {
        Problem::new(rule, Site { file, span: Span { start: at as u32, end: at as u32 } }, message)
    };
    if source.len() > MAX_SOURCE_BYTES {
        let message = format!("This file is larger than the limit of {} MiB", MAX_SOURCE_BYTES >> 20);
        return (Namespace::default(), vec![problem(&rules::TOO_LARGE, 0, message)]);
    }
    let preprocessed = preprocess(source, symbols);
    let tokens;
    (tokens, *names) = tokens::join(source, &preprocessed.tokens);
    let count = |brace| tokens.iter().filter(|token| token.text == brace).count();
    let has_odd_braces = count("{") != count("}") || preprocessed.fault.is_some();
    let mut parser = Parser {
        source,
        file,
        tokens,
        respelled: names,
        at: 0,
        has_odd_braces,
        problems: Vec::new(),
        newer: Vec::new(),
        quiet_until: 0,
        depth: 0,
        height: 0,
    };
    let unit = parser.unit();
    if let Some((at, message)) = preprocessed.fault {
        // After an open string, comment or `#if`, the tokens are not what the author meant.
        parser.problems.retain(|earlier| (earlier.site.span.end as usize) < at);
        parser.problems.push(problem(&rules::SYNTAX, at, format!("Syntax error: {message}")));
    }
    parser.problems.append(&mut parser.newer);
    (unit, parser.problems)
}

impl<'a> Parser<'a> {
    /// About the next token.
    pub fn note_newer(&mut self, message: &str) {
        let site = Site { file: self.file, span: self.token_at(self.at).span };
        self.newer.push(Problem::new(&rules::NEWER_CSHARP, site, message));
    }

    pub fn token_at(&self, index: usize) -> &Token<'a> {
        &self.tokens[index.min(self.tokens.len() - 1)]
    }

    pub fn text_at(&self, index: usize) -> &'a str {
        self.token_at(index).text
    }

    pub fn peek(&self, ahead: usize) -> &'a str {
        self.text_at(self.at + ahead)
    }

    pub fn kind(&self, ahead: usize) -> Kind {
        self.token_at(self.at + ahead).kind
    }

    pub fn is(&self, text: &str) -> bool {
        self.peek(0) == text
    }

    /// The index after the bracket that closes the one at `index`.
    pub fn after_group(&self, index: usize) -> Option<usize> {
        let partner = self.token_at(index).partner as usize;
        (partner != 0).then_some(partner + 1)
    }

    pub fn bump(&mut self) -> Token<'a> {
        let token = *self.token_at(self.at);
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.is(text);
        self.at += usize::from(found);
        found
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    /// A `;` that is missing at the end of a line is reported, and costs nothing more.
    pub fn semicolon(&mut self) -> Parsed<()> {
        if self.eat(";") {
            return Ok(());
        }
        if !self.starts_line() && !self.is("}") {
            return Err(self.expected("`;`"));
        }
        let end = self.last_end();
        self.report(&rules::SYNTAX, Span { start: end, end }, "Syntax error: a `;` is missing here".to_owned());
        Ok(())
    }

    pub fn starts_line(&self) -> bool {
        self.source[self.last_end() as usize..self.start() as usize].contains(['\n', '\r'])
    }

    pub fn name(&mut self) -> Parsed<Name<'a>> {
        if self.kind(0) != Kind::Identifier {
            return Err(self.expected("a name"));
        }
        let Token { text, span, .. } = self.bump();
        let Ok(index) = self.respelled.binary_search_by_key(&span.start, |entry| entry.0) else {
            return Ok(Name { text: text.strip_prefix('@').unwrap_or(text), span });
        };
        let text = self.respelled[index].1.as_str();
        // Marks and joiners are fine; these are the quotes, dashes and wide signs that come with pasted code.
        let is_punctuation = |c: char| {
            matches!(c, '\\' | '\u{80}'..='\u{bf}' | '×' | '÷' | '\u{2010}'..='\u{2bff}' | '\u{3001}'..='\u{3020}')
                || matches!(c, '\u{ff01}'..='\u{ff3e}' | '\u{ff5b}'..='\u{ff65}' | '\u{fffd}'
                    | '\u{1f000}'..='\u{1faff}')
        };
        match text.chars().find(|c| is_punctuation(*c) && !c.is_alphanumeric()) {
            Some(stray) => Err(self.error(span, &format!("`{stray}` (U+{:04X}) is not C#", u32::from(stray)))),
            None => Ok(Name { text, span }),
        }
    }

    pub fn start(&self) -> u32 {
        self.token_at(self.at).span.start
    }

    fn last_end(&self) -> u32 {
        self.at.checked_sub(1).map_or(0, |last| self.token_at(last).span.end)
    }

    pub fn since(&self, start: u32) -> Span {
        Span { start, end: self.last_end().max(start) }
    }

    pub fn node(&self, start: u32, form: ExprForm<'a>) -> Expr<'a> {
        Expr { form: Box::new(form), span: self.since(start) }
    }

    pub fn expected(&mut self, what: &str) -> Stop {
        let token = *self.token_at(self.at);
        let found = match token.kind {
            Kind::End => "the end of the file".to_owned(),
            Kind::Text | Kind::Continuation => "a string".to_owned(),
            _ => format!("`{}`", token.text.chars().take(40).flat_map(char::escape_debug).collect::<String>()),
        };
        self.error(token.span, &format!("expected {what}, found {found}"))
    }

    pub fn error(&mut self, span: Span, message: &str) -> Stop {
        self.report(&rules::SYNTAX, span, format!("Syntax error: {message}"))
    }

    fn report(&mut self, rule: &'static Rule, span: Span, message: String) -> Stop {
        if self.at >= self.quiet_until {
            self.problems.push(Problem::new(rule, Site { file: self.file, span }, message));
        }
        self.quiet_until = self.quiet_until.max(self.at + 2);
        Stop
    }

    /// Parses one level further down the tree.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let beside = std::mem::take(&mut self.height);
        self.depth += 1;
        let result = self.check_depth().and_then(|()| parse(self));
        self.depth -= 1;
        self.height = beside.max(self.height + 1);
        result
    }

    /// Notes that what was just parsed became the left child of a new node, as in `a + b + c`.
    pub fn grow(&mut self) -> Parsed<()> {
        self.height += 1;
        self.check_depth()
    }

    fn check_depth(&mut self) -> Parsed<()> {
        if self.depth + self.height <= MAX_DEPTH {
            return Ok(());
        }
        let message = format!("The code is nested deeper than the limit of {MAX_DEPTH} levels");
        self.report(&rules::TOO_LARGE, self.token_at(self.at).span, message);
        (self.at, self.quiet_until) = (self.tokens.len() - 1, usize::MAX);
        Err(Stop)
    }

    /// Items with commas between them, up to and including `close`.
    pub fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !(self.is(close) && (items.is_empty() || close != ")")) {
            items.push(item(self)?);
            if !self.eat(",") {
                break;
            }
        }
        self.expect(close).map(|()| items)
    }

    /// Passes over the statement or member that starts at token `first`, in which an error was found.
    pub fn recover(&mut self, first: usize) {
        let failed = std::mem::replace(&mut self.at, first);
        loop {
            let token = *self.token_at(self.at);
            let is_past = self.at >= failed;
            let starts_member = matches!(token.text, "public" | "private" | "protected" | "internal");
            if token.kind == Kind::End || is_past && self.at > first && (token.text == "}" || starts_member) {
                break;
            }
            self.at = self.after_group(self.at).unwrap_or(self.at + 1);
            let goes_on = matches!(self.peek(0), ";" | ")" | "," | "else" | "catch" | "finally" | "=");
            if self.at > failed && (token.text == ";" && !self.is("else") || token.text == "{" && !goes_on) {
                break;
            }
        }
        self.quiet_until = self.quiet_until.max(self.at + 1);
    }
}
