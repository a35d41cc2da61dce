//! For the benchmarks that compare the decoder with transformers. Reads JSON on standard input, and prints JSON:
//! the `tokens` of a list of messages, the `logits` after a list of tokens, or the `perplexity` of such a list.

use std::error::Error;
use std::io::stdin;
use std::sync::Arc;

use graphmoot_core::chat::Message;
use graphmoot_models::{fetch_decoder, logits_after, perplexity, prompt_tokens};
use serde_json::{from_reader, json};

const USAGE: &str = "usage: inspect_decoder MODEL tokens|logits|perplexity";

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [name, wanted] = arguments.as_slice() else { return Err(USAGE.into()) };
    let files = fetch_decoder(name, Arc::new(|_, _| ())).await?;
    let tokens = || from_reader::<_, Vec<u32>>(stdin());
    let found = match wanted.as_str() {
        "tokens" => json!(prompt_tokens(&files, &from_reader::<_, Vec<Message>>(stdin())?)?),
        "logits" => json!(logits_after(&files, &tokens()?)?),
        "perplexity" => json!(perplexity(&files, &tokens()?)?),
        _ => return Err(USAGE.into()),
    };
    println!("{found}");
    Ok(())
}
