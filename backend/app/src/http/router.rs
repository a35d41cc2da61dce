//! Every route, with the role that may call it.

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::{Extension, Router};
use graphmoot_core::api::AskItem;
use tower_http::compression::CompressionLayer;
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouter, UtoipaMethodRouterExt};
use utoipa_axum::routes;

use super::roles::Role::{Guest, Owner, Reader, Visitor, Worker};
use super::server::Server;
use super::{
    analyses, analysis_files, benchmarks, buffering, error, labelling, observing, openapi, pages, playground,
    revisions, runs, safety_headers, services, session, studies, system, uploads, work,
};
use crate::context::App;

const MAX_BODY_BYTES: usize = 32 << 20;
const MAX_SIGN_IN_BYTES: usize = 4 << 10;

fn all_routes() -> Vec<UtoipaMethodRouter<Server>> {
    vec![
        Visitor.may_call(routes!(system::get_health)),
        Visitor.may_call(routes!(system::get_openapi)),
        Visitor.may_call(routes!(session::get_access)),
        Visitor.may_call(routes!(session::sign_in).layer(DefaultBodyLimit::max(MAX_SIGN_IN_BYTES))),
        Visitor.may_call(routes!(session::follow_link)),
        Worker.may_call(routes!(work::take_step).layer(DefaultBodyLimit::max(work::MAX_STEP_BYTES))),
        Owner.may_call(routes!(session::set_password)),
        Guest.may_call(routes!(system::get_catalogue)),
        Guest.may_call(routes!(playground::ask_item).layer(DefaultBodyLimit::max(AskItem::MAX_BYTES))),
        Visitor.may_call(routes!(runs::list_runs)),
        Reader.may_call(routes!(runs::get_run)),
        Owner.may_call(routes!(runs::delete_run)),
        Owner.may_call(routes!(runs::rename_run)),
        Owner.may_call(routes!(runs::stop_run)),
        Owner.may_call(routes!(runs::cancel_run)),
        Owner.may_call(routes!(runs::resume_run)),
        Owner.may_call(routes!(runs::publish_run)),
        Owner.may_call(routes!(system::get_metrics)),
        Owner.may_call(routes!(services::list_services)),
        Owner.may_call(routes!(services::add_service)),
        Owner.may_call(routes!(services::change_service)),
        Owner.may_call(routes!(services::remove_service)),
        Owner.may_call(routes!(services::list_available_models)),
        Owner.may_call(routes!(services::pick_model)),
        Owner.may_call(routes!(services::remove_model)),
        Owner.may_call(routes!(services::test_model)),
        Owner.may_call(routes!(uploads::add_upload)),
        Owner.may_call(routes!(uploads::preview_upload)),
        Owner.may_call(routes!(analyses::quote_analysis)),
        Owner.may_call(routes!(analyses::start_analysis)),
        Owner.may_call(routes!(analyses::follow_analysis)),
        Owner.may_call(routes!(analysis_files::get_predictions)),
        Owner.may_call(routes!(analysis_files::get_graphml)),
        Owner.may_call(routes!(analysis_files::get_gexf)),
        Owner.may_call(routes!(analysis_files::get_missing_links)),
        Owner.may_call(routes!(analysis_files::get_analysis_report)),
        Owner.may_call(routes!(analysis_files::get_transcripts)),
        Reader.may_call(routes!(analysis_files::get_run_file)),
        Owner.may_call(routes!(analysis_files::get_all_files)),
        Owner.may_call(routes!(analysis_files::get_dataset)),
        Owner.may_call(routes!(labelling::get_label_queue)),
        Owner.may_call(routes!(labelling::get_corrections)),
        Owner.may_call(routes!(labelling::change_corrections)),
        Owner.may_call(routes!(labelling::get_corrections_file)),
        Owner.may_call(routes!(labelling::update_analysis)),
        Owner.may_call(routes!(labelling::get_labelling_progress)),
        Owner.may_call(routes!(revisions::predict_revised)),
        Owner.may_call(routes!(revisions::debate_revised)),
        Owner.may_call(routes!(benchmarks::quote_benchmark)),
        Owner.may_call(routes!(benchmarks::start_benchmark)),
        Reader.may_call(routes!(benchmarks::get_report)),
        Owner.may_call(routes!(benchmarks::get_report_page)),
        Owner.may_call(routes!(benchmarks::get_cells)),
        Reader.may_call(routes!(benchmarks::list_items)),
        Owner.may_call(routes!(studies::get_settled)),
        Owner.may_call(routes!(session::sign_out)),
        Owner.may_call(routes!(studies::list_studies)),
        Owner.may_call(routes!(studies::draft_study)),
        Owner.may_call(routes!(studies::add_study)),
        Owner.may_call(routes!(studies::import_study)),
        Owner.may_call(routes!(studies::get_dashboard)),
        Owner.may_call(routes!(studies::delete_study)),
        Owner.may_call(routes!(studies::edit_study)),
        Owner.may_call(routes!(studies::take_action)),
        Owner.may_call(routes!(studies::get_unsettling)),
        Owner.may_call(routes!(studies::get_worker)),
        Owner.may_call(routes!(studies::forget_worker)),
        Owner.may_call(routes!(studies::get_study)),
        Owner.may_call(routes!(studies::get_study_item)),
        Owner.may_call(routes!(studies::export_study)),
    ]
}

pub fn router(server: Server) -> Router {
    let routes = all_routes().into_iter().fold(OpenApiRouter::with_openapi(openapi::frame()), OpenApiRouter::routes);
    let (router, described) = routes.split_for_parts();
    (router.fallback(pages::get_page).with_state(server.clone()))
        .layer(axum::middleware::from_fn(observing::observe))
        .layer(Extension(server.app.clone()))
        .layer(Extension(server))
        .layer(Extension(Arc::new(openapi::Document::from(described))))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(axum::middleware::map_response(error::as_json))
        .layer(axum::middleware::map_response(buffering::unbuffer_event_streams))
        .layer(CompressionLayer::new().quality(tower_http::CompressionLevel::Fastest))
        .layer(axum::middleware::from_fn(safety_headers::add_safety_headers))
}

pub fn metrics_router(app: Arc<App>) -> Router {
    Router::new().route("/metrics", axum::routing::get(system::get_metrics)).layer(Extension(app))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::all_routes;

    /// Of two such types, utoipa silently keeps one. Rename the other with `schema(as = NewName)`.
    #[test]
    fn no_two_types_have_one_name_in_the_openapi_document() {
        let mut by_name = BTreeMap::new();
        for (name, schema) in all_routes().into_iter().flat_map(|(schemas, _, _)| schemas) {
            let first = by_name.entry(name.clone()).or_insert_with(|| schema.clone());
            assert!(*first == schema, "two types are named {name}");
        }
        assert!(by_name.contains_key("Run"));
    }
}
