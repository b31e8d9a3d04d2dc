//! Writing the rule file: each wording gets its condition, its weight and its doubt, and each column its form.

mod agreement;
mod coverage;
mod doubt;
mod forms;
mod guards;
mod inflections;
mod joins;
mod names;
mod prune;
mod surroundings;
mod weights;
mod wording;

use indexmap::IndexMap;
use rayon::prelude::*;
use sentplan_rules::source::{all_of, clauses, strongest};
use sentplan_rules::{Omit, RuleFile, START, Wording};
use sentplan_tree::Dialect;

pub(crate) use self::doubt::{Calibration, SUPPORTS, key, support};
use self::doubt::{Doubt, Doubter};
use self::guards::{Guards, passing_over};
use self::names::{Part, Unnamed};
use self::wording::Draft;
use crate::align::{Site, Term, attachments, loose, nested};
use crate::analysis::Analysis;
use crate::choices::{Derivations, Location, OPENING};
use crate::conditions::Test;
use crate::corpus::RowSet;

/// A doubt from here on is given its reason.
const NOTABLE: f64 = 0.05;
/// An optional remark with this much doubt is left out of the file.
const HOPELESS: f64 = 0.6;
/// The doubt of a wording for a row beyond its bounds. It is refused by default.
const OUT_OF_BOUNDS: f64 = 0.55;

/// A wording needs this many examples to be the usual one.
const USUAL: usize = 5;

/// A rule file, with what drafting it found out.
#[derive(Debug)]
pub(crate) struct Drafted {
    pub file: RuleFile,
    /// For each table and column, the rows whose texts say it.
    pub said: Vec<Vec<RowSet>>,
    /// Entries, each with the figures and names of one wording that nothing explains.
    pub unexplained: Vec<(usize, Vec<String>)>,
    /// The rules with wordings among which nothing decides, and those wordings.
    pub free_choices: Vec<(String, Vec<String>)>,
    /// The names of the rules that were made by cutting wordings.
    pub choices: Vec<String>,
}

