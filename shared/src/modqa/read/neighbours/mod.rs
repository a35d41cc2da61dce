//! Reads the list of a node's neighbours. `one_sentence` finds what a sentence says, and `reader` joins the sentences.

mod bare;
mod continuation;
mod finder;
mod in_words;
mod one_sentence;
mod reader;

pub(super) use reader::read;
