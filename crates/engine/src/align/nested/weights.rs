//! Weighing the wordings of nested plans.
//!
//! A wording weighs its share of the uses of all wordings for the same label, so texts that are cut differently compete
//! fairly. In untidy examples most wordings have one use, and a count cannot tell a slip from good style. Their words can:
//! a wording loses weight for each pair of neighbouring words that no other example has.

use rustc_hash::FxHashSet;
use sentplan_rules::{BackOffStep, RuleFile, START, Segment, Wording, segments};
use unicode_segmentation::UnicodeSegmentation;

use super::consensus::Consensus;
use super::cues::stems;
use super::names::{NAME, correct_indefinite_articles};
use super::other_values::free_predicates;
use super::rules::{CONJUNCT, Flaw, MODIFIER, RELATIVE, SINGLE, is_after};
use super::statistics::Counter;
use super::verb_forms::RareForms;
use super::{inline, pronouns, prune, scopes};
use crate::corpus::Corpus;

/// What is taken off each wording's number of uses, so that two count for more than twice one.
const DISCOUNT: f64 = 0.5;
/// The factor for each pair of neighbouring words that no other example has.
const LONE_PAIR: f64 = 0.3;
/// The doubt that each such pair brings in untidy examples.
const SLIP: f64 = 0.1;
const SLIP_REASON: &str = "no other example has some of its words side by side";
/// The factor for each word that no other example has for the same label.
const LONE_WORD: f64 = 0.5;
/// A word that this many wordings have is part of the grammar, and claims nothing by itself.
const COMMON: f64 = 15.0;
/// The factor for each slot of a wording for several facts. It stands for the choices that such a wording skips.
const INLINED_SLOT: f64 = 0.03;
/// A whole example is the last resort.
const WHOLE_TEXT: f64 = 1e-6;
/// How many uses are reserved for what might follow a phrase but never did. Rare phrases then lead nowhere cheaply.
const UNSEEN_STEPS: f64 = 4.0;
/// A name can stand anywhere and a pronoun seldom, so the uses of a pronoun count this many times.
const PRONOUN: f64 = 24.0;
/// The same for a clause that leans on the one before, as "which is in Norway" does.
const LEANING: f64 = 10.0;
/// The factor for each word of a fact's wording in untidy examples. Fewer words claim less.
const WORD: f64 = 0.8;
/// The factor for a fact's wording that only one writer has, in untidy examples. Most slips are in those.
const ONE_WRITER: f64 = 0.01;
/// Words that stand for a value are a slip if it has less than this share of their uses, and other values the rest.
const OWN_VALUE: f64 = 0.12;

/// Gives a drafted wording the factor for [`weigh`], and the doubt of its flaw.
pub(crate) fn mark(wording: &mut Wording, flaw: Option<Flaw>) {
    wording.weight = 1.0;
    flaw.filter(|flaw| wording.examples.len() < flaw.outvoted_by()).into_iter().for_each(|flaw| blame(wording, flaw));
}

pub(super) fn blame(wording: &mut Wording, flaw: Flaw) {
    let (doubt, reason) = flaw.doubt();
    wording.weight *= flaw.factor();
    if Some(doubt) > wording.doubt {
        (wording.doubt, wording.reason) = (Some(doubt), Some(reason.to_owned()));
    }
}

/// Takes each wording's weight as a factor, or as a number of uses if it has no examples. `is_exempt` tells the rules that
/// have their weights already.
pub(crate) fn weigh(file: &mut RuleFile, corpus: &Corpus, is_untidy: bool, is_exempt: impl Fn(&str) -> bool) {
    file.rules.values_mut().for_each(prune::merge_twins);
    if !is_untidy {
        inline::doubt_unconditional(file);
    }
    let counts = Counts::new(file);
    let checks = is_untidy.then(|| (Consensus::new(file, corpus.locale.clone()), RareForms::new(file)));
    if is_untidy {
        prune::drop_lone_steps(file);
        prune::drop_rare_sentences(file);
    }
    for (rule, wordings) in
        file.rules.iter_mut().filter(|(rule, _)| ![NAME, SINGLE].contains(&rule.as_str()) && !is_exempt(rule))
    {
        // The wordings for siblings have their weights already.
        for wording in wordings.iter_mut().filter(|it| !(is_made_from_label(it) && is_inlined(it))) {
            // A wording that is made from its label has no writers to agree with.
            if let Some((consensus, rare_forms)) = checks.as_ref().filter(|_| !is_made_from_label(wording)) {
                wording.weight *= consensus.factor(rule, wording);
                let outvoted = consensus.is_outvoted(rule, wording).then_some(Flaw::Outvoted);
                let own_word = counts.has_own_word(rule, wording).then_some(Flaw::OwnWord);
                let agreeing = rare_forms.are_in(rule, wording).then_some(Flaw::Agreeing);
                let alone = is_one_writers(rule, wording) && counts.plain.contains(&scope(rule, wording));
                [outvoted, own_word, agreeing, alone.then_some(Flaw::OneWriter)]
                    .into_iter()
                    .flatten()
                    .for_each(|flaw| blame(wording, flaw));
            }
            counts.weigh(rule, wording, is_untidy);
        }
        wordings.sort_by(|first, second| second.weight.total_cmp(&first.weight));
    }
    if is_untidy && !has_relations(file) {
        pronouns::keep_after_subjects(file);
    }
    if is_untidy {
        scopes::keep_lists_in_relations(file);
    }
    if is_untidy && corpus.is_english() {
        scopes::set_off_relatives(file);
        for wordings in file.rules.iter_mut().filter(|(rule, _)| !is_exempt(rule)).map(|(_, wordings)| wordings) {
            wordings.iter_mut().for_each(|wording| correct_indefinite_articles(wording, &corpus.locale));
            let mut ids = FxHashSet::default();
            wordings.retain(|wording| ids.insert(wording.id()));
        }
    }
    free_predicates(file);
    prune::drop_dead_ends(file);
}

