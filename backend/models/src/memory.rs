//! How much memory a model may take.

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// In bytes: the GPU's memory where models run on one, and otherwise the machine's, or its container's limit.
pub fn memory_for_models() -> u64 {
    if crate::device().is_cuda()
        && let Some(bytes) = gpu_memory()
    {
        return bytes;
    }
    let system = System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::everything()));
    system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory)
}

/// Of the first GPU. tch has no call for it.
fn gpu_memory() -> Option<u64> {
    let query = ["--query-gpu=memory.total", "--format=csv,noheader,nounits"];
    let output = std::process::Command::new("nvidia-smi").args(query).output().ok()?;
    let mebibytes: u64 = String::from_utf8_lossy(&output.stdout).lines().next()?.trim().parse().ok()?;
    Some(mebibytes << 20)
}
