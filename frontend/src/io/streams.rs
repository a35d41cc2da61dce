//! Reads a response or a file while it arrives. Dropping a reader closes the connection, so that the server stops.

use std::io::{self, Cursor};

use futures::stream::{IntoAsyncRead, LocalBoxStream, ReadyChunks};
use futures::{AsyncBufReadExt, StreamExt, TryStreamExt};
use js_sys::Uint8Array;
use serde::de::DeserializeOwned;
use sse_stream::SseByteStream;
use wasm_bindgen::JsCast;
use web_sys::ReadableStream;

const MAX_BATCH_MESSAGES: usize = 4096;

type Chunks = LocalBoxStream<'static, io::Result<Vec<u8>>>;

fn chunks(stream: ReadableStream) -> Chunks {
    wasm_streams::ReadableStream::from_raw(stream.unchecked_into())
        .into_stream()
        .map_ok(|chunk| chunk.unchecked_into::<Uint8Array>().to_vec())
        .map_err(|_| io::ErrorKind::ConnectionAborted.into())
        .boxed_local()
}

/// The lines of a stream.
pub struct Lines(IntoAsyncRead<Chunks>);

impl Lines {
    pub fn new(stream: ReadableStream) -> Self {
        Self(chunks(stream).into_async_read())
    }

    /// The next line that is not blank, or `None` once the stream has ended or broken.
    pub async fn next(&mut self) -> Option<Vec<u8>> {
        let mut line = Vec::new();
        while self.0.read_until(b'\n', &mut line).await.ok()? > 0 {
            if !line.trim_ascii().is_empty() {
                return Some(line);
            }
            line.clear();
        }
        None
    }
}

/// Server-sent events whose data is JSON. They come by `fetch`, as `EventSource` cannot post or say why it failed.
pub struct Messages(ReadyChunks<LocalBoxStream<'static, Option<String>>>);

impl Messages {
    pub(super) fn new(stream: ReadableStream) -> Self {
        let events = SseByteStream::new(chunks(stream).map_ok(Cursor::new));
        let data = events.map(|event| event.ok()?.data);
        Self(data.boxed_local().ready_chunks(MAX_BATCH_MESSAGES))
    }

    /// The messages that have arrived, or `None` once the stream has ended or broken. Each is parsed only when the
    /// caller reaches it, so that the caller can yield to the browser in between.
    pub async fn next_batch<T: DeserializeOwned>(&mut self) -> Option<impl Iterator<Item = T> + use<T>> {
        let batch = self.0.next().await?;
        Some(batch.into_iter().flatten().filter_map(|data| serde_json::from_slice(data.as_bytes()).ok()))
    }
}
