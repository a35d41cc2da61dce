//! Turns the values that a reader finds in each sentence into readings, by adding what the words around them say.

use std::ops::Range;

use super::choice::{Choice, Reading, Strength, Value};
use super::clauses::past_positions;
use super::cues::{
    Cues, after_answer_cue, conclusion_at, is_about_a_result, is_about_the_end, rest_of_clause, starts_supposition,
    supposed_positions,
};
use super::opening::{Opening, Sequel};
use super::sentence::Sentence;
use super::value::{Read, Unreadable};

const ALTERNATIVE: &str = "or maybe perhaps possibly probably alternatively might could";
const LEADS_TO_OUTCOME: &str = "gives giving get leaves leaving makes making yields brings becomes now left";

/// A value that a sentence gives.
pub(super) struct Candidate<V> {
    pub value: V,
    /// The positions of its first and last tokens.
    pub first: usize,
    pub last: usize,
    pub strength: Strength,
    /// Whether its form alone makes it follow on from earlier values, as in the rows of a table of steps.
    pub concludes: bool,
    /// Whether it is given with no sentence around it, as in "7 edges".
    pub is_terse: bool,
}

impl<V> Candidate<V> {
    pub fn new(value: V, first: usize, last: usize, strength: Strength) -> Self {
        Self { value, first, last, strength, concludes: false, is_terse: false }
    }
}

/// The readings of one response, taken sentence by sentence.
pub(super) struct Readings<V> {
    choice: Choice<V>,
    /// It is weighed only when the next one comes, since a list may still grow.
    latest: Option<Reading<V>>,
    since_latest: Cues,
    follows_answer_heading: bool,
    /// The depth of a heading such as "Before the edits:" or "Not connected:", while the sentences are under it.
    aside_heading: Option<usize>,
    follows_heading: bool,
    /// Whether the sentence before, which had no value, opened a conclusion.
    follows_conclusion: bool,
    /// Whether nothing but a greeting or "Answer:" has come so far.
    is_at_start: bool,
    sequel: Sequel,
}

impl<V: PartialEq> Readings<V> {
    pub fn new() -> Self {
        Self {
            choice: Choice::new(),
            latest: None,
            since_latest: Cues::default(),
            follows_answer_heading: false,
            aside_heading: None,
            follows_heading: false,
            follows_conclusion: false,
            is_at_start: true,
            sequel: Sequel::default(),
        }
    }

    /// Whether the sentence, which is the next one, is given as the answer.
    pub fn is_announced(&self, sentence: &Sentence) -> bool {
        sentence.is_boxed || self.follows_answer_heading || after_answer_cue(sentence).is_some()
    }

    pub fn latest_mut(&mut self) -> Option<&mut Reading<V>> {
        self.latest.as_mut()
    }

    /// Every sentence is added, with its candidates in order. A question states nothing.
    pub fn add(&mut self, sentence: &Sentence, candidates: Vec<Candidate<V>>) {
        let is_under_heading = |depth: &usize| self.follows_heading || sentence.depth > *depth;
        self.aside_heading = self.aside_heading.filter(is_under_heading);
        self.since_latest.moves_on |= sentence.is_numbered;
        let states_nothing = candidates.is_empty() || sentence.ends_with_mark("?");
        if states_nothing {
            self.since_latest.add(Cues::of(sentence, 0..sentence.len()));
        } else {
            self.add_candidates(sentence, candidates);
        }
        self.note_sequel(sentence);
        self.follows_answer_heading = after_answer_cue(sentence) == Some(sentence.len());
        let is_greeting = sentence.len() <= 3 && sentence.word_is(0, "sure ok okay certainly alright");
        self.is_at_start &= states_nothing && (is_greeting || self.follows_answer_heading);
        self.follows_heading = sentence.ends_with_mark(":");
        let is_lead_in = states_nothing && (self.follows_heading || sentence.len() <= 3);
        self.follows_conclusion =
            is_lead_in && (conclusion_at(sentence).is_some() || is_about_the_end(sentence, 0..sentence.len()));
        if self.follows_heading {
            let is_aside = past_positions(sentence)[sentence.last()] || sentence.word_is(0, "not non removed");
            self.aside_heading = is_aside.then_some(sentence.depth);
        }
    }

