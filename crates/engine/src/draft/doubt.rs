//! How likely each wording is to be wrong, from how often it would have been in the examples.

use rustc_hash::FxHashMap;
use sentplan_rules::Value;
use unicode_segmentation::UnicodeSegmentation;

use super::agreement::Unexplained;
use super::wording::Draft;
use crate::align::Term;
use crate::analysis::Analysis;
use crate::choices::Derivations;
use crate::corpus::RowSet;

/// Wordings are grouped by whether they have 1, 2, 3 to 4, 5 to 8, or more examples.
pub(crate) const SUPPORTS: usize = 5;
/// A capitalised word in fewer examples than this may be a name that belongs to their rows.
const RARE_NAME: usize = 5;
/// English words that tell something of a person, as a name does.
const PERSONAL: [&str; 5] = ["he", "she", "his", "her", "him"];
/// A test with less log odds than this may have been fitted to a figure's few examples.
const FIRM: f64 = 5.0;
/// This share of held-out texts come out word for word even where writers vary freely.
const BY_CHANCE: f64 = 0.05;
/// A choice that nothing predicts is more often among synonyms than not, so it alone never has a text refused.
const MOST_UNPREDICTED: f64 = 0.2;

pub(crate) fn support(examples: usize) -> usize {
    (examples.next_power_of_two().trailing_zeros() as usize).min(SUPPORTS - 1)
}

/// Names a wording by its words, which is all that rules from different examples have in common.
pub(crate) fn key<'a>(words: impl Iterator<Item = &'a str>) -> String {
    words.flat_map(UnicodeSegmentation::unicode_words).map(str::to_lowercase).collect::<Vec<_>>().join(" ")
}

/// What held-out examples have shown.
#[derive(Clone, Debug, Default)]
pub(crate) struct Calibration {
    /// The share of held-out texts that came out word for word.
    pub regularity: f64,
    /// Whether the texts say much that no column holds.
    pub is_unfit: bool,
    /// By [`key`]: how often a wording was used for held-out rows, and how often their texts lacked one of its words.
    pub misses: FxHashMap<String, (usize, usize)>,
    /// By support: the rate at which such wordings were wrong for held-out rows.
    pub error_rates: [f64; SUPPORTS],
}

impl Calibration {
    /// The doubt of a word that is absent at this rate where its wording applies. Among texts that vary freely it is a
    /// synonym. Among texts that follow from their rows it may tell of a missing column, and in an unfit sheet it does.
    fn unpredicted(&self, rate: f64) -> f64 {
        if self.is_unfit {
            rate
        } else {
            (rate * (3.0 * (self.regularity - BY_CHANCE)).clamp(0.0, 1.0)).min(MOST_UNPREDICTED)
        }
    }
}

/// A wording's doubt.
#[derive(Debug, Default)]
pub(super) struct Doubt {
    pub chance: f64,
    pub reason: Option<String>,
    /// The figures and names among its words that nothing explains.
    pub unexplained: Vec<String>,
    /// Whether some of its words are often absent where it applies.
    pub is_unpredicted: bool,
}

pub(super) struct Doubter<'a> {
    analysis: &'a Analysis,
    calibration: &'a Calibration,
    /// By entry and in lower case, the texts that have each word.
    words: FxHashMap<String, RowSet>,
    has_capitalised_nouns: bool,
    agreement: Unexplained,
}

impl<'a> Doubter<'a> {
    pub fn new(analysis: &'a Analysis, calibration: &'a Calibration, agreement: Unexplained) -> Self {
        let entries = &analysis.corpus.entries;
        let mut words: FxHashMap<String, RowSet> = FxHashMap::default();
        for (index, (entry, tokens)) in entries.iter().zip(&analysis.slots.tokens).enumerate() {
            for word in entry.text().unicode_words().chain(tokens.iter().filter_map(|token| token.word())) {
                words.entry(word.to_lowercase()).or_insert_with(|| RowSet::empty(entries.len())).insert(index);
            }
        }

        Self {
            analysis,
            calibration,
            words,
            agreement,
            has_capitalised_nouns: analysis.corpus.speaks("de") || analysis.corpus.speaks("lb"),
        }
    }

