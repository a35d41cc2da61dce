//! What the lead sees of a study.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::consensus::agreement;
use super::worker::{Progress, Visit};
use super::{
    Alpha, Answers, Consensus, Field, FieldKind, Guidelines, Item, Ledger, Origin, Plan, Role, Standing, StudyStatus,
    TitledTable, Worker,
};
use crate::stats::Share;
use crate::wording::{percent, thousands};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Dashboard {
    pub id: String,
    pub invitation: String,
    pub status: StudyStatus,
    pub plan: Plan,
    pub guidelines: Vec<Guidelines>,
    pub counted_labels: usize,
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
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct FieldAgreement {
    pub field: String,
    pub alpha: Alpha,
    /// In the order of the field's options.
    pub by_option: Vec<Alpha>,
    /// How often the majority of a fully labelled item is with the machine.
    pub with_machine: Share,
    /// Where it is not: the machine's answer, the majority's, and how often.
    pub against_machine: Vec<[String; 3]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct WorkerRow {
    pub id: String,
    pub prolific_pid: Option<String>,
    pub status: String,
    pub is_excluded: bool,
    pub labels: usize,
    pub gold: Share,
    pub median_seconds: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct ItemRow {
    pub origin: Origin,
    pub machine: Answers,
    pub median_seconds: Option<f64>,
    pub consensus: Consensus,
}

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
    pub answers: Answers,
}

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    Some(f64::midpoint(*values.get(values.len() / 2)?, values[(values.len() - 1) / 2]))
}

impl Ledger {
    pub fn dashboard(&self, now: i64) -> Dashboard {
        let study = &self.study;
        let findings = self.findings();
        let included = || self.workers.iter().filter(|worker| !worker.is_excluded);
        let is_task = |visit: &&Visit| study.items[visit.item].role == Role::Task;
        let visits = || included().flat_map(|worker| &worker.visits).filter(is_task);
        let seconds = |visit: &Visit| Some(visit.label()?.seconds);
        let worker_row = |worker: &Worker| WorkerRow {
            id: worker.id.clone(),
            prolific_pid: worker.prolific.as_ref().map(|prolific| prolific.pid.clone()),
            status: worker.status(study).to_owned(),
            is_excluded: worker.is_excluded,
            labels: worker.labelled(study),
            gold: worker.gold(study),
            median_seconds: median(worker.visits.iter().filter(is_task).filter_map(seconds)),
        };
        let item_row = |consensus: &Consensus| ItemRow {
            origin: study.items[consensus.item].origin.clone(),
            machine: study.items[consensus.item].machine.clone(),
            median_seconds: median(self.counted(consensus.item).iter().map(|(_, label)| label.seconds)),
            consensus: consensus.clone(),
        };
        let counted_labels = findings.consensus.iter().map(|own| own.labels).sum();
        let compared = study.plan.fields.iter().filter(|field| field.kind != FieldKind::Comment);
        Dashboard {
            id: study.id.clone(),
            invitation: study.invitation.clone(),
            status: self.status,
            plan: study.plan.clone(),
            guidelines: self.guidelines.clone(),
            counted_labels,
            spare_labels: visits().filter_map(Visit::label).count() - counted_labels,
            held: study.with_role(Role::Task).map(|item| self.load(item, now)[1]).sum(),
            skipped: visits().filter(|visit| visit.progress == Progress::Skipped).count(),
            median_seconds: median(visits().filter_map(seconds)),
            gold: included().map(|worker| worker.gold(study)).sum(),
            agreement: compared.map(|field| self.field_agreement(field, &findings.consensus)).collect(),
            settled: findings.tables(|_| true),
            corrections: findings.corrections().len(),
            workers: self.workers.iter().map(worker_row).collect(),
            items: findings.consensus.iter().map(item_row).collect(),
        }
    }

    fn field_agreement(&self, field: &Field, consensus: &[Consensus]) -> FieldAgreement {
        let votes = self.votes(field);
        let mut with_machine = Share::default();
        let mut against = BTreeMap::<_, usize>::new();
        for own in consensus.iter().filter(|own| own.labels == self.study.plan.labels_per_item) {
            let [machine, majority] = [&self.study.items[own.item].machine, &own.majority].map(|it| field.cell(it));
            if !machine.is_empty() {
                with_machine.record(machine == majority);
            }
            if !machine.is_empty() && machine != majority {
                *against
                    .entry((machine, if majority.is_empty() { "no majority".to_owned() } else { majority }))
                    .or_default() += 1;
            }
        }
        let mut against = Vec::from_iter(against);
        against.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        FieldAgreement {
            field: field.id.clone(),
            alpha: agreement(field, &votes, None),
            by_option: (0..field.options.len()).map(|option| agreement(field, &votes, Some(option))).collect(),
            with_machine,
            against_machine: against.into_iter().map(|((a, b), count)| [a, b, count.to_string()]).collect(),
        }
    }

    pub fn item_detail(&self, item: usize) -> Result<ItemDetail, String> {
        let given = |(worker, label): (usize, &super::worker::Label)| GivenLabel {
            worker: self.workers[worker].id.clone(),
            status: self.use_of(item, worker).to_owned(),
            answers: label.answers.clone(),
        };
        Ok(ItemDetail { item: self.item(item)?.clone(), labels: self.labels(item).into_iter().map(given).collect() })
    }
}

impl Dashboard {
    pub fn seconds_in_words(seconds: Option<f64>) -> String {
        seconds.map_or("–".to_owned(), |seconds| format!("{seconds:.1} s"))
    }

    pub fn share_in_words(share: Share) -> String {
        share
            .value()
            .map_or("–".to_owned(), |value| format!("{} ({} of {})", percent(value), share.hits, share.trials))
    }

    /// Each a name and its value.
    pub fn figures(&self) -> Vec<(&'static str, String)> {
        let count = |count: usize| thousands(count as u64);
        let standing =
            |wanted: &[Standing]| count(self.items.iter().filter(|it| wanted.contains(&it.consensus.standing)).count());
        vec![
            (
                "Labels",
                format!("{} of {}", count(self.counted_labels), count(self.items.len() * self.plan.labels_per_item)),
            ),
            (
                "Settled items",
                format!("{} of {}", standing(&[Standing::Agreed, Standing::Decided]), count(self.items.len())),
            ),
            ("Disputes", standing(&[Standing::Disputed])),
            ("Workers", count(self.workers.len())),
            ("Median time an item", Self::seconds_in_words(self.median_seconds)),
            ("Gold accuracy", Self::share_in_words(self.gold)),
            ("In hand, skipped, spare", [self.held, self.skipped, self.spare_labels].map(count).join(", ")),
        ]
    }

    /// Agreement among the workers, and theirs with the machine.
    pub fn agreement_tables(&self) -> Vec<TitledTable> {
        let labels = if self.plan.simulated { "Simulated labels" } else { "People" };
        let table = |title: String, header: [&str; 3], rows: Vec<[String; 3]>| TitledTable {
            title,
            rows: [header.map(str::to_owned)].into_iter().chain(rows).map(Vec::from).collect(),
        };
        let mut tables = Vec::new();
        for (own, field) in
            self.agreement.iter().filter_map(|own| Some((own, self.plan.fields.iter().find(|it| it.id == own.field)?)))
        {
            let names = ["overall"].into_iter().chain(field.options.iter().map(|option| option.id.as_str()));
            let alphas = names.zip([&own.alpha].into_iter().chain(&own.by_option));
            let rows =
                alphas.map(|(name, alpha)| [name.to_owned(), alpha.in_words(), alpha.items.to_string()]).collect();
            tables.push(table(
                format!("{labels} agreeing: {}", field.prompt),
                [&field.id, "Alpha (95% interval)", "Items"],
                rows,
            ));
            if own.with_machine.trials > 0 {
                let title = format!(
                    "{labels} are with the machine on {}: {}",
                    Self::share_in_words(own.with_machine),
                    field.prompt
                );
                tables.push(table(
                    title,
                    ["The machine says", "The majority says", "Items"],
                    own.against_machine.clone(),
                ));
            }
        }
        tables
    }
}
