//! A few skills of each kind, so that the protocol's tests do not depend on the real ones.

use std::sync::{Condvar, Mutex};

use scenewright_rest::Catalogue;
use scenewright_skills::{Call, Code, Error, Kind, Module, Result, Skill, skill};
use serde_json::{Value as Json, json};

pub const CATALOGUE: Catalogue = Catalogue {
    families: &[&[Module { name: "GameObject", skills: OBJECTS }, Module { name: "Debug", skills: OTHERS }]],
    left_out: &[&[("gameobject_melt", "Files cannot melt. Use gameobject_delete.")]],
};

const OBJECTS: &[Skill] = &[
    skill("gameobject_create", Kind::Create, "Make an empty object.", "name! x:float=0 parentInstanceId:int=0", create)
        .gives("name instanceId path")
        .tags("spawn"),
    skill("gameobject_rename", Kind::Modify, "Give an object another name.", "instanceId:int! newName!", rename)
        .gives("renamed"),
    skill("gameobject_delete", Kind::Delete, "Delete an object.", "name instanceId:int=0", delete).gives("deleted"),
    skill("gameobject_list", Kind::Query, "The names of all objects.", "", list).gives("names"),
];

const OTHERS: &[Skill] = &[
    skill("material_create", Kind::Create, "Make a material, and then do more.", "path! fails:bool=false", material)
        .on_assets(),
    skill("script_touch", Kind::Modify, "Would reload.", "", |_| Ok(json!({}))).reloads(),
    skill("debug_busy", Kind::Execute, "Meets a busy editor.", "", |_| {
        Err(Error::new(Code::EditorBusy, "It compiles."))
    }),
    skill("console_clear", Kind::Execute, "Sends a command.", "", |call| {
        call.op("unity_editor", "clear_console", json!({}))
    })
    .in_editor(),
    skill("debug_panic", Kind::Execute, "Has a bug.", "", |call| Ok(call.args.list("none").unwrap().into())),
    skill("debug_wait", Kind::Execute, "Waits for its test, and counts its runs.", "latch! job:bool=false", wait),
];

/// The latches that calls have reached, and those that are open.
static LATCHES: (Mutex<[Vec<String>; 2]>, Condvar) = (Mutex::new([Vec::new(), Vec::new()]), Condvar::new());

pub fn await_arrivals(latch: &str, count: usize) {
    let is_short = |all: &mut [Vec<String>; 2]| all[0].iter().filter(|it| *it == latch).count() < count;
    drop(LATCHES.1.wait_while(LATCHES.0.lock().unwrap(), is_short));
}

pub fn open(latch: &str) {
    LATCHES.0.lock().unwrap()[1].push(latch.into());
    LATCHES.1.notify_all();
}

fn wait(call: &mut Call) -> Result<Json> {
    let (latch, job) = (call.args.need("latch")?.to_owned(), call.args.flag("job").then(|| call.as_job("wait")));
    call.afterwards(move |after, _| {
        (after.progress)(1, 2, "Half way");
        let mut all = LATCHES.0.lock().unwrap();
        all[0].push(latch.clone());
        let run = all[0].iter().filter(|it| **it == latch).count();
        LATCHES.1.notify_all();
        drop(LATCHES.1.wait_while(all, |all| !all[1].contains(&latch)));
        Ok(json!({"run": run}))
    });
    Ok(json!({"jobId": job}))
}

fn create(call: &mut Call) -> Result<Json> {
    let parent = call.target_by("parent")?;
    let args = json!({"name": call.args.get("name"), "position": [call.args.get("x"), 0, 0]});
    let made = call.create(parent.as_ref(), args)?;
    call.about(&made, json!({}))
}

fn rename(call: &mut Call) -> Result<Json> {
    let (target, name) = (call.target()?, call.args.get("newName").clone());
    call.op("unity_object", "set", target.with(json!({"values": {"m_Name": name}})))?;
    Ok(json!({"renamed": name}))
}

fn delete(call: &mut Call) -> Result<Json> {
    let target = call.target()?;
    call.op("unity_object", "delete", target.with(json!({})))?;
    Ok(json!({"deleted": true}))
}

fn list(call: &mut Call) -> Result<Json> {
    call.objects()?.iter().map(|object| call.name_of(object)).collect()
}

fn material(call: &mut Call) -> Result<Json> {
    call.op("unity_asset", "create_material", json!({"path": call.args.get("path")}))?;
    call.afterwards(
        |after, result| if after.args.flag("fails") { Err(Error::invalid("It broke.")) } else { Ok(result) },
    );
    Ok(json!({"made": true}))
}
