use scenewright_files::Code;
use scenewright_game::{OPERATIONS, check};
use serde_json::{Value as Json, json};

use crate::rig::Rig;

#[test]
fn bad_arguments_are_refused_before_any_game_is_asked() {
    let rig = Rig::new();
    for (op, args, words) in [
        ("click", json!({}), "Name an object"),
        ("click", json!({"index": 1}), "Name an object"),
        ("click", json!({"name": "A", "at": [1, 1]}), "not both"),
        ("click", json!({"name": "A", "timeout": -1}), "from 0 to 300"),
        ("click", json!({"path": "*".repeat(5000)}), "4096 bytes"),
        ("hold", json!({"name": "A", "seconds": 1e300}), "from 0 to 300"),
        ("swipe", json!({"name": "A", "direction": [0, 0]}), "`direction` is"),
        ("scroll", json!({"name": "A", "direction": "up", "speed": 0}), "above 0"),
        ("drag", json!({"name": "A", "to": {"nam": "B"}}), "does not take `nam`"),
        ("input", json!({"keys": ["spaec"]}), "no control `spaec`"),
        ("input", json!({"keys": ["w"], "frames": 0}), "at least 1"),
        ("input", json!({"keys": ["w"], "frames": 4_000_000_000u32}), "18000 frames"),
        ("input", json!({"gamepad": {"leftStick": 1}}), "takes [x, y]"),
        ("input", json!({"then": [{"key": ["w"]}]}), "does not take `key`"),
        ("input", json!({"keys": ["w"], "until": {"name": "A", "equal": 1}}), "does not take `equal`"),
        ("wait", json!({"name": "A", "member": "score"}), "`member` needs"),
        ("time", json!({}), "Give `scale`"),
        ("time", json!({"scale": 101}), "from 0 to 100"),
        ("screenshot", json!({"quality": 0}), "from 1 to 100"),
    ] {
        let error = rig.call(op, args).unwrap_err();
        assert!(error.code != Code::NeedsGame && error.message.contains(words), "{op}: {error}");
    }
    assert_eq!(check("click", &json!({"txt": "A"})).unwrap_err().accepted[0], "text");
    OPERATIONS.iter().for_each(|row| row.check(&serde_json::from_str(row.info.example).unwrap()).unwrap());
}

#[test]
fn no_mix_of_arguments_panics_or_ends_the_game() {
    let (rig, _player) = Rig::playing("Controls");
    let values = json!([
        0, 1, -1, 0.01, 1e30, true, "", "Pad", "**", "\\", "a.b[", "\u{0}", "up", [], [0, 0], [80, 440], [1e30, -1e30], ["w"], [{}], {},
        {"name": "Slot"}, [{"from": [1e30, 0], "to": [0, 0]}]
    ]);
    let mut random = fastrand::Rng::with_seed(8);
    for row in OPERATIONS.iter().filter(|row| row.info.op != "choose").cycle().take(400) {
        let schema = row.schema(&mut Default::default());
        let names: Vec<_> = schema.as_value()["properties"].as_object().unwrap().keys().collect();
        let mut args: Json = serde_json::from_str(row.info.example).unwrap();
        for (name, usual) in
            [("name", json!("Pad")), ("text", Json::Null), ("timeout", json!(0)), ("seconds", json!(0))]
        {
            args[name] = usual;
        }
        let name = *random.choice(&names).unwrap();
        // These would only make it slow.
        if !["timeout", "seconds", "speed"].contains(&name.as_str()) {
            args[name] = random.choice(values.as_array().unwrap()).unwrap().clone();
        }
        if let Err(error) = rig.call(row.info.op, args.clone()) {
            assert!(!matches!(error.code, Code::Unreadable | Code::Internal), "{} {args}: {error}", row.info.op);
        }
    }
    assert_eq!(rig.done("log", json!({"level": "error"}))["entries"], json!([]));
}
