//! Keeps what the user has entered in a form while its tab is open, so that leaving the page does not empty it.

use leptos::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::buttons::button;
use crate::browser::{forget_in_tab, store_in_tab, stored_in_tab};

/// It holds the form's name.
#[derive(Clone, Copy)]
pub struct FormMemory(pub &'static str);

impl FormMemory {
    fn key_prefix(self) -> String {
        format!("form.{}.", self.0)
    }

    /// Gives the field the value that it had, if that can still be read, and stores each change.
    pub fn keep<T: Serialize + DeserializeOwned + Send + Sync + 'static>(self, name: &str, field: RwSignal<T>) {
        let key = self.key_prefix() + name;
        if let Some(value) = stored_in_tab(&key).and_then(|json| serde_json::from_str(&json).ok()) {
            field.set(value);
        }
        let json = move || serde_json::to_string(&*field.read()).unwrap_or_default();
        Effect::watch(json, move |json: &String, _, _| store_in_tab(&key, json), false);
    }

    pub fn reset_button(self) -> AnyView {
        button("Reset the form", move || {
            forget_in_tab(&self.key_prefix());
            let _ = window().location().reload();
        })
    }
}
