//! Calls to the server. Addresses are relative, so that the pages work under any path.

use gloo_net::http::{Method, QueryParams, Request, Response};
use graphmoot_core::api::{Catalogue, ErrorBody, OWN_PAGE_HEADER};
use leptos::prelude::LocalResource;
use serde::Serialize;
use serde::de::DeserializeOwned;
use web_sys::ReadableStream;

use super::sentence::as_sentence;
use super::streams::{Lines, Messages};
use crate::browser::{has_server, ignore_rest_of_double_click};

/// Signals hold these and must clone them, so the causes are kept as text.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ServerError {
    #[error("That needs a Graphmoot server, and this is the static site.")]
    StaticSite,
    #[error("{0}")]
    InvalidRequest(String),
    #[error("The Graphmoot server cannot be reached.")]
    Unreachable,
    #[error("{}", as_sentence(.0))]
    Refused(String),
    #[error("The server's reply cannot be read: {0}")]
    UnreadableReply(String),
}

pub type ServerResult<T> = Result<T, ServerError>;

async fn send(request: Result<Request, gloo_net::Error>) -> ServerResult<Response> {
    if !has_server() {
        return Err(ServerError::StaticSite);
    }
    let request = request.map_err(|error| ServerError::InvalidRequest(error.to_string()))?;
    if request.method() != Method::GET {
        ignore_rest_of_double_click();
    }
    request.headers().set(OWN_PAGE_HEADER, "1");
    let response = request.send().await.map_err(|_| ServerError::Unreachable)?;
    if response.ok() {
        return Ok(response);
    }
    // An error page in any other form is a proxy's.
    let body: ErrorBody = response.json().await.map_err(|_| ServerError::Unreachable)?;
    Err(ServerError::Refused(body.error))
}

async fn fetch_json<T: DeserializeOwned>(request: Result<Request, gloo_net::Error>) -> ServerResult<T> {
    let response = send(request).await?;
    response.json().await.map_err(|error| ServerError::UnreadableReply(error.to_string()))
}

async fn fetch_stream(request: Result<Request, gloo_net::Error>) -> ServerResult<ReadableStream> {
    send(request).await?.body().ok_or(ServerError::Unreachable)
}

pub async fn get<T: DeserializeOwned>(path: &str) -> ServerResult<T> {
    fetch_json(Request::get(path).build()).await
}

pub async fn post<T: DeserializeOwned>(path: &str, body: &impl Serialize) -> ServerResult<T> {
    fetch_json(Request::post(path).json(body)).await
}

pub async fn delete<T: DeserializeOwned>(path: &str) -> ServerResult<T> {
    fetch_json(Request::delete(path).build()).await
}

/// The browser streams the file, so it never passes through the wasm's memory.
pub async fn post_file<T: DeserializeOwned>(path: &str, file: web_sys::File) -> ServerResult<T> {
    fetch_json(Request::post(path).header("content-type", "application/octet-stream").body(file)).await
}

pub async fn get_lines(path: &str) -> ServerResult<Lines> {
    fetch_stream(Request::get(path).build()).await.map(Lines::new)
}

pub async fn get_messages(path: &str) -> ServerResult<Messages> {
    fetch_stream(Request::get(path).build()).await.map(Messages::new)
}

pub async fn post_for_messages(path: &str, body: &impl Serialize) -> ServerResult<Messages> {
    fetch_stream(Request::post(path).json(body)).await.map(Messages::new)
}

/// Fetches a fixed path.
pub fn resource<T: DeserializeOwned + 'static>(path: impl Into<String>) -> LocalResource<ServerResult<T>> {
    let path = path.into();
    LocalResource::new(move || {
        let path = path.clone();
        async move { get(&path).await }
    })
}

pub fn catalogue() -> LocalResource<ServerResult<Catalogue>> {
    resource("api/catalogue")
}

/// The pairs as a query string, without the `?`.
pub fn query(pairs: &[(impl AsRef<str>, String)]) -> String {
    let query = QueryParams::new();
    for (name, value) in pairs {
        query.append(name.as_ref(), value);
    }
    query.to_string()
}
