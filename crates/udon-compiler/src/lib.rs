//! Compiles C# behaviours to Udon.
//!
//! `syntax` parses, `symbols` collects what is declared, `bind` gives each body its C# meaning, `behaviour` judges a
//! class as a whole, `lower` turns it into the [`ir`], `optimise` improves that, and `backend` writes the program.

mod backend;
mod behaviour;
mod bind;
mod code_page;
mod diagnostic;
mod driver;
pub mod ir;
mod language;
pub mod limits;
mod lower;
mod near_misses;
mod optimise;
pub mod rules;
mod symbols;
mod syntax;
mod tuples;
mod unrun_tests;

use scenewright_udon_asm::Program;

pub use diagnostic::{Diagnostic, Location, Locator};
pub use driver::compile;
pub use language::{BUILTINS, DIFFERENCES, SUPPORTED, UNSUPPORTED};
pub use rules::{Origin, RULES, Rule, Severity};

/// One C# file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    /// What diagnostics call it.
    pub name: String,
    pub text: String,
    /// Its file was not Unicode, so `text` has only the ASCII right.
    pub has_code_page: bool,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), has_code_page: false }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Whether test methods become entry points. Without it they are judged, and left out.
    pub tests: bool,
    pub source_map: bool,
    /// `-O0`: the program does each operation of the source, as it is written.
    pub unoptimised: bool,
    /// Symbols for `#if`, besides `COMPILER_UDONSHARP` and `UDONSHARP`.
    pub defines: Vec<String>,
    /// Only behaviours in this many of the first sources are compiled. The rest are judged only where those need them.
    pub roots: Option<usize>,
}

#[derive(Debug, Clone, Default)]
pub struct Compilation {
    /// In the order of the sources.
    pub diagnostics: Vec<Diagnostic>,
    /// The classes that are not abstract, in the order of the sources.
    pub behaviours: Vec<Behaviour>,
}

impl Compilation {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

#[derive(Debug, Clone)]
pub struct Behaviour {
    /// The class's full C# name.
    pub name: String,
    /// Of that name.
    pub site: ir::Site,
    /// Its test methods, also when it does not compile or tests were not asked for.
    pub tests: Vec<TestMethod>,
    /// The indexes of the [`Compilation::diagnostics`] that concern it.
    pub diagnostics: Vec<usize>,
    /// `None` when an error lies in the class or in what it uses.
    pub output: Option<Output>,
}

#[derive(Debug, Clone)]
pub struct TestMethod {
    pub name: String,
    pub site: ir::Site,
}

#[derive(Debug, Clone)]
pub struct Output {
    /// As the source has it, before any optimising.
    pub module: ir::Module,
    pub program: Program,
}
