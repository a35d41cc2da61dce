//! A case's ego graph, laid out in rings: its own nodes, their neighbours, and the further steps of its random walks.

use std::collections::{BTreeMap, BTreeSet};
use std::f32::consts::TAU;

use crate::dataset::{CaseId, Dataset, Split, Target};
use crate::gmagent::state::AnalysisState;
use crate::graph::NodeId;

/// How many neighbours are drawn for a case that was not debated.
const MAX_NEIGHBOURS: usize = 16;
const PAIR_RADIUS: f32 = 0.07;
const FIRST_RING: f32 = 0.22;
const RING_GAP: f32 = 0.08;
const LAST_RING: f32 = 0.46;
/// A little over the width of a node as it is drawn.
const NODE_SPACING: f32 = 0.056;
/// How many places on a ring are tried for a step of a walk.
const PLACES_ON_A_RING: u8 = 100;
/// The angle by which each walk bends at every step, so that walks do not lie on one another.
const WALK_BENDS: [f32; 3] = [0.02, 0.055, -0.025];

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
    /// A debated case is drawn with exactly the neighbours and walks that the experts were shown.
    pub fn of(state: &AnalysisState, dataset: &Dataset, case: CaseId) -> Self {
        let centres = state.question.nodes(case);
        let edges = CentreEdges::of(state, dataset, &centres);
        let neighbours = edges.neighbours();
        let (shown, walks) = match state.debates.get(&case) {
            Some(debate) => (&debate.evidence.neighbours[..], &debate.evidence.walks[..]),
            None => (&neighbours[..neighbours.len().min(MAX_NEIGHBOURS)], &[][..]),
        };

        let mut layout = RingLayout::new(&centres, &first_ring(&centres, &edges, shown, walks));
        let bends = WALK_BENDS.into_iter().cycle();
        let walks = walks.iter().zip(bends).map(|(walk, bend)| layout.place_walk(walk, bend)).collect();

        let mut spokes = Vec::new();
        for (from, &centre) in centres.iter().enumerate() {
            for (to, place) in layout.places.iter().enumerate().skip(centres.len()) {
                if edges.joins(centre, place.node) {
                    spokes.push([from, to]);
                }
            }
        }
        let ego_node = |&Place { node, ring, angle }: &Place| EgoNode {
            node,
            point: layout.point_at(ring, angle),
            ring,
            known_label: if ring == 0 { None } else { training_label(state, dataset, node) },
            attention: centres.iter().map(|&centre| edges.attention(centre, node)).collect(),
        };
        let nodes = layout.places.iter().map(ego_node).collect();
        let neighbours_left_out = neighbours.iter().filter(|&&node| layout.position_of(node).is_none()).count();
        Self { nodes, spokes, walks, neighbours_left_out }
    }
}

fn training_label(state: &AnalysisState, dataset: &Dataset, node: NodeId) -> Option<String> {
    if state.question.target == Target::Link || state.split(CaseId(node.0)) != Split::Train {
        return None;
    }
    match state.question.correction(CaseId(node.0)) {
        Some(corrected) => Some(state.question.words(&corrected.answer)),
        None => Some(dataset.nodes.get(node.index())?.labels.join(", ")),
    }
}

/// The shown neighbours and each walk's first step, in their order round the ring.
fn first_ring(centres: &[NodeId], edges: &CentreEdges, shown: &[NodeId], walks: &[Vec<NodeId>]) -> Vec<NodeId> {
    let mut ring = Vec::new();
    for &node in shown.iter().chain(walks.iter().filter_map(|walk| walk.get(1))) {
        if !ring.contains(&node) && !centres.contains(&node) {
            ring.push(node);
        }
    }
    // For a pair this puts A's neighbours on its side, then the shared ones, then B's.
    let is_neighbour = |centre: usize, node| centres.get(centre).is_some_and(|&centre| edges.joins(centre, node));
    ring.sort_by_key(|&node| (!is_neighbour(0, node), is_neighbour(1, node)));
    ring
}

/// The visible edges of a case's own nodes.
struct CentreEdges {
    /// By one of those nodes and its neighbour: the share of its attention that a GAT gives that neighbour.
    attention: BTreeMap<(NodeId, NodeId), Option<f32>>,
    has_gat: bool,
}

