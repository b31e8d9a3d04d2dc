//! Options for generation, and its outputs.

use sentplan_engine::{BackOff, BackOffStep, Options, Outcome, Output, ValueReport};
use tonic::Status;

use super::tree::to_number;
use super::{Invalid, MAX_N_BEST, count};
use crate::proto::{self, OutputForm};

const OUTCOMES: [(Outcome, proto::Outcome); 6] = [
    (Outcome::Copied, proto::Outcome::Copied),
    (Outcome::Worded, proto::Outcome::Worded),
    (Outcome::Referred, proto::Outcome::Referred),
    (Outcome::SaidElsewhere, proto::Outcome::SaidElsewhere),
    (Outcome::Silent, proto::Outcome::Silent),
    (Outcome::Guessed, proto::Outcome::Guessed),
];

pub(super) const STEPS: [(BackOffStep, proto::BackOffStep); 5] = [
    (BackOffStep::Category, proto::BackOffStep::Category),
    (BackOffStep::MinimalRule, proto::BackOffStep::MinimalRule),
    (BackOffStep::SeparateSentence, proto::BackOffStep::SeparateSentence),
    (BackOffStep::MissingForm, proto::BackOffStep::MissingForm),
    (BackOffStep::Guess, proto::BackOffStep::Guess),
];

/// A request's options, checked: what to ask of the engine, and what to answer with.
#[derive(Clone)]
pub struct GenerateOptions {
    pub engine: Options,
    pub wants_text: bool,
    pub wants_logical_form: bool,
    pub wants_derivation: bool,
}

impl TryFrom<proto::GenerateOptions> for GenerateOptions {
    type Error = Status;

    fn try_from(options: proto::GenerateOptions) -> Result<Self, Status> {
        let form = OutputForm::try_from(options.form)
            .map_err(|_| Invalid(format!("{} is no output form that this server knows", options.form)))?;
        let mut engine = Options::default();
        engine.n_best = count("n_best", options.n_best, MAX_N_BEST)?.max(1);
        engine.guess = options.guess;
        engine.verbatim = options.verbatim;
        engine.strict = options.strict;
        engine.rerank = !options.skip_reranking;
        engine.sample = options.sample_seed;
        engine.pronouns = !options.no_pronouns;
        engine.discourse = options.discourse.unwrap_or_default().try_into()?;
        Ok(Self {
            engine,
            wants_text: form != OutputForm::LogicalForm,
            wants_logical_form: form != OutputForm::Text,
            wants_derivation: options.include_derivation,
        })
    }
}

impl From<&BackOff> for proto::BackOff {
    fn from(taken: &BackOff) -> Self {
        Self { step: to_number(&STEPS, taken.step), label: taken.label.clone() }
    }
}

impl GenerateOptions {
    /// As much of an output as was asked for.
    pub fn present(&self, output: &Output) -> proto::Output {
        let value = |report: &ValueReport| proto::ValueReport {
            node: report.node as i32,
            label: report.label.clone(),
            value: report.value.clone(),
            outcome: to_number(&OUTCOMES, report.outcome),
        };
        proto::Output {
            text: output.text.clone().filter(|_| self.wants_text),
            logical_form: self.wants_logical_form.then(|| (&output.logical_form).into()),
            score: output.score,
            values: output.values.iter().map(value).collect(),
            back_offs: output.back_offs.iter().map(Into::into).collect(),
            derivation: self.wants_derivation.then(|| (&output.derivation).into()),
            discourse: Some((&output.discourse).into()),
        }
    }
}
