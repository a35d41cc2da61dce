//! The analyses that the paper's tables are made from. Each is run on every data set, with every seed.

use graphmoot_core::dataset::Task;
use graphmoot_core::gmagent::{Agent, GnnKind, Options, Preset, ReflectionPart};

/// In the order of the paper's Table 2.
pub const GNN_BASELINES: [GnnKind; 6] =
    [GnnKind::Gcn, GnnKind::Gat, GnnKind::RevGnn, GnnKind::GraphSage, GnnKind::Hgt, GnnKind::Hinormer];
/// A debate takes up to twenty requests and a single question one, so a sample has this many more of those.
pub const QUESTIONS_FOR_A_DEBATE: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Method {
    Gmagent,
    /// GMAgent, with a part hidden from the experts when they reflect.
    Without(ReflectionPart),
    SingleLlm,
    Gnns,
    GraphGpt,
}

impl Method {
    pub const ABLATIONS: [Self; 3] = [
        Self::Without(ReflectionPart::Report),
        Self::Without(ReflectionPart::Others),
        Self::Without(ReflectionPart::Own),
    ];

    /// Those that ask the model come first, so that a wrong key or address is known before hours of training.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Gmagent, Self::SingleLlm].into_iter().chain(Self::ABLATIONS).chain([Self::Gnns, Self::GraphGpt])
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Gmagent => "GMAgent",
            Self::Without(ReflectionPart::Report) => "GMAgent without the summary",
            Self::Without(ReflectionPart::Others) => "GMAgent without the others' analyses",
            Self::Without(ReflectionPart::Own) => "GMAgent without an expert's own analysis",
            Self::SingleLlm => "The model alone",
            Self::Gnns => "The GNN baselines",
            Self::GraphGpt => "GraphGPT",
        }
    }

    pub fn asks_the_model(self) -> bool {
        !matches!(self, Self::Gnns | Self::GraphGpt)
    }

    /// `sample` is how many conflicts are debated, if not all.
    pub fn options(self, sample: Option<usize>) -> Options {
        let paper = Options { preset: Some(Preset::Paper), task: Some(Task::Node), ..Options::default() };
        let debates = Options { max_conflicts: sample, at_random: sample.is_some(), ..paper.clone() };
        match self {
            Self::Gmagent => debates,
            Self::Without(part) => Options { reflect_without: vec![part], ..debates },
            Self::SingleLlm => {
                let max_conflicts = sample.map(|sample| sample.saturating_mul(QUESTIONS_FOR_A_DEBATE));
                Options { single_llm: true, max_conflicts, ..debates }
            }
            Self::Gnns => Options { agents: GNN_BASELINES.map(Agent::plain).into(), ..paper },
            Self::GraphGpt => Options { agents: vec![Agent::plain(GnnKind::GraphGpt)], ..paper },
        }
    }
}
