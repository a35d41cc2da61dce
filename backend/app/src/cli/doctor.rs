//! `graphmoot doctor`.

use graphmoot_core::wording::counted;

use super::exit::ExitStatus;
use super::terminal::{say, show_progress};
use crate::context::App;
use crate::files::home;
use crate::models::{Models, needs_download, probe, torch};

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
    let models = Models::new(&home()?, &[])?;
    let mut specs = [args.models, models.configured()].concat();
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
        let probed = probe(&models, &spec, show_progress()).await;
        report("model", probed.map(|probe| format!("{spec} {}", probe.in_words())))?;
    }
    Ok(if is_healthy { ExitStatus::Success } else { ExitStatus::Failure })
}

async fn check_database() -> anyhow::Result<String> {
    let app = App::open().await?;
    app.store.check().await?;
    Ok(format!("{}, {}", app.store.location, counted(app.store.runs().await?.len(), "run")))
}
