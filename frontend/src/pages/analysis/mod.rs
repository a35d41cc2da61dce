//! The explorer of one GMAgent run. Live and replayed runs look the same, since both are the same events folded in order.

mod canvas;
mod case;
mod comparison;
mod conflicts;
mod discussion;
mod downloads;
mod ego;
mod findings;
mod graph;
mod loading;
mod overview;
mod page;
mod place;
mod revising;
mod table;
mod turn;
mod verdict;

use std::cell::RefCell;

use graphmoot_core::api::Resume;
use graphmoot_core::wording::counted;
use leptos::prelude::*;

use crate::browser::TaskSlot;
use crate::components::{RunControls, Trouble, badge, file_field, primary_button, take_dropped_files};
use crate::pages::limits::{LimitFields, LimitsForm};
use crate::route::Route;
use loading::{Feed, Opened, SAMPLE, Source};
use page::Page;
use place::Place;

const FILE: &str = "file";
const ABOUT_THE_SAMPLE: &str = "Each node is a Debian package, and its class is its section. The GNNs saw only 3 labels \
    of each class, which is where a panel helps. With 60% of the nodes labelled, there is little left to gain.";
/// Each tab's name in a link, and its title.
const TABS: [(&str, &str); 5] =
    [("", "Graph"), ("cases", "Cases"), ("run", "The run"), ("compare", "Compare"), ("modify", "Modify")];

thread_local!(static CHOSEN_FILE: RefCell<Option<web_sys::File>> = const { RefCell::new(None) });

fn name_and_place(rest: &str) -> (String, Place) {
    let (name, place) = rest.split_once('/').unwrap_or((rest, ""));
    (name.to_owned(), Place::read(place))
}

/// To a visitor, a published run is a replay.
pub fn on_server(rest: &str, is_owner: bool) -> AnyView {
    let (id, place) = name_and_place(rest);
    explorer(Source::Server(id.clone()), is_owner, place, move |place| Route::Analysis(format!("{id}/{place}")))
}

pub fn replay(rest: &str) -> AnyView {
    let (name, place) = name_and_place(rest);
    let source = if name == SAMPLE { Some(Source::Sample) } else { CHOSEN_FILE.take().map(Source::File) };
    if let Some(source) = source {
        return explorer(source, false, place, move |place| Route::Replay(format!("{name}/{place}")));
    }
    let choose = Callback::new(move |mut files: Vec<web_sys::File>| {
        CHOSEN_FILE.set(files.pop());
        // The address must change for the page to be built anew, and a link's place is kept for the file.
        Route::Replay(format!("{}/{}", if name == FILE { "another" } else { FILE }, place.write())).open();
    });
    take_dropped_files(choose);
    view! {
        <h1>"Replay a run"</h1>
        <section class="card">
            {file_field("Drop or choose a run.jsonl. It is read in this browser, and sent nowhere.", false, choose)} <p>
                <a href="#/replay/sample">"Or explore the recorded run on the sample graph."</a>
            </p>
        </section>
    }
    .into_any()
}

fn explorer(
    source: Source,
    is_on_server: bool,
    place: Place,
    route: impl Fn(String) -> Route + Clone + 'static,
) -> AnyView {
    Effect::new(move || {
        let route = route.clone();
        let place = place.write();
        Route::keep(move || route(place));
    });
    let introduction = matches!(source, Source::Sample).then_some(ABOUT_THE_SAMPLE);
    let opened = StoredValue::new_local(None);
    let stage = RwSignal::new(None);
    let task = TaskSlot::default();
    task.run(async move { stage.set(Some(loading::open(source).await.map(|read| opened.set_value(Some(read))))) });
    let show = move || match (stage.get(), opened.write_value().take()) {
        (Some(Err(message)), _) => view! {
            <h1>"No run to show"</h1>
            <Trouble message=Some(message) />
            <p>
                <a href="#/replay">"Open a run's file"</a>
            </p>
        }
        .into_any(),
        (_, Some(opened)) => untrack(|| loaded(opened, place, is_on_server, introduction)),
        _ => view! {
            <p class="empty" role="status">
                "Reading the graph. The first time, a large one takes minutes to lay out."
            </p>
        }
        .into_any(),
    };
    show.into_any()
}

