//! Where the user is in the explorer. All of it is in the address, so every view has a link of its own.

use std::collections::BTreeSet;

use graphmoot_core::dataset::{CaseId, Revision};
use graphmoot_core::gmagent::{VoteRule, WhatIf};
use graphmoot_core::graph::NodeId;
use graphmoot_core::names::Named;
use web_sys::UrlSearchParams;

use crate::browser::AddressState;
use crate::components::joined;
use crate::io::server;

#[derive(Clone, Copy, PartialEq, strum::VariantArray)]
pub enum Tab {
    Stage,
    Graph,
    Label,
    Cases,
    Results,
    Compare,
    Modify,
}

impl Tab {
    pub fn title(self) -> &'static str {
        match self {
            Self::Stage => "Stage",
            Self::Graph => "Graph",
            Self::Label => "Label",
            Self::Cases => "Cases",
            Self::Results => "Results",
            Self::Compare => "Compare",
            Self::Modify => "Modify",
        }
    }

    fn name_in_address(self) -> &'static str {
        match self {
            Self::Stage => "stage",
            Self::Graph => "",
            Self::Label => "label",
            Self::Cases => "cases",
            Self::Results => "run",
            Self::Compare => "compare",
            Self::Modify => "modify",
        }
    }

    fn from_address(name: &str) -> Self {
        let tabs = <Self as strum::VariantArray>::VARIANTS;
        tabs.iter().copied().find(|tab| tab.name_in_address() == name).unwrap_or(Self::Graph)
    }
}

/// The order of the table of cases.
#[derive(Clone, Copy, PartialEq)]
pub struct Sort {
    pub column: usize,
    pub is_descending: bool,
}

impl Sort {
    /// In the address, columns count from 1, and a minus sign means descending.
    fn from_address(text: &str) -> Option<Self> {
        let number: i32 = text.parse().ok()?;
        let column = (number.unsigned_abs() as usize).checked_sub(1)?;
        Some(Self { column, is_descending: number < 0 })
    }

    fn to_address(self) -> String {
        let sign = if self.is_descending { "-" } else { "" };
        format!("{sign}{}", self.column + 1)
    }
}

pub struct ViewState {
    pub tab: Tab,
    /// The case that the user picked. Until they do, the explorer chooses one.
    pub case: Option<CaseId>,
    /// The step that the stage is at, counted from 1. With `None`, the stage plays the debate from its start.
    pub step: Option<usize>,
    pub colouring: String,
    /// Positions in the legend.
    pub hidden_groups: BTreeSet<usize>,
    pub search: String,
    pub sort: Option<Sort>,
    /// The one outcome that the table of cases lists; empty for all of them.
    pub outcome: String,
    /// How many rows the table of cases lists, once the user has asked for more.
    pub listed_rows: Option<usize>,
    pub what_if: WhatIf,
    /// The other analysis's id.
    pub compared_with: String,
    pub revisions: Vec<Revision>,
    /// The node that the Modify tab changes, which is the case's until the user chooses one. The Graph tab lists its
    /// missing links.
    pub modified_node: Option<NodeId>,
}

fn numbers(text: &str) -> Vec<usize> {
    text.split('.').filter_map(|number| number.parse().ok()).collect()
}

fn text_or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

impl AddressState for ViewState {
    type Place = (Tab, Option<CaseId>);

    fn place(&self) -> Self::Place {
        // The stage moves from case to case by itself, which must not fill the history.
        (self.tab, self.case.filter(|_| self.tab != Tab::Stage))
    }

    fn from_query(query: &str) -> Self {
        let parameters = UrlSearchParams::new_with_str(query).ok();
        let get = |name: &str| parameters.as_ref().and_then(|parameters| parameters.get(name)).unwrap_or_default();
        let confidence =
            |&[case, expert, confidence]: &[usize; 3]| ((CaseId(case as u32), expert), confidence.clamp(1, 5) as u8);
        let what_if = WhatIf {
            dropped: numbers(&get("drop")).into_iter().collect(),
            confidences: numbers(&get("confidences")).as_chunks().0.iter().map(confidence).collect(),
            rule: VoteRule::from_name(&get("rule")).ok(),
        };
        // `#/replay/sample/stage` is short for `#/replay/sample/tab=stage`.
        let tab = if query == Tab::Stage.name_in_address() { Tab::Stage } else { Tab::from_address(&get("tab")) };
        Self {
            tab,
            case: get("case").parse().ok().map(CaseId),
            step: get("step").parse().ok(),
            colouring: get("colour"),
            hidden_groups: numbers(&get("hide")).into_iter().collect(),
            search: get("find"),
            sort: Sort::from_address(&get("sort")),
            outcome: get("outcome"),
            listed_rows: get("rows").parse().ok(),
            what_if,
            compared_with: get("with"),
            revisions: serde_json::from_str(&get("changes")).unwrap_or_default(),
            modified_node: get("node").parse().ok().map(NodeId),
        }
    }

    fn to_query(&self) -> String {
        let mut confidences = Vec::new();
        for (&(case, expert), &confidence) in &self.what_if.confidences {
            confidences.extend([case.index(), expert, confidence.into()]);
        }
        let mut pairs = vec![
            ("tab", self.tab.name_in_address().to_owned()),
            ("case", text_or_empty(self.case.map(CaseId::index))),
            ("step", text_or_empty(self.step)),
            ("colour", self.colouring.clone()),
            ("hide", joined(&self.hidden_groups, ".")),
            ("find", self.search.clone()),
            ("sort", text_or_empty(self.sort.map(Sort::to_address))),
            ("outcome", self.outcome.clone()),
            ("rows", text_or_empty(self.listed_rows)),
            ("drop", joined(&self.what_if.dropped, ".")),
            ("confidences", joined(confidences, ".")),
            ("rule", text_or_empty(self.what_if.rule)),
            ("with", self.compared_with.clone()),
            ("node", text_or_empty(self.modified_node.map(NodeId::index))),
        ];
        if !self.revisions.is_empty() {
            pairs.push(("changes", serde_json::to_string(&self.revisions).unwrap_or_default()));
        }
        pairs.retain(|(_, value)| !value.is_empty());
        server::query(&pairs)
    }
}

impl ViewState {
    pub fn pick(&mut self, case: CaseId) {
        self.case = Some(case);
        self.step = None;
        self.modified_node = None;
    }
}
