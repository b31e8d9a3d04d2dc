//! One wording for several facts, where their words cannot be taken apart.
//!
//! "Ann was born on 3 May in Oslo" gets the pattern `[born(who=who, on=on), home(who=who, city=city)]`. A variable that stands
//! twice keeps the wording to facts that share a value as the example's did.

use std::ops::Range;

use rustc_hash::FxHashSet;
use sentplan_rules::source::{clauses, pattern_labels};
use sentplan_rules::{RuleFile, START, Wording, column_name};

use super::clauses::{Builder, is_unbalanced};
use super::copies::renamed;
use super::outline::{CellId, PartId, ROOT, quoted};
use super::references::agreement;
use super::rules::{Flaw, passage};
use super::syntax::Link;
use super::weights::{blame, is_inlined};
use crate::align::{Head, Passage, Slot, Term, Token};

/// A wording for some parts of a plan, before their patterns are put together.
pub(super) struct Unlisted {
    /// All but its pattern.
    pub head: Head,
    /// One for each of the parts.
    pub patterns: Vec<String>,
    pub tokens: Vec<Token>,
}

/// The variables of a pattern as it is written.
struct Variables {
    words: Range<usize>,
    /// Each cell that is bound, with what expressions call it.
    names: Vec<(CellId, String)>,
    head: Head,
}

/// No conditions are found for these wordings. So "{home} drew with {away} although…" is refused, if "drew" has one elsewhere.
pub(super) fn doubt_unconditional(file: &mut RuleFile) {
    let labels_in = |it: &Wording| {
        let plan = it.plan.clone().unwrap_or_default();
        pattern_labels(&plan).into_iter().filter(move |name| plan.contains(&format!("{name}(")))
    };
    let tests_value = |test: &str| {
        let is_plain = !test.contains('|') && [" == ", " in ["].iter().any(|it| test.contains(it));
        is_plain || [" < ", " <= ", " > ", " >= "].iter().any(|it| test.contains(it))
    };
    let is_conditional = |it: &Wording| {
        !is_inlined(it) && it.says.is_empty() && clauses(it.when.as_deref()).into_iter().any(tests_value)
    };
    let conditional = file.rules.values().flatten().filter(|it| is_conditional(it));
    let labels: FxHashSet<_> = conditional.flat_map(labels_in).collect();
    for wording in file.rules.values_mut().flatten().filter(|it| is_inlined(it)) {
        if labels_in(wording).any(|label| labels.contains(&label)) {
            blame(wording, Flaw::Unconditional);
        }
    }
}

