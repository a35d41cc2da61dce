//! What the user has entered for a new analysis, and the request that it makes.

use graphmoot_core::api::StartAnalysis;
use graphmoot_core::chat::Limits;
use graphmoot_core::dataset::Task;
use graphmoot_core::gmagent::{Agent, Expert, FeatureSource, GnnKind, Options, Preset};
use leptos::prelude::*;
use strum::VariantArray;

use super::own_data::OwnData;
use crate::components::{FieldError, FormMemory, LimitsForm, SamplingForm, on_dropped_files, optional_number};

pub const MEMORY: FormMemory = FormMemory("analysis");

#[derive(Clone, Copy)]
pub struct AnalysisForm {
    /// `None` stands for the user's own files.
    pub dataset: RwSignal<Option<String>>,
    pub own_data: OwnData,
    pub task: RwSignal<Option<Task>>,
    /// What the server last made of `task` for this data. The built-in roles depend on it.
    pub resolved_task: RwSignal<Task>,
    pub features: RwSignal<Option<FeatureSource>>,
    pub labels_per_class: RwSignal<String>,
    pub seed: RwSignal<u64>,
    /// The id of the study whose corrections are applied to the labels.
    pub corrections: RwSignal<Option<String>>,
    pub preset: RwSignal<Preset>,
    pub chooses_agents: RwSignal<bool>,
    pub agents: RwSignal<Vec<GnnKind>>,
    pub has_panel: RwSignal<bool>,
    pub model: RwSignal<String>,
    pub summary_model: RwSignal<String>,
    pub reply_tokens: RwSignal<String>,
    pub sampling: SamplingForm,
    pub expert_count: RwSignal<usize>,
    /// Empty until the user changes a built-in role.
    pub edited_experts: RwSignal<Vec<Expert>>,
    pub max_cases: RwSignal<String>,
    pub max_minutes: RwSignal<String>,
    pub limits: LimitsForm,
    pub has_trial: RwSignal<bool>,
}

impl AnalysisForm {
    /// Files that are dropped on the page become the form's data.
    pub fn new(dataset: Option<String>) -> Self {
        let form = Self {
            dataset: RwSignal::new(dataset),
            own_data: OwnData::default(),
            task: RwSignal::new(None),
            resolved_task: RwSignal::new(Task::Node),
            features: RwSignal::new(None),
            labels_per_class: RwSignal::default(),
            seed: RwSignal::new(0),
            corrections: RwSignal::new(None),
            preset: RwSignal::new(Preset::Default),
            chooses_agents: RwSignal::new(false),
            agents: RwSignal::new(vec![GnnKind::Gcn, GnnKind::Gat]),
            has_panel: RwSignal::new(true),
            model: RwSignal::default(),
            summary_model: RwSignal::default(),
            reply_tokens: RwSignal::default(),
            sampling: SamplingForm::default(),
            expert_count: RwSignal::new(4),
            edited_experts: RwSignal::default(),
            max_cases: RwSignal::default(),
            max_minutes: RwSignal::default(),
            limits: LimitsForm::new(&Limits::default()),
            has_trial: RwSignal::new(true),
        };
        form.keep_in(MEMORY);
        form.limits.tie_prices_to(form.model);
        on_dropped_files(Callback::new(move |files| {
            form.dataset.set(None);
            form.own_data.add_files(files);
        }));
        form
    }

    fn keep_in(self, memory: FormMemory) {
        memory.keep("dataset", self.dataset);
        memory.keep("task", self.task);
        memory.keep("features", self.features);
        memory.keep("labels_per_class", self.labels_per_class);
        memory.keep("seed", self.seed);
        memory.keep("corrections", self.corrections);
        memory.keep("preset", self.preset);
        memory.keep("chooses_agents", self.chooses_agents);
        memory.keep("agents", self.agents);
        memory.keep("has_panel", self.has_panel);
        memory.keep("model", self.model);
        memory.keep("summary_model", self.summary_model);
        memory.keep("reply_tokens", self.reply_tokens);
        memory.keep("expert_count", self.expert_count);
        memory.keep("edited_experts", self.edited_experts);
        memory.keep("max_cases", self.max_cases);
        memory.keep("max_minutes", self.max_minutes);
        memory.keep("has_trial", self.has_trial);
        self.sampling.keep_in(memory);
        self.limits.keep_in(memory);
        // The server has the files themselves, and reads them again.
        memory.keep("upload", self.own_data.upload);
        if !self.own_data.upload.read_untracked().files.is_empty() {
            self.own_data.add_files(Vec::new());
        }
    }

    pub fn uses_own_data(self) -> bool {
        self.dataset.read().is_none()
    }

    /// The built-in experts, with the user's edits.
    pub fn experts(self) -> Vec<Expert> {
        let mut experts = Expert::built_in(self.preset.get(), self.resolved_task.get(), self.expert_count.get());
        for (expert, edited) in experts.iter_mut().zip(self.edited_experts.get()) {
            *expert = edited;
        }
        experts
    }

    pub fn has_edited_experts(self) -> bool {
        !self.edited_experts.read().is_empty()
    }

    /// Empty if the preset is to choose them.
    pub fn chosen_agents(self) -> Vec<GnnKind> {
        if !self.chooses_agents.get() {
            return Vec::new();
        }
        GnnKind::VARIANTS.iter().copied().filter(|kind| self.agents.read().contains(kind)).collect()
    }

    fn options(self) -> Result<Options, FieldError> {
        Ok(Options {
            preset: Some(self.preset.get()),
            seed: self.seed.get(),
            task: self.task.get(),
            labels_per_class: optional_number(self.labels_per_class, "labels per class")?,
            agents: self.chosen_agents().into_iter().map(Agent::plain).collect(),
            features: self.features.get(),
            experts: Some(self.expert_count.get()),
            roles: if self.has_edited_experts() { self.experts() } else { Vec::new() },
            max_conflicts: optional_number(self.max_cases, "cases")?,
            max_minutes: optional_number(self.max_minutes, "minutes")?,
            trial: if self.has_trial.get() { None } else { Some(0) },
            max_tokens: optional_number(self.reply_tokens, "reply tokens")?,
            sampling: self.sampling.read()?,
            ..Options::default()
        })
    }

    pub fn read(self) -> Result<StartAnalysis, FieldError> {
        let has_panel = self.has_panel.get();
        let model = if has_panel { self.model.get() } else { "none".to_owned() };
        let summary_model = self.summary_model.read().trim().to_owned();
        let has_summary_model = has_panel && !summary_model.is_empty();
        Ok(StartAnalysis {
            dataset: self.dataset.get().unwrap_or_default(),
            upload: self.uses_own_data().then(|| self.own_data.upload.get()),
            corrections: self.corrections.get(),
            model: Some(model),
            summary_model: has_summary_model.then_some(summary_model),
            tape_model: None,
            options: self.options()?,
            limits: self.limits.read()?,
        })
    }
}
