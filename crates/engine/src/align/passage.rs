//! A logical form of any dialect, read as a row of tokens.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;
use sentplan_tree::{Dialect, Example, Kind, Tree, field};

use super::{Hit, HitKind, Reading};
use crate::prepare::{ends_sentence, fold, is_wordlike, split_words};
use crate::symbol::{Name, Symbol, Tally};

#[derive(Debug)]
pub(super) struct Passage<'a> {
    pub text: Cow<'a, str>,
    pub tokens: Vec<Token>,
    /// For a semantic tree, its nodes in preorder, one for each token.
    pub nodes: Vec<Node<'a>>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Token {
    /// As it would be written in the middle of a sentence.
    pub text: String,
    pub folded: Symbol,
    pub bytes: Range<usize>,
    pub glued: bool,
    pub wordlike: bool,
    /// Whether a sentence ends with it.
    pub stop: bool,
    /// Whether it starts a sentence, as far as punctuation tells.
    pub initial: bool,
    pub sentence: usize,
    /// In a dependency tree: the side of its head, that head's relation, and its own relation.
    pub attachment: Option<Name>,
    pub depth: usize,
}

#[derive(Debug)]
pub(super) struct Node<'a> {
    pub tree: &'a Tree,
    pub parent: Option<usize>,
    /// One past the last node below it.
    pub end: usize,
    /// The node that a reference points at.
    pub target: Option<usize>,
}

impl<'a> Passage<'a> {
    pub fn new(dialect: Dialect, example: &'a Example) -> Self {
        let sentences = example.logical_form.as_ref().map_or(&[][..], |form| &form.tree.children);
        let mut passage = Self { text: Cow::Borrowed(""), tokens: Vec::new(), nodes: Vec::new() };
        match (dialect, &example.text) {
            (Dialect::OpenCcg, _) => {
                sentences.iter().enumerate().for_each(|(number, sentence)| passage.add_sentence(number, sentence));
            }
            (Dialect::Phrase, Some(text)) => {
                passage.text = Cow::Borrowed(text);
                passage.split();
            }
            _ => {
                let mut words = Vec::new();
                sentences.iter().for_each(|sentence| passage.read_out(sentence, ("^", "-", 0), &mut words));
                passage.split();
                for token in passage.tokens.iter_mut().filter(|_| dialect == Dialect::Dependency) {
                    let word = words.partition_point(|&(start, ..)| start <= token.bytes.start);
                    let (_, attachment, depth) = words[word.saturating_sub(1)].clone();
                    (token.attachment, token.depth) = (Some(attachment), depth);
                }
            }
        }
        passage
    }

    fn split(&mut self) {
        let words = split_words(&self.text);
        let mut initial = true;
        for (index, word) in words.iter().enumerate() {
            let wordlike = is_wordlike(word.text);
            // Initials and abbreviations are followed by a glued word, by lower case, or by more punctuation.
            let goes_on = |next: &crate::prepare::Word| {
                (next.glued
                    && word.text.is_ascii()
                    && (next.text.len() < 2 || !next.text.starts_with(char::is_uppercase)))
                    || [",", ";", ":"].contains(&next.text)
            };
            let after_initial =
                index > 0 && matches!(words[index - 1].text.as_bytes(), [b'A'..=b'Z']) && word.text == ".";
            let stop = !wordlike
                && ends_sentence(word.text)
                && words
                    .get(index + 1)
                    .is_none_or(|next| !(goes_on(next) || after_initial && !next.text.starts_with(char::is_uppercase)));
            let (text, folded, bytes) = (word.text.to_owned(), fold(word.text), word.bytes.clone());
            self.tokens.push(Token {
                text,
                folded,
                bytes,
                glued: word.glued,
                wordlike,
                stop,
                initial,
                ..Token::default()
            });
            initial = stop || (initial && !wordlike);
        }
    }

    /// Writes out a tree of words, and notes where each starts, how it is attached and how deep it is.
    fn read_out(
        &mut self,
        tree: &Tree,
        (side, head, depth): (&str, &str, usize),
        words: &mut Vec<(usize, Name, usize)>,
    ) {
        let relation = tree.key.as_deref().unwrap_or("root");
        let own = tree.children.iter().position(|child| child.kind == Kind::Head);
        for place in 0..tree.children.len().max(1) {
            if own == Some(place) || tree.children.is_empty() {
                let text = self.text.to_mut();
                if tree.field(field::GLUED).is_none() && !text.is_empty() {
                    text.push(' ');
                }
                words.push((text.len(), Name::new(&format!("{side} {head} {relation}")), depth));
                text.push_str(&tree.label);
            } else {
                self.read_out(
                    &tree.children[place],
                    (if own > Some(place) { ">" } else { "<" }, relation, depth + 1),
                    words,
                );
            }
        }
    }

    fn add_sentence(&mut self, sentence: usize, root: &'a Tree) {
        let first = self.nodes.len();
        self.add_node(sentence, root, None);
        for index in (first..self.nodes.len())
            .filter(|&index| self.nodes[index].tree.kind == Kind::Reference)
            .collect::<Vec<_>>()
        {
            let id = Some(&*self.nodes[index].tree.label);
            self.nodes[index].target =
                (first..self.nodes.len()).find(|&node| self.nodes[node].tree.field(field::ID) == id);
        }
    }

    fn add_node(&mut self, sentence: usize, tree: &'a Tree, parent: Option<usize>) {
        let index = self.nodes.len();
        // The id in a reference is arbitrary, and must teach nothing.
        let text = if tree.kind == Kind::Node { tree.label.clone() } else { String::new() };
        self.tokens.push(Token { folded: fold(&text), wordlike: !text.is_empty(), text, sentence, ..Token::default() });
        self.nodes.push(Node { tree, parent, end: 0, target: None });
        tree.children.iter().for_each(|child| self.add_node(sentence, child, Some(index)));
        self.nodes[index].end = self.nodes.len();
    }

