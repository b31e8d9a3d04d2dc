//! Joins words and values, so that no space or full stop is doubled and an empty wording leaves no trace.

use std::ops::Range;

use super::{Stretch, Written};
use crate::grammar::STOPS;
use crate::plan::NodeId;

/// The marks, besides stops, that take no space before them unless a wording writes one.
const CLOSING: [char; 12] = [',', ';', ':', ')', ']', '”', '、', '，', '）', '」', '،', '؛'];
/// No space follows these where a wording is empty.
const OPENING: [char; 6] = ['\n', '(', '[', '¿', '¡', '„'];

/// In English, a value that starts with this needs no other before it.
pub(crate) const THE: &str = "the ";

pub(super) struct Buffer {
    pub text: String,
    pub stretches: Option<Vec<Stretch>>,
    /// Whether a site or a slot has come out empty since the last word.
    follows_gap: bool,
}

impl Buffer {
    pub fn new() -> Self {
        Self { text: String::with_capacity(256), stretches: None, follows_gap: false }
    }

    /// Starts a stretch.
    #[inline]
    pub fn mark(&mut self, step: usize, value: Option<NodeId>) {
        if let Some(stretches) = &mut self.stretches {
            stretches.push(Stretch { start: self.text.len(), step, value });
        }
    }

    #[inline]
    pub fn push_raw(&mut self, text: &str, step: usize) {
        self.mark(step, None);
        self.text.push_str(text);
    }

    /// Whether the text ends with a stop, or with a full stop inside a quotation.
    fn has_stop(&self) -> bool {
        self.text.ends_with(STOPS) || self.text.strip_suffix(['"', '”']).is_some_and(|inside| inside.ends_with('.'))
    }

    /// Appends a wording's own words. Returns how much of the text before them was kept.
    #[inline]
    pub fn push_words(&mut self, mut words: &str, step: usize) -> usize {
        // Not the point of ".5" or ".NET".
        let starts_with_mark = || {
            let rest = words.strip_prefix(|first| STOPS.contains(&first) || CLOSING.contains(&first));
            rest.is_some_and(|rest| !(words.starts_with('.') && rest.starts_with(char::is_alphanumeric)))
        };
        if words.starts_with('\n') || (self.follows_gap && self.text.ends_with(' ') && starts_with_mark()) {
            self.replace(self.text.trim_end_matches(' ').len()..self.text.len(), "");
        }
        if words.starts_with(' ') && self.has_space(self.text.len()) {
            words = words.trim_start_matches(' ');
        } else if words.starts_with('.') && !words.starts_with("..") && self.has_stop() && starts_with_mark() {
            words = &words[1..];
        }
        self.follows_gap &= words.bytes().all(|byte| byte == b' ');
        let kept = self.text.len();
        self.push_raw(words, step);
        kept
    }

    /// Whether a space at this point of the text would be one too many.
    fn has_space(&self, at: usize) -> bool {
        let before = &self.text[..at];
        before.is_empty() || before.ends_with(' ') || (self.follows_gap && before.ends_with(OPENING))
    }

    /// Takes note of a slot that has been written from `start` on.
    #[inline]
    pub fn end_slot(&mut self, start: usize) {
        if self.text[start..].starts_with(' ') && self.has_space(start) {
            self.text.remove(start);
        }
        self.follows_gap = self.text.len() == start;
    }

    /// Makes "near The Mill" of "near the " and a value "The Mill" that has been written from `start` on.
    #[inline]
    pub fn merge_articles(&mut self, start: usize) {
        let is_the = |at: usize| self.text.get(at..at + THE.len()).is_some_and(|it| it.eq_ignore_ascii_case(THE));
        if is_the(start)
            && let Some(own) = start.checked_sub(THE.len()).filter(|&own| is_the(own))
            && !self.text[..own].ends_with(char::is_alphanumeric)
        {
            if self.text[start..].starts_with('T') {
                self.text.replace_range(own..own + 1, "T");
            }
            self.text.replace_range(start..start + THE.len(), "");
        }
    }

    /// Takes note of a wording that has been written from `start` on.
    pub fn end_part(&mut self, start: usize) {
        self.follows_gap |= self.text.len() == start;
    }

    /// Replaces a part of the text. What is added at either end goes to the stretch that it touches there.
    pub fn replace(&mut self, bytes: Range<usize>, new: &str) {
        let old = &self.text[bytes.clone()];
        if let Some(stretches) = self.stretches.as_mut().filter(|_| !(old.is_ascii() && old.eq_ignore_ascii_case(new)))
        {
            let length = |(letter, _): (char, char)| letter.len_utf8();
            let is_same = |(one, other): &(char, char)| one == other;
            let head: usize = old.chars().zip(new.chars()).take_while(is_same).map(length).sum();
            let tails = old[head..].chars().rev().zip(new[head..].chars().rev());
            let tail: usize = tails.take_while(is_same).map(length).sum();
            for stretch in stretches.iter_mut().rev().take_while(|stretch| stretch.start > bytes.start) {
                stretch.start = match stretch.start {
                    start if start >= bytes.end - tail => start + new.len() - old.len(),
                    start => start.min(bytes.start + head),
                };
            }
        }
        self.text.replace_range(bytes, new);
    }

    pub fn finish(mut self) -> Written {
        let end = self.text.trim_end().len();
        if end < self.text.len() {
            self.replace(end..self.text.len(), "");
        }
        let indent = self.text.len() - self.text.trim_start().len();
        if indent > 0 {
            self.replace(0..indent, "");
        }
        Written { text: self.text, stretches: self.stretches.unwrap_or_default() }
    }
}
