//! Events. A plain one is a field. The others become properties, which interfaces and overrides already know.

use super::{Accessor, Body, Expr, ExprForm, Field, Header, Member, Modifiers, Name, Parameter, Passing, Property};
use super::{Segment, Stmt, StmtForm, TypeDeclaration, TypeForm, TypeKind, TypeSyntax};

/// A field-like event is an automatic property where it may be reached through an interface or an override.
pub(super) fn settle<'a>(member: Member<'a>, owner: &TypeDeclaration) -> Member<'a> {
    let Member::Event(field) = member else { return member };
    let has_interface = owner.bases.len() > 1 || owner.bases.iter().any(TypeSyntax::is_named_like_interface);
    let is_inherited = field.header.modifiers.has(Modifiers::VIRTUAL | Modifiers::ABSTRACT | Modifiers::OVERRIDE);
    let needs_accessors = is_inherited || owner.kind == TypeKind::Interface;
    if field.variables.len() > 1 || !needs_accessors && !has_interface {
        return if needs_accessors { Member::Event(field) } else { Member::Field(field) };
    }
    let Field { header, ty, mut variables } = field;
    let super::Declarator { name, value } = variables.remove(0);
    let accessors =
        ["get", "set"].map(|text| Accessor { header: Header::default(), name: Name { text, ..name }, body: None });
    Member::Property(Property {
        header,
        ty,
        name,
        interface: None,
        parameters: Vec::new(),
        accessors: accessors.into(),
        value,
    })
}

/// One with `add` and `remove` gets one setter, whose index says which of the two is meant.
pub(super) fn with_accessors(mut property: Property) -> Option<Property> {
    let (span, mut accessors) = (property.name.span, std::mem::take(&mut property.accessors));
    let [add, remove] = ["add", "remove"].map(|word| {
        Some(match accessors.iter_mut().find(|it| it.name.text == word)?.body.take()? {
            Body::Block(block) => block,
            Body::Expression(value) => Stmt { span: value.span, form: StmtForm::Expression(value) },
        })
    });
    let name = Name { text: "<adds>", span };
    let adds = Expr { form: Box::new(ExprForm::Name(Segment { name, arguments: Vec::new() })), span };
    let form = StmtForm::If { arms: vec![(adds, add?)], otherwise: Some(Box::new(remove?)) };
    let ty = Some(TypeSyntax { form: TypeForm::Keyword("bool"), span });
    property.parameters =
        vec![Parameter { passing: Passing::Value, is_this: false, is_params: false, ty, name, default: None }];
    let body = Some(Body::Block(Stmt { form, span }));
    property.accessors = vec![Accessor { header: Header::default(), name: Name { text: "set", span }, body }];
    (accessors.len() == 2).then_some(property)
}
