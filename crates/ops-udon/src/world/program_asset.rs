//! The asset from which our Unity package makes a program for the SDK.

use scenewright_classes::{Field, Type, short_name};
use scenewright_files::{AssetPath, Code, Error, Files, Result};
use scenewright_ops::{ReadBack, Step};
use scenewright_project::ObjectId;
use scenewright_udon_asm::{Program, print, write_heap};
use scenewright_yaml::{Guid, Reference, Value};
use serde_json::{Map, json};
use unicode_general_category::get_general_category;

use super::{described, guid, script};

/// Of `unity/Udon/Editor/ScenewrightProgram.cs`.
const CLASS_GUID: &str = "8f0c5f2d6b7e4c19a3d41e6b90c27a55";
const VERSION: i64 = 1;
const MAIN_OBJECT: i64 = 11_400_000;

/// What a program asset of any compiler was made from.
pub(super) struct Source {
    pub is_ours: bool,
    pub script: Option<AssetPath>,
    /// The full name, where the asset holds it, and else that of the script's file.
    pub class: Option<String>,
    version: i64,
}

impl Source {
    pub fn of(files: &Files, asset: &AssetPath) -> Result<Self> {
        let body = match asset.extension().as_str() {
            "asset" => files.read_yaml(asset)?.documents().next().map(|document| document.body().to_value()),
            _ => None,
        };
        let field = |key: &str| body.as_ref()?.get(key);
        let is_ours = field("m_Script").and_then(Value::reference) == Some(script(guid(CLASS_GUID)));
        let script = field(if is_ours { "script" } else { "sourceCsScript" }).and_then(|it| it.reference()?.guid);
        let script = script.map(|guid| files.path_of(guid)).transpose()?.flatten();
        let class = field("className").and_then(Value::text).filter(|_| is_ours);
        let class = class.or(script.as_ref().map(AssetPath::stem)).map(str::to_owned);
        Ok(Self { is_ours, script, class, version: field("version").and_then(Value::integer).unwrap_or(VERSION) })
    }
}

pub(super) fn expect_package(files: &Files) -> Result<()> {
    files.path_of(guid(CLASS_GUID))?.map(drop).ok_or_else(|| {
        Error::not_found("Scenewright's Unity package is not in this project, and Unity needs it to load the program.")
            .next_step("Ask the user to run `scenewright setup --unity-package`.")
    })
}

/// Makes the class's asset or brings it up to date.
pub(super) fn save(
    step: &mut Step<'_>,
    source: &AssetPath,
    program: &Program,
    named: Option<&str>,
) -> Result<(AssetPath, Reference)> {
    expect_assemblable(program)?;
    let files = step.project.files();
    let source_guid = guid_of(files, source)?;
    let (mut ours, mut theirs) = (None, None);
    for asset in files.referrers(source_guid)?.into_iter().filter(|path| path.extension() == "asset") {
        match Source::of(files, &asset) {
            Ok(found) if found.script.as_ref() != Some(source) => {}
            Ok(found) if !found.is_ours => theirs = Some(asset),
            Ok(found) if found.class.as_ref() == Some(&program.name) => _ = ours.get_or_insert(asset),
            _ => {}
        }
    }
    let beside = || format!("{}/{}.Udon.asset", source.parent().unwrap_or(source.clone()), short_name(&program.name));
    let path = match (named, ours) {
        (Some(typed), _) => files.writable(typed)?,
        (None, Some(path)) => path,
        (None, None) => files.writable(&beside())?,
    };
    if files.kind(&path)?.is_some() {
        expect_replaceable(files, &path, source, &program.name)?;
    } else {
        create(step, &path)?;
        step.does(format!("Make the program asset {path}."));
        theirs.iter().for_each(|theirs| step.warns(format!("{theirs}, and what runs it, stay UdonSharp's.")));
    }
    let (assembly, heap) = (print(program), write_heap(program));
    let fill = |body: &mut Value| {
        body.set("version", VERSION);
        body.set("script", script(source_guid));
        body.set("className", program.name.as_str());
        body.set("assembly", assembly);
        body.set("heap", heap);
    };
    step.project.edit(&path, |editor| editor.adjust(ObjectId::local(MAIN_OBJECT), fill))?;
    let args = json!({"asset": path, "properties": ["className", "script"]});
    step.reads_back(ReadBack::new(path.as_str(), "unity_asset", "values", args).pointer("/values"));
    let reference = Reference::external(MAIN_OBJECT, guid_of(step.project.files(), &path)?, 2);
    Ok((path, reference))
}

/// The SDK's assembler takes no combining mark in a name, and none of its own words.
fn expect_assemblable(program: &Program) -> Result<()> {
    const WORDS: &str = "null this true false NOP PUSH POP COPY JUMP JUMP_IF_FALSE JUMP_INDIRECT EXTERN ANNOTATION";
    let is_letter = |it: char| {
        it.is_ascii()
            || (it.len_utf16() == 1
                && matches!(get_general_category(it).abbreviation(), "Lu" | "Ll" | "Lt" | "Lm" | "Lo" | "Nd"))
    };
    let mut names = program.heap.iter().map(|it| &it.name).chain(program.labels.iter().map(|it| &it.name));
    names.find(|name| WORDS.split(' ').any(|word| word == *name) || !name.chars().all(is_letter)).map_or(
        Ok(()),
        |name| {
            Err(Error::new(
                Code::Compile,
                format!("The SDK's assembler cannot read the name `{name}` of {}.", program.name),
            )
            .next_step("Rename it. A name must have no combining mark, and be no instruction such as JUMP."))
        },
    )
}

fn create(step: &mut Step<'_>, path: &AssetPath) -> Result<()> {
    if path.extension() != "asset" {
        return Err(Error::invalid(format!("{path} cannot be a program asset.")).next_step("End its name in .asset."));
    }
    let stored = Field::new("serializedUdonProgramAsset", Type::Reference("UnityEngine.Object".to_owned()));
    let class = described(
        "Scenewright.Udon.ScenewrightProgram",
        guid(CLASS_GUID),
        &["ScriptableObject", "Object"],
        vec![stored],
    );
    step.project.create_scriptable_object(path, &class, &Map::new()).map(drop)
}

fn expect_replaceable(files: &Files, path: &AssetPath, script: &AssetPath, class: &str) -> Result<()> {
    let found = Source::of(files, path)?;
    if found.is_ours && found.version > VERSION {
        let message = format!("{path} was written by a later version of Scenewright.");
        return Err(Error::new(Code::Unreadable, message).next_step("Update Scenewright."));
    }
    let is_same = found.script.as_ref() == Some(script) || found.class.as_deref() == Some(class);
    if !found.is_ours || !is_same {
        let message = format!("{path} is there already, and is not Scenewright's program of {class}.");
        return Err(Error::new(Code::AlreadyExists, message).next_step("Give `program` another path."));
    }
    Ok(())
}

fn guid_of(files: &Files, path: &AssetPath) -> Result<Guid> {
    files.guid_of(path)?.ok_or_else(|| {
        Error::new(Code::NeedsEditor, format!("{path} has no .meta file, so nothing can refer to it yet."))
            .next_step("Let Unity import it, or write it with `unity_script create`.")
    })
}
