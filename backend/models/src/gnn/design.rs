//! The choices that an agent's weights depend on beyond its kind. They are stored with the weights.

use graphmoot_core::gmagent::{NetworkSize, TriedSize};
use serde::{Deserialize, Serialize};

/// Far above any size that is tried.
const MAX_WIDTH: u16 = 1024;
const MAX_DEPTH: u8 = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Design {
    /// Only HGT and HINormer follow it.
    pub(super) size: NetworkSize,
    /// Empty unless validation chose the size.
    pub(super) sizes_tried: Vec<TriedSize>,
    /// Whether a sparse column is scaled by its typical value, and not by its largest.
    pub(super) clips_outliers: bool,
}

impl Design {
    /// That of weights which name none, as earlier releases stored them.
    pub(super) const ORIGINAL: Self = Self { size: NetworkSize::USUAL, sizes_tried: Vec::new(), clips_outliers: false };

    /// `None` unless it describes a network that can be built.
    pub(super) fn from_json(text: &str) -> Option<Self> {
        let design: Self = serde_json::from_str(text).ok()?;
        let NetworkSize { width, depth } = design.size;
        let fills_heads = width > 0 && width.is_multiple_of(NetworkSize::USUAL.width);
        (fills_heads && width <= MAX_WIDTH && (1..=MAX_DEPTH).contains(&depth)).then_some(design)
    }
}

impl Default for Design {
    fn default() -> Self {
        Self { clips_outliers: true, ..Self::ORIGINAL }
    }
}
