//! An analysis's stored events, and the state that they add up to.

use futures::TryStreamExt;
use graphmoot_core::gmagent::{AnalysisState, Event};

use crate::runs::context::RunContext;
use crate::store::Store;

pub(super) async fn replay(store: &Store, run: &str) -> anyhow::Result<AnalysisState> {
    let mut state = AnalysisState::default();
    let mut events = store.events(run, 0);
    while let Some((_, event)) = events.try_next().await? {
        state.apply(event);
    }
    Ok(state)
}

/// The log of a run that this process is working on.
pub(super) struct Log<'a> {
    pub context: &'a RunContext<'a>,
    pub state: AnalysisState,
}

impl<'a> Log<'a> {
    pub async fn open(context: &'a RunContext<'a>) -> anyhow::Result<Self> {
        Ok(Self { context, state: replay(&context.app.store, context.run).await? })
    }

    pub async fn record(&mut self, event: Event) -> anyhow::Result<()> {
        self.record_all(vec![event]).await
    }

    /// Stores all of the events or none, and then applies them.
    pub async fn record_all(&mut self, events: Vec<Event>) -> anyhow::Result<()> {
        self.context.app.store.append_events(self.context.run, &events).await?;
        for event in events {
            self.state.apply(event.clone());
            self.context.observer.event(&event, &self.state);
        }
        Ok(())
    }
}
