//! What the CPU kernels of the GNNs and of the decoder are built on.

pub(crate) mod int8;
pub(crate) mod lanes;
pub(crate) mod raw;
