//! Finds the columns from which a node's label can be read off, such as a `class_id` beside the `label`.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::node_table::{Column, are_nearly_all_different};
use crate::dataset::plain_label;
use crate::import::cells::is_missing_mark;

/// A column still determines the label if it leaves one error in this many, as typing errors do.
const TOLERANCE: usize = 20;
/// So many repeated values do not agree on the label by chance.
const MANY_REPEATS: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Leak {
    /// Each class has one value, or the column marks the nodes of one class.
    Renames,
    /// Each class has several values, as with a subcategory.
    Refines,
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
        let filled = || {
            let cells = column.values.iter().filter(|(_, value)| !is_missing_mark(value));
            cells.filter_map(|(&node, &value)| Some((node, value, *self.classes.get(&node)?)))
        };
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
