//! The files that lie beside the pages, which the static site has too.

use gloo_net::http::{Request, Response};
use wasm_bindgen_futures::JsFuture;

use super::streams::Lines;
use crate::browser::fetch_asset;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{title} cannot be loaded. Check the connection, and reload.")]
pub struct AssetError {
    pub(super) title: &'static str,
}

/// `title` names the file in an error.
pub async fn asset_text(name: &str, title: &'static str) -> Result<String, AssetError> {
    let text = JsFuture::from(fetch_asset(name)).await.ok();
    text.and_then(|text| text.as_string()).ok_or(AssetError { title })
}

pub async fn asset_lines(name: &'static str) -> Result<Lines, AssetError> {
    let response = Request::get(name).send().await.ok().filter(Response::ok);
    let body = response.and_then(|response| response.body());
    body.map(Lines::new).ok_or(AssetError { title: name })
}
