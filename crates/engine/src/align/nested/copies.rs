//! Where a text copies the values of its plan, before it is known which fact each copy belongs to.
//!
//! The slots that were found table by table give numbers, dates and lists their forms. A name is also found where a writer
//! shortened or misspelled it: "Alan B. Miler Hall", "Abilene" for "Abilene, Texas", "USA". A wording then has a slot there,
//! and the slip is not learned.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use sentplan_rules::{Expression, Kind};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::names::NAME;
use super::outline::{Cell, CellId, Outline};
use super::statistics::Counter;
use crate::align::{Slot, Token};
use crate::corpus::{ColumnId, Corpus};
use crate::settings::LabelMode;

/// A word of this many letters may have one of them wrong.
const LONG_WORD: usize = 5;
/// The share of a name's letters that a shortened form of it must have, unless it is the name's beginning.
const MOST_OF_A_NAME: f64 = 0.5;
/// The share of a column's slots that must write a part of it, or something worked out from it, for that to be believed.
const USUAL: f64 = 0.35;

#[derive(Clone, Debug)]
pub(super) struct Copy {
    pub bytes: Range<usize>,
    /// Each cell that it could be of, with the slot that would write it.
    pub sources: Vec<(CellId, Arc<Slot>)>,
    /// Whether it has all of the value, as the slot would write it but for a slip.
    pub is_whole: bool,
}

/// A run of letters or of digits, without case or accents.
struct Run {
    bytes: Range<usize>,
    folded: String,
    is_capitalised: bool,
}

/// In the order of the text. They do not overlap.
pub(super) fn copies(corpus: &Corpus, outline: &Outline, text: &str, slots: &[&Token]) -> Vec<Copy> {
    let runs = runs(text);
    let mut found: Vec<Copy> = slots.iter().filter_map(|it| formed(corpus, outline, text, it)).collect();
    for (id, cell) in outline.cells.iter().enumerate().filter(|(_, cell)| may_be_copied(corpus, cell)) {
        let slot = Arc::new(plain_slot(corpus, cell));
        let mut places = cell.shown().map(|shown| spelled(shown, text, &runs)).unwrap_or_default();
        // A slot may leave out the brackets of "Elm (film)", but a writer who kept them has not added words.
        if cell.shown().is_some_and(|shown| !shown.ends_with(')')) && cell.value.ends_with(')') {
            places.extend(spelled(&cell.value, text, &runs).into_iter().filter(|(is_whole, _)| *is_whole));
        }
        let is_needless =
            |bytes: &Range<usize>| places.iter().any(|(is_whole, whole)| *is_whole && overlap(whole, bytes));
        for (is_whole, bytes) in places.iter().filter(|(is_whole, bytes)| *is_whole || !is_needless(bytes)).cloned() {
            found.push(Copy { bytes, sources: vec![(id, slot.clone())], is_whole });
        }
    }
    // Longer copies come first, then whole ones, and among equals a form before a spelling.
    found.sort_by_key(|copy| (Reverse(copy.bytes.len()), !copy.is_whole));
    let mut kept: Vec<Copy> = Vec::new();
    for copy in found {
        match kept.iter_mut().find(|it| overlap(&it.bytes, &copy.bytes)) {
            None => kept.push(copy),
            Some(known) if known.bytes == copy.bytes && known.is_whole == copy.is_whole => {
                for source in copy.sources {
                    if known.sources.iter().all(|(cell, _)| *cell != source.0) {
                        known.sources.push(source);
                    }
                }
            }
            Some(_) => {}
        }
    }
    kept.sort_by_key(|copy| copy.bytes.start);
    kept
}

fn overlap(first: &Range<usize>, second: &Range<usize>) -> bool {
    first.start < second.end && second.start < first.end
}

