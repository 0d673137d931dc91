use std::fs;

use serde_json::{Value as Json, json};

use crate::rig::*;

#[test]
fn the_registry_keeps_every_other_entry() {
    let served = Served::new();
    let (home, own) = (served.rig.root.with_file_name("user"), served.rig.root.to_str().unwrap());
    let (file, registry) = (home.join(".unity_skills/registry.json"), served.server.registry(&home, 1234));
    let read = || serde_json::from_slice::<Json>(&fs::read(&file).unwrap()).unwrap();
    registry.renew().unwrap();
    let health = served.get("/");
    let entry = json!({"id": health["instanceId"], "path": own, "port": 1234, "unityVersion": health["unityVersion"]});
    assert_holds(&read()[own], entry.clone());
    let (name, hash) = health["instanceId"].as_str().unwrap().split_once('_').unwrap();
    assert!(name.bytes().all(|it| it.is_ascii_alphanumeric()) && hash.len() == 8 && health["unityVersion"].is_string());

    let now = read()[own]["last_active"].take();
    let others = json!({"C:\\Other": {"port": 1, "last_active": 0, "more": [1]}, own: {"port": 2, "last_active": now}});
    fs::write(&file, format!("\u{feff}{others:#}").replace('\n', "\r\n")).unwrap();
    (0..2).for_each(|_| registry.renew().unwrap());
    assert_holds(&read(), others.clone());
    assert_holds(&read()[format!("{own}#scenewright")], entry);
    registry.leave().unwrap();
    assert_eq!(read(), others);

    fs::write(&file, "{\"cut\":").unwrap();
    assert!(registry.renew().unwrap_err().message.contains("damaged"));
    assert_eq!(fs::read_to_string(&file).unwrap(), "{\"cut\":");
}