impl Builder<'_> {
    /// `None` unless the words say all of these parts, and nothing else.
    pub fn inline(&self, parts: &[PartId], words: Range<usize>) -> Option<Unlisted> {
        let (reading, own) = (self.reading, &self.reading.words[words.clone()]);
        let is_inside = |part: PartId| reading.outline.ancestors(part).any(|it| parts.contains(&it));
        if reading.stretches.iter().any(|it| words.contains(&it.words.start) != is_inside(it.fact)) {
            return None;
        }
        let mut variables = Variables { words: words.clone(), names: Vec::new(), head: Head::default() };
        let patterns = parts.iter().map(|&part| self.spell_pattern(part, &mut variables)).collect::<Option<_>>()?;
        let mut tokens = self.tokens(words.clone());
        for ((token, word), at) in tokens.iter_mut().zip(own).zip(words.clone()) {
            if let Some(slot) = token.slot() {
                let (_, variable) = variables.names.iter().find(|(cell, _)| Some(*cell) == word.cell)?;
                let cell = &reading.outline.cells[word.cell?];
                let is_simple = slot.columns.len() + slot.sources.len() <= 1;
                let expression = renamed(&slot.expression, cell.column(), variable);
                let slot = Slot { expression, columns: Vec::new(), sources: Vec::new(), drops_sign: false };
                let test = self.habits.phrases.facets.test(reading, word.cell?).filter(|_| self.habits.is_untidy);
                variables.head.when.extend(test.map(|test| renamed(&test, cell.column(), variable)));
                let is_one = cell.value == "1";
                let count =
                    reading.counted_noun(at + 1).map(|_| format!("{variable} {} 1", if is_one { "==" } else { "!=" }));
                variables.head.when.extend(count);
                token.term = Term::Slot(is_simple.then_some(slot)?.into());
            }
        }
        // Any pronoun among the words suits only values like the example's.
        let links = reading.stretches.iter().zip(&self.links).filter(|(it, _)| words.contains(&it.words.start));
        for &(cell, _) in links.flat_map(|(_, links)| links) {
            let variable = variables.names.iter().find(|(it, _)| *it == cell).map(|(_, name)| name);
            let rename = |test: String| Some(renamed(&test, reading.outline.cells[cell].column(), variable?));
            let tests = agreement(reading, cell).into_iter().filter_map(rename);
            let new = Vec::from_iter(tests.filter(|test| !variables.head.when.contains(test)));
            variables.head.when.extend(new);
        }
        let is_own = |word: &str| {
            (0..reading.outline.parts.len()).any(|it| is_inside(it) && self.cues.is_of_fact(word, &reading.outline, it))
        };
        let is_foreign = own.iter().any(|it| it.is_wording() && self.cues.is_telling(&it.plain) && !is_own(&it.plain));
        let flaw = (is_foreign || is_unbalanced(own)).then_some(Flaw::Foreign);
        // The tests above keep a fact with many columns to values like its example's. Nothing does so for other facts.
        let is_narrow = |fact| is_inside(fact) && !self.habits.columns.is_wide(reading, fact);
        let is_loose = self.habits.is_untidy && reading.outline.facts().any(is_narrow);
        let flaw = flaw.max(is_loose.then_some(Flaw::Fragment));
        let lacks_noun = own.iter().filter_map(|it| it.cell).any(|it| self.habits.columns.has_lost_noun(reading, it));
        let flaw = flaw.max((lacks_noun && self.habits.is_untidy).then_some(Flaw::Misplaced));
        Some(Unlisted { head: Head { flaw, ..variables.head }, patterns, tokens })
    }

    pub fn inline_part(&self, rule: &str, part: PartId, words: Range<usize>) -> Option<Passage> {
        let Unlisted { head, mut patterns, tokens } = self.inline(&[part], words)?;
        Some(passage(rule, self.reading.rows[ROOT], Head { plan: patterns.pop(), ..head }, tokens, Vec::new()))
    }

    /// The last resort: the example as it stands, but for its values.
    pub fn whole_text(&self) -> Option<Passage> {
        let mut text = self.inline_part(START, ROOT, 0..Some(self.reading.words.len()).filter(|&it| it > 0)?)?;
        text.tokens[0] = self.habits.capitalised(&text.tokens[0], true);
        Some(text)
    }

    fn spell_pattern(&self, id: PartId, variables: &mut Variables) -> Option<String> {
        let (reading, columns) = (self.reading, &self.habits.columns);
        let part = &reading.outline.parts[id];
        let mut children = Vec::new();
        for (id, cell) in reading.outline.cells_of(id) {
            let own = &reading.words[variables.words.clone()];
            let is_copied = own.iter().any(|word| word.cell == Some(id) && word.is_slot());
            let is_topic = self.links.iter().flatten().any(|&link| link == (id, Link::Topic))
                && self.is_first_link(id, &variables.words);
            let is_plain = cell.name == cell.column();
            let pattern = if cell.is_repeated {
                return None;
            } else if is_copied || (is_plain && (reading.names(variables.words.clone(), id) || is_topic)) {
                self.bind(id, variables)
            } else if columns.may_be_left_out(reading, id) {
                continue;
            } else if is_plain && (columns.is_steering(reading, id) || own.iter().any(|word| word.cell == Some(id))) {
                quoted(cell.shown().and(Some(&cell.value))?)
            } else if let Some(equal) =
                variables.names.iter().find(|it| is_plain && reading.outline.cells[it.0].value == cell.value)
            {
                equal.1.clone()
            } else {
                return None;
            };
            let is_named = cell.tree.key.is_some();
            let child =
                if is_named && pattern != cell.column() { format!("{}={pattern}", cell.column()) } else { pattern };
            children.extend((!children.contains(&child) || !is_named).then_some(child));
        }
        for &child in &part.children {
            let key = reading.outline.parts[child].tree.key.as_deref().map(|key| column_name(key) + "=");
            children.push(key.unwrap_or_default() + &self.spell_pattern(child, variables)?);
        }
        children.extend(
            part.cells
                .iter()
                .any(|&cell| columns.omissions.contains_key(reading.outline.cells[cell].key()))
                .then(|| "...".to_owned()),
        );
        Some(part.pattern(&children))
    }

    /// Whether the first of these words are about the cell's value, so that it is the topic where they begin.
    fn is_first_link(&self, cell: CellId, words: &Range<usize>) -> bool {
        let first = self.reading.stretches.iter().position(|stretch| words.contains(&stretch.words.start));
        let value = |cell: CellId| &self.reading.outline.cells[cell].value;
        first.is_some_and(|first| self.links[first].iter().any(|it| it.1 == Link::Topic && value(it.0) == value(cell)))
    }

    /// The variable for a cell's column. Cells share one unless each has a slot and their being equal is a coincidence.
    fn bind(&self, id: CellId, variables: &mut Variables) -> String {
        let (reading, cell) = (self.reading, &self.reading.outline.cells[id]);
        let stands_alone = |it: CellId| {
            !self.habits.columns.is_referent(reading, it)
                && reading.words[variables.words.clone()].iter().any(|word| word.cell == Some(it))
        };
        let is_same = |other: CellId| {
            let it = &reading.outline.cells[other];
            let is_one_group = it.part == cell.part && it.column() == cell.column();
            is_one_group
                || (it.value == cell.value
                    && it.name == it.column()
                    && cell.name == cell.column()
                    && !(stands_alone(id) && stands_alone(other)))
        };
        let name = match variables.names.iter().find(|(other, _)| is_same(*other)) {
            Some((_, name)) => name.clone(),
            None => {
                let candidates =
                    std::iter::once(cell.column().to_owned()).chain((2..).map(|it| format!("{}_{it}", cell.column())));
                let name = candidates
                    .into_iter()
                    .find(|name| variables.names.iter().all(|it| it.1 != *name))
                    .unwrap_or_default();
                if !reading.names(variables.words.clone(), id) {
                    variables.head.when.push(format!("{name} is topic"));
                    variables.head.says.push(name.clone());
                }
                name
            }
        };
        variables.names.push((id, name.clone()));
        name
    }
}
