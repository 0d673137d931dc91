//! `foreach` over collections, and the places where the library's collections meet arrays and the API.
//!
//! A collection of the library has two private methods, so that a `foreach` makes no enumerator. `Start` gives the
//! loop's variables through `out` parameters. `Step` takes them and the item, and says whether there was another.

use scenewright_udon_api::TypeId;

use super::held::Held;
use super::members::{Group, Namesake, Receiver};
use super::overloads::Given;
use super::{Binder, Kind, Node, Stmt};
use crate::rules;
use crate::symbols::{Symbol, Type};
use crate::syntax::{self, Expr, ExprForm, Name, Passing, Span};

/// How a loop gets its items.
struct Walk<'a> {
    advance: Node<'a>,
    item: Node<'a>,
    /// The enumerator, if it must be disposed of.
    disposable: Option<Held>,
}

impl<'a> Binder<'_, 'a> {
    pub(super) fn for_each_in(
        &mut self,
        variable: &'a Expr<'a>,
        collection: Node<'a>,
        body: &'a syntax::Stmt<'a>,
    ) -> Stmt<'a> {
        let (mut steps, span) = (Vec::new(), collection.span);
        let Walk { advance, item, disposable } = match self.private_method(collection.ty, "Start") {
            Some(_) => self.walk_directly(collection, &mut steps),
            None => self.walk_by_enumerator(collection, &mut steps),
        };
        let outer = self.functions.disposables.len();
        self.functions.disposables.extend(disposable);
        let body = self.block(|binder| {
            let first = match &*variable.form {
                ExprForm::Declaration(ty, name) => {
                    let ty = binder.declared_type(ty).unwrap_or(item.ty);
                    let item = binder.explicit(item, ty, variable.span);
                    Stmt::Declare(binder.declare(*name, ty, true), Some(item))
                }
                _ if super::tuples::is_deconstruction(variable) => {
                    Stmt::Expression(binder.deconstruct(variable, |_| item, true, variable.span))
                }
                _ => Stmt::Expression(binder.unsupported(variable.span, "a `foreach` without one new variable")),
            };
            Stmt::Block(vec![first, *binder.loop_body(body)])
        });
        let (condition, step) = (Node { span, ..advance }, Box::new(Stmt::Block(Vec::new())));
        let repeat = Stmt::Loop { condition, tests_first: true, body: Box::new(body), step };
        let ending = self.disposals(outer);
        self.functions.disposables.truncate(outer);
        Stmt::Block(steps.into_iter().map(Stmt::Expression).chain([repeat]).chain(ending).collect())
    }

    fn disposals(&mut self, first: usize) -> Vec<Stmt<'a>> {
        let open = self.functions.disposables[first..].to_vec();
        let dispose = |held: Held| {
            // It may be an explicit implementation.
            let is_named = !self.lookup(held.ty, "Dispose").is_empty();
            let face = self.world.generic_interface(held.ty, "IEnumerator").filter(|_| !is_named).unwrap_or(held.ty);
            let enumerator = self.standard(held.node(), face);
            Stmt::Expression(self.call_on(enumerator, "Dispose", Vec::new()))
        };
        open.into_iter().rev().map(dispose).collect()
    }

    /// A `return` disposes of the enumerators of the loops that it leaves.
    pub(super) fn leave_loops(&mut self, value: Option<Node<'a>>, span: Span) -> Stmt<'a> {
        if self.functions.disposables.is_empty() {
            return Stmt::Return(value, span);
        }
        let mut steps = Vec::new();
        let value = value.map(|value| self.hold(value, &mut steps).node());
        let steps = steps.into_iter().map(Stmt::Expression).chain(self.disposals(0));
        Stmt::Block(steps.chain([Stmt::Return(value, span)]).collect())
    }

    fn private_method(&self, ty: Type, name: &str) -> Option<Namesake<'a>> {
        let (class, owner) = self.world.ancestors(ty).find(|(class, _)| self.world[*class].is_builtin)?;
        let id = *self.world[class].named(name).first().filter(|id| self.world[**id].is_private())?;
        let is_replaced = || self.lookup(ty, "GetEnumerator").first().is_none_or(|it| it.owner != owner);
        (!is_replaced()).then_some(Namesake { symbol: Symbol::User(id), distance: 0, owner })
    }

    fn walk_directly(&mut self, collection: Node<'a>, steps: &mut Vec<Node<'a>>) -> Walk<'a> {
        let (collection, mut locals) = (self.hold(collection, steps), Vec::new());
        let span = collection.span;
        let [start, advance] = ["Start", "Step"].map(|text| {
            let Some(method) = self.private_method(collection.ty, text) else { return Node::error(span) };
            let (arguments, mut given) = (self.world.arguments(method.owner), Vec::new());
            for (index, parameter) in self.shape(method.symbol, method.owner).0.into_iter().enumerate() {
                let ty = self.world.substitute(parameter.ty, &arguments);
                if index == locals.len() {
                    locals.push((self.hidden_local(ty, span), ty));
                }
                let node = Node::new(Kind::Local(locals[index].0), ty, span);
                given.push(Given { name: None, passing: parameter.passing, node });
            }
            let receiver =
                if self.is_static(method.symbol) { Receiver::Static } else { Receiver::Value(collection.node()) };
            let group =
                Group { receiver, found: vec![method], ..self.members_of(collection.node(), Name { text, span }) };
            self.invoke(group, given, span)
        });
        let Some(&(item, ty)) = locals.last() else { return Walk { advance, item: start, disposable: None } };
        steps.extend([start, Node::new(Kind::Bind(item, Box::new(self.default_of(ty, span))), Type::VOID, span)]);
        Walk { advance, item: Node::new(Kind::Local(item), ty, span), disposable: None }
    }

    fn walk_by_enumerator(&mut self, mut collection: Node<'a>, steps: &mut Vec<Node<'a>>) -> Walk<'a> {
        let (world, ty, span) = (self.world, collection.ty, collection.span);
        let found = self.lookup(ty, "GetEnumerator");
        let is_named = matches!(found.first(), Some(Namesake { symbol: Symbol::User(_), .. }))
            || found.is_empty() && !world.extension_groups(self.context.scope, "GetEnumerator").is_empty();
        match world.generic_interface(ty, "IEnumerable") {
            _ if is_named => {}
            Some(interface) => collection = self.standard(collection, interface),
            None => {
                let what = format!("`foreach` over a `{}`", self.show(ty));
                steps.push(match found.is_empty() && (ty.is_numeric() || world.declaration(ty).is_some()) {
                    true => self.error(&rules::CONVERSION, span, format!("{what} needs a `GetEnumerator`")),
                    false => self.unsupported(span, &what),
                });
                return Walk { advance: Node::error(span), item: Node::error(span), disposable: None };
            }
        }
        let enumerator = self.call_on(collection, "GetEnumerator", Vec::new());
        let enumerator = self.hold(enumerator, steps);
        // `MoveNext` changes a struct where it is.
        if let Kind::Local(local) = enumerator.node().kind {
            self.locals.all[local].is_readonly = false;
        }
        let advance = self.call_on(enumerator.node(), "MoveNext", Vec::new());
        let item = self.property_of(enumerator.node(), Name { text: "Current", span });
        let is_disposable = world.generic_interface(enumerator.ty, "IEnumerator").is_some()
            || world.is_subtype(enumerator.ty, world.api_type("System.IDisposable"));
        Walk { advance: self.implicit(advance, Type::BOOL), item, disposable: is_disposable.then_some(enumerator) }
    }

    /// Whether an array or a string can stand for this interface, through a view of it.
    pub(super) fn is_viewable(&self, from: Type, to: Type) -> bool {
        let Some((name, wanted)) = self.world.library_generic(to) else { return false };
        match from.element() {
            _ if from == Type::STRING => (name, wanted) == ("IEnumerable", Type::CHAR),
            Some(element) if self.world.is_array_interface(to) => {
                element == wanted || self.is_reference(element) && self.is_subtype(element, wanted)
            }
            _ => false,
        }
    }

    pub(super) fn view(&mut self, node: Node<'a>, to: Type) -> Node<'a> {
        let (span, element) = (node.span, self.world.library_generic(to).map_or(Type::ERROR, |(_, element)| element));
        let node = if node.ty == Type::STRING { node } else { self.standard(node, element.array()) };
        let view = self.call_helper("Sequences", "View", vec![node], span);
        self.standard(view, to)
    }

    /// The library's methods that take the place of the API's, for these arguments.
    pub(super) fn substitutes(&self, group: &Group<'a>, given: &[Given<'a>]) -> Option<Group<'a>> {
        let last = &given.last().filter(|it| it.passing == Passing::Value)?.node;
        let is_sequence = || {
            last.ty.element().is_some_and(|it| !self.is_reference(it))
                || self.world.generic_interface(last.ty, "IEnumerable").is_some()
        };
        let is_order = || {
            matches!(last.kind, Kind::Lambda(_) | Kind::Methods(_))
                || self.is_delegate(last.ty)
                || self.world.generic_interface(last.ty, "IComparer").is_some()
        };
        let Symbol::Api(first) = group.found.first()?.symbol else { return None };
        let class = match (first.owner.id()?, group.name.text, given.len()) {
            (TypeId::STRING, "Join", 2) | (TypeId::STRING, "Concat", 1) if is_sequence() => "Sequences",
            (TypeId::ARRAY, "Sort", 2) if is_order() => "ArrayStatics",
            _ => return None,
        };
        Some(Group { type_arguments: group.type_arguments.clone(), ..self.helpers(class, group.name) })
    }
}
