//! Links and hand-in codes: `VERSION.DATA`, where the data is JSON, in zlib, in URL-safe Base64.
//!
//! A code made by any release opens in every later one. zlib's checksum tells a damaged code from a whole one.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::Serialize;
use serde::de::DeserializeOwned;

const VERSION: u32 = 1;
/// Several times the densest scene.
const MAX_JSON_BYTES: usize = 8 << 20;

/// Something that travels as a code.
pub trait Coded: Serialize + DeserializeOwned {
    /// Says in a sentence why it makes no sense, if it does not. Anyone can write a code.
    fn check(&self) -> Result<(), String>;

    fn to_code(&self) -> String {
        pack(&serde_json::to_vec(self).unwrap_or_default())
    }

    /// The error completes "This link …" or "This code …".
    fn from_code(code: &str) -> Result<Self, String> {
        let value: Self = serde_json::from_slice(&unpack(code)?).map_err(|_| "is for another page.".to_owned())?;
        value.check().map_err(|cause| format!("cannot be used. {cause}"))?;
        Ok(value)
    }
}

fn pack(json: &[u8]) -> String {
    format!("{VERSION}.{}", URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(json, 6)))
}

fn unpack(code: &str) -> Result<Vec<u8>, &'static str> {
    const DAMAGED: &str = "is damaged: part of it is missing or has been changed.";
    // A link at the end of a sentence often takes the punctuation with it.
    let (version, data) = code.trim_end_matches(['.', ',', ')']).split_once('.').ok_or(DAMAGED)?;
    match version.parse::<u32>() {
        Ok(VERSION) => {}
        Ok(later) if later > VERSION => return Err("was made by a newer Graphmoot than this one."),
        _ => return Err(DAMAGED),
    }
    let packed = URL_SAFE_NO_PAD.decode(data).map_err(|_| DAMAGED)?;
    miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&packed, MAX_JSON_BYTES).map_err(|_| DAMAGED)
}
