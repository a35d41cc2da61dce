//! `graphmoot corpus`.

use std::path::{Path, PathBuf};

use anyhow::Context;
use graphmoot_core::api::StopCause;
use graphmoot_core::chat::Limits;
use graphmoot_core::dataset::{Supervision, Task};
use graphmoot_core::gmagent::Options;
use graphmoot_core::tuning::{Example, corpus_files, training_cases};
use graphmoot_core::wording::counted;
use serde_json::{Value, json};

use crate::asking::{Spending, ask_each, stop_reason};
use crate::cli::analysis::flags::{ROLES_HELP, read_roles};
use crate::cli::data::{ColumnFlags, DATA_HELP, load};
use crate::cli::exit::{ExitStatus, with_recovery};
use crate::cli::limit_flags::LimitFlags;
use crate::cli::names::one_of;
use crate::cli::terminal::{note, say, show_progress};
use crate::context::App;
use crate::files::{check_output_folder, create_folder, write_file};
use crate::tuning::{CORPUS_RECORD, FORMAT, Origin, read_corpus};

const RECOVERY: &str = "The teacher's replies are kept, so the same command resumes.";

#[derive(clap::Args)]
pub struct Args {
    #[arg(required_unless_present = "items", help = DATA_HELP)]
    data: Option<String>,
    /// Build the corpus from this file of GraphModQA items instead of DATA. Each item gets a worked answer
    #[arg(long, value_name = "FILE", conflicts_with_all = ["data", "GraphFlags", "ColumnFlags"])]
    items: Option<PathBuf>,
    /// The folder to write the corpus to, in both OpenAI's and LLaMA-Factory's formats
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    graph: GraphFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    columns: ColumnFlags,
}

#[derive(clap::Args)]
struct GraphFlags {
    /// What the model learns to predict [default: as for `analyze`]
    #[arg(long, value_parser = one_of::<Task>())]
    task: Option<Task>,
    /// The random seed for the data split. Use the same seed when you run `analyze` with the tuned model
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The most task instructions to write. Each is about a different training case
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..))]
    examples: u32,
    /// A teacher model that writes chains of thought. Those that reach the true answer are added to the corpus
    #[arg(long, value_name = "SPEC")]
    teacher: Option<String>,
    /// How many of the cases to ask the teacher about
    #[arg(long, value_name = "N", default_value_t = 200, requires = "teacher")]
    reasoned: usize,
    /// The most tokens that a teacher's reply may have [default: 1024, and up to 16384 for a model that thinks]
    #[arg(long, value_name = "N", requires = "teacher")]
    max_tokens: Option<u32>,
    /// The approximate length of a case's description, in tokens [default: 600]
    #[arg(long, value_name = "N")]
    description_tokens: Option<usize>,
    #[arg(long, value_name = "FILE", help = ROLES_HELP)]
    roles: Option<PathBuf>,
}

pub async fn run(args: Args) -> anyhow::Result<ExitStatus> {
    let out = args.out.clone();
    let example_files = corpus_files(&[]).map(|(name, _)| name);
    check_output_folder(&out, example_files.into_iter().chain([CORPUS_RECORD]))?;
    let has_teacher = args.graph.teacher.is_some();
    let made = match &args.items {
        Some(items) => read_corpus(items).map(|(examples, origin)| (examples, json!({"origin": origin}))),
        None => from_graph(args).await,
    };
    let (examples, mut record) = match made {
        Err(error) if error.is::<StopCause>() => {
            let cause = stop_reason(&error).unwrap_or_default();
            note(&format!("It stopped because {cause}. {RECOVERY}"));
            return Ok(ExitStatus::Paused);
        }
        made => made?,
    };
    record["format"] = FORMAT.into();
    record["examples"] = examples.len().into();
    record["date"] = jiff::Timestamp::now().strftime("%F").to_string().into();
    match write_corpus(&out, &examples, &record) {
        Err(error) if has_teacher => return Err(with_recovery(error, RECOVERY)),
        written => written?,
    }
    say(&format!(
        "Wrote {} to {}, for OpenAI, LLaMA-Factory and `graphmoot tune`.",
        counted(examples.len(), "example"),
        out.display()
    ))?;
    Ok(ExitStatus::Success)
}

fn write_corpus(folder: &Path, examples: &[Example], record: &Value) -> anyhow::Result<()> {
    create_folder(folder)?;
    write_file(&folder.join(CORPUS_RECORD), &format!("{record:#}\n"))?;
    for (name, text) in corpus_files(examples) {
        write_file(&folder.join(name), &text)?;
    }
    Ok(())
}

/// The examples, and what the corpus's record says of them.
async fn from_graph(Args { data, graph, limits, columns, .. }: Args) -> anyhow::Result<(Vec<Example>, Value)> {
    let GraphFlags { task, seed, description_tokens, max_tokens, .. } = graph;
    let options = Options {
        task,
        seed,
        description_tokens,
        max_tokens,
        roles: read_roles(graph.roles.as_deref())?,
        ..Options::default()
    };
    let (dataset, remarks) = load(&data.unwrap_or_default(), columns).await?;
    let name = || dataset.name.clone();
    let settings = options.settings(&dataset).with_context(name)?;
    let supervision = Supervision::of(&dataset, settings.task, seed).with_context(name)?;
    let cases = training_cases(&dataset, &supervision, &settings, graph.examples as usize).with_context(name)?;
    for remark in remarks {
        note(&remark);
    }
    let mut examples: Vec<Example> = cases.iter().map(|case| case.task_instruction()).collect();
    let mut record = json!({"origin": Origin::of(&dataset, &supervision, &settings, &cases)?});
    if let Some(teacher) = &graph.teacher {
        let app = App::open().await?;
        let limits = app.models.priced(limits.over(&Limits::default()), [teacher.as_str()].into_iter())?;
        let requests: Vec<_> =
            cases.iter().take(graph.reasoned).map(|case| case.teacher_request(settings.max_tokens)).collect();
        let on_progress = show_progress();
        let mut spending = Spending::unstored(&app.store, &limits).with_room_to_think(settings.gives_room_to_think());
        let asking = ask_each(&app, teacher, &requests, &mut spending, "Asking the teacher", &on_progress);
        let replies = match asking.await.context("the teacher cannot go on") {
            Err(error) if !error.is::<StopCause>() => return Err(with_recovery(error, RECOVERY)),
            asked => asked?.replies,
        };
        examples.extend(cases.iter().zip(&replies).filter_map(|(case, reply)| case.reasoned_instruction(reply)));
        let kept = examples.len() - cases.len();
        say(&format!(
            "The teacher reasoned its way to the true answer on {kept} of {}.",
            counted(replies.len(), "case")
        ))?;
        record["teacher"] = json!({"model": teacher, "asked": replies.len(), "kept": kept});
    }
    Ok((examples, record))
}
