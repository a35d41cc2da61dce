//! What can be downloaded of a GMAgent run.

use std::io::{Cursor, Write};

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::response::Response;
use graphmoot_core::api::DatasetView;

use super::download::{CsvQuery, download};
use super::error::ApiResult;
use super::openapi::FileBytes;
use super::path_parameters::RunPath;
use super::readable::ReadableRuns;
use super::server::Server;
use crate::blocking::blocking;
use crate::refusal::Refusal;
use crate::runs::analysis::{self, Outcome, OutputFile, ReportFile, export};

/// Downloads the predictions.
///
/// A run that is not finished gives what it has so far.
#[utoipa::path(
    get, path = "/api/analyses/{id}/predictions.csv", tag = "analyses", params(RunPath, CsvQuery),
    responses((
        status = OK, description = "A row for each node, or for each pair of nodes.",
        body = String, content_type = "text/csv",
    )),
)]
pub async fn get_predictions(
    State(server): State<Server>,
    Path(RunPath { id }): Path<RunPath>,
    Query(csv): Query<CsvQuery>,
) -> ApiResult<Response> {
    result_table(&server, &id, OutputFile::Predictions, csv).await
}

async fn result_text(server: &Server, id: &str, file: OutputFile) -> ApiResult<String> {
    let outcome = Outcome::of(&server.app, id).await?;
    let noun = outcome.state.question.target.case_noun();
    let text = blocking(move || outcome.results().text_of(file)).await?;
    Ok(text.ok_or_else(|| Refusal::NotFound(format!("the run {id} predicts {noun}s, so it has no {}", file.name())))?)
}

async fn labelled_graph(server: &Server, id: &str, file: OutputFile) -> ApiResult<Response> {
    Ok(download(file.name(), "application/xml", result_text(server, id, file).await?))
}

async fn result_table(server: &Server, id: &str, file: OutputFile, csv: CsvQuery) -> ApiResult<Response> {
    Ok(download(file.name(), "text/csv", csv.apply(file.name(), result_text(server, id, file).await?)))
}

/// Downloads each node's likeliest missing links.
///
/// Only an analysis that predicts links has them.
#[utoipa::path(
    get, path = "/api/analyses/{id}/missing_links.csv", tag = "analyses", params(RunPath, CsvQuery),
    responses((status = OK, description = "A row for each suggested link.", body = String, content_type = "text/csv")),
)]
pub async fn get_missing_links(
    State(server): State<Server>,
    Path(RunPath { id }): Path<RunPath>,
    Query(csv): Query<CsvQuery>,
) -> ApiResult<Response> {
    result_table(&server, &id, OutputFile::MissingLinks, csv).await
}

/// Downloads the labelled graph as GraphML.
///
/// Only an analysis that labels nodes has it.
#[utoipa::path(
    get, path = "/api/analyses/{id}/labelled.graphml", tag = "analyses", params(RunPath),
    responses((
        status = OK, description = "The graph, with each node's prediction.",
        body = String, content_type = "application/xml",
    )),
)]
pub async fn get_graphml(State(server): State<Server>, Path(RunPath { id }): Path<RunPath>) -> ApiResult<Response> {
    labelled_graph(&server, &id, OutputFile::GraphMl).await
}

/// Downloads the labelled graph as GEXF.
///
/// Only an analysis that labels nodes has it.
#[utoipa::path(
    get, path = "/api/analyses/{id}/labelled.gexf", tag = "analyses", params(RunPath),
    responses((
        status = OK, description = "The graph, with each node's prediction and its class's colour.",
        body = String, content_type = "application/xml",
    )),
)]
pub async fn get_gexf(State(server): State<Server>, Path(RunPath { id }): Path<RunPath>) -> ApiResult<Response> {
    labelled_graph(&server, &id, OutputFile::Gexf).await
}

