//! Attention over a tree of tokens, in which each new token sees its own path from the root.

use multiversion::multiversion;
use tch::{Device, Kind, Tensor};

use crate::cpu::lanes::{LANES, Lanes, add_scaled, dot};
use crate::cpu::raw::{in_parallel, lanes, lanes_mut, prefetch, unwritten};

/// How many slots ahead a row is fetched. The rows of one reply lie between those of the others.
const SLOTS_AHEAD: usize = 4;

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

fn attend_with_mask(queries: &Tensor, stored: &Tensor, mask: &Tensor) -> Tensor {
    let used = stored.narrow(2, 0, mask.size()[1]);
    let keys = used.narrow(0, 0, 1);
    let values = used.narrow(0, 1, 1);
    let queries = queries.unsqueeze(0);
    Tensor::scaled_dot_product_attention(&queries, &keys, &values, Some(mask), 0.0, false, None, true).squeeze_dim(0)
}

fn attend_along_paths(queries: &Tensor, stored: &Tensor, paths: &[Vec<usize>]) -> Tensor {
    let [key_heads, capacity, head_size] = [1, 2, 3].map(|axis| stored.size()[axis]);
    let heads_a_key = queries.size()[0] / key_heads;
    // One token's queries that share a key head lie together, so that each key is fetched once for all of them.
    let grouped = queries.reshape([key_heads, heads_a_key, -1, head_size]).transpose(1, 2);
    let scaled = (grouped / (head_size as f64).sqrt()).contiguous();
    let mut attended = unwritten(&scaled.size());

    let width = head_size as usize / LANES;
    let heads: Vec<&[Lanes]> = lanes(stored).chunks(capacity as usize * width).collect();
    let (keys, values) = heads.split_at(key_heads as usize);
    let group_width = heads_a_key as usize * width;
    let groups = lanes(&scaled).chunks(group_width).zip(lanes_mut(&mut attended).chunks_mut(group_width));
    in_parallel(groups.enumerate(), |(index, (queries, results))| {
        let key_head = index / paths.len();
        let head = Head { keys: keys[key_head], values: values[key_head], width };
        attend_along(&paths[index % paths.len()], &head, queries, results);
    });
    attended.transpose(1, 2).reshape(queries.size())
}

/// One head's keys and values, with `width` lanes for each slot.
struct Head<'a> {
    keys: &'a [Lanes],
    values: &'a [Lanes],
    width: usize,
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn attend_along(path: &[usize], head: &Head<'_>, queries: &[Lanes], results: &mut [Lanes]) {
    let width = head.width;
    let padded_length = path.len().next_multiple_of(LANES);
    let mut weights = vec![f32::NEG_INFINITY; queries.len() / width * padded_length];
    for step in 0..path.len() {
        let key = row_at(step, path, head.keys, width);
        for (index, query) in queries.chunks_exact(width).enumerate() {
            // Seeing the total that follows, the compiler would multiply two floats at a time instead of eight.
            let products = std::hint::black_box(dot(query, key));
            weights[index * padded_length + step] = products.total().0[0];
        }
    }
    for scores in weights.chunks_exact_mut(padded_length) {
        softmax(bytemuck::cast_slice_mut(scores));
    }
    results.fill(Lanes::default());
    for step in 0..path.len() {
        let value = row_at(step, path, head.values, width);
        for (index, result) in results.chunks_exact_mut(width).enumerate() {
            add_scaled(result, Lanes::all(weights[index * padded_length + step]), value);
        }
    }
}

#[inline(always)]
fn row_at<'a>(step: usize, path: &[usize], rows: &'a [Lanes], width: usize) -> &'a [Lanes] {
    if let Some(later) = path.get(step + SLOTS_AHEAD) {
        prefetch(&rows[later * width..][..width]);
    }
    &rows[path[step] * width..][..width]
}

#[inline(always)]
fn softmax(scores: &mut [Lanes]) {
    /// Smaller weights change no sum, and their products could be subnormal floats, which are slow.
    const NEGLIGIBLE: f32 = 1e-20;
    let mut highest = Lanes::all(f32::NEG_INFINITY);
    for &score in scores.iter() {
        highest = highest.max(score);
    }
    let highest = Lanes::all(highest.0.into_iter().fold(f32::NEG_INFINITY, f32::max));
    let mut sum = Lanes::default();
    for score in scores.iter_mut() {
        *score = (*score - highest).exp().map(|weight| if weight < NEGLIGIBLE { 0.0 } else { weight });
        sum += *score;
    }
    let scale = sum.total().map(f32::recip);
    for score in scores {
        *score = *score * scale;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn waves(shape: &[i64], frequency: f64) -> Tensor {
        (Tensor::arange(shape.iter().product::<i64>(), tch::kind::FLOAT_CPU) * frequency).sin().view(shape) * 2
    }

    #[test]
    fn following_the_paths_gives_what_libtorch_gives_with_a_mask() {
        let paths = vec![vec![0], vec![0, 1, 5, 19], (2..19).collect(), (0..8).collect()];
        for (heads, key_heads, head_size) in [(2, 2, 8), (9, 3, 64), (16, 4, 128)] {
            let queries = waves(&[heads, paths.len() as i64, head_size], 0.7);
            let stored = waves(&[2, key_heads, 25, head_size], 0.31);
            let expected = attend_with_mask(&queries, &stored, &mask_of(&paths, 20));
            let gap = (attend_along_paths(&queries, &stored, &paths) - expected).abs().max().double_value(&[]);
            assert!(gap < 1e-4, "{heads} heads differ by {gap}");
        }
    }
}
