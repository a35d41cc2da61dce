//! Finds the columns from which a node's label can be read off, such as a `class_id` beside the `label`.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::node_table::{Column, are_nearly_all_different};
use crate::dataset::plain_label;
use crate::import::cells::{is_missing_mark, number_in};

/// A column still determines the label if it leaves one error in this many, as typing errors do.
const TOLERANCE: usize = 20;
/// So many repeated values do not agree on the label by chance.
const MANY_REPEATS: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Leak {
    /// Each class has one value, or the column marks the nodes of one class.
    Renames,
    /// Each class has several values, as with a subcategory, or a range of numbers.
    Refines,
    /// The label is among its words, as in the path `data/tree/7.txt`.
    Mentions,
}

pub struct LeakFinder<'a> {
    labels: &'a [Vec<String>],
    /// By labelled node. Each set of several labels is a class of its own.
    classes: HashMap<usize, usize>,
    class_sizes: HashMap<usize, usize>,
}

impl<'a> LeakFinder<'a> {
    /// `labels` has each node's labels.
    pub fn new(labels: &'a [Vec<String>]) -> Self {
        let mut numbers: HashMap<BTreeSet<&String>, usize> = HashMap::new();
        let mut classes = HashMap::new();
        let mut class_sizes = HashMap::new();
        for (node, own) in labels.iter().enumerate().filter(|(_, own)| !own.is_empty()) {
            let next = numbers.len();
            let class = *numbers.entry(own.iter().collect()).or_insert(next);
            classes.insert(node, class);
            *class_sizes.entry(class).or_default() += 1;
        }
        Self { labels, classes, class_sizes }
    }

    /// `None` if the column does not determine the label.
    pub fn leak_in(&self, column: &Column) -> Option<Leak> {
        let by_values = self.leak_in_values(column);
        let by_range = || self.has_a_range_for_each_class(column).then_some(Leak::Refines);
        by_values.or_else(by_range).or_else(|| self.mentions_the_label(column).then_some(Leak::Mentions))
    }

    /// The labelled nodes that have a value, in order, each with its value and its class.
    fn cells<'c>(&self, column: &Column<'c>) -> Vec<(usize, &'c str, usize)> {
        let filled = column.values.iter().filter(|(_, value)| !is_missing_mark(value));
        let mut cells: Vec<_> =
            filled.filter_map(|(&node, &value)| Some((node, value, *self.classes.get(&node)?))).collect();
        cells.sort_unstable_by_key(|&(node, ..)| node);
        cells
    }

    /// Whether thresholds on the column's numbers separate the classes.
    fn has_a_range_for_each_class(&self, column: &Column) -> bool {
        /// Fewer nodes outside the commonest class may be in order by chance.
        const MIN_OTHERS: usize = 5;
        let numbers = self.cells(column).into_iter().map(|(_, value, class)| Some((number_in(value)?, class)));
        let Some(mut numbers) = numbers.collect::<Option<Vec<_>>>() else { return false };
        numbers.sort_by(|(first, _), (second, _)| first.total_cmp(second));
        let mut errors = 0;
        let mut ranges = Vec::new();
        for equal in numbers.chunk_by(|(first, _), (second, _)| first.total_cmp(second).is_eq()) {
            let (class, count) = commonest(equal.iter().map(|&(_, class)| class));
            errors += equal.len() - count;
            ranges.push(class);
        }
        ranges.dedup();
        let class_count = ranges.iter().collect::<HashSet<_>>().len();
        // A node in the range of another class adds two ranges.
        errors += (ranges.len() - class_count).div_ceil(2);
        let others = numbers.len() - commonest(numbers.iter().map(|&(_, class)| class)).1;
        others >= MIN_OTHERS && numbers.len() >= 3 * class_count && TOLERANCE * errors <= others
    }

    /// Whether nearly every cell has its node's label among its words, and no other label.
    fn mentions_the_label(&self, column: &Column) -> bool {
        const MIN_CELLS: usize = 4;
        const SAMPLE_CELLS: usize = 1000;
        let mut cells = self.cells(column);
        cells = cells.iter().copied().step_by(1 + cells.len() / SAMPLE_CELLS).collect();
        let labels: BTreeSet<&String> = cells.iter().flat_map(|&(node, ..)| &self.labels[node]).collect();
        let phrases: Vec<String> = labels.into_iter().take(SAMPLE_CELLS).map(|label| spaced_words(label)).collect();
        let names_only_its_own = |node: usize, value: &str| {
            let words = spaced_words(value);
            let own: Vec<String> = self.labels[node].iter().map(|label| spaced_words(label)).collect();
            // "deep learning" has the label "learning" in it.
            let is_foreign = |phrase: &String| words.contains(phrase) && !own.iter().any(|it| it.contains(phrase));
            own.iter().any(|phrase| words.contains(phrase)) && !phrases.iter().any(is_foreign)
        };
        let misses = cells.iter().filter(|&&(node, value, _)| !names_only_its_own(node, value)).count();
        // The same word in every cell may be the label of nearly every node.
        let others = cells.len() - commonest(cells.iter().map(|&(.., class)| class)).1;
        cells.len() >= MIN_CELLS && 10 * misses <= cells.len() && 2 * misses < others
    }

    fn leak_in_values(&self, column: &Column) -> Option<Leak> {
        let cells = self.cells(column);
        let filled = || cells.iter().copied();
        let is_a_label = |node: usize, value: &str| {
            self.labels[node]
                .iter()
                .any(|label| value.len() <= 2 * label.len() && plain_label(label) == plain_label(value))
        };
        let copies = filled().filter(|&(node, value, _)| is_a_label(node, value)).count();
        let count = filled().count();
        if copies >= 2 && TOLERANCE * (count - copies) <= count {
            return Some(Leak::Renames);
        }
        // Any column of different values determines the label, but tells nothing about a node that was not seen.
        let distinct = filled().map(|(_, value, _)| value).collect::<HashSet<_>>().len();
        if count == 0 || are_nearly_all_different(distinct, count) {
            return None;
        }
        let table = CrossTable::of(filled().map(|(_, value, class)| (value, class)));
        // A cell that is empty only for one class tells as much as a value.
        table.leak().or_else(|| table.with_empty_cells(&self.class_sizes).leak())
    }
}

