//! Fields: their first values and their change callbacks.

use scenewright_udon_api::{Member as ApiMember, MemberKind};

use super::Lowerer;
use super::blocks::Frame;
use crate::behaviour::Field;
use crate::bind::{Call, Kind, Node, Stmt};
use crate::diagnostic::Problem;
use crate::ir::{self, Function, FunctionKind, Site, Value, VariableId, VariableKind};
use crate::limits::MAX_STORED_ITEMS;
use crate::rules;
use crate::symbols::{Form, MemberId, Symbol, Type};
use crate::syntax::Modifiers;

/// An entry point that does nothing, and so only has the initialisers run.
const WAKE: &str = "__initialize";

/// Structs by their Udon names, with their number of fields and the value of a field that a constructor leaves out.
pub(crate) const STRUCTS: [(&str, usize, f32); 7] = [
    ("UnityEngineVector2", 2, 0.0),
    ("UnityEngineVector3", 3, 0.0),
    ("UnityEngineVector4", 4, 0.0),
    ("UnityEngineQuaternion", 4, 0.0),
    ("UnityEngineColor", 4, 1.0),
    ("UnityEngineColor32", 4, 0.0),
    ("VRCSDKBaseVRCUrl", 1, 0.0),
];

/// The static properties of vectors, `Quaternion` and `Color` that never change. A struct takes its first numbers.
pub(crate) const PRESETS: [(&str, [f32; 4]); 21] = [
    ("zero", [0.0; 4]),
    ("one", [1.0; 4]),
    ("right", [1.0, 0.0, 0.0, 0.0]),
    ("left", [-1.0, 0.0, 0.0, 0.0]),
    ("up", [0.0, 1.0, 0.0, 0.0]),
    ("down", [0.0, -1.0, 0.0, 0.0]),
    ("forward", [0.0, 0.0, 1.0, 0.0]),
    ("back", [0.0, 0.0, -1.0, 0.0]),
    ("identity", [0.0, 0.0, 0.0, 1.0]),
    ("clear", [0.0; 4]),
    ("white", [1.0; 4]),
    ("black", [0.0, 0.0, 0.0, 1.0]),
    ("gray", [0.5, 0.5, 0.5, 1.0]),
    ("grey", [0.5, 0.5, 0.5, 1.0]),
    ("red", [1.0, 0.0, 0.0, 1.0]),
    ("green", [0.0, 1.0, 0.0, 1.0]),
    ("blue", [0.0, 0.0, 1.0, 1.0]),
    ("cyan", [0.0, 1.0, 1.0, 1.0]),
    ("magenta", [1.0, 0.0, 1.0, 1.0]),
    ("yellow", [1.0, 235.0 / 255.0, 4.0 / 255.0, 1.0]),
    ("positiveInfinity", [f32::INFINITY; 4]),
];

/// The zero of a struct of the API, if it is one that a program can store.
pub(super) fn zero_struct(ty: &str) -> Option<Value> {
    let &(_, count, _) = STRUCTS[..5].iter().find(|it| it.0 == ty)?;
    Some(Value::Struct { ty: ty.to_owned(), fields: vec![Value::Single(0.0); count] })
}

impl<'w, 'a> Lowerer<'w, 'a> {
    /// What `GetComponent` of a behaviour's type looks for.
    pub(super) fn declare_identity(&mut self) {
        let (world, class) = (self.world, self.class);
        self.variable(VariableKind::Shared, "__refl_typeid", "SystemInt64", Value::Int64(world.type_id(class)));
        self.variable(
            VariableKind::Shared,
            "__refl_typename",
            "SystemString",
            Value::String(world[class].full_name.clone()),
        );
        let is_own =
            |ty: &Type| world.declaration(*ty).is_some_and(|id| !world[id].is_builtin || !world[id].is_behaviour);
        let supertypes = world.supertypes(world.own_type(class)).into_iter().filter(is_own);
        let items: Vec<Value> = supertypes.map(|ty| Value::Int64(world.type_id_of(ty))).collect();
        if items.len() > 1 || world[class].has_subclasses {
            self.variable(
                VariableKind::Shared,
                "__refl_typeids",
                "SystemInt64Array",
                Value::Array { ty: "SystemInt64Array".to_owned(), items },
            );
        }
    }

    fn initializer(&self, field: MemberId) -> Option<&'w Node<'a>> {
        if let Stmt::Return(node, _) = &self.world.body(field).root { node.as_ref() } else { None }
    }

