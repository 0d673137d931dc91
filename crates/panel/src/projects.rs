//! The projects that the page shows, and the running of a request on one of them.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path as FilePath, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use axum::Json;
use axum::extract::{FromRequestParts, Path, State};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use scenewright_engine::{Error, Files, Overseer, Reply, Result, known_projects};
use serde_json::{Value, json};

use crate::{Panel, plans};

/// A request names a project by its id, so it can reach no other folder.
pub struct Projects {
    starts: Vec<PathBuf>,
    open: Mutex<BTreeMap<String, Arc<Overseer>>>,
}

impl Projects {
    pub fn new(starts: Vec<PathBuf>) -> Self {
        Self { starts, open: Mutex::default() }
    }

    /// Those that the panel was started with come first.
    fn roots(&self) -> Vec<PathBuf> {
        let own: Vec<_> = self.starts.iter().filter_map(|start| Files::find_root(start).ok()).collect();
        let mut others: Vec<_> = known_projects().into_iter().map(|known| known.root).collect();
        others.retain(|root| !own.contains(root));
        others.sort_by_cached_key(|root| (name(root).to_lowercase(), root.clone()));
        own.into_iter().chain(others).collect()
    }

    fn overseer(&self, id: &str) -> Result<Arc<Overseer>> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(overseer) = open.get(id) {
            return Ok(Arc::clone(overseer));
        }
        let root = self.roots().into_iter().find(|root| id_of(root) == id);
        let root = root.ok_or_else(|| Error::not_found("There is no such project.").next_step("Reload the page."))?;
        Ok(Arc::clone(open.entry(id.into()).or_insert(Arc::new(Overseer::new(root)?))))
    }

    /// What cannot be read is named, and hides neither the rest nor other projects.
    fn state(&self, root: &FilePath) -> Value {
        let (id, mut faults) = (id_of(root), Vec::new());
        let overseer = self.overseer(&id).map_err(|error| faults.push(error)).ok();
        let policy = overseer.as_ref().and_then(|it| it.session().policy().map_err(|error| faults.push(error)).ok());
        let requests = overseer.as_ref().and_then(|it| it.allow_requests().ok()).unwrap_or_default();
        let waiting = overseer.and_then(|it| it.waiting().map_err(|error| faults.push(error)).ok());
        let waiting: Vec<_> = waiting.iter().flatten().map(plans::brief).collect();
        faults.dedup();
        let (name, root) = (name(root), root.to_string_lossy());
        json!({
            "id": id, "name": name, "root": root, "policy": policy, "waiting": waiting, "requests": requests,
            "faults": faults,
        })
    }
}

fn id_of(root: &FilePath) -> String {
    let mut hasher = DefaultHasher::new();
    root.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

fn name(root: &FilePath) -> String {
    root.file_name().unwrap_or(root.as_os_str()).to_string_lossy().into_owned()
}

/// The page asks this once a second.
pub async fn list(State(panel): State<Panel>) -> Response {
    answer(Box::new(move || {
        let projects = &panel.0.projects;
        Ok(json!({"projects": projects.roots().iter().map(|root| projects.state(root)).collect::<Vec<_>>()}))
    }))
    .await
}

/// The project that a route's path names.
pub struct Project {
    panel: Panel,
    id: String,
}

impl FromRequestParts<Panel> for Project {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, panel: &Panel) -> Result<Self, Response> {
        let Path(id) = Path::from_request_parts(parts, panel).await.map_err(IntoResponse::into_response)?;
        Ok(Self { panel: panel.clone(), id })
    }
}

impl Project {
    pub async fn answer(self, work: impl FnOnce(&Overseer) -> Result<Value> + Send + 'static) -> Response {
        answer(Box::new(move || work(&*self.panel.0.projects.overseer(&self.id)?))).await
    }
}

/// The work goes on to its end even if the page is closed.
async fn answer(work: Box<dyn FnOnce() -> Result<Value> + Send>) -> Response {
    let (status, body) = match tokio::task::spawn_blocking(work).await {
        Ok(Ok(value)) => (StatusCode::OK, value),
        Ok(Err(error)) => (StatusCode::UNPROCESSABLE_ENTITY, Reply::from(error).json),
        Err(_panic) => (StatusCode::INTERNAL_SERVER_ERROR, Reply::crashed().json),
    };
    (status, Json(body)).into_response()
}
