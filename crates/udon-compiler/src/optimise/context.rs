//! What the bodies of one module share: types, constants, fields and externs.

use foldhash::HashMap;
use scenewright_udon_api::{Api, Direction, Role};
use scenewright_udon_asm::find_extern;
use smallvec::SmallVec;

use super::body::{Body, Kind, Op, Origin, Var};
use super::effects::{self, CHARACTER, Effect, OPERATORS, Operator, Region, Regions, WORLD};
use super::types::{Ty, Types};
use crate::ir::{ExternId, Inlining, Module, Reentry, Value, VariableId};

/// A primitive's value. A `bool` is 0 or 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Scalar {
    Whole(i128),
    Real(f64),
}

pub(super) struct Constant {
    pub ty: Ty,
    pub scalar: Option<Scalar>,
    pub value: ConstantValue,
}

pub(super) enum ConstantValue {
    Written(VariableId),
    Made(Value),
}

pub(super) struct Extern<'m> {
    pub signature: &'m str,
    pub inputs: SmallVec<[Ty; 4]>,
    /// `object` where it has none, or a generic one.
    pub result: Ty,
    pub has_receiver: bool,
    pub effect: Effect,
    pub halts: bool,
    pub operator: Operator,
}

/// What a call of a function may change.
#[derive(Clone)]
pub(super) struct Summary {
    pub regions: Regions,
    pub fields: Vec<Var>,
    pub result: Ty,
    pub is_result_exact: bool,
}

pub(super) struct Context<'m> {
    pub module: &'m Module,
    api: &'m Api,
    pub types: Types<'m>,
    pub constants: Vec<Constant>,
    scalars: HashMap<(Ty, u64), Var>,
    pub fields: Vec<(VariableId, Ty)>,
    /// The module's, and then those that the passes chose.
    pub externs: Vec<Extern<'m>>,
    by_signature: HashMap<&'m str, ExternId>,
    operators: HashMap<(Operator, Ty), Option<ExternId>>,
    /// By function. One that is not yet optimised may do anything.
    pub summaries: Vec<Summary>,
    pub inlinings: Vec<Inlining>,
}

impl<'m> Context<'m> {
    pub fn new(module: &'m Module, api: &'m Api) -> Self {
        let (constants, scalars, fields, externs, by_signature, operators, summaries, inlinings) = Default::default();
        let types = Types::new(api);
        let mut cx = Self {
            module,
            api,
            types,
            constants,
            scalars,
            fields,
            externs,
            by_signature,
            operators,
            summaries,
            inlinings,
        };
        module.externs.iter().for_each(|signature| _ = cx.add_extern(signature));
        for function in &module.functions {
            let result = function.result.map_or(Ty::OBJECT, |result| cx.types.named(&module[result].ty));
            let regions = if function.is_recursive { WORLD | Region::FRAME.bit() } else { WORLD };
            cx.summaries.push(Summary { regions, fields: Vec::new(), result, is_result_exact: false });
        }
        cx
    }

    fn add_extern(&mut self, signature: &'m str) -> ExternId {
        let (mut inputs, mut result, mut has_receiver) = (SmallVec::new(), None, signature == CHARACTER);
        if has_receiver {
            (inputs, result) = (SmallVec::from_slice(&[Ty::STRING, Ty::INT]), Some(Ty::CHAR));
        }
        let found = find_extern(self.api, signature);
        let is_generic = found.is_some_and(|found| found.has(Role::TypeArgument));
        let mut writes_inputs = false;
        for slot in found.iter().flat_map(|found| &found.slots) {
            match slot.role {
                Role::Result => result = Some(if is_generic { Ty::OBJECT } else { self.types.named(&slot.udon_type) }),
                role => {
                    inputs.push(self.types.named(&slot.udon_type));
                    has_receiver |= role == Role::Receiver;
                    writes_inputs |= slot.direction != Direction::In;
                }
            }
        }
        let mut traits = effects::traits(signature, &inputs, result, &self.types);
        if writes_inputs && !matches!(traits.effect, Effect::Changes(_)) {
            traits.effect = Effect::Changes(0);
        }
        let (result, effects::Traits { effect, halts, operator }) = (result.unwrap_or(Ty::OBJECT), traits);
        self.externs.push(Extern { signature, inputs, result, has_receiver, effect, halts, operator });
        *self.by_signature.entry(signature).or_insert(ExternId(self.externs.len() as u32 - 1))
    }

    /// `None` if this SDK lacks it.
    pub fn extern_named(&mut self, signature: &str) -> Option<ExternId> {
        if let Some(id) = self.by_signature.get(signature) {
            return Some(*id);
        }
        let signature = if signature == CHARACTER { CHARACTER } else { &self.api.find_extern(signature)?.signature };
        Some(self.add_extern(signature))
    }

