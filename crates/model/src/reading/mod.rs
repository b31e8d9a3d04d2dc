//! Reading any text against a plan: where it says each value, and whether it drops, invents or swaps one.
//!
//! This sees no derivation, so it is no more trusting of the model's texts than of a person's. All that it knows of the
//! language is in the rule file: the forms of the slots, and which words go with which conditions.

mod conditions;
mod facts;
mod inventions;
mod known;
mod mentions;
mod truth;

use std::collections::HashSet;

use indexmap::IndexSet;
use sentplan_rules::{GenerateError, Locale, RuleFile, Segment};
use sentplan_tree::{Context, Example, Tree};

use self::facts::{Fact, Facts};
pub(crate) use self::inventions::figures;
use self::known::{Known, Use};
use self::mentions::Mention;
use crate::Model;
use crate::rewrite::{Roles, Side, words};

/// What looks wrong with a text for a plan.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Audit {
    /// The values that must be said and were not found, as `key="value"`.
    pub missing: Vec<String>,
    /// The figures, names and other values in the text that the plan does not explain.
    pub unexplained: Vec<String>,
    /// The values that seem swapped, and the words whose conditions the plan fails, each with the reason.
    pub untrue: Vec<String>,
}

/// A text as a wording of its plan.
#[derive(Default)]
pub(crate) struct Reading {
    pub audit: Audit,
    /// The pattern of the plan, unless it is a row.
    pub pattern: Option<String>,
    /// The text, with a slot for each value that it copies.
    pub segments: Vec<Segment>,
    /// The values that its own words say.
    pub says: Vec<String>,
    /// The values that it was not seen to say.
    pub unsaid: Vec<String>,
    /// The tests that another plan must pass for these words to be true of it.
    pub conditions: IndexSet<String>,
    /// The tests that only this plan passes.
    pub identity: Vec<String>,
    /// The columns that the file lacks, each with whether it comes from the context.
    pub new_columns: Vec<(String, bool)>,
}

/// A rule file, prepared for reading texts.
pub(crate) struct Reader {
    /// The file without its rules.
    file: RuleFile,
    locale: Locale,
    wordings: Vec<Known>,
    /// The literal words of all wordings, as they are spelled.
    vocabulary: HashSet<String>,
    /// Whether a capital inside a sentence marks a name. In German it does not.
    capitals_mark_names: bool,
    /// The mark with which all sentences end, if they do.
    full_stop: Option<char>,
    /// Whether the wordings are logical forms.
    pub writes_forms: bool,
}

/// A text while it is read.
struct Text<'a> {
    reader: &'a Reader,
    text: &'a str,
    facts: &'a Facts,
    uses: &'a [Use<'a>],
    /// From left to right.
    mentions: Vec<Mention>,
    /// All its words.
    words: Vec<String>,
    /// The words outside the mentions.
    own_words: HashSet<String>,
}

impl Model {
    /// Checks any text against a plan, by what the rules teach. It fails if the plan cannot be read.
    pub fn audit(&self, plan: &Tree, context: &Context, text: &str) -> Result<Audit, GenerateError> {
        let mut example = Example::new(plan.clone());
        example.context.clone_from(context);
        Ok(self.reader().read(&example, text, &[])?.audit)
    }
}

impl Reader {
    pub fn new(file: &RuleFile) -> Self {
        let roles = Roles::new(Side::Learned, file);
        let wordings = Vec::from_iter(roles.lines.values().flatten().map(|line| Known::new(&roles, line)));
        let (vocabulary, capitals_mark_names) = inventions::vocabulary(&roles);
        let ends = ['.', '。', '।'];
        let full_stop = ends.into_iter().find(|&end| file.rules.values().flatten().any(|it| it.say.ends_with(end)));
        let is_closed = roles.is_closed(sentplan_rules::START) || roles.has_patterns(sentplan_rules::START);
        let writes_forms = file.rules.values().flatten().any(|wording| wording.is_form);
        let file = RuleFile { rules: Default::default(), ..file.clone() };
        Self {
            file,
            locale: roles.locale,
            wordings,
            vocabulary,
            capitals_mark_names,
            full_stop: full_stop.filter(|_| is_closed),
            writes_forms,
        }
    }

    /// A typed text with single spaces, and with its last full stop if the file's texts have one.
    pub fn finished(&self, text: &str) -> String {
        let line = |line: &str| {
            let indent = line.len() - line.trim_start_matches(' ').len();
            line[..indent].to_owned() + &Vec::from_iter(line.split(' ').filter(|word| !word.is_empty())).join(" ")
        };
        let mut text = Vec::from_iter(text.trim().lines().map(line)).join("\n");
        text.extend(self.full_stop.filter(|_| text.ends_with(char::is_alphanumeric)));
        text
    }

    /// Reads a text for an example's plan. Other examples tell which values the columns can have.
    pub fn read(&self, example: &Example, text: &str, others: &[&Example]) -> Result<Reading, GenerateError> {
        example.plan.check_limits().map_err(|limit| GenerateError::TooLarge(limit.to_string()))?;
        let facts = Facts::new(self, example)?;
        let uses = Vec::from_iter(self.wordings.iter().flat_map(|known| known.uses(&facts, &self.locale)));
        let (mentions, words, own_words) = (Vec::new(), words(text).collect(), HashSet::new());
        let mut text = Text { reader: self, text, facts: &facts, uses: &uses, mentions, words, own_words };
        let strangers = text.find_mentions(others);
        text.own_words = text.own_runs().flat_map(|bytes| crate::rewrite::words(&text.text[bytes])).collect();

        let mut reading = Reading { pattern: facts.pattern.clone(), segments: text.segments(), ..Reading::default() };
        let mut said: HashSet<usize> = text.mentions.iter().flat_map(|it| it.facts.iter().copied()).collect();
        let worded = text.worded(example, &said, &mut reading.conditions);
        reading.says = worded.iter().map(|&fact| facts.all[fact].variable.clone()).collect();
        said.extend(worded);
        text.add_conditions(&said, &mut reading.conditions);

        let unsaid = || facts.all.iter().enumerate().filter(|(at, it)| it.is_owed && !said.contains(at)).map(|it| it.1);
        reading.unsaid = unsaid().map(|fact| fact.variable.clone()).collect();
        let missing = unsaid().filter(|fact| !fact.is_computed).map(Fact::describe).collect();
        reading.says.extend(unsaid().filter(|fact| fact.is_computed).map(|fact| fact.variable.clone()));
        reading.unsaid.retain(|name| !reading.says.contains(name));
        let unexplained =
            IndexSet::<_>::from_iter(text.inventions().into_iter().chain(strangers)).into_iter().collect();
        reading.audit =
            Audit { missing, unexplained, untrue: text.swap().into_iter().chain(text.false_words()).collect() };
        (reading.identity, reading.new_columns) = (facts.identity(&self.file), facts.new_columns.clone());
        Ok(reading)
    }
}
