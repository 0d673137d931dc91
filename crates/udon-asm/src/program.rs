//! A program in memory, whether it was compiled, parsed or deserialized.

use serde::{Deserialize, Serialize};

use crate::{SourceMap, Value};

/// The most heap slots that the runtime gives one program.
pub const HEAP_LIMIT: usize = 1 << 20;

/// The address that Udon Graph jumps to in order to end an event.
pub const END: u32 = 0xFFFF_FFFC;
/// Starts the name of a return address that is [`END`]. Each call that ends its event has its own.
pub const LAST_CALL: &str = "__const_end_";

/// One behaviour's code and data.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Program {
    /// The class's full C# name; empty when unknown.
    pub name: String,
    /// Every heap slot by index, the hidden ones that hold extern signatures included.
    pub heap: Vec<Symbol>,
    pub code: Vec<Instruction>,
    /// Code labels; the exported ones are the entry points.
    pub labels: Vec<Label>,
    pub update_order: i32,
    pub sync_mode: SyncMode,
    pub network_calls: Vec<NetworkCall>,
    /// Empty unless the program was compiled for testing.
    pub tests: Vec<Test>,
    pub source_map: Option<SourceMap>,
}

impl Program {
    /// Each instruction with its byte address.
    pub fn instructions(&self) -> impl Iterator<Item = (u32, Instruction)> + '_ {
        self.code.iter().scan(0u32, |next, &instruction| {
            let address = *next;
            *next = next.saturating_add(instruction.size());
            Some((address, instruction))
        })
    }

    /// The size of the code in bytes. A jump to this address or beyond ends the event.
    pub fn code_size(&self) -> u32 {
        self.code.iter().fold(0, |size, instruction| size.saturating_add(instruction.size()))
    }

    pub fn entries(&self) -> impl Iterator<Item = &Label> {
        self.labels.iter().filter(|label| label.exported)
    }

    /// The heap index of a named symbol, by a linear search.
    pub fn slot(&self, name: &str) -> Option<u32> {
        self.heap.iter().position(|symbol| !symbol.is_hidden() && symbol.name == name).map(|slot| slot as u32)
    }

    /// The text that a slot starts with, which for an `EXTERN` operand is the signature.
    pub fn signature(&self, slot: u32) -> Option<&str> {
        match &self.heap.get(slot as usize)?.value {
            Value::String(text) => Some(text),
            _ => None,
        }
    }
}

/// A heap slot.
#[derive(Debug, Clone, PartialEq)]
pub struct Symbol {
    /// Empty for a hidden slot, which assembly text writes as a string operand.
    pub name: String,
    /// The Udon name of the declared type, such as `SystemInt32Array`.
    pub ty: String,
    pub value: Value,
    pub exported: bool,
    pub sync: Option<Interpolation>,
}

impl Symbol {
    pub fn new(name: impl Into<String>, ty: impl Into<String>, value: Value) -> Self {
        Self { name: name.into(), ty: ty.into(), value, exported: false, sync: None }
    }

    /// The nameless slot behind a string operand such as an extern's signature.
    pub fn hidden(text: impl Into<String>) -> Self {
        Self::new("", "SystemString", Value::String(text.into()))
    }

    pub fn is_hidden(&self) -> bool {
        self.name.is_empty()
    }
}

/// Jump operands are byte addresses; the others, but for an annotation's, are heap indices.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Instruction {
    Nop,
    Push(u32),
    Pop,
    JumpIfFalse(u32),
    Jump(u32),
    Extern(u32),
    Annotation(u32),
    JumpIndirect(u32),
    Copy,
}

impl Instruction {
    pub fn size(self) -> u32 {
        match self {
            Self::Nop | Self::Pop | Self::Copy => 4,
            _ => 8,
        }
    }

    pub fn mnemonic(self) -> &'static str {
        match self {
            Self::Nop => "NOP",
            Self::Push(_) => "PUSH",
            Self::Pop => "POP",
            Self::JumpIfFalse(_) => "JUMP_IF_FALSE",
            Self::Jump(_) => "JUMP",
            Self::Extern(_) => "EXTERN",
            Self::Annotation(_) => "ANNOTATION",
            Self::JumpIndirect(_) => "JUMP_INDIRECT",
            Self::Copy => "COPY",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Label {
    pub name: String,
    pub address: u32,
    pub exported: bool,
}

/// How a synced variable moves between two updates.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Interpolation {
    None,
    Linear,
    Smooth,
}

impl Interpolation {
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Linear => "linear",
            Self::Smooth => "smooth",
        }
    }
}

/// The behaviour's `BehaviourSyncMode`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum SyncMode {
    #[default]
    Any,
    None,
    NoVariableSync,
    Continuous,
    Manual,
}

/// A `[NetworkCallable]` entry point.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NetworkCall {
    pub entry: String,
    pub max_events_per_second: i32,
    pub parameters: Vec<NetworkParameter>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct NetworkParameter {
    pub symbol: String,
    /// The Udon type name.
    #[serde(rename = "type")]
    pub ty: String,
}

/// A method marked `[TsukimiTest]` or `[UdonTest]`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Test {
    /// The C# name.
    pub name: String,
    /// The exported label that runs it.
    pub entry: String,
    /// The source file that declares it, with the line and column (from 1) of its name.
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub max_steps: Option<u64>,
    pub cost_limit: CostLimit,
}

/// The budget of `[CostLimit(steps:, externs:)]`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct CostLimit {
    pub steps: Option<u64>,
    pub externs: Option<u64>,
}

/// Whether a slot of this type may start as `this`.
pub fn can_be_this(ty: &str) -> bool {
    matches!(
        ty,
        "UnityEngineGameObject"
            | "UnityEngineTransform"
            | "VRCUdonUdonBehaviour"
            | "VRCUdonCommonInterfacesIUdonEventReceiver"
            | "UnityEngineObject"
            | "SystemObject"
    )
}
