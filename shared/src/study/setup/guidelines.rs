//! The instructions that workers read.

use serde::{Deserialize, Serialize};

/// The guidelines are sent with every item, so they have to stay small.
pub(super) const MAX_TEXT_BYTES: usize = 50_000;

#[derive(Clone, Default, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Guidelines {
    pub text: String,
    pub examples: Vec<Example>,
}

#[derive(Clone, Default, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = GuidelineExample))]
#[serde(deny_unknown_fields)]
pub struct Example {
    pub case: String,
    /// How to label it, and why.
    pub label: String,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GuidelinesError {
    #[error("the guidelines are empty")]
    Empty,
    #[error("the guidelines are over 50 KB")]
    TooLong,
}

impl Guidelines {
    pub(crate) fn check(&self) -> Result<(), GuidelinesError> {
        if self.text.trim().is_empty() {
            return Err(GuidelinesError::Empty);
        }
        // An empty example counts as a byte, which bounds their number.
        let example_bytes: usize =
            self.examples.iter().map(|example| 1 + example.case.len() + example.label.len()).sum();
        if self.text.len() + example_bytes > MAX_TEXT_BYTES {
            return Err(GuidelinesError::TooLong);
        }
        Ok(())
    }
}
