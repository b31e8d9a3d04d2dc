//! The rule file: what it holds, how it is checked, and how its rules turn a plan into text.
//!
//! This crate knows nothing of learning. A [`RuleFile`] is plain data that a person or the learner writes. Its slots,
//! conditions, forms and computed columns are all [`Expression`]s over [`Value`]s.

mod alto;
mod check;
mod expression;
mod file;
pub mod form;
mod generate;
mod grammar;
mod pattern;
mod plan;
mod search;
pub mod source;
mod write;

pub use alto::{AltoGrammar, AltoInput};
pub use check::{Fault, Faults, Place};
pub use expression::{Allowance, Evaluation, Expression, ExpressionError, Text, Value, column_name};
pub use file::{
    BackOffStep, Column, Omit, RuleFile, RuleId, START, Segment, Wording, escape_braces, fill_site, segments,
    unused_name,
};
pub use generate::{
    BackOff, Derivation, Discourse, Explanation, ExplanationSpan, ExplanationStep, GenerateError, Interrupt,
    MissingField, Options, Outcome, Output, PastMention, Probability, Trust, ValueReport,
};
pub use grammar::Grammar;
pub use pattern::{pattern_label, pattern_literal, pattern_variables};
pub use sentplan_values::cell::{DateOrder, Kind, Misread, Notation, is_currency_sign};
pub use sentplan_values::moment::{Date, DateTime, Duration, Time};
pub use sentplan_values::{Decimal as Number, Locale, UnknownLanguage};
