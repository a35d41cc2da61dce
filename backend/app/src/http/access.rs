//! Who may call what.

use std::net::{IpAddr, SocketAddr};

use axum::Extension;
use axum::body::Body;
use axum::extract::{ConnectInfo, FromRequestParts, Request};
use axum::http::HeaderMap;
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::middleware::{Next, from_fn};
use graphmoot_core::api::Access;
use tower_http::timeout::DeadlineBody;
use utoipa::openapi::extensions::ExtensionsBuilder;
use utoipa_axum::router::UtoipaMethodRouter;

use super::Server;
use super::connections::LONGEST_PAUSE;
use super::error::{ApiError, ApiResult, with_cause};
use crate::allowance::Network;
use crate::app::{Refusal, digest};

pub const COOKIE: &str = "graphmoot_session";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Visitor,
    /// The owner, or anyone if the run is published. The route itself checks that, with [`Caller::check_readable`].
    Reader,
    /// The owner, or anyone if visitors have an allowance.
    Guest,
    /// The route itself checks the invitation and the worker's secret.
    Worker,
    /// Whoever is signed in. On loopback, until a password is set, whoever is on the server's own machine.
    Owner,
    /// Whoever is signed in, and nobody else: workers may well sit at the server's own machine.
    Lead,
}

impl Role {
    fn name(self) -> &'static str {
        match self {
            Self::Visitor => "visitor",
            Self::Reader => "reader",
            Self::Guest => "guest",
            Self::Worker => "worker",
            Self::Owner => "owner",
            Self::Lead => "lead",
        }
    }

    /// Writes the role into the OpenAPI document and enforces it, in one place so that the two cannot differ.
    pub fn may_call(self, (schemas, mut paths, router): UtoipaMethodRouter<Server>) -> UtoipaMethodRouter<Server> {
        for item in paths.paths.values_mut() {
            for operation in
                [&mut item.get, &mut item.post, &mut item.put, &mut item.patch, &mut item.delete].into_iter().flatten()
            {
                operation.extensions = Some(ExtensionsBuilder::new().add("x-role", self.name()).build());
            }
        }
        let guard = move |Extension(server): Extension<Server>, request: Request, next: Next| async move {
            let (mut parts, body) = request.into_parts();
            if parts.uri.to_string().contains("%00") {
                Err(Refusal::Invalid("an address cannot hold a NUL".to_owned()))?;
            }
            // A stranger's body is small, and must not hold its connection by trickling in.
            let body = match self {
                Self::Visitor | Self::Worker | Self::Guest => Body::new(DeadlineBody::new(LONGEST_PAUSE, body)),
                Self::Reader | Self::Owner | Self::Lead => body,
            };
            if matches!(self, Self::Visitor | Self::Worker) {
                return Ok(next.run(Request::from_parts(parts, body)).await);
            }
            let Caller { access, network } = Caller::from_request_parts(&mut parts, &server).await?;
            let is_guest = server.app.models.visitors().model.is_some() && is_own_page(&parts.headers);
            let answering = next.run(Request::from_parts(parts, body));
            match self {
                Self::Lead if !access.is_signed_in => Err(not_the_owner().into()),
                _ if access.is_owner => ApiResult::Ok(with_cause(answering.await)),
                Self::Guest if is_guest => Ok(answering.await),
                Self::Reader => Ok(server.readers.in_turn(network, answering).await?),
                _ => Err(not_the_owner().into()),
            }
        };
        (schemas, paths, router.route_layer(from_fn(guard)))
    }
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or(""))
}

pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    header(headers, "authorization")?.strip_prefix("Bearer ")
}

/// The hash of the session's token. A browser sends the cookie with any page's request, so it counts only with ours.
pub fn session_of(headers: &HeaderMap) -> Option<String> {
    let cookies = headers.get_all("cookie").iter().filter_map(|value| value.to_str().ok()).flat_map(|it| it.split(';'));
    let cookie = cookies.filter_map(|pair| pair.trim().strip_prefix(COOKIE)?.strip_prefix('=')).next_back();
    bearer(headers).or(cookie.filter(|_| is_own_page(headers))).map(|token| digest(token.as_bytes()))
}

fn not_the_owner() -> Refusal {
    Refusal::Forbidden("only the server's owner may do this: sign in on the Studies page".to_owned())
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
        let forwarded = (parts.headers.get_all("x-forwarded-for").iter().next_back())
            .and_then(|it| it.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
        Ok(Self::of(forwarded.filter(|_| server.app.models.visitors().behind_proxy).unwrap_or(peer)))
    }
}

impl Caller {
    /// A visitor is not told whether the run exists.
    pub async fn check_readable(&self, server: &Server, run: &str) -> ApiResult<()> {
        let may_read =
            self.access.is_owner || server.app.store.find_run(run).await?.is_some_and(|run| run.is_published);
        if may_read { Ok(()) } else { Err(not_the_owner().into()) }
    }
}

fn names_our_host(headers: &HeaderMap) -> bool {
    header(headers, "origin")
        .is_none_or(|origin| origin.split_once("://").map(|(_, host)| host) == header(headers, "host"))
}

/// A proxy may rewrite `Host`, so the browser's own word goes first.
fn is_own_page(headers: &HeaderMap) -> bool {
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
