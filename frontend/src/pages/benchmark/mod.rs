//! One benchmark run: its progress, and its report alone or beside another run's.

mod filter;
mod items;
mod page;
mod report;
mod view_state;

pub use page::page;
