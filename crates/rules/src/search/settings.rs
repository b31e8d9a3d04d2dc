//! What a search looks for.

use std::sync::Arc;

use super::Target;
use super::beam::EXACT_STATES;
use crate::grammar::TemplateId;
use crate::plan::{NO_NODE, NodeId, Scope};
use crate::{Discourse, Interrupt, Options, Trust};

#[derive(Clone)]
pub(crate) struct Settings<'a> {
    pub trust: Trust,
    /// No wording with more doubt is used. That of a whole text is for the caller to check.
    pub max_doubt: f64,
    pub strict: bool,
    pub verbatim: bool,
    pub pronouns: bool,
    pub obeys_bans: bool,
    /// Whether to try out every slot. Otherwise one whose names all have values is taken to have a value too.
    pub tries_slots: bool,
    /// Whether the best derivation is the least doubted, instead of the heaviest.
    pub by_doubt: bool,
    /// Whether derivations that say a value twice are wanted even where there are others.
    pub tries_repeats: bool,
    pub fallback: Fallback,
    /// Until it has made this many states, the search drops none.
    pub exact_states: u32,
    /// How many derivations will be asked for. At most so many wordings of a family are tried.
    pub variety: usize,
    /// Wordings that may not be used at these places.
    pub excluded: Vec<(TemplateId, Arc<Scope>)>,
    /// The text that the derivation must have.
    pub target: Option<&'a Target>,
    /// A node that a fallback leaves unsaid last.
    pub precious: NodeId,
    pub discourse: &'a Discourse,
    pub interrupt: &'a Interrupt,
}

/// What may happen where the rules cannot say everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fallback {
    None,
    /// Nodes may be left to the built-in rules, and whole sentences left out.
    Guess,
    /// Any node may go unsaid and any site stay empty, which shows what is in the way.
    Diagnose,
}

impl<'a> Settings<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self {
            trust: options.trust,
            max_doubt: options.doubt_limit(),
            strict: options.strict,
            verbatim: options.verbatim,
            pronouns: options.pronouns,
            obeys_bans: true,
            tries_slots: false,
            by_doubt: false,
            tries_repeats: false,
            fallback: Fallback::None,
            exact_states: EXACT_STATES,
            variety: 1,
            excluded: Vec::new(),
            target: None,
            precious: NO_NODE,
            discourse: &options.discourse,
            interrupt: &options.interrupt,
        }
    }

    /// The same, but with any trust, any doubt and no bans.
    pub fn unrestricted(&self) -> Self {
        Self { trust: Trust::Spliced, max_doubt: 1.0, obeys_bans: false, tries_slots: true, ..self.clone() }
    }
}
