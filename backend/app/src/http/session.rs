//! The owner's sign-in.

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use graphmoot_core::api::{Access, Password, Session};

use super::caller::{Caller, SESSION_COOKIE, session_of};
use super::error::ApiResult;
use super::server::Server;
use crate::access::allowance::Network;
use crate::access::owner;

fn with_cookie(headers: &HeaderMap, token: String, seconds: i64) -> Response {
    let is_https = headers.get(header::ORIGIN).is_some_and(|origin| origin.as_bytes().starts_with(b"https:"));
    // With no path, the cookie goes to the API's folder alone, wherever a proxy has put that.
    let cookie = Cookie::build((SESSION_COOKIE, token.clone()))
        .max_age(time::Duration::seconds(seconds))
        .http_only(true)
        .same_site(SameSite::Strict)
        .secure(is_https);
    (CookieJar::new().add(cookie), Json(Session { token })).into_response()
}

/// What the caller may do.
#[utoipa::path(get, path = "/api/session", responses((status = OK, body = Access)))]
pub async fn get_access(caller: Caller) -> Json<Access> {
    Json(caller.access)
}

/// Signs in for 30 days. A browser keeps the cookie; a script sends the token as `Authorization: Bearer`.
#[utoipa::path(post, path = "/api/session", responses((status = OK, body = Session)))]
pub async fn sign_in(
    State(server): State<Server>,
    network: Network,
    headers: HeaderMap,
    Json(given): Json<Password>,
) -> ApiResult<Response> {
    let signing_in = async move { owner::sign_in(&server.app.store, given.password).await };
    let token = server.sign_in_turns.in_turn(network, signing_in).await??;
    Ok(with_cookie(&headers, token, owner::SESSION_SECONDS))
}

/// Ends the caller's session.
#[utoipa::path(post, path = "/api/sign-out", responses((status = OK, body = Session)))]
pub async fn sign_out(State(server): State<Server>, headers: HeaderMap) -> ApiResult<Response> {
    server.app.store.end_session(&session_of(&headers).unwrap_or_default()).await?;
    Ok(with_cookie(&headers, String::new(), 0))
}

/// Sets the password, ends all sessions, and signs in. From then on every owner's route needs a session.
#[utoipa::path(post, path = "/api/password", responses((status = OK, body = Session)))]
pub async fn set_password(
    State(server): State<Server>,
    headers: HeaderMap,
    Json(given): Json<Password>,
) -> ApiResult<Response> {
    let hash = owner::set_password(&server.app.store, given.password).await?;
    let token = owner::new_session(&server.app.store, &hash).await?;
    Ok(with_cookie(&headers, token, owner::SESSION_SECONDS))
}
