//! Gives probabilities to an outside model's bare labels. A label is likelier where the model says the same of the
//! nodes around, and what it says of those is the likeliest alternative.

use crate::graph::NodeId;

/// Over one half, so that the model's own label stays its answer.
const OWN_SHARE: f32 = 0.7;
/// Spread over all classes, so that none is ruled out.
const EVEN_SHARE: f32 = 0.02;
const STEPS: usize = 2;

/// For each node with a label, a probability for each class.
pub(super) fn rows_by_nearby_labels(
    labels: &[Option<usize>],
    class_count: usize,
    edges: &[[NodeId; 2]],
) -> Vec<Option<Vec<f32>>> {
    let mut nearby = vec![vec![0.0; class_count]; labels.len()];
    for (row, label) in nearby.iter_mut().zip(labels) {
        if let Some(class) = *label {
            row[class] = 1.0;
        }
    }
    for _ in 0..STEPS {
        nearby = neighbourhood_means(&nearby, edges);
    }
    nearby.into_iter().zip(labels).map(|(nearby, &label)| Some(mixed_row(label?, &nearby))).collect()
}

/// The mean of each node's own row and its neighbours'.
fn neighbourhood_means(rows: &[Vec<f32>], edges: &[[NodeId; 2]]) -> Vec<Vec<f32>> {
    let mut sums = rows.to_vec();
    let mut counts = vec![1.0; rows.len()];
    for [node, neighbour] in edges.iter().flat_map(|&[u, v]| [[u, v], [v, u]]) {
        counts[node.index()] += 1.0;
        for (sum, value) in sums[node.index()].iter_mut().zip(&rows[neighbour.index()]) {
            *sum += value;
        }
    }
    for (row, count) in sums.iter_mut().zip(counts) {
        for sum in row {
            *sum /= count;
        }
    }
    sums
}

/// `nearby` includes the node's own label, so it is never all 0.
fn mixed_row(label: usize, nearby: &[f32]) -> Vec<f32> {
    let even = EVEN_SHARE / nearby.len() as f32;
    let scale = (1.0 - OWN_SHARE - EVEN_SHARE) / nearby.iter().sum::<f32>();
    let mut row: Vec<f32> = nearby.iter().map(|share| even + scale * share).collect();
    row[label] += OWN_SHARE;
    row
}
