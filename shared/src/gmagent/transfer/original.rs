//! The analysis whose agents are trained.

use crate::dataset::{Corrections, Dataset, Question};
use crate::gmagent::settings::Settings;

#[derive(Clone, Copy)]
pub struct Original<'a> {
    pub dataset: &'a Dataset,
    pub question: &'a Question,
    pub settings: &'a Settings,
    /// With those that were made since its training.
    pub corrections: &'a Corrections,
}
