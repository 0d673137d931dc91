//! `udon attach`

use std::sync::Arc;

use scenewright_classes::{Class, Type, short_name};
use scenewright_files::{AssetPath, Code, Error, Result};
use scenewright_ops::{Effect, Evidence, Info, Operation, ReadBack, Step};
use scenewright_project::{Added, ObjectFile, ObjectId, Project};
use scenewright_scripts::{Assembly, UnresolvedType};
use scenewright_udon_api::{Api, TypeRef};
use scenewright_udon_asm::{Program, Stored, SyncMode, Value as Plain};
use scenewright_yaml::Value;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::attached::describe;
use super::behaviour::{self, Behaviour, PROGRAM, SYNC_METHOD, SyncMethod};
use super::field_values::{Declared, Reader};
use super::program_asset;
use crate::build::expect_compiled;
use crate::{Job, Place, Sources, TOOL};

/// The SDK reads a null variable of these types as the behaviour's own object.
const NULL_MEANS_SELF: [&str; 3] = ["UnityEngineGameObject", "UnityEngineTransform", "VRCUdonUdonBehaviour"];

/// Compiles a behaviour, keeps it in a program asset, and puts an UdonBehaviour that runs it on an object. If the
/// object has one already, it sets that one's fields and leaves the rest. The project needs the Worlds SDK and
/// Scenewright's Unity package, which builds the program again when its source changes.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Attach {
    /// The behaviour's C# file.
    script: String,
    /// Its class, if the file has several behaviours.
    class: Option<String>,
    /// A scene or a prefab.
    file: String,
    /// A path such as `/Level/Door`, or an id. An UdonBehaviour's id picks one of several.
    object: String,
    /// Inspector fields, as in `unity_object set`. `{"object": path}` also gives another behaviour.
    #[serde(default)]
    values: Map<String, Json>,
    /// What a player sees when pointing at it.
    interact_text: Option<String>,
    /// Add one more, although the object runs this program already.
    #[serde(default)]
    another: bool,
    /// The program asset. Default: the one that the class has, or else `CLASS.Udon.asset` beside the script.
    program: Option<String>,
    /// A folder of API tables, in place of the project's SDK.
    externs: Option<String>,
}

impl Operation for Attach {
    const INFO: Info = Info {
        tool: TOOL,
        op: "attach",
        summary: "Put a behaviour on an object, and set its fields",
        example: r#"{"script": "Assets/Door.cs", "file": "Assets/World.unity", "object": "/Door", "values": {"speed": 2}}"#,
        effect: Effect::Edit,
        evidence: Evidence::StandIn,
        upstream: &[],
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let (script, file) = (step.project.files().existing(&self.script)?, step.project.objects_at(&self.file)?);
        file.expect_hierarchy()?;
        let (path, target) = (file.path().clone(), file.find(&self.object)?);
        let owner = file.owner(target).unwrap_or(target);
        program_asset::expect_package(step.project.files())?;
        let sources = Sources { paths: vec![script.to_string()], externs: self.externs.clone(), ..Sources::default() };
        let job = sources.job(&Place::of(step))?;
        let program = compiled(&job, &script, self.class.as_deref())?;
        let present = Behaviour::all_on(step.project, &file, owner)?;
        let (place, name) = (file.path_of(owner), short_name(&program.name));
        // The scene is edited in place only if nothing else holds it.
        drop(file);

        let (asset, reference) = program_asset::save(step, &script, &program, self.program.as_deref())?;
        let existing = self.existing(&present, &asset, (target != owner).then_some(target), &place)?;
        let others: Vec<_> = present.iter().filter(|other| Some(other.id) != existing.map(|it| it.id)).collect();
        let method = sync_method(&program, existing, &others, &place)?;
        let id = step.project.edit(&path, |editor| {
            let added = || editor.add_component(owner, &Arc::new(behaviour::class()), &mut Added::default());
            let id = existing.map(|it| it.id).map_or_else(added, Ok)?;
            editor.adjust(id, |body| {
                body.set(PROGRAM, reference);
                body.set(SYNC_METHOD, method as i64);
                self.interact_text.iter().for_each(|text| body.set("interactText", text.as_str()));
            })?;
            Ok(id)
        })?;
        step.does(match existing {
            Some(_) => format!("In {path}, keep {name} on {place}, and compile {asset} again."),
            None => format!("In {path}, add an UdonBehaviour that runs {name} to {place}. Its sync is {method:?}."),
        });
        self.interact_text.iter().for_each(|text| step.does(format!("Set its interaction text to {text:?}.")));
        self.set_fields(step, (&path, id), &program, job.database.api())?;
        if existing.is_none() {
            warn_of_udonsharp(step, &script, &others, &program.name);
        }
        step.checked("The program compiles, and passes Scenewright's verifier. It has not run in Unity or VRChat.");
        let args = |object: String| json!({"file": path, "object": object});
        let read_back = ReadBack::new(format!("{name} on {place}"), TOOL, "attached", args(owner.to_string()));
        step.reads_back(read_back.or_with(args(place)).pointer("/behaviours"));
        let file = step.project.objects(&path)?;
        describe(step.project, &file, owner, &Behaviour::read(step.project, &file, id)?)
    }
}

