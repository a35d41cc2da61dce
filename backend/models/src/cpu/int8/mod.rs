//! Matrix products in 8 bits. docs/models.md says why libtorch's are not used.

mod format;
mod instructions;
mod matrix;

pub use instructions::int8_instructions;
pub(crate) use matrix::Int8Matrix;
