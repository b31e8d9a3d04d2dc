//! What a planner learns from.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Fields, Tree};

/// Circumstances that condition the choice of rules, such as `user=child`.
pub type Context = BTreeMap<String, String>;

/// The fields of values, by the value's spelling. Fields written inline in a plan take precedence.
pub type Entities = BTreeMap<String, Fields>;

/// The kinds of logical form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Dialect {
    /// Predicates, features and named relations, without word order. A realizer turns it into text.
    OpenCcg,
    /// Words under their heads, keyed by relation, in order around a [`Kind::Head`](crate::Kind::Head) marker.
    Dependency,
    /// Words, as values, in order under nodes that are labelled with the part of the plan that they say.
    Phrase,
}

/// The logical form of a whole text.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LogicalForm {
    /// How to read the tree.
    pub dialect: Dialect,
    /// A list. In the OpenCCG and dependency dialects it has one child for each sentence.
    pub tree: Tree,
}

impl LogicalForm {
    /// A logical form made of these sentences.
    pub fn new(dialect: Dialect, sentences: Vec<Tree>) -> Self {
        Self { dialect, tree: Tree::list(sentences) }
    }
}

/// A stretch of text that is marked as saying a part of the plan.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Span {
    /// The label or key of that part.
    pub label: String,
    /// Where it is in the text, in bytes.
    pub bytes: Range<usize>,
}

impl Span {
    /// Marks `bytes` as saying `label`.
    pub fn new(label: impl Into<String>, bytes: Range<usize>) -> Self {
        Self { label: label.into(), bytes }
    }
}

/// A text plan with, for training, a text, a logical form or both.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Example {
    /// The text plan: a list of its top-level nodes.
    pub plan: Tree,
    /// The circumstances of the text.
    pub context: Context,
    /// The text that says the plan.
    pub text: Option<String>,
    /// Annotation of `text`, where the corpus has any.
    pub spans: Vec<Span>,
    /// The logical form of the text.
    pub logical_form: Option<LogicalForm>,
}

impl Example {
    /// An example that is only a plan so far.
    pub fn new(plan: Tree) -> Self {
        Self { plan, context: Context::new(), text: None, spans: Vec::new(), logical_form: None }
    }

    /// This example with a text.
    #[must_use]
    pub fn with_text(mut self, text: impl Into<String>) -> Self {
        self.text = Some(text.into());
        self
    }

    /// This example with a logical form.
    #[must_use]
    pub fn with_logical_form(mut self, logical_form: LogicalForm) -> Self {
        self.logical_form = Some(logical_form);
        self
    }
}
