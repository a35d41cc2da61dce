//! The stage and its tour, on the recorded run and on scripted debates.

use graphmoot_core::api::replay::RunHeader;
use graphmoot_core::dataset::{AnswerKey, CaseId, Dataset};
use graphmoot_core::gmagent::{
    AnalysisState, Change, Neighbourhood, Preset, Settings, Speaker, Stage, StageStep, Standing, Tour, VoteBreakdown,
    VoteRule, WhatIf, WhatIfScores,
};

use crate::gmagent::{TARGET, dataset, debate_on, settings_of};
use crate::replay::{read_whole, run_with_a_gat, sample};

struct Analysis {
    state: AnalysisState,
    settings: Settings,
    dataset: Dataset,
    what_if: WhatIf,
}

impl Analysis {
    fn read(text: &str) -> Self {
        let (RunHeader { spec, view, .. }, state) = read_whole(text);
        Self { state, settings: spec.settings, dataset: view.dataset, what_if: WhatIf::default() }
    }

    fn scripted(dataset: Dataset, settings: Settings, rounds: &[&str]) -> Self {
        let (state, _) = debate_on(&dataset, settings.clone(), rounds, "");
        Self { state, settings, dataset, what_if: WhatIf::default() }
    }

    fn key(&self) -> AnswerKey {
        AnswerKey::of(&self.dataset, &self.state.question)
    }

    fn case(&self, id: &str) -> CaseId {
        CaseId(self.dataset.nodes.iter().position(|node| node.id == id).unwrap() as u32)
    }

    fn stage(&self, case: CaseId) -> Stage<'_> {
        let Self { state, settings, what_if, .. } = self;
        Stage { state, settings, case, what_if, check: state.check.as_ref() }
    }

    /// Each row's answer, with a star if it leads, and the experts who back it.
    fn rows(&self, standing: &Standing) -> Vec<String> {
        let rows = standing.rows.iter();
        let star = |leads| if leads { "*" } else { "" };
        rows.map(|row| format!("{}{} {:?}", self.state.question.words(&row.answer), star(row.leads), row.experts))
            .collect()
    }
}

fn turn(round: usize, expert: usize) -> StageStep {
    StageStep::Turn { round, speaker: Speaker::Expert(expert) }
}

#[test]
fn the_tour_takes_the_fullest_debate_of_each_kind_and_counts_the_others() {
    let analysis = Analysis::read(&sample());
    let tour = Tour::of(&analysis.state, &analysis.key());
    let cases = ["ed", "gajim-triggers", "pd-deken"].map(|id| analysis.case(id));
    assert_eq!(tour.cases(), cases);
    let totals: Vec<[usize; 2]> = tour.stops.iter().map(|stop| [stop.count, stop.out_of]).collect();
    assert_eq!(totals, [[21, 60], [4, 60], [15, 60]]);
    assert_eq!([tour.after(cases[0]), tour.after(cases[2])], [Some(cases[1]), None]);
    assert_eq!([tour.before(cases[0]), tour.before(cases[2])], [None, Some(cases[1])]);
    assert_eq!(tour.after(analysis.case("gajim-pgp")), None);

    let without_labels = Tour::of(&analysis.state, &AnswerKey::default());
    assert_eq!(without_labels.cases(), [cases[2]]);
    assert_eq!(without_labels.stops[0].out_of, 0);
}

#[test]
fn the_last_vote_on_the_stage_is_the_analysis_s_own() {
    let analysis = Analysis::read(&sample());
    let key = analysis.key();
    let mut checked = 0;
    for (&case, debate) in &analysis.state.debates {
        let stage = analysis.stage(case);
        let standing = stage.standing(StageStep::Verdict);
        let leader = standing.rows.iter().find(|row| row.leads).unwrap();
        let outcome = stage.outcome(&key).unwrap();
        assert_eq!(outcome.verdict, leader.answer);
        assert_eq!(outcome.change, Change::of_case(&analysis.state, &key, case));
        if analysis.state.trial_answer(case).is_some() {
            let decision = debate.decision.as_ref().unwrap();
            assert_eq!(leader.answer, decision.answer);
            assert!((leader.share.unwrap() - decision.confidence).abs() < 1e-12);
        } else {
            let prediction = analysis.state.prediction(case).opinion;
            assert_eq!((&leader.answer, leader.share), (&prediction.answer, Some(prediction.confidence)));
            checked += 1;
        }
    }
    assert_eq!(checked, 60);
}

#[test]
fn a_what_if_gives_the_stage_the_verdicts_that_it_gives_the_scores() {
    let analysis = Analysis::read(&sample());
    let key = analysis.key();
    let what_ifs = [
        WhatIf { dropped: [1].into(), ..WhatIf::default() },
        WhatIf { dropped: [0, 1, 2, 3].into(), ..WhatIf::default() },
        WhatIf { rule: Some(VoteRule::Plurality), ..WhatIf::default() },
    ];
    for what_if in &what_ifs {
        let scores = WhatIfScores::of(&analysis.state, what_if, &analysis.settings, &key);
        let stage = |case| Stage { what_if, check: scores.check.as_ref(), ..analysis.stage(case) };
        let is_fixed = |case: &&CaseId| stage(**case).outcome(&key).unwrap().change == Some(Change::Fixed);
        assert_eq!(analysis.state.debates.keys().filter(is_fixed).count(), scores.fixed);
        assert_ne!(scores.fixed, 21);
        let standing = stage(analysis.case("ed")).standing(StageStep::Verdict);
        assert!(standing.rows.iter().flat_map(|row| &row.experts).all(|expert| !what_if.dropped.contains(expert)));
    }
}

