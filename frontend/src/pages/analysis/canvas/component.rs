//! The canvas with its buttons.

use std::sync::Arc;

use graphmoot_core::api::DatasetView;
use graphmoot_core::graph::NodeId;
use leptos::prelude::*;

use super::camera::Camera;
use super::colour::Colour;
use super::controller::Controller;
use super::painter::{Backend, keep_painted};
use super::renderer::Marks;

const ZOOM_STEP: f32 = 1.6;

#[component]
pub fn GraphCanvas(
    graph: Signal<Arc<DatasetView>>,
    /// One for each node.
    colours: Signal<Arc<Vec<Colour>>>,
    marks: Signal<Marks>,
    hovered: RwSignal<Option<NodeId>>,
    on_pick: Callback<NodeId>,
) -> impl IntoView {
    let camera = RwSignal::new(Camera::WHOLE_GRAPH);
    let press = StoredValue::new(None);
    let controller = Controller { canvas: NodeRef::new(), graph, colours, marks, camera, press, hovered, on_pick };
    let backend = RwSignal::new(Backend::WebGl);
    keep_painted(controller, backend);
    // A canvas keeps the kind of context that it was first asked for, so each backend gets an element of its own.
    let backends = move || [backend.get()];
    view! {
        <div class="map">
            <For each=backends key=|backend| *backend children=move |_| canvas(controller, backend) />
            <div class="row">
                <button aria-label="Zoom in" on:click=move |_| controller.zoom(ZOOM_STEP)>
                    "+"
                </button>
                <button aria-label="Zoom out" on:click=move |_| controller.zoom(1.0 / ZOOM_STEP)>
                    "−"
                </button>
                <button disabled=move || marks.read().focus.is_empty() on:click=move |_| controller.zoom_to_focus()>
                    "Zoom to the selection"
                </button>
                <button on:click=move |_| camera.set(Camera::WHOLE_GRAPH)>"Show all"</button>
            </div>
        </div>
    }
}

fn canvas(controller: Controller, backend: RwSignal<Backend>) -> impl IntoView {
    view! {
        <canvas
            node_ref=controller.canvas
            role="img"
            tabindex="0"
            aria-label="The graph. The arrow keys pan it, and the lists on this page hold what it shows."
            on:pointerdown=move |event| controller.on_pointer_down(event)
            on:pointermove=move |event| controller.on_pointer_move(event)
            on:pointercancel=move |_| controller.on_pointer_cancel()
            on:pointerleave=move |_| controller.hovered.set(None)
            on:click=move |event| controller.on_click(event)
            on:wheel=move |event| controller.on_wheel(event)
            on:keydown=move |event| controller.on_key(event)
            on:webglcontextlost=move |_: web_sys::Event| backend.set(Backend::Canvas2d)
        />
    }
}
