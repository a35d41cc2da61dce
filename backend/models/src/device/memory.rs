//! How much memory the models may count on.

use sysinfo::{MemoryRefreshKind, RefreshKind, System};
use tch::Device;

use super::nvidia_smi;
use super::selection::selected_device;

/// In bytes: the GPU's memory where models run on one, and otherwise the machine's, or its container's limit.
pub fn memory_for_models() -> u64 {
    if let Ok(Device::Cuda(index)) = selected_device()
        && let Some(bytes) = nvidia_smi::memory(index)
    {
        return bytes;
    }
    let system = System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::everything()));
    system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory)
}
