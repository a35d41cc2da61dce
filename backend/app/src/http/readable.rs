//! The runs that a request names, once it is known that the caller may read them.

use std::collections::BTreeSet;

use axum::RequestPartsExt;
use axum::extract::{FromRequestParts, Path, Query};
use axum::http::request::Parts;
use graphmoot_core::api::Run;
use serde::Deserialize;

use super::caller::{Caller, not_the_owner};
use super::error::{ApiError, ApiResult};
use super::server::Server;
use crate::refusal::Refusal;

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct RunsQuery {
    /// Run ids with commas between them. The others are compared with the first.
    runs: String,
}

/// The run whose id is in the path, or else those in the query's `runs`.
///
/// The owner may read any run, and others only published ones. They are not told whether a run exists.
#[derive(Clone)]
pub struct ReadableRuns {
    pub ids: Vec<String>,
    pub is_owner: bool,
}

impl ReadableRuns {
    /// For a route that names one run.
    pub fn id(&self) -> &str {
        self.ids.first().map_or("", String::as_str)
    }
}

impl FromRequestParts<Server> for ReadableRuns {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, server: &Server) -> ApiResult<Self> {
        if let Some(checked) = parts.extensions.remove::<Self>() {
            return Ok(checked);
        }
        let ids = named_runs(parts).await?;
        let is_owner = Caller::from_request_parts(parts, server).await?.is_owner;
        if !is_owner {
            for id in BTreeSet::from_iter(&ids) {
                if server.app.store.find_run(id).await?.and_then(Run::for_visitor).is_none() {
                    return Err(not_the_owner().into());
                }
            }
        }
        Ok(Self { ids, is_owner })
    }
}

async fn named_runs(parts: &mut Parts) -> Result<Vec<String>, Refusal> {
    if let Some(Path(id)) = parts.extract::<Option<Path<String>>>().await.map_err(Refusal::invalid)? {
        return Ok(vec![id]);
    }
    let Query(RunsQuery { runs }) = parts.extract().await.map_err(Refusal::invalid)?;
    Ok(runs.split(',').map(str::to_owned).collect())
}
