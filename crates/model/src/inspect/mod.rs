//! Looking at a model without changing it.

mod changes;
mod check;
mod evaluate;
mod gaps;
mod preview;
mod rules;

pub use check::check_rules;
pub use evaluate::{Case, Evaluation, Scored, cases};
pub use gaps::{Gap, Gaps};
pub use preview::{differ, preview_plans};
pub use rules::{RuleOrigin, RuleQuery, RuleReport};
