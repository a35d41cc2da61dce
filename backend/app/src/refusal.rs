//! The errors that the caller can correct. The server turns each kind into an HTTP status.

use std::fmt::Display;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Refusal {
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    Forbidden(String),
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    Conflict(String),
    #[error("{0}")]
    TooMany(String),
}

impl Refusal {
    pub fn invalid(cause: impl Display) -> Self {
        Self::Invalid(cause.to_string())
    }

    pub fn forbidden(cause: impl Display) -> Self {
        Self::Forbidden(cause.to_string())
    }

    pub fn not_found(cause: impl Display) -> Self {
        Self::NotFound(cause.to_string())
    }

    pub fn conflict(cause: impl Display) -> Self {
        Self::Conflict(cause.to_string())
    }

    pub fn too_many(cause: impl Display) -> Self {
        Self::TooMany(cause.to_string())
    }
}
