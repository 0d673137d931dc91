//! The machine as its users see it.

use std::rc::Rc;
use std::time::{Duration, Instant};

use rust_decimal::Decimal;
use scenewright_udon_api::Api;
use scenewright_udon_asm::{self as asm, Program};

use crate::Value;
use crate::call::Extern;
use crate::clock::Clock;
use crate::code::Code;
use crate::host::Host;
use crate::network::Network;
use crate::profile::Counts;
use crate::scene::Scene;
use crate::stop::{Result, limit, unsupported};
use crate::store::{Store, wide};
use crate::trace::Trace;
use crate::types::{Type, Types};

/// What one world may use, from [`Machine::reset`] on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Limits {
    /// Instructions.
    pub steps: u64,
    pub time: Duration,
    /// Events that run inside other events.
    pub nesting: usize,
    pub stack: usize,
    pub array_length: usize,
    /// UTF-16 units.
    pub string_length: usize,
    /// Live bytes.
    pub memory: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            steps: 100_000_000,
            time: Duration::from_secs(30),
            nesting: 200,
            stack: 1 << 20,
            array_length: 1 << 23,
            string_length: 1 << 24,
            memory: 256 << 20,
        }
    }
}

/// Executed instructions. `steps` counts the externs too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Cost {
    pub steps: u64,
    pub externs: u64,
}

impl Cost {
    /// The modelled time on the real machine: 77 ns an extern and 5.4 ns any other instruction.
    pub fn nanoseconds(self) -> f64 {
        self.externs as f64 * 77. + (self.steps - self.externs) as f64 * 5.4
    }
}

#[derive(Clone)]
pub(crate) struct Behaviour {
    pub program: usize,
    /// Where its heap starts in [`Machine::slots`].
    pub base: usize,
    /// Its index in the scene.
    pub thing: u32,
    pub halted: bool,
    /// It has had `_onEnable`, and no `_onDisable` since.
    pub live: bool,
    pub started: bool,
}

/// One client's world. The methods that take a behaviour, an object or a component take it as the [`Value`] that a
/// program would hold.
pub struct Machine<'a> {
    pub(crate) programs: &'a [&'a Program],
    prepared: Vec<Option<Rc<Code<'a>>>>,
    pub(crate) types: Types<'a>,
    pub(crate) limits: Limits,
    pub(crate) store: Store,
    /// The heaps of all behaviours, one after another.
    pub(crate) slots: Vec<Value>,
    pub(crate) stack: Vec<u32>,
    pub(crate) behaviours: Vec<Behaviour>,
    pub(crate) scene: Scene,
    pub(crate) clock: Clock,
    pub(crate) is_advancing: bool,
    pub(crate) trace: Trace,
    pub(crate) cost: Cost,
    pub(crate) depth: usize,
    pub(crate) ticks: u32,
    pub(crate) started: Instant,
    pub(crate) random: fastrand::Rng,
    pub(crate) host: Host<'a>,
    pub(crate) network: Box<Network>,
    pub(crate) counts: Option<Counts>,
}

impl<'a> Machine<'a> {
    /// An empty world in which any of `programs` can be put.
    pub fn new(api: &'a Api, programs: &'a [&'a Program], limits: Limits) -> Self {
        Self::with(Types::new(api), programs, vec![None; programs.len()], limits)
    }

    /// An empty world again. What was worked out about the programs is kept.
    pub fn reset(&mut self, limits: Limits) {
        *self = Self::with(self.types.take(), self.programs, std::mem::take(&mut self.prepared), limits);
    }

    fn with(
        types: Types<'a>,
        programs: &'a [&'a Program],
        prepared: Vec<Option<Rc<Code<'a>>>>,
        limits: Limits,
    ) -> Self {
        Self {
            programs,
            prepared,
            types,
            limits,
            store: Store::new(limits),
            slots: Vec::new(),
            stack: Vec::new(),
            behaviours: Vec::new(),
            scene: Scene::default(),
            clock: Clock::default(),
            is_advancing: false,
            trace: Trace::default(),
            cost: Cost::default(),
            depth: 0,
            ticks: 0,
            started: Instant::now(),
            random: fastrand::Rng::with_seed(0),
            host: Host::default(),
            network: Box::default(),
            counts: None,
        }
    }

    pub fn cost(&self) -> Cost {
        self.cost
    }

    /// Whether the machine has code for an extern. A call may still stop on arguments that it cannot judge.
    pub fn implements(&mut self, signature: &str) -> bool {
        Extern::resolve(signature, &mut self.types).handler.is_some()
    }

