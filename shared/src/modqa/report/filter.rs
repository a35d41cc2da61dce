//! Selects graded items.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::row::Row;
use crate::modqa::generate::{Family, Modification};
use crate::modqa::{Encoding, ErrorClass, Outcome, Prompting, QuestionKind};

/// A row passes if it has every value that is set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema, utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct Filter {
    pub family: Option<Family>,
    pub modification: Option<Modification>,
    pub k: Option<usize>,
    pub question: Option<QuestionKind>,
    pub encoding: Option<Encoding>,
    pub prompting: Option<Prompting>,
    pub outcome: Option<Outcome>,
    pub error_class: Option<ErrorClass>,
    pub cause: Option<String>,
    pub first_bad_step: Option<usize>,
    pub grid_size: Option<u32>,
    pub grid_density_percent: Option<u32>,
    pub preserves_structure: Option<bool>,
}

impl Filter {
    pub fn matches(&self, row: &Row) -> bool {
        fn passes<T: PartialEq>(wanted: Option<T>, found: impl FnOnce() -> Option<T>) -> bool {
            wanted.is_none() || wanted == found()
        }
        passes(self.modification, || row.modification)
            && passes(self.k, || Some(row.k))
            && passes(self.question, || Some(row.question))
            && passes(self.encoding, || Some(row.encoding))
            && passes(self.prompting, || Some(row.prompting))
            && passes(self.outcome, || Some(row.outcome))
            && passes(self.error_class, || row.error_class)
            && passes(self.cause.as_ref(), || row.cause.as_ref())
            && passes(self.first_bad_step, || row.first_bad_step)
            && passes(self.preserves_structure, || row.preserves_structure)
            && passes(self.family, || row.family())
            && passes(self.grid_size, || Some(row.grid_cell()?.0))
            && passes(self.grid_density_percent, || Some(row.grid_cell()?.1))
    }

    /// The reverse of [`Self::pairs`]. A pair that is no filter's, or whose value cannot be read, is left out.
    pub fn from_pairs(pairs: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut fields = Map::new();
        for (name, text) in pairs {
            let value = serde_json::from_str(&text).unwrap_or(Value::String(text));
            let field = Map::from_iter([(name, value)]);
            if serde_json::from_value::<Self>(field.clone().into()).is_ok() {
                fields.extend(field);
            }
        }
        serde_json::from_value(fields.into()).unwrap_or_default()
    }

    /// The values that are set, by name, as in a URL's query.
    pub fn pairs(&self) -> Vec<(String, String)> {
        let Ok(Value::Object(fields)) = serde_json::to_value(self) else { return Vec::new() };
        let mut pairs = Vec::new();
        for (name, value) in fields {
            match value {
                Value::Null => {}
                Value::String(text) => pairs.push((name, text)),
                other => pairs.push((name, other.to_string())),
            }
        }
        pairs
    }
}
