//! The passages of relations and lists: connectives with a site for each child.
//!
//! A list is said a sentence at a time. `[a, b, ...rest]` with "{Clause(a)} and {Conjunct(b)}{More(rest)}" takes two items
//! and leaves the others to later sentences, so lists of any length can be said.

use std::ops::Range;

use sentplan_rules::START;

use super::clauses::{Block, Builder};
use super::inline::Unlisted;
use super::outline::{PartId, ROOT};
use super::rules::{
    CLAUSE, CLAUSES, CONJUNCT, Flaw, MORE, OPENING, PASSAGE, RELATIVE, SENTENCES, STATEMENT, is_act, is_predicate,
    matching, passage, site,
};
use crate::align::{Head, Passage, Token};

/// A sentence with more facts than this teaches only how each of them is said.
const MOST_SITES: usize = 4;
pub(super) const REST: &str = "rest";
pub(super) const ITEMS: &str = "items";

impl Builder<'_> {
    /// The passages that the example teaches. Where it could be cut whole, that is one of the rule `Text`.
    pub fn build(mut self) -> Vec<Passage> {
        let root = self.block(ROOT).filter(|block| block.stretches.len() == self.reading.stretches.len());
        let whole = match root {
            Some(Block { passage: Some(inner), words, .. }) if self.is_all_found() && stands_alone(&inner) => {
                Some(self.text(inner, words))
            }
            root => {
                self.orphans.extend(root.and_then(|block| block.passage));
                self.whole_text()
            }
        };
        whole.into_iter().chain(self.orphans).collect()
    }

    fn is_all_found(&self) -> bool {
        self.reading.outline.facts().all(|fact| self.reading.stretches.iter().any(|stretch| stretch.fact == fact))
    }

    fn text(&self, inner: Passage, words: Range<usize>) -> Passage {
        let (row, all) = (self.reading.rows[ROOT], &self.reading.words);
        let inner = if &*inner.rule == CLAUSE {
            passage(PASSAGE, row, Head::default(), vec![site("", CLAUSE, None, false)], vec![inner])
        } else {
            inner
        };
        let mut tokens = self.capitalised(0..words.start);
        let is_first = words.start == 0 || self.reading.opens_sentence(words.start);
        tokens.push(site(self.space(words.start), &inner.rule, None, is_first && self.habits.has_capitals));
        tokens.extend(self.capitalised(words.end..all.len()));
        let has_words = all[..words.start].iter().chain(&all[words.end..]).any(|word| !word.is_mark());
        passage(START, row, Head { flaw: has_words.then_some(Flaw::Extra), ..Head::default() }, tokens, vec![inner])
    }

    /// Words outside all facts, each sentence with its capital.
    pub fn capitalised(&self, words: Range<usize>) -> Vec<Token> {
        let token = |at: usize| self.habits.capitalised(&self.reading.words[at].token, self.reading.opens_sentence(at));
        words.map(token).collect()
    }

    fn block(&mut self, id: PartId) -> Option<Block> {
        let part = &self.reading.outline.parts[id];
        if part.is_fact() {
            return self.fact(id);
        }
        let mut blocks: Vec<Block> = part.children.iter().filter_map(|&child| self.block(child)).collect();
        blocks.sort_by_key(|block| block.stretches.start);
        let stretches = blocks.first()?.stretches.start..blocks.iter().map(|block| block.stretches.end).max()?;
        let words = self.opening(id, &blocks[0])..blocks.iter().map(|block| block.words.end).max()?;
        let is_whole = blocks.len() == part.children.len()
            && blocks.windows(2).all(|it| it[0].stretches.end == it[1].stretches.start);
        let is_keyless = part.children.iter().all(|&child| self.reading.outline.parts[child].tree.key.is_none());
        let is_worded = |range: Range<usize>| self.reading.words[range].iter().any(|word| word.is_wording());
        let has_word = is_worded(words.start..blocks[0].words.start)
            || blocks.windows(2).any(|it| is_worded(it[0].words.end..it[1].words.start.max(it[0].words.end)));
        let is_sequence = self.habits.relations.is_sequence(part.label());
        let passage =
            if part.cells.is_empty() && is_keyless && (is_sequence || (is_whole && !has_word && blocks.len() > 1)) {
                let flaw = if self.habits.relations.is_often_bare(part.label()) { Flaw::Tacit } else { Flaw::Wordless };
                self.sequence(id, blocks, is_whole, (!is_sequence).then_some(flaw))
            } else if is_whole {
                self.relation(id, blocks, words.clone())
            } else {
                self.orphans.extend(blocks.into_iter().filter_map(|block| block.passage));
                None
            };
        Some(Block { part: id, passage, words, stretches })
    }

    /// Where a part's words begin: at its first child's, or at a connective before that which is a cue of its own.
    fn opening(&self, part: PartId, first: &Block) -> usize {
        let stretch = &self.reading.stretches[first.stretches.start];
        let connective = &self.reading.words[stretch.connective..first.words.start];
        let is_own =
            stretch.opens_sentence && connective.iter().any(|word| self.cues.of_label(&word.plain, part) > 0.0);
        if is_own && !self.habits.relations.is_sequence(self.reading.outline.parts[part].label()) {
            stretch.connective
        } else {
            first.words.start
        }
    }

    fn closes_sentence(&self, block: &Block) -> bool {
        self.reading.stretches[block.stretches.end - 1].closes_sentence
    }

    /// A relation with its words. Its last child may run on into further sentences, unless its own sentence goes on.
    fn relation(&mut self, id: PartId, mut blocks: Vec<Block>, words: Range<usize>) -> Option<Passage> {
        let (outline, is_final) = (&self.reading.outline, self.closes_sentence(blocks.last()?));
        let part = &outline.parts[id];
        let rule = if is_final || self.reading.words[words.start].sentence != self.reading.words[words.end - 1].sentence
        {
            PASSAGE
        } else {
            CLAUSE
        };
        if !part.cells.is_empty() || !is_sentence(&blocks) {
            self.orphans.extend(blocks.into_iter().filter_map(|block| block.passage));
            return self.inline_part(rule, id, words);
        }
        for block in &mut blocks {
            // A list's pattern would take a group of cells apart.
            let is_record = outline.parts[block.part].is_fact() && outline.parts[block.part].label().is_empty();
            let is_free = !is_record && self.closes_sentence(block) && block.passage.as_ref().is_some_and(stands_alone);
            if let Some(inner) = block.passage.take_if(|_| is_free) {
                block.passage = Some(self.as_sentences(inner));
            }
        }
        let order: Vec<_> =
            if part.is_ordered { part.children.clone() } else { blocks.iter().map(|block| block.part).collect() };
        let names = self.variables(&order);
        let (tokens, children) = self.frame(blocks, words.start, &order, &names);
        Some(passage(rule, self.reading.rows[id], matching(part.pattern(&names)), tokens, children))
    }

    /// One item as a list of one.
    fn as_sentences(&self, inner: Passage) -> Passage {
        if &*inner.rule == SENTENCES {
            return inner;
        }
        let tokens = vec![site("", &inner.rule, Some("a"), false), site("", MORE, Some(REST), false)];
        passage(
            SENTENCES,
            self.reading.rows[ROOT],
            matching(self.habits.list(&["a".into(), format!("...{REST}")])),
            tokens,
            vec![inner, self.no_more()],
        )
    }

    fn no_more(&self) -> Passage {
        passage(MORE, self.reading.rows[ROOT], matching("[]"), Vec::new(), Vec::new())
    }

    /// A name for each child: its key, or a letter.
    fn variables(&self, children: &[PartId]) -> Vec<String> {
        let letter =
            |index: usize| if index < 26 { char::from(b'a' + index as u8).to_string() } else { format!("a{index}") };
        let key =
            |child: PartId| self.reading.outline.parts[child].tree.key.as_deref().map(sentplan_rules::column_name);
        children.iter().enumerate().map(|(index, &child)| key(child).unwrap_or_else(|| letter(index))).collect()
    }

    /// The words from `start` on, with a site in place of each block. `names` go with `order`.
    fn frame(
        &self,
        blocks: Vec<Block>,
        start: usize,
        order: &[PartId],
        names: &[String],
    ) -> (Vec<Token>, Vec<Passage>) {
        let (mut tokens, mut children, mut at) = (Vec::new(), Vec::new(), start);
        let shares: Vec<_> =
            blocks.iter().skip(1).map(|it| it.passage.as_ref().is_some_and(|it| &*it.rule == CONJUNCT)).collect();
        for (index, Block { part, passage, words, .. }) in blocks.into_iter().enumerate() {
            let Some(mut child) = passage else { continue };
            if shares.get(index) == Some(&true) && &*child.rule == CLAUSE {
                child.rule = STATEMENT.into();
            }
            tokens.extend(self.tokens(at..words.start.min(start + 1).max(at)));
            tokens.extend(self.capitalised(words.start.min(start + 1).max(at)..words.start));
            let name = order.iter().position(|&it| it == part).map(|index| &*names[index]);
            let is_capitalised =
                words.start > start && self.reading.opens_sentence(words.start) && self.habits.has_capitals;
            tokens.push(site(self.space(words.start), &child.rule, name, is_capitalised));
            children.push(child);
            at = words.end;
        }
        (tokens, children)
    }

    /// Children that are said one after the other. Unsound sentences are left out, and the others become orphans.
    fn sequence(&mut self, id: PartId, blocks: Vec<Block>, mut is_whole: bool, flaw: Option<Flaw>) -> Option<Passage> {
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
        if is_whole && is_sentence(&run) && run.len() <= MOST_SITES && !is_cut_short(self.reading.stretches.get(last)) {
            let names = self.variables(&order);
            let (tokens, children) = self.frame(run, words.start, &order, &names);
            return Some((Unlisted { head: Head::default(), patterns: names, tokens }, children));
        }
        self.orphans.extend(run.into_iter().filter_map(|block| block.passage));
        let is_alone = self.reading.stretches[first].opens_sentence && self.reading.stretches[last - 1].closes_sentence;
        self.inline(&order, words).filter(|_| is_alone).map(|it| (it, Vec::new()))
    }

    /// What comes between two sentences of a list, and then the later ones.
    fn more(&self, later: Passage, between: Range<usize>, is_whole: bool) -> Passage {
        let words = &self.reading.words[between.clone()];
        let mut tokens = if is_whole && !words.is_empty() {
            self.capitalised(between.clone())
        } else {
            self.habits.stop.iter().cloned().collect()
        };
        let is_capitalised = self.habits.has_capitals && (!is_whole || self.reading.opens_sentence(between.end));
        tokens.push(site(self.space(between.end), SENTENCES, Some(ITEMS), is_capitalised));
        let flaw = (is_whole && words.iter().any(|word| !word.is_mark())).then_some(Flaw::Extra);
        let first_space = tokens[0].space.clone();
        let mut more = passage(MORE, self.reading.rows[ROOT], Head { flaw, ..matching(ITEMS) }, tokens, vec![later]);
        more.tokens[0].space = first_space;
        more
    }
}

/// Whether a passage needs nothing before it or after it in its sentence.
fn stands_alone(passage: &Passage) -> bool {
    [CLAUSE, PASSAGE, SENTENCES].contains(&&*passage.rule) || is_act(&passage.rule)
}

/// Whether blocks can all be sites, and together have a subject and a main verb.
fn is_sentence(blocks: &[Block]) -> bool {
    let Some(passages) = blocks.iter().map(|block| block.passage.as_ref()).collect::<Option<Vec<_>>>() else {
        return false;
    };
    let has_verb = |at: usize| passages[at + 1..].iter().any(|later| &*later.rule == CONJUNCT);
    let is_closed = |at: usize| &*passages[at].rule != OPENING || has_verb(at);
    let has_subject = |it: &Passage| {
        [CONJUNCT, OPENING, RELATIVE].contains(&&*it.rule)
            || it.children.last().is_some_and(|it| is_predicate(&it.rule))
    };
    let can_share = passages.windows(2).all(|pair| &*pair[1].rule != CONJUNCT || has_subject(pair[0]));
    (stands_alone(passages[0]) || &*passages[0].rule == OPENING) && can_share && (0..passages.len()).all(is_closed)
}
