//! Operators, by precedence.

use super::parser::{Parsed, Parser};
use super::tokens::Kind;
use super::{BinaryOperator, Body, Expr, ExprForm, Lambda, UnaryOperator};

impl<'a> Parser<'a> {
    pub(super) fn expression(&mut self) -> Parsed<Expr<'a>> {
        self.nested(Self::assignment)
    }

    /// What follows the `=` of a declaration.
    pub(super) fn initial_value(&mut self) -> Parsed<Expr<'a>> {
        if self.is("{") { self.initializer() } else { self.expression() }
    }

    /// The next operator and its number of tokens, joining `>` with what touches it.
    pub(super) fn operator(&self) -> (&'a str, usize) {
        if !self.is(">") {
            return (self.peek(0), 1);
        }
        let joined = |ahead: usize| {
            let touches = self.token_at(self.at + ahead).span.start == self.start() + ahead as u32;
            if touches { self.peek(ahead) } else { "" }
        };
        match (joined(1), joined(2), joined(3)) {
            (">", ">", "=") => (">>>=", 4),
            (">", ">", _) => (">>>", 3),
            (">", "=", _) => (">>=", 3),
            (">", _, _) => (">>", 2),
            ("=", _, _) => (">=", 2),
            _ => (">", 1),
        }
    }

    fn assignment(&mut self) -> Parsed<Expr<'a>> {
        let start = self.start();
        if let Some(form) = self.lambda_or_query()? {
            return Ok(self.node(start, form));
        }
        let left = self.binary(0)?;
        if self.eat("?") {
            let then = self.expression()?;
            self.expect(":")?;
            let form = ExprForm::Conditional(left, then, self.expression()?);
            return Ok(self.node(start, form));
        }
        let (text, length) = self.operator();
        let operator = match text.strip_suffix('=').filter(|_| self.kind(0) == Kind::Symbol) {
            Some("") => None,
            Some(operator) => BinaryOperator::written(operator),
            None => return Ok(left),
        };
        self.at += length;
        let form = ExprForm::Assign(operator, left, self.expression()?);
        Ok(self.node(start, form))
    }

    fn lambda_or_query(&mut self) -> Parsed<Option<ExprForm<'a>>> {
        if self.is("from")
            && self.skip_type(self.at + 1).is_some_and(|end| self.text_at(end) == "in" || self.text_at(end + 1) == "in")
        {
            return self.query().map(Some);
        }
        let mut at = self.at;
        while matches!(self.text_at(at), "async" | "static") && self.text_at(at + 1) != "=>" && at < self.at + 2 {
            at += 1;
        }
        let has_parentheses = self.text_at(at) == "(";
        let end = if self.token_at(at).kind == Kind::Identifier { Some(at + 1) } else { self.after_group(at) };
        if !end.is_some_and(|end| self.text_at(end) == "=>" && (has_parentheses || end == at + 1)) {
            return Ok(None);
        }
        let [is_async, is_static] = ["async", "static"].map(|word| (self.at..at).any(|it| self.text_at(it) == word));
        self.at = at + usize::from(has_parentheses);
        let parameters =
            if has_parentheses { self.list(")", Self::lambda_parameter)? } else { vec![self.lambda_parameter()?] };
        self.expect("=>")?;
        let body = if self.is("{") { Body::Block(self.block()?) } else { Body::Expression(self.expression()?) };
        let lambda = Lambda { parameters: Some(parameters), body, is_static };
        Ok(Some(if is_async { ExprForm::Other("`async`") } else { ExprForm::Lambda(lambda) }))
    }

    fn query(&mut self) -> Parsed<ExprForm<'a>> {
        let mut is_ordering = false;
        loop {
            let clause = self.peek(0);
            match clause {
                "from" | "join" => {
                    self.bump();
                    if self.peek(1) != "in" {
                        self.ty()?;
                    }
                    self.name()?;
                    self.expect("in")?;
                }
                "let" | "where" | "on" | "equals" | "orderby" | "select" | "group" | "by" | "into" => self.at += 1,
                "," if is_ordering => self.at += 1,
                _ => return Ok(ExprForm::Other("a query expression")),
            }
            is_ordering = matches!(clause, "orderby" | ",");
            self.expression()?;
            self.at += usize::from(matches!(self.peek(0), "ascending" | "descending"));
        }
    }

    /// Operators of this precedence or a tighter one.
    pub(super) fn binary(&mut self, loosest: u8) -> Parsed<Expr<'a>> {
        let start = self.start();
        let mut left = self.range()?;
        loop {
            let (text, length) = self.operator();
            let form = match text {
                ";" | ")" | "," | "]" => return Ok(left),
                "is" | "as" if loosest <= BinaryOperator::Less.precedence() => {
                    self.bump();
                    if text == "as" {
                        ExprForm::As(left, self.type_before(true)?)
                    } else {
                        ExprForm::Is(left, Box::new(self.pattern(BinaryOperator::ShiftLeft)?))
                    }
                }
                _ => {
                    let operator = BinaryOperator::written(text).filter(|operator| operator.precedence() >= loosest);
                    let Some(operator) = operator else { return Ok(left) };
                    self.at += length;
                    let tighter = operator.precedence() + u8::from(operator != BinaryOperator::Coalesce);
                    ExprForm::Binary(operator, left, self.nested(|parser| parser.binary(tighter))?)
                }
            };
            left = self.node(start, form);
            self.grow()?;
        }
    }

    /// `..`, `switch` and `with`, which bind between the unary and the binary operators.
    fn range(&mut self) -> Parsed<Expr<'a>> {
        let start = self.start();
        let mut value = if self.is("..") { self.range_from(start, None)? } else { self.unary()? };
        loop {
            value = match (self.peek(0), self.peek(1)) {
                ("..", _) => self.range_from(start, Some(value))?,
                ("switch", "{") => {
                    self.at += 2;
                    let arms = self.list("}", |parser| {
                        let label = parser.nested(Self::case_label)?;
                        parser.expect("=>")?;
                        Ok((label, parser.expression()?))
                    })?;
                    self.node(start, ExprForm::Switch(value, arms))
                }
                ("with", "{") => {
                    self.bump();
                    let form = ExprForm::With(value, self.initializer()?);
                    self.node(start, form)
                }
                _ => return Ok(value),
            };
            self.grow()?;
        }
    }

    fn range_from(&mut self, start: u32, from: Option<Expr<'a>>) -> Parsed<Expr<'a>> {
        self.bump();
        let to = self.starts_expression(0).then(|| self.operand()).transpose()?;
        Ok(self.node(start, ExprForm::Range(from, to)))
    }

    fn operand(&mut self) -> Parsed<Expr<'a>> {
        self.nested(Self::unary)
    }

    fn unary(&mut self) -> Parsed<Expr<'a>> {
        let (start, text) = (self.start(), self.peek(0));
        let is_await =
            text == "await" && self.starts_expression(1) && (self.kind(1) != Kind::Symbol || self.peek(1) == "(");
        if text == "(" && self.starts_cast() {
            self.bump();
            let ty = self.ty()?;
            self.expect(")")?;
            let form = ExprForm::Cast(ty, self.operand()?);
            return Ok(self.node(start, form));
        }
        if !is_await && !matches!(text, "+" | "-" | "!" | "~" | "^" | "++" | "--" | "&" | "*" | "ref" | "throw") {
            return self.postfix();
        }
        self.bump();
        let target = if text == "throw" { self.expression()? } else { self.operand()? };
        let form = match text {
            "+" => ExprForm::Unary(UnaryOperator::Plus, target),
            "-" => ExprForm::Unary(UnaryOperator::Minus, target),
            "!" => ExprForm::Unary(UnaryOperator::Not, target),
            "~" => ExprForm::Unary(UnaryOperator::Complement, target),
            "^" => ExprForm::Unary(UnaryOperator::FromEnd, target),
            "++" => ExprForm::Step { operator: BinaryOperator::Add, is_prefix: true, target },
            "--" => ExprForm::Step { operator: BinaryOperator::Subtract, is_prefix: true, target },
            "ref" => ExprForm::Other("a `ref` local or result"),
            "throw" => ExprForm::Other("`throw`"),
            "await" => ExprForm::Other("`await`"),
            _ => ExprForm::Other("a pointer"),
        };
        Ok(self.node(start, form))
    }

    /// C#'s rule: `(x)` is a cast if `x` can only be a type, or if what follows cannot continue an expression.
    pub(super) fn starts_cast(&self) -> bool {
        let Some(end) = self.skip_type(self.at + 1).filter(|end| self.text_at(*end) == ")") else { return false };
        let next = self.token_at(end + 1);
        let only_type = self.kind(1) == Kind::TypeKeyword || matches!(self.text_at(end - 1), "]" | "?" | "*");
        only_type
            || match next.kind {
                Kind::Identifier => !(next.text == "with" && self.text_at(end + 2) == "{"),
                Kind::Keyword => !matches!(next.text, "as" | "is" | "switch" | "in"),
                Kind::Symbol => {
                    next.text == "!" && self.starts_expression(end + 2 - self.at) || matches!(next.text, "~" | "(")
                }
                Kind::TypeKeyword | Kind::Number | Kind::Text => true,
                Kind::Continuation | Kind::End => false,
            }
    }

    pub(super) fn starts_expression(&self, ahead: usize) -> bool {
        match self.kind(ahead) {
            Kind::Identifier | Kind::TypeKeyword | Kind::Number | Kind::Text => true,
            Kind::Keyword => !matches!(self.peek(ahead), "is" | "as" | "switch" | "in" | "else"),
            Kind::Symbol => matches!(self.peek(ahead), "(" | "[" | "+" | "-" | "!" | "~" | "^" | "++" | "--"),
            Kind::Continuation | Kind::End => false,
        }
    }
}
