use scenewright_files::{Code, Error};
use scenewright_scenario::{MAX_BYTES, Scenario, mismatch};
use serde_json::json;

const SAMPLE: &str = include_str!("../fixtures/format-1.scenario.json");

fn read(text: &str) -> Result<Scenario, Error> {
    Scenario::read(text.as_bytes(), "Shop.scenario.json")
}

#[test]
fn format_1_opens_and_is_written_back_as_it_was() {
    let scenario = read(SAMPLE).unwrap();
    assert_eq!((scenario.scene.as_deref(), scenario.steps[1].pause), (Some("Shop"), Some(0.5)));
    assert_eq!(scenario.steps.iter().map(|step| step.line.unwrap()).collect::<Vec<_>>(), [7, 8, 9, 10, 11]);
    assert_eq!(scenario.text(), SAMPLE.replace("\r\n", "\n"));
}

#[test]
fn a_file_as_windows_saves_it_is_the_same_scenario() {
    let saved = format!("\u{feff}{}", SAMPLE.replace("\r\n", "\n").replace('\n', "\r\n"));
    let wide: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(&saved).unwrap(), read(SAMPLE).unwrap());
    assert_eq!(Scenario::read(&wide, "x").unwrap(), read(SAMPLE).unwrap());
    assert_eq!(Scenario::read(b"{\"note\": \"caf\xe9\"}", "x").unwrap_err().code, Code::Unreadable);
}

#[test]
fn a_slip_is_named_with_its_line() {
    for (old, new, line, words) in [
        ("\"drag\"", "\"darg\"", Some(8), "step 2: unity_game has no op `darg`"),
        ("\"index\": 2", "\"indx\": 2", Some(7), "does not take `indx`"),
        ("\"index\": 2", "\"index\": \"two\"", Some(7), "step 1"),
        ("\"index\": 2", "\"id\": 2", Some(7), "cannot be replayed"),
        ("{\"path\": \"**/Bag\"}", "{\"id\": 9}", Some(8), "cannot be replayed"),
        ("\"index\": 2", "\"game\": \"Android\"", Some(7), "cannot name a `game`"),
        ("\"pause\": 0.5", "\"pause\": -1", Some(8), "from 0 to 60"),
        ("\"pause\"", "\n\"puase\"", Some(9), "unknown field `puase`"),
        ("\"drag\"", "\"run\"", Some(8), "no op `run`"),
        ("\"drag\"", "\"choose\"", Some(8), "cannot be a step"),
        ("2}}\n  ]", "2}},\n  ]", Some(12), "trailing comma"),
        ("\"scene\"", "\"scenes\"", Some(4), "unknown field `scenes`"),
        ("No audio device", " ", None, "would allow them all"),
        ("\"version\": 1,", "", None, "lacks \"version\""),
        ("\"version\": 1,", "\"version\": 2, \"later\": true,", None, "of version 2"),
    ] {
        let error = read(&SAMPLE.replace("\r\n", "\n").replace(old, new)).unwrap_err();
        assert!(error.message.contains(words), "{new}: {error}");
        assert_eq!((error.file.as_deref(), error.line), (Some("Shop.scenario.json"), line), "{error}");
    }
}

#[test]
fn what_is_empty_or_too_long_is_refused() {
    let with = |steps: usize| json!({"version": 1, "steps": vec![json!({"op": "state"}); steps]}).to_string();
    assert!(read(&with(0)).unwrap_err().message.contains("prove nothing"));
    assert_eq!(read(&with(10_001)).unwrap_err().code, Code::Limit);
    assert_eq!(read(&" ".repeat(MAX_BYTES + 1)).unwrap_err().code, Code::Limit);
    assert_eq!(read(&"[".repeat(100_000)).unwrap_err().code, Code::Invalid);
}

#[test]
fn a_damaged_file_is_refused_or_means_what_it_is_written_back_as() {
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(8), 0);
    for _ in 0..500 {
        let mut bytes = SAMPLE.as_bytes().to_vec();
        let at = random.usize(..bytes.len());
        match random.u8(..3) {
            0 => drop(bytes.remove(at)),
            1 => bytes.insert(at, *random.choice(b"\n\r \"{}[],:1a\\\xff").unwrap()),
            _ => bytes.truncate(at),
        }
        if let Ok(scenario) = Scenario::read(&bytes, "x") {
            assert_eq!(read(&scenario.text()).unwrap().json(), scenario.json());
            accepted += 1;
        }
    }
    assert!((20..400).contains(&accepted), "{accepted}");
}

#[test]
fn an_expectation_names_the_first_difference() {
    let found = json!({"value": {"gold": 40.0, "speed": 0.100000001, "bag": ["sword", {"n": 16777217}]}, "frame": 9});
    for (expected, difference) in [
        (json!({"value": {"gold": 40, "speed": 0.1, "bag": ["sword", {}]}}), None),
        (json!({"value": {"gold": 41}}), Some("`value.gold` is 40.0, not 41.")),
        (json!({"value": {"bag": ["sword", {"n": 16777216}]}}), Some("`value.bag[1].n` is 16777217, not 16777216.")),
        (json!({"value": {"silver": 0}}), Some("`value.silver` is null, not 0.")),
        (json!({"frame": "9"}), Some("`frame` is 9, not \"9\".")),
    ] {
        assert_eq!(mismatch(&expected, &found).as_deref(), difference);
    }
    assert!(mismatch(&json!({"value": {"bag": ["sword"]}}), &found).is_some());
}
