//! Which debate is on the stage, at which step, and how it moves on.

use std::time::Duration;

use graphmoot_core::dataset::{Answer, CaseId};
use graphmoot_core::gmagent::{Stage, StageStep, Tour, WhatIf, WhatIfScores};
use leptos::prelude::*;

use super::paging;
use crate::browser::{TaskSlot, next_frame, sleep};
use crate::pages::analysis::case::what_if_scores;
use crate::pages::analysis::explorer::Explorer;

/// The time to take in a step, apart from reading its words.
const GLANCE: Duration = Duration::from_millis(1500);
const TIME_PER_WORD: Duration = Duration::from_millis(180);
/// The opening and the verdict take as long as a reply of this many words.
const WORDS_WITHOUT_SPEAKER: usize = 20;

#[derive(Clone, PartialEq)]
pub struct Position {
    pub case: CaseId,
    /// The debate's steps so far. There is always one.
    pub steps: Vec<StageStep>,
    pub index: usize,
    /// Whether nothing more will be said in the current step.
    is_complete: bool,
}

impl Position {
    pub fn step(&self) -> StageStep {
        self.steps[self.index]
    }

    pub fn is_at_end(&self) -> bool {
        self.index + 1 == self.steps.len()
    }
}

#[derive(Clone, Copy)]
pub struct Player {
    pub explorer: Explorer,
    pub tour: Memo<Tour>,
    pub what_if: Memo<WhatIf>,
    pub what_if_scores: Memo<Option<WhatIfScores>>,
    pub position: Memo<Position>,
    pub is_playing: RwSignal<bool>,
    /// 100 is the normal speed.
    pub speed_percent: RwSignal<u32>,
    /// Whether the debate was joined while it went on. The player then goes on to the next one in progress.
    is_following: RwSignal<bool>,
}

fn position(explorer: Explorer, first_case: CaseId) -> Position {
    let (picked, step) = explorer.view_state.with(|view_state| (view_state.case, view_state.step));
    let state = explorer.state.read();
    let spec = explorer.spec.read_value();
    let case = picked.filter(|case| case.index() < state.question.splits.len()).unwrap_or(first_case);
    let stage = Stage { state: &state, settings: &spec.settings, case, what_if: &WhatIf::default(), check: None };
    let steps = stage.steps();
    // A debate that is going on is joined where it is.
    let being_written = || steps.iter().position(|&step| explorer.is_active.get() && !stage.is_complete(step));
    let index = match step {
        Some(step) => step.clamp(1, steps.len()) - 1,
        None => being_written().unwrap_or(0),
    };
    Position { case, index, is_complete: stage.is_complete(steps[index]), steps }
}

impl Player {
    /// `first_case` is played unless the address names another.
    pub fn new(explorer: Explorer, tour: Memo<Tour>, first_case: CaseId) -> Self {
        let what_if = explorer.select(|view_state| view_state.what_if.clone());
        let player = Self {
            explorer,
            tour,
            what_if,
            what_if_scores: what_if_scores(explorer, what_if),
            position: Memo::new(move |_| position(explorer, first_case)),
            is_playing: RwSignal::new(false),
            speed_percent: RwSignal::new(100),
            is_following: RwSignal::new(false),
        };
        player.play_when_address_has_no_step();
        player.keep_time();
        player
    }

    /// Derives something from the debate on the stage, and its current step.
    pub fn read<T>(self, derive: impl FnOnce(Stage, StageStep) -> T) -> T {
        let what_if = self.what_if.get();
        let scores = self.what_if_scores.get();
        let position = self.position.get();
        let state = self.explorer.state.read();
        let spec = self.explorer.spec.read_value();
        let check = scores.as_ref().map_or(&state.check, |scores| &scores.check).as_ref();
        let stage = Stage { state: &state, settings: &spec.settings, case: position.case, what_if: &what_if, check };
        derive(stage, position.step())
    }

