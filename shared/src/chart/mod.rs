//! Plots as SVG, and the style that all figures share.

mod curves;
mod spread;
pub(crate) mod style;

pub use curves::{Curve, Plot, Stroke};
pub use spread::{Facet, spread_svg};
