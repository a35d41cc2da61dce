//! One cap on the spending of several runs.

use graphmoot_core::chat::{Limits, Usage};

use crate::context::App;

pub struct SharedCap<'a> {
    pub app: &'a App,
    pub limits: &'a Limits,
    /// The ids of all the runs under the cap, whether they are stored yet or not.
    pub runs: Vec<String>,
}

impl SharedCap<'_> {
    /// The limits for one of the runs, with what the others have left of the cap.
    pub async fn limits_for(&self, run: &str) -> anyhow::Result<Limits> {
        let others = self.runs.iter().filter(|other| *other != run);
        Ok(self.limits.left_after(self.spent_by(others).await?))
    }

    pub async fn spent(&self) -> anyhow::Result<Usage> {
        self.spent_by(self.runs.iter()).await
    }

    async fn spent_by(&self, runs: impl Iterator<Item = &String>) -> anyhow::Result<Usage> {
        let mut spent = Usage::default();
        for run in runs {
            if let Some(run) = self.app.store.find_run(run).await? {
                spent += run.committed;
            }
        }
        Ok(spent)
    }
}
