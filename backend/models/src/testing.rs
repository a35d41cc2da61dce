//! What the numeric tests share. They run on the device that `GRAPHMOOT_DEVICE` names.

use std::path::{Path, PathBuf};

use tch::{Device, Tensor};

use crate::device::selected_device;

/// `GRAPHMOOT_FIXTURES` moves the folder, for a test program that runs without the checkout.
pub(crate) fn fixture(name: &str) -> PathBuf {
    let in_checkout = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures");
    std::env::var_os("GRAPHMOOT_FIXTURES").map_or_else(in_checkout, PathBuf::from).join(name)
}

pub(crate) fn device() -> Device {
    selected_device().unwrap()
}

/// The values of `uses_kernels` that the device allows. A CPU also runs the libtorch forms that a GPU takes.
pub(crate) fn kernel_choices() -> &'static [bool] {
    if device().is_cuda() { &[false] } else { &[true, false] }
}

/// The reference values were made on a CPU, and a GPU sums in another order. TF32 is off, so it is no coarser.
pub(crate) fn tolerance(on_cpu: f64) -> f64 {
    if device().is_cuda() { 5.0 * on_cpu } else { on_cpu }
}

/// The largest difference between two tensors, which may be on different devices.
pub(crate) fn gap(found: &Tensor, expected: &Tensor) -> f64 {
    (found.to(Device::Cpu) - expected.to(Device::Cpu)).abs().max().double_value(&[])
}
