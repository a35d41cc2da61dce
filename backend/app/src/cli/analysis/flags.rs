//! The flags that `analyze` and `experiment` share.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Context;
use graphmoot_core::chat::Limits;
use graphmoot_core::dataset::{Corrections, Dataset, Task};
use graphmoot_core::gmagent::{Agent, AnalysisSpec, Expert, FeatureSource, Options, Preset, ReflectionPart, VoteRule};

use super::opinions::{self, OpinionsFile};
use crate::cli::data::{ColumnFlags, load_with_summary, remarks_on};
use crate::cli::limit_flags::LimitFlags;
use crate::cli::names::one_of;
use crate::cli::sampling_flags::SamplingFlags;
use crate::cli::terminal::note;
use crate::context::App;
use crate::files::read_text;
use crate::models::download_notice;
use crate::runs::analysis::{self, AnalysisModels};

pub const AGENTS_HELP: &str = "The GNNs to train: any of gcn, gat, graphsage, appnp, sgc, revgnn, hgt, hinormer, sehgnn, \
    tape, graphgpt, mlp, logreg and lp. Add a suffix, as in `gcn:minilm`, to give an agent its own features \
    [default: a mix of architectures and features]";
pub const ROLES_HELP: &str =
    "Your own experts: a JSON list of {\"name\": …, \"role\": …}, each optionally with a \"focus\"";

#[derive(clap::Args)]
pub struct AnalysisFlags {
    #[command(flatten)]
    pub method: MethodFlags,
    /// Debate at most this many cases in doubt, the riskiest first [default: 15% of the cases; with --preset paper, all on
    /// which the GNNs disagree]
    #[arg(long, value_name = "N", help_heading = "The panel")]
    pub max_conflicts: Option<usize>,
    /// Stop starting new debates once the debates have taken this many minutes
    #[arg(long, value_name = "MINUTES", help_heading = "The panel")]
    pub max_minutes: Option<f64>,
    #[command(flatten)]
    sampling: SamplingFlags,
    #[command(flatten)]
    pub limits: LimitFlags,
    #[command(flatten)]
    columns: ColumnFlags,
}

/// What a run cannot change once it has started.
#[derive(clap::Args)]
pub struct MethodFlags {
    /// What to predict [default: link for pubmed, dblp and data with pairs.csv; otherwise node]
    #[arg(long, value_parser = one_of::<Task>())]
    task: Option<Task>,
    /// The settings to start from. `paper` uses a GCN and a GAT, debates wherever they disagree, and lets the panel's
    /// vote decide without a trial [default: default]
    #[arg(long, value_parser = one_of::<Preset>())]
    preset: Option<Preset>,
    /// The random seed for the split, the training and the random walks. For an experiment, the first seed
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// Let the run see only this many labels of each class, and test it on the other labelled nodes
    #[arg(long, value_name = "N")]
    labels_per_class: Option<usize>,
    /// Train on the labels in this file, which has the columns id and label, or correct those that this study found to
    /// be wrong
    #[arg(long, value_name = "FILE|STUDY")]
    corrections: Option<String>,

    #[arg(long, value_name = "LIST", value_delimiter = ',', help = AGENTS_HELP, help_heading = "The GNNs")]
    agents: Vec<Agent>,
    /// Add your own model's predictions as an agent called NAME. FILE has the column `id`, and either `prediction` or
    /// a column of probabilities for each class. Repeat it for several models
    #[arg(long, value_name = "NAME=FILE", help_heading = "The GNNs")]
    opinions: Vec<OpinionsFile>,
    /// The node features that the GNNs use [default: data if the data set has features, otherwise tfidf]
    #[arg(long, value_parser = one_of::<FeatureSource>(), help_heading = "The GNNs")]
    features: Option<FeatureSource>,
    /// The most epochs to train for. Training stops early after 30 epochs without a better validation score
    /// [default: 200]
    #[arg(long, value_name = "N", help_heading = "The GNNs")]
    epochs: Option<usize>,
    /// How many layers RevGNN has [default: 3]
    #[arg(long, value_name = "N", help_heading = "The GNNs")]
    revgnn_layers: Option<usize>,
    /// The model that writes an explanation of every node for the TAPE agent [default: the experts' model]
    #[arg(long, value_name = "SPEC", help_heading = "The GNNs")]
    tape_model: Option<String>,
    /// The local model that reads the GraphGPT agent's graph tokens [default:
    /// local/HuggingFaceTB/SmolLM2-135M-Instruct]
    #[arg(long, value_name = "SPEC", help_heading = "The GNNs")]
    graphgpt_model: Option<String>,

