//! From a plan to a study's items. Nothing is stored, so a draft can be previewed.

use std::collections::BTreeMap;

use graphmoot_core::api::{Draft, RunSpec};
use graphmoot_core::study::{Candidate, Debates, Item, Origin, Plan, ReadyScheme, Role, Study, plant, response_item};
use graphmoot_core::wording::counted;

use crate::context::App;
use crate::ids::random_id;
use crate::ids::short_id;
use crate::refusal::Refusal;
use crate::runs::analysis::Outcome;
use crate::runs::benchmark::results;

/// For each check: most tries fail only because that kind of mistake does not fit that problem.
const TRIES: usize = 30;

enum Source<'a> {
    Responses(&'a App),
    Debates(Vec<Debates>),
}

impl<'a> Source<'a> {
    /// Also completes the plan, and lists what can be sampled.
    async fn open(app: &'a App, plan: Plan) -> anyhow::Result<(Self, Plan, Vec<Candidate>)> {
        let mut debates = Vec::new();
        let mut benchmarks = Vec::new();
        for id in &plan.runs {
            let run = app.store.find_run(id).await?;
            if run.as_ref().is_some_and(|run| run.is_published) {
                return Err(Refusal::Conflict(format!(
                    "visitors may read the run {id}, so its workers would not be blind: withdraw it first"
                ))
                .into());
            }
            if let Some(RunSpec::Analysis(_)) = run.map(|run| run.spec) {
                let outcome = Outcome::of(app, id).await?;
                let key = outcome.key();
                let Outcome { spec, dataset, state, .. } = outcome;
                debates.push(Debates { run: id.clone(), spec, dataset, state, key });
            } else {
                benchmarks.push(results::benchmark_run(app, id).await?);
            }
        }
        if !debates.is_empty() && !benchmarks.is_empty() {
            return Err(Refusal::invalid("a study is of GraphModQA runs or of GMAgent runs, and not of both").into());
        } else if !debates.is_empty() {
            let mut plan = plan.completed(ReadyScheme::Debate);
            let candidates = debates.iter().flat_map(Debates::candidates).collect();
            Debates::offer_classes(&debates, &mut plan);
            return Ok((Self::Debates(debates), plan, candidates));
        }
        let plan = plan.completed(ReadyScheme::ErrorClasses);
        let mut candidates = Vec::new();
        for run in benchmarks {
            let model = run.spec.model().unwrap_or_default();
            let matrices_only = plan.sample.matrices_only == Some(true);
            let rows = app.store.rows(&run.id).await?.into_iter();
            candidates.extend(rows.filter_map(|row| Candidate::of_response(&run.id, model, row, matrices_only)));
        }
        Ok((Self::Responses(app), plan, candidates))
    }

    /// With a `planting` number, an item whose answer is known.
    async fn item(&self, plan: &Plan, origin: Origin, planting: Option<u64>) -> anyhow::Result<Option<Item>> {
        Ok(match self {
            Self::Responses(app) => {
                let (_, graded) = app.store.graded_item(&origin.run, &origin.id).await?;
                match planting {
                    Some(number) => plant(origin, &graded, number, plan),
                    None => response_item(origin, &graded.answered, &graded.verdict),
                }
            }
            Self::Debates(runs) => runs.iter().find(|own| own.run == origin.run).and_then(|run| match planting {
                Some(number) => run.plant(origin, number, plan),
                None => run.item(origin),
            }),
        })
    }

    /// From the end of the order, which the sample reaches last.
    async fn checks(&self, plan: &Plan, order: &[Origin]) -> anyhow::Result<Vec<Item>> {
        let mut checks = Vec::new();
        let mut supply = (0..).zip(order.iter().rev().cycle());
        for role in plan.checks() {
            let mut made = None;
            for (number, origin) in supply.by_ref().take(order.len().clamp(TRIES, 10 * TRIES)) {
                let item =
                    self.item(plan, origin.clone(), Some(number)).await?.and_then(|it| Study::admit(plan, it, role));
                made = item.filter(|new| !checks.iter().any(|old: &Item| old.gives_away(new)));
                if made.is_some() {
                    break;
                }
            }
            checks.push(made.ok_or_else(|| {
                Refusal::Invalid(format!(
                    "the plan needs {} practice, qualification and gold items, and only {} can be made: ask for fewer, \
                     sample from more runs, or keep a question that the machine can answer",
                    plan.checks().count(),
                    checks.len()
                ))
            })?);
        }
        Ok(checks)
    }
}

pub async fn draft(app: &App, mut plan: Plan) -> anyhow::Result<Draft> {
    plan.runs.sort();
    plan.runs.dedup();
    let (source, plan, candidates) = Source::open(app, plan).await?;
    plan.check().map_err(Refusal::invalid)?;
    let lacks_correct = plan.sample.correct_share > 0.0 && !candidates.iter().any(|candidate| candidate.is_correct);
    let order = plan.sample.order(candidates).map_err(Refusal::invalid)?;
    let nothing_fits = || {
        let hint =
            if plan.sample.matrices_only == Some(true) { ", which takes only answers that are matrices" } else { "" };
        Refusal::Invalid(format!("the runs have no response or finished debate left that fits the sample{hint}"))
    };
    order.first().ok_or_else(nothing_fits)?;
    let checks = source.checks(&plan, &order).await?;
    let mut items = Vec::new();
    let mut too_long = 0;
    for origin in order {
        if items.len() < plan.sample.items {
            let item = source.item(&plan, origin, None).await?.and_then(|it| Study::admit(&plan, it, Role::Task));
            too_long += usize::from(item.is_none());
            items.extend(item.filter(|task| !checks.iter().any(|check| check.gives_away(task))));
        }
    }
    items.first().ok_or_else(nothing_fits)?;
    let mut outcomes = BTreeMap::<_, usize>::new();
    items.iter().for_each(|item| *outcomes.entry(&item.origin.outcome).or_default() += 1);
    let shares: Vec<String> = outcomes.into_iter().map(|(outcome, count)| format!("{outcome}: {count}")).collect();
    let remarks = [
        Some(format!("{} ({}). {}", counted(items.len(), "item"), shares.join(", "), plan.demand(items.len()))),
        (items.len() < plan.sample.items)
            .then(|| format!("The runs have no more, beside the {} with known answers.", checks.len())),
        (too_long > 0).then(|| format!("Left out as too long to read: {}.", counted(too_long, "item"))),
        lacks_correct.then(|| "None of what can be sampled was graded correct.".to_owned()),
    ];
    items.extend(checks);
    let id = short_id('s');
    let created = format!("{:.3}", jiff::Timestamp::now());
    Ok(Draft {
        study: Study { id, invitation: random_id(), created, plan, items },
        remarks: remarks.into_iter().flatten().collect(),
    })
}
