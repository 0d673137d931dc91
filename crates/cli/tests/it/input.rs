use std::fs;

use serde_json::json;

use crate::harness::{Run, SCENE, Scratch};

#[test]
fn a_plan_is_read_as_editors_and_powershell_save_it() {
    let scratch = Scratch::coin_game();
    let step = json!({"tool": "unity_object", "op": "create", "args": {"file": SCENE, "name": "Münze 硬币"}});
    let text = format!("{:#}\n", json!({"steps": [step]})).replace('\n', "\r\n");
    let marked = format!("\u{feff}{text}");
    let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect::<Vec<_>>();
    for bytes in [text.as_bytes(), marked.as_bytes(), &utf16(u16::to_le_bytes), &utf16(u16::to_be_bytes)] {
        fs::write(scratch.project.join("my plan.json"), bytes).unwrap();
        for (file, stdin) in [("my plan.json", &[][..]), ("-", bytes)] {
            let plan = Run::of(&mut scratch.command(&["plan", file]), stdin).expect(0).stdout;
            assert!(plan.contains("Münze 硬币"), "{plan}");
        }
    }
}

#[test]
fn input_that_cannot_be_read_is_refused_with_the_cause() {
    let scratch = Scratch::coin_game();
    let path = scratch.project.join("plan.json");
    let refusal = || scratch.json(&["plan", "plan.json"], 2)["error"].take();
    assert_eq!(refusal()["code"], "not_found");
    fs::write(&path, b"{\"steps\": \"M\xfcnze\"}").unwrap();
    assert_eq!(refusal()["code"], "unreadable");
    fs::write(&path, "{\n\"steps\": [,]}").unwrap();
    assert_eq!(refusal()["line"], 2);
    fs::File::create(&path).unwrap().set_len((64 << 20) + 1).unwrap();
    assert_eq!(refusal()["code"], "limit");
    let unquoted = scratch.run(&["call", "unity_scene", "hierarchy", "{file: Assets/A.unity}"]).expect(2);
    assert!(unquoted.stderr.contains("@FILE"));
}

#[test]
fn call_takes_its_arguments_inline_from_a_file_or_from_stdin() {
    let scratch = Scratch::coin_game();
    let args = json!({"file": SCENE}).to_string();
    fs::write(scratch.project.join("args.json"), &args).unwrap();
    for (typed, stdin) in [(args.as_str(), ""), ("@args.json", ""), ("-", args.as_str())] {
        let answer = Run::of(&mut scratch.command(&["call", "unity_scene", "hierarchy", typed]), stdin.as_bytes());
        assert_eq!(answer.expect(0).json()["total"], 14);
    }
}
