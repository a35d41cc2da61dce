//! Saves files that the page has made.

use std::time::Duration;

use js_sys::Array;
use leptos::prelude::{document, set_timeout};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, BlobPropertyBag, CanvasRenderingContext2d, HtmlAnchorElement, HtmlCanvasElement, HtmlImageElement, Url,
};

/// In the query of a link to a server's file, this gets any CSV the same byte-order mark that [`save_csv`] adds.
pub const FOR_SPREADSHEETS: &str = "bom=true";
/// Long enough for the browser to have read the file.
const URL_LIFETIME: Duration = Duration::from_secs(60);
/// A PNG has twice its SVG's size, within these limits on its longer side. Phones refuse a larger canvas.
const MIN_PNG_SIDE: f64 = 1600.0;
const MAX_PNG_SIDE: f64 = 4096.0;

#[derive(Debug, thiserror::Error)]
#[error("{name} cannot be saved.")]
pub struct SaveError {
    name: String,
}

pub fn save(name: &str, media_type: &str, text: &str) -> Result<(), SaveError> {
    let saved = blob_url(text, media_type).and_then(|url| download(name, &url));
    saved.map_err(|_| SaveError { name: name.to_owned() })
}

/// Adds a byte-order mark, which Excel needs in order to show accents.
pub fn save_csv(name: &str, csv: &str) -> Result<(), SaveError> {
    save(name, "text/csv", &format!("\u{feff}{csv}"))
}

pub async fn save_as_png(name: &str, svg: &str) -> Result<(), SaveError> {
    let saved = png_url(svg).await.and_then(|url| download(name, &url));
    saved.map_err(|_| SaveError { name: name.to_owned() })
}

fn blob_url(text: &str, media_type: &str) -> Result<String, JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    let blob = Blob::new_with_str_sequence_and_options(&Array::of1(&text.into()), &options)?;
    let url = Url::create_object_url_with_blob(&blob)?;
    let expiring = url.clone();
    let revoke = move || {
        let _ = Url::revoke_object_url(&expiring);
    };
    set_timeout(revoke, URL_LIFETIME);
    Ok(url)
}

async fn png_url(svg: &str) -> Result<String, JsValue> {
    let image = HtmlImageElement::new()?;
    image.set_src(&blob_url(svg, "image/svg+xml")?);
    JsFuture::from(image.decode()).await?;
    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    let svg_size = [image.natural_width(), image.natural_height()].map(f64::from);
    let longer_side = svg_size[0].max(svg_size[1]);
    let scale = (2.0 * longer_side).clamp(MIN_PNG_SIDE, MAX_PNG_SIDE) / longer_side;
    let [width, height] = svg_size.map(|side| (side * scale).round());
    canvas.set_width(width as u32);
    canvas.set_height(height as u32);
    let context: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    context.draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width, height)?;
    canvas.to_data_url()
}

fn download(name: &str, url: &str) -> Result<(), JsValue> {
    let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    link.set_href(url);
    link.set_download(name);
    link.click();
    Ok(())
}
