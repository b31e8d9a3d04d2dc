//! Keeping the file short enough to read.
//!
//! One or two examples are little evidence for a condition: "fell sharply" was seen once, so nothing shows how sharp a fall
//! must be. Where the examples mostly repeat each other, such a wording is only kept if some row needs it.

use sentplan_rules::{
    Derivation, Grammar, Locale, Options, Output, Probability, RuleFile, Segment, Wording, fill_site, segments,
};
use sentplan_tree::Example;

use crate::analysis::FEW_ROWS;
use crate::corpus::Corpus;

/// A wording with at most this many examples is rare.
const RARE: usize = 2;
/// The examples mostly repeat each other if at most one in this many uses of a wording is its only use.
const REGULAR: usize = 6;
/// A row needs its rare wordings if its text would otherwise have this much more doubt.
const MORE_DOUBT: f64 = 0.05;
/// How many mixed rows are tried for each example.
const MIXES: usize = 4;
/// The most words of a synonym that says a value, as "The company maintained" does.
const SYNONYM_WORDS: usize = 3;
const NEVER: &str = "false";

/// Shortens a file of rows that has more wordings than there are examples. `choices` are the rules inside sentences.
pub(super) fn prune(corpus: &Corpus, file: &mut RuleFile, choices: &[String]) {
    let wordings = || file.rules.values().flatten();
    let uses: usize = wordings().map(|wording| wording.examples.len()).sum();
    let is_regular = REGULAR * wordings().filter(|wording| wording.examples.len() == 1).count() <= uses;
    if !is_regular || !(FEW_ROWS..wordings().count()).contains(&corpus.entries.len()) {
        return;
    }
    let Some(trial) = without_needless(corpus, file) else { return };
    for (wordings, tried) in file.rules.values_mut().zip(trial.rules.into_values()) {
        let kept: Vec<_> = tried.into_iter().filter(|wording| wording.when.as_deref() != Some(NEVER)).collect();
        if !kept.is_empty() {
            *wordings = kept;
        }
    }
    choices.iter().for_each(|choice| inline(file, choice, choices, &corpus.locale));
    file.drop_unreachable();
}

/// The file with [`NEVER`] as the condition of each rare wording that no example's row needs, nor any mixed row.
fn without_needless(corpus: &Corpus, file: &RuleFile) -> Option<RuleFile> {
    let options =
        Options { details: true, diagnose: false, max_doubt: Some(Probability::CERTAIN), ..Options::default() };
    let say = |grammar: &Grammar, example: &Example| {
        grammar.generate(&example.plan, &example.context, &options).ok()?.into_iter().next()
    };
    let mut trial = file.clone();
    // Synonyms stay. They serve when a word is banned, and a retyped text is read by them.
    let is_synonym = |wording: &Wording| {
        let longest = if wording.says.is_empty() { 1 } else { SYNONYM_WORDS };
        !wording.say.contains('{') && wording.say.split_whitespace().count() <= longest
    };
    let is_rare = |wording: &&mut Wording| (1..=RARE).contains(&wording.examples.len()) && !is_synonym(wording);
    trial.rules.values_mut().flatten().filter(is_rare).for_each(|wording| wording.when = Some(NEVER.into()));
    let (whole, mut pruned) = (Grammar::compile(file).ok()?, Grammar::compile(&trial).ok()?);
    for example in corpus.entries.iter().map(|entry| entry.example.clone()).chain(mixed_rows(corpus)) {
        let Some(best) = say(&whole, &example) else { continue };
        let is_exact = |output: &Output| output.text == example.text;
        let is_as_good = |it: Output| it.doubt <= best.doubt + MORE_DOUBT && is_exact(&it) >= is_exact(&best);
        if say(&pruned, &example).is_some_and(is_as_good) {
            continue;
        }
        let mut pending: Vec<&Derivation> = best.derivation.iter().collect();
        while let Some(step) = pending.pop() {
            trial.rules.get_mut(&step.name)?[step.index] = file.rules.get(&step.name)?[step.index].clone();
            pending.extend(&step.children);
        }
        pruned = Grammar::compile(&trial).ok()?;
    }
    Some(trial)
}

/// Rows that no example has: each takes one cell from another row.
fn mixed_rows(corpus: &Corpus) -> impl Iterator<Item = Example> {
    let rounds = (1..=MIXES).flat_map(|shift| corpus.entries.iter().enumerate().map(move |it| (shift, it)));
    rounds.filter_map(|(shift, (index, entry))| {
        let (mut row, other) = (entry.example.clone(), &corpus.entries[(index + shift) % corpus.entries.len()]);
        let at = (index + shift).checked_rem(row.plan.children.len())?;
        let cell = other.example.plan.children.iter().find(|it| it.key == row.plan.children[at].key)?;
        (row.plan.children[at], row.text) = (cell.clone(), None);
        Some(row)
    })
}

/// Writes a choice that has one wording left into the wordings that use it.
fn inline(file: &mut RuleFile, choice: &str, choices: &[String], locale: &Locale) {
    let Some([only]) = file.rules.get(choice).map(Vec::as_slice) else { return };
    let (only, site) = (only.clone(), Segment::Site { rule: choice.to_owned(), argument: None, filters: None });
    let wordings = file.rules.iter_mut().flat_map(|(rule, wordings)| wordings.iter_mut().map(move |it| (rule, it)));
    for (rule, user) in wordings.filter(|(_, it)| it.sites().filter(|rule| rule == choice).count() == 1) {
        let (Ok(mut parts), Ok(filler)) = (segments(&user.say), segments(&only.say)) else { continue };
        let is_attested = user.examples.iter().any(|id| only.examples.contains(id));
        let Some(at) = parts.iter().position(|part| *part == site).filter(|_| is_attested) else { continue };
        fill_site(&mut parts, at, filler, choices.contains(rule), locale);
        user.say = parts.iter().map(ToString::to_string).collect();
        user.take_in(&only);
        (user.weight, user.doubt) = (super::two_digits(user.weight), user.doubt.map(super::hundredths));
    }
}
