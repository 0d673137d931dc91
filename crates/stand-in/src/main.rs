//! `stand-in game|editor SOURCE...` compiles one and prints its path, for tests that are not written in Rust.

use std::process::ExitCode;

use scenewright_stand_in::Build;

fn main() -> ExitCode {
    let mut arguments = std::env::args_os().skip(1);
    let build = match arguments.next() {
        Some(kind) if kind == "game" => Build::game(arguments),
        Some(kind) if kind == "editor" => Build::editor(arguments),
        _ => {
            eprintln!("Usage: stand-in game|editor SOURCE...");
            return ExitCode::from(2);
        }
    };
    println!("{}", build.compile().path().display());
    ExitCode::SUCCESS
}
