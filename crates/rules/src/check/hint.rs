//! The nearest valid name for a misspelt one.

/// Longer names are not compared, as that takes time in the square of their length.
const LONGEST: usize = 80;

/// The end of a message that offers the nearest of the valid names, or nothing if none is near.
pub(crate) fn did_you_mean<'a>(name: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    let lower = name.to_lowercase();
    let likeness = |valid: &str| {
        let valid = valid.to_lowercase();
        let is_part = lower.len().min(valid.len()) >= 3 && (valid.contains(&lower) || lower.contains(&valid));
        let is_slip = strsim::osa_distance(&lower, &valid) <= 1;
        strsim::normalized_damerau_levenshtein(&lower, &valid).max(if is_part || is_slip { 0.5 } else { 0.0 })
    };
    let near = valid.into_iter().filter(|valid| name.len().max(valid.len()) <= LONGEST && *valid != name);
    let nearest = near.map(|valid| (likeness(valid), valid)).min_by(|one, other| other.0.total_cmp(&one.0));
    nearest
        .filter(|(likeness, _)| *likeness >= 0.5)
        .map(|(_, valid)| format!("; did you mean {valid:?}?"))
        .unwrap_or_default()
}
