//! The nearest valid name for a misspelt one.

use std::cmp::Reverse;

/// Edit distance takes time in the square of the names' length, so it is measured only for a few short names.
const LONGEST: usize = 80;
const MOST_MEASURED: usize = 200;
const MOST_CONSIDERED: usize = 10_000;

/// The end of a message that offers the nearest of the valid names, or nothing if none is near.
pub(crate) fn did_you_mean<'a>(name: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    let is_candidate = |valid: &&str| name.len().max(valid.len()) <= LONGEST && *valid != name;
    let mut candidates: Vec<_> = valid.into_iter().take(MOST_CONSIDERED).filter(is_candidate).collect();
    if candidates.len() > MOST_MEASURED {
        candidates.sort_by_cached_key(|valid| {
            let (starts, ends) = (name.bytes().zip(valid.bytes()), name.bytes().rev().zip(valid.bytes().rev()));
            Reverse(starts.take_while(|(a, b)| a == b).count() + ends.take_while(|(a, b)| a == b).count())
        });
        candidates.truncate(MOST_MEASURED);
    }
    let lower = name.to_lowercase();
    let likeness = |valid: &str| {
        let valid = valid.to_lowercase();
        let (edits, length) = (strsim::osa_distance(&lower, &valid), lower.chars().count().max(valid.chars().count()));
        let is_part = lower.len().min(valid.len()) >= 3 && (valid.contains(&lower) || lower.contains(&valid));
        (1.0 - edits as f64 / length as f64).max(if is_part || edits <= 1 { 0.5 } else { 0.0 })
    };
    let near = candidates.into_iter().map(|valid| (likeness(valid), valid)).filter(|(likeness, _)| *likeness >= 0.5);
    near.min_by(|one, other| other.0.total_cmp(&one.0))
        .map(|(_, valid)| format!("; did you mean {valid:?}?"))
        .unwrap_or_default()
}
