//! All that the editor shows of a scene, from one pass over its timeline.

use super::change::Key;
use super::frame::Frame;
use super::scene::Scene;
use crate::modqa::Problem;

#[derive(Clone, Debug, PartialEq)]
pub struct Playback {
    /// At the step shown.
    pub frame: Frame,
    /// As [`Scene::titles`].
    pub titles: Vec<String>,
    /// As [`Scene::problem`].
    pub problem: Problem,
    /// The key and the label of each node that is left after the last change, and so can be asked about.
    pub last_nodes: Vec<(Key, String)>,
    /// The nodes that the question is really about.
    pub asked: [Key; 2],
}

impl Scene {
    pub fn play(&self) -> Playback {
        let mut replay = self.replay(0);
        let mut titles = Vec::new();
        let (earlier, later) = self.changes.split_at(self.step.saturating_sub(1).min(self.changes.len()));
        for &change in earlier {
            titles.push(replay.title(change));
            let _ = replay.apply(change);
        }
        let frame = self.frame_after(&replay, self.step);
        for &change in later {
            titles.push(replay.title(change));
            let _ = replay.apply(change);
        }
        let key = |number| replay.key(number).unwrap_or(0);
        Playback {
            frame,
            titles,
            problem: self.problem_ending_in(&replay),
            last_nodes: replay.state.numbers().into_iter().map(|number| (key(number), replay.label(number))).collect(),
            asked: self.asked_in(&replay).map(key),
        }
    }
}
