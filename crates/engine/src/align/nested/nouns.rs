//! Labels as nouns: "the *head coach* of Elm" for `headCoach`.
//!
//! "The coach of Elm is Ann" says that Elm has no other. Where the plan gives it a second, or writers show that there usually
//! are several, it takes "one of the coaches". Those words are learned as what stands before the plurals of several labels.

use std::collections::{BTreeMap, BTreeSet};

use sentplan_rules::Locale;

use super::cues::words_of;
use super::outline::{CellId, PartId};
use super::reading::{Reading, Word, plain};
use super::statistics::Counter;
use super::syntax::Syntax;

/// The words for one of several, as "one of the", are this many, and stand before the plurals of this many labels.
const PARTITIVE_WORDS: usize = 3;
const PARTITIVE_LABELS: usize = 3;
/// A plural is usual if this share of a label's uses have it.
const OFTEN_PLURAL: f64 = 0.1;
/// This many writers show whether a label's own words are a way to say it.
const MANY_WRITERS: usize = 12;

#[derive(Debug, Default)]
pub(super) struct Nouns {
    by_label: BTreeMap<String, Noun>,
    /// "One of the". Its last word is the article.
    pub partitive: Option<String>,
}

#[derive(Debug, Default)]
pub(super) struct Noun {
    /// The label's words, divided as writers divide them: "full name" for `fullname`.
    pub words: String,
    /// The same in the plural, if the language's plurals are known.
    pub plural: Option<String>,
    /// Whether a thing usually has several: writers often use the plural, and less often the singular with the article.
    pub is_one_of_many: bool,
    /// Whether many writers had the chance to use its words, and none did.
    pub is_shunned: bool,
}

impl Nouns {
    pub fn learn(readings: &[Reading], syntax: &Syntax, locale: &Locale) -> Self {
        let mut uses: BTreeMap<&str, Vec<Use>> = BTreeMap::new();
        for reading in readings {
            for fact in reading.outline.facts() {
                let own = reading.stretches.iter().find(|it| it.fact == fact).map_or(0..0, |it| it.words.clone());
                let label = reading.outline.parts[fact].label();
                uses.entry(label).or_default().push(Use { reading, fact, words: &reading.words[own] });
            }
        }
        let mut nouns = Self::default();
        let mut before_plurals: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
        for (&label, uses) in &uses {
            let own = words_of(label);
            let plurals: Vec<_> = own.iter().filter_map(|word| locale.in_number(word, true)).collect();
            for Use { words, .. } in uses {
                let Some(at) = words.iter().position(|it| plurals.iter().any(|plural| **plural == *it.plain)) else {
                    continue;
                };
                let before = words[..phrase_start(words, at, &own)].last_chunk::<PARTITIVE_WORDS>();
                if let Some(before) = before.filter(|words| words.iter().all(Word::is_wording)) {
                    before_plurals.entry(plain(before)).or_default().insert(label);
                }
            }
        }
        let commonest = before_plurals.into_iter().max_by_key(|(_, labels)| labels.len());
        nouns.partitive = commonest.filter(|(_, labels)| labels.len() >= PARTITIVE_LABELS).map(|(words, _)| words);
        nouns.by_label =
            uses.iter().map(|(&label, uses)| (label.to_owned(), nouns.noun(label, uses, syntax, locale))).collect();
        nouns
    }

