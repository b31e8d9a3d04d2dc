//! Makes the corrections of an earlier release again, which stored them apart from any rule file.
//!
//! There, approved sentences could follow each other in any order, and one could say some children of a relation and leave
//! the others to the next. The frames here allow the same, so the sentences do not depend on how the learner now joins its
//! own.

use sentplan_rules::source::{all_of, is_grammatical, pattern_labels};
use sentplan_rules::{START, Wording};

use super::inflections::inflections;
use crate::corrections::{Draft, List};
use crate::rewrite::{Line, Pattern, Side};
use crate::{Correction, CorrectionError, CorrectionId, Model};

/// The rule of the sentences that may open a text.
const OPENING: &str = "Opening_sentence";
/// The rule of those that may follow another.
const LATER: &str = "Later_sentence";
/// The rule that says the rest of a row or of a list. That of a relation has its label after this name.
const REST: &str = "Rest";
/// The weight of each further sentence, so that a text has few.
const FURTHER: f64 = 0.5;

/// What an earlier release stored with a correction.
#[derive(Clone, Debug, PartialEq)]
pub enum Earlier {
    /// Nothing: the correction says it all.
    Itself,
    /// The rule that is banned or preferred.
    Rule {
        /// The rule, written for people.
        template: String,
        /// Its words and slots, with a site such as `{Gap}` for any words.
        say: String,
    },
    /// An approved sentence. Its slots may have the short names of a review.
    Approved {
        /// The sentence, in the learned file's names.
        wording: Wording,
        /// Whether it may open a text.
        opens: bool,
        /// The model's own pattern, if a reviewer changed the words or the condition.
        replaces: Option<String>,
    },
}

impl Model {
    /// The model with a correction that it held in an earlier release, under the same id. It is not judged again.
    pub fn reinstate(
        &self,
        id: CorrectionId,
        correction: Correction,
        earlier: Earlier,
    ) -> Result<Self, CorrectionError> {
        let mut draft = Draft::new(self);
        draft.last_id = id.0.saturating_sub(1);
        let current =
            |pattern: &str| self.current_pattern(pattern, Side::Learned).map_err(CorrectionError::InvalidSentence);
        let mut shown = String::new();
        match (&correction, earlier) {
            (Correction::BanPhrase(phrase), _) => draft.add_item(List::Phrases, phrase),
            (Correction::Reject(sentence), _) => draft.add_item(List::Sentences, &current(&sentence.pattern)?),
            (Correction::Say(example) | Correction::SayOnly(example), _) => {
                let (_, reading) = self.read_example(example, &[])?;
                draft.add_text(
                    example,
                    &reading,
                    matches!(correction, Correction::Say(_)) && reading.unsaid.is_empty(),
                );
            }
            (_, Earlier::Rule { template, say }) => {
                draft.add_item(
                    if matches!(correction, Correction::BanRule(_)) { List::Wordings } else { List::Preferred },
                    &say,
                );
                shown = template;
            }
            (_, Earlier::Approved { wording, opens, replaces }) => {
                let replaces = replaces.as_deref().map(current).transpose()?;
                let when =
                    wording.when.as_deref().map(|when| self.current_condition(when)).filter(|when| !when.is_empty());
                let wording = Wording { say: current(&wording.say)?, when, ..wording };
                let wordings = inflections(self.0.learned.roles(), &self.agreeing(&wording, replaces.as_deref()));
                wordings.into_iter().for_each(|wording| draft.add_sentence(wording, opens));
                replaces.iter().for_each(|own| draft.add_item(List::Sentences, own));
            }
            (_, Earlier::Itself) => {
                return Err(CorrectionError::InvalidSentence("the correction has no wording".into()));
            }
        }
        draft.record(correction, shown);
        draft.last_id = draft.last_id.max(self.user().last_id);
        Ok(draft.finish()?)
    }

    /// A stored sentence has one form of each word that agrees with a value. The learned sentence with its words shows which
    /// words those are.
    fn agreeing(&self, wording: &Wording, replaces: Option<&str>) -> Wording {
        let (roles, line) = (self.0.learned.roles(), Line::new(Side::Learned, "", wording));
        if wording.plan.is_some() {
            return wording.clone();
        }
        let pattern = Pattern::sentence(replaces.unwrap_or(&wording.say));
        let sentences = roles.unit_lines();
        let twin =
            sentences.flat_map(|it| pattern.divide(roles, it.clone())).find_map(|(line, is_it)| is_it.then_some(line));
        let Some(twin) = twin else {
            let all = Wording::new(String::from_iter(roles.agreeing().map(|rule| format!("{{{rule}}}"))));
            return self.with_agreement(line, &Line::new(Side::Learned, "", &all)).head;
        };
        let when =
            all_of(line.clauses().into_iter().chain(twin.clauses().into_iter().filter(|test| is_grammatical(test))));
        let say = if replaces.is_none() && twin.slots().eq(line.slots()) {
            twin.say()
        } else {
            self.with_agreement(line, &twin).head.say
        };
        Wording { say, when, ..wording.clone() }
    }
}

