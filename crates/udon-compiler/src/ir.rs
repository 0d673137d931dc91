//! The intermediate form: one behaviour as typed variables and control-flow graphs.
//!
//! It is C#'s meaning in Udon's terms. Types are Udon names, every operator and conversion is an extern, generic
//! methods are instantiated and virtual calls resolved. `&&`, `||`, `!` in a condition, `?:`, `??` and `switch` are
//! branches. What is left to the back end is how calls pass values, and keeping the variables of a function that is
//! entered again while it runs: here, each call of a function has its own parameters, locals and temporaries.
//!
//! Another behaviour is reached through plain externs (`SetProgramVariable`, `SendCustomEvent`,
//! `GetProgramVariable`) whose names are constants. A null test is `op_Equality` or `op_Inequality` of `SystemObject`,
//! `UnityEngineObject` or `SystemString` with a constant whose value is [`Value::Null`], or `UnityEngineObject`'s
//! `op_Implicit`.

use std::ops::Index;

pub use scenewright_udon_asm::{Interpolation, NetworkCall, SyncMode, Value};

pub use crate::syntax::{Passing, Span};

/// A place in the sources. [`Locator`](crate::Locator) gives its line and column.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Site {
    /// An index into the sources that were compiled.
    pub file: u32,
    pub span: Span,
}

/// An index into [`Module::variables`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VariableId(pub u32);

/// An index into [`Module::functions`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionId(pub u32);

/// An index into [`Function::blocks`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub u32);

/// An index into [`Module::externs`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ExternId(pub u32);

/// One concrete behaviour, with what it inherits and the static methods that it calls.
#[derive(Debug, Clone, Default)]
pub struct Module {
    /// The class's full C# name.
    pub name: String,
    pub sync_mode: SyncMode,
    pub update_order: i32,
    /// In declaration order, the base class's first.
    pub fields: Vec<Field>,
    /// The entry points in declaration order, then whatever they reach.
    pub functions: Vec<Function>,
    pub variables: Vec<Variable>,
    /// Distinct signatures.
    pub externs: Vec<String>,
    pub network_calls: Vec<NetworkCall>,
    /// Whether the back end may choose smaller code over the plainest.
    pub is_optimised: bool,
    /// Only the optimiser makes these.
    pub inlinings: Vec<Inlining>,
}

/// An index into [`Module::inlinings`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct InliningId(pub u32);

/// A call that was replaced by the code of its function.
#[derive(Debug, Clone, Copy)]
pub struct Inlining {
    pub function: FunctionId,
    /// Of the call.
    pub site: Site,
    /// The earlier one whose code made the call.
    pub within: Option<InliningId>,
}

#[derive(Debug, Clone)]
pub struct Field {
    /// Its name is the field's, or `_Name_k__BackingField` for an automatic property.
    pub variable: VariableId,
    pub site: Site,
    /// Whether the Inspector shows and sets it.
    pub is_exported: bool,
    /// Whether C# lets other classes reach it.
    pub is_public: bool,
    /// The value is then the variable's, or is set by the [`FunctionKind::Initializer`].
    pub has_initializer: bool,
    pub sync: Option<Interpolation>,
}

