//! What a grammar tells of itself: why it said something, which rules it has, and what it cannot say.

mod alto;
mod explain;
mod gaps;
mod rules;
mod structure;

pub use self::alto::{AltoGrammar, AltoInput};
pub use self::explain::{Explanation, ExplanationSpan, ExplanationStep};
pub use self::gaps::{Gap, Gaps};
pub use self::rules::{RuleOrigin, RuleQuery, RuleReport};
