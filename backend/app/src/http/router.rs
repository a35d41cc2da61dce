//! Every route, with the role that may call it.

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::{Extension, Router};
use graphmoot_core::api::AskItem;
use tower_http::compression::CompressionLayer;
use utoipa::OpenApi;
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouterExt};
use utoipa_axum::routes;

use super::roles::Role::{Guest, Owner, Reader, Visitor, Worker};
use super::server::Server;
use super::{
    analyses, analysis_files, benchmarks, buffering, error, labelling, observing, pages, playground, revisions, runs,
    safety_headers, services, session, studies, system, uploads, work,
};
use crate::context::App;

const MAX_BODY_BYTES: usize = 32 << 20;
const MAX_SIGN_IN_BYTES: usize = 4 << 10;

#[derive(OpenApi)]
#[openapi(
    info(title = "Graphmoot", description = "Each operation's `x-role` says who may call it."),
    components(schemas(graphmoot_core::api::ErrorBody))
)]
struct Document;

pub fn router(server: Server) -> Router {
    let (router, document) = OpenApiRouter::with_openapi(Document::openapi())
        .routes(Visitor.may_call(routes!(system::get_health)))
        .routes(Visitor.may_call(routes!(system::get_openapi)))
        .routes(Visitor.may_call(routes!(session::get_access)))
        .routes(Visitor.may_call(routes!(session::sign_in).layer(DefaultBodyLimit::max(MAX_SIGN_IN_BYTES))))
        .routes(Visitor.may_call(routes!(session::follow_link)))
        .routes(Worker.may_call(routes!(work::take_step).layer(DefaultBodyLimit::max(work::MAX_STEP_BYTES))))
        .routes(Owner.may_call(routes!(session::set_password)))
        .routes(Guest.may_call(routes!(system::get_catalogue)))
        .routes(Guest.may_call(routes!(playground::ask_item).layer(DefaultBodyLimit::max(AskItem::MAX_BYTES))))
        .routes(Visitor.may_call(routes!(runs::list_runs)))
        .routes(Reader.may_call(routes!(runs::get_run)))
        .routes(Owner.may_call(routes!(runs::delete_run)))
        .routes(Owner.may_call(routes!(runs::rename_run)))
        .routes(Owner.may_call(routes!(runs::stop_run)))
        .routes(Owner.may_call(routes!(runs::cancel_run)))
        .routes(Owner.may_call(routes!(runs::resume_run)))
        .routes(Owner.may_call(routes!(runs::publish_run)))
        .routes(Owner.may_call(routes!(system::get_metrics)))
        .routes(Owner.may_call(routes!(services::list_services)))
        .routes(Owner.may_call(routes!(services::add_service)))
        .routes(Owner.may_call(routes!(services::change_service)))
        .routes(Owner.may_call(routes!(services::remove_service)))
        .routes(Owner.may_call(routes!(services::list_available_models)))
        .routes(Owner.may_call(routes!(services::pick_model)))
        .routes(Owner.may_call(routes!(services::remove_model)))
        .routes(Owner.may_call(routes!(services::test_model)))
        .routes(Owner.may_call(routes!(uploads::add_upload)))
        .routes(Owner.may_call(routes!(uploads::preview_upload)))
        .routes(Owner.may_call(routes!(analyses::quote_analysis)))
        .routes(Owner.may_call(routes!(analyses::start_analysis)))
        .routes(Owner.may_call(routes!(analyses::follow_analysis)))
        .routes(Owner.may_call(routes!(analysis_files::get_predictions)))
        .routes(Owner.may_call(routes!(analysis_files::get_graphml)))
        .routes(Owner.may_call(routes!(analysis_files::get_gexf)))
        .routes(Owner.may_call(routes!(analysis_files::get_missing_links)))
        .routes(Owner.may_call(routes!(analysis_files::get_analysis_report)))
        .routes(Owner.may_call(routes!(analysis_files::get_transcripts)))
        .routes(Reader.may_call(routes!(analysis_files::get_run_file)))
        .routes(Owner.may_call(routes!(analysis_files::get_all_files)))
        .routes(Owner.may_call(routes!(analysis_files::get_dataset)))
        .routes(Owner.may_call(routes!(labelling::get_label_queue)))
        .routes(Owner.may_call(routes!(labelling::get_corrections)))
        .routes(Owner.may_call(routes!(labelling::change_corrections)))
        .routes(Owner.may_call(routes!(labelling::get_corrections_file)))
        .routes(Owner.may_call(routes!(labelling::update_analysis)))
        .routes(Owner.may_call(routes!(labelling::get_labelling_progress)))
        .routes(Owner.may_call(routes!(revisions::predict_revised)))
        .routes(Owner.may_call(routes!(revisions::debate_revised)))
        .routes(Owner.may_call(routes!(benchmarks::quote_benchmark)))
        .routes(Owner.may_call(routes!(benchmarks::start_benchmark)))
        .routes(Reader.may_call(routes!(benchmarks::get_report)))
        .routes(Owner.may_call(routes!(benchmarks::get_report_page)))
        .routes(Owner.may_call(routes!(benchmarks::get_cells)))
        .routes(Reader.may_call(routes!(benchmarks::list_items)))
        .routes(Owner.may_call(routes!(studies::get_settled)))
        .routes(Owner.may_call(routes!(session::sign_out)))
        .routes(Owner.may_call(routes!(studies::list_studies)))
        .routes(Owner.may_call(routes!(studies::draft_study)))
        .routes(Owner.may_call(routes!(studies::add_study)))
        .routes(Owner.may_call(routes!(studies::import_study)))
        .routes(Owner.may_call(routes!(studies::get_dashboard)))
        .routes(Owner.may_call(routes!(studies::delete_study)))
        .routes(Owner.may_call(routes!(studies::edit_study)))
        .routes(Owner.may_call(routes!(studies::take_action)))
        .routes(Owner.may_call(routes!(studies::get_unsettling)))
        .routes(Owner.may_call(routes!(studies::get_worker)))
        .routes(Owner.may_call(routes!(studies::forget_worker)))
        .routes(Owner.may_call(routes!(studies::get_study)))
        .routes(Owner.may_call(routes!(studies::get_study_item)))
        .routes(Owner.may_call(routes!(studies::export_study)))
        .split_for_parts();
    (router.fallback(pages::get_page).with_state(server.clone()))
        .layer(axum::middleware::from_fn(observing::observe))
        .layer(Extension(server.app.clone()))
        .layer(Extension(server))
        .layer(Extension(Arc::new(document)))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(axum::middleware::map_response(error::as_json))
        .layer(axum::middleware::map_response(buffering::unbuffer_event_streams))
        .layer(CompressionLayer::new().quality(tower_http::CompressionLevel::Fastest))
        .layer(axum::middleware::from_fn(safety_headers::add_safety_headers))
}

pub fn metrics_router(app: Arc<App>) -> Router {
    Router::new().route("/metrics", axum::routing::get(system::get_metrics)).layer(Extension(app))
}
