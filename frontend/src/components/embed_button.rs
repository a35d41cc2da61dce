//! The HTML that puts one of our pages into a course page.

use leptos::prelude::*;

use super::buttons::copy_button;
use crate::browser::Route;

/// Fits a graph with its timeline and tools, or one exercise.
const HEIGHT_PIXELS: u32 = 780;

/// `title` tells a screen reader what the frame holds.
pub fn embed_button(title: &'static str, route: impl Fn() -> Route + Send + Sync + 'static) -> AnyView {
    let iframe = move || {
        let url = route().url().replacen('#', "?embed#", 1).replace('&', "&amp;");
        format!(
            r#"<iframe src="{url}" title="{title}" width="100%" height="{HEIGHT_PIXELS}" style="border: 0" allow="clipboard-write"></iframe>"#
        )
    };
    copy_button("Copy iframe", Signal::derive(iframe))
}
