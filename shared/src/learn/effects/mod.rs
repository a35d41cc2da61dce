//! What one edit changed in a graph's components, degrees, cycles, bridges and a shortest path.

mod effect;
mod properties;
mod snapshot;
mod step;

pub use effect::{Effect, Marks, Property};
pub use step::StepEffects;
