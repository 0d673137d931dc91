//! Clippy for Windows, from another system.

use anyhow::{Context, Result};

use crate::conda;
use crate::process::{cargo, command, read, run};

const TARGET: &str = "x86_64-pc-windows-msvc";
const COMPILER: &str = "x86_64-w64-mingw32-gcc";

pub fn lint() -> Result<()> {
    let archiver = read(command(COMPILER).arg("-print-prog-name=ar"))
        .context("this needs mingw-w64 for the C libraries; on Debian, install gcc-mingw-w64-x86-64-win32")?;
    let version = read(command("rustc").arg("--version"))?;
    let version = version.split(' ').nth(1).context("rustc gave no version")?;
    let name = format!("windows-std-{version}");
    let sysroot = conda::prefix(&name);
    if !sysroot.join("lib/rustlib").join(TARGET).is_dir() {
        conda::install(&name, &format!("rust-std-{TARGET}={version}")).context("this needs micromamba on the PATH")?;
    }
    // For this target, `cc` gives Microsoft's arguments to an archiver of any other name.
    let renamed = sysroot.join("llvm-ar");
    std::fs::copy(archiver.trim(), &renamed)?;
    let flags = serde_json::json!(["--sysroot", sysroot]);
    let mut clippy =
        cargo(&format!("clippy --workspace --all-targets --features xtask/bench --target {TARGET} --config"));
    clippy.arg(format!("target.{TARGET}.rustflags={flags}")).args(["--", "-D", "warnings"]);
    // Build scripts insist on compiling their C. Nothing is linked, so any compiler for Windows will do.
    clippy.env(format!("AR_{TARGET}"), renamed).envs([
        (format!("CC_{TARGET}"), COMPILER),
        (format!("CFLAGS_{TARGET}"), "-O0 -w"),
        // BLAKE3 would call Microsoft's assembler.
        ("CARGO_FEATURE_PURE".to_owned(), "1"),
    ]);
    run(&mut clippy)
}
