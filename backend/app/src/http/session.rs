//! The owner's sign-in.

use axum::Json;
use axum::extract::{Query, State};
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Redirect, Response};
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use graphmoot_core::api::{Access, Password, Session};

use super::caller::{Caller, SESSION_COOKIE, session_of};
use super::error::ApiResult;
use super::server::Server;
use crate::access::allowance::Network;
use crate::access::owner;

fn session_cookie(headers: &HeaderMap, token: String, seconds: i64) -> CookieJar {
    let names_https = |name| headers.get(name).is_some_and(|value| value.as_bytes().starts_with(b"https"));
    let is_https = names_https("origin") || names_https("x-forwarded-proto");
    // With no path, the cookie goes to the API's folder alone, wherever a proxy has put that.
    let cookie = Cookie::build((SESSION_COOKIE, token))
        .max_age(time::Duration::seconds(seconds))
        .http_only(true)
        .same_site(SameSite::Strict)
        .secure(is_https);
    CookieJar::new().add(cookie)
}

fn with_cookie(headers: &HeaderMap, token: String, seconds: i64) -> Response {
    (session_cookie(headers, token.clone(), seconds), Json(Session { token })).into_response()
}

/// Says whether the caller is signed in.
#[utoipa::path(
    get, path = "/api/session", tag = "access",
    responses((status = OK, description = "What the caller may do.", body = Access)),
)]
pub async fn get_access(State(server): State<Server>, caller: Caller) -> ApiResult<Json<Access>> {
    let has_password = server.app.store.password_hash().await?.is_some();
    Ok(Json(Access { has_password, is_signed_in: caller.is_owner, is_owner: caller.is_owner }))
}

#[derive(serde::Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct LinkQuery {
    /// The owner's token.
    token: String,
}

/// Signs a browser in for 30 days.
///
/// This is the link that `graphmoot serve` prints.
#[utoipa::path(
    get, path = "/api/sign-in", tag = "access", params(LinkQuery),
    responses((
        status = SEE_OTHER, description = "Leads to the start page, or to a sign-in form if the token is not valid.",
        headers(("Location" = String, description = "The page's address.")),
    )),
)]
pub async fn follow_link(
    State(server): State<Server>,
    headers: HeaderMap,
    Query(link): Query<LinkQuery>,
) -> ApiResult<Response> {
    let Some(token) = owner::sign_in_with_token(&server.app.store, &link.token).await? else {
        return Ok(Redirect::to("../#/stale-link").into_response());
    };
    Ok((session_cookie(&headers, token, owner::SESSION_SECONDS), Redirect::to("../")).into_response())
}

/// Signs in for 30 days, with the password or the owner's token.
///
/// A browser keeps the cookie. A script sends the returned token as `Authorization: Bearer`. A wrong password is
/// refused with status 403.
#[utoipa::path(
    post, path = "/api/session", tag = "access", request_body = Password,
    responses((status = OK, description = "The new session.", body = Session)),
)]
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
///
/// If it is called with the owner's token, that token ends, and the server writes a new one when it next starts.
#[utoipa::path(
    post, path = "/api/sign-out", tag = "access",
    responses((status = OK, description = "An empty token.", body = Session)),
)]
pub async fn sign_out(State(server): State<Server>, headers: HeaderMap) -> ApiResult<Response> {
    server.app.store.end_session(&session_of(&headers).unwrap_or_default()).await?;
    Ok(with_cookie(&headers, String::new(), 0))
}

/// Sets the owner's password.
///
/// It also ends all sessions, replaces the owner's token, and signs the caller in again.
#[utoipa::path(
    post, path = "/api/password", tag = "access", request_body = Password,
    responses((status = OK, description = "The new session.", body = Session)),
)]
pub async fn set_password(
    State(server): State<Server>,
    headers: HeaderMap,
    Json(given): Json<Password>,
) -> ApiResult<Response> {
    let hash = owner::set_password(&server.app.store, &server.app.home, given.password).await?;
    let token = owner::new_session(&server.app.store, &hash).await?;
    Ok(with_cookie(&headers, token, owner::SESSION_SECONDS))
}
