//! What every service needs.

use std::path::PathBuf;

use crate::files::{create_home, home};
use crate::ledgers::Ledgers;
use crate::metrics::Metrics;
use crate::models::Models;
use crate::store::{Location, Store};
use crate::weights;

pub struct App {
    pub home: PathBuf,
    pub store: Store,
    pub models: Models,
    pub ledgers: Ledgers,
    pub metrics: Metrics,
}

impl App {
    /// Reads the configuration, opens the database, and brings what an earlier release stored up to date.
    pub async fn open() -> anyhow::Result<Self> {
        Self::open_offering(&[]).await
    }

    /// `first_models` are offered before those that the configuration lists.
    pub async fn open_offering(first_models: &[String]) -> anyhow::Result<Self> {
        let home = home()?;
        let models = Models::new(&home, first_models)?;
        create_home(&home)?;
        let store = Store::open(Location::find(&home)?).await?;
        weights::migrate(&store).await?;
        let ledgers = Ledgers::new(store.clone());
        Ok(Self { home, store, models, ledgers, metrics: Metrics::default() })
    }
}
