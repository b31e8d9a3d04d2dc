//! Whether a sheet can be learned from at all.

use rustc_hash::{FxHashMap, FxHashSet};
use sentplan_rules::{Kind, Locale};

use crate::analysis::Analysis;
use crate::corpus::Filter;

/// From 300 rows, a sheet is unfit if its texts average this many words that no cell and no other text has. Fit sheets
/// have under 0.5. Fewer rows have more such words by nature.
const UNFIT: f64 = 1.3;
const LEAST_ROWS: usize = 20;
/// One language for each way to write figures.
const LANGUAGES: [&str; 5] = ["en", "de", "fr", "de-CH", "en-IN"];

/// The evidence that the texts of a sheet say much that no column holds, if they do.
pub(crate) fn unfitness(analysis: &Analysis) -> Option<String> {
    let (corpus, texts) = (&analysis.corpus, &analysis.slots.tokens);
    if corpus.tables.iter().filter(|table| !table.columns.is_empty()).count() != 1 || texts.len() < LEAST_ROWS {
        return None;
    }
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    for tokens in texts {
        let words = tokens.iter().filter_map(|token| token.word()).filter(|word| word.contains(char::is_alphabetic));
        words
            .map(str::to_lowercase)
            .collect::<FxHashSet<_>>()
            .into_iter()
            .for_each(|it| *counts.entry(it).or_default() += 1);
    }
    let rate = counts.values().filter(|&&count| count == 1).count() as f64 / texts.len() as f64;
    (rate > UNFIT * (300.0 / texts.len() as f64).max(1.0).powf(0.55)).then(|| {
        format!("the texts say much that no column holds: on average each has {rate:.1} words that no cell and no other text has")
    })
}

/// A language whose figures the texts have, if they do not have those of the language in force.
pub(crate) fn likely_language(analysis: &Analysis) -> Option<String> {
    let corpus = &analysis.corpus;
    let forms = ["abs|fixed", "abs|fixed(1)", "abs|fixed(2)"].map(Filter::new);
    let numbers =
        |table| corpus.of_kind(table, &[Kind::Number]).into_iter().map(|(column, _)| column).collect::<Vec<_>>();
    let found = |locale: &Locale| {
        let mut found = 0;
        for table in &corpus.tables {
            for (row, column) in
                table.rows.iter().take(200).flat_map(|row| numbers(table).into_iter().map(move |it| (row, it)))
            {
                let text = corpus.entries[row.entry].text().replace(['\u{a0}', '\u{202f}'], " ");
                let written = forms.iter().filter_map(|form| form.apply(row.value(column)?, locale));
                let mut written = written.filter(|it| it.contains(|letter: char| !letter.is_ascii_digit()));
                found += usize::from(written.any(|it| text.contains(&it.replace(['\u{a0}', '\u{202f}'], " "))));
            }
        }
        found
    };
    let own = found(&corpus.locale);
    let others = LANGUAGES.into_iter().rev().map(|tag| (found(&Locale::or_default(Some(tag))), tag));
    let (most, tag) = others.max_by_key(|(found, _)| *found)?;
    (most >= 3 && most > 3 * own).then(|| tag.to_owned())
}
