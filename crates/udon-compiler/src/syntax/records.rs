//! Members that C# declares unasked: those of a record's parameters, and the constructor of a class that has none.

use super::{
    Accessor, Body, Chain, Expr, ExprForm, Header, Member, Method, MethodKind, Modifiers, Name, Parameter, Passing,
    Property, Segment, Span, Stmt, StmtForm, TypeForm, TypeSyntax,
};

const NOWHERE: Span = Span { start: 0, end: 0 };

pub(crate) static IMPLICIT_CONSTRUCTOR: Method =
    empty_method(MethodKind::Constructor, Name { text: "", span: NOWHERE });

const fn empty_method(kind: MethodKind, name: Name) -> Method {
    Method {
        header: public(),
        kind,
        returns: TypeSyntax { form: TypeForm::Keyword("void"), span: name.span },
        name,
        type_parameters: Vec::new(),
        parameters: Vec::new(),
        interface: None,
        chain: None,
        body: Some(Body::Block(Stmt { form: StmtForm::Empty, span: name.span })),
    }
}

const fn public<'a>() -> Header<'a> {
    Header { attributes: Vec::new(), modifiers: Modifiers::PUBLIC }
}

fn segment(name: Name) -> Segment {
    Segment { name, arguments: Vec::new() }
}

fn expression(form: ExprForm, span: Span) -> Expr {
    Expr { form: Box::new(form), span }
}

pub(super) fn positional<'a>(
    record: Name<'a>,
    parameters: Vec<Parameter<'a>>,
    chain: Option<Chain<'a>>,
    is_mutable: bool,
) -> Vec<Member<'a>> {
    let mut members = Vec::from_iter(parameters.iter().filter_map(|parameter| property(parameter, is_mutable)));
    members.extend((!parameters.is_empty()).then(|| Member::Method(deconstructor(record, &parameters))));
    members.push(Member::Method(Method { parameters, chain, ..empty_method(MethodKind::PrimaryConstructor, record) }));
    members
}

fn property<'a>(&Parameter { ref ty, name, .. }: &Parameter<'a>, is_mutable: bool) -> Option<Member<'a>> {
    let accessor = |text| Accessor { header: Header::default(), name: Name { text, ..name }, body: None };
    Some(Member::Property(Property {
        header: public(),
        ty: ty.clone()?,
        name,
        interface: None,
        parameters: Vec::new(),
        accessors: vec![accessor("get"), accessor(if is_mutable { "set" } else { "init" })],
        value: Some(expression(ExprForm::Name(segment(name)), name.span)),
    }))
}

fn deconstructor<'a>(record: Name<'a>, parameters: &[Parameter<'a>]) -> Method<'a> {
    let output = |it: &Parameter<'a>| {
        let (ty, name) = (it.ty.clone(), it.name);
        Parameter { passing: Passing::Out, is_this: false, is_params: false, ty, name, default: None }
    };
    let assignment = |&Parameter { name, .. }: &Parameter<'a>| {
        let node = |form| expression(form, name.span);
        let value = node(ExprForm::Member(node(ExprForm::Keyword("this")), segment(name)));
        let form = ExprForm::Assign(None, node(ExprForm::Name(segment(name))), value);
        Stmt { form: StmtForm::Expression(node(form)), span: name.span }
    };
    let body = Stmt { form: StmtForm::Block(parameters.iter().map(assignment).collect()), span: record.span };
    Method {
        parameters: parameters.iter().map(output).collect(),
        body: Some(Body::Block(body)),
        ..empty_method(MethodKind::Ordinary, Name { text: "Deconstruct", ..record })
    }
}
