//! From a plan to a study's items. Nothing is stored, so a draft can be previewed.

use std::collections::BTreeMap;

use anyhow::{bail, ensure};
use graphmoot_core::api::{Draft, Run, RunSpec};
use graphmoot_core::study::{
    Candidate, DebateSource, Item, ItemRole, Origin, Plan, ReadyScheme, Study, gold_item, response_item,
};
use graphmoot_core::wording::counted;

use crate::context::App;
use crate::ids::{random_id, short_id};
use crate::refusal::Refusal;
use crate::runs::analysis::Outcome;
use crate::runs::benchmark::results::benchmark_run;

/// For each item with a known answer. Most tries fail only because that kind of mistake does not fit that problem.
const MIN_TRIES: usize = 30;
const MAX_TRIES: usize = 300;

/// What a study's items are made from.
enum Source<'a> {
    Responses(&'a App, Vec<Run>),
    Debates(Vec<DebateSource>),
}

impl<'a> Source<'a> {
    async fn open(app: &'a App, runs: &[String]) -> anyhow::Result<Self> {
        let mut analyses = Vec::new();
        let mut benchmarks = Vec::new();
        for id in runs {
            let run = app.store.find_run(id).await?;
            if run.as_ref().is_some_and(|run| run.is_published) {
                bail!(Refusal::Conflict(format!(
                    "visitors may read the run {id}, so its workers would not be blind: unpublish it first"
                )));
            }
            if let Some(RunSpec::Analysis(_)) = run.map(|run| run.spec) {
                let outcome = Outcome::of(app, id).await?;
                let key = outcome.key();
                let Outcome { spec, dataset, state, .. } = outcome;
                analyses.push(DebateSource { run: id.clone(), spec, dataset, state, key });
            } else {
                benchmarks.push(benchmark_run(app, id).await?);
            }
        }
        if analyses.is_empty() {
            return Ok(Self::Responses(app, benchmarks));
        }
        ensure!(
            benchmarks.is_empty(),
            Refusal::invalid("a study is of GraphModQA runs or of GMAgent runs, and not of both")
        );
        Ok(Self::Debates(analyses))
    }

    /// Fills in the questions and settings that the plan leaves open.
    fn complete(&self, plan: Plan) -> Plan {
        match self {
            Self::Responses(..) => plan.completed(ReadyScheme::ErrorClasses),
            Self::Debates(analyses) => {
                let mut plan = plan.completed(ReadyScheme::Debate);
                DebateSource::offer_classes(analyses, &mut plan);
                plan
            }
        }
    }

    /// Everything that can be sampled.
    async fn candidates(&self, plan: &Plan) -> anyhow::Result<Vec<Candidate>> {
        match self {
            Self::Debates(analyses) => Ok(analyses.iter().flat_map(DebateSource::candidates).collect()),
            Self::Responses(app, runs) => {
                let matrices_only = plan.sample.matrices_only == Some(true);
                let mut candidates = Vec::new();
                for run in runs {
                    let model = run.spec.model().unwrap_or_default();
                    for row in app.store.rows(&run.id).await? {
                        candidates.extend(Candidate::of_response(&run.id, model, row, matrices_only));
                    }
                }
                Ok(candidates)
            }
        }
    }

    async fn item(&self, origin: Origin) -> anyhow::Result<Option<Item>> {
        match self {
            Self::Responses(app, _) => {
                let (_, graded) = app.store.graded_item(&origin.run, &origin.id).await?;
                Ok(response_item(origin, &graded.answered, &graded.verdict))
            }
            Self::Debates(analyses) => Ok(analysis_of(analyses, &origin).and_then(|analysis| analysis.item(origin))),
        }
    }

    /// An item whose answer is known. Each `attempt` builds another kind of mistake into it.
    async fn gold_item(&self, plan: &Plan, origin: Origin, attempt: u64) -> anyhow::Result<Option<Item>> {
        match self {
            Self::Responses(app, _) => {
                let (_, graded) = app.store.graded_item(&origin.run, &origin.id).await?;
                Ok(gold_item(origin, &graded, attempt, plan))
            }
            Self::Debates(analyses) => {
                Ok(analysis_of(analyses, &origin).and_then(|analysis| analysis.gold_item(origin, attempt, plan)))
            }
        }
    }

