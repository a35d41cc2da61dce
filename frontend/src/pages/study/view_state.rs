//! Where the lead is in a study. The address holds it as `TAB/PAGE/ITEM`, of which the last two may be missing.

use crate::browser::AddressState;

#[derive(Clone, Copy, PartialEq, strum::Display)]
pub enum Tab {
    Overview,
    Agreement,
    Disputes,
    Items,
    Workers,
    Guidelines,
    Export,
    Preview,
}

/// The preview has a button of its own, and a link does not open it.
pub const LISTED_TABS: [Tab; 7] =
    [Tab::Overview, Tab::Agreement, Tab::Disputes, Tab::Items, Tab::Workers, Tab::Guidelines, Tab::Export];

#[derive(Clone, Copy)]
pub struct ViewState {
    pub tab: Tab,
    /// The page of the tab's table, from 0.
    pub page: usize,
    /// The item that the lead has opened.
    pub item: Option<usize>,
}

impl ViewState {
    pub fn at_start_of(tab: Tab) -> Self {
        Self { tab, page: 0, item: None }
    }
}

impl AddressState for ViewState {
    type Place = (Tab, Option<usize>);

    fn place(&self) -> Self::Place {
        (self.tab, self.item)
    }

    fn from_query(query: &str) -> Self {
        let mut parts = query.split('/');
        let tab_name = parts.next().unwrap_or_default();
        let is_named = |tab: &Tab| tab.to_string().eq_ignore_ascii_case(tab_name);
        let mut numbers = parts.map(|part| part.parse::<usize>().ok());
        let page_from_1 = numbers.next().flatten().unwrap_or(1);
        Self {
            tab: LISTED_TABS.into_iter().find(is_named).unwrap_or(Tab::Overview),
            page: page_from_1.saturating_sub(1),
            item: numbers.next().flatten(),
        }
    }

    fn to_query(&self) -> String {
        let tab = self.tab.to_string().to_lowercase();
        match (self.page, self.item) {
            (0, None) => tab,
            (page, None) => format!("{tab}/{}", page + 1),
            (page, Some(item)) => format!("{tab}/{}/{item}", page + 1),
        }
    }
}
