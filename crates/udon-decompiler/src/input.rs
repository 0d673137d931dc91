//! Finds the program in assembly text, in a program asset, or in a serialized program.

use base64::Engine;
use scenewright_files::{Code, Error, Result};
use scenewright_udon_asm::{Instruction, ParseError, Program, parse_with_lines, read_heap, read_serialized};
use scenewright_yaml::{File, Guid};

const COMPILE_AGAIN: &str = "Compile the program again in Unity, or restore the file.";

/// The files that hold the initial values which a program's text lacks.
#[derive(Default)]
pub struct Companions {
    /// The `.heap.json` beside assembly text.
    pub heap: Option<Vec<u8>>,
    /// A program asset's file in `Assets/SerializedUdonPrograms`.
    pub serialized: Option<Vec<u8>>,
}

pub(crate) struct Loaded {
    pub program: Program,
    /// Whether a `null` in the heap is the real initial value. Compilers leave values out of their text.
    pub has_values: bool,
}

fn serialized(file: &str, bytes: &[u8]) -> Result<Loaded> {
    let damaged = |problem| {
        Error::new(Code::Unreadable, format!("The serialized program in {file} {problem}.")).next_step(COMPILE_AGAIN)
    };
    Ok(Loaded { program: read_serialized(bytes).map_err(damaged)?, has_values: true })
}

/// Also refuses an operand that points at nothing.
fn parse(text: &str) -> std::result::Result<Program, ParseError> {
    let (program, lines) = parse_with_lines(text)?;
    let (starts, size): (Vec<u32>, _) = (program.instructions().map(|(at, _)| at).collect(), program.code_size());
    for (instruction, line) in program.code.iter().zip(lines) {
        let message = match *instruction {
            Instruction::Push(slot) | Instruction::JumpIndirect(slot) | Instruction::Extern(slot)
                if slot as usize >= program.heap.len() =>
            {
                format!("slot {slot} is outside the heap")
            }
            Instruction::Jump(to) | Instruction::JumpIfFalse(to) if to < size && starts.binary_search(&to).is_err() => {
                format!("the jump to 0x{to:08X} lands inside an instruction")
            }
            _ => continue,
        };
        return Err(ParseError { line, message });
    }
    Ok(program)
}

/// `place` names the text in a message.
fn assembly(file: &str, place: &str, text: &str) -> Result<Loaded> {
    let program = parse(text).map_err(|error| {
        let refusal = Error::new(Code::Syntax, format!("Line {} of {place}: {}", error.line, error.message));
        refusal.next_step("Pass Udon assembly, a program asset or a serialized program.").at(
            file,
            (file == place).then_some(error.line as usize),
            None,
        )
    })?;
    Ok(Loaded { program, has_values: false })
}

fn asset(file: &str, text: &str) -> Result<Loaded> {
    let yaml = File::parse(text).map_err(|error| Error::yaml(file, &error))?;
    let field = |key: &str| {
        yaml.documents().find_map(|document| document.get(key)?.text()).filter(|text| !text.trim().is_empty())
    };
    let garbled =
        |key: &str| Error::new(Code::Unreadable, format!("`{key}` in {file} is damaged.")).next_step(COMPILE_AGAIN);
    let mut loaded = if let Some(hex) = field("serializedProgramCompressedBytes") {
        let bytes = (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok());
        serialized(
            file,
            &bytes.collect::<Option<Vec<u8>>>().ok_or_else(|| garbled("serializedProgramCompressedBytes"))?,
        )?
    } else if let Some(text) = field("serializedProgramBytesString") {
        let bytes = base64::engine::general_purpose::STANDARD.decode(text.as_bytes());
        serialized(file, &bytes.map_err(|_| garbled("serializedProgramBytesString"))?)?
    } else if let Some(text) = field("udonAssembly") {
        assembly(file, &format!("`udonAssembly` in {file}"), &text)?
    } else if let Some((text, heap)) = field("assembly").zip(field("heap")) {
        let Loaded { mut program, .. } = assembly(file, &format!("`assembly` in {file}"), &text)?;
        read_heap(&mut program, &heap).map_err(|_| garbled("heap"))?;
        Loaded { program, has_values: true }
    } else {
        return Err(Error::not_found(format!("{file} holds no compiled Udon program.")).next_step(
            "Pass the program's file in Assets/SerializedUdonPrograms, which Unity writes when it compiles.",
        ));
    };
    if loaded.program.name.is_empty() {
        // The SDK names a serialized program after a GUID.
        let name = field("m_Name").filter(|name| Guid::parse(name).is_none());
        loaded.program.name = name.map(|name| name.replace('.', "_")).unwrap_or_default();
    }
    Ok(loaded)
}

fn from_bytes(file: &str, bytes: &[u8]) -> Result<Loaded> {
    // Gzip, or the start of Odin's root node.
    if bytes.starts_with(&[0x1f, 0x8b]) || bytes.starts_with(&[0x02, 0x2f]) {
        return serialized(file, bytes);
    }
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        let binary = Error::new(Code::Unreadable, format!("{file} is binary, and no serialized Udon program."));
        return Err(binary.next_step("For an asset, set Asset Serialization to Force Text in Unity's editor settings."));
    }
    if text.starts_with("%YAML") { asset(file, &text) } else { assembly(file, file, &text) }
}

/// Also takes the initial values from where a compiler put them.
pub(crate) fn load(file: &str, bytes: &[u8], companions: &Companions) -> Result<Loaded> {
    let mut loaded = match from_bytes(file, bytes) {
        Ok(loaded) if loaded.has_values => return Ok(loaded),
        Err(error) if error.code != Code::NotFound => return Err(error),
        own => companions.serialized.as_ref().and_then(|bytes| from_bytes(file, bytes).ok()).map_or(own, Ok)?,
    };
    if let Some(heap) = companions.heap.as_ref().filter(|_| !loaded.has_values) {
        read_heap(&mut loaded.program, &encoding_rs::UTF_8.decode(heap).0).map_err(|problem| {
            let unfit =
                Error::new(Code::Unreadable, format!("The .heap.json beside {file} does not fit it: {problem}."));
            unfit.next_step("Build the program again, or move that file away.")
        })?;
        loaded.has_values = true;
    }
    Ok(loaded)
}
