//! Delegates. One is an `object[]`: the behaviour that made it, a code for its function there, and what it captured.
//! A combined one has null in the first place, and its parts from the third on.
//!
//! Only the behaviour that made a delegate has its code. Any other sends it there with the arguments, as an event.

use foldhash::HashMap;

use super::blocks::{Frame, Label};
use super::closures::OBJECTS;
use super::{Lowerer, NOTHING};
use crate::bind::{Call, Effects, MethodKey};
use crate::ir::{Action, Exit, Function, FunctionId, FunctionKind, Parameter, Reentry, Site, Value};
use crate::ir::{VariableId, VariableKind};
use crate::symbols::{self, MemberId, Type};
use crate::syntax::{BinaryOperator, Passing};

const OWNER: usize = 0;
const CODE: usize = 1;
const FIRST_CAPTURE: usize = 2;

/// The entry point that runs a delegate for another behaviour, and its parameter: an `object[]` of the delegate, the
/// result and the arguments.
const ENTRY: &str = "__delegate_invoke";
const REQUEST: &str = "__delegate_request";
const RESULT: usize = 1;
const FIRST_ARGUMENT: usize = 2;

#[derive(Default)]
pub(super) struct Delegates {
    /// By rising code.
    targets: Vec<Target>,
    codes: HashMap<(Identity, Type), i128>,
    /// The function that calls the delegates of each type.
    invokers: Vec<(Type, FunctionId)>,
}

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    /// With the types of what it captures, which is any receiver.
    Method(MethodKey, Vec<String>),
    Lambda(super::functions::Instance),
}

#[derive(Clone)]
struct Target {
    /// It is odd if two delegates with this code differ whatever they captured.
    code: i128,
    ty: Type,
    function: FunctionId,
    /// Udon types.
    captures: Vec<String>,
    site: Site,
}

