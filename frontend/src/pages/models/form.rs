//! The forms that add a service and change one.

use graphmoot_core::api::{Protocol, Service, ServiceSettings};
use leptos::prelude::*;
use strum::VariantArray;

use super::client::ServiceList;
use super::presets::{PRESETS, Preset};
use crate::browser::TaskSlot;
use crate::components::{Choice, ErrorSlot, button, checkbox, hint, toggle_button};

const UNENCRYPTED: &str = "This address starts with http://, so the key will cross the network unencrypted.";

#[derive(Clone, Copy, Default)]
struct Fields {
    name: RwSignal<String>,
    protocol: RwSignal<Protocol>,
    address: RwSignal<String>,
    key: RwSignal<String>,
    error: ErrorSlot,
    task: TaskSlot,
}

impl Fields {
    fn settings(self, key: Option<String>) -> ServiceSettings {
        let name = self.name.get().trim().to_owned();
        ServiceSettings { name, protocol: self.protocol.get(), address: self.address.get(), key }
    }

    fn typed_key(self) -> Option<String> {
        Some(self.key.get()).filter(|key| !key.trim().is_empty())
    }

    /// It empties the key, which was meant for another service.
    fn fill_from(self, preset: &Preset, list: ServiceList) {
        let is_free = |name: &String| list.0.read_untracked().iter().all(|service| service.name != *name);
        let numbered = (2..).map(|number| format!("{}-{number}", preset.name));
        self.name.set(std::iter::once(preset.name.to_owned()).chain(numbered).find(is_free).unwrap_or_default());
        self.protocol.set(preset.protocol);
        self.address.set(preset.address.to_owned());
        self.key.set(String::new());
        self.error.clear();
    }

    fn sends_key_unencrypted(self) -> bool {
        let Ok(url) = web_sys::Url::new(&self.address.read()) else { return false };
        let is_loopback = ["localhost", "127.0.0.1", "[::1]"].contains(&url.hostname().as_str());
        url.protocol() == "http:" && !is_loopback && self.typed_key().is_some()
    }

    fn view(self, key_placeholder: Signal<&'static str>) -> AnyView {
        // With any other `autocomplete`, a browser may fill in the owner's password as the key.
        view! {
            <div class="row fields">
                <label class="field grows">
                    <span>"Address"</span>
                    <input
                        class="full"
                        inputmode="url"
                        autocomplete="off"
                        spellcheck="false"
                        placeholder="such as http://localhost:8000/v1"
                        bind:value=self.address
                    />
                </label>
                <Choice label="Protocol" value=self.protocol all=Protocol::VARIANTS />
            </div>
            <label class="field">
                <span>"API key"</span>
                <input
                    class="full"
                    type="password"
                    autocomplete="new-password"
                    placeholder=key_placeholder
                    bind:value=self.key
                />
            </label>
            <p class="note" role="status">
                {move || self.sends_key_unencrypted().then_some(UNENCRYPTED)}
            </p>
        }
        .into_any()
    }
}

/// `just_added` is set to the name of each service that the form sends.
pub fn new_service_form(list: ServiceList, just_added: StoredValue<Option<String>>) -> AnyView {
    let fields = Fields::default();
    let chosen = RwSignal::new(None::<&'static Preset>);
    let is_busy = RwSignal::new(false);
    let preset_button = move |preset: &'static Preset| {
        let choose = move || {
            fields.fill_from(preset, list);
            chosen.set(Some(preset));
        };
        toggle_button("chip", preset.title, move || chosen.get() == Some(preset), choose)
    };
    let needs_key =
        move || chosen.get().is_some_and(|preset| preset.needs_key && preset.address == fields.address.get());
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        if is_busy.get() {
            return;
        }
        if needs_key() && fields.typed_key().is_none() {
            return fields.error.show("This service needs an API key, which you can make on its website.");
        }
        let settings = fields.settings(fields.typed_key());
        just_added.set_value(Some(settings.name.clone()));
        is_busy.set(true);
        fields.task.run(async move {
            if fields.error.report(list.add(&settings).await).is_some() {
                fields.key.set(String::new());
                chosen.set(None);
            }
            is_busy.set(false);
        });
    };
    let key_placeholder = Signal::derive(move || if needs_key() { "" } else { "leave it empty if none is needed" });
    let naming = move || format!("Its models will be named {}/MODEL.", fields.name.read().trim());
    view! {
        <div class="row tight" role="group" aria-label="Kind of service">
            {PRESETS.iter().map(preset_button).collect_view()}
        </div>
        <Show when=move || chosen.read().is_some()>
            <form class="stack" on:submit=submit>
                <label class="field">
                    <span>"Name"</span>
                    <input class="name" autocomplete="off" autocapitalize="none" bind:value=fields.name />
                </label>
                {move || hint(naming())}
                {fields.view(key_placeholder)}
                {fields.error.view()}
                <div class="row">
                    <button class="primary">"Add the service"</button>
                </div>
            </form>
        </Show>
    }
    .into_any()
}

/// `close` is called once the change is stored, or given up.
pub fn change_form(list: ServiceList, service: Service, close: Callback<()>) -> AnyView {
    let Service { name, protocol, address, has_key, .. } = service;
    let fields = Fields::default();
    fields.name.set(name);
    fields.protocol.set(protocol);
    fields.address.set(address.clone());
    let deletes_key = RwSignal::new(false);
    let key_placeholder = Signal::derive(move || {
        let has_moved = fields.protocol.get() != protocol || *fields.address.read() != address;
        match (has_key && !deletes_key.get(), has_moved) {
            (false, _) => "leave it empty if none is needed",
            (true, true) => "enter the key again",
            (true, false) => "empty keeps the stored key",
        }
    });
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let key = fields.typed_key().or(deletes_key.get().then(String::new));
        let settings = fields.settings(key);
        fields.task.run(async move {
            if fields.error.report(list.change(&settings).await).is_some() {
                close.run(());
            }
        });
    };
    view! {
        <form class="stack panel" on:submit=submit>
            {fields.view(key_placeholder)}
            {has_key.then(|| checkbox("Delete the stored key", deletes_key.into()))}
            {fields.error.view()}
            <div class="row">
                <button class="primary">"Save"</button>
                {button("Cancel", move || close.run(()))}
            </div>
        </form>
    }
    .into_any()
}
