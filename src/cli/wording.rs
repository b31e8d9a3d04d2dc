//! The flags that choose among wordings.

use sentplan_rules::Probability;

use crate::proto::{self, OutputForm};

/// How to say a plan.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct WordingOptions {
    /// Word unknown labels and values from their own spelling, with a warning, instead of failing
    #[arg(long)]
    guess: bool,

    /// Copy every copyable value as given, instead of using a wording learned for it
    #[arg(long)]
    verbatim: bool,

    /// Fail rather than use a value that lacks a needed form, or leave one out whose label was not declared --silent
    #[arg(long, conflicts_with = "guess")]
    strict: bool,

    /// Name a value each time, instead of using a pronoun, a relative clause or a shared verb
    #[arg(long)]
    no_pronouns: bool,

    /// Rank by the rules' weights alone
    #[arg(long)]
    skip_reranking: bool,

    /// Draw among the outputs by weight with this seed, for variety, instead of taking the best
    #[arg(long, value_name = "N")]
    sample_seed: Option<u64>,

    /// The least trust that is accepted. A plan that can only be said with less fails
    #[arg(long, value_name = "LEVEL", default_value = "any")]
    trust: Trust,

    /// The most doubt that is accepted, from 0 to 1. A plan that can only be said with more fails [default: 0.5, or 1
    /// with --guess]
    #[arg(long, value_name = "P", value_parser = probability, allow_negative_numbers = true)]
    max_doubt: Option<f64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Trust {
    /// Only wordings that a person has approved
    Approved = proto::Trust::Approved as isize,
    /// Also the examples' sentences, with other values
    Attested = proto::Trust::Attested as isize,
    /// Also sentences made of parts that the examples show varying independently
    Recombined = proto::Trust::Recombined as isize,
    /// Also spliced sentences, with a warning
    Any = proto::Trust::Unspecified as isize,
}

fn probability(argument: &str) -> Result<f64, &'static str> {
    argument.parse().ok().and_then(Probability::new).map(Probability::get).ok_or("expected a number from 0 to 1")
}

impl WordingOptions {
    pub fn to_wire(&self, form: OutputForm) -> proto::GenerateOptions {
        let Self { guess, verbatim, strict, no_pronouns, skip_reranking, sample_seed, trust, max_doubt } = *self;
        let form = form.into();
        proto::GenerateOptions {
            guess,
            verbatim,
            strict,
            no_pronouns,
            skip_reranking,
            sample_seed,
            form,
            trust: trust as i32,
            max_doubt,
            ..Default::default()
        }
    }
}
