//! Sparse matrices: a graph's edges, or its nodes' words.

use tch::{Device, Kind, Tensor};

/// Compressed sparse rows, with 32-bit indices.
pub(super) struct Rows {
    /// One more than there are rows.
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
    /// From row, column and value, in the order given within a row. Also returns where each entry was in that order.
    fn new(count: usize, entries: impl Iterator<Item = (u32, u32, f32)> + Clone, device: Device) -> (Self, Tensor) {
        let mut starts = vec![0_i32; count + 1];
        entries.clone().for_each(|(row, ..)| starts[row as usize + 1] += 1);
        (0..count).for_each(|row| starts[row + 1] += starts[row]);
        let mut next = starts.clone();
        let total = starts[count] as usize;
        let mut columns = vec![0_i32; total];
        let mut values = vec![0.0; total];
        let mut origins = vec![0_i32; total];
        for (origin, (row, column, value)) in (0..).zip(entries) {
            let place = next[row as usize] as usize;
            (columns[place], values[place], origins[place]) = (column as i32, value, origin);
            next[row as usize] += 1;
        }
        let [starts, columns, origins] =
            [starts, columns, origins].map(|indices| Tensor::from_slice(&indices).to(device));
        (Self { starts, columns, values: Tensor::from_slice(&values).to(device) }, origins)
    }

    pub fn count(&self) -> i64 {
        self.starts.size()[0] - 1
    }

    pub fn with_values(&self, values: Tensor) -> Self {
        Self { starts: self.starts.shallow_clone(), columns: self.columns.shallow_clone(), values }
    }

    /// These rows times a dense matrix, by libtorch.
    pub fn times(&self, dense: &Tensor) -> Tensor {
        const SUM: i64 = 0;
        Tensor::embedding_bag(dense, &self.columns, &self.starts, false, SUM, false, Some(&self.values), true).0
    }

    /// By libtorch: for each row, the values of its columns weighted by the softmax of the entries' scores.
    /// `scores` is given each entry's row and column, and gives its score in each head. Heads vary fastest in `values`.
    pub fn attend(&self, values: &Tensor, dropout: f64, scores: impl Fn(&Tensor, &Tensor) -> Tensor) -> Tensor {
        const MAX: i64 = 2;
        let starts = self.starts.to_kind(Kind::Int64);
        let columns = self.columns.to_kind(Kind::Int64);
        let rows =
            Tensor::repeat_interleave(&(starts.narrow(0, 1, self.count()) - starts.narrow(0, 0, self.count())), None);
        let sum = |by_entry: &Tensor| {
            Tensor::zeros([self.count(), by_entry.size()[1]], (Kind::Float, by_entry.device()))
                .index_add(0, &rows, by_entry)
        };
        let scores = scores(&rows, &columns);
        // tch does not bind scatter_reduce's maximum.
        let all = Tensor::arange(columns.size()[0], (Kind::Int64, columns.device()));
        let highest = Tensor::embedding_bag::<Tensor>(&scores.detach(), &all, &starts, false, MAX, false, None, true).0;
        let exponentials = (&scores - highest.index_select(0, &rows)).exp();
        let shares = (&exponentials / sum(&exponentials).index_select(0, &rows)).dropout(dropout, true);
        let by_head =
            values.index_select(0, &columns).unflatten(1, [values.size()[1] / scores.size()[1], scores.size()[1]]);
        sum(&(by_head * shares.unsqueeze(1)).flatten(1, 2))
    }
}

/// With its transpose, which the backward pass would otherwise sort anew at every step.
#[derive(Clone)]
pub(super) struct SparseMatrix {
    pub rows: Rows,
    pub transposed: Rows,
}

impl SparseMatrix {
    /// Also returns where each of the transpose's entries was in the order given.
    pub fn new(
        shape: [usize; 2],
        entries: impl Iterator<Item = (u32, u32, f32)> + Clone,
        device: Device,
    ) -> (Self, Tensor) {
        let (transposed, origins) =
            Rows::new(shape[1], entries.clone().map(|(row, column, value)| (column, row, value)), device);
        (Self { rows: Rows::new(shape[0], entries, device).0, transposed }, origins)
    }

    pub fn symmetric(size: usize, entries: impl Iterator<Item = (u32, u32, f32)> + Clone, device: Device) -> Self {
        let rows = Rows::new(size, entries, device).0;
        Self { transposed: rows.clone(), rows }
    }
}
