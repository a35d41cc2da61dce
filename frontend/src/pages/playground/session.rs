//! The playground's state. What belongs to one problem is kept with it, so that it comes back with an undo.

use graphmoot_core::learn::{ModelReply, Playground, Tab};
use graphmoot_core::modqa::{Problem, Prompting};
use leptos::prelude::*;

use crate::board::Board;
use crate::learner::Origin;

#[derive(Clone, Copy)]
pub struct Session {
    pub board: Board,
    pub problem: Memo<Problem>,
    pub tab: RwSignal<Tab>,
    pub prompting: RwSignal<Prompting>,
    pub typed: RwSignal<String>,
    pub source: RwSignal<Option<String>>,
    attempts: RwSignal<Vec<(Problem, Attempt)>>,
}

/// What the learner and live models have made of one problem.
#[derive(Clone, Default, PartialEq)]
pub struct Attempt {
    pub prediction: Option<String>,
    pub shows_models: bool,
    pub replies: Vec<(ModelReply, Origin)>,
}

impl Session {
    pub fn new(opened: Option<Playground>) -> Self {
        let Playground { scene, tab, prompting, typed, prediction, shows_models, source, replies } =
            opened.unwrap_or_default();
        let attempt = Attempt {
            prediction,
            shows_models,
            replies: replies.into_iter().map(|reply| (reply, Origin::Linked)).collect(),
        };
        let attempts = RwSignal::new(vec![(scene.problem(), attempt)]);
        let board = Board::new(scene, true);
        Self {
            board,
            problem: Memo::new(move |_| board.scene.read().problem()),
            tab: RwSignal::new(tab),
            prompting: RwSignal::new(prompting),
            typed: RwSignal::new(typed),
            source: RwSignal::new(source),
            attempts,
        }
    }

    pub fn state(self) -> Playground {
        let Attempt { prediction, shows_models, replies } = self.attempt();
        Playground {
            scene: self.board.scene.get(),
            tab: self.tab.get(),
            prompting: self.prompting.get(),
            typed: self.typed.get(),
            prediction,
            shows_models,
            source: self.source.get(),
            replies: replies.into_iter().map(|(reply, _)| reply).collect(),
        }
    }

    pub fn attempt(self) -> Attempt {
        let attempts = self.attempts.read();
        let problem = self.problem.read();
        attempts
            .iter()
            .find(|(attempted, _)| *attempted == *problem)
            .map(|(_, attempt)| attempt.clone())
            .unwrap_or_default()
    }

    pub fn change_attempt(self, problem: &Problem, change: impl FnOnce(&mut Attempt)) {
        let mut attempts = self.attempts.write();
        let index = attempts.iter().position(|(attempted, _)| attempted == problem).unwrap_or_else(|| {
            attempts.push((problem.clone(), Attempt::default()));
            attempts.len() - 1
        });
        change(&mut attempts[index].1);
    }

    pub fn reply(self, prompting: Prompting) -> Option<(ModelReply, Origin)> {
        self.attempt().replies.into_iter().find(|(reply, _)| reply.prompting == prompting)
    }

    pub fn set_reply(self, problem: &Problem, prompting: Prompting, reply: Option<ModelReply>) {
        self.change_attempt(problem, |attempt| {
            attempt.replies.retain(|(reply, _)| reply.prompting != prompting);
            attempt.replies.extend(reply.map(|reply| (reply, Origin::Live)));
        });
    }
}
