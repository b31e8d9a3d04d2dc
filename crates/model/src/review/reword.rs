//! Makes a line of a reviewer's own pattern and condition.

use std::collections::BTreeSet;

use sentplan_rules::source::{all_of, clauses, comparisons, names};
use sentplan_rules::{Expression, Segment, Wording};

use crate::rewrite::{Line, Role, Side, ends_sentence};
use crate::{Model, Sentence};

/// What is added to the weight of a reviewer's wording, so that it comes before approved ones where both apply.
const OWN_WORDS: f64 = 10.0;
const LONGEST_PATTERN: usize = 4_000;

impl Model {
    /// The sentence as a wording in the place of `base`. Without one, it goes to the rule that says the same columns.
    pub(super) fn reworded(&self, base: Option<&Line>, sentence: &Sentence) -> Result<Line, String> {
        if sentence.pattern.len().max(sentence.when.len()) > LONGEST_PATTERN {
            return Err(format!("the pattern or `when` is longer than {LONGEST_PATTERN} bytes"));
        }
        let side =
            base.map_or(if self.learned().rules.is_empty() { Side::User } else { Side::Learned }, |base| base.side);
        let when = Some(sentence.when.trim()).filter(|when| !when.is_empty());
        when.map(Expression::parse).transpose().map_err(|cause| format!("`when` cannot be read: {cause}"))?;
        let when = when.map(|when| self.current_condition(when));
        let mut line =
            Line::new(side, "", &Wording { when, ..Wording::new(self.current_pattern(&sentence.pattern, side)?) });
        if line.segments.iter().all(|it| matches!(it, Segment::Words(words) if !words.contains(char::is_alphanumeric)))
        {
            return Err("the pattern has no words".to_owned());
        }
        let roles = self.roles(side);
        if let Some((_, rule)) = line.sites().find(|(_, rule)| !roles.lines.contains_key(*rule)) {
            return Err(format!("the model has no rule {{{rule}}}; a column is written in lower case"));
        }
        self.refuse_new_values(&line)?;

        // A reviewer's own words say a column where the condition fixes its value, as "unchanged" does a change of 0.
        let tests = line.clauses().into_iter().flat_map(comparisons).filter(|it| it.operator == "==");
        let fixed: BTreeSet<String> = tests.flat_map(|it| [it.left, it.right]).flat_map(names).collect();
        let copied = roles.said_by(&line);
        let host = match base {
            Some(base) => base,
            None => roles.closest(&copied.union(&fixed).cloned().collect()).ok_or(
                "no sentence of the model says any of these columns, so this one has no place in a text; write it in a rule file",
            )?,
        };
        let owed = roles.said_by(host);
        let mut says =
            Vec::from_iter(base.iter().flat_map(|base| base.head.says.clone()).filter(|it| !copied.contains(it)));
        // The condition on a column that the sentence's own words say is not the reviewer's to lift.
        let is_kept = |test: &&str| {
            names(test).iter().any(|name| says.contains(name) && !fixed.contains(name))
                || test.contains(" is topic")
                || test.contains(" is last")
        };
        let is_pinned =
            |test: &&str| comparisons(test).iter().any(|it| it.operator == "==" && says.contains(&it.left.to_owned()));
        let kept = base.iter().flat_map(|base| base.clauses()).filter(|test| is_kept(test) || is_pinned(test));
        let when = all_of(clauses(line.head.when.as_deref()).into_iter().chain(kept));
        let sayable = if base.is_some() { owed.clone() } else { roles.said_by_rule(&host.rule) };
        says.extend(Vec::from_iter(
            fixed.intersection(&sayable).filter(|it| !copied.contains(*it) && !says.contains(it)).cloned(),
        ));
        if let Some(column) = owed.iter().find(|it| base.is_some() && !copied.contains(*it) && !says.contains(it)) {
            return Err(format!("a rewording must say the same columns, and this one drops {{{column}}}"));
        }

        let stop = host
            .say()
            .chars()
            .last()
            .filter(|last| ends_sentence(&last.to_string()))
            .or(roles.is_closed(&host.rule).then_some('.'));
        let is_open = match line.segments.last() {
            Some(Segment::Site { .. }) => roles.role(&line, line.segments.len() - 1) != Role::Unit,
            _ => !ends_sentence(&line.say()),
        };
        let mut say = line.say() + &String::from_iter(stop.filter(|_| is_open));
        // A clause of a nested plan gets its full stop from the wording around it.
        if stop.is_none() && host.head.plan.is_some() && say.ends_with('.') {
            say.pop();
        }
        let weight = OWN_WORDS + base.map_or(1.0, |base| base.head.weight % OWN_WORDS);
        line = Line::new(
            side,
            &host.rule,
            &Wording { plan: host.head.plan.clone(), say, when, says, weight, ..Wording::default() },
        );
        Ok(self.with_agreement(line, host))
    }

    fn refuse_new_values(&self, line: &Line) -> Result<(), String> {
        let added = line.segments.iter().enumerate().find_map(|(at, segment)| {
            let Segment::Words(words) = segment else { return None };
            self.reader().new_values(if at == 0 { "" } else { "x" }, words).into_iter().next()
        });
        added.map_or(Ok(()), |it| Err(format!("a rewording may add no figure or name, and this one adds {it:?}")))
    }
}
