//! Turning the stretches of one fact into a passage, and finding what part it plays in its sentence.

use std::ops::Range;

use super::Habits;
use super::cues::PlanCues;
use super::nouns::Use;
use super::outline::{CellId, PartId, ROOT};
use super::reading::{Reading, Word, plain};
use super::references::agreement;
use super::rules::{self, ASIDE, CLAUSE, CONJUNCT, Flaw, MODIFIER, OPENING, PASSAGE, RELATIVE, passage, site};
use super::stretches::{Stretch, is_worded};
use super::syntax::Link;
use crate::align::script::nesting;
use crate::align::{Head, Passage, Token};

/// A word that goes this well with another fact of its sentence was left behind when that was cut out.
const STRONG_CUE: f64 = 0.5;

/// Turns one example into passages.
pub(super) struct Builder<'a> {
    pub habits: &'a Habits,
    pub reading: &'a Reading<'a>,
    pub cues: &'a PlanCues<'a>,
    /// By stretch.
    pub links: Vec<Vec<(CellId, Link)>>,
    /// Sound passages that have found no place in the example's tree.
    pub orphans: Vec<Passage>,
}

/// A part of the plan, with the words that say it.
pub(super) struct Block {
    pub part: PartId,
    /// `None` if the words cannot be used apart from those around them.
    pub passage: Option<Passage>,
    pub words: Range<usize>,
    /// Positions among the reading's stretches.
    pub stretches: Range<usize>,
}

