//! The explorer of one analysis. Live and replayed ones look the same, since both are the same events applied in order.
//!
//! Two things change: the analysis, which only `feed` writes, and the `view_state`, which is the user's place in it.
//! `explorer` derives what the tabs share from those two.

mod canvas;
mod case;
mod cases_table;
mod class_picker;
mod colouring;
mod comparison;
mod corrections;
mod downloads;
mod entry;
mod explorer;
mod feed;
mod findings;
mod graph;
mod label;
mod layout;
mod loading;
mod modify;
mod results;
mod stage;
mod view_state;
mod widgets;

pub use entry::{on_server, replay};
