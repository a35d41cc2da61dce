//! Keeps a page's state in the address, so that a link, a reload, Back and Forward all restore it.

use std::cell::RefCell;

use leptos::prelude::*;

use super::address;
use super::dom::on_window;
use super::route::Route;

/// What a page keeps in its address: its tab, its filters, its open item.
pub trait AddressState: Send + Sync + 'static {
    /// The part whose change makes a history entry, such as the tab and the open item. Any other change, such as
    /// typing in a filter, rewrites the current entry.
    type Place: PartialEq + Send + Sync + 'static;

    /// Whatever cannot be read keeps its default.
    fn from_query(query: &str) -> Self;
    fn to_query(&self) -> String;
    fn place(&self) -> Self::Place;
}

thread_local! {
    /// The address, without its state, of the page on show, if that page keeps its state there.
    static STATEFUL_PAGE: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// What follows the page's own address, or `None` if the address is another page's.
fn query_of(page: &str) -> Option<String> {
    let hash = address::hash();
    match hash.strip_prefix(page)? {
        "" => Some(String::new()),
        rest => rest.strip_prefix('/').map(str::to_owned),
    }
}

fn href(page: &str, query: &str) -> String {
    if query.is_empty() { page.to_owned() } else { format!("{page}/{query}") }
}

/// Whether the page on show follows the new address by itself, and so need not be built anew.
pub fn page_follows_address() -> bool {
    STATEFUL_PAGE.with_borrow(|page| page.as_deref().and_then(query_of).is_some())
}

/// The state of the calling page, whose route without any state is `page`. For example, with
/// `Route::Analysis("abc")` the address is `#/analyses/abc/tab=cases`. Back and Forward set the signal.
pub fn kept_in_address<S: AddressState>(page: &Route) -> RwSignal<S> {
    let page = page.href();
    STATEFUL_PAGE.set(Some(page.clone()));
    on_cleanup(|| STATEFUL_PAGE.set(None));

    let first = S::from_query(&query_of(&page).unwrap_or_default());
    // What the current history entry holds, or is about to.
    let entry = StoredValue::new((first.place(), first.to_query()));
    let state = RwSignal::new(first);

    let followed_page = page.clone();
    on_window(leptos::ev::hashchange, move |_| {
        let Some(query) = query_of(&followed_page) else { return };
        let visited = S::from_query(&query);
        entry.set_value((visited.place(), query));
        state.set(visited);
    });
    Effect::new(move || {
        let (place, query) = state.with(|state| (state.place(), state.to_query()));
        if query_of(&page).is_none() {
            return;
        }
        let new_href = href(&page, &query);
        let (place_before, query_before) = std::mem::replace(&mut *entry.write_value(), (place, query));
        if entry.read_value().0 == place_before {
            address::replace_soon(move || new_href);
        } else {
            address::replace(&href(&page, &query_before));
            address::push(&new_href);
        }
    });
    state
}
