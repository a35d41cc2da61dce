//! The fields for how a model writes its replies. Each may be left empty.

use graphmoot_core::chat::{ReasoningEffort, SamplingParams};
use leptos::prelude::*;
use strum::VariantArray;

use super::fields::Text;
use super::form_memory::FormMemory;
use super::limits::{FieldError, optional_number};
use super::select::Select;

#[derive(Clone, Copy, Default)]
pub struct SamplingForm {
    temperature: RwSignal<String>,
    seed: RwSignal<String>,
    reasoning_effort: RwSignal<Option<ReasoningEffort>>,
}

impl SamplingForm {
    pub fn keep_in(self, memory: FormMemory) {
        memory.keep("temperature", self.temperature);
        memory.keep("model_seed", self.seed);
        memory.keep("reasoning_effort", self.reasoning_effort);
    }

    pub fn read(self) -> Result<SamplingParams, FieldError> {
        Ok(SamplingParams {
            temperature: optional_number(self.temperature, "the temperature")?.unwrap_or(0.0),
            seed: optional_number(self.seed, "the model's seed")?,
            reasoning_effort: self.reasoning_effort.get(),
        })
    }
}

#[component]
pub fn SamplingFields(form: SamplingForm) -> impl IntoView {
    let mut efforts = vec![(None, "the model's own".to_owned())];
    efforts.extend(ReasoningEffort::VARIANTS.iter().map(|&effort| (Some(effort), effort.to_string())));
    view! {
        <Text label="Temperature" value=form.temperature placeholder="0" />
        <Text label="Model's seed" value=form.seed placeholder="none" />
        <Select label="Reasoning effort" value=form.reasoning_effort options=efforts />
    }
}