    /// A binary operator on two values of one type.
    pub fn operator(&mut self, operator: Operator, ty: Ty) -> Option<ExternId> {
        if let Some(known) = self.operators.get(&(operator, ty)) {
            return *known;
        }
        let operand = self.types.name(ty);
        let (module, name, result) = match operator {
            Operator::Min => ("UnityEngineMathf", "Min", ty),
            Operator::Max => ("UnityEngineMathf", "Max", ty),
            Operator::Same => (operand, "op_Equality", Ty::BOOL),
            Operator::Distinct => (operand, "op_Inequality", Ty::BOOL),
            _ => {
                let number = if ty.is_narrow() { Ty::INT } else { ty };
                let name = OPERATORS.iter().find(|it| it.1 == operator)?.0;
                (operand, name, if operator.is_comparison() { Ty::BOOL } else { number })
            }
        };
        let id = self.extern_named(&format!("{module}.__{name}__{operand}_{operand}__{}", self.types.name(result)));
        *self.operators.entry((operator, ty)).or_insert(id)
    }

    /// An operator on two `int`s.
    pub fn on_ints(&mut self, operator: Operator, inputs: [Var; 2], result: Var, origin: Origin) -> Option<Op> {
        Some(Op::call(self.operator(operator, Ty::INT)?, &inputs, Some(result), origin))
    }

    pub fn callee(&self, id: ExternId) -> &Extern<'m> {
        &self.externs[id.0 as usize]
    }

    pub fn operator_of(&self, op: &Op) -> Operator {
        if let Kind::Extern(id, _) = op.kind { self.callee(id).operator } else { Operator::Other }
    }

    /// The operator, if it is one on `int`s.
    pub fn int_operator_of(&self, op: &Op) -> Option<Operator> {
        op.callee().map(|id| self.callee(id)).filter(|it| it.inputs[..] == [Ty::INT; 2]).map(|it| it.operator)
    }

    /// What it may change, besides the variables that it names and the fields in a function's summary.
    pub fn changes(&self, op: &Op) -> Regions {
        match op.kind {
            Kind::Copy => 0,
            Kind::Extern(_, Reentry::Entries) => WORLD,
            Kind::Extern(_, Reentry::Parameters) => Region::VARIABLES.bit(),
            Kind::Extern(id, _) => match self.callee(id).effect {
                Effect::Changes(regions) => regions,
                _ => 0,
            },
            Kind::Call(function) => self.summaries[function.0 as usize].regions,
        }
    }

    /// Whether it may change a field, by any means.
    pub fn changes_field(&self, op: &Op, field: Var) -> bool {
        op.writes(field)
            || self.changes(op) & Region::FIELDS.bit() != 0
            || matches!(op.kind, Kind::Call(function) if self.summaries[function.0 as usize].fields.contains(&field))
    }

    pub fn overwrites(&self, op: &Op, variable: Var) -> bool {
        if variable.is_field() { self.changes_field(op, variable) } else { op.writes(variable) }
    }

    /// The declared type of a variable.
    pub fn ty(&self, body: &Body, variable: Var) -> Ty {
        match variable {
            _ if variable.is_local() => body.locals[variable.0 as usize].ty,
            _ if variable.is_field() => self.fields[variable.index()].1,
            _ => self.constants[variable.index()].ty,
        }
    }

    /// The declared type of what an operation gives.
    pub fn result_ty(&self, body: &Body, op: &Op) -> Ty {
        match op.kind {
            Kind::Copy => self.ty(body, op.inputs[0]),
            Kind::Extern(id, _) => self.callee(id).result,
            Kind::Call(function) => self.summaries[function.0 as usize].result,
        }
    }

    pub fn written_constant(&mut self, id: VariableId) -> Var {
        let variable = &self.module[id];
        let ty = self.types.named(&variable.ty);
        match scalar_of(&variable.value, ty).filter(|_| variable.value.ty().is_none_or(|own| own == variable.ty)) {
            Some(scalar) => self.scalar(ty, scalar),
            None => self.add_constant(Constant { ty, scalar: None, value: ConstantValue::Written(id) }),
        }
    }

    fn add_constant(&mut self, constant: Constant) -> Var {
        self.constants.push(constant);
        Var::constant(self.constants.len() - 1)
    }

    pub fn made(&mut self, ty: Ty, value: Value) -> Var {
        match scalar_of(&value, ty) {
            Some(scalar) => self.scalar(ty, scalar),
            None => self.add_constant(Constant { ty, scalar: None, value: ConstantValue::Made(value) }),
        }
    }

    /// The null of a reference type, or the zero of a value type.
    pub fn zero(&mut self, ty: Ty) -> Var {
        self.shared(ty, 0, |_| Value::Null)
    }

    /// One constant for each type and key.
    pub fn shared(&mut self, ty: Ty, key: u64, make: impl FnOnce(&Self) -> Value) -> Var {
        if let Some(known) = self.scalars.get(&(ty, key)) {
            return *known;
        }
        let constant = self.made(ty, make(self));
        *self.scalars.entry((ty, key)).or_insert(constant)
    }

    pub fn scalar(&mut self, ty: Ty, scalar: Scalar) -> Var {
        let bits = match scalar {
            Scalar::Whole(number) => number as u64,
            Scalar::Real(number) => number.to_bits(),
        };
        *self.scalars.entry((ty, bits)).or_insert_with(|| {
            self.constants.push(Constant {
                ty,
                scalar: Some(scalar),
                value: ConstantValue::Made(value_of(scalar, ty)),
            });
            Var::constant(self.constants.len() - 1)
        })
    }

    /// It wraps.
    pub fn int(&mut self, number: i128) -> Var {
        self.scalar(Ty::INT, Scalar::Whole(Ty::INT.wrap(number)))
    }

    pub fn truth(&mut self, truth: bool) -> Var {
        self.scalar(Ty::BOOL, Scalar::Whole(truth.into()))
    }

    /// If it is a constant of that type.
    pub fn scalar_as(&self, variable: Var, ty: Ty) -> Option<Scalar> {
        if !variable.is_constant() {
            return None;
        }
        let constant = &self.constants[variable.index()];
        if constant.ty == ty { constant.scalar } else { None }
    }

    pub fn whole(&self, variable: Var, ty: Ty) -> Option<i128> {
        if let Some(Scalar::Whole(number)) = self.scalar_as(variable, ty) { Some(number) } else { None }
    }

    pub fn value(&self, variable: Var) -> Option<&Value> {
        variable.is_constant().then(|| match &self.constants[variable.index()].value {
            ConstantValue::Written(id) => &self.module[*id].value,
            ConstantValue::Made(value) => value,
        })
    }

    pub fn is_null(&self, variable: Var) -> bool {
        self.value(variable) == Some(&Value::Null) && !self.types.is_value(self.constants[variable.index()].ty)
    }

    /// The type that a constant is certain to have. A null counts as a `string` or an array, too.
    pub fn exact_ty(&self, constant: Var) -> Option<Ty> {
        let Constant { ty, scalar, .. } = self.constants[constant.index()];
        let is_own = || self.value(constant).and_then(Value::ty).is_none_or(|own| own == self.types.name(ty));
        (scalar.is_some() || is_own()).then_some(ty)
    }
}

