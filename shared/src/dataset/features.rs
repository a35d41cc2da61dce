//! Numbers for each node, kept sparse: those of the data, or TF-IDF of its text.

use std::collections::{BTreeMap, HashMap};

const MAX_TERMS: usize = 10_000;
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

/// Lower-case words; in scripts without spaces, single characters.
fn term_counts(text: &str) -> BTreeMap<String, f32> {
    let is_unspaced =
        |letter: char| matches!(letter, '\u{0e00}'..='\u{0eff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}');
    let words = text.split(|letter: char| !letter.is_alphanumeric()).flat_map(|word| word.split_inclusive(is_unspaced));
    let mut counts = BTreeMap::new();
    for word in words.filter(|word| word.len() > 1) {
        *counts.entry(word.to_lowercase()).or_default() += 1.0;
    }
    counts
}

/// Sublinear term frequency and smoothed IDF over the commonest terms that two texts share, in rows of length 1.
pub struct TfIdf {
    /// Each term's column and IDF.
    vocabulary: HashMap<String, (u32, f32)>,
}

impl TfIdf {
    pub fn of(texts: &[&str]) -> Self {
        let mut document_counts: BTreeMap<String, usize> = BTreeMap::new();
        for term in texts.iter().flat_map(|text| term_counts(text).into_keys()) {
            *document_counts.entry(term).or_default() += 1;
        }
        let mut terms: Vec<(String, usize)> = document_counts.into_iter().filter(|&(_, count)| count > 1).collect();
        terms.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        terms.truncate(MAX_TERMS);
        let idf = |count: usize| 1.0 + ((1 + texts.len()) as f32 / (1 + count) as f32).ln();
        Self {
            vocabulary: terms
                .into_iter()
                .zip(0..)
                .map(|((term, count), column)| (term, (column, idf(count))))
                .collect(),
        }
    }

    pub fn row(&self, text: &str) -> Vec<(u32, f32)> {
        let weighted = |(term, count): (String, f32)| {
            self.vocabulary.get(&term).map(|(column, idf)| (*column, (1.0 + count.ln()) * idf))
        };
        let row: Vec<(u32, f32)> = term_counts(text).into_iter().filter_map(weighted).collect();
        let length = row.iter().map(|(_, value)| value * value).sum::<f32>().sqrt();
        row.into_iter().map(|(column, value)| (column, value / length)).collect()
    }

    pub fn rows(&self, texts: &[&str]) -> FeatureRows {
        texts.iter().map(|text| self.row(text)).collect()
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

    /// `count` rows of the same width: those of `changed`, and otherwise these or, past their end, empty ones.
    pub fn with_rows(&self, count: usize, changed: &BTreeMap<usize, Vec<(u32, f32)>>) -> Self {
        let kept = |index: usize| if index < self.row_count() { self.row(index) } else { &[] };
        let row = |index: usize| changed.get(&index).map_or_else(|| kept(index), Vec::as_slice).iter().copied();
        Self { width: self.width, ..(0..count).map(row).collect() }
    }

    /// Little-endian words: the format, the width, then for each row its length and its columns and values.
    pub fn to_bytes(&self) -> Vec<u8> {
        let row = |row: &[(u32, f32)]| {
            let entries = row.iter().flat_map(|&(column, value)| [column, value.to_bits()]);
            [row.len() as u32].into_iter().chain(entries).collect::<Vec<_>>()
        };
        [FORMAT, self.width as u32].into_iter().chain(self.rows().flat_map(row)).flat_map(u32::to_le_bytes).collect()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let mut words = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes);
        let width = words.next().filter(|&format| format == FORMAT).and_then(|_| words.next())?;
        let mut rows = Self { width: width as usize, ..Self::default() };
        while let Some(length) = words.next() {
            let entry = |_| Some((words.next().filter(|&column| column < width)?, f32::from_bits(words.next()?)));
            rows.push((0..length).map(entry).collect::<Option<Vec<_>>>()?);
        }
        Some(rows)
    }
}

impl<Row: IntoIterator<Item = (u32, f32)>> FromIterator<Row> for FeatureRows {
    fn from_iter<Rows: IntoIterator<Item = Row>>(rows: Rows) -> Self {
        let mut features = Self::default();
        rows.into_iter().for_each(|row| features.push(row));
        features
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_hold_the_tf_idf_of_shared_terms() {
        let texts = ["Cat cat dog", "dog, unique", "", "cat 猫犬 dog"];
        let features = TfIdf::of(&texts).rows(&texts);
        let dog = 1.0 + (5.0_f32 / 4.0).ln();
        let cat = (1.0 + (5.0_f32 / 3.0).ln()) * (1.0 + 2.0_f32.ln());
        let [(1, cat_value), (0, dog_value)] = features.row(0) else { panic!("{features:?}") };
        assert!((cat_value - cat / dog.hypot(cat)).abs() < 1e-6);
        assert!((dog_value - dog / dog.hypot(cat)).abs() < 1e-6);
        assert_eq!((features.row(1), features.row(2)), (&[(0, 1.0)][..], &[][..]));
        assert_eq!(term_counts("猫犬").len(), 2);
    }

    #[test]
    fn rows_survive_being_stored_and_damage_is_noticed() {
        let rows: FeatureRows = [vec![(0, 1.5), (4, 0.0)], vec![], vec![(2, -1.0)]].into_iter().collect();
        let bytes = rows.to_bytes();
        assert_eq!((FeatureRows::from_bytes(&bytes), rows.width()), (Some(rows.clone()), 5));
        assert_eq!(FeatureRows::from_bytes(&bytes[..bytes.len() - 4]), None);
    }
}
