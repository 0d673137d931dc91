//! The project's classes, and which uses which.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use scenewright_skills::{Call, Code, Error, Result, items, text};
use serde_json::{Value as Json, json};

const MESSAGES: &str = "Awake Start Update FixedUpdate LateUpdate Reset OnEnable OnDisable OnDestroy OnValidate OnGUI \
    OnPreCull OnPreRender OnPostRender OnRenderImage OnRenderObject OnWillRenderObject OnBecameVisible OnBecameInvisible \
    OnAnimatorIK OnAnimatorMove OnControllerColliderHit OnApplicationFocus OnApplicationPause OnApplicationQuit \
    OnDrawGizmos OnDrawGizmosSelected OnMouseDown OnMouseUp OnMouseEnter OnMouseExit OnMouseOver OnMouseDrag \
    OnParticleCollision OnParticleTrigger OnCollisionEnter OnCollisionStay OnCollisionExit OnTriggerEnter OnTriggerStay \
    OnTriggerExit";

pub fn classes(call: &mut Call) -> Result<Vec<Json>> {
    call.all("unity_script", "classes", json!({}), "classes")
}

pub fn edges(classes: &[Json]) -> Vec<Json> {
    let mut found = Vec::new();
    for class in classes {
        found.extend(items(&class["uses"]).iter().map(|used| {
            let detail = format!("{}:{}", text(&used["how"]), text(&used["class"]));
            json!({"from": class["name"], "to": used["class"], "type": used["how"], "detail": detail})
        }));
    }
    found
}

fn named<'a>(classes: &'a [Json], typed: &str) -> Result<&'a Json> {
    let name = typed.trim().trim_end_matches(".cs");
    let with = |key: &str| Vec::from_iter(classes.iter().filter(|class| text(&class[key]).eq_ignore_ascii_case(name)));
    let found = Some(with("full_name")).filter(|found| !found.is_empty()).unwrap_or_else(|| with("name"));
    match found[..] {
        [class] => Ok(class),
        [] => Err(Error::not_found(format!("No script of the project declares {typed:.200}."))
            .closest(name, classes.iter().map(|class| text(&class["name"])))),
        _ => Err(Error::new(Code::Ambiguous, format!("Several classes are called {typed:.200}."))
            .accepted(found.iter().map(|class| text(&class["full_name"])))
            .next_step("Give its namespace too.")),
    }
}

fn members<'a>(class: &'a Json, key: &str, with_private: bool) -> Vec<&'a Json> {
    items(&class[key]).iter().filter(|it| it["static"] == false && (with_private || it["public"] == true)).collect()
}

fn callbacks(class: &Json) -> Option<Vec<&str>> {
    let is_message = |name: &&str| MESSAGES.split_whitespace().any(|it| it == name.trim_end_matches("2D"));
    let names = items(&class["methods"]).iter().map(|method| text(&method["name"])).filter(is_message);
    (class["kind"] == "MonoBehaviour").then(|| names.collect())
}

/// C# lists a base class first, and by custom an interface's name starts with I and a capital.
fn base_of(class: &Json) -> &str {
    let is_interface = |name: &&str| name.strip_prefix('I').is_some_and(|rest| rest.starts_with(char::is_uppercase));
    items(&class["bases"]).iter().map(text).find(|name| !is_interface(name)).unwrap_or("Object")
}

fn fields(class: &Json, with_private: bool, flag: &str) -> Json {
    let plain = members(class, "fields", with_private).into_iter().filter(|it| it["property"] == false);
    plain.map(|it| json!({"name": it["name"], "type": it["type"], flag: it["marked_serialized"]})).collect()
}

pub fn analyze(call: &mut Call) -> Result<Json> {
    let (all, with_private) = (classes(call)?, call.args.flag("includePrivate"));
    let class = named(&all, call.args.need("scriptName")?)?;
    let properties = members(class, "fields", with_private).into_iter().filter(|it| it["property"] == true);
    let properties: Json =
        properties.map(|it| json!({"name": it["name"], "type": it["type"], "canWrite": it["writable"]})).collect();
    let methods = members(class, "methods", with_private).into_iter();
    let methods: Json = methods
        .map(|it| json!({"name": it["name"], "returnType": it["returns"], "parameters": it["parameters"]}))
        .collect();
    Ok(json!({
        "success": true, "script": call.args.get("scriptName"), "fullName": class["full_name"], "kind": class["kind"],
        "baseClass": base_of(class), "fields": fields(class, with_private, "isSerializable"), "properties": properties,
        "methods": methods, "unityCallbacks": callbacks(class),
    }))
}

type Neighbours<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

/// What a class uses comes before it, but for cycles, and the entry comes last.
fn reading_order<'a>(reached: &BTreeMap<&'a str, usize>, uses: &Neighbours<'a>, entry: &'a str) -> Vec<&'a str> {
    let (mut order, mut seen) = (Vec::new(), BTreeSet::from([entry]));
    let mut pending: Vec<_> = reached.keys().rev().map(|name| (*name, false)).collect();
    while let Some((name, is_ready)) = pending.pop() {
        if is_ready {
            order.push(name);
        } else if reached.contains_key(name) && seen.insert(name) {
            pending.push((name, true));
            pending.extend(uses.get(name).into_iter().flatten().map(|used| (*used, false)));
        }
    }
    order.push(entry);
    order
}

pub fn graph(call: &mut Call) -> Result<Json> {
    let all = classes(call)?;
    let (first, edges) = (named(&all, call.args.need("scriptName")?)?, edges(&all));
    let (entry, mut uses, mut users) = (text(&first["name"]), Neighbours::new(), Neighbours::new());
    for (from, to) in edges.iter().map(|edge| (text(&edge["from"]), text(&edge["to"]))) {
        uses.entry(from).or_default().insert(to);
        users.entry(to).or_default().insert(from);
    }
    let (mut reached, mut queue) = (BTreeMap::from([(entry, 0)]), VecDeque::from([(entry, 0)]));
    while let Some((name, hop)) = queue.pop_front().filter(|(_, hop)| *hop < call.args.count("maxHops")) {
        for &next in uses.get(name).into_iter().chain(users.get(name)).flatten() {
            reached.entry(next).or_insert_with(|| {
                queue.push_back((next, hop + 1));
                hop + 1
            });
        }
    }
    let (is_detailed, mut scripts) = (call.args.flag("includeDetails"), Vec::new());
    for class in &all {
        let name = text(&class["name"]);
        let Some(hop) = reached.get(name) else { continue };
        let among = |side: &Neighbours| {
            json!(Vec::from_iter(side.get(name).into_iter().flatten().filter(|it| reached.contains_key(**it))))
        };
        scripts.push(json!({
            "name": name, "hop": hop, "kind": class["kind"], "baseClass": base_of(class), "filePath": class["files"][0],
            "dependsOn": among(&uses), "dependedBy": among(&users),
            "fields": is_detailed.then(|| fields(class, true, "serializable")),
            "unityCallbacks": callbacks(class).filter(|_| is_detailed),
        }));
    }
    scripts.sort_by_key(|script| script["hop"].as_u64());
    let within: Vec<_> =
        edges.iter().filter(|edge| ["from", "to"].iter().all(|end| reached.contains_key(text(&edge[end])))).collect();
    Ok(json!({
        "success": true, "entryScript": entry, "totalScriptsReached": scripts.len(), "maxHops": call.args.get("maxHops"),
        "scripts": scripts, "edges": within, "suggestedReadOrder": reading_order(&reached, &uses, entry),
    }))
}
