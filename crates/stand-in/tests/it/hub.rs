//! The hub's side of `docs/game-wire.md`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::{LazyLock, mpsc};
use std::thread;
use std::time::Duration;

use scenewright_stand_in::{Build, Player, Program};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(60);

pub static TEST_GAME: LazyLock<Program> = LazyLock::new(|| Build::test_game().compile());

pub struct Hub {
    home: TempDir,
    port: u16,
    callers: mpsc::Receiver<TcpStream>,
}

impl Hub {
    /// It listens, but has left no address.
    pub fn unlisted() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let (sender, callers) = mpsc::channel();
        thread::spawn(move || listener.incoming().flatten().try_for_each(|stream| sender.send(stream)));
        Self { home: tempfile::Builder::new().prefix("a höme ").tempdir().unwrap(), port, callers }
    }

    pub fn listed() -> Self {
        let hub = Self::unlisted();
        hub.leave_address();
        hub
    }

    pub fn leave_address(&self) {
        let file = json!({"version": 1, "port": self.port, "token": "token", "proof": "proof"});
        fs::create_dir_all(self.home().join("link")).unwrap();
        fs::write(self.home().join("link/package.json"), file.to_string()).unwrap();
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub fn address(&self) -> String {
        format!("127.0.0.1:{}", self.port)
    }

    pub fn was_called(&self) -> bool {
        self.callers.try_recv().is_ok()
    }

    pub fn answer(&self, greeting: Json) -> Peer {
        let stream = self.callers.recv_timeout(PATIENCE).expect("the player dials");
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let mut peer = Peer { stream: BufReader::new(stream), hello: Json::Null, last_id: 0, unread: Vec::new() };
        peer.hello = peer.receive().unwrap();
        peer.send(greeting);
        peer
    }

    pub fn welcome(&self) -> Peer {
        self.answer(json!({"welcome": 1, "proof": "proof"}))
    }
}

pub struct Peer {
    stream: BufReader<TcpStream>,
    pub hello: Json,
    last_id: u64,
    unread: Vec<Json>,
}

impl Peer {
    pub fn send(&mut self, message: impl ToString) {
        self.stream.get_mut().write_all(format!("{}\n", message.to_string()).as_bytes()).unwrap();
    }

    /// None once the player has hung up.
    pub fn receive(&mut self) -> Option<Json> {
        let mut line = String::new();
        match self.stream.read_line(&mut line) {
            Ok(0) => None,
            Ok(_) => Some(serde_json::from_str(&line).unwrap()),
            Err(error) if error.kind() == std::io::ErrorKind::ConnectionReset => None,
            Err(error) => panic!("the player is silent: {error}"),
        }
    }

    /// Gives the request an id, and sends it.
    pub fn begin(&mut self, mut request: Json) -> u64 {
        self.last_id += 1;
        request["id"] = self.last_id.into();
        self.send(request);
        self.last_id
    }

    pub fn next(&mut self, wanted: impl Fn(&Json) -> bool) -> Json {
        loop {
            if let Some(index) = self.unread.iter().position(&wanted) {
                return self.unread.remove(index);
            }
            let message = self.receive().expect("the player stays connected");
            self.unread.push(message);
        }
    }

    pub fn reply_to(&mut self, id: u64) -> Json {
        self.next(|message| message["id"] == id)
    }

    pub fn reply(&mut self, op: &str, args: Json) -> Json {
        let id = self.begin(json!({"op": op, "args": args}));
        self.reply_to(id)
    }

    #[track_caller]
    pub fn ask(&mut self, op: &str, args: Json) -> Json {
        let mut reply = self.reply(op, args);
        assert!(reply.get("result").is_some(), "{reply:#}");
        reply["result"].take()
    }

    /// The error, as `code: message`.
    #[track_caller]
    pub fn refused(&mut self, op: &str, args: Json) -> String {
        let reply = self.reply(op, args);
        assert!(reply.get("error").is_some(), "{reply:#}");
        format!("{}: {}", reply["error"]["code"].as_str().unwrap(), reply["error"]["message"].as_str().unwrap())
    }

    #[track_caller]
    pub fn call(&mut self, name: &str, args: Json) -> Json {
        self.ask("call", json!({"name": name, "args": args}))["value"].take()
    }

    /// Without those that are only ancestors.
    pub fn objects(&mut self, args: Json) -> Vec<Json> {
        let rows = self.ask("objects", args)["objects"].take();
        rows.as_array().unwrap().iter().filter(|row| row["above"] != true).cloned().collect()
    }

    /// The first of that name, active or not, with its place and values.
    #[track_caller]
    pub fn find(&mut self, name: &str) -> Json {
        let rows = self.objects(json!({"name": name, "probe": true, "inactive": true, "read": {}}));
        rows.into_iter().find(|row| row["name"] == name).expect("the object is there")
    }

    /// The values of an object's last component.
    pub fn values(&mut self, name: &str) -> Json {
        self.find(name)["components"].as_array().unwrap().last().unwrap()["values"].clone()
    }

    /// Runs steps on an object, with `"@"` for its point.
    #[track_caller]
    pub fn act(&mut self, name: &str, steps: Json) -> Json {
        let args = self.aimed(name, steps);
        self.ask("act", args)
    }

    pub fn aimed(&mut self, name: &str, steps: Json) -> Json {
        let row = self.find(name);
        let steps: Json = serde_json::from_str(&steps.to_string().replace("\"@\"", &row["point"].to_string())).unwrap();
        json!({"target": row["id"], "steps": steps})
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) {
        self.act(name, click(1));
    }

    pub fn pass_frames(&mut self, frames: u32) {
        self.ask("act", json!({"steps": [{"do": "wait", "frames": frames}]}));
    }

    pub fn status(&mut self) -> Json {
        self.find("Status")["text"].take()
    }
}

pub fn click(count: u32) -> Json {
    json!([{"do": "press", "at": "@", "count": count}, {"do": "wait", "frames": 1}, {"do": "release", "click": true}])
}

pub fn drag(to: &Json) -> Json {
    json!([{"do": "press", "at": "@"}, {"do": "move", "to": to, "seconds": 0.1}, {"do": "release"}])
}

pub fn play(scene: &str, arguments: &[&str]) -> (Hub, Player, Peer) {
    let hub = Hub::listed();
    let player = TEST_GAME.start(hub.home(), &[&["-scene", scene, "-fps", "500"], arguments].concat());
    let peer = hub.welcome();
    (hub, player, peer)
}

#[track_caller]
pub fn assert_near(actual: &Json, expected: f64) {
    assert!((actual.as_f64().unwrap() - expected).abs() < 0.01, "{actual} is not {expected}");
}
