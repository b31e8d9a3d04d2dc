//! How near a fact's wording is to what other writers said for the same label.
//!
//! Where most wordings have one or two uses, their counts are chance. Their words are not: if most writers have "leader",
//! then "the leader of Elm is Ann" is safer than "Elm is lead by Ann", though two writers made that slip.

use rustc_hash::{FxHashMap, FxHashSet};
use sentplan_rules::{Locale, RuleFile, Wording};

use super::sorts::SORT;
use super::statistics::Counter;
use super::weights::{facts, has_only_names, is_worded, scope, terms};

/// What is added to every likeness, so that a wording with no shared word can still be used.
const LEAST_LIKENESS: f64 = 0.1;
/// The power of a wording's likeness in its weight.
const SHARPNESS: f64 = 3.0;
/// Words that this share of all labels have, such as "is", show no agreement. It takes at least five labels.
const GENERIC: f64 = 0.15;
/// This many writers of one wording outvote a single writer of another.
const SEVERAL: usize = 3;
/// A word is expected if this share of a label's uses have it, and at least four.
const NEARLY_ALL: f64 = 0.6;

pub(super) struct Consensus {
    /// By label, and by label and sort.
    uses: FxHashMap<String, Uses>,
    locale: Locale,
}

#[derive(Default)]
struct Uses {
    all: f64,
    /// How many have each word, and each pair of neighbouring terms.
    features: Counter<String>,
    /// The greatest likeness of any.
    best: f64,
    /// The most examples that any one wording has.
    most: usize,
}

impl Consensus {
    pub fn new(file: &RuleFile, locale: Locale) -> Self {
        let wordings = file.rules.iter().flat_map(|(rule, wordings)| wordings.iter().map(move |it| (rule, it)));
        let wordings = wordings.flat_map(|(rule, it)| groups(rule, it).into_iter().map(move |group| (group, it)));
        let mut all: FxHashMap<String, Uses> = FxHashMap::default();
        for (group, wording) in wordings.clone() {
            let (uses, count) = (all.entry(group).or_default(), wording.examples.len() as f64);
            (uses.all, uses.most) = (uses.all + count, uses.most.max(wording.examples.len()));
            features(wording).into_iter().for_each(|feature| uses.features.add_many(feature, count));
        }
        let labels = || all.iter().filter(|(group, _)| group.ends_with(')'));
        let spread: Counter<_> = labels().flat_map(|(_, uses)| uses.features.0.keys().cloned()).collect();
        let most = (GENERIC * labels().count() as f64).max(5.0);
        for uses in all.values_mut() {
            uses.features.0.retain(|feature, _| spread.get(feature) <= most);
        }
        for (group, wording) in wordings {
            let uses = all.entry(group).or_default();
            uses.best = uses.best.max(uses.likeness(wording));
        }
        Self { uses: all, locale }
    }

    /// 1 for the wording that is most like the others of its label and sort, and less for the rest.
    pub fn factor(&self, rule: &str, wording: &Wording) -> f64 {
        let all: Vec<_> = groups(rule, wording).iter().filter_map(|group| self.uses.get(group)).collect();
        let power = SHARPNESS / all.len() as f64;
        all.iter().map(|uses| (uses.likeness(wording) / uses.best).min(1.0).powf(power)).product()
    }

    /// Whether one writer has this wording where several agree on another, or it lacks the words that nearly all have. A
    /// phrase for a value is only outvoted for the number of a word.
    pub fn is_outvoted(&self, rule: &str, wording: &Wording) -> bool {
        let all: Vec<_> = groups(rule, wording).iter().filter_map(|group| self.uses.get(group)).collect();
        let Some((label, sort)) = all.first().zip(all.last()) else { return false };
        if is_worded(wording) {
            return features(wording).iter().any(|pair| label.prefers_singular(pair, &self.locale));
        }
        let usual = label.features.0.iter().filter(|&(_, &uses)| uses >= (NEARLY_ALL * label.all).max(4.0));
        let usual: FxHashSet<_> = usual.map(|(feature, _)| feature.clone()).filter(|it| !it.contains(' ')).collect();
        (wording.examples.len() == 1 && sort.most >= SEVERAL)
            || (!usual.is_empty() && usual.is_disjoint(&features(wording)))
    }
}

impl Uses {
    /// Whether a pair of words begins with a plural, where many writers have the singular: "dogs friendly" for "dog friendly".
    fn prefers_singular(&self, pair: &str, locale: &Locale) -> bool {
        let Some((first, second)) = pair.split_once(' ').filter(|(_, it)| it.starts_with(char::is_alphabetic)) else {
            return false;
        };
        let singular = locale.in_number(first, false).filter(|singular| singular != first);
        singular.is_some_and(|it| {
            2.0 * self.features.get(&format!("{it} {second}")) >= self.features.get(pair).max(SEVERAL as f64)
        })
    }

    /// Dice's coefficient between a wording's features and those of the average use.
    fn likeness(&self, wording: &Wording) -> f64 {
        let own = features(wording);
        let shared: f64 = own.iter().map(|feature| self.features.get(feature)).sum();
        LEAST_LIKENESS + 2.0 * shared / (own.len() as f64 * self.all + self.features.total()).max(1.0)
    }
}

/// The label of a fact's wording, and then that with its sort if it is kept to one. For a phrase that says a value in other
/// words, the test of that value.
fn groups(rule: &str, wording: &Wording) -> Vec<String> {
    let label = scope(rule, wording);
    if let Some(value) = wording.when.as_ref().filter(|_| is_worded(wording)) {
        return vec![value.clone()];
    } else if label == rule || facts(wording) != 1 || !has_only_names(wording) {
        return Vec::new();
    }
    let sort = wording.when.as_ref().and_then(|tests| tests.split_once(&format!(".{SORT} == ")));
    let sorted = sort.map(|(_, sort)| format!("{label} {sort}"));
    [label].into_iter().chain(sorted).collect()
}

fn features(wording: &Wording) -> FxHashSet<String> {
    let terms = terms(wording);
    let inner = &terms[1..terms.len() - 1];
    let words = inner.iter().filter(|term| !term.starts_with('{')).cloned();
    words.chain(inner.windows(2).map(|pair| pair.join(" "))).collect()
}
