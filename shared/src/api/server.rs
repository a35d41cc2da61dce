//! The server itself: its health, what it offers, and its errors.

use serde::{Deserialize, Serialize};

use crate::chat::Price;

/// The body of every reply that is not a success.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct ErrorBody {
    pub error: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Health {
    pub status: String,
    pub version: String,
}

/// What this server offers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Catalogue {
    /// A form starts with the first.
    pub models: Vec<ModelOffer>,
    pub datasets: Vec<String>,
    /// `None` in a build without libtorch.
    pub device: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct ModelOffer {
    pub spec: String,
    /// What it costs in time or download, where that is known.
    pub note: String,
    /// On 2 CPU cores, where that was measured.
    pub seconds_per_debate: Option<u32>,
    pub price: Option<Price>,
}

impl ModelOffer {
    pub fn note_for_debates(&self) -> String {
        match self.seconds_per_debate {
            Some(seconds) => format!("{}. A debate takes about {seconds} s on 2 CPU cores", self.note),
            None => self.note.clone(),
        }
    }
}
