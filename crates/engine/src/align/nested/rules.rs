//! The rules that the passages of nested plans belong to, and what can be amiss with a passage.

use std::sync::Arc;

use crate::align::{Head, Passage, Site, Term, Token, rule_name};
use crate::corpus::RowId;

/// A list of items, in as many sentences as it takes. It has no capital at its start and no full stop at its end.
pub(super) const SENTENCES: &str = "Sentences";
/// What follows a sentence: nothing, or a full stop and the sentences of the remaining items.
pub(super) const MORE: &str = "More";
/// One item, which may take several sentences.
pub(super) const PASSAGE: &str = "Passage";
/// One item within a sentence.
pub(super) const CLAUSE: &str = "Clause";
/// A clause that begins with its subject, which the next fact can therefore share.
pub(super) const STATEMENT: &str = "Statement";
/// A list of items within a sentence.
pub(super) const CLAUSES: &str = "Clauses";
/// A later sentence about the same fact.
pub(super) const SEQUEL: &str = "Sequel";
/// A phrase that can end almost any sentence about its fact: "*in Oslo*".
pub(super) const ADJUNCT: &str = "Adjunct";
/// A predicate that shares the subject of the fact before: "and *has a pool*".
pub(super) const CONJUNCT: &str = "Conjunct";
/// A subject with a relative clause, whose main verb is still to come: "*Apex, which has a pool*, is".
pub(super) const OPENING: &str = "Opening";
/// A relative clause on the value named last: "in Spain, *which is led by*".
pub(super) const RELATIVE: &str = "Relative";
/// Other words that hang on the value named last: "in Oslo *in Norway*".
pub(super) const MODIFIER: &str = "Modifier";
/// The same after a comma.
pub(super) const ASIDE: &str = "Aside";
/// A modifier that is a clause, and so gets a comma which its writers left out: "in Spain, *where Ann is the leader*".
pub(super) const SET_OFF: &str = "SetOff";
/// What follows a sentence that has had only one subject. Only there may a pronoun come next.
pub(super) const FURTHER: &str = "Further";
/// A list whose first sentence begins with a pronoun.
pub(super) const RESUMED: &str = "Resumed";
/// A statement whose subject is a pronoun.
pub(super) const REPRISE: &str = "Reprise";

/// A value after a verb in the singular. It is in doubt if it looks like a list or a plural.
pub(super) const SINGLE: &str = "Single";

/// A doubt that is just too much for the default `--max-doubt`.
pub(super) const REFUSED: f64 = 0.55;

pub(super) fn is_reserved(name: &str) -> bool {
    let fixed =
        [SENTENCES, MORE, PASSAGE, CLAUSE, CLAUSES, STATEMENT, SEQUEL, CONJUNCT, OPENING, RELATIVE, MODIFIER, ASIDE];
    fixed.contains(&name)
        || [sentplan_rules::START, super::names::NAME, ADJUNCT, FURTHER, RESUMED, REPRISE, SINGLE, SET_OFF]
            .contains(&name)
        || name.ends_with(SUBJECT)
        || [PRONOUN, PREDICATE, ACT, SIBLINGS, CLAUSE, LATER].iter().any(|ending| name.ends_with(ending))
}

pub(super) const SUBJECT: &str = "AsSubject";
pub(super) const PRONOUN: &str = "AsPronoun";
const PREDICATE: &str = "Predicate";
const AFTER: &str = "Following";
const AFTER_OPENING: &str = "VerbFollowing";
const ACT: &str = "Act";
const SIBLINGS: &str = "Siblings";
const LATER: &str = "Later";

/// The rule that names a column's value at the start of a clause, or puts a pronoun there.
pub(super) fn subject(column: &str) -> String {
    rule_name([column]) + SUBJECT
}

/// The rule that says the rest of a fact after that.
pub(super) fn predicate(column: &str) -> String {
    rule_name([column]) + PREDICATE
}

