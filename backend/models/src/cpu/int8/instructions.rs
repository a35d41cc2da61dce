//! The innermost loop of an 8-bit product, once for each set of vector instructions. All give the very same sums.

use std::arch::is_x86_feature_detected;
use std::arch::x86_64::{
    __m256i, __m512i, _mm256_abs_epi8, _mm256_add_epi32, _mm256_dpbusd_avx_epi32, _mm256_madd_epi16,
    _mm256_maddubs_epi16, _mm256_set1_epi8, _mm256_set1_epi16, _mm256_set1_epi32, _mm256_sign_epi8, _mm256_xor_si256,
    _mm512_dpbusd_epi32, _mm512_set1_epi32,
};

use bytemuck::{Pod, Zeroable, cast, cast_slice};

use super::format::{Block, GROUP, Group, PANEL, QUAD, WEIGHT_BIAS};
use crate::cpu::memory::{CACHE_LINE, prefetch_at};

/// With their sums, as many rows as the registers hold.
const ROWS_AT_ONCE: usize = 4;

/// One row's sums for a panel.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Sums(pub [f32; PANEL]);

#[derive(Clone, Copy)]
pub(super) enum Instructions {
    Avx512Vnni,
    AvxVnni,
    Avx2,
    Portable,
}

impl Instructions {
    /// Those that this CPU has, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [Self::Avx512Vnni, Self::AvxVnni, Self::Avx2, Self::Portable].into_iter().filter(|set| set.is_available())
    }

    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::Portable)
    }

    /// Enabling a feature lets the compiler use those that it builds on, and a hypervisor can hide them one by one.
    fn is_available(self) -> bool {
        let has_avx2 = is_x86_feature_detected!("avx2");
        match self {
            Self::Avx512Vnni => {
                has_avx2 && is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vnni")
            }
            Self::AvxVnni => has_avx2 && is_x86_feature_detected!("avxvnni"),
            Self::Avx2 => has_avx2,
            Self::Portable => true,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Avx512Vnni => "AVX-512 VNNI",
            Self::AvxVnni => "AVX-VNNI",
            Self::Avx2 => "AVX2",
            Self::Portable => "no vector instructions",
        }
    }

    /// Adds to each row's `sums` the products of its group of inputs with the block.
    pub fn add_products(self, block: &Block, groups: &[Group], sums: &mut [Sums]) {
        assert!(self.is_available(), "this CPU lacks {}", self.name());
        // SAFETY: the CPU has the instructions.
        unsafe {
            match self {
                Self::Avx512Vnni => with_avx512_vnni(block, groups, sums),
                Self::AvxVnni => with_avx_vnni(block, groups, sums),
                Self::Avx2 => with_avx2(block, groups, sums),
                Self::Portable => without_vectors(block, groups, sums),
            }
        }
    }
}

/// The vector instructions that 8-bit products use on this CPU.
pub fn int8_instructions() -> &'static str {
    Instructions::best().name()
}

#[target_feature(enable = "avx512vnni")]
fn with_avx512_vnni(block: &Block, groups: &[Group], sums: &mut [Sums]) {
    let dot = |total, weights, quad| _mm512_dpbusd_epi32(total, weights, _mm512_set1_epi32(quad));
    add_products::<__m512i, 4>(block, groups, sums, WEIGHT_BIAS, dot);
}

#[target_feature(enable = "avxvnni")]
fn with_avx_vnni(block: &Block, groups: &[Group], sums: &mut [Sums]) {
    let dot = |total, weights, quad| _mm256_dpbusd_avx_epi32(total, weights, _mm256_set1_epi32(quad));
    add_products::<__m256i, 2>(block, groups, sums, WEIGHT_BIAS, dot);
}

#[target_feature(enable = "avx2")]
fn with_avx2(block: &Block, groups: &[Group], sums: &mut [Sums]) {
    // AVX2 adds pairs in 16 bits, which biased weights would overflow. So each weight's sign moves to its input.
    let dot = |total, biased, quad| {
        let weights = _mm256_xor_si256(biased, _mm256_set1_epi8(WEIGHT_BIAS.cast_signed()));
        let inputs = _mm256_sign_epi8(_mm256_set1_epi32(quad), weights);
        let pairs = _mm256_maddubs_epi16(_mm256_abs_epi8(weights), inputs);
        _mm256_add_epi32(total, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
    };
    add_products::<__m256i, 2>(block, groups, sums, 0, dot);
}

fn without_vectors(block: &Block, groups: &[Group], sums: &mut [Sums]) {
    let dot = |total: i32, weights: i32, quad: i32| {
        let factors = weights.to_ne_bytes().into_iter().zip(quad.to_ne_bytes());
        factors.fold(total, |total, (weight, input)| total + i32::from(weight) * i32::from(input.cast_signed()))
    };
    add_products::<i32, 2>(block, groups, sums, WEIGHT_BIAS, dot);
}

/// `dot` adds to each lane of a register the products of its four weights with a quad of inputs. It counts each weight
/// `bias` too high.
#[inline(always)]
fn add_products<Register: Pod, const REGISTERS: usize>(
    block: &Block,
    groups: &[Group],
    sums: &mut [Sums],
    bias: u8,
    dot: impl Fn(Register, Register, i32) -> Register + Copy,
) {
    for (groups, sums) in groups.chunks(ROWS_AT_ONCE).zip(sums.chunks_mut(ROWS_AT_ONCE)) {
        match groups.len() {
            1 => add_tile::<Register, REGISTERS, 1>(block, groups, sums, bias, dot),
            2 => add_tile::<Register, REGISTERS, 2>(block, groups, sums, bias, dot),
            3 => add_tile::<Register, REGISTERS, 3>(block, groups, sums, bias, dot),
            _ => add_tile::<Register, REGISTERS, ROWS_AT_ONCE>(block, groups, sums, bias, dot),
        }
    }
}

#[inline(always)]
fn add_tile<Register: Pod, const REGISTERS: usize, const ROWS: usize>(
    block: &Block,
    groups: &[Group],
    sums: &mut [Sums],
    bias: u8,
    dot: impl Fn(Register, Register, i32) -> Register,
) {
    let groups = &groups[..ROWS];
    let sums = &mut sums[..ROWS];
    let width = REGISTERS * size_of::<Register>() / QUAD;
    let mut ahead = std::ptr::from_ref(block).wrapping_add(1);
    for first in (0..PANEL).step_by(width) {
        let mut totals = [[Register::zeroed(); REGISTERS]; ROWS];
        for quad in 0..GROUP / QUAD {
            // Asks for the next block as fast as this one is used, so that waiting for memory overlaps with the work.
            for _ in 0..size_of::<[Register; REGISTERS]>() / CACHE_LINE {
                prefetch_at(ahead);
                ahead = ahead.wrapping_byte_add(CACHE_LINE);
            }
            let weights: [Register; REGISTERS] =
                bytemuck::pod_read_unaligned(block.weights[quad][first..first + width].as_flattened());
            for row in 0..ROWS {
                let inputs = cast(groups[row].values.as_chunks::<QUAD>().0[quad]);
                for register in 0..REGISTERS {
                    totals[row][register] = dot(totals[row][register], weights[register], inputs);
                }
            }
        }
        for row in 0..ROWS {
            let totals: &[i32] = cast_slice(&totals[row]);
            let excess = i32::from(bias) * groups[row].sum;
            let outputs = sums[row].0[first..first + width].iter_mut().zip(&block.scales[first..first + width]);
            for ((sum, scale), total) in outputs.zip(totals) {
                *sum += (total - excess) as f32 * (scale * groups[row].scale);
            }
        }
    }
}
