//! The sizes past which a source is refused.

/// Of one source file.
pub const MAX_SOURCE_BYTES: usize = 8 << 20;

/// Levels of statements, expressions and types inside one another. Each operator of `a + b + c` is a level, and
/// `else if` is none.
pub const MAX_DEPTH: usize = 1000;

/// Classes above a class.
pub const MAX_BASES: usize = 64;

/// Of `int[][]` and deeper.
pub const MAX_ARRAY_RANK: u8 = 32;

/// Of `int[,]` and wider.
pub const MAX_DIMENSIONS: usize = 8;

/// Lambdas and local functions in one member.
pub const MAX_NESTED_FUNCTIONS: usize = 1000;

/// How often the lambdas of one member may be tried against delegate types, to choose overloads.
pub const MAX_LAMBDA_TRIALS: usize = 10_000;

/// UTF-16 units in a string that is joined from constants.
pub const MAX_CONSTANT_LENGTH: usize = 1 << 22;

/// Array items that one program's field initialisers store. An initialiser that would pass it runs in the game.
pub const MAX_STORED_ITEMS: usize = 1 << 18;

/// Copies of one method in one program, for its type arguments and `ref` arguments.
pub const MAX_INSTANCES: usize = 1000;

/// The types that it takes to write one type argument: `List<(int, int)>` takes four.
pub const MAX_TYPE_SIZE: usize = 100;

/// The base classes and interfaces of one type.
pub const MAX_SUPERTYPES: usize = 256;

pub const MAX_TUPLE_ITEMS: usize = 16;

/// Bytes of stack for each compiling thread: enough for [`MAX_DEPTH`] in an unoptimised build. It is only reserved.
pub(crate) const STACK_BYTES: usize = 128 << 20;
