//! What is stored of a study as it runs.

use serde::{Deserialize, Serialize};

use super::screen::{EndReason, Prolific, Submission};
use crate::study::setup::{Answers, Guidelines};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum StudyStatus {
    /// Not launched yet, so nobody can join.
    Draft,
    Open,
    Paused,
    Closed,
}

impl StudyStatus {
    /// Whether workers may still label its items, and so must not see its runs.
    pub fn is_live(self) -> bool {
        matches!(self, Self::Open | Self::Paused)
    }
}

/// What the lead can do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = StudyAction))]
#[serde(tag = "action", rename_all = "snake_case", deny_unknown_fields)]
pub enum Action {
    SetStatus {
        status: StudyStatus,
    },
    ReviseGuidelines {
        guidelines: Guidelines,
    },
    Exclude {
        worker: String,
        is_excluded: bool,
    },
    /// Without answers, it takes a decision back.
    Settle {
        item: usize,
        #[cfg_attr(feature = "schema", schema(value_type = Option<std::collections::BTreeMap<String, crate::study::Mark>>))]
        answers: Option<Answers>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// The worker consented. `token` is the hash of the browser's secret; a second browser joins again.
    Joined {
        token: String,
        prolific: Option<Prolific>,
    },
    Given {
        item: usize,
    },
    /// The lease on the item ran out, and was granted again.
    Renewed {
        position: usize,
    },
    /// The worker no longer holds the item.
    Lapsed {
        position: usize,
    },
    Skipped {
        position: usize,
    },
    Labelled(Submission),
    /// The worker is still on the waiting screen.
    Waited,
    Finished(EndReason),
    /// What the first release stored for `Finished`. Its workers keep the code that its rule gave them.
    Ended(EndReason),
    /// The lead did something.
    Led(Action),
    /// The lead deleted a worker's data. It names nobody, and only records that the study has had workers.
    WorkerDeleted,
}

impl Event {
    /// Joining from a second browser is left out, or it would win back a place that was lost.
    pub(super) fn shows_worker_is_there(&self) -> bool {
        matches!(
            self,
            Self::Given { .. } | Self::Renewed { .. } | Self::Skipped { .. } | Self::Labelled(_) | Self::Waited
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// In Unix milliseconds.
    pub at: i64,
    /// Whom it is about. A worker is deleted by deleting these entries, so no other entry may depend on them.
    pub worker: Option<String>,
    pub event: Event,
}
