//! The headers that limit what a browser does with a reply.

use axum::extract::Request;
use axum::http::{HeaderValue, Uri, header};
use axum::middleware::Next;
use axum::response::Response;

const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' blob:; \
    object-src 'none'; base-uri 'none'; form-action 'self'";
/// A second policy, since a browser enforces each that it is sent.
const NO_FRAMING: &str = "frame-ancestors 'none'";

/// Whether another site may show this in a frame. The server never sees the hash that chooses the page, so it is
/// `start.js` that keeps the embed view from the owner's pages and from the API.
fn is_embed_view(uri: &Uri) -> bool {
    matches!(uri.path(), "/" | "/index.html") && uri.query() == Some("embed")
}

pub async fn add_safety_headers(request: Request, next: Next) -> Response {
    let may_be_framed = is_embed_view(request.uri());
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    if !may_be_framed {
        headers.append(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(NO_FRAMING));
    }
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    response
}
