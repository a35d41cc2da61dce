//! Who is calling: whether it is the owner, and from which network.

use std::net::{IpAddr, SocketAddr};

use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::HeaderMap;
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum_extra::extract::CookieJar;
use graphmoot_core::api::Access;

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
    Refusal::forbidden("only the server's owner may do this: sign in on the Studies page")
}

pub struct Caller {
    pub access: Access,
    pub network: Network,
}

impl FromRequestParts<Server> for Caller {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, server: &Server) -> ApiResult<Self> {
        let peer = ConnectInfo::<SocketAddr>::from_request_parts(parts, server).await?.ip();
        let store = &server.app.store;
        let headers = &parts.headers;
        let has_password = store.password_hash().await?.is_some();
        let is_signed_in = match session_of(headers) {
            Some(session) => store.has_session(&session).await?,
            None => false,
        };
        // A proxy or a tunnel can make anybody look local, so with a password being local is not enough.
        let is_owner = is_signed_in || !has_password && server.is_on_loopback && is_local(peer, headers);
        let network = Network::from_request_parts(parts, server).await?;
        Ok(Self { access: Access { has_password, is_signed_in, is_owner }, network })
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

/// Whether the request comes from one of our pages. A proxy may rewrite `Host`, so `Sec-Fetch-Site` counts first.
pub fn is_own_page(headers: &HeaderMap) -> bool {
    header(headers, "sec-fetch-site")
        .map_or_else(|| names_our_host(headers), |site| site == "same-origin" || site == "none")
}

fn is_local(peer: IpAddr, headers: &HeaderMap) -> bool {
    // Another site can point its own name at this machine, but then Host holds that name.
    let is_local_name = header(headers, "host").unwrap_or("").parse::<Authority>().is_ok_and(|authority| {
        authority.host() == "localhost"
            || authority.host().trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    });
    let is_proxied = ["forwarded", "x-forwarded-for", "x-real-ip"].iter().any(|name| headers.contains_key(*name));
    peer.to_canonical().is_loopback() && is_local_name && is_own_page(headers) && names_our_host(headers) && !is_proxied
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_caller_on_another_machine_is_not_local_whatever_it_claims() {
        let headers = HeaderMap::from_iter([(axum::http::header::HOST, "localhost:8080".parse().unwrap())]);
        assert!(is_local("::1".parse().unwrap(), &headers));
        assert!(!is_local("192.0.2.7".parse().unwrap(), &headers));
    }
}
