//! Format 1's banned and preferred rules, put together again.
//!
//! Such a rule was stored as its minimal rules in preorder. Nothing says which sites they fill and which are left open,
//! except the template. So the rules are substituted into one another in each way until the template agrees.

use std::borrow::Cow;
use std::collections::HashMap;

use serde::Deserialize;

use super::rule::{Rule, Step, Text, Token};
use crate::format2::{self, Term};

/// How many bytes of a template may be compared in all. The search is quadratic for a real rule, but not for a forged one.
const MOST_WORK: usize = 1 << 26;

#[derive(Deserialize)]
pub(super) struct Wording {
    template: String,
    parts: Vec<Rule>,
}

impl Wording {
    /// Fails if the parts cannot make the rule of the template.
    pub fn upgrade(self) -> Option<format2::Wording> {
        let parts: Vec<_> = self.parts.iter().enumerate().map(|(index, rule)| Outline::new(index, rule)).collect();
        let whole = join(&parts, &self.template)?;
        let labels = whole.plan.iter().filter_map(|(_, step)| step.label()).map(str::to_owned).collect();
        let terms = whole.form.iter().map(|&piece| match piece {
            Piece::Word(word) => Term::Word(word.to_owned()),
            Piece::Slot(label) => Term::Value(label.to_owned()),
            Piece::Site(_) => Term::Gap,
        });
        Some(format2::Wording { labels, terms: terms.collect(), template: self.template })
    }
}

fn join<'a>(parts: &[Outline<'a>], template: &str) -> Option<Outline<'a>> {
    // A label or a word may hold an arrow too, so each side is taken as long as it could be.
    let (plan_side, form_side) = (template.rsplit_once(" ->")?.0, template.split_once(" ->")?.1);
    let size = template.len() + parts.iter().map(|part| part.plan.len() + part.form.len()).sum::<usize>();
    let (first, rest) = parts.split_first()?;
    // Each has a rule, how many of its steps are settled, and the parts that it still lacks.
    let mut pending = vec![(first.clone(), 0, rest)];
    for _ in 0..MOST_WORK / size {
        let (rule, settled, rest) = pending.pop()?;
        let Some((next, later)) = rest.split_first() else {
            if has_in_order(plan_side, rule.plan_marks(rule.plan.len())) && has_in_order(form_side, rule.form_marks()) {
                return Some(rule);
            }
            continue;
        };
        let site = (settled..rule.plan.len()).find(|&step| matches!(rule.plan[step].1, Step::Site { .. }));
        if let Some(site) = site.filter(|&site| has_in_order(plan_side, rule.plan_marks(site))) {
            let filled = rule.substituted(site, next);
            pending.extend([(rule, site + 1, rest), (filled, site, later)]);
        }
    }
    None
}

/// A template also shows orders, marks, features and spacing, in which the stored parts may differ from its rule.
fn has_in_order<'a>(text: &str, mut marks: impl Iterator<Item = Cow<'a, str>>) -> bool {
    marks.try_fold(text, |rest, mark| Some(rest.split_once(&*mark)?.1)).is_some()
}

/// Names a step by its part and its position there, which substitution does not change.
type StepId = (usize, usize);

#[derive(Clone, Copy, PartialEq)]
enum Piece<'a> {
    Word(&'a str),
    Slot(&'a str),
    Site(StepId),
}

/// As much of a rule as a wording keeps.
#[derive(Clone)]
struct Outline<'a> {
    plan: Vec<(StepId, &'a Step)>,
    form: Vec<Piece<'a>>,
}

impl<'a> Outline<'a> {
    fn new(part: usize, rule: &'a Rule) -> Self {
        let label = |step: u16| rule.plan.get(usize::from(step)).and_then(Step::label).unwrap_or_default();
        let piece = |token: &'a Token| match token {
            Token::Word { text, .. } | Token::Open { label: text, .. } => Some(match text {
                Text::Literal(word) => Piece::Word(word),
                Text::Slot { step, .. } | Text::Label { step } => Piece::Slot(label(*step)),
            }),
            Token::Site(step) => Some(Piece::Site((part, usize::from(*step)))),
            _ => None,
        };
        let plan = rule.plan.iter().enumerate().map(|(position, step)| ((part, position), step)).collect();
        Self { plan, form: rule.form.iter().filter_map(piece).collect() }
    }

    /// This rule with `inner` in place of the site at step `site`.
    fn substituted(&self, site: usize, inner: &Self) -> Self {
        let mut rule = self.clone();
        rule.plan.splice(site..=site, inner.plan.iter().copied());
        if let Some(at) = self.form.iter().position(|&piece| piece == Piece::Site(self.plan[site].0)) {
            rule.form.splice(at..=at, inner.form.iter().copied());
        }
        rule
    }

    /// What the template must show of the first so many steps.
    fn plan_marks(&self, steps: usize) -> impl Iterator<Item = Cow<'a, str>> {
        let (mut depth, mut sites) = (0_usize, 0);
        self.plan[..steps].iter().map(move |(_, step)| {
            let label = step.label().unwrap_or("*");
            let bracket = if depth > 0 { ")" } else { "" };
            match step {
                Step::Enter { .. } => {
                    depth += 1;
                    format!("{label}(").into()
                }
                Step::Say { .. } => label.into(),
                Step::Site { .. } => {
                    (depth, sites) = (depth.saturating_sub(1), sites + 1);
                    format!("<{sites}>{bracket}").into()
                }
                Step::Leave => {
                    depth = depth.saturating_sub(1);
                    bracket.into()
                }
            }
        })
    }

    /// What the template must show of the logical form.
    fn form_marks(&self) -> impl Iterator<Item = Cow<'a, str>> {
        let sites = self.plan.iter().filter(|(_, step)| matches!(step, Step::Site { .. }));
        let numbers: HashMap<StepId, usize> = sites.map(|&(id, _)| id).zip(1..).collect();
        self.form.iter().map(move |&piece| match piece {
            Piece::Word(word) => word.into(),
            Piece::Slot(_) => "{".into(),
            Piece::Site(id) => format!("<{}>", numbers.get(&id).unwrap_or(&0)).into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codec::decode;

    /// A rule that enters `label`, with a site inside it and one after it, and writes the label between the two.
    fn part(label: &str) -> Rule {
        let site = || decode(&[2, 0, 0, 0, 0]).unwrap();
        let enter = Step::Enter { label: Some(label.into()), order: decode(&[0]).unwrap() };
        let word = Token::Word { text: Text::Literal(label.to_uppercase()), glued: false, attachment: None };
        Rule { plan: vec![enter, site(), site()], form: vec![Token::Site(1), word, Token::Site(2)] }
    }

    fn terms(template: &str) -> Option<Vec<Term>> {
        Some(Wording { template: template.into(), parts: vec![part("a"), part("b")] }.upgrade()?.terms)
    }

    #[test]
    fn the_template_tells_which_sites_are_filled() {
        let words = |first: &str, second: &str| {
            Some(vec![Term::Gap, Term::Word(first.into()), Term::Gap, Term::Word(second.into()), Term::Gap])
        };
        assert_eq!(terms("a(b(<1>), <2>), <3> -> <1> B <2> A <3>"), words("B", "A"));
        assert_eq!(terms("a(<1>), ^b(<2>), <3> -> <1> A <2> B <3>"), words("A", "B"));
        assert_eq!(terms("a(<1>), b(<2>), <3> -> <1> B <2> A <3>"), None);
    }
}
