//! The tab with the whole graph, the list of cases, and the case on show.

mod card;
mod case_list;
mod filter;
mod links;
mod picture;
mod scores;
mod tab;

pub use tab::graph_tab;
