mod examples;
pub mod on_purpose;
mod properties;
pub mod random_problems;
