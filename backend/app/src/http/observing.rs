//! Times and logs each request.

use std::sync::Arc;
use std::time::Instant;

use axum::Extension;
use axum::extract::{MatchedPath, Request};
use axum::middleware::Next;
use axum::response::Response;

use crate::context::App;

/// By its route and not its address, which may hold an invitation or a Prolific ID.
pub async fn observe(Extension(app): Extension<Arc<App>>, request: Request, next: Next) -> Response {
    let route = request.extensions().get().map_or("page", MatchedPath::as_str).to_owned();
    let method = request.method().clone();
    let started = Instant::now();
    let response = next.run(request).await;
    let status = response.status().as_u16();
    let seconds = started.elapsed().as_secs_f64();
    tracing::info!(target: "requests", %method, route, status, seconds, "request");
    app.metrics.requests.get_or_create(&vec![("route", route), ("status", status.to_string())]).observe(seconds);
    response
}
