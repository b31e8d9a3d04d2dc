//! Finds banned phrases in finished texts.

use std::ops::Range;

use rustc_hash::FxHashSet;
use unicode_segmentation::UnicodeSegmentation;

use super::Written;
use crate::grammar::{Piece, Template, TemplateId};
use crate::plan::Plan;

/// Phrases that no text may have as words in a row, in any case.
pub(crate) struct Bans {
    /// Each as it was written, and as words.
    phrases: Vec<(String, Vec<String>)>,
    /// The wordings whose own words have one.
    templates: FxHashSet<TemplateId>,
}

/// A banned phrase in a text.
pub(crate) struct Hit<'a> {
    pub phrase: &'a str,
    pub bytes: Range<usize>,
}

/// The words and marks of a text, in lower case. A hyphen is like a space, and "Acme's" has the word "acme".
fn words(text: &str) -> Vec<(Range<usize>, String)> {
    let mut found = Vec::new();
    for (mut start, word) in text.split_word_bound_indices() {
        for part in word.split_inclusive(['\'', '’', ':']).flat_map(|part| {
            let (stem, mark) = part.split_at(part.trim_end_matches(['\'', '’', ':']).len());
            [stem, mark]
        }) {
            if part.contains(|letter: char| !letter.is_whitespace() && !matches!(letter, '-' | '‐' | '‑')) {
                found.push((start..start + part.len(), part.to_lowercase().replace('’', "'").replace('\u{307}', "")));
            }
            start += part.len();
        }
    }
    found
}

impl Bans {
    pub fn new(phrases: &[String]) -> Self {
        let with_words = |phrase: &String| (phrase.clone(), words(phrase).into_iter().map(|(_, word)| word).collect());
        let phrases = phrases.iter().map(with_words).filter(|(_, words): &(_, Vec<_>)| !words.is_empty()).collect();
        Self { phrases, templates: FxHashSet::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.phrases.is_empty()
    }

    /// Notes the wordings that no text can use, which spares the search from finding that out.
    pub fn find_banned(&mut self, templates: &[Template]) {
        for (id, template) in (0..).map(TemplateId).zip(templates).filter(|_| !self.phrases.is_empty()) {
            // A slot or a site may go on with the word that it touches.
            let outline =
                template.pieces.iter().map(|it| if let Piece::Words(words) = it { &*words.text } else { "ⱬ" });
            if !self.hits(&outline.collect::<String>()).is_empty() {
                self.templates.insert(id);
            }
        }
    }

    pub fn has_banned(&self, template: TemplateId) -> bool {
        self.templates.contains(&template)
    }

    pub fn hits(&self, text: &str) -> Vec<Hit<'_>> {
        if self.phrases.is_empty() {
            return Vec::new();
        }
        // Cutting a text into words is slow, and few texts have even the letters of a phrase's words.
        let lower = text.to_lowercase().replace('’', "'").replace('\u{307}', "");
        let likely = self.phrases.iter().filter(|(_, banned)| banned.iter().all(|word| lower.contains(word)));
        let (mut hits, mut cut) = (Vec::new(), None);
        for (phrase, banned) in likely {
            let runs = cut.get_or_insert_with(|| words(text)).windows(banned.len());
            let runs = runs.filter(|run| run.iter().map(|(_, word)| word).eq(banned));
            hits.extend(runs.map(|run| Hit { phrase, bytes: run[0].0.start..run[run.len() - 1].0.end }));
        }
        hits
    }

    /// The hits that count. One inside a single value, as the plan spells it, is a part of a name and does not.
    pub fn breaches(&self, plan: &Plan, written: &Written) -> Vec<Hit<'_>> {
        let mut hits = self.hits(&written.text);
        hits.retain(|hit| {
            let mut around = written.ranges().filter(|(it, _)| it.start <= hit.bytes.start && hit.bytes.end <= it.end);
            let value = around.find_map(|(_, stretch)| stretch.value).filter(|&value| !plan.computed.contains(value));
            value.is_none_or(|value| self.hits(&plan.spelling(value)).iter().all(|own| own.phrase != hit.phrase))
        });
        hits
    }
}
