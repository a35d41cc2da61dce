//! A panel that labels a graph without labels, and what its answers teach, on simulated agents.

use graphmoot_core::chat::{FinishReason, Reply};
use graphmoot_core::dataset::{Answer, AnswerKey, CaseId, Dataset, Node, Split};
use graphmoot_core::gmagent::{
    Agent, AnalysisState, DecidedBy, Event, Evidence, GnnKind, Options, Preset, Report, Settings, Speaker, Step,
    TrainedAgent, VoteBreakdown, WhatIf, WhatIfScores,
};
use graphmoot_core::random::{Purpose, Stream};
use graphmoot_core::stats::Metric;

const CLASSES: [&str; 10] = ["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen", "owl", "pig"];
const NODES: usize = 300;

fn truth(case: CaseId) -> usize {
    case.index() % CLASSES.len()
}

/// Every node is a test node, so the agents have no label.
fn graph() -> Dataset {
    let node = |id: usize| Node {
        id: id.to_string(),
        text: "an animal".to_owned(),
        labels: vec![CLASSES[id % CLASSES.len()].to_owned()],
        split: Some(Split::Test),
    };
    let listed_classes = CLASSES.map(str::to_owned).to_vec();
    Dataset { nodes: (0..NODES).map(node).collect(), listed_classes, ..Dataset::default() }
}

/// The true class has a lead of `signal` over noise that is even from 0 to 1.
fn agent(signal: f64) -> TrainedAgent {
    let mut stream = Stream::new(0, Purpose::Sample, [9, 9]);
    let row = |node: usize| {
        let odds = |class| (3.0 * (signal * f64::from(class == node % CLASSES.len()) + stream.unit())).exp();
        let odds: Vec<f64> = (0..CLASSES.len()).map(odds).collect();
        odds.iter().map(|own| (own / odds.iter().sum::<f64>()) as f32).collect()
    };
    let probabilities = (0..NODES).map(row).collect();
    TrainedAgent {
        agent: Agent::plain(GnnKind::Gcn).into(),
        probabilities,
        attention: Vec::new(),
        record: Default::default(),
    }
}

struct Analysis {
    dataset: Dataset,
    settings: Settings,
    state: AnalysisState,
}

impl Analysis {
    fn new(dataset: Dataset, options: &Options, first_event: Option<Event>) -> Self {
        let settings = options.settings(&dataset).unwrap();
        let supervision = settings.supervision(&dataset).unwrap();
        let mut state = AnalysisState::default();
        let posed = Event::Posed { question: supervision.question.clone() };
        for event in first_event.into_iter().chain([posed, Event::Trained { agent: agent(0.6) }]) {
            state.apply(event);
        }
        if supervision.question.has_no_labels() {
            state.apply(state.route_without_labels(&settings, &[]));
        } else {
            state.apply(state.route(&settings, &supervision.validation));
        }
        Self { dataset, settings, state }
    }

    fn without_labels() -> Self {
        Self::new(graph(), &Options::default(), None)
    }

    /// Holds the debates, in which `answer` gives each expert's class, and then teaches an agent that is always right.
    fn with_panel(mut self, answer: impl Fn(CaseId, usize) -> usize) -> Self {
        for case in self.state.agenda(&self.settings) {
            if !self.state.debates.contains_key(&case) {
                self.debate(case, &answer);
            }
        }
        if let Some(screened) = self.state.next_screening(&self.settings) {
            self.state.apply(screened);
        }
        if let Some(teaching) = self.state.next_teaching() {
            self.state.apply(teaching);
            self.state.apply(Event::Retrained { agent: agent(2.0) });
        }
        self
    }

    fn debate(&mut self, case: CaseId, answer: impl Fn(CaseId, usize) -> usize) {
        self.state.apply(Event::Opened { case, evidence: Evidence::default() });
        loop {
            let (round, requests) = match self.state.case(case, &self.settings).next_step(&self.state.debates[&case]) {
                Step::Ask { round, requests } => (round, requests),
                Step::Close(decision) => return self.state.apply(Event::Decided { case, decision, seconds: 1.0 }),
            };
            for (speaker, request) in requests {
                let text = match speaker {
                    Speaker::Expert(expert) => format!("Answer: {}", CLASSES[answer(case, expert) % CLASSES.len()]),
                    Speaker::Summary => String::new(),
                };
                let reading = self.state.case(case, &self.settings).read(speaker, &text);
                let reply = Reply::of(text, FinishReason::Stop);
                self.state.apply(Event::Asked { case, round, speaker, request });
                self.state.apply(Event::Replied { case, round, speaker, reply, reading });
            }
        }
    }

    fn key(&self) -> AnswerKey {
        AnswerKey::of(&self.dataset, &self.state.question)
    }

    fn report(&self) -> Report {
        Report::of(&self.state, &self.dataset, &self.key(), &self.settings, None)
    }
}

