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
    // A rater uses few of the classes, so only the columns of those are kept.
    let mut columns = HashMap::new();
    let column_of = |seen: &Observation| {
        let next = columns.len();
        *columns.entry((seen.rater, seen.class)).or_insert(next)
    };
    let own_columns: Vec<usize> = observations.iter().map(column_of).collect();
    let raters = observations.iter().map(|seen| seen.rater + 1).max().unwrap_or(0);
    let mut beliefs = vec![vec![0.0; classes]; items];
    let mut is_rated = vec![false; items];
    for seen in observations {
        beliefs[seen.item][seen.class] += 1.0;
        is_rated[seen.item] = true;
    }
    beliefs.iter_mut().for_each(|belief| normalise(belief));
    for _ in 0..MAX_ROUNDS {
        let mut prior = vec![SMOOTHING; classes];
        let mut said = vec![vec![SMOOTHING; classes]; columns.len()];
        let mut met = vec![vec![SMOOTHING * classes as f64; classes]; raters];
        beliefs
            .iter()
            .zip(&is_rated)
            .filter(|(_, is_rated)| **is_rated)
            .for_each(|(belief, _)| add(&mut prior, belief));
        for (seen, &column) in observations.iter().zip(&own_columns) {
            add(&mut said[column], &beliefs[seen.item]);
            add(&mut met[seen.rater], &beliefs[seen.item]);
        }
        normalise(&mut prior);
        let mut revised = vec![prior; items];
        for (seen, &column) in observations.iter().zip(&own_columns) {
            let rates = said[column].iter().zip(&met[seen.rater]).map(|(said, met)| said / met);
            revised[seen.item].iter_mut().zip(rates).for_each(|(belief, rate)| *belief *= rate);
            normalise(&mut revised[seen.item]);
        }
        let has_moved = revised.iter().flatten().zip(beliefs.iter().flatten()).any(|(a, b)| (a - b).abs() > TOLERANCE);
        beliefs = revised;
        if !has_moved {
            break;
        }
    }
    beliefs
}

fn add(sums: &mut [f64], values: &[f64]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}

fn normalise(values: &mut [f64]) {
    let sum = values.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    values.iter_mut().for_each(|value| *value /= sum);
}