/// A pattern's outer label and its children, if it is a list or a relation: `infer` and `a(x), b(y)` for `infer({a(x), b(y)})`.
fn children_of(pattern: &str) -> Option<(&str, &str)> {
    let (label, inside) = match pattern.split_once('(').filter(|_| !pattern.starts_with(['{', '['])) {
        Some((label, rest)) => (label, rest.strip_suffix(')')?),
        None => ("", pattern),
    };
    let children = inside.strip_prefix(['{', '['])?.strip_suffix(['}', ']'])?;
    Some((label, children.trim_end_matches("...").trim_end_matches([',', ' '])))
}

/// The variables for what a sentence leaves of inner relations, each with its label: `...rest2_infer`. The innermost is first.
fn inner_rests(pattern: &str) -> impl Iterator<Item = (&str, &str)> {
    let variables = pattern.split("...").skip(1).filter_map(|after| after.split(')').next());
    variables.filter_map(|variable| Some((variable, variable.strip_prefix("rest")?.split_once('_')?.1)))
}

fn rest_of(label: &str) -> String {
    if label.is_empty() { REST.to_owned() } else { format!("{REST}_{}", sentplan_rules::column_name(label)) }
}

fn frame(plan: Option<String>, say: String, weight: f64) -> Wording {
    Wording { plan, weight, ..Wording::new(say) }
}

impl Draft<'_> {
    fn add_sentence(&mut self, wording: Wording, opens: bool) {
        self.file.rules.entry(START.to_owned()).or_default();
        [OPENING, LATER].into_iter().for_each(|rule| _ = self.file.rules.entry(rule.to_owned()).or_default());
        let rule = if opens { OPENING } else { LATER };
        let Some(plan) = wording.plan.clone() else {
            self.add_learned(rule, &wording, "");
            self.sort_by_columns(LATER);
            self.add_wording(START, Wording::new(format!("{{{OPENING}}} {{{REST}}}")));
            self.add_wording(REST, Wording::new(""));
            return self.add_wording(REST, frame(None, format!("{{{LATER}}} {{{REST}}}"), FURTHER));
        };
        match children_of(&plan) {
            None => _ = self.add_learned(rule, &wording, ""),
            Some((label, children)) => {
                let (rest, members) = (rest_of(label), format!("{{{children}, ...rest}}"));
                let whole = if label.is_empty() { members.clone() } else { format!("{label}({children}, ...rest)") };
                let mut site = String::new();
                for (variable, label) in inner_rests(children) {
                    site.push_str(&format!(" {{{}({variable})}}", rest_of(label)));
                    self.add_list(label);
                }
                site.push_str(&format!(" {{{rest}(rest)}}"));
                let as_rest = self.add_learned(rule, &Wording { plan: Some(whole), ..wording.clone() }, &site);
                self.add_wording(&rest, Wording { plan: Some(members), ..as_rest });
                self.add_list(label);
            }
        }
        self.add_wording(LATER, Wording::new(format!("{{{OPENING}}}")));
        self.add_wording(
            START,
            frame(Some("[first, ...rest]".into()), format!("{{{OPENING}(first)}} {{{REST}(rest)}}"), 1.0),
        );
        self.add_wording(START, Wording::new(format!("{{{OPENING}}}")));
        self.add_list("");
        for label in self.wordless_relations() {
            let rest = rest_of(&label);
            for rule in [OPENING, LATER] {
                let say = format!("{{{rule}(first)}} {{{rest}(rest)}}");
                self.add_wording(rule, frame(Some(format!("{label}(first, ...rest)")), say, FURTHER));
            }
            self.add_list(&label);
        }
    }

    /// The frames that say the remaining children of a relation, one sentence after another.
    fn add_list(&mut self, label: &str) {
        let rest = rest_of(label);
        self.add_wording(&rest, frame(Some("[]".into()), String::new(), 1.0));
        self.add_wording(
            &rest,
            frame(Some("{first, ...rest}".into()), format!("{{{LATER}(first)}} {{{rest}(rest)}}"), FURTHER),
        );
    }

    /// The relations that the examples leave without a word.
    fn wordless_relations(&self) -> Vec<String> {
        let roles = self.model.0.learned.roles();
        let frames = roles.lines.values().flatten().filter(|line| !line.has_words() && line.head.back_off.is_none());
        let patterns = frames.filter(|line| line.sites().count() > 0).filter_map(|line| line.head.plan.as_deref());
        let label = |pattern: &str| {
            pattern_labels(pattern).into_iter().next().filter(|it| pattern.starts_with(&format!("{it}(")))
        };
        indexmap::IndexSet::<_>::from_iter(patterns.filter_map(label)).into_iter().collect()
    }

    /// Among equal weights the earlier wording wins, so this puts a row's sentences in the order of its columns, and
    /// the one with more conditions first.
    fn sort_by_columns(&mut self, rule: &str) {
        let columns = &self.file.columns;
        let position = |wording: &Wording| {
            let line = Line::new(Side::User, rule, wording);
            let said = line.slots().flat_map(sentplan_rules::source::names).chain(wording.says.iter().cloned());
            (said.filter_map(|name| columns.get_index_of(&name)).max(), std::cmp::Reverse(line.clauses().len()))
        };
        self.file.rules.get_mut(rule).into_iter().for_each(|wordings| wordings.sort_by_cached_key(position));
    }
}
