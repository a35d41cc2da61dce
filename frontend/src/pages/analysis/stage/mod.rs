//! The stage, which plays one debate on one screen, a speaker at a time.

mod tab;

pub use tab::stage_tab;
