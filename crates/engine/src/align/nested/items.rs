//! Lists of records inside a fact: `order(customer=Ann, items=[{name=pens, count=2}, {name=pads, count=5}])`.
//!
//! In "Ann ordered 2 pens and 5 pads", each record is a phrase like the others, and no clause. The list gets rules of its own,
//! for any length. To the rest of the aligner it is then one more cell, and its place in the text one slot.

use std::ops::Range;

use rustc_hash::FxHashMap;
use sentplan_rules::{Value, column_name};

use super::outline::{PartId, ROOT};
use super::reading::{Reading, Word};
use super::rules::{self, matching, passage};
use super::statistics::Counter;
use crate::align::{Head, Passage, Slot, Term, Token};

/// A word beside a record's values belongs to it if this share of the list's records have it there.
const USUAL: f64 = 0.8;

/// A child of a part with cells, and the first to the last known word of each of its records.
struct List {
    part: PartId,
    key: String,
    records: Vec<(PartId, Range<usize>)>,
}

/// Puts a slot in place of each such list, and returns the lists' passages for each reading.
pub(super) fn fold(readings: &mut [Reading], has_capitals: bool) -> Vec<Vec<Passage>> {
    let mut sides: FxHashMap<String, [Vec<Vec<String>>; 2]> = FxHashMap::default();
    for reading in readings.iter() {
        for List { key, records, .. } in lists(reading) {
            let [leads, trails] = sides.entry(key).or_default();
            leads.extend(records.iter().map(|(_, core)| beside(reading.words[..core.start].iter().rev())));
            trails.extend(records.iter().map(|(_, core)| beside(reading.words[core.end..].iter())));
        }
    }
    let usual: FxHashMap<_, _> =
        sides.into_iter().map(|(key, sides)| (key, sides.map(|side| usual_words(&side)))).collect();
    let fold_all = |reading: &mut Reading| {
        let mut passages = Vec::new();
        while let Some(mut list) = lists(reading).into_iter().find(|list| usual.contains_key(&list.key)) {
            let shared = |own: Vec<String>, usual: &[String]| {
                own.iter().zip(usual).take_while(|(own, usual)| own == usual).count()
            };
            let mut floor = 0;
            for (_, words) in &mut list.records {
                words.start -= shared(beside(reading.words[floor..words.start].iter().rev()), &usual[&list.key][0]);
                words.end += shared(beside(reading.words[words.end..].iter()), &usual[&list.key][1]);
                floor = words.end;
            }
            passages.extend(list.passages(reading, has_capitals));
            list.replace(reading);
        }
        passages
    };
    readings.iter_mut().map(fold_all).collect()
}

/// A site that counts as a slot, since the passages that fill it are not its children.
fn call(space: &str, rule: &str, argument: &str, is_capitalised: bool) -> Token {
    let expression = format!("{rule}({argument}){}", if is_capitalised { "|cap" } else { "" });
    Token::new(
        space,
        Term::Slot(Slot { expression, columns: Vec::new(), sources: Vec::new(), drops_sign: false }.into()),
    )
}

/// The words next to a record, outward, up to a pause or a value.
fn beside<'a>(words: impl Iterator<Item = &'a Word>) -> Vec<String> {
    let is_plain = |word: &&Word| {
        !word.is_slot() && word.cell.is_none() && !word.is_stop() && !matches!(&*word.plain, "," | ";" | ":")
    };
    words.take_while(is_plain).map(|word| word.plain.to_string()).collect()
}

fn usual_words(sides: &[Vec<String>]) -> Vec<String> {
    let mut usual: Vec<String> = Vec::new();
    loop {
        let next: Counter<_> = sides.iter().filter_map(|side| side.strip_prefix(&usual[..])?.first()).collect();
        match next.commonest().filter(|word| next.get(*word) >= USUAL * sides.len() as f64) {
            Some(word) => usual.push((*word).clone()),
            None => return usual,
        }
    }
}

