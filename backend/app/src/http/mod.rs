//! The HTTP server: every route, with the role that may call it.

mod access;
mod analyses;
mod analysis_files;
mod benchmarks;
mod connections;
mod error;
mod observing;
mod pages;
mod playground;
mod revisions;
mod run_files;
mod runs;
mod session;
mod studies;
mod system;
mod turns;
mod uploads;
mod work;

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::http::{HeaderName, HeaderValue, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Router};
use tokio_util::sync::CancellationToken;
use tower_http::compression::CompressionLayer;
use tower_http::set_header::SetResponseHeaderLayer;
use utoipa::OpenApi;
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouterExt};
use utoipa_axum::routes;

use crate::app::App;
use crate::jobs::Jobs;
use crate::runs::analysis::revising::Reviser;
use access::Role::{Guest, Lead, Owner, Reader, Visitor, Worker};
pub use connections::serve;
use run_files::RunFiles;
use turns::Turns;

const MAX_BODY_BYTES: usize = 32 << 20;
const MAX_SIGN_IN_BYTES: usize = 4 << 10;
/// The playground's densest graph takes half of it.
const MAX_ITEM_BYTES: usize = 1 << 20;
const SAFETY_HEADERS: [(HeaderName, &str); 3] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' blob:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
];

#[derive(Clone)]
pub struct Server {
    app: Arc<App>,
    jobs: Jobs,
    /// Ends the streams, which would otherwise keep the server from stopping.
    shutdown: CancellationToken,
    /// Of the run whose graph was changed last.
    reviser: Arc<tokio::sync::Mutex<Option<Arc<Reviser>>>>,
    is_on_loopback: bool,
    readers: Arc<Turns>,
    guessers: Arc<Turns>,
    run_files: Arc<RunFiles>,
}

#[derive(OpenApi)]
#[openapi(
    info(title = "Graphmoot", description = "Each operation's `x-role` says who may call it."),
    components(schemas(graphmoot_core::api::ErrorBody))
)]
struct Document;

pub fn router(app: Arc<App>, jobs: Jobs, shutdown: CancellationToken, is_on_loopback: bool) -> Router {
    // A lecture hall may share one address, and open a run at the same moment.
    let readers = Arc::new(Turns::new(2, 1000));
    let guessers = Arc::new(Turns::new(1, 8));
    let (reviser, run_files) = Default::default();
    let server = Server { app, jobs, shutdown, reviser, is_on_loopback, readers, guessers, run_files };
    let (router, document) = OpenApiRouter::with_openapi(Document::openapi())
        .routes(Visitor.may_call(routes!(system::get_health)))
        .routes(Visitor.may_call(routes!(system::get_openapi)))
        .routes(Visitor.may_call(routes!(session::get_access)))
        .routes(Visitor.may_call(routes!(session::sign_in).layer(DefaultBodyLimit::max(MAX_SIGN_IN_BYTES))))
        .routes(Worker.may_call(routes!(work::take_step).layer(DefaultBodyLimit::max(work::MAX_STEP_BYTES))))
        .routes(Owner.may_call(routes!(session::set_password)))
        .routes(Guest.may_call(routes!(system::get_catalogue)))
        .routes(Guest.may_call(routes!(playground::ask_item).layer(DefaultBodyLimit::max(MAX_ITEM_BYTES))))
        .routes(Visitor.may_call(routes!(runs::list_runs)))
        .routes(Reader.may_call(routes!(runs::get_run)))
        .routes(Owner.may_call(routes!(runs::stop_run)))
        .routes(Owner.may_call(routes!(runs::cancel_run)))
        .routes(Owner.may_call(routes!(runs::resume_run)))
        .routes(Owner.may_call(routes!(runs::publish_run)))
        .routes(Owner.may_call(routes!(system::get_metrics)))
        .routes(Owner.may_call(routes!(uploads::add_upload)))
        .routes(Owner.may_call(routes!(uploads::preview_upload)))
        .routes(Owner.may_call(routes!(analyses::quote_analysis)))
        .routes(Owner.may_call(routes!(analyses::start_analysis)))
        .routes(Owner.may_call(routes!(analyses::follow_analysis)))
        .routes(Owner.may_call(routes!(analysis_files::get_predictions)))
        .routes(Owner.may_call(routes!(analysis_files::get_analysis_report)))
        .routes(Owner.may_call(routes!(analysis_files::get_transcripts)))
        .routes(Reader.may_call(routes!(analysis_files::get_run_file)))
        .routes(Owner.may_call(routes!(analysis_files::get_all_files)))
        .routes(Owner.may_call(routes!(analysis_files::get_dataset)))
        .routes(Owner.may_call(routes!(revisions::predict_revised)))
        .routes(Owner.may_call(routes!(revisions::debate_revised)))
        .routes(Owner.may_call(routes!(benchmarks::quote_benchmark)))
        .routes(Owner.may_call(routes!(benchmarks::start_benchmark)))
        .routes(Reader.may_call(routes!(benchmarks::get_report)))
        .routes(Owner.may_call(routes!(benchmarks::get_report_page)))
        .routes(Owner.may_call(routes!(benchmarks::get_cells)))
        .routes(Reader.may_call(routes!(benchmarks::list_items)))
        .routes(Owner.may_call(routes!(studies::get_settled)))
        .routes(Lead.may_call(routes!(session::sign_out)))
        .routes(Lead.may_call(routes!(studies::list_studies)))
        .routes(Lead.may_call(routes!(studies::draft_study)))
        .routes(Lead.may_call(routes!(studies::add_study)))
        .routes(Lead.may_call(routes!(studies::import_study)))
        .routes(Lead.may_call(routes!(studies::get_dashboard)))
        .routes(Lead.may_call(routes!(studies::delete_study)))
        .routes(Lead.may_call(routes!(studies::take_action)))
        .routes(Lead.may_call(routes!(studies::forget_worker)))
        .routes(Lead.may_call(routes!(studies::get_study)))
        .routes(Lead.may_call(routes!(studies::get_study_item)))
        .routes(Lead.may_call(routes!(studies::export_study)))
        .split_for_parts();
    let router = (router.fallback(pages::get_page).with_state(server.clone()))
        .layer(axum::middleware::from_fn(observing::observe))
        .layer(Extension(server.app.clone()))
        .layer(Extension(server))
        .layer(Extension(Arc::new(document)))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(axum::middleware::map_response(error::as_json))
        .layer(CompressionLayer::new().quality(tower_http::CompressionLevel::Fastest));
    SAFETY_HEADERS.into_iter().fold(router, |router, (name, value)| {
        router.layer(SetResponseHeaderLayer::overriding(name, HeaderValue::from_static(value)))
    })
}

pub fn metrics_router(app: Arc<App>) -> Router {
    Router::new().route("/metrics", axum::routing::get(system::get_metrics)).layer(Extension(app))
}

/// The file's name is ours, so no user's text reaches a header.
fn download(file_name: &'static str, content_type: &'static str, body: impl Into<axum::body::Body>) -> Response {
    let disposition = format!("attachment; filename=\"{file_name}\"");
    let content_type =
        if content_type.ends_with("zip") { content_type.to_owned() } else { format!("{content_type}; charset=utf-8") };
    ([(header::CONTENT_TYPE, content_type), (header::CONTENT_DISPOSITION, disposition)], body.into()).into_response()
}