impl Attach {
    fn existing<'b>(
        &self,
        present: &'b [Behaviour],
        asset: &AssetPath,
        named: Option<ObjectId>,
        place: &str,
    ) -> Result<Option<&'b Behaviour>> {
        let is_meant = |it: &&Behaviour| it.program.as_ref() == Some(asset) && named.is_none_or(|id| id == it.id);
        match present.iter().filter(is_meant).collect::<Vec<_>>()[..] {
            _ if self.another => Ok(None),
            [] if named.is_some() => {
                Err(Error::invalid(format!("{} is a component that does not run {asset}.", self.object))
                    .next_step("Name the object, to add one that does."))
            }
            [] => Ok(None),
            [only] => Ok(Some(only)),
            ref several => Err(Error::new(Code::Ambiguous, format!("{place} runs {asset} more than once."))
                .accepted(several.iter().map(|it| it.id.to_string()))
                .next_step("Give one's id as `object`.")),
        }
    }

    fn set_fields(&self, step: &mut Step<'_>, at: (&AssetPath, ObjectId), program: &Program, api: &Api) -> Result<()> {
        let ((path, id), project) = (at, &*step.project);
        let file: Arc<ObjectFile> = project.objects(path)?;
        let behaviour = Behaviour::read(project, &file, id)?;
        let table = behaviour.table()?;
        let mut variables = behaviour.variables(&table)?;
        let class = project.scripts().class_named(project.files(), &program.name)?;
        let (objects, warnings) = (behaviour.objects(), Vec::new());
        let mut reader = Reader { project, file: &file, behaviour: id, api, objects, warnings };
        let fields = || program.heap.iter().filter(|symbol| symbol.exported);
        let mut lines = Vec::new();
        for (typed, json) in &self.values {
            let backing = format!("_{typed}_k__BackingField");
            let field = fields().find(|field| field.name == *typed || field.name == backing).ok_or_else(|| {
                Error::not_found(format!("{} has no Inspector field `{typed:.80}`.", program.name))
                    .closest(typed, fields().map(|field| field.name.clone()))
                    .next_step("A field must be public, or have [SerializeField].")
            })?;
            let ty = api.udon_type(&field.ty).map_or(TypeRef::VOID, |known| known.ty.clone());
            let script_type = class.as_deref().map(|class| script_type(project, class, typed)).transpose()?.flatten();
            let holds_behaviours = ["VRCUdonUdonBehaviour", "UnityEngineComponentArray"].contains(&&*field.ty);
            let declared = match &script_type {
                Some(Type::Enum(members)) if field.ty.starts_with("System") => Declared::Enum(members),
                Some(Type::Reference(class)) if holds_behaviours && !class.starts_with("UnityEngine.") => {
                    let is_any =
                        ["UdonBehaviour", "UdonSharpBehaviour", "TsukimiBehaviour"].contains(&short_name(class));
                    Declared::Behaviour(Some(class.as_str()).filter(|_| !is_any))
                }
                _ => Declared::Plain,
            };
            match reader.read(typed, &ty, declared, json)? {
                Stored::Plain(Plain::Null) if NULL_MEANS_SELF.contains(&&*field.ty) => variables.remove(&field.name),
                value => variables.set(&field.name, &reader.dotnet_name(&ty), &value),
            }
            lines.push(format!("Set {typed} to {json}."));
        }
        let (store, warnings) = (behaviour.store(variables, &reader.objects)?, reader.warnings);
        drop(file);
        step.project.edit(path, |editor| editor.adjust(id, |body: &mut Value| store(body)))?;
        lines.into_iter().for_each(|line| step.does(line));
        warnings.into_iter().for_each(|warning| step.warns(warning));
        Ok(())
    }
}

