//! A Llama of 48 tokens, one to a letter, with random weights. It runs all of a local model's code, and needs no hub.

use std::path::Path;

use super::Sandbox;

pub fn write(sandbox: &Sandbox, folder: &str) {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/decoder/tiny-llama3");
    for file in ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"] {
        sandbox.write(&format!("{folder}/{file}"), std::fs::read(fixture.join(file)).unwrap());
    }
    // Letter by letter, a debate's prompts are long.
    let path = format!("{folder}/config.json");
    let mut config = sandbox.json(&path);
    config["max_position_embeddings"] = 16_384.into();
    sandbox.write(&path, config.to_string());
}
