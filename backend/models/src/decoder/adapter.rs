//! A LoRA adapter (Hu et al., 2022), in the files that PEFT reads and writes.

use std::collections::BTreeMap;
use std::path::Path;

use graphmoot_core::tuning::Recipe;
use serde_json::{Value, json};
use tch::{Device, Kind, Tensor};

use super::config::{Config, Product};
use crate::ModelError;
use crate::checkpoint::{Checkpoint, write_tensors, write_whole};
use crate::hub::{ADAPTER_CONFIG, ADAPTER_WEIGHTS, read_json};

/// Options of PEFT's that change what an adapter computes, and leave no tensor behind to show it.
const UNSUPPORTED: [&str; 6] =
    ["use_dora", "rank_pattern", "alpha_pattern", "layer_replication", "alora_invocation_tokens", "use_qalora"];

/// What an adapter adds to one product. It is not merged into the weights, where 8 bits would round it away.
pub(super) struct LowRank {
    down: Tensor,
    up: Tensor,
}

impl LowRank {
    pub fn added_to(&self, result: Tensor, input: &Tensor) -> Tensor {
        result.addmm(&input.mm(&self.down), &self.up)
    }
}

pub(super) struct Adapter {
    pub scale: f64,
    /// By PEFT's names.
    pub tensors: BTreeMap<String, Tensor>,
}

fn tensor_names(product: &Product, layer: usize, module: &str) -> [String; 2] {
    ["A", "B"].map(|side| format!("base_model.model.{}.{module}.lora_{side}.weight", product.path(layer)))
}

/// The name and shape of A and of B, for every linear module of every block.
pub(super) fn layout(config: &Config, rank: i64) -> Vec<[(String, [i64; 2]); 2]> {
    let mut modules = Vec::new();
    for layer in 0..config.num_hidden_layers {
        for product in config.products() {
            for &(module, outputs) in &product.modules {
                let [down, up] = tensor_names(&product, layer, module);
                modules.push([(down, [rank, product.inputs]), (up, [outputs, rank])]);
            }
        }
    }
    modules
}

impl Adapter {
    pub fn read(folder: &Path, config: &Config, device: Device) -> Result<Self, ModelError> {
        let unusable = |cause: String| ModelError::Unusable(format!("the adapter {}: {cause}", folder.display()));
        let settings: Value = read_json(&folder.join(ADAPTER_CONFIG))?;
        let is_set = |key: &&&str| ![json!(null), json!(false), json!({}), json!([])].contains(&settings[**key]);
        if let Some(option) = UNSUPPORTED.iter().find(is_set) {
            return Err(unusable(format!("{option} is not supported")));
        }
        let (Some("LORA"), Some(rank @ 1..), Some(alpha)) =
            (settings["peft_type"].as_str(), settings["r"].as_i64(), settings["lora_alpha"].as_f64())
        else {
            return Err(unusable("it needs a peft_type of LORA, an r and a lora_alpha".to_owned()));
        };
        let mut stored = Checkpoint::read(&[folder.join(ADAPTER_WEIGHTS)], device, Kind::Float)?;
        let mut tensors = BTreeMap::new();
        for pair in layout(config, rank) {
            for (name, shape) in pair.clone().into_iter().filter(|_| stored.has(&pair[0].0)).collect::<Vec<_>>() {
                let tensor = stored.take(&name, &shape).map_err(|error| unusable(error.to_string()))?;
                tensors.insert(name, tensor);
            }
        }
        match stored.left_over() {
            Some(name) => Err(unusable(format!("{name} is not of a linear layer in the base model's blocks"))),
            None if tensors.is_empty() => Err(unusable("it has no weights".to_owned())),
            None => {
                let divisor = if settings["use_rslora"] == true { (rank as f64).sqrt() } else { rank as f64 };
                Ok(Self { scale: alpha / divisor, tensors })
            }
        }
    }

    pub fn write(&self, folder: &Path, config: &Config, base: &str, recipe: &Recipe) -> Result<(), ModelError> {
        let modules = config.products().into_iter().flat_map(|product| product.modules).map(|(module, _)| module);
        let settings = json!({
            "peft_type": "LORA", "task_type": "CAUSAL_LM", "base_model_name_or_path": base, "inference_mode": true,
            "r": recipe.rank, "lora_alpha": recipe.alpha, "lora_dropout": 0.0, "bias": "none",
            "target_modules": modules.collect::<Vec<_>>(),
        });
        write_tensors(
            &folder.join(ADAPTER_WEIGHTS),
            self.tensors.iter().map(|(name, tensor)| (name.as_str(), tensor)),
        )?;
        write_whole(&folder.join(ADAPTER_CONFIG), |part| std::fs::write(part, format!("{settings:#}\n")))
    }

    /// For each product of each block. The modules of a product have their As stacked, and their Bs on a diagonal.
    pub fn updates(&self, config: &Config, kind: Kind) -> Vec<[LowRank; 4]> {
        let device = self.tensors.values().next().map_or(Device::Cpu, Tensor::device);
        let update = |layer: usize, product: Product| {
            let sides = product.modules.iter().map(|&(module, outputs)| {
                let [down, up] = tensor_names(&product, layer, module);
                let or_zeros = |name: String, shape: [i64; 2]| {
                    self.tensors
                        .get(&name)
                        .map_or_else(|| Tensor::zeros(shape, (Kind::Float, device)), Tensor::shallow_clone)
                };
                (or_zeros(down, [1, product.inputs]), or_zeros(up, [outputs, 1]))
            });
            let (downs, ups): (Vec<Tensor>, Vec<Tensor>) = sides.unzip();
            LowRank {
                down: Tensor::cat(&downs, 0).tr().to_kind(kind),
                up: (Tensor::block_diag(&ups) * self.scale).tr().to_kind(kind),
            }
        };
        (0..config.num_hidden_layers).map(|layer| config.products().map(|product| update(layer, product))).collect()
    }
}
