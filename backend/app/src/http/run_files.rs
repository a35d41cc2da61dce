//! The files of published runs that visitors are downloading. However many they are, and however slow, a run is in memory once.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use axum::body::Bytes;
use tokio::sync::Mutex;

use crate::context::App;
use crate::ids::fingerprint;
use crate::runs::analysis::export;

#[derive(Default)]
pub struct RunFiles(Mutex<Held>);

#[derive(Default)]
struct Held {
    by_version: HashMap<String, Weak<String>>,
    /// Kept for an audience that comes one by one.
    latest: Option<Arc<String>>,
}

struct Shared(Arc<String>);

impl AsRef<[u8]> for Shared {
    fn as_ref(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

impl RunFiles {
    pub async fn get(&self, app: &App, id: &str) -> anyhow::Result<Bytes> {
        let version = fingerprint(&app.store.run(id).await?)?;
        let mut held = self.0.lock().await;
        held.by_version.retain(|_, file| file.strong_count() > 0);
        let file = match held.by_version.get(&version).and_then(Weak::upgrade) {
            Some(file) => file,
            None => Arc::new(export::whole(app, id).await?),
        };
        held.by_version.insert(version, Arc::downgrade(&file));
        held.latest = Some(file.clone());
        Ok(Bytes::from_owner(Shared(file)))
    }
}
