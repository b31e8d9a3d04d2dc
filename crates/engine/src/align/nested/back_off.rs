//! The wordings that no example has, but that the examples' wordings imply. They let plans of new shapes be said.
//!
//! None but those of [`labels`] and [`siblings`] has words of its own. A full stop only ever follows something that was a whole clause.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use sentplan_rules::{BackOffStep, START, Wording};

use super::Habits;
use super::frames::{ITEMS, REST};
use super::names::NAME;
use super::reading::Reading;
use super::rules::{self, CLAUSE, MORE, PASSAGE, REFUSED, SENTENCES, SEQUEL, STATEMENT, site};
use super::{labels, siblings};
use crate::align::{Passage, Term, Token};

/// How many uses a back-off counts as, when it is weighed against the examples' wordings.
const USES: f64 = 0.3;
/// A fact with many columns may take this many sentences.
const MOST_SENTENCES: usize = 5;
/// With fewer later sentences than this for each first one, nothing shows how a second sentence should begin.
const SELDOM: f64 = 0.05;

pub(super) struct BackOffs {
    pub wordings: IndexMap<String, Vec<Wording>>,
    /// The rule, pattern and words of each wording so far that has no test.
    known: FxHashSet<(String, Option<String>, String)>,
}

/// Their weights are numbers of uses, which [`weigh`](super::weigh) turns into shares.
pub(super) fn wordings(
    habits: &Habits,
    readings: &[Reading],
    passages: &mut [Vec<Passage>],
    has_articles: bool,
) -> IndexMap<String, Vec<Wording>> {
    let is_wider = |passage: &mut Passage| passage.head.back_off.is_some();
    let wider: Vec<_> = passages.iter_mut().flat_map(|all| all.extract_if(.., is_wider)).collect();
    let mut all: Vec<&Passage> = passages.iter().flatten().collect();
    let mut next = 0;
    while let Some(passage) = all.get(next) {
        all.extend(&passage.children);
        next += 1;
    }
    // A subject's test of its length is meant to hold for its back-off too.
    let is_name = |it: &Passage| it.rule.ends_with(rules::SUBJECT) && it.head.says.is_empty();
    let plain = all.iter().filter(|it| (it.head.when.is_empty() || is_name(it)) && it.head.flaw.is_none());
    let known = plain.map(|it| (it.rule.to_string(), it.head.plan.clone(), spell(&it.tokens))).collect();
    let mut back_offs = BackOffs { wordings: IndexMap::new(), known };
    back_offs.add_sentences(habits, &all);
    back_offs.add_subjects(&all, has_articles);
    back_offs.add_sequels(habits, &all);
    back_offs.add_units(&all);
    back_offs.add_adjuncts(&all);
    back_offs.add_longer_clauses(&all);
    back_offs.add_for_like_values(&wider);
    back_offs.add_for_any_value(habits, &all);
    let mut plain = if habits.is_untidy { labels::wordings(readings, &all, habits) } else { Vec::new() };
    for (rule, wording) in siblings::wordings(readings, &all, &plain, habits) {
        back_offs.wordings.entry(rule).or_default().push(wording);
    }
    let single = labels::keep_to_single_values(&mut plain, readings, habits);
    back_offs.wordings.extend((!single.is_empty()).then(|| (rules::SINGLE.to_owned(), single)));
    back_offs.wordings.entry(CLAUSE.to_owned()).or_default().extend(plain);
    back_offs.wordings
}

pub(super) fn spell(tokens: &[Token]) -> String {
    tokens.iter().map(|token| format!("{}{}", token.space, token.term.spell())).collect()
}

impl BackOffs {
    pub fn add(
        &mut self,
        rule: &str,
        plan: Option<&str>,
        say: String,
        back_off: Option<BackOffStep>,
    ) -> Option<&mut Wording> {
        let plan = plan.map(str::to_owned);
        self.known.insert((rule.to_owned(), plan.clone(), say.clone())).then_some(())?;
        let (doubt, reason) = match back_off {
            Some(BackOffStep::SeparateSentence) => (0.05, "no example divides this into sentences in this way"),
            Some(_) => (0.1, "no example has this wording here, but one has it in a place like this"),
            None => (0.0, ""),
        };
        let reason = back_off.map(|_| reason.to_owned());
        let wordings = self.wordings.entry(rule.to_owned()).or_default();
        wordings.push(Wording { plan, say, weight: USES, doubt: Some(doubt), reason, back_off, ..Wording::default() });
        wordings.last_mut()
    }

