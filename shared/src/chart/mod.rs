//! Plots as SVG, and the style that all figures share.

mod bars;
mod class_colours;
mod curves;
mod durations;
mod graph_picture;
mod heat_map;
pub(crate) mod labels;
mod spread;
pub(crate) mod style;
mod text;

pub use bars::bars_svg;
pub use class_colours::class_colour;
pub use curves::{Curve, Plot, Stroke};
pub use durations::durations_svg;
pub use graph_picture::GraphPicture;
pub use heat_map::heat_map_svg;
pub use spread::{Facet, spread_svg};
