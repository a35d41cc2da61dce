//! Chooses the answer among the values that a response states.
//!
//! Coming later is no reason to win. A value replaces another only if the response says that it does: by marking it as
//! the answer, by correcting itself, or by going on to a later step or a conclusion. Otherwise the two conflict.
//! An answer that opens the response is replaced only by a marked answer or a correction.

use std::cmp::Ordering;

use super::cues::Cues;
use super::opening::{Opening, Sequel};
use super::value::{Read, Unreadable};

/// How clearly a value is given as the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Strength {
    /// Probably about something else, such as the graph before the edits.
    Aside,
    /// Has no clear subject, or holds only under a supposition.
    Vague,
    /// Says something of the very thing that was asked.
    Stated,
    /// Boxed, announced as the answer, or alone at the start of the response.
    Marked,
}

pub(super) struct Value<V> {
    pub value: V,
    /// In bytes of the response.
    pub span: [usize; 2],
}

pub(super) struct Reading<V> {
    pub given: Value<V>,
    /// The 6 of "5 or 6".
    pub alternative: Option<Value<V>>,
    pub strength: Strength,
    /// What was said since the reading before.
    pub cues: Cues,
    pub concludes: bool,
    /// Whether it is said to be about the final graph.
    pub is_final: bool,
    /// Whether it is said to be about an edited graph, which may be that of any step.
    pub is_edited: bool,
    /// Whether it is what an edit or a sum leads to, as in "that leaves 4".
    pub is_outcome: bool,
    pub opening: Option<Opening>,
}

impl<V> Reading<V> {
    fn may_be_a_step(&self) -> bool {
        self.strength < Strength::Marked && !self.is_final
    }
}

/// What a reading does to an earlier one with another value.
enum Effect {
    Replaces,
    Yields,
    Conflicts,
}

pub(super) struct Choice<V> {
    held: Option<Reading<V>>,
    /// Conflicts with the held reading, and nothing has settled that yet.
    rival: Option<Reading<V>>,
    since_held: Cues,
    /// The opening statement, if nothing but later steps has replaced it.
    opening: Option<Reading<V>>,
}

impl<V: PartialEq> Choice<V> {
    pub fn new() -> Self {
        Self { held: None, rival: None, since_held: Cues::default(), opening: None }
    }

    pub fn weigh(&mut self, reading: Reading<V>) {
        self.since_held.add(reading.cues);
        let Some(held) = &mut self.held else { return self.hold(reading) };
        let is_hedged = reading.alternative.is_some() || held.alternative.is_some();
        if is_hedged || reading.given.value != held.given.value {
            match effect(&reading, held, self.since_held) {
                Effect::Replaces => self.hold(reading),
                Effect::Yields => {}
                Effect::Conflicts => self.rival = Some(reading),
            }
            return;
        }
        let was_firm = held.is_final || held.strength == Strength::Marked;
        let settles = was_firm || reading.concludes || reading.strength > held.strength || self.since_held.corrects;
        if reading.strength > Strength::Aside && (settles || reading.cues.moves_on) {
            self.rival = None;
        }
        if reading.strength >= Strength::Stated.min(held.strength) {
            held.is_final |= reading.is_final;
            self.since_held = Cues::default();
        }
        if reading.strength >= held.strength {
            held.strength = reading.strength;
            held.given = reading.given;
        }
    }

    /// `closing` is what the response says after its last reading.
    pub fn finish(
        mut self,
        closing: Cues,
        sequel: Sequel,
        to_read: impl Fn(Value<V>) -> Read,
    ) -> Result<Read, Unreadable> {
        self.return_to_opening(sequel);
        let is_retracted = closing.retracts || self.since_held.retracts;
        let held = self.held.filter(|_| !is_retracted).ok_or(Unreadable::NoAnswer)?;
        // What explains a final value may name an earlier one, and then the edit.
        let tells_of_steps = held.is_final && closing.moves_on;
        let rival = self.rival.filter(|rival| !tells_of_steps || rival.concludes || self.since_held.corrects);
        match held.alternative.or(rival.map(|rival| other_than(&held.given.value, rival))) {
            Some(other) => Err(Unreadable::Conflicting { readings: vec![to_read(held.given), to_read(other)] }),
            None => Ok(to_read(held.given)),
        }
    }

    /// The opening stands if the working goes on after its last value.
    fn return_to_opening(&mut self, sequel: Sequel) {
        if self.since_held.corrects || self.rival.as_ref().is_some_and(|rival| !rival.may_be_a_step()) {
            return;
        }
        if sequel.changes_value && self.held.as_ref().is_some_and(Reading::may_be_a_step) && self.opening.is_some() {
            self.held = self.opening.take();
        }
        let Some(opening) = self.held.as_ref().and_then(|held| held.opening) else { return };
        let is_explained = opening == Opening::Answer && sequel.moves_on;
        self.rival.take_if(|rival| sequel.changes_value || is_explained && !rival.concludes);
    }

    fn hold(&mut self, reading: Reading<V>) {
        let replaced = self.held.take().filter(|held| held.opening.is_some() && held.alternative.is_none());
        let opening = replaced.or(self.opening.take()).filter(|_| reading.may_be_a_step() && !self.since_held.corrects);
        *self = Self { held: Some(reading), opening, ..Self::new() };
    }
}

fn effect<V>(later: &Reading<V>, earlier: &Reading<V>, between: Cues) -> Effect {
    let replaces_if = |is_said| if is_said { Effect::Replaces } else { Effect::Conflicts };
    let is_clear = later.strength >= Strength::Stated;
    if earlier.opening == Some(Opening::Answer) && later.strength < Strength::Marked && !between.corrects {
        let contradicts = later.strength == earlier.strength && !between.moves_on;
        let competes = is_clear && (later.concludes || later.is_outcome || contradicts);
        return if competes { Effect::Conflicts } else { Effect::Yields };
    }
    match later.strength.cmp(&earlier.strength) {
        Ordering::Greater => Effect::Replaces,
        Ordering::Equal if between.corrects => Effect::Replaces,
        Ordering::Equal if earlier.is_final => replaces_if(later.concludes && between.moves_on),
        Ordering::Equal => replaces_if(later.concludes || between.moves_on || later.is_edited && !earlier.is_edited),
        Ordering::Less if between.corrects && later.strength > Strength::Aside => replaces_if(is_clear),
        // The working that follows an answer may arrive at another.
        Ordering::Less if is_clear && later.concludes => replaces_if(between.moves_on),
        Ordering::Less => Effect::Yields,
    }
}

/// The reading's value, or its alternative if that is the one which differs.
fn other_than<V: PartialEq>(value: &V, reading: Reading<V>) -> Value<V> {
    match reading.alternative {
        Some(alternative) if reading.given.value == *value => alternative,
        _ => reading.given,
    }
}
