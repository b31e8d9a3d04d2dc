//! From a plan to its outputs.

mod error;
mod options;
mod output;

use sentplan_tree::{Context, Tree};

pub use error::GenerateError;
pub use options::{Discourse, Interrupt, Options, PastMention, Probability, Ranker, Trust};
pub use output::{
    BackOff, Derivation, Explanation, ExplanationSpan, ExplanationStep, MissingField, Outcome, Output, ValueReport,
};

use crate::Grammar;

impl Grammar {
    /// The best texts of a plan. There is at least one.
    pub fn generate(&self, _plan: &Tree, _context: &Context, _options: &Options) -> Result<Vec<Output>, GenerateError> {
        todo!()
    }

    /// Whether the rules can say the plan in this very text, however light or doubtful that is.
    pub fn derives(&self, plan: &Tree, context: &Context, text: &str) -> bool {
        self.derive(plan, context, text, &Options::default()).is_some()
    }

    /// The heaviest way in which the rules say the plan in this very text. Bans and limits of doubt do not apply.
    pub fn derive(&self, _plan: &Tree, _context: &Context, _text: &str, _options: &Options) -> Option<Output> {
        todo!()
    }

    /// The fields that the rules read and the plan's values lack, whether or not the plan can be said.
    pub fn missing_fields(&self, _plan: &Tree, _context: &Context, _options: &Options) -> Vec<MissingField> {
        todo!()
    }
}
