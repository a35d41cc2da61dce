//! Finds out why libtorch sees no GPU.

use super::nvidia_smi;
use crate::error::GpuError;

/// The oldest driver that runs each major version of CUDA, from NVIDIA's table of minor version compatibility.
const OLDEST_DRIVERS: [(i64, u32); 2] = [(12, 525), (13, 580)];

/// The major version of CUDA that libtorch was built with. `None` for its CPU build.
pub(crate) fn cuda_version() -> Option<i64> {
    // Not `has_cuda`, which is also false in a CUDA build that finds no GPU.
    tch::utils::has_cudart().then(|| tch::utils::version_cudart() / 1000)
}

pub(super) fn why_no_gpu_is_seen() -> GpuError {
    match nvidia_smi::driver_version() {
        Ok(driver) => explain(driver, cuda_version(), std::env::var("CUDA_VISIBLE_DEVICES").ok()),
        Err(error) => error,
    }
}

fn explain(driver: u32, cuda_version: Option<i64>, visible_devices: Option<String>) -> GpuError {
    // A CPU build is no use to replace until the driver runs some CUDA build.
    let built_for = OLDEST_DRIVERS.into_iter().find(|&(cuda, _)| Some(cuda) == cuda_version);
    let (cuda, needed) = built_for.unwrap_or(OLDEST_DRIVERS[0]);
    if driver < needed {
        return GpuError::OldDriver { driver, cuda, needed };
    }
    if cuda_version.is_none() {
        return GpuError::CpuBuild;
    }
    match visible_devices {
        Some(value) => GpuError::Hidden { value },
        None => GpuError::NotSeen,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reason_is_the_first_thing_that_must_be_mended() {
        for (driver, cuda_version, visible_devices, expected) in [
            (470, None, None, "the NVIDIA driver is version 470, and CUDA 12 needs 525 or later"),
            (525, None, Some(""), "this build of Graphmoot is for the CPU"),
            (524, Some(12), None, "CUDA 12 needs 525"),
            (575, Some(13), Some("0"), "CUDA 13 needs 580"),
            (580, Some(13), Some("-1"), "CUDA_VISIBLE_DEVICES is \"-1\""),
            (580, Some(12), None, "nvidia-smi lists a GPU, but CUDA does not see it"),
        ] {
            let reason = explain(driver, cuda_version, visible_devices.map(str::to_owned)).to_string();
            assert!(reason.contains(expected), "{reason}");
        }
    }
}
