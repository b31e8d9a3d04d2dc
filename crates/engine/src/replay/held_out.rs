//! Measuring doubt: rules are learned from some examples, and say the plans of the others.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sentplan_rules::{Derivation, Grammar, Options, Probability, RuleFile};
use unicode_segmentation::UnicodeSegmentation;

use super::{contradiction, unfitness};
use crate::align::Term;
use crate::analysis::Analysis;
use crate::conditions::Feature;
use crate::corpus::Entry;
use crate::draft::{Calibration, SUPPORTS, draft, key, support};

const FOLDS: usize = 4;
/// With fewer examples than this, those that are left would teach too little to tell anything.
const LEAST_EXAMPLES: usize = 16;
/// Up to this many examples, each fold is held out in turn. Beyond, one is.
const FEW_EXAMPLES: usize = 400;
/// At most this many examples are learned from or held out.
const MOST_EXAMPLES: usize = 800;
/// Each rate of errors starts as if this many uses had been right.
const PRIOR_USES: f64 = 5.0;

/// How rules that were learned from some examples did on the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HeldOut {
    /// How many examples were held out.
    pub count: usize,
    /// How many got a text that neither contradicts theirs, nor has a word that all examples together rule out there.
    pub right: usize,
    /// How many got no text by default. All others got a wrong one.
    pub refused: usize,
    /// How many got their very text, at any doubt.
    pub exact: usize,
}

/// What became of one held-out example.
#[derive(Default)]
struct Trial {
    is_said: bool,
    doubt: f64,
    is_right: bool,
    is_exact: bool,
    /// For each wording with words that was used, its support and whether it was wrong.
    uses: Vec<(usize, bool)>,
    /// For each of those, its words and whether the example's text lacks one.
    words: Vec<(String, bool)>,
}

/// `analyse` learns from the entries that it is given.
pub(crate) fn hold_out(whole: &Analysis, analyse: impl Fn(&[&Entry]) -> Analysis + Sync) -> (HeldOut, Calibration) {
    let entries = &whole.corpus.entries;
    let entries: Vec<_> = entries.iter().step_by(entries.len().div_ceil(MOST_EXAMPLES).max(1)).collect();
    let folds = match entries.len() {
        ..LEAST_EXAMPLES => 0,
        LEAST_EXAMPLES..=FEW_EXAMPLES if !whole.alignment.is_nested => FOLDS,
        _ => 1,
    };
    let is_unfit = unfitness(whole).is_some();
    let run = |fold: usize| {
        let part = |is_held: bool| {
            (0..entries.len()).filter(|it| (it % FOLDS == fold) == is_held).map(|it| entries[it]).collect::<Vec<_>>()
        };
        let analysis = analyse(&part(false));
        let mut drafted = draft(&analysis, &analysis.derivations, &Calibration { is_unfit, ..Calibration::default() });
        drafted.add_back_off(&analysis);
        let file = drafted.file;
        let grammar = Grammar::compile(&file).ok();
        let trial = |entry: &&Entry| {
            let at = |max_doubt| {
                grammar
                    .as_ref()
                    .and_then(|grammar| try_out(whole, &file, grammar, entry, max_doubt))
                    .unwrap_or_default()
            };
            // Wordings are measured at any doubt, but the user is told what would be printed.
            let trial = at(Some(Probability::CERTAIN));
            let printed = (trial.doubt > Options::default().doubt_limit()).then(|| at(None));
            let &Trial { is_said, is_right, .. } = printed.as_ref().unwrap_or(&trial);
            Trial { is_said, is_right, ..trial }
        };
        part(true).par_iter().map(trial).collect::<Vec<_>>()
    };
    let trials: Vec<Trial> = (0..folds).into_par_iter().flat_map(run).collect();
    let count = |holds: fn(&Trial) -> bool| trials.iter().filter(|trial| holds(trial)).count();
    let (right, refused, exact) = (count(|it| it.is_right), count(|it| !it.is_said), count(|it| it.is_exact));
    let held_out = HeldOut { count: trials.len(), right, refused, exact };
    let mut error_rates = [0.0; SUPPORTS];
    for (class, rate) in error_rates.iter_mut().enumerate() {
        let uses = trials.iter().flat_map(|trial| &trial.uses).filter(|(support, _)| *support == class);
        *rate = uses.clone().filter(|(_, is_wrong)| *is_wrong).count() as f64 / (uses.count() as f64 + PRIOR_USES);
    }
    // More examples never make a wording worse, so a rate above the one before it is chance.
    for class in 1..SUPPORTS {
        error_rates[class] = error_rates[class].min(error_rates[class - 1]);
    }
    let mut misses: FxHashMap<String, (usize, usize)> = FxHashMap::default();
    for (words, is_missed) in trials.iter().flat_map(|trial| &trial.words) {
        let (uses, missed) = misses.entry(words.clone()).or_default();
        (*uses, *missed) = (*uses + 1, *missed + usize::from(*is_missed));
    }
    let regularity = held_out.exact as f64 / held_out.count.max(1) as f64;
    (held_out, Calibration { regularity, is_unfit, misses, error_rates })
}

fn try_out(
    whole: &Analysis,
    file: &RuleFile,
    grammar: &Grammar,
    entry: &Entry,
    max_doubt: Option<Probability>,
) -> Option<Trial> {
    let options = Options { details: true, diagnose: false, max_doubt, ..Options::default() };
    let output = grammar.generate(&entry.example.plan, &entry.example.context, &options).ok()?.into_iter().next()?;
    let said = Trial { is_said: true, doubt: output.doubt, ..Trial::default() };
    let Some(text) = output.text else {
        let is_exact = output.logical_form == entry.example.logical_form;
        return Some(Trial { is_right: true, is_exact, ..said });
    };
    // With hindsight: all examples together know the conditions of words better than the part that was learned from.
    let is_ruled_out = |word: &str| {
        let feature = Feature::of(Term::Word(word.into()));
        let mut known = entry
            .rows
            .iter()
            .filter_map(|row| Some((row.index, whole.tables[row.table].lexicon.get(&feature)?)))
            .peekable();
        known.peek().is_some() && known.all(|(row, it)| !it.condition.rows.contains(row) && !it.rows.contains(row))
    };
    let mut trial = Trial { is_exact: text.split_whitespace().eq(entry.text().split_whitespace()), ..said };
    let pieces = entry.text().split(|letter: char| !letter.is_alphanumeric());
    let reference: FxHashSet<_> = entry.text().unicode_words().chain(pieces).map(str::to_lowercase).collect();
    let mut pending: Vec<&Derivation> = output.derivation.iter().collect();
    while let Some(step) = pending.pop() {
        pending.extend(&step.children);
        let wording = &file.rules.get(&step.name)?[step.index];
        let outside = wording.say.split(['{', '}']).step_by(2);
        let own = key(outside.clone());
        let mut words = outside.flat_map(UnicodeSegmentation::unicode_words).peekable();
        if words.peek().is_some() && !wording.examples.is_empty() {
            trial.uses.push((support(wording.examples.len()), words.any(is_ruled_out)));
            let is_missed = own.split(' ').any(|word| !reference.contains(word));
            trial.words.push((own, is_missed));
        }
    }
    trial.is_right = contradiction(entry.text(), &text).is_none() && trial.uses.iter().all(|(_, is_wrong)| !is_wrong);
    Some(trial)
}
