//! The parameters in routes' paths. A handler reads the same type that describes them in the OpenAPI document.

use serde::Deserialize;
use utoipa::openapi::{ObjectBuilder, RefOr, Schema, Type};
use utoipa::{IntoParams, PartialSchema, ToSchema};

use crate::studies;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct RunPath {
    /// The run's id.
    pub id: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct ServicePath {
    /// The service's name.
    pub name: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct StudyPath {
    /// The study's id.
    pub id: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct WorkerPath {
    /// The study's id.
    pub id: String,
    /// The worker's number or Prolific ID.
    pub worker: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct ItemPath {
    /// The study's id.
    pub id: String,
    /// The item's position in the study, counting from 0.
    pub item: usize,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct FilePath {
    /// The study's id.
    pub id: String,
    /// The file's name.
    #[param(inline, value_type = StudyFileName)]
    pub name: String,
}

/// Only a schema, which lists the names.
enum StudyFileName {}

impl PartialSchema for StudyFileName {
    fn schema() -> RefOr<Schema> {
        ObjectBuilder::new().schema_type(Type::String).enum_values(Some(studies::file_names())).into()
    }
}

impl ToSchema for StudyFileName {}
