//! The playground's files, which the binary holds if `web/dist` was built before it.

use axum::http::header::CONTENT_TYPE;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use rust_embed::Embed;

const INDEX: &str = "index.html";

#[derive(Embed)]
#[folder = "../web/dist"]
#[allow_missing = true]
struct Site;

pub(super) fn absence() -> Option<&'static str> {
    Site::get(INDEX).is_none().then_some(
        "this binary was built without the playground's page: use a release archive, or run `cargo xtask play` in the repository",
    )
}

pub(super) async fn file(uri: Uri) -> Response {
    let path = uri.path().strip_prefix('/').filter(|path| !path.is_empty()).unwrap_or(INDEX);
    match Site::get(path) {
        Some(file) => ([(CONTENT_TYPE, file.metadata.mimetype().to_owned())], file.data).into_response(),
        None => (StatusCode::NOT_FOUND, absence().unwrap_or("there is no such file")).into_response(),
    }
}
