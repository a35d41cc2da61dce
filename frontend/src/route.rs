//! Hash routes, which work under any path and with no server behind them.

use std::cell::Cell;
use std::time::Duration;

use graphmoot_core::api::{Run, RunSpec};
use leptos::prelude::{document, set_timeout, window};
use wasm_bindgen::JsValue;

/// Browsers limit how often the address may change.
const KEEP_AFTER: Duration = Duration::from_millis(120);

/// What follows a page's name is a run's or a lesson's id, or a code of `graphmoot_core::learn::code`.
#[derive(Clone, Debug, PartialEq)]
pub enum Route {
    Start,
    Playground(Option<String>),
    Lessons,
    Lesson {
        id: String,
        step: Option<String>,
    },
    Teach(Option<String>),
    Exercises(String),
    Sheets(String),
    Key(String),
    Class,
    Analyses,
    /// The id, and after a slash the place in the explorer.
    Analysis(String),
    /// `sample` or `file`, and likewise the place.
    Replay(String),
    Benchmarks,
    Benchmark(String),
    Studies,
    /// The id, and after a slash the tab.
    Study(String),
    /// A study's invitation.
    Work(String),
    Unknown,
}

fn hash() -> String {
    window().location().hash().unwrap_or_default()
}

impl Route {
    pub fn current() -> Self {
        let hash = hash();
        let path = hash.trim_matches(['#', '/']);
        let (page, rest) = path.split_once('/').map_or((path, None), |(page, rest)| (page, Some(rest.to_owned())));
        let is_id = |id: &str| id.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-');
        match (page, rest) {
            ("", None) => Self::Start,
            ("playground", code) => Self::Playground(code),
            ("lessons", None) => Self::Lessons,
            ("lessons", Some(rest)) => match rest.split_once('/') {
                Some((id, step)) => Self::Lesson { id: id.to_owned(), step: Some(step.to_owned()) },
                None => Self::Lesson { id: rest, step: None },
            },
            ("teach", code) => Self::Teach(code),
            ("exercises", code) => Self::Exercises(code.unwrap_or_default()),
            ("sheets", code) => Self::Sheets(code.unwrap_or_default()),
            ("key", code) => Self::Key(code.unwrap_or_default()),
            ("class", None) => Self::Class,
            ("analyses", None) => Self::Analyses,
            ("analyses", Some(rest)) if rest.split('/').next().is_some_and(is_id) => Self::Analysis(rest),
            ("replay", rest) => Self::Replay(rest.unwrap_or_default()),
            ("benchmarks", None) => Self::Benchmarks,
            ("benchmarks", Some(id)) if is_id(&id) => Self::Benchmark(id),
            ("studies", None) => Self::Studies,
            ("studies", Some(rest)) if rest.split('/').all(is_id) => Self::Study(rest),
            // Prolific's IDs may follow it.
            ("work", rest) => {
                Self::Work(rest.unwrap_or_default().chars().take_while(char::is_ascii_alphanumeric).collect())
            }
            _ => Self::Unknown,
        }
    }

    pub fn of(run: &Run) -> Self {
        match run.spec {
            RunSpec::Analysis(_) => Self::Analysis(run.id.clone()),
            RunSpec::Benchmark(_) | RunSpec::Imported { .. } => Self::Benchmark(run.id.clone()),
        }
    }

    pub fn href(&self) -> String {
        let (page, rest) = match self {
            Self::Start | Self::Unknown => ("", None),
            Self::Playground(code) => ("playground", code.as_ref()),
            Self::Lessons => ("lessons", None),
            Self::Lesson { id, step: Some(step) } => return format!("#/lessons/{id}/{step}"),
            Self::Lesson { id, step: None } => ("lessons", Some(id)),
            Self::Teach(code) => ("teach", code.as_ref()),
            Self::Exercises(code) => ("exercises", Some(code)),
            Self::Sheets(code) => ("sheets", Some(code)),
            Self::Key(code) => ("key", Some(code)),
            Self::Class => ("class", None),
            Self::Analyses => ("analyses", None),
            Self::Analysis(id) => ("analyses", Some(id)),
            Self::Replay(rest) => ("replay", Some(rest)),
            Self::Benchmarks => ("benchmarks", None),
            Self::Benchmark(id) => ("benchmarks", Some(id)),
            Self::Studies => ("studies", None),
            Self::Study(rest) => ("studies", Some(rest)),
            Self::Work(invitation) => ("work", Some(invitation)),
        };
        rest.map_or(format!("#/{page}"), |rest| format!("#/{page}/{rest}"))
    }

    /// The whole address, to be sent to someone else.
    pub fn url(&self) -> String {
        let here = window().location().href().unwrap_or_default();
        format!("{}{}", here.split(['?', '#']).next().unwrap_or(""), self.href())
    }

    pub fn open(&self) {
        let _ = window().location().set_hash(&self.href());
    }

    /// Once changes pause, puts the page's new state into the address, and into the masthead's way back to it.
    pub fn keep(route: impl FnOnce() -> Self + 'static) {
        thread_local!(static LATEST: Cell<u32> = const { Cell::new(0) });
        let turn = LATEST.get().wrapping_add(1);
        let address = hash();
        LATEST.set(turn);
        let write = move || {
            let Some(route) = (LATEST.get() == turn).then(route) else { return };
            // "Debates" and "Studies" lead to their lists.
            let way_back = route.section_link().filter(|_| !["analyses", "studies"].contains(&route.section()));
            way_back.iter().for_each(|link| drop(link.set_attribute("href", &route.href())));
            if let Some(history) = window().history().ok().filter(|_| hash() == address) {
                let _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&route.href()));
            }
        };
        set_timeout(write, KEEP_AFTER);
    }

    pub fn section(&self) -> &'static str {
        match self {
            Self::Start | Self::Unknown | Self::Exercises(_) | Self::Work(_) => "",
            Self::Studies | Self::Study(_) => "studies",
            Self::Playground(_) => "playground",
            Self::Lessons | Self::Lesson { .. } => "lessons",
            Self::Teach(_) | Self::Sheets(_) | Self::Key(_) | Self::Class => "teach",
            Self::Analyses | Self::Analysis(_) | Self::Replay(_) => "analyses",
            Self::Benchmarks | Self::Benchmark(_) => "benchmarks",
        }
    }

    pub(crate) fn section_link(&self) -> Option<web_sys::Element> {
        document().get_element_by_id(&format!("to-{}", self.section()))
    }

    pub fn needs_server(&self) -> bool {
        matches!(self, Self::Analyses | Self::Analysis(_) | Self::Work(_))
            || ["benchmarks", "studies"].contains(&self.section())
    }
}
