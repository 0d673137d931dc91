//! Overload resolution and type inference.

use std::cmp::Ordering;

use scenewright_udon_api::{self as api, MemberKind};

use super::members::Namesake;
use super::{Binder, Node};
use crate::symbols::{Base, Parameter, Symbol, Type, World};
use crate::syntax::{Passing, Span};

/// An argument as it is written.
pub(super) struct Given<'a> {
    pub name: Option<&'a str>,
    pub passing: Passing,
    pub node: Node<'a>,
}

/// What a call offers to each overload.
#[derive(Clone, Copy)]
pub(super) struct Request<'r, 'a> {
    pub owner: Type,
    pub type_arguments: &'r [Type],
    pub given: &'r [Given<'a>],
    /// Whether the first argument stood before the dot.
    pub is_extension: bool,
}

/// An overload that applies.
pub(super) struct Choice<'a> {
    pub symbol: Symbol<'a>,
    distance: usize,
    /// As declared, with type parameters.
    pub parameters: Vec<Parameter<'a>>,
    pub result: Type,
    /// Those of its class, then its own.
    pub type_arguments: Vec<Type>,
    /// How many are its own.
    arity: usize,
    /// For each argument, its parameter.
    pub positions: Vec<usize>,
    /// Whether the last arguments make up the `params` array.
    pub is_expanded: bool,
    uses_defaults: bool,
}

pub(super) enum Resolution<'a> {
    Chosen(Choice<'a>),
    Ambiguous(Symbol<'a>, Symbol<'a>),
    None,
}

impl<'a> From<Node<'a>> for Given<'a> {
    fn from(node: Node<'a>) -> Self {
        Self { name: None, passing: Passing::Value, node }
    }
}

impl Choice<'_> {
    fn declared(&self, argument: usize) -> Type {
        let parameter = &self.parameters[self.positions[argument]];
        parameter.ty.element().filter(|_| self.is_expanded && parameter.is_params).unwrap_or(parameter.ty)
    }

    /// The type that an argument is converted to.
    pub fn wanted(&self, world: &World, argument: usize) -> Type {
        world.substitute(self.declared(argument), &self.type_arguments)
    }
}

