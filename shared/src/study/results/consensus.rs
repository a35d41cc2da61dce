//! From each item's labels to its final one, or to a dispute.

use serde::{Deserialize, Serialize};

use super::votes::{Picks, Votes, likeliest_picks};
use crate::study::assignment::{Ledger, StudyStatus};
use crate::study::setup::{Answers, Field, FieldKind, Item, ItemRole};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[cfg_attr(feature = "schema", schema(as = Standing))]
pub enum ConsensusStatus {
    /// It lacks labels.
    Open,
    Disputed,
    /// Settled by the workers' majority.
    Agreed,
    /// Settled by the lead.
    Decided,
}

impl ConsensusStatus {
    /// For the lead.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Open => "Needs more labels",
            Self::Disputed => "Needs your decision",
            Self::Agreed => "Workers agreed",
            Self::Decided => "You decided",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Consensus {
    pub item: usize,
    pub labels: usize,
    /// What more than half of the labels say.
    #[cfg_attr(feature = "schema", schema(value_type = std::collections::BTreeMap<String, crate::study::Mark>))]
    pub majority: Answers,
    #[cfg_attr(feature = "schema", schema(value_type = std::collections::BTreeMap<String, crate::study::Mark>))]
    pub dawid_skene: Answers,
    /// Each a sentence.
    pub disputes: Vec<String>,
    pub standing: ConsensusStatus,
    /// The lead's decision, or else an undisputed majority.
    #[cfg_attr(feature = "schema", schema(value_type = Option<std::collections::BTreeMap<String, crate::study::Mark>>))]
    pub settled: Option<Answers>,
}

impl Consensus {
    pub(super) fn by_task(ledger: &Ledger) -> Vec<Self> {
        let study = &ledger.study;
        let blank = |item: usize| Self {
            item,
            labels: ledger.counted_labels(item).len(),
            majority: Answers::new(),
            dawid_skene: Answers::new(),
            disputes: Vec::new(),
            standing: ConsensusStatus::Open,
            settled: None,
        };
        let mut tasks: Vec<Self> = study.with_role(ItemRole::Task).map(blank).collect();
        for field in &study.plan.fields {
            let votes = Votes::by_task(ledger, field);
            let likeliest = likeliest_picks(field, &votes);
            for (task, consensus) in tasks.iter_mut().enumerate() {
                consensus.add_field(field, &study.items[consensus.item], &votes[task], &likeliest[task]);
            }
        }
        for consensus in &mut tasks {
            consensus.conclude(ledger);
        }
        tasks
    }

    fn add_field(&mut self, field: &Field, item: &Item, votes: &Votes, likeliest: &Picks) {
        if let Some(mark) = field.mark(&votes.majority(), &item.exhibit) {
            self.majority.insert(field.id.clone(), mark);
        }
        if let Some(mark) = field.mark(likeliest, &item.exhibit) {
            self.dawid_skene.insert(field.id.clone(), mark);
        }
        if let Some(dispute) = self.dispute(field, item, votes, likeliest) {
            self.disputes.push(format!("{}: {dispute}", field.id));
        }
    }

    fn dispute(&self, field: &Field, item: &Item, votes: &Votes, likeliest: &Picks) -> Option<&'static str> {
        if self.labels == 0 {
            return None;
        }
        if votes.is_split(field.kind) {
            return Some("there is no majority");
        }
        if item.machine.get(&field.id).is_some_and(|mark| self.majority.get(&field.id) != Some(mark)) {
            return Some("the majority contradicts the machine");
        }
        let majority = votes.majority();
        // Where all workers agree, a model of their habits is no reason to ask the lead.
        let is_contested = !majority.is_empty() && !votes.all_are(&majority);
        if field.kind == FieldKind::Single && is_contested && majority != *likeliest {
            return Some("Dawid-Skene contradicts the majority");
        }
        None
    }

    /// Sets the status and the final label, once every field has been added.
    fn conclude(&mut self, ledger: &Ledger) {
        let is_complete = ledger.has_all_labels(self.item);
        if let Some(decision) = ledger.decision(self.item) {
            self.standing = ConsensusStatus::Decided;
            self.settled = Some(decision.clone());
        } else if is_complete && self.disputes.is_empty() {
            self.standing = ConsensusStatus::Agreed;
            self.settled = Some(self.majority.clone());
        } else if is_complete {
            self.standing = ConsensusStatus::Disputed;
        } else if self.labels > 0 && ledger.status == StudyStatus::Closed {
            self.standing = ConsensusStatus::Disputed;
            self.disputes.push("the study closed before it had all its labels".to_owned());
        }
    }
}