pub(crate) fn draft(analysis: &Analysis, all: &Derivations, calibration: &Calibration) -> Drafted {
    let corpus = &analysis.corpus;
    let mut drafts = wording::drafts(analysis, all);
    let said = coverage::find_says(analysis, all, &mut drafts);
    let mut file =
        RuleFile { language: corpus.language.clone(), entities: corpus.entities.clone(), ..RuleFile::default() };
    for column in corpus.column_ids() {
        file.columns.insert(corpus.name(column).to_owned(), coverage::declare(analysis, &said, &drafts, column));
    }
    file.columns.extend(analysis.slots.computed.clone());
    if corpus.dialect == Dialect::Dependency {
        file.attachments = attachments(corpus.entries.iter().filter_map(|entry| entry.example.logical_form.as_ref()));
    }

    // Ties go to the earlier wording, and a reader wants the usual one first.
    drafts.sort_by(|first, second| second.weight.total_cmp(&first.weight));
    let mut heavier: IndexMap<Location, RowSet> = IndexMap::new();
    let overridden = drafts.iter().map(|draft| {
        let known = heavier.entry(draft.wording.location).or_insert_with(|| draft.rows.without(&draft.rows));
        let before = known.clone();
        known.add(&draft.rows.and(&draft.condition.rows).and(&decided(draft)));
        before
    });
    let overridden: Vec<_> = overridden.collect();
    let doubter = Doubter::new(analysis, calibration, agreement::Unexplained::new(analysis, all, &drafts));
    let doubts: Vec<Doubt> =
        drafts.par_iter().zip(&overridden).map(|(draft, rows)| doubter.doubt(all, draft, rows)).collect();

    let mut rules: IndexMap<String, Vec<Unnamed>> = IndexMap::new();
    let (mut unexplained, guards) = (Vec::new(), Guards::new(analysis));
    let is_blank = |draft: &&Draft| draft.wording.symbols.is_empty() && draft.condition.tests.is_empty();
    let optional: Vec<Location> = drafts.iter().filter(is_blank).map(|draft| draft.wording.location).collect();
    let mut free: IndexMap<(Location, Vec<&str>), Vec<String>> = IndexMap::new();
    for (draft, doubt) in drafts.iter().zip(doubts) {
        let location = draft.wording.location;
        let words = || {
            draft
                .wording
                .symbols
                .iter()
                .map(|&it| format!("{}{}", all.space(it), shown(all.term(it))))
                .collect::<String>()
                .trim()
                .to_owned()
        };
        if !doubt.unexplained.is_empty() {
            let entries = draft.rows.iter().map(|row| corpus.tables[location.table].rows[row].entry);
            unexplained.extend(entries.map(|entry| (entry, doubt.unexplained.clone())));
        }
        if doubt.is_unpredicted && draft.rows.len() > 2 && all.is_choice(location.rule) {
            let tests = draft.condition.tests.iter().filter(|test| test.is_meaning()).map(|test| &*test.text);
            free.entry((location, tests.collect())).or_default().push(words());
        }
        let is_remark =
            draft.says.is_empty() && draft.wording.pieces.iter().all(|&piece| all.copied(piece).next().is_none());
        if !(doubt.chance >= HOPELESS && is_remark && optional.contains(&location)) {
            let written = unnamed(analysis, all, &file, draft, guards.tests(all, draft), doubt);
            rules.entry(all.name(location.rule).to_owned()).or_default().extend(bounded(written, &draft.bounds));
        }
    }
    rules
        .values_mut()
        .for_each(|rule| rule.sort_by(|first, second| second.wording.weight.total_cmp(&first.wording.weight)));
    let mut rivals: IndexMap<Location, Vec<&Draft>> = IndexMap::new();
    drafts
        .iter()
        .filter(|_| !analysis.alignment.is_nested)
        .for_each(|it| rivals.entry(it.wording.location).or_default().push(it));
    for (location, rivals) in rivals {
        let empty = passing_over(corpus, all, &rivals).map(|wording| Unnamed { parts: Vec::new(), wording });
        rules.entry(all.name(location.rule).to_owned()).or_default().extend(empty);
    }
    let extra = || analysis.alignment.wordings.iter().chain(&analysis.slots.rules);
    let names;
    (file.rules, names) = names::finish(rules, |name| extra().any(|(known, _)| known == name));
    for (name, wordings) in extra() {
        file.rules.entry(name.clone()).or_default().extend(wordings.iter().cloned());
    }
    file.rules.entry(START.to_owned()).or_default();
    if analysis.alignment.is_nested {
        for (value, fields) in &analysis.alignment.entities {
            file.entities.entry(value.clone()).or_default().extend(fields.iter().cloned());
        }
        nested::weigh(&mut file, corpus, analysis.alignment.is_untidy, |rule| analysis.slots.rules.contains_key(rule));
        if all.is_sampled() {
            joins::write(corpus, all, &mut file);
        }
    }
    let choices: Vec<String> = names.values().cloned().collect();
    unexplained.sort_by_key(|(entry, ..)| *entry);
    let free = free.into_iter().filter(|(_, wordings)| wordings.len() > 1);
    let free = free.filter_map(|((it, _), wordings)| Some((names.get(all.name(it.rule))?.clone(), wordings)));
    let free_choices = free.filter(|(name, _)| file.rules.contains_key(name)).collect();
    Drafted { file, said, unexplained, free_choices, choices }
}

/// A wording with bounds is written twice: for the rows within them, and with much doubt for all others.
fn bounded(mut within: Unnamed, bounds: &[Test]) -> impl Iterator<Item = Unnamed> {
    let beyond = all_of(bounds.iter().map(|test| &test.text)).map(|bounds| {
        let mut beyond = within.clone();
        let wording = &mut beyond.wording;
        if wording.doubt < Some(OUT_OF_BOUNDS) {
            wording.doubt = Some(OUT_OF_BOUNDS);
            wording.reason = Some(format!("some of its words were only seen with {bounds}, and so few examples cannot show whether they need that; add examples"));
        }
        wording.weight = two_digits(wording.weight * 0.01);
        let tests = clauses(within.wording.when.as_deref()).into_iter().chain(clauses(Some(&bounds)));
        within.wording.when = all_of(strongest(tests));
        beyond
    });
    let beyond = beyond.filter(|it| it.wording.when != within.wording.when);
    std::iter::once(within).chain(beyond)
}

