//! Saves files that the page has made.

use std::time::Duration;

use js_sys::Array;
use leptos::prelude::{document, set_timeout};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, BlobPropertyBag, CanvasRenderingContext2d, HtmlAnchorElement, HtmlCanvasElement, HtmlImageElement, Url,
};

/// Long enough for the browser to have read the file.
const URL_LIFETIME: Duration = Duration::from_secs(60);

#[derive(Debug, thiserror::Error)]
#[error("{name} cannot be saved.")]
pub struct SaveError {
    name: String,
}

pub fn save(name: &str, media_type: &str, text: &str) -> Result<(), SaveError> {
    let saved = blob_url(text, media_type).and_then(|url| download(name, &url));
    saved.map_err(|_| SaveError { name: name.to_owned() })
}

/// Saves a square SVG picture as a PNG of `side` pixels.
pub async fn save_as_png(name: &str, svg: &str, side: u32) -> Result<(), SaveError> {
    let saved = png_url(svg, side).await.and_then(|url| download(name, &url));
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

async fn png_url(svg: &str, side: u32) -> Result<String, JsValue> {
    let image = HtmlImageElement::new()?;
    image.set_src(&blob_url(svg, "image/svg+xml")?);
    JsFuture::from(image.decode()).await?;
    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    canvas.set_width(side);
    canvas.set_height(side);
    let context: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    context.draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, side.into(), side.into())?;
    canvas.to_data_url()
}

fn download(name: &str, url: &str) -> Result<(), JsValue> {
    let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    link.set_href(url);
    link.set_download(name);
    link.click();
    Ok(())
}
