//! Lays the stage out.

use leptos::prelude::*;

use crate::pages::analysis::case::case_view;
use crate::pages::analysis::explorer::Explorer;

pub fn stage_tab(explorer: Explorer) -> AnyView {
    (move || explorer.shown_case.get().map(|case| untrack(|| case_view(explorer, case)))).into_any()
}
