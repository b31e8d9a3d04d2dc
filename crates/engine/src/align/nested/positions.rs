//! The positions in which facts are worded in another way than as sentences of their own.
//!
//! German "Elm ist voll" becomes "Elm voll ist" after "weil", and a relation such as `not` may have no word but inside its
//! fact. Each such position gets a rule, with only the wordings that were seen there.

use std::collections::{BTreeMap, BTreeSet};

use super::columns::Columns;
use super::outline::PartId;
use super::reading::{Reading, Word, plain};
use super::rules;
use super::statistics::Counter;

/// A position has wordings of its own if this share of them are found in no sentence of their own,
const MOSTLY_NEW: f64 = 0.7;
/// and the log of the odds against that being chance is at least this.
const SURPRISE: f64 = 1.0;
/// The same for a position that changes only some facts, as Swedish "eftersom" moves only "inte".
const SURPRISE_OF_SOME: f64 = 2.5;

/// Where a child of a relation stands.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    label: String,
    /// The relation's words before its first child.
    lead: String,
    /// Those between this child and the one before.
    join: Option<String>,
    /// Whether the relation has no word outside its children, though they do not have a sentence each.
    is_silent: bool,
}

/// A part's label with the values that it words, and then its words.
type Use = (String, String);

#[derive(Debug, Default)]
pub(super) struct Positions {
    /// The place of each among the `rules`.
    groups: BTreeMap<Position, usize>,
    /// Each with the wordings that set it apart.
    rules: Vec<(String, BTreeSet<Use>)>,
    /// The wordings that begin sentences.
    plain: BTreeSet<Use>,
}

impl Position {
    /// Its relation, and whether it is that of a later child.
    fn child(&self) -> (String, bool) {
        (self.label.clone(), self.join.is_some())
    }
}

impl Positions {
    pub fn learn(readings: &[Reading], columns: &Columns) -> Self {
        let readings = || readings.iter().filter(|it| !it.extents.is_empty());
        let labels =
            |reading: &Reading| BTreeSet::from_iter(reading.outline.parts.iter().map(|it| it.label().to_owned()));
        let holders: Counter<_> = readings().flat_map(labels).collect();
        let sizes = readings().flat_map(|it| &it.outline.parts).map(|part| (part.label(), part.children.len()));
        let sizes: Counter<_> = BTreeSet::from_iter(sizes).into_iter().map(|(label, _)| label).collect();
        // A label around every text has nothing to say, and nor has one that lists any number of children.
        let is_within =
            |it: &Position| it.is_silent && sizes.get(&*it.label) == 1.0 && holders.get(&it.label) < holders.get("");
        let (mut seen, mut plain_uses) = (BTreeMap::<Position, Vec<Use>>::new(), Vec::new());
        for (reading, part) in readings().flat_map(|it| (0..it.extents.len()).map(move |part| (it, part))) {
            let (Some(own), position) = (wording(reading, part), leading_position(reading, part)) else { continue };
            if reading.opens_sentence(reading.extents[part].start) && !position.as_ref().is_some_and(is_within) {
                plain_uses.push((position.clone(), own.clone()));
            }
            // A fact with many columns has new words in any position.
            let is_told_apart = |it: &Position| {
                let is_elsewhere = holders.get(reading.outline.parts[part].label()) > holders.get(&it.label);
                let has_word =
                    [Some(&it.lead), it.join.as_ref()].into_iter().flatten().any(|it| it.contains(char::is_alphabetic));
                match reading.outline.parts[part].is_fact() {
                    // The items of a list differ by how they share their sentence, which is learned elsewhere.
                    _ if !has_word && sizes.get(&*it.label) > 1.0 => false,
                    true => !columns.is_wide(reading, part) || (is_within(it) && is_elsewhere),
                    false => is_within(it),
                }
            };
            position.filter(is_told_apart).into_iter().for_each(|it| seen.entry(it).or_default().push(own.clone()));
        }
        let mut surprises = Counter::default();
        let mostly_new = |(position, uses): (Position, Vec<Use>)| {
            let others = plain_uses.iter().filter(|(other, _)| other.as_ref() != Some(&position));
            let (new, surprise) = novelty(&uses, &others.map(|(_, own)| own).collect())?;
            // A relation's other words for the same child are likely to do the same to it.
            surprises.add_many(position.child(), surprise);
            Some((position, new))
        };
        let candidates = Vec::from_iter(seen.into_iter().filter_map(mostly_new));
        let (mut groups, mut places) = (Vec::<(String, BTreeSet<Use>)>::new(), BTreeMap::new());
        for (position, mut uses) in candidates {
            if is_within(&position) {
                uses.clear();
            } else if surprises.get(&position.child()) < SURPRISE {
                continue;
            }
            // Positions that have a wording in common, as those after "weil" and "obwohl" do, have all in common.
            let shared = groups.iter().position(|(_, all)| !all.is_disjoint(&uses));
            let group = shared.unwrap_or_else(|| {
                let word = position
                    .join
                    .as_ref()
                    .unwrap_or(&position.lead)
                    .rsplit(' ')
                    .find(|it| it.contains(char::is_alphabetic));
                let name =
                    rules::positioned(word.unwrap_or(&position.label), |name| groups.iter().any(|it| it.0 == name));
                groups.push((name, BTreeSet::new()));
                groups.len() - 1
            });
            groups[group].1.extend(uses);
            places.insert(position, group);
        }
        Self { groups: places, rules: groups, plain: plain_uses.into_iter().map(|(_, own)| own).collect() }
    }

