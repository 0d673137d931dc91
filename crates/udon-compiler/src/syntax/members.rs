//! The members of a type.

use super::parser::{Parsed, Parser};
use super::tokens::Kind;
use super::{
    Accessor, BinaryOperator, Body, Chain, Expr, ExprForm, Field, Header, Member, Method, MethodKind, Modifiers, Name,
    Parameter, Passing, Property, TypeForm, TypeSyntax,
};

impl<'a> Parser<'a> {
    pub(super) fn member(&mut self, owner: Name<'a>) -> Parsed<Member<'a>> {
        let header = self.header()?;
        if let Some(kind) = self.type_kind() {
            return self.type_declaration(header, kind).map(Member::Type);
        }
        let is_finalizer = self.eat("~");
        if is_finalizer || self.kind(0) == Kind::Identifier && self.peek(1) == "(" {
            let name = self.name()?;
            if name.text != owner.text {
                return Err(self.error(name.span, "a method needs a return type"));
            }
            let returns = TypeSyntax { form: TypeForm::Keyword("void"), span: name.span };
            let kind = if is_finalizer { MethodKind::Finalizer } else { MethodKind::Constructor };
            return self.method(header, kind, returns, name).map(Member::Method);
        }
        if matches!(self.peek(0), "implicit" | "explicit") {
            let token = self.bump();
            self.expect("operator")?;
            let name =
                Name { text: if token.text == "implicit" { "op_Implicit" } else { "op_Explicit" }, span: token.span };
            let returns = self.ty()?;
            return self.method(header, MethodKind::Operator, returns, name).map(Member::Method);
        }
        let is_event = self.eat("event");
        let header = Header {
            modifiers: header.modifiers | if is_event { Modifiers::EVENT } else { Modifiers::default() },
            ..header
        };
        let ty = self.ty()?;
        let interface = self.implemented_interface()?;
        let kind = if interface.is_some() { MethodKind::ExplicitImplementation } else { MethodKind::Ordinary };
        if self.eat("operator") {
            return self.operator_declaration(header, ty).map(Member::Method);
        }
        let is_indexer = self.is("this");
        let name = if is_indexer { Name { text: "this[]", span: self.bump().span } } else { self.name()? };
        if matches!(self.peek(0), "(" | "<") {
            return self.method(header, kind, ty, name).map(|method| Member::Method(Method { interface, ..method }));
        }
        if is_indexer || matches!(self.peek(0), "{" | "=>") {
            let parameters = if is_indexer && self.eat("[") { self.list("]", Self::parameter)? } else { Vec::new() };
            let accessors = self.accessors(name)?;
            let value = self.declarator_named(name)?.value;
            if value.is_some() {
                self.semicolon()?;
            }
            let property = Property { header, ty, name, interface, parameters, accessors, value };
            let property = if is_event { super::events::with_accessors(property) } else { Some(property) };
            return property
                .map(Member::Property)
                .ok_or_else(|| self.error(name.span, "an event has an `add` and a `remove`"));
        }
        if self.is("[") && header.modifiers.has(Modifiers(1 << 15)) {
            // The size of a `fixed` buffer.
            self.at = self.after_group(self.at).unwrap_or(self.at);
        }
        let mut variables = vec![self.declarator_named(name)?];
        while self.eat(",") {
            variables.push(self.declarator()?);
        }
        self.semicolon()?;
        let field = Field { header, ty, variables };
        Ok(if is_event { Member::Event(field) } else { Member::Field(field) })
    }

    /// What stands before the last `.` of a member's name.
    fn implemented_interface(&mut self) -> Parsed<Option<TypeSyntax<'a>>> {
        let (start, is_global, mut path) = (self.start(), self.is("global") && self.peek(1) == "::", Vec::new());
        self.at += if is_global { 2 } else { 0 };
        let mut span = self.since(start);
        while self.kind(0) == Kind::Identifier {
            let end = self.skip_type_arguments(self.at + 1).unwrap_or(self.at + 1);
            if !matches!(self.text_at(end), "." | "::") {
                break;
            }
            path.push(self.segment(true)?);
            span = self.since(start);
            self.bump();
        }
        Ok((!path.is_empty()).then_some(TypeSyntax { form: TypeForm::Named { is_global, path }, span }))
    }

