//! BLEU (Papineni et al. 2002).

use crate::{ngrams, tokens};

const ORDERS: usize = 4;

/// BLEU over pairs of an output and its references: lower-cased, with 13a tokens and exponential smoothing.
///
/// Those tokens do not split scripts that are written without spaces. Use chrF for them.
pub fn corpus_bleu(
    corpus: impl IntoIterator<Item = (impl AsRef<str>, impl IntoIterator<Item = impl AsRef<str>>)>,
) -> f64 {
    let (mut matched, mut total, mut reference_length) = ([0; ORDERS], [0; ORDERS], 0);
    for (output, references) in corpus {
        let output = tokens::words(output.as_ref());
        let references: Vec<_> = references.into_iter().map(|reference| tokens::words(reference.as_ref())).collect();
        let closest = references.iter().map(Vec::len).min_by_key(|&length| (length.abs_diff(output.len()), length));
        let Some(closest) = closest else { continue };
        reference_length += closest;
        for order in 1..=ORDERS {
            let allowed: Vec<_> = references.iter().map(|reference| ngrams::count(reference, order)).collect();
            matched[order - 1] += ngrams::matches(&ngrams::count(&output, order), &allowed);
            total[order - 1] += output.windows(order).len();
        }
    }
    if matched[0] == 0 || total.contains(&0) {
        return 0.0;
    }
    // Each order without a match gets half of what the last such order got.
    let mut smoothing = 1.0;
    let log_precisions = matched.into_iter().zip(total).map(|(matched, total)| {
        smoothing /= if matched == 0 { 2.0 } else { 1.0 };
        ((matched as f64).max(smoothing) / total as f64).ln()
    });
    let log_brevity_penalty = (1.0 - reference_length as f64 / total[0] as f64).min(0.0);
    100.0 * (log_brevity_penalty + log_precisions.sum::<f64>() / ORDERS as f64).exp()
}
