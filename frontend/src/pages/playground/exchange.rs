//! Where the playground's graph comes from, and where it can go.

use graphmoot_core::graph::generate::Shape;
use graphmoot_core::learn::{MAX_NODES, export, read_pasted};
use graphmoot_core::modqa::GraphSpec;
use graphmoot_core::random::{Purpose, Stream};
use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation as spawn;
use strum::VariantArray;

use super::Session;
use crate::components::{Bound, Choice, Number, button, file_field, take_dropped_files};
use crate::files::{self, bytes_of, import_graph, text_in};
use crate::pages::teach::add_to_draft;
use crate::server::Fetched;

const PNG_SIDE: u32 = 1600;

async fn open(session: Session, name: &str, bytes: &[u8]) -> Fetched<()> {
    let board = session.board;
    let own_form = read_pasted(&text_in(bytes), &board.scene.get_untracked());
    let (opened, remarks) = match own_form.transpose()? {
        Some((scene, prompting)) => {
            prompting.into_iter().for_each(|prompting| session.prompting.set(prompting));
            (scene, Vec::new())
        }
        None => {
            let (graph, mut remarks) = import_graph(name, bytes).await?;
            remarks.insert(0, "Nodes are numbered in the order in which they are first named.".to_owned());
            (board.scene.read_untracked().with_graph(graph)?, remarks)
        }
    };
    let note = format!("Opened {name}: {}. {}", opened.frame(0).size(), remarks.join(" "));
    board.revise(|scene| {
        *scene = opened;
        Ok(Some(note))
    });
    Ok(())
}

fn report(session: Session, outcome: Fetched<()>) {
    if let Err(cause) = outcome {
        session.board.notice.set(Err(cause));
    }
}

fn file_opener(session: Session) -> Callback<Vec<web_sys::File>> {
    let owner = Owner::current().unwrap_or_default();
    Callback::new(move |files: Vec<web_sys::File>| {
        let opening = async move {
            match files.as_slice() {
                [] => Ok(()),
                [file] => open(session, &file.name(), &bytes_of(file).await?).await,
                _ => Err("Open one file at a time.".to_owned()),
            }
        };
        owner.with(|| spawn(async move { report(session, opening.await) }));
    })
}

pub fn take_files(session: Session) {
    take_dropped_files(file_opener(session));
}

pub fn card(session: Session) -> AnyView {
    view! {
        <section class="card aside" aria-label="Graphs in and out">
            <div class="exchange">{generator(session)} {opener(session)} {exporter(session)}</div>
        </section>
    }
    .into_any()
}

fn generator(session: Session) -> AnyView {
    let shape = RwSignal::new(Shape::Random);
    let nodes = RwSignal::new(7);
    let density = RwSignal::new(0.35);
    let seed = RwSignal::new(1_u32);
    let generate = move || {
        let graph =
            shape.get().draw(nodes.get(), density.get(), &mut Stream::new(seed.get().into(), Purpose::Graph, [0, 0]));
        session
            .board
            .revise(|scene| scene.with_graph(GraphSpec::of(&graph)).map(|drawn| *scene = drawn).map(|()| None));
    };
    fn then<T: Clone + Send + Sync + 'static>(
        value: RwSignal<T>,
        generate: impl Fn() + Send + Sync + 'static,
    ) -> Bound<T> {
        Bound::new(
            move || value.get(),
            move |new| {
                value.set(new);
                generate();
            },
        )
    }
    let another = then(seed, generate);
    view! {
        <div class="stack">
            <h2>"A new graph"</h2>
            <div class="row fields tight">
                <Choice label="Shape" value=then(shape, generate) all=Shape::VARIANTS />
                <Number label="Nodes" value=then(nodes, generate) min=1 max=MAX_NODES />
                <Number label="Density" value=then(density, generate) min=0.0 max=1.0 step="0.01" />
                <Number label="Seed" value=another min=0 max=999_999 />
            </div>
            <div class="row tight">
                {button("Generate", move || another.set((seed.get() + 1) % 1_000_000))}
                {button("Make this step the start", move || session.board.start_from_here())}
            </div>
        </div>
    }
    .into_any()
}

fn opener(session: Session) -> AnyView {
    let pasted = RwSignal::new(String::new());
    let owner = Owner::current().unwrap_or_default();
    let read = move || {
        owner.with(|| spawn(async move { report(session, open(session, "the pasted text", pasted.get_untracked().as_bytes()).await) }))
    };
    view! {
        <div class="stack">
            <h2>"Open"</h2>
            <label class="field">
                <span>"Paste a matrix, edges, an item or a graph file"</span>
                <textarea rows="2" spellcheck="false" bind:value=pasted />
            </label>
            <div class="row fields tight">
                {button("Open the text", read)} {file_field("Or drop or choose a file", false, file_opener(session))}
            </div>
        </div>
    }
    .into_any()
}

fn exporter(session: Session) -> AnyView {
    let board = session.board;
    let owner = Owner::current().unwrap_or_default();
    let save = move |name, media_type, text: String| report(session, files::save(name, media_type, &text));
    let svg = move || export::svg(&board.frame.read_untracked(), &board.places.read_untracked());
    let png = move || {
        owner.with(|| spawn(async move { report(session, files::save_as_png("graph.png", &svg(), PNG_SIDE).await) }))
    };
    let item = move || export::item(&session.problem.read(), session.prompting.get()).unwrap_or_default();
    view! {
        <div class="stack">
            <h2>"Export"</h2>
            <p class="muted small">"The graph at this step, or the whole item with its prompt and answer."</p>
            <div class="row tight">
                {button("SVG", move || save("graph.svg", "image/svg+xml", svg()))} {button("PNG", png)}
                {button(
                    "GraphML",
                    move || save("graph.graphml", "application/graphml+xml", export::graphml(&board.frame.read())),
                )} {button("DOT", move || save("graph.dot", "text/vnd.graphviz", export::dot(&board.frame.read())))}
                {button("Item JSON", move || save("item.json", "application/json", item()))}
                {button("Add to an exercise set", move || report(session, add_to_draft(session.problem.get())))}
            </div>
        </div>
    }
    .into_any()
}
