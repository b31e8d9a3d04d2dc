//! Sheets whose rows are a subject with any few of many facts about it.
//!
//! No number of examples has every combination of such facts. But each opening sentence names the subject and stands by
//! itself, so a row that no text fits can be said in several of them.

use rustc_hash::FxHashMap;
use sentplan_rules::{BackOffStep, RuleFile, START, Wording};

use super::{Term, Token};
use crate::corpus::{Corpus, Origin};

/// The combinations of columns are open if more than one in this many rows has one of its own.
const OPEN: usize = 30;
const LEAST_ROWS: usize = 32;

/// Whether one column is in every row, the others come in ever new combinations, and many texts are worded as no other is.
pub(crate) fn has_loose_facts(corpus: &Corpus, texts: &[Vec<Token>]) -> bool {
    let [table] = corpus.tables.as_slice() else { return false };
    let columns = table.columns.iter().filter(|&&column| corpus.column(column).origin == Origin::Plan);
    let subjects = columns.filter(|&&column| table.values(column).count() == table.rows.len()).count();
    let shapes = table.rows.iter().map(|row| Vec::from_iter(row.cells.iter().map(|(column, _)| *column)));
    let wordings = texts.iter().map(|tokens| Vec::from_iter(tokens.iter().map(|token| &token.term)));
    let rows = table.rows.len();
    rows >= LEAST_ROWS && subjects == 1 && OPEN * seen_once(shapes) > rows && 3 * seen_once(wordings) > rows
}

/// How many items are unlike all the others. By Good and Turing, their share is the chance that the next item is new.
pub(crate) fn seen_once<T: Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> usize {
    let mut counts: FxHashMap<T, usize> = FxHashMap::default();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts.values().filter(|&&count| count == 1).count()
}

/// Gives the texts that end without a mark the full stop that most have, so that another text can follow them.
pub(super) fn close(texts: &mut [Vec<Token>]) {
    let stops = || texts.iter().filter_map(|tokens| tokens.last().filter(|token| token.word() == Some(".")));
    let Some(stop) = stops().next().filter(|_| 2 * stops().count() > texts.len()).cloned() else { return };
    let is_mark = |token: &Token| matches!(&token.term, Term::Word(word) if !word.contains(char::is_alphanumeric));
    for tokens in texts {
        let end = tokens.last().filter(|last| !is_mark(last)).map(|last| last.bytes.end);
        tokens.extend(end.map(|end| Token { bytes: end..end, ..stop.clone() }));
    }
}

/// Gives `Text` a wording that puts one more sentence of the rule `opening` before a text.
pub(crate) fn add_back_off(file: &mut RuleFile, opening: &str) {
    let frame = |say: String| Wording { doubt: Some(0.0), ..Wording::new(say) };
    // Where every text is one sentence, those are the wordings of `Text` itself.
    if !file.rules.contains_key(opening) {
        let sentences = std::mem::replace(&mut file.rules[START], vec![frame(format!("{{{opening}}}"))]);
        file.rules.shift_insert(1, opening.to_owned(), sentences);
    }
    let longer = frame(format!("{{{opening}}} {{{START}}}"));
    file.rules[START].push(Wording { weight: 0.01, back_off: Some(BackOffStep::SeparateSentence), ..longer });
}
