//! What the user has chosen on a benchmark run's page, which the address holds.

use graphmoot_core::modqa::report::{Filter, Selection};
use web_sys::UrlSearchParams;

use crate::browser::{AddressState, is_id};
use crate::io::server;

/// Comes before each name of the open items' filter.
const ITEMS_PREFIX: &str = "items.";

#[derive(Clone, PartialEq)]
pub struct OpenItems {
    pub selection: Selection,
    /// From 0.
    pub page: usize,
}

#[derive(Clone)]
pub struct ViewState {
    /// The other run's id.
    pub compared_with: Option<String>,
    pub filter: Filter,
    pub items: Option<OpenItems>,
}

impl ViewState {
    pub fn open(&mut self, selection: Selection) {
        self.items = Some(OpenItems { selection, page: 0 });
    }
}

/// For example, `with=b-1f0c&encoding=incident&items=b-1f0c&items.k=2&page=3`.
impl AddressState for ViewState {
    /// Whether items are open, so that Back closes them.
    type Place = bool;

    fn place(&self) -> bool {
        self.items.is_some()
    }

    fn from_query(query: &str) -> Self {
        let parameters = UrlSearchParams::new_with_str(query).ok();
        let get = |name: &str| parameters.as_ref()?.get(name);
        let run = |name: &str| get(name).filter(|id| !id.is_empty() && is_id(id));
        let filter = |prefix: &str| {
            let names = query.split('&').filter_map(|pair| pair.split('=').next());
            Filter::from_pairs(names.filter_map(|name| Some((name.strip_prefix(prefix)?.to_owned(), get(name)?))))
        };
        let page_from_1: usize = get("page").and_then(|page| page.parse().ok()).unwrap_or(1);
        let open_items = |run| OpenItems {
            selection: Selection { run, filter: filter(ITEMS_PREFIX) },
            page: page_from_1.saturating_sub(1),
        };
        // The report is narrowed only by the filters that have a field.
        let Filter { modification, question, encoding, prompting, .. } = filter("");
        Self {
            compared_with: run("with"),
            filter: Filter { modification, question, encoding, prompting, ..Filter::default() },
            items: run("items").map(open_items),
        }
    }

    fn to_query(&self) -> String {
        let mut pairs = Vec::from_iter(self.compared_with.clone().map(|run| ("with".to_owned(), run)));
        pairs.extend(self.filter.pairs());
        if let Some(OpenItems { selection, page }) = &self.items {
            pairs.push(("items".to_owned(), selection.run.clone()));
            let prefixed = |(name, value)| (format!("{ITEMS_PREFIX}{name}"), value);
            pairs.extend(selection.filter.pairs().into_iter().map(prefixed));
            if *page > 0 {
                pairs.push(("page".to_owned(), (page + 1).to_string()));
            }
        }
        server::query(&pairs)
    }
}
