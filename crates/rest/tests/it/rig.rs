//! A server on a scratch project, and the person at its panel.

use std::collections::BTreeMap;
use std::path::PathBuf;

use scenewright_engine::{AccessMode, Overseer, Policy};
use scenewright_rest::{Request, Response, Server, Settings};
pub use scenewright_skills_rig::{Rig, SCENE, assert_holds, column};
use serde_json::{Value as Json, json};

use crate::skills::CATALOGUE;

pub const SETTINGS: Settings = Settings { catalogue: CATALOGUE, rate: 1_000_000, ..Settings::DEFAULT };

pub struct Served {
    pub rig: Rig,
    pub server: Server,
    pub person: Overseer,
}

pub fn request(line: &str, body: impl ToString) -> Request {
    let (method, target) = line.split_once(' ').unwrap();
    let (body, agent) = (body.to_string().into(), Some("tester".into()));
    Request { method: method.into(), target: target.into(), body, agent, ..Request::default() }
}

pub fn json_of(response: &Response) -> Json {
    serde_json::from_str(&response.body).unwrap()
}

pub fn header<'a>(response: &'a Response, name: &str) -> Option<&'a str> {
    response.headers.iter().find(|(own, _)| *own == name).map(|(_, value)| &**value)
}

impl Served {
    pub fn new() -> Self {
        Self::with(Rig::new(&[]), SETTINGS)
    }

    pub fn with(rig: Rig, settings: Settings) -> Self {
        let (server, person) = (rig.session.for_client("serve"), rig.session.for_client("person"));
        Self { server: Server::new(server, settings), person: Overseer::of(person), rig }
    }

    pub fn set_mode(&self, mode: AccessMode) {
        self.person.set_policy(Policy { mode, ..self.person.session().policy().unwrap() }).unwrap();
    }

    #[track_caller]
    pub fn send(&self, line: &str, body: impl ToString, status: u16) -> Json {
        let response = self.server.answer(&request(line, body));
        assert_eq!(response.status, status, "{line}: {}", response.body);
        json_of(&response)
    }

    #[track_caller]
    pub fn get(&self, target: &str) -> Json {
        self.send(&format!("GET {target}"), "", 200)
    }

    #[track_caller]
    pub fn post(&self, target: &str, body: Json) -> Json {
        self.send(&format!("POST {target}"), body, 200)
    }

    #[track_caller]
    pub fn create(&self, name: &str) -> Json {
        let mut reply = self.post("/skill/gameobject_create", json!({"name": name}));
        assert_eq!(reply["status"], "success", "{reply}");
        reply["result"].take()
    }

    /// It must leave every file as it was.
    #[track_caller]
    pub fn refuses(&self, line: &str, body: impl ToString, status: u16, code: &str) -> Json {
        let before = self.files();
        let reply = self.send(line, body, status);
        assert_holds(&reply, json!({"status": "error", "errorCode": code}));
        assert!(self.files() == before, "{line} changed a file");
        reply
    }

    /// A folder has no bytes.
    pub fn files(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let paths = walkdir::WalkDir::new(self.rig.root.join("Assets")).into_iter().map(|it| it.unwrap().into_path());
        paths.map(|path| (path.clone(), std::fs::read(path).ok())).collect()
    }

    pub fn plans_applied(&self) -> u64 {
        self.rig.session.log(None, None).unwrap()["total"].as_u64().unwrap()
    }

    #[track_caller]
    pub fn approve_in_panel(&self) {
        let [waiting] = &self.person.waiting().unwrap()[..] else { panic!("not one plan waits") };
        self.person.approve(&waiting.plan_id.to_string(), waiting.action, &waiting.shown, &|_, _, _| ()).unwrap();
    }
}