fn compiled(job: &Job, script: &AssetPath, class: Option<&str>) -> Result<Program> {
    let compilation = job.compile();
    expect_compiled(&compilation.diagnostics)?;
    let names: Vec<_> = compilation.behaviours.iter().map(|behaviour| behaviour.name.clone()).collect();
    let wanted = class.unwrap_or(script.stem());
    let is_wanted = |name: &str| name == wanted || short_name(name) == wanted || (class.is_none() && names.len() == 1);
    let found = compilation.behaviours.into_iter().find(|behaviour| is_wanted(&behaviour.name));
    found.and_then(|behaviour| Some(behaviour.output?.program)).ok_or_else(|| {
        Error::not_found(format!("{script} has no behaviour {wanted:.80} that can be put on an object."))
            .accepted(names)
            .next_step(
                "Give `class` one that derives from UdonSharpBehaviour or TsukimiBehaviour, and is not abstract.",
            )
    })
}

/// Of the field, or of its items.
fn script_type(project: &Project, class: &Class, name: &str) -> Result<Option<Type>> {
    let backing = format!("<{name}>k__BackingField");
    let field = class.fields.iter().find(|field| field.name == name || field.name == backing);
    let ty = field.map(|field| if let Type::List(item) = &field.ty { &**item } else { &field.ty });
    if ty.is_some_and(|ty| *ty != Type::Unknown) {
        return Ok(ty.cloned());
    }
    let unresolved = project.scripts().unresolved_type(project.files(), &class.full_name, name)?;
    Ok(unresolved.map(|(UnresolvedType::Declared(class) | UnresolvedType::Absent(class))| Type::Reference(class)))
}

/// All that sync on one object share a method.
fn sync_method(program: &Program, own: Option<&Behaviour>, others: &[&Behaviour], place: &str) -> Result<SyncMethod> {
    let shared = others.iter().map(|other| other.sync_method()).find(|method| *method != SyncMethod::None);
    let so_far = shared.or(own.map(Behaviour::sync_method)).filter(|method| *method != SyncMethod::None);
    let method = match program.sync_mode {
        SyncMode::None => return Ok(SyncMethod::None),
        SyncMode::Manual => SyncMethod::Manual,
        SyncMode::Continuous => SyncMethod::Continuous,
        SyncMode::NoVariableSync => so_far.unwrap_or(SyncMethod::Manual),
        SyncMode::Any => so_far.unwrap_or(SyncMethod::Continuous),
    };
    match shared.filter(|shared| *shared != method) {
        None => Ok(method),
        Some(shared) => Err(Error::invalid(format!(
            "{} syncs in {method:?} mode, and another UdonBehaviour on {place} in {shared:?}. VRChat allows one mode on an object.",
            program.name
        ))
        .next_step("Put it on a child object, or give both the same [UdonBehaviourSyncMode].")),
    }
}

fn warn_of_udonsharp(step: &mut Step<'_>, script: &AssetPath, others: &[&Behaviour], class: &str) {
    if others.iter().any(|other| other.class().is_some_and(|other| short_name(other) == short_name(class))) {
        step.warns(format!("The object runs {class} already, so both will run."));
    }
    if Assembly::of(step.project.files(), script).is_ok_and(|assembly| assembly.path.is_none()) {
        step.warns(format!(
            "UdonSharp reads {script} too, and stops at C# newer than its own. If you use that, give the script's folder \
             an assembly definition."
        ));
    }
}
