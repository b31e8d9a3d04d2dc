//! What users do with a model: generate, review, correct, check and evaluate. Nothing here does I/O.
//!
//! A [`Model`] holds two rule files. Training replaces the learned one. The user's file is changed only by the user: an
//! approval, a retyped text, a ban and a preference are each an edit of it.
//!
//! ```
//! use sentplan_model::{Correction, Model};
//! use sentplan_rules::Options;
//! use sentplan_tree::{Context, Tree};
//!
//! let model = Model::from_rules(
//!     r#"
//!     columns = { place = { kind = "text" } }
//!     rules = { Text = ["{place} is cheap.", "{place} is good value."] }
//!     "#,
//! )?;
//! let (model, _) = model.correct(Correction::BanPhrase("cheap".into()), &[])?;
//! let outputs = model.generate(&Tree::parse_plan("place=Azuri")?, &Context::new(), &Options::default())?;
//! assert_eq!(outputs[0].text.as_deref(), Some("Azuri is good value."));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod compiled;
mod corrections;
mod inspect;
mod model;
mod reading;
mod review;
mod rewrite;
mod training;

pub use corrections::{Correction, CorrectionError, CorrectionId, Entry, Sentence, StoredCorrection, UserRules};
pub use inspect::{
    Case, Evaluation, Gap, Gaps, RuleOrigin, RuleQuery, RuleReport, Scored, cases, check_rules, differ, preview_plans,
};
pub use model::Model;
pub use reading::Audit;
pub use review::{Earlier, Judgement, Review, ReviewLine, Verdict};
