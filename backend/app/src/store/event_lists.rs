//! Separates an analysis's event from its lists that grow with the graph, so that those can be stored as a blob.

use anyhow::{Context, bail};
use graphmoot_core::dataset::Question;
use graphmoot_core::gmagent::{Event, TrainedAgent};

use super::database::DAMAGED;
use super::floats::{self, FLOAT_BYTES};

/// The event with those lists empty, and the lists as bytes. `None` if it has none.
pub(super) fn split(event: &Event) -> anyhow::Result<Option<(Event, Vec<u8>)>> {
    Ok(match event {
        Event::Posed { question } => {
            let rest = Event::Posed { question: Question::default() };
            Some((rest, serde_json::to_vec(question)?))
        }
        Event::Trained { agent } => Some((Event::Trained { agent: without_numbers(agent) }, write_numbers(agent))),
        Event::Retrained { agent } => Some((Event::Retrained { agent: without_numbers(agent) }, write_numbers(agent))),
        Event::Inherited { labels } => Some((Event::Inherited { labels: Vec::new() }, serde_json::to_vec(labels)?)),
        Event::Teaching { labels } => Some((Event::Teaching { labels: Vec::new() }, serde_json::to_vec(labels)?)),
        Event::Conflicts { cases, queue, routing } => {
            let rest = Event::Conflicts { cases: Vec::new(), queue: Vec::new(), routing: routing.clone() };
            Some((rest, serde_json::to_vec(&(cases, queue))?))
        }
        Event::Suggested { links } => Some((Event::Suggested { links: Vec::new() }, serde_json::to_vec(links)?)),
        _ => None,
    })
}

/// Undoes [`split`].
pub(super) fn join(event: &mut Event, lists: &[u8]) -> anyhow::Result<()> {
    match event {
        Event::Posed { question } => *question = serde_json::from_slice(lists).context(DAMAGED)?,
        Event::Trained { agent } | Event::Retrained { agent } => read_numbers(agent, lists).context(DAMAGED)?,
        Event::Inherited { labels } => *labels = serde_json::from_slice(lists).context(DAMAGED)?,
        Event::Teaching { labels } => *labels = serde_json::from_slice(lists).context(DAMAGED)?,
        Event::Conflicts { cases, queue, .. } => (*cases, *queue) = serde_json::from_slice(lists).context(DAMAGED)?,
        Event::Suggested { links } => *links = serde_json::from_slice(lists).context(DAMAGED)?,
        _ => bail!(DAMAGED),
    }
    Ok(())
}

fn without_numbers(trained: &TrainedAgent) -> TrainedAgent {
    let record = trained.record.clone();
    TrainedAgent { agent: trained.agent.clone(), probabilities: Vec::new(), attention: Vec::new(), record }
}

/// The numbers of cases and of classes in 32 bits each, then the probabilities case by case, then the attention.
fn write_numbers(trained: &TrainedAgent) -> Vec<u8> {
    let cases = trained.probabilities.len();
    let classes = trained.probabilities.first().map_or(0, Vec::len);
    let attention = trained.attention.as_flattened();
    let mut bytes = [cases as u32, classes as u32].map(u32::to_le_bytes).concat();
    bytes.reserve_exact(FLOAT_BYTES * (cases * classes + attention.len()));
    for row in &trained.probabilities {
        floats::append(&mut bytes, row);
    }
    floats::append(&mut bytes, attention);
    bytes
}

/// `None` if the bytes are too few.
fn read_numbers(trained: &mut TrainedAgent, bytes: &[u8]) -> Option<()> {
    let (cases, bytes) = bytes.split_first_chunk()?;
    let (classes, bytes) = bytes.split_first_chunk()?;
    let cases = u32::from_le_bytes(*cases) as usize;
    let row_bytes = FLOAT_BYTES * u32::from_le_bytes(*classes) as usize;
    let (rows, attention) = bytes.split_at_checked(cases.checked_mul(row_bytes)?)?;
    trained.probabilities = rows.chunks(row_bytes.max(1)).map(floats::read).collect();
    trained.attention = floats::read_pairs(attention);
    Some(())
}

#[cfg(test)]
mod tests {
    use graphmoot_core::api::RunUpdate;
    use graphmoot_core::api::replay::Line;
    use graphmoot_core::gmagent::{Agent, GnnKind};

    use super::*;

    fn trained() -> Event {
        let agent = TrainedAgent {
            agent: Agent::plain(GnnKind::Gat).into(),
            probabilities: vec![vec![0.00001, 0.33333, 0.66666], vec![1.0, 0.0, 0.0]],
            attention: vec![[0.25, 0.1234]],
            record: Default::default(),
        };
        Event::Trained { agent }
    }

    #[test]
    fn an_event_comes_back_exactly() {
        let mut events = vec![trained()];
        for line in include_str!("../../../../tests/fixtures/run-1.jsonl").lines() {
            if let Line::Update(RunUpdate::Event { event, .. }) = serde_json::from_str(line).unwrap() {
                events.push(*event);
            }
        }
        let mut changed = 0;
        for event in events {
            let Some((mut rest, lists)) = split(&event).unwrap() else { continue };
            changed += usize::from(rest != event);
            join(&mut rest, &lists).unwrap();
            assert_eq!(rest, event);
        }
        assert!(changed >= 3, "{changed}");
    }

    #[test]
    fn missing_probabilities_are_noticed() {
        let (mut rest, lists) = split(&trained()).unwrap().unwrap();
        assert_eq!(lists.len(), 4 * (2 + 6 + 2));
        assert_eq!(join(&mut rest, &lists[..20]).unwrap_err().to_string(), DAMAGED);
    }
}