    /// The practice, qualification and gold items. They come from the end of `order`, which the sample reaches last.
    async fn known_answer_items(&self, plan: &Plan, order: &[Origin]) -> anyhow::Result<Vec<Item>> {
        let mut items: Vec<Item> = Vec::new();
        let mut attempts = (0..).zip(order.iter().rev().cycle());
        'roles: for role in plan.known_answer_roles() {
            for (attempt, origin) in attempts.by_ref().take(order.len().clamp(MIN_TRIES, MAX_TRIES)) {
                let Some(item) = self.gold_item(plan, origin.clone(), attempt).await? else { continue };
                let Some(item) = plan.fit_item(item, role) else { continue };
                if !items.iter().any(|earlier| earlier.gives_away(&item)) {
                    items.push(item);
                    continue 'roles;
                }
            }
            bail!(Refusal::Invalid(format!(
                "the plan needs {} practice, qualification and gold items, and only {} can be made: ask for fewer, \
                 sample from more runs, or keep a question that the machine can answer",
                plan.known_answer_roles().count(),
                items.len()
            )));
        }
        Ok(items)
    }
}

fn analysis_of<'a>(analyses: &'a [DebateSource], origin: &Origin) -> Option<&'a DebateSource> {
    analyses.iter().find(|analysis| analysis.run == origin.run)
}

pub async fn draft(app: &App, mut plan: Plan) -> anyhow::Result<Draft> {
    plan.runs.sort();
    plan.runs.dedup();
    let source = Source::open(app, &plan.runs).await?;
    let plan = source.complete(plan);
    plan.check().map_err(Refusal::invalid)?;
    let candidates = source.candidates(&plan).await?;
    let has_correct = candidates.iter().any(|candidate| candidate.is_correct);
    let order = plan.sample.stratified_order(candidates).map_err(Refusal::invalid)?;
    ensure!(!order.is_empty(), nothing_fits(&plan));
    let known = source.known_answer_items(&plan, &order).await?;

    let mut items = Vec::new();
    let mut too_long = 0;
    for origin in order {
        if items.len() >= plan.sample.items {
            break;
        }
        match source.item(origin).await?.and_then(|item| plan.fit_item(item, ItemRole::Task)) {
            None => too_long += 1,
            Some(item) if known.iter().any(|known| known.gives_away(&item)) => {}
            Some(item) => items.push(item),
        }
    }
    ensure!(!items.is_empty(), nothing_fits(&plan));

    let mut remarks = vec![describe_sample(&plan, &items)];
    if items.len() < plan.sample.items {
        remarks
            .push(format!("The runs have no more items to sample, apart from the {} with known answers.", known.len()));
    }
    if too_long > 0 {
        remarks.push(format!("Left out as too long to read: {}.", counted(too_long, "item")));
    }
    if plan.sample.correct_share > 0.0 && !has_correct {
        remarks.push("None of the responses that can be sampled was graded correct.".to_owned());
    }
    items.extend(known);
    let created = format!("{:.3}", jiff::Timestamp::now());
    let study = Study { id: short_id('s'), invitation: random_id(), created, plan, items };
    Ok(Draft { study, remarks })
}

fn nothing_fits(plan: &Plan) -> Refusal {
    let hint =
        if plan.sample.matrices_only == Some(true) { ", which takes only answers that are matrices" } else { "" };
    Refusal::Invalid(format!("the runs have no response or finished debate left that fits the sample{hint}"))
}

/// How many items have each outcome, and how much work they are.
fn describe_sample(plan: &Plan, items: &[Item]) -> String {
    let mut outcomes = BTreeMap::<&str, usize>::new();
    for item in items {
        *outcomes.entry(&item.origin.outcome).or_default() += 1;
    }
    let counts: Vec<String> = outcomes.into_iter().map(|(outcome, count)| format!("{outcome}: {count}")).collect();
    format!("{} ({}). {}", counted(items.len(), "item"), counts.join(", "), plan.workload_in_words(items.len()))
}
