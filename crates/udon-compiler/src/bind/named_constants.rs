//! The values of `const` fields, enum members and omitted arguments.

use scenewright_udon_api as api;

use super::{Binder, Constant, Kind, Node};
use crate::diagnostic::Problem;
use crate::limits::MAX_DEPTH;
use crate::rules;
use crate::symbols::{Form, MemberId, Type, World};
use crate::syntax::{Expr, Span};

/// The first error, if it has no value. A syntax error is not repeated here.
pub(crate) type Evaluated = Result<Constant, Option<Problem>>;

impl World<'_> {
    pub fn constant(&self, id: MemberId) -> Evaluated {
        Binder::new(self, self[id].context(), None).evaluate(id)
    }
}

impl<'a> Binder<'_, 'a> {
    pub(super) fn named_constant(&mut self, id: MemberId, span: Span) -> Node<'a> {
        let class = self.world[id].class;
        let is_in_own_enum = self.context.class == Some(class) && matches!(self.world[id].form, Form::EnumValue { .. });
        let ty = if is_in_own_enum { self.world[class].base } else { self.world.signature(id).result };
        match self.evaluate(id) {
            Ok(value) => Node::literal(value, ty, span),
            Err(problem) => {
                self.problems.extend(problem);
                Node::error(span)
            }
        }
    }

    /// Two threads may both work one out. Waiting for the other could deadlock on a circular definition.
    fn evaluate(&mut self, id: MemberId) -> Evaluated {
        let member = &self.world[id];
        if let Some(known) = member.constant.get() {
            return known.clone();
        }
        if self.waiting.contains(&id) {
            return Err(Some(Problem::new(
                &rules::CONSTANT,
                member.site,
                format!("`{}` is defined by itself", member.name),
            )));
        }
        if self.depth > 3 * MAX_DEPTH {
            return Err(Some(Problem::new(
                &rules::TOO_LARGE,
                member.site,
                "Too many constants are defined by one another",
            )));
        }
        let mut binder = Binder::new(self.world, member.context(), Some(id));
        (binder.waiting, binder.depth) = (std::mem::take(&mut self.waiting), self.depth + 1);
        binder.waiting.push(id);
        let value = binder.definition(id);
        binder.waiting.pop();
        self.waiting = binder.waiting;
        member.constant.get_or_init(|| value.ok_or(binder.problems.into_iter().next())).clone()
    }

    fn definition(&mut self, id: MemberId) -> Option<Constant> {
        let (member, signature) = (&self.world[id], self.world.signature(id));
        let (span, underlying) = (member.site.span, self.world[member.class].base);
        self.problems.extend_from_slice(&signature.problems);
        match member.form {
            Form::Field { value: Some(value), .. } => self.constant_of(value, signature.result),
            Form::EnumValue { value: Some(value), .. } => self.constant_of(value, underlying),
            Form::EnumValue { anchor, offset, .. } => {
                let value =
                    anchor.map_or(Some(0), |anchor| self.named_constant(anchor, span).integer())? + i128::from(offset);
                if !underlying.holds(value) {
                    self.error(&rules::CONSTANT, span, format!("`{}` is out of its enum's range", member.name));
                    return None;
                }
                Some(Constant::Integer(value))
            }
            _ => self.error(&rules::CONSTANT, span, "A `const` needs a value").constant().cloned(),
        }
    }

    pub(super) fn constant_of(&mut self, expr: &'a Expr<'a>, ty: Type) -> Option<Constant> {
        let node = self.converted(expr, ty);
        if node.constant().is_none() && !node.is_error() {
            self.error(&rules::CONSTANT, expr.span, "This must be a constant");
        }
        node.constant().cloned()
    }

    pub(super) fn default_of(&self, ty: Type, span: Span) -> Node<'a> {
        let number = self.world.underlying(ty).unwrap_or(ty);
        let kind = match ty {
            Type::ERROR => Kind::Error,
            Type::BOOL => Kind::Constant(Constant::Bool(false)),
            _ if number.is_numeric() => {
                Constant::Integer(0).convert(number, false).map_or(Kind::Default, Kind::Constant)
            }
            _ if self.is_reference(ty) => Kind::Constant(Constant::Null),
            _ => Kind::Default,
        };
        Node::new(kind, ty, span)
    }

    pub(super) fn api_constant(&mut self, value: &api::Constant, ty: Type, span: Span) -> Node<'a> {
        let (value, own) = match value {
            api::Constant::Default => return self.default_of(ty, span),
            api::Constant::Bool(value) => (Constant::Bool(*value), Type::BOOL),
            api::Constant::Integer(value) if ty.is_integer() || self.world.underlying(ty).is_some() => {
                (Constant::Integer(*value), ty)
            }
            api::Constant::Integer(value) => (Constant::Integer(*value), Type::INT),
            api::Constant::Float(value) => ((*value).into(), Type::FLOAT),
            api::Constant::Double(value) => ((*value).into(), Type::DOUBLE),
            api::Constant::Decimal(digits) => {
                (digits.parse::<rust_decimal::Decimal>().unwrap_or_default().into(), Type::DECIMAL)
            }
            api::Constant::String(text) => (text.as_str().into(), Type::STRING),
        };
        self.standard(Node::literal(value, own, span), ty)
    }

    /// What a call passes for a parameter of a source method that it leaves out. `ty` is the parameter's, in the call.
    pub(super) fn omitted_argument(&mut self, method: MemberId, index: usize, ty: Type, span: Span) -> Node<'a> {
        let parameters = match self.world[method].form {
            Form::Method(syntax) => &syntax.parameters[..],
            Form::Property { syntax, .. } => &syntax.parameters[..],
            _ => &[],
        };
        // A default that holds a call is no constant, and is reported without looking further.
        let Some(value) = parameters.get(index).and_then(|it| it.default.as_ref()).filter(|_| !self.is_default) else {
            return self.default_of(ty, span);
        };
        let mut binder = Binder::new(self.world, self.world[method].context(), None);
        (binder.is_default, binder.waiting, binder.depth) = (true, self.waiting.clone(), self.depth);
        let node = binder.converted(value, self.world.signature(method).parameters[index].ty);
        let node = match node.kind {
            Kind::Constant(value) => Node::literal(value, ty, span),
            Kind::Default => self.default_of(ty, span),
            Kind::Error => Node::error(span),
            _ if self.is_fixed(&node) => node,
            _ => binder.error(&rules::CONSTANT, value.span, "A parameter's default must be a constant"),
        };
        self.problems.append(&mut binder.problems);
        node
    }
}
