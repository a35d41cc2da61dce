//! The local models that are offered with no configuration, and which of them suit a machine.

use graphmoot_core::api::ModelOffer;
use graphmoot_core::wording::gigabytes;

use super::spec::is_same_local_model;

/// A model may take this share of the memory. The rest is for the graph, the prompts and other programs.
const MEMORY_SHARE: f64 = 0.6;
/// The weights are published in 16 bits, and a GPU keeps them so.
const PUBLISHED_BYTES_A_WEIGHT: f64 = 2.0;
/// In 8 bits, with their scales and all else that a loaded model holds.
const CPU_BYTES_A_WEIGHT: f64 = 1.3;

pub struct BuiltIn {
    pub spec: &'static str,
    weights: f64,
    /// On 2 CPU cores, from the debates in docs/measurements.md. `None` where it has not been measured.
    seconds_per_debate: Option<u32>,
}

/// The best first.
pub static ALL: [BuiltIn; 4] = [
    BuiltIn { spec: "local/HuggingFaceTB/SmolLM3-3B", weights: 3.075e9, seconds_per_debate: Some(45) },
    BuiltIn { spec: "local/HuggingFaceTB/SmolLM2-1.7B-Instruct", weights: 1.711e9, seconds_per_debate: None },
    BuiltIn { spec: "local/HuggingFaceTB/SmolLM2-360M-Instruct", weights: 0.362e9, seconds_per_debate: None },
    BuiltIn { spec: SMALLEST, weights: 0.135e9, seconds_per_debate: Some(5) },
];
pub const SMALLEST: &str = "local/HuggingFaceTB/SmolLM2-135M-Instruct";

/// Where models run.
#[derive(Clone, Copy)]
pub struct Memory {
    pub bytes: u64,
    pub is_on_gpu: bool,
}

/// The best first. The smallest is among them whatever the memory.
pub fn that_fit(memory: Memory) -> Vec<&'static BuiltIn> {
    let bytes_a_weight = if memory.is_on_gpu { PUBLISHED_BYTES_A_WEIGHT } else { CPU_BYTES_A_WEIGHT };
    let fits = |model: &BuiltIn| model.weights * bytes_a_weight <= MEMORY_SHARE * memory.bytes as f64;
    ALL.iter().filter(|model| fits(model) || model.spec == SMALLEST).collect()
}

/// The memory that the model takes once it is loaded on a CPU. `None` unless it is built in.
pub fn cpu_bytes(spec: &str) -> Option<f64> {
    let model = ALL.iter().find(|model| is_same_local_model(model.spec, spec))?;
    Some(model.weights * CPU_BYTES_A_WEIGHT)
}

impl BuiltIn {
    fn download_size(&self) -> String {
        gigabytes((self.weights * PUBLISHED_BYTES_A_WEIGHT) as u64)
    }

    fn smaller(&self) -> impl Iterator<Item = &'static Self> {
        ALL.iter().filter(|other| other.weights < self.weights)
    }

    pub fn offer(&self, is_downloaded: bool) -> ModelOffer {
        let download = format!("{} to download once, from huggingface.co", self.download_size());
        let note = match (is_downloaded, self.smaller().next()) {
            (true, _) => "Already downloaded".to_owned(),
            (false, None) => download,
            (false, Some(_)) => format!("{download}. The list has smaller models, which reason less well"),
        };
        ModelOffer { spec: self.spec.to_owned(), note, seconds_per_debate: self.seconds_per_debate, price: None }
    }

    /// What a command says before the download.
    pub fn download_notice(&self) -> String {
        let notice = format!("{} will be downloaded once, from huggingface.co: {}.", self.spec, self.download_size());
        let smaller = self.smaller().map(|other| format!("--model {} ({})", other.spec, other.download_size()));
        match smaller.collect::<Vec<_>>().as_slice() {
            [] => notice,
            flags => format!("{notice} For a smaller model, press Ctrl-C and use {}.", flags.join(" or ")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_is_the_best_model_that_fits() {
        let default =
            |gigabytes: f64, is_on_gpu| that_fit(Memory { bytes: (gigabytes * 1e9) as u64, is_on_gpu })[0].spec;
        assert!(default(8.0, false).ends_with("SmolLM3-3B"));
        assert!(default(8.0, true).ends_with("1.7B-Instruct"));
        assert!(default(2.0, false).ends_with("360M-Instruct"));
        assert_eq!(default(0.1, false), SMALLEST);
    }

    #[test]
    fn a_download_is_announced_with_its_size_and_the_smaller_models() {
        let notice = ALL[0].download_notice();
        assert!(notice.contains(": 6.2 GB."), "{notice}");
        assert!(notice.contains("SmolLM2-360M-Instruct (0.7 GB)"), "{notice}");
        assert!(!ALL[3].download_notice().contains("smaller"));
        assert!(ALL[0].offer(false).note.starts_with("6.2 GB"));
        assert!(!ALL[0].offer(true).note.contains("GB"));
    }
}
