//! Verbs that only stand in for a far commoner one, as "are" does for "is".
//!
//! Writers who have both "is a club in" and "are a club in" make the verb agree with their subject, and untidy examples do
//! not tell which subjects take the rare form. A mere synonym, as "comes" is in "comes from", goes with one word alone.

use rustc_hash::{FxHashMap, FxHashSet};
use sentplan_rules::{RuleFile, Wording};

use super::rules::{ASIDE, MODIFIER, is_predicate};
use super::statistics::Counter;

/// A verb that has this many times the uses of its rival is the usual form.
const RARER: f64 = 5.0;

pub(super) struct RareForms(FxHashSet<String>);

impl RareForms {
    pub fn new(file: &RuleFile) -> Self {
        let (mut uses, mut rivals) = (Counter::default(), FxHashMap::<_, Vec<&str>>::default());
        for (rule, wordings) in file.rules.iter().filter(|(rule, _)| is_predicate(rule)) {
            for (wording, (verb, rest)) in wordings.iter().filter_map(|it| Some((it, it.say.split_once(' ')?))) {
                uses.add_many(verb, wording.examples.len() as f64);
                rivals.entry((rule, &wording.plan, rest)).or_default().push(verb);
            }
        }
        let mut next_words: FxHashMap<&str, FxHashSet<_>> = FxHashMap::default();
        for ((.., rest), verbs) in &rivals {
            for verb in
                verbs.iter().filter(|verb| verbs.iter().any(|it| uses.get(it) >= RARER * uses.get(*verb).max(1.0)))
            {
                next_words.entry(verb).or_default().insert(rest.split(' ').next());
            }
        }
        Self(next_words.into_iter().filter(|(_, next)| next.len() > 1).map(|(verb, _)| verb.to_owned()).collect())
    }

    /// Whether a wording has one right after its subject: at the start of a predicate, or after a modifier's first value.
    pub fn are_in(&self, rule: &str, wording: &Wording) -> bool {
        let predicate = match rule {
            MODIFIER | ASIDE => wording.say.split_once("} ").map(|(_, rest)| rest),
            _ => is_predicate(rule).then_some(&*wording.say),
        };
        predicate.and_then(|it| it.split(' ').next()).is_some_and(|verb| self.0.contains(verb))
    }
}