/// The rules for a list of records under a key: for the whole list, for the rest of a long one, and for one record.
pub(super) fn list(key: &str) -> [String; 3] {
    ["List", "Rest", "Item"].map(|part| rule_name([key]) + part)
}

/// The rule for what follows a phrase of this rule in its sentence. `verb` is `None` if that has yet to come.
pub(super) fn after(phrase: &str, verb: Option<&str>) -> String {
    match verb {
        None => format!("{AFTER_OPENING}{phrase}"),
        Some("") => format!("{AFTER}{phrase}"),
        Some(verb) => format!("{AFTER}{}{phrase}", rule_name([verb])),
    }
}

pub(super) fn is_after_verb(rule: &str) -> bool {
    rule.starts_with(AFTER)
}

pub(super) fn is_after(rule: &str) -> bool {
    rule.starts_with(AFTER) || rule.starts_with(AFTER_OPENING)
}

/// The rule of a fact that is said without any of its values, such as "Yes". Nothing shows that it is a clause.
pub(super) fn act(label: &str) -> String {
    rule_name([label]) + ACT
}

/// The rule for the further values of facts that differ in nothing else: "by Ann*, Bea and Cal*".
pub(super) fn siblings(label: &str) -> String {
    rule_name([label]) + SIBLINGS
}

/// The rule for facts in a [position](super::positions) where they have other words: "weil *Elm voll ist*".
pub(super) fn positioned(word: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let name = |number: usize| {
        format!("{}{}{CLAUSE}", rule_name([word]), if number > 1 { number.to_string() } else { String::new() })
    };
    (1..).map(name).find(|name| !is_taken(name)).unwrap_or_default()
}

pub(super) fn is_positioned(rule: &str) -> bool {
    rule.ends_with(CLAUSE) && rule != CLAUSE
}

/// The rule for the third and later children of a relation that takes any number.
pub(super) fn later_children(label: &str) -> String {
    rule_name([label]) + LATER
}

pub(super) fn is_predicate(rule: &str) -> bool {
    rule.ends_with(PREDICATE)
}

pub(super) fn is_act(rule: &str) -> bool {
    rule.ends_with(ACT)
}

/// A reason to use a wording only where nothing else will do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Flaw {
    /// It leaves a relation without a word, as a good share of the examples do.
    Tacit,
    /// Its example has it in a list of another length.
    Implied,
    /// Its example has a value that was not found in the text, which may be hidden in these words.
    Incomplete,
    /// Its example shortens or respells a value, so the words around the slot may be parts of that.
    Respelled,
    /// It was cut from a sentence about several facts, and has no word that is known to go with its own.
    Bare,
    /// Its words need others around them, or say several facts at once, and few examples have them.
    Fragment,
    /// It does not name what it is about, and has no pronoun that is known to stand for that: "the capital is Oslo".
    Subjectless,
    /// None of the words of its sentence is known to be a verb.
    Verbless,
    /// It has a value beside words that do not suit it.
    Misplaced,
    /// Few writers have it, and most agree on other words.
    Outvoted,
    /// It has a word that its label does not account for, and that no other example has for it.
    OwnWord,
    /// Only one writer has it, and its label has a plain wording.
    OneWriter,
    /// Its verb is a rare form, which only goes with some subjects.
    Agreeing,
    /// It has words outside all facts, which few other examples have.
    Extra,
    /// It begins a second clause without a connective.
    RunOn,
    /// It has a word that is only used after another sentence.
    Leaning,
    /// It has a word that is a sure sign of something that it does not say.
    Foreign,
    /// Its example has several facts in one sentence, and was cut without the other examples to go by.
    Unchecked,
    /// It has the words of a fact whose own wordings depend on its values, and none of their conditions.
    Unconditional,
    /// It leaves a relation without a word, as few of the examples do.
    Wordless,
}

