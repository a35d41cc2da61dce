//! Draws unlinked pairs that look like those among the pairs that the data asks about.
//!
//! Asked pairs are seldom random: they tend to lie close together, and most may be unlinked. A threshold that is set on
//! as many random pairs as links then says yes far too often. The asked pairs are a mixture of links, which look like the
//! validation links, and of unlinked pairs. So what is left when the links' share is taken away shows what the unlinked
//! ones look like. That needs the asked pairs' places in the graph, and none of their answers.

use std::collections::{BTreeMap, BTreeSet};

use super::link_sampling::{Negative, PairSampler};
use crate::graph::{Neighbours, NodeId};
use crate::random::Stream;

/// The estimated share of links is kept within these, so there are one to four unlinked pairs for each link.
const MIN_LINK_SHARE: f64 = 0.2;
const MAX_LINK_SHARE: f64 = 0.5;
/// The share of links is estimated among pairs that are as close as the closest one in this many links.
const CLOSEST_ONE_IN: usize = 3;
/// The draws for each pair that is wanted, since the graph may have too few of some look.
const MAX_DRAWS: usize = 30;

/// A pair's common neighbours, and then the lower and the higher of its degrees, each on a coarse scale.
type Look = [u32; 3];

fn look(neighbours: &Neighbours, ends: [NodeId; 2]) -> Look {
    let bits = |count: usize| usize::BITS - count.leading_zeros();
    let [lower, higher] = neighbours.by_degree(ends).map(|end| bits(neighbours.degree(end)) / 2);
    [bits(neighbours.count_common(ends)).min(4), lower, higher]
}

/// The closest pairs are nearly all links, so their share among the asked pairs, over their share among links, is
/// about the share of links. Both lists are sorted, and not empty.
fn link_share(asked: &[Look], links: &[Look]) -> f64 {
    let threshold = links[links.len() - links.len().div_ceil(CLOSEST_ONE_IN)];
    let close_share =
        |looks: &[Look]| 1.0 - looks.partition_point(|look| *look < threshold) as f64 / looks.len() as f64;
    (close_share(asked) / close_share(links)).clamp(MIN_LINK_SHARE, MAX_LINK_SHARE)
}

pub(super) struct Lookalikes {
    sampler: PairSampler,
    /// For each look, the unlinked pairs to draw for each link.
    rates: BTreeMap<Look, f64>,
}

impl Lookalikes {
    /// The sampler's graph has neither the `asked` pairs nor the `held_out` links. `None` if either list is empty.
    pub fn new(sampler: PairSampler, asked: &[[NodeId; 2]], held_out: &[[NodeId; 2]]) -> Option<Self> {
        if asked.is_empty() || held_out.is_empty() {
            return None;
        }
        let [asked, links] = [asked, held_out].map(|pairs| {
            let mut looks: Vec<Look> = pairs.iter().map(|&ends| look(&sampler.neighbours, ends)).collect();
            looks.sort_unstable();
            looks
        });
        let link_share = link_share(&asked, &links);
        let mut rates: BTreeMap<Look, f64> = BTreeMap::new();
        for (looks, total) in [(&asked, 1.0), (&links, -link_share)] {
            for &look in looks {
                *rates.entry(look).or_default() += total / looks.len() as f64;
            }
        }
        rates.retain(|_, rate| *rate > 0.0);
        let scale = (1.0 - link_share) / link_share / rates.values().sum::<f64>();
        for rate in rates.values_mut() {
            *rate *= scale;
        }
        Some(Self { sampler, rates })
    }

    /// The unlinked pairs that go with `links`. There are fewer where the graph has too few of some look.
    pub fn draw(
        &self,
        links: &[[NodeId; 2]],
        is_free: impl Fn(&[NodeId; 2]) -> bool,
        stream: &mut Stream,
    ) -> BTreeSet<[NodeId; 2]> {
        let quota = |rate: f64| (rate * links.len() as f64 + stream.unit()) as usize;
        let mut quotas: BTreeMap<Look, usize> =
            self.rates.keys().copied().zip(self.rates.values().copied().map(quota)).collect();
        let wanted: usize = quotas.values().sum();
        let kinds = [Negative::Random, Negative::OneEnd, Negative::Near, Negative::Popular];
        let mut drawn = BTreeSet::new();
        for kind in kinds.into_iter().cycle().take(MAX_DRAWS * wanted) {
            let pair = stream.choose(links).and_then(|link| self.sampler.draw(kind, link, stream));
            let Some(ends) = pair.filter(&is_free) else { continue };
            let quota = quotas.entry(look(&self.sampler.neighbours, ends)).or_default();
            if *quota > 0 && drawn.insert(ends) {
                *quota -= 1;
            }
            if drawn.len() == wanted {
                break;
            }
        }
        drawn
    }
}
