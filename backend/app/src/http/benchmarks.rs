//! GraphModQA runs and their reports.

use axum::Json;
use axum::extract::{Query, State};
use axum::response::Response;
use graphmoot_core::api::{BenchmarkSpec, ItemPage, Quote, Run, RunStatus};
use graphmoot_core::modqa::report::{Filter, Report, cells_csv};
use serde::Deserialize;

use super::download::{CsvQuery, download};
use super::error::ApiResult;
use super::readable::{ReadableRuns, RunsQuery};
use super::server::Server;
use crate::blocking::blocking;
use crate::runs::benchmark::{self, report_page, results};

const MAX_PAGE_ITEMS: usize = 100;

/// How many items, tokens and how much money a run would take. Asks no model.
#[utoipa::path(post, path = "/api/benchmarks/quote", responses((status = OK, body = Quote)))]
pub async fn quote_benchmark(State(server): State<Server>, Json(spec): Json<BenchmarkSpec>) -> ApiResult<Json<Quote>> {
    let spec = benchmark::complete(&server.app, spec)?;
    Ok(Json(benchmark::quote(&server.app, &spec).await?))
}

/// Starts a run, or resumes the one that asks the same model the same items. A finished one is returned as it is.
#[utoipa::path(post, path = "/api/benchmarks", responses((status = OK, body = Run)))]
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

/// Tables and figures for one run or several.
#[utoipa::path(get, path = "/api/benchmarks/report", params(RunsQuery, Filter), responses((status = OK, body = Report)))]
pub async fn get_report(
    State(server): State<Server>,
    readable: ReadableRuns,
    Query(filter): Query<Filter>,
) -> ApiResult<Json<Report>> {
    let runs = results::rows_of(&server.app, &readable.ids).await?;
    Ok(Json(results::report(&server.app, runs, filter).await?))
}

/// The report as one file.
#[utoipa::path(get, path = "/api/benchmarks/report.html", params(RunsQuery, Filter), responses((status = OK, body = String, content_type = "text/html")))]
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

/// Accuracy in every cell of the benchmark.
#[utoipa::path(get, path = "/api/benchmarks/cells.csv", params(RunsQuery, Filter, CsvQuery), responses((status = OK, body = String, content_type = "text/csv")))]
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
    offset: Option<usize>,
    /// At most 100, which is also the default.
    limit: Option<usize>,
}

/// The items that pass a filter, each with its prompt, response and verdict.
#[utoipa::path(get, path = "/api/benchmarks/{id}/items", params(("id" = String, Path), Paging, Filter), responses((status = OK, body = ItemPage)))]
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
