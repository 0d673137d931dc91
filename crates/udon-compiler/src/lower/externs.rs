//! Calls of externs.

use scenewright_udon_api::Role;
use scenewright_udon_asm::find_extern;

use super::{Lowerer, NOTHING};
use crate::bind::runs_events;
use crate::diagnostic::Problem;
use crate::ir::{Action, ExternCall, ExternId, Reentry, VariableId};
use crate::rules;
use crate::symbols::Type;

#[derive(Clone, Copy)]
pub(super) struct Known {
    id: ExternId,
    has_receiver: bool,
    reentry: Reentry,
}

const GET_VARIABLE: &str = "VRCUdonCommonInterfacesIUdonEventReceiver.__GetProgramVariable__SystemString__SystemObject";
const SET_VARIABLE: &str =
    "VRCUdonCommonInterfacesIUdonEventReceiver.__SetProgramVariable__SystemString_SystemObject__SystemVoid";
const SEND_EVENT: &str = "VRCUdonCommonInterfacesIUdonEventReceiver.__SendCustomEvent__SystemString__SystemVoid";

impl Lowerer<'_, '_> {
    fn known(&mut self, signature: &str) -> Option<Known> {
        if let Some(known) = self.externs.get(signature) {
            return Some(*known);
        }
        let Some(found) = find_extern(self.world.api, signature) else {
            self.problems.push(Problem::not_exposed(self.site(), signature, self.world.database_note()));
            return None;
        };
        if signature.starts_with("Scenewright") && !self.with_tests {
            self.problems.push(Problem::new(
                &rules::TEST,
                self.site(),
                "The shipped program reaches this, and only a test may",
            ));
            return None;
        }
        // Advancing a test's clock runs the events that fall due.
        let reentry = if runs_events(signature) || signature.starts_with("ScenewrightTestWorld") {
            Reentry::Entries
        } else {
            Reentry::Never
        };
        let known =
            Known { id: ExternId(self.module.externs.len() as u32), has_receiver: found.has(Role::Receiver), reentry };
        self.module.externs.push(signature.to_owned());
        self.externs.insert(signature.to_owned(), known);
        Some(known)
    }

    /// `modifies` has a bit for each input that it writes.
    pub(super) fn modifying(
        &mut self,
        signature: &str,
        inputs: Vec<VariableId>,
        result: Type,
        modifies: u32,
    ) -> VariableId {
        let result = (result != Type::VOID).then(|| self.temporary(result));
        if self.frame.is_reachable()
            && let Some(Known { id, has_receiver, reentry }) = self.known(signature)
        {
            self.emit(Action::Extern(ExternCall { signature: id, inputs, result, has_receiver, modifies, reentry }));
        }
        result.unwrap_or(NOTHING)
    }

    pub(super) fn external(&mut self, signature: &str, inputs: &[VariableId], result: Type) -> VariableId {
        self.modifying(signature, inputs.to_vec(), result, 0)
    }

    pub(super) fn get_variable(&mut self, behaviour: VariableId, symbol: &str, ty: Type) -> VariableId {
        let name = self.text(symbol);
        self.external(GET_VARIABLE, &[behaviour, name], ty)
    }

    pub(super) fn set_variable(&mut self, behaviour: VariableId, symbol: &str, value: VariableId, reentry: Reentry) {
        let name = self.text(symbol);
        self.external(SET_VARIABLE, &[behaviour, name, value], Type::VOID);
        if let Some(Action::Extern(call)) = self.frame.last_action() {
            call.reentry = reentry;
        }
    }

    pub(super) fn send_event(&mut self, behaviour: VariableId, entry: &str) {
        let name = self.text(entry);
        self.external(SEND_EVENT, &[behaviour, name], Type::VOID);
    }

    pub(super) fn equals(&mut self, left: VariableId, right: VariableId) -> VariableId {
        self.external("SystemObject.__Equals__SystemObject_SystemObject__SystemBoolean", &[left, right], Type::BOOL)
    }

    pub(super) fn is_null(&mut self, value: VariableId) -> VariableId {
        let null = self.zero(Type::OBJECT);
        self.external(
            "SystemObject.__op_Equality__SystemObject_SystemObject__SystemBoolean",
            &[value, null],
            Type::BOOL,
        )
    }

    /// The Udon type of an array, if that type has externs of its own.
    fn array_module(&self, array: Type) -> Option<&'_ str> {
        let name = self.stored(array);
        let length = format!("{name}.__ctor__SystemInt32__{name}");
        (self.externs.contains_key(&length) || self.world.api.find_extern(&length).is_some()).then_some(name)
    }

    pub(super) fn new_array(&mut self, ty: Type, size: VariableId) -> VariableId {
        // A collection reads no item that it has not written, so an `object[]` serves where Udon lacks the array type.
        let needed = ty.element().filter(|_| self.frame.is_library).unwrap_or(ty);
        self.problems.extend(self.world.storage_problem(needed, self.site(), || "the new array".to_owned()));
        if let Some(module) = self.array_module(ty) {
            return self.external(&format!("{module}.__ctor__SystemInt32__{module}"), &[size], ty);
        }
        let element = self.type_constant(self.stored(ty.element().unwrap_or(ty)));
        self.external("SystemArray.__CreateInstance__SystemType_SystemInt32__SystemArray", &[element, size], ty)
    }

    pub(super) fn get_element(&mut self, ty: Type, array: VariableId, index: VariableId) -> VariableId {
        let signature = match self.array_module(ty) {
            Some(module) => format!("{module}.__Get__SystemInt32__{}", module.strip_suffix("Array").unwrap_or(module)),
            None => "SystemArray.__GetValue__SystemInt32__SystemObject".to_owned(),
        };
        let element = ty.element().unwrap_or(Type::OBJECT);
        let value = self.external(&signature, &[array, index], element);
        // `new` and `Array.Clear` leave null.
        if self.world.is_own_struct(element) { self.or_zero(value, element) } else { value }
    }

    pub(super) fn set_element(&mut self, ty: Type, array: VariableId, index: VariableId, value: VariableId) {
        match self.array_module(ty) {
            Some(module) => {
                let signature = format!(
                    "{module}.__Set__SystemInt32_{}__SystemVoid",
                    module.strip_suffix("Array").unwrap_or(module)
                );
                self.external(&signature, &[array, index, value], Type::VOID)
            }
            None => self.external(
                "SystemArray.__SetValue__SystemObject_SystemInt32__SystemVoid",
                &[array, value, index],
                Type::VOID,
            ),
        };
    }

    pub(super) fn array_of(&mut self, ty: Type, items: &[VariableId]) -> VariableId {
        let size = self.integer(items.len() as i128, Type::INT);
        let array = self.new_array(ty, size);
        for (index, item) in items.iter().enumerate() {
            let index = self.integer(index as i128, Type::INT);
            self.set_element(ty, array, index, *item);
        }
        array
    }
}