    /// The rule of a part that is in such a position, or lies in one that is.
    pub fn rule(&self, reading: &Reading, part: PartId) -> Option<String> {
        reading.outline.ancestors(part).find_map(|above| {
            let (position, &group) = self.groups.get_key_value(&position(reading, above)?)?;
            let (rule, wordings) = &self.rules[group];
            let start = reading.extents[part].start;
            // Some positions change only the first clause in them: "deshalb ist Elm voll, aber Oak hat Zimmer".
            let is_changed = start == reading.extents[above].start || {
                let later = reading.outline.facts().filter(|&fact| reading.extents[fact].start >= start);
                let own = wording(reading, later.min_by_key(|&fact| reading.extents[fact].start)?);
                own.iter().all(|it| !self.plain.contains(it)).then_some(())?;
                own.is_some_and(|it| wordings.contains(&it))
            };
            // What a silent relation has to say may stand in its child's own words, and so in none further down.
            let is_inner = !is_changed || (position.is_silent && above != part);
            Some(if is_inner { format!("Inner{rule}") } else { rule.clone() })
        })
    }
}

/// The wordings that are not among the `others`, and how surprising that is. `None` unless most are so, or all of some facts.
fn novelty(uses: &[Use], others: &Counter<&Use>) -> Option<(BTreeSet<Use>, f64)> {
    let (mut totals, mut singles) = (Counter::default(), Counter::default());
    for ((fact, _), &count) in &others.0 {
        totals.add_many(fact, count);
        singles.add_many(fact, f64::from(count == 1.0));
    }
    let (known, new): (BTreeSet<&Use>, BTreeSet<&Use>) = uses.iter().partition(|it| others.get(it) > 0.0);
    let (mut before, mut surprises) = (Counter::default(), Counter::default());
    for own @ (fact, _) in uses.iter().filter(|it| new.contains(it) && totals.get(&&it.0) > 0.0) {
        // A new wording comes at the rate of those that were seen once, and comes again at its share of the uses.
        let (total, repeats) = (totals.get(&fact), before.get(own));
        let first = (singles.get(&fact).max(1.0) - 0.5) / (total + 0.5);
        surprises.add_many(fact, -libm::log(if repeats == 0.0 { first } else { repeats / (total + repeats) }));
        before.add(own);
    }
    let compared = before.0.len() as f64;
    let changed = surprises.0.iter().filter(|(fact, _)| known.iter().all(|it| it.0 != ***fact));
    let is_mostly_new = compared >= MOSTLY_NEW * (compared + known.len() as f64);
    let is_apart = is_mostly_new || changed.map(|(_, surprise)| surprise).sum::<f64>() >= SURPRISE_OF_SOME;
    is_apart.then(|| (new.into_iter().cloned().collect(), surprises.total()))
}

/// A part's words outside its children. `None` if it leaves a value to the words before it, which is what then makes its words differ.
fn wording(reading: &Reading, part: PartId) -> Option<Use> {
    let (words, own) = (Some(reading.extents[part].clone()).filter(|it| !it.is_empty())?, &reading.outline.parts[part]);
    let mut name = own.label().to_owned();
    for (id, cell) in reading.outline.cells_of(part).filter(|(id, _)| !reading.names(words.clone(), *id)) {
        if reading.names(0..reading.words.len(), id) {
            return None;
        }
        name = name + " " + &cell.value;
    }
    let outside = words.filter(|at| own.children.iter().all(|&child| !reading.extents[child].contains(at)));
    Some((name, Vec::from_iter(outside.map(|at| &*reading.words[at].plain)).join(" ")))
}

/// A part's position, or if nothing of its relation comes before it, that of the nearest one above that has words there.
fn leading_position(reading: &Reading, part: PartId) -> Option<Position> {
    let alike = reading
        .outline
        .ancestors(part)
        .take_while(|&above| reading.extents[above].start == reading.extents[part].start);
    let is_after_words = |it: &Position| it.is_silent || !it.lead.is_empty() || it.join.is_some();
    alike.filter_map(|above| position(reading, above)).find(is_after_words).or_else(|| position(reading, part))
}

/// `None` unless the part is the child of a relation, and the reading has extents.
fn position(reading: &Reading, part: PartId) -> Option<Position> {
    let parent =
        reading.outline.parts[part].parent.filter(|_| reading.extents.get(part).is_some_and(|it| !it.is_empty()))?;
    let (label, start) = (reading.outline.parts[parent].label(), reading.extents[part].start);
    let siblings = || reading.outline.parts[parent].children.iter().map(|&child| &reading.extents[child]);
    let lead = reading.extents[parent].start..siblings().map(|it| it.start).min()?;
    let join =
        siblings().map(|it| it.end).filter(|&end| end <= start).max().map(|end| plain(&reading.words[end..start]));
    let (own, children) = (reading.extents[parent].clone(), &reading.outline.parts[parent].children);
    let outside = own.clone().filter(|at| !siblings().any(|it| it.contains(at)));
    let is_free = |&child: &PartId| wording(reading, child).is_some();
    let is_one_sentence = reading.words[own.start].sentence == reading.words[own.end - 1].sentence;
    let is_silent = (children.len() == 1 || (is_one_sentence && children.iter().all(is_free)))
        && outside.map(|at| &reading.words[at]).all(Word::is_pause);
    (!label.is_empty()).then(|| Position {
        label: label.to_owned(),
        lead: plain(&reading.words[lead]),
        join,
        is_silent,
    })
}
