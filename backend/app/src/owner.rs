//! Signing the owner in.

use std::time::Duration;

use anyhow::anyhow;
use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};

use crate::app::{Refusal, blocking, digest, random_id};
use crate::store::Store;

pub const SESSION_SECONDS: i64 = 30 * 24 * 60 * 60;
const PASSWORD_CHARS: std::ops::RangeInclusive<usize> = 10..=200;
const AFTER_A_WRONG_GUESS: Duration = Duration::from_secs(1);

/// Returns its hash.
pub async fn set_password(store: &Store, password: String) -> anyhow::Result<String> {
    if !PASSWORD_CHARS.contains(&password.chars().count()) {
        Err(Refusal::Invalid(format!(
            "a password has {} to {} characters",
            PASSWORD_CHARS.start(),
            PASSWORD_CHARS.end()
        )))?;
    }
    let hash =
        blocking(move || Argon2::default().hash_password(password.as_bytes()).map(|hash| hash.to_string())).await?;
    let hash = hash.map_err(|error| anyhow!("the password cannot be hashed: {error}"))?;
    store.set_password_hash(&hash).await.map(|()| hash)
}

/// Returns a new session's token. A wrong guess takes a second, so callers should take turns.
pub async fn sign_in(store: &Store, password: String) -> anyhow::Result<String> {
    let unset = || Refusal::Forbidden("no password is set: run `graphmoot password` on the server".to_owned());
    let hash = store.password_hash().await?.ok_or_else(unset)?;
    let stored = hash.clone();
    let verify = move |hash: PasswordHash| Argon2::default().verify_password(password.as_bytes(), &hash).is_ok();
    if !blocking(move || PasswordHash::new(&stored).is_ok_and(verify)).await? {
        tokio::time::sleep(AFTER_A_WRONG_GUESS).await;
        Err(Refusal::Forbidden("that is not the password".to_owned()))?;
    }
    new_session(store, &hash).await
}

pub async fn new_session(store: &Store, password_hash: &str) -> anyhow::Result<String> {
    let token = random_id() + &random_id();
    store.add_session(&digest(token.as_bytes()), SESSION_SECONDS, password_hash).await.map(|()| token)
}
