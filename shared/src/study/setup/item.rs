//! One thing to be labelled, with what only the lead sees of it.

use serde::{Deserialize, Serialize};

use super::draw::Draw;
use super::exhibit::Exhibit;
use super::field::Answers;
use crate::modqa::Problem;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[cfg_attr(feature = "schema", schema(as = Role))]
pub enum ItemRole {
    /// The only role whose right answer is unknown.
    Task,
    /// Hidden among the tasks, to measure each worker's accuracy.
    Gold,
    Practice,
    Qualification,
}

impl ItemRole {
    /// Whether it comes after practice and qualification, and so counts towards the quota and the pay.
    pub(crate) fn is_main(self) -> bool {
        matches!(self, Self::Task | Self::Gold)
    }
}

#[derive(Clone, Default, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Origin {
    pub run: String,
    /// The run's own id for the item or the case.
    pub id: String,
    pub model: String,
    pub operation: String,
    pub outcome: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = StudyItem))]
pub struct Item {
    pub role: ItemRole,
    pub origin: Origin,
    pub exhibit: Exhibit,
    /// For a task, what the automatic classifier says. For the others, the right answers.
    #[cfg_attr(feature = "schema", schema(value_type = std::collections::BTreeMap<String, crate::study::Mark>))]
    pub machine: Answers,
    /// For a debate about a node: its labels in the data.
    pub node_labels: Vec<String>,
    /// Why the known answers are right, where the exhibit alone does not show it. Sent only with practice feedback.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// For a task. The first release did not record it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub draw: Option<Draw>,
    /// For a response: what it answers, so that it can be graded again. The first release did not record it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<Problem>,
}

impl Origin {
    /// The same for everything that is made from one response or debate.
    pub(crate) fn key(&self) -> (&str, &str) {
        (&self.run, &self.id)
    }
}

impl Item {
    /// Whether a worker who saw one would recognise the other. A debate is the same whatever label it shows.
    pub fn gives_away(&self, other: &Self) -> bool {
        let is_same_debate = self.exhibit.is_debate && self.exhibit.background == other.exhibit.background;
        self.exhibit == other.exhibit || is_same_debate
    }
}
