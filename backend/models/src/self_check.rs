//! Checks that libtorch works on this machine.

use tch::{Device, Kind, Tensor};

use crate::cpu::int8_instructions;
use crate::device::{cuda_version, selected_device};
use crate::error::ModelError;

/// Multiplies two matrices on the device, and describes the build, the threads and the instructions in use.
pub fn self_check() -> Result<String, ModelError> {
    // A GPU that cannot be used is no fault of libtorch's.
    let device = selected_device().unwrap_or(Device::Cpu);
    let ones = Tensor::f_ones([8, 8], (Kind::Float, device))?;
    let sum = ones.f_matmul(&ones)?.f_sum(None)?.f_double_value(&[])?;
    if sum != 512.0 {
        return Err(ModelError::SelfCheck { sum });
    }
    let build = cuda_version().map_or("CPU".to_owned(), |version| format!("CUDA {version}"));
    Ok(format!("{build} build, {} threads, {}", tch::get_num_threads(), int8_instructions()))
}