    /// Gives those whose initialisers must run in the game.
    pub(super) fn declare_fields(&mut self, fields: &[Field]) -> Vec<MemberId> {
        let (world, mut late, mut room) = (self.world, Vec::new(), MAX_STORED_ITEMS);
        for &Field { id, is_exported, sync, .. } in fields {
            let (member, initializer) = (&world[id], self.initializer(id));
            self.frame.type_arguments = self.arguments_for(id);
            let ty = world.type_within(self.class, id);
            let mut value = initializer.map_or(Some(Value::Null), |node| self.fold(node, &mut room));
            if value.is_none() && !is_exported && sync.is_none() {
                value = initializer.and_then(|node| self.empty_container(node));
            }
            if world.is_own_struct(ty) && value.is_some() {
                value = Some(self.blank(ty));
            }
            // VRChat cannot send a null string.
            if sync.is_some() && ty == Type::STRING && value == Some(Value::Null) {
                value = Some(Value::String(String::new()));
            }
            if value.is_none() {
                late.push(id);
                let message = format!("The initialiser of `{}` cannot be stored, so it runs in the game", member.name);
                self.problems.extend(is_exported.then(|| Problem::new(&rules::LATE_INITIALIZER, member.site, message)));
            }
            if ty != world.signature(id).result {
                self.problems.extend(world.storage_problem(ty, member.site, || format!("field {}", member.name)));
            }
            let ty = self.stored(ty);
            let variable = self.variable(VariableKind::Field, &world.field_symbol(id), ty, value.unwrap_or_default());
            self.fields.insert(id, variable);
            let (is_public, has_initializer) =
                (member.modifiers.has(Modifiers::PUBLIC | Modifiers::INTERNAL), initializer.is_some());
            self.module.fields.push(ir::Field {
                variable,
                site: member.site,
                is_exported,
                is_public,
                has_initializer,
                sync,
            });
        }
        late
    }

    /// The value, if it can be had without running anything. `room` is how many array items may still be stored.
    fn fold(&self, node: &Node<'a>, room: &mut usize) -> Option<Value> {
        match &node.kind {
            Kind::Constant(value) => Some(self.heap_value(value, node.ty)),
            Kind::Default => Some(Value::Null),
            Kind::TypeOf(ty) => {
                Some(Value::Type(self.world.type_value(self.concrete(*ty), Site::default()).ok()?.to_owned()))
            }
            Kind::Convert(inner) if self.world.is_subtype(inner.ty, node.ty) => {
                self.fold(inner, room).filter(|value| *value != Value::Null)
            }
            Kind::NewArray(size, items) => {
                let size = usize::try_from(size.integer()?).ok()?;
                *room = room.checked_sub(size)?;
                let mut items = items.iter().map(|item| self.fold(item, room)).collect::<Option<Vec<_>>>()?;
                items.resize(size, Value::Null);
                Some(Value::Array { ty: self.stored(self.concrete(node.ty)).to_owned(), items })
            }
            Kind::Call(call) | Kind::Property(call) if call.receiver.is_none() => match call.target {
                Symbol::Api(member) if member.kind == MemberKind::Operator => {
                    self.fold_operator(&member.name, call, node.ty)
                }
                Symbol::Api(member) => self.fold_member(member, call, node.ty),
                Symbol::User(_) => None,
            },
            _ => None,
        }
    }

    /// `new DataList()` or `new DataDictionary()`. Each behaviour has its own copy of what its program stores.
    fn empty_container(&self, node: &Node<'a>) -> Option<Value> {
        let Kind::Call(call) = &node.kind else { return None };
        let Symbol::Api(member) = call.target else { return None };
        let is_new = member.kind == MemberKind::Constructor && call.arguments.is_empty();
        let ty = is_new.then(|| self.stored(self.concrete(node.ty)))?;
        matches!(ty, "VRCSDK3DataDataList" | "VRCSDK3DataDataDictionary")
            .then(|| Value::Struct { ty: ty.to_owned(), fields: Vec::new() })
    }

