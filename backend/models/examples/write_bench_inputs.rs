//! Writes inputs for `time_epochs` and `time_decoder` into the working folder, for a machine with no network.
//!
//! Each argument is `graph`, `prompts`, or the name of a decoder's shape. Speed does not depend on the weights' values,
//! so they are random.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::Path;

use graphmoot_core::random::{Purpose, Stream};
use serde_json::{Map, Value, json};
use tch::kind::{FLOAT_CPU, INT64_CPU};
use tch::{Kind, Tensor};

/// The sizes of ogbn-arxiv.
const NODES: i64 = 169_343;
const EDGES: usize = 1_166_243;
const FEATURES: i64 = 128;
const CLASSES: i64 = 40;
const PROMPT_WORDS: usize = 300;

struct Shape {
    layers: i64,
    hidden: i64,
    intermediate: i64,
    heads: i64,
    key_heads: i64,
    vocabulary: i64,
}

const SMOLLM2_135M: Shape =
    Shape { layers: 30, hidden: 576, intermediate: 1536, heads: 9, key_heads: 3, vocabulary: 49_152 };
const SMOLLM3_3B: Shape =
    Shape { layers: 36, hidden: 2048, intermediate: 11_008, heads: 16, key_heads: 4, vocabulary: 128_256 };

fn write_graph() -> Result<(), Box<dyn Error>> {
    let mut stream = Stream::new(0, Purpose::Graph, [0, 0]);
    let mut edges = BTreeSet::new();
    while edges.len() < EDGES {
        let citing = stream.below(NODES as usize) as i64;
        // A few nodes are cited far more than the rest.
        let cited = (stream.unit().powf(2.5) * NODES as f64) as i64;
        if citing != cited {
            edges.insert([citing.min(cited), citing.max(cited)]);
        }
    }
    let arrays = [
        ("edges", Tensor::from_slice(Vec::from_iter(edges).as_flattened())),
        ("labels", Tensor::randint(CLASSES, [NODES], INT64_CPU)),
        ("train", Tensor::arange(NODES * 6 / 10, INT64_CPU)),
        ("starts", Tensor::arange(NODES + 1, INT64_CPU) * FEATURES),
        ("columns", Tensor::arange(FEATURES, INT64_CPU).to_kind(Kind::Int).repeat([NODES])),
        ("values", Tensor::randn([NODES * FEATURES], FLOAT_CPU)),
    ];
    Ok(Tensor::write_npz(&arrays, "graph.npz")?)
}

/// A warm-up, and batches of 1 and 4. No two prompts start alike.
fn write_prompts() -> std::io::Result<()> {
    let prompt = |first: usize| (first..first + PROMPT_WORDS).map(|word| format!("w{word} ")).collect::<String>();
    let batches = json!(([prompt(1)], [prompt(2)], [3, 4, 5, 6].map(prompt)));
    std::fs::write("prompts.json", batches.to_string())
}

fn random_weights(shape: &Shape) -> Vec<(String, Tensor)> {
    let Shape { hidden, intermediate, .. } = *shape;
    let key_width = hidden / shape.heads * shape.key_heads;
    let matrix = |outputs, inputs| (Tensor::randn([outputs, inputs], FLOAT_CPU) * 0.02).to_kind(Kind::BFloat16);
    let norm = || Tensor::ones([hidden], FLOAT_CPU);
    let mut weights = vec![
        ("model.embed_tokens.weight".to_owned(), matrix(shape.vocabulary, hidden)),
        ("model.norm.weight".to_owned(), norm()),
    ];
    for layer in 0..shape.layers {
        let parts = [
            ("input_layernorm", norm()),
            ("self_attn.q_proj", matrix(hidden, hidden)),
            ("self_attn.k_proj", matrix(key_width, hidden)),
            ("self_attn.v_proj", matrix(key_width, hidden)),
            ("self_attn.o_proj", matrix(hidden, hidden)),
            ("post_attention_layernorm", norm()),
            ("mlp.gate_proj", matrix(intermediate, hidden)),
            ("mlp.up_proj", matrix(intermediate, hidden)),
            ("mlp.down_proj", matrix(hidden, intermediate)),
        ];
        weights.extend(parts.map(|(name, tensor)| (format!("model.layers.{layer}.{name}.weight"), tensor)));
    }
    weights
}

/// Each token is a word such as `w17`. None ends a reply, so every reply has its full length.
fn write_decoder(folder: &Path, shape: &Shape) -> Result<(), Box<dyn Error>> {
    let config = json!({
        "model_type": "llama",
        "num_hidden_layers": shape.layers,
        "hidden_size": shape.hidden,
        "intermediate_size": shape.intermediate,
        "num_attention_heads": shape.heads,
        "num_key_value_heads": shape.key_heads,
        "vocab_size": shape.vocabulary,
        "max_position_embeddings": 8192,
        "rms_norm_eps": 1e-5,
    });
    let words: Map<String, Value> = (0..shape.vocabulary).map(|token| (format!("w{token}"), token.into())).collect();
    let tokenizer = json!({
        "model": {"type": "WordLevel", "vocab": words, "unk_token": "w0"},
        "pre_tokenizer": {"type": "WhitespaceSplit"},
    });
    let tokenizer_config = json!({"chat_template": "{% for message in messages %}{{ message.content }} {% endfor %}"});
    std::fs::create_dir_all(folder)?;
    std::fs::write(folder.join("config.json"), config.to_string())?;
    std::fs::write(folder.join("tokenizer.json"), tokenizer.to_string())?;
    std::fs::write(folder.join("tokenizer_config.json"), tokenizer_config.to_string())?;
    Ok(Tensor::write_safetensors(&random_weights(shape), folder.join("model.safetensors"))?)
}

fn main() -> Result<(), Box<dyn Error>> {
    tch::manual_seed(0);
    for wanted in std::env::args().skip(1) {
        match wanted.as_str() {
            "graph" => write_graph()?,
            "prompts" => write_prompts()?,
            "smollm2-135m" => write_decoder(Path::new(&wanted), &SMOLLM2_135M)?,
            "smollm3-3b" => write_decoder(Path::new(&wanted), &SMOLLM3_3B)?,
            _ => return Err("usage: write_bench_inputs [graph] [prompts] [smollm2-135m] [smollm3-3b]".into()),
        }
    }
    Ok(())
}