#[derive(Debug, Clone)]
pub struct Variable {
    pub kind: VariableKind,
    /// A local's C# name; the heap symbol of a field, of shared state, and of an entry's parameter or result; else
    /// empty.
    pub name: String,
    /// The Udon name of its declared type.
    pub ty: String,
    /// What it holds before the program runs.
    pub value: Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum VariableKind {
    /// Other behaviours can read and write it by name.
    Field,
    /// A symbol that the runtime or other programs know, such as `__refl_typeid`, or the compiler's own state.
    Shared,
    /// Never written.
    Constant,
    /// The behaviour, its GameObject or its Transform. Never written, and never null.
    This,
    Parameter,
    Result,
    Local,
    Temporary,
}

impl VariableKind {
    /// Whether it belongs to one call of one function. In an optimised module, functions also share temporaries, and a
    /// caller may work out an argument in its callee's parameter, or read its callee's result.
    pub fn is_in_frame(self) -> bool {
        matches!(self, Self::Parameter | Self::Result | Self::Local | Self::Temporary)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum FunctionKind {
    /// A method, accessor or operator in the sources.
    #[default]
    Method,
    /// A piece of the compiler's library. Its sites are that of its first use.
    Library,
    /// Runs the field initialisers that are not constants, once, before the first event.
    Initializer,
    /// An entry that the compiler adds, such as `_onVarChange_x`.
    Generated,
}

#[derive(Debug, Clone, Default)]
pub struct Function {
    pub kind: FunctionKind,
    /// As in C#; an accessor is `get_X` or `set_X`. A generic method, or one with `ref` parameters, can occur more
    /// than once.
    pub name: String,
    /// The simple name of the class that declares it.
    pub class: String,
    /// Of its name.
    pub site: Site,
    /// The exported label, if it is an entry point.
    pub entry: Option<String>,
    /// Whether only the engine's frame loop enters it, as with a private `Start` or `Update`.
    pub is_frame_event: bool,
    pub test: Option<TestLimits>,
    pub parameters: Vec<Parameter>,
    pub result: Option<VariableId>,
    /// The locals that the source declares.
    pub locals: Vec<VariableId>,
    /// How many loop statements the source has.
    pub loops: u32,
    /// Whether it can call itself, directly or through other functions of this module.
    pub is_recursive: bool,
    /// The first is where it starts. All are reachable, and only a loop jumps backwards.
    pub blocks: Vec<Block>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct TestLimits {
    pub max_steps: Option<u64>,
    pub cost: scenewright_udon_asm::CostLimit,
}

#[derive(Debug, Clone, Copy)]
pub struct Parameter {
    pub variable: VariableId,
    /// With `Ref` or `Out`, its last value is copied back to the argument.
    pub passing: Passing,
}

#[derive(Debug, Clone)]
pub struct Block {
    pub operations: Vec<Operation>,
    pub exit: Exit,
    /// Of the exit.
    pub site: Site,
    pub inlining: Option<InliningId>,
}

#[derive(Debug, Clone)]
pub struct Operation {
    pub action: Action,
    /// The expression that it comes from.
    pub site: Site,
    /// Present when that expression is another function's.
    pub inlining: Option<InliningId>,
}

/// An action reads all of its inputs before it writes.
#[derive(Debug, Clone)]
pub enum Action {
    /// Also a cast between reference types, which Udon does not check.
    Copy {
        to: VariableId,
        from: VariableId,
    },
    Extern(ExternCall),
    Call {
        function: FunctionId,
        arguments: Vec<VariableId>,
        result: Option<VariableId>,
    },
}

#[derive(Debug, Clone)]
pub struct ExternCall {
    pub signature: ExternId,
    /// In push order: any receiver, the arguments, any type argument.
    pub inputs: Vec<VariableId>,
    pub result: Option<VariableId>,
    /// Whether the first input is the receiver.
    pub has_receiver: bool,
    /// A bit for each input that it also writes: `ref` and `out` arguments, and a struct that it changes.
    pub modifies: u32,
    pub reentry: Reentry,
}

/// What an extern can do to the behaviour that calls it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reentry {
    Never,
    /// It sets a parameter of a behaviour that may be this one.
    Parameters,
    /// It may run any entry point, and so change any field.
    Entries,
}

#[derive(Debug, Clone, Copy)]
pub enum Exit {
    Jump(BlockId),
    Branch {
        condition: VariableId,
        then: BlockId,
        otherwise: BlockId,
    },
    Return(Option<VariableId>),
    /// Goes to block `first + index`. Those `count` blocks hold only a jump. Only the optimiser makes it.
    Table {
        index: VariableId,
        first: BlockId,
        count: u32,
    },
}

impl Exit {
    pub fn successors(self) -> impl Iterator<Item = BlockId> {
        let (targets, rows) = match self {
            Self::Jump(target) => ([Some(target), None], 0..0),
            Self::Branch { then, otherwise, .. } => ([Some(then), Some(otherwise)], 0..0),
            Self::Return(_) => ([None, None], 0..0),
            Self::Table { first, count, .. } => ([None, None], first.0..first.0 + count),
        };
        targets.into_iter().flatten().chain(rows.map(BlockId))
    }

    pub fn reads(self) -> Option<VariableId> {
        match self {
            Self::Jump(_) => None,
            Self::Branch { condition: read, .. } | Self::Table { index: read, .. } => Some(read),
            Self::Return(value) => value,
        }
    }
}

impl Action {
    pub fn reads(&self) -> &[VariableId] {
        match self {
            Self::Copy { from, .. } => std::slice::from_ref(from),
            Self::Extern(call) => &call.inputs,
            Self::Call { arguments, .. } => arguments,
        }
    }

    /// Where its value goes.
    pub fn result(&self) -> Option<VariableId> {
        match self {
            Self::Copy { to, .. } => Some(*to),
            Self::Extern(ExternCall { result, .. }) | Self::Call { result, .. } => *result,
        }
    }

    /// The result, and the inputs that it changes. A call may change fields besides.
    pub fn writes<'a>(&'a self, module: &'a Module) -> impl Iterator<Item = VariableId> + 'a {
        let is_modified = move |index: usize| match self {
            Self::Copy { .. } => false,
            Self::Extern(call) => call.modifies >> index & 1 == 1,
            Self::Call { function, .. } => module[*function].parameters[index].passing != Passing::Value,
        };
        let inputs = self.reads().iter().enumerate().filter(move |(index, _)| is_modified(*index));
        inputs.map(|(_, input)| *input).chain(self.result())
    }
}

impl Function {
    pub fn operations(&self) -> impl Iterator<Item = &Operation> {
        self.blocks.iter().flat_map(|block| &block.operations)
    }

    /// Once for each call.
    pub fn callees(&self) -> impl Iterator<Item = FunctionId> {
        self.operations().filter_map(|operation| match operation.action {
            Action::Call { function, .. } => Some(function),
            _ => None,
        })
    }
}

impl Index<VariableId> for Module {
    type Output = Variable;

    fn index(&self, id: VariableId) -> &Variable {
        &self.variables[id.0 as usize]
    }
}

impl Index<FunctionId> for Module {
    type Output = Function;

    fn index(&self, id: FunctionId) -> &Function {
        &self.functions[id.0 as usize]
    }
}

impl Index<ExternId> for Module {
    type Output = str;

    fn index(&self, id: ExternId) -> &str {
        &self.externs[id.0 as usize]
    }
}

impl Index<BlockId> for Function {
    type Output = Block;

    fn index(&self, id: BlockId) -> &Block {
        &self.blocks[id.0 as usize]
    }
}
