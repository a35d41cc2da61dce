//! Routing, calibration and the checked vote, on simulated agents whose true reliability is known.

use graphmoot_core::chat::{FinishReason, Price, Reply, Usage};
use graphmoot_core::dataset::{Answer, AnswerKey, CaseId, Dataset, Node, Question, Split, Supervision, Target};
use graphmoot_core::gmagent::{
    Agent, AnalysisSpec, AnalysisState, CheckFailure, DebatePlan, DecidedBy, Event, Evidence, GnnKind, NotDebated,
    Options, Report, Settings, Speaker, Step, TrainedAgent,
};
use graphmoot_core::graph::NodeId;
use graphmoot_core::random::{Purpose, Stream};

const CLASSES: [&str; 4] = ["a", "b", "c", "d"];

struct Simulation {
    dataset: Dataset,
    settings: Settings,
    state: AnalysisState,
    stream: Stream,
}

impl Simulation {
    /// Two agents that are far too sure of themselves.
    fn new(seed: u64) -> Self {
        let node = |id: usize| Node { id: id.to_string(), labels: vec![CLASSES[id % 4].to_owned()], ..Node::default() };
        let dataset = Dataset { nodes: (0..3000).map(node).collect(), ..Dataset::default() };
        let settings = Options { seed, ..Options::default() }.settings(&dataset).unwrap();
        let supervision = Supervision::of(&dataset, settings.task, seed).unwrap();
        let mut state = AnalysisState::default();
        let mut stream = Stream::new(seed, Purpose::Sample, [9, 9]);
        state.apply(Event::Posed { question: supervision.question.clone() });
        let mut noise = || (0..12).map(|_| stream.unit()).sum::<f64>() - 6.0;
        let signals: Vec<[f64; 4]> =
            (0..3000).map(|id| [0, 1, 2, 3].map(|class| 2.4 * f64::from(class == id % 4) + noise())).collect();
        for kind in [GnnKind::Gcn, GnnKind::Gat] {
            let row = |signal: &[f64; 4]| {
                let odds = signal.map(|signal| (5.0 * (signal + 0.2 * noise())).exp());
                odds.map(|own| (own / odds.iter().sum::<f64>()) as f32).to_vec()
            };
            let probabilities = signals.iter().map(row).collect();
            state.apply(Event::Trained {
                agent: TrainedAgent {
                    agent: Agent::plain(kind).into(),
                    probabilities,
                    attention: Vec::new(),
                    record: Default::default(),
                },
            });
        }
        state.apply(state.route(&settings, &supervision.validation));
        Self { dataset, settings, state, stream }
    }

    /// Each expert knows the answer with its own probability, and otherwise guesses.
    fn debate(&mut self, case: CaseId, skills: [f64; 4]) {
        let answers =
            skills.map(|skill| if self.stream.unit() < skill { case.index() % 4 } else { self.stream.below(4) });
        let evidence = Evidence::default();
        self.state.apply(Event::Opened { case, evidence });
        loop {
            let (round, requests) = match self.state.case(case, &self.settings).next_step(&self.state.debates[&case]) {
                Step::Ask { round, requests } => (round, requests),
                Step::Close(decision) => return self.state.apply(Event::Decided { case, decision, seconds: 1.0 }),
            };
            for (speaker, request) in requests {
                let text = if let Speaker::Expert(expert) = speaker {
                    format!("Answer: {}", CLASSES[answers[expert]])
                } else {
                    String::new()
                };
                let reading = self.state.case(case, &self.settings).read(speaker, &text);
                let reply = Reply { usage: Some(Usage::of(90, 10)), ..Reply::of(text, FinishReason::Stop) };
                self.state.apply(Event::Asked { case, round, speaker, request });
                self.state.apply(Event::Replied { case, round, speaker, reply, reading });
            }
        }
    }

    fn with_panel(mut self, skills: [f64; 4]) -> Self {
        for case in self.state.trial() {
            if self.state.is_trial_out_of_time(&self.settings) {
                break;
            }
            self.debate(case, skills);
        }
        self.state.apply(Event::Checked { check: self.state.checked(4) });
        for case in self.state.agenda(&self.settings) {
            if self.state.is_out_of_time(&self.settings) {
                break;
            }
            self.debate(case, skills);
        }
        self
    }

