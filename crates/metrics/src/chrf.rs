//! chrF (Popović 2015).

use crate::{ngrams, tokens};

const ORDERS: usize = 6;

/// How many times more recall counts than precision.
const BETA: f64 = 2.0;

/// For each order, the n-grams of the output, of the reference, and of both.
type Statistics = [[usize; 3]; ORDERS];

/// chrF over pairs of an output and its references: lower-cased, without white space, and with each output counted
/// against the reference that suits it best.
pub fn corpus_chrf(
    corpus: impl IntoIterator<Item = (impl AsRef<str>, impl IntoIterator<Item = impl AsRef<str>>)>,
) -> f64 {
    let mut sums = Statistics::default();
    for (output, references) in corpus {
        let statistics = best_statistics(output.as_ref(), references);
        sums.as_flattened_mut().iter_mut().zip(statistics.as_flattened()).for_each(|(sum, count)| *sum += count);
    }
    score(&sums)
}

/// chrF of one output. Unlike BLEU it means something for a single sentence, so it can rank outputs.
pub fn sentence_chrf(output: &str, references: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
    score(&best_statistics(output, references))
}

/// The first reference wins a tie.
fn best_statistics(output: &str, references: impl IntoIterator<Item = impl AsRef<str>>) -> Statistics {
    let output = characters(output);
    let output_counts: [_; ORDERS] = std::array::from_fn(|index| ngrams::count(&output, index + 1));
    let each = references.into_iter().map(|reference| {
        let reference = characters(reference.as_ref());
        std::array::from_fn(|index| match reference.windows(index + 1).len() {
            0 => [0; 3],
            in_reference => {
                let in_both = ngrams::matches(&output_counts[index], &[ngrams::count(&reference, index + 1)]);
                [output.windows(index + 1).len(), in_reference, in_both]
            }
        })
    });
    each.reduce(|best, next| if score(&next) > score(&best) { next } else { best }).unwrap_or_default()
}

fn characters(text: &str) -> Vec<char> {
    text.to_lowercase().chars().filter(|&character| !tokens::is_space(character)).collect()
}

fn score(statistics: &Statistics) -> f64 {
    let (mut precision, mut recall, mut orders) = (0.0, 0.0, 0.0);
    for &[in_output, in_reference, in_both] in statistics.iter().filter(|[in_output, ..]| *in_output > 0) {
        precision += in_both as f64 / in_output as f64;
        recall += in_both as f64 / in_reference as f64;
        orders += 1.0;
    }
    if precision == 0.0 {
        return 0.0;
    }
    let (precision, recall) = (precision / orders, recall / orders);
    100.0 * ((1.0 + BETA * BETA) * precision * recall / (BETA * BETA * precision + recall))
}
