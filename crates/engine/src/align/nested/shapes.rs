//! Keeping a wording to values of the shape that its words suit.
//!
//! "Has {count} members" needs a figure, "in the {name} league" a short name that does not end in "League".

use std::ops::Range;

use sentplan_rules::Value;

use super::clauses::Builder;
use super::cues::words_of;
use super::names::is_attribute;
use super::outline::{CellId, quoted};
use super::reading::Word;

/// The most words of a value that stands before a noun.
const LONGEST_ATTRIBUTE: usize = 3;
/// A value with more words than this is a remark or an address, which only reads well after a verb.
const LONGEST_NAME: usize = 7;

impl Builder<'_> {
    /// The tests for the value at `at`, if there is one, in a wording with these words.
    pub fn value_tests(&self, words: Range<usize>, at: usize) -> Vec<String> {
        let (reading, columns) = (self.reading, &self.habits.columns);
        let Some(id) = reading.words[at].cell.filter(|_| reading.words[at].is_slot()) else { return Vec::new() };
        let (cell, label) = (&reading.outline.cells[id], words_of(reading.outline.label_of(id)));
        let name = &cell.name;
        let is_label = |word: &Word| label.last().is_some_and(|last| *last == *word.plain);
        let later = reading.words[at + 1..words.end].iter().take_while(|word| word.is_wording());
        let endings = later.clone().filter(|word| is_label(word) || columns.may_end_with(reading, id, &word.plain));
        let endings = endings.filter(|_| !matches!(reading.values[id], Value::Number(_)));
        let differs = |word: &Word| format!("{name}|string|upper|last_word != {}", quoted(&word.plain.to_uppercase()));
        let mut tests: Vec<_> = endings.map(differs).collect();
        let is_list = cell.value.contains(',');
        tests.extend(columns.may_be_list(reading, id).then(|| format!("(',' in {name}|lower) == {is_list}")));
        if !self.habits.is_untidy || columns.is_wide(reading, cell.part) {
            return tests;
        }
        // "Has {status}" was only seen with "retired", and another plain word may be another part of speech.
        let is_plain = reading.entry.text()[reading.words[at].token.bytes.clone()].starts_with(char::is_lowercase);
        if is_plain && columns.never_varies(reading, id) {
            tests.push(format!("{name} == {}", reading.values[id].literal()));
        }
        if later.clone().next().is_some_and(is_label) {
            if cell.value.parse::<f64>().is_ok() {
                tests.push(format!("({name}|number) is given"));
            } else if is_attribute(reading, at) {
                tests.push(has_at_most(name, LONGEST_ATTRIBUTE));
            }
        }
        // "From the region of {name}" does not suit the Elm Region, nor a remark.
        if let [.., noun, link] = &reading.words[words.start..at]
            && is_label(noun)
            && link.is_wording()
            && !self.habits.syntax.is_verb(link)
            && at + 1 == words.end
            && reading.outline.parts[cell.part].cells[0] != id
            && !cell.value.starts_with(char::is_numeric)
        {
            tests.extend([differs(noun), has_at_most(name, LONGEST_NAME)]);
        }
        tests
    }

    /// The test for a name that opens a clause, unless it is what the fact is about.
    pub fn opening_test(&self, cell: CellId) -> Option<String> {
        let own = &self.reading.outline.cells[cell];
        let is_first = self.reading.outline.parts[own.part].cells[0] == cell;
        (self.habits.is_untidy && !is_first).then(|| has_at_most(&own.name, LONGEST_NAME))
    }
}

fn has_at_most(name: &str, words: usize) -> String {
    format!("({name}|string).split()[{words}] is not given")
}
