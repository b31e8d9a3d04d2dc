//! Learns a rule file from examples.
//!
//! ```text
//! examples -> corpus -> align -> conditions -> choices -> sample -> draft -> replay
//! ```
//!
//! A [`Learner`] holds examples. At any time it can publish a [`RuleFile`](sentplan_rules::RuleFile), which is all that
//! generation needs. Nothing here does I/O.
//!
//! ```
//! use sentplan_engine::{ExampleId, Learner, Settings};
//! use sentplan_rules::{Grammar, Options};
//! use sentplan_tree::{Context, Entities, Example, Tree};
//!
//! let mut learner = Learner::new(Settings::default(), Entities::new())?;
//! let example = Example::new(Tree::parse_plan("price(place=Komodo, dollars=29)")?);
//! learner.add(vec![(ExampleId(1), example.with_text("Komodo costs 29 dollars."))]);
//! learner.train(None, |_| {});
//!
//! let plan = Tree::parse_plan("price(place=Azuri, dollars=14)")?;
//! let outputs = Grammar::compile(&learner.publish())?.generate(&plan, &Context::new(), &Options::default())?;
//! assert_eq!(outputs[0].text.as_deref(), Some("Azuri costs 14 dollars."));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod align;
mod analysis;
mod choices;
mod conditions;
mod corpus;
mod draft;
mod error;
mod learner;
mod replay;
mod sample;
mod settings;

pub use error::{ExampleError, SettingsError};
pub use learner::{
    Additions, ExampleId, LabelReport, Learner, LeftOut, MAX_EXAMPLE_NODES, MAX_EXAMPLE_TEXT_BYTES, Need, Report,
};
pub use replay::{HeldOut, Replay, ReplayedExample, UnexplainedChoice, contradiction, replay};
pub use sample::{Checkpoint, Progress, Run, Step, StopReason};
pub use settings::{Concentrations, Initialisation, LabelMode, Prior, Settings, Source};
