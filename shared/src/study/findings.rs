//! What a study has settled, as tables fit to publish.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Answers, Consensus, Field, Item, Ledger, Origin, Study};
use crate::stats::Share;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct TitledTable {
    pub title: String,
    /// The first is the header.
    pub rows: Vec<Vec<String>>,
}

pub struct Findings {
    pub study: Arc<Study>,
    pub(super) consensus: Vec<Consensus>,
}

impl Ledger {
    pub fn findings(&self) -> Findings {
        Findings { study: self.study.clone(), consensus: self.consensus() }
    }
}

impl Findings {
    pub(super) fn settled(&self) -> impl Iterator<Item = (&Item, &Answers)> {
        self.consensus.iter().filter_map(|own| Some((&self.study.items[own.item], own.settled.as_ref()?)))
    }

    /// For each choice: how the settled items fall, by model, beside the machine's count on the same items.
    pub fn tables(&self, is_wanted: impl Fn(&Origin) -> bool) -> Vec<TitledTable> {
        let settled: Vec<_> = self.settled().filter(|(item, _)| is_wanted(&item.origin)).collect();
        let sampled = self.consensus.iter().filter(|own| is_wanted(&self.study.items[own.item].origin)).count();
        let models: BTreeSet<&String> = settled.iter().map(|(item, _)| &item.origin.model).collect();
        let table = |field: &Field| {
            let has_machine = settled.iter().any(|(item, _)| item.machine.contains_key(&field.id));
            let row = |(position, option): (usize, &super::Choice)| {
                let picks = |answers: &Answers, item: &Item| field.picked(answers, &item.exhibit).contains(&position);
                let share = |model: &&String| {
                    let mut share = Share::default();
                    let own = settled.iter().filter(|(item, _)| item.origin.model == **model);
                    own.for_each(|(item, label)| share.record(picks(label, item)));
                    share
                };
                let shares: Vec<Share> = models.iter().map(share).collect();
                let machine = settled.iter().filter(|(item, _)| picks(&item.machine, item)).count();
                let words = |it: &Share| Some(format!("{} of {}: {}", it.hits, it.trials, it.wilson()?.in_percent()));
                let cells = shares.iter().filter_map(words).chain(has_machine.then(|| machine.to_string()));
                (machine > 0 || shares.iter().any(|it| it.hits > 0))
                    .then(|| [option.id.clone()].into_iter().chain(cells).collect())
            };
            let header = [&field.id].into_iter().chain(models.iter().copied()).cloned();
            let header = header.chain(has_machine.then(|| "The machine's count".to_owned())).collect();
            let heading = self.study.plan.heading();
            let count = settled.len();
            TitledTable {
                title: format!("{heading}: {} ({count} of {sampled} sampled items settled)", field.prompt),
                rows: [header].into_iter().chain(field.options.iter().enumerate().filter_map(row)).collect(),
            }
        };
        self.study.plan.fields.iter().map(table).filter(|table| table.rows.len() > 1).collect()
    }
}
