//! For `./dev bench decoder`: answers the prompts on standard input, a JSON list of batches. It prints a line of JSON
//! on the loading, and then one for each batch with the tokens read and written per second.

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use graphmoot_core::chat::{ChatRequest, Usage};
use graphmoot_models::{Engine, Generation, GenerationOptions, device_name, fetch_decoder, int8_instructions};
use serde_json::json;

const REPLY_TOKENS: u32 = 65;

fn peak_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    Some(kibibytes.trim().parse::<u64>().ok()? * 1024)
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let name = std::env::args().nth(1).ok_or("usage: time_decoder MODEL")?;
    let engine = Engine::start();
    let files = fetch_decoder(&name, Arc::new(|_, _| ())).await?;
    let started = Instant::now();
    engine.load(files.clone()).await?;
    let seconds = started.elapsed().as_secs_f64();
    let loading = json!({
        "device": device_name(), "seconds": seconds, "peak_bytes": peak_bytes(), "instructions": int8_instructions(),
    });
    println!("{loading}");
    for prompts in serde_json::from_reader::<_, Vec<Vec<String>>>(std::io::stdin())? {
        let started = Instant::now();
        let mut first_word = None;
        let mut usage = Usage::default();
        let mut replies = Vec::new();
        for prompt in &prompts {
            let request = ChatRequest::free_text(prompt, REPLY_TOKENS);
            replies.push(engine.generate(files.clone(), request, GenerationOptions::BACKGROUND));
        }
        for mut updates in replies {
            while let Some(update) = updates.recv().await {
                first_word.get_or_insert_with(Instant::now);
                if let Generation::Done(reply) = update {
                    usage += reply?.usage.unwrap_or_default();
                }
            }
        }
        let first_word = first_word.ok_or("nothing was written")?;
        let read = (usage.input_tokens - usage.cached_tokens) as f64 / (first_word - started).as_secs_f64();
        // The first token of each reply comes with the reading.
        let written = (usage.output_tokens as f64 - prompts.len() as f64) / first_word.elapsed().as_secs_f64();
        println!("{}", json!({"reads": read, "writes": written, "prompt_tokens": usage.input_tokens}));
    }
    Ok(())
}