    /// How many cases in doubt were left out for each reason.
    fn not_debated(&self) -> Vec<(NotDebated, usize)> {
        let spec = AnalysisSpec {
            dataset_id: String::new(),
            dataset_name: String::new(),
            model: Some("simulated".to_owned()),
            summary_model: None,
            tape_model: None,
            settings: self.settings.clone(),
            limits: Default::default(),
            columns: None,
            revision_of: None,
            update_of: None,
        };
        let by_reason = DebatePlan::of(&self.state, &spec).cases_by_reason();
        by_reason.into_iter().map(|(reason, cases)| (reason, cases.len())).collect()
    }

    fn report(&self) -> Report {
        let price = Price { input: 1000.0, output: 1000.0 };
        Report::of(
            &self.state,
            &self.dataset,
            &AnswerKey::of(&self.dataset, &self.state.question),
            &self.settings,
            Some(price),
        )
    }
}

#[test]
fn the_riskiest_cases_hold_most_errors_and_the_confidence_is_calibrated() {
    let mut simulation = Simulation::new(0);
    let state = &simulation.state;
    let report = simulation.report();
    let routed = state.routed(&simulation.settings);
    assert_eq!(routed.len(), 90);
    assert!(routed.is_sorted_by(|a, b| state.gnns.risk(*a) >= state.gnns.risk(*b)));
    assert_eq!(state.trial().len(), 40);
    assert!(state.trial().iter().all(|&case| state.split(case) == Split::Validation));
    let is_error = |case: &CaseId| state.gnns.vote(*case).answer.first() != case.index() % 4;
    let reached = routed.iter().copied().filter(is_error).count() as f64
        / state.question.open_cases().filter(is_error).count() as f64;
    assert!(reached > 0.5, "{reached}");
    assert_eq!(report.diagnostics.errors_reached[15], reached, "{reached}");

    simulation.state.gnns.calibration = None;
    let [calibrated, raw] = [report, simulation.report()].map(|report| report.diagnostics.calibration_error.unwrap());
    assert!(calibrated < 0.03, "{calibrated} {raw}");
    assert!(raw > 1.5 * calibrated, "{calibrated} {raw}");
}

#[test]
fn a_panel_that_guesses_seldom_passes_its_check_and_changes_next_to_nothing() {
    let reports: Vec<Report> = (0..100).map(|seed| Simulation::new(seed).with_panel([0.0; 4]).report()).collect();
    let failed: Vec<&Report> = reports.iter().filter(|report| !report.check.as_ref().unwrap().passed).collect();
    let drift = reports.iter().map(|report| report.effect.gain.unwrap().value).sum::<f64>() / 100.0;
    assert!(failed.len() >= 97, "{} {drift}", failed.len());
    assert!(drift.abs() < 0.001, "{} {drift}", failed.len());
    assert!(failed.iter().all(|report| report.debated == 5 && report.scores["final"] == report.scores["gnn_vote"]));
    assert!(failed[0].headline()[0].starts_with("The debate did not help"));
}

#[test]
fn the_one_expert_who_knows_outweighs_three_who_guess() {
    let simulation = Simulation::new(1).with_panel([0.0, 0.0, 0.95, 0.0]);
    let state = &simulation.state;
    let report = simulation.report();
    let trust = state.trust().unwrap();
    let vote = report.effect.vote_right;
    assert!([0, 1, 3].iter().all(|&guesser| trust[2] > 3.0 * trust[guesser]), "{trust:?}");
    let fixed = report.fixed.len();
    let broken = report.broken.len();
    assert!(2 * (fixed - broken) as u64 > vote.trials - vote.hits, "{:?}", report.effect);
    assert!(fixed > report.effect.fixed_unchecked, "{:?}", report.effect);
    assert!(state.trial().iter().all(|&case| state.prediction(case).decided_by != DecidedBy::Panel));

    assert_eq!(report.effect.gain.unwrap().value, (fixed - broken) as f64 / 600.0);
    let each = report.effect.cost_per_fixed.unwrap();
    assert!((each.money.unwrap() - 0.1 * report.llm_calls as f64 / fixed as f64).abs() < 1e-9);
    assert!(report.headline()[0].starts_with("The debate helped"));
    assert!(report.headline()[1].contains("for each node fixed"));
}