fn loaded(opened: Opened, place: Place, is_on_server: bool, introduction: Option<&'static str>) -> AnyView {
    let feed = Feed::of(&opened);
    let trouble = RwSignal::new(None);
    let task = TaskSlot::default();
    let page = Page::new(feed, place, is_on_server);
    let Opened { run, spec, data, rest } = opened;
    task.run(async move {
        let mut result = feed.read_rest(rest).await;
        page.is_read.set(true);
        if is_on_server && (result.is_err() || page.is_active.get_untracked()) {
            result = feed.follow(trouble).await;
        }
        trouble.set(result.err());
    });
    let listen = Callback::new(move |()| task.run(async move { trouble.set(feed.follow(trouble).await.err()) }));

    let summary = spec.summary_model.as_ref().filter(|&summary| Some(summary) != spec.model.as_ref());
    let facts = [
        Some(counted(data.dataset.nodes.len(), "node")),
        Some(counted(data.dataset.edges.len(), "edge")),
        Some(spec.model.as_ref().map_or("GNNs only".to_owned(), |model| format!("experts {model}"))),
        summary.map(|model| format!("summary {model}")),
        spec.settings.labels_per_class.map(|count| format!("{} a class", counted(count, "label"))),
        Some(format!("{} preset", spec.settings.preset)),
        Some(format!("seed {}", spec.settings.seed)),
        Some(run.date().to_owned()),
    ];
    let parent = spec.revision_of.clone().filter(|_| is_on_server).map(|parent| {
        view! {
            <p class="note">
                "This is one debate on a changed graph. "
                <a href=Route::Analysis(parent).href()>"Go to the run that it came from."</a>
            </p>
        }
    });
    let limits = LimitsForm::of(&spec.limits);
    let is_capped = move || feed.run.read().reason.as_ref().is_some_and(|reason| reason.ends_with("its cap"));
    let controls = if is_on_server {
        view! {
            <RunControls
                run=feed.run.into()
                resume=Callback::new(move |()| Ok(Resume {
                    limits: Some(limits.read()?),
                    ..Resume::default()
                }))
                on_resumed=listen
            />
            <Show when=is_capped>
                <div class="row fields">
                    <LimitFields form=limits />
                </div>
            </Show>
        }
        .into_any()
    } else {
        view! {
            <p class="row status">
                {badge("recorded", "")}
                <span class="muted small">{format!("A replay of a run from {}. No model is asked.", run.date())}</span>
            </p>
        }
        .into_any()
    };
    let tab = Memo::new(move |_| TABS.iter().position(|(name, _)| *name == *place.tab.read()).unwrap_or(0));
    let tab_button = move |(index, (name, title)): (usize, (&'static str, &'static str))| {
        view! {
            <button
                aria-pressed=move || (tab.get() == index).to_string()
                on:click=move |_| place.tab.set(name.to_owned())
            >
                {title}
            </button>
        }
    };
    let body = move || {
        let name = TABS[tab.get()].0;
        untrack(|| match name {
            "cases" => table::view(page),
            "run" => overview::view(page),
            "compare" => comparison::view(page),
            "modify" => revising::view(page),
            _ => view! {
                <div class="overview">
                    {graph::view(page)}<div class="stack">
                        <conflicts::Conflicts page />
                        <conflicts::Scores page />
                    </div>
                </div>
                {move || page.shown.get().map(|case| untrack(|| case::view(page, case)))}
            }
            .into_any(),
        })
    };
    view! {
        <div class="row spread">
            <div>
                <h1>{format!("GMAgent on {}", spec.dataset_name)}</h1>
                <p class="muted small">{facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")}</p>
            </div>
            {downloads::view(page)}
        </div>
        {parent}
        {introduction.map(|text| view! { <p>{text}</p> })}
        {controls}
        <Trouble message=trouble />
        <findings::Headline page />
        <div class="row">
            <div class="tabs" role="group" aria-label="Views">
                {TABS.into_iter().enumerate().map(tab_button).collect_view()}
            </div>
            <Show when=move || {
                page.is_active.get() && !page.state.read().debates.is_empty()
            }>{primary_button("Watch the debate", move || page.watch())}</Show>
        </div>
        {body}
    }
    .into_any()
}
