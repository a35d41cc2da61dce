//! Dawid and Skene's (1979) estimate of the true classes, which learns each rater's confusions by EM.

use std::collections::HashMap;

const MAX_ROUNDS: usize = 200;
const TOLERANCE: f64 = 1e-5;
/// Added to every count, so that a confusion that a rater has not yet made is not impossible.
const SMOOTHING: f64 = 0.01;

#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub item: usize,
    pub rater: usize,
    pub class: usize,
}

/// For each item, the probability of each class. A round costs observations times classes.
pub fn dawid_skene(observations: &[Observation], items: usize, classes: usize) -> Vec<Vec<f64>> {
    let ratings = Ratings::new(observations, items, classes);
    let mut beliefs = vec![vec![0.0; classes]; items];
    for seen in observations {
        beliefs[seen.item][seen.class] += 1.0;
    }
    for belief in &mut beliefs {
        normalise(belief);
    }
    for _ in 0..MAX_ROUNDS {
        let revised = ratings.revise(&beliefs);
        let mut pairs = revised.iter().flatten().zip(beliefs.iter().flatten());
        let has_moved = pairs.any(|(new, old)| (new - old).abs() > TOLERANCE);
        beliefs = revised;
        if !has_moved {
            break;
        }
    }
    beliefs
}

struct Ratings<'a> {
    observations: &'a [Observation],
    /// For each observation, its column of the confusion matrices. A rater uses few of the classes, so only the pairs
    /// of rater and class that occur have a column.
    columns: Vec<usize>,
    column_count: usize,
    raters: usize,
    classes: usize,
    /// By item.
    is_rated: Vec<bool>,
}

impl<'a> Ratings<'a> {
    fn new(observations: &'a [Observation], items: usize, classes: usize) -> Self {
        let mut column_of = HashMap::new();
        let mut columns = Vec::new();
        let mut is_rated = vec![false; items];
        for seen in observations {
            let next = column_of.len();
            let column = *column_of.entry((seen.rater, seen.class)).or_insert(next);
            columns.push(column);
            is_rated[seen.item] = true;
        }
        let raters = observations.iter().map(|seen| seen.rater + 1).max().unwrap_or(0);
        Self { observations, columns, column_count: column_of.len(), raters, classes, is_rated }
    }

    /// One round of EM: estimates the prior and the confusions from the beliefs, and new beliefs from those.
    fn revise(&self, beliefs: &[Vec<f64>]) -> Vec<Vec<f64>> {
        let classes = self.classes;
        let mut prior = vec![SMOOTHING; classes];
        for (belief, &is_rated) in beliefs.iter().zip(&self.is_rated) {
            if is_rated {
                add(&mut prior, belief);
            }
        }
        normalise(&mut prior);

        // By true class: how often a rater gave one answer, and how often that rater answered at all.
        let mut answer_counts = vec![vec![SMOOTHING; classes]; self.column_count];
        let mut rater_counts = vec![vec![SMOOTHING * classes as f64; classes]; self.raters];
        for (seen, &column) in self.observations.iter().zip(&self.columns) {
            add(&mut answer_counts[column], &beliefs[seen.item]);
            add(&mut rater_counts[seen.rater], &beliefs[seen.item]);
        }

        let mut revised = vec![prior; beliefs.len()];
        for (seen, &column) in self.observations.iter().zip(&self.columns) {
            let belief = &mut revised[seen.item];
            for (class, probability) in belief.iter_mut().enumerate() {
                *probability *= answer_counts[column][class] / rater_counts[seen.rater][class];
            }
            normalise(belief);
        }
        revised
    }
}

fn add(sums: &mut [f64], values: &[f64]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value;
    }
}

fn normalise(values: &mut [f64]) {
    let sum = values.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    for value in values {
        *value /= sum;
    }
}