    fn noun(&self, label: &str, uses: &[Use], syntax: &Syntax, locale: &Locale) -> Noun {
        let words = spelling(label, uses);
        let plural = locale.in_number(&words, true).map(String::from);
        let has_plural =
            |it: &&Use| plural.as_ref().is_some_and(|plural| plain(it.words).contains(&plural.to_lowercase()));
        let plurals = uses.iter().filter(has_plural).count();
        let soles = uses.iter().filter(|&&it| self.said_to_be_sole(it, syntax, locale).is_some()).count();
        let is_used = |it: &Use| plain(&it.reading.words).contains(&words.to_lowercase());
        let has_figure =
            |it: &Use| it.reading.outline.cells_of(it.fact).any(|(_, cell)| cell.value.parse::<f64>().is_ok());
        Noun {
            is_one_of_many: plurals > soles.max(1) && plurals as f64 >= OFTEN_PLURAL * uses.len() as f64,
            is_shunned: uses.len() >= MANY_WRITERS && !uses.iter().any(is_used),
            // A plural label with a figure is a count: `awards=4` does not name one of them.
            plural: plural.filter(|_| !(is_plural(&words, locale) && uses.iter().any(has_figure))),
            words,
        }
    }

    /// Whether a fact's words have the article with a capital after their start, or run together a label that others divide.
    pub fn has_slip(&self, Use { reading, fact, words }: Use) -> bool {
        let divided = self.get(reading.outline.parts[fact].label()).filter(|noun| noun.words.contains(' '));
        let joined = divided.map(|noun| noun.words.replace(' ', "").to_lowercase());
        let is_slip = |word: &Word| match word.token.word() {
            Some(_) if joined.as_deref() == Some(&word.plain) => true,
            written => self.article() == Some(&word.plain) && written != self.article(),
        };
        words.iter().skip(1).any(is_slip)
    }

    pub fn article(&self) -> Option<&str> {
        self.partitive.as_ref()?.rsplit(' ').next()
    }

    pub fn get(&self, label: &str) -> Option<&Noun> {
        self.by_label.get(label)
    }

    /// The last cell of a fact, if its words have a singular noun of its label after the article or a possessive: "the coach of
    /// Elm", "Elm's coach". A noun that only introduces the value, as in "serves the town of Leith", leaves room for others.
    pub fn said_to_be_sole(&self, said: Use, syntax: &Syntax, locale: &Locale) -> Option<CellId> {
        let (article, words) = (self.article()?, said.words);
        let part = &said.reading.outline.parts[said.fact];
        let (&[_, value], own) = (&part.cells[..], words_of(part.label())) else { return None };
        let at =
            words.iter().rposition(|word| is_among(word, &own)).filter(|&at| !is_plural(&words[at].plain, locale))?;
        let before = words[..phrase_start(words, at, &own)].last()?;
        let is_definite = *before.plain == *article || (before.is_slot() && !before.is_name());
        let introduces = matches!(&words[at + 1..], [link, last] if !syntax.is_verb(link) && last.cell == Some(value));
        (is_definite && !introduces).then_some(value)
    }
}

/// A fact of an example, with the words that say it.
#[derive(Clone, Copy)]
pub(super) struct Use<'a> {
    pub reading: &'a Reading<'a>,
    pub fact: PartId,
    pub words: &'a [Word],
}

fn is_among(word: &Word, label: &[String]) -> bool {
    word.is_wording() && label.iter().any(|it| it.to_lowercase() == *word.plain)
}

/// Where the run of a label's words that ends at `at` begins.
fn phrase_start(words: &[Word], at: usize, label: &[String]) -> usize {
    at - words[..at].iter().rev().take_while(|word| is_among(word, label)).count()
}

pub(super) fn is_plural(word: &str, locale: &Locale) -> bool {
    locale.in_number(word, false).is_some_and(|singular| singular != word)
}

/// A label's words, or those of a text that has the same letters in more words.
fn spelling(label: &str, uses: &[Use]) -> String {
    let own = words_of(label);
    let letters = own.concat().to_lowercase();
    let runs = uses.iter().flat_map(|it| it.reading.words.windows(own.len() + 1));
    let divided = runs.filter(|run| run.iter().all(Word::is_wording) && plain(run).replace(' ', "") == letters);
    let spelled = |run: &[Word]| run.iter().filter_map(|it| it.token.word()).collect::<Vec<_>>().join(" ");
    divided.map(spelled).collect::<Counter<_>>().commonest().cloned().unwrap_or_else(|| own.join(" "))
}
