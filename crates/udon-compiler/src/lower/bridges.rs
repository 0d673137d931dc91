//! The entry points through which other programs call a behaviour's interfaces and generic methods.

use super::blocks::Frame;
use super::dispatch::{Callee, Object};
use super::{Lowerer, NOTHING};
use crate::diagnostic::Problem;
use crate::ir::{Function, FunctionKind, Parameter, Value, VariableKind};
use crate::symbols::{MemberId, Type};
use crate::syntax::Passing;

impl Lowerer<'_, '_> {
    pub(super) fn write_bridges(&mut self) {
        let (world, own) = (self.world, self.world.own_type(self.class));
        let (mut callees, mut has_generic) = (Vec::new(), false);
        for owner in world.supertypes(own) {
            let Some(class) =
                world.declaration(owner).filter(|class| !world[*class].is_behaviour || !world[*class].is_builtin)
            else {
                continue;
            };
            let is_callable = |id: &&MemberId| world[**id].is_callable() && !world[**id].is_static();
            for &method in world[class].members.iter().filter(is_callable) {
                has_generic |= !world[method].type_parameters().is_empty();
                if world.is_interface(owner)
                    && world[method].type_parameters().is_empty()
                    && !world[method].is_private()
                {
                    callees.push(Callee { method, type_arguments: world.arguments(owner), is_base: false });
                }
            }
        }
        for (method, arguments) in has_generic.then(|| &world.reached().generic_calls).into_iter().flatten() {
            let callee =
                self.first_declared(&Callee { method: *method, type_arguments: arguments.clone(), is_base: false });
            let class = world[callee.method].class;
            let owner = world.close(class, callee.type_arguments[..world[class].parameters.len()].to_vec());
            callees.extend((world.is_subtype(own, owner) && !callees.contains(&callee)).then_some(callee));
        }
        callees.iter().for_each(|callee| self.write_bridge(callee));
    }

    fn write_bridge(&mut self, callee: &Callee) {
        let (world, member) = (self.world, &self.world[callee.method]);
        let (layout, signature) = (world.bridge(callee.method, &callee.type_arguments), world.signature(callee.method));
        let Some(target) = self.target(world.own_type(self.class), callee) else { return };
        let site = if world.is_builtin(target.method) { world[self.class].site } else { world[target.method].site };
        if self.module.functions.iter().any(|function| function.entry.as_ref() == Some(&layout.entry)) {
            if callee.type_arguments.len() == world[member.class].parameters.len() {
                let what = "a behaviour that implements an interface twice, with other `in` or `out` arguments";
                self.problems.push(Problem::unsupported(site, what));
            }
            return;
        }
        self.frame = Frame::new(site);
        let (name, class) =
            (format!("{}.{}", world[member.class].name, member.metadata_name()), world[self.class].name.to_owned());
        let mut function = Function { kind: FunctionKind::Generated, name, class, site, ..Function::default() };
        let stored = |it: &Self, ty| it.stored(world.substitute(ty, &callee.type_arguments));
        for (parameter, symbol) in signature.parameters.iter().zip(&layout.parameters) {
            let variable = self.variable(VariableKind::Parameter, symbol, stored(self, parameter.ty), Value::Null);
            let passing = if parameter.passing == Passing::In { Passing::Value } else { parameter.passing };
            function.parameters.push(Parameter { variable, passing });
        }
        let result = layout.result.as_ref().filter(|_| signature.result != Type::VOID);
        function.result = result
            .map(|symbol| self.variable(VariableKind::Result, symbol, stored(self, signature.result), Value::Null));
        let (variables, passings): (Vec<_>, Vec<_>) =
            function.parameters.iter().map(|it| (it.variable, it.passing)).unzip();
        let value = self.invoke(&Object::Implied, &target, &variables, &passings);
        function.entry = Some(layout.entry);
        let function = self.finish(function, Some(value).filter(|value| *value != NOTHING));
        self.module.functions.push(function);
    }
}
