//! The services, above the form for a new one.

use graphmoot_core::api::{Service, ServiceOrigin};
use leptos::prelude::*;

use super::card::service_card;
use super::client::{SERVICES_PATH, ServiceList};
use super::form::new_service_form;
use crate::components::{card, hint, loaded, muted};
use crate::io::server;

const INTRODUCTION: &str = "Add a service that hosts language models, and pick the models that you want. The \
    playground, benchmark runs and analyses then offer them, and the command line knows them by the same names.";
const NONE_YET: &str = "No service is set up yet. Models that run on the server itself need none.";
const ABOUT_KEYS: &str = "A key is stored on the server, in a file that only the server's account can read. It is \
    never shown again, and no export or backup holds it.";

pub fn page() -> AnyView {
    let fetched = server::resource::<Vec<Service>>(SERVICES_PATH);
    view! {
        <div class="stack services">
            <h1>"Models"</h1>
            {muted(INTRODUCTION)}
            {move || loaded(fetched.get(), |services| untrack(|| services_and_form(services)))}
        </div>
    }
    .into_any()
}

fn services_and_form(services: Vec<Service>) -> AnyView {
    let list = ServiceList(RwSignal::new(services));
    let just_added = StoredValue::new(None::<String>);
    let card_of = move |service: Service| {
        let is_new =
            service.origin == ServiceOrigin::ModelsPage && just_added.get_value() == Some(service.name.clone());
        service_card(list, service, is_new)
    };
    let form = new_service_form(list, just_added);
    view! {
        {move || list.0.read().is_empty().then(|| view! { <p class="note">{NONE_YET}</p> })}
        <For each=move || list.0.get() key=|service| (service.name.clone(), service.origin) children=card_of />
        {card("Add a service", (form, hint(ABOUT_KEYS)))}
    }
    .into_any()
}