impl CentreEdges {
    fn of(state: &AnalysisState, dataset: &Dataset, centres: &[NodeId]) -> Self {
        let gat = state.gnns.agents.iter().find(|trained| !trained.attention.is_empty());
        let mut attention = BTreeMap::new();
        for (position, edge) in state.question.visible_edges(dataset).enumerate() {
            let [u, v] = dataset.edges[edge];
            let shares = gat.and_then(|gat| gat.attention.get(position));
            if centres.contains(&u) {
                attention.insert((u, v), shares.map(|shares| shares[0]));
            }
            if centres.contains(&v) {
                attention.insert((v, u), shares.map(|shares| shares[1]));
            }
        }
        Self { attention, has_gat: gat.is_some() }
    }

    fn neighbours(&self) -> Vec<NodeId> {
        let distinct: BTreeSet<NodeId> = self.attention.keys().map(|&(_, neighbour)| neighbour).collect();
        distinct.into_iter().collect()
    }

    fn joins(&self, centre: NodeId, node: NodeId) -> bool {
        self.attention.contains_key(&(centre, node))
    }

    /// A node's attention to itself is what its neighbours leave.
    fn attention(&self, centre: NodeId, node: NodeId) -> Option<f32> {
        if centre != node {
            return *self.attention.get(&(centre, node))?;
        }
        let edges = self.attention.iter().filter(|((from, _), _)| *from == centre);
        let to_neighbours: f32 = edges.filter_map(|(_, share)| *share).sum();
        self.has_gat.then_some(1.0 - to_neighbours)
    }
}

#[derive(Clone, Copy)]
struct Place {
    node: NodeId,
    ring: usize,
    /// As a share of the full circle.
    angle: f32,
}

struct RingLayout {
    places: Vec<Place>,
    is_pair: bool,
}

impl RingLayout {
    fn new(centres: &[NodeId], first_ring: &[NodeId]) -> Self {
        let mut places = Vec::new();
        for (&node, angle) in centres.iter().zip([0.5, 0.0]) {
            places.push(Place { node, ring: 0, angle });
        }
        for (rank, &node) in first_ring.iter().enumerate() {
            places.push(Place { node, ring: 1, angle: 0.25 + (rank as f32 + 0.5) / first_ring.len() as f32 });
        }
        Self { places, is_pair: centres.len() > 1 }
    }

    fn position_of(&self, node: NodeId) -> Option<usize> {
        self.places.iter().position(|place| place.node == node)
    }

    /// Puts each new node one ring further out than the step before it. Returns the steps' positions in `places`.
    fn place_walk(&mut self, walk: &[NodeId], bend: f32) -> Vec<usize> {
        let mut positions: Vec<usize> = Vec::new();
        for &node in walk {
            if let Some(position) = self.position_of(node) {
                positions.push(position);
                continue;
            }
            let previous = self.places[positions.last().copied().unwrap_or(0)];
            let ring = previous.ring + 1;
            let angle = self.free_angle(ring, previous.angle + bend);
            positions.push(self.places.len());
            self.places.push(Place { node, ring, angle });
        }
        positions
    }

    fn point_at(&self, ring: usize, angle: f32) -> [f32; 2] {
        let radius = match ring {
            0 if self.is_pair => PAIR_RADIUS,
            0 => 0.0,
            _ => (FIRST_RING + RING_GAP * (ring - 1) as f32).min(LAST_RING),
        };
        [0.5 + radius * (TAU * angle).cos(), 0.5 + radius * (TAU * angle).sin()]
    }

    /// The angle nearest to `wanted` at which a node on this ring hides no other.
    fn free_angle(&self, ring: usize, wanted: f32) -> f32 {
        let taken: Vec<[f32; 2]> = self.places.iter().map(|place| self.point_at(place.ring, place.angle)).collect();
        let is_free = |angle: &f32| {
            let [x, y] = self.point_at(ring, *angle);
            taken.iter().all(|[other_x, other_y]| (x - other_x).hypot(y - other_y) >= NODE_SPACING)
        };
        let offsets = (0..=PLACES_ON_A_RING / 2).map(|step| f32::from(step) / f32::from(PLACES_ON_A_RING));
        offsets.flat_map(|offset| [wanted + offset, wanted - offset]).find(is_free).unwrap_or(wanted)
    }
}
