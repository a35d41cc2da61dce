//! GraphModQA runs and their reports.

use axum::Json;
use axum::extract::{Query, State};
use axum::response::Response;
use graphmoot_core::api::{BenchmarkSpec, ItemPage, Quote, Run, RunStatus};
use graphmoot_core::modqa::report::{Filter, Report, cells_csv};
use serde::Deserialize;

use super::download::{CsvQuery, download};
use super::error::ApiResult;
use super::path_parameters::RunPath;
use super::readable::{ReadableRuns, RunsQuery};
use super::server::Server;
use crate::blocking::blocking;
use crate::runs::benchmark::{self, report_page, results};

const MAX_PAGE_ITEMS: usize = 100;

/// Estimates what a benchmark run would take.
///
/// It asks no model.
#[utoipa::path(
    post, path = "/api/benchmarks/quote", tag = "benchmarks", request_body = BenchmarkSpec,
    responses((status = OK, description = "The items and tokens, and the model's price if it is known.", body = Quote)),
)]
pub async fn quote_benchmark(State(server): State<Server>, Json(spec): Json<BenchmarkSpec>) -> ApiResult<Json<Quote>> {
    let spec = benchmark::complete(&server.app, spec)?;
    Ok(Json(benchmark::quote(&server.app, &spec).await?))
}

/// Starts a benchmark run.
///
/// Without a `slice` it asks the paper's whole benchmark, so get a quote first. If a run already asks the same model
/// the same items, that run is resumed, or returned as it is if it is going or finished. Follow it at `/api/runs/{id}`.
#[utoipa::path(
    post, path = "/api/benchmarks", tag = "benchmarks", request_body = BenchmarkSpec,
    responses((status = OK, description = "The run, which goes on in the background.", body = Run)),
)]
pub async fn start_benchmark(State(server): State<Server>, Json(spec): Json<BenchmarkSpec>) -> ApiResult<Json<Run>> {
    server.app.models.check_offered(&spec.model)?;
    let spec = benchmark::complete(&server.app, spec)?;
    let request = benchmark::find_or_create(&server.app, spec, false).await?;
    let run = server.app.store.run(&request.run).await?;
    if run.status.is_active() || run.status == RunStatus::Finished {
        return Ok(Json(run));
    }
    Ok(Json(server.queue.submit(request).await?))
}

/// Gets the report on one benchmark run or several.
///
/// It counts the items that pass every filter that is given.
#[utoipa::path(
    get, path = "/api/benchmarks/report", tag = "benchmarks", params(RunsQuery, Filter),
    responses((status = OK, description = "The tables and figures.", body = Report)),
)]
pub async fn get_report(
    State(server): State<Server>,
    readable: ReadableRuns,
    Query(filter): Query<Filter>,
) -> ApiResult<Json<Report>> {
    let runs = results::rows_of(&server.app, &readable.ids).await?;
    Ok(Json(results::report(&server.app, runs, filter).await?))
}

/// Downloads the report on benchmark runs as a web page.
///
/// It counts the items that pass every filter that is given.
#[utoipa::path(
    get, path = "/api/benchmarks/report.html", tag = "benchmarks", params(RunsQuery, Filter),
    responses((status = OK, description = "The report, in one file.", body = String, content_type = "text/html")),
)]
pub async fn get_report_page(
    State(server): State<Server>,
    readable: ReadableRuns,
    Query(filter): Query<Filter>,
) -> ApiResult<Response> {
    let runs = results::rows_of(&server.app, &readable.ids).await?;
    let report = results::report(&server.app, runs, filter.clone()).await?;
    let page = blocking(move || report_page::html(&report, &filter)).await?;
    Ok(download("report.html", "text/html", page))
}

/// Downloads the accuracy in every cell of the benchmark.
///
/// A cell is one combination of family, modification, k, encoding, question and prompting. It counts the items that
/// pass every filter that is given.
#[utoipa::path(
    get, path = "/api/benchmarks/cells.csv", tag = "benchmarks", params(RunsQuery, Filter, CsvQuery),
    responses((status = OK, description = "A row for each run and cell.", body = String, content_type = "text/csv")),
)]
pub async fn get_cells(
    State(server): State<Server>,
    readable: ReadableRuns,
    Query(filter): Query<Filter>,
    Query(csv): Query<CsvQuery>,
) -> ApiResult<Response> {
    let runs = results::rows_of(&server.app, &readable.ids).await?;
    let cells = blocking(move || cells_csv(&runs, &filter)).await?;
    let name = "cells.csv";
    Ok(download(name, "text/csv", csv.apply(name, cells)))
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// How many items to skip.
    offset: Option<usize>,
    /// How many items to give. The default is 100, and a larger number also gives 100.
    limit: Option<usize>,
}

/// Lists a benchmark run's answered items, a page at a time.
///
/// It lists those that pass every filter that is given.
#[utoipa::path(
    get, path = "/api/benchmarks/{id}/items", tag = "benchmarks", params(RunPath, Paging, Filter),
    responses((status = OK, description = "The items, each with its prompt, response and verdict.", body = ItemPage)),
)]
pub async fn list_items(
    State(server): State<Server>,
    readable: ReadableRuns,
    Query(paging): Query<Paging>,
    Query(filter): Query<Filter>,
) -> ApiResult<Json<ItemPage>> {
    let limit = paging.limit.unwrap_or(MAX_PAGE_ITEMS).min(MAX_PAGE_ITEMS);
    let mut page = results::item_page(&server.app, readable.id(), &filter, paging.offset.unwrap_or(0), limit).await?;
    if !readable.is_owner {
        // A service's error names its address, and may name the owner's account.
        for error in page.items.iter_mut().filter_map(|item| item.answered.response.error.as_mut()) {
            "The request failed.".clone_into(error);
        }
    }
    Ok(Json(page))
}
