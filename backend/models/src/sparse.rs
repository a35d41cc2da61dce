//! Sparse matrices: a graph's edges, or its nodes' words.

use tch::{Device, Kind, Tensor};

/// The modes of libtorch's `embedding_bag`.
const BAG_SUM: i64 = 0;
const BAG_MAX: i64 = 2;

/// A row, a column and a value.
pub(crate) type Entry = (u32, u32, f32);

/// Compressed sparse rows, with 32-bit indices.
pub(crate) struct Rows {
    /// Where each row's entries start, and then where the last row's end.
    pub starts: Tensor,
    pub columns: Tensor,
    pub values: Tensor,
}

impl Clone for Rows {
    fn clone(&self) -> Self {
        self.with_values(self.values.shallow_clone())
    }
}

impl Rows {
    /// A row keeps its entries in the order given. Also returns each entry's position in that order.
    fn new(count: usize, entries: impl Iterator<Item = Entry> + Clone, device: Device) -> (Self, Tensor) {
        let mut starts = vec![0_i32; count + 1];
        for (row, ..) in entries.clone() {
            starts[row as usize + 1] += 1;
        }
        for row in 0..count {
            starts[row + 1] += starts[row];
        }
        let total = starts[count] as usize;
        let mut next_places = starts.clone();
        let mut columns = vec![0_i32; total];
        let mut values = vec![0.0; total];
        let mut origins = vec![0_i32; total];
        for (origin, (row, column, value)) in (0..).zip(entries) {
            let place = next_places[row as usize] as usize;
            next_places[row as usize] += 1;
            columns[place] = column as i32;
            values[place] = value;
            origins[place] = origin;
        }
        let rows = Self {
            starts: to_tensor(starts, device),
            columns: to_tensor(columns, device),
            values: to_tensor(values, device),
        };
        (rows, to_tensor(origins, device))
    }

    pub fn count(&self) -> i64 {
        self.starts.size()[0] - 1
    }

    pub fn with_values(&self, values: Tensor) -> Self {
        Self { starts: self.starts.shallow_clone(), columns: self.columns.shallow_clone(), values }
    }

    /// These rows times a dense matrix, by libtorch.
    pub fn times(&self, dense: &Tensor) -> Tensor {
        Tensor::embedding_bag(dense, &self.columns, &self.starts, false, BAG_SUM, false, Some(&self.values), true).0
    }

    /// By libtorch: for each row, the values of its columns weighted by the softmax of the entries' scores.
    /// `score` is given each entry's row and column, and gives its score in each head. Heads vary fastest in `values`.
    pub fn attend(&self, values: &Tensor, dropout: f64, score: impl Fn(&Tensor, &Tensor) -> Tensor) -> Tensor {
        let starts = self.starts.to_kind(Kind::Int64);
        let columns = self.columns.to_kind(Kind::Int64);
        let row_lengths = starts.narrow(0, 1, self.count()) - starts.narrow(0, 0, self.count());
        let rows = Tensor::repeat_interleave(&row_lengths, None);
        let sum_by_row = |by_entry: &Tensor| {
            let zeros = Tensor::zeros([self.count(), by_entry.size()[1]], (Kind::Float, by_entry.device()));
            zeros.index_add(0, &rows, by_entry)
        };
        let scores = score(&rows, &columns);
        // tch does not bind scatter_reduce's maximum.
        let entries = Tensor::arange(columns.size()[0], (Kind::Int64, columns.device()));
        let (highest, ..) =
            Tensor::embedding_bag::<Tensor>(&scores.detach(), &entries, &starts, false, BAG_MAX, false, None, true);
        let exponentials = (&scores - highest.index_select(0, &rows)).exp();
        let shares = (&exponentials / sum_by_row(&exponentials).index_select(0, &rows)).dropout(dropout, true);
        let heads = scores.size()[1];
        let by_head = values.index_select(0, &columns).unflatten(1, [values.size()[1] / heads, heads]);
        sum_by_row(&(by_head * shares.unsqueeze(1)).flatten(1, 2))
    }
}

/// Takes the vector, so that it is freed as soon as it has been copied.
fn to_tensor<T: tch::kind::Element>(values: Vec<T>, device: Device) -> Tensor {
    Tensor::from_slice(&values).to(device)
}

/// A matrix with its transpose, which the backward pass would otherwise sort anew at every step.
#[derive(Clone)]
pub(crate) struct SparseMatrix {
    pub rows: Rows,
    pub transposed: Rows,
}

impl SparseMatrix {
    pub fn new(shape: [usize; 2], entries: impl Iterator<Item = Entry> + Clone, device: Device) -> Self {
        Self::with_origins(shape, entries, device).0
    }

    /// Also returns the position in `entries` of each of the transpose's entries.
    pub fn with_origins(
        [row_count, column_count]: [usize; 2],
        entries: impl Iterator<Item = Entry> + Clone,
        device: Device,
    ) -> (Self, Tensor) {
        let swapped = entries.clone().map(|(row, column, value)| (column, row, value));
        let (transposed, origins) = Rows::new(column_count, swapped, device);
        let (rows, _) = Rows::new(row_count, entries, device);
        (Self { rows, transposed }, origins)
    }

    pub fn symmetric(size: usize, entries: impl Iterator<Item = Entry> + Clone, device: Device) -> Self {
        let (rows, _) = Rows::new(size, entries, device);
        Self { transposed: rows.clone(), rows }
    }
}