impl Flaw {
    /// What the wording's weight is multiplied by.
    pub fn factor(self) -> f64 {
        match self {
            Self::OwnWord | Self::OneWriter => 1.0,
            Self::Respelled => 0.3,
            Self::Incomplete | Self::Bare | Self::Outvoted | Self::Agreeing => 0.1,
            Self::Implied => 1e-3,
            Self::Fragment
            | Self::Verbless
            | Self::Misplaced
            | Self::Extra
            | Self::Subjectless
            | Self::RunOn
            | Self::Leaning
            | Self::Foreign
            | Self::Unchecked
            | Self::Unconditional => 1e-2,
            Self::Tacit | Self::Wordless => 1e-6,
        }
    }

    /// How many examples must share a wording to show that it is sound after all.
    pub fn outvoted_by(self) -> usize {
        match self {
            Self::Respelled | Self::Bare | Self::Incomplete | Self::Fragment => 3,
            Self::Extra => 4,
            Self::Foreign => 5,
            _ => usize::MAX,
        }
    }

    /// The least doubt of the wording, and its reason.
    pub fn doubt(self) -> (f64, &'static str) {
        match self {
            Self::Tacit => (0.05, "it leaves a relation without a word, as many examples do"),
            Self::Implied => (0.05, "the examples only have it in lists of other lengths"),
            Self::Respelled => (0.1, "its example spells a value in another way, and these words may be part of that"),
            Self::Bare => {
                (REFUSED, "it was cut from a longer sentence, and none of its words is known to go with its label")
            }
            Self::Incomplete => (0.2, "a value of its example was not found, and these words may say it"),
            Self::Extra => (REFUSED, "it has words that say no part of the plan, and that few examples have"),
            Self::Fragment => {
                (REFUSED, "few examples have it, and nothing shows that its words would do for other values")
            }
            Self::Outvoted => (REFUSED, "few examples have it, and most agree on other words"),
            Self::OwnWord => (REFUSED, "it has a word that is not in its label, and that no other example has for it"),
            Self::OneWriter => (REFUSED, "only one example has it, and the words of its label are safer"),
            Self::Subjectless => {
                (REFUSED, "it does not name what it is about, and the sentence before may not show that")
            }
            Self::Agreeing => (REFUSED, "its verb is a rare form, and nothing shows which subjects take it"),
            Self::Misplaced => (REFUSED, "it has a value beside words that do not seem to suit it"),
            Self::Verbless => (REFUSED, "its sentence has no word that is known to be a verb"),
            Self::RunOn => (0.3, "it goes on with words that usually begin a sentence"),
            Self::Leaning => (0.3, "it has a word that the examples only use after another sentence"),
            Self::Foreign => (REFUSED, "it has a word that otherwise goes with something that it does not say"),
            Self::Unchecked => {
                (REFUSED, "it was cut from an added example that has not been compared with the others; train again")
            }
            Self::Unconditional => {
                (REFUSED, "it says several facts at once, and its words may suit only its examples' values")
            }
            Self::Wordless => (0.6, "it leaves a relation without the word that nearly all examples give it"),
        }
    }
}

pub(super) fn passage(rule: &str, row: RowId, head: Head, mut tokens: Vec<Token>, children: Vec<Passage>) -> Passage {
    tokens.iter_mut().take(1).for_each(|first| first.space = "".into());
    // A rule of the sampler joins only a few wordings, so none of those is spent on an empty one, or above a relation.
    let is_joinable = !tokens.is_empty() && rule != PASSAGE && head.flaw.is_none();
    Passage { rule: rule.into(), row, head: Arc::new(Head { is_joinable, ..head }), tokens, children }
}

/// A head with nothing but a pattern.
pub(super) fn matching(pattern: impl Into<String>) -> Head {
    Head { plan: Some(pattern.into()), ..Head::default() }
}

/// A site, which gives its first letter a capital if `is_capitalised`.
pub(super) fn site(space: &str, rule: &str, argument: Option<&str>, is_capitalised: bool) -> Token {
    let site = Site {
        rule: rule.into(),
        argument: argument.map(str::to_owned),
        filters: is_capitalised.then(|| "cap".into()),
    };
    Token::new(space, Term::Site(site.into()))
}
