//! Asks the NVIDIA driver, through `nvidia-smi`, for what tch has no call for.

use std::process::Command;

use crate::error::GpuError;

/// The major version, such as 580.
pub(super) fn driver_version() -> Result<u32, GpuError> {
    let version = query("driver_version", "0")?;
    let major = version.split('.').next().and_then(|major| major.parse().ok());
    major.ok_or(GpuError::DriverFails { message: version })
}

/// The memory, in bytes, of the GPU that CUDA gives this number.
pub(super) fn memory(index: usize) -> Option<u64> {
    let id = match std::env::var("CUDA_VISIBLE_DEVICES") {
        Ok(visible) => visible.split(',').nth(index)?.trim().to_owned(),
        Err(_) => index.to_string(),
    };
    let mebibytes: u64 = query("memory.total", &id).ok()?.parse().ok()?;
    mebibytes.checked_mul(1 << 20)
}

fn query(field: &str, gpu: &str) -> Result<String, GpuError> {
    let arguments = [format!("--query-gpu={field}"), format!("--id={gpu}"), "--format=csv,noheader,nounits".to_owned()];
    let output = Command::new("nvidia-smi").args(arguments).output().map_err(|_| GpuError::NoDriver)?;
    // It prints most of its failures on standard output.
    let printed = [output.stdout, output.stderr].concat();
    let first_line = String::from_utf8_lossy(&printed).trim().lines().next().unwrap_or_default().to_owned();
    if output.status.success() { Ok(first_line) } else { Err(GpuError::DriverFails { message: first_line }) }
}
