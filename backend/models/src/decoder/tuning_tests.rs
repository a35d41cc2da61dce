//! The reference values come from PEFT, by `tests/oracles/adapter_reference.py`.

use std::collections::HashMap;

use graphmoot_core::tuning::Recipe;
use serde_json::{Value, json};
use tch::{Device, Kind, Tensor};

use super::adapter::{BaseModel, lora_modules};
use super::config::Config;
use super::llama::Llama;
use super::projection::Precision;
use super::tests::{EXACT, HALF, HALF_TOLERANCE, assert_logits_match, fixtures, reference, tiny_files};
use super::tuner::Tuner;
use super::vocabulary::EncodedExample;
use crate::error::ModelError;
use crate::files::{ADAPTER_CONFIG, ADAPTER_WEIGHTS, AdapterFiles, ModelFiles, read_json, read_tensors};
use crate::testing::{device, tolerance};

const BASE: &str = "tiny-qwen2";
const RESPONSE_LENGTH: usize = 7;

fn adapted(folder: &std::path::Path, precision: Precision) -> Result<Llama, ModelError> {
    let files = ModelFiles { adapter: Some(AdapterFiles::in_folder(folder)?), ..tiny_files(BASE) };
    let device = if precision == Precision::Int8 { Device::Cpu } else { device() };
    Llama::load(&files, device, precision)
}

fn recipe() -> Recipe {
    Recipe { rank: 2, alpha: 6, learning_rate: 0.03, epochs: 15, batch_size: 2, ..Recipe::default() }
}

/// The reference's text, and two parts of it.
fn tuner(kind: Kind) -> Tuner {
    let example = |start: usize| EncodedExample {
        tokens: reference("lora-all").tokens[start..].to_vec(),
        response_length: RESPONSE_LENGTH,
    };
    let model = Llama::load(&tiny_files(BASE), device(), Precision::Floats(kind)).unwrap();
    Tuner::new(model, [0, 3, 9].map(example).into(), recipe()).unwrap()
}

#[test]
fn adapters_that_peft_saved_give_its_logits() {
    for name in ["lora-all", "lora-some"] {
        for (precision, tolerance) in [(EXACT, tolerance(1e-4)), (HALF, HALF_TOLERANCE), (Precision::Int8, 0.05)] {
            assert_logits_match(&adapted(&fixtures().join(name), precision).unwrap(), &reference(name), tolerance);
        }
    }
}

#[test]
fn the_loss_on_the_response_its_gradient_and_the_saved_files_are_pefts() {
    let theirs = fixtures().join("lora-all");
    let mut tuner = tuner(Kind::Float);
    let config = Config::read(&tiny_files(BASE).folder).unwrap();
    let weights = read_tensors(&theirs.join(ADAPTER_WEIGHTS)).unwrap();
    let gradients = read_tensors(&theirs.join("gradients.safetensors")).unwrap();
    let end_to_end = |tensors: &HashMap<String, Tensor>| {
        let specs = lora_modules(&config, 2).into_iter().flat_map(|module| [module.down, module.up]);
        let parts: Vec<Tensor> = specs.map(|spec| tensors[&spec.name].view(-1)).collect();
        Tensor::cat(&parts, 0)
    };
    tuner.weights = end_to_end(&weights).to(device());
    let (loss, gradient) = tuner.differentiate(0);
    let mean_loss = loss / RESPONSE_LENGTH as f64;
    let their_loss = gradients["loss"].double_value(&[]);
    assert!((mean_loss - their_loss).abs() < tolerance(1e-5), "{mean_loss} against {their_loss}");
    let mean_gradient = gradient.to(Device::Cpu) / RESPONSE_LENGTH as f64;
    let their_gradient = end_to_end(&gradients);
    let is_close = mean_gradient.allclose(&their_gradient, tolerance(1e-3), tolerance(1e-6), false);
    assert!(is_close, "{}", mean_gradient - their_gradient);

    let ours = tempfile::tempdir().unwrap();
    tuner.write_adapter(ours.path(), BaseModel { name: BASE, commit: None }).unwrap();
    assert_eq!(read_tensors(&ours.path().join(ADAPTER_WEIGHTS)).unwrap(), weights);
    let [ours, theirs] = [ours.path(), &theirs].map(|folder| {
        let mut settings: Value = read_json(&folder.join(ADAPTER_CONFIG)).unwrap();
        settings["target_modules"].as_array_mut().unwrap().sort_by_key(Value::to_string);
        settings
    });
    for (key, value) in ours.as_object().unwrap() {
        assert_eq!(value, &theirs[key], "{key}");
    }
}

