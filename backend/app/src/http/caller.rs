//! Who is calling: whether it is the owner, and from which network.

use std::net::{IpAddr, SocketAddr};

use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::HeaderMap;
use axum::http::request::Parts;
use axum_extra::extract::CookieJar;
use graphmoot_core::api::OWN_PAGE_HEADER;

use super::error::{ApiError, ApiResult};
use super::server::Server;
use crate::access::allowance::Network;
use crate::ids::digest;
use crate::refusal::Refusal;

pub const SESSION_COOKIE: &str = "graphmoot_session";

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or(""))
}

pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    header(headers, "authorization")?.strip_prefix("Bearer ")
}

/// The hash of the session's token. A browser sends the cookie with any page's request, so it counts only with ours.
pub fn session_of(headers: &HeaderMap) -> Option<String> {
    if let Some(token) = bearer(headers) {
        return Some(digest(token.as_bytes()));
    }
    if !is_own_page(headers) {
        return None;
    }
    CookieJar::from_headers(headers).get(SESSION_COOKIE).map(|cookie| digest(cookie.value().as_bytes()))
}

pub fn not_the_owner() -> Refusal {
    Refusal::forbidden(
        "only the server's owner may do this: sign in, or send the token in GRAPHMOOT_HOME/token as a bearer token",
    )
}

#[derive(Clone)]
pub struct Caller {
    /// Only a session shows this. An address never does, since a proxy or a tunnel makes everybody look local.
    pub is_owner: bool,
    pub network: Network,
}

impl FromRequestParts<Server> for Caller {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, server: &Server) -> ApiResult<Self> {
        // The guard, other extractors and the handler may each ask.
        if let Some(known) = parts.extensions.get::<Self>() {
            return Ok(known.clone());
        }
        let is_owner = match session_of(&parts.headers) {
            Some(session) => server.app.store.has_session(&session).await?,
            None => false,
        };
        let network = Network::from_request_parts(parts, server).await?;
        let caller = Self { is_owner, network };
        parts.extensions.insert(caller.clone());
        Ok(caller)
    }
}

impl FromRequestParts<Server> for Network {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, server: &Server) -> ApiResult<Self> {
        let peer = ConnectInfo::<SocketAddr>::from_request_parts(parts, server).await?.ip();
        let is_behind_proxy = server.app.models.visitors().behind_proxy;
        let forwarded = if is_behind_proxy { forwarded_address(&parts.headers) } else { None };
        Ok(Self::of(forwarded.unwrap_or(peer)))
    }
}

/// The last address in `X-Forwarded-For`, which is the one that the proxy added.
fn forwarded_address(headers: &HeaderMap) -> Option<IpAddr> {
    let addresses = headers.get_all("x-forwarded-for").iter().next_back()?.to_str().ok()?;
    addresses.rsplit(',').next()?.trim().parse().ok()
}

fn names_our_host(headers: &HeaderMap) -> bool {
    header(headers, "origin")
        .is_none_or(|origin| origin.split_once("://").map(|(_, host)| host) == header(headers, "host"))
}

/// Whether the request comes from one of our pages.
///
/// Over plain HTTP a browser sends no `Sec-Fetch-Site`, and a proxy may rewrite `Host`. Our own header then tells.
pub fn is_own_page(headers: &HeaderMap) -> bool {
    match header(headers, "sec-fetch-site") {
        Some(site) => site == "same-origin" || site == "none",
        None => headers.contains_key(OWN_PAGE_HEADER) || names_our_host(headers),
    }
}
