//! Each command, as a call on the engine.

use std::path::{Component, Path, PathBuf};

use scenewright_engine::registry::{self, DESCRIBE};
use scenewright_engine::{self as engine, Error, Files, Reply, Result, Session};
use serde_json::{Value as Json, json};

use crate::args::Paging;
use crate::{game, input, picture, progress, words};

/// All of a user's command lines are one client, so `apply` finds what `plan` made.
pub const CLIENT: &str = "cli";

pub struct Commands {
    /// Where the search for the project starts.
    pub start: PathBuf,
    pub json: bool,
}

pub fn tools(query: &[String]) -> Result<Reply> {
    let found =
        if query.is_empty() { engine::operations() } else { engine::find_operation(&query.join(" "), None, None)? };
    Ok(worded(found.into(), words::operations))
}

pub fn describe(tool: &str, op: Option<&str>) -> Result<Reply> {
    let description = engine::describe(tool, op)?.into();
    Ok(match op.and_then(|op| registry::lookup(tool, op).ok()) {
        Some(entry) => worded(description, |_| engine::manual(entry)),
        None => worded(description, words::operations),
    })
}

impl Commands {
    pub fn call(&self, tool: &str, op: &str, args: Option<&str>) -> Result<Reply> {
        let args = args.map_or(Ok(Json::Null), input::arguments);
        if op == DESCRIBE {
            return Ok(engine::describe_call(tool, &args?)?.into());
        }
        let args = registry::lookup(tool, op).and(args);
        let args = args.map_err(|error| if registry::may_change(tool, op) { self.refuse_change(error) } else { error });
        let reply = self.run(tool, op, args?)?;
        if [picture::OPERATION, (game::TOOL, "screenshot")].contains(&(tool, op)) {
            picture::saved(self, reply, None)
        } else {
            Ok(reply)
        }
    }

    pub fn plan(&self, file: &Path) -> Result<Reply> {
        let session = self.session()?;
        let request = input::json_file(file).map_err(|error| session.refuse_change(error))?;
        Ok(progress::shown(|progress| session.plan(request, progress))?.into())
    }

    /// Outside a project there is no plan that an apply could take by mistake.
    pub fn refuse_change(&self, error: Error) -> Error {
        match self.session() {
            Ok(session) => session.refuse_change(error),
            Err(_) => error,
        }
    }

    pub fn log(&self, paging: &Paging) -> Result<Reply> {
        Ok(worded(self.session()?.log(paging.limit, paging.cursor.as_deref())?.into(), words::log))
    }

    pub fn tree(&self, file: &str, under: Option<String>, depth: Option<usize>, paging: Paging) -> Result<Reply> {
        let args = json!({"file": self.asset(file)?, "under": under, "depth": depth});
        Ok(worded(self.run("unity_scene", "hierarchy", self.paged(args, paging))?, words::tree))
    }

    pub fn show(&self, file: &str, object: Option<String>, component: Option<String>, paging: Paging) -> Result<Reply> {
        let file = self.asset(file)?;
        let (tool, op, args) = match object {
            Some(object) => {
                ("unity_object", "component_values", json!({"file": file, "object": object, "component": component}))
            }
            None => ("unity_asset", "values", json!({"asset": file})),
        };
        Ok(worded(self.run(tool, op, self.paged(args, paging))?, |answer| words::values(answer, &file)))
    }

    /// Text is whole unless a limit is given, because people search it with other programs.
    pub fn paged(&self, mut args: Json, paging: Paging) -> Json {
        args["limit"] = paging.limit.or((!self.json).then_some(usize::MAX)).into();
        args["cursor"] = paging.cursor.into();
        args
    }

    /// A path from the project's root stays as typed. One that the shell completed is made into such a path.
    pub fn asset(&self, typed: &str) -> Result<String> {
        let (root, path) = (Files::find_root(&self.start)?, Path::new(typed));
        if path.components().all(|part| matches!(part, Component::Normal(_))) && root.join(path).exists() {
            return Ok(typed.to_owned());
        }
        let inside = || {
            let (root, path) = (root.canonicalize().ok()?, path.canonicalize().ok()?);
            Some(path.strip_prefix(root).ok()?.to_str()?.to_owned())
        };
        Ok(inside().unwrap_or_else(|| typed.to_owned()))
    }

    pub fn run(&self, tool: &str, op: &str, args: Json) -> Result<Reply> {
        let session = self.session();
        let session = session.as_ref().map_err(Error::clone);
        Ok(progress::shown(|progress| engine::call_anywhere(session, &self.start, (tool, op), args, progress))?.into())
    }

    pub fn session(&self) -> Result<Session> {
        Session::new(Files::find_root(&self.start)?, CLIENT)
    }
}

pub fn worded(reply: Reply, words: impl FnOnce(&Json) -> String) -> Reply {
    Reply { text: Some(words(&reply.json)), ..reply }
}
