//! Scores that compare generated texts with reference texts, from 0 to 100.
//!
//! They agree with sacrebleu 2.6's `BLEU(lowercase=True)` and `CHRF(lowercase=True)`. A corpus is a sequence of pairs:
//! an output, and all the references for it. Give an empty output for a plan that failed, so that it counts against the
//! score. A pair without references is left out.
//!
//! ```
//! let references = ["Komodo is a cheap restaurant.", "Komodo is cheap."];
//! let corpus = [("komodo is cheap .", &references)];
//! assert_eq!(sentplan_metrics::corpus_bleu(corpus), 100.0);
//! assert_eq!(sentplan_metrics::corpus_chrf(corpus), 100.0);
//! ```

mod bleu;
mod chrf;
mod ngrams;
mod tokens;

pub use bleu::corpus_bleu;
pub use chrf::{corpus_chrf, sentence_chrf};
