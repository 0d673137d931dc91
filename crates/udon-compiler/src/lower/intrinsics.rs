//! Calls that become something other than what they name.

use super::Lowerer;
use crate::bind::{Call, Effects, Kind, Node};
use crate::diagnostic::Problem;
use crate::ir::VariableId;
use crate::symbols::{MemberId, Symbol, Type};
use crate::syntax::{ExprForm, Modifiers};

impl<'a> Lowerer<'_, 'a> {
    pub(super) fn intrinsic(&mut self, call: &Call<'a>, ty: Type) -> Option<VariableId> {
        let member = match call.target {
            Symbol::User(id) if self.world[self.world[id].class].kind == crate::syntax::TypeKind::Delegate => {
                return Some(self.call_delegate(call, ty));
            }
            Symbol::User(id) if self.world.is_builtin(id) && self.world[id].modifiers.has(Modifiers::EXTERN) => {
                return self.object_intrinsic(id, call).or_else(|| Some(self.builtin(id, call, ty)));
            }
            Symbol::User(_) => return None,
            Symbol::Api(member) => member,
        };
        if let Some(result) = self.turned_aside(member, call, ty) {
            return Some(result);
        }
        let receiver = call.receiver.as_ref()?;
        let owner = self.concrete(receiver.ty);
        if member.name == "ToString" && call.arguments.is_empty() && self.world.is_user_enum(owner) {
            let value = self.value(receiver);
            return Some(self.named(value, owner));
        }
        let is_search =
            member.name.starts_with("GetComponent") && call.arguments.iter().all(|it| it.node.ty == Type::BOOL);
        let wanted = self.concrete(*call.type_arguments.first().filter(|_| is_search)?);
        Some(self.components(&member.name, receiver, call, wanted, ty))
    }

    /// An `extern` method of `builtins.cs` or `library.cs`.
    fn builtin(&mut self, id: MemberId, call: &Call<'a>, ty: Type) -> VariableId {
        let world = self.world;
        let receiver = call.receiver.as_ref().map(|receiver| self.value(receiver));
        let mut inputs = self.arguments(call, Effects::None).variables;
        let written = world[id].attribute("Extern").and_then(|attribute| attribute.arguments.first());
        if let Some(ExprForm::Text(signature)) = written.map(|argument| &*argument.value.form) {
            return self.external(signature.trim_matches('"'), &inputs, ty);
        }
        let argument = call.type_arguments.first().map_or(Type::ERROR, |ty| self.concrete(*ty));
        match (world[id].name, receiver, argument.class()) {
            ("GetUdonTypeID", Some(behaviour), _) => self.get_variable(behaviour, "__refl_typeid", ty),
            ("GetUdonTypeName", Some(behaviour), _) => self.get_variable(behaviour, "__refl_typename", ty),
            ("GetUdonTypeID", _, Some(class)) => self.integer(world.type_id(class).into(), ty),
            ("GetUdonTypeName", _, Some(class)) => self.text(&world[class].full_name),
            (_, _, Some(class)) => {
                inputs.push(self.text(&world[class].full_name));
                self.external(
                    "ScenewrightTestWorld.__AddBehaviour__UnityEngineGameObject_SystemString__VRCUdonUdonBehaviour",
                    &inputs,
                    ty,
                )
            }
            _ => {
                inputs.push(self.type_constant(self.stored(argument)));
                self.external(
                    "ScenewrightTestWorld.__AddComponent__UnityEngineGameObject_SystemType__UnityEngineComponent",
                    &inputs,
                    ty,
                )
            }
        }
    }

    /// `GetComponent<T>` and its kin. Udon's generic externs serve only Unity's own components, and they go by the type
    /// of the receiver's slot, so the search starts from a fresh Transform.
    fn components(&mut self, name: &str, receiver: &Node<'a>, call: &Call<'a>, wanted: Type, ty: Type) -> VariableId {
        let world = self.world;
        let type_name = match world.declaration(wanted) {
            Some(_) if world.is_behaviour(wanted) || world.is_interface(wanted) => "VRCUdonUdonBehaviour",
            Some(_) => {
                return self.refuse(
                    Problem::unsupported(self.site(), "finding a component that is no behaviour and not Udon's"),
                    ty,
                );
            }
            None => match world.type_value(wanted, self.site()) {
                Ok(name) => name,
                Err(problem) => return self.refuse(problem, ty),
            },
        };
        let (start, of_type) = (self.transform_of(receiver), self.type_constant(type_name));
        let flags = self.arguments(call, Effects::None).variables;
        if !type_name.starts_with("VRC") {
            let signature = format!(
                "UnityEngineComponent.__{name}__{}{}",
                "SystemBoolean__".repeat(flags.len()),
                if ty.rank > 0 { "TArray" } else { "T" }
            );
            return self.external(&signature, &[&[start], &flags[..], &[of_type]].concat(), ty);
        }
        let (inputs, parameters) =
            ([&[start, of_type], &flags[..]].concat(), format!("SystemType{}", "_SystemBoolean".repeat(flags.len())));
        if ty.rank == 0 && world.declaration(wanted).is_none() {
            return self.external(
                &format!("UnityEngineComponent.__{name}__{parameters}__UnityEngineComponent"),
                &inputs,
                ty,
            );
        }
        let (component, scope) =
            (world.api_type("UnityEngine.Component"), name.trim_start_matches("GetComponent").trim_start_matches('s'));
        let signature = format!("UnityEngineComponent.__GetComponents{scope}__{parameters}__UnityEngineComponentArray");
        let found = self.external(&signature, &inputs, component.array());
        let Some(class) = world.declaration(wanted) else { return self.library("Retyped", &[wanted], &[found]) };
        let id = self.integer(
            if world[class].is_builtin && world[class].is_behaviour { 0 } else { world.type_id_of(wanted).into() },
            Type::LONG,
        );
        if ty.rank > 0 {
            let all = self.library("AllBehaviours", &[], &[found, id]);
            return if world.is_interface(wanted) { self.library("Retyped", &[wanted], &[all]) } else { all };
        }
        let first = self.library("FirstBehaviour", &[], &[found, id]);
        if world.is_interface(ty) { first } else { self.convert(first, component, ty) }
    }

    fn transform_of(&mut self, receiver: &Node<'a>) -> VariableId {
        if matches!(receiver.kind, Kind::This) {
            return self.this("UnityEngineTransform");
        }
        let is_object = self.stored(self.concrete(receiver.ty)) == "UnityEngineGameObject";
        let (module, value) = (if is_object { "GameObject" } else { "Component" }, self.value(receiver));
        self.external(
            &format!("UnityEngine{module}.__get_transform__UnityEngineTransform"),
            &[value],
            self.world.api_type("UnityEngine.Transform"),
        )
    }
}
