//! Turns the user's choice into the one device of this process.

use std::sync::{LazyLock, OnceLock};

use tch::{Cuda, Device, Kind, Tensor};

use super::choice::DeviceChoice;
use super::diagnosis::why_no_gpu_is_seen;
use super::gpu_switches::set_gpu_switches;
use crate::error::{DeviceError, GpuError};

static CHOICE: OnceLock<DeviceChoice> = OnceLock::new();
/// Starting CUDA takes seconds, so it waits until a device is needed.
static SELECTED: LazyLock<Result<Device, DeviceError>> = LazyLock::new(select);

/// Takes `auto`, `cpu`, `cuda` or `cuda:N` in place of `GRAPHMOOT_DEVICE`. Call it once, before any model is used.
pub fn choose_device(name: &str) -> Result<(), DeviceError> {
    let choice = name.parse()?;
    CHOICE.get_or_init(|| choice);
    Ok(())
}

fn choice() -> Result<DeviceChoice, DeviceError> {
    CHOICE.get().copied().map_or_else(DeviceChoice::from_environment, Ok)
}

/// A GPU that was asked for and does not work is an error, and is never replaced by the CPU.
pub(crate) fn selected_device() -> Result<Device, DeviceError> {
    SELECTED.clone()
}

fn select() -> Result<Device, DeviceError> {
    let device = match choice()? {
        DeviceChoice::Cuda(index) => working_gpu(index).map_err(|cause| DeviceError::Unusable { index, cause })?,
        DeviceChoice::Auto if Cuda::is_available() => working_gpu(0).unwrap_or(Device::Cpu),
        DeviceChoice::Auto | DeviceChoice::Cpu => Device::Cpu,
    };
    if device.is_cuda() {
        set_gpu_switches();
    }
    Ok(device)
}

fn working_gpu(index: usize) -> Result<Device, GpuError> {
    let count = Cuda::device_count() as usize;
    if count == 0 {
        return Err(why_no_gpu_is_seen());
    }
    if index >= count {
        return Err(GpuError::NoSuchGpu { last: count - 1 });
    }
    // CUDA also counts a GPU that is full, or too old for libtorch's kernels.
    let device = Device::Cuda(index);
    match Tensor::f_ones([1], (Kind::Float, device)).and_then(|one| one.f_double_value(&[0])) {
        Ok(_) => Ok(device),
        Err(error) => Err(GpuError::Fails { message: error.to_string().lines().next().unwrap_or_default().to_owned() }),
    }
}

/// Fails if the chosen device cannot be used.
pub fn check_device() -> Result<(), DeviceError> {
    selected_device()?;
    Ok(())
}

/// "cuda" where a GPU is used, and otherwise "cpu".
pub fn device_name() -> &'static str {
    if selected_device().is_ok_and(Device::is_cuda) { "cuda" } else { "cpu" }
}

/// The device, and why it is no GPU if it is none.
pub fn describe_device() -> Result<String, DeviceError> {
    if let Device::Cuda(index) = selected_device()? {
        return Ok(format!("cuda:{index}"));
    }
    if choice()? == DeviceChoice::Cpu {
        return Ok("cpu, as chosen with --device or GRAPHMOOT_DEVICE".to_owned());
    }
    Ok(match working_gpu(0) {
        Ok(_) => "cpu, since the GPU did not work a moment ago".to_owned(),
        Err(cause) => format!("cpu, since {cause}"),
    })
}
