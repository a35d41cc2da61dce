//! What a model thought before it answered.

use leptos::prelude::*;

use super::layout::folded;

/// The trace, folded. `None` for a model that did not think, or did not show it.
pub fn reasoning_view(trace: String) -> Option<AnyView> {
    if trace.is_empty() {
        return None;
    }
    let text = view! {
        <pre class="reasoning" tabindex="0">
            {trace}
        </pre>
    };
    Some(folded("The model's reasoning, which is not part of its answer", text.into_any()))
}
