//! Calls to the backend. Addresses are relative, and errors are sentences fit to show.

use gloo_net::http::{Request, Response};
use graphmoot_core::api::{Catalogue, ErrorBody};
use js_sys::{Reflect, Uint8Array};
use leptos::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::ReadableStreamDefaultReader;

pub const UNREACHABLE: &str = "The Graphmoot server cannot be reached.";

const NO_SERVER: &str = "That needs a Graphmoot server, and this is the static site.";

pub type Fetched<T> = Result<T, String>;

async fn send(request: Result<Request, gloo_net::Error>) -> Fetched<Response> {
    if !crate::files::has_server() {
        return Err(NO_SERVER.to_owned());
    }
    let response = request.map_err(|error| error.to_string())?.send().await.map_err(|_| UNREACHABLE)?;
    match response.ok() {
        true => Ok(response),
        false => {
            Err(response.json::<ErrorBody>().await.map_or(UNREACHABLE.to_owned(), |body| as_sentence(&body.error)))
        }
    }
}

/// The server's errors are written to follow "error: ".
pub fn as_sentence(error: &str) -> String {
    let starts_with_word =
        error.split(' ').next().is_some_and(|word| word.chars().all(|letter| letter.is_ascii_lowercase()));
    let (head, tail) = error.split_at(usize::from(starts_with_word).min(error.len()));
    format!("{}{}.", head.to_uppercase(), tail.trim_end_matches('.'))
}

async fn body_of<T: DeserializeOwned>(response: Response) -> Fetched<T> {
    response.json().await.map_err(|error| format!("The server's reply cannot be read: {error}"))
}

pub async fn get<T: DeserializeOwned>(path: &str) -> Fetched<T> {
    body_of(send(Request::get(path).build()).await?).await
}

pub async fn post<T: DeserializeOwned>(path: &str, body: &impl Serialize) -> Fetched<T> {
    body_of(send(Request::post(path).json(body)).await?).await
}

/// The browser streams the file, so it never passes through the wasm's memory.
pub async fn post_file<T: DeserializeOwned>(path: &str, file: web_sys::File) -> Fetched<T> {
    body_of(send(Request::post(path).header("content-type", "application/octet-stream").body(file)).await?).await
}

pub fn catalogue() -> LocalResource<Fetched<Catalogue>> {
    LocalResource::new(|| get("api/catalogue"))
}

pub fn query(pairs: impl IntoIterator<Item = (String, String)>) -> String {
    let pair = |(name, value): (String, String)| format!("{name}={}", js_sys::encode_uri_component(&value));
    pairs.into_iter().map(pair).collect::<Vec<_>>().join("&")
}

/// Server-sent messages, read with `fetch` since `EventSource` can neither post nor say why it failed.
pub struct Messages {
    reader: ReadableStreamDefaultReader,
    pending: Vec<u8>,
}

impl Messages {
    pub async fn get(path: &str) -> Fetched<Self> {
        Self::of(send(Request::get(path).build()).await?)
    }

    pub async fn post(path: &str, body: &impl Serialize) -> Fetched<Self> {
        Self::of(send(Request::post(path).json(body)).await?)
    }

    fn of(response: Response) -> Fetched<Self> {
        Ok(Self { reader: response.body().ok_or(UNREACHABLE)?.get_reader().unchecked_into(), pending: Vec::new() })
    }

    /// The messages that have arrived, or `None` once the stream has ended or broken.
    pub async fn next<T: DeserializeOwned>(&mut self) -> Option<Vec<T>> {
        let chunk = JsFuture::from(self.reader.read()).await.ok()?;
        self.pending.extend(Reflect::get(&chunk, &"value".into()).ok()?.dyn_into::<Uint8Array>().ok()?.to_vec());
        let whole_lines = self.pending.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        let lines: Vec<u8> = self.pending.drain(..whole_lines).collect();
        let data = lines.split(|&byte| byte == b'\n').filter_map(|line| line.strip_prefix(b"data:"));
        Some(data.filter_map(|json| serde_json::from_slice(json).ok()).collect())
    }
}

impl Drop for Messages {
    /// Closes the connection, which tells the server to stop.
    fn drop(&mut self) {
        let cancelling = JsFuture::from(self.reader.cancel());
        leptos::task::spawn_local(async move { drop(cancelling.await) });
    }
}