/// Those whose records are all found, one after the other, with nothing else of the plan between them.
fn lists(reading: &Reading) -> Vec<List> {
    let parts = &reading.outline.parts;
    let list = |part: PartId| {
        let (own, parent) = (&parts[part], &parts[parts[part].parent?]);
        let key = own.tree.key.as_deref().filter(|_| !parent.cells.is_empty() && parent.children.contains(&part))?;
        let members = if own.is_fact() { vec![part] } else { own.children.clone() };
        let is_alike = |&it: &PartId| parts[it].is_fact() && parts[it].label() == parts[members[0]].label();
        let is_only = parent.children.iter().filter(|&&it| parts[it].tree.key == own.tree.key).count() == 1;
        (is_only && members.iter().all(is_alike) && (own.is_fact() || own.label().is_empty())).then_some(())?;
        let core = |&member: &PartId| {
            let is_own = |word: &Word| word.owner == Some(member) && word.cell.is_some();
            Some((member, reading.words.iter().position(is_own)?..reading.words.iter().rposition(is_own)? + 1))
        };
        let mut records = members.iter().map(core).collect::<Option<Vec<_>>>()?;
        records.sort_by_key(|(_, core)| core.start);
        let words = &reading.words[records[0].1.start..records[records.len() - 1].1.end];
        let is_unbroken =
            words.iter().filter(|word| word.is_slot()).all(|word| word.owner.is_some_and(|it| members.contains(&it)));
        let is_in_turn = records.windows(2).all(|pair| pair[0].1.end <= pair[1].1.start);
        (is_unbroken && is_in_turn).then(|| List { part, key: column_name(key), records })
    };
    (0..parts.len()).filter_map(list).collect()
}

impl List {
    fn passages(&self, reading: &Reading, has_capitals: bool) -> Vec<Passage> {
        let [all, rest, one] = rules::list(&self.key);
        let tokens =
            |words: Range<usize>| reading.words[words].iter().map(|word| word.token.clone()).collect::<Vec<_>>();
        let record = |(part, words): &(PartId, Range<usize>)| {
            let mut head = matching(reading.outline.parts[*part].pattern(&["...".into()]));
            let worded =
                reading.words[words.clone()].iter().filter(|word| !word.is_slot()).filter_map(|word| word.cell);
            reading.say_by_value(&mut head, worded);
            passage(&one, reading.rows[*part], head, tokens(words.clone()), Vec::new())
        };
        let frame = |rule: &str, pattern: &str, at: usize, then: Option<(&str, &str)>| {
            let mut all = vec![call("", &one, "a", false)];
            if let Some(((rule, name), (_, next))) = then.zip(self.records.get(at + 1)) {
                all.extend(tokens(self.records[at].1.end..next.start.max(self.records[at].1.end)));
                all.push(call(
                    &reading.words[next.start].token.space,
                    rule,
                    name,
                    has_capitals && reading.opens_sentence(next.start),
                ));
            }
            passage(rule, reading.rows[ROOT], matching(pattern), all, Vec::new())
        };
        let mut passages: Vec<_> = self.records.iter().map(record).collect();
        // A list of one is implied by any, and the long lists' rule by those of two and three.
        passages.push(frame(&all, "[a]", 0, None));
        for at in 0..self.records.len() - 1 {
            let is_last = at + 2 == self.records.len();
            let (pattern, then) = if is_last { ("[a, b]", (&*one, "b")) } else { ("[a, ...rest]", (&*rest, "rest")) };
            let own = frame(if at == 0 { &all } else { &rest }, pattern, at, Some(then));
            let other = frame(if at == 0 { &rest } else { &all }, pattern, at, Some(then));
            let implied = Head { flaw: Some(rules::Flaw::Implied), ..Head::clone(&other.head) };
            passages.extend([own, Passage { head: implied.into(), ..other }]);
        }
        passages
    }

    fn replace(&self, reading: &mut Reading) {
        let words = self.records[0].1.start..self.records[self.records.len() - 1].1.end;
        let (parent, cell) = (reading.outline.parts[self.part].parent, reading.outline.fold(self.part, &self.key));
        reading.values.push(Value::text(&reading.outline.cells[cell].value));
        let [rule, ..] = rules::list(&self.key);
        let first = reading.words[words.start].clone();
        let token = Token { term: call("", &rule, &self.key, false).term, ..first.token.clone() };
        let crossed = reading.words[words.end - 1].sentence - first.sentence;
        reading.words[words.end..].iter_mut().for_each(|word| word.sentence -= crossed);
        let word = Word {
            token,
            plain: format!("{{{}}}", self.key).into(),
            owner: parent,
            cell: Some(cell),
            strength: 1.0,
            ..first
        };
        reading.words.splice(words, [word]);
        let is_folded = |word: &&mut Word| word.owner.is_some_and(|it| reading.outline.parts[it].is_folded);
        reading.words.iter_mut().filter(is_folded).for_each(|word| (word.owner, word.cell) = (None, None));
    }
}