/// Whether a file was learned from untidy examples, as the reasons for its doubts show.
pub(crate) fn has_untidy_source(file: &RuleFile) -> bool {
    let reasons = [SLIP_REASON, Flaw::Outvoted.doubt().1, Flaw::OwnWord.doubt().1, Flaw::OneWriter.doubt().1];
    file.rules.values().flatten().flat_map(|wording| &wording.reason).any(|reason| reasons.contains(&&**reason))
}

fn has_relations(file: &RuleFile) -> bool {
    let is_relation = |it: &Wording| facts(it) == 1 && ["(a)", "(items)"].iter().any(|site| it.say.contains(site));
    file.rules.values().flatten().any(is_relation)
}

/// How many examples have each pair of terms, each term within a [scope], and any wording of a scope.
#[derive(Default)]
struct Counts {
    pairs: Counter<String>,
    terms: Counter<(String, String)>,
    scopes: Counter<String>,
    /// How many have each term anywhere.
    anywhere: Counter<String>,
    /// How many have each wording that stands for a value, whatever the value.
    worded: Counter<String>,
    /// The scopes that have a wording which is made from their label.
    plain: FxHashSet<String>,
}

impl Counts {
    fn new(file: &RuleFile) -> Self {
        let mut counts = Self::default();
        for (rule, wording) in file.rules.iter().flat_map(|(rule, wordings)| wordings.iter().map(move |it| (rule, it)))
        {
            let (terms, scope, uses) = (terms(wording), scope(rule, wording), wording.examples.len() as f64);
            terms.windows(2).for_each(|pair| counts.pairs.add_many(pair.join(" "), uses));
            terms.iter().for_each(|term| counts.anywhere.add_many(term.clone(), uses));
            terms.into_iter().for_each(|term| counts.terms.add_many((scope.clone(), term), uses));
            counts.worded.add_many(wording.say.clone(), if is_worded(wording) { uses } else { 0.0 });
            // The wording for one of several, or for a plural label, does not serve every value.
            let is_partial = |tests: &String| tests.contains(" is not sole") || tests.contains("','");
            let is_plain = is_made_from_label(wording) && !wording.when.iter().any(is_partial);
            counts.plain.extend(is_plain.then(|| scope.clone()));
            counts.scopes.add_many(scope, if is_inlined(wording) { 0.0 } else { uses });
        }
        counts
    }

    /// Whether a fact's wording has an uncommon word that neither its label nor any other example of that label has. A
    /// label's only example has nothing to disagree with.
    fn has_own_word(&self, rule: &str, wording: &Wording) -> bool {
        let scope = scope(rule, wording);
        let (stems, label) = (stems(&scope), scope.to_lowercase());
        let is_own = |word: String| {
            let is_in_label = stems.iter().any(|stem| word.starts_with(stem)) || label.contains(&word);
            !is_in_label && self.anywhere.get(&word) < COMMON && self.terms.get(&(scope.clone(), word)) == 1.0
        };
        let mut words = terms(wording).into_iter().filter(|term| term.starts_with(char::is_lowercase));
        let has_rival = self.scopes.get(&scope) > wording.examples.len() as f64;
        scope != rule && !wording.examples.is_empty() && has_rival && words.any(is_own)
    }

