//! Options for generation, and its outputs.

use sentplan_rules::{BackOff, BackOffStep, MissingField, Options, Outcome, Output, Probability, Trust, ValueReport};
use sentplan_tree::Tree;
use tonic::Status;

use super::tree::{from_number, to_number};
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

const TRUSTS: [(Trust, proto::Trust); 4] = [
    (Trust::Spliced, proto::Trust::Spliced),
    (Trust::Recombined, proto::Trust::Recombined),
    (Trust::Attested, proto::Trust::Attested),
    (Trust::Approved, proto::Trust::Approved),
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
    /// Whether an output that may well be wrong has its details even if others do not.
    pub wants_reasons: bool,
}

impl TryFrom<proto::GenerateOptions> for GenerateOptions {
    type Error = Status;

    fn try_from(options: proto::GenerateOptions) -> Result<Self, Status> {
        let form = OutputForm::try_from(options.form)
            .map_err(|_| Invalid(format!("{} is no output form that this server knows", options.form)))?;
        let unknown = || Invalid(format!("{} is no trust that this server knows", options.trust));
        let trust = match options.trust {
            0 => Trust::Spliced,
            number => from_number(&TRUSTS, number).ok_or_else(unknown)?,
        };
        let probability = |doubt| {
            Probability::new(doubt).ok_or_else(|| Invalid(format!("max_doubt is {doubt}, and must be from 0 to 1")))
        };
        let engine = Options {
            n_best: count("n_best", options.n_best, MAX_N_BEST)?.max(1),
            guess: options.guess,
            verbatim: options.verbatim,
            strict: options.strict,
            rerank: !options.skip_reranking,
            sample: options.sample_seed,
            pronouns: !options.no_pronouns,
            discourse: options.discourse.unwrap_or_default().try_into()?,
            details: !options.skip_details || options.include_derivation || form != OutputForm::Text,
            trust,
            max_doubt: options.max_doubt.map(probability).transpose()?,
            ..Options::default()
        };
        Ok(Self {
            engine,
            wants_text: form != OutputForm::LogicalForm,
            wants_logical_form: form != OutputForm::Text,
            wants_derivation: options.include_derivation,
            wants_reasons: true,
        })
    }
}

impl proto::Trust {
    /// As the command line and its output spell it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Unspecified => "unspecified",
            Self::Spliced => "spliced",
            Self::Recombined => "recombined",
            Self::Attested => "attested",
            Self::Approved => "approved",
        }
    }
}

pub fn trust_to_wire(trust: Trust) -> i32 {
    to_number(&TRUSTS, trust)
}

pub fn outcome_to_wire(outcome: Outcome) -> i32 {
    to_number(&OUTCOMES, outcome)
}

impl From<&BackOff> for proto::BackOff {
    fn from(taken: &BackOff) -> Self {
        Self { step: to_number(&STEPS, taken.step), label: taken.label.clone() }
    }
}

impl From<&MissingField> for proto::MissingField {
    fn from(missing: &MissingField) -> Self {
        Self { value: missing.value.clone(), field: missing.field.clone() }
    }
}

impl GenerateOptions {
    /// As much of a plan's output as was asked for.
    pub fn present(&self, output: Output, plan: &Tree) -> proto::Output {
        let value = |ValueReport { node, label, value, outcome }| proto::ValueReport {
            node: node as i32,
            label,
            value,
            outcome: outcome_to_wire(outcome),
        };
        let values = if self.engine.details { output.values } else { unsaid(plan, &output.omitted) };
        proto::Output {
            text: output.text.filter(|_| self.wants_text),
            logical_form: output.logical_form.as_ref().filter(|_| self.wants_logical_form).map(Into::into),
            score: output.score,
            values: values.into_iter().map(value).collect(),
            back_offs: output.back_offs.iter().map(Into::into).collect(),
            derivation: output.derivation.as_ref().filter(|_| self.wants_derivation).map(Into::into),
            discourse: self.engine.details.then(|| (&output.discourse).into()),
            trust: trust_to_wire(output.trust),
            doubt: output.doubt,
            reasons: output.reasons,
            missing_fields: output.missing_fields.iter().map(Into::into).collect(),
        }
    }
}

/// The values at these positions of a plan. A member of a list stands under the list's key.
fn unsaid(plan: &Tree, positions: &[usize]) -> Vec<ValueReport> {
    let Some(&last) = positions.iter().max() else { return Vec::new() };
    let (mut key, mut reports) = ("", Vec::new());
    for (node, tree) in plan.descendants().enumerate().take(last + 1) {
        key = tree.key.as_deref().unwrap_or(key);
        if positions.contains(&node) {
            reports.push(ValueReport { node, label: key.into(), value: tree.label.clone(), outcome: Outcome::Silent });
        }
    }
    reports
}
