//! Keeps a proxy from holding an event stream back.

use axum::http::{HeaderValue, header};
use axum::response::Response;

/// Without this header, nginx collects a response in its buffers before it passes any of it on.
pub async fn unbuffer_event_streams(mut response: Response) -> Response {
    if response.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind == "text/event-stream") {
        response.headers_mut().insert("x-accel-buffering", HeaderValue::from_static("no"));
    }
    response
}