impl Builder<'_> {
    /// `None` if the fact was not found, or another was said in the middle of it.
    pub fn fact(&mut self, fact: PartId) -> Option<Block> {
        let all = &self.reading.stretches;
        let stretches = all.iter().position(|it| it.fact == fact)?..all.iter().rposition(|it| it.fact == fact)? + 1;
        if all[stretches.clone()].iter().any(|it| it.fact != fact) {
            return None;
        }
        let mut words = all[stretches.start].words.start..all[stretches.end - 1].words.end;
        let has_room = self.reading.extents.get(fact).is_none_or(|extent| words.end < extent.end);
        let is_question = has_room && self.reading.words.get(words.end).is_some_and(Word::is_question_mark);
        words.end += usize::from(is_question);
        let is_act =
            self.links[stretches.start].is_empty() && !self.reading.words[words.clone()].iter().any(Word::is_slot);
        let is_wide = self.habits.columns.is_wide(self.reading, fact);
        let passage = if all[stretches.clone()].iter().any(|it| it.is_tangled) {
            None
        } else if let Some(rule) = self.habits.positions.rule(self.reading, fact) {
            self.linked(stretches.start, self.wording(&rule, fact, words.clone())).filter(|_| self.is_complete(fact))
        } else if is_act && self.is_complete(fact) {
            Some(self.wording(&rules::act(self.reading.outline.parts[fact].label()), fact, words.clone()))
        } else if stretches.len() == 1 && !is_question && (is_wide || self.is_complete(fact)) {
            self.stretch(stretches.start, &mut words)
        } else if is_wide && !is_question {
            self.sentences(stretches.clone())
        } else if self.is_complete(fact) && all[stretches.start].opens_sentence {
            self.linked(stretches.start, self.wording(PASSAGE, fact, words.clone()))
        } else {
            None
        };
        Some(Block { part: fact, passage, words, stretches })
    }

    /// Whether each value of a fact is said in its words, referred to, or may be left out.
    fn is_complete(&self, fact: PartId) -> bool {
        let (reading, columns) = (self.reading, &self.habits.columns);
        let is_linked = |cell: CellId| self.links.iter().flatten().any(|it| it.0 == cell && it.1 != Link::Missing);
        reading.outline.cells_of(fact).all(|(id, cell)| {
            let is_implied = columns.is_steering(reading, id) || columns.may_be_left_out(reading, id) || is_linked(id);
            !cell.is_repeated && (reading.is_found(id) || is_implied)
        })
    }

    /// A relative clause takes its pronoun into `words`.
    pub fn stretch(&mut self, at: usize, words: &mut Range<usize>) -> Option<Passage> {
        let (reading, syntax) = (self.reading, &self.habits.syntax);
        let stretch = &reading.stretches[at];
        let (fact, own) = (stretch.fact, &reading.words[stretch.words.clone()]);
        let is_wide = self.habits.columns.is_wide(reading, fact);
        let is_joined = stretch.connective < stretch.words.start && !stretch.opens_sentence;
        let is_sentence = stretch.opens_sentence && stretch.closes_sentence;
        let is_clause = is_sentence || ((stretch.opens_sentence || is_joined) && syntax.is_clause(own, !is_wide));
        if is_wide {
            return self.phrased(CLAUSE, stretch).filter(|_| is_clause).and_then(|clause| self.linked(at, clause));
        }
        let subject = own[0].cell.filter(|&cell| own[0].is_name() && self.habits.columns.is_referent(reading, cell));
        let is_linking = |at: usize| {
            self.habits.cutter.is_connective(&own[at]) || (at == 2 && own[1].is_mark() && own[2].is_wording())
        };
        let verb = (1..own.len())
            .find(|&at| syntax.is_verb(&own[at]) || !is_linking(at))
            .filter(|&at| syntax.is_verb(&own[at]));
        let pronoun = stretch.pronoun(reading);
        let tests =
            |words: Range<usize>, cell| self.habits.references.tests(&plain(&reading.words[words]), reading, cell);
        // What follows a pronoun is a verb, though it may never have followed a name.
        let after_pronoun = match self.links[at][..] {
            [(cell, Link::Topic)] if own.len() > 1 => tests(words.start..words.start + 1, cell).map(|_| 1),
            _ => None,
        };
        match (&self.links[at][..], subject, syntax.verb_at(own).or(after_pronoun)) {
            ([], Some(cell), _) if verb == Some(1) => Some(self.with_subject(stretch, cell, 1, Vec::new())),
            ([], Some(cell), _)
                if own[1..verb.unwrap_or(1)].iter().any(Word::is_wording) && !stretch.closes_sentence =>
            {
                Some(self.predicated(OPENING, stretch, cell, words.start..words.start + verb?, self.about(cell, None)))
            }
            (&[(cell, Link::Topic)], _, Some(0)) if is_joined => Some(self.predicated(
                CONJUNCT,
                stretch,
                cell,
                words.start..words.start,
                self.about(cell, Some("topic")),
            )),
            (&[(cell, Link::Last)], _, Some(0)) if pronoun < words.start => {
                let mut head = self.about(cell, Some("last"));
                head.when.extend(tests(pronoun..words.start, cell)?);
                words.start = pronoun;
                Some(self.predicated(RELATIVE, stretch, cell, pronoun..stretch.words.start, head))
            }
            (&[(cell, link)], _, Some(verb)) if verb == 0 || tests(words.start..words.start + verb, cell).is_some() => {
                if link == Link::Topic && verb > 0 {
                    let mut when = tests(words.start..words.start + verb, cell)?;
                    when.insert(0, format!("{} is topic", reading.outline.cells[cell].name));
                    return Some(self.with_subject(stretch, cell, verb, when));
                }
                let predicate = self.predicate(stretch, cell, words.start + verb);
                self.orphans.extend((verb > 0 || is_joined).then_some(predicate));
                None
            }
            (&[(cell, Link::Last)], ..) if !stretch.opens_sentence => {
                words.start = pronoun;
                let mut modifier =
                    self.wording(if pronoun > stretch.connective { ASIDE } else { MODIFIER }, fact, words.clone());
                self.refer(&mut modifier, &reading.outline.cells[cell].name, "last");
                Some(modifier)
            }
            // A name with no verb after it has its verb in the rest of the sentence.
            ([], Some(_), _) if self.habits.is_untidy && !is_sentence => None,
            _ if is_clause => self.linked(at, self.wording(CLAUSE, fact, words.clone())),
            _ => None,
        }
    }

    /// A passage with the test that its stretch's pronoun needs. `None` if no test can tell when that would be right.
    fn linked(&self, at: usize, mut passage: Passage) -> Option<Passage> {
        match self.links[at][..] {
            [] => {}
            [(cell, Link::Topic)] => {
                self.refer(&mut passage, &self.reading.outline.cells[cell].name, "topic");
                std::sync::Arc::make_mut(&mut passage.head).when.extend(agreement(self.reading, cell));
            }
            _ => return None,
        }
        Some(passage)
    }

    fn refer(&self, passage: &mut Passage, name: &str, test: &str) {
        let head = std::sync::Arc::make_mut(&mut passage.head);
        head.when.insert(0, format!("{name} is {test}"));
        head.says.insert(0, name.to_owned());
        let flaw = if test == "topic" { Flaw::Subjectless } else { Flaw::Fragment };
        head.flaw = head.flaw.max(self.habits.is_untidy.then_some(flaw));
    }

    /// The head of a wording for any fact with this cell's column, which says the cell if it passes a discourse test.
    fn about(&self, cell: CellId, test: Option<&str>) -> Head {
        let name = &self.reading.outline.cells[cell].name;
        let is_group = self.reading.outline.label_of(cell).is_empty();
        let plan = Some(if is_group { format!("{{{name}, ...}}") } else { format!("_({name}, ...)") });
        let (when, says) = test.map(|test| (format!("{name} is {test}"), name.clone())).into_iter().unzip();
        Head { plan, when, says, ..Head::default() }
    }

    fn predicate(&self, stretch: &Stretch, subject: CellId, start: usize) -> Passage {
        self.wording(
            &rules::predicate(&self.reading.outline.cells[subject].name),
            stretch.fact,
            start..stretch.words.end,
        )
    }

    /// Some words, and then a site for the predicate that follows them.
    fn predicated(&self, rule: &str, stretch: &Stretch, subject: CellId, words: Range<usize>, head: Head) -> Passage {
        let (mut tokens, predicate) = (self.tokens(words.clone()), self.predicate(stretch, subject, words.end));
        tokens.push(site(self.space(words.end), &predicate.rule, None, false));
        passage(rule, self.reading.rows[ROOT], head, tokens, vec![predicate])
    }

    /// A clause whose first `length` words are a name, or a pronoun with its tests.
    fn with_subject(&self, stretch: &Stretch, cell: CellId, length: usize, when: Vec<String>) -> Passage {
        let (name, row) = (&self.reading.outline.cells[cell].name, self.reading.rows[ROOT]);
        let says = when.first().map(|_| name.clone()).into_iter().collect();
        let when = if when.is_empty() { Vec::from_iter(self.opening_test(cell)) } else { when };
        let words = stretch.words.start..stretch.words.start + length;
        let subject = passage(
            &rules::subject(name),
            row,
            Head { when, says, ..Head::default() },
            self.tokens(words.clone()),
            Vec::new(),
        );
        let predicate = self.predicate(stretch, cell, words.end);
        let tokens =
            vec![site("", &subject.rule, None, false), site(self.space(words.end), &predicate.rule, None, false)];
        passage(CLAUSE, row, self.about(cell, None), tokens, vec![subject, predicate])
    }

    /// Words about a fact, as they stand.
    fn wording(&self, rule: &str, fact: PartId, words: Range<usize>) -> Passage {
        let (reading, own) = (self.reading, &self.reading.words[words.clone()]);
        let mut head =
            Head { plan: self.pattern(fact), flaw: self.flaw(fact, words.clone(), false), ..Head::default() };
        let worded = own.iter().filter(|word| is_worded(word)).filter_map(|word| word.cell);
        self.reading.say_by_value(&mut head, worded.chain(self.steering(fact)));
        for cell in own.iter().filter(|word| word.is_slot()).filter_map(|word| word.cell) {
            let name = &reading.outline.cells[cell].name;
            let unwritten =
                self.habits.columns.steering_values.get(name).into_iter().flat_map(|values| values.values());
            head.when.extend(unwritten.map(|value| format!("{name} != {value}")));
        }
        head.when.extend(words.clone().flat_map(|at| self.value_tests(words.clone(), at)));
        // No conditions are searched for in untidy examples, and outside English any word may agree.
        let agreeing = reading.outline.cells_of(fact).filter(|_| self.habits.is_untidy && !self.habits.is_english);
        head.when.extend(agreeing.flat_map(|(cell, _)| agreement(reading, cell)));
        let Habits { nouns, syntax, locale, .. } = self.habits;
        let sole = nouns.said_to_be_sole(Use { reading, fact, words: own }, syntax, locale);
        head.when.extend(sole.map(|cell| format!("{} is sole", reading.outline.cells[cell].name)));
        let is_sign =
            |word: &Word| self.habits.sorts.is_sign(&word.plain) && self.cues.of_label(&word.plain, fact) == 0.0;
        head.when.extend(self.habits.sorts.test(reading, &self.habits.columns, fact, own.iter().any(is_sign)));
        passage(rule, reading.rows[fact], head, self.agreeing_tokens(words), Vec::new())
    }

    pub fn steering(&self, fact: PartId) -> impl Iterator<Item = CellId> {
        let cells = self.reading.outline.parts[fact].cells.iter().copied();
        cells.filter(|&cell| {
            self.habits.columns.is_steering(self.reading, cell)
                && !self.reading.words.iter().any(|it| it.cell == Some(cell) && it.is_slot())
        })
    }

    pub fn flaw(&self, fact: PartId, words: Range<usize>, is_sequel: bool) -> Option<Flaw> {
        let (reading, cues, all) = (self.reading, self.cues, &self.reading.words[words.clone()]);
        let wording = || all.iter().filter(|word| word.is_wording());
        // A phrase of a fact with many columns says only some of them.
        let is_phrase = self.habits.columns.is_wide(reading, fact) && all.iter().any(|word| word.cell.is_some());
        let is_here = |cell| !is_phrase || !reading.is_found(cell) || all.iter().any(|word| word.cell == Some(cell));
        let cells = reading.outline.parts[fact].cells.iter().filter(|&&cell| is_here(cell));
        let is_own = |word: &Word| {
            cues.of_label(&word.plain, fact) > 0.0
                || cells.clone().any(|&it| cues.of_cell(&word.plain, it) > 0.0 || is_in_name(reading, it, word))
        };
        let mut others = reading
            .stretches
            .iter()
            .filter(|it| it.fact != fact && reading.words[it.words.start].sentence == all[0].sentence);
        let is_of_other =
            |word: &Word| others.clone().any(|other| cues.of_label(&word.plain, other.fact) >= STRONG_CUE);
        let is_new = self.habits.columns.is_rare(reading, fact) && others.clone().next().is_none();
        // A word that the sentence has twice, as "a" in "a high and a low", is no sign of just one thing.
        let is_twice = |word: &Word| {
            reading.words.iter().filter(|it| it.sentence == word.sentence && it.plain == word.plain).count() > 1
        };
        let is_telling = |word: &Word| !is_new && cues.is_telling(&word.plain) && !is_twice(word);
        let is_linked =
            reading.stretches.iter().zip(&self.links).any(|(it, links)| it.fact == fact && !links.is_empty());
        // "Is sold in both Oslo" was meant to go on with another value.
        let is_twin = |other: &Stretch| {
            let has_words = |words: Range<usize>| reading.words[words].iter().any(Word::is_wording);
            let is_next = other.connective == words.end && has_words(other.connective..other.words.start);
            reading.outline.parts[other.fact].label() == reading.outline.parts[fact].label()
                || (is_next && !has_words(other.words.clone()))
        };
        let dangles = !is_linked && !is_sequel && self.habits.references.is_known(&all[0].plain) && !is_phrase;
        let leans = |word: &Word| word.sentence == all[0].sentence && self.habits.syntax.leans_on_earlier(word);
        if is_unbalanced(all)
            || (dangles && self.habits.is_untidy)
            || wording().any(|word| !is_own(word) && (is_telling(word) || is_of_other(word)))
        {
            Some(Flaw::Foreign)
        } else if !is_sequel && !is_linked && wording().any(leans) {
            Some(Flaw::Leaning)
        } else if !self.habits.is_untidy {
            (!is_phrase && wording().next().is_none() && others.next().is_some()).then_some(Flaw::Bare)
        } else if self.habits.nouns.has_slip(Use { reading, fact, words: all }) {
            Some(Flaw::Outvoted)
        } else if !self.habits.columns.is_wide(reading, fact) && others.clone().any(is_twin) {
            Some(Flaw::Fragment)
        } else if !self.habits.columns.is_wide(reading, fact) && others.next().is_some() && !wording().any(is_own) {
            Some(Flaw::Bare)
        } else {
            all.iter().any(|word| word.is_respelled).then_some(Flaw::Respelled)
        }
    }

    /// The pattern of a fact, whose slots then name its columns. The top of a plan needs none.
    pub fn pattern(&self, fact: PartId) -> Option<String> {
        let part = &self.reading.outline.parts[fact];
        let unnamed = self.reading.outline.cells_of(fact).filter(|(_, cell)| cell.tree.key.is_none());
        let children: Vec<_> = unnamed.map(|(_, cell)| cell.name.clone()).chain(["...".to_owned()]).collect();
        (part.parent.is_some() || children.len() > 1).then(|| part.pattern(&children))
    }

    /// Later sentences get their capitals back. The first word gets its own from the site that it fills.
    pub fn tokens(&self, mut words: Range<usize>) -> Vec<Token> {
        let first = words.next().map(|at| self.reading.words[at].token.clone());
        first.into_iter().chain(self.capitalised(words)).collect()
    }

    /// The same within a fact's own wording, where a noun can agree with the count before it.
    pub fn agreeing_tokens(&self, words: Range<usize>) -> Vec<Token> {
        let mut tokens = self.tokens(words.clone());
        for (token, at) in tokens.iter_mut().zip(words).skip(1) {
            self.reading.counted_noun(at).into_iter().for_each(|noun| token.term = noun.clone());
        }
        tokens
    }

    pub fn space(&self, at: usize) -> &str {
        &self.reading.words[at].token.space
    }
}

/// Whether a word is one of those in a cell's name.
fn is_in_name(reading: &Reading, cell: CellId, word: &Word) -> bool {
    reading.outline.cells[cell].name.split(['_', '.']).any(|part| *part == *word.plain)
}

/// Whether some bracket or quotation mark lacks its partner.
pub(super) fn is_unbalanced(words: &[Word]) -> bool {
    words.iter().map(|word| nesting(&word.plain)).sum::<i32>() != 0
        || words.iter().filter(|word| &*word.plain == "\"").count() % 2 == 1
}
