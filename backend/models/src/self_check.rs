//! Checks that libtorch works on this machine.

use tch::{Kind, Tensor};

use crate::cpu::int8_instructions;
use crate::device::best_device;
use crate::error::ModelError;

/// Multiplies two matrices on the device, and describes the build, the threads and the instructions in use.
pub fn self_check() -> Result<String, ModelError> {
    let ones = Tensor::f_ones([8, 8], (Kind::Float, best_device()))?;
    let sum = ones.f_matmul(&ones)?.f_sum(None)?.f_double_value(&[])?;
    if sum != 512.0 {
        return Err(ModelError::SelfCheck { sum });
    }
    let build = if tch::utils::has_cuda() { "CUDA" } else { "CPU" };
    Ok(format!("{build} build, {} threads, {}", tch::get_num_threads(), int8_instructions()))
}
