//! Udon programs: assembly text, the serialized form and the verifier.

mod heap_file;
mod lex;
mod odin;
mod odin_writer;
mod parse;
mod print;
mod program;
mod serialized;
mod source_map;
mod stack;
mod testing;
mod value;
mod variables;
mod verify;

pub use heap_file::{read_heap, write_heap};
pub use parse::{ParseError, TEXT_LIMIT, parse, parse_with_lines};
pub use print::{print, write_instruction};
pub use program::{
    CostLimit, END, HEAP_LIMIT, Instruction, Interpolation, LAST_CALL, Label, NetworkCall, NetworkParameter, Program,
    Symbol, SyncMode, Test, can_be_this,
};
pub use serialized::{SERIALIZED_LIMIT, read_serialized};
pub use source_map::{Position, SourceMap};
pub use testing::{TEST_EXTERNS, find_extern};
pub use value::Value;
pub use variables::{Stored, Variables};
pub use verify::{Fault, verify};
