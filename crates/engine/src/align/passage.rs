//! An example as a tree of passages, each of which says one part of its plan.

use std::ops::Range;
use std::sync::Arc;

use sentplan_rules::{BackOffStep, pattern_label};
use sentplan_tree::Kind;
use unicode_segmentation::UnicodeSegmentation;

use crate::corpus::{ColumnId, RowId};

/// One use of a wording: a derivation in the rule file's own terms.
#[derive(Clone, Debug, Default)]
pub(crate) struct Passage {
    /// The name of the rule that it is a wording of. It starts with a capital, and has no digit at its end.
    pub rule: Arc<str>,
    /// The row whose columns its slots name, and its conditions may test.
    pub row: RowId,
    pub head: Arc<Head>,
    pub tokens: Vec<Token>,
    /// One for each site among the tokens, in order.
    pub children: Vec<Passage>,
}

/// What the aligner knows of a wording beside its words. The learner adds conditions to it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Head {
    pub plan: Option<String>,
    /// Tests that must all hold, such as `club is topic`.
    pub when: Vec<String>,
    /// What it says without a slot, such as the subject of a shared verb.
    pub says: Vec<String>,
    /// Whether its words are those of a logical form. Those are not cut into smaller choices.
    pub is_form: bool,
    /// Whether it is a run of whole sentences about its row, without sites. Each then becomes a passage of its own.
    pub is_text: bool,
    /// Whether it is a wording of a nested plan's text that the sampler may join to its frame.
    pub is_joinable: bool,
    /// Its weight is multiplied by this many hundredths, if that is set.
    pub preference: Option<u32>,
    /// Whether it is one column's phrase in a sentence about a fact of a nested plan.
    pub is_phrase: bool,
    /// What speaks against using it, in a nested plan.
    pub flaw: Option<super::nested::Flaw>,
    /// Set on a wording that the example does not have, but implies.
    pub back_off: Option<BackOffStep>,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    /// The white space before it. The first token of a passage has none: that belongs to the passage's site.
    pub space: Arc<str>,
    pub term: Term,
    /// Where it is in the example's text.
    pub bytes: Range<usize>,
    /// For a slot, each row whose value it could be, likeliest first. The facts of a plan often share a value.
    pub rows: Vec<RowId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Term {
    /// A word or a mark, as it is written.
    Word(Arc<str>),
    Slot(Arc<Slot>),
    Site(Arc<Site>),
}

/// A place where a value is written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Slot {
    /// What stands between the braces, such as `eps`, `company|possessive`, or the name of a rule that picks a form.
    pub expression: String,
    /// The columns that it says.
    pub columns: Vec<ColumnId>,
    /// The columns that it is worked out from, and says only if nothing else in the text does.
    pub sources: Vec<ColumnId>,
    /// Whether it writes a number without its sign, so that the words around it must tell that.
    pub drops_sign: bool,
}

/// A substitution site: `{Rule(argument)|filters}`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Site {
    pub rule: Arc<str>,
    pub argument: Option<String>,
    pub filters: Option<String>,
}

impl Token {
    pub fn new(space: &str, term: Term) -> Self {
        Self { space: space.into(), term, bytes: 0..0, rows: Vec::new() }
    }

    pub fn site(space: &str, rule: &str, argument: Option<&str>) -> Self {
        let site = Site { rule: rule.into(), argument: argument.map(str::to_owned), filters: None };
        Self::new(space, Term::Site(site.into()))
    }

    pub fn word(&self) -> Option<&str> {
        if let Term::Word(word) = &self.term { Some(word) } else { None }
    }

    pub fn slot(&self) -> Option<&Slot> {
        if let Term::Slot(slot) = &self.term { Some(slot) } else { None }
    }

    /// The words and marks of a stretch of text, and the white space that is left at its end.
    pub fn words(text: &str, stretch: Range<usize>) -> (Vec<Self>, &str) {
        let (mut tokens, mut end) = (Vec::new(), stretch.start);
        for (at, word) in text[stretch.clone()].split_word_bound_indices().filter(|(_, it)| !it.trim().is_empty()) {
            let bytes = stretch.start + at..stretch.start + at + word.len();
            let space = text[end..bytes.start].into();
            end = bytes.end;
            tokens.push(Self { space, term: Term::Word(word.into()), bytes, rows: Vec::new() });
        }
        (tokens, &text[end..stretch.end])
    }
}

impl Term {
    /// As a wording has it.
    pub fn spell(&self) -> String {
        match self {
            Self::Word(word) => word.replace('{', "{{").replace('}', "}}"),
            Self::Slot(slot) => format!("{{{}}}", slot.expression),
            Self::Site(site) => site.spell(&site.rule),
        }
    }
}

impl Site {
    /// As a wording has it, if its rule has this name.
    pub fn spell(&self, rule: &str) -> String {
        let argument = self.argument.as_ref().map(|it| format!("({it})")).unwrap_or_default();
        let filters = self.filters.as_ref().map(|it| format!("|{it}")).unwrap_or_default();
        format!("{{{rule}{argument}{filters}}}")
    }
}

/// A rule's name from some words: "revenue_change" gives `RevenueChange`.
pub(crate) fn rule_name<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let parts = words.into_iter().flat_map(|word| word.split(|letter: char| !letter.is_alphanumeric()));
    let capitalised = parts.flat_map(|part| {
        let mut letters = part.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters.flat_map(char::to_lowercase))
    });
    let name: String = capitalised.collect();
    // Many scripts have no capitals.
    if name.starts_with(char::is_uppercase) { name } else { format!("Say{name}") }
}

/// The pattern of a node, a group or a list, from the patterns of its children.
pub(crate) fn node_pattern(kind: Kind, label: &str, children: &[String]) -> String {
    let children = children.join(", ");
    match kind {
        Kind::Node => format!("{}({children})", pattern_label(label)),
        Kind::Group => format!("{{{children}}}"),
        _ => format!("[{children}]"),
    }
}
