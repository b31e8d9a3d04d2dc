//! The passages of a fact with many columns: its phrases, and the steps from each to the next.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Range;

use sentplan_rules::BackOffStep;

use super::chain::Main;
use super::clauses::Builder;
use super::outline::{Cell, CellId, PartId, ROOT};
use super::phrases;
use super::rules::{self, CLAUSE, Flaw, PASSAGE, SEQUEL, passage, site};
use super::stretches::{Stretch, is_worded};
use crate::align::{Head, Passage, Token};

impl Builder<'_> {
    /// A fact with many columns, said in several sentences.
    pub fn sentences(&mut self, stretches: Range<usize>) -> Option<Passage> {
        let reading = self.reading;
        let all = &reading.stretches;
        let (first, mut tokens) = (&all[stretches.start], vec![site("", CLAUSE, None, false)]);
        let mut children =
            vec![self.stretch(stretches.start, &mut first.words.clone()).filter(|it| &*it.rule == CLAUSE)];
        for later in &all[stretches.start + 1..stretches.end] {
            tokens.extend(self.habits.stop.clone());
            tokens.push(site(self.space(later.connective), SEQUEL, None, self.habits.has_capitals));
            children.push(self.phrased(SEQUEL, later));
        }
        if children.iter().any(Option::is_none) {
            self.orphans.extend(children.into_iter().flatten());
            return None;
        }
        let head = Head { plan: self.pattern(first.fact), ..Head::default() };
        Some(passage(PASSAGE, self.reading.rows[first.fact], head, tokens, children.into_iter().flatten().collect()))
    }

    /// A sentence about a fact with many columns: its first phrase, and a site for what follows that.
    pub fn phrased(&mut self, rule: &str, stretch: &Stretch) -> Option<Passage> {
        let (reading, row) = (self.reading, self.reading.rows[stretch.fact]);
        let phrases = phrases::split(reading, self.cues, &self.habits.cutter, stretch);
        let Main { at: main, verb, is_guessed } = self.habits.phrases.main_phrase(reading, stretch, &phrases)?;
        // The flaw is that of the step to the phrase, as what follows it is shared with sound sentences.
        let verbless = |at: usize| (is_guessed && at == main).then_some(Flaw::Verbless);
        let (mut tokens, mut children) = (Vec::new(), Vec::new());
        for (index, words) in phrases.iter().enumerate().rev() {
            let phrase = self.phrase(stretch.fact, words.clone(), rule == SEQUEL, index.cmp(&main))?;
            let sequel = rules::after(&phrase.rule, (index >= main).then_some(&verb));
            let space = tokens.first().map(|first: &Token| first.space.clone());
            let is_run_on =
                |next: &Range<usize>| index >= main && self.habits.phrases.opens_clause(&reading.words[next.start]);
            let flaw = phrases.get(index + 1).is_some_and(is_run_on).then_some(Flaw::RunOn);
            let flaw = flaw.or(verbless(index + 1)).filter(|_| self.habits.is_untidy);
            let mut rest = passage(
                &sequel,
                reading.rows[ROOT],
                Head { flaw, ..Head::default() },
                std::mem::take(&mut tokens),
                children,
            );
            rest.tokens.iter_mut().zip(space).for_each(|(first, space)| first.space = space);
            tokens = self.tokens(index.checked_sub(1).map_or(words.start, |before| phrases[before].end)..words.start);
            tokens.extend([site(self.space(words.start), &phrase.rule, None, false), site("", &sequel, None, false)]);
            children = vec![phrase, rest];
        }
        let flaw = verbless(0).filter(|_| self.habits.is_untidy);
        let mut head = Head { plan: self.pattern(stretch.fact), flaw, ..Head::default() };
        self.reading.say_by_value(&mut head, self.steering(stretch.fact));
        head.says.retain(|_| rule != SEQUEL);
        (!children.is_empty()).then(|| passage(rule, row, head, tokens, children))
    }

    /// `to_verb` is where it stands beside the phrase that has the verb.
    fn phrase(&mut self, fact: PartId, words: Range<usize>, is_sequel: bool, to_verb: Ordering) -> Option<Passage> {
        let is_before_verb = to_verb.is_lt();
        let (reading, own) = (self.reading, &self.reading.words[words.clone()]);
        let mut cells = own.iter().filter_map(|word| word.cell);
        let is_lost = reading.outline.cells_of(fact).any(|(cell, _)| !self.is_accounted_for(cell));
        let flaw = match cells.any(|cell| reading.outline.cells[cell].is_repeated) {
            true => Some(Flaw::Foreign),
            false => self.flaw(fact, words.clone(), is_sequel).or(is_lost.then_some(Flaw::Incomplete)),
        };
        let facets = &self.habits.phrases.facets;
        let is_misplaced = facets.has_stray_value(reading, words.clone())
            || own.iter().filter_map(|word| word.cell).any(|cell| self.habits.columns.has_lost_noun(reading, cell));
        let flaw = flaw.max((is_misplaced && self.habits.is_untidy).then_some(Flaw::Misplaced));
        let mut head = Head { is_phrase: true, flaw, ..Head::default() };
        self.reading.say_by_value(&mut head, own.iter().filter(|word| is_worded(word)).filter_map(|word| word.cell));
        // A phrase for a group, such as a weekday with a date, is kept from taking one part of a larger group.
        let members = own.iter().filter_map(|word| Some(&reading.outline.cells[word.cell?]));
        for group in members.filter(|cell| cell.name != cell.column()).map(Cell::column).collect::<BTreeSet<_>>() {
            let members = reading.outline.cells_of(fact).filter(|(_, cell)| cell.column() == group);
            let said = members.filter(|(id, _)| own.iter().any(|word| word.cell == Some(*id)));
            let keys: BTreeSet<_> = said.map(|(_, cell)| cell.name.split('.').nth(1)).collect();
            head.when.push(format!("{group}|length == {}", keys.len()));
        }
        if to_verb.is_eq() {
            head.when.extend(self.habits.phrases.circumstances.tests(reading, fact, own, &self.habits.columns));
        }
        let rule = self.habits.phrases.rule(reading, words.clone(), is_before_verb)?;
        let (row, tokens) = (reading.rows[fact], self.agreeing_tokens(words.clone()));
        let is_subject = is_before_verb && phrases::may_be_subject(reading, words.clone());
        let test = |cell| if is_subject { facets.subject_test(reading, cell) } else { facets.test(reading, cell) };
        let tests: Vec<_> = own.iter().filter(|it| it.is_slot()).filter_map(|it| test(it.cell?)).collect();
        if !tests.is_empty() && !is_subject {
            let mut wider = Head { back_off: Some(BackOffStep::Category), ..head.clone() };
            wider.when.extend(facets.wider_tests(reading, words));
            let is_empty = wider.when.iter().any(|test| test.ends_with(" in []"));
            self.orphans.extend((!is_empty).then(|| passage(rule, row, wider, tokens.clone(), Vec::new())));
        }
        head.when.extend(tests);
        Some(passage(rule, row, head, tokens, Vec::new()))
    }

    fn is_accounted_for(&self, cell: CellId) -> bool {
        let (reading, columns) = (self.reading, &self.habits.columns);
        let is_named = reading.is_found(cell) || reading.names(0..reading.words.len(), cell);
        is_named || columns.is_steering(reading, cell) || columns.may_be_left_out(reading, cell)
    }
}