    /// Any item can be a sentence of its own.
    fn add_sentences(&mut self, habits: &Habits, all: &[&Passage]) {
        let (stop, apart) = (spell(habits.stop.as_slice()), Some(BackOffStep::SeparateSentence));
        let opening = |rule, argument| spell(&[site("", rule, argument, habits.has_capitals)]);
        if all.iter().any(|it| &*it.rule == CLAUSE && it.head.plan.is_none()) {
            self.add(START, None, opening(PASSAGE, None) + &stop, None);
            self.add(PASSAGE, None, format!("{{{CLAUSE}}}"), None);
        }
        self.add(START, None, opening(SENTENCES, None) + &stop, None);
        self.add(MORE, Some("[]"), String::new(), None);
        self.add(MORE, Some(ITEMS), format!("{stop}{}{}", habits.space, opening(SENTENCES, Some(ITEMS))), apart);
        let pattern = habits.list(&["a".into(), format!("...{REST}")]);
        let acts: BTreeSet<_> = all.iter().map(|it| &*it.rule).filter(|rule| rules::is_act(rule)).collect();
        for rule in [CLAUSE, PASSAGE].into_iter().chain(acts) {
            self.add(SENTENCES, Some(&pattern), format!("{{{rule}(a)}}{{{MORE}({REST})}}"), apart);
        }
    }

    /// Any predicate makes a clause with the name of its subject.
    fn add_subjects(&mut self, all: &[&Passage], has_articles: bool) {
        let heads = all.iter().filter_map(|it| Some((it.head.plan.as_deref()?, it.children.last()?)));
        let subjects = heads.filter_map(|(plan, predicate)| {
            let name = plan.strip_prefix("_(").or(plan.strip_prefix('{'))?.split(',').next()?;
            (rules::predicate(name) == *predicate.rule).then_some((plan, name))
        });
        for (plan, name) in subjects.collect::<BTreeSet<_>>() {
            let (subject, predicate) = (rules::subject(name), rules::predicate(name));
            for rule in [CLAUSE, STATEMENT] {
                self.add(rule, Some(plan), format!("{{{subject}}} {{{predicate}}}"), Some(BackOffStep::Category));
            }
            self.add(
                &subject,
                None,
                if has_articles { format!("{{{NAME}({name})}}") } else { format!("{{{name}}}") },
                None,
            );
        }
    }

    /// A fact with many columns can be spread over several sentences.
    fn add_sequels(&mut self, habits: &Habits, all: &[&Passage]) {
        let wide = all
            .iter()
            .filter(|it| &*it.rule == CLAUSE && it.children.first().is_some_and(|first| first.head.is_phrase));
        let sequel = spell(habits.stop.as_slice()) + &spell(&[site(&habits.space, SEQUEL, None, habits.has_capitals)]);
        for plan in wide.map(|it| it.head.plan.as_deref()).collect::<BTreeSet<_>>() {
            let uses =
                |rule: &str| all.iter().filter(|it| &*it.rule == rule && it.head.plan.as_deref() == plan).count();
            let is_unheard_of = habits.is_untidy && (uses(SEQUEL) as f64) < SELDOM * uses(CLAUSE) as f64;
            let again = self.add(SEQUEL, plan, format!("{{{CLAUSE}}}"), Some(BackOffStep::Category));
            if let Some(again) = again.filter(|_| is_unheard_of) {
                let reason = "the examples hardly ever spread such a fact over several sentences";
                (again.doubt, again.reason) = (Some(REFUSED), Some(reason.into()));
            }
            for later in 1..MOST_SENTENCES {
                self.add(
                    PASSAGE,
                    plan,
                    format!("{{{CLAUSE}}}{}", sequel.repeat(later)),
                    Some(BackOffStep::SeparateSentence),
                );
            }
        }
    }

    /// What comes before a connective such as "but" can be several sentences, of which it then joins the last.
    fn add_longer_clauses(&mut self, all: &[&Passage]) {
        let relations = all.iter().filter(|it| &*it.rule == PASSAGE && it.head.flaw.is_none() && it.children.len() > 1);
        let mut counts: IndexMap<_, f64> = IndexMap::new();
        for relation in relations {
            let (Term::Site(first), rest) = (&relation.tokens[0].term, &relation.tokens[1..]) else { continue };
            let is_free =
                |child: &Passage| [CLAUSE, PASSAGE, SENTENCES].contains(&&*child.rule) || rules::is_act(&child.rule);
            if first.argument.is_some() && relation.children.iter().all(is_free) {
                *counts.entry((relation.head.plan.as_deref(), first.spell(SENTENCES) + &spell(rest))).or_default() +=
                    1.0;
            }
        }
        for ((plan, say), count) in counts {
            self.add(PASSAGE, plan, say, Some(BackOffStep::Category))
                .into_iter()
                .for_each(|it| it.weight *= 0.1 * count);
        }
    }
}
