//! The text of each piece, as it is sent.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use scenewright_files::{Code, Error, Result};

/// The editor refuses longer code.
const MAX_CODE: usize = 50_000;

/// Where `shared/data.cs` takes its rows.
const NO_DATA: &str = "var data = \"\";";

const SHARED: [(&str, &str); 7] = [
    ("assets", include_str!("csharp/shared/assets.cs")),
    ("data", include_str!("csharp/shared/data.cs")),
    ("ids", include_str!("csharp/shared/ids.cs")),
    ("obstacles", include_str!("csharp/shared/obstacles.cs")),
    ("properties", include_str!("csharp/shared/properties.cs")),
    ("scenes", include_str!("csharp/shared/scenes.cs")),
    ("stage", include_str!("csharp/shared/stage.cs")),
];

pub(crate) type Row = Vec<String>;

/// A method's body in C# 6. A line `// with NAME` stands for `shared/NAME.cs`.
#[derive(Clone, Copy)]
pub struct Piece {
    pub name: &'static str,
    text: &'static str,
}

macro_rules! pieces {
    ($($constant:ident: $name:literal,)*) => {
        impl Piece {
            $(pub(crate) const $constant: Self = Self { name: $name, text: include_str!(concat!("csharp/", $name, ".cs")) };)*
            pub const ALL: &[Self] = &[$(Self::$constant),*];
        }
    };
}

pieces! {
    CHECK_IMPORT: "check_import",
    CLOSE: "close",
    COPY_UNSAVED_SCENES: "copy_unsaved_scenes",
    PULSE: "pulse",
    REOPEN: "reopen",
    SAVE: "save",
    SELECT: "select",
    SELECTION: "selection",
    SET_SETTINGS: "set_settings",
    UNSAVED_ASSETS: "unsaved_assets",
    WHAT_IS_OPEN: "what_is_open",
}

impl Piece {
    /// With no data. The same bytes each time, whatever line ends the checkout has.
    pub fn code(self) -> String {
        let shared = |line: &str| SHARED.iter().find(|(name, _)| line.strip_prefix("// with ") == Some(name));
        let parts = self.text.lines().map(|line| shared(line).map_or(line, |(_, text)| text));
        parts.flat_map(str::lines).map(str::trim_start).collect::<Vec<_>>().join("\n")
    }

    /// The data of as few calls as hold `rows`, in order, each with `head` before its share. None for no rows.
    pub(crate) fn calls(self, head: &[&str], rows: &[Row]) -> Result<Vec<String>> {
        let (code, head) = (self.code(), encode(head));
        let room = MAX_CODE.saturating_sub(code.len() + head.len());
        let mut shares: Vec<String> = Vec::new();
        for row in rows {
            let row = format!(";{}", encode(row));
            if row.len() > room {
                let message = format!("A name or a path is too long to send to the editor ({}).", self.name);
                return Err(Error::new(Code::Limit, message).next_step("Shorten it, or close Unity and try again."));
            }
            match shares.last_mut() {
                Some(share) if share.len() + row.len() <= room => share.push_str(&row),
                _ => shares.push(row),
            }
        }
        Ok(shares.iter().map(|share| format!("{head}{share}")).collect())
    }

    pub(crate) fn code_with(self, data: &str) -> String {
        self.code().replacen(NO_DATA, &format!("var data = \"{data}\";"), 1)
    }

    /// `unity/Editor/Pieces.cs`, which has each piece as a local function beside what they share.
    pub fn package_source() -> String {
        let indented = |text: &str, depth: usize| -> String {
            let kept =
                text.lines().filter(|line| !line.starts_with("// with ") && !line.starts_with("// Scenewright: "));
            let kept = kept.filter(|line| *line != NO_DATA);
            kept.map(|line| if line.is_empty() { "\n".into() } else { format!("{:depth$}{line}\n", "") }).collect()
        };
        let shared: String = SHARED.iter().map(|(_, text)| indented(text, 12)).collect();
        let (mut cases, mut functions) = (String::new(), String::new());
        for Self { name, text } in Self::ALL {
            cases += &format!("                case \"{name}\": return {name}_piece();\n");
            functions +=
                &format!("\n            object {name}_piece()\n            {{\n{}            }}\n", indented(text, 16));
        }
        let frame = include_str!("csharp/frame.txt").replace("\r\n", "\n");
        frame.replace("$shared\n", &shared).replace("$cases\n", &cases).replace("$functions\n", &functions)
    }
}

/// Base64 can neither end the string, nor spell what the editor's safety check looks for.
fn encode(fields: &[impl AsRef<str>]) -> String {
    fields.iter().map(|field| STANDARD.encode(field.as_ref())).collect::<Vec<_>>().join(",")
}
