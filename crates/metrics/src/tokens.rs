//! The tokens of NIST's `mteval-v13a`, in lower case.

pub(crate) fn words(text: &str) -> Vec<String> {
    let mut text = text.to_lowercase().trim_end_matches(is_space).to_owned();
    for (markup, plain) in
        [("<skipped>", ""), ("-\n", ""), ("&quot;", "\""), ("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">")]
    {
        text = text.replace(markup, plain);
    }
    let mut spaced = String::from(' ');
    for character in text.chars().chain([' ']) {
        if character.is_ascii_punctuation() && !matches!(character, '\'' | ',' | '-' | '.') {
            spaced.extend([' ', character, ' ']);
        } else {
            spaced.push(character);
        }
    }
    // A point or comma stays only between digits, and a hyphen stays except after one.
    let is_point = |character| matches!(character, '.' | ',');
    let spaced = replace_pairs(&spaced, |a, b| (!a.is_ascii_digit() && is_point(b)).then_some([a, ' ', b, ' ']));
    let spaced = replace_pairs(&spaced, |a, b| (is_point(a) && !b.is_ascii_digit()).then_some([' ', a, ' ', b]));
    let spaced = replace_pairs(&spaced, |a, b| (a.is_ascii_digit() && b == '-').then_some([a, ' ', b, ' ']));
    spaced.split(is_space).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// White space as Python has it, which takes in four separator controls.
pub(crate) fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\x1c'..='\x1f')
}

/// Matches do not overlap, as in the original's substitutions. That shows in runs such as `..5`.
fn replace_pairs(text: &str, replacement: impl Fn(char, char) -> Option<[char; 4]>) -> String {
    let mut replaced = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(first) = characters.next() {
        match characters.peek().and_then(|&second| replacement(first, second)) {
            Some(spaced) => {
                replaced.extend(spaced);
                characters.next();
            }
            None => replaced.push(first),
        }
    }
    replaced
}
