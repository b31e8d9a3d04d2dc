//! An example's text as words, each of which may be tied to a part of its plan.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use sentplan_rules::Value;

use super::copies::{Copy, copies};
use super::outline::{Cell, CellId, Outline, PartId};
use super::stretches::Stretch;
use crate::align::script::is_final_mark;
use crate::align::sentences::Splitter;
use crate::align::{Head, Slot, Term, Token};
use crate::corpus::{ColumnInfo, Corpus, Entry, RowId};

#[derive(Debug)]
pub(super) struct Reading<'a> {
    /// Its position in [`Corpus::entries`].
    pub index: usize,
    pub entry: &'a Entry,
    pub outline: Outline<'a>,
    pub words: Vec<Word>,
    /// For each part, the row that conditions on its wordings may test.
    pub rows: Vec<RowId>,
    /// For each cell, its value as expressions see it.
    pub values: Vec<Value>,
    pub stretches: Vec<Stretch>,
}

/// A word, a mark, or a copy of a value.
#[derive(Clone, Debug)]
pub(super) struct Word {
    pub token: Token,
    /// What statistics count: the word in lower case, or a slot's key in braces.
    pub plain: Arc<str>,
    pub sentence: usize,
    /// For a copy that is not yet assigned, the cells that it could be of.
    pub sources: Vec<(CellId, Arc<Slot>)>,
    /// The part that it is known to say.
    pub owner: Option<PartId>,
    /// The cell that it copies, or says in other words.
    pub cell: Option<CellId>,
    /// How sure a sign of its owner it is, from 0 to 1.
    pub strength: f64,
    /// Whether it is a copy that shortens its value, or spells it in another way.
    pub is_respelled: bool,
}

impl<'a> Reading<'a> {
    /// `slots` are those that were found table by table.
    pub fn new(corpus: &'a Corpus, splitter: &Splitter, index: usize, slots: &[&Token]) -> Self {
        let entry = &corpus.entries[index];
        let (outline, text) = (Outline::new(&entry.example.plan), entry.text());
        let row_at = |part: PartId| entry.rows.iter().find(|&&row| corpus.row(row).node == outline.parts[part].node);
        let row_of = |part| outline.ancestors(part).find_map(row_at).copied().unwrap_or_default();
        let rows = (0..outline.parts.len()).map(row_of).collect();
        let (mut words, mut at) = (Vec::new(), 0);
        for Copy { bytes, sources, is_whole } in copies(corpus, &outline, text, slots) {
            let (before, space) = Token::words(text, at..bytes.start);
            words.extend(before.into_iter().map(Word::new));
            at = bytes.end;
            let token = Token { bytes: bytes.clone(), ..Token::new(space, Term::Word(text[bytes].into())) };
            words.push(Word { sources, is_respelled: !is_whole, ..Word::new(token) });
        }
        words.extend(Token::words(text, at..text.len()).0.into_iter().map(Word::new));
        let as_split = |word: &Word| match word.sources.first() {
            Some((_, slot)) => Token { term: Term::Slot(slot.clone()), ..word.token.clone() },
            None => word.token.clone(),
        };
        let tokens: Vec<_> = words.iter().map(as_split).collect();
        let sentences = splitter.split(&tokens).into_iter().enumerate();
        let numbers = sentences.flat_map(|(number, sentence)| std::iter::repeat_n(number, sentence.len()));
        words.iter_mut().zip(numbers).for_each(|(word, number)| word.sentence = number);
        let value = |cell: &Cell| {
            let read = |it: &ColumnInfo| it.declared.read(cell.tree, &corpus.entities, &corpus.locale).ok().flatten();
            corpus.columns.get(cell.key()).and_then(read).unwrap_or_else(|| Value::text(&cell.value))
        };
        let values = outline.cells.iter().map(value).collect();
        Self { index, entry, outline, words, rows, values, stretches: Vec::new() }
    }

    /// The words of each sentence, with its closing marks.
    pub fn sentences(&self) -> Vec<Range<usize>> {
        let mut end = 0;
        let range = |words: &[Word]| {
            end += words.len();
            end - words.len()..end
        };
        self.words.chunk_by(|first, second| first.sentence == second.sentence).map(range).collect()
    }

    pub fn opens_sentence(&self, at: usize) -> bool {
        at == 0 || self.words[at - 1].sentence != self.words[at].sentence
    }

    /// Whether any word copies a cell or says it in other words.
    pub fn is_found(&self, cell: CellId) -> bool {
        self.words.iter().any(|word| word.cell == Some(cell))
    }

    /// Whether one of these words copies a value that equals a cell's.
    pub fn names(&self, words: Range<usize>, cell: CellId) -> bool {
        self.words[words].iter().any(|word| self.copied(word) == Some(&self.outline.cells[cell].value))
    }

    /// Keeps a wording to the values that these cells have, and lets it say them.
    pub fn say_by_value(&self, head: &mut Head, cells: impl Iterator<Item = CellId>) {
        for (name, cell) in cells.map(|cell| (&self.outline.cells[cell].name, cell)).collect::<BTreeMap<_, _>>() {
            head.when.push(format!("{name} == {}", self.values[cell].literal()));
            head.says.push(name.clone());
        }
    }

    /// The value that a word copies.
    pub fn copied(&self, word: &Word) -> Option<&str> {
        word.cell.filter(|_| word.is_slot()).map(|cell| &*self.outline.cells[cell].value)
    }
}

impl Word {
    pub fn new(token: Token) -> Self {
        let plain = token.word().unwrap_or_default().to_lowercase().into();
        Self {
            token,
            plain,
            sentence: 0,
            sources: Vec::new(),
            owner: None,
            cell: None,
            strength: 0.0,
            is_respelled: false,
        }
    }

    /// Whether it stands for a value: a slot, or a site that writes one.
    pub fn is_slot(&self) -> bool {
        self.token.word().is_none()
    }

    /// Whether it could be a clause's subject, which "Elm's" in "Elm's price is" could not.
    pub fn is_name(&self) -> bool {
        self.is_slot() && self.token.slot().is_none_or(|slot| !slot.expression.contains("|possessive"))
    }

    pub fn is_mark(&self) -> bool {
        self.token.word().is_some_and(|word| !word.chars().any(char::is_alphanumeric))
    }

    /// Whether it is a word of the language: no mark, and no copy of a value.
    pub fn is_wording(&self) -> bool {
        !self.is_slot() && !self.is_mark() && self.sources.is_empty()
    }

    /// Whether it is a mark that can end a sentence.
    pub fn is_stop(&self) -> bool {
        self.token.word().is_some_and(is_final_mark)
    }
}

/// The words as statistics count them, with spaces between.
pub(super) fn plain(words: &[Word]) -> String {
    words.iter().map(|word| &*word.plain).collect::<Vec<_>>().join(" ")
}