fn take_steps(tuner: &mut Tuner, count: usize) {
    for step in 0..count {
        assert!(tuner.step(&mut |_| true).unwrap(), "step {step} was not taken");
    }
}

#[test]
fn tuning_lowers_the_loss_in_either_precision_and_resumes_to_the_same_weights() {
    for kind in [Kind::Float, Kind::BFloat16] {
        let mut whole = tuner(kind);
        let mut first = tuner(kind);
        let mut second = tuner(kind);
        take_steps(&mut whole, 30);
        assert_eq!(whole.state.steps, 30, "{:?}", whole.state);
        assert!(whole.state.losses[29] < 0.8 * whole.state.losses[0], "{:?}", whole.state);

        // It is stopped in the middle of a batch.
        let mut examples = 0..10;
        while first.step(&mut |_| examples.next().is_some()).unwrap() {}
        let checkpoint = tempfile::NamedTempFile::new().unwrap();
        first.save(checkpoint.path()).unwrap();
        second.restore(checkpoint.path()).unwrap();
        take_steps(&mut second, 24);
        assert_eq!(second.state.losses, whole.state.losses);
        assert_eq!(second.weights, whole.weights);
    }
}

/// PEFT's adapter, with one of its settings changed.
fn adapted_with(key: &str, value: &Value) -> Result<Llama, ModelError> {
    let theirs = fixtures().join("lora-all");
    let ours = tempfile::tempdir().unwrap();
    std::fs::copy(theirs.join(ADAPTER_WEIGHTS), ours.path().join(ADAPTER_WEIGHTS)).unwrap();
    let mut settings: Value = read_json(&theirs.join(ADAPTER_CONFIG)).unwrap();
    settings[key] = value.clone();
    std::fs::write(ours.path().join(ADAPTER_CONFIG), settings.to_string()).unwrap();
    adapted(ours.path(), EXACT)
}

#[test]
fn an_adapter_that_would_not_compute_what_it_was_trained_to_is_refused() {
    let assert_refused = |key: &str, value: Value, cause: &str| {
        let error = adapted_with(key, &value).err().unwrap_or_else(|| panic!("{key} may be {value}")).to_string();
        assert!(error.contains(cause), "{error}");
    };
    assert_refused("r", json!(3), "should have the shape [3, 32]");
    assert_refused("peft_type", json!("IA3"), "a peft_type of LORA");
    for initialisation in ["pissa", "pissa_niter_16", "olora", "OLoRA", "corda", "loftq", "a_later_method"] {
        assert_refused("init_lora_weights", json!(initialisation), "needs changed base weights");
    }
    for (key, value) in [
        ("use_dora", json!(true)),
        ("use_qalora", json!(true)),
        ("use_rslora", json!("true")),
        ("alpha_pattern", json!({"q_proj": 1})),
        ("rank_pattern", json!({"q_proj": 1})),
        ("layer_replication", json!([[0, 1], [0, 2]])),
        ("alora_invocation_tokens", json!([1])),
        ("arrow_config", json!({"top_k": 3})),
        ("megatron_config", json!({"tensor_model_parallel_size": 2})),
        ("bias", json!("lora_only")),
        ("lora_bias", json!(true)),
        ("modules_to_save", json!(["lm_head"])),
        ("trainable_token_indices", json!([0])),
        ("target_parameters", json!(["mlp.gate_proj.weight"])),
        ("task_type", json!("SEQ_CLS")),
        ("a_later_setting", json!(0.5)),
    ] {
        assert_refused(key, value, &format!("its setting {key} is not supported"));
    }
}

#[test]
fn settings_that_matter_only_in_training_or_are_unset_change_no_logit() {
    for (key, value) in [
        ("init_lora_weights", json!(false)),
        ("init_lora_weights", json!("gaussian")),
        ("init_lora_weights", json!("orthogonal")),
        ("lora_dropout", json!(0.1)),
        ("task_type", json!(null)),
        ("a_later_setting", json!(null)),
    ] {
        assert_logits_match(&adapted_with(key, &value).unwrap(), &reference("lora-all"), tolerance(1e-4));
    }
}
