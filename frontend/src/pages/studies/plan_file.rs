//! Starts from a study file, or restores an exported study.

use graphmoot_core::api::{Run, UploadId};
use graphmoot_core::study::{Plan, PlanFileError, ReadyScheme};
use leptos::prelude::*;
use web_sys::File;

use super::run_choice::is_analysis;
use crate::browser::{Route, TaskSlot};
use crate::components::{ErrorSlot, file_field, on_dropped_files};
use crate::io::{FileError, ServerError, as_sentence, server, text_of};

#[derive(Debug, thiserror::Error)]
enum OpenError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Server(#[from] ServerError),
    #[error("{}", as_sentence(format!("{}: {}", .name, .cause)))]
    InvalidPlan { name: String, cause: PlanFileError },
}

async fn open(file: File, plan: RwSignal<Plan>, runs: StoredValue<Vec<Run>>) -> Result<(), OpenError> {
    let name = file.name();
    let is_export = name.ends_with(".jsonl");
    if is_export {
        let UploadId { id } = server::post_file("api/studies/imports", file).await?;
        Route::Study(id).open();
        return Ok(());
    }
    let opened = Plan::from_json(&text_of(&file).await?).map_err(|cause| OpenError::InvalidPlan { name, cause })?;
    let is_of_debates = runs.read_value().iter().any(|run| is_analysis(run) && opened.runs.contains(&run.id));
    let default_scheme = if is_of_debates { ReadyScheme::Debate } else { ReadyScheme::ErrorClasses };
    plan.set(opened.completed(default_scheme));
    Ok(())
}

/// It also takes a file that is dropped on the page.
pub fn plan_file_field(plan: RwSignal<Plan>, runs: StoredValue<Vec<Run>>, error: ErrorSlot) -> AnyView {
    let task = TaskSlot::default();
    let on_files = Callback::new(move |mut files: Vec<File>| {
        let Some(file) = files.pop() else { return };
        task.run(async move {
            error.report(open(file, plan, runs).await);
        });
    });
    on_dropped_files(on_files);
    file_field("Start from a study file, or restore an exported study.jsonl", false, on_files)
}
