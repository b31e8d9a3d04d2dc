//! The id of a learned sentence names its wording and each of its choices, so the sentence can be made again from it.

use std::collections::BTreeSet;

use sentplan_rules::source::names;
use sentplan_rules::{RuleId, Wording};

use crate::rewrite::{Line, Pattern, Roles};

/// How many hexadecimal digits name one choice.
const DIGITS: usize = 5;

fn short(id: RuleId) -> String {
    id.to_string().split_off(16 - DIGITS)
}

/// The letter keeps a spreadsheet from taking the id for a number.
fn start(line: &Line) -> String {
    format!("o{}{}", short(Wording::new(&line.rule).id()), short(line.root))
}

pub fn id_of(line: &Line) -> String {
    start(line) + &String::from_iter(line.choices.iter().map(|&(_, id)| short(id)))
}

pub fn line_of(learned: &Roles, id: &str) -> Option<Line> {
    let spelled_out = |line: &Line| {
        let (mut line, mut rest) = (line.clone(), id.strip_prefix(&start(line))?);
        while let Some((at, rule)) = learned.first_choice(&line) {
            let (choice, later) = rest.split_at_checked(DIGITS)?;
            let filler = learned.of(rule).iter().find(|filler| short(filler.root) == choice)?;
            (line, rest) = (line.inline(at, filler, learned), later);
        }
        rest.is_empty().then_some(line)
    };
    let is_named = |line: &&Line| id.get(1 + DIGITS..1 + 2 * DIGITS) == Some(&short(line.root));
    learned.lines.values().flatten().filter(is_named).find_map(spelled_out)
}

/// The same sentence in the other rules that have it, as several places in a text may.
pub fn twins_of(learned: &Roles, line: &Line) -> Vec<Line> {
    let (say, pattern) = (line.say(), Pattern::sentence(&line.say()));
    let others = learned.unit_lines().filter(|other| other.rule != line.rule && other.head.plan == line.head.plan);
    let lines = others.flat_map(|other| pattern.divide(learned, other.clone())).map(|(other, _)| other);
    lines
        .filter(|other| other.say() == say && other.head.when == line.head.when && other.head.says == line.head.says)
        .collect()
}

/// The same sentence for other genders, where one of its choices has the agreeing words with others, as "der {farbe}e" does.
pub fn other_genders(learned: &Roles, line: &Line) -> Vec<Line> {
    let nouns = Vec::from_iter(line.slots().flat_map(names));
    let is_about_noun = |test: &&str| {
        let names_one = test.contains(['"', '\'']) && names(test).iter().all(|name| nouns.contains(name));
        names_one || test.contains(".gender")
    };
    let outline = |filler: &Line| {
        let (agreement, others): (Vec<_>, Vec<_>) = filler.clauses().into_iter().partition(is_about_noun);
        let parts = (Vec::from_iter(filler.slots()), filler.say().split(' ').count(), &filler.head.says);
        (!agreement.is_empty())
            .then(|| (format!("{parts:?}"), BTreeSet::from_iter(others.into_iter().map(str::to_owned))))
    };
    // One gender's words may have a further test, which their few examples happen to meet.
    let are_twins = |first: &Line, second: &Line| {
        outline(first).zip(outline(second)).is_some_and(|((parts, tests), (other_parts, other_tests))| {
            parts == other_parts && (tests.is_subset(&other_tests) || other_tests.is_subset(&tests))
        })
    };
    let mut found = Vec::new();
    for (at, &(_, chosen)) in line.choices.iter().enumerate() {
        for filler in learned.lines.values().flatten().filter(|it| it.root == chosen && outline(it).is_some()) {
            for rival in learned.of(&filler.rule).iter().filter(|it| it.root != chosen && are_twins(it, filler)) {
                let mut other = line.clone();
                other.choices[at].1 = rival.root;
                found.extend(line_of(learned, &id_of(&other)));
            }
        }
    }
    found
}
