//! The outline of a node in a drawing.

use super::layout::to_segment;

/// A circle in the unit square, or one that is stretched sideways to hold a name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outline {
    pub centre: [f32; 2],
    pub radius: f32,
    /// How far it is stretched to each side.
    pub stretch: f32,
}

impl Outline {
    /// How far outside it the point is. Inside, that is negative.
    pub fn gap_to(&self, point: [f32; 2]) -> f32 {
        let [x, y] = self.centre;
        to_segment(point, [x - self.stretch, y], [x + self.stretch, y]) - self.radius
    }
}
