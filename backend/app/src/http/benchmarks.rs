//! GraphModQA runs and their reports.

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::response::Response;
use graphmoot_core::api::{BenchmarkSpec, ItemPage, Quote, Run};
use graphmoot_core::modqa::report::{Filter, Report, RunRows, cells_csv};
use serde::Deserialize;

use super::access::Caller;
use super::error::ApiResult;
use super::{Server, download};
use crate::app::blocking;
use crate::runs::{benchmark, report_page, results};

const MAX_PAGE_ITEMS: usize = 100;

/// How many items, tokens and how much money a run would take. Asks no model.
#[utoipa::path(post, path = "/api/benchmarks/quote", responses((status = OK, body = Quote)))]
pub async fn quote_benchmark(State(server): State<Server>, Json(spec): Json<BenchmarkSpec>) -> ApiResult<Json<Quote>> {
    Ok(Json(benchmark::quote(&benchmark::complete(&server.app, spec)?).await?))
}

/// Starts a run, or resumes the one that asks the same model the same items.
#[utoipa::path(post, path = "/api/benchmarks", responses((status = OK, body = Run)))]
pub async fn start_benchmark(State(server): State<Server>, Json(spec): Json<BenchmarkSpec>) -> ApiResult<Json<Run>> {
    server.app.models.check_offered(&spec.model)?;
    let order = benchmark::find_or_create(&server.app, benchmark::complete(&server.app, spec)?, false).await?;
    let run = server.app.store.run(&order.run).await?;
    Ok(Json(if run.status.is_active() { run } else { server.jobs.submit(order).await? }))
}

#[derive(Deserialize, utoipa::IntoParams)]
pub struct Chosen {
    /// Run ids with commas between them. The others are compared with the first.
    runs: String,
}

impl Chosen {
    async fn summed_up<T: Send + 'static>(
        self,
        server: &Server,
        sum_up: impl FnOnce(&[RunRows]) -> T + Send + 'static,
    ) -> ApiResult<T> {
        let runs = results::rows_of(&server.app, &self.runs.split(',').collect::<Vec<_>>()).await?;
        Ok(blocking(move || sum_up(&runs)).await?)
    }
}

/// Tables and figures for one run or several.
#[utoipa::path(get, path = "/api/benchmarks/report", params(Chosen, Filter), responses((status = OK, body = Report)))]
pub async fn get_report(
    State(server): State<Server>,
    caller: Caller,
    Query(chosen): Query<Chosen>,
    Query(filter): Query<Filter>,
) -> ApiResult<Json<Report>> {
    for run in chosen.runs.split(',').collect::<std::collections::BTreeSet<_>>() {
        caller.check_readable(&server, run).await?;
    }
    Ok(Json(chosen.summed_up(&server, move |runs| Report::of(runs, &filter)).await?))
}

/// The report as one file.
#[utoipa::path(get, path = "/api/benchmarks/report.html", params(Chosen, Filter), responses((status = OK, body = String, content_type = "text/html")))]
pub async fn get_report_page(
    State(server): State<Server>,
    Query(chosen): Query<Chosen>,
    Query(filter): Query<Filter>,
) -> ApiResult<Response> {
    let page = chosen.summed_up(&server, move |runs| report_page::html(&Report::of(runs, &filter), &filter)).await?;
    Ok(download("report.html", "text/html", page))
}

/// Accuracy in every cell of the benchmark.
#[utoipa::path(get, path = "/api/benchmarks/cells.csv", params(Chosen, Filter), responses((status = OK, body = String, content_type = "text/csv")))]
pub async fn get_cells(
    State(server): State<Server>,
    Query(chosen): Query<Chosen>,
    Query(filter): Query<Filter>,
) -> ApiResult<Response> {
    Ok(download("cells.csv", "text/csv", chosen.summed_up(&server, move |runs| cells_csv(runs, &filter)).await?))
}

#[derive(Deserialize, utoipa::IntoParams)]
pub struct Paging {
    offset: Option<usize>,
    /// At most 100, which is also the default.
    limit: Option<usize>,
}

/// The items that pass a filter, each with its prompt, response and verdict.
#[utoipa::path(get, path = "/api/benchmarks/{id}/items", params(("id" = String, Path), Paging, Filter), responses((status = OK, body = ItemPage)))]
pub async fn list_items(
    State(server): State<Server>,
    caller: Caller,
    Path(id): Path<String>,
    Query(paging): Query<Paging>,
    Query(filter): Query<Filter>,
) -> ApiResult<Json<ItemPage>> {
    caller.check_readable(&server, &id).await?;
    let limit = paging.limit.unwrap_or(MAX_PAGE_ITEMS).min(MAX_PAGE_ITEMS);
    let mut page = results::item_page(&server.app, &id, &filter, paging.offset.unwrap_or(0), limit).await?;
    // A service's error names its address, and may name the owner's account.
    let errors = page.items.iter_mut().filter_map(|item| item.answered.response.error.as_mut());
    errors.filter(|_| !caller.access.is_owner).for_each(|error| "The request failed.".clone_into(error));
    Ok(Json(page))
}
