//! Generates a new graph for the board.

use graphmoot_core::graph::GraphKind;
use graphmoot_core::graph::generate::{Shape, with_kind};
use graphmoot_core::learn::MAX_NODES;
use graphmoot_core::modqa::GraphSpec;
use graphmoot_core::random::{Purpose, Stream};
use leptos::prelude::*;
use strum::VariantArray;

use crate::board::Board;
use crate::components::{Binding, Choice, Number, bind_field, button, checkbox};

const MAX_SEED: u32 = 999_999;

#[derive(Clone, Copy)]
struct Settings {
    shape: Shape,
    nodes: u32,
    density: f64,
    seed: u32,
    directed: bool,
    weighted: bool,
}

fn generate(board: Board, Settings { shape, nodes, density, seed, directed, weighted }: Settings) {
    let mut random = Stream::new(seed.into(), Purpose::Graph, [0, 0]);
    let plain = shape.draw(nodes, density, &mut random);
    let graph = GraphSpec::of(&with_kind(&plain, GraphKind { directed, weighted }, &mut random));
    board.open(board.scene.get_untracked().with_graph(graph));
}

pub fn generator_panel(board: Board) -> AnyView {
    let current = RwSignal::new(Settings {
        shape: Shape::Random,
        nodes: 7,
        density: 0.35,
        seed: 1,
        directed: false,
        weighted: false,
    });
    let set_and_generate = move |settings| {
        current.set(settings);
        generate(board, settings);
    };
    let settings = Binding::new(move || current.get(), set_and_generate);
    let next_seed = move || settings.update(|settings| settings.seed = (settings.seed + 1) % (MAX_SEED + 1));
    view! {
        <div class="stack">
            <h2>"A new graph"</h2>
            <div class="row fields tight">
                <Choice label="Shape" value=bind_field!(settings.shape) all=Shape::VARIANTS />
                <Number label="Nodes" value=bind_field!(settings.nodes) min=1 max=MAX_NODES waits_for_entry=true />
                <Number
                    label="Density"
                    value=bind_field!(settings.density)
                    min=0.0
                    max=1.0
                    step="0.01"
                    waits_for_entry=true
                />
                <Number label="Seed" value=bind_field!(settings.seed) min=0 max=MAX_SEED waits_for_entry=true />
            </div>
            <div class="row">
                {checkbox("Random directions", bind_field!(settings.directed))}
                {checkbox("Random weights", bind_field!(settings.weighted))}
            </div>
            <div class="row tight">
                {button("Generate", next_seed)} {button("Make this step the start", move || board.start_from_here())}
            </div>
        </div>
    }
    .into_any()
}
