//! Why a set of options cannot be run.

use super::agents::Agent;
use crate::chat::InvalidTemperature;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SettingsError {
    #[error("{option} must be from 1 to {max}")]
    OutOfRange { option: &'static str, max: usize },
    #[error("{} is among the agents twice", .0.title())]
    RepeatedAgent(Agent),
    #[error("label propagation (lp) cannot predict links: leave it out of the agents")]
    LabelPropagationForLinks,
    #[error(transparent)]
    GraphGpt(#[from] GraphGptUnusable),
    #[error("the data has no features of its own: use tfidf or minilm")]
    NoDataFeatures,
    #[error("no node has a label to learn from, and {0}")]
    NoLabels(NamesUnusable),
    #[error("a run needs at least 1 label per class")]
    ZeroLabelsPerClass,
    #[error("labels per class apply only where nodes are classified, and this run predicts links")]
    LabelsPerClassForLinks,
    #[error("corrections are labels of nodes, and this analysis predicts links")]
    CorrectionsForLinks,
    #[error("the run cannot see {requested} labels per class, because no class has more than {largest_class}")]
    TooManyLabelsPerClass { requested: usize, largest_class: usize },
    #[error("a panel may have at most {max} experts")]
    TooManyExperts { max: usize },
    #[error("each expert needs a name of its own")]
    ExpertNameNotUnique,
    #[error("neither the paper's preset nor the single LLM has a trial")]
    TrialNotSupported,
    #[error("a description must have from {min} to {max} tokens")]
    DescriptionLength { min: usize, max: usize },
    #[error("the time limit must be 0 minutes or more")]
    InvalidMinutes,
    #[error("a reply needs at least one token")]
    ZeroReplyTokens,
    #[error(transparent)]
    Temperature(#[from] InvalidTemperature),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GraphGptUnusable {
    #[error("GraphGPT cannot predict links: leave it out of the agents")]
    Links,
    #[error("GraphGPT learns from the nodes' texts, and most nodes have none: add a text column, or leave it out")]
    NoText,
    #[error("GraphGPT reads only sentence embeddings: write graphgpt with no features after it")]
    OtherFeatures,
    #[error("GraphGPT is trained through its language model, so that must be local/NAME, and not {0:?}")]
    NotLocal(String),
}

/// Why the classes' names teach an agent nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NamesUnusable {
    #[error("the paper's preset cannot learn from the classes' names: use the default preset, or label some nodes")]
    PaperPreset,
    #[error("most nodes have no text to compare with the classes' names: add a text column, or label some nodes")]
    NoText,
    #[error("the class {0:?} has no word to compare with the texts: describe it in labels.csv, or label some nodes")]
    NoWords(String),
    #[error("{} cannot learn from the classes' names: choose others, such as sgc:minilm", .0.title())]
    Agent(Agent),
}
