//! What all runs have in common: their list, their buttons, and how they end.

mod endings;
mod list;
mod pages;
