//! The playground's state. What belongs to one problem is kept with it, so that it comes back with an undo.

use graphmoot_core::learn::{Key, ModelReply, Playground, Tab};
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
    /// A response that the user typed or pasted.
    pub typed: RwSignal<String>,
    /// Whose answers the prediction is compared with.
    pub source: RwSignal<Option<String>>,
    /// The shortest path's ends, while the panel "What did the edit change?" is open.
    pub path_ends: RwSignal<Option<[Key; 2]>>,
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
    pub fn new(playground: Playground) -> Self {
        let Playground { scene, tab, prompting, typed, prediction, shows_models, source, replies, path_ends } =
            playground;
        let replies = replies.into_iter().map(|reply| (reply, Origin::Linked)).collect();
        let attempts = RwSignal::new(vec![(scene.problem(), Attempt { prediction, shows_models, replies })]);
        let board = Board::of_own_graph(scene);
        Self {
            board,
            problem: Memo::new(move |_| board.playback.read().problem.clone()),
            tab: RwSignal::new(tab),
            prompting: RwSignal::new(prompting),
            typed: RwSignal::new(typed),
            source: RwSignal::new(source),
            path_ends: RwSignal::new(path_ends),
            attempts,
        }
    }

    /// What a link holds.
    pub fn to_playground(self) -> Playground {
        let Attempt { prediction, shows_models, replies } = self.attempt();
        Playground {
            scene: self.board.scene.get(),
            tab: self.tab.get(),
            prompting: self.prompting.get(),
            typed: self.typed.get(),
            prediction,
            shows_models,
            source: self.source.get(),
            path_ends: self.path_ends.get(),
            // Reasoning would make a link too long.
            replies: replies.into_iter().map(|(reply, _)| ModelReply { reasoning: String::new(), ..reply }).collect(),
        }
    }

    /// The attempt at the problem on the board.
    pub fn attempt(self) -> Attempt {
        let attempts = self.attempts.read();
        let problem = self.problem.read();
        let found = attempts.iter().find(|(attempted, _)| *attempted == *problem);
        found.map(|(_, attempt)| attempt.clone()).unwrap_or_default()
    }

    pub fn update_attempt(self, problem: &Problem, change: impl FnOnce(&mut Attempt)) {
        let mut attempts = self.attempts.write();
        let index = attempts.iter().position(|(attempted, _)| attempted == problem).unwrap_or(attempts.len());
        if index == attempts.len() {
            attempts.push((problem.clone(), Attempt::default()));
        }
        change(&mut attempts[index].1);
    }

    pub fn reply(self, prompting: Prompting) -> Option<(ModelReply, Origin)> {
        self.attempt().replies.into_iter().find(|(reply, _)| reply.prompting == prompting)
    }

    pub fn remove_reply(self, problem: &Problem, prompting: Prompting) {
        self.update_attempt(problem, |attempt| attempt.replies.retain(|(reply, _)| reply.prompting != prompting));
    }

    pub fn set_live_reply(self, problem: &Problem, reply: ModelReply) {
        self.remove_reply(problem, reply.prompting);
        self.update_attempt(problem, |attempt| attempt.replies.push((reply, Origin::Live)));
    }
}
