//! The numbers that describe a pair of nodes beside a network's outputs: its paths, and how alike its features are.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use graphmoot_core::dataset::FeatureRows;
use graphmoot_core::graph::{Neighbours, NodeId};
use tch::{Device, Tensor};

use super::paths::{PATH_FEATURES, Paths};

pub(super) const PAIR_FEATURES: usize = PATH_FEATURES + 1;
/// Brings a cosine into the range of the other features.
const COSINE_SCALE: f32 = 3.0;

pub(super) struct PairFeatures {
    paths: Paths,
    rows: Arc<FeatureRows>,
    /// The validation pairs are scored in every epoch.
    known: RefCell<HashMap<[NodeId; 2], [f32; PAIR_FEATURES]>>,
}

fn pairs_in(nodes: &Tensor) -> Vec<[NodeId; 2]> {
    let mut ends = vec![0_i64; nodes.numel()];
    nodes.to(Device::Cpu).copy_data(&mut ends, nodes.numel());
    ends.as_chunks().0.iter().map(|ends| ends.map(|end| NodeId(end as u32))).collect()
}

impl PairFeatures {
    pub fn new(neighbours: Neighbours, rows: Arc<FeatureRows>) -> Self {
        Self { paths: Paths::new(neighbours), rows, known: RefCell::default() }
    }

    /// A row for each row of `nodes`, which holds a pair.
    pub fn of(&self, nodes: &Tensor) -> Tensor {
        let pairs = pairs_in(nodes);
        let mut known = self.known.borrow_mut();
        let new_pairs: Vec<[NodeId; 2]> = pairs.iter().copied().filter(|ends| !known.contains_key(ends)).collect();
        let mut scratch = vec![0.0; self.rows.width()];
        for (&ends, of_paths) in new_pairs.iter().zip(self.paths.features(&new_pairs)) {
            let mut row = [COSINE_SCALE * self.cosine(ends, &mut scratch); PAIR_FEATURES];
            row[..PATH_FEATURES].copy_from_slice(&of_paths);
            known.insert(ends, row);
        }
        let values: Vec<f32> = pairs.iter().flat_map(|ends| known[ends]).collect();
        Tensor::from_slice(&values).view([-1, PAIR_FEATURES as i64]).to(nodes.device())
    }

    /// A shared rare word is strong evidence of a link, and a network's few outputs cannot keep it. `scratch` has a
    /// zero for each column, before and after.
    fn cosine(&self, ends: [NodeId; 2], scratch: &mut [f64]) -> f32 {
        let [first, second] = ends.map(|end| self.rows.row(end.index()));
        for &(column, value) in first {
            scratch[column as usize] = value.into();
        }
        let product: f64 = second.iter().map(|&(column, value)| scratch[column as usize] * f64::from(value)).sum();
        for &(column, _) in first {
            scratch[column as usize] = 0.0;
        }
        let length = |row: &[(u32, f32)]| row.iter().map(|&(_, value)| f64::from(value).powi(2)).sum::<f64>().sqrt();
        if product == 0.0 { 0.0 } else { (product / (length(first) * length(second))) as f32 }
    }
}
