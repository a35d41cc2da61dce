//! Who may call what. The owner is whoever is on the server's own machine, and not through another site's page.

use std::net::{IpAddr, SocketAddr};

use axum::extract::{ConnectInfo, Request};
use axum::http::HeaderMap;
use axum::http::uri::Authority;
use axum::middleware::{Next, from_fn};
use axum::response::IntoResponse;
use utoipa::openapi::extensions::ExtensionsBuilder;
use utoipa_axum::router::UtoipaMethodRouter;

use super::Server;
use super::error::ApiError;
use crate::app::Refusal;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Visitor,
    Owner,
}

impl Role {
    /// Writes the role into the OpenAPI document and enforces it, in one place so that the two cannot differ.
    pub fn may_call(self, (schemas, mut paths, router): UtoipaMethodRouter<Server>) -> UtoipaMethodRouter<Server> {
        let name = if self == Self::Owner { "owner" } else { "visitor" };
        for item in paths.paths.values_mut() {
            for operation in
                [&mut item.get, &mut item.post, &mut item.put, &mut item.patch, &mut item.delete].into_iter().flatten()
            {
                operation.extensions = Some(ExtensionsBuilder::new().add("x-role", name).build());
            }
        }
        let guard = move |ConnectInfo(peer): ConnectInfo<SocketAddr>, request: Request, next: Next| async move {
            if self == Self::Visitor || is_owner(peer.ip(), request.headers()) {
                return next.run(request).await;
            }
            let refusal =
                Refusal::Forbidden("only the server's owner may do this, from a page opened at localhost".to_owned());
            ApiError::from(refusal).into_response()
        };
        (schemas, paths, router.route_layer(from_fn(guard)))
    }
}

fn is_owner(peer: IpAddr, headers: &HeaderMap) -> bool {
    let header = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or(""));
    let host = header("host").unwrap_or("");
    // Another site can point its own name at this machine, but then Host holds that name.
    let is_local_name = host.parse::<Authority>().is_ok_and(|authority| {
        authority.host() == "localhost"
            || authority.host().trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    });
    let is_own_page = header("origin").is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
        && header("sec-fetch-site").is_none_or(|site| site == "same-origin" || site == "none");
    let is_proxied = ["forwarded", "x-forwarded-for", "x-real-ip"].iter().any(|name| header(name).is_some());
    peer.to_canonical().is_loopback() && is_local_name && is_own_page && !is_proxied
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_caller_on_another_machine_is_not_the_owner_whatever_it_claims() {
        let headers = HeaderMap::from_iter([(axum::http::header::HOST, "localhost:8080".parse().unwrap())]);
        assert!(is_owner("::1".parse().unwrap(), &headers));
        assert!(!is_owner("192.0.2.7".parse().unwrap(), &headers));
    }
}
