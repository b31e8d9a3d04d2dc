//! Which plans the difference between two rule files could affect.

use std::collections::BTreeSet;

use sentplan_rules::source::{names, pattern_labels};
use sentplan_rules::{Column, Expression, RuleFile, Segment, Wording, column_name, segments};
use sentplan_tree::{Example, Kind};

/// How many rules deep the needs of a wording are gathered.
const DEEPEST: usize = 8;

/// For each wording that one file has and the other lacks, what a plan must have for that wording to apply.
pub(super) struct Changes(BTreeSet<Needs>);

#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Needs {
    /// The labels of the nodes that it matches.
    labels: BTreeSet<String>,
    /// The columns that it copies.
    columns: BTreeSet<String>,
}

impl Changes {
    pub fn between(before: &RuleFile, after: &RuleFile) -> Self {
        // A column that is new, or that allows more values, changes no plan that could be said.
        let is_kept = |(name, old): (&String, &Column)| {
            after.columns.get(name).is_some_and(|new| {
                new.values.starts_with(&old.values)
                    && new.values.is_empty() == old.values.is_empty()
                    && Column { values: old.values.clone(), ..new.clone() } == *old
            })
        };
        if !before.columns.iter().all(is_kept) || before.entities != after.entities || before.bans != after.bans {
            return Self(BTreeSet::from([Needs::default()]));
        }
        let mut needs = BTreeSet::new();
        // A rule that only one file has is reached through a changed wording of a rule that both have.
        for (old, new) in before.rules.iter().filter_map(|(name, old)| Some((old, after.rules.get(name)?))) {
            let same = old.iter().zip(new).take_while(|(old, new)| acts_alike(old, new)).count();
            needs.extend(old[same..].iter().map(|wording| Needs::of(wording, before, &[], 0)));
            let added = new[same..].iter().filter(|wording| !wording.is_last_resort());
            needs.extend(added.map(|wording| Needs::of(wording, after, &[], 0)));
        }
        Self(needs)
    }

    pub fn could_affect(&self, example: &Example) -> bool {
        self.0.iter().any(|needs| {
            let nodes = || example.plan.descendants();
            let has_label = |label: &String| nodes().any(|it| it.kind == Kind::Node && it.label == *label);
            let keys = || nodes().filter_map(|it| it.key.as_deref()).chain(example.context.keys().map(String::as_str));
            let has_column = |column: &String| keys().any(|key| key == column || column_name(key) == *column);
            needs.labels.iter().all(has_label) && needs.columns.iter().all(has_column)
        })
    }
}

fn acts_alike(old: &Wording, new: &Wording) -> bool {
    (&old.plan, &old.say, &old.when, &old.says, old.weight, old.doubt)
        == (&new.plan, &new.say, &new.when, &new.says, new.weight, new.doubt)
}

impl Needs {
    /// Those of a wording, with those of each rule of one wording below it. `bound` has the variables of the patterns above.
    fn of(wording: &Wording, file: &RuleFile, bound: &[String], depth: usize) -> Self {
        let (mut needs, mut bound) = (Self::default(), bound.to_vec());
        if let Some(pattern) = &wording.plan {
            let label = pattern.split_once('(').map(|(label, _)| label.trim());
            let is_plain = |label: &&str| *label != "_" && label.chars().all(|it| it.is_alphanumeric() || it == '_');
            needs.labels.extend(label.filter(is_plain).map(str::to_owned));
            bound.extend(pattern_labels(pattern));
        }
        for segment in segments(&wording.say).into_iter().flatten() {
            match segment {
                Segment::Slot(slot) if Expression::parse(&slot).is_ok_and(|it| it.formed_name().is_some()) => {
                    let is_read = |name: &String| file.columns.get(name).is_some_and(|column| column.value.is_none());
                    needs.columns.extend(names(&slot).pop().filter(|name| is_read(name) && !bound.contains(name)));
                }
                Segment::Site { rule, .. } if depth < DEEPEST => {
                    if let Some([only]) = file.rules.get(&rule).map(Vec::as_slice) {
                        let Self { labels, columns } = Self::of(only, file, &bound, depth + 1);
                        needs.labels.extend(labels);
                        needs.columns.extend(columns);
                    }
                }
                _ => {}
            }
        }
        needs
    }
}

#[cfg(test)]
mod tests {
    use sentplan_tree::Tree;

    use super::*;

    #[test]
    fn a_new_wording_affects_only_the_plans_that_it_could_say() {
        let file = |more: &str| {
            let columns =
                "columns = { inn = { kind = 'text' }, beds = { kind = 'number' }, stars = { kind = 'number' } }";
            RuleFile::parse(&format!("{columns}\nrules.Text = ['{{inn}} has {{beds}} beds.', {more}]")).unwrap()
        };
        let affected = |more: &str| {
            let changes = Changes::between(&file(""), &file(more));
            ["inn=Ash, beds=4", "inn=Ash, stars=3", "rate(inn=Ash)"]
                .map(|plan| changes.could_affect(&Example::new(Tree::parse_plan(plan).unwrap())))
        };
        assert_eq!(affected(""), [false, false, false]);
        assert_eq!(affected("'{inn} has {stars} stars.'"), [false, true, false]);
        assert_eq!(affected("{ say = '{inn} is open.', weight = 1e-30 }"), [false, false, false]);
        assert_eq!(affected("'{inn} {Stars}.']\nrules.Stars = ['has {stars} stars'"), [false, true, false]);
        assert_eq!(affected("{ plan = 'rate(inn)', say = '{inn} is rated.' }"), [false, false, true]);
    }
}