#[test]
fn a_step_shows_nothing_that_is_said_later_and_the_vote_moves_when_a_round_is_scored() {
    let analysis = Analysis::read(&sample());
    let stage = analysis.stage(analysis.case("ed"));
    let rows = |step| analysis.rows(&stage.standing(step));
    assert_eq!(stage.steps().len(), 12);
    assert_eq!(rows(StageStep::Opening), ["net* []"]);
    assert_eq!(rows(turn(0, 1)), ["net* [1]", "editors [0]"]);
    assert_eq!(rows(StageStep::Verdict), ["net []", "editors* [0, 1, 2, 3]"]);
    let counted_rounds: Vec<Option<usize>> = stage.steps().into_iter().map(|step| stage.standing(step).round).collect();
    assert_eq!(counted_rounds, [&[None; 5][..], &[Some(0); 5], &[Some(1); 2]].concat());

    let one_hop = |step| stage.seats(step).swap_remove(1);
    assert_eq!((one_hop(turn(0, 3)).confidence, one_hop(turn(1, 0)).confidence), (None, Some(1)));
    assert_eq!(one_hop(turn(1, 0)).changed_from, None);
    assert_eq!(one_hop(turn(1, 1)).changed_from, one_hop(turn(0, 1)).answer);

    let together: f64 = stage.seats(StageStep::Verdict).iter().filter_map(|seat| seat.multiplier).product();
    let factor = analysis.state.checked_vote(stage.case).unwrap()[0].factor;
    assert!((together - factor).abs() < 1e-9, "{together} {factor}");
}

#[test]
fn only_the_evidence_in_a_prompt_lights_up() {
    let analysis = Analysis::read(&sample());
    let stage = analysis.stage(analysis.case("ed"));
    let held = |stage: Stage, round, speaker| {
        let contents = stage.prompt_contents(round, speaker).unwrap();
        (contents.has_text, contents.has_neighbours, contents.has_walks, contents.quoted_experts.len())
    };
    assert_eq!(held(stage, 0, Speaker::Expert(0)), (true, false, false, 0));
    assert_eq!(held(stage, 0, Speaker::Expert(1)), (true, true, false, 0));
    assert_eq!(held(stage, 0, Speaker::Expert(2)), (true, false, true, 0));
    assert_eq!(held(stage, 1, Speaker::Expert(1)), (true, false, false, 4));

    let paper = Analysis::scripted(dataset(6), settings_of(Preset::Paper), &["cccc"; 4]);
    assert_eq!(held(paper.stage(TARGET), 1, Speaker::Expert(3)), (true, true, true, 4));
    assert_eq!(held(paper.stage(TARGET), 0, Speaker::Summary), (false, false, false, 4));
}

#[test]
fn ballots_count_the_gnns_and_leave_out_an_expert_who_abstains() {
    let analysis = Analysis::scripted(dataset(6), settings_of(Preset::Default), &["cc?c"]);
    let stage = analysis.stage(TARGET);
    let standing = stage.standing(StageStep::Verdict);
    assert_eq!(analysis.rows(&standing), ["birds []", "cats* [0, 1, 3]"]);
    assert_eq!(standing.rows[1].gnn_ballots, 1);
    assert_eq!(standing.rows[1].arithmetic, "4 of 5 votes × 14 confidence points = 11.20");
    assert!(stage.seats(StageStep::Verdict)[2].abstains);
    let table = VoteBreakdown::of(&analysis.state, TARGET, &analysis.settings, &analysis.what_if, None).unwrap().table;
    assert_eq!(table[1][1], "GAT (5), Text Expert (3), One-hop Expert (3), Audience Expert (3)");

    let silent = Analysis::scripted(dataset(6), settings_of(Preset::Default), &["????"]);
    assert_eq!(silent.rows(&silent.stage(TARGET).standing(StageStep::Verdict)), ["birds* []", "cats []"]);
    assert_eq!(silent.stage(TARGET).outcome(&silent.key()).unwrap().change, Some(Change::StillWrong));
    assert_eq!(silent.stage(CaseId(4)).steps(), [StageStep::Opening]);
}

#[test]
fn several_labels_get_a_row_each() {
    let mut data = dataset(6);
    data.nodes[1].labels.push("cats".into());
    let analysis = Analysis::scripted(data, Settings { max_reflections: 0, ..settings_of(Preset::Paper) }, &["&&&&"]);
    let standing = analysis.stage(TARGET).standing(StageStep::Verdict);
    assert_eq!(analysis.rows(&standing), ["birds []", "cats* [0, 1, 2, 3]", "dogs* [0, 1, 2, 3]"]);
    assert_eq!(standing.rest, None);
}

#[test]
fn no_name_in_a_neighbourhood_covers_another_or_leaves_the_drawing() {
    for analysis in [Analysis::read(&sample()), Analysis::read(&run_with_a_gat())] {
        for &case in analysis.state.debates.keys() {
            let nodes = Neighbourhood::of(&analysis.state, &analysis.dataset, case).nodes;
            for (index, node) in nodes.iter().enumerate() {
                let is_inside = |axis: usize| {
                    let from_middle = (node.centre[axis] - Neighbourhood::SIZE[axis] / 2.0).abs();
                    2.0 * from_middle + node.size[axis] <= Neighbourhood::SIZE[axis] + 0.01
                };
                assert!(is_inside(0) && is_inside(1), "{case:?}: {node:?}");
                for other in &nodes[..index] {
                    // A box has a margin of a few units around its name.
                    let is_apart = |axis: usize| {
                        2.0 * (node.centre[axis] - other.centre[axis]).abs() + 8.0 >= node.size[axis] + other.size[axis]
                    };
                    assert!(is_apart(0) || is_apart(1), "{case:?}: {node:?} and {other:?}");
                }
            }
        }
    }
}
