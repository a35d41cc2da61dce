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
    if response.ok() {
        Ok(response)
    } else {
        Err(response.json::<ErrorBody>().await.map_or(UNREACHABLE.to_owned(), |body| as_sentence(&body.error)))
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

pub async fn delete<T: DeserializeOwned>(path: &str) -> Fetched<T> {
    body_of(send(Request::delete(path).build()).await?).await
}

/// What is at a path that does not change.
pub fn resource<T: DeserializeOwned + 'static>(path: String) -> LocalResource<Fetched<T>> {
    LocalResource::new(move || {
        let path = path.clone();
        async move { get(&path).await }
    })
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

/// A stream of lines, such as server-sent messages. They are read with `fetch` since `EventSource` can neither post nor say why it failed.
pub struct Messages {
    reader: ReadableStreamDefaultReader,
    pending: Vec<u8>,
    /// How much of `pending` has been given out, and how much is known to hold no further line.
    taken: usize,
    searched: usize,
}

impl Messages {
    pub async fn get(path: &str) -> Fetched<Self> {
        Self::of(send(Request::get(path).build()).await?)
    }

    pub async fn post(path: &str, body: &impl Serialize) -> Fetched<Self> {
        Self::of(send(Request::post(path).json(body)).await?)
    }

    /// A file beside the pages, which the static site has too.
    pub async fn of_asset(name: &str) -> Fetched<Self> {
        let response = Request::get(name).send().await.ok().filter(Response::ok);
        Self::of(response.ok_or_else(|| format!("{name} cannot be loaded. Check the connection, and reload."))?)
    }

    pub fn of_stream(stream: &web_sys::ReadableStream) -> Self {
        Self { reader: stream.get_reader().unchecked_into(), pending: Vec::new(), taken: 0, searched: 0 }
    }

    fn of(response: Response) -> Fetched<Self> {
        Ok(Self::of_stream(&response.body().ok_or(UNREACHABLE)?))
    }

    /// Returns whether more came. Otherwise the stream has ended or broken.
    pub async fn wait(&mut self) -> bool {
        let chunk = JsFuture::from(self.reader.read()).await.ok();
        let bytes = chunk.and_then(|chunk| Reflect::get(&chunk, &"value".into()).ok()?.dyn_into::<Uint8Array>().ok());
        self.pending.drain(..self.taken);
        self.searched -= std::mem::take(&mut self.taken);
        // The last line of a file may lack its end.
        let lacks_end = bytes.is_none() && !self.pending.is_empty();
        self.pending.extend(bytes.as_ref().map(Uint8Array::to_vec).unwrap_or_default());
        self.pending.extend(lacks_end.then_some(b'\n'));
        bytes.is_some() || lacks_end
    }

    /// The next whole line that has arrived and is not blank.
    pub fn line(&mut self) -> Option<&[u8]> {
        loop {
            let length = self.pending[self.searched..].iter().position(|&byte| byte == b'\n');
            self.searched = length.map_or(self.pending.len(), |length| self.searched + length + 1);
            let start = length.map(|_| std::mem::replace(&mut self.taken, self.searched))?;
            if !self.pending[start..self.taken].trim_ascii().is_empty() {
                return Some(&self.pending[start..self.taken]);
            }
        }
    }

    /// The messages that have arrived, or `None` once the stream has ended or broken.
    pub async fn next<T: DeserializeOwned>(&mut self) -> Option<Vec<T>> {
        let mut messages = self.wait().await.then(Vec::new)?;
        while let Some(line) = self.line() {
            messages.extend(message_in(line));
        }
        Some(messages)
    }
}

pub fn message_in<T: DeserializeOwned>(line: &[u8]) -> Option<T> {
    serde_json::from_slice(line.strip_prefix(b"data:")?).ok()
}

impl Drop for Messages {
    /// Closes the connection, which tells the server to stop.
    fn drop(&mut self) {
        let cancelling = JsFuture::from(self.reader.cancel());
        leptos::task::spawn_local(async move { drop(cancelling.await) });
    }
}
