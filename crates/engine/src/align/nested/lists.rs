//! The wordings of children that are said one after the other.
//!
//! A list is said a sentence at a time. `[a, b, ...rest]` with "{Clause(a)} and {Conjunct(b)}{More(rest)}" takes two items
//! and leaves the others to later sentences, so lists of any length can be said.

use std::ops::Range;

use super::clauses::{Block, Builder};
use super::frames::{ITEMS, REST, is_sentence};
use super::inline::Unlisted;
use super::outline::{PartId, ROOT};
use super::rules::{CLAUSE, CLAUSES, Flaw, MORE, PASSAGE, SENTENCES, matching, passage, site};
use crate::align::{Head, Passage};

/// A sentence with more facts than this teaches only how each of them is said.
const MOST_SITES: usize = 4;

impl Builder<'_> {
    /// Children that are said one after the other. Unsound sentences are left out, and the others become orphans.
    pub fn sequence(
        &mut self,
        id: PartId,
        blocks: Vec<Block>,
        mut is_whole: bool,
        flaw: Option<Flaw>,
    ) -> Option<Passage> {
        let is_within_sentence = !self.closes_sentence(blocks.last()?)
            && blocks[1..].iter().all(|it| !self.reading.stretches[it.stretches.start].opens_sentence);
        let mut runs: Vec<Vec<Block>> = Vec::new();
        for block in blocks {
            match runs.last_mut().filter(|_| !self.reading.stretches[block.stretches.start].opens_sentence) {
                Some(run) => run.push(block),
                None => runs.push(vec![block]),
            }
        }
        let (row, mut later) = (self.reading.rows[ROOT], None::<(Passage, usize)>);
        for run in runs.into_iter().rev() {
            let words = run[0].words.start..run.iter().map(|block| block.words.end).max()?;
            let Some((Unlisted { mut head, patterns: mut names, mut tokens }, mut children)) =
                self.run(run, words.clone())
            else {
                is_whole = false;
                continue;
            };
            if !is_within_sentence {
                names.push(format!("...{REST}"));
                tokens.push(site("", MORE, Some(REST), false));
                children.push(
                    later
                        .take()
                        .map_or_else(|| self.no_more(), |(later, start)| self.more(later, words.end..start, is_whole)),
                );
            }
            head.plan = Some(self.habits.list(&names));
            later = Some((
                passage(if is_within_sentence { CLAUSES } else { SENTENCES }, row, head, tokens, children),
                words.start,
            ));
        }
        let (inner, part) = (later?.0, &self.reading.outline.parts[id]);
        let outer = if part.label().is_empty() && !is_within_sentence {
            inner
        } else {
            let head = Head { flaw, ..matching(part.pattern(&[format!("...{ITEMS}")])) };
            let tokens = vec![site("", &inner.rule, Some(ITEMS), false)];
            passage(if is_within_sentence { CLAUSE } else { PASSAGE }, self.reading.rows[id], head, tokens, vec![inner])
        };
        if !is_whole {
            self.orphans.push(outer);
            return None;
        }
        Some(outer)
    }

    /// The wording for some items of a list, and its children.
    fn run(&mut self, run: Vec<Block>, words: Range<usize>) -> Option<(Unlisted, Vec<Passage>)> {
        let mut order: Vec<_> = run.iter().map(|block| block.part).collect();
        if self.reading.outline.parts[self.reading.outline.parts[order[0]].parent?].is_ordered
            && self.habits.keeps_order
        {
            order.sort_unstable();
        }
        let (first, last) = (run[0].stretches.start, run[run.len() - 1].stretches.end);
        let is_whole = run.windows(2).all(|pair| pair[0].stretches.end == pair[1].stretches.start);
        let is_cut_short = |outside: Option<&super::stretches::Stretch>| {
            outside.is_some_and(|it| {
                it.is_tangled && self.reading.words[it.words.start].sentence == self.reading.words[words.start].sentence
            })
        };
        if run.windows(2).any(|pair| self.is_badly_cut(pair)) {
            return self.inline(&order, words).map(|it| (it, Vec::new()));
        }
        if is_whole && is_sentence(&run) && run.len() <= MOST_SITES && !is_cut_short(self.reading.stretches.get(last)) {
            let names = self.variables(&order);
            let head = Head { when: self.agreement_tests(&run, &order, &names), ..Head::default() };
            let (tokens, children) = self.frame(run, words.start, &order, &names);
            return Some((Unlisted { head, patterns: names, tokens }, children));
        }
        self.orphans.extend(run.into_iter().filter_map(|block| block.passage));
        let is_alone = self.reading.stretches[first].opens_sentence && self.reading.stretches[last - 1].closes_sentence;
        self.inline(&order, words).filter(|_| is_alone).map(|it| (it, Vec::new()))
    }

    /// What comes between two sentences of a list, and then the later ones.
    fn more(&self, later: Passage, between: Range<usize>, is_whole: bool) -> Passage {
        let words = &self.reading.words[between.clone()];
        let mut tokens = if is_whole && !(words.is_empty() && self.has_own_stop(between.start)) {
            self.capitalised(between.clone())
        } else {
            self.habits.stop.iter().cloned().collect()
        };
        let is_capitalised = self.habits.has_capitals && (!is_whole || self.reading.takes_capital(between.end));
        tokens.push(site(self.space(between.end), SENTENCES, Some(ITEMS), is_capitalised));
        let flaw = (is_whole && words.iter().any(|word| !word.is_mark())).then_some(Flaw::Extra);
        let first_space = tokens[0].space.clone();
        let mut more = passage(MORE, self.reading.rows[ROOT], Head { flaw, ..matching(ITEMS) }, tokens, vec![later]);
        more.tokens[0].space = first_space;
        more
    }
}
