//! The nodes' features, scaled and in the form that networks read.

use graphmoot_core::dataset::FeatureRows;
use tch::{Device, Kind, Tensor};

use super::autograd::Value;
use crate::cpu::LANES;
use crate::sparse::SparseMatrix;

/// From this share of values that are not zero, a dense product is the faster one.
const DENSE_SHARE: f64 = 0.25;

/// Where outliers are clipped, a column's values count up to this many times its typical one.
const OUTLIER_FACTOR: f32 = 2.0;

#[derive(Clone, Copy, Default)]
pub(super) struct SparseScaling {
    /// Rows are scaled to this length on average.
    pub row_length: Option<f32>,
    /// Otherwise one film's enormous budget would shrink all other budgets to nothing.
    pub clips_outliers: bool,
}

#[derive(Clone)]
pub(super) enum Features {
    Sparse {
        matrix: SparseMatrix,
        /// Where each entry of the transpose is among the entries of the matrix.
        origins: Value,
    },
    Dense(Value),
}

impl Features {
    /// `trained_on` decides the form and the scales. It is `rows` as they were before any were added or changed.
    pub fn new(rows: &FeatureRows, trained_on: &FeatureRows, scaling: SparseScaling, device: Device) -> Self {
        let cell_count = trained_on.row_count() * trained_on.width();
        if trained_on.entry_count() as f64 > DENSE_SHARE * cell_count as f64 {
            Self::standardised(rows, trained_on, device)
        } else {
            Self::sparse(rows, trained_on, scaling, device)
        }
    }

    /// Each column has mean 0 and deviation 1.
    fn standardised(rows: &FeatureRows, trained_on: &FeatureRows, device: Device) -> Self {
        let mut matrix = dense_matrix(trained_on);
        let (deviation, mean) = matrix.std_mean_dim(0, false, true);
        if !std::ptr::eq(rows, trained_on) {
            matrix = dense_matrix(rows);
        }
        matrix -= mean;
        // A column that was constant in training stays 0, where a new value would otherwise become enormous.
        matrix /= deviation.masked_fill(&deviation.lt(1e-12), f64::INFINITY);
        Self::Dense(Value::constant(matrix.to_kind(Kind::Float).to(device)))
    }

    /// Large columns are scaled down. A node without features gets one of its own, so it is learnt from its edges.
    fn sparse(rows: &FeatureRows, trained_on: &FeatureRows, scaling: SparseScaling, device: Device) -> Self {
        let columns = ColumnScales::new(trained_on, rows.width(), scaling.clips_outliers);
        let mut entries = Vec::with_capacity(rows.entry_count());
        let mut width = rows.width();
        for (node, row) in rows.rows().enumerate() {
            for &(column, value) in row {
                entries.push((node as u32, column, columns.apply(column, value)));
            }
            let was_featureless = node < trained_on.row_count() && trained_on.row(node).is_empty();
            if was_featureless {
                entries.push((node as u32, width as u32, 1.0));
                width += 1;
            }
        }
        if let Some(length) = scaling.row_length {
            let factor = length / root_mean_square_length(trained_on, &columns);
            for (_, _, value) in &mut entries {
                *value *= factor;
            }
        }
        // Dropout takes whole lanes, so the last row is padded with zeros.
        let padding = (rows.row_count() as u32 - 1, 0, 0.0);
        entries.resize(entries.len().next_multiple_of(LANES), padding);
        let (matrix, origins) = SparseMatrix::with_origins([rows.row_count(), width], entries.iter().copied(), device);
        Self::Sparse { matrix, origins: Value::constant(origins) }
    }

    pub fn to_dense(&self) -> Tensor {
        match self {
            Self::Sparse { matrix, origins } => {
                matrix.rows.times(&Tensor::eye(self.width(), (Kind::Float, origins.tensor.device())))
            }
            Self::Dense(matrix) => matrix.tensor.shallow_clone(),
        }
    }

    pub fn width(&self) -> i64 {
        match self {
            Self::Sparse { matrix, .. } => matrix.transposed.count(),
            Self::Dense(matrix) => matrix.tensor.size()[1],
        }
    }
}

fn dense_matrix(rows: &FeatureRows) -> Tensor {
    let mut values = vec![0.0_f32; rows.row_count() * rows.width()];
    for (dense_row, row) in values.chunks_mut(rows.width()).zip(rows.rows()) {
        for &(column, value) in row {
            dense_row[column as usize] = value;
        }
    }
    Tensor::from_slice(&values).view([-1, rows.width() as i64])
}

struct ColumnScales {
    divisors: Vec<f32>,
    /// The largest absolute value that is left.
    limit: f32,
}

impl ColumnScales {
    fn new(rows: &FeatureRows, width: usize, clips_outliers: bool) -> Self {
        if !clips_outliers {
            return Self { divisors: column_divisors(rows, width), limit: f32::INFINITY };
        }
        let divisors = typical_values(rows, width).map(|typical| (typical as f32).max(1.0)).collect();
        Self { divisors, limit: OUTLIER_FACTOR }
    }

    fn apply(&self, column: u32, value: f32) -> f32 {
        (value / self.divisors[column as usize]).clamp(-self.limit, self.limit)
    }
}

/// For each column, the root mean square of its values that are not zero.
fn typical_values(rows: &FeatureRows, width: usize) -> impl Iterator<Item = f64> {
    let mut sums_and_counts = vec![(0.0, 0.0); width];
    for &(column, value) in rows.rows().flatten() {
        let (sum, count) = &mut sums_and_counts[column as usize];
        *sum += f64::from(value).powi(2);
        *count += 1.0;
    }
    sums_and_counts.into_iter().map(|(sum, count)| (sum / f64::max(count, 1.0)).sqrt())
}

/// For each column, its largest absolute value, or 1 if that is more.
fn column_divisors(rows: &FeatureRows, width: usize) -> Vec<f32> {
    let mut divisors = vec![1.0_f32; width];
    for &(column, value) in rows.rows().flatten() {
        let divisor = &mut divisors[column as usize];
        *divisor = divisor.max(value.abs());
    }
    divisors
}

/// Of the rows once each column is scaled. An empty row counts as the one feature that it gets.
fn root_mean_square_length(rows: &FeatureRows, columns: &ColumnScales) -> f32 {
    let square = |&(column, value): &(u32, f32)| f64::from(columns.apply(column, value)).powi(2);
    let squared_length = |row: &[(u32, f32)]| if row.is_empty() { 1.0 } else { row.iter().map(square).sum() };
    let mean = rows.rows().map(squared_length).sum::<f64>() / rows.row_count() as f64;
    (mean.sqrt() as f32).max(1e-6)
}
