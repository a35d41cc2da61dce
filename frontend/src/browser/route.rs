//! Hash routes, which work under any path and with no server behind them.

use graphmoot_core::api::{Run, RunSpec};
use leptos::prelude::{document, window};

use super::address;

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
    /// The id, and after a slash the explorer's view state.
    Analysis(String),
    /// `sample` or `file`, and after a slash the explorer's view state.
    Replay(String),
    Benchmarks,
    /// The id, and after a slash the filters, the comparison and the open items.
    Benchmark(String),
    /// Any search and filters follow in the address.
    Runs,
    Studies,
    /// The id, and after a slash the tab.
    Study(String),
    /// A study's invitation.
    Work(String),
    Models,
    /// The address to go back to, without its `#/`.
    SignIn(String),
    /// Where the server sends a sign-in link that it does not know.
    StaleLink,
    Unknown,
}

/// Whether the text can be the id of a run or a study, and so is safe in the path of a request.
pub fn is_id(text: &str) -> bool {
    text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-')
}

impl Route {
    pub fn current() -> Self {
        let hash = address::hash();
        let path = hash.trim_matches(['#', '/']);
        let (page, rest) = match path.split_once('/') {
            Some((page, rest)) => (page, Some(rest.to_owned())),
            None => (path, None),
        };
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
            ("benchmarks", Some(rest)) if rest.split('/').next().is_some_and(is_id) => Self::Benchmark(rest),
            ("runs", _) => Self::Runs,
            ("studies", None) => Self::Studies,
            ("studies", Some(rest)) if rest.split('/').all(is_id) => Self::Study(rest),
            // Prolific's IDs may follow the invitation.
            ("work", rest) => {
                Self::Work(rest.unwrap_or_default().chars().take_while(char::is_ascii_alphanumeric).collect())
            }
            ("models", None) => Self::Models,
            ("sign-in", rest) => Self::SignIn(rest.unwrap_or_default()),
            ("stale-link", None) => Self::StaleLink,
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
            Self::Runs => ("runs", None),
            Self::Studies => ("studies", None),
            Self::Study(rest) => ("studies", Some(rest)),
            Self::Work(invitation) => ("work", Some(invitation)),
            Self::Models => ("models", None),
            Self::SignIn(rest) => ("sign-in", Some(rest)),
            Self::StaleLink => ("stale-link", None),
        };
        match rest {
            Some(rest) => format!("#/{page}/{rest}"),
            None => format!("#/{page}"),
        }
    }

    /// The whole address, to be sent to someone else.
    pub fn url(&self) -> String {
        let here = window().location().href().unwrap_or_default();
        let site = here.split(['?', '#']).next().unwrap_or_default();
        format!("{site}{}", self.href())
    }

    pub fn open(&self) {
        let _ = window().location().set_hash(&self.href());
    }

    /// Opens the page in place of the current history entry, so that Back does not return to that.
    pub fn redirect(&self) {
        let _ = window().location().replace(&self.href());
    }

    /// Records the page's state in the address, with no new history entry, and makes the section's link in the
    /// masthead lead back to it. Of several calls in quick succession only the last counts.
    pub fn replace_soon(route: impl FnOnce() -> Self + 'static) {
        address::replace_soon(move || {
            let route = route();
            if let Some(link) = route.section_link() {
                let _ = link.set_attribute("href", &route.href());
            }
            route.href()
        });
    }

    pub fn section(&self) -> &'static str {
        match self {
            Self::Start | Self::Unknown | Self::Exercises(_) | Self::Work(_) | Self::SignIn(_) | Self::StaleLink => "",
            Self::Models => "models",
            Self::Studies | Self::Study(_) => "studies",
            Self::Runs => "runs",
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
        matches!(self, Self::Analyses | Self::Analysis(_) | Self::Work(_) | Self::SignIn(_) | Self::StaleLink)
            || ["benchmarks", "runs", "studies", "models"].contains(&self.section())
    }
}
