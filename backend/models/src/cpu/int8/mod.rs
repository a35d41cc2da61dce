//! A weight matrix in 8 bits, and its product with inputs that are rounded to 8 bits as they come.
//!
//! Weights and inputs have a scale for each [`GROUP`] values, so that one large value blurs only its own group.
//! docs/models.md says why libtorch's int8 products are not used.

mod kernels;

use std::io::Read;

use bytemuck::{Pod, Zeroable};
use multiversion::multiversion;
use tch::{Kind, Tensor};

use super::raw::{floats, in_parallel, lanes_mut, unwritten, zeroed_in_huge_pages};
use kernels::Instructions;

/// The inputs that share a scale.
const GROUP: usize = 128;
/// The outputs that are worked out together.
const PANEL: usize = 64;
/// One instruction multiplies this many neighbouring inputs by their weights, and adds the products up.
const QUAD: usize = 4;
/// Added to each weight, because that instruction takes one of its factors without a sign.
const WEIGHT_BIAS: u8 = 128;

/// The weights of one panel of outputs for one group of inputs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Block {
    /// By quad of inputs, then by output.
    weights: [[[u8; QUAD]; PANEL]; GROUP / QUAD],
    scales: [f32; PANEL],
}

/// One group of a row's values, rounded.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
struct Group {
    values: [i8; GROUP],
    scale: f32,
    sum: i32,
}

/// Fewer than [`GROUP`] values are filled up with zeros.
#[multiversion(targets("x86_64+avx2+fma"))]
fn rounded(values: &[f32]) -> Group {
    // Adding this rounds to a whole number, which is left in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    // Sizes compare as their bits do, which the compiler can do many at a time.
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

pub(crate) struct Int8Matrix {
    outputs: usize,
    inputs: usize,
    /// By panel, then by group.
    blocks: Vec<Block>,
}

impl Int8Matrix {
    fn zeros(outputs: usize, inputs: usize) -> Self {
        Self { outputs, inputs, blocks: zeroed_in_huge_pages(outputs.div_ceil(PANEL) * inputs.div_ceil(GROUP)) }
    }

    fn groups(&self) -> usize {
        self.inputs.div_ceil(GROUP)
    }

    /// `weight` is on the CPU and has a row for each output. Only a few rows are in full precision at a time.
    pub fn of(weight: &Tensor) -> Self {
        const PANELS_AT_ONCE: usize = 8;
        let [outputs, inputs] = [0, 1].map(|axis| weight.size()[axis] as usize);
        let mut matrix = Self::zeros(outputs, inputs);
        let groups = matrix.groups();
        let parts = weight.split((PANELS_AT_ONCE * PANEL) as i64, 0);
        for (blocks, part) in matrix.blocks.chunks_mut(PANELS_AT_ONCE * groups).zip(parts) {
            let part = part.to_kind(Kind::Float).contiguous();
            let panels = blocks.chunks_mut(groups).zip(floats(&part).chunks(PANEL * inputs));
            in_parallel(panels, |(panel, rows)| fill_panel(panel, rows.chunks(inputs)));
        }
        matrix
    }

    /// Reads what [`Self::bytes`] gave for a matrix of this shape.
    pub fn read(mut source: impl Read, outputs: usize, inputs: usize) -> std::io::Result<Self> {
        let mut matrix = Self::zeros(outputs, inputs);
        source.read_exact(bytemuck::cast_slice_mut(&mut matrix.blocks))?;
        Ok(matrix)
    }

    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.blocks)
    }

    /// The weights of one output, as they were rounded.
    pub fn row(&self, output: usize) -> impl Iterator<Item = f32> {
        assert!(output < self.outputs, "index {output} is past the {} rows of the weights", self.outputs);
        let panel = &self.blocks[output / PANEL * self.groups()..][..self.groups()];
        let column = output % PANEL;
        let weights = panel.iter().flat_map(move |block| {
            let bytes = block.weights.iter().flat_map(move |quads| quads[column]);
            bytes.map(move |byte| (f32::from(byte) - f32::from(WEIGHT_BIAS)) * block.scales[column])
        });
        weights.take(self.inputs)
    }

    /// `input` times the transpose of the weights.
    pub fn apply(&self, input: &Tensor) -> Tensor {
        self.apply_with(Instructions::best(), input)
    }

    fn apply_with(&self, instructions: Instructions, input: &Tensor) -> Tensor {
        let row_count = input.size()[0] as usize;
        if row_count == 0 {
            return Tensor::zeros([0, self.outputs as i64], tch::kind::FLOAT_CPU);
        }
        let groups = self.rounded_by_group(input);
        let width = self.outputs.next_multiple_of(PANEL);
        let mut result = unwritten(&[row_count as i64, width as i64]);
        let cells: &mut [[f32; PANEL]] = bytemuck::cast_slice_mut(lanes_mut(&mut result));
        let mut rows: Vec<_> = cells.chunks_mut(width / PANEL).map(<[_]>::iter_mut).collect();
        let with_columns = |panel| (panel, rows.iter_mut().filter_map(Iterator::next).collect::<Vec<_>>());
        in_parallel(self.blocks.chunks(self.groups()).map(with_columns), |(panel, columns)| {
            let mut sums = vec![kernels::Sums::zeroed(); row_count];
            for (block, groups) in panel.iter().zip(groups.chunks(row_count)) {
                instructions.add_products(block, groups, &mut sums);
            }
            for (column, sums) in columns.into_iter().zip(sums) {
                *column = sums.0;
            }
        });
        result.narrow(1, 0, self.outputs as i64)
    }

    /// By group, then by row, which is the order in which the kernel reads them.
    fn rounded_by_group(&self, input: &Tensor) -> Vec<Group> {
        /// Fewer are rounded sooner than another thread starts.
        const GROUPS_A_TURN: usize = 512;
        let input = input.contiguous();
        let rows: Vec<&[f32]> = floats(&input).chunks(self.inputs).collect();
        let mut groups = vec![Group::zeroed(); self.groups() * rows.len()];
        in_parallel(groups.chunks_mut(GROUPS_A_TURN).enumerate(), |(turn, slots)| {
            for (position, slot) in (turn * GROUPS_A_TURN..).zip(slots) {
                let start = position / rows.len() * GROUP;
                *slot = rounded(&rows[position % rows.len()][start..self.inputs.min(start + GROUP)]);
            }
        });
        groups
    }
}