impl Drafted {
    /// Lets a row of loose facts be said in several opening sentences.
    pub fn add_back_off(&mut self, analysis: &Analysis) {
        if analysis.has_loose_facts {
            loose::add_back_off(&mut self.file, OPENING);
        }
    }

    /// Drops the rare wordings that no row needs.
    pub fn shorten(&mut self, analysis: &Analysis) {
        // Where words agree, a rare wording may be the only one for its gender.
        let agrees = analysis.tables.iter().any(|table| table.lexicon.has_agreement());
        if !analysis.alignment.is_nested && analysis.corpus.dialect != Dialect::OpenCcg && !agrees {
            prune::prune(&analysis.corpus, &mut self.file, &self.choices);
            self.free_choices.retain(|(name, _)| self.file.rules.contains_key(name));
        }
    }
}

fn two_digits(weight: f64) -> f64 {
    format!("{:.1e}", weight.max(1e-6)).parse().unwrap_or(weight)
}

fn hundredths(doubt: f64) -> f64 {
    (doubt * 100.0).round().min(99.0) / 100.0
}

/// The rows of a wording that its condition accounts for. A wording that is merely the commonest overrides nothing.
fn decided(draft: &Draft) -> RowSet {
    let applicable = draft.applicable();
    if 5 * draft.rows.shared(&applicable) >= 4 * applicable.len() {
        applicable
    } else {
        applicable.without(&applicable)
    }
}

fn shown(term: &Term) -> String {
    if let Term::Site(_) = term { "…".into() } else { term.spell() }
}

fn unnamed(
    analysis: &Analysis,
    all: &Derivations,
    file: &RuleFile,
    draft: &Draft,
    tests: Vec<String>,
    doubt: Doubt,
) -> Unnamed {
    let (corpus, head) = (&analysis.corpus, all.head(draft.wording.location));
    let mut parts = Vec::new();
    for &symbol in &draft.wording.symbols {
        parts.extend(Some(all.space(symbol)).filter(|space| !space.is_empty()).map(|space| Part::Space(space.into())));
        parts.push(match all.term(symbol) {
            Term::Site(site) => Part::Site(Site::clone(site)),
            term => Part::Spelled(term.spell()),
        });
    }
    let tests = Vec::from_iter(head.when.iter().cloned().chain(tests.into_iter().filter(|it| !head.when.contains(it))));
    let says = draft.says.iter().map(|&column| corpus.name(column));
    let rows = &corpus.tables[draft.wording.location.table].rows;
    let is_owed = |name: &&str| match file.columns.get(*name).map(|column| &column.omit) {
        Some(Omit::When(test)) => {
            corpus.formula(test).is_none_or(|test| draft.rows.iter().any(|row| !test.holds(&rows[row], &corpus.locale)))
        }
        omit => omit == Some(&Omit::Never),
    };
    let says = says.filter(is_owed);
    let mut examples: Vec<_> = draft.rows.iter().map(|row| corpus.entries[rows[row].entry].id.0).collect();
    examples.dedup();
    let mut wording = Wording {
        plan: head.plan.clone(),
        is_form: head.is_form,
        when: (!tests.is_empty()).then(|| tests.join(" and ")),
        says: head.says.iter().cloned().chain(says.map(str::to_owned)).collect(),
        weight: two_digits(draft.weight * (1.0 - doubt.chance)),
        doubt: Some(hundredths(doubt.chance)),
        reason: doubt.reason.filter(|_| doubt.chance >= NOTABLE),
        examples: if head.back_off.is_some() { Vec::new() } else { examples },
        back_off: head.back_off,
        ..Wording::default()
    };
    if analysis.alignment.is_nested {
        // The words that most examples of a fact have are that fact's own, whatever else they go with.
        let is_usual = draft.rows.len() >= USUAL && 2 * draft.rows.len() > rows.len();
        nested::mark(&mut wording, head.flaw.filter(|&flaw| !is_usual || flaw != nested::Flaw::Foreign));
    }
    Unnamed { parts, wording }
}
