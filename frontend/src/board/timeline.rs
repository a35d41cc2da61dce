//! The operations in a row, to step through and rearrange.

use std::time::Duration;

use leptos::prelude::*;

use super::Board;
use crate::components::button_if;
use crate::patch::{Piece, keep_filled};

pub fn timeline(board: Board) -> AnyView {
    let step = Memo::new(move |_| board.scene.read().step);
    let titles = Memo::new(move |_| board.scene.read().titles());
    let count = move || titles.read().len();
    // A presenter's remote sends these two keys.
    let remote = window_event_listener(leptos::ev::keydown, move |event| {
        let is_presenting = document().document_element().is_some_and(|page| page.class_list().contains("presenting"));
        match event.key().as_str() {
            "PageDown" if is_presenting => board.go_to(step.get() + 1),
            "PageUp" if is_presenting => board.go_to(step.get().saturating_sub(1)),
            _ => return,
        }
        event.prevent_default();
    });
    on_cleanup(move || remote.remove());
    let list = NodeRef::<leptos::html::Ol>::new();
    let show_current = move || {
        let list = list.try_get_untracked()??;
        let stop = list.children().item(step.try_get_untracked()? as u32)?.get_bounding_client_rect();
        let bounds = list.get_bounding_client_rect();
        list.scroll_by_with_x_and_y(stop.right() - bounds.right() + 40.0, stop.bottom() - bounds.bottom() + 4.0);
        Some(())
    };
    // A moment later, since measuring the page now would lay it out twice.
    Effect::watch(
        move || step.track(),
        move |(), _, _| set_timeout(move || _ = show_current(), Duration::from_millis(50)),
        true,
    );
    let stop = move |(index, title): (usize, String)| {
        let button = Piece::new("button")
            .with("value", index.to_string())
            .with("aria-current", if index == step.get() { "step" } else { "" });
        Piece::new("li").with("class", if index > step.get() { "ahead" } else { "" }).holding([button.text(title)])
    };
    let stops = move || {
        let numbered = (1..).zip(titles.get()).map(|(number, title): (usize, String)| format!("{number}. {title}"));
        ["Start".to_owned()].into_iter().chain(numbered).enumerate().map(stop).collect()
    };
    keep_filled(move || list.get().map(Into::into), stops);
    let go = move |event: web_sys::MouseEvent| {
        let pressed = event_target::<web_sys::Element>(&event).get_attribute("value");
        pressed.and_then(|index| index.parse().ok()).into_iter().for_each(|index| board.go_to(index));
    };
    let status = move || {
        let frame = board.frame.read();
        let when = titles
            .read()
            .get(step.get().wrapping_sub(1))
            .map_or("At the start".to_owned(), |title| format!("After “{title}”"));
        format!("{when}: {}. {}", frame.size(), frame.renumbering().unwrap_or_default())
    };
    let swap = move |to: usize| board.revise(|scene| scene.swap(to).map(|()| None));
    let rearranging = board.is_editable.then(|| {
        view! {
            <div class="row tight" role="group" aria-label="This operation">
                {button_if("Move earlier", move || step.get() > 1, move || swap(step.get() - 1))}
                {button_if("Move later", move || (1..count()).contains(&step.get()), move || swap(step.get() + 1))}
                {button_if(
                    "Delete operation",
                    move || step.get() > 0,
                    move || board.revise(|scene| Ok(scene.delete())),
                )}
            </div>
        }
    });
    view! {
        <div class="timeline">
            <div class="stepper">
                <div class="row tight">
                    {button_if("Back", move || step.get() > 0, move || board.go_to(step.get() - 1))}
                    {button_if("Forward", move || step.get() < count(), move || board.go_to(step.get() + 1))}
                </div>
                <ol node_ref=list aria-label="Timeline" on:click=go></ol>
            </div>
            {rearranging}
        </div>
        <p class="step-status" role="status">
            {status}
        </p>
    }
    .into_any()
}
