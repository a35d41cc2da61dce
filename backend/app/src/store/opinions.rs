//! Outside agents' opinions, stored under a hash of their contents, so that a run no longer needs their files.

use anyhow::Context;
use graphmoot_core::dataset::Opinions;
use graphmoot_core::gmagent::OutsideAgent;

use super::blobs::Blob;
use super::database::{DAMAGED, Store};
use crate::ids::digest;
use crate::refusal::Refusal;

impl Store {
    pub async fn add_opinions(&self, name: &str, opinions: &Opinions) -> anyhow::Result<OutsideAgent> {
        let json = serde_json::to_vec(opinions)?;
        let opinions_id = digest(&json)[..24].to_owned();
        if !self.has_blob(Blob::Opinions, &opinions_id).await? {
            self.add_blobs(Blob::Opinions, &[(&opinions_id, &json)]).await?;
        }
        Ok(OutsideAgent { name: name.to_owned(), opinions_id })
    }

    pub async fn opinions(&self, agent: &OutsideAgent) -> anyhow::Result<Opinions> {
        // Deleting the only other run that had them may free them in the moment before a new run is stored.
        let json = self.blob(Blob::Opinions, &agent.opinions_id).await?.ok_or_else(|| {
            Refusal::NotFound(format!("the opinions of {} are no longer stored: repeat the command", agent.name))
        })?;
        serde_json::from_slice(&json).context(DAMAGED)
    }
}