impl<'a> Lowerer<'_, 'a> {
    pub(super) fn closure(&mut self, member: MemberId, index: usize, ty: Type) -> VariableId {
        let captured = Vec::from_iter(self.captures(member, index).into_iter().map(|(variable, _)| variable));
        let captures = Vec::from_iter(captured.iter().map(|it| self.module[*it].ty.clone()));
        let (instance, method) =
            (self.nested_instance(member, index), &self.world.body(member).functions[index].head.method);
        let identity = match method {
            Some(key) => Identity::Method(key.with_types(|ty| self.concrete(ty)), captures.clone()),
            None => Identity::Lambda(instance.clone()),
        };
        let (key, is_unique) = ((identity, ty), method.is_none() && !captures.is_empty());
        let code = self.delegates.codes.get(&key).copied().unwrap_or_else(|| {
            let (code, site) = (2 * self.delegates.targets.len() as i128 + i128::from(is_unique), self.site());
            let function = self.function(instance);
            self.delegates.targets.extend(function.map(|function| Target { code, ty, function, captures, site }));
            self.delegates.codes.insert(key, code);
            code
        });
        let head = [self.this("VRCUdonUdonBehaviour"), self.integer(code, Type::INT)];
        self.array_of(OBJECTS, &[&head[..], &captured].concat())
    }

    pub(super) fn call_delegate(&mut self, call: &Call<'a>, result: Type) -> VariableId {
        let Some(receiver) = &call.receiver else { return self.impossible(result) };
        let (ty, delegate) = (self.concrete(receiver.ty), self.guarded(receiver, call.argument_effects()));
        let given = self.arguments(call, Effects::None);
        let result = (result != Type::VOID).then(|| self.temporary(result));
        if self.frame.is_reachable() {
            let (function, arguments) = (self.invoker(ty), [&[delegate], &given.variables[..]].concat());
            self.emit(Action::Call { function, arguments, result });
        }
        given.returning.iter().for_each(|(place, variable)| self.store(place, *variable));
        result.unwrap_or(NOTHING)
    }

    fn invoker(&mut self, ty: Type) -> FunctionId {
        if let Some((_, known)) = self.delegates.invokers.iter().find(|(known, _)| *known == ty) {
            return *known;
        }
        let (id, class, site) =
            (FunctionId(self.module.functions.len() as u32), self.world.display(ty, &[]), self.site());
        let (kind, name) = (FunctionKind::Library, "Invoke".to_owned());
        self.module.functions.push(Function { kind, name, class, site, ..Function::default() });
        self.delegates.invokers.push((ty, id));
        id
    }

    /// Only when all other code is written is it known which functions a delegate can stand for.
    pub(super) fn write_delegates(&mut self) {
        let Delegates { targets, invokers, .. } = std::mem::take(&mut self.delegates);
        for (ty, id) in invokers {
            let function = std::mem::take(&mut self.module.functions[id.0 as usize]);
            let own = Vec::from_iter(targets.iter().filter(|target| self.world.is_subtype(target.ty, ty)).cloned());
            self.module.functions[id.0 as usize] = self.write_invoker(function, ty, &own);
        }
        if !targets.is_empty() {
            self.write_delegate_entry(&targets);
        }
    }

    fn write_invoker(&mut self, mut function: Function, ty: Type, targets: &[Target]) -> Function {
        self.frame = Frame::new(function.site);
        let (parameters, result_type) = self.world.delegate(ty).unwrap_or_default();
        for (ty, passing) in
            std::iter::once((OBJECTS, Passing::Value)).chain(parameters.iter().map(|it| (it.ty, it.passing)))
        {
            let variable = self.variable(VariableKind::Parameter, "", self.stored(ty), Value::Null);
            let passing = if passing == Passing::In { Passing::Value } else { passing };
            function.parameters.push(Parameter { variable, passing });
        }
        let (whole, arguments) = (function.parameters[0].variable, &function.parameters[1..]);
        let arguments = Vec::from_iter(arguments.iter().map(|it| it.variable));
        let result = (result_type != Type::VOID).then(|| self.temporary(result_type));
        function.result =
            result.map(|_| self.variable(VariableKind::Result, "", self.stored(result_type), Value::Null));

        let (delegate, position, is_combined) =
            (self.snapshot(whole), self.temporary(Type::INT), self.temporary(Type::BOOL));
        let [top, elsewhere, combined, remote, called, next, end] = [(); 7].map(|()| self.label());
        let (no, yes) = (self.truth(false), self.truth(true));
        let start = self.integer(FIRST_CAPTURE as i128, Type::INT);
        self.copy(is_combined, no);
        self.copy(position, start);
        self.place(top);
        let owner = self.item(delegate, OWNER, self.world.udon_behaviour);
        if !targets.is_empty() {
            let this = self.this("VRCUdonUdonBehaviour");
            let is_own = self.arithmetic(BinaryOperator::Equal, Type::OBJECT, owner, this);
            self.unless(is_own, elsewhere);
            self.choose_target(delegate, targets, called, &mut |it, target| {
                it.call_target(target, delegate, &arguments, result)
            });
        }
        self.place(elsewhere);
        let has_parts = self.is_null(owner);
        self.branch(has_parts, combined, remote);
        self.place(combined);
        self.copy(is_combined, yes);
        self.jump(next);

        self.place(remote);
        self.send_delegate([owner, delegate], &parameters, &arguments, result.map(|result| (result, result_type)));
        self.place(called);
        self.unless(is_combined, end);
        let length = self.external("SystemArray.__get_Length__SystemInt32", &[whole], Type::INT);
        let has_more = self.arithmetic(BinaryOperator::Less, Type::INT, position, length);
        self.unless(has_more, end);
        self.place(next);
        let part = self.external("SystemObjectArray.__Get__SystemInt32__SystemObject", &[whole, position], OBJECTS);
        self.copy(delegate, part);
        let one = self.integer(1, Type::INT);
        let after = self.arithmetic(BinaryOperator::Add, Type::INT, position, one);
        self.copy(position, after);
        self.jump(top);
        self.place(end);
        self.finish(function, result)
    }

    fn send_delegate(
        &mut self,
        [owner, delegate]: [VariableId; 2],
        parameters: &[symbols::Parameter],
        arguments: &[VariableId],
        result: Option<(VariableId, Type)>,
    ) {
        // If the owner has halted, the result stays zero.
        let unset = self.zero(result.map_or(Type::OBJECT, |(_, ty)| ty));
        let request = self.array_of(OBJECTS, &[&[delegate, unset], arguments].concat());
        self.set_variable(owner, REQUEST, request, Reentry::Parameters);
        self.send_event(owner, ENTRY);
        let written = parameters.iter().zip(arguments).zip(FIRST_ARGUMENT..);
        let written = written.filter(|((it, _), _)| matches!(it.passing, Passing::Ref | Passing::Out));
        let written = written.map(|((parameter, argument), index)| (*argument, parameter.ty, index));
        for (variable, ty, index) in written.chain(result.map(|(variable, ty)| (variable, ty, RESULT))) {
            let value = self.item(request, index, ty);
            self.copy(variable, value);
        }
    }

    fn write_delegate_entry(&mut self, targets: &[Target]) {
        let site = targets[0].site;
        self.frame = Frame::new(site);
        let request = self.variable(VariableKind::Parameter, REQUEST, "SystemObjectArray", Value::Null);
        let (delegate, end) = (self.item(request, 0, OBJECTS), self.label());
        self.choose_target(delegate, targets, end, &mut |it, target| {
            let (parameters, result) = it.world.delegate(target.ty).unwrap_or_default();
            let each = || parameters.iter().zip(FIRST_ARGUMENT..);
            let arguments = Vec::from_iter(each().map(|(parameter, index)| it.item(request, index, parameter.ty)));
            let result = (result != Type::VOID).then(|| it.temporary(result));
            it.call_target(target, delegate, &arguments, result);
            for (_, index) in each().filter(|(it, _)| matches!(it.passing, Passing::Ref | Passing::Out)) {
                it.set_item(request, index, arguments[index - FIRST_ARGUMENT]);
            }
            result.into_iter().for_each(|result| it.set_item(request, RESULT, result));
        });
        self.place(end);
        self.exit(Exit::Return(None));
        let function = Function {
            kind: FunctionKind::Generated,
            name: ENTRY.to_owned(),
            class: self.world[self.class].name.to_owned(),
            site,
            entry: Some(ENTRY.to_owned()),
            parameters: vec![Parameter { variable: request, passing: Passing::Value }],
            ..Function::default()
        };
        let function = self.finish(function, None);
        self.module.functions.push(function);
    }

    /// Finds the delegate's target by halving, and then goes to `end`.
    fn choose_target(
        &mut self,
        delegate: VariableId,
        targets: &[Target],
        end: Label,
        run: &mut dyn FnMut(&mut Self, &Target),
    ) {
        let code = if targets.len() > 1 { self.item(delegate, CODE, Type::INT) } else { NOTHING };
        let mut open = vec![(self.label(), targets)];
        while let Some((label, targets)) = open.pop() {
            self.place(label);
            if let [only] = targets {
                run(self, only);
                self.jump(end);
                continue;
            }
            let ((lower, upper), below, above) = (targets.split_at(targets.len() / 2), self.label(), self.label());
            let limit = self.integer(upper[0].code, Type::INT);
            let is_lower = self.arithmetic(BinaryOperator::Less, Type::INT, code, limit);
            self.branch(is_lower, below, above);
            open.extend([(above, upper), (below, lower)]);
        }
    }

    fn call_target(
        &mut self,
        target: &Target,
        delegate: VariableId,
        arguments: &[VariableId],
        result: Option<VariableId>,
    ) {
        let mut arguments = arguments.to_vec();
        for (ty, index) in target.captures.iter().zip(FIRST_CAPTURE..) {
            let value = self.item(delegate, index, Type::OBJECT);
            self.module.variables[value.0 as usize].ty.clone_from(ty);
            arguments.push(value);
        }
        self.emit(Action::Call { function: target.function, arguments, result });
    }
}
