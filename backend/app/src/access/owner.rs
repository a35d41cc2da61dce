//! Signing the owner in, with the password or with the token that is kept in `GRAPHMOOT_HOME`.

use std::path::Path;
use std::time::Duration;

use anyhow::{anyhow, bail};
use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};

use crate::blocking::blocking;
use crate::files::{lock_beside, write_private};
use crate::ids::{digest, random_id};
use crate::refusal::Refusal;
use crate::store::Store;

pub const SESSION_SECONDS: i64 = 30 * 24 * 60 * 60;
const TOKEN_FILE: &str = "token";
const MIN_PASSWORD_CHARS: usize = 10;
const MAX_PASSWORD_CHARS: usize = 200;
const DELAY_AFTER_A_WRONG_GUESS: Duration = Duration::from_secs(1);

fn new_token() -> String {
    random_id() + &random_id()
}

/// The owner's token, from its file in `home`. A new one is written if the database does not know that one.
///
/// It is a session like any other, so it works on every server of a database, and a new password ends it.
pub async fn token(store: &Store, home: &Path) -> anyhow::Result<String> {
    let path = home.join(TOKEN_FILE);
    // Servers that start together must agree on it.
    let lock_path = path.clone();
    let _lock = blocking(move || lock_beside(&lock_path)).await??;
    if let Ok(saved) = std::fs::read_to_string(&path)
        && store.has_session(&digest(saved.trim().as_bytes())).await?
    {
        return Ok(saved.trim().to_owned());
    }
    let token = new_token();
    store.add_lasting_session(&digest(token.as_bytes())).await?;
    write_private(&path, &token)?;
    Ok(token)
}

/// Ends every session, and replaces the owner's token. Returns the password's hash.
pub async fn set_password(store: &Store, home: &Path, password: String) -> anyhow::Result<String> {
    if !(MIN_PASSWORD_CHARS..=MAX_PASSWORD_CHARS).contains(&password.chars().count()) {
        bail!(Refusal::Invalid(format!("a password has {MIN_PASSWORD_CHARS} to {MAX_PASSWORD_CHARS} characters")));
    }
    let hashed = blocking(move || Argon2::default().hash_password(password.as_bytes())).await?;
    let hash = hashed.map_err(|error| anyhow!("the password cannot be hashed: {error}"))?.to_string();
    store.set_password_hash(&hash).await?;
    token(store, home).await?;
    Ok(hash)
}

/// Returns a new session's token, so that signing out of a browser does not end the owner's token.
pub async fn sign_in_with_token(store: &Store, given: &str) -> anyhow::Result<Option<String>> {
    let token = new_token();
    let given_hash = digest(given.trim().as_bytes());
    let is_known = store.add_session_from(&digest(token.as_bytes()), SESSION_SECONDS, &given_hash).await?;
    Ok(is_known.then_some(token))
}

/// Takes the password or the owner's token, and returns a new session's token.
///
/// A wrong password takes a second, which slows guessing only if callers take turns.
pub async fn sign_in(store: &Store, password: String) -> anyhow::Result<String> {
    if let Some(token) = sign_in_with_token(store, &password).await? {
        return Ok(token);
    }
    let Some(hash) = store.password_hash().await? else {
        bail!(Refusal::forbidden("that is not the owner's token, and no password is set"));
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
    let token = new_token();
    store.add_session(&digest(token.as_bytes()), SESSION_SECONDS, password_hash).await?;
    Ok(token)
}
