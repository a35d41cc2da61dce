//! A case's surroundings, laid out in rings: its own nodes, their neighbours, and the further steps of its walks.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use super::AnalysisState;
use crate::dataset::{CaseId, Dataset, Split, Target};
use crate::graph::NodeId;

/// Where no expert was shown any.
const MAX_NEIGHBOURS: usize = 16;
const FIRST_RING: f32 = 0.22;
const RING_GAP: f32 = 0.08;
const LAST_RING: f32 = 0.46;
/// A little over the width of a node as it is drawn.
const NODE_SPACING: f32 = 0.056;
/// The places on a ring that are tried for a step of a walk.
const PLACES_ON_A_RING: u8 = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct EgoNode {
    pub node: NodeId,
    /// In the unit square.
    pub point: [f32; 2],
    /// 0 for the case's own nodes, and 1 for their neighbours.
    pub ring: usize,
    /// Only a training node's is known to the experts.
    pub known_label: Option<String>,
    /// For each of the case's nodes: the share of its attention that GAT gives to this one.
    pub attention: Vec<Option<f32>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ego {
    pub nodes: Vec<EgoNode>,
    /// These hold positions in `nodes`.
    pub spokes: Vec<[usize; 2]>,
    pub walks: Vec<Vec<usize>>,
    pub neighbours_left_out: usize,
}

impl Ego {
    /// With the very neighbours and walks that the experts were shown, if they were.
    pub fn of(state: &AnalysisState, dataset: &Dataset, case: CaseId) -> Self {
        let question = &state.question;
        let own = state.question.nodes(case);
        let shares =
            state.gnns.agents.iter().map(|trained| trained.attention.as_slice()).find(|shares| !shares.is_empty());
        // By one of the case's nodes and its neighbour.
        let mut arcs: BTreeMap<(NodeId, NodeId), Option<f32>> = BTreeMap::new();
        for (position, edge) in question.visible_edges(dataset).enumerate() {
            let ends = dataset.edges[edge];
            for side in (0..2).filter(|&side| own.contains(&ends[side])) {
                arcs.insert((ends[side], ends[1 - side]), shares.and_then(|shares| Some(shares.get(position)?[side])));
            }
        }
        let mut neighbours: Vec<NodeId> = arcs.keys().map(|&(_, neighbour)| neighbour).collect();
        neighbours.sort_unstable();
        neighbours.dedup();
        let evidence = state.debates.get(&case).map(|debate| &debate.evidence);
        let shown =
            evidence.map_or(&neighbours[..neighbours.len().min(MAX_NEIGHBOURS)], |evidence| &evidence.neighbours);
        let walks = evidence.map_or(&[][..], |evidence| &evidence.walks);

        let mut inner: Vec<NodeId> = Vec::new();
        for &node in shown.iter().chain(walks.iter().filter_map(|walk| walk.get(1))) {
            inner.extend((!inner.contains(&node) && !own.contains(&node)).then_some(node));
        }
        let touches = |side: usize, node: NodeId| own.get(side).is_some_and(|&end| arcs.contains_key(&(end, node)));
        // A's neighbours lie to its side, and B's to the other.
        inner.sort_by_key(|&node| [0, 1].map(|side| touches(side, node) == (side == 1)));
        let mut places: Vec<(NodeId, usize, f32)> =
            own.iter().zip([0.5, 0.0]).map(|(&node, turn)| (node, 0, turn)).collect();
        places.extend(
            inner.iter().zip(0..).map(|(&node, rank)| (node, 1, 0.25 + (rank as f32 + 0.5) / inner.len() as f32)),
        );
        let mut place_of = |node: NodeId, from: Option<usize>, swerve: f32| {
            places.iter().position(|(placed, ..)| *placed == node).unwrap_or_else(|| {
                let (_, ring, turn) = places[from.unwrap_or(0)];
                let turn = free_turn(ring + 1, turn + swerve, &places, own.len());
                places.push((node, ring + 1, turn));
                places.len() - 1
            })
        };
        let walked = |(walk, swerve): (&Vec<NodeId>, f32)| {
            walk.iter().scan(None, |from, &node| Some(*from.insert(place_of(node, *from, swerve)))).collect()
        };
        let walks = walks.iter().zip([0.02, 0.055, -0.025].into_iter().cycle()).map(walked).collect();

        let ego_node = |&(node, ring, turn): &(NodeId, usize, f32)| {
            let is_known = ring > 0 && question.target != Target::Link && state.split(CaseId(node.0)) == Split::Train;
            let to_itself = || {
                shares.map(|_| {
                    1.0 - arcs.iter().filter(|((end, _), _)| *end == node).filter_map(|(_, share)| *share).sum::<f32>()
                })
            };
            let attention = |&end: &NodeId| if end == node { to_itself() } else { *arcs.get(&(end, node))? };
            EgoNode {
                point: point_at(ring, turn, own.len()),
                known_label: dataset.nodes.get(node.index()).filter(|_| is_known).map(|node| node.labels.join(", ")),
                attention: own.iter().map(attention).collect(),
                node,
                ring,
            }
        };
        let spokes = (0..own.len()).flat_map(|side| (own.len()..places.len()).map(move |other| [side, other]));
        Self {
            spokes: spokes.filter(|&[side, other]| touches(side, places[other].0)).collect(),
            nodes: places.iter().map(ego_node).collect(),
            neighbours_left_out: neighbours
                .iter()
                .filter(|node| places.iter().all(|(placed, ..)| placed != *node))
                .count(),
            walks,
        }
    }
}

/// `turn` is the angle, as a share of the circle.
fn point_at(ring: usize, turn: f32, own_count: usize) -> [f32; 2] {
    let radius = match ring {
        0 => 0.07 * (own_count - 1) as f32,
        _ => (FIRST_RING + RING_GAP * (ring - 1) as f32).min(LAST_RING),
    };
    [(TAU * turn).cos(), (TAU * turn).sin()].map(|unit| 0.5 + radius * unit)
}

/// The angle nearest to `wanted` at which a node on this ring hides no other.
fn free_turn(ring: usize, wanted: f32, places: &[(NodeId, usize, f32)], own_count: usize) -> f32 {
    let taken: Vec<[f32; 2]> = places.iter().map(|&(_, ring, turn)| point_at(ring, turn, own_count)).collect();
    let is_free = |turn: &f32| {
        let [x, y] = point_at(ring, *turn, own_count);
        taken.iter().all(|[other_x, other_y]| (x - other_x).hypot(y - other_y) >= NODE_SPACING)
    };
    let offsets = (0..=PLACES_ON_A_RING / 2).map(|step| f32::from(step) / f32::from(PLACES_ON_A_RING));
    offsets.flat_map(|offset| [wanted + offset, wanted - offset]).find(is_free).unwrap_or(wanted)
}
