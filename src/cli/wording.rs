//! The flags that choose among wordings.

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

    /// Rank by the grammar's probability alone
    #[arg(long)]
    skip_reranking: bool,

    /// Draw among the good outputs with this seed, for variety, instead of taking the best
    #[arg(long, value_name = "N")]
    sample_seed: Option<u64>,
}

impl WordingOptions {
    pub fn to_wire(&self, form: OutputForm) -> proto::GenerateOptions {
        let Self { guess, verbatim, strict, no_pronouns, skip_reranking, sample_seed } = *self;
        let form = form.into();
        proto::GenerateOptions {
            guess,
            verbatim,
            strict,
            no_pronouns,
            skip_reranking,
            sample_seed,
            form,
            ..Default::default()
        }
    }
}