    /// `overridden` has the rows in which a heavier rival applies and was used.
    pub fn doubt(&self, all: &Derivations, draft: &Draft, overridden: &RowSet) -> Doubt {
        let (table, examples) = (draft.wording.location.table, draft.rows.len());
        let (rows, findings) = (&self.analysis.corpus.tables[table].rows, &self.analysis.tables[table]);
        let applicable: Vec<usize> = draft.applicable().without(&overridden.without(&draft.rows)).iter().collect();
        let mut causes: Vec<(f64, String)> = Vec::new();
        let mut doubt = Doubt::default();
        let is_form = all.head(draft.wording.location).is_form;
        for (at, &symbol) in draft.wording.symbols.iter().enumerate().filter(|_| !is_form) {
            let (present, name, word) = match all.term(symbol) {
                Term::Word(word) if word.contains(char::is_alphanumeric) => {
                    let Some(texts) = self.words.get(&word.to_lowercase()) else { continue };
                    (
                        applicable.iter().filter(|&&row| texts.contains(rows[row].entry)).count(),
                        format!("{word:?}"),
                        Some((word, texts.len())),
                    )
                }
                Term::Slot(slot) if !slot.columns.is_empty() => {
                    let copied = &findings.copied[slot.columns[0].0];
                    (
                        applicable.iter().filter(|&&row| copied.contains(row)).count(),
                        self.analysis.corpus.name(slot.columns[0]).to_owned(),
                        None,
                    )
                }
                _ => continue,
            };
            let absent = applicable.len() - present;
            let rate = absent as f64 / applicable.len().max(1) as f64;
            doubt.is_unpredicted |= word.is_some() && absent > 1 && rate > 0.2;
            let lacking =
                format!("{absent} of the {} examples that this wording fits do not say {name}", applicable.len());
            causes.push((self.calibration.unpredicted(rate), lacking));
            let Some((word, texts)) = word else { continue };
            // A member of a list that no slot was found for.
            let is_cell = |word: &str| {
                let lists = draft
                    .rows
                    .iter()
                    .take(1)
                    .flat_map(|row| rows[row].cells.iter().filter_map(move |(it, _)| rows[row].value(*it)));
                let mut members = lists.flat_map(|it| if let Value::List(members) = it { &members[..] } else { &[] });
                word.len() > 3
                    && members.any(|member| member.as_text().is_some_and(|it| it.split(' ').any(|part| part == word)))
            };
            let follows_word = at > 0
                && all
                    .word(draft.wording.symbols[at - 1])
                    .is_none_or(|it| it.contains(char::is_alphanumeric) || it == ",");
            let is_name = follows_word
                && !self.has_capitalised_nouns
                && texts < RARE_NAME
                && word.chars().count() > 1
                && word.starts_with(char::is_uppercase);
            let chance = match word.contains(|letter: char| letter.is_ascii_digit()) {
                true => 0.9,
                false
                    if is_name
                        || is_cell(word)
                        || (self.analysis.corpus.is_english() && PERSONAL.contains(&&*word.to_lowercase())) =>
                {
                    0.3
                }
                false => continue,
            };
            // Each further example that has it, with other values, makes a coincidence less likely.
            let is_fitted = draft.condition.tests.iter().any(|test| !test.is_meaning() || test.odds < FIRM);
            let coincidence = if is_fitted {
                0.5_f64.powi(present.clamp(2, 20) as i32 - 2)
            } else {
                0.25_f64.powi(present.min(20) as i32 - 1)
            };
            let chance = 1.0 - (1.0 - rate) * (1.0 - chance * coincidence);
            doubt.unexplained.extend((chance >= 0.5).then(|| word.to_string()));
            causes.push((
                chance,
                format!("no column explains {name}, which may be true only of the examples that have it"),
            ));
        }
        let words = key(draft.wording.symbols.iter().filter_map(|&symbol| all.word(symbol)));
        if let Some(&(uses, misses)) = self.calibration.misses.get(&words).filter(|_| !is_form) {
            let reason = format!("for {misses} of {uses} held-out rows that got these words, the example had others");
            causes.push((self.calibration.unpredicted(misses as f64 / (uses + 1) as f64), reason));
        }
        if self.calibration.is_unfit && !words.is_empty() {
            let reason = "the texts say much that no column holds, and few of the rows that fit have these very words";
            causes.push((1.0 - (examples as f64 / (applicable.len() + 2) as f64).powi(2), reason.into()));
        }
        causes.extend(self.agreement.doubt(all, draft, rows.len()));
        let gravest = causes.into_iter().max_by(|first, second| first.0.total_cmp(&second.0));
        let mut causes: Vec<_> = gravest.into_iter().collect();
        causes.extend(draft.risk.1.clone().map(|reason| (draft.risk.0, reason)));
        if draft.wording.symbols.iter().any(|&symbol| all.site(symbol).is_none()) {
            let count = if examples == 1 { "one example".into() } else { format!("{examples} examples") };
            let reason = format!("it rests on {count}, and such wordings were sometimes wrong for held-out rows");
            causes.push((self.calibration.error_rates[support(examples)], reason));
        }
        doubt.chance = 1.0 - causes.iter().map(|(chance, _)| 1.0 - chance).product::<f64>();
        doubt.reason =
            causes.into_iter().max_by(|first, second| first.0.total_cmp(&second.0)).map(|(_, reason)| reason);
        doubt
    }
}
