mod diagnosing;
mod editing;
mod effects;
mod goals;
mod lessons;
pub mod links;
mod mailing;
mod moodle;
mod scenes;
mod teaching;

use graphmoot_core::graph::Edit;
use graphmoot_core::learn::Scene;
use graphmoot_core::modqa::{Encoding, GraphSpec, Problem, Question};

/// A triangle 0-1-2 with the tail 2-3-4.
fn kite(operations: &[Edit], question: Question) -> Problem {
    Problem {
        graph: GraphSpec::plain(5, vec![[0, 1], [0, 2], [1, 2], [2, 3], [3, 4]]),
        encoding: Encoding::AdjacencyMatrix,
        operations: operations.to_vec(),
        question,
        names: None,
    }
}

fn kite_scene(operations: &[Edit]) -> Scene {
    Scene::of(&kite(operations, Question::PrintGraph)).unwrap()
}