    /// On vectors and colours, whose operators work on each number by itself.
    fn fold_operator(&self, name: &str, call: &Call<'a>, ty: Type) -> Option<Value> {
        let numbers = |node: &Node<'a>| match self.fold(node, &mut 0)? {
            Value::Single(number) => Some(vec![number; 4]),
            Value::Struct { ty, fields } if ty != "UnityEngineQuaternion" => fields
                .iter()
                .map(|field| if let Value::Single(number) = field { Some(*number) } else { None })
                .collect(),
            _ => None,
        };
        let operands = call.arguments.iter().map(|argument| numbers(&argument.node)).collect::<Option<Vec<_>>>()?;
        let operate: fn(f32, f32) -> f32 = match name {
            "op_UnaryNegation" => |a, _| -a,
            "op_Addition" => |a, b| a + b,
            "op_Subtraction" => |a, b| a - b,
            "op_Multiply" => |a, b| a * b,
            "op_Division" => |a, b| a / b,
            _ => return None,
        };
        let fields =
            operands.first()?.iter().zip(operands.last()?).map(|(a, b)| Value::Single(operate(*a, *b))).collect();
        Some(Value::Struct { ty: STRUCTS.iter().find(|it| it.0 == self.stored(ty))?.0.to_owned(), fields })
    }

    fn fold_member(&self, member: &ApiMember, call: &Call<'a>, ty: Type) -> Option<Value> {
        if self.world.import(&member.owner, ty) != ty {
            return None;
        }
        if ty == Type::STRING && member.name == "Empty" {
            return Some(Value::String(String::new()));
        }
        if let ([bits], "UnityEngineLayerMask") = (&call.arguments[..], self.stored(ty))
            && member.kind == MemberKind::Conversion
        {
            return Some(Value::Struct {
                ty: self.stored(ty).to_owned(),
                fields: vec![Value::Int32(bits.node.integer()? as i32)],
            });
        }
        let &(name, count, rest) = STRUCTS.iter().find(|it| it.0 == self.stored(ty))?;
        let mut fields = vec![Value::Single(rest); count];
        if member.kind == MemberKind::Constructor {
            for argument in &call.arguments {
                *fields.get_mut(argument.parameter)? = self.heap_value(argument.node.constant()?, argument.node.ty);
            }
        } else if member.name == "Empty" {
            fields = vec![Value::String(String::new())];
        } else {
            fields =
                PRESETS.iter().find(|it| it.0 == member.name)?.1[..count].iter().map(|it| Value::Single(*it)).collect();
        }
        Some(Value::Struct { ty: name.to_owned(), fields })
    }

    /// The Inspector, the network or another behaviour may have set a field by now, and then it keeps that value.
    pub(super) fn write_initializer(&mut self, late: &[MemberId]) {
        let Some(&first) = late.first() else { return };
        let world = self.world;
        self.frame = Frame::new(world[first].site);
        for &id in late {
            let (Some(node), variable, end) = (self.initializer(id), self.fields[&id], self.label()) else { continue };
            (self.frame.site, self.frame.type_arguments) = (world[id].site, self.arguments_for(id));
            self.frame.locals =
                world.body(id).locals.iter().map(|local| self.cell_or_local(VariableKind::Local, local)).collect();
            let ty = world.type_within(self.class, id);
            let zero = self.zero(if world.is_own_struct(ty) { Type::OBJECT } else { ty });
            let is_unset = self.equals(variable, zero);
            self.unless(is_unset, end);
            self.value_into(node, variable);
            self.place(end);
        }
        self.add_generated(FunctionKind::Initializer, "<initializers>".to_owned(), world[first].site);
        if late.iter().any(|id| world.holds_objects(world.type_within(self.class, *id))) {
            self.frame = Frame::new(world[first].site);
            self.add_generated(FunctionKind::Generated, WAKE.to_owned(), world[first].site);
        }
    }

    /// An object cannot be stored with a program, so its owner makes it before its first event. If that has not come,
    /// the reader sends one.
    pub(super) fn get_field(&mut self, behaviour: VariableId, field: MemberId, ty: Type) -> VariableId {
        let symbol = self.world.field_symbol(field);
        let value = self.get_variable(behaviour, &symbol, ty);
        if !self.world.holds_objects(ty) || !matches!(self.world[field].form, Form::Field { value: Some(_), .. }) {
            return value;
        }
        let (result, is_missing, end) = (self.snapshot(value), self.is_null(value), self.label());
        self.unless(is_missing, end);
        self.send_event(behaviour, WAKE);
        let value = self.get_variable(behaviour, &symbol, ty);
        // A behaviour that is switched off takes no event.
        let value = if self.world.is_own_struct(ty) { self.or_zero(value, ty) } else { value };
        self.copy(result, value);
        self.place(end);
        result
    }

    /// The runtime has already stored the new value. The setter must see the old one, and decide.
    pub(super) fn write_callback(&mut self, field: &Field) {
        let Some(setter) = field.callback else { return };
        let (variable, site) = (self.fields[&field.id], self.world[field.id].site);
        let ir::Variable { name, ty, .. } = self.module[variable].clone();
        let old = self.variable(VariableKind::Shared, &format!("_old_{name}"), &ty, Value::Null);
        self.frame = Frame::new(site);
        let new = self.snapshot(variable);
        self.copy(variable, old);
        let setter = self.world.dispatch(self.class, setter);
        self.call_plainly(setter, &self.arguments_for(setter), vec![new]);
        self.add_generated(FunctionKind::Generated, format!("_onVarChange_{name}"), site);
    }

    fn add_generated(&mut self, kind: FunctionKind, name: String, site: Site) {
        let (entry, class) =
            ((kind == FunctionKind::Generated).then(|| name.clone()), self.world[self.class].name.to_owned());
        let function = self.finish(Function { kind, name, class, site, entry, ..Function::default() }, None);
        self.module.functions.push(function);
    }
}
