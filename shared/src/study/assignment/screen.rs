//! All that passes between a worker and the server. Nothing here can hold an item's origin or another's label.

use serde::{Deserialize, Serialize};

use crate::study::setup::{Answers, Exhibit, Field, Guidelines, ReadyScheme};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Prolific {
    pub pid: String,
    #[serde(default)]
    pub study: String,
    #[serde(default)]
    pub session: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Submission {
    /// Chosen by the browser. Sending the same key again changes nothing.
    pub key: String,
    pub position: usize,
    #[cfg_attr(feature = "schema", schema(value_type = std::collections::BTreeMap<String, crate::study::Mark>))]
    pub answers: Answers,
    /// How long the item was on the screen.
    pub seconds: f64,
    pub guidelines_version: usize,
}

/// A `position` counts the worker's own items, and so says nothing of which item it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = WorkerStep))]
#[serde(tag = "step", rename_all = "snake_case")]
pub enum Step {
    /// At an earlier item, or else at what comes next.
    Look {
        position: Option<usize>,
    },
    Consent {
        prolific: Option<Prolific>,
        /// The consent form that the worker read. The step is refused if the lead has edited it since.
        text: Option<String>,
    },
    Submit {
        label: Submission,
    },
    Skip {
        position: usize,
    },
    Finish,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Screen {
    pub title: String,
    /// Labels so far, without practice and qualification.
    pub labelled: usize,
    /// Where Back leads.
    pub previous: Option<usize>,
    /// Which code the worker would get by stopping now, or has got. `None` if there would be no code.
    pub code_kind: Option<CodeKind>,
    /// Whether labelling earns a code at all. A worker from Prolific must be told before consenting if it does not.
    pub has_completion_code: bool,
    pub scene: WorkerScene,
}

impl Screen {
    /// What stopping now would mean for the worker's code.
    pub fn stop_notice(&self) -> &'static str {
        match self.code_kind {
            Some(CodeKind::Completion) => "Your answers so far are kept, and you get your completion code.",
            Some(CodeKind::ScreenedOut) => {
                "Until you have done a real item, stopping gives you no completion code. You get another code, which \
                says that you left early."
            }
            None if self.has_completion_code => {
                "Until you have done a real item, stopping gives you no completion code."
            }
            None => "Your answers so far are kept.",
        }
    }

    /// What failing the entry test would mean for the worker's code.
    pub fn failure_notice(&self) -> &'static str {
        match self.code_kind {
            Some(_) => {
                "If no try passes, the study ends for you with no completion code. You get another code, which says \
                that you did not go on to the real items."
            }
            None if self.has_completion_code => "If no try passes, the study ends for you with no completion code.",
            None => "If no try passes, the study ends for you.",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum CodeKind {
    /// For a worker who has labelled an item after the practice and the qualification.
    Completion,
    /// For any other who has joined.
    ScreenedOut,
}

impl CodeKind {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Completion => "completion code",
            Self::ScreenedOut => "screened-out code",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum WorkerScene {
    Consent {
        text: String,
    },
    Item {
        sheet: Box<Sheet>,
    },
    /// More may come: the study is paused, or others hold what is left.
    Wait {
        is_paused: bool,
    },
    /// `worker` is `None` for one who was never let in.
    Done {
        ending: EndReason,
        code: Option<String>,
        worker: Option<String>,
        /// What to do, for one who labelled nothing because the study had no item to give.
        advice: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Sheet {
    pub position: usize,
    pub stage: Stage,
    pub fields: Vec<Field>,
    pub guidelines: Guidelines,
    pub guidelines_version: usize,
    pub exhibit: Exhibit,
    /// The worker's own, where the item was labelled before.
    #[cfg_attr(feature = "schema", schema(value_type = Option<std::collections::BTreeMap<String, crate::study::Mark>>))]
    pub answers: Option<Answers>,
    /// For a practice item, once it is labelled.
    #[cfg_attr(feature = "schema", schema(value_type = Option<std::collections::BTreeMap<String, crate::study::Mark>>))]
    pub feedback: Option<Answers>,
    /// Why the `feedback` is right, if the item says. It is empty whenever there is no feedback.
    pub reason: String,
    pub tutorial: Option<ReadyScheme>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Stage {
    Practice { number: usize, of: usize },
    Qualification { number: usize, of: usize, to_pass: usize, attempt: usize, attempts: usize },
    Main { quota: usize },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[cfg_attr(feature = "schema", schema(as = Ending))]
pub enum EndReason {
    QuotaReached,
    NothingLeft,
    Left,
    /// The study was closed, or the worker was excluded. The worker is not told which.
    Closed,
    NotQualified,
    Full,
    TookPart,
    NeedsProlific,
    /// The study is a draft.
    NotLaunched,
    /// The worker was away for longer than a lease, and the study's places have filled meanwhile.
    PlaceTaken,
}

impl EndReason {
    pub fn meaning(self) -> &'static str {
        match self {
            Self::QuotaReached => "You have done all your items. Thank you.",
            Self::NothingLeft => "There is nothing left for you to do. Thank you.",
            Self::Left => "You have finished. Thank you.",
            Self::Closed => "The study has no more items for you. Thank you.",
            Self::NotQualified => "You did not pass the entry test. Thank you for trying.",
            Self::Full => "The study takes no more people. Nothing about you was stored.",
            Self::TookPart => {
                "This Prolific ID has joined already. To continue, use the link that you first joined with."
            }
            Self::NotLaunched => "This study has not started yet. Please open this link again later.",
            Self::NeedsProlific => "This study can only be opened from Prolific, and this link has no Prolific ID.",
            Self::PlaceTaken => "While you were away, your place went to someone else. All that you sent is kept.",
        }
    }
}