fn scalar_of(value: &Value, ty: Ty) -> Option<Scalar> {
    Some(Scalar::Whole(match *value {
        _ if !ty.is_primitive() => return None,
        Value::Null if ty.is_real() => return Some(Scalar::Real(0.0)),
        Value::Null => 0,
        Value::Boolean(it) => it.into(),
        Value::Char(it) | Value::UInt16(it) => it.into(),
        Value::SByte(it) => it.into(),
        Value::Byte(it) => it.into(),
        Value::Int16(it) => it.into(),
        Value::Int32(it) => it.into(),
        Value::UInt32(it) => it.into(),
        Value::Int64(it) => it.into(),
        Value::UInt64(it) => it.into(),
        Value::Single(it) => return Some(Scalar::Real(it.into())),
        Value::Double(it) => return Some(Scalar::Real(it)),
        _ => return None,
    }))
}

fn value_of(scalar: Scalar, ty: Ty) -> Value {
    match (scalar, ty) {
        (Scalar::Real(it), Ty::FLOAT) => Value::Single(it as f32),
        (Scalar::Real(it), _) => Value::Double(it),
        (Scalar::Whole(it), Ty::BOOL) => Value::Boolean(it != 0),
        (Scalar::Whole(it), Ty::CHAR) => Value::Char(it as u16),
        (Scalar::Whole(it), Ty::SBYTE) => Value::SByte(it as i8),
        (Scalar::Whole(it), Ty::BYTE) => Value::Byte(it as u8),
        (Scalar::Whole(it), Ty::SHORT) => Value::Int16(it as i16),
        (Scalar::Whole(it), Ty::USHORT) => Value::UInt16(it as u16),
        (Scalar::Whole(it), Ty::INT) => Value::Int32(it as i32),
        (Scalar::Whole(it), Ty::UINT) => Value::UInt32(it as u32),
        (Scalar::Whole(it), Ty::LONG) => Value::Int64(it as i64),
        (Scalar::Whole(it), _) => Value::UInt64(it as u64),
    }
}
