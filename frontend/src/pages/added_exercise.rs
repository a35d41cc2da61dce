//! Carries an item from the playground to the Teach page, whose code is in another wasm file.

use graphmoot_core::modqa::Problem;

use crate::browser::{Route, forget_in_tab, store_in_tab, stored_in_tab};

const KEY: &str = "added-exercise";

#[derive(Debug, thiserror::Error)]
#[error("The item cannot be taken to the Teach page, because this browser's storage is full or turned off.")]
pub struct NoStorage;

/// Opens the Teach page, which adds the problem to the set that the teacher last worked on.
pub fn send(problem: &Problem) -> Result<(), NoStorage> {
    store_in_tab(KEY, &serde_json::to_string(problem).unwrap_or_default());
    stored_in_tab(KEY).ok_or(NoStorage)?;
    Route::Teach(None).open();
    Ok(())
}

/// Gives a problem only once, so that Back and a reload do not add it again.
pub fn take() -> Option<Problem> {
    let json = stored_in_tab(KEY)?;
    forget_in_tab(KEY);
    serde_json::from_str(&json).ok()
}
