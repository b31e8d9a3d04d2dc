//! All that is found out about a corpus before a rule file is drafted.

use rayon::prelude::*;
use sentplan_rules::Interrupt;

use crate::align::sentences::Splitter;
use crate::align::{self, Alignment, Passage, Slots, Term, Token};
use crate::choices::{self, Derivations};
use crate::conditions::{Conditions, Lexicon};
use crate::corpus::{ColumnId, Corpus, RowSet};

#[derive(Debug)]
pub(crate) struct Analysis {
    pub corpus: Corpus,
    pub slots: Slots,
    pub splitter: Splitter,
    /// Its passages have become `derivations`.
    pub alignment: Alignment,
    pub derivations: Derivations,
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
}

impl Analysis {
    pub fn new(corpus: Corpus, interrupt: &Interrupt) -> Self {
        let slots = Slots::find(&corpus, interrupt);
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
        Self { corpus, slots, splitter, alignment, derivations, tables }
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
        Self { lexicon: Lexicon::new(table, &mut conditions, &copied, &sentences), conditions, copied }
    }
}
