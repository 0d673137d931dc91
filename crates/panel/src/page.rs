//! The page's files. They are the same for everyone, and hold nothing of a project.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = embedded![
    "avatars.css",
    "base.css",
    "frame.css",
    "icon.svg",
    "index.html",
    "lib/api.js",
    "lib/dom.js",
    "lib/lists.js",
    "lib/view.js",
    "lib/words.js",
    "main.js",
    "parts/changes.js",
    "parts/chooser.js",
    "parts/expressions.js",
    "parts/frame.js",
    "parts/notice.js",
    "parts/picture.js",
    "parts/plan.js",
    "parts/profile.js",
    "parts/ranks.js",
    "parts/requests.js",
    "parts/states.js",
    "parts/text.js",
    "parts/tree.js",
    "parts/yes.js",
    "plans.css",
    "views.css",
    "views/avatars.js",
    "views/checks.js",
    "views/connections.js",
    "views/history.js",
    "views/log.js",
    "views/permissions.js",
    "views/scenes.js",
    "views/setup.js",
    "views/udon.js",
    "views/waiting.js",
];

pub async fn index() -> Response {
    file(Path("index.html".into())).await
}

pub async fn file(Path(name): Path<String>) -> Response {
    let Some((_, text)) = FILES.iter().find(|(known, _)| *known == name) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let media_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, media_type)], *text).into_response()
}