    /// The reading that the response ends with, or why there is none.
    pub fn choose(mut self, to_read: impl Fn(Value<V>) -> Read) -> Result<Read, Unreadable> {
        if let Some(latest) = self.latest {
            self.choice.weigh(latest);
        }
        self.choice.finish(self.since_latest, self.sequel, to_read)
    }

    fn note_sequel(&mut self, sentence: &Sentence) {
        // The latest list may have grown in this sentence.
        if let Some(latest) = &self.latest
            && latest.strength >= Strength::Stated
            && latest.given.span[1] > self.sequel.start
        {
            self.sequel = Sequel::from(latest.given.span[1]);
        }
        self.sequel.note(sentence);
    }

    fn add_candidates(&mut self, sentence: &Sentence, mut candidates: Vec<Candidate<V>>) {
        self.mark_announced(sentence, &mut candidates);
        let mut wording = Wording::of(sentence, self.follows_conclusion, self.aside_heading.is_some());
        let mut may_open = self.is_at_start && !sentence.is_list_item;
        let has_one_clear_value =
            candidates.iter().filter(|candidate| candidate.strength >= Strength::Stated).count() == 1;
        let mut previous_end = None;
        let mut candidates = candidates.into_iter().peekable();
        while let Some(candidate) = candidates.next() {
            let next_start = candidates.peek().map_or(sentence.len(), |next| next.first);
            let place = Place {
                lead: previous_end.unwrap_or(0).min(candidate.first)..candidate.first,
                rest: rest_of_clause(sentence, candidate.last, next_start),
                follows_a_value: previous_end.is_some(),
            };
            previous_end = Some(candidate.last + 1);
            let is_alternative = wording.is_alternative(&place, candidate.last);
            let opening = if candidate.is_terse || candidate.strength == Strength::Marked {
                Some(Opening::Answer)
            } else if may_open && has_one_clear_value && candidate.strength == Strength::Stated {
                Some(Opening::of(sentence, candidate.first..place.rest.end))
            } else {
                None
            };
            let mut reading = wording.reading(candidate, &place);
            if reading.strength >= Strength::Stated {
                reading.opening = opening.filter(|_| may_open);
                may_open = false;
                self.sequel = Sequel::from(reading.given.span[1]);
            }
            reading.cues.add(std::mem::take(&mut self.since_latest));
            self.push(reading, is_alternative);
        }
        self.since_latest = Cues::of(sentence, previous_end.unwrap_or(0)..sentence.len());
    }

    fn push(&mut self, reading: Reading<V>, is_alternative: bool) {
        if let Some(latest) = &mut self.latest
            && is_alternative
            && latest.given.value != reading.given.value
        {
            latest.strength = latest.strength.max(reading.strength);
            latest.alternative = Some(reading.given);
        } else if let Some(earlier) = self.latest.replace(reading) {
            self.choice.weigh(earlier);
        }
    }

    /// In a sentence that is given as the answer, the clearest values are that answer.
    fn mark_announced(&self, sentence: &Sentence, candidates: &mut [Candidate<V>]) {
        let clearest = candidates.iter().map(|candidate| candidate.strength).max();
        if sentence.is_boxed || self.is_announced(sentence) && clearest > Some(Strength::Aside) {
            for candidate in candidates.iter_mut().filter(|candidate| Some(candidate.strength) == clearest) {
                candidate.strength = Strength::Marked;
            }
        }
    }
}

/// Where a candidate stands in its sentence.
struct Place {
    /// The positions since the candidate before, or since the start.
    lead: Range<usize>,
    /// The positions after it in its clause.
    rest: Range<usize>,
    follows_a_value: bool,
}

/// What a sentence's words say of the values in it.
struct Wording<'a> {
    sentence: &'a Sentence<'a>,
    is_supposed: Vec<bool>,
    concludes_from: Option<usize>,
    is_counterfactual: bool,
    is_remark: bool,
    is_under_aside_heading: bool,
    /// Whether the words so far have told of an edit or a later step.
    has_moved_on: bool,
}

