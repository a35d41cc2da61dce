//! The device that models run on, and how much memory it has.

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

pub(crate) fn best_device() -> tch::Device {
    tch::Device::cuda_if_available()
}

/// "cuda" where a GPU can be used, and otherwise "cpu".
pub fn device_name() -> &'static str {
    if best_device().is_cuda() { "cuda" } else { "cpu" }
}

/// In bytes: the GPU's memory where models run on one, and otherwise the machine's, or its container's limit.
pub fn memory_for_models() -> u64 {
    if best_device().is_cuda()
        && let Some(bytes) = gpu_memory()
    {
        return bytes;
    }
    let system = System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::everything()));
    system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory)
}

/// The first GPU's memory. tch has no call for it.
fn gpu_memory() -> Option<u64> {
    let query = ["--query-gpu=memory.total", "--format=csv,noheader,nounits"];
    let output = std::process::Command::new("nvidia-smi").args(query).output().ok()?;
    let listing = String::from_utf8_lossy(&output.stdout);
    let mebibytes: u64 = listing.lines().next()?.trim().parse().ok()?;
    Some(mebibytes << 20)
}
