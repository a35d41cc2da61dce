//! Neighbours that a sentence names in words, or as "none" or "all but".

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::finder::{Finder, List, Said};
use crate::graph::NodeNumber;
use crate::modqa::read::candidates::Candidate;
use crate::modqa::read::choice::Strength;
use crate::modqa::read::clauses::{NEGATION, REMOVING};
use crate::modqa::read::edge_statements::{Claim, Statement, statements};
use crate::modqa::read::mentions::{Mention, NodeList};
use crate::modqa::read::sentence::{Kind, Sentence};

const NEIGHBOUR_WORDS: &str = "connected connects adjacent linked joined neighbors neighbours neighbor neighbour \
    neighborhood neighbourhood friends coauthor coauthors author authors collaborators collaborated connections wrote \
    shares links edges friend successors successor";
const LEAVING: &str = "leaves leaving keeps";

impl Finder<'_> {
    /// "All other nodes", or "everyone except Mary".
    pub fn all_others(&self) -> Option<List> {
        let sentence = self.sentence;
        let first =
            (self.start..sentence.len()).rev().find(|&at| sentence.word_is(at, "all every everyone everybody"))?;
        let is_object = sentence.word_is(first.wrapping_sub(1), "to with are") || first == self.start;
        let is_about_another =
            self.lists.first().is_some_and(|list| list.first < first && !list.is_only(self.asked.node));
        if is_about_another || sentence.has_word(0..first, NEGATION) {
            return None;
        }
        let phrase =
            "of the other others else remaining node nodes vertices vertex people one in graph final resulting";
        let end = (first + 1..).find(|&at| !sentence.word_is(at, phrase))?;
        let exception = sentence.skip_mark(end, ",(");
        let excepted = if sentence.word_is(exception, "except but apart besides excluding than") {
            Some(self.lists.iter().find(|list| list.first > exception)?)
        } else if end == sentence.len() && is_object {
            None
        } else {
            return None;
        };
        let excepted_nodes: BTreeSet<NodeNumber> = excepted.iter().flat_map(|list| list.numbers()).collect();
        let is_member = |node: &NodeNumber| *node != self.asked.node && !excepted_nodes.contains(node);
        let members = self.asked.nodes.iter().copied().filter(is_member).map(Mention::Node).collect();
        Some(Candidate::new(members, first, excepted.map_or(end - 1, |list| list.last), self.strength_at(first)))
    }

    pub fn in_words(&self) -> Said {
        let sentence = self.sentence;
        let asked = Mention::Node(self.asked.node);
        let mut statements = statements(sentence);
        // "The neighbours are [1, 2]" holds no edge.
        if let [Statement { is_pair: true, first, .. }] = statements[..]
            && sentence.mark_is(first.wrapping_sub(1), "[{")
            && !sentence.contains_word("edge edges")
        {
            statements.clear();
        }
        let is_about_another = |statement: &Statement| match &statement.claim {
            Claim::Links { node, to } => *node != asked && *to != [asked.clone()],
            Claim::Nodes(_) => false,
        };
        if statements.iter().any(|statement| statement.is_pair && is_about_another(statement)) {
            // Among other nodes' edges, pairs are the whole graph.
            let in_sentences: Vec<Statement> = statements.into_iter().filter(|statement| !statement.is_pair).collect();
            return self.about_asked(&in_sentences).unwrap_or(Said::OtherEdge);
        }
        let direct = self.about_asked(&statements);
        let is_clear = matches!(&direct, Some(Said::List(list) | Said::Entry(list)) if list.strength > Strength::Aside);
        if is_clear || statements.iter().any(is_about_another) {
            return direct.unwrap_or(Said::Nothing);
        }
        let names_no_other = self.lists.iter().all(|list| list.is_only(self.asked.node) || self.is_past[list.last]);
        let none = (names_no_other && says_none(sentence, self.start))
            .then(|| Candidate::new(BTreeSet::new(), 0, sentence.last(), self.strength_at(sentence.last())));
        let lists = [none, self.columns_with_ones(), self.unattributed()];
        let clearest = lists.into_iter().flatten().max_by_key(|list| list.strength);
        match clearest.filter(|list| direct.is_none() || list.strength > Strength::Aside) {
            Some(list) => Said::List(list),
            None => direct.or_else(|| self.lost().map(Said::Lost)).unwrap_or(Said::Nothing),
        }
    }

    /// "Node 3 is connected to 1 and 2", or edges that hold the node.
    fn about_asked(&self, statements: &[Statement]) -> Option<Said> {
        let asked = Mention::Node(self.asked.node);
        let mut found: Option<List> = None;
        let mut is_entry = false;
        for statement in statements {
            let Claim::Links { node, to } = &statement.claim else { continue };
            let is_own = *node == asked;
            // "Node 3:" is a heading.
            if !is_own && *to != [asked.clone()] || to.is_empty() && self.sentence.mark_is(statement.last, ":") {
                continue;
            }
            let members = if is_own { to.iter().cloned().collect() } else { BTreeSet::from([node.clone()]) };
            // One edge may be a line of the whole graph, so it does not outweigh a sentence about the node.
            let at_most = if is_own && !statement.is_pair { Strength::Stated } else { Strength::Vague };
            let strength = self.strength_at(statement.last).min(at_most);
            let list = Candidate::new(members, statement.first, statement.last, strength);
            match &mut found {
                Some(earlier) if strength < earlier.strength || self.is_indirect(&list) => {}
                Some(earlier) if strength == earlier.strength && list.value.len() == 1 => {
                    earlier.value.extend(list.value);
                    earlier.last = list.last;
                    is_entry = false;
                }
                _ => {
                    is_entry = list.value.len() == 1 && (statement.is_pair || statement.first <= 1);
                    found = Some(list);
                }
            }
        }
        found.map(if is_entry { Said::Entry } else { Said::List })
    }

    /// "Its neighbours are 1 and 2", or "1 and 2 are connected to node 3".
    fn unattributed(&self) -> Option<List> {
        let sentence = self.sentence;
        let first_cue =
            (0..sentence.len()).find(|&at| sentence.word_is(at, NEIGHBOUR_WORDS) || sentence.word_is(at, LEAVING))?;
        // "These are also connected to 4" is about the neighbours' neighbours.
        let has_plural_subject = sentence.word_is(0, "these those they each both");
        let gives_neighbours = |list: &&NodeList| {
            let before = list.first.saturating_sub(3)..list.first;
            let is_introduced = (sentence.has_word(before.clone(), "are is to with namely include includes")
                || sentence.has_mark(before.clone(), ":="))
                && !sentence.has_word(before, "between from of")
                && !sentence.has_word(list.first.saturating_sub(6)..list.first, REMOVING);
            let is_left = sentence.has_word(list.first.saturating_sub(3)..list.first, LEAVING);
            let is_theirs =
                has_plural_subject && sentence.has_word(list.first.saturating_sub(2)..list.first, "to with");
            let follows_cue = list.first > first_cue && (is_introduced || is_left) && !is_theirs;
            let verb = sentence.skip_mark(list.last + 1, "]}");
            let precedes_cue =
                sentence.word_is(verb, "are is") && sentence.has_word(verb + 1..verb + 7, NEIGHBOUR_WORDS);
            let is_possible = list.has_known_node() && !list.is_only(self.asked.node) && !list.is_matrix_row();
            (follows_cue || precedes_cue) && is_possible && !self.is_denied(list)
        };
        let lists = self.lists.iter().filter(gives_neighbours).map(|list| self.candidate(list));
        // The first, since those after it may only continue it.
        lists.filter(|list| !self.is_indirect(list)).min_by_key(|list| Reverse(list.strength))
    }

    /// "Row 3 has 1s in columns 1 and 2". Columns may be counted from 1, so any nodes that follow come first.
    fn columns_with_ones(&self) -> Option<List> {
        let sentence = self.sentence;
        let follows = |list: &NodeList, words| sentence.word_is(list.first.wrapping_sub(1), words);
        let is_column = |list: &NodeList| follows(list, "column columns position positions index indices");
        let is_another_row = |list: &NodeList| follows(list, "row") && !list.is_only(self.asked.node);
        let index = self.lists.iter().position(is_column)?;
        let lead = self.lists[index].first.saturating_sub(6)..self.lists[index].first;
        let is_a_one = |at: usize| {
            sentence.kind(at) == Some(Kind::Number(1))
                && (lead.contains(&at) || sentence.word_is(at.wrapping_sub(1), "a value"))
        };
        let has_ones = sentence.contains_word("1s ones nonzero non") || (0..sentence.len()).any(is_a_one);
        if !has_ones || sentence.has_word(lead, "0s zeros") || self.lists.iter().any(is_another_row) {
            return None;
        }
        let nodes =
            self.lists[index + 1..].iter().find(|list| follows(list, "node nodes") && !list.is_only(self.asked.node));
        let list = self.candidate(nodes.unwrap_or(&self.lists[index]));
        Some(Candidate { strength: list.strength.min(Strength::Vague), ..list })
    }

    /// "It is no longer connected to 3".
    fn lost(&self) -> Option<List> {
        let sentence = self.sentence;
        let longer = (0..sentence.len()).find(|&at| sentence.word_is(at, "longer"))?;
        let is_own = |list: &NodeList| list.is_only(self.asked.node);
        let subject = self.lists.iter().rev().find(|list| list.last < longer && list.last + 4 >= longer);
        let object = self.lists.iter().find(|list| list.first > longer);
        let lost = match (subject, object) {
            (Some(subject), object) if !is_own(subject) => object.is_none_or(is_own).then_some(subject),
            (_, object) => object.filter(|object| !is_own(object)),
        };
        lost.filter(|_| sentence.contains_word(NEIGHBOUR_WORDS)).map(|list| self.candidate(list))
    }

    fn is_denied(&self, list: &NodeList) -> bool {
        let sentence = self.sentence;
        let is_own_verb = !sentence.mark_is(list.last + 1, ",;(") && !sentence.word_is(list.last + 1, "but and");
        sentence.has_word(list.first.saturating_sub(6)..list.first, NEGATION)
            || is_own_verb && sentence.has_word(list.last..list.last + 4, NEGATION)
    }
}

fn says_none(sentence: &Sentence, start: usize) -> bool {
    let denies_new_ones =
        (0..sentence.len()).any(|at| sentence.word_is(at, "new") && sentence.word_is(at + 1, NEIGHBOUR_WORDS));
    let is_about_incoming = sentence.task.graph.directed && sentence.contains_word("incoming");
    if denies_new_ones || is_about_incoming || sentence.contains_word("if whether add adding") {
        return false;
    }
    let has_empty_list = (0..sentence.len()).any(|at| sentence.mark_is(at, "[{") && sentence.mark_is(at + 1, "]}"));
    let denies_neighbours = sentence.contains_word(NEGATION)
        && sentence.contains_word(NEIGHBOUR_WORDS)
        && sentence.contains_word("no any anyone none");
    let opens_with_nobody = sentence.word_is(start, "no") && sentence.word_is(start + 1, "nodes one");
    // "No other nodes are connected to it" closes a list, and "none of the edits" is about something else.
    let is_about_the_rest =
        sentence.word_is(start + 1, "other of") || sentence.contains_word("affect affects affected change");
    let says_so = denies_neighbours || opens_with_nobody || sentence.contains_word("none isolated nobody empty");
    has_empty_list || says_so && !is_about_the_rest
}
