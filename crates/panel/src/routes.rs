//! Every route. They serve the page of the same release, and are no interface for other programs.

use axum::Router;
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::Redirect;
use axum::routing::{get, post};

use crate::{PATH, Panel, guard, page, plans, policy, projects, reads, setup};

pub fn router(panel: Panel) -> Router {
    let of_project = Router::new()
        .route("/waiting", get(plans::text))
        .route("/changes", get(plans::changes))
        .route("/approve", post(plans::approve))
        .route("/deny", post(plans::deny))
        .route("/undo", post(plans::undo))
        .route("/history", get(plans::history))
        .route("/policy", get(policy::choices).post(policy::set))
        .route("/request", post(policy::answer_request))
        .route("/read", post(reads::read))
        .route("/log", get(reads::log))
        .route("/clients", get(reads::clients))
        .route("/editors", get(reads::editors))
        .route("/setup", get(setup::clients).post(setup::change))
        .route("/last-check", get(setup::last_check));
    let private = Router::new()
        .route("/projects", get(projects::list))
        .nest("/projects/{project}", of_project)
        .route_layer(from_fn_with_state(panel.clone(), guard::require_key));
    Router::new()
        .nest(&format!("{PATH}/api"), private)
        .route(&format!("{PATH}/api/ticket"), post(guard::redeem))
        .route(PATH, get(Redirect::temporary(&format!("{PATH}/"))))
        .route(&format!("{PATH}/"), get(page::index))
        .route(&format!("{PATH}/{{*file}}"), get(page::file))
        .route_layer(map_response(guard::harden))
        .with_state(panel)
}
