//! The trust of a sentence, worked out as its wordings come.

use crate::grammar::{Examples, Piece, Template};
use crate::{Grammar, Trust};

/// The sentence that a text is in the middle of.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Sentence {
    is_open: bool,
    is_approved: bool,
    /// The examples that have all its wordings so far. `None` before the first wording that tells.
    examples: Option<Examples>,
}

impl Sentence {
    /// Between sentences.
    pub const CLOSED: Self = Self { is_open: false, is_approved: true, examples: None };

    /// Takes in the start of a wording, and returns the trust so far. A wording with words of its own belongs to the
    /// sentences that have those. One without belongs to the sentence in which it starts, unless it only joins sentences.
    pub fn begin(&mut self, grammar: &Grammar, template: &Template) -> Trust {
        let ends_sentence = |piece: &Piece| matches!(piece, Piece::Words(words) if words.ends_sentence);
        let is_part = !grammar[template.rule].is_sentences && template.rule != grammar.start();
        if template.is_spliced() {
            Trust::Spliced
        } else if template.has_words || template.pieces.iter().any(ends_sentence) {
            Trust::Approved
        } else if self.is_open || (is_part && template.sites().next().is_some()) {
            self.add(template)
        } else if template.says.is_empty() {
            Trust::Approved
        } else {
            // It passes over a value between two sentences.
            Self::CLOSED.clone().add(template)
        }
    }

    /// Takes in a piece of a wording, and returns the trust so far.
    pub fn read(&mut self, template: &Template, piece: &Piece) -> Trust {
        let (counts, ends_sentence) = match piece {
            Piece::Words(words) => (words.counts, words.ends_sentence),
            other => (matches!(other, Piece::Slot(_)), false),
        };
        let trust = if counts { self.add(template) } else { Trust::Approved };
        if ends_sentence {
            *self = Self::CLOSED;
        }
        trust
    }

    fn add(&mut self, template: &Template) -> Trust {
        self.is_open = true;
        self.is_approved &= template.doubt.is_none();
        // A learned wording that lists no examples is a written form or an ending, which any sentence may have.
        if template.doubt.is_none() || !template.examples.is_empty() {
            self.examples = Some(match &self.examples {
                None => template.examples.clone(),
                Some(known) => known.shared_with(&template.examples),
            });
        }
        match &self.examples {
            _ if self.is_approved => Trust::Approved,
            Some(examples) if examples.is_empty() => Trust::Recombined,
            _ => Trust::Attested,
        }
    }
}
