//! An example's text as words, each of which may be tied to a part of its plan.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use sentplan_rules::Value;

use super::copies::{Copy, copies};
use super::elision;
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
    /// For each part, all its words. It is empty unless [they were found](super::extents).
    pub extents: Vec<Range<usize>>,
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
    /// Whether it follows a mark after which a capital stands, as it does at the start of a sentence.
    pub takes_capital: bool,
    /// For a noun that agrees with a count: the slot that writes it, and the name of the count's column.
    pub agreement: Option<(Term, String)>,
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
        if corpus.speaks("fr") {
            words = words.into_iter().flat_map(elision::split).collect();
        }
        let as_split = |word: &Word| match word.sources.first() {
            Some((_, slot)) => Token { term: Term::Slot(slot.clone()), ..word.token.clone() },
            None => word.token.clone(),
        };
        let tokens: Vec<_> = words.iter().map(as_split).collect();
        let sentences = splitter.split(&tokens).into_iter().enumerate();
        let numbers = sentences.flat_map(|(number, sentence)| std::iter::repeat_n(number, sentence.len()));
        words.iter_mut().zip(numbers).for_each(|(word, number)| word.sentence = number);
        let mut words = keep_stops_of_abbreviations(words, splitter);
        for pair in slots.windows(2) {
            let (Some(count), Some(noun)) = (pair[0].slot(), pair[1].slot()) else { continue };
            let word = words.iter_mut().find(|word| word.token.bytes == pair[1].bytes && word.is_wording());
            if let (Some(word), &[column], []) = (word, &count.columns[..], &noun.columns[..]) {
                word.agreement = Some((pair[1].term.clone(), corpus.name(column).to_owned()));
            }
        }
        let value = |cell: &Cell| {
            let read = |it: &ColumnInfo| it.declared.read(cell.tree, &corpus.entities, &corpus.locale).ok().flatten();
            corpus.columns.get(cell.key()).and_then(read).unwrap_or_else(|| Value::text(&cell.value))
        };
        let values = outline.cells.iter().map(value).collect();
        Self { index, entry, outline, words, rows, values, stretches: Vec::new(), extents: Vec::new() }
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

    /// Whether a word is a mark that stands by itself at the start of a line or a sentence.
    pub fn is_bullet(&self, at: usize) -> bool {
        let stands_apart = self.words.get(at + 1).is_some_and(|next| !next.token.space.is_empty());
        self.opens_sentence(at) && self.words[at].is_mark() && stands_apart
    }

    pub fn takes_capital(&self, at: usize) -> bool {
        self.opens_sentence(at) || self.words[at].takes_capital
    }

    /// Whether two extents meet within a sentence, with nothing between them. Whatever links them then lies within one.
    pub fn runs_on(&self, between: &Range<usize>) -> bool {
        !self.extents.is_empty() && between.is_empty() && !self.opens_sentence(between.start)
    }

    /// Whether any word copies a cell or says it in other words.
    pub fn is_found(&self, cell: CellId) -> bool {
        self.words.iter().any(|word| word.cell == Some(cell))
    }

    /// Whether one of these words copies a value that equals a cell's.
    pub fn names(&self, words: Range<usize>, cell: CellId) -> bool {
        self.words[words].iter().any(|word| self.copied(word) == Some(&self.outline.cells[cell].value))
    }

    /// Whether these words of a fact leave one of its values to the words before them.
    pub fn leans(&self, fact: PartId, words: Range<usize>) -> bool {
        self.outline
            .cells_of(fact)
            .any(|(cell, _)| !self.names(words.clone(), cell) && self.names(0..words.start, cell))
    }

    /// Keeps a wording to the values that these cells have, and lets it say them.
    pub fn say_by_value(&self, head: &mut Head, cells: impl Iterator<Item = CellId>) {
        for (name, cell) in cells.map(|cell| (&self.outline.cells[cell].name, cell)).collect::<BTreeMap<_, _>>() {
            head.when.push(format!("{name} == {}", self.values[cell].literal()));
            head.says.push(name.clone());
        }
    }

    /// The slot for the word at `at`, if that is a noun which agrees with the count before it.
    pub fn counted_noun(&self, at: usize) -> Option<&Term> {
        let (noun, column) = self.words.get(at)?.agreement.as_ref()?;
        (self.outline.cells[self.words[at - 1].cell?].name == *column).then_some(noun)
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
            takes_capital: false,
            agreement: None,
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

    /// Whether it is a comma, or a mark like one.
    pub fn is_pause(&self) -> bool {
        matches!(&*self.plain, "," | ";" | ":" | "、" | "，" | "；" | "،")
    }

    /// Whether it does nothing but keep two clauses or sentences apart.
    pub fn is_separator(&self) -> bool {
        self.is_pause() || self.is_stop()
    }

    pub fn is_question_mark(&self) -> bool {
        matches!(&*self.plain, "?" | "？" | "؟")
    }

    /// Whether it is a mark that can end a sentence.
    pub fn is_stop(&self) -> bool {
        self.token.word().is_some_and(is_final_mark)
    }
}

/// "A.m." keeps its stop wherever its clause goes. At the end of a sentence that stop also stays a word of its own.
fn keep_stops_of_abbreviations(words: Vec<Word>, splitter: &Splitter) -> Vec<Word> {
    let (mut kept, mut words) = (Vec::<Word>::new(), words.into_iter().peekable());
    while let Some(word) = words.next() {
        let is_stop = &*word.plain == "." && word.token.space.is_empty();
        if let Some(last) = kept.last_mut().filter(|it| is_stop && it.is_wording() && splitter.keeps_stop(&it.token)) {
            let token = Token {
                term: Term::Word(format!("{}.", last.token.word().unwrap_or_default()).into()),
                ..last.token.clone()
            };
            *last = Word { sentence: last.sentence, ..Word::new(token) };
            if words.peek().is_some_and(|next| next.sentence == word.sentence) {
                continue;
            }
        }
        kept.push(word);
    }
    kept
}

/// The words as statistics count them, with spaces between.
pub(super) fn plain(words: &[Word]) -> String {
    words.iter().map(|word| &*word.plain).collect::<Vec<_>>().join(" ")
}
