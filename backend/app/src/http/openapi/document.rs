//! Puts the document together.

use graphmoot_core::api::ErrorBody;
use serde::Serialize;
use serde_json::{Map, Value, json};
use utoipa::OpenApi as _;
use utoipa::openapi::OpenApi;

use super::operations::operations_of;
use super::{credentials, error_replies, prose, schema_fixes, variants};

#[derive(utoipa::OpenApi)]
#[openapi(
    info(
        title = "Graphmoot",
        description = "Starts GraphModQA benchmark runs and GMAgent analyses, and reads their results.\n\n\
            Each operation's `x-role` says who may call it. The owner may call every one but a worker's. Anyone may \
            call `visitor` operations, `reader` operations on published runs, and `guest` operations if the server \
            lends visitors a model. The `worker` operation needs a study's invitation.",
    ),
    tags(
        (name = "benchmarks", description = "GraphModQA: asking a model to edit graphs, and the graded answers."),
        (name = "analyses", description = "GMAgent: labelling a graph's nodes, or predicting its links."),
        (name = "runs", description = "Following, stopping and deleting benchmark runs and analyses."),
        (name = "uploads", description = "Sending your own graph for an analysis."),
        (name = "labelling", description = "Correcting an analysis's labels, and learning from the corrections."),
        (name = "studies", description = "Studies in which crowd workers label a run's mistakes."),
        (name = "services", description = "The services that host language models."),
        (name = "access", description = "Signing in and out."),
        (name = "server", description = "The server's state, and what it offers."),
    ),
    components(schemas(ErrorBody)),
)]
struct Frame;

/// The document before any route is added to it.
pub fn frame() -> OpenApi {
    let mut frame = Frame::openapi();
    let components = frame.components.get_or_insert_default();
    credentials::declare(components);
    error_replies::declare(components);
    frame
}

/// The document as it is served.
#[derive(Clone, Serialize)]
pub struct Document(Value);

impl From<OpenApi> for Document {
    fn from(mut described: OpenApi) -> Self {
        operations_of(&mut described.paths).for_each(error_replies::add_to);
        let mut document = json!(described);
        let schemas = document["components"]["schemas"].clone();
        for_each_object(&mut document, &|object| {
            schema_fixes::open_flattened_parts(object, &schemas);
            schema_fixes::allow_overlap(object);
            schema_fixes::fix_tuple_length(object);
            prose::reword(object);
        });
        if let Some(Value::Object(schemas)) = document.pointer_mut("/components/schemas") {
            variants::name_variants(schemas);
        }
        Self(document)
    }
}

/// It visits an object before those inside it.
fn for_each_object(value: &mut Value, visit: &impl Fn(&mut Map<String, Value>)) {
    match value {
        Value::Object(object) => {
            visit(object);
            object.values_mut().for_each(|inner| for_each_object(inner, visit));
        }
        Value::Array(items) => items.iter_mut().for_each(|inner| for_each_object(inner, visit)),
        _ => {}
    }
}
