//! Waits for the GPU without blocking the page.

use std::time::Duration;

use js_sys::Date;
use web_sys::WebGl2RenderingContext as Gl;

use crate::browser::{next_frame, sleep};

const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// A frame that comes within this time did not wait for the GPU, even on a screen of 30 Hz.
const PROMPT_FRAME_MS: f64 = 70.0;
const PROMPT_FRAMES_WANTED: u32 = 3;
const MAX_PAINTING_MS: f64 = 3000.0;

/// Returns once the browser's GPU process has painted the page, which shows in frames coming promptly again.
///
/// Making a WebGL context waits for that process, and blocks the page for as long as it is busy.
pub async fn page_is_painted() {
    let deadline = Date::now() + MAX_PAINTING_MS;
    let mut prompt_frames = 0;
    while prompt_frames < PROMPT_FRAMES_WANTED && Date::now() < deadline {
        let asked_at = Date::now();
        next_frame().await;
        let is_prompt = Date::now() - asked_at < PROMPT_FRAME_MS;
        prompt_frames = if is_prompt { prompt_frames + 1 } else { 0 };
    }
}

/// Returns once the GPU has carried out all earlier commands, or the context is lost.
pub async fn gpu_has_finished(gl: Gl) {
    let Some(fence) = gl.fence_sync(Gl::SYNC_GPU_COMMANDS_COMPLETE, 0) else { return };
    gl.flush();
    while gl.get_sync_parameter(&fence, Gl::SYNC_STATUS) == Gl::UNSIGNALED {
        sleep(POLL_INTERVAL).await;
    }
    gl.delete_sync(Some(&fence));
}
