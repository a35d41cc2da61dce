//! One case: what it is, where the GNNs stand, its surroundings, and its debate.

mod debate;
mod ego;
mod final_label;
mod summary;
mod turn;
mod verdict;
mod what_if;

pub use debate::no_debate_notice;
pub use summary::case_view;
pub use turn::ending_text;
pub use what_if::{what_if_panel, what_if_scores};
