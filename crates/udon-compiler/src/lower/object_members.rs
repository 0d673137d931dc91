//! `ToString`, `Equals`, `GetHashCode` and `CompareTo` of plain types. An extern would see only an `object[]`, so the calls
//! that lead to them are turned aside here.

use scenewright_udon_api::{Member as ApiMember, TypeId, TypeRef};

use super::dispatch::{Callee, Object};
use super::{Lowerer, NOTHING};
use crate::bind::{Call, Effects, Kind, Node};
use crate::ir::VariableId;
use crate::symbols::{Form, MemberId, Type};
use crate::syntax::{BinaryOperator, Modifiers, Passing};

/// The Udon names of the types whose methods turn an `object` into text.
const WRITERS: [&str; 3] = ["UnityEngineDebug", "SystemString", "SystemTextStringBuilder"];

/// What a node was before it became an `object`, an `Array` or an `object[]`.
fn unconverted<'n, 'a>(node: &'n Node<'a>) -> &'n Node<'a> {
    match &node.kind {
        Kind::Convert(inner) if matches!(node.ty.base, base if base == Type::OBJECT.base || node.ty == Type::ARRAY) => {
            inner
        }
        _ => node,
    }
}

impl<'a> Lowerer<'_, 'a> {
    /// Whether only the running program can tell if a value of this type is a plain object.
    fn may_be_plain(&self, ty: Type) -> bool {
        let is_boxed = self.world.nullable_value(ty).is_some_and(|value| self.world.is_plain(value));
        (ty == Type::OBJECT && self.plain.is_used || self.world.is_own_interface(ty) || is_boxed)
            && !self.world.reached().boxed.is_empty()
    }

    fn is_surely_plain(&self, ty: Type) -> bool {
        self.world.is_plain(ty) && !self.world.is_label(ty)
    }

    fn is_own(&self, ty: Type) -> bool {
        self.is_surely_plain(ty) || self.may_be_plain(ty) || self.world.is_label(ty) && self.plain.is_used
    }

    /// A plain object's text, or any other value as it is.
    pub(super) fn shown(&mut self, value: VariableId, ty: Type) -> VariableId {
        match self.is_own(ty) {
            true if self.is_surely_plain(ty) => self.objects("Text", &[ty], &[value]),
            true => self.objects("Shown", &[], &[value]),
            false => value,
        }
    }

    /// Of turning a value into text.
    pub(super) fn text_effects(&self, ty: Type) -> Effects {
        if self.is_own(ty) { Effects::Fields } else { Effects::None }
    }

    /// For the arguments of an extern that writes them as text.
    pub(super) fn show_arguments(&mut self, member: &ApiMember, call: &Call<'a>, variables: &mut [VariableId]) {
        let is_writer = || {
            let owner = self.world.api.udon_name(&member.owner);
            WRITERS.contains(&owner.as_str()) && !matches!(member.name.as_str(), "Equals" | "CompareTo")
                || owner == "SystemConvert" && member.name == "ToString"
        };
        if !call.arguments.iter().any(|it| it.node.ty.base == Type::OBJECT.base) || !is_writer() {
            return;
        }
        for argument in call.arguments.iter().filter(|it| it.node.ty.base == Type::OBJECT.base) {
            let (ty, variable) = (self.concrete(unconverted(&argument.node).ty), &mut variables[argument.parameter]);
            *variable = match ty.element().filter(|_| argument.node.ty.rank > 0) {
                Some(element) if self.is_own(element) => self.objects("AllShown", &[element], &[*variable]),
                _ => self.shown(*variable, ty),
            };
        }
    }

    /// A call of the API that a plain object must answer itself.
    pub(super) fn turned_aside(&mut self, member: &'a ApiMember, call: &Call<'a>, result: Type) -> Option<VariableId> {
        let world = self.world;
        let Some(receiver) = &call.receiver else { return self.static_turned_aside(member, call, result) };
        let (ty, name) = (self.concrete(receiver.ty), member.name.as_str());
        let is_of_object = member.owner == TypeId::OBJECT.into();
        let is_of_interface = world.is_interface(world.import(&member.owner, Type::ERROR));
        if is_of_interface
            && (world.is_plain(ty) || world.is_own_interface(ty) || world.is_behaviour(ty) && !member.is_exposed())
        {
            return Some(self.call_implementation(member, call, ty, result));
        }
        if name == "ToString" && is_of_object && world.nullable_value(ty).is_some() {
            let (value, format) = (self.value(receiver), self.text("{0}"));
            let shown = self.named(value, ty);
            return Some(self.formatted(format, &[shown]));
        }
        if is_of_object && world.is_delegate(ty) {
            return Some(self.ask_delegate(name, receiver, call, result));
        }
        if !is_of_object || !self.is_own(ty) {
            return None;
        }
        if name == "GetType" {
            return self
                .is_surely_plain(ty)
                .then(|| self.refuse_here("`GetType()` of a type parameter that is a plain type", result));
        }
        let method = *world[world.plain_object].named(name).first()?;
        let object = self.object_of(Some(receiver), false, call.argument_effects());
        let variables = self.arguments(call, Effects::None).variables;
        Some(match object {
            Object::Value { variable, .. } if !self.is_surely_plain(ty) => {
                self.objects(&format!("Boxed{name}"), &[], &[&[variable], &variables[..]].concat())
            }
            _ => self.invoke_plainly(&object, method, Vec::new(), &variables),
        })
    }

    fn ask_delegate(&mut self, name: &str, receiver: &Node<'a>, call: &Call<'a>, result: Type) -> VariableId {
        let (ty, delegate) = (self.concrete(receiver.ty), self.guarded(receiver, call.argument_effects()));
        self.check_null(delegate);
        match (name, call.arguments.first().map(|it| unconverted(&it.node))) {
            ("ToString", _) => self.text(&self.world.runtime_name(ty)),
            ("GetHashCode", _) => self.external("SystemArray.__get_Length__SystemInt32", &[delegate], result),
            ("Equals", Some(other)) if self.concrete(other.ty) == ty => {
                let other = self.value(other);
                self.same(delegate, other, ty, false)
            }
            _ => self.refuse_here(&format!("this use of a delegate's `{name}`"), result),
        }
    }

    fn invoke_plainly(
        &mut self,
        object: &Object<'a>,
        method: MemberId,
        type_arguments: Vec<Type>,
        variables: &[VariableId],
    ) -> VariableId {
        self.invoke(
            object,
            &Callee { method, type_arguments, is_base: false },
            variables,
            &vec![Passing::Value; variables.len()],
        )
    }

    /// A method of one of the API's interfaces, through a constraint.
    fn call_implementation(&mut self, member: &ApiMember, call: &Call<'a>, ty: Type, result: Type) -> VariableId {
        let world = self.world;
        let given = call.arguments.first().map(|it| self.concrete(it.node.ty));
        let fits = |it: &Type| match world.instance(*it) {
            Some((id, arguments)) => Some(id) == member.owner.id() && arguments.first().copied() == given,
            None => it.id().is_some() && it.id() == member.owner.id(),
        };
        let found = world
            .supertypes(ty)
            .into_iter()
            .find(fits)
            .and_then(|interface| world.api_implementation(ty, interface, member));
        let Some(method) = found.filter(|id| !world.is_behaviour(ty) || world[*id].modifiers.has(Modifiers::PUBLIC))
        else {
            return self.refuse_here(
                &format!("`{}` of the API's interface on a `{}`", member.name, world.display(ty, &[])),
                result,
            );
        };
        let object = self.object_of(call.receiver.as_ref(), false, Effects::Any);
        let variables = self.arguments(call, Effects::None).variables;
        self.invoke_plainly(&object, method, world.arguments_in(ty, world[method].class), &variables)
    }

    fn static_turned_aside(&mut self, member: &ApiMember, call: &Call<'a>, result: Type) -> Option<VariableId> {
        let first = call.arguments.iter().find(|it| it.parameter == 0)?;
        let (ty, name) = (self.concrete(unconverted(&first.node).ty), member.name.as_str());
        if member.owner == TypeId::OBJECT.into() && name == "Equals" && self.is_own(ty) {
            let variables = self.arguments(call, Effects::None).variables;
            return Some(self.objects("AreEqual", &[], &variables));
        }
        let compares = matches!(name, "IndexOf" | "LastIndexOf" | "Sort" | "BinarySearch");
        let element =
            ty.element().filter(|it| member.owner == TypeRef::from(TypeId::ARRAY) && compares && self.is_own(*it))?;
        let is_whole = matches!((name, call.arguments.len()), ("IndexOf" | "LastIndexOf", 2) | ("Sort", 1));
        let wanted =
            call.arguments.iter().find(|it| it.parameter == 1).map(|it| self.concrete(unconverted(&it.node).ty));
        let is_typed = wanted.is_none_or(|wanted| self.world.is_subtype(wanted, element));
        if !self.world.is_plain(element) && (!is_whole || name == "Sort") {
            return None;
        }
        if !is_whole || !is_typed && self.world.is_value_type(element) {
            return Some(self.refuse_here(&format!("this overload of `Array.{name}` on your own type"), result));
        }
        let variables = self.arguments(call, Effects::None).variables;
        Some(self.objects(name, &[if is_typed { element } else { Type::OBJECT }], &variables))
    }

    /// An `extern` method of `Objects`, or an assertion on plain objects.
    pub(super) fn object_intrinsic(&mut self, id: MemberId, call: &Call<'a>) -> Option<VariableId> {
        let (world, name) = (self.world, self.world[id].name);
        if world[id].class != world.objects || world[id].attribute("Extern").is_some() {
            return self.assert_on_objects(id, call);
        }
        let ty = call.type_arguments.first().map_or(Type::ERROR, |ty| self.concrete(*ty));
        // A value that is boxed only to be tested keeps what is known of it.
        if let ("Is" | "Narrow", [only]) = (name, &call.arguments[..]) {
            let node = unconverted(&only.node);
            let (value, from) = (self.value(node), self.concrete(node.ty));
            return Some(if name == "Is" { self.is_instance(value, from, ty) } else { self.narrow(value, from, ty) });
        }
        let values = self.arguments(call, Effects::None).variables;
        Some(match (name, &values[..]) {
            ("IsOwn", _) => self.truth(self.is_own(ty) || world.is_delegate(ty)),
            ("IsNull", _) if world.is_value_type(ty) && self.stored(ty) != "SystemObject" => self.truth(false),
            ("IsNull", &[value]) => self.is_null(value),
            ("Make", _) => self.make(ty),
            ("Copy", &[value]) => self.clone_of(value),
            ("NameOfType", _) => self.text(&world.runtime_name(ty)),
            ("ShownOne", &[value]) => self.shown(value, ty),
            ("Same", &[left, right]) => self.same(left, right, ty, true),
            ("Compare", &[left, right]) => self.compare(left, right, ty),
            ("SameFields", &[left, right]) => self.same_fields(left, right, ty),
            ("CompareFields", &[left, right]) => self.compare_fields(left, right, ty),
            ("HashFields", &[value]) => self.hash_fields(value, ty),
            ("Print", &[value]) => self.print(value, ty),
            _ => self.impossible(ty),
        })
    }

    /// Plain objects are compared by their own `Equals`, and reported by their text.
    fn assert_on_objects(&mut self, id: MemberId, call: &Call<'a>) -> Option<VariableId> {
        let is_assertion = self.world[self.world[id].class].name == "Assert";
        let name =
            Some(self.world[id].name).filter(|name| is_assertion && matches!(*name, "AreEqual" | "AreNotEqual"))?;
        let types = Vec::from_iter(call.arguments.iter().map(|it| self.concrete(unconverted(&it.node).ty)));
        if !types.iter().any(|ty| self.world.holds_objects(*ty) || self.may_be_plain(*ty)) {
            return None;
        }
        let ty = call.type_arguments.first().map_or(Type::OBJECT, |ty| self.concrete(*ty));
        let element = ty.element().filter(|element| element.rank == 0);
        if ty.rank > 0 && element.is_none() {
            return None;
        }
        let &[expected, actual, message] = &self.arguments(call, Effects::None).variables[..] else { return None };
        let signature = format!("ScenewrightAssert.__{name}__SystemObject_SystemObject_SystemString__SystemVoid");
        let end = self.label();
        if ty == Type::OBJECT {
            let [is_own, is_other] = [expected, actual].map(|value| self.objects("IsTagged", &[], &[value]));
            let (has_object, plain, other) =
                (self.arithmetic(BinaryOperator::Or, Type::BOOL, is_own, is_other), self.label(), self.label());
            self.branch(has_object, plain, other);
            self.place(other);
            self.external(&signature, &[expected, actual, message], Type::VOID);
            self.jump(end);
            self.place(plain);
        }
        let is_same = match element {
            Some(element) => self.objects("SameItems", &[element], &[expected, actual]),
            None => self.same(expected, actual, ty, false),
        };
        let wanted = self.truth(name == "AreEqual");
        let has_failed = self.arithmetic(BinaryOperator::NotEqual, Type::BOOL, is_same, wanted);
        self.unless(has_failed, end);
        let [expected, actual] = [expected, actual].map(|value| match element {
            Some(element) => self.objects("AllShown", &[element], &[value]),
            None => self.shown(value, ty),
        });
        self.external(&signature, &[expected, actual, message], Type::VOID);
        // Their texts may not differ as they do.
        let no = self.truth(false);
        self.external("ScenewrightAssert.__IsTrue__SystemBoolean_SystemString__SystemVoid", &[no, message], Type::VOID);
        self.place(end);
        Some(NOTHING)
    }

    fn same(&mut self, left: VariableId, right: VariableId, ty: Type, prefers_equatable: bool) -> VariableId {
        let is_equatable = || self.world.equatable(ty).is_some_and(|it| self.world.is_subtype(ty, it));
        match self.is_own(ty) {
            true if !self.is_surely_plain(ty) => self.objects("AreEqual", &[], &[left, right]),
            true => self.objects(
                if prefers_equatable && is_equatable() { "SameEquatable" } else { "SameObjects" },
                &[ty],
                &[left, right],
            ),
            false if self.world.is_delegate(ty) => self.library("AreSameDelegates", &[], &[left, right]),
            false => self.equals(left, right),
        }
    }

    fn compare(&mut self, left: VariableId, right: VariableId, ty: Type) -> VariableId {
        let (world, number) = (self.world, self.world.underlying(ty));
        if let Some(number) = number {
            let [left, right] = [left, right].map(|value| self.convert(value, ty, number));
            return self.compare(left, right, number);
        }
        let [typed, boxed] = [1, 0].map(|arity| world.api.find("System", "IComparable", arity));
        for above in world.supertypes(ty) {
            if let Some((_, arguments)) =
                world.instance(above).filter(|it| Some(it.0) == typed && world.is_subtype(ty, it.1[0]))
            {
                return self.objects("CompareTyped", &arguments, &[left, right]);
            }
        }
        match world.declaration(ty) {
            None => self.objects("CompareTyped", &[ty], &[left, right]),
            _ if boxed.is_some_and(|id| world.is_subtype(ty, Type::api(id))) => {
                self.objects("CompareBoxed", &[ty], &[left, right])
            }
            _ => self
                .refuse_here(&format!("ordering `{}`, which is not `IComparable`", world.display(ty, &[])), Type::INT),
        }
    }

    /// The index and type of each field that the type itself declares.
    fn own_fields(&self, ty: Type) -> Vec<(usize, Type)> {
        let (world, class) = (self.world, self.world.declaration(ty));
        let slots = (1..).zip(class.into_iter().flat_map(|class| world.slots(class)));
        slots
            .filter(|(_, id)| Some(world[**id].class) == class)
            .map(|(slot, id)| (slot, world.field_type(ty, *id)))
            .collect()
    }

    fn same_fields(&mut self, left: VariableId, right: VariableId, ty: Type) -> VariableId {
        let is_typed =
            self.world.declaration(ty).is_some_and(|id| self.world[id].is_record || self.world.is_tuple_class(id));
        let (result, end, yes) = (self.temporary(Type::BOOL), self.label(), self.truth(true));
        self.copy(result, yes);
        for (slot, ty) in self.own_fields(ty) {
            let [left, right] = [left, right].map(|object| self.get_slot(object, slot, ty));
            let is_same = self.same(left, right, ty, is_typed);
            self.copy(result, is_same);
            self.unless(result, end);
        }
        self.place(end);
        result
    }

    fn compare_fields(&mut self, left: VariableId, right: VariableId, ty: Type) -> VariableId {
        let (result, end, zero) = (self.temporary(Type::INT), self.label(), self.zero(Type::INT));
        for (slot, ty) in self.own_fields(ty) {
            let [left, right] = [left, right].map(|object| self.get_slot(object, slot, ty));
            let order = self.compare(left, right, ty);
            self.copy(result, order);
            let is_tie = self.arithmetic(BinaryOperator::Equal, Type::INT, result, zero);
            self.unless(is_tie, end);
        }
        self.place(end);
        result
    }

    fn hash_fields(&mut self, object: VariableId, ty: Type) -> VariableId {
        let (mut hash, factor) = (None, self.integer(-1_521_134_295, Type::INT));
        for (slot, ty) in self.own_fields(ty) {
            let value = self.get_slot(object, slot, ty);
            let own = self.objects("Hash", &[ty], &[value]);
            let spread = hash.map(|hash| self.arithmetic(BinaryOperator::Multiply, Type::INT, hash, factor));
            hash = Some(spread.map_or(own, |spread| self.arithmetic(BinaryOperator::Add, Type::INT, spread, own)));
        }
        hash.unwrap_or_else(|| self.zero(Type::INT))
    }

    /// `(1, 2)` for a tuple, and `Point { X = 1, Y = 2 }` for a record.
    fn print(&mut self, object: VariableId, ty: Type) -> VariableId {
        let world = self.world;
        let is_shown = |id: &&MemberId| {
            let member = &world[**id];
            let is_readable = matches!(member.form, Form::Field { .. } | Form::Property { getter: Some(_), .. });
            let is_public = member.modifiers.has(Modifiers::PUBLIC) && !member.modifiers.has(Modifiers::OVERRIDE);
            is_readable && is_public && !member.is_static() && member.name != ApiMember::INDEXER
        };
        let (is_tuple, mut values, mut holes) = (world.tuple(ty).is_some(), Vec::new(), Vec::new());
        for (class, owner) in Vec::from_iter(world.ancestors(ty)).into_iter().rev() {
            for &id in world[class].members.iter().filter(is_shown) {
                let (own, receiver) =
                    (world.field_type(owner, id), Object::Value { variable: object, ty, may_be_null: false });
                let value = match world.accessor(id, true) {
                    Some(getter) => self.invoke_plainly(&receiver, getter, world.arguments(owner), &[]),
                    None => self.get_slot(object, world.slot(id), own),
                };
                holes.push(if is_tuple {
                    format!("{{{}}}", values.len())
                } else {
                    format!("{} = {{{}}}", world[id].name, values.len())
                });
                values.push(self.named(value, own));
            }
        }
        let (name, list) = (world.declaration(ty).map_or("", |class| world[class].name), holes.join(", "));
        let format = match is_tuple {
            true => format!("({list})"),
            false if values.is_empty() => return self.text(&format!("{name} {{ }}")),
            false => format!("{name} {{{{ {list} }}}}"),
        };
        let format = self.text(&format);
        self.formatted(format, &values)
    }
}
