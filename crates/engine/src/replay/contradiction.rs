//! Telling a text that is false by an example from one that only words it otherwise.

use unicode_segmentation::UnicodeSegmentation;

fn words(text: &str) -> Vec<String> {
    text.split_word_bounds().filter(|word| !word.trim().is_empty()).map(str::to_lowercase).collect()
}

fn is_figure(word: &str) -> bool {
    word.starts_with(|letter: char| letter.is_ascii_digit())
}

/// Says how a text contradicts an example's own, if it has another figure than the example between the same words, and
/// neither has the other's figure anywhere.
pub fn contradiction(example: &str, text: &str) -> Option<String> {
    let (own, said) = (words(example), words(text));
    let around = |words: &[String], at: usize| {
        [at.checked_sub(2), at.checked_sub(1), Some(at + 1)].map(|at| at.and_then(|at| words.get(at)).cloned())
    };
    let strays = |words: &[String], others: &[String]| -> Vec<usize> {
        (0..words.len()).filter(|&at| is_figure(&words[at]) && !others.contains(&words[at])).collect()
    };
    let theirs = strays(&own, &said);
    strays(&said, &own).into_iter().find_map(|at| {
        let other = theirs.iter().find(|&&other| around(&own, other) == around(&said, at))?;
        Some(format!("the rules write {} where the example has {}", said[at], own[*other]))
    })
}

#[cfg(test)]
mod tests {
    use super::contradiction;

    #[test]
    fn another_figure_in_the_same_place_contradicts() {
        let found = contradiction("It costs $0.99 a share.", "It costs $99 a share.");
        assert_eq!(found.as_deref(), Some("the rules write 99 where the example has 0.99"));
        assert_eq!(contradiction("You used 284, 28 less than in May.", "You used 284, down from 312 in May."), None);
    }
}
