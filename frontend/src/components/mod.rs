//! Widgets that more than one page uses, and the shell around the pages.

mod binding;
mod buttons;
mod confirm_button;
mod fields;
mod figure_downloads;
mod file_input;
mod form_memory;
mod layout;
mod limits;
mod lists;
mod live_runs;
mod matrix;
mod model_field;
mod reasoning;
mod run_controls;
mod run_list;
mod run_name;
mod run_status;
mod run_table;
mod sampling;
mod select;
pub mod shell;
mod starter;
mod status;
mod tables;
mod verdict;

pub use binding::Binding;
pub(crate) use binding::bind_field;
pub use buttons::{button, button_if, copy_button, link_button, primary_button, primary_link_button, toggle_button};
pub use confirm_button::confirm_button;
pub use fields::{Chips, GrowingText, Number, Text, checkbox, text_area, text_line};
pub use figure_downloads::figure_downloads;
pub use file_input::{file_field, on_dropped_files};
pub use form_memory::FormMemory;
pub use graphmoot_core::wording::spaced;
pub use layout::{
    bar, card, definitions, empty_state, folded, hint, local_address_warning, marked_text, muted, tab_bar,
};
pub use limits::{FieldError, LimitFields, LimitsForm, optional_number};
pub use lists::{joined, toggle};
pub use live_runs::LiveRuns;
pub use matrix::{MatrixTable, compared_matrices};
pub use model_field::ModelField;
pub use reasoning::reasoning_view;
pub use run_controls::RunControls;
pub use run_list::RunList;
pub use run_name::run_heading;
pub use run_status::progress_text;
pub use run_table::{RunActions, run_table};
pub use sampling::{SamplingFields, SamplingForm};
pub use select::{Choice, Select};
pub use starter::Starter;
pub use status::{ErrorMessage, ErrorSlot, Tone, badge, error_message, loaded, loading, shown_or_error};
pub use tables::{Table, cells, column_headings, table_frame, text_row, titled_tables};
pub use verdict::{VerdictView, verdict_details, verdict_headline};
