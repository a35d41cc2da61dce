//! What a study has settled, as tables fit to publish.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::consensus::Consensus;
use crate::modqa::report::{Filter, RunRows};
use crate::stats::Share;
use crate::study::assignment::Ledger;
use crate::study::setup::{Answers, Field, Item, Origin, Study};
use crate::wording::TitledTable;

pub struct Findings {
    pub study: Arc<Study>,
    pub(super) consensus: Vec<Consensus>,
}

/// An item with its final label.
type Settled<'a> = (&'a Item, &'a Answers);

impl Findings {
    pub fn of(ledger: &Ledger) -> Self {
        Self { study: ledger.study.clone(), consensus: Consensus::by_task(ledger) }
    }

    pub(crate) fn settled(&self) -> impl Iterator<Item = Settled<'_>> {
        self.consensus.iter().filter_map(|task| Some((&self.study.items[task.item], task.settled.as_ref()?)))
    }

    /// For each choice: how the settled items fall, by model, beside the machine's count on the same items.
    pub fn tables(&self, is_wanted: impl Fn(&Origin) -> bool) -> Vec<TitledTable> {
        let settled: Vec<Settled> = self.settled().filter(|(item, _)| is_wanted(&item.origin)).collect();
        let sampled = self.consensus.iter().filter(|task| is_wanted(&self.study.items[task.item].origin)).count();
        let heading = self.study.plan.heading();
        let count = settled.len();
        let table = |field: &Field| TitledTable {
            title: format!("{heading}: {} ({count} of {sampled} sampled items settled)", field.prompt),
            rows: field_rows(field, &settled),
        };
        self.study.plan.fields.iter().map(table).filter(|table| table.rows.len() > 1).collect()
    }

    /// The tables for a benchmark report: on those of the run's items that pass the filter.
    pub fn tables_of_run(&self, run: &RunRows, filter: &Filter) -> Vec<TitledTable> {
        let ids: BTreeSet<&String> = run.rows.iter().filter(|row| filter.matches(row)).map(|row| &row.item).collect();
        self.tables(|origin| origin.run == run.id && ids.contains(&origin.id))
    }
}

/// A header, and a row for each option that a final label or the machine picked.
fn field_rows(field: &Field, settled: &[Settled]) -> Vec<Vec<String>> {
    let models: BTreeSet<&str> = settled.iter().map(|(item, _)| item.origin.model.as_str()).collect();
    let has_machine = settled.iter().any(|(item, _)| item.machine.contains_key(&field.id));
    let mut header = vec![field.id.clone()];
    header.extend(models.iter().map(|&model| model.to_owned()));
    if has_machine {
        header.push("The machine's count".to_owned());
    }
    let mut rows = vec![header];
    for (position, option) in field.options.iter().enumerate() {
        let picks_it = |answers: &Answers, item: &Item| field.picked(answers, &item.exhibit).contains(&position);
        let share_of = |model: &&str| {
            let mut share = Share::default();
            for (item, label) in settled.iter().filter(|(item, _)| item.origin.model == *model) {
                share.record(picks_it(label, item));
            }
            share
        };
        let shares: Vec<Share> = models.iter().map(share_of).collect();
        let machine_count = settled.iter().filter(|(item, _)| picks_it(&item.machine, item)).count();
        if machine_count == 0 && shares.iter().all(|share| share.hits == 0) {
            continue;
        }
        let mut row = vec![option.id.clone()];
        row.extend(shares.iter().filter_map(share_with_interval));
        if has_machine {
            row.push(machine_count.to_string());
        }
        rows.push(row);
    }
    rows
}

fn share_with_interval(share: &Share) -> Option<String> {
    Some(format!("{} of {}: {}", share.hits, share.trials, share.wilson()?.in_percent()))
}
