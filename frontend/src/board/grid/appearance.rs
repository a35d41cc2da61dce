//! What a canvas has to know of the page, and would otherwise get from its style sheet.

use leptos::prelude::*;
use wasm_bindgen::prelude::{Closure, wasm_bindgen};
use web_sys::Element;

use crate::browser::on_window;

#[wasm_bindgen]
extern "C" {
    type ResizeObserver;
    #[wasm_bindgen(constructor)]
    fn new(callback: &Closure<dyn Fn()>) -> ResizeObserver;
    #[wasm_bindgen(method)]
    fn observe(this: &ResizeObserver, element: &Element);
    #[wasm_bindgen(method)]
    fn disconnect(this: &ResizeObserver);

    type MediaQueryList;
    #[wasm_bindgen(js_name = matchMedia)]
    fn match_media(query: &str) -> MediaQueryList;
    #[wasm_bindgen(method, getter)]
    fn matches(this: &MediaQueryList) -> bool;
}

struct Observation {
    observer: ResizeObserver,
    _callback: Closure<dyn Fn()>,
}

impl Drop for Observation {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

/// Calls `handler` once the element is laid out, and again whenever its size or the window's zoom changes.
pub fn on_resize(element: impl Fn() -> Option<Element> + 'static, handler: impl Fn() + Copy + 'static) {
    on_window(leptos::ev::resize, move |_| handler());
    Effect::new(move |_: Option<Option<Observation>>| {
        let element = element()?;
        let callback = Closure::<dyn Fn()>::new(handler);
        let observer = ResizeObserver::new(&callback);
        observer.observe(&element);
        Some(Observation { observer, _callback: callback })
    });
}

pub fn prefers_reduced_motion() -> bool {
    match_media("(prefers-reduced-motion: reduce)").matches()
}
