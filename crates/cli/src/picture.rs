//! `picture`, and the file that a picture is saved in.

use std::fs;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use clap::{Args, Subcommand};
use scenewright_engine::{Code, Error, Files, Reply, Result};
use scenewright_plan::{Environment, imported_folder};
use serde_json::{Value as Json, json};

use crate::commands::{Commands, worded};
use crate::progress;
use crate::words::{footer, list, text};

/// The tool and the op.
pub const OPERATION: (&str, &str) = ("unity_look", "picture");
/// The text names this many objects; `--json` has more.
const LISTED: usize = 15;

#[derive(Subcommand)]
pub enum Command {
    /// Draw a layout sketch of a scene, prefab or model, or before and after a plan
    Picture(Picture),
}

#[derive(Args)]
pub struct Picture {
    /// A scene, a prefab or a model [default with --plan: the first that the plan changes]
    #[arg(required_unless_present = "plan")]
    file: Option<String>,
    /// Where to write the PNG [default: the folder `pictures` of Scenewright's home]
    #[arg(long, short, value_name = "PNG")]
    out: Option<PathBuf>,
    /// [default: three-quarter for 3D, front for 2D, and ui if that is all there is]
    #[arg(long, ignore_case = true, value_parser = views())]
    view: Option<String>,
    /// Frame this object: a path such as /Level/Coin, or an id from `tree`
    #[arg(long, allow_hyphen_values = true)]
    object: Option<String>,
    /// Draw nothing but that object
    #[arg(long, requires = "object")]
    alone: bool,
    /// Look through this object's camera
    #[arg(long, value_name = "OBJECT", allow_hyphen_values = true)]
    camera: Option<String>,
    /// In pixels, from 128 to 2048 [default: 1024, or 1400 with --plan]
    #[arg(long)]
    width: Option<usize>,
    /// In pixels, from 128 to 2048 [default: by what is drawn]
    #[arg(long)]
    height: Option<usize>,
    /// The game's resolution, for canvases and cameras [default: 1920x1080]
    #[arg(long, value_name = "WxH", value_parser = resolution)]
    screen: Option<[u32; 2]>,
    /// Leave out names, axes and coordinates
    #[arg(long)]
    no_labels: bool,
    /// Draw before and after a waiting plan [default: the newest made on the command line]
    #[arg(long, value_name = "PLAN_ID")]
    plan: Option<Option<String>>,
}

fn views() -> Vec<clap::builder::PossibleValue> {
    let three_quarter = clap::builder::PossibleValue::new("three-quarter").alias("three_quarter");
    [three_quarter].into_iter().chain(["top", "front", "back", "side", "camera", "ui"].map(Into::into)).collect()
}

fn resolution(typed: &str) -> Result<[u32; 2], &'static str> {
    let sides = typed.split_once(['x', 'X', '×', ',']);
    let sides = sides.and_then(|(width, height)| Some([width.trim().parse().ok()?, height.trim().parse().ok()?]));
    sides.ok_or("write it like 1920x1080")
}

pub fn run(commands: &Commands, Command::Picture(picture): Command) -> Result<Reply> {
    let Picture { mut file, out, view, object, alone, camera, width, height, screen, no_labels, mut plan } = picture;
    // In `--plan FILE`, the file stands where an id would. An id has no dot.
    if let Some(id) = plan.as_mut().filter(|_| file.is_none()) {
        file = id.take_if(|id| id.contains('.'));
    }
    let args = json!({
        "file": file.map(|file| commands.asset(&file)).transpose()?,
        "view": view.map(|view| view.to_lowercase().replace('-', "_")),
        "object": object, "alone": alone, "camera": camera,
        "width": width, "height": height, "screen": screen, "labels": !no_labels,
    });
    let reply = match plan {
        Some(id) => progress::shown(|progress| commands.session()?.picture_plan(id.as_deref(), args, progress))?.into(),
        None => commands.run(OPERATION.0, OPERATION.1, args)?,
    };
    Ok(worded(saved(commands, reply, out)?, words))
}