    /// Takes the capitals off words that only have them by a slip or for starting a sentence, and mends odd spacing.
    pub fn settle(&mut self, casing: &Casing) {
        // A full stop before a word that never starts a sentence belongs to an abbreviation.
        for index in (1..self.tokens.len()).filter(|_| casing.capitalised) {
            let next = &self.tokens[index];
            if next.initial && next.text.starts_with(char::is_lowercase) && casing.initial.get(next.folded) == 0.0 {
                (self.tokens[index - 1].stop, self.tokens[index].initial) = (false, false);
            }
        }
        let mut mark_before = None;
        for token in &mut self.tokens {
            let sides = [mark_before.map(|mark| (mark, true)), (!token.wordlike).then_some((token.folded, false))];
            let usual = sides.into_iter().flatten().find_map(|side| casing.gluing.get(&side).copied());
            token.glued = usual.unwrap_or(token.glued) || (token.bytes.start == 0 && !casing.spaced);
            mark_before = (!token.wordlike).then_some(token.folded);
            if !token.text.chars().skip(1).any(char::is_uppercase) && token.text.starts_with(char::is_uppercase) {
                let lower = token.text.to_lowercase();
                let (capital, small) =
                    (casing.medial.get(Symbol::of(&token.text)), casing.medial.get(Symbol::of(&lower)));
                if (token.initial && capital <= small) || (small > 10.0 && 20.0 * capital < small) {
                    token.text = lower;
                }
            }
        }
    }

    /// Numbers the sentences of a text. A full stop inside a value ends none.
    pub fn join_sentences(&mut self, hits: &[Hit]) {
        if !self.nodes.is_empty() {
            return;
        }
        for hit in hits.iter().filter(|hit| matches!(hit.kind, HitKind::Copied { .. })) {
            let goes_on = self
                .tokens
                .get(hit.tokens.end)
                .is_some_and(|next| !self.text[next.bytes.clone()].starts_with(char::is_uppercase));
            self.tokens[hit.tokens.start..hit.tokens.end - usize::from(!goes_on)]
                .iter_mut()
                .for_each(|token| token.stop = false);
        }
        let mut sentence = 0;
        for token in &mut self.tokens {
            token.sentence = sentence;
            sentence += usize::from(token.stop);
        }
    }

    /// Some tokens as they were written.
    pub fn written(&self, tokens: Range<usize>) -> &str {
        &self.text[self.tokens[tokens.start].bytes.start..self.tokens[tokens.end - 1].bytes.end]
    }
}

/// How the texts use capitals and spaces.
#[derive(Debug, Default)]
pub(super) struct Casing {
    /// Words as they are written inside sentences.
    medial: Tally,
    /// The words that start sentences with a capital.
    initial: Tally,
    /// For the punctuation marks that leave no doubt: whether the token after, or the mark itself, is glued on.
    gluing: FxHashMap<(Symbol, bool), bool>,
    pub capitalised: bool,
    pub spaced: bool,
    /// Whether capitals are common in words that are no part of a value.
    pub capitalises_nouns: bool,
}

impl Casing {
    pub fn learn(passages: &[Passage]) -> Self {
        let words = || passages.iter().flat_map(|passage| &passage.tokens).filter(|token| token.wordlike);
        let initial =
            |case: fn(char) -> bool| words().filter(|word| word.initial && word.text.starts_with(case)).count();
        let mut counts: FxHashMap<(Symbol, bool), [usize; 2]> = FxHashMap::default();
        for pair in
            passages.iter().filter(|passage| passage.nodes.is_empty()).flat_map(|passage| passage.tokens.windows(2))
        {
            for (mark, is_before) in
                [(&pair[0], true), (&pair[1], false)].into_iter().filter(|(mark, _)| !mark.wordlike)
            {
                counts.entry((mark.folded, is_before)).or_default()[usize::from(pair[1].glued)] += 1;
            }
        }
        // A full stop is also used inside words, however seldom.
        let is_clear = |&((mark, is_before), [apart, glued]): &((Symbol, bool), [usize; 2])| {
            apart.max(glued) > 20 * apart.min(glued).max(1) && !(is_before && mark == fold("."))
        };
        let gluing = counts.into_iter().filter(is_clear).map(|(side, [apart, glued])| (side, glued > apart)).collect();
        Self {
            gluing,
            medial: words().filter(|word| !word.initial).map(|word| Symbol::of(&word.text)).collect(),
            initial: (words().filter(|word| word.initial && word.text.starts_with(char::is_uppercase)))
                .map(|word| word.folded)
                .collect(),
            capitalised: initial(char::is_uppercase) > initial(char::is_lowercase),
            spaced: 2 * words().filter(|word| word.glued).count() <= words().count(),
            capitalises_nouns: false,
        }
    }

    pub fn survey_hits(&mut self, readings: &[Reading]) {
        let mut lead = 0;
        for Reading { passage, hits, .. } in readings {
            let is_free =
                |index: usize| hits.iter().all(|hit| hit.kind == HitKind::Cue || !hit.tokens.contains(&index));
            for (_, token) in
                passage.tokens.iter().enumerate().filter(|&(index, token)| token.wordlike && is_free(index))
            {
                lead += if token.text.starts_with(char::is_uppercase) { 9 } else { -1 };
            }
        }
        self.capitalises_nouns = lead > 0;
    }
}
