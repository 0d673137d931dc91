//! Operands, and what is chained onto them.

use super::parser::{Parsed, Parser};
use super::tokens::Kind;
use super::{Argument, BinaryOperator, Body, Expr, ExprForm, Hole, Lambda, Passing, TypeForm};

impl<'a> Parser<'a> {
    pub(super) fn postfix(&mut self) -> Parsed<Expr<'a>> {
        let start = self.start();
        let first = self.primary()?;
        let (mut value, mut is_guarded) = (self.node(start, first), false);
        loop {
            let text = self.peek(0);
            match text {
                "." | "::" | "->" | "(" | "[" | "++" | "--" | "!" => self.at += 1,
                "?" if self.peek(1) == "." || self.peek(1) == "[" && self.touches_next() => self.at += 1,
                _ if is_guarded => return Ok(self.node(start, ExprForm::Guarded(value))),
                _ => return Ok(value),
            }
            is_guarded |= text == "?";
            let form = match text {
                "." | "::" => ExprForm::Member(value, self.segment(false)?),
                "->" => self.segment(false).map(|_| ExprForm::Other("a pointer"))?,
                "(" => ExprForm::Call(value, self.list(")", Self::argument)?),
                "[" => ExprForm::Index(value, self.list("]", Self::argument)?),
                "++" => ExprForm::Step { operator: BinaryOperator::Add, is_prefix: false, target: value },
                "--" => ExprForm::Step { operator: BinaryOperator::Subtract, is_prefix: false, target: value },
                "?" => ExprForm::IfNotNull(value),
                // The null-forgiving `!` means nothing at run time.
                _ => ExprForm::Parenthesized(value),
            };
            value = self.node(start, form);
            self.grow()?;
        }
    }

    fn touches_next(&self) -> bool {
        self.token_at(self.at).span.end == self.token_at(self.at + 1).span.start
    }

    fn primary(&mut self) -> Parsed<ExprForm<'a>> {
        let text = self.peek(0);
        match self.kind(0) {
            Kind::Identifier if text == "global" && self.peek(1) == "::" => {
                self.at += 2;
                return self.segment(false).map(ExprForm::Global);
            }
            Kind::Identifier if text == "async" && self.peek(1) == "delegate" => {
                self.bump();
                return self.primary().map(|_| ExprForm::Other("`async`"));
            }
            Kind::Identifier => return self.segment(false).map(ExprForm::Name),
            Kind::Number => return Ok(ExprForm::Number(self.bump().text)),
            Kind::Text if text.starts_with('$') || text.starts_with("@$") => return self.interpolated(),
            Kind::Text => return Ok(ExprForm::Text(self.bump().text)),
            Kind::TypeKeyword if self.peek(1) == "." => return Ok(ExprForm::Keyword(self.bump().text)),
            _ => {}
        }
        match text {
            "true" | "false" | "null" | "this" | "base" | "default" | "typeof" | "sizeof" | "checked" | "unchecked"
            | "new" | "stackalloc" | "delegate" | "(" | "[" => self.at += 1,
            _ => return Err(self.expected("an expression")),
        }
        Ok(match text {
            "typeof" | "sizeof" | "default" if self.eat("(") => {
                let ty = self.ty()?;
                self.expect(")").map(|()| ExprForm::OfType(text, ty))?
            }
            "checked" | "unchecked" if self.eat("(") => {
                let inner = self.expression()?;
                self.expect(")")?;
                if text == "checked" { ExprForm::Other("`checked`") } else { ExprForm::Unchecked(inner) }
            }
            "typeof" | "sizeof" | "checked" | "unchecked" => return Err(self.expected("`(`")),
            "new" => self.creation()?,
            "stackalloc" => self.creation().map(|_| ExprForm::Other("`stackalloc`"))?,
            "delegate" => {
                let parameters = self.eat("(").then(|| self.list(")", Self::parameter)).transpose()?;
                ExprForm::Lambda(Lambda { parameters, body: Body::Block(self.block()?), is_static: false })
            }
            "[" => ExprForm::Brackets(self.list("]", Self::argument)?),
            "(" => self.parenthesized()?,
            _ => ExprForm::Keyword(text),
        })
    }

    fn parenthesized(&mut self) -> Parsed<ExprForm<'a>> {
        if self.is(")") {
            return Err(self.expected("an expression"));
        }
        let mut is_first = true;
        let mut items = self.list(")", |parser| {
            let next = parser.after_declared_name();
            let declares = next == Some(",") || next == Some(")") && !is_first;
            is_first = false;
            // In a tuple, `a * b` is a product.
            if declares && parser.skip_type(parser.at).is_some_and(|end| parser.text_at(end - 1) != "*") {
                return Ok(Argument { name: None, passing: Passing::Value, value: parser.declaration()? });
            }
            parser.argument()
        })?;
        Ok(match &items[..] {
            [Argument { name: None, passing: Passing::Value, .. }] => ExprForm::Parenthesized(items.remove(0).value),
            _ => ExprForm::Tuple(items),
        })
    }

    pub(super) fn declaration(&mut self) -> Parsed<Expr<'a>> {
        let start = self.start();
        let form = ExprForm::Declaration(self.ty()?, self.name()?);
        Ok(self.node(start, form))
    }

    pub(super) fn argument(&mut self) -> Parsed<Argument<'a>> {
        let name = (self.kind(0) == Kind::Identifier && self.peek(1) == ":").then(|| self.name()).transpose()?;
        self.at += usize::from(name.is_some());
        let passing = self.passing();
        let declares = passing == Passing::Out && self.after_declared_name().is_some();
        Ok(Argument { name, passing, value: if declares { self.declaration()? } else { self.expression()? } })
    }

    fn interpolated(&mut self) -> Parsed<ExprForm<'a>> {
        let (mut pieces, mut holes) = (vec![self.bump().text], Vec::new());
        while pieces.last().is_some_and(|piece| piece.ends_with('{')) {
            let value = self.expression()?;
            holes.push(Hole { value, alignment: self.eat(",").then(|| self.expression()).transpose()? });
            if self.kind(0) != Kind::Continuation {
                return Err(self.expected("the `}` of this interpolation"));
            }
            pieces.push(self.bump().text);
        }
        Ok(ExprForm::Interpolated { pieces, holes })
    }

    /// What follows `new`.
    fn creation(&mut self) -> Parsed<ExprForm<'a>> {
        if self.is("{") {
            return self.initializer().map(|_| ExprForm::Other("an anonymous type"));
        }
        if self.is("[") {
            let dimensions = self.dimensions()?;
            return Ok(match self.initializer()? {
                items if dimensions == 1 => {
                    ExprForm::NewArray { ty: None, sizes: Vec::new(), initializer: Some(items) }
                }
                rows => ExprForm::NewGrid(dimensions, rows),
            });
        }
        let is_target_typed = self.is("(") && self.after_group(self.at).is_none_or(|end| self.text_at(end) != "[");
        let (start, ty) = (self.start(), (!is_target_typed).then(|| self.ty()).transpose()?);
        match ty {
            Some(ty) if matches!(ty.form, TypeForm::Array { .. }) => {
                Ok(ExprForm::NewArray { ty: Some(ty), sizes: Vec::new(), initializer: Some(self.initializer()?) })
            }
            Some(mut ty) if self.eat("[") => {
                let sizes = self.list("]", Self::expression)?;
                ty = self.array_type(ty, sizes.len(), start)?;
                Ok(ExprForm::NewArray { ty: Some(ty), sizes, initializer: self.optional_initializer()? })
            }
            _ => {
                let arguments = if self.is("{") {
                    Vec::new()
                } else {
                    self.expect("(")?;
                    self.list(")", Self::argument)?
                };
                Ok(ExprForm::New { ty, arguments, initializer: self.optional_initializer()? })
            }
        }
    }

    fn optional_initializer(&mut self) -> Parsed<Option<Expr<'a>>> {
        self.is("{").then(|| self.initializer()).transpose()
    }

    pub(super) fn initializer(&mut self) -> Parsed<Expr<'a>> {
        let start = self.start();
        self.expect("{")?;
        let items = self.list("}", |parser| parser.nested(Self::initializer_item))?;
        Ok(self.node(start, ExprForm::Initializer(items)))
    }

    fn initializer_item(&mut self) -> Parsed<Expr<'a>> {
        let end = if self.is("[") { self.after_group(self.at) } else { Some(self.at + 1) };
        if !end.is_some_and(|end| self.text_at(end) == "=" && self.text_at(end + 1) == "{") {
            return self.initial_value();
        }
        let (start, target) = (self.start(), self.postfix()?);
        self.expect("=")?;
        let form = ExprForm::Assign(None, target, self.initializer()?);
        Ok(self.node(start, form))
    }
}