/// By text, the slots that are a usual way to write their column. Among many words, others are coincidences, and
/// so are the other spellings of a text that untidy examples have.
pub(super) fn usual_slots<'a>(corpus: &Corpus, texts: &'a [Vec<Token>], is_untidy: bool) -> Vec<Vec<&'a Token>> {
    fn parts(slot: &Slot) -> (Option<ColumnId>, &str) {
        (slot.columns.first().or(slot.sources.first()).copied(), slot.expression.split('|').next().unwrap_or_default())
    }
    let slots = || texts.iter().flatten().filter_map(Token::slot);
    let (columns, bases): (Counter<_>, Counter<_>) = slots().map(|slot| (parts(slot).0, parts(slot))).unzip();
    let is_usual = |slot: &Slot| {
        let is_text = slot.columns.iter().any(|&column| corpus.column(column).kind == Kind::Text);
        if is_untidy && (is_text || parts(slot).0.is_none()) {
            return false;
        }
        let is_part =
            ["|first_word", "|last_word", "|before(", "|after("].iter().any(|it| slot.expression.contains(it));
        let same = if is_part {
            slots().filter(|it| it.expression == slot.expression).count() as f64
        } else {
            bases.get(&parts(slot))
        };
        parts(slot).0.is_none() || same >= USUAL * columns.get(&parts(slot).0)
    };
    let distinct: FxHashSet<&Slot> = slots().collect();
    let usual: FxHashSet<&Slot> = distinct.into_iter().filter(|slot| is_usual(slot)).collect();
    texts
        .iter()
        .map(|tokens| tokens.iter().filter(|it| it.slot().is_some_and(|slot| usual.contains(slot))).collect())
        .collect()
}

/// "No families" is no copy of a flag.
fn may_be_copied(corpus: &Corpus, cell: &Cell) -> bool {
    let column = corpus.columns.get(cell.key());
    column.is_none_or(|column| column.mode.map_or(column.kind != Kind::Flag, |mode| mode == LabelMode::Copied))
}

fn plain_slot(corpus: &Corpus, cell: &Cell) -> Slot {
    let columns = corpus.columns.get_index_of(&cell.name).map(ColumnId).into_iter().collect();
    Slot { expression: cell.name.clone(), columns, sources: Vec::new(), drops_sign: false }
}

/// A slot that was found table by table, for every cell with its key and value.
fn formed(corpus: &Corpus, outline: &Outline, text: &str, token: &Token) -> Option<Copy> {
    let (slot, row) = (token.slot()?, corpus.row(*token.rows.first()?));
    let column = *slot.columns.first().or(slot.sources.first())?;
    let node = row.cells.iter().find(|cell| cell.0 == column)?.1;
    let own = outline.cells.iter().find(|cell| cell.node == node)?;
    // A sum whose other terms are blank is just a copy.
    if slot.sources.len() > 1 && own.shown() == Some(&text[token.bytes.clone()]) {
        return None;
    }
    // Capitals follow from a value's place in the sentence, which a wording does not fix.
    let expression = slot.expression.split('|').filter(|filter| *filter != "cap").collect::<Vec<_>>().join("|");
    let is_alone = slot.columns.len() + slot.sources.len() == 1;
    let is_equal = |cell: &Cell| cell.key() == own.key() && cell.value == own.value && (is_alone || cell.node == node);
    let cells = outline.cells.iter().enumerate().filter(|(_, cell)| is_equal(cell));
    let source = |(id, cell): (CellId, &Cell)| {
        let expression = renamed(&expression, cell.key(), &cell.name);
        (id, Arc::new(Slot { expression, columns: plain_slot(corpus, cell).columns, ..slot.clone() }))
    };
    Some(Copy { bytes: token.bytes.clone(), sources: cells.map(source).collect(), is_whole: true })
}

/// A slot's expression with another name for one column.
pub(super) fn renamed(expression: &str, old: &str, new: &str) -> String {
    let named = |column: &str| format!("{NAME}({column})");
    match expression.strip_prefix(&named(old)) {
        Some(filters) => named(new) + filters,
        None => {
            Expression::rename(expression, |it| (it == old).then(|| new.into())).unwrap_or_else(|_| expression.into())
        }
    }
}

