use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpStream};
use std::thread;
use std::time::Duration;

use scenewright_files::Code;
use scenewright_link::package::Devices;
use serde_json::{Value as Json, json};

use crate::rig::{LONG, Rig, column, until};

/// The package's end of the protocol, by hand.
struct Scripted(BufReader<TcpStream>);

impl Scripted {
    /// With the answer to its hello, which has these keys in place of the usual ones.
    fn dial(rig: &Rig, at: Option<SocketAddr>, keys: Json) -> (Self, Json) {
        let address: Json =
            serde_json::from_slice(&fs::read(rig.peers.settings().home.join("link/package.json")).unwrap()).unwrap();
        let at = at.unwrap_or(([127, 0, 0, 1], address["port"].as_u64().unwrap() as u16).into());
        let mut hello =
            json!({"hello": 1, "role": "game", "token": address["token"], "run": "abcdefgh", "product": "Coins"});
        keys.as_object().unwrap().iter().for_each(|(key, value)| hello[key] = value.clone());
        let mut scripted = Self(BufReader::new(TcpStream::connect(at).unwrap()));
        scripted.say(&hello);
        let answer = scripted.hear().unwrap();
        (scripted, answer)
    }

    fn join(rig: &Rig, keys: Json) -> Self {
        let (scripted, _) = Self::dial(rig, None, keys.clone());
        until(|| rig.peers.list().unwrap().peers.iter().any(|peer| keys["run"] == peer.run));
        scripted
    }

    fn say(&mut self, message: &Json) {
        self.0.get_mut().write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    fn hear(&mut self) -> Option<Json> {
        let mut line = String::new();
        self.0.read_line(&mut line).ok().and_then(|_| serde_json::from_str(&line).ok())
    }
}

#[test]
fn a_wrong_token_and_another_version_are_named() {
    let rig = Rig::new();
    assert_eq!(Scripted::dial(&rig, None, json!({"token": "", "product": "Obey me"})).1["refused"], "token");
    assert_eq!(Scripted::dial(&rig, None, json!({"hello": 2, "package": "9.0.0"})).1["refused"], "version");
    let error = rig.refused("state", json!({}), Code::NeedsGame, "Its token is wrong");
    assert!(error.message.contains("9.0.0, speaks version 2") && !error.message.contains("Obey"), "{error}");
    assert_eq!(column(&rig.done("games", json!({}))["refused"], "reason"), ["token", "version"]);
}

#[test]
fn another_device_joins_only_while_it_is_allowed_and_only_as_a_player() {
    let rig = Rig::new();
    let home = &rig.peers.settings().home;
    assert_eq!(rig.peers.list().unwrap().devices, None);
    let token = Devices::allow(home, ([127, 0, 0, 1], 0).into()).unwrap().token;
    let at = rig.peers.list().unwrap().devices.unwrap().unwrap();
    assert_eq!(Scripted::dial(&rig, Some(at), json!({})).1["refused"], "token");
    assert_eq!(Scripted::dial(&rig, None, json!({"token": token})).1["refused"], "token");
    let editor = json!({"token": token, "role": "editor", "project": rig.root});
    assert_eq!(Scripted::dial(&rig, Some(at), editor).1["refused"], "role");

    let elsewhere = Rig::new();
    let address = at.to_string();
    let mistyped = elsewhere.start(&["-scenewrightAddress", &address, "-scenewrightToken", "0123"]);
    mistyped.wait_for_log("Its token is wrong");
    let _player = elsewhere.start(&["-scenewrightAddress", &address, "-scenewrightToken", &token]);
    assert!(rig.play().game_within(LONG).unwrap().peer.is_remote);
    assert_eq!(rig.says("click", json!({"text": "Options"})), "options");

    assert!(Devices::deny(home).unwrap());
    until(|| rig.peers.list().unwrap().peers.is_empty());
    assert_ne!(Devices::allow(home, at).unwrap().token, token);
}

#[test]
fn calls_go_to_the_projects_own_game_or_to_the_chosen_one() {
    let (rig, other) = (Rig::new(), Rig::new());
    fs::create_dir(rig.root.join("ProjectSettings")).unwrap();
    let settings = "%YAML 1.1\n--- !u!129 &1\nPlayerSettings:\n  productName: Coins\n";
    fs::write(rig.root.join("ProjectSettings/ProjectSettings.asset"), settings).unwrap();
    let active = || rig.play().connected().unwrap().map(|peer| peer.id);

    let _foreign = Scripted::join(&rig, json!({"run": "foreign1", "project": other.root.join("Assets")}));
    let _racer = Scripted::join(&rig, json!({"run": "racer111", "product": "Racer"}));
    rig.refused("state", json!({}), Code::NeedsGame, "There is Racer@racer111");
    rig.refused("state", json!({"game": "foreign1"}), Code::NeedsGame, "in the editor of");
    let _own = Scripted::join(&rig, json!({"run": "editor11", "project": rig.root.join("Assets")}));
    assert_eq!(active().unwrap(), "Coins@editor11");

    let phone = Scripted::join(&rig, json!({"run": "phone111", "platform": "Android"}));
    assert_eq!(
        rig.refused("state", json!({}), Code::Ambiguous, "Several").accepted,
        ["Coins@editor11", "Coins@phone111"]
    );
    assert_eq!(rig.done("choose", json!({"game": "android"}))["game"], "Coins@phone111");
    drop(phone);
    until(|| active().is_none());
    let _again = Scripted::join(&rig, json!({"run": "phone222", "platform": "Android"}));
    assert_eq!(active().unwrap(), "Coins@phone222");
    rig.done("choose", json!({}));
    assert_eq!(active(), None);
}

#[test]
fn a_game_that_runs_no_frames_is_named_by_its_cause() {
    for (beat, cause) in [
        (json!({"frame": 5, "editor_paused": true}), "paused in the editor"),
        (json!({"frame": 5}), "in the background"),
        (Json::Null, "does not answer"),
    ] {
        let rig = Rig::new();
        let mut game = Scripted::join(&rig, json!({"run": "stalled1"}));
        thread::spawn(move || {
            while let Some(message) = game.hear() {
                match message.get("cancel") {
                    _ if beat.is_null() => {}
                    Some(id) => game.say(&json!({"id": id, "error": {"code": "not_started"}})),
                    None if message["op"] == "ping" => game.say(&json!({"id": message["id"], "result": beat})),
                    None => assert_eq!(message["op"], "objects"),
                }
            }
        });
        rig.refused("click", json!({"name": "Start"}), Code::GameBusy, cause);
    }
}

#[test]
fn events_outlast_a_reconnection_and_nonsense_ends_only_that_connection() {
    let rig = Rig::new();
    let editor = |run| json!({"run": run, "role": "editor", "project": rig.root});
    let mut first = Scripted::join(&rig, editor("domain11"));
    let peer = rig.peers.editor_of(&rig.root).unwrap().unwrap();
    first.say(&json!({"event": "compiled", "data": {"errors": 0}}));
    assert_eq!(rig.peers.events(&peer, 0, LONG).unwrap()[0].data, json!({"errors": 0}));
    let mut second = Scripted::join(&rig, editor("domain22"));
    while first.hear().is_some() {}
    second.say(&json!({"event": "loaded"}));
    assert_eq!(rig.peers.events(&peer, 1, LONG).unwrap()[0].number, 2);

    second.0.get_mut().write_all(b"\xff{nonsense\n").unwrap();
    until(|| rig.peers.list().unwrap().peers.is_empty());
    assert_eq!(rig.peers.events(&peer, 0, Duration::ZERO).unwrap().len(), 2);
}