fn fill_panel<'a>(panel: &mut [Block], rows: impl Iterator<Item = &'a [f32]>) {
    for (column, row) in rows.enumerate() {
        for (block, values) in panel.iter_mut().zip(row.chunks(GROUP)) {
            let group = rounded(values);
            block.scales[column] = group.scale;
            for (quads, quad) in block.weights.iter_mut().zip(group.values.as_chunks::<QUAD>().0) {
                quads[column] = quad.map(|weight| WEIGHT_BIAS.wrapping_add_signed(weight));
            }
        }
    }
}

/// The vector instructions that 8-bit products use on this CPU.
pub fn int8_instructions() -> &'static str {
    Instructions::best().name()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn waves(rows: i64, columns: i64) -> Tensor {
        (Tensor::arange(rows * columns, tch::kind::FLOAT_CPU) * 0.7).sin().view([rows, columns])
    }

    fn relative_error(found: &Tensor, exact: &Tensor) -> f64 {
        ((found - exact).norm() / exact.norm()).double_value(&[])
    }

    #[test]
    fn every_set_of_instructions_gives_the_same_product_close_to_the_exact_one() {
        for (outputs, inputs) in [(5, 37), (64, 128), (600, 300)] {
            let weight = waves(outputs, inputs);
            let matrix = Int8Matrix::of(&weight);
            for rows in (1..=9).chain([200]) {
                let input = waves(rows, inputs);
                let portable = matrix.apply_with(Instructions::Portable, &input);
                assert!(relative_error(&portable, &input.mm(&weight.tr())) < 0.005, "{outputs} {inputs} {rows}");
                for instructions in Instructions::available() {
                    assert!(matrix.apply_with(instructions, &input) == portable, "{}", instructions.name());
                }
            }
        }
    }

    #[test]
    fn the_largest_values_do_not_overflow() {
        let signs = waves(64, 256).sign();
        let exact = signs.mm(&signs.tr());
        for instructions in Instructions::available() {
            let product = Int8Matrix::of(&signs).apply_with(instructions, &signs);
            assert!(relative_error(&product, &exact) < 1e-5, "{}", instructions.name());
        }
    }

    #[test]
    fn one_large_input_blurs_only_its_own_group() {
        let weight = waves(8, 2 * GROUP as i64);
        let _ = weight.narrow(1, 0, GROUP as i64).zero_();
        let input = waves(1, 2 * GROUP as i64);
        let _ = input.narrow(1, 0, 1).fill_(10_000.0);
        assert!(relative_error(&Int8Matrix::of(&weight).apply(&input), &input.mm(&weight.tr())) < 0.005);
    }

    #[test]
    fn a_matrix_that_is_read_back_has_its_rows() {
        let weight = waves(70, 200);
        let matrix = Int8Matrix::read(Int8Matrix::of(&weight).bytes(), 70, 200).unwrap();
        let row = Tensor::from_slice(&matrix.row(67).collect::<Vec<_>>());
        assert!(row.allclose(&weight.get(67), 0.0, 0.5 / 127.0, false));
        assert!(Int8Matrix::read(matrix.bytes(), 200, 200).is_err());
    }
}
