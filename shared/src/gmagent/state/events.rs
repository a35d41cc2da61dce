//! The events that an analysis is stored as.

use serde::{Deserialize, Serialize};

use super::check::Check;
use crate::chat::{ChatRequest, Reply, Unreported, Usage};
use crate::dataset::{Answer, CaseId, Question};
use crate::gmagent::debate::{Decision, Evidence, Reading, Speaker};
use crate::gmagent::gnn::{Calibration, MissingLink, TrainedAgent, Training};
use crate::gmagent::settings::Agent;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = AnalysisEvent))]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// The model labels of the analysis that this one follows. It comes first, if at all.
    Inherited {
        labels: Vec<ModelLabel>,
    },
    /// The cases, their split and the classes. All events below come after it.
    Posed {
        question: Question,
    },
    /// TAPE has an explanation for every node.
    Explained {
        explaining: ExplanationCost,
    },
    Epoch {
        agent: Agent,
        training: Training,
    },
    Trained {
        agent: TrainedAgent,
    },
    Conflicts {
        /// The cases on which the agents disagree, the closest votes first.
        cases: Vec<CaseId>,
        /// The cases to debate, in order, as far as the budget allows.
        queue: Vec<CaseId>,
        /// `None` where the queue is the conflicts, as in the paper.
        routing: Option<Routing>,
    },
    /// The likeliest missing links of some more nodes. A large graph has several of these, in the order of its nodes.
    Suggested {
        links: Vec<MissingLink>,
    },
    /// The trial is over.
    Checked {
        check: Check,
    },
    Opened {
        case: CaseId,
        evidence: Evidence,
    },
    /// A request was sent. It replaces any unfinished attempt of the same speaker.
    Asked {
        case: CaseId,
        round: usize,
        speaker: Speaker,
        request: ChatRequest,
    },
    /// More of a reply, or with `restart` all of it so far.
    Spoke {
        case: CaseId,
        round: usize,
        speaker: Speaker,
        text: String,
        restart: bool,
    },
    Replied {
        case: CaseId,
        round: usize,
        speaker: Speaker,
        reply: Reply,
        reading: Reading,
    },
    Decided {
        case: CaseId,
        decision: Decision,
        seconds: f64,
    },
    /// The debates of an analysis without labels are over, for now.
    Screened {
        screening: Screening,
    },
    /// The agents begin to learn from these model labels. With none, what they were taught before is dropped.
    Teaching {
        labels: Vec<(CaseId, Answer)>,
    },
    /// One more agent has learnt from them. Once all have, their vote decides the cases that were not debated.
    Retrained {
        agent: TrainedAgent,
    },
}

/// The cost of TAPE's explanations. Those that were cached cost nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = Explaining))]
pub struct ExplanationCost {
    pub llm_calls: usize,
    pub cached: usize,
    /// Replies that named no class.
    pub without_prediction: usize,
    /// Replies that ran into the limit on tokens.
    #[serde(default)]
    pub cut_replies: usize,
    pub usage: Usage,
    /// It is absent if the service reported every reply's usage.
    #[serde(default, skip_serializing_if = "Unreported::is_empty")]
    pub unreported: Unreported,
    pub seconds: f64,
    /// Which revision of a local model wrote them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model_revision: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Routing {
    pub calibration: Calibration,
    /// The riskiest validation cases, with their true answers.
    pub trial: Vec<(CaseId, Answer)>,
    /// Whether the panel counts only if it passes its check.
    pub is_checked: bool,
    /// Whether the agents are trained again on the panel's answers.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub teaches: bool,
    /// Whether no node has a label. Then the experts vote alone, and their answers count only once they are screened.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub starts_from_names: bool,
}

/// A panel's answer, as one analysis hands it to the next. The classes go by name, since the next may have others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct ModelLabel {
    pub case: CaseId,
    pub classes: Vec<String>,
    pub confidence: f64,
    /// Whether it comes from a checked vote.
    pub is_checked: bool,
}

/// Whether the panel's answers have to do with the texts at all. A weak model's experts agree with each other even on
/// nonsense, but not with the agents, which have compared each text with the classes' names.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Screening {
    /// If not, the GNN vote stands on every case.
    pub passed: bool,
    /// How many nodes the experts agreed on.
    pub answers: usize,
    /// Cohen's weighted kappa: 1 if each of those answers is the GNN vote, and 0 if the vote ranks them no higher than
    /// it would the same answers shuffled.
    pub agreement: f64,
}
