//! A LoRA adapter (Hu et al., 2022), in the files that PEFT reads and writes.

use std::collections::BTreeMap;
use std::path::Path;

use graphmoot_core::tuning::Recipe;
use serde_json::json;
use tch::{Device, Kind, Tensor};

use super::config::{Config, ModuleGroup};
use super::lora_settings::LoraSettings;
use crate::error::{AdapterError, FileError, ModelError};
use crate::files::{ADAPTER_CONFIG, ADAPTER_WEIGHTS, Checkpoint, read_json, write_atomically, write_tensors};

/// What an adapter adds to one projection. It is not merged into the weights, where 8 bits would round it away.
pub(super) struct LowRank {
    down: Tensor,
    up: Tensor,
}

impl LowRank {
    pub fn added_to(&self, result: Tensor, input: &Tensor) -> Tensor {
        result.addmm(&input.mm(&self.down), &self.up)
    }
}

pub(super) struct MatrixSpec {
    /// PEFT's name.
    pub name: String,
    pub shape: [i64; 2],
}

impl MatrixSpec {
    pub fn value_count(&self) -> i64 {
        self.shape.iter().product()
    }
}

/// The two matrices that adapt one linear module.
pub(super) struct LoraModule {
    /// The paper's A.
    pub down: MatrixSpec,
    /// The paper's B.
    pub up: MatrixSpec,
}

fn modules_of_group(group: &ModuleGroup, layer: usize, rank: i64) -> Vec<LoraModule> {
    let mut modules = Vec::new();
    for &(module, outputs) in &group.modules {
        let prefix = format!("base_model.model.{}.{module}", group.path(layer));
        modules.push(LoraModule {
            down: MatrixSpec { name: format!("{prefix}.lora_A.weight"), shape: [rank, group.inputs] },
            up: MatrixSpec { name: format!("{prefix}.lora_B.weight"), shape: [outputs, rank] },
        });
    }
    modules
}

/// One for every linear module of every block.
pub(super) fn lora_modules(config: &Config, rank: i64) -> Vec<LoraModule> {
    let mut modules = Vec::new();
    for layer in 0..config.num_hidden_layers {
        for group in config.module_groups() {
            modules.extend(modules_of_group(&group, layer, rank));
        }
    }
    modules
}

/// The tensors of those modules that the adapter has. It must have some, and nothing else.
fn take_tensors(mut stored: Checkpoint, modules: Vec<LoraModule>) -> Result<BTreeMap<String, Tensor>, AdapterError> {
    let mut tensors = BTreeMap::new();
    for LoraModule { down, up } in modules {
        if !stored.has(&down.name) {
            continue;
        }
        for MatrixSpec { name, shape } in [down, up] {
            let tensor = stored.take(&name, &shape).map_err(|error| AdapterError::Tensor(Box::new(error)))?;
            tensors.insert(name, tensor);
        }
    }
    if let Some(name) = stored.first_unused() {
        return Err(AdapterError::UnexpectedTensor { name: name.clone() });
    }
    if tensors.is_empty() {
        return Err(AdapterError::Empty);
    }
    Ok(tensors)
}

/// The model that an adapter is for.
#[derive(Clone, Copy)]
pub(super) struct BaseModel<'a> {
    pub name: &'a str,
    /// `None` for a model in a folder.
    pub commit: Option<&'a str>,
}

pub(super) struct Adapter {
    pub scale: f64,
    /// By PEFT's names.
    pub tensors: BTreeMap<String, Tensor>,
}

impl Adapter {
    pub fn read(folder: &Path, config: &Config, device: Device) -> Result<Self, ModelError> {
        let with_folder = |cause| ModelError::Adapter { folder: folder.to_owned(), cause };
        let settings = read_json(&folder.join(ADAPTER_CONFIG))?;
        let LoraSettings { rank, scale } = LoraSettings::parse(&settings).map_err(with_folder)?;
        let stored = Checkpoint::open(&[folder.join(ADAPTER_WEIGHTS)], device, Kind::Float)?;
        let tensors = take_tensors(stored, lora_modules(config, rank)).map_err(with_folder)?;
        Ok(Self { scale, tensors })
    }

    pub fn write(&self, folder: &Path, config: &Config, base: BaseModel, recipe: &Recipe) -> Result<(), FileError> {
        let modules = config.module_groups().into_iter().flat_map(|group| group.modules);
        let module_names: Vec<&str> = modules.map(|(name, _)| name).collect();
        let settings = json!({
            "peft_type": "LORA",
            "task_type": "CAUSAL_LM",
            "base_model_name_or_path": base.name,
            "revision": base.commit,
            "inference_mode": true,
            "r": recipe.rank,
            "lora_alpha": recipe.alpha,
            "lora_dropout": 0.0,
            "bias": "none",
            "target_modules": module_names,
        });
        let tensors = self.tensors.iter().map(|(name, tensor)| (name.as_str(), tensor));
        write_tensors(&folder.join(ADAPTER_WEIGHTS), tensors)?;
        write_atomically(&folder.join(ADAPTER_CONFIG), |part| std::fs::write(part, format!("{settings:#}\n")))
    }

    /// What it adds to a group of modules: their As are stacked, and their Bs lie on a diagonal.
    pub fn low_rank(&self, group: &ModuleGroup, layer: usize, kind: Kind, device: Device) -> LowRank {
        let stored_or_zeros = |spec: &MatrixSpec| match self.tensors.get(&spec.name) {
            Some(tensor) => tensor.shallow_clone(),
            None => Tensor::zeros(spec.shape, (Kind::Float, device)),
        };
        // A module that is not adapted gets zeros of rank 1.
        let modules = modules_of_group(group, layer, 1);
        let downs: Vec<Tensor> = modules.iter().map(|module| stored_or_zeros(&module.down)).collect();
        let ups: Vec<Tensor> = modules.iter().map(|module| stored_or_zeros(&module.up)).collect();
        LowRank {
            down: Tensor::cat(&downs, 0).tr().to_kind(kind),
            up: (Tensor::block_diag(&ups) * self.scale).tr().to_kind(kind),
        }
    }
}
