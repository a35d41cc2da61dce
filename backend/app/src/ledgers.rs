//! Keeps each study's ledger in memory. Steps that come at the same time share a transaction, and so one wait for the disk.

use std::collections::HashMap;
use std::sync::Arc;

use graphmoot_core::study::Ledger;
use tokio::sync::{Mutex, oneshot};

use crate::refusal::Refusal;
use crate::store::{Store, StoredLedger};

struct Change {
    work: Box<dyn FnOnce(&mut Ledger) + Send>,
    stored: oneshot::Sender<anyhow::Result<()>>,
}

#[derive(Default)]
struct CachedLedger {
    waiting: Mutex<Vec<Change>>,
    /// Dropped whenever a transaction fails, since it may then be ahead of the database.
    ledger: Mutex<Option<StoredLedger>>,
}

pub struct Ledgers {
    store: Store,
    cache: Mutex<HashMap<String, Arc<CachedLedger>>>,
}

impl Ledgers {
    pub fn new(store: Store) -> Self {
        Self { store, cache: Mutex::default() }
    }

    /// Returns once all that `work` saw and did is durable.
    pub async fn with<T: Send + 'static>(
        &self,
        id: &str,
        work: impl FnOnce(&mut Ledger) -> T + Send + 'static,
    ) -> anyhow::Result<T> {
        let cached = self.cache.lock().await.entry(id.to_owned()).or_default().clone();
        let (answer, answered) = oneshot::channel();
        let (stored, is_stored) = oneshot::channel();
        cached
            .waiting
            .lock()
            .await
            .push(Change { work: Box::new(move |ledger| drop(answer.send(work(ledger)))), stored });
        // In a task of its own, so that a caller who hangs up does not take the others' steps along.
        tokio::spawn(cached.flush(self.store.clone(), id.to_owned()));
        is_stored.await??;
        Ok(answered.await?)
    }
}

impl CachedLedger {
    async fn flush(self: Arc<Self>, store: Store, id: String) {
        let mut ledger = self.ledger.lock().await;
        let changes = std::mem::take(&mut *self.waiting.lock().await);
        if changes.is_empty() {
            return;
        }
        let (works, callers): (Vec<_>, Vec<_>) = changes.into_iter().map(|change| (change.work, change.stored)).unzip();
        let apply_all = |ledger: &mut Ledger| {
            for work in works {
                work(ledger);
            }
        };
        let result = store.change_study(&id, ledger.take(), apply_all).await;
        for caller in callers {
            // A caller who has hung up needs no answer.
            let _ = caller.send(result.as_ref().map(drop).map_err(copy_error));
        }
        *ledger = result.ok();
    }
}

/// A refusal stays one, so that it keeps its HTTP status.
fn copy_error(error: &anyhow::Error) -> anyhow::Error {
    match error.downcast_ref::<Refusal>() {
        Some(refusal) => refusal.clone().into(),
        None => anyhow::anyhow!("{error:#}"),
    }
}
