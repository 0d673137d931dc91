//! The types of members.

use super::{Base, ClassId, Context, Form, MemberId, Type, World};
use crate::diagnostic::Problem;
use crate::rules;
use crate::syntax::{self, Passing, Span, TypeForm};

#[derive(Default)]
pub(crate) struct Signature<'a> {
    pub parameters: Vec<Parameter<'a>>,
    /// Or a field's or property's type.
    pub result: Type,
    /// One for each type parameter, its class's too.
    constraints: Vec<Constraints>,
    pub problems: Vec<Problem>,
}

#[derive(Clone, Copy)]
pub(crate) struct Parameter<'a> {
    pub name: &'a str,
    pub span: Span,
    pub ty: Type,
    pub passing: Passing,
    pub is_params: bool,
    pub is_optional: bool,
}

#[derive(Default, Clone)]
pub(crate) struct Constraints {
    pub is_class: bool,
    pub is_struct: bool,
    pub has_new: bool,
    pub types: Vec<Type>,
}

impl Default for Type {
    fn default() -> Self {
        Self::ERROR
    }
}

impl<'a> World<'a> {
    pub fn signature(&self, id: MemberId) -> &Signature<'a> {
        self[id].signature.get_or_init(|| {
            let (member, mut signature) = (&self[id], Signature::default());
            let context = member.context();
            let (result, parameters) = match member.form {
                Form::Field { ty, .. } => (ty, &[][..]),
                Form::Method(method) => (&method.returns, &method.parameters[..]),
                Form::Property { syntax, .. } => (&syntax.ty, &syntax.parameters[..]),
                Form::Accessor { property, syntax, .. } => return self.accessor_signature(property, syntax),
                Form::EnumValue { .. } => {
                    return Signature { result: Type::of(Base::Class(member.class)), ..signature };
                }
                Form::Event => {
                    return Signature {
                        problems: vec![Problem::unsupported(
                            member.site,
                            "declaring several virtual or interface events at once",
                        )],
                        ..signature
                    };
                }
            };
            signature.result = self.resolve_type(context, result, &mut signature.problems);
            for parameter in parameters {
                let mut ty = parameter
                    .ty
                    .as_ref()
                    .map_or(Type::ERROR, |ty| self.resolve_type(context, ty, &mut signature.problems));
                if ty == Type::VOID {
                    ty = Type::ERROR;
                    signature.problems.push(Problem::new(
                        &rules::DECLARATION,
                        member.site,
                        "A parameter cannot be `void`",
                    ));
                }
                let syntax::Parameter { passing, is_params, name, .. } = *parameter;
                let is_optional = parameter.default.is_some();
                signature.parameters.push(Parameter {
                    name: name.text,
                    span: name.span,
                    ty,
                    passing,
                    is_params,
                    is_optional,
                });
            }
            if signature.result == Type::VOID && !matches!(member.form, Form::Method(_)) {
                signature.result = Type::ERROR;
                signature.problems.push(Problem::new(&rules::DECLARATION, member.site, "Only a method can be `void`"));
            }
            if self[member.class].parameters.len() + context.type_parameters.len() > usize::from(u8::MAX) {
                signature.problems.push(Problem::new(
                    &rules::TOO_LARGE,
                    member.site,
                    "A method can have 255 type parameters",
                ));
            }
            signature.constraints = self.class_constraints(member.class);
            signature.constraints.extend(context.type_parameters.iter().map(|it| self.constraints(context, it)));
            signature
        })
    }

    fn accessor_signature(&self, property: MemberId, syntax: &syntax::Accessor) -> Signature<'a> {
        let Signature { parameters, result, problems, constraints } = self.signature(property);
        let (parameters, problems) = (parameters.clone(), problems.clone());
        let mut signature = Signature { parameters, result: *result, constraints: constraints.clone(), problems };
        if syntax.name.text != "get" {
            let (span, ty) = (syntax.name.span, std::mem::replace(&mut signature.result, Type::VOID));
            signature.parameters.push(Parameter {
                name: "value",
                span,
                ty,
                passing: Passing::Value,
                is_params: false,
                is_optional: false,
            });
        }
        signature
    }

    pub fn class_constraints(&self, id: ClassId) -> Vec<Constraints> {
        let context = Context { scope: self[id].parts[0].0, class: Some(id), type_parameters: &[] };
        self[id].parameters.iter().map(|it| self.constraints(context, it)).collect()
    }

    /// Of the type parameter with this index. An override and an explicit implementation inherit theirs.
    pub fn constraints_of(&self, id: MemberId, index: usize) -> Option<Constraints> {
        let own = index.checked_sub(self[self[id].class].parameters.len());
        let inherited =
            own.and_then(|_| self.explicitly_implemented(id).or(self.overridden(id).map(|_| self.root(id))));
        let Some((above, own)) = inherited.zip(own) else { return self.signature(id).constraints.get(index).cloned() };
        let mut constraints =
            self.signature(above).constraints.get(self[self[above].class].parameters.len() + own)?.clone();
        let arguments = self.seen_from(id, above);
        constraints.types.iter_mut().for_each(|ty| *ty = self.substitute(*ty, &arguments));
        Some(constraints)
    }

    /// A constraint that the database lacks is left out: it can only be an interface whose members are not exposed.
    pub fn constraints(&self, context: Context<'a>, parameter: &'a syntax::TypeParameter<'a>) -> Constraints {
        let mut constraints = Constraints::default();
        for syntax in &parameter.constraints {
            match syntax.form {
                TypeForm::Keyword(word) => {
                    constraints.is_class |= word == "class";
                    constraints.has_new |= word == "new";
                    constraints.is_struct |= matches!(word, "struct" | "unmanaged");
                }
                _ => constraints
                    .types
                    .extend(Some(self.resolve_type(context, syntax, &mut Vec::new())).filter(|ty| !ty.is_error())),
            }
        }
        constraints
    }
}
