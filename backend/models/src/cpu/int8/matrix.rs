//! A weight matrix in 8 bits, and its product with inputs that are rounded to 8 bits as they come.

use std::io::Read;

use bytemuck::Zeroable;
use tch::{Kind, Tensor};

use super::format::{Block, GROUP, Group, PANEL, WEIGHT_BIAS, fill_panel, quantize};
use super::instructions::{Instructions, Sums};
use crate::cpu::memory::zeroed_in_huge_pages;
use crate::cpu::threads::in_parallel;
use crate::cpu::{borrow, output};

pub(crate) struct Int8Matrix {
    outputs: usize,
    inputs: usize,
    /// By panel, then by group.
    blocks: Vec<Block>,
}

impl Int8Matrix {
    fn zeros(outputs: usize, inputs: usize) -> Self {
        let block_count = outputs.div_ceil(PANEL) * inputs.div_ceil(GROUP);
        Self { outputs, inputs, blocks: zeroed_in_huge_pages(block_count) }
    }

    fn group_count(&self) -> usize {
        self.inputs.div_ceil(GROUP)
    }

    fn panel(&self, index: usize) -> &[Block] {
        &self.blocks[index * self.group_count()..][..self.group_count()]
    }

    /// `weight` is on the CPU and has a row for each output. Only a few rows are in full precision at a time.
    pub fn from_floats(weight: &Tensor) -> Self {
        const PANELS_AT_ONCE: usize = 8;
        let outputs = weight.size()[0] as usize;
        let inputs = weight.size()[1] as usize;
        let mut matrix = Self::zeros(outputs, inputs);
        let groups = matrix.group_count();
        let parts = weight.split((PANELS_AT_ONCE * PANEL) as i64, 0);
        for (blocks, part) in matrix.blocks.chunks_mut(PANELS_AT_ONCE * groups).zip(parts) {
            let part = part.to_kind(Kind::Float).contiguous();
            // SAFETY: no tensor is written while the slice lives.
            let values = unsafe { borrow::floats(&part) };
            let panels = blocks.chunks_mut(groups).zip(values.chunks(PANEL * inputs));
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
        let column = output % PANEL;
        let weights = self.panel(output / PANEL).iter().flat_map(move |block| {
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
        let groups = self.quantize_by_group(input);
        let padded = output::from_columns(row_count, self.outputs.div_ceil(PANEL), |panel| {
            let mut sums = vec![Sums::zeroed(); row_count];
            for (block, groups) in self.panel(panel).iter().zip(groups.chunks(row_count)) {
                instructions.add_products(block, groups, &mut sums);
            }
            sums
        });
        padded.narrow(1, 0, self.outputs as i64)
    }

    /// By group, then by row, which is the order in which the kernel reads them.
    fn quantize_by_group(&self, input: &Tensor) -> Vec<Group> {
        /// Fewer are rounded sooner than another thread starts.
        const GROUPS_PER_CHUNK: usize = 512;
        let input = input.contiguous();
        // SAFETY: no tensor is written while the slice lives.
        let values = unsafe { borrow::floats(&input) };
        let rows: Vec<&[f32]> = values.chunks(self.inputs).collect();
        let mut groups = vec![Group::zeroed(); self.group_count() * rows.len()];
        in_parallel(groups.chunks_mut(GROUPS_PER_CHUNK).enumerate(), |(chunk, slots)| {
            for (position, slot) in (chunk * GROUPS_PER_CHUNK..).zip(slots) {
                let row = rows[position % rows.len()];
                let start = position / rows.len() * GROUP;
                let end = self.inputs.min(start + GROUP);
                *slot = quantize(&row[start..end]);
            }
        });
        groups
    }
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
            let matrix = Int8Matrix::from_floats(&weight);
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
            let product = Int8Matrix::from_floats(&signs).apply_with(instructions, &signs);
            assert!(relative_error(&product, &exact) < 1e-5, "{}", instructions.name());
        }
    }

    #[test]
    fn one_large_input_costs_precision_only_in_its_own_group() {
        let weight = waves(8, 2 * GROUP as i64);
        let _ = weight.narrow(1, 0, GROUP as i64).zero_();
        let input = waves(1, 2 * GROUP as i64);
        let _ = input.narrow(1, 0, 1).fill_(10_000.0);
        let error = relative_error(&Int8Matrix::from_floats(&weight).apply(&input), &input.mm(&weight.tr()));
        assert!(error < 0.005, "the relative error is {error}");
    }

    #[test]
    fn a_matrix_that_is_read_back_has_its_rows() {
        let weight = waves(70, 200);
        let matrix = Int8Matrix::read(Int8Matrix::from_floats(&weight).bytes(), 70, 200).unwrap();
        let row = Tensor::from_slice(&matrix.row(67).collect::<Vec<_>>());
        assert!(row.allclose(&weight.get(67), 0.0, 0.5 / 127.0, false), "{}", row - weight.get(67));
        assert!(Int8Matrix::read(matrix.bytes(), 200, 200).is_err());
    }
}