fn runs(text: &str) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for (at, letter) in text.char_indices().filter(|&(_, it)| it.is_alphanumeric() || is_combining_mark(it)) {
        let folded = letter.to_lowercase().nfd().filter(|it| !matches!(it, '\u{300}'..='\u{36f}'));
        let end = at + letter.len_utf8();
        match runs.last_mut().filter(|run| run.bytes.end == at) {
            Some(run) => (run.bytes.end, _) = (end, run.folded.extend(folded)),
            None => runs.push(Run { bytes: at..end, folded: folded.collect(), is_capitalised: letter.is_uppercase() }),
        }
    }
    runs
}

/// The places where a text spells a value, and whether each has all of it.
fn spelled(value: &str, text: &str, words: &[Run]) -> Vec<(bool, Range<usize>)> {
    let own = runs(value);
    let (Some(first), Some(last)) = (own.first(), own.last()) else { return Vec::new() };
    let is_name = first.is_capitalised || (own.len() > 1 && own.iter().any(|run| run.is_capitalised));
    let (mut places, figures) = (Vec::new(), figures(value));
    for start in 0..words.len() {
        let rest = &words[start..];
        let begins = |words: &[Run], own: &[Run]| {
            words.len() >= own.len() && own.iter().zip(words).all(|(own, word)| is_alike(own, word, is_name))
        };
        // "Salt, oil, rice" may have one more word before its last item.
        let is_joined = |&at: &usize| {
            at > 0 && begins(rest, &own[..at]) && rest.get(at + 1..).is_some_and(|it| begins(it, &own[at..]))
        };
        let last_item = value.rfind(',').map(|comma| own.partition_point(|run| run.bytes.start < comma));
        let joined =
            last_item.filter(|&at| at < own.len() && !own[at].is_capitalised).filter(is_joined).map(|_| own.len() + 1);
        let whole = begins(rest, &own).then_some(own.len()).or(joined);
        let is_whole = whole.is_some();
        let Some(length) = whole.or_else(|| match first.folded.starts_with(char::is_numeric) && !is_name {
            true => respelled(&figures, &own, text, rest),
            false => shortened(&own, rest).filter(|_| is_name),
        }) else {
            continue;
        };
        let mut bytes = rest[0].bytes.start..rest[length - 1].bytes.end;
        // A figure inside a longer one is no copy: 5 in "2.5" or "5:30".
        let touches = |side: Option<&Run>, gap: &dyn Fn(&Run) -> Range<usize>, edge: &Run| {
            let is_figure = |run: &Run| run.folded.chars().all(|it| it.is_ascii_digit());
            side.is_some_and(|it| is_figure(it) && is_figure(edge) && matches!(&text[gap(it)], "." | "," | ":"))
        };
        if touches(words[..start].last(), &|it| it.bytes.end..bytes.start, &rest[0])
            || touches(rest.get(length), &|it| bytes.end..it.bytes.start, &rest[length - 1])
        {
            continue;
        }
        let (opening, closing) = (&value[..first.bytes.start], &value[last.bytes.end..]);
        if text[..bytes.start].ends_with(opening) {
            bytes.start -= opening.len();
        } else if opening.ends_with('-') {
            continue;
        }
        // A full stop that ends the text's sentence too is left to it.
        let after = text[bytes.end..].strip_prefix(closing);
        let goes_on = |after: &str| after.trim_start().starts_with(|it: char| !it.is_uppercase());
        if after.is_some_and(|after| closing != "." || goes_on(after)) {
            bytes.end += closing.len();
        }
        places.push((is_whole, bytes));
    }
    places
}

