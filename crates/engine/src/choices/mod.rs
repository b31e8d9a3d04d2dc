//! From passages to named choices: sentences get roles, and what sentences share is factored out.

mod agreement;
mod cuts;
mod derivations;
mod factor;
mod order;
mod sampled;
mod survey;

use std::sync::Arc;

use indexmap::IndexMap;
use sentplan_rules::{Interrupt, START};

pub(crate) use self::agreement::have_one_stem;
pub(crate) use self::derivations::{Alternative, Derivations, Location, RuleIndex};
pub(crate) use self::order::OPENING;
use crate::align::sentences::Splitter;
use crate::align::{Head, Passage, rule_name};
use crate::conditions::Lexicon;
use crate::corpus::Corpus;

/// `passages` are by entry, and `lexicons` by table.
pub(crate) fn derive(
    corpus: &Corpus,
    splitter: &Splitter,
    lexicons: &[&Lexicon],
    mut passages: Vec<Vec<Passage>>,
    interrupt: &Interrupt,
) -> Derivations {
    let mut texts: IndexMap<(Arc<str>, usize), Vec<&mut Passage>> = IndexMap::new();
    let mut pending: Vec<&mut Passage> = passages.iter_mut().flatten().rev().collect();
    while let Some(passage) = pending.pop() {
        if passage.head.is_text {
            passage.head = Arc::new(Head { is_text: false, ..Head::clone(&passage.head) });
            texts.entry((passage.rule.clone(), passage.row.table)).or_default().push(passage);
        } else {
            pending.extend(passage.children.iter_mut().rev());
        }
    }
    let is_alone = texts.len() == 1;
    let mut prefixes: Vec<String> = Vec::new();
    for ((rule, table), mut texts) in texts {
        let words = [if &*rule == START { "" } else { &*rule }, &corpus.tables[table].label];
        let prefix = if is_alone {
            String::new()
        } else {
            crate::align::unused(&rule_name(words), |it| prefixes.iter().any(|known| known == it))
        };
        order::arrange(corpus, splitter, lexicons[table], &prefix, &mut texts);
        prefixes.push(prefix);
    }
    let mut derivations = Derivations::new(passages.iter().map(Vec::as_slice));
    derivations.cut_agreement(corpus, lexicons);
    factor::factor(corpus, lexicons, &mut derivations, interrupt);
    derivations.join_collocations();
    derivations.tidy();
    derivations
}
