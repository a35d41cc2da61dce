//! TF-IDF features from the nodes' texts.

use std::collections::{BTreeMap, HashMap};

use super::features::FeatureRows;

const MAX_TERMS: usize = 10_000;

/// Counts lower-case words. In scripts that are written without spaces, each character is a word.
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

/// TF-IDF with sublinear term frequency, smoothed IDF and rows of unit length. The vocabulary is the 10,000 commonest
/// terms among those that occur in two or more texts.
///
/// ```
/// use graphmoot_core::dataset::TfIdf;
///
/// let texts = ["graph networks", "neural networks", "graph theory"];
/// let features = TfIdf::of(&texts).rows(&texts);
/// assert_eq!(features.width(), 2); // "graph" and "networks"
/// assert_eq!(features.row(2), [(0, 1.0)]);
/// ```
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
        let mut vocabulary = HashMap::new();
        for (column, (term, count)) in (0..).zip(terms) {
            let idf = 1.0 + ((1 + texts.len()) as f32 / (1 + count) as f32).ln();
            vocabulary.insert(term, (column, idf));
        }
        Self { vocabulary }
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
}