    /// From the `(` on.
    pub(super) fn chain(&mut self, is_base: bool) -> Parsed<Chain<'a>> {
        let start = self.start();
        self.expect("(")?;
        Ok(Chain { is_base, arguments: self.list(")", Self::argument)?, span: self.since(start) })
    }

    fn operator_declaration(&mut self, header: Header<'a>, returns: TypeSyntax<'a>) -> Parsed<Method<'a>> {
        self.eat("checked");
        let (start, (text, length)) = (self.start(), self.operator());
        self.at += length * usize::from(self.kind(0) != Kind::End);
        let name = Name { text, span: self.since(start) };
        let mut method = self.method(header, MethodKind::Operator, returns, name)?;
        method.name.text = match (text, method.parameters.len()) {
            ("+", 1) => "op_UnaryPlus",
            ("-", 1) => "op_UnaryNegation",
            ("!", 1) => "op_LogicalNot",
            ("~", 1) => "op_OnesComplement",
            ("++", 1) => "op_Increment",
            ("--", 1) => "op_Decrement",
            ("true", 1) => "op_True",
            ("false", 1) => "op_False",
            _ => BinaryOperator::written(text)
                .map(BinaryOperator::method_name)
                .filter(|name| !name.is_empty())
                .ok_or_else(|| self.error(name.span, "this operator cannot be declared"))?,
        };
        Ok(method)
    }

    /// From the type parameters on.
    pub(super) fn method(
        &mut self,
        header: Header<'a>,
        kind: MethodKind,
        returns: TypeSyntax<'a>,
        name: Name<'a>,
    ) -> Parsed<Method<'a>> {
        let mut type_parameters = self.type_parameters()?;
        self.expect("(")?;
        let parameters = self.list(")", Self::parameter)?;
        let mut chain = None;
        if kind == MethodKind::Constructor && self.eat(":") {
            let is_base = self.eat("base");
            if !is_base && !self.eat("this") {
                return Err(self.expected("`base` or `this`"));
            }
            chain = Some(self.chain(is_base)?);
        }
        self.constraints(&mut type_parameters)?;
        Ok(Method {
            header,
            kind,
            returns,
            name,
            type_parameters,
            parameters,
            interface: None,
            chain,
            body: self.body()?,
        })
    }

    fn body(&mut self) -> Parsed<Option<Body<'a>>> {
        if self.is("{") {
            return Ok(Some(Body::Block(self.block()?)));
        }
        let value = self.eat("=>").then(|| self.expression()).transpose()?;
        if value.is_none() && !self.is(";") {
            return Err(self.expected("`{`"));
        }
        self.semicolon().map(|()| value.map(Body::Expression))
    }

    fn accessors(&mut self, property: Name<'a>) -> Parsed<Vec<Accessor<'a>>> {
        if self.is("=>") {
            let name = Name { text: "get", span: property.span };
            return Ok(vec![Accessor { header: Header::default(), name, body: self.body()? }]);
        }
        self.expect("{")?;
        let mut accessors: Vec<Accessor> = Vec::new();
        while accessors.is_empty() || !self.eat("}") {
            let header = self.header()?;
            let is_repeat = accessors.iter().any(|accessor| self.is(accessor.name.text));
            if is_repeat || !matches!(self.peek(0), "get" | "set" | "init" | "add" | "remove") {
                return Err(self.expected("one `get` or one `set`"));
            }
            accessors.push(Accessor { header, name: self.name()?, body: self.body()? });
        }
        Ok(accessors)
    }

    pub(super) fn passing(&mut self) -> Passing {
        let passing = match self.peek(0) {
            "ref" => Passing::Ref,
            "out" => Passing::Out,
            "in" => Passing::In,
            _ => return Passing::Value,
        };
        self.bump();
        if self.eat("readonly") { Passing::In } else { passing }
    }

    pub(super) fn parameter(&mut self) -> Parsed<Parameter<'a>> {
        let parameter = self.lambda_parameter()?;
        if parameter.ty.is_none() {
            return Err(self.error(parameter.name.span, "a parameter needs a type and a name"));
        }
        Ok(parameter)
    }

    pub(super) fn lambda_parameter(&mut self) -> Parsed<Parameter<'a>> {
        let asks_caller = self.attributes()?.iter().any(|attribute| attribute.name.text.starts_with("Caller"));
        let mut is_this = self.eat("this");
        let is_params = self.eat("params");
        self.at += usize::from(self.is("scoped") && !matches!(self.peek(2), "," | ")" | "="));
        let passing = self.passing();
        is_this |= self.eat("this");
        let is_bare = self.kind(0) == Kind::Identifier && matches!(self.peek(1), "," | ")" | "=>");
        let ty = (!is_bare).then(|| self.ty()).transpose()?;
        let super::Declarator { name, value } = self.declarator()?;
        let refuse = |span| Expr { form: Box::new(ExprForm::Other("a caller-information attribute")), span };
        let value = value.map(|value| if asks_caller { refuse(value.span) } else { value });
        Ok(Parameter { passing, is_this, is_params, ty, name, default: value })
    }
}
