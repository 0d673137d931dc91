//! Calls of methods and indexers.

use scenewright_udon_api::{Member as ApiMember, MemberKind, TypeId};

use super::delegates::Callable;
use super::expressions::Meaning;
use super::members::{Group, Namesake, Receiver};
use super::overloads::{Choice, Given, Request, Resolution};
use super::{Binder, Call, Kind, Node};
use crate::rules;
use crate::symbols::{Base, Symbol, Type};
use crate::syntax::{self, BinaryOperator, Expr, ExprForm, Name, Passing, Span, UnaryOperator};

const LISTED_OVERLOADS: usize = 6;

impl<'a> Binder<'_, 'a> {
    pub(super) fn call(&mut self, callee: &'a Expr<'a>, arguments: &'a [syntax::Argument<'a>], span: Span) -> Node<'a> {
        if let (ExprForm::Name(segment), [argument]) = (&*callee.form, arguments)
            && segment.name.text == "nameof"
        {
            return self.name_of(&argument.value, span);
        }
        let (meaning, given) = (self.meaning(callee, true), self.arguments(arguments));
        match meaning {
            Meaning::Methods(group) => return self.invoke(*group, given, span),
            Meaning::Value(Node { kind: Kind::Methods(methods), .. }) => {
                return match methods.0 {
                    Callable::Local(index, _, types) => self.call_local_function(index, &types, given, span),
                    Callable::Members(group) => self.invoke(group, given, span),
                };
            }
            Meaning::Value(node) if self.is_delegate(node.ty) => {
                let node = self.read(node);
                let group = self.members_of(node, Name { text: "Invoke", span: callee.span });
                return self.invoke(group, given, span);
            }
            Meaning::Value(node) if !node.is_error() => {
                _ = self.error(&rules::WRONG_KIND, callee.span, "This is not a method")
            }
            other => _ = self.expect_value(other, callee.span),
        }
        self.abandon(&given, span)
    }

    pub(super) fn indexer(
        &mut self,
        target: Node<'a>,
        is_base: bool,
        arguments: &'a [syntax::Argument<'a>],
        span: Span,
    ) -> Node<'a> {
        let owner = self.world.base_of(target.ty).filter(|_| is_base).unwrap_or(target.ty);
        let (name, mut given) = (Name { text: ApiMember::INDEXER, span }, self.arguments(arguments));
        if matches!(&given[..], [only] if self.is_slice_key(owner, &only.node)) {
            return self.slice_by(target, given.remove(0).node, span);
        }
        let found = self.lookup(owner, name.text);
        self.invoke(
            Group { name, receiver: Receiver::Value(target), owner, found, type_arguments: Vec::new(), is_base },
            given,
            span,
        )
    }

    /// Turns to the members that Udon has in place of those that C# finds.
    fn redirect(&self, group: &mut Group<'a>) {
        let Some(Symbol::Api(first)) = group.found.first().map(|it| it.symbol) else { return };
        let is_instantiate = group.name.text == "Instantiate"
            && first.owner.id().is_some_and(|id| self.world.is_subtype(Type::api(id), Type::UNITY_OBJECT));
        if is_instantiate {
            group.found = self.lookup(Type::of(Base::Class(self.world.library)), "Instantiate");
        }
        if is_instantiate || first.owner == TypeId::ARRAY.into() || group.name.text == "SetProgramVariable" {
            group.type_arguments.clear();
        }
    }

    pub(super) fn invoke(&mut self, mut group: Group<'a>, mut given: Vec<Given<'a>>, span: Span) -> Node<'a> {
        group = self.substitutes(&group, &given).unwrap_or(group);
        self.redirect(&mut group);
        if self.is_nullable(group.owner) && !self.helpers("Nullables", group.name).found.is_empty() {
            let helpers = self.helpers("Nullables", group.name);
            if let Receiver::Value(node) = std::mem::replace(&mut group, helpers).receiver {
                given.insert(0, node.into());
            }
        }
        let Group { name, mut receiver, owner, found, type_arguments, is_base } = group;
        let suits = |it: &&Namesake| match receiver {
            Receiver::Implied if self.has_this => true,
            Receiver::Value(_) => !self.is_static(it.symbol),
            _ => self.is_static(it.symbol),
        };
        let suitable: Vec<Namesake> = found.iter().filter(suits).copied().collect();
        let request = Request { owner, type_arguments: &type_arguments, given: &given, is_extension: false };
        let mut resolution = self.resolve(&suitable, request);
        let mut listed = found;
        let is_usable = |resolution: &Resolution| match resolution {
            Resolution::None => false,
            Resolution::Chosen(Choice { symbol: Symbol::Api(member), .. }) => {
                member.is_exposed() || member.name != "HasFlag"
            }
            _ => true,
        };
        if !is_usable(&resolution)
            && !is_base
            && let Receiver::Value(node) = receiver
        {
            if name.text == "HasFlag" && self.world.underlying(owner).is_some() && given.len() == 1 {
                return self.has_flag(node, given.remove(0).node, span);
            }
            given.insert(0, node.into());
            resolution = self.resolve_extension(name.text, &type_arguments, &given, &mut listed);
            receiver = if is_usable(&resolution) { Receiver::Static } else { Receiver::Value(given.remove(0).node) };
        }
        if matches!(resolution, Resolution::None) {
            // A member that is static where it must not be, or the reverse, gets its own message.
            let unsuitable: Vec<_> = listed
                .iter()
                .filter(|it| matches!(receiver, Receiver::Value(_)) == self.is_static(it.symbol))
                .copied()
                .collect();
            resolution = self.resolve(
                &unsuitable,
                Request { owner, type_arguments: &type_arguments, given: &given, is_extension: false },
            );
        }
        if listed.is_empty() {
            self.missing_member(owner, name);
            return self.abandon(&given, span);
        }
        let Some(choice) = self.chosen(resolution, &listed, owner, name, &given) else {
            return self.abandon(&given, span);
        };
        let Ok(receiver) = self.receiver(receiver, choice.symbol, name) else { return self.abandon(&given, span) };
        let call = Call { is_base, ..self.bare_call(choice.symbol, receiver) };
        self.complete(call, choice, given, span)
    }

    pub(super) fn resolve_extension(
        &self,
        name: &str,
        type_arguments: &[Type],
        given: &[Given<'a>],
        listed: &mut Vec<Namesake<'a>>,
    ) -> Resolution<'a> {
        for group in self.world.extension_groups(self.context.scope, name) {
            let group: Vec<_> =
                group.into_iter().map(|symbol| Namesake { symbol, distance: 0, owner: Type::ERROR }).collect();
            let resolution =
                self.resolve(&group, Request { owner: Type::ERROR, type_arguments, given, is_extension: true });
            listed.extend(group);
            if !matches!(resolution, Resolution::None) {
                return resolution;
            }
        }
        Resolution::None
    }

    /// `(~value & flag) == 0`.
    fn has_flag(&mut self, value: Node<'a>, flag: Node<'a>, span: Span) -> Node<'a> {
        let (flag, ty) = (self.implicit(flag, value.ty), self.world.underlying(value.ty).unwrap_or(Type::INT));
        let (value, flag) = (self.standard(value, ty), self.standard(flag, ty));
        let absent = self.unary_of(UnaryOperator::Complement, value, span);
        let missing = self.binary(BinaryOperator::And, absent, flag, span);
        self.binary(BinaryOperator::Equal, missing, Node::int(0, span), span)
    }

    /// Reports a failure, unless an earlier error explains it.
    pub(super) fn chosen(
        &mut self,
        resolution: Resolution<'a>,
        listed: &[Namesake<'a>],
        owner: Type,
        name: Name,
        given: &[Given<'a>],
    ) -> Option<Choice<'a>> {
        let (rule, message) = match resolution {
            Resolution::Chosen(choice) => return Some(choice),
            _ if given.iter().any(|argument| argument.node.is_error()) => return None,
            Resolution::None if self.explain_lambdas(given) => return None,
            Resolution::Ambiguous(first, second) => (
                &rules::AMBIGUOUS,
                format!("The call can mean `{}` or `{}`", self.describe(first, owner), self.describe(second, owner)),
            ),
            Resolution::None => {
                let types: Vec<String> =
                    given.iter().map(|it| format!("{}{}", prefix(it.passing), self.show_argument(&it.node))).collect();
                let mut overloads: Vec<_> = listed
                    .iter()
                    .map(|it| (self.shape(it.symbol, owner).0.len().abs_diff(given.len()), it.symbol))
                    .collect();
                overloads.sort_by_key(|(gap, _)| *gap);
                let shown: Vec<_> = overloads
                    .iter()
                    .take(LISTED_OVERLOADS)
                    .map(|(_, it)| format!("`{}`", self.describe(*it, owner)))
                    .collect();
                let more = if listed.len() > LISTED_OVERLOADS { " and more" } else { "" };
                let note = if listed.iter().any(|it| matches!(it.symbol, Symbol::Api(_))) {
                    self.world.database_note()
                } else {
                    ""
                };
                (
                    &rules::ARGUMENTS,
                    format!("No overload takes ({}). There is {}{more}{note}", types.join(", "), shown.join(", ")),
                )
            }
        };
        self.error(rule, name.span, message);
        None
    }

    fn show_argument(&self, node: &Node<'a>) -> String {
        match &node.kind {
            Kind::Lambda(_) => "a lambda".to_owned(),
            Kind::Methods(methods) => format!("the method {}", methods.name().text),
            _ => self.show(node.ty),
        }
    }

    fn describe(&self, symbol: Symbol<'a>, owner: Type) -> String {
        let (name, type_parameters) = match symbol {
            Symbol::User(id) => (self.world[id].name.to_owned(), self.world.parameter_names(self.world[id].context())),
            Symbol::Api(member) if member.kind == MemberKind::Constructor => {
                (format!("new {}", self.show(owner)), Vec::new())
            }
            Symbol::Api(member) => (member.name.clone(), Vec::new()),
        };
        let (parameters, _, arity) = self.shape(symbol, owner);
        let types: Vec<_> = parameters
            .iter()
            .map(|it| format!("{}{}", prefix(it.passing), self.world.display(it.ty, &type_parameters)))
            .collect();
        let first = type_parameters.len().saturating_sub(arity);
        let generic: Vec<_> =
            Type::parameters(first..first + arity).map(|ty| self.world.display(ty, &type_parameters)).collect();
        let generic = if arity == 0 { String::new() } else { format!("<{}>", generic.join(", ")) };
        format!("{name}{generic}({})", types.join(", "))
    }

    pub(super) fn check_api_call(&mut self, member: &ApiMember, call: &Call, span: Span) {
        // The editor makes the addresses that initialisers name. In the game, nothing can.
        let is_initializer = self.member.is_some_and(|id| !self.world[id].is_callable());
        let is_address = is_initializer
            && member.call.as_ref().is_some_and(|it| it.signature.starts_with("VRCSDKBaseVRCUrl.__ctor"));
        // For these, the program calls other externs.
        let is_on_parameter =
            call.receiver.as_ref().is_some_and(|it| it.ty.parameter().is_some() || self.world.is_own_interface(it.ty));
        self.note_call_on_this(call, None);
        if !is_address && !is_on_parameter {
            member.call.iter().for_each(|it| self.check_exposed(it, span));
        }
        if member.name.starts_with("SendCustom") {
            self.check_event_name(member.name == "SendCustomNetworkEvent", call);
        }
    }
}

fn prefix(passing: Passing) -> &'static str {
    match passing {
        Passing::Value => "",
        Passing::Ref => "ref ",
        Passing::Out => "out ",
        Passing::In => "in ",
    }
}