    pub fn words(self, answer: &Answer) -> String {
        self.explorer.state.read_untracked().question.phrase(answer)
    }

    /// Goes to a step and stays there, as a presenter expects.
    pub fn pause_at(self, index: usize) {
        self.is_playing.set(false);
        self.show(self.position.get_untracked().case, index);
    }

    pub fn pause_at_end(self) {
        self.pause_at(self.position.get_untracked().steps.len() - 1);
    }

    /// Turns a page of a long reply, or else goes to the next step, or else to the tour's next debate.
    pub fn forward(self) {
        self.is_playing.set(false);
        if paging::turn_forward() {
            return;
        }
        let position = self.position.get_untracked();
        if !position.is_at_end() {
            self.show(position.case, position.index + 1);
        } else if let Some(next) = self.tour.get_untracked().after(position.case) {
            self.show(next, 0);
        }
    }

    pub fn back(self) {
        self.is_playing.set(false);
        if paging::turn_back() {
            return;
        }
        let position = self.position.get_untracked();
        if position.index > 0 {
            self.show(position.case, position.index - 1);
        } else if let Some(previous) = self.tour.get_untracked().before(position.case) {
            self.show(previous, 0);
            self.pause_at_end();
        }
    }

    /// At the verdict, playing starts the debate again.
    pub fn toggle_playing(self) {
        let position = self.position.get_untracked();
        let was_playing = self.is_playing.get_untracked();
        if !was_playing && position.step() == StageStep::Verdict {
            self.show(position.case, 0);
        }
        self.is_playing.set(!was_playing);
    }

    fn show(self, case: CaseId, index: usize) {
        self.explorer.view_state.update(|view_state| {
            view_state.case = Some(case);
            view_state.step = Some(index + 1);
        });
    }

    fn play_when_address_has_no_step(self) {
        Effect::new(move || {
            if self.explorer.view_state.read().step.is_some() {
                return;
            }
            let position = self.position.get_untracked();
            self.is_following.set(position.steps.last() != Some(&StageStep::Verdict));
            self.is_playing.set(true);
            self.show(position.case, position.index);
        });
    }

    fn keep_time(self) {
        let timer = TaskSlot::default();
        let next_live_case = Memo::new(move |_| {
            let is_wanted = self.is_following.get() && self.position.read().step() == StageStep::Verdict;
            is_wanted.then(|| self.explorer.debate_in_progress()).flatten()
        });
        Effect::new(move || {
            timer.cancel();
            let position = self.position.get();
            let next_live_case = next_live_case.get();
            let is_active = self.explorer.is_active.get();
            if !self.is_playing.get() {
                return;
            }
            let time = untrack(|| self.reading_time()) * 100 / self.speed_percent.get();
            let expects_more = is_active && (self.is_following.get() || position.step() != StageStep::Verdict);
            if !position.is_at_end() {
                if position.is_complete || !is_active {
                    timer.run(after_reading(time, move || self.show(position.case, position.index + 1)));
                }
            } else if !expects_more {
                self.is_playing.set(false);
            } else if let Some(case) = next_live_case {
                timer.run(after_reading(time, move || self.explorer.go_to_stage(case)));
            }
        });
    }

    fn reading_time(self) -> Duration {
        let word_count = self.read(|stage, step| {
            let StageStep::Turn { round, speaker } = step else { return WORDS_WITHOUT_SPEAKER };
            let attempt = stage.turn(round, speaker).and_then(|turn| turn.attempts.last());
            attempt.map_or(0, |attempt| attempt.spoken_text().split_whitespace().count())
        });
        GLANCE + TIME_PER_WORD * word_count as u32
    }
}

/// Shares `time` among the pages of the reply on show, and then calls `move_on`.
async fn after_reading(time: Duration, move_on: impl FnOnce()) {
    next_frame().await;
    loop {
        sleep(time.mul_f64(paging::visible_share())).await;
        if !paging::turn_forward() {
            return move_on();
        }
    }
}
