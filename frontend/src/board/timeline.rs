//! The operations in a row, to step through and rearrange.

use std::time::Duration;

use leptos::html::Ol;
use leptos::prelude::*;
use web_sys::{Element, KeyboardEvent, MouseEvent};

use super::state::Board;
use crate::browser::{VirtualElement, is_presenting, on_window, render_children};
use crate::components::button_if;

/// Measuring the page straight after an edit would lay it out twice.
const SCROLL_DELAY: Duration = Duration::from_millis(50);

pub fn timeline(board: Board) -> AnyView {
    let step = Memo::new(move |_| board.scene.read().step);
    let titles = Memo::new(move |_| board.playback.read().titles.clone());
    let count = Signal::derive(move || titles.read().len());
    on_window(leptos::ev::keydown, move |event| follow_remote(board, step.get(), &event));

    let list = NodeRef::<Ol>::new();
    render_children(move || list.get().map(Into::into), move || entries(&titles.read(), step.get()));
    let scroll = move || {
        scroll_to_step(list, step);
    };
    Effect::watch(move || step.track(), move |(), _, _| set_timeout(scroll, SCROLL_DELAY), true);
    let click = move |event: MouseEvent| {
        let value = event_target::<Element>(&event).get_attribute("value");
        if let Some(step) = value.and_then(|value| value.parse().ok()) {
            board.go_to(step);
        }
    };
    let status = move || {
        let frame = board.frame.read();
        let when = match titles.read().get(step.get().wrapping_sub(1)) {
            Some(title) => format!("After “{title}”"),
            None => "At the start".to_owned(),
        };
        format!("{when}: {}. {}", frame.size(), frame.renumbering().unwrap_or_default())
    };
    view! {
        <div class="timeline">
            <div class="stepper">
                <div class="row tight">
                    {button_if("Back", move || step.get() > 0, move || board.go_to(step.get() - 1))}
                    {button_if("Forward", move || step.get() < count.get(), move || board.go_to(step.get() + 1))}
                </div>
                <ol node_ref=list aria-label="Timeline" on:click=click></ol>
            </div>
            {board.is_editable.then(|| operation_buttons(board, step, count))}
        </div>
        <p class="step-status" role="status">
            {status}
        </p>
    }
    .into_any()
}

/// A presenter's remote sends Page Down and Page Up.
fn follow_remote(board: Board, step: usize, event: &KeyboardEvent) {
    let target = match event.key().as_str() {
        "PageDown" => step + 1,
        "PageUp" => step.saturating_sub(1),
        _ => return,
    };
    if is_presenting() {
        board.go_to(target);
        event.prevent_default();
    }
}

/// Does nothing if the timeline has been removed meanwhile.
fn scroll_to_step(list: NodeRef<Ol>, step: Memo<usize>) -> Option<()> {
    let list = list.try_get_untracked()??;
    let entry = list.children().item(step.try_get_untracked()? as u32)?.get_bounding_client_rect();
    let bounds = list.get_bounding_client_rect();
    list.scroll_by_with_x_and_y(entry.right() - bounds.right() + 40.0, entry.bottom() - bounds.bottom() + 4.0);
    Some(())
}

fn entries(titles: &[String], current_step: usize) -> Vec<VirtualElement> {
    let entry = |step: usize, text: String| {
        let button = VirtualElement::new("button")
            .attribute("value", step.to_string())
            .attribute_if(step == current_step, "aria-current", "step")
            .text(text);
        VirtualElement::new("li").attribute_if(step > current_step, "class", "ahead").children(vec![button])
    };
    let mut entries = vec![entry(0, "Start".to_owned())];
    for (step, title) in (1..).zip(titles) {
        entries.push(entry(step, format!("{step}. {title}")));
    }
    entries
}

fn operation_buttons(board: Board, step: Memo<usize>, count: Signal<usize>) -> impl IntoView {
    let move_to = move |target: usize| {
        let mut scene = board.scene.get_untracked();
        match scene.swap(target) {
            Ok(()) => board.replace_scene(scene, None),
            Err(error) => board.show_error(error),
        }
    };
    let delete = move || {
        let mut scene = board.scene.get_untracked();
        let note = scene.delete();
        board.replace_scene(scene, note);
    };
    let has_later = move || (1..count.get()).contains(&step.get());
    view! {
        <div class="row tight" role="group" aria-label="This operation">
            {button_if("Move earlier", move || step.get() > 1, move || move_to(step.get() - 1))}
            {button_if("Move later", has_later, move || move_to(step.get() + 1))}
            {button_if("Delete operation", move || step.get() > 0, delete)}
        </div>
    }
}
