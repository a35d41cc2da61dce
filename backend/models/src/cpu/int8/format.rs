//! How weights and inputs are laid out in 8 bits.
//!
//! Both have a scale for each [`GROUP`] values, so that one large value costs precision only in its own group.

use bytemuck::{Pod, Zeroable};
use multiversion::multiversion;

/// The inputs that share a scale.
pub(super) const GROUP: usize = 128;
/// The outputs that are worked out together.
pub(super) const PANEL: usize = 64;
/// One instruction multiplies this many neighbouring inputs by their weights, and adds the products up.
pub(super) const QUAD: usize = 4;
/// Added to each weight, because that instruction takes one of its factors without a sign.
pub(super) const WEIGHT_BIAS: u8 = 128;

/// The weights of one panel of outputs for one group of inputs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Block {
    /// By quad of inputs, then by output.
    pub weights: [[[u8; QUAD]; PANEL]; GROUP / QUAD],
    pub scales: [f32; PANEL],
}

/// One group of a row's values, rounded.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub(super) struct Group {
    pub values: [i8; GROUP],
    pub scale: f32,
    pub sum: i32,
}

/// Rounds up to [`GROUP`] values to 8 bits. Fewer are padded with zeros.
#[multiversion(targets("x86_64+avx2+fma"))]
pub(super) fn quantize(values: &[f32]) -> Group {
    // Adding this rounds to a whole number, which is left in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    // Absolute values compare as their bits do, and the compiler vectorises a maximum of integers.
    let largest = values.iter().map(|value| value.abs().to_bits()).max().map_or(0.0, f32::from_bits);
    let scale = largest / f32::from(i8::MAX);
    let inverse = if scale.is_normal() { scale.recip() } else { 0.0 };
    let mut group = Group { scale, ..Group::zeroed() };
    for (slot, value) in group.values.iter_mut().zip(values) {
        *slot = (value * inverse + ROUNDER).to_bits() as i8;
    }
    group.sum = group.values.iter().map(|&value| i32::from(value)).sum();
    group
}

/// Rounds the weights of up to [`PANEL`] outputs, a row each, into a block for each group of inputs.
pub(super) fn fill_panel<'a>(panel: &mut [Block], rows: impl Iterator<Item = &'a [f32]>) {
    for (column, row) in rows.enumerate() {
        for (block, values) in panel.iter_mut().zip(row.chunks(GROUP)) {
            let group = quantize(values);
            block.scales[column] = group.scale;
            for (quads, quad) in block.weights.iter_mut().zip(group.values.as_chunks::<QUAD>().0) {
                quads[column] = quad.map(|weight| WEIGHT_BIAS.wrapping_add_signed(weight));
            }
        }
    }
}
