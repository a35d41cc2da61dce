//! Attention over a tree of tokens, in which each new token sees its own path from the root.

use tch::{Device, Kind, Tensor};

use crate::cpu::{LANES, attend_along_paths};

/// What each new token of a pass attends to.
pub(super) enum Attention {
    /// The slots that each token sees. For the CPU, where scoring the keys of every other request would
    /// take most of a batch's time.
    Paths(Vec<Vec<usize>>),
    /// For libtorch's attention: a row for each token and a column for each slot, to add to the scores.
    Mask(Tensor),
}

impl Attention {
    /// `stored` is a layer of the cache.
    pub fn new(paths: Vec<Vec<usize>>, slot_count: usize, stored: &Tensor) -> Self {
        let fills_lanes = (stored.size()[3] as usize).is_multiple_of(LANES);
        if stored.device() == Device::Cpu && stored.kind() == Kind::Float && fills_lanes {
            return Self::Paths(paths);
        }
        Self::Mask(mask_of(&paths, slot_count).to(stored.device()).to_kind(stored.kind()))
    }

    /// `queries` and the result are `[heads, tokens, head size]`.
    pub fn apply(&self, queries: &Tensor, stored: &Tensor) -> Tensor {
        match self {
            Self::Paths(paths) => attend_along_paths(queries, stored, paths),
            Self::Mask(mask) => attend_with_mask(queries, stored, mask),
        }
    }
}

fn mask_of(paths: &[Vec<usize>], slot_count: usize) -> Tensor {
    let mut mask = vec![f32::NEG_INFINITY; paths.len() * slot_count];
    for (row, path) in paths.iter().enumerate() {
        for slot in path {
            mask[row * slot_count + slot] = 0.0;
        }
    }
    Tensor::from_slice(&mask).view([paths.len() as i64, slot_count as i64])
}

/// Of libtorch's fused kernels for a GPU, only the memory-efficient one takes a mask (cuDNN's is switched off), and it
/// does not take grouped queries. So each key head is a batch of its own, which its query heads share without a copy.
fn attend_with_mask(queries: &Tensor, stored: &Tensor, mask: &Tensor) -> Tensor {
    let key_heads = stored.size()[1];
    let grouped_queries = queries.unflatten(0, [key_heads, -1]);
    let group_size = grouped_queries.size()[1];
    let used = stored.narrow(2, 0, mask.size()[1]);
    let [keys, values] = [0, 1].map(|part| used.get(part).unsqueeze(1).expand([-1, group_size, -1, -1], false));
    Tensor::scaled_dot_product_attention(&grouped_queries, &keys, &values, Some(mask), 0.0, false, None, false)
        .flatten(0, 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{device, gap, tolerance};

    fn waves(shape: &[i64], frequency: f64) -> Tensor {
        (Tensor::arange(shape.iter().product::<i64>(), tch::kind::FLOAT_CPU) * frequency).sin().view(shape) * 2
    }

    #[test]
    fn following_the_paths_gives_what_libtorch_gives_with_a_mask() {
        let paths = vec![vec![0], vec![0, 1, 5, 19], (2..19).collect(), (0..8).collect()];
        for (heads, key_heads, head_size) in [(2, 2, 8), (9, 3, 64), (16, 4, 128)] {
            let queries = waves(&[heads, paths.len() as i64, head_size], 0.7);
            let stored = waves(&[2, key_heads, 25, head_size], 0.31);
            let along_paths = attend_along_paths(&queries, &stored, &paths);
            for (kind, tolerance) in [(Kind::Float, tolerance(1e-4)), (Kind::BFloat16, 0.1)] {
                let [queries, stored, mask] =
                    [&queries, &stored, &mask_of(&paths, 20)].map(|tensor| tensor.to(device()).to_kind(kind));
                let gap = gap(&attend_with_mask(&queries, &stored, &mask), &along_paths);
                assert!(gap < tolerance, "{heads} heads in {kind:?} differ by {gap}");
            }
        }
    }
}
