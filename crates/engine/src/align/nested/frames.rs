//! The passages of relations and lists: connectives with a site for each child.

use std::ops::Range;
use std::sync::Arc;

use sentplan_rules::START;

use super::clauses::{Block, Builder};
use super::elision;
use super::outline::{Cell, CellId, PartId, ROOT};
use super::reading::Word;
use super::relations::says_something;
use super::rules::{
    self, CLAUSE, CONJUNCT, Flaw, MODIFIER, MORE, OPENING, PASSAGE, RELATIVE, SENTENCES, STATEMENT, is_act,
    is_predicate, matching, passage, site,
};
use super::stretches::Stretch;
use crate::align::{Head, Passage, Term, Token};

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
        let mut passages = Vec::from_iter(whole.into_iter().chain(std::mem::take(&mut self.orphans)));
        if self.habits.is_unchecked && self.has_shared_sentence() {
            passages.iter_mut().for_each(|passage| mark_all(passage, Flaw::Unchecked));
            passages.extend(self.whole_text());
        }
        passages
    }

    /// Whether any sentence says more than one fact.
    fn has_shared_sentence(&self) -> bool {
        let sentence = |stretch: &Stretch| self.reading.words[stretch.words.start].sentence;
        self.reading.stretches.windows(2).any(|pair| sentence(&pair[0]) == sentence(&pair[1]))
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
        let is_first = self.reading.takes_capital(words.start);
        tokens.push(site(self.space(words.start), &inner.rule, None, is_first && self.habits.has_capitals));
        tokens.extend(self.capitalised(words.end..all.len()));
        // A question or a quotation has taken its stop with it.
        tokens.extend(self.habits.stop.clone().filter(|_| words.end == all.len() && self.has_own_stop(words.end)));
        let has_words = all[..words.start].iter().chain(&all[words.end..]).any(|word| !word.is_mark());
        passage(START, row, Head { flaw: has_words.then_some(Flaw::Extra), ..Head::default() }, tokens, vec![inner])
    }

    /// Words outside all facts, each sentence with its capital.
    pub fn capitalised(&self, words: Range<usize>) -> Vec<Token> {
        let token = |at: usize| self.habits.capitalised(&self.reading.words[at].token, self.reading.takes_capital(at));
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
        let inner = blocks[0].words.start..blocks.iter().map(|block| block.words.end).max()?;
        let words = match self.reading.extents.get(id) {
            Some(extent) => extent.start.min(inner.start)..extent.end.max(inner.end),
            None => self.opening(id, &blocks[0])..inner.end,
        };
        let is_whole = blocks.len() == part.children.len()
            && blocks.windows(2).all(|it| it[0].stretches.end == it[1].stretches.start);
        let is_keyless = part.children.iter().all(|&child| self.reading.outline.parts[child].tree.key.is_none());
        let is_worded = |range: Range<usize>| self.reading.words[range].iter().any(says_something);
        let breaks_line = |at: usize| self.reading.words[at].token.space.contains('\n');
        let has_word = words != inner
            || self.habits.relations.is_reversed(part.label())
            || blocks[1..].iter().any(|it| breaks_line(it.words.start) || self.habits.space.contains('\n'))
            || blocks.windows(2).any(|it| is_worded(it[0].words.end..it[1].words.start.max(it[0].words.end)));
        let is_sequence = self.habits.relations.is_sequence(part.label());
        if !is_sequence && blocks.windows(2).any(|pair| self.is_badly_cut(pair)) {
            let passage = self.inline_part(PASSAGE, id, words.clone());
            return Some(Block { part: id, passage, words, stretches });
        }
        let is_list = is_sequence || (is_whole && !has_word && blocks.len() > 1);
        let is_positioned = |block: &Block| self.habits.positions.rule(self.reading, block.part).is_some();
        let passage =
            if part.cells.is_empty() && is_keyless && is_list && words == inner && !blocks.iter().any(is_positioned) {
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

    /// Whether two blocks meet without a word or a mark, though the second does not hang on the first.
    pub fn is_badly_cut(&self, pair: &[Block]) -> bool {
        let is_attached =
            pair[1].passage.as_ref().is_some_and(|it| [MODIFIER, RELATIVE, CONJUNCT].contains(&&*it.rule));
        self.reading.runs_on(&(pair[0].words.end..pair[1].words.start)) && !is_attached
    }

    /// Whether the words up to here end with a stop, or with one and a closing quotation mark.
    pub fn has_own_stop(&self, end: usize) -> bool {
        let mut last = self.reading.words[..end].iter().rev();
        last.find(|word| !matches!(&*word.plain, "\"" | "”")).is_some_and(|word| word.is_stop())
    }

    pub fn closes_sentence(&self, block: &Block) -> bool {
        self.reading.stretches[block.stretches.end - 1].closes_sentence
    }

    /// A relation with its words. Its last child may run on into further sentences, unless its own sentence goes on.
    fn relation(&mut self, id: PartId, mut blocks: Vec<Block>, words: Range<usize>) -> Option<Passage> {
        let (outline, is_final) = (&self.reading.outline, self.closes_sentence(blocks.last()?));
        let part = &outline.parts[id];
        let positioned = self.habits.positions.rule(self.reading, id);
        let rule = if let Some(rule) = &positioned {
            rule
        } else if is_final || self.reading.words[words.start].sentence != self.reading.words[words.end - 1].sentence {
            PASSAGE
        } else {
            CLAUSE
        };
        let own_cells = self.own_cells(id, &blocks, words.clone()).filter(|_| is_sentence(&blocks));
        let Some((columns, mut head)) = own_cells else {
            self.orphans.extend(blocks.into_iter().filter_map(|block| block.passage));
            return self.inline_part(rule, id, words);
        };
        let end = blocks.last()?.words.end;
        for block in &mut blocks {
            // A list's pattern would take a group of cells apart.
            let is_record = outline.parts[block.part].is_fact() && outline.parts[block.part].label().is_empty();
            let is_followed = block.words.end == end && end < words.end;
            let is_last = self.closes_sentence(block) && !is_followed;
            let is_free = !is_record && is_last && block.passage.as_ref().is_some_and(stands_alone);
            if let Some(inner) = block.passage.take_if(|_| is_free) {
                block.passage = Some(self.as_sentences(inner));
            }
        }
        let order: Vec<_> =
            if part.is_ordered { part.children.clone() } else { blocks.iter().map(|block| block.part).collect() };
        let mut names = self.variables(&order);
        let is_in_order = blocks.iter().map(|block| block.part).eq(order.iter().copied());
        let is_keyless = order.iter().all(|&child| outline.parts[child].tree.key.is_none());
        let is_later_plain = blocks
            .windows(2)
            .skip(1)
            .all(|it| !self.reading.words[it[0].words.end..it[1].words.start].iter().any(Word::is_slot));
        head.when.extend(self.agreement_tests(&blocks, &order, &names));
        let (mut tokens, mut children) = self.frame(blocks, words.start, &order, &names);
        if names.len() > 2
            && is_later_plain
            && head.when.iter().all(|test| !names[2..].iter().any(|name| test.starts_with(&format!("{name}."))))
            && is_in_order
            && is_keyless
            && self.habits.relations.is_series(part.label())
        {
            names.splice(2.., [format!("...{REST}")]);
            self.fold_later_children(part.label(), &mut tokens, &mut children);
        }
        tokens.extend(self.capitalised(end..words.end));
        head.plan = Some(part.pattern(&[columns, names].concat()));
        // Words that were left over, or taken from a fact that now has none, are likelier a fact's than the relation's.
        let is_leftover = end < words.end && self.habits.relations.has_edges_once(part.label());
        children.last_mut().filter(|_| is_leftover).into_iter().for_each(|last| mark_all(last, Flaw::Extra));
        let has_bare_fact = !self.habits.is_untidy && children.iter().any(has_bare_fact);
        head.flaw = is_leftover.then_some(Flaw::Extra).or(has_bare_fact.then_some(Flaw::Bare));
        Some(passage(rule, self.reading.rows[id], head, tokens, children))
    }

    /// The names of a relation's own cells, and a head that says those which are not copied. `None` unless each is a column
    /// that its words outside the blocks account for.
    fn own_cells(&self, id: PartId, blocks: &[Block], words: Range<usize>) -> Option<(Vec<String>, Head)> {
        let (reading, mut head) = (self.reading, Head::default());
        let is_outside = |at: usize| words.contains(&at) && blocks.iter().all(|block| !block.words.contains(&at));
        let column = |(id, cell): (CellId, &Cell)| {
            let mut copies = (0..reading.words.len()).filter(|&at| reading.words[at].cell == Some(id)).peekable();
            let is_said = copies.peek().is_some() || self.habits.columns.is_steering(reading, id);
            let is_plain = cell.tree.key.is_some() && cell.name == cell.column() && !cell.is_repeated;
            let is_own = |at: usize| is_outside(at) && !matches!(reading.words[at].token.term, Term::Site(_));
            (is_said && is_plain && !reading.extents.is_empty() && copies.all(is_own)).then(|| cell.name.clone())
        };
        let columns = reading.outline.cells_of(id).map(column).collect::<Option<_>>()?;
        let is_copied = |cell: &CellId| reading.words.iter().any(|word| word.cell == Some(*cell) && word.is_slot());
        reading.say_by_value(&mut head, reading.outline.parts[id].cells.iter().copied().filter(|it| !is_copied(it)));
        Some((columns, head))
    }

    /// Moves the sites from the third on, each with the words before it, to a rule that takes any number.
    fn fold_later_children(&self, label: &str, tokens: &mut Vec<Token>, children: &mut Vec<Passage>) {
        let rule = rules::later_children(label);
        let is_site = |token: &Token| matches!(token.term, Term::Site(_));
        let ends = Vec::from_iter((0..tokens.len()).filter(|&at| is_site(&tokens[at])).map(|at| at + 1));
        for (child, pair) in ends.windows(2).enumerate().skip(1).rev() {
            let is_last = pair[1] == tokens.len();
            if let Term::Site(site) = &mut tokens[pair[1] - 1].term {
                Arc::make_mut(site).argument = Some("a".into());
            }
            let (own, plan) =
                (tokens.split_off(pair[0]), if is_last { "[a]".into() } else { format!("[a, ...{REST}]") });
            let space = own[0].space.clone();
            let mut later = passage(&rule, self.reading.rows[ROOT], matching(plan), own, children.split_off(child + 1));
            later.tokens[0].space = space;
            tokens.push(site("", &rule, Some(REST), false));
            children.push(later);
        }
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

    pub fn no_more(&self) -> Passage {
        passage(MORE, self.reading.rows[ROOT], matching("[]"), Vec::new(), Vec::new())
    }

    /// A name for each child: its key, or a letter.
    pub fn variables(&self, children: &[PartId]) -> Vec<String> {
        let letter =
            |index: usize| if index < 26 { char::from(b'a' + index as u8).to_string() } else { format!("a{index}") };
        let key =
            |child: PartId| self.reading.outline.parts[child].tree.key.as_deref().map(sentplan_rules::column_name);
        children.iter().enumerate().map(|(index, &child)| key(child).unwrap_or_else(|| letter(index))).collect()
    }

    /// The words from `start` on, with a site in place of each block. `names` go with `order`.
    pub fn frame(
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
                words.start > start && self.reading.takes_capital(words.start) && self.habits.has_capitals;
            let own = site(self.space(words.start), &child.rule, name, is_capitalised);
            let que = tokens.last().filter(|_| self.habits.locale.language() == "fr" && words.start > at);
            let elided = que.and_then(|que| elision::site_after(que, &own)).inspect(|_| _ = tokens.pop());
            tokens.push(elided.unwrap_or(own));
            children.push(child);
            at = words.end;
        }
        (tokens, children)
    }
}

fn mark_all(passage: &mut Passage, flaw: Flaw) {
    let head = Arc::make_mut(&mut passage.head);
    head.flaw = head.flaw.max(Some(flaw));
    passage.children.iter_mut().for_each(|child| mark_all(child, flaw));
}

fn has_bare_fact(passage: &Passage) -> bool {
    passage.head.flaw == Some(Flaw::Bare) || passage.children.iter().any(has_bare_fact)
}

/// Whether a passage needs nothing before it or after it in its sentence.
fn stands_alone(passage: &Passage) -> bool {
    [CLAUSE, PASSAGE, SENTENCES].contains(&&*passage.rule) || is_act(&passage.rule)
}

/// Whether blocks can all be sites, and together have a subject and a main verb.
pub(super) fn is_sentence(blocks: &[Block]) -> bool {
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
    let first = passages[0];
    (stands_alone(first) || &*first.rule == OPENING || rules::is_positioned(&first.rule))
        && can_share
        && (0..passages.len()).all(is_closed)
}
