//! The values of plain types: making them, and their fields.
//!
//! A struct's array is never changed once anything else may hold it. So assigning, passing and boxing a struct copy only
//! the reference, and setting one of its fields makes a new array.

use foldhash::{HashMap, HashSet};
use scenewright_udon_api::Member as ApiMember;

use super::Lowerer;
use super::closures::OBJECTS;
use super::dispatch::{Callee, Object};
use super::expressions::later_effects;
use super::functions::Instance;
use super::places::{Place, signature};
use crate::bind::{Body, Constant, Effects, Kind, LocalId, Node};
use crate::ir::{Action, Function, Parameter, Value, VariableId, VariableKind};
use crate::symbols::{ClassId, MemberId, Type};
use crate::syntax::Passing;

/// A struct with more fields than this, those inside them counted, is not written out inside another's first value.
const INLINE_FIELDS: usize = 64;

#[derive(Default)]
pub(super) struct State {
    pub is_used: bool,
    /// The types whose members the program holds, in the order of their first use.
    pub classes: Vec<ClassId>,
    pub receivers: HashMap<Type, Vec<Type>>,
    /// The results of the externs that are there only to halt on null.
    null_checks: HashSet<VariableId>,
}

impl<'a> Lowerer<'_, 'a> {
    /// A method of `Objects` in objects.cs.
    pub(super) fn objects(&mut self, name: &str, type_arguments: &[Type], arguments: &[VariableId]) -> VariableId {
        match self.world[self.world.objects].named(name).first() {
            Some(&method) => self.call_plainly(method, type_arguments, arguments.to_vec()),
            None => self.impossible(Type::OBJECT),
        }
    }

    /// The zero of a type as an item of an `object[]`, if it can be stored. If not, null stands for it.
    fn stored_zero(&self, ty: Type, room: &mut usize) -> Option<Value> {
        let (world, number) = (self.world, self.number_behind(ty));
        *room = room.checked_sub(1)?;
        match ty {
            _ if !world.is_value_type(ty) || self.stored(ty) == "SystemObject" => Some(Value::Null),
            Type::BOOL => Some(Value::Boolean(false)),
            _ if number.is_numeric() => {
                Some(self.heap_value(&Constant::Integer(0).convert(number, false).ok()?, number))
            }
            _ if world.underlying(ty).is_some() => Some(self.heap_value(&Constant::Integer(0), ty)),
            _ if world.is_plain(ty) && !world.is_overgrown(ty) => {
                for &field in world.slots(world.declaration(ty)?) {
                    // What cannot be stored is null, unless it is the room that has run out.
                    self.stored_zero(world.field_type(ty, field), room).or((*room > 0).then_some(Value::Null))?;
                }
                Some(Value::Null)
            }
            _ => super::fields::zero_struct(self.stored(ty)),
        }
    }

    fn starts_null(&self, ty: Type) -> bool {
        self.stored_zero(ty, &mut INLINE_FIELDS.clone()).is_none()
    }

    /// An object whose fields are all zero.
    pub(super) fn blank(&self, ty: Type) -> Value {
        let world = self.world;
        let fields = world.declaration(ty).into_iter().flat_map(|class| world.slots(class));
        let fields = fields.map(|field| match world.field_type(ty, *field) {
            ty if world.is_own_struct(ty) && !self.starts_null(ty) => self.blank(ty),
            ty => self.stored_zero(ty, &mut INLINE_FIELDS.clone()).unwrap_or_default(),
        });
        let items = std::iter::once(Value::String(world.tag(ty))).chain(fields).collect();
        Value::Array { ty: self.stored(OBJECTS).to_owned(), items }
    }

    /// The constant that new objects are copies of. For a struct, it is `default`.
    pub(super) fn template(&mut self, ty: Type) -> VariableId {
        let make = |it: &mut Self| {
            if it.world.is_overgrown(ty) {
                it.refuse_growth(&it.world.display(ty, &[]));
            }
            it.variable(VariableKind::Constant, "", it.stored(OBJECTS), it.blank(ty))
        };
        self.single(format!("blank {}", self.world.runtime_name(ty)), make)
    }

    pub(super) fn clone_of(&mut self, object: VariableId) -> VariableId {
        self.external("SystemArray.__Clone__SystemObject", &[object], OBJECTS)
    }

    /// For where null stands for a value type's zero.
    pub(super) fn or_zero(&mut self, value: VariableId, ty: Type) -> VariableId {
        let (result, end, zero) = (self.temporary(ty), self.label(), self.zero(ty));
        let (is_null, is_absent, is_there) = (self.is_null(value), self.label(), self.label());
        self.branch(is_null, is_absent, is_there);
        for (label, source) in [(is_absent, zero), (is_there, value)] {
            self.place(label);
            self.copy(result, source);
            self.jump(end);
        }
        self.place(end);
        result
    }

    pub(super) fn get_slot(&mut self, object: VariableId, slot: usize, ty: Type) -> VariableId {
        let starts_null = self.starts_null(ty);
        let value = self.item(object, slot, if starts_null { Type::OBJECT } else { ty });
        if starts_null { self.or_zero(value, ty) } else { value }
    }

    pub(super) fn declare_this(&mut self, body: &Body, instance: &Instance) -> Option<Parameter> {
        let (world, method) = (self.world, instance.method);
        if !self.takes_this(method) || instance.nested.is_some_and(|index| !body.functions[index].head.uses_this) {
            return None;
        }
        let ty = self.concrete(world.own_type(world[method].class));
        let variable = self.variable(VariableKind::Parameter, "this", self.stored(ty), Value::Null);
        self.frame.this = Some(variable);
        Some(Parameter { variable, passing: if world.changes_this(method) { Passing::Ref } else { Passing::Value } })
    }

    /// An `out` struct can be set field by field. So can the struct that a constructor makes, and that in place.
    pub(super) fn prepare_structs(&mut self, instance: &Instance, function: &Function, body: &Body) {
        for local in instance.shape(self.world).0 {
            let variable = self.frame.locals[local];
            if function.parameters.iter().any(|it| it.variable == variable && it.passing == Passing::Out) {
                self.clear_struct(local);
            }
        }
        let is_constructor = self.world[instance.method].is_constructor() && self.world.changes_this(instance.method);
        // A loop could set a field after `this` has been handed on further down.
        if let Some(this) = self.frame.this.filter(|_| is_constructor && body.loops == 0) {
            let own = self.clone_of(this);
            self.copy(this, own);
            self.frame.owns_this = true;
        }
    }

    pub(super) fn clear_struct(&mut self, local: LocalId) {
        let ty = self.concrete(self.frame.local_types[local]);
        if self.world.is_own_struct(ty) {
            let (place, zero) = (self.local_place(local), self.zero(ty));
            self.store(&place, zero);
        }
    }

    pub(super) fn tuple(&mut self, items: &[Node<'a>], ty: Type) -> VariableId {
        let later = later_effects(items.iter(), Effects::None);
        let values = Vec::from_iter(items.iter().zip(later).map(|(item, later)| self.guarded(item, later)));
        let template = self.template(ty);
        let object = self.clone_of(template);
        (1..).zip(values).for_each(|(slot, value)| self.set_item(object, slot, value));
        object
    }

    /// What leads to each target is worked out first, then the values, and only then is anything assigned.
    pub(super) fn deconstruct(&mut self, steps: &[Node<'a>], pairs: &[[Node<'a>; 2]]) -> VariableId {
        let places = Vec::from_iter(pairs.iter().map(|[target, _]| self.place_of(target, Effects::Any)));
        steps.iter().for_each(|step| self.effect(step));
        places.iter().zip(pairs).for_each(|(place, [_, value])| _ = self.store_node(place, value, false));
        super::NOTHING
    }

    pub(super) fn field_place(&mut self, receiver: &Node<'a>, field: MemberId, ty: Type, later: Effects) -> Place<'a> {
        let is_stored =
            matches!(receiver.kind, Kind::Local(_) | Kind::This | Kind::Created | Kind::Field(..) | Kind::Element(_));
        let slot = self.world.slot(field);
        match is_stored && self.world.is_value_type(self.concrete(receiver.ty)) {
            true if let (Kind::This, Some(this)) = (&receiver.kind, self.frame.this) => {
                Place::Piece { whole: Box::new(Place::Variable(this)), slot, ty }
            }
            true => Place::Piece { whole: Box::new(self.place_of(receiver, later)), slot, ty },
            false => Place::Slot { object: self.guarded(receiver, later), slot, ty },
        }
    }

    pub(super) fn store_piece(&mut self, whole: &Place<'a>, slot: usize, value: VariableId) {
        let old = self.load(whole);
        if self.frame.owns_this && self.frame.this == Some(old) {
            return self.set_item(old, slot, value);
        }
        let new = self.clone_of(old);
        self.set_item(new, slot, value);
        self.store(whole, new);
    }

    pub(super) fn construct(
        &mut self,
        ty: Type,
        callee: &Callee,
        variables: &[VariableId],
        passings: &[Passing],
    ) -> VariableId {
        let (template, is_struct) = (self.template(ty), self.world.is_value_type(ty));
        let object = if is_struct { self.snapshot(template) } else { self.clone_of(template) };
        let receiver = match is_struct {
            true => Object::Place(Box::new(Place::Variable(object)), ty),
            false => Object::Value { variable: object, ty, may_be_null: false },
        };
        self.invoke(&receiver, callee, variables, passings);
        object
    }

    /// `new T()`.
    pub(super) fn make(&mut self, ty: Type) -> VariableId {
        let world = self.world;
        let own = world
            .declaration(ty)
            .filter(|_| world.is_plain(ty))
            .map_or(&[][..], |it| world[it].named(ApiMember::CONSTRUCTOR));
        if let Some(&method) = own.iter().find(|id| world.signature(**id).parameters.is_empty()) {
            return self.construct(
                ty,
                &Callee { method, type_arguments: world.arguments(ty), is_base: true },
                &[],
                &[],
            );
        }
        if world.is_value_type(ty) {
            return self.zero(ty);
        }
        let of_api = world.api_members(ty, ApiMember::CONSTRUCTOR);
        match of_api.iter().find(|it| it.parameters.is_empty()).filter(|_| world.declaration(ty).is_none()) {
            Some(constructor) => self.external(signature(&constructor.call), &[], ty),
            None => self.refuse_here(&format!("making a `{}` with `new`", world.display(ty, &[])), ty),
        }
    }

    /// Halts as C# would throw.
    pub(super) fn check_null(&mut self, object: VariableId) {
        let length = self.external("SystemArray.__get_Length__SystemInt32", &[object], Type::INT);
        self.plain.null_checks.insert(length);
    }

    /// A member that starts by using a field of its object halts on null by itself.
    pub(super) fn drop_needless_null_checks(&mut self) {
        let module = &self.module;
        let starts_with_field = |function: &Function| {
            let first = function.blocks.first().and_then(|block| block.operations.first());
            let this = function.parameters.last().map(|it| it.variable);
            matches!(first.map(|it| &it.action), Some(Action::Extern(call))
                if module[call.signature].starts_with("SystemObjectArray.") && call.inputs.first().copied() == this)
        };
        let checks_itself = Vec::from_iter(module.functions.iter().map(starts_with_field));
        for block in self.module.functions.iter_mut().flat_map(|function| &mut function.blocks) {
            let is_needless = |check: &Action, next: &Action| match next {
                Action::Call { function, arguments, .. } => {
                    checks_itself[function.0 as usize]
                        && check.result().is_some_and(|it| self.plain.null_checks.contains(&it))
                        && check.reads().first() == arguments.last()
                }
                _ => false,
            };
            let needless = block.operations.windows(2).map(|pair| is_needless(&pair[0].action, &pair[1].action));
            let mut needless = Vec::from_iter(needless).into_iter();
            block.operations.retain(|_| needless.next() != Some(true));
        }
    }
}
