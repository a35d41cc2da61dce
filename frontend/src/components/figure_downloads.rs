//! The buttons that save a figure as SVG, as PNG, or as its numbers.

use std::rc::Rc;

use graphmoot_core::wording::csv_text;
use leptos::prelude::*;

use super::status::ErrorSlot;
use crate::browser::TaskSlot;
use crate::io::{save, save_as_png, save_csv};

const MAX_FILE_NAME_CHARS: usize = 80;

#[derive(Clone, Copy)]
enum Format {
    Svg,
    Png,
    Csv,
}

struct Figure {
    title: String,
    svg: Box<dyn Fn() -> String>,
    numbers: Box<dyn Fn() -> Vec<Vec<String>>>,
}

/// The files are named after `title`. `svg` and `numbers` are called only when a file is asked for.
pub fn figure_downloads(
    title: impl Into<String>,
    svg: impl Fn() -> String + 'static,
    numbers: impl Fn() -> Vec<Vec<String>> + 'static,
) -> AnyView {
    buttons(Rc::new(Figure { title: title.into(), svg: Box::new(svg), numbers: Box::new(numbers) }))
}

fn buttons(figure: Rc<Figure>) -> AnyView {
    let error = ErrorSlot::default();
    let task = TaskSlot::default();
    let button = |(format, text): (Format, &'static str)| {
        let label = format!("Download {} as {text}", figure.title);
        let figure = figure.clone();
        let download = move |_| {
            let name = format!("{}.{}", file_stem(&figure.title), text.to_ascii_lowercase());
            match format {
                Format::Svg => _ = error.report(save(&name, "image/svg+xml", &(figure.svg)())),
                Format::Csv => _ = error.report(save_csv(&name, &csv_text((figure.numbers)()))),
                Format::Png => {
                    let svg = (figure.svg)();
                    task.run(async move { _ = error.report(save_as_png(&name, &svg).await) });
                }
            }
        };
        view! {
            <button type="button" aria-label=label on:click=download>
                {text}
            </button>
        }
    };
    view! {
        <div class="row tight downloads">
            <span class="muted">"Download"</span>
            {[(Format::Svg, "SVG"), (Format::Png, "PNG"), (Format::Csv, "CSV")].map(button)}
            {error.view()}
        </div>
    }
    .into_any()
}

/// "Which GNNs agree" becomes "which-gnns-agree".
fn file_stem(title: &str) -> String {
    let words = title.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut stem = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    stem.truncate(MAX_FILE_NAME_CHARS);
    stem
}
