//! The device that models run on: which one the user chose, whether it works, and how much memory it has.

mod choice;
mod diagnosis;
mod gpu_switches;
mod memory;
mod nvidia_smi;
mod selection;

pub(crate) use diagnosis::cuda_version;
pub use memory::memory_for_models;
pub(crate) use selection::selected_device;
pub use selection::{check_device, choose_device, describe_device, device_name};
