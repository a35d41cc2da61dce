//! `graphmoot doctor`.

use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use graphmoot_core::chat::{ChatRequest, split_reasoning};
use graphmoot_core::wording::{clipped, counted};

use super::exit::ExitStatus;
use super::terminal::{say, show_progress};
use crate::config::Config;
use crate::context::App;
use crate::files::home;
use crate::models::{ChatOptions, Models, needs_download, torch};

const PROBE_TIMEOUT: Duration = Duration::from_secs(90);
const PROBE_TOKENS: u32 = 16;
/// For a second request, if the model spent the first on thinking.
const THINKING_PROBE_TOKENS: u32 = 4096;

#[derive(clap::Args)]
pub struct Args {
    /// Also send a test request to this model. Repeatable
    #[arg(long = "model", value_name = "SPEC")]
    models: Vec<String>,
}

pub async fn run(args: Args) -> anyhow::Result<ExitStatus> {
    let mut is_healthy = true;
    let mut report = |subject: &str, finding: anyhow::Result<String>| {
        is_healthy &= finding.is_ok();
        let (mark, text) = finding.map_or_else(|error| ("FAIL", format!("{error:#}")), |text| ("ok", text));
        say(&format!("{mark:4} {subject:9} {text}"))
    };
    report("device", torch::describe_device())?;
    report("libtorch", torch::self_check())?;
    report("database", check_database().await)?;
    let models = Models::new(Config::find(&home()?)?, &[])?;
    let mut specs = [args.models.as_slice(), models.configured()].concat();
    if specs.is_empty()
        && let Ok(default) = models.default_spec()
    {
        if needs_download(&default).await && !torch::is_offline() {
            report("model", Ok(format!("{default} is not downloaded yet: it will be when it is first used")))?
        } else {
            specs.push(default)
        }
    }
    for spec in specs {
        report("model", probe(&models, &spec).await)?;
    }
    Ok(if is_healthy { ExitStatus::Success } else { ExitStatus::Failure })
}

async fn check_database() -> anyhow::Result<String> {
    let app = App::open().await?;
    app.store.check().await?;
    Ok(format!("{}, {}", app.store.location, counted(app.store.runs().await?.len(), "run")))
}

async fn probe(models: &Models, spec: &str) -> anyhow::Result<String> {
    models.identity(spec)?;
    let model = models.connect(spec, ChatOptions::default(), show_progress()).await.context(spec.to_owned())?;
    let started = Instant::now();
    let ask = async |max_tokens| {
        let request = ChatRequest::free_text("Say hello in one word.", max_tokens);
        let reply = tokio::time::timeout(PROBE_TIMEOUT, model.chat(&request, &|_| ())).await;
        reply.map_err(|_| anyhow::anyhow!("{spec}: no reply within {PROBE_TIMEOUT:?}"))?.context(spec.to_owned())
    };
    let mut reply = ask(PROBE_TOKENS).await?;
    if reply.was_cut_by_thinking() {
        reply = ask(THINKING_PROBE_TOKENS).await?;
    }
    if let Some(message) = &reply.moderation_message {
        bail!("{spec}: its service refused the prompt: {message}");
    }
    let answer = split_reasoning(&reply.text).answer;
    ensure!(!answer.is_empty(), "{spec}: its reply holds no answer (finish reason: {})", reply.finish_reason);
    Ok(format!("{spec} replied {:?} in {:.1} s", clipped(&answer, 40), started.elapsed().as_secs_f64()))
}
