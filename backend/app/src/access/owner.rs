//! Signing the owner in.

use std::time::Duration;

use anyhow::{anyhow, bail};
use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};

use crate::blocking::blocking;
use crate::ids::{digest, random_id};
use crate::refusal::Refusal;
use crate::store::Store;

pub const SESSION_SECONDS: i64 = 30 * 24 * 60 * 60;
const MIN_PASSWORD_CHARS: usize = 10;
const MAX_PASSWORD_CHARS: usize = 200;
const DELAY_AFTER_A_WRONG_GUESS: Duration = Duration::from_secs(1);

/// Returns the password's hash.
pub async fn set_password(store: &Store, password: String) -> anyhow::Result<String> {
    if !(MIN_PASSWORD_CHARS..=MAX_PASSWORD_CHARS).contains(&password.chars().count()) {
        bail!(Refusal::Invalid(format!("a password has {MIN_PASSWORD_CHARS} to {MAX_PASSWORD_CHARS} characters")));
    }
    let hashed = blocking(move || Argon2::default().hash_password(password.as_bytes())).await?;
    let hash = hashed.map_err(|error| anyhow!("the password cannot be hashed: {error}"))?.to_string();
    store.set_password_hash(&hash).await?;
    Ok(hash)
}

/// Returns a new session's token. A wrong guess takes a second, which slows guessing only if callers take turns.
pub async fn sign_in(store: &Store, password: String) -> anyhow::Result<String> {
    let Some(hash) = store.password_hash().await? else {
        bail!(Refusal::forbidden("no password is set: run `graphmoot password` on the server"));
    };
    let stored = hash.clone();
    if !blocking(move || matches_hash(&password, &stored)).await? {
        tokio::time::sleep(DELAY_AFTER_A_WRONG_GUESS).await;
        bail!(Refusal::forbidden("that is not the password"));
    }
    new_session(store, &hash).await
}

fn matches_hash(password: &str, hash: &str) -> bool {
    PasswordHash::new(hash).is_ok_and(|hash| Argon2::default().verify_password(password.as_bytes(), &hash).is_ok())
}

/// Returns the session's token.
pub async fn new_session(store: &Store, password_hash: &str) -> anyhow::Result<String> {
    let token = random_id() + &random_id();
    store.add_session(&digest(token.as_bytes()), SESSION_SECONDS, password_hash).await?;
    Ok(token)
}