/// Writes the reply's picture, and names the file as `out`.
pub fn saved(commands: &Commands, mut reply: Reply, out: Option<PathBuf>) -> Result<Reply> {
    let Some(image) = reply.images.pop() else { return Ok(reply) };
    let stem = Path::new(reply.json["file"].as_str().unwrap_or("game")).file_stem().unwrap_or_default();
    let endings: &[&str] = if image.mime_type == "image/jpeg" { &["jpg", "jpeg"] } else { &["png"] };
    let name =
        format!("{}{}.{}", stem.display(), if reply.json["plan_id"].is_null() { "" } else { ".plan" }, endings[0]);
    let path = match out {
        Some(folder) if folder.is_dir() => folder.join(name),
        Some(path) => path,
        None => {
            let no_home = || Error::new(Code::Io, "This user has no folder for pictures.").next_step("Give --out.");
            Environment::default_home().ok_or_else(no_home)?.join("pictures").join(name)
        }
    };
    let failed = |error| Error::io(format!("write {}", path.display()), &error).next_step("Give another --out.");
    let path = std::path::absolute(&path).map_err(failed)?;
    check(&Files::find_root(&commands.start)?, &path, endings)?;
    let bytes = BASE64_STANDARD.decode(image.data).map_err(|error| failed(std::io::Error::other(error)))?;
    path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, bytes)).map_err(failed)?;
    reply.json["out"] = json!(path.to_string_lossy());
    Ok(reply)
}

/// Only a plan writes what Unity imports, since only a plan can be undone.
fn check(root: &Path, path: &Path, endings: &[&str]) -> Result<()> {
    let refuse = |code, cause: &str| {
        let next_step = format!("Give --out a name that ends in .{}, outside Assets and Packages.", endings[0]);
        Err(Error::new(code, format!("The picture was not written: {} {cause}.", path.display())).next_step(next_step))
    };
    if !path.extension().is_some_and(|extension| endings.iter().any(|it| extension.eq_ignore_ascii_case(it))) {
        return refuse(Code::Invalid, &format!("does not end in .{}", endings[0]));
    }
    match imported_folder(root, path) {
        Some(folder) => refuse(Code::Forbidden, &format!("is in the project's {folder}")),
        None if path.with_added_extension("meta").exists() => refuse(Code::Forbidden, "is an asset, with a .meta file"),
        None => Ok(()),
    }
}

fn words(answer: &Json) -> String {
    let [out, file, width, height] = ["out", "file", "width", "height"].map(|key| text(&answer[key]));
    let view = answer
        .get("camera")
        .map_or_else(|| text(&answer["view"]).replace('_', "-") + " view", |path| format!("through {}", text(path)));
    let plan = answer.get("plan_id").map(|id| format!(", before and after plan {}", text(id))).unwrap_or_default();
    let mut lines = vec![format!("Wrote {out}"), format!("{file}{plan}: {view}, {width} x {height} pixels.")];
    lines.push(text(&answer["note"]));
    let objects = list(&answer["objects"]).iter().map(|row| (format!("{}, {}", row["at"][0], row["at"][1]), row));
    let changes = list(&answer["changes"]).iter().map(|row| (text(&row["change"]), row));
    let rows: Vec<_> = objects.chain(changes).take(LISTED).collect();
    lines.extend(rows.iter().map(|(lead, row)| format!("  {lead:10}  {}", text(&row["path"]))));
    match answer["total"].as_u64().unwrap_or_default().saturating_sub(rows.len() as u64) {
        0 if rows.is_empty() && !plan.is_empty() => lines.push("The plan changes no object of this file.".to_owned()),
        0 => {}
        more => lines.push(format!("  and {more} more")),
    }
    lines.extend(list(&answer["other_files"]).iter().map(|other| format!("The plan also changes {}", text(other))));
    lines.join("\n") + &footer(answer)
}
