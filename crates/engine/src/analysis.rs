//! All that is found out about a corpus before a rule file is drafted.

use rayon::prelude::*;
use sentplan_rules::Interrupt;

use crate::align::loose::{has_loose_facts, seen_once};
use crate::align::sentences::Splitter;
use crate::align::{self, Alignment, Passage, Slots, Term, Token};
use crate::choices::{self, Derivations};
use crate::conditions::{Conditions, Lexicon};
use crate::corpus::{ColumnId, Corpus, RowSet};

/// With fewer rows than this, what nothing predicts has as likely an undiscovered cause as none.
pub(crate) const FEW_ROWS: usize = 40;
/// Fewer rows than this, or fewer sentences that are seen once, are a sketch that its author can check by eye.
const LEAST_ROWS: usize = 12;
const LEAST_NEW: usize = 8;

#[derive(Debug)]
pub(crate) struct Analysis {
    pub corpus: Corpus,
    pub slots: Slots,
    pub splitter: Splitter,
    /// Its passages have become `derivations`.
    pub alignment: Alignment,
    pub derivations: Derivations,
    /// Whether a row may be said in [several opening sentences](crate::align::loose).
    pub has_loose_facts: bool,
    /// By table.
    pub tables: Vec<Findings>,
}

/// What is known of one table.
#[derive(Debug)]
pub(crate) struct Findings {
    pub conditions: Conditions,
    pub lexicon: Lexicon,
    /// By column, the rows in whose passages a slot copies it.
    pub copied: Vec<RowSet>,
    /// Whether its rows are too few for how much their texts vary.
    pub is_scarce: bool,
}

impl Analysis {
    /// `whole` has the slots of a larger corpus that this one is a part of.
    pub fn new(corpus: Corpus, whole: Option<&Slots>, interrupt: &Interrupt) -> Self {
        let slots = Slots::find(&corpus, whole, interrupt);
        let mut alignment = align::align(&corpus, &slots);
        let passages = alignment.passages.iter_mut().map(|it| it.as_mut().map(std::mem::take).unwrap_or_default());
        let passages: Vec<Vec<Passage>> = passages.collect();
        let splitter = Splitter::new(&slots.tokens);

        let mut by_table: Vec<Vec<&Passage>> = vec![Vec::new(); corpus.tables.len()];
        let mut pending: Vec<&Passage> = passages.iter().flatten().rev().collect();
        while let Some(passage) = pending.pop() {
            by_table[passage.row.table].push(passage);
            pending.extend(passage.children.iter().rev());
        }
        let findings = |(table, passages): (usize, &Vec<&Passage>)| {
            let passages = if interrupt.is_raised() { &[][..] } else { passages };
            Findings::new(&corpus, table, &slots, &splitter, passages, alignment.is_untidy)
        };
        let tables: Vec<Findings> = by_table.par_iter().enumerate().map(findings).collect();
        let lexicons: Vec<_> = tables.iter().map(|table| &table.lexicon).collect();
        let derivations = match alignment.is_nested {
            true => Derivations::new(passages.iter().map(Vec::as_slice)),
            false => choices::derive(&corpus, &splitter, &lexicons, passages, interrupt),
        };
        let has_loose_facts = !alignment.is_nested && has_loose_facts(&corpus, &slots.tokens);
        Self { corpus, slots, splitter, alignment, derivations, has_loose_facts, tables }
    }
}

fn copies(tokens: &[Token]) -> impl Iterator<Item = ColumnId> {
    tokens.iter().filter_map(Token::slot).flat_map(|slot| slot.columns.iter().copied())
}

impl Findings {
    fn new(
        corpus: &Corpus,
        index: usize,
        slots: &Slots,
        splitter: &Splitter,
        passages: &[&Passage],
        is_untidy: bool,
    ) -> Self {
        let table = &corpus.tables[index];
        let mut copied = vec![RowSet::empty(table.rows.len()); corpus.columns.len()];
        for passage in passages {
            copies(&passage.tokens).for_each(|column| copied[column.0].insert(passage.row.index));
        }
        let mut sentences = Vec::new();
        for Passage { row, head, tokens, .. } in passages.iter().copied().filter(|it| !is_untidy && !it.head.is_phrase)
        {
            for sentence in if head.is_text { splitter.split(tokens) } else { vec![tokens.as_slice()] } {
                // Words are about the values that their sentence copies, and may be about any that the text does not.
                let mut near: Vec<_> =
                    table.columns.iter().copied().filter(|it| !copied[it.0].contains(row.index)).collect();
                near.extend(copies(sentence));
                near.extend(sentence.iter().filter_map(Token::slot).flat_map(|slot| &slot.sources));
                sentences.push((row.index, sentence.iter().map(|token| &token.term).collect::<Vec<&Term>>(), near));
            }
        }
        let mut conditions = Conditions::new(corpus, table, &slots.usage);
        let is_scarce = is_scarce(table.rows.len(), sentences.iter().map(|(_, terms, _)| terms.as_slice()));
        Self { lexicon: Lexicon::new(table, &mut conditions, &copied, &sentences), conditions, copied, is_scarce }
    }
}

/// Whether few rows have so many sentences of their own that each further row is likely to bring another.
fn is_scarce<'a>(rows: usize, sentences: impl ExactSizeIterator<Item = &'a [&'a Term]>) -> bool {
    let (count, once) = (sentences.len(), seen_once(sentences));
    (LEAST_ROWS..FEW_ROWS).contains(&rows) && once >= LEAST_NEW && 4 * once > count
}
