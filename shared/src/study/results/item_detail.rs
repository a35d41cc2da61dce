//! One item with every label that it was given, for the lead to settle it by.

use serde::{Deserialize, Serialize};

use crate::study::assignment::{Label, Ledger, LedgerError};
use crate::study::setup::{Answers, Item};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct ItemDetail {
    pub item: Item,
    pub labels: Vec<GivenLabel>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct GivenLabel {
    pub worker: String,
    /// `counted`, `spare` or `excluded`.
    pub status: String,
    #[cfg_attr(feature = "schema", schema(value_type = std::collections::BTreeMap<String, crate::study::Mark>))]
    pub answers: Answers,
}

impl ItemDetail {
    pub fn of(ledger: &Ledger, index: usize) -> Result<Self, LedgerError> {
        let item = ledger.item(index)?.clone();
        let given = |(worker, label): (usize, &Label)| GivenLabel {
            worker: ledger.workers[worker].id.clone(),
            status: ledger.label_status(index, worker).to_owned(),
            answers: label.answers.clone(),
        };
        Ok(Self { item, labels: ledger.labels(index).into_iter().map(given).collect() })
    }
}
