//! What the lead sees of a study.

use serde::{Deserialize, Serialize};

use super::consensus::Consensus;
use super::field_agreement::FieldAgreement;
use super::findings::Findings;
use super::worker_row::{WorkerRow, median_seconds};
use crate::stats::Share;
use crate::study::assignment::{Label, Ledger, Progress, StudyStatus, Visit, Worker};
use crate::study::setup::{Answers, FieldKind, Guidelines, ItemRole, Origin, Plan};
use crate::wording::TitledTable;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Dashboard {
    pub id: String,
    pub invitation: String,
    pub status: StudyStatus,
    pub plan: Plan,
    /// `None` while the plan can still be edited.
    pub why_not_editable: Option<String>,
    pub guidelines: Vec<Guidelines>,
    pub counted_labels: usize,
    /// What the items need as things stand. It grows as items come into doubt.
    pub wanted_labels: usize,
    pub spare_labels: usize,
    pub held: usize,
    pub skipped: usize,
    pub median_seconds: Option<f64>,
    /// Of the workers who are not excluded, as are the two before.
    pub gold: Share,
    pub agreement: Vec<FieldAgreement>,
    pub settled: Vec<TitledTable>,
    pub corrections: usize,
    pub workers: Vec<WorkerRow>,
    pub items: Vec<ItemRow>,
    /// The database's files may still hold something that was deleted. Only the server knows, and sets it.
    pub is_erasing: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct ItemRow {
    pub origin: Origin,
    #[cfg_attr(feature = "schema", schema(value_type = std::collections::BTreeMap<String, crate::study::Mark>))]
    pub machine: Answers,
    pub median_seconds: Option<f64>,
    pub consensus: Consensus,
}

impl Dashboard {
    pub fn of(ledger: &Ledger, now: i64) -> Self {
        let study = &ledger.study;
        let findings = Findings::of(ledger);
        let included: Vec<&Worker> = ledger.workers.iter().filter(|worker| !worker.is_excluded).collect();
        let visits: Vec<&Visit> = included.iter().flat_map(|worker| worker.visits_in(study, ItemRole::Task)).collect();
        let labels: Vec<&Label> = visits.iter().filter_map(|visit| visit.label()).collect();
        let counted_labels = findings.consensus.iter().map(|task| task.labels).sum();
        let leased: usize = study.with_role(ItemRole::Task).map(|item| ledger.places(item, now).leased).sum();
        let compared = study.plan.fields.iter().filter(|field| field.kind != FieldKind::Comment);
        Self {
            id: study.id.clone(),
            invitation: study.invitation.clone(),
            status: ledger.status,
            plan: study.plan.clone(),
            why_not_editable: ledger.why_not_editable().map(|cause| cause.to_string()),
            guidelines: ledger.guidelines.clone(),
            counted_labels,
            wanted_labels: study.with_role(ItemRole::Task).map(|item| ledger.labels_wanted[item]).sum(),
            spare_labels: labels.len() - counted_labels,
            held: if ledger.status == StudyStatus::Closed { 0 } else { leased },
            skipped: visits.iter().filter(|visit| visit.progress == Progress::Skipped).count(),
            median_seconds: median_seconds(labels),
            gold: included.iter().map(|worker| worker.gold_accuracy(study)).sum(),
            agreement: compared.map(|field| FieldAgreement::of(ledger, field, &findings.consensus)).collect(),
            settled: findings.tables(|_| true),
            corrections: findings.corrections().len(),
            workers: WorkerRow::all(ledger, now),
            items: findings.consensus.iter().map(|task| ItemRow::of(ledger, task)).collect(),
            is_erasing: false,
        }
    }
}

impl ItemRow {
    fn of(ledger: &Ledger, consensus: &Consensus) -> Self {
        let item = &ledger.study.items[consensus.item];
        let labels = ledger.counted_labels(consensus.item).into_iter().map(|(_, label)| label);
        Self {
            origin: item.origin.clone(),
            machine: item.machine.clone(),
            median_seconds: median_seconds(labels),
            consensus: consensus.clone(),
        }
    }
}
