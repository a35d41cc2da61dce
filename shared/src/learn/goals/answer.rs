//! A student's answer to a goal: the edges that they add or remove, as text and as a scene to work on.

use super::goal::Goal;
use crate::learn::editing::{Change, Scene, SceneError};
use crate::modqa::Problem;
use crate::wording::listed;

/// The form that a hand-in holds: "0-1 2-3", in node numbers.
pub fn write_edges(edges: &[[u32; 2]]) -> String {
    edges.iter().map(|[u, v]| format!("{u}-{v}")).collect::<Vec<_>>().join(" ")
}

pub fn read_edges(answer: &str) -> Option<Vec<[u32; 2]>> {
    let read_edge = |word: &str| {
        let (u, v) = word.split_once('-')?;
        Some([u.parse().ok()?, v.parse().ok()?])
    };
    answer.split_whitespace().map(read_edge).collect()
}

impl Goal {
    /// "0–1 and 2–3", in the problem's labels.
    pub fn edges_text(problem: &Problem, edges: &[[u32; 2]]) -> String {
        let link = problem.kind().edge_sign();
        let texts: Vec<String> = edges.iter().map(|edge| edge.map(|end| problem.label(end)).join(link)).collect();
        listed(&texts)
    }

    /// The problem's graph with these edges added or removed.
    pub fn scene(self, problem: &Problem, edges: &[[u32; 2]]) -> Result<Scene, SceneError> {
        let change = if self.adds_edges() { Change::AddEdge } else { Change::RemoveEdge };
        let changes: Vec<Change> = edges.iter().map(|&[u, v]| change(u, v)).collect();
        let mut scene = Scene::of(problem)?;
        scene.insert(&changes)?;
        Ok(scene)
    }

    /// The edges that the scene has added or removed in the end. `None` if it has made any other kind of change.
    pub fn edges_in(self, scene: &Scene) -> Option<Vec<[u32; 2]>> {
        let mut edges: Vec<[u32; 2]> = Vec::new();
        for &change in &scene.changes {
            let (Change::AddEdge(u, v) | Change::RemoveEdge(u, v)) = change else { return None };
            if matches!(change, Change::AddEdge(..)) == self.adds_edges() {
                edges.push([u, v]);
            } else {
                let is_same = |edge: &[u32; 2]| *edge == [u, v] || (*edge == [v, u] && !scene.graph.directed);
                edges.remove(edges.iter().position(is_same)?);
            }
        }
        Some(edges)
    }
}