impl<'a> Binder<'_, 'a> {
    /// An overload that Udon lacks is chosen only when no other applies.
    pub(super) fn resolve(&self, found: &[Namesake<'a>], request: Request<'_, 'a>) -> Resolution<'a> {
        let mut choices: Vec<Choice> = found.iter().filter_map(|namesake| self.apply(*namesake, request)).collect();
        // A constraint's method stands for that of the type argument.
        let is_of_constraint = |member: &api::Member| {
            request.owner.parameter().is_some()
                && self.world.is_interface(self.world.import(&member.owner, Type::ERROR))
        };
        let is_lacking =
            |symbol: Symbol| matches!(symbol, Symbol::Api(it) if !it.is_exposed() && !is_of_constraint(it));
        let standing = |choice: &Choice| (is_lacking(choice.symbol), choice.distance);
        let nearest = choices.iter().map(standing).min();
        choices.retain(|choice| Some(standing(choice)) == nearest);
        let beats = |a: usize, b: usize| self.compare(&choices[a], &choices[b], request.given) == Ordering::Greater;
        let Some(best) = (0..choices.len()).reduce(|best, next| if beats(next, best) { next } else { best }) else {
            return Resolution::None;
        };
        match (0..choices.len()).find(|other| *other != best && !beats(best, *other)) {
            Some(rival) => Resolution::Ambiguous(choices[best].symbol, choices[rival].symbol),
            None => Resolution::Chosen(choices.swap_remove(best)),
        }
    }

    /// The parameters, the result and the number of type parameters.
    pub(super) fn shape(&self, symbol: Symbol<'a>, owner: Type) -> (Vec<Parameter<'a>>, Type, usize) {
        let member = match symbol {
            Symbol::Api(member) => member,
            Symbol::User(id) => {
                let signature = self.world.signature(id);
                let member = &self.world[id];
                let result = if member.is_constructor() { self.world.own_type(member.class) } else { signature.result };
                return (signature.parameters.clone(), result, member.type_parameters().len());
            }
        };
        let parameters = member.parameters.iter().map(|parameter| Parameter {
            name: &parameter.name,
            span: Span::default(),
            ty: self.world.import(&parameter.ty, owner),
            passing: match parameter.passing {
                api::Passing::Value => Passing::Value,
                api::Passing::In => Passing::In,
                api::Passing::Out => Passing::Out,
                api::Passing::Ref => Passing::Ref,
            },
            is_params: parameter.is_params,
            is_optional: parameter.default.is_some(),
        });
        let result =
            if member.kind == MemberKind::Constructor { owner } else { self.world.import(&member.result, owner) };
        (parameters.collect(), result, member.arity.into())
    }

    fn apply(&self, namesake: Namesake<'a>, request: Request<'_, 'a>) -> Option<Choice<'a>> {
        self.apply_shape(namesake, self.shape(namesake.symbol, namesake.owner), request)
    }

    pub(super) fn apply_shape(
        &self,
        Namesake { symbol, distance, owner }: Namesake<'a>,
        (parameters, result, arity): (Vec<Parameter<'a>>, Type, usize),
        request: Request<'_, 'a>,
    ) -> Option<Choice<'a>> {
        let request = Request { owner, ..request };
        if !request.type_arguments.is_empty() && request.type_arguments.len() != arity {
            return None;
        }
        let has_params = parameters.last().is_some_and(|last| last.is_params);
        let (type_arguments, positions) = Default::default();
        let mut choice = Choice {
            symbol,
            distance,
            parameters,
            result,
            type_arguments,
            arity,
            positions,
            is_expanded: false,
            uses_defaults: false,
        };
        if self.fits(&mut choice, arity, request).is_some() {
            return Some(choice);
        }
        choice.is_expanded = true;
        (has_params && self.fits(&mut choice, arity, request).is_some()).then_some(choice)
    }

    fn fits(&self, choice: &mut Choice<'a>, arity: usize, request: Request<'_, 'a>) -> Option<()> {
        place_arguments(choice, request.given)?;
        let known = match choice.symbol {
            Symbol::User(id) if self.stands_for_local_function(id) => {
                Type::parameters(0..self.class_parameters()).collect()
            }
            symbol => self.class_arguments(symbol, request.owner),
        };
        choice.type_arguments = match request.type_arguments {
            [] => self.infer(&known, known.len() + arity, choice, request.given)?,
            written => [&known, written].concat(),
        };
        let is_api = matches!(choice.symbol, Symbol::Api(_));
        let accepts = |(index, given): (usize, &Given<'a>)| {
            let (wanted, is_receiver) = (choice.wanted(self.world, index), index == 0 && request.is_extension);
            let is_exact = given.node.ty == wanted || given.node.is_error() || wanted.is_error();
            match (given.passing, choice.parameters[choice.positions[index]].passing) {
                (Passing::Value, Passing::Value | Passing::In) if is_receiver => {
                    is_exact || self.is_subtype(given.node.ty, wanted)
                }
                (Passing::Value, Passing::Value | Passing::In) => self.converts(&given.node, wanted),
                (Passing::Value, Passing::Ref) => is_receiver && is_exact,
                (Passing::Out, Passing::Out) => is_exact || given.node.ty == Type::UNTYPED,
                // Tables do not tell `ref` from `out`.
                (Passing::Ref, Passing::Out) => is_api && is_exact,
                (written, declared) => written == declared && is_exact,
            }
        };
        (request.given.iter().enumerate().all(accepts) && self.meets_constraints(choice)).then_some(())
    }

    /// All `count` type arguments, of which the first are `known`.
    fn infer(&self, known: &[Type], count: usize, choice: &Choice<'a>, given: &[Given<'a>]) -> Option<Vec<Type>> {
        if count == known.len() {
            return Some(known.to_vec());
        }
        let solve = |parameter: usize, pairs: &[(Type, Type)]| {
            let mut bounds = Vec::new();
            for (declared, actual) in pairs.iter().filter(|(_, actual)| actual.is_proper()) {
                let constraints = if declared.parameter().is_none() { self.bounds(*actual) } else { Vec::new() };
                for actual in constraints.into_iter().filter(|it| it != actual).chain([*actual]) {
                    self.world.match_parameter(parameter, *declared, actual, &mut bounds);
                }
            }
            known.get(parameter).copied().or_else(|| self.common_type(&bounds))
        };
        let arguments = Vec::from_iter(given.iter().enumerate().map(|(index, it)| (choice.declared(index), &it.node)));
        let mut pairs = Vec::from_iter(arguments.iter().map(|(declared, node)| (*declared, node.ty)));
        self.infer_through_functions(arguments, count, &mut pairs, solve);
        (0..count).map(|parameter| solve(parameter, &pairs)).collect()
    }

    /// The one type among these to which all convert.
    pub(super) fn common_type(&self, types: &[Type]) -> Option<Type> {
        let mut distinct = Vec::new();
        for ty in types.iter().filter(|ty| ty.is_proper()) {
            distinct.extend((!distinct.contains(ty)).then_some(*ty));
        }
        if distinct.contains(&Type::ERROR) {
            return Some(Type::ERROR);
        }
        let mut fitting = distinct.iter().filter(|to| distinct.iter().all(|from| self.type_converts(*from, **to)));
        fitting.next().copied().filter(|_| fitting.next().is_none())
    }

    fn meets_constraints(&self, choice: &Choice) -> bool {
        let Symbol::User(id) = choice.symbol else { return true };
        if self.stands_for_local_function(id) {
            return true;
        }
        let mut own = choice.type_arguments.iter().enumerate().skip(choice.type_arguments.len() - choice.arity);
        own.all(|(index, ty)| {
            self.world.constraints_of(id, index).is_none_or(|it| self.meets(*ty, &it, &choice.type_arguments))
        })
    }

    /// `Greater` when the first is the better overload.
    fn compare(&self, first: &Choice<'a>, second: &Choice<'a>, given: &[Given<'a>]) -> Ordering {
        let arguments = 0..given.len();
        if arguments.clone().any(|index| first.wanted(self.world, index) != second.wanted(self.world, index)) {
            let each = arguments.map(|index| {
                self.compare_targets(
                    &given[index].node,
                    first.wanted(self.world, index),
                    second.wanted(self.world, index),
                )
            });
            // Where no conversion decides, C# still prefers the overload that needs no defaults.
            return agreed(each)
                .map_or(Ordering::Equal, |order| order.then(second.uses_defaults.cmp(&first.uses_defaults)));
        }
        let plainness = |choice: &Choice| {
            let declared = if choice.is_expanded { choice.parameters.len() } else { 0 };
            (choice.arity == 0, !choice.is_expanded, !choice.uses_defaults, declared)
        };
        let specificity = |ty: Type| if matches!(ty.base, Base::Parameter(_)) { u16::from(ty.rank) } else { u16::MAX };
        let by_value = |choice: &Choice| choice.parameters.iter().filter(|it| it.passing == Passing::Value).count();
        let each = arguments.map(|index| specificity(first.declared(index)).cmp(&specificity(second.declared(index))));
        let has_in = |choice: &Choice| choice.parameters.len() - by_value(choice);
        plainness(first)
            .cmp(&plainness(second))
            .then(agreed(each).unwrap_or(Ordering::Equal))
            .then(has_in(second).cmp(&has_in(first)))
    }

    pub(super) fn compare_targets(&self, node: &Node<'a>, first: Type, second: Type) -> Ordering {
        if let Some(order) = self.compare_delegates(node, first, second) {
            return order;
        }
        let is_signed = |ty: Type| ty.range().filter(|_| ty != Type::CHAR).map(|(least, _)| least < 0);
        (node.ty == first).cmp(&(node.ty == second)).then_with(|| {
            let by_sign = is_signed(first).zip(is_signed(second)).map_or(Ordering::Equal, |(a, b)| a.cmp(&b));
            self.type_converts(first, second).cmp(&self.type_converts(second, first)).then(by_sign)
        })
    }
}

/// The order that some give and none contradicts.
fn agreed(mut orders: impl Iterator<Item = Ordering>) -> Option<Ordering> {
    orders.try_fold(Ordering::Equal, |so_far, order| {
        (order == Ordering::Equal || order != so_far.reverse()).then(|| so_far.then(order))
    })
}

/// Finds each argument's parameter, by position or by name.
fn place_arguments(choice: &mut Choice, given: &[Given]) -> Option<()> {
    let count = choice.parameters.len();
    let is_list = |position: usize| choice.is_expanded && position + 1 == count;
    let (mut is_taken, mut is_in_order) = (vec![false; count], true);
    choice.positions.clear();
    for (index, argument) in given.iter().enumerate() {
        let position = match argument.name {
            Some(name) => choice.parameters.iter().position(|parameter| parameter.name == name)?,
            None if !is_in_order => return None,
            None if choice.is_expanded => index.min(count.checked_sub(1)?),
            None => index,
        };
        is_in_order &= position == index || is_list(position);
        if std::mem::replace(is_taken.get_mut(position)?, true) && !is_list(position) {
            return None;
        }
        choice.positions.push(position);
    }
    let mut omitted = (0..count).filter(|position| !is_taken[*position] && !is_list(*position));
    let uses_defaults = omitted.clone().next().is_some();
    let is_complete = omitted.all(|position| choice.parameters[position].is_optional);
    choice.uses_defaults = uses_defaults;
    is_complete.then_some(())
}