/// A text's figures without their separators, leading zeros or an ending of ".0".
fn figures(text: &str) -> Vec<String> {
    let figures =
        text.split(|it: char| !it.is_ascii_digit() && it != '.' && it != ',').map(|it| it.trim_matches(['.', ',']));
    let bare = |figure: &str| figure.trim_end_matches(".0").replace(['.', ','], "").trim_start_matches('0').to_owned();
    figures.filter(|figure| !figure.is_empty()).map(bare).collect()
}

/// How many words at the start of `words` write a value that begins with a figure in another way: "1,533" for "1533.0", or
/// "15th of March 1932" for "1932-03-15", where a word stands for one of three figures.
fn respelled(own: &[String], value: &[Run], text: &str, words: &[Run]) -> Option<usize> {
    let is_date = own.len() == 3 && value.len() == 3;
    let fits = |length: usize| {
        let (first, last) = (&words[0], &words[length - 1]);
        let found = figures(&text[first.bytes.start..last.bytes.end]);
        let is_figure = |run: &Run| run.folded.starts_with(char::is_numeric);
        if is_date {
            let has_word = words[..length].iter().any(|run| run.is_capitalised);
            let is_tight =
                is_figure(last) && (is_figure(first) || (first.is_capitalised && length == 3 && is_figure(&words[1])));
            return is_tight && found.len() + usize::from(has_word) == 3 && found.iter().all(|it| own.contains(it));
        }
        let is_own =
            |run: &Run| is_figure(run) || value.iter().any(|own| strsim::jaro(&own.folded, &run.folded) > 0.85);
        is_figure(first) && found == own && words[..length].iter().all(is_own)
    };
    (1..=words.len().min(value.len() + 3)).rfind(|&length| fits(length))
}

/// Whether two words are the same but for a slip. An ending is no slip, except on a name: "windy" is not "wind".
fn is_alike(own: &Run, word: &Run, is_name: bool) -> bool {
    let (first, second) = (&own.folded, &word.folded);
    let is_long = first.len().min(second.len()) >= LONG_WORD && !first.contains(|it: char| it.is_numeric());
    let is_ending = !is_name && (first.starts_with(second) || second.starts_with(first));
    first == second
        || (is_long
            && !is_ending
            && first.len().abs_diff(second.len()) <= 1
            && strsim::osa_distance(first, second) <= 1)
}

/// How many words at the start of `words` stand for a name: most of its words in any order, its first, or its initials.
fn shortened(name: &[Run], words: &[Run]) -> Option<usize> {
    let first = words.first().filter(|first| first.is_capitalised || first.folded.starts_with(char::is_numeric))?;
    let initials: String =
        name.iter().filter(|it| it.is_capitalised).filter_map(|it| it.folded.chars().next()).collect();
    let letters = words.iter().take_while(|it| it.is_capitalised && it.folded.chars().count() == 1).count();
    let acronym: String = words[..letters.max(1)].iter().map(|it| &*it.folded).collect();
    if initials.len() > 1 && acronym.starts_with(&initials) && acronym.len() <= initials.len() + 1 {
        return Some(letters.max(1));
    }
    let (mut is_used, mut length) = (vec![false; name.len()], 0);
    for (at, word) in words.iter().enumerate() {
        match (0..name.len()).find(|&own| !is_used[own] && is_alike(&name[own], word, true)) {
            Some(own) => {
                (is_used[own], length) = (
                    true,
                    if word.folded.len() > 3 || word.is_capitalised || word.folded.starts_with(char::is_numeric) {
                        at + 1
                    } else {
                        length
                    },
                )
            }
            // One short word may stand between two of the name's, as "and" does for "&".
            None if at == length && at > 0 && word.folded.len() <= 3 => {}
            None => break,
        }
    }
    let size = |runs: &mut dyn Iterator<Item = &Run>| runs.map(|run| run.folded.len()).sum::<usize>() as f64;
    let share = size(&mut words[..length].iter()) / size(&mut name.iter());
    let is_beginning = is_used[0] && first.folded.len() >= LONG_WORD;
    (length > 0 && (share >= MOST_OF_A_NAME || is_beginning)).then_some(length)
}
