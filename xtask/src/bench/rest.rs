//! The REST interface beside its own cheapest answers.

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value as Json, json};

use super::http::Listening;
use super::http_client::{Client, Reply};
use super::servers::Desk;
use super::{Cost, Row, Target, race};

/// A run of a quick request is this many of them.
const REPEATS: usize = 200;
const SCRIPT: &str = "Assets/Scripts/Mover.cs";
const STEPS: usize = 50;
const CROWD: usize = 1_000;
/// Model-labelled, before `recommend` was written. Do not tune on them.
const INTENTS: &str = include_str!("intents.tsv");

pub fn measure(binary: &Path, scratch: &Path, runs: usize) -> Result<Vec<Row>> {
    let desk = Desk::new(&scratch.join("rest"))?;
    let server = Listening::ours_with(&desk, binary, &["--rest", "--rest-rate", "1000000"])?;
    let send = |client: &mut Client, line: &str, headers: &str, body: &str, status: &str| {
        let reply = client.send(line, headers, body)?;
        ensure!(reply.status == status, "{line} gave {}: {}", reply.status, reply.body);
        Ok(reply)
    };
    let connect = || Client::stateless(server.port);
    let Reply { etag, .. } = send(&mut connect()?, "GET /skills/schema", "", "", "200")?;
    let known = format!("if-none-match: {}\r\n", etag.context("the manifest has no ETag")?);
    let repeated = |line: &str, headers: &str, body: &str, status: &str, holds: &str| {
        let (mut client, start) = (connect()?, Instant::now());
        for _ in 0..REPEATS {
            let reply = send(&mut client, line, headers, body, status)?;
            ensure!(reply.body.contains(holds), "{line} gave {}", reply.body);
        }
        Ok(cost(start, REPEATS))
    };
    let script = json!({"scriptPath": SCRIPT}).to_string();
    let [health, cached, read] = race(
        runs,
        [
            &mut || repeated("GET /health", "", "", "200", "UnitySkills"),
            &mut || repeated("GET /skills/schema", &known, "", "304", ""),
            &mut || repeated("POST /skill/script_read", "", &script, "200", "class Mover"),
        ],
    )?;

    let scene = desk.project.join(scenewright_mock_editor::sample::SCENE);
    let write = |original: &[u8], line: &str, body: Json, made: usize| {
        fs::write(&scene, original)?;
        let (mut client, start) = (connect()?, Instant::now());
        let (reply, cost) = (send(&mut client, line, "", &body.to_string(), "200")?, cost(start, 1));
        ensure!(fs::read_to_string(&scene)?.matches("m_Name: Made").count() == made, "{line} gave {}", reply.body);
        Ok(cost)
    };
    let cube =
        |name: &str, number: usize| json!({"name": format!("{name}{number}"), "primitiveType": "Cube", "x": number});
    let small = fs::read(&scene)?;
    let crowd = json!({"items": Json::from_iter((0..CROWD).map(|number| cube("Prop", number)))});
    write(&small, "POST /skill/gameobject_create_batch", crowd, 0)?;
    ensure!(fs::read_to_string(&scene)?.matches("m_Name: Prop").count() == CROWD, "the scene did not grow");
    let large = fs::read(&scene)?;

    let row = |label: &str, measured: Cost, beside: Cost, bound| {
        let (measured, beside) = (measured.milliseconds, beside.milliseconds);
        Row { label: label.into(), unit: "ms", measured, beside, target: Target::AtMost(bound) }
    };
    let mut rows = vec![
        row("REST: a cached manifest's 304, beside /health", cached, health, 2.0),
        row("REST: a skill that reads one small file, beside /health", read, health, 10.0),
    ];
    let found = |scoring: &str| -> Result<f64> {
        let (mut client, mut found) = (connect()?, 0.0);
        for (intent, right) in INTENTS.lines().skip(1).filter_map(|line| line.split_once('\t')) {
            let encoded = intent.bytes().map(|byte| format!("%{byte:02X}")).collect::<Vec<_>>().concat();
            let reply =
                send(&mut client, &format!("GET /skills/recommend?topN=5&intent={encoded}{scoring}"), "", "", "200")?;
            let reply: Json = serde_json::from_str(&reply.body)?;
            let results = reply["results"].as_array().context("recommend gave no results")?;
            found += f64::from(results.iter().any(|skill| right.split(' ').any(|name| skill["name"] == name)));
        }
        Ok(found)
    };
    rows.push(Row {
        label: "REST: of 100 intents, those with a right skill in the first five, beside UnitySkills' rule".into(),
        unit: "",
        measured: found("")?,
        beside: found("&scoring=keywords")?,
        target: Target::Reaches(90.0),
    });
    let steps: Json =
        (0..STEPS).map(|number| json!({"skill": "gameobject_create", "args": cube("Made", number)})).collect();
    for (original, size) in [(large, "1,000 objects"), (small, "a dozen objects")] {
        let [single, batch] = race(
            runs,
            [&mut || write(&original, "POST /skill/gameobject_create", cube("Made", 0), 1), &mut || {
                write(&original, "POST /skills/batch", json!({"steps": steps}), STEPS)
            }],
        )?;
        let label = format!("REST: a batch that makes {STEPS} cubes in a scene of {size}, beside one such step");
        rows.push(row(&label, batch, single, 3.0));
    }
    Ok(rows)
}

fn cost(start: Instant, requests: usize) -> Cost {
    Cost { milliseconds: start.elapsed().as_secs_f64() * 1e3 / requests as f64, mebibytes: 0.0 }
}
