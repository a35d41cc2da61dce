//! The front end, from inside the binary.

use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

use super::error::ApiResult;
use crate::ids::fingerprint;
use crate::refusal::Refusal;

#[derive(rust_embed::Embed)]
#[folder = "../../frontend/dist"]
#[allow_missing = true]
struct Pages;

pub async fn get_page(uri: Uri, headers: HeaderMap) -> ApiResult<Response> {
    let name = Some(uri.path().trim_start_matches('/')).filter(|name| !name.is_empty()).unwrap_or("index.html");
    let file = Pages::get(name).ok_or_else(|| {
        Refusal::NotFound(match name {
            "index.html" => "this binary was built without its pages: build it with ./dev run".to_owned(),
            _ => format!("there is nothing at {}", uri.path()),
        })
    })?;
    let tag = format!("\"{}\"", &fingerprint(&file.metadata.sha256_hash())?[..16]);
    let is_unchanged = headers.get(header::IF_NONE_MATCH).is_some_and(|known| *known == tag);
    let headers =
        [(header::CONTENT_TYPE, file.metadata.mimetype()), (header::ETAG, &tag), (header::CACHE_CONTROL, "no-cache")];
    Ok(if is_unchanged {
        (StatusCode::NOT_MODIFIED, headers).into_response()
    } else {
        (headers, file.data.clone()).into_response()
    })
}
