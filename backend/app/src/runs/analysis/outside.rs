//! Adds the outside agents to a run, after its GNNs.

use graphmoot_core::dataset::Supervision;
use graphmoot_core::gmagent::{Event, Settings, TrainedAgent};

use super::log::Log;

pub(super) async fn add_outside_agents(
    log: &mut Log<'_>,
    supervision: &Supervision,
    settings: &Settings,
) -> anyhow::Result<()> {
    let already_added = log.state.gnns.agents.iter().filter(|trained| trained.agent.is_outside()).count();
    for outside in settings.outside_agents.iter().skip(already_added) {
        let opinions = log.context.app.store.opinions(outside).await?;
        log.record(Event::Trained { agent: TrainedAgent::of_opinions(outside, &opinions, supervision) }).await?;
    }
    Ok(())
}
