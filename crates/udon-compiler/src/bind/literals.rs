//! Numbers, characters and strings as they are written.

use rust_decimal::Decimal;

use super::{Binder, Constant, Kind, Node};
use crate::rules;
use crate::symbols::Type;
use crate::syntax::{Hole, Span};

const OPEN: u16 = b'{' as u16;
const CLOSE: u16 = b'}' as u16;

impl<'a> Binder<'_, 'a> {
    pub(super) fn number(&mut self, written: &str, span: Span) -> Node<'a> {
        match number(&written.replace('_', "").to_ascii_lowercase()).filter(|_| !written.ends_with('_')) {
            Some((value, ty)) => Node::literal(value, ty, span),
            None => {
                self.error(&rules::CONSTANT, span, format!("`{written}` is not a number, or is too large for its type"))
            }
        }
    }

    pub(super) fn text(&mut self, written: &str, span: Span) -> Node<'a> {
        if written.starts_with("\"\"\"") {
            return self.unsupported(span, "a raw string");
        }
        let is_verbatim = written.starts_with('@');
        let inside = written.get(1 + usize::from(is_verbatim)..written.len().saturating_sub(1));
        match inside.and_then(|inside| unescape(inside, is_verbatim)) {
            Some(units) if !written.starts_with('\'') => {
                Node::literal(Constant::String(units.into()), Type::STRING, span)
            }
            Some(units) if units.len() == 1 => Node::literal(Constant::Integer(units[0].into()), Type::CHAR, span),
            Some(_) => self.error(&rules::SYNTAX, span, "Syntax error: a `char` holds exactly one character"),
            None => self.bad_text(span),
        }
    }

    fn bad_text(&mut self, span: Span) -> Node<'a> {
        self.error(&rules::SYNTAX, span, "Syntax error: this text has an unknown `\\` escape or a lone `}`")
    }

    /// It becomes a format for `string.Format`.
    pub(super) fn interpolated(&mut self, pieces: &[&str], holes: &'a [Hole<'a>], span: Span) -> Node<'a> {
        let (prefix, first) = pieces[0].split_once('"').unwrap_or_default();
        let is_verbatim = prefix.contains('@');
        if !is_verbatim && first.starts_with("\"\"") {
            return self.unsupported(span, "a raw string");
        }
        let Some(mut format) = piece(first, is_verbatim, !holes.is_empty()) else { return self.bad_text(span) };
        let mut items = Vec::new();
        for (index, (hole, after)) in holes.iter().zip(&pieces[1..]).enumerate() {
            let (style, after) = after.split_once('}').unwrap_or_default();
            let item = self.value(&hole.value);
            let mut item = if item.ty.is_proper() { item } else { self.implicit(item, Type::OBJECT) };
            let mut style = style;
            if let Some(underlying) = self.world.underlying(item.ty).filter(|_| self.world.is_user_enum(item.ty)) {
                item = match std::mem::take(&mut style) {
                    "" | ":G" | ":g" => item,
                    ":D" | ":d" => self.standard(item, underlying),
                    _ => self.unsupported(item.span, "this format for your own enum"),
                };
            }
            items.push(item);
            let width = hole.alignment.as_ref().and_then(|width| self.constant_of(width, Type::INT)?.integer());
            format.extend(
                format!("{{{index}{}", width.map(|width| format!(",{width}")).unwrap_or_default()).encode_utf16(),
            );
            let Some((style, after)) = unescape(style, is_verbatim).zip(piece(after, is_verbatim, true)) else {
                return self.bad_text(span);
            };
            format.extend(style.into_iter().chain([CLOSE]).chain(after));
        }
        let format = Constant::String(format.into());
        let kind = if holes.is_empty() { Kind::Constant(format) } else { Kind::Format(format, items) };
        self.with_text_effects(Node::new(kind, Type::STRING, span))
    }
}

/// The text of a piece, which ends with the `{` or the quote that closes it.
fn piece(written: &str, is_verbatim: bool, is_format: bool) -> Option<Vec<u16>> {
    let inside = written.get(..written.len().checked_sub(1)?).filter(|it| !it.replace("}}", "").contains('}'))?;
    let units = unescape(&inside.replace("{{", "{").replace("}}", "}"), is_verbatim)?;
    let copies = |unit| 1 + usize::from(is_format && matches!(unit, OPEN | CLOSE));
    Some(units.into_iter().flat_map(|unit| std::iter::repeat_n(unit, copies(unit))).collect())
}

fn unescape(mut text: &str, is_verbatim: bool) -> Option<Vec<u16>> {
    if is_verbatim {
        return Some(text.replace("\"\"", "\"").encode_utf16().collect());
    }
    let mut units = Vec::with_capacity(text.len());
    while let Some((plain, rest)) = text.split_once('\\') {
        units.extend(plain.encode_utf16());
        let (letter, rest) = rest.split_at_checked(1)?;
        let digits = match letter {
            "u" => 4,
            "U" => 8,
            "x" => rest.bytes().take(4).take_while(u8::is_ascii_hexdigit).count(),
            _ => 0,
        };
        let (number, rest) = rest.split_at_checked(digits).filter(|(number, _)| !number.starts_with('+'))?;
        let code = match "0abtnvfr\"'\\".find(letter) {
            Some(index) => [0, 7, 8, 9, 10, 11, 12, 13, 34, 39, 92][index],
            None => u32::from_str_radix(number, 16).ok()?,
        };
        match u16::try_from(code) {
            Ok(unit) => units.push(unit),
            Err(_) => units.extend_from_slice(char::from_u32(code)?.encode_utf16(&mut [0; 2])),
        }
        text = rest;
    }
    units.extend(text.encode_utf16());
    Some(units)
}

fn number(text: &str) -> Option<(Constant, Type)> {
    let (radix, text) = match text.split_at_checked(2) {
        Some(("0x", rest)) => (16, rest),
        Some(("0b", rest)) => (2, rest),
        _ => (10, text),
    };
    if radix == 10 && text.contains(['.', 'e', 'f', 'd', 'm']) {
        if let Some(digits) = text.strip_suffix('f') {
            return Some((digits.parse::<f32>().ok().filter(|it| it.is_finite())?.into(), Type::FLOAT));
        }
        if let Some(digits) = text.strip_suffix('m') {
            let value = if digits.contains('e') { Decimal::from_scientific(digits) } else { digits.parse() };
            return Some((value.ok()?.into(), Type::DECIMAL));
        }
        let value = text.strip_suffix('d').unwrap_or(text).parse::<f64>().ok().filter(|it| it.is_finite())?;
        return Some((value.into(), Type::DOUBLE));
    }
    let digits = text.trim_end_matches(['u', 'l']);
    let types: &[Type] = match &text[digits.len()..] {
        "" => &[Type::INT, Type::UINT, Type::LONG, Type::ULONG],
        "u" => &[Type::UINT, Type::ULONG],
        "l" => &[Type::LONG, Type::ULONG],
        "ul" | "lu" => &[Type::ULONG],
        _ => return None,
    };
    let value = i128::from(u64::from_str_radix(digits, radix).ok()?);
    Some((Constant::Integer(value), *types.iter().find(|ty| ty.holds(value))?))
}
