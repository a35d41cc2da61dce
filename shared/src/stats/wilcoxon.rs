//! Wilcoxon's signed-rank test.

use super::metrics::doubled_ranks;

/// Differences of scores are equal if they agree to this many parts, whatever rounding did to them.
const RESOLUTION: f64 = 1e12;

/// The exact two-sided p-value that paired differences are centred on zero. Zeros are dropped and ties share their
/// mean rank. Costs O(n³).
pub fn signed_rank_p_value(differences: &[f64]) -> f64 {
    let sizes = differences.iter().map(|difference| ((difference.abs() * RESOLUTION).round(), *difference > 0.0));
    let ranked = doubled_ranks(sizes.filter(|(size, _)| *size > 0.0).collect());
    let total: usize = ranked.iter().map(|(rank, _)| rank).sum();
    let positive: usize = ranked.iter().filter(|(_, is_positive)| *is_positive).map(|(rank, _)| rank).sum();
    // The chance of each sum of ranks, where every sign is a coin's toss.
    let mut chances = vec![0.0; total + 1];
    chances[0] = 1.0;
    for (rank, _) in ranked {
        for sum in (0..=total).rev() {
            chances[sum] = (chances[sum] + sum.checked_sub(rank).map_or(0.0, |without| chances[without])) / 2.0;
        }
    }
    (2.0 * chances[..=positive.min(total - positive)].iter().sum::<f64>()).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn darwins_maize_has_the_p_value_of_the_textbooks() {
        let differences = [6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75].map(f64::from);
        assert!((signed_rank_p_value(&differences) - 0.041_259_765_625).abs() < 1e-12);
    }

    #[test]
    fn ties_share_a_rank_and_zeros_say_nothing() {
        // Of the 8 ways to sign three equal ranks, 2 are as one-sided as this.
        assert_eq!(signed_rank_p_value(&[0.1 + 0.2, 0.3, 0.3, 0.0]), 0.25);
        assert_eq!(signed_rank_p_value(&[0.0, 0.0]), 1.0);
    }
}
