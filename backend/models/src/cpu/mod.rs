//! The CPU kernels of the GNNs and of the decoder. With one file in `device/`, they are the project's only unsafe code.
//!
//! What leaves the folder takes tensors and gives tensors, as libtorch's own operations do, and panics on a tensor of
//! the wrong type, device or layout. No slice of a tensor's memory leaves it, and no kernel runs a caller's code.

#![allow(unsafe_code, reason = "tch gives a tensor's memory only as a pointer, and binds neither OpenMP nor madvise")]
#![warn(clippy::undocumented_unsafe_blocks)]

mod borrow;
mod dropout;
mod int8;
mod kernels;
mod lanes;
mod memory;
mod output;
mod threads;

pub(crate) use dropout::Dropout;
pub(crate) use int8::Int8Matrix;
pub use int8::int8_instructions;
pub(crate) use kernels::{
    Activation, AdamStep, AdditiveAttention, AttentionWeights, DotAttention, Heads, activate, activation_gradient,
    attend_along_paths, cross_entropy, sparse_product,
};
pub(crate) use lanes::LANES;
pub(crate) use memory::release_freed_memory;
pub(crate) use output::dense_product;