    fn weigh(&self, rule: &str, wording: &mut Wording, is_untidy: bool) {
        let (terms, scope, count) = (terms(wording), scope(rule, wording), wording.examples.len() as f64);
        let uses = if count == 0.0 { wording.weight } else { wording.weight * (count - DISCOUNT) };
        let is_word = |term: &String| !term.starts_with(char::is_uppercase);
        let is_lone = |pair: &&[String]| pair.iter().all(is_word) && self.pairs.get(&pair.join(" ")) == 1.0;
        let lone_pairs = terms.windows(2).filter(is_lone).count() as i32;
        let is_lone = |term: &&String| is_word(term) && self.terms.get(&(scope.clone(), (*term).clone())) == 1.0;
        let shared = LONE_PAIR.powi(lone_pairs) * LONE_WORD.powi(terms.iter().filter(is_lone).count() as i32);
        let slots = terms.iter().filter(|term| term.starts_with('{')).count().max(facts(wording));
        let share = match is_inlined(wording) || (rule == START && wording.plan.is_some()) {
            true => INLINED_SLOT.powi(slots as i32) * if rule == START { WHOLE_TEXT } else { 1.0 },
            false => 1.0 / (self.scopes.get(&scope) + if is_after(rule) { UNSEEN_STEPS } else { 0.5 }),
        };
        let is_misplaced =
            is_untidy && is_worded(wording) && count < OWN_VALUE * self.worded.get(&wording.say).min(25.0);
        let is_pronoun = wording.plan.is_none() && wording.when.as_ref().is_some_and(|it| it.contains(" is topic"));
        let is_fact = is_untidy && scope != rule;
        let words = terms.iter().filter(|term| is_fact && term.starts_with(char::is_lowercase)).count();
        let leaning = terms.iter().filter(|term| is_untidy && [CONJUNCT, RELATIVE, MODIFIER].contains(&term.as_str()));
        let weight = uses
            * LEANING.powi(leaning.count() as i32)
            * WORD.powi(words as i32)
            * if is_untidy && is_one_writers(rule, wording) { ONE_WRITER } else { 1.0 }
            * shared
            * share
            * if is_misplaced { Flaw::Foreign.factor() } else { 1.0 }
            * if is_pronoun { PRONOUN } else { 1.0 };
        wording.weight = format!("{:.1e}", weight.max(1e-30)).parse().unwrap_or(weight);
        let doubt = (100.0 - 100.0 * (1.0 - SLIP).powi(lone_pairs.min(5))).round() / 100.0;
        if is_untidy && Some(doubt) > wording.doubt {
            (wording.doubt, wording.reason) = (Some(doubt), Some(SLIP_REASON.into()));
        }
    }
}

/// What a wording shares its weight with: all wordings for its pattern's label, or else those of its rule.
pub(super) fn scope(rule: &str, wording: &Wording) -> String {
    let plan =
        wording.plan.as_deref().filter(|plan| plan.ends_with(')') && !plan.starts_with("_(") && facts(wording) == 1);
    let label = plan.and_then(|plan| plan.rsplit_once('(')).map(|(label, _)| format!("{label}()"));
    label.unwrap_or_else(|| rule.to_owned())
}

/// Whether a fact's wording has one example.
fn is_one_writers(rule: &str, wording: &Wording) -> bool {
    wording.examples.len() == 1 && scope(rule, wording) != rule && has_only_names(wording)
}

pub(super) fn is_made_from_label(wording: &Wording) -> bool {
    wording.back_off == Some(BackOffStep::MinimalRule)
}

/// Whether a wording has no sites but those for names, so that all its other words are its own.
pub(super) fn has_only_names(wording: &Wording) -> bool {
    wording.sites().all(|site| site == NAME)
}

/// Whether a wording is a phrase that says a value in other words.
pub(super) fn is_worded(wording: &Wording) -> bool {
    wording.plan.is_none()
        && !wording.says.is_empty()
        && wording.when.as_ref().is_some_and(|it| !it.contains(" is topic"))
}

/// Whether a wording has the words of facts that its pattern names below its top.
pub(super) fn is_inlined(wording: &Wording) -> bool {
    facts(wording) > usize::from(wording.plan.as_ref().is_some_and(|plan| plan.ends_with(')')))
}

/// How many labels a wording's pattern names.
pub(super) fn facts(wording: &Wording) -> usize {
    wording
        .plan
        .iter()
        .flat_map(|plan| plan.split(['"', '\'']).step_by(2))
        .map(|outside| outside.matches('(').count())
        .sum()
}

/// A wording's words in lower case, between marks for its two ends. A slot is its first name, and a site its rule.
pub(super) fn terms(wording: &Wording) -> Vec<String> {
    let of_segment = |segment: Segment| match segment {
        Segment::Words(words) => {
            words.split_word_bounds().filter(|it| !it.trim().is_empty()).map(str::to_lowercase).collect()
        }
        Segment::Site { rule, argument: Some(name), .. } if rule == NAME || rule == SINGLE => vec![slot(&name)],
        Segment::Slot(expression) => vec![slot(&expression)],
        Segment::Site { rule, .. } => vec![rule],
    };
    let inner = segments(&wording.say).unwrap_or_default().into_iter().flat_map(of_segment);
    ["^".to_owned()].into_iter().chain(inner).chain(["$".to_owned()]).collect()
}

fn slot(expression: &str) -> String {
    let name = expression.split('|').next().unwrap_or_default();
    format!("{{{}}}", name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '_'))
}
