//! A sparse matrix of node features.

use std::collections::BTreeMap;

const FORMAT: u32 = 1;

/// One row for each node, in compressed sparse row form.
#[derive(Clone, Debug, PartialEq)]
pub struct FeatureRows {
    width: usize,
    /// One more than there are rows.
    starts: Vec<usize>,
    entries: Vec<(u32, f32)>,
}

impl Default for FeatureRows {
    fn default() -> Self {
        Self { width: 0, starts: vec![0], entries: Vec::new() }
    }
}

impl FeatureRows {
    /// Adds a row from its columns and values.
    pub fn push(&mut self, entries: impl IntoIterator<Item = (u32, f32)>) {
        for (column, value) in entries {
            self.width = self.width.max(column as usize + 1);
            if value != 0.0 {
                self.entries.push((column, value));
            }
        }
        self.starts.push(self.entries.len());
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn row_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// How many values are not zero.
    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    pub fn row(&self, index: usize) -> &[(u32, f32)] {
        &self.entries[self.starts[index]..self.starts[index + 1]]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[(u32, f32)]> {
        (0..self.row_count()).map(|index| self.row(index))
    }

    pub fn rows_at(&self, indices: &[usize]) -> Self {
        indices.iter().map(|&index| self.row(index).iter().copied()).collect()
    }

    /// A copy with `count` rows, in which those of `changed` are replaced. Added rows are empty unless changed.
    pub fn with_rows(&self, count: usize, changed: &BTreeMap<usize, Vec<(u32, f32)>>) -> Self {
        let row = |index: usize| match changed.get(&index) {
            Some(row) => row.as_slice(),
            None if index < self.row_count() => self.row(index),
            None => &[],
        };
        let rows: Self = (0..count).map(|index| row(index).iter().copied()).collect();
        Self { width: self.width, ..rows }
    }

    /// Little-endian 32-bit words: the format, the width, then each row's length and its columns and values.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut write = |word: u32| bytes.extend(word.to_le_bytes());
        write(FORMAT);
        write(self.width as u32);
        for row in self.rows() {
            write(row.len() as u32);
            for &(column, value) in row {
                write(column);
                write(value.to_bits());
            }
        }
        bytes
    }

    /// `None` if the bytes are damaged, or of another format.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let mut words = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes);
        if words.next()? != FORMAT {
            return None;
        }
        let width = words.next()?;
        let mut rows = Self { width: width as usize, ..Self::default() };
        while let Some(length) = words.next() {
            let mut row = Vec::new();
            for _ in 0..length {
                let column = words.next().filter(|&column| column < width)?;
                row.push((column, f32::from_bits(words.next()?)));
            }
            rows.push(row);
        }
        Some(rows)
    }
}

impl<Row: IntoIterator<Item = (u32, f32)>> FromIterator<Row> for FeatureRows {
    fn from_iter<Rows: IntoIterator<Item = Row>>(rows: Rows) -> Self {
        let mut features = Self::default();
        for row in rows {
            features.push(row);
        }
        features
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_survive_being_stored_and_damage_is_noticed() {
        let rows: FeatureRows = [vec![(0, 1.5), (4, 0.0)], vec![], vec![(2, -1.0)]].into_iter().collect();
        let bytes = rows.to_bytes();
        assert_eq!((FeatureRows::from_bytes(&bytes), rows.width()), (Some(rows.clone()), 5));
        assert_eq!(FeatureRows::from_bytes(&bytes[..bytes.len() - 4]), None);
    }
}
