//! The decoder's attention, in which each new token reads only the cache slots on its own path.

use multiversion::multiversion;
use tch::Tensor;

use crate::cpu::borrow;
use crate::cpu::lanes::{LANES, Lanes, add_scaled, dot};
use crate::cpu::memory::prefetch;
use crate::cpu::output::{Chunk, Output};
use crate::cpu::threads::in_parallel;

/// How many slots ahead a row is prefetched. The rows of one reply lie between those of the others.
const SLOTS_AHEAD: usize = 4;

/// `queries` and the result are `[heads, tokens, head size]`, and `stored` is keys and values stacked:
/// `[2, key heads, capacity, head size]`. `paths` has the slots that each token attends to.
pub(crate) fn attend_along_paths(queries: &Tensor, stored: &Tensor, paths: &[Vec<usize>]) -> Tensor {
    let key_heads = stored.size()[1];
    let capacity = stored.size()[2];
    let head_size = stored.size()[3];
    let heads_per_key = queries.size()[0] / key_heads;
    // One token's queries that share a key head lie together, so that each key is fetched once for all of them.
    let grouped = queries.reshape([key_heads, heads_per_key, -1, head_size]).transpose(1, 2);
    let scaled = (grouped / (head_size as f64).sqrt()).contiguous();
    let mut attended = Output::new(&scaled.size());

    // SAFETY: only the new output is written while the slices live.
    let (scaled, stored) = unsafe { (borrow::lanes(&scaled), borrow::lanes(stored)) };
    let width = head_size as usize / LANES;
    let heads: Vec<&[Lanes]> = stored.chunks(capacity as usize * width).collect();
    let (keys, values) = heads.split_at(key_heads as usize);
    let group_width = heads_per_key as usize * width;
    let groups = scaled.chunks(group_width).zip(attended.chunks(group_width));
    in_parallel(groups.enumerate(), |(index, (queries, results))| {
        let key_head = index / paths.len();
        let token = index % paths.len();
        let head = Head { keys: keys[key_head], values: values[key_head], width };
        attend_along(&paths[token], &head, queries, results);
    });
    attended.finish().transpose(1, 2).reshape(queries.size())
}

/// One head's keys and values, with `width` lanes for each slot.
struct Head<'a> {
    keys: &'a [Lanes],
    values: &'a [Lanes],
    width: usize,
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn attend_along(path: &[usize], head: &Head<'_>, queries: &[Lanes], results: Chunk<'_>) {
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
    let results = results.zeroed();
    for step in 0..path.len() {
        let value = row_at(step, path, head.values, width);
        for (index, result) in results.chunks_exact_mut(width).enumerate() {
            add_scaled(result, Lanes::all(weights[index * padded_length + step]), value);
        }
    }
}

/// The row of the path's slot at `step`. It also prefetches a later one.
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
    let highest = Lanes::all(highest.largest());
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
