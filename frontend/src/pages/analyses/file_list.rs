//! The uploaded files, each with what it is read as.

use graphmoot_core::import::{FileRole, FileUse};
use graphmoot_core::wording::listed;
use leptos::prelude::*;

use super::own_data::OwnData;
use crate::components::{Binding, Select, Tone, badge};

const ABOUT_UNUSED: &str = "Choose what it holds, or remove it.";

pub fn file_list(own_data: OwnData) -> AnyView {
    let names = move || own_data.upload.read().files.iter().map(|file| file.name.clone()).collect::<Vec<_>>();
    view! {
        <ul class="files">
            <For each=names key=Clone::clone children=move |name| file_row(own_data, name) />
        </ul>
    }
    .into_any()
}

fn file_row(own_data: OwnData, name: String) -> AnyView {
    let remove_label = format!("Remove {name}");
    let stored_name = StoredValue::new(name.clone());
    // `None` until the server has read the file.
    let usage = Memo::new(move |_| own_data.use_of(&stored_name.read_value()));
    let has_several_parts = Memo::new(move |_| usage.get().is_some_and(|usage| usage.has_several_parts));
    let role = move || {
        if has_several_parts.get() { roles_of_parts(usage) } else { role_field(own_data, stored_name, usage) }
    };
    let warning = move || {
        let usage = usage.get().filter(|usage| usage.roles.is_empty())?;
        let advice = (!usage.has_several_parts).then(|| view! { <span class="small">{ABOUT_UNUSED}</span> });
        Some(view! {
            {badge("not used", Tone::Bad)}
            {advice}
        })
    };
    let remove = move |_| own_data.remove_file(&stored_name.get_value());
    view! {
        <li class="row">
            <strong>{name}</strong>
            {role}
            <span class="row grows" role="status">
                {warning}
            </span>
            <button type="button" class="chip" aria-label=remove_label on:click=remove>
                "Remove"
            </button>
        </li>
    }
    .into_any()
}

/// In a zip or a workbook, the parts' own names give their roles.
fn roles_of_parts(usage: Memo<Option<FileUse>>) -> AnyView {
    let text = move || {
        let titles: Vec<&str> = usage.get()?.roles.into_iter().map(FileRole::title).collect();
        (!titles.is_empty()).then(|| format!("Holds {}", listed(&titles)))
    };
    view! { <span class="muted small">{text}</span> }.into_any()
}

fn role_field(own_data: OwnData, name: StoredValue<String>, usage: Memo<Option<FileUse>>) -> AnyView {
    let role = Memo::new(move |_| {
        let read_as = || usage.get()?.roles.first().copied();
        own_data.chosen_role(&name.read_value()).or_else(read_as)
    });
    let options = Signal::derive(move || {
        let current = role.get();
        let mut roles: Vec<Option<FileRole>> = FileRole::CHOOSABLE.map(Some).into();
        if !roles.contains(&current) {
            roles.insert(0, current);
        }
        roles.into_iter().map(|role| (role, role.map_or("choose…", FileRole::title).to_owned())).collect::<Vec<_>>()
    });
    let value = Binding::new(move || role.get(), move |role| own_data.choose_role(&name.get_value(), role));
    view! { <Select label="Holds" value options /> }.into_any()
}
