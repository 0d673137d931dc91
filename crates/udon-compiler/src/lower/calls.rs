//! Calls of externs, of this program's methods and of other behaviours'.

use scenewright_udon_api::{Member as ApiMember, Role, TypeId};

use super::expressions::later_effects;
use super::functions::{Alias, Instance};
use super::places::{Place, signature};
use super::{Lowerer, NOTHING};
use crate::bind::{Call, Effects, changes_struct};
use crate::ir::{Action, Reentry, VariableId, VariableKind};
use crate::symbols::{Layout, MemberId, Symbol, Type};
use crate::syntax::Passing;

/// In the order of the parameters.
pub(super) struct Arguments<'a> {
    pub variables: Vec<VariableId>,
    pub passings: Vec<Passing>,
    /// The places that get a variable's value after the call.
    pub returning: Vec<(Place<'a>, VariableId)>,
}

impl<'a> Lowerer<'_, 'a> {
    pub(super) fn arguments(&mut self, call: &Call<'a>, later: Effects) -> Arguments<'a> {
        let count = call.arguments.len();
        let (mut variables, mut passings, mut places) = (vec![NOTHING; count], vec![Passing::Value; count], Vec::new());
        for (argument, later) in
            call.arguments.iter().zip(later_effects(call.arguments.iter().map(|it| &it.node), later))
        {
            passings[argument.parameter] = argument.passing;
            match argument.passing {
                Passing::Value => variables[argument.parameter] = self.guarded(&argument.node, later),
                // The call itself may change what the place is reached through.
                _ => places.push((argument, self.place_of(&argument.node, Effects::Any))),
            }
        }
        let mut returning = Vec::new();
        for (argument, place) in places {
            let is_variable = matches!(place, Place::Variable(_));
            let is_blank = argument.passing == Passing::Out && !is_variable;
            let variable = if is_blank { self.temporary(self.concrete(argument.node.ty)) } else { self.load(&place) };
            variables[argument.parameter] = variable;
            returning.extend((!is_variable && argument.passing != Passing::In).then_some((place, variable)));
        }
        Arguments { variables, passings, returning }
    }

    pub(super) fn call(&mut self, call: &Call<'a>, ty: Type) -> VariableId {
        if let Some(result) = self.intrinsic(call, ty) {
            return result;
        }
        let method = match call.target {
            Symbol::Api(member) => return self.call_api(call, member, ty),
            Symbol::User(method) => method,
        };
        let is_used_after = ty != Type::VOID || call.arguments.iter().any(|it| it.passing != Passing::Value);
        let is_plain = self.world[self.world[method].class].is_plain;
        let later =
            call.argument_effects().max(if is_used_after && !is_plain { Effects::Fields } else { Effects::None });
        let later =
            if self.world.is_interface(self.world.own_type(self.world[method].class)) { Effects::Any } else { later };
        let object = self.object_of(call.receiver.as_ref(), call.is_in_place, later);
        let Arguments { variables, passings, returning } = self.arguments(call, Effects::None);
        let callee = self.callee(method, call);
        let result = match self.world[method].is_constructor() && call.receiver.is_none() {
            true => self.construct(ty, &callee, &variables, &passings),
            false => self.invoke(&object, &callee, &variables, &passings),
        };
        returning.iter().for_each(|(place, variable)| self.store(place, *variable));
        result
    }

    fn call_api(&mut self, call: &Call<'a>, mut member: &'a ApiMember, ty: Type) -> VariableId {
        let changes_receiver =
            call.receiver.as_ref().is_some_and(|it| self.world.is_value_type(it.ty)) && changes_struct(member);
        let receiver = call.receiver.as_ref().map(|node| match call.is_in_place {
            true => self.place_of(node, call.argument_effects()),
            false if changes_receiver => {
                let value = self.value(node);
                Place::Variable(self.snapshot(value))
            }
            false => Place::Variable(self.guarded(node, call.argument_effects())),
        });
        let Arguments { mut variables, passings, returning } = self.arguments(call, Effects::None);
        self.show_arguments(member, call, &mut variables);
        let mut modifies = 0;
        for (index, passing) in passings.iter().enumerate() {
            if member.parameters[index].passing == scenewright_udon_api::Passing::In {
                // The extern takes it by reference, and writes it back.
                variables[index] = self.snapshot(variables[index]);
            }
            modifies |= u32::from(matches!(passing, Passing::Ref | Passing::Out)) << index;
        }
        if let Some((place, node)) = receiver.as_ref().zip(call.receiver.as_ref()) {
            variables.insert(0, self.load(place));
            modifies = modifies << 1 | u32::from(changes_receiver);
            if node.ty.parameter().is_some() && !member.is_exposed() {
                member = self.implementation(member, self.concrete(node.ty));
            }
        }
        let signature = signature(&member.call);
        if let Some(argument) = call.type_arguments.first()
            && self.world.api.find_extern(signature).is_some_and(|it| it.has(Role::TypeArgument))
        {
            variables.push(self.type_constant(self.stored(self.concrete(*argument))));
        }
        let holder = variables.first().copied();
        let result = self.modifying(signature, variables, ty, modifies);
        if let Some((place, holder)) = receiver.as_ref().zip(holder).filter(|_| changes_receiver) {
            self.store(place, holder);
        }
        returning.iter().for_each(|(place, variable)| self.store(place, *variable));
        result
    }

    /// The type's own method, for one that was found in a type parameter's constraint.
    fn implementation(&self, wanted: &'a ApiMember, ty: Type) -> &'a ApiMember {
        let is_like = |it: &&ApiMember| {
            let takes_own_type = it.parameters.iter().all(|parameter| self.world.import(&parameter.ty, ty) == ty);
            it.is_exposed()
                && it.result == wanted.result
                && it.parameters.len() == wanted.parameters.len()
                && takes_own_type
        };
        let is_of_object = |it: &&ApiMember| {
            it.name == "Equals" && it.is_exposed() && !it.is_static && it.owner == TypeId::OBJECT.into()
        };
        let of_object = || self.world.api_members(Type::OBJECT, &wanted.name).iter().copied().find(is_of_object);
        self.world.api_members(ty, &wanted.name).iter().copied().find(is_like).or_else(of_object).unwrap_or(wanted)
    }

    pub(super) fn call_remote(
        &mut self,
        behaviour: VariableId,
        layout: &Layout,
        arguments: &[VariableId],
        passings: &[Passing],
        ty: Type,
    ) -> VariableId {
        let slots = || layout.parameters.iter().zip(arguments).zip(passings);
        for ((symbol, argument), _) in slots().filter(|(_, passing)| **passing != Passing::Out) {
            self.set_variable(behaviour, symbol, *argument, Reentry::Parameters);
        }
        let is_written_back =
            slots().any(|((_, argument), passing)| *argument == behaviour && *passing != Passing::Value);
        let behaviour = if is_written_back { self.snapshot(behaviour) } else { behaviour };
        self.send_event(behaviour, &layout.entry);
        for ((symbol, argument), _) in slots().filter(|(_, passing)| matches!(passing, Passing::Ref | Passing::Out)) {
            let value = self.get_variable(behaviour, symbol, Type::OBJECT);
            self.copy(*argument, value);
        }
        layout.result.as_ref().map_or(NOTHING, |symbol| self.get_variable(behaviour, symbol, ty))
    }

    /// Copying a reference in and back is exact only if the callee has no other way to reach the variable. So a field,
    /// or a variable that is passed twice, gets an instance of the method that works on it directly.
    pub(super) fn call_local(
        &mut self,
        instance: Instance,
        variables: &[VariableId],
        passings: &[Passing],
    ) -> VariableId {
        let (mut aliases, mut arguments) = (Vec::new(), Vec::new());
        for (index, (&variable, &passing)) in variables.iter().zip(passings).enumerate() {
            let is_written = |other: &usize| {
                variables[*other] == variable && matches!(passings[*other], Passing::Ref | Passing::Out)
            };
            let writer = |wanted| (0..variables.len()).filter(is_written).find(|other| passings[*other] == wanted);
            match passing {
                Passing::Value => arguments.push(variable),
                _ if self.module[variable].kind == VariableKind::Field => aliases.push((index, Alias::Field(variable))),
                _ => match writer(Passing::Ref).or_else(|| writer(Passing::Out)).filter(|owner| *owner != index) {
                    Some(owner) => aliases.push((index, Alias::Parameter(owner))),
                    None => arguments.push(variable),
                },
            }
        }
        self.call_instance(Instance { aliases, ..instance }, arguments)
    }

    pub(super) fn call_plainly(
        &mut self,
        method: MemberId,
        type_arguments: &[Type],
        arguments: Vec<VariableId>,
    ) -> VariableId {
        self.call_instance(Instance::of(method, type_arguments.to_vec()), arguments)
    }

    /// A method of `library.cs`.
    pub(super) fn library(&mut self, name: &str, type_arguments: &[Type], arguments: &[VariableId]) -> VariableId {
        match self.world[self.world.library].named(name).first() {
            Some(&method) => self.call_plainly(method, type_arguments, arguments.to_vec()),
            None => self.impossible(Type::OBJECT),
        }
    }

    fn call_instance(&mut self, instance: Instance, arguments: Vec<VariableId>) -> VariableId {
        let ty = self.world.substitute(instance.shape(self.world).1, &instance.type_arguments);
        let is_empty_event = ty == Type::VOID && self.world[instance.method].class == self.world.behaviour;
        let result = (ty != Type::VOID).then(|| self.temporary(ty));
        if self.frame.is_reachable()
            && !is_empty_event
            && let Some(function) = self.function(instance)
        {
            self.emit(Action::Call { function, arguments, result });
        }
        result.unwrap_or(NOTHING)
    }
}
