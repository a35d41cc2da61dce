//! TF-IDF features, kept sparse.

use std::collections::{BTreeMap, HashMap};

use tch::{Device, Tensor};

const MAX_TERMS: usize = 10_000;

/// One row for each node, in compressed sparse row form.
pub(super) struct SparseFeatures {
    pub width: i64,
    row_starts: Vec<i64>,
    columns: Vec<i64>,
    values: Vec<f32>,
}

pub(super) struct FeatureTensors {
    row_starts: Tensor,
    columns: Tensor,
    values: Tensor,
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

impl SparseFeatures {
    /// Sublinear term frequency and smoothed IDF over the commonest terms that two texts share, in rows of length 1.
    ///
    /// Where no term is shared, each node gets a feature of its own, and the agents learn from the edges alone.
    pub fn tf_idf(texts: &[&str]) -> Self {
        let documents: Vec<_> = texts.iter().map(|text| term_counts(text)).collect();
        let mut document_counts: BTreeMap<&str, usize> = BTreeMap::new();
        for term in documents.iter().flat_map(BTreeMap::keys) {
            *document_counts.entry(term).or_default() += 1;
        }
        let mut terms: Vec<(&str, usize)> = document_counts.into_iter().filter(|&(_, count)| count > 1).collect();
        terms.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        terms.truncate(MAX_TERMS);
        let node_count = texts.len() as i64;
        if terms.is_empty() {
            let own: Vec<i64> = (0..node_count).collect();
            return Self { width: node_count, row_starts: own.clone(), columns: own, values: vec![1.0; texts.len()] };
        }
        let idf = |count: usize| 1.0 + ((1 + texts.len()) as f32 / (1 + count) as f32).ln();
        let vocabulary: HashMap<&str, (i64, f32)> =
            terms.iter().zip(0..).map(|(&(term, count), column)| (term, (column, idf(count)))).collect();
        let mut features =
            Self { width: terms.len() as i64, row_starts: Vec::new(), columns: Vec::new(), values: Vec::new() };
        for document in &documents {
            let weighted = |(term, count): (&String, &f32)| {
                vocabulary.get(term.as_str()).map(|(column, idf)| (*column, (1.0 + count.ln()) * idf))
            };
            let row: Vec<(i64, f32)> = document.iter().filter_map(weighted).collect();
            let length = row.iter().map(|(_, value)| value * value).sum::<f32>().sqrt();
            features.row_starts.push(features.columns.len() as i64);
            features.columns.extend(row.iter().map(|(column, _)| column));
            features.values.extend(row.iter().map(|(_, value)| value / length));
        }
        features
    }

    pub fn row_count(&self) -> i64 {
        self.row_starts.len() as i64
    }

    pub fn to(&self, device: Device) -> FeatureTensors {
        FeatureTensors {
            row_starts: Tensor::from_slice(&self.row_starts).to(device),
            columns: Tensor::from_slice(&self.columns).to(device),
            values: Tensor::from_slice(&self.values).to(device),
        }
    }
}

impl FeatureTensors {
    /// The features, after dropout, times a dense matrix. Costs only the entries that are not zero.
    pub fn times(&self, weight: &Tensor, is_training: bool) -> Tensor {
        const SUM: i64 = 0;
        let values = self.values.dropout(super::DROPOUT, is_training);
        Tensor::embedding_bag(weight, &self.columns, &self.row_starts, false, SUM, false, Some(&values), false).0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_hold_the_tf_idf_of_shared_terms() {
        let features = SparseFeatures::tf_idf(&["Cat cat dog", "dog, unique", "", "cat 猫犬 dog"]);
        let dense = features.to(Device::Cpu).times(&Tensor::eye(features.width, tch::kind::FLOAT_CPU), false);
        let (dog, cat) = (1.0 + (5.0_f32 / 4.0).ln(), (1.0 + (5.0_f32 / 3.0).ln()) * (1.0 + 2.0_f32.ln()));
        let expected = Tensor::from_slice2(&[[dog / dog.hypot(cat), cat / dog.hypot(cat)], [1.0, 0.0], [0.0, 0.0]]);
        assert!(dense.narrow(0, 0, 3).allclose(&expected, 1e-6, 1e-6, false), "{dense}");
        assert_eq!(term_counts("猫犬").len(), 2);
    }
}