#[test]
fn a_case_that_the_experts_could_not_overturn_is_not_debated() {
    let mut simulation = Simulation::new(2).with_panel([0.9; 4]);
    simulation.settings.max_conflicts = Some(600);
    simulation.state.check.as_mut().unwrap().trust = vec![0.3; 4];
    let agenda = simulation.state.agenda(&simulation.settings);
    let skipped: Vec<CaseId> = simulation.state.question.open_cases().filter(|case| !agenda.contains(case)).collect();
    assert!(agenda.len() > 50, "{}", agenda.len());
    assert!(skipped.len() > 300, "{}", agenda.len());
    for case in skipped {
        simulation.debate(case, [1.0; 4]);
        assert_eq!(simulation.state.prediction(case).opinion.answer, simulation.state.gnns.vote(case).answer);
    }
}

/// Each simulated debate takes one second.
fn within_seconds(seconds: f64) -> Simulation {
    let mut simulation = Simulation::new(3);
    simulation.settings.max_minutes = Some(seconds / 60.0);
    simulation
}

#[test]
fn a_headline_and_each_case_that_was_not_debated_give_the_real_reason() {
    let short_trial = within_seconds(3.5).with_panel([0.9; 4]);
    let headline = short_trial.report().headline().join(" ");
    assert!(headline.starts_with("The GNN vote stands, because the trial was too short"), "{headline}");
    assert!(headline.contains("only 2 cases, because its half of the minutes ran out"), "{headline}");
    assert!(!headline.contains("failed"), "{headline}");
    assert_eq!(short_trial.not_debated(), [(NotDebated::ShortTrial, 85), (NotDebated::MinutesRanOut, 3)]);

    let out_of_time = within_seconds(79.5).with_panel([0.9; 4]);
    let headline = out_of_time.report().headline().join(" ");
    assert!(headline.contains("The minutes for debates ran out (--max-minutes), with 50 nodes to go."), "{headline}");
    assert_eq!(out_of_time.not_debated(), [(NotDebated::MinutesRanOut, 50)]);
    assert!(within_seconds(0.0).report().headline()[0].starts_with("Nothing was debated, because the minutes"));

    let mut guessing = Simulation::new(3).with_panel([0.0; 4]);
    let report = guessing.report();
    assert!(matches!(report.check_failure, Some(CheckFailure::NoGain { .. } | CheckFailure::WeakEvidence { .. })));
    guessing.settings.max_conflicts = Some(60);
    assert_eq!(guessing.not_debated(), [(NotDebated::CaseLimit, 30), (NotDebated::FailedCheck, 55)]);
}

#[test]
fn a_links_confidence_is_calibrated_like_a_nodes() {
    // The agents give every pair 60%, and 90% of the pairs are links.
    let pairs: Vec<[NodeId; 2]> = (1..=400).map(|node| [NodeId(0), NodeId(node)]).collect();
    let splits = [vec![Split::Validation; 399], vec![Split::Unlabelled]].concat();
    let classes = vec!["no".to_owned(), "yes".to_owned()];
    let mut state = AnalysisState::default();
    state.apply(Event::Posed {
        question: Question { target: Target::Link, classes, splits, pairs, ..Question::default() },
    });
    let agent = TrainedAgent {
        agent: Agent::plain(GnnKind::Gcn).into(),
        probabilities: vec![vec![0.4, 0.6]; 400],
        attention: Vec::new(),
        record: Default::default(),
    };
    state.apply(Event::Trained { agent });
    let validation: Vec<_> = (0..399).map(|case| (CaseId(case), Answer::for_link(case % 10 != 0))).collect();
    state.apply(state.route(&Options::default().settings(&Dataset::default()).unwrap(), &validation));
    let confidence = state.prediction(CaseId(399)).opinion.confidence;
    assert!((confidence - 0.9).abs() < 0.02, "{confidence}");
}
