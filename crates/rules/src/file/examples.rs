//! The numbers of a wording's examples, in little space: "1-5 8 11".

pub(super) fn write(numbers: &[u64]) -> String {
    let runs = numbers.chunk_by(|one, next| one.checked_add(1) == Some(*next)).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(" ")
}

/// `None` if the text is malformed, or has more numbers than `most`.
pub(super) fn parse(text: &str, most: usize) -> Option<Vec<u64>> {
    let mut numbers = Vec::new();
    for run in text.split([' ', ',']).filter(|run| !run.is_empty()) {
        let (first, last) = run.split_once('-').unwrap_or((run, run));
        let (first, last): (u64, u64) = (first.parse().ok()?, last.parse().ok()?);
        if usize::try_from(last.checked_sub(first)?).ok()? >= most - numbers.len() {
            return None;
        }
        numbers.extend(first..=last);
    }
    Some(numbers)
}