/// The commonest of the classes, and how often it occurs.
fn commonest(classes: impl Iterator<Item = usize>) -> (usize, usize) {
    let mut counts = BTreeMap::new();
    for class in classes {
        *counts.entry(class).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count).unwrap_or_default()
}

/// The words in lower case, with one space around each, so that a search finds only whole words.
fn spaced_words(text: &str) -> String {
    let words: Vec<&str> = text.split(|letter: char| !letter.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    format!(" {} ", words.join(" ").to_lowercase())
}

/// How many nodes of each class have each value.
struct CrossTable<'a> {
    by_value: HashMap<&'a str, HashMap<usize, usize>>,
    class_sizes: HashMap<usize, usize>,
    count: usize,
}

impl<'a> CrossTable<'a> {
    fn of(pairs: impl Iterator<Item = (&'a str, usize)>) -> Self {
        let mut table = Self { by_value: HashMap::new(), class_sizes: HashMap::new(), count: 0 };
        for (value, class) in pairs {
            *table.by_value.entry(value).or_default().entry(class).or_default() += 1;
            *table.class_sizes.entry(class).or_default() += 1;
            table.count += 1;
        }
        table
    }

    /// Adds the nodes that have no value, given how many nodes each class has in all.
    fn with_empty_cells(mut self, class_sizes: &HashMap<usize, usize>) -> Self {
        for (&class, &size) in class_sizes {
            let filled = self.class_sizes.insert(class, size).unwrap_or(0);
            if filled < size {
                self.by_value.entry("").or_default().insert(class, size - filled);
                self.count += size - filled;
            }
        }
        self
    }

    /// Compares the errors of guessing each value's commonest class with those of guessing the commonest class of all
    /// (Goodman and Kruskal's lambda).
    fn leak(&self) -> Option<Leak> {
        let largest = |counts: &HashMap<usize, usize>| counts.values().copied().max().unwrap_or(0);
        let errors_without = self.count - largest(&self.class_sizes);
        let errors_with = self.count - self.by_value.values().map(largest).sum::<usize>();
        if errors_without == 0 {
            return None;
        }
        if TOLERANCE * errors_with > errors_without {
            return self.marks_one_class().then_some(Leak::Renames);
        }
        let distinct = self.by_value.len();
        if distinct <= self.class_sizes.len() {
            return Some(Leak::Renames);
        }
        (2 * distinct <= self.count || self.count - distinct >= MANY_REPEATS).then_some(Leak::Refines)
    }

    /// As one of the columns of a one-hot encoding does, which determine the label together.
    fn marks_one_class(&self) -> bool {
        let is_whole_class = |counts: &HashMap<usize, usize>| {
            counts.len() == 1 && counts.iter().all(|(class, &count)| count > 1 && count == self.class_sizes[class])
        };
        self.by_value.len() == 2 && self.by_value.values().any(is_whole_class)
    }
}
