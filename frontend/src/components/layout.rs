//! Recurring pieces of a page.

use leptos::prelude::*;

pub fn card(title: impl Into<String>, body: impl IntoView + 'static) -> AnyView {
    view! {
        <section class="card">
            <h2>{title.into()}</h2>
            {body.into_any()}
        </section>
    }
    .into_any()
}

/// Content that is hidden until its title is pressed.
pub fn folded(title: impl Into<String>, content: AnyView) -> AnyView {
    view! {
        <details>
            <summary>{title.into()}</summary>
            {content}
        </details>
    }
    .into_any()
}

fn paragraph(class: &'static str, text: String) -> AnyView {
    view! { <p class=class>{text}</p> }.into_any()
}

pub fn muted(text: impl Into<String>) -> AnyView {
    paragraph("muted", text.into())
}

pub fn hint(text: impl Into<String>) -> AnyView {
    paragraph("muted small", text.into())
}

/// Says why a part of the page has nothing to show.
pub fn empty_state(text: impl Into<String>) -> AnyView {
    paragraph("empty", text.into())
}

pub fn tab_bar(label: &'static str, tabs: Vec<AnyView>) -> AnyView {
    view! {
        <div class="tabs" role="group" aria-label=label>
            {tabs}
        </div>
    }
    .into_any()
}

/// A horizontal bar that is filled to `share`, from 0 to 1.
pub fn bar(class: &'static str, share: f64) -> AnyView {
    view! {
        <div class=class>
            <div style:width=format!("{}%", 100.0 * share)></div>
        </div>
    }
    .into_any()
}

/// The content of a `<dl>`.
pub fn definitions<T: IntoView + 'static>(entries: impl IntoIterator<Item = (T, T)>) -> AnyView {
    let entry = |(term, definition): (T, T)| {
        view! {
            <dt>{term}</dt>
            <dd>{definition}</dd>
        }
    };
    entries.into_iter().map(entry).collect_view().into_any()
}

/// Preformatted text, with the bytes from `start` to `end` marked.
pub fn marked_text(text: &str, [start, end]: [usize; 2]) -> AnyView {
    let before = text.get(..start).unwrap_or_default().to_owned();
    let marked = text.get(start..end).unwrap_or_default().to_owned();
    let after = text.get(end..).unwrap_or_default().to_owned();
    view! { <pre tabindex="0">{before} <mark>{marked}</mark> {after}</pre> }.into_any()
}

/// Goes under a link that is to be sent to others.
pub fn local_address_warning(remedy: &'static str) -> Option<AnyView> {
    let host = window().location().hostname().ok()?;
    if !["localhost", "127.0.0.1", "[::1]"].contains(&host.as_str()) {
        return None;
    }
    let warning = format!("This address works only on this machine. For others, {remedy}, and open this page there.");
    Some(paragraph("note", warning))
}
