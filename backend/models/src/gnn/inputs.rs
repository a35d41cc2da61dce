//! The graph and its features, in the forms that networks read.

use graphmoot_core::dataset::{FeatureRows, Supervision, Types};
use tch::{Device, Kind, Tensor};

use super::autograd::Value;
use super::kernels::LANES;
use super::sparse::SparseMatrix;

/// From this share of values that are not zero, a dense product is the faster one.
const DENSE_SHARE: f64 = 0.25;

/// All that an agent sees of the graph: the edges that are not held out, and training and validation labels.
#[derive(Clone)]
pub struct TrainingGraph {
    pub node_count: usize,
    pub node_types: Types,
    pub supervision: Supervision,
}

impl TrainingGraph {
    /// Target, source and the position of the edge, for each edge in both directions.
    pub(super) fn arcs(&self) -> impl Iterator<Item = (u32, u32, usize)> + Clone {
        self.supervision.edges.iter().enumerate().flat_map(|(edge, [u, v])| [(u.0, v.0, edge), (v.0, u.0, edge)])
    }

    fn degrees(&self) -> Vec<f32> {
        let mut degrees = vec![0.0; self.node_count];
        self.arcs().for_each(|(target, ..)| degrees[target as usize] += 1.0);
        degrees
    }

    /// With a loop at each node, and 1 / sqrt(degree of source × degree of target) on each edge.
    pub(super) fn normalised(&self, device: Device) -> SparseMatrix {
        let scales: Vec<f32> = self.degrees().into_iter().map(|degree| (degree + 1.0).sqrt().recip()).collect();
        let arcs = (0..self.node_count as u32)
            .map(|node| (node, node))
            .chain(self.arcs().map(|(target, source, _)| (target, source)));
        SparseMatrix::symmetric(
            self.node_count,
            arcs.map(|(u, v)| (u, v, scales[u as usize] * scales[v as usize])),
            device,
        )
    }

    /// Takes the mean of each node's neighbours.
    pub(super) fn mean(&self, device: Device) -> SparseMatrix {
        let degrees = self.degrees();
        let entries = self.arcs().map(|(target, source, _)| (target, source, degrees[target as usize].recip()));
        SparseMatrix::new([self.node_count; 2], entries, device).0
    }

    /// The nodes of each type, in rising order.
    pub(super) fn nodes_by_type(&self) -> Vec<Vec<i64>> {
        let mut nodes = vec![Vec::new(); self.node_types.count()];
        (0..self.node_count).for_each(|node| nodes[self.node_types.index(node)].push(node as i64));
        nodes
    }
}

#[derive(Clone)]
pub(super) enum Features {
    /// With where each entry of the transpose is among those of the matrix.
    Sparse(SparseMatrix, Value),
    Dense(Value),
}

impl Features {
    /// `trained_on` decides the form and the scales. It is `rows` as they were before any were added or changed.
    /// With a `sparse_length`, sparse rows are scaled to that length on average.
    pub fn new(rows: &FeatureRows, trained_on: &FeatureRows, sparse_length: Option<f32>, device: Device) -> Self {
        let is_dense =
            trained_on.entry_count() as f64 > DENSE_SHARE * (trained_on.row_count() * trained_on.width()) as f64;
        if is_dense {
            Self::standardised(rows, trained_on, device)
        } else {
            Self::sparse(rows, trained_on, sparse_length, device)
        }
    }

    /// Each column has mean 0 and deviation 1.
    fn standardised(rows: &FeatureRows, trained_on: &FeatureRows, device: Device) -> Self {
        let dense = |rows: &FeatureRows| {
            let mut values = vec![0.0_f32; rows.row_count() * rows.width()];
            for (dense, row) in values.chunks_mut(rows.width()).zip(rows.rows()) {
                row.iter().for_each(|&(column, value)| dense[column as usize] = value);
            }
            Tensor::from_slice(&values).view([-1, rows.width() as i64])
        };
        let mut matrix = dense(trained_on);
        let (deviation, mean) = matrix.std_mean_dim(0, false, true);
        if !std::ptr::eq(rows, trained_on) {
            matrix = dense(rows);
        }
        matrix -= mean;
        matrix /= deviation.clamp_min(1e-12);
        Self::Dense(Value::constant(matrix.to_kind(Kind::Float).to(device)))
    }

    /// Each column is first scaled to at most 1. A node without features gets one of its own, so it is learnt from its edges.
    fn sparse(rows: &FeatureRows, trained_on: &FeatureRows, length: Option<f32>, device: Device) -> Self {
        let mut largest = vec![1.0_f32; rows.width()];
        trained_on
            .rows()
            .flatten()
            .for_each(|&(column, value)| largest[column as usize] = largest[column as usize].max(value.abs()));
        let mut entries = Vec::with_capacity(rows.entry_count());
        let mut width = rows.width();
        for (node, row) in (0..).zip(rows.rows()) {
            entries.extend(row.iter().map(|&(column, value)| (node, column, value / largest[column as usize])));
            if (node as usize) < trained_on.row_count() && trained_on.row(node as usize).is_empty() {
                entries.push((node, width as u32, 1.0));
                width += 1;
            }
        }
        if let Some(length) = length {
            let factor = length / root_mean_square_length(trained_on, &largest);
            entries.iter_mut().for_each(|(.., value)| *value *= factor);
        }
        // Dropout takes eight at a time.
        entries.resize(entries.len().next_multiple_of(LANES), (rows.row_count() as u32 - 1, 0, 0.0));
        let (matrix, origins) = SparseMatrix::new([rows.row_count(), width], entries.iter().copied(), device);
        Self::Sparse(matrix, Value::constant(origins))
    }

    pub fn width(&self) -> i64 {
        match self {
            Self::Sparse(matrix, _) => matrix.transposed.count(),
            Self::Dense(matrix) => matrix.tensor.size()[1],
        }
    }
}

/// Of the rows with each column divided by its `largest`. An empty row counts as the one feature that it gets.
fn root_mean_square_length(rows: &FeatureRows, largest: &[f32]) -> f32 {
    let square = |&(column, value): &(u32, f32)| f64::from(value / largest[column as usize]).powi(2);
    let squared_length = |row: &[(u32, f32)]| if row.is_empty() { 1.0 } else { row.iter().map(square).sum() };
    let mean = rows.rows().map(squared_length).sum::<f64>() / rows.row_count() as f64;
    (mean.sqrt() as f32).max(1e-6)
}
