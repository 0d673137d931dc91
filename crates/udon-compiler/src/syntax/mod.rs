//! The syntax tree, and a recursive-descent parser that builds it.
//!
//! The parser reads more C# than the compiler supports, so that the binder can name what it refuses, and so that
//! editor scripts beside the behaviours do no harm.

mod conditions;
mod declarations;
mod events;
mod expressions;
mod members;
mod parser;
mod patterns;
mod primary;
mod records;
mod statements;
mod tokens;
mod tree;
mod types;

pub(crate) use conditions::Conditions;
pub(crate) use parser::parse;
pub(crate) use records::IMPLICIT_CONSTRUCTOR;
pub use tree::*;
