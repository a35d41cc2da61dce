//! Reads an adapter's `adapter_config.json`, which is PEFT's `LoraConfig`.
//!
//! Many of PEFT's settings change what an adapter computes and leave no tensor to show it, and each release adds more.
//! So a setting is refused unless it is unset, or is known here to be implemented or harmless.

use serde_json::Value;

use crate::error::AdapterError;

const IMPLEMENTED: [&str; 5] = ["peft_type", "base_model_name_or_path", "revision", "r", "lora_alpha"];
/// These choose the modules to adapt, which the tensors' names show too.
const TARGETS: [&str; 4] = ["target_modules", "exclude_modules", "layers_to_transform", "layers_pattern"];
/// These matter only in training, or only together with a setting that is refused.
const HARMLESS: [&str; 12] = [
    "auto_mapping",
    "corda_config",
    "eva_config",
    // PEFT ignores it for linear layers.
    "fan_in_fan_out",
    "inference_mode",
    "loftq_config",
    "lora_dropout",
    "megatron_core",
    "merge_weights",
    "peft_version",
    "qalora_group_size",
    "runtime_config",
];
/// The others, such as PiSSA, OLoRA, CorDA and LoftQ, also change the base model's weights.
const PLAIN_INITIALISATIONS: [&str; 3] = ["gaussian", "eva", "orthogonal"];

pub(super) struct LoraSettings {
    pub rank: i64,
    pub scale: f64,
}

impl LoraSettings {
    pub fn parse(settings: &Value) -> Result<Self, AdapterError> {
        if settings["peft_type"] != "LORA" {
            return Err(AdapterError::NotLora);
        }
        for (name, value) in settings.as_object().into_iter().flatten() {
            check_setting(name, value)?;
        }
        let rank = settings["r"].as_i64().filter(|&rank| rank >= 1).ok_or(AdapterError::NotLora)?;
        let alpha = settings["lora_alpha"].as_f64().ok_or(AdapterError::NotLora)?;
        let divisor = if settings["use_rslora"] == true { (rank as f64).sqrt() } else { rank as f64 };
        Ok(Self { rank, scale: alpha / divisor })
    }
}

fn check_setting(name: &str, value: &Value) -> Result<(), AdapterError> {
    let is_supported = match name {
        _ if is_unset(value) => true,
        "task_type" => value == "CAUSAL_LM",
        "bias" => value == "none",
        "use_rslora" => value == true,
        "init_lora_weights" if value == true || PLAIN_INITIALISATIONS.iter().any(|plain| value == plain) => true,
        "init_lora_weights" => return Err(AdapterError::ChangesBase { initialisation: value.to_string() }),
        _ => IMPLEMENTED.contains(&name) || TARGETS.contains(&name) || HARMLESS.contains(&name),
    };
    if is_supported { Ok(()) } else { Err(AdapterError::UnsupportedSetting { name: name.to_owned() }) }
}

fn is_unset(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => true,
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        Value::Bool(true) | Value::Number(_) | Value::String(_) => false,
    }
}
