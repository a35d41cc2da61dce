//! The reference values come from PEFT, by `tests/oracles/adapter_reference.py`.

use graphmoot_core::tuning::Recipe;
use serde_json::{Value, json};
use tch::{Device, Kind, Tensor};

use super::adapter::layout;
use super::llama::Llama;
use super::projection::Precision;
use super::tests::{EXACT, assert_logits_match, fixtures, reference, tiny_files};
use super::tuner::{Text, Tuner};
use crate::ModelFiles;
use crate::checkpoint::read_tensors;
use crate::hub::{ADAPTER_CONFIG, ADAPTER_WEIGHTS, AdapterFiles, read_json};

const BASE: &str = "tiny-qwen2";
const RESPONSE_LENGTH: usize = 7;

fn adapted(folder: &std::path::Path, precision: Precision) -> Result<Llama, crate::ModelError> {
    Llama::load(&ModelFiles { adapter: Some(AdapterFiles::at(folder)?), ..tiny_files(BASE) }, Device::Cpu, precision)
}

fn recipe() -> Recipe {
    Recipe { rank: 2, alpha: 6, learning_rate: 0.03, epochs: 15, batch_size: 2, ..Recipe::default() }
}

/// The reference's text, and two parts of it.
fn tuner(kind: Kind) -> Tuner {
    let text = |start: usize| Text {
        tokens: reference("lora-all").tokens[start..].to_vec(),
        response_length: RESPONSE_LENGTH,
    };
    let model = Llama::load(&tiny_files(BASE), Device::Cpu, Precision::Floats(kind)).unwrap();
    Tuner::new(model, (kind, Device::Cpu), [0, 3, 9].map(text).into(), recipe()).unwrap()
}

#[test]
fn adapters_that_peft_saved_give_its_logits() {
    for name in ["lora-all", "lora-some"] {
        for (precision, tolerance) in [(EXACT, 1e-4), (Precision::Int8, 0.05)] {
            assert_logits_match(&adapted(&fixtures().join(name), precision).unwrap(), &reference(name), tolerance);
        }
    }
}

#[test]
fn the_loss_on_the_response_its_gradient_and_the_saved_files_are_pefts() {
    let theirs = fixtures().join("lora-all");
    let mut tuner = tuner(Kind::Float);
    let config = super::config::Config::read(&tiny_files(BASE).folder).unwrap();
    let [weights, gradients] =
        [ADAPTER_WEIGHTS, "gradients.safetensors"].map(|file| read_tensors(&theirs.join(file)).unwrap());
    let [flat_weights, flat_gradients] = [&weights, &gradients].map(|tensors| {
        Tensor::cat(
            &layout(&config, 2).as_flattened().iter().map(|(name, _)| tensors[name].view(-1)).collect::<Vec<_>>(),
            0,
        )
    });
    tuner.weights = flat_weights;
    let (loss, gradient) = tuner.differentiate(0);
    assert!((loss / RESPONSE_LENGTH as f64 - gradients["loss"].double_value(&[])).abs() < 1e-5);
    assert!((gradient / RESPONSE_LENGTH as f64).allclose(&flat_gradients, 1e-3, 1e-6, false));

    let ours = tempfile::tempdir().unwrap();
    tuner.adapter().write(ours.path(), &config, BASE, &recipe()).unwrap();
    assert!(read_tensors(&ours.path().join(ADAPTER_WEIGHTS)).unwrap() == weights);
    let [ours, theirs] = [ours.path(), &theirs].map(|folder| {
        let mut settings: Value = read_json(&folder.join(ADAPTER_CONFIG)).unwrap();
        settings["target_modules"].as_array_mut().unwrap().sort_by_key(Value::to_string);
        settings
    });
    ours.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(value, &theirs[key], "{key}"));
}

#[test]
fn tuning_lowers_the_loss_in_either_precision_and_resumes_to_the_same_weights() {
    for kind in [Kind::Float, Kind::BFloat16] {
        let mut whole = tuner(kind);
        let mut first = tuner(kind);
        let mut second = tuner(kind);
        (0..30).for_each(|_| assert!(whole.step(&mut |_| true).unwrap()));
        assert_eq!(whole.state.steps, 30, "{:?}", whole.state);
        assert!(whole.state.losses[29] < 0.8 * whole.state.losses[0], "{:?}", whole.state);

        // It is stopped in the middle of a batch.
        let mut examples = 0..10;
        while first.step(&mut |_| examples.next().is_some()).unwrap() {}
        let checkpoint = tempfile::NamedTempFile::new().unwrap();
        first.save(checkpoint.path()).unwrap();
        second.restore(checkpoint.path().to_owned()).unwrap();
        (6..30).for_each(|_| assert!(second.step(&mut |_| true).unwrap()));
        assert_eq!(second.state.losses, whole.state.losses);
        assert_eq!(second.weights, whole.weights);
    }
}

#[test]
fn an_adapter_that_would_not_compute_what_it_was_trained_to_is_refused() {
    let theirs = fixtures().join("lora-all");
    let ours = tempfile::tempdir().unwrap();
    std::fs::copy(theirs.join(ADAPTER_WEIGHTS), ours.path().join(ADAPTER_WEIGHTS)).unwrap();
    for (key, value, cause) in [
        ("use_dora", json!(true), "use_dora is not supported"),
        ("alpha_pattern", json!({"q_proj": 1}), "alpha_pattern is not supported"),
        ("r", json!(3), "should have the shape [3, 32]"),
        ("peft_type", json!("IA3"), "a peft_type of LORA"),
    ] {
        let mut settings: Value = read_json(&theirs.join(ADAPTER_CONFIG)).unwrap();
        settings[key] = value;
        std::fs::write(ours.path().join(ADAPTER_CONFIG), settings.to_string()).unwrap();
        let error = adapted(ours.path(), EXACT).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
