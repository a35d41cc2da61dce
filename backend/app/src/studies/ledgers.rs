//! Keeps each study's ledger in memory. Steps that come at the same time share a transaction, and so one wait for the disk.

use std::collections::HashMap;
use std::sync::Arc;

use graphmoot_core::study::Ledger;
use tokio::sync::{Mutex, oneshot};

use crate::app::Refusal;
use crate::store::{Folded, Store};

struct Job {
    work: Box<dyn FnOnce(&mut Ledger) + Send>,
    stored: oneshot::Sender<anyhow::Result<()>>,
}

#[derive(Default)]
struct Book {
    waiting: Mutex<Vec<Job>>,
    /// Dropped whenever a transaction fails, since it may then be ahead of the database.
    folded: Mutex<Option<Folded>>,
}

pub struct Ledgers {
    store: Store,
    books: Mutex<HashMap<String, Arc<Book>>>,
}

impl Ledgers {
    pub fn new(store: Store) -> Self {
        Self { store, books: Mutex::default() }
    }

    /// Returns once all that `work` saw and did is durable.
    pub async fn with<T: Send + 'static>(
        &self,
        id: &str,
        work: impl FnOnce(&mut Ledger) -> T + Send + 'static,
    ) -> anyhow::Result<T> {
        let book = self.books.lock().await.entry(id.to_owned()).or_default().clone();
        let (answer, answered) = oneshot::channel();
        let (stored, is_stored) = oneshot::channel();
        book.waiting.lock().await.push(Job { work: Box::new(move |ledger| drop(answer.send(work(ledger)))), stored });
        // In a task of its own, so that a caller who hangs up does not take the others' steps along.
        tokio::spawn(book.flush(self.store.clone(), id.to_owned()));
        is_stored.await??;
        Ok(answered.await?)
    }
}

impl Book {
    async fn flush(self: Arc<Self>, store: Store, id: String) {
        let mut folded = self.folded.lock().await;
        let jobs = std::mem::take(&mut *self.waiting.lock().await);
        if jobs.is_empty() {
            return;
        }
        let (works, callers): (Vec<_>, Vec<_>) = jobs.into_iter().map(|job| (job.work, job.stored)).unzip();
        let change = |ledger: &mut Ledger| works.into_iter().for_each(|work| work(ledger));
        let outcome = store.change_study(&id, folded.take(), change).await.map(|changed| *folded = Some(changed));
        let copy = |error: &anyhow::Error| match error.downcast_ref::<Refusal>() {
            Some(refusal) => refusal.clone().into(),
            None => anyhow::anyhow!("{error:#}"),
        };
        callers.into_iter().for_each(|caller| drop(caller.send(outcome.as_ref().copied().map_err(copy))));
    }
}
