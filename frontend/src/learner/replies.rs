//! A response with its diagnosis, always under a label that says where it came from.

use std::sync::Arc;

use graphmoot_core::learn::{ModelReply, Recording};
use graphmoot_core::modqa::{Problem, Prompting, Response, grade};
use leptos::prelude::*;

use crate::components::{Tone, VerdictView, badge};
use crate::io::{AssetError, asset_text};

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Recorded,
    Live,
    /// It was live for whoever made the link, or so the link says.
    Linked,
    Constructed,
    Pasted,
}

impl Origin {
    pub fn label(self, reply: Option<&ModelReply>) -> AnyView {
        let author = reply.map(|reply| format!("{}, {}", reply.model_name(), reply.date)).unwrap_or_default();
        let (word, detail) = match self {
            Self::Recorded => ("recorded", author),
            Self::Live => ("live", author),
            Self::Linked => ("from a link", format!("said to be by {author}")),
            Self::Constructed => ("constructed", "made by a rule, not by a model".to_owned()),
            Self::Pasted => ("pasted", "typed or pasted here".to_owned()),
        };
        let tone = if self == Self::Live { Tone::Accent } else { Tone::Plain };
        view! { <p class="origin small muted">{badge(word, tone)} " " {detail}</p> }.into_any()
    }
}

pub fn prompting_title(prompting: Prompting) -> &'static str {
    match prompting {
        Prompting::ZeroShot => "Zero-shot",
        Prompting::Cot1 => "Chain of thought, 1 example",
        Prompting::Cot2 => "Chain of thought, 2 examples",
        Prompting::Cot3 => "Chain of thought, 3 examples",
        Prompting::Map => "Modify-and-print (MAP)",
    }
}

/// A resource clones its value, hence the `Arc`.
#[derive(Clone, Debug, thiserror::Error)]
pub enum RecordingsError {
    #[error(transparent)]
    NotLoaded(#[from] AssetError),
    #[error(transparent)]
    Invalid(Arc<serde_json::Error>),
}

pub fn recordings() -> LocalResource<Result<Vec<Recording>, RecordingsError>> {
    LocalResource::new(|| async {
        let text = asset_text("recordings.jsonl", "The recorded answers").await?;
        Recording::read_all(&text).map_err(|error| RecordingsError::Invalid(Arc::new(error)))
    })
}

/// The card of one prompting, whatever it holds.
pub fn reply_frame(prompting: Prompting, content: AnyView) -> AnyView {
    view! {
        <article class="reply">
            <h3>{prompting_title(prompting)}</h3>
            {content}
        </article>
    }
    .into_any()
}

pub fn reply_card(problem: &Problem, prompting: Prompting, origin_label: AnyView, response: Response) -> AnyView {
    let verdict = grade(problem, &response).ok();
    let verdict =
        verdict.map(|verdict| view! { <VerdictView problem=problem.clone() response verdict is_brief=true /> });
    reply_frame(prompting, (origin_label, verdict).into_any())
}
