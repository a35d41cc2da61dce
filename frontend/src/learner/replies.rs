//! A response with its diagnosis, always under a label that says where it came from.

use graphmoot_core::learn::{ModelReply, Recording};
use graphmoot_core::modqa::{Problem, Prompting, Response, grade};
use leptos::prelude::*;

use crate::components::{VerdictView, badge};
use crate::files::asset;
use crate::server::Fetched;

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
        let by = reply.map_or(String::new(), |reply| format!("{}, {}", reply.model_name(), reply.date));
        let (word, detail) = match self {
            Self::Recorded => ("recorded", by),
            Self::Live => ("live", by),
            Self::Linked => ("from a link", format!("said to be by {by}")),
            Self::Constructed => ("constructed", "made by a rule, not by a model".to_owned()),
            Self::Pasted => ("pasted", "typed or pasted here".to_owned()),
        };
        view! { <p class="origin small muted">{badge(word, if self == Self::Live { "live" } else { "" })} " " {detail}</p> }.into_any()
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

pub fn recordings() -> LocalResource<Fetched<Vec<Recording>>> {
    LocalResource::new(|| async { Recording::read_all(&asset("recordings.jsonl", "The recorded answers").await?) })
}

pub fn reply_card(problem: &Problem, prompting: Prompting, label: AnyView, response: Response) -> AnyView {
    let verdict = grade(problem, &response)
        .ok()
        .map(|verdict| view! { <VerdictView problem=problem.clone() response verdict is_brief=true /> });
    view! {
        <article class="reply">
            <h3>{prompting_title(prompting)}</h3>
            {label}
            {verdict}
        </article>
    }
    .into_any()
}
