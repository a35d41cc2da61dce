//! Strangers' costly requests run a few at a time, and one at a time from each network, so that a flood delays its sender most.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use tokio::sync::{Mutex, Semaphore};

use crate::access::allowance::Network;
use crate::refusal::Refusal;

pub struct Turns {
    slots: Arc<Semaphore>,
    most_in_line: usize,
    /// A line lasts as long as somebody is in it.
    lines: Mutex<HashMap<Network, Weak<Mutex<()>>>>,
}

impl Turns {
    pub fn new(at_once: usize, most_in_line: usize) -> Self {
        Self { slots: Arc::new(Semaphore::new(at_once)), most_in_line, lines: Mutex::default() }
    }

    pub async fn in_turn<T: Send + 'static>(
        &self,
        network: Network,
        work: impl Future<Output = T> + Send + 'static,
    ) -> anyhow::Result<T> {
        let turn = self.line_of(network).await?.lock_owned().await;
        let slot = self.slots.clone().acquire_owned().await?;
        // In a task of its own, or hanging up would free the slot while the work went on.
        let holding = async move {
            let _turn = turn;
            let _slot = slot;
            work.await
        };
        Ok(tokio::spawn(holding).await?)
    }

    async fn line_of(&self, network: Network) -> Result<Arc<Mutex<()>>, Refusal> {
        let mut lines = self.lines.lock().await;
        lines.retain(|_, line| line.strong_count() > 0);
        let line = lines.get(&network).and_then(Weak::upgrade).unwrap_or_default();
        lines.insert(network, Arc::downgrade(&line));
        if Arc::strong_count(&line) > self.most_in_line {
            Err(Refusal::TooMany("too many requests from your network are waiting: try again shortly".to_owned()))
        } else {
            Ok(line)
        }
    }
}

#[cfg(test)]
mod tests {
    use futures::poll;
    use tokio::sync::oneshot;

    use super::*;

    #[tokio::test]
    async fn a_flood_holds_one_slot_even_if_it_hangs_up_and_is_refused_past_its_line() {
        let turns = Turns::new(2, 2);
        let [flood, other] = [1, 2].map(|last| Network::of([192, 0, 2, last].into()));
        let (finish, finished) = oneshot::channel::<()>();
        assert!(poll!(Box::pin(turns.in_turn(flood, finished))).is_pending());
        let mut second = Box::pin(turns.in_turn(flood, async {}));
        assert!(poll!(&mut second).is_pending());
        assert!(turns.in_turn(flood, async {}).await.unwrap_err().to_string().contains("too many"));
        turns.in_turn(other, async {}).await.unwrap();
        assert!(poll!(&mut second).is_pending());
        finish.send(()).unwrap();
        second.await.unwrap();
        turns.in_turn(flood, async {}).await.unwrap();
        assert_eq!(turns.lines.lock().await.len(), 1);
    }
}
