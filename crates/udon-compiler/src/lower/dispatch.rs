//! Finds the code that a call of a source member runs. A program has no pointers to another's code, so a virtual call on
//! a plain object compares its tag with those of the types that it could have.

use super::blocks::Label;
use super::functions::Instance;
use super::places::Place;
use super::{Lowerer, NOTHING};
use crate::bind::{Call, Effects, Kind, Node};
use crate::ir::{Value, VariableId};
use crate::symbols::{ClassId, MemberId, Type};
use crate::syntax::{BinaryOperator, Modifiers, Passing};

/// With more tags than this, one search of a table is cheaper than comparing each.
const COMPARED_TAGS: usize = 5;

/// What a member is called on.
pub(super) enum Object<'a> {
    /// Nothing, or the behaviour itself.
    Implied,
    Value {
        variable: VariableId,
        ty: Type,
        may_be_null: bool,
    },
    /// A struct that the member may change.
    Place(Box<Place<'a>>, Type),
}

#[derive(Clone, PartialEq)]
pub(super) struct Callee {
    pub method: MemberId,
    /// Those of its class, then its own.
    pub type_arguments: Vec<Type>,
    /// Whether it is this very member that runs.
    pub is_base: bool,
}

/// The types on which a call runs the same code. There is none for a type that nothing here knows.
type Arm = (Option<Callee>, Vec<Type>);

