//! One service: where it is, its picked models, and what the owner can do with it.

use graphmoot_core::api::{Service, ServiceOrigin};
use graphmoot_core::wording::counted;
use leptos::prelude::*;

use super::client::{ServiceList, available_models};
use super::form::change_form;
use super::picked::picked_models;
use super::picker::model_picker;
use super::test_button::TestButton;
use crate::browser::TaskSlot;
use crate::components::{ErrorSlot, Tone, badge, confirm_button, error_message, hint, toggle_button};
use crate::io::as_sentence;
use crate::io::server::ServerResult;

/// What is open under the buttons.
#[derive(Clone, Copy, PartialEq)]
enum Section {
    Picker,
    Settings,
}

/// A service that `is_new` opens with the list to pick its models from.
pub fn service_card(list: ServiceList, first: Service, is_new: bool) -> AnyView {
    let name = StoredValue::new(first.name.clone());
    let origin = first.origin;
    let service = Memo::new(move |previous: Option<&Service>| {
        let is_same = |service: &&Service| service.name == first.name && service.origin == origin;
        list.0.read().iter().find(is_same).or(previous).unwrap_or(&first).clone()
    });
    // The name of a service that is not used leads to another service.
    let is_usable = Memo::new(move |_| service.read().problem.is_none());
    let open = RwSignal::new(is_new.then_some(Section::Picker));
    let test = TestButton::default();
    let close = Callback::new(move |()| {
        test.clear();
        open.set(None);
    });
    let section = move |section| match section {
        Section::Picker => model_picker(list, service),
        Section::Settings => change_form(list, service.get(), close),
    };
    let section_button = move |text, section| {
        let toggle = move || open.set(Some(section).filter(|_| open.get() != Some(section)));
        toggle_button("", text, move || open.get() == Some(section), toggle)
    };
    let error = ErrorSlot::default();
    let task = TaskSlot::default();
    let remove = move || {
        task.run(async move {
            error.report(list.remove(&name.get_value()).await);
        });
    };
    let is_editable = origin == ServiceOrigin::ModelsPage;
    let read_only_note = format!("It is defined by {origin}. To change it, change that and restart the server.");
    view! {
        <section class="card service" aria-label=format!("{}, from {origin}", name.get_value())>
            {move || heading(&service.read())}
            {(!is_editable).then(|| hint(read_only_note))}
            <div class="row actions">
                {move || (is_editable && is_usable.get()).then(|| section_button("Pick models", Section::Picker))}
                {move || {
                    is_usable.get().then(|| test.button("Test the connection", move || count_models(name.get_value())))
                }} {is_editable.then(|| section_button("Edit", Section::Settings))}
                {is_editable.then(|| confirm_button("Remove the service", "Remove it and its key?", remove))}
            </div>
            {test.outcome()}
            {error.view()}
            {move || open.get().map(|open| untrack(|| section(open)))}
            // Last, so that picking a model does not move the list under the pointer.
            {picked_models(list, service)}
        </section>
    }
    .into_any()
}

fn heading(service: &Service) -> AnyView {
    let has_address = !service.address.is_empty();
    let key = if service.has_key { badge("has a key", Tone::Good) } else { badge("no key", Tone::Plain) };
    let place = format!("{} · {} protocol", service.address, service.protocol);
    view! {
        <header>
            <div class="row">
                <h2>{service.name.clone()}</h2>
                {has_address.then_some(key)}
                {(service.origin != ServiceOrigin::ModelsPage).then(|| badge("read-only", Tone::Plain))}
            </div>
            {has_address.then(|| hint(place))}
        </header>
        {service.problem.as_deref().map(as_sentence).map(error_message)}
    }
    .into_any()
}

async fn count_models(name: String) -> ServerResult<String> {
    let count = counted(available_models(&name).await?.len(), "model");
    // OpenRouter lists its models to anyone.
    Ok(format!("The service answers, and lists {count}. To be sure of the key, test a model too."))
}
