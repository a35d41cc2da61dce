//! Matches the names that a model gives to a data set's classes.

use std::collections::{BTreeSet, HashMap};

use crate::dataset::{Dataset, plain_label};
use crate::import::cells::{composed, whole_number_in};

/// Shorter names are often codes that differ in one letter, as cs.CL and cs.GL do.
const MIN_MISSPELT_CHARS: usize = 5;
/// A name this long may have two slips.
const LONG_NAME_CHARS: usize = 12;

pub struct Classes {
    /// The nodes' labels and the described classes, sorted.
    pub names: Vec<String>,
    /// `None` for a plain form that several classes share.
    by_plain_name: HashMap<String, Option<usize>>,
    /// The words with which every class's name starts, in their plain form.
    shared_words: Vec<String>,
}

impl Classes {
    pub fn of(dataset: &Dataset) -> Self {
        let names: BTreeSet<&String> = dataset.known_classes();
        let mut by_plain_name = HashMap::new();
        for (class, name) in names.iter().enumerate() {
            by_plain_name.entry(plain_name(name)).and_modify(|shared| *shared = None).or_insert(Some(class));
        }
        let names: Vec<String> = names.into_iter().cloned().collect();
        Self { shared_words: shared_words(&names), names, by_plain_name }
    }

    /// The class with this name, in any letter case and with any separators between its words. It may lack words with
    /// which all classes start, so that "cs.AI" is OGB's "arxiv cs ai".
    pub fn find(&self, name: &str) -> Option<usize> {
        let as_written = |name: &str| self.names.binary_search_by(|known| known.as_str().cmp(name)).ok();
        // Graphmoot's own files put an apostrophe before what a spreadsheet would run.
        let unguarded = name.strip_prefix('\'').unwrap_or(name);
        let plain = plain_name(unguarded);
        let after_words = |count: usize| *self.by_plain_name.get(&(self.shared_words[..count].concat() + &plain))?;
        let in_any_spelling = || (0..=self.shared_words.len()).find_map(after_words);
        as_written(name).or_else(|| as_written(unguarded)).or_else(in_any_spelling)
    }

    /// The class of which this unknown name seems to be a misspelling.
    pub fn misspelt_as(&self, name: &str) -> Option<usize> {
        let plain = self.without_shared_words(name);
        let length = plain.chars().count();
        let max_slips = match length {
            ..MIN_MISSPELT_CHARS => 0,
            MIN_MISSPELT_CHARS..LONG_NAME_CHARS => 1,
            _ => 2,
        };
        // "grade 4" is not a misspelling of "grade 3".
        let digits = |name: &str| name.replace(|letter: char| !letter.is_numeric(), "");
        self.names.iter().map(|known| self.without_shared_words(known)).position(|known| {
            let could_be = known.chars().count().abs_diff(length) <= max_slips && digits(&known) == digits(&plain);
            could_be && strsim::osa_distance(&known, &plain) <= max_slips
        })
    }

    fn without_shared_words(&self, name: &str) -> String {
        let plain = plain_name(name);
        let rest = |first: usize| plain.strip_prefix(&self.shared_words[first..].concat());
        (0..self.shared_words.len()).find_map(rest).unwrap_or(&plain).to_owned()
    }
}

/// Never a name's last word.
fn shared_words(names: &[String]) -> Vec<String> {
    let leading_words = |name: &String| {
        let mut words: Vec<String> = name.split([' ', '_', '.', '/']).map(plain_label).collect();
        words.pop();
        words
    };
    let common_start =
        |a: Vec<String>, b: Vec<String>| a.into_iter().zip(b).take_while(|(a, b)| a == b).map(|(a, _)| a).collect();
    names.iter().map(leading_words).reduce(common_start).unwrap_or_default()
}

/// A number keeps its sign and its point, since -1 is not 1. pandas writes the class 1 as 1.0.
fn plain_name(name: &str) -> String {
    match whole_number_in(name) {
        Some(number) => number.to_string(),
        None if name.parse::<f64>().is_ok_and(f64::is_finite) => name.trim_end_matches(".0").to_owned(),
        None => plain_label(&composed(name)),
    }
}
