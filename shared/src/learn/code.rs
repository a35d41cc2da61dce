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

/// Each message completes "This link …" or "This code …".
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CodeError<E> {
    #[error("is damaged: part of it is missing or has been changed.")]
    Damaged,
    #[error("was made by a newer Graphmoot than this one.")]
    NewerVersion,
    #[error("is for another page.")]
    OtherPage,
    #[error("cannot be used. {0}")]
    Invalid(E),
}

/// Something that travels as a code.
pub trait Coded: Serialize + DeserializeOwned {
    /// Its message is a whole sentence.
    type Error: std::error::Error;

    /// Whether it makes sense. Anyone can write a code, so one that decodes may still not.
    fn check(&self) -> Result<(), Self::Error>;

    fn to_code(&self) -> String {
        pack(&serde_json::to_vec(self).unwrap_or_default())
    }

    fn from_code(code: &str) -> Result<Self, CodeError<Self::Error>> {
        let json = unpack(code)?;
        let value: Self = serde_json::from_slice(&json).map_err(|_| CodeError::OtherPage)?;
        value.check().map_err(CodeError::Invalid)?;
        Ok(value)
    }
}

fn pack(json: &[u8]) -> String {
    let compressed = miniz_oxide::deflate::compress_to_vec_zlib(json, 6);
    format!("{VERSION}.{}", URL_SAFE_NO_PAD.encode(compressed))
}

fn unpack<E>(code: &str) -> Result<Vec<u8>, CodeError<E>> {
    // A link at the end of a sentence often takes the punctuation with it.
    let (version, data) = code.trim_end_matches(['.', ',', ')']).split_once('.').ok_or(CodeError::Damaged)?;
    match version.parse::<u32>() {
        Ok(VERSION) => {}
        Ok(later) if later > VERSION => return Err(CodeError::NewerVersion),
        _ => return Err(CodeError::Damaged),
    }
    let compressed = URL_SAFE_NO_PAD.decode(data).map_err(|_| CodeError::Damaged)?;
    miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&compressed, MAX_JSON_BYTES).map_err(|_| CodeError::Damaged)
}
