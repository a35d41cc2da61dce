//! The hot loops: threaded, and eight floats at a time. Their tensors are contiguous floats on the CPU, in rows whose
//! width is a multiple of eight. Everything else, a GPU included, takes the libtorch form of the same operation.

mod activation;
mod adam;
mod additive_attention;
mod cross_entropy;
mod dot_attention;
mod path_attention;
mod rows;
mod sparse_product;

pub(crate) use activation::{Activation, activate, activation_gradient};
pub(crate) use adam::AdamStep;
pub(crate) use additive_attention::{AdditiveAttention, AttentionWeights, Heads};
pub(crate) use cross_entropy::cross_entropy;
pub(crate) use dot_attention::DotAttention;
pub(crate) use path_attention::attend_along_paths;
pub(crate) use sparse_product::sparse_product;