impl<'a> Wording<'a> {
    fn of(sentence: &'a Sentence<'a>, follows_conclusion: bool, is_under_aside_heading: bool) -> Self {
        let is_bracketed = sentence.mark_is(0, "(") && sentence.is_word(1) && sentence.len() > 4;
        let is_note = sentence.word_is(0, "note") && !sentence.contains_word("now after final");
        let imagines_an_edit = sentence.contains_word("would") && sentence.contains_word("another");
        Self {
            sentence,
            is_supposed: supposed_positions(sentence),
            concludes_from: if follows_conclusion { Some(0) } else { conclusion_at(sentence) },
            is_counterfactual: sentence.contains_word("would could might"),
            is_remark: is_bracketed || is_note || imagines_an_edit,
            is_under_aside_heading,
            has_moved_on: false,
        }
    }

    /// Whether a condition comes before or after the value that ends at `last`.
    fn has_condition(&self, place: &Place, last: usize) -> bool {
        self.is_supposed[last] || place.rest.clone().any(|at| starts_supposition(self.sentence, at))
    }

    /// Whether the value is the 6 of "5 or 6", and not of "5, or rather 6" or "5, or 6 if …".
    fn is_alternative(&self, place: &Place, last: usize) -> bool {
        let sentence = self.sentence;
        let is_offered = if place.follows_a_value {
            place.lead.len() <= 5 && sentence.has_word(place.lead.clone(), ALTERNATIVE)
        } else {
            sentence.word_is(0, "or")
        };
        is_offered && !self.has_condition(place, last) && !Cues::of(sentence, place.lead.clone()).corrects
    }

    fn reading<V>(&mut self, candidate: Candidate<V>, place: &Place) -> Reading<V> {
        let sentence = self.sentence;
        let Candidate { first, last, .. } = candidate;
        let mut cues = Cues::of(sentence, place.lead.start..last + 1);
        self.has_moved_on |= cues.moves_on;
        let before = first.wrapping_sub(1);
        let is_result = place.follows_a_value && (sentence.mark_is(before, "=") || sentence.is_arrow(before));
        cues.moves_on = is_result || self.has_moved_on || Cues::of(sentence, place.rest.clone()).moves_on;
        let is_final = is_about_the_end(sentence, first..place.rest.end);
        let concludes = candidate.concludes || is_final || self.concludes_from.is_some_and(|at| at <= last);
        let strength = candidate.strength.min(self.strength_at_most(&candidate, place, concludes));
        let given = Value { value: candidate.value, span: sentence.span(first, last) };
        let is_edited = is_about_a_result(sentence, first..place.rest.end);
        let is_outcome = is_edited
            || is_result
            || sentence.mark_is(before, "=") && cues.moves_on
            || sentence.has_word(first.saturating_sub(4)..first, LEADS_TO_OUTCOME)
            || sentence.has_word(place.lead.start..place.rest.end, "after remain");
        Reading { given, alternative: None, strength, cues, concludes, is_final, is_edited, is_outcome, opening: None }
    }

    fn strength_at_most<V>(&self, candidate: &Candidate<V>, place: &Place, concludes: bool) -> Strength {
        let is_marked = candidate.strength == Strength::Marked;
        let follows_on = concludes || self.has_moved_on;
        let is_reason = place.follows_a_value && self.sentence.has_word(place.lead.clone(), "because since");
        let own_words = if place.follows_a_value { candidate.last } else { 0 }..place.rest.end;
        let supposes_directions =
            !self.sentence.task.graph.directed && self.sentence.has_word(own_words, "directed direction directions");
        let is_digression =
            self.is_remark || is_reason || (self.is_counterfactual || supposes_directions) && !follows_on;
        if self.is_under_aside_heading && !is_marked && !follows_on {
            Strength::Aside
        } else if self.is_supposed[candidate.last] && is_marked && !self.is_counterfactual {
            // "If I counted right, the answer is 6."
            Strength::Stated
        } else if self.has_condition(place, candidate.last) || is_digression && !is_marked {
            Strength::Vague
        } else {
            Strength::Marked
        }
    }
}
