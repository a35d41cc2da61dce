//! Who the owner is, and how much everyone else may use.

pub mod allowance;
pub mod owner;
