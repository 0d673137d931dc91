//! Types, and the look-ahead that tells them from expressions.

use super::parser::{Parsed, Parser};
use super::tokens::Kind;
use super::{Segment, TypeForm, TypeSyntax};

/// Look-ahead gives up on types nested deeper than this, which keeps it linear.
const LOOK_DEPTH: usize = 24;

impl<'a> Parser<'a> {
    /// The index after the type that starts at `at`, if one does.
    pub(super) fn skip_type(&self, at: usize) -> Option<usize> {
        self.skip_type_within(at, LOOK_DEPTH)
    }

    fn skip_type_within(&self, mut at: usize, depth: usize) -> Option<usize> {
        let depth = depth.checked_sub(1)?;
        match (self.token_at(at).kind, self.text_at(at)) {
            (Kind::TypeKeyword, _) => at += 1,
            (Kind::Identifier, _) => loop {
                at = self.skip_arguments_within(at + 1, depth).unwrap_or(at + 1);
                if !matches!(self.text_at(at), "." | "::") || self.token_at(at + 1).kind != Kind::Identifier {
                    break;
                }
                at += 1;
            },
            (_, "(") => {
                let mut count = 0;
                while count == 0 || self.text_at(at) == "," {
                    at = self.skip_type_within(at + 1, depth)?;
                    at += usize::from(self.token_at(at).kind == Kind::Identifier);
                    count += 1;
                }
                at = (count > 1 && self.text_at(at) == ")").then_some(at + 1)?;
            }
            (_, "delegate") if self.text_at(at + 1) == "*" => at = self.skip_function_pointer(at)?,
            _ => return None,
        }
        loop {
            at = match (self.text_at(at), self.text_at(at + 1)) {
                ("?" | "*", _) => at + 1,
                ("[", "]" | ",") => self.after_group(at)?,
                _ => return Some(at),
            };
        }
    }

    fn skip_function_pointer(&self, start: usize) -> Option<usize> {
        let mut open = 0;
        (start..start + 200).find_map(|at| {
            open += i32::from(self.text_at(at) == "<") - i32::from(self.text_at(at) == ">");
            (open == 0 && self.text_at(at) == ">").then_some(at + 1)
        })
    }

    /// The index after `<A, B>` at `at`.
    pub(super) fn skip_type_arguments(&self, at: usize) -> Option<usize> {
        self.skip_arguments_within(at, LOOK_DEPTH)
    }

    fn skip_arguments_within(&self, mut at: usize, depth: usize) -> Option<usize> {
        if self.text_at(at) != "<" {
            return None;
        }
        loop {
            at += 1;
            if !matches!(self.text_at(at), "," | ">") {
                at = self.skip_type_within(at, depth)?;
            }
            if self.text_at(at) != "," {
                return (self.text_at(at) == ">").then_some(at + 1);
            }
        }
    }

    pub(super) fn ty(&mut self) -> Parsed<TypeSyntax<'a>> {
        self.type_before(false)
    }

    /// After `is` or `as`, a `?` or `*` that an operand follows is an operator.
    pub(super) fn type_before(&mut self, operators: bool) -> Parsed<TypeSyntax<'a>> {
        self.nested(|parser| {
            let start = parser.start();
            let mut ty = TypeSyntax { form: parser.type_core()?, span: parser.since(start) };
            loop {
                let is_operator = operators && parser.starts_expression(1) && parser.peek(2) != "]";
                let form = match (parser.peek(0), parser.peek(1)) {
                    ("?" | "*", _) if is_operator => return Ok(ty),
                    ("?", _) if parser.eat("?") => TypeForm::Nullable(Box::new(ty)),
                    ("*", _) if parser.eat("*") => TypeForm::Other("a pointer"),
                    ("[", "]" | ",") => {
                        let dimensions = parser.dimensions()?;
                        parser.array_type(ty, dimensions, start)?.form
                    }
                    _ => return Ok(ty),
                };
                ty = TypeSyntax { form, span: parser.since(start) };
                parser.grow()?;
            }
        })
    }

    /// Reads any further brackets. In `int[][,]` the first pair is the outermost array's.
    pub(super) fn array_type(&mut self, mut ty: TypeSyntax<'a>, first: usize, start: u32) -> Parsed<TypeSyntax<'a>> {
        let mut all = vec![first];
        while self.is("[") && matches!(self.peek(1), "]" | ",") {
            all.push(self.dimensions()?);
            self.grow()?;
        }
        for dimensions in all.into_iter().rev() {
            ty = TypeSyntax { form: TypeForm::Array { element: Box::new(ty), dimensions }, span: self.since(start) };
        }
        Ok(ty)
    }

    /// `[]` or `[,]`.
    pub(super) fn dimensions(&mut self) -> Parsed<usize> {
        self.expect("[")?;
        let commas = std::iter::from_fn(|| self.eat(",").then_some(())).count();
        self.expect("]").map(|()| commas + 1)
    }

    fn type_core(&mut self) -> Parsed<TypeForm<'a>> {
        if self.kind(0) == Kind::TypeKeyword {
            return Ok(TypeForm::Keyword(self.bump().text));
        }
        if self.eat("ref") {
            self.eat("readonly");
            return self.ty().map(|_| TypeForm::Other("a `ref` local or result"));
        }
        if self.eat("(") {
            return self.list(")", |parser| Ok((parser.ty()?, parser.optional_name()?))).map(TypeForm::Tuple);
        }
        if let Some(end) = self.skip_type(self.at).filter(|_| self.is("delegate")) {
            self.at = end;
            return Ok(TypeForm::Other("a function pointer"));
        }
        if self.kind(0) != Kind::Identifier {
            return Err(self.expected("a type"));
        }
        let is_global = self.is("global") && self.peek(1) == "::";
        self.at += if is_global { 2 } else { 0 };
        let mut path = vec![self.segment(true)?];
        while matches!(self.peek(0), "." | "::") && self.kind(1) == Kind::Identifier {
            self.bump();
            path.push(self.segment(true)?);
            self.grow()?;
        }
        Ok(TypeForm::Named { is_global, path })
    }

    pub(super) fn optional_name(&mut self) -> Parsed<Option<super::Name<'a>>> {
        (self.kind(0) == Kind::Identifier).then(|| self.name()).transpose()
    }

    /// In an expression, the token after `>` decides whether `a < b > c` holds type arguments.
    pub(super) fn segment(&mut self, is_type: bool) -> Parsed<Segment<'a>> {
        let name = self.name()?;
        let follows_arguments = |end| {
            matches!(
                self.text_at(end),
                "(" | ")" | "]" | "}" | ":" | ";" | "," | "." | "?" | "==" | "!=" | "|" | "^" | "&&" | "||" | "&" | "["
            ) || self.token_at(end).kind == Kind::Continuation
        };
        let mut arguments = Vec::new();
        if self.is("<") && (is_type || self.skip_type_arguments(self.at).is_some_and(follows_arguments)) {
            while arguments.is_empty() || self.is(",") {
                let span = self.bump().span;
                let is_unbound = matches!(self.peek(0), "," | ">");
                let unbound = TypeSyntax { form: TypeForm::Other("an unbound generic type"), span };
                arguments.push(if is_unbound { unbound } else { self.ty()? });
            }
            self.expect(">")?;
        }
        Ok(Segment { name, arguments })
    }
}