/// Gets an analysis's report.
///
/// A run that is not finished gives what it has so far.
#[utoipa::path(
    get, path = "/api/analyses/{id}/report.json", tag = "analyses", params(RunPath),
    responses((status = OK, description = "The settings and the scores.", body = ReportFile)),
)]
pub async fn get_analysis_report(
    State(server): State<Server>,
    Path(RunPath { id }): Path<RunPath>,
) -> ApiResult<Response> {
    let report = Outcome::of(&server.app, &id).await?.report();
    Ok(download("report.json", "application/json", serde_json::to_string_pretty(&report)?))
}

/// Downloads the debates' prompts and replies.
#[utoipa::path(
    get, path = "/api/analyses/{id}/transcripts.jsonl", tag = "analyses", params(RunPath),
    responses((
        status = OK, description = "A line of JSON for each debate.", body = String, content_type = "application/jsonl",
    )),
)]
pub async fn get_transcripts(State(server): State<Server>, Path(RunPath { id }): Path<RunPath>) -> ApiResult<Response> {
    Ok(download("transcripts.jsonl", "application/jsonl", Outcome::of(&server.app, &id).await?.transcripts()))
}

/// Downloads an analysis as a replay.
///
/// The pages open this file with no server.
#[utoipa::path(
    get, path = "/api/analyses/{id}/run.jsonl", tag = "analyses", params(RunPath),
    responses((
        status = OK, description = "The graph and all events, as lines of JSON.",
        body = String, content_type = "application/jsonl",
    )),
)]
pub async fn get_run_file(State(server): State<Server>, readable: ReadableRuns) -> ApiResult<Response> {
    let id = readable.id().to_owned();
    analysis::find(&server.app, &id).await?;
    if !readable.is_owner {
        return Ok(download("run.jsonl", "application/jsonl", server.run_files.get(&server.app, &id).await?));
    }
    let (sender, mut lines) = tokio::sync::mpsc::channel(4);
    tokio::spawn(async move {
        let write = |line: String| {
            let sender = sender.clone();
            async move { sender.send(Ok(line)).await.map_err(|_| anyhow::anyhow!("the reader has gone")) }
        };
        if let Err(error) = export::write_lines(&server.app, &id, write).await {
            let _ = sender.send(Err(error)).await;
        }
    });
    let body = Body::from_stream(futures::stream::poll_fn(move |context| lines.poll_recv(context)));
    Ok(download("run.jsonl", "application/jsonl", body))
}

/// Downloads all of an analysis's files.
#[utoipa::path(
    get, path = "/api/analyses/{id}/files.zip", tag = "analyses", params(RunPath, CsvQuery),
    responses((
        status = OK, description = "A zip archive.", body = inline(FileBytes), content_type = "application/zip",
    )),
)]
pub async fn get_all_files(
    State(server): State<Server>,
    Path(RunPath { id }): Path<RunPath>,
    Query(csv): Query<CsvQuery>,
) -> ApiResult<Response> {
    let outcome = Outcome::of(&server.app, &id).await?;
    let run_file = export::whole(&server.app, &id).await?;
    let pack = move || {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let mut add = |name: &str, text: String| {
            let text = csv.apply(name, text);
            let needs_zip64 = text.len() as u64 >= zip::ZIP64_BYTES_THR;
            archive.start_file(name, zip::write::SimpleFileOptions::default().large_file(needs_zip64))?;
            anyhow::Ok(archive.write_all(text.as_bytes())?)
        };
        let report = outcome.report();
        for &file in OutputFile::ALL {
            if let Some(text) = outcome.text_of(file, &report)? {
                add(file.name(), text)?;
            }
        }
        add("run.jsonl", run_file)?;
        anyhow::Ok(archive.finish()?.into_inner())
    };
    Ok(download("files.zip", "application/zip", blocking(pack).await??))
}

/// Gets an analysis's graph with its layout.
///
/// The layout is made on the first call.
#[utoipa::path(
    get, path = "/api/datasets/{id}", tag = "analyses",
    params(("id" = String, Path, description = "The `dataset_id` in an analysis's `spec`.")),
    responses((status = OK, description = "The data set, and each node's place.", body = DatasetView)),
)]
pub async fn get_dataset(State(server): State<Server>, Path(id): Path<String>) -> ApiResult<Json<DatasetView>> {
    Ok(Json(export::laid_out(&server.app, &id).await?))
}