    pub(crate) fn code(&mut self, program: usize) -> Rc<Code<'a>> {
        let types = &mut self.types;
        self.prepared[program].get_or_insert_with(|| Rc::new(Code::new(self.programs[program], types))).clone()
    }

    /// Puts one of the machine's programs on a GameObject. It starts with the next frame.
    pub fn add_behaviour(&mut self, object: Value, program: usize) -> Result<Value> {
        let (node, heap) = (self.node_of(object)?, &self.programs[program].heap);
        self.store.pin(heap.len() * size_of::<Value>())?;
        let thing = self.attach(node, Type::BEHAVIOUR)?;
        let mut values = Vec::with_capacity(heap.len());
        for symbol in heap {
            let ty = self.types.find(&symbol.ty);
            values.push(match (&symbol.value, ty) {
                (asm::Value::This, Type::GAME_OBJECT) => self.scene.object(node),
                (asm::Value::This, Type::TRANSFORM) => self.scene.transform(node),
                (asm::Value::This, _) => self.scene.value(thing),
                (value, _) => self.load(value, ty, 0)?,
            });
        }
        self.scene.things[thing as usize].behaviour = Some(self.behaviours.len());
        let base = self.slots.len();
        self.behaviours.push(Behaviour { program, base, thing, halted: false, live: false, started: false });
        self.slots.extend(values);
        Ok(self.scene.value(thing))
    }

    /// Makes a value from its stored form.
    pub fn value(&mut self, value: &asm::Value) -> Result<Value> {
        self.load(value, Type::OBJECT, 0)
    }

    /// An array of values that exist already. `ty` is the array's Udon name, and null stands for the element's zero.
    pub fn array(&mut self, ty: &str, items: Vec<Value>) -> Result<Value> {
        let ty = self.types.find(ty);
        let zero = self.types.zero(ty.element().unwrap_or(Type::OBJECT));
        self.store.add_items(ty, items.into_iter().map(|item| if item.is_null() { zero } else { item }).collect())
    }

    fn load(&mut self, value: &asm::Value, slot: Type, depth: usize) -> Result<Value> {
        if depth > 64 {
            return Err(limit("levels in an initial value", 64));
        }
        let mut all = |values: &[asm::Value], ty: &str| {
            let ty = self.types.find(ty);
            let element = ty.element().unwrap_or(Type::OBJECT);
            let values = values.iter().map(|value| self.load(value, element, depth + 1));
            values.collect::<Result<Vec<_>>>().map(|values| (ty, values))
        };
        let unknown = || unsupported(format!("an initial value of type {}", value.ty().unwrap_or_default()));
        Ok(match *value {
            asm::Value::Null | asm::Value::This => self.types.zero(slot),
            asm::Value::Boolean(it) => Value::Bool(it),
            asm::Value::Char(it) => Value::Char(it),
            asm::Value::SByte(it) => Value::I8(it),
            asm::Value::Byte(it) => Value::U8(it),
            asm::Value::Int16(it) => Value::I16(it),
            asm::Value::UInt16(it) => Value::U16(it),
            asm::Value::Int32(it) => Value::I32(it),
            asm::Value::UInt32(it) => Value::U32(it),
            asm::Value::Int64(it) => Value::I64(it),
            asm::Value::UInt64(it) => Value::U64(it),
            asm::Value::Single(it) => Value::F32(it),
            asm::Value::Double(it) => Value::F64(it),
            asm::Value::Decimal { mantissa, scale } => {
                Value::Decimal(Decimal::try_from_i128_with_scale(mantissa, scale.into()).map_err(|_| unknown())?)
            }
            asm::Value::String(ref text) => self.store.add_text(&wide(text))?,
            asm::Value::Utf16(ref text) => self.store.add_text(text)?,
            asm::Value::Type(ref name) => Value::Type(self.types.find(name)),
            asm::Value::Enum { ref ty, value } => Value::Enum(self.types.find(ty), value),
            asm::Value::Array { ref ty, ref items } => {
                let (ty, items) = all(items, ty)?;
                self.store.add_items(ty.element().ok_or_else(unknown)?.array(), items)?
            }
            asm::Value::Struct { ref ty, ref fields } => {
                let (ty, fields) = all(fields, ty)?;
                let number = |at: usize| fields.get(at).and_then(Value::real).unwrap_or(0.);
                match self.types.zero(ty) {
                    Value::Floats(..) => Value::Floats(ty, std::array::from_fn(|at| number(at) as f32)),
                    Value::Ints(..) => Value::Ints(ty, std::array::from_fn(|at| number(at) as i32)),
                    _ if matches!(ty, Type::URL | Type::MATRIX) => self.store.add_items(ty, fields)?,
                    _ if ty == Type::LIST && fields.is_empty() => self.store.add_items(ty, fields)?,
                    _ if ty == Type::DICTIONARY && fields.is_empty() => {
                        Value::Ref(ty, crate::externs::dictionary::new(self, Vec::new())?)
                    }
                    _ => return Err(unknown()),
                }
            }
            asm::Value::Opaque { .. } => return Err(unknown()),
        })
    }
}
