//! Hashes and random ids.

use sha2::{Digest, Sha256};

/// The SHA-256 of the bytes, in hexadecimal.
pub fn digest(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// The SHA-256 of the value's JSON, in hexadecimal.
pub fn fingerprint(value: &impl serde::Serialize) -> anyhow::Result<String> {
    Ok(digest(&serde_json::to_vec(value)?))
}

/// 122 random bits, in hexadecimal: enough for a secret.
pub fn random_id() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}

/// An id that is short enough to type, such as `a-fb55a4bf9f`.
pub fn short_id(prefix: char) -> String {
    format!("{prefix}-{}", &random_id()[..10])
}
