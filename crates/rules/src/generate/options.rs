//! What generation is asked for.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};

/// How to generate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The most outputs to return.
    pub n_best: usize,
    /// Word what no rule can say from its own spelling, instead of failing.
    pub guess: bool,
    /// Copy a value wherever a wording can, instead of using a wording that says it in other words.
    pub verbatim: bool,
    /// Fail rather than guess, do without an inflected form, or leave out a value whose column is not
    /// [silent](crate::Grammar::with_silent).
    pub strict: bool,
    /// Let a later stage, such as a realizer, reorder the best outputs. The decoder ranks by weight alone.
    pub rerank: bool,
    /// Draw texts by weight with this seed, instead of taking the heaviest. The draw also depends on the plan.
    pub sample: Option<u64>,
    /// Let a value that is already known go unnamed, as with a pronoun, a relative clause or a shared verb.
    pub pronouns: bool,
    /// What the text before this one said, from its [`Output::discourse`](crate::Output::discourse).
    pub discourse: Discourse,
    /// The plan is a row of a sheet, whose cells count only where `[columns]` declares them. Otherwise a key that the
    /// rules do not know is an error.
    pub ignore_undeclared: bool,
    /// Fill in all of each output but its explanation.
    pub details: bool,
    /// Fill in all of each output.
    pub explain: bool,
    /// Find out why a plan has no text, which takes many times as long as finding that it has none.
    pub diagnose: bool,
    /// The least trust that is accepted. It restricts the search.
    pub trust: Trust,
    /// The most doubt that is accepted. It restricts the search. Unset, it is 0.5, or 1 with guesses.
    pub max_doubt: Option<Probability>,
    /// Lets another thread stop the search.
    pub interrupt: Interrupt,
}

impl Options {
    /// The most doubt that is accepted, with the default applied.
    pub fn doubt_limit(&self) -> f64 {
        self.max_doubt.map_or(if self.guess { 1.0 } else { 0.5 }, Probability::get)
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            n_best: 1,
            guess: false,
            verbatim: false,
            strict: false,
            rerank: true,
            sample: None,
            pronouns: true,
            discourse: Discourse::default(),
            ignore_undeclared: false,
            details: false,
            explain: false,
            diagnose: true,
            trust: Trust::Spliced,
            max_doubt: None,
            interrupt: Interrupt::default(),
        }
    }
}

/// How close a sentence stays to what people have written. A later variant is closer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Trust {
    /// One of its wordings is a back-off or a guess.
    Spliced,
    /// No single example has all its wordings.
    Recombined,
    /// One example has all its wordings.
    Attested,
    /// A person wrote or approved all its wordings.
    Approved,
}

impl fmt::Display for Trust {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Spliced => "spliced",
            Self::Recombined => "recombined",
            Self::Attested => "attested",
            Self::Approved => "approved",
        })
    }
}

/// A number from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Probability(f64);

impl Probability {
    /// The probability 1.
    pub const CERTAIN: Self = Self(1.0);

    /// `None` unless the number is from 0 to 1.
    pub fn new(number: f64) -> Option<Self> {
        (0.0..=1.0).contains(&number).then_some(Self(number))
    }

    /// The number.
    pub fn get(self) -> f64 {
        self.0
    }
}

impl Eq for Probability {}

/// A flag that its clones share. A search that sees it raised gives up.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Raises it for good.
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether it has been raised.
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl PartialEq for Interrupt {
    fn eq(&self, other: &Self) -> bool {
        self.is_raised() == other.is_raised()
    }
}

impl Eq for Interrupt {}

/// The state of a running text. The default is the start of one. The caller keeps it: a grammar never does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Discourse {
    /// The values that were mentioned, latest last.
    pub mentions: Vec<PastMention>,
    /// The ids of the wordings that were just used, latest last. Others are preferred to them.
    pub wordings: Vec<u64>,
}

/// A value that an earlier text mentioned.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PastMention {
    /// Its key.
    pub label: String,
    /// Its spelling.
    pub value: String,
    /// Whether it was the first mention in its fact.
    pub starts_fact: bool,
    /// Whether the text named it there, as opposed to using a pronoun or nothing.
    pub named: bool,
    /// Whether it was the subject: its fact's words began with it.
    pub subject: bool,
}