#[test]
fn the_debates_and_the_teaching_each_answer_for_their_own_part_of_the_gain() {
    let analysis = Analysis::without_labels().with_panel(|case, _| truth(case));
    let report = analysis.report();
    let teaching = report.teaching.as_ref().unwrap();
    assert_eq!((report.debated, report.model_labelled.len(), teaching.labels), (30, 30, 30));
    assert!(!report.fixed.is_empty() && teaching.fixed > 0, "{teaching:?}");
    assert_eq!((teaching.changed, teaching.broken), (teaching.fixed, 0));
    let [first, last] = ["gnn_vote", "final"].map(|method| report.scores[method][&Metric::MicroF1]);
    assert_eq!(last, 1.0);
    assert!((first + report.effect.gain.unwrap().value + teaching.gain.unwrap().value - last).abs() < 1e-9);

    let unchanged = WhatIfScores::of(&analysis.state, &WhatIf::default(), &analysis.settings, &analysis.key());
    assert_eq!((&unchanged.scores, unchanged.fixed), (&report.scores["final"], report.fixed.len()));
}

#[test]
fn only_an_answer_that_three_in_four_experts_give_is_a_model_label() {
    let dissenters = |case: CaseId| 1 + case.index() % 2;
    let analysis =
        Analysis::without_labels().with_panel(|case, expert| truth(case) + usize::from(expert < dissenters(case)));
    let Analysis { state, settings, .. } = &analysis;
    assert_eq!(state.debates.len(), 30);
    for &case in state.debates.keys() {
        let prediction = state.prediction(case);
        let vote = VoteBreakdown::of(state, case, settings, &WhatIf::default(), None).unwrap();
        assert_eq!(vote.opinion, prediction.opinion);
        assert_eq!(prediction.decided_by == DecidedBy::Panel, dissenters(case) == 1);
        let teaches = state.taught.as_ref().unwrap().labels.contains(&(case, Answer::of([truth(case)])));
        assert_eq!(teaches, dissenters(case) == 1);
    }
}

#[test]
fn experts_who_agree_on_nonsense_change_nothing_unless_the_user_trusts_them() {
    let guess = |seed: u64| move |case: CaseId, _| Stream::new(seed, Purpose::Sample, [case.0.into(), 0]).below(10);
    let passes = |seed: &u64| Analysis::without_labels().with_panel(guess(*seed)).state.screening.unwrap().passed;
    assert!((0..50).filter(passes).count() <= 1);

    let report = Analysis::without_labels().with_panel(|_, _| 0).report();
    assert_eq!(report.scores["final"], report.scores["gnn_vote"]);
    assert!(report.teaching.is_none() && report.model_labelled.is_empty());
    assert!(report.headline()[0].contains("little better than chance"), "{:?}", report.headline());

    let trusting = Analysis::new(graph(), &Options { trial: Some(0), ..Options::default() }, None);
    assert_eq!(trusting.with_panel(|_, _| 0).report().model_labelled.len(), 30);
}

#[test]
fn the_agents_are_taught_again_only_after_further_answers() {
    let mut analysis = Analysis::without_labels().with_panel(|case, _| truth(case));
    assert_eq!(analysis.state.next_teaching(), None);
    analysis.settings.max_conflicts = Some(40);
    assert_eq!(analysis.with_panel(|case, _| truth(case)).state.taught.unwrap().labels.len(), 40);
}

#[test]
fn the_papers_panel_and_that_of_an_earlier_release_teach_nothing() {
    let mut dataset = graph();
    dataset.nodes.iter_mut().for_each(|node| node.split = None);
    let unchecked = |preset| Options { preset: Some(preset), trial: Some(0), ..Options::default() };
    let taught = |analysis: Analysis| analysis.with_panel(|case, _| truth(case)).state.taught.is_some();
    assert!(taught(Analysis::new(dataset.clone(), &unchecked(Preset::Default), None)));
    assert!(Analysis::new(dataset.clone(), &unchecked(Preset::Paper), None).state.routing.is_none());

    let mut earlier = Analysis::new(dataset, &unchecked(Preset::Default), None);
    let mut stored = serde_json::to_value(&earlier.state.routing).unwrap();
    stored.as_object_mut().unwrap().remove("teaches");
    earlier.state.routing = serde_json::from_value(stored).unwrap();
    assert!(!taught(earlier));
}

#[test]
fn the_next_analysis_inherits_the_model_labels_of_the_nodes_that_the_user_has_not_labelled() {
    let first = Analysis::without_labels().with_panel(|case, _| truth(case));
    let mut answered = first.state.debates.keys().copied();
    let corrected = answered.next().unwrap();
    let mut dataset = graph();
    dataset.nodes[corrected.index()].split = None;
    let options = Options { max_conflicts: Some(0), ..Options::default() };
    let next = Analysis::new(dataset, &options, first.state.handover()).with_panel(|_, _| 0);

    assert!(!next.state.is_model_labelled(corrected));
    for case in answered {
        assert_eq!(next.state.prediction(case), first.state.prediction(case));
        assert!(!next.state.cases_in_doubt(&next.settings).contains(&case));
    }
    let report = next.report();
    assert_eq!(report.teaching.map(|teaching| (teaching.labels, teaching.inherited)), Some((29, 29)));
    assert_eq!(report.splits["train"], 1);
}