    /// The experts' model as provider/model, or `none` to leave every case to the GNN vote [default: the best local
    /// model that fits in memory]
    #[arg(long, value_name = "SPEC", help_heading = "The panel")]
    model: Option<String>,
    /// The summary agent's model [default: the experts' model]
    #[arg(long, value_name = "SPEC", help_heading = "The panel")]
    summary_model: Option<String>,
    /// How many experts the panel has, taken from the 8 built-in roles [default: 4]
    #[arg(long, value_name = "N", help_heading = "The panel")]
    experts: Option<usize>,
    #[arg(long, value_name = "FILE", conflicts_with = "experts", help = ROLES_HELP, help_heading = "The panel")]
    roles: Option<PathBuf>,
    /// Test the panel first on this many cases with known answers. With 0 there is no trial, and the paper's vote
    /// decides [default: 40, or --max-conflicts if less]
    #[arg(long, value_name = "N", help_heading = "The panel")]
    trial: Option<usize>,
    /// The approximate length of a case's description, in tokens [default: 600]
    #[arg(long, value_name = "N", help_heading = "The panel")]
    description_tokens: Option<usize>,
    /// What to hide from an expert when it reconsiders its answer: the summary report, the other experts' answers, or
    /// its own answer
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = one_of::<ReflectionPart>(), help_heading = "The panel")]
    reflect_without: Vec<ReflectionPart>,
    /// Decide each debate by this voting rule, without checking the panel [the paper's rule:
    /// frequency_times_confidence]
    #[arg(long, value_name = "RULE", value_parser = one_of::<VoteRule>(), help_heading = "The panel")]
    vote: Option<VoteRule>,
    /// Run the single-LLM baseline: one model answers each case once, and is not shown the GNNs' opinions. The GNNs
    /// are still trained, for comparison and to decide the cases that it leaves
    #[arg(long, conflicts_with_all = ["experts", "roles", "summary_model", "reflect_without", "vote"], help_heading = "The panel")]
    single_llm: bool,
    /// Debate only this many of the doubtful cases, drawn at random
    #[arg(long, value_name = "N", conflicts_with = "max_conflicts", help_heading = "The panel")]
    sample: Option<usize>,
    /// The most tokens that a reply may have, including reasoning [default: 1024, and up to 16384 for a model that
    /// thinks]
    #[arg(long, value_name = "N", help_heading = "The panel")]
    max_tokens: Option<u32>,
}

pub fn read_roles(path: Option<&Path>) -> anyhow::Result<Vec<Expert>> {
    let Some(path) = path else { return Ok(Vec::new()) };
    serde_json::from_str(&read_text(path)?).with_context(|| path.display().to_string())
}

impl AnalysisFlags {
    /// The files that the command reads, which its results must not replace.
    pub fn inputs(&self, data: Option<&str>) -> Vec<PathBuf> {
        let mut inputs = data.map(|data| self.columns.files_read(data)).unwrap_or_default();
        inputs.extend(self.method.roles.clone());
        inputs.extend(self.method.corrections.iter().map(PathBuf::from));
        inputs.extend(self.method.opinions.iter().map(|file| file.path.clone()));
        inputs
    }

    /// Loads and stores the data. Returns it without its features, which a run reads from the store, and the first
    /// seed's run.
    pub async fn specify(self, data: &str) -> anyhow::Result<(App, Dataset, AnalysisSpec)> {
        let method = self.method;
        let mut options = Options {
            preset: method.preset,
            seed: method.seed,
            task: method.task,
            labels_per_class: method.labels_per_class,
            corrections: Corrections::default(),
            agents: method.agents,
            features: method.features,
            epochs: method.epochs,
            revgnn_layers: method.revgnn_layers,
            graphgpt_model: method.graphgpt_model,
            experts: method.experts,
            roles: read_roles(method.roles.as_deref())?,
            trial: method.trial,
            description_tokens: method.description_tokens,
            max_minutes: self.max_minutes,
            reflect_without: method.reflect_without,
            vote_rule: method.vote,
            single_llm: method.single_llm,
            max_conflicts: self.max_conflicts.or(method.sample),
            at_random: method.sample.is_some(),
            max_tokens: method.max_tokens,
            sampling: self.sampling.params(),
        };
        let (mut dataset, summary) = load_with_summary(data, self.columns).await?;
        let mut remarks = remarks_on(&summary);
        let app = App::open().await?;
        if let Some(source) = &method.corrections {
            let (corrections, notes) = super::corrections::apply(&app, source, &mut dataset).await?;
            options.corrections = corrections;
            remarks.extend(notes);
        }
        let task = method.task.unwrap_or(dataset.usual_task());
        let opinions = opinions::read_all(&method.opinions, &dataset, task, &mut remarks)?;
        let models =
            AnalysisModels { model: method.model, summary_model: method.summary_model, tape_model: method.tape_model };
        let mut spec =
            analysis::specify(&app, &dataset, models, &options, self.limits.over(&Limits::default())).await?;
        for (file, opinions) in method.opinions.iter().zip(opinions) {
            spec.settings.outside_agents.push(app.store.add_opinions(&file.name, &opinions).await?);
        }
        if spec.settings.asks_a_model() {
            for model in BTreeSet::from_iter(spec.models()) {
                remarks.extend(download_notice(model).await);
            }
        }
        for remark in remarks {
            note(&remark);
        }
        dataset.features = None;
        Ok((app, dataset, AnalysisSpec { columns: Some(summary.columns), ..spec }))
    }
}
