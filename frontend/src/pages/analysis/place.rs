//! Where the user is in the explorer. All of it is in the address, so every view has a link of its own.

use std::collections::BTreeSet;

use graphmoot_core::dataset::{CaseId, Revision};
use graphmoot_core::gmagent::WhatIf;
use graphmoot_core::names::Named;
use leptos::prelude::*;
use web_sys::UrlSearchParams;

use crate::server::query;

#[derive(Clone, Copy)]
pub struct Place {
    pub tab: RwSignal<String>,
    /// Without one, the page shows the first case.
    pub picked: RwSignal<Option<CaseId>>,
    /// How much of the debate is shown; `None` for all of it.
    pub step: RwSignal<Option<usize>>,
    pub colouring: RwSignal<String>,
    /// Positions in the legend.
    pub hidden: RwSignal<BTreeSet<usize>>,
    pub search: RwSignal<String>,
    /// A column of the table of cases, from 1, and negative for falling order.
    pub sort: RwSignal<Option<i32>>,
    pub what_if: RwSignal<WhatIf>,
    pub compared_with: RwSignal<String>,
    pub revisions: RwSignal<Vec<Revision>>,
}

fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(".")
}

impl Place {
    /// Whatever cannot be read is left as usual.
    pub fn read(text: &str) -> Self {
        let parameters = UrlSearchParams::new_with_str(text).ok();
        let get = |name: &str| parameters.as_ref().and_then(|parameters| parameters.get(name)).unwrap_or_default();
        let numbers =
            |name: &str| get(name).split('.').filter_map(|number| number.parse().ok()).collect::<Vec<usize>>();
        let confidence =
            |&[case, expert, confidence]: &[usize; 3]| ((CaseId(case as u32), expert), confidence.clamp(1, 5) as u8);
        Self {
            tab: RwSignal::new(get("tab")),
            picked: RwSignal::new(get("case").parse().ok().map(CaseId)),
            step: RwSignal::new(get("step").parse().ok()),
            colouring: RwSignal::new(get("colour")),
            hidden: RwSignal::new(numbers("hide").into_iter().collect()),
            search: RwSignal::new(get("find")),
            sort: RwSignal::new(get("sort").parse().ok()),
            what_if: RwSignal::new(WhatIf {
                dropped: numbers("drop").into_iter().collect(),
                confidences: numbers("confidences").as_chunks().0.iter().map(confidence).collect(),
                rule: graphmoot_core::gmagent::VoteRule::from_name(&get("rule")).ok(),
            }),
            compared_with: RwSignal::new(get("with")),
            revisions: RwSignal::new(serde_json::from_str(&get("changes")).unwrap_or_default()),
        }
    }

    pub fn write(self) -> String {
        let what_if = self.what_if.get();
        let revisions = self.revisions.get();
        let confidences = what_if
            .confidences
            .iter()
            .flat_map(|(&(case, expert), &confidence)| [case.index(), expert, confidence.into()]);
        let pairs = [
            ("tab", self.tab.get()),
            ("case", joined(self.picked.get().map(CaseId::index))),
            ("step", joined(self.step.get())),
            ("colour", self.colouring.get()),
            ("hide", joined(self.hidden.get())),
            ("find", self.search.get()),
            ("sort", joined(self.sort.get())),
            ("drop", joined(&what_if.dropped)),
            ("confidences", joined(confidences)),
            ("rule", joined(what_if.rule)),
            ("with", self.compared_with.get()),
            ("changes", serde_json::to_string(&revisions).ok().filter(|_| !revisions.is_empty()).unwrap_or_default()),
        ];
        query(pairs.into_iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| (name.to_owned(), value)))
    }

    pub fn pick(self, case: CaseId) {
        self.picked.set(Some(case));
        self.step.set(None);
    }
}
