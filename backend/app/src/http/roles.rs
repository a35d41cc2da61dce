//! Who may call a route, and the guard that enforces it.

use axum::Extension;
use axum::body::Body;
use axum::extract::{FromRequestParts, Request};
use axum::middleware::{Next, from_fn};
use axum::response::Response;
use tower_http::timeout::DeadlineBody;
use utoipa::openapi::extensions::ExtensionsBuilder;
use utoipa_axum::router::UtoipaMethodRouter;

use super::caller::{Caller, is_own_page, not_the_owner};
use super::connections::LONGEST_PAUSE;
use super::error::{ApiResult, with_cause};
use super::openapi::{Credential, operations_of};
use super::readable::ReadableRuns;
use super::server::Server;
use crate::refusal::Refusal;

#[derive(Clone, Copy, PartialEq, Eq, strum::AsRefStr)]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Visitor,
    /// The owner, or anyone if the runs that the address names are published: see [`ReadableRuns`].
    Reader,
    /// The owner, or anyone if visitors have an allowance.
    Guest,
    /// The route itself checks the invitation and the worker's secret.
    Worker,
    /// Whoever is signed in.
    Owner,
}

impl Role {
    /// Writes the role into the OpenAPI document and enforces it, in one place so that the two cannot differ.
    pub fn may_call(self, (schemas, mut paths, router): UtoipaMethodRouter<Server>) -> UtoipaMethodRouter<Server> {
        for operation in operations_of(&mut paths) {
            operation.extensions = Some(ExtensionsBuilder::new().add("x-role", self.as_ref()).build());
            operation.security = Some(self.credentials().iter().map(|credential| credential.requirement()).collect());
        }
        let guard = move |Extension(server), request, next| self.guard(server, request, next);
        (schemas, paths, router.route_layer(from_fn(guard)))
    }

    /// A caller needs any one of these. Even a route that is open to all may tell the owner more.
    fn credentials(self) -> &'static [Credential] {
        match self {
            Self::Visitor | Self::Reader | Self::Guest => &[Credential::Token, Credential::Cookie, Credential::Nothing],
            Self::Worker => &[Credential::WorkerSecret],
            Self::Owner => &[Credential::Token, Credential::Cookie],
        }
    }

    async fn guard(self, server: Server, request: Request, next: Next) -> ApiResult<Response> {
        let (mut parts, body) = request.into_parts();
        if parts.uri.to_string().contains("%00") {
            return Err(Refusal::invalid("an address cannot hold a NUL").into());
        }
        // A stranger's body is small, and must not hold its connection by trickling in.
        let body = match self {
            Self::Visitor | Self::Worker | Self::Guest => Body::new(DeadlineBody::new(LONGEST_PAUSE, body)),
            Self::Reader | Self::Owner => body,
        };
        if matches!(self, Self::Visitor | Self::Worker) {
            return Ok(next.run(Request::from_parts(parts, body)).await);
        }
        let Caller { is_owner, network } = Caller::from_request_parts(&mut parts, &server).await?;
        if is_owner {
            return Ok(with_cause(next.run(Request::from_parts(parts, body)).await));
        }
        let has_allowance = server.app.models.visitors().model.is_some();
        match self {
            Self::Guest if has_allowance && is_own_page(&parts.headers) => {
                Ok(next.run(Request::from_parts(parts, body)).await)
            }
            Self::Reader => {
                let turns = server.reader_turns.clone();
                let reading = async move {
                    // Here too, so that a handler which does not ask for the runs is guarded all the same.
                    let readable = ReadableRuns::from_request_parts(&mut parts, &server).await?;
                    parts.extensions.insert(readable);
                    Ok(next.run(Request::from_parts(parts, body)).await)
                };
                turns.in_turn(network, reading).await?
            }
            _ => Err(not_the_owner().into()),
        }
    }
}
