//! The one route that workers call.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::HeaderMap;
use graphmoot_core::study::{Ledger, Screen, Step, StepError, serve};

use super::caller::bearer;
use super::error::ApiResult;
use super::server::Server;
use crate::access::allowance::{Network, count_join};
use crate::clock::now_ms;
use crate::ids::digest;
use crate::refusal::Refusal;

pub const MAX_STEP_BYTES: usize = 256 << 10;
const MIN_SECRET_BYTES: usize = 20;
const ON_HOLD: &str = "this study is on hold: please tell the person who runs it, and open this link again later";

/// Takes a worker's step in a study.
///
/// The reply is sent once the step is stored. Every step is safe to send twice.
#[utoipa::path(
    post, path = "/api/work/{invitation}", tag = "studies",
    params(("invitation" = String, Path, description = "The `invitation` on the study's dashboard.")),
    request_body = Step,
    responses((status = OK, description = "The worker's next screen.", body = Screen)),
)]
pub async fn take_step(
    State(server): State<Server>,
    Path(invitation): Path<String>,
    network: Network,
    headers: HeaderMap,
    Json(step): Json<Step>,
) -> ApiResult<Json<Screen>> {
    let study = server.app.store.invited_to(&invitation).await?;
    let Some(secret) = bearer(&headers).filter(|secret| secret.len() >= MIN_SECRET_BYTES) else {
        let cause = format!("a worker's step needs a secret of {MIN_SECRET_BYTES} characters or more");
        return Err(Refusal::Forbidden(cause).into());
    };
    let token = digest(secret.as_bytes());
    if matches!(step, Step::Consent { .. }) {
        let token = token.clone();
        if !server.app.ledgers.with(&study, move |ledger: &mut Ledger| ledger.has_joined(&token)).await? {
            count_join(&server.app.store, server.app.models.visitors(), network).await?;
        }
    }
    let published = server.app.store.published_runs().await?;
    let serve_if_blind = move |ledger: &mut Ledger| {
        // An earlier release let a study be opened while its run was published.
        let is_exposed = ledger.status.is_live() && ledger.study.plan.runs.iter().any(|run| published.contains(run));
        (!is_exposed).then(|| serve(ledger, &token, step, now_ms()))
    };
    let served = server.app.ledgers.with(&study, serve_if_blind).await?.ok_or_else(|| Refusal::forbidden(ON_HOLD))?;
    Ok(Json(served.map_err(|error| match error {
        StepError::NotJoined => Refusal::conflict(error),
        _ => Refusal::invalid(error),
    })?))
}
