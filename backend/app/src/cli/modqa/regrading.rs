//! `graphmoot modqa regrade`.

use graphmoot_core::api::DEFAULT_MAX_TOKENS;
use graphmoot_core::chat::Limits;
use graphmoot_core::modqa::GRADER_VERSION;
use graphmoot_core::wording::{counted, thousands};

use crate::asking::stop_reason;
use crate::cli::exit::ExitStatus;
use crate::cli::limit_flags::LimitFlags;
use crate::cli::terminal::{note, say, show_progress};
use crate::context::App;
use crate::models::download_notice;
use crate::runs::benchmark::restating::{Extractor, Tally, restate_unreadable};
use crate::runs::benchmark::results;

#[derive(clap::Args)]
pub struct Args {
    /// The id of the benchmark run, as `graphmoot runs` lists it
    run: String,
    /// A model, as provider/model, to restate the answer of each unreadable response. It is not shown the right answer
    #[arg(long, value_name = "SPEC")]
    extractor: Option<String>,
    /// The most tokens that a reply of the extractor may have
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_TOKENS, requires = "extractor")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    max_tokens: u32,
    #[command(flatten)]
    limits: LimitFlags,
}

pub async fn run(args: Args) -> anyhow::Result<ExitStatus> {
    let app = App::open().await?;
    let mut extractor = None;
    if let Some(model) = args.extractor {
        // A wrong name or cap is refused before anything changes.
        app.models.identity(&model)?;
        let limits = app.models.priced(args.limits.over(&Limits::default()), [model.as_str()].into_iter())?;
        extractor = Some(Extractor { model, max_tokens: args.max_tokens, limits });
    }
    let (count, changed) = results::regrade(&app, &args.run).await?;
    say(&format!(
        "Graded {} with grader {GRADER_VERSION}: {} changed.",
        counted(count, "response"),
        counted(changed, "outcome")
    ))?;
    match extractor {
        Some(extractor) => restate(&app, &args.run, &extractor).await,
        None => Ok(ExitStatus::Success),
    }
}

async fn restate(app: &App, run: &str, extractor: &Extractor) -> anyhow::Result<ExitStatus> {
    if let Some(notice) = download_notice(&extractor.model).await {
        note(&notice);
    }
    let mut tally = Tally::default();
    let ending = restate_unreadable(app, run, extractor, &show_progress(), &mut tally).await;
    say(&summary(&tally, extractor))?;
    let left = counted(tally.left(), "response");
    if let Err(error) = ending {
        let cause = stop_reason(&error).ok_or(error)?;
        note(&format!("With {left} left, restating stopped because {cause}. The same command goes on from there."));
        return Ok(ExitStatus::Paused);
    }
    match tally.first_failure {
        Some(cause) => anyhow::bail!("{left} could not be restated. The first: {cause}"),
        None => Ok(ExitStatus::Success),
    }
}

fn summary(tally: &Tally, extractor: &Extractor) -> String {
    let Tally { unreadable, correct, wrong, unclear, usage, .. } = tally;
    let used = usage.with_estimate();
    let cost = extractor.limits.price.map_or(String::new(), |price| format!(", which cost {:.4}", price.of(used)));
    let unreported = match usage.unreported.replies {
        0 => String::new(),
        replies => format!(
            " That is an estimate, since the usage was not reported for {}.",
            counted(replies as usize, "request")
        ),
    };
    format!(
        "Of {}, {} restated {correct} as correct and {wrong} as wrong, and found no answer in {unclear}. It used {} \
         tokens{cost}.{unreported}",
        counted(*unreadable, "unreadable response"),
        extractor.model,
        thousands(used.tokens()),
    )
}
