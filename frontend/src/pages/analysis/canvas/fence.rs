//! Waits for the GPU without blocking the page.

use std::time::Duration;

use wasm_bindgen::prelude::{JsCast, JsValue, wasm_bindgen};
use web_sys::WebGl2RenderingContext as Gl;

use crate::browser::sleep;

const POLL_INTERVAL: Duration = Duration::from_millis(10);

#[wasm_bindgen]
extern "C" {
    /// A WebGL2 context's methods for fences. A fence is null once the context is lost.
    type Fences;
    #[wasm_bindgen(method, js_name = fenceSync)]
    fn fence_sync(this: &Fences, condition: u32, flags: u32) -> JsValue;
    #[wasm_bindgen(method, js_name = getSyncParameter)]
    fn get_sync_parameter(this: &Fences, fence: &JsValue, name: u32) -> JsValue;
    #[wasm_bindgen(method, js_name = deleteSync)]
    fn delete_sync(this: &Fences, fence: &JsValue);
}

/// Returns once the GPU has carried out all earlier commands, or the context is lost.
pub async fn gpu_has_finished(gl: Gl) {
    let fences: &Fences = gl.unchecked_ref();
    let fence = fences.fence_sync(Gl::SYNC_GPU_COMMANDS_COMPLETE, 0);
    if fence.is_null() {
        return;
    }
    gl.flush();
    while fences.get_sync_parameter(&fence, Gl::SYNC_STATUS) == Gl::UNSIGNALED {
        sleep(POLL_INTERVAL).await;
    }
    fences.delete_sync(&fence);
}
