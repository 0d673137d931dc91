//! Files, namespaces and types.

use super::parser::{Parsed, Parser};
use super::tokens::Kind;
use super::{
    Argument, Attribute, Declarator, Header, Member, Modifiers, Name, Namespace, Passing, TypeDeclaration, TypeForm,
    TypeKind, TypeParameter, TypeSyntax, Using,
};

impl<'a> Parser<'a> {
    pub(super) fn unit(&mut self) -> Namespace<'a> {
        let mut unit = Namespace::default();
        self.namespace_members(&mut unit);
        while self.kind(0) != Kind::End {
            if self.problems.is_empty() {
                self.expected("a declaration");
            }
            self.bump();
            self.namespace_members(&mut unit);
        }
        unit
    }

    fn namespace_members(&mut self, namespace: &mut Namespace<'a>) {
        let mut after_error = false;
        while !self.is("}") && self.kind(0) != Kind::End {
            let (first, known) = (self.at, self.problems.len());
            let failed = self.nested(|parser| parser.namespace_member(namespace)).is_err();
            if failed {
                // One `}` too many puts all the later members of a class here.
                self.problems.truncate(if after_error { known } else { usize::MAX });
                self.recover(first);
            }
            after_error = failed;
        }
    }

    fn namespace_member(&mut self, namespace: &mut Namespace<'a>) -> Parsed<()> {
        match (self.peek(0), self.peek(1)) {
            ("using", _) | ("global", "using") => {
                if !namespace.types.is_empty() || !namespace.namespaces.is_empty() {
                    self.error(self.token_at(self.at).span, "a `using` must come before the declarations");
                }
                namespace.usings.push(self.using()?);
            }
            ("extern", "alias") => {
                self.at += 2;
                self.name()?;
                self.semicolon()?;
            }
            ("namespace", _) => {
                let mut inner = Namespace::default();
                while inner.path.is_empty() || self.is(".") {
                    self.bump();
                    inner.path.push(self.name()?);
                    self.grow()?;
                }
                if self.is(";") {
                    self.note_newer("In C# 9 a namespace needs braces");
                }
                let has_braces = !self.eat(";");
                if has_braces {
                    self.expect("{")?;
                }
                self.namespace_members(&mut inner);
                namespace.namespaces.push(inner);
                if has_braces {
                    self.close_brace();
                }
            }
            ("[", "assembly" | "module") if self.peek(2) == ":" => self.attribute_list(&mut Vec::new())?,
            (";", _) => self.at += 1,
            _ => {
                let header = self.header()?;
                let kind = self.type_kind().ok_or_else(|| self.expected("a class, an enum or a namespace"))?;
                namespace.types.push(self.type_declaration(header, kind)?);
            }
        }
        Ok(())
    }

    /// After another error, a `}` that is missing at the end of the file is only an echo of it.
    pub(super) fn close_brace(&mut self) {
        if !self.eat("}") && (self.problems.is_empty() || self.kind(0) != Kind::End) {
            self.expected("`}`");
        }
    }

    fn using(&mut self) -> Parsed<Using<'a>> {
        if self.is("global") {
            self.note_newer("C# 9 has no `global using`. Put a `using` in each file");
        }
        let is_global = self.eat("global");
        self.bump();
        let is_static = self.eat("static");
        let alias = (self.peek(1) == "=").then(|| self.name()).transpose()?;
        self.eat("=");
        let target = self.ty()?;
        self.semicolon().map(|()| Using { is_global, is_static, alias, target })
    }

    pub(super) fn attributes(&mut self) -> Parsed<Vec<Attribute<'a>>> {
        let mut attributes = Vec::new();
        while self.is("[") {
            self.attribute_list(&mut attributes)?;
        }
        Ok(attributes)
    }

    fn attribute_list(&mut self, attributes: &mut Vec<Attribute<'a>>) -> Parsed<()> {
        self.bump();
        let target = (self.peek(1) == ":").then(|| self.peek(0));
        self.at += if target.is_some() { 2 } else { 0 };
        attributes.extend(self.list("]", |parser| {
            let mut name = parser.segment(true)?.name;
            while parser.eat(".") || parser.eat("::") {
                name = parser.segment(true)?.name;
            }
            name.text = name.text.strip_suffix("Attribute").unwrap_or(name.text);
            let arguments = if parser.eat("(") { parser.list(")", Self::attribute_argument)? } else { Vec::new() };
            Ok(Attribute { target, name, arguments })
        })?);
        Ok(())
    }

    fn attribute_argument(&mut self) -> Parsed<Argument<'a>> {
        if self.peek(1) != "=" {
            return self.argument();
        }
        let name = Some(self.name()?);
        self.bump();
        Ok(Argument { name, passing: Passing::Value, value: self.expression()? })
    }

    pub(super) fn header(&mut self) -> Parsed<Header<'a>> {
        let mut header = Header { attributes: self.attributes()?, modifiers: Modifiers::default() };
        loop {
            if self.is("ref") && matches!(self.peek(1), "struct" | "partial") {
                self.bump();
            }
            let Some(bit) = Modifiers::WORDS.iter().position(|word| self.is(word)) else { return Ok(header) };
            // `async`, `file` and the like are also names of types.
            let is_type = self.kind(0) == Kind::Identifier
                && self
                    .skip_type(self.at)
                    .is_some_and(|end| matches!(self.text_at(end + 1), ";" | "=" | "," | "(" | "{"));
            if is_type && self.kind(1) != Kind::Keyword {
                return Ok(header);
            }
            let token = self.bump();
            if header.modifiers.has(Modifiers(1 << bit)) {
                self.error(token.span, &format!("`{}` is given twice", token.text));
            }
            header.modifiers.0 |= 1 << bit;
        }
    }

    /// Takes the keywords that start a type's declaration, if they are next.
    pub(super) fn type_kind(&mut self) -> Option<TypeKind> {
        let (kind, length) = match (self.peek(0), self.peek(1)) {
            ("class", _) => (TypeKind::Class, 1),
            ("struct", _) => (TypeKind::Struct, 1),
            ("interface", _) => (TypeKind::Interface, 1),
            ("enum", _) => (TypeKind::Enum, 1),
            ("delegate", next) if next != "*" => (TypeKind::Delegate, 1),
            ("record", "class") => {
                self.note_newer("In C# 9 it is `record`, with no `class`");
                (TypeKind::Class, 2)
            }
            ("record", "struct") => (TypeKind::Struct, 2),
            ("record", _) if self.kind(1) == Kind::Identifier && self.peek(2) != "=" => (TypeKind::Class, 1),
            _ => return None,
        };
        self.at += length;
        Some(kind)
    }

    pub(super) fn type_declaration(&mut self, header: Header<'a>, kind: TypeKind) -> Parsed<TypeDeclaration<'a>> {
        let is_record = (1..=2).any(|back| self.at.checked_sub(back).is_some_and(|at| self.text_at(at) == "record"));
        let returns = (kind == TypeKind::Delegate).then(|| self.ty()).transpose()?;
        let name = self.name()?;
        let mut type_parameters = self.type_parameters()?;
        let has_parameters = self.eat("(");
        let mut parameters = if has_parameters { self.list(")", Self::parameter)? } else { Vec::new() };
        let (mut bases, mut chain) = (Vec::new(), None);
        while self.eat(if bases.is_empty() { ":" } else { "," }) {
            bases.push(self.ty()?);
            if self.is("(") {
                chain = Some(self.chain(true)?);
            }
        }
        self.constraints(&mut type_parameters)?;
        let positional = if is_record && has_parameters {
            let is_mutable = kind == TypeKind::Struct && !header.modifiers.has(Modifiers::READONLY);
            super::records::positional(name, std::mem::take(&mut parameters), chain, is_mutable)
        } else {
            if let Some(chain) = chain.filter(|_| !has_parameters) {
                self.error(chain.span, "only a type with parameters passes arguments to its base");
            }
            Vec::new()
        };
        let (members, is_damaged) = (Vec::new(), false);
        let mut ty = TypeDeclaration {
            header,
            kind,
            is_record,
            name,
            type_parameters,
            parameters,
            bases,
            members,
            positional,
            is_damaged,
        };
        if let Some(returns) = returns {
            ty.members.push(Member::Method(super::Method {
                header: Header { modifiers: Modifiers::PUBLIC | Modifiers::EXTERN, ..Header::default() },
                kind: super::MethodKind::Ordinary,
                returns,
                name: Name { text: "Invoke", ..name },
                type_parameters: Vec::new(),
                parameters: std::mem::take(&mut ty.parameters),
                interface: None,
                chain: None,
                body: None,
            }));
            return self.semicolon().map(|()| ty);
        }
        if self.eat(";") {
            return Ok(ty);
        }
        self.expect("{")?;
        if kind == TypeKind::Enum {
            let end = self.after_group(self.at - 1);
            let values = self.list("}", |parser| {
                parser.attributes()?;
                parser.declarator().map(Member::EnumValue)
            });
            ty.is_damaged = values.is_err();
            ty.members = values.unwrap_or_default();
            self.at = end.unwrap_or(self.at).max(self.at);
        } else {
            self.members(&mut ty);
        }
        self.eat(";");
        Ok(ty)
    }

    fn members(&mut self, ty: &mut TypeDeclaration<'a>) {
        while !self.is("}") && self.kind(0) != Kind::End {
            let first = self.at;
            match self.nested(|parser| parser.member(ty.name)) {
                Ok(member) => ty.members.push(super::events::settle(member, ty)),
                Err(_) => {
                    ty.is_damaged = true;
                    self.recover(first);
                }
            }
        }
        self.close_brace();
        // A brace too many or too few moves members out of the class.
        ty.is_damaged |= self.has_odd_braces;
    }

    pub(super) fn declarator(&mut self) -> Parsed<Declarator<'a>> {
        let name = self.name()?;
        self.declarator_named(name)
    }

    pub(super) fn declarator_named(&mut self, name: Name<'a>) -> Parsed<Declarator<'a>> {
        Ok(Declarator { name, value: self.eat("=").then(|| self.initial_value()).transpose()? })
    }

    pub(super) fn type_parameters(&mut self) -> Parsed<Vec<TypeParameter<'a>>> {
        if !self.eat("<") {
            return Ok(Vec::new());
        }
        self.list(">", |parser| {
            parser.attributes()?;
            let variance = if parser.is("ref") { Passing::Value } else { parser.passing() };
            Ok(TypeParameter { name: parser.name()?, variance, constraints: Vec::new() })
        })
    }

    pub(super) fn constraints(&mut self, parameters: &mut [TypeParameter<'a>]) -> Parsed<()> {
        while self.eat("where") {
            let name = self.name()?;
            let parameter = parameters.iter_mut().find(|parameter| parameter.name.text == name.text);
            let parameter = parameter.ok_or_else(|| self.error(name.span, "`where` must name a type parameter"))?;
            self.expect(":")?;
            loop {
                if matches!(self.peek(0), "class" | "struct" | "new" | "default" | "unmanaged" | "notnull") {
                    let token = self.bump();
                    parameter.constraints.push(TypeSyntax { form: TypeForm::Keyword(token.text), span: token.span });
                    if !self.eat("?") && self.eat("(") {
                        self.expect(")")?;
                    }
                } else {
                    parameter.constraints.push(self.ty()?);
                }
                if !self.eat(",") {
                    break;
                }
            }
        }
        Ok(())
    }
}
