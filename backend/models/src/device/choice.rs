//! The value of `--device`.

use std::str::FromStr;

use crate::error::DeviceError;

const VARIABLE: &str = "GRAPHMOOT_DEVICE";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DeviceChoice {
    /// The first GPU if it works, and otherwise the CPU.
    Auto,
    Cpu,
    /// Numbered from 0, among the GPUs that CUDA can see.
    Cuda(usize),
}

impl DeviceChoice {
    pub fn from_environment() -> Result<Self, DeviceError> {
        match std::env::var_os(VARIABLE).filter(|value| !value.is_empty()) {
            Some(value) => value.to_string_lossy().parse(),
            None => Ok(Self::Auto),
        }
    }
}

impl FromStr for DeviceChoice {
    type Err = DeviceError;

    fn from_str(text: &str) -> Result<Self, DeviceError> {
        let choice = match text {
            "auto" => Some(Self::Auto),
            "cpu" => Some(Self::Cpu),
            "cuda" => Some(Self::Cuda(0)),
            _ => text.strip_prefix("cuda:").and_then(gpu_number).map(Self::Cuda),
        };
        choice.ok_or_else(|| DeviceError::Unknown { name: text.to_owned() })
    }
}

fn gpu_number(text: &str) -> Option<usize> {
    // `parse` alone would also take a plus sign.
    text.parse().ok().filter(|_| text.bytes().all(|byte| byte.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_is_auto_cpu_or_a_numbered_gpu() {
        use DeviceChoice::{Auto, Cpu, Cuda};
        let parsed = ["auto", "cpu", "cuda", "cuda:0", "cuda:12"].map(|text| text.parse::<DeviceChoice>().unwrap());
        assert_eq!(parsed, [Auto, Cpu, Cuda(0), Cuda(0), Cuda(12)]);
        for text in ["", "gpu", "mps", "cuda:", "cuda:-1", "cuda:+1", "cuda:0,1", "cuda1", "cuda:99999999999999999999"]
        {
            let error = text.parse::<DeviceChoice>().unwrap_err().to_string();
            assert!(error.contains("auto, cpu, cuda or cuda:N"), "{text}: {error}");
        }
    }
}
