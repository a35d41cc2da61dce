//! Corrects the vote where the labels were picked class by class, such as five of each. Agents that learn from those
//! take all classes to be equally common, so their true shares are estimated from the predictions, by the method of
//! Saerens, Latinne and Decaestecker (2002).

use std::collections::BTreeMap;

use crate::dataset::{Answer, CaseId};
use crate::stats::choice::softmax;

const ROUNDS: usize = 5;
/// Each class's name is trained on as this many more labels.
pub const EXAMPLES_A_CLASS_NAME: usize = 2;

/// What to add to each class's log-odds, given the vote's `probabilities` on nodes with no label. The list is empty if
/// the labels were not picked class by class, since then their own shares are the better estimate.
pub(super) fn class_shifts(labelled: &[(CaseId, Answer)], probabilities: &[Vec<f64>]) -> Vec<f64> {
    let Some(class_count) = probabilities.first().map(Vec::len) else { return Vec::new() };
    let mut counts = vec![0; class_count];
    for (_, answer) in labelled {
        counts[answer.first()] += 1;
    }
    if !are_picked_by_class(&counts) {
        return Vec::new();
    }
    let example_count = (labelled.len() + EXAMPLES_A_CLASS_NAME * class_count) as f64;
    let trained_share = |count: &usize| (count + EXAMPLES_A_CLASS_NAME) as f64 / example_count;
    let trained_shares: Vec<f64> = counts.iter().map(trained_share).collect();
    // The fewer the labels, the less the predicted shares can be trusted.
    let damping = (labelled.len() + class_count) as f64 / (labelled.len() + 2 * class_count) as f64;
    let mut shifts = vec![0.0; class_count];
    for _ in 0..ROUNDS {
        let shares = predicted_shares(probabilities, &shifts);
        let shift = |(share, trained): (&f64, &f64)| damping * (share.max(f64::EPSILON) / trained).ln();
        shifts = shares.iter().zip(&trained_shares).map(shift).collect();
    }
    shifts
}

/// Whether half of the labels are in classes that have the same number. Many classes have a single label by chance, so
/// that number counts only if all have it.
fn are_picked_by_class(counts: &[usize]) -> bool {
    let total: usize = counts.iter().sum();
    let mut classes_by_count: BTreeMap<usize, usize> = BTreeMap::new();
    for &count in counts.iter().filter(|&&count| count > 0) {
        *classes_by_count.entry(count).or_default() += 1;
    }
    classes_by_count.into_iter().any(|(count, classes)| {
        let min_classes = if count == 1 { counts.len() } else { 2 };
        classes >= min_classes && 2 * count * classes >= total
    })
}

fn predicted_shares(probabilities: &[Vec<f64>], shifts: &[f64]) -> Vec<f64> {
    let mut shares = vec![0.0; shifts.len()];
    for row in probabilities {
        let scores = row.iter().zip(shifts).map(|(probability, shift)| probability.ln() + shift);
        for (share, probability) in shares.iter_mut().zip(softmax(scores.collect())) {
            *share += probability / probabilities.len() as f64;
        }
    }
    shares
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(counts: &[usize]) -> Vec<(CaseId, Answer)> {
        let classes = counts.iter().enumerate().flat_map(|(class, &count)| std::iter::repeat_n(class, count));
        (0..).map(CaseId).zip(classes.map(|class| Answer::of([class]))).collect()
    }

    #[test]
    fn a_class_that_is_commoner_than_its_labels_say_gains_odds() {
        let mut probabilities = vec![vec![0.9, 0.1]; 80];
        probabilities.extend(vec![vec![0.1, 0.9]; 20]);
        let shifts = class_shifts(&labels(&[5, 5]), &probabilities);
        assert!(shifts[0] > 0.3 && shifts[1] < -0.6, "{shifts:?}");
        assert!(class_shifts(&labels(&[7, 3]), &probabilities).is_empty());
        assert!(class_shifts(&[], &probabilities).is_empty());
    }

    #[test]
    fn labels_are_picked_by_class_if_half_are_in_classes_of_one_size() {
        assert!(are_picked_by_class(&[20, 20, 20, 4, 1]));
        assert!(are_picked_by_class(&[3, 3, 3, 5]));
        assert!(are_picked_by_class(&[1, 1, 1]));
        assert!(!are_picked_by_class(&[9, 4, 2, 2, 1]));
        assert!(!are_picked_by_class(&[1, 1, 1, 0]));
    }
}
