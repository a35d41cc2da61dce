//! Signing in, and publishing a run.

use serde::{Deserialize, Serialize};

/// Graphmoot's pages send this header. Another site's page cannot, since the server allows no cross-origin request.
pub const OWN_PAGE_HEADER: &str = "x-graphmoot-page";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Access {
    pub has_password: bool,
    pub is_signed_in: bool,
    /// Whoever is signed in is the owner.
    pub is_owner: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Password {
    /// To sign in, the owner's token will also do.
    pub password: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Session {
    pub token: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Publish {
    pub is_published: bool,
}