impl<'a> Lowerer<'_, 'a> {
    pub(super) fn callee(&self, method: MemberId, call: &Call) -> Callee {
        let type_arguments = call.type_arguments.iter().map(|ty| self.concrete(*ty)).collect();
        Callee { method, type_arguments, is_base: call.is_base }
    }

    /// `later` are the effects of what runs before the object is last used.
    pub(super) fn object_of(&mut self, receiver: Option<&Node<'a>>, is_in_place: bool, later: Effects) -> Object<'a> {
        let Some(node) = receiver.filter(|it| !matches!(it.kind, Kind::This) || self.frame.this.is_some()) else {
            return Object::Implied;
        };
        let ty = self.concrete(node.ty);
        if is_in_place && self.world.is_own_struct(ty) {
            return Object::Place(Box::new(self.place_of(node, Effects::Any)), ty);
        }
        let may_be_null = !matches!(node.kind, Kind::This | Kind::Created) && !self.world.is_value_type(ty);
        Object::Value { variable: self.guarded(node, later), ty, may_be_null }
    }

    /// What a call runs on an object of exactly this type.
    pub(super) fn target(&self, ty: Type, callee: &Callee) -> Option<Callee> {
        let (world, member) = (self.world, &self.world[callee.method]);
        if callee.is_base || !member.is_virtual() {
            return Some(callee.clone());
        }
        let (of_class, own) = callee.type_arguments.split_at_checked(world[member.class].parameters.len())?;
        let owner = world.close(member.class, of_class.to_vec());
        let method = match world.is_interface(owner) {
            true => world.implementation(ty, owner, callee.method)?,
            false => world.dispatch(world.declaration(ty)?, callee.method),
        };
        let of_class =
            if method == callee.method { of_class.to_vec() } else { world.arguments_in(ty, world[method].class) };
        Some(Callee { method, type_arguments: [&of_class, own].concat(), is_base: true })
    }

    /// Whether an object of this type, or of one that derives from it, might run other code than the callee's.
    pub(super) fn is_open(&self, ty: Type, callee: &Callee) -> bool {
        let world = self.world;
        // A program that is compiled apart may bring one that is not known here.
        let is_final = |id: ClassId| world[id].is_builtin && world[id].is_plain && !world[id].has_subclasses;
        let member = &world[callee.method];
        !callee.is_base
            && member.is_virtual()
            && !member.modifiers.has(Modifiers::SEALED)
            && !world.is_sealed(ty)
            && !world.declaration(ty).is_some_and(is_final)
    }

    pub(super) fn invoke(
        &mut self,
        object: &Object<'a>,
        callee: &Callee,
        variables: &[VariableId],
        passings: &[Passing],
    ) -> VariableId {
        let world = self.world;
        let result = world.substitute(world.signature(callee.method).result, &callee.type_arguments);
        let ty = match *object {
            Object::Implied => world.own_type(self.class),
            Object::Value { variable, ty, .. } if world.is_behaviour(ty) => {
                return self.call_behaviour(variable, callee, variables, passings, result);
            }
            Object::Value { variable, ty, .. } if self.is_open(ty, callee) => {
                return self.call_virtual((variable, ty), callee, variables, passings, result);
            }
            Object::Value { ty, .. } | Object::Place(_, ty) => ty,
        };
        // A class that lacks the member has been reported.
        let Some(target) = self.target(ty, callee) else { return self.impossible(result) };
        let changes = world.changes_this(target.method);
        let this = match *object {
            Object::Implied if !self.takes_this(target.method) => {
                return self.call_local(Instance::of(target.method, target.type_arguments), variables, passings);
            }
            Object::Implied => self.this("VRCUdonUdonBehaviour"),
            Object::Value { variable, .. } if changes => self.snapshot(variable),
            Object::Value { variable, may_be_null, .. } => {
                if may_be_null && world.is_plain(ty) {
                    self.check_null(variable);
                }
                variable
            }
            Object::Place(ref place, _) => self.load(place),
        };
        self.frame.owns_this &= self.frame.this != Some(this);
        // What a struct inherits goes by its fields.
        match (world[target.method].name, world[target.method].class == world.plain_object && world.is_value_type(ty)) {
            ("GetHashCode", true) => return self.objects("HashOfStruct", &[ty], &[this]),
            ("Equals", true) => return self.objects("EqualsStruct", &[ty], &[&[this], variables].concat()),
            _ => {}
        }
        let value = self.call_on(this, target, variables, passings);
        match object {
            Object::Place(place, _) if changes => self.store(place, this),
            _ => {}
        }
        value
    }

    /// Whether its object is an extra, last parameter.
    pub(super) fn takes_this(&self, method: MemberId) -> bool {
        !self.world[method].is_static() && !self.world[self.world[method].class].is_behaviour
    }

    fn call_on(
        &mut self,
        this: VariableId,
        target: Callee,
        variables: &[VariableId],
        passings: &[Passing],
    ) -> VariableId {
        let passing = if self.world.changes_this(target.method) { Passing::Ref } else { Passing::Value };
        let (variables, passings) = ([variables, &[this]].concat(), [passings, &[passing]].concat());
        self.call_local(Instance::of(target.method, target.type_arguments), &variables, &passings)
    }

    fn call_behaviour(
        &mut self,
        behaviour: VariableId,
        callee: &Callee,
        variables: &[VariableId],
        passings: &[Passing],
        ty: Type,
    ) -> VariableId {
        let (world, member) = (self.world, &self.world[callee.method]);
        if world[member.class].is_behaviour && member.type_parameters().is_empty() {
            let Some(layout) = world.layout(callee.method) else { return self.impossible(ty) };
            return self.call_remote(behaviour, layout, variables, passings, ty);
        }
        let Callee { method, type_arguments, .. } = self.first_declared(callee);
        self.call_remote(behaviour, &world.bridge(method, &type_arguments), variables, passings, ty)
    }

    /// The member that this one overrides in the end.
    pub(super) fn first_declared(&self, callee: &Callee) -> Callee {
        let (world, method) = (self.world, self.world.root(callee.method));
        let seen = world.seen_from(callee.method, method).into_iter();
        Callee {
            method,
            type_arguments: seen.map(|ty| world.substitute(ty, &callee.type_arguments)).collect(),
            is_base: false,
        }
    }

    /// The plain types that a value of this type can have. A generic one counts if some program makes it.
    pub(super) fn receivers(&mut self, ty: Type) -> Vec<Type> {
        let world = self.world;
        let find = || {
            if ty.class() == Some(world.plain_object) {
                return world.reached().boxed.clone();
            }
            let wanted = world.declaration(ty);
            let is_heir =
                |id: &_| world.supertypes(world.own_type(*id)).into_iter().any(|it| world.declaration(it) == wanted);
            let heirs = world.class_ids().filter(|id| world[*id].is_plain && !world.is_abstract(*id)).filter(is_heir);
            let (generic, fixed): (Vec<_>, Vec<_>) = heirs.partition(|id| !world[*id].parameters.is_empty());
            let mut all = Vec::from_iter(fixed.into_iter().map(|id| world.own_type(id)));
            all.extend(wanted.filter(|id| generic.contains(id)).map(|_| ty));
            if generic.iter().any(|id| Some(*id) != wanted) {
                let is_other =
                    |it: &&Type| **it != ty && world.declaration(**it).is_some_and(|id| generic.contains(&id));
                all.extend(world.reached().made.iter().filter(is_other));
            }
            all.retain(|it| world.is_subtype(*it, ty));
            all
        };
        self.plain.receivers.entry(ty).or_insert_with(find).clone()
    }

    pub(super) fn arms(&mut self, ty: Type, callee: &Callee) -> Vec<Arm> {
        let mut arms: Vec<Arm> = Vec::new();
        for receiver in self.receivers(ty) {
            let target = self.target(receiver, callee);
            self.note_class(receiver);
            // A struct that can change inside its box needs code of its own.
            let is_shared =
                |arm: &&mut Arm| arm.0 == target && [arm.1[0], receiver].iter().all(|it| !self.changes_in_box(*it));
            match arms.iter_mut().find(is_shared) {
                Some(arm) => arm.1.push(receiver),
                None => arms.push((target, vec![receiver])),
            }
        }
        arms
    }

    fn call_virtual(
        &mut self,
        (object, ty): (VariableId, Type),
        callee: &Callee,
        variables: &[VariableId],
        passings: &[Passing],
        result_type: Type,
    ) -> VariableId {
        let (world, mut arms) = (self.world, self.arms(ty, callee));
        let (result, end) =
            (if result_type == Type::VOID { NOTHING } else { self.temporary(result_type) }, self.label());
        let object = if world.is_interface(ty) { self.as_object(object) } else { object };
        if world.is_interface(ty) && (arms.is_empty() || world.concrete_behaviours().any(|it| world.is_subtype(it, ty)))
        {
            let is_plain = self.label();
            if !arms.is_empty() {
                let is_behaviour = self.is_stored_as(object, "VRCUdonUdonBehaviour");
                self.unless(is_behaviour, is_plain);
            }
            let value = self.call_behaviour(object, callee, variables, passings, result_type);
            self.copy(result, value);
            self.jump(end);
            self.place(is_plain);
        }
        // Any other object has the members of `object` itself.
        let rest = (ty.class() == Some(world.plain_object)).then(|| Callee { is_base: true, ..callee.clone() });
        arms.retain(|arm| rest.is_none() || arm.0 != rest);
        arms.push((rest, Vec::new()));
        let labels = Vec::from_iter(arms.iter().map(|_| self.label()));
        self.choose_arm(object, &arms, &labels);
        for ((target, types), label) in arms.into_iter().zip(labels) {
            self.place(label);
            match target.filter(|it| !world[it.method].modifiers.has(Modifiers::ABSTRACT)) {
                Some(target) => {
                    let value = self.call_boxed(object, types.first().copied(), target, variables, passings);
                    self.copy(result, value);
                }
                None => self.halt_with("This object's type was not among the sources of this program"),
            }
            self.jump(end);
        }
        self.place(end);
        result
    }

    fn call_boxed(
        &mut self,
        object: VariableId,
        ty: Option<Type>,
        target: Callee,
        variables: &[VariableId],
        passings: &[Passing],
    ) -> VariableId {
        let Some(class) = ty.filter(|ty| {
            self.changes_in_box(*ty) && self.world.is_own_struct(self.world.own_type(self.world[target.method].class))
        }) else {
            return self.call_on(object, target, variables, passings);
        };
        let (this, changes) = (self.clone_of(object), self.world.changes_this(target.method));
        let value = self.call_on(this, target, variables, passings);
        if changes {
            let count = self.world.declaration(class).map_or(0, |class| self.world.slots(class).len());
            let count = self.integer(count as i128 + 1, Type::INT);
            self.external(
                "SystemArray.__Copy__SystemArray_SystemArray_SystemInt32__SystemVoid",
                &[this, object, count],
                Type::VOID,
            );
        }
        value
    }

    /// The last arm is for every other tag.
    fn choose_arm(&mut self, object: VariableId, arms: &[Arm], labels: &[Label]) {
        let (tag, world) = (self.get_slot(object, 0, Type::STRING), self.world);
        let each =
            arms.iter().zip(labels).flat_map(|(arm, label)| arm.1.iter().map(move |ty| (world.tag(*ty), *label)));
        let (tags, Some((&rest, known))) = (Vec::from_iter(each), labels.split_last()) else { return };
        if tags.len() <= COMPARED_TAGS {
            for (text, label) in tags {
                let (text, next) = (self.text(&text), self.label());
                let is_same = self.arithmetic(BinaryOperator::Equal, Type::STRING, tag, text);
                self.branch(is_same, label, next);
                self.place(next);
            }
            return self.jump(rest);
        }
        let texts = Vec::from_iter(tags.into_iter().map(|(text, _)| text));
        let table = self.table(format!("tags {}", texts.concat()), "SystemStringArray", |_| {
            texts.into_iter().map(Value::String).collect()
        });
        let index =
            self.external("SystemArray.__IndexOf__SystemArray_SystemObject__SystemInt32", &[table, tag], Type::INT);
        let starts = arms.iter().scan(0, |next, arm| Some(std::mem::replace(next, *next + arm.1.len() as i128)));
        self.choose_range(index, &Vec::from_iter([(-1, rest)].into_iter().chain(starts.zip(known.iter().copied()))));
    }

    /// Each label is for the numbers from its own up to the next one's.
    fn choose_range(&mut self, number: VariableId, ranges: &[(i128, Label)]) {
        let (lower, upper) = ranges.split_at(ranges.len() / 2);
        if lower.is_empty() {
            return self.jump(upper[0].1);
        }
        let (bound, is_upper) = (self.integer(upper[0].0, Type::INT), self.label());
        let is_lower = self.arithmetic(BinaryOperator::Less, Type::INT, number, bound);
        self.unless(is_lower, is_upper);
        self.choose_range(number, lower);
        self.place(is_upper);
        self.choose_range(number, upper);
    }

    fn halt_with(&mut self, message: &str) {
        let message = self.text(message);
        self.library("Halt", &[], &[message]);
    }

    /// Its declaration is judged at the end.
    pub(super) fn note_class(&mut self, ty: Type) {
        let class = self.world.declaration(ty).filter(|class| !self.plain.classes.contains(class));
        self.plain.classes.extend(class);
    }
}
