//! A model's wordings, with their lines and the examples that teach them.

use std::collections::HashMap;
use std::sync::OnceLock;

use indexmap::IndexSet;
use sentplan_engine::ExampleId;
use sentplan_model::{CorrectionError, RuleQuery, RuleReport};
use sentplan_rules::{AltoGrammar, RuleId};
use sentplan_store::Model;
use sentplan_tree::escape_controls;
use tonic::Status;
use unicode_normalization::UnicodeNormalization;

use crate::Published;
use crate::proto::{self, GrammarFormat, RulePart};
use crate::wire::{self, Invalid, MAX_BATCH};

/// How many ids of examples come with a rule in a list.
const LISTED_EXAMPLES: usize = 10;
/// How many examples come with each rule of an explanation.
const EXPLAINING_EXAMPLES: usize = 3;
/// How many come with a rule by itself.
const SHOWN_EXAMPLES: usize = 20;

/// A model's rules, as they are looked into.
pub struct RuleBook {
    pub published: Published,
    /// The file that lines are counted in, if it is not the one that the model would write.
    text: Option<String>,
    /// Found when they are first needed, since that takes writing the whole file.
    lines: OnceLock<HashMap<RuleId, usize>>,
}

impl RuleBook {
    pub fn new(published: Published) -> Self {
        Self { published, text: None, lines: OnceLock::new() }
    }

    /// The rules of a model that has this file among them.
    pub fn in_file(published: Published, text: String) -> Self {
        Self { text: Some(text), ..Self::new(published) }
    }

    /// The rules as they would be after ApplyRuleFile.
    pub fn draft(&self, text: String) -> Result<Self, Status> {
        Ok(Self::in_file(self.published.apply_rules(&text).map_err(wire::invalid_rules)?, text))
    }

    fn with_line(&self, rule: &RuleReport, most_examples: usize) -> proto::Rule {
        let lines = self.lines.get_or_init(|| {
            let text = self.text.clone().map_or_else(|| self.published.rules_text(None), Ok);
            text.and_then(|text| self.published.lines_in(&text)).unwrap_or_default()
        });
        let line = lines.get(&rule.id).map_or(0, |&line| line as i32);
        proto::Rule { line, ..wire::rule_to_wire(rule, most_examples) }
    }

    /// Adds the rules that the explanations use, and gives the examples that are to be shown with them.
    pub fn annotate(&self, response: &mut proto::ExplainResponse) -> Vec<ExampleId> {
        let steps = response.explanations.iter().flat_map(|explanation| &explanation.steps);
        let ids: IndexSet<_> = steps.filter_map(|step| step.rule_id.parse().ok()).collect();
        let rules = self.published.rules(&RuleQuery { ids: Some(ids.into_iter().collect()), ..Default::default() });
        response.rules = rules.iter().map(|rule| self.with_line(rule, LISTED_EXAMPLES)).collect();
        let mut examples = Vec::from_iter(rules.iter().flat_map(|rule| first_examples(rule, EXPLAINING_EXAMPLES)));
        examples.sort();
        examples.dedup();
        examples
    }

    /// The rules with a label and some words. Either may be empty.
    pub fn search(&self, label: &str, words: &str) -> Vec<proto::Rule> {
        let given = |text: &str| (!text.trim().is_empty()).then(|| text.nfc().collect());
        let found = self.published.rules(&RuleQuery { label: given(label), words: given(words), ids: None });
        found.iter().map(|rule| wire::rule_to_wire(rule, LISTED_EXAMPLES)).collect()
    }

    /// One rule, and the examples that are to be shown with it.
    pub fn rule(&self, id: &str) -> Result<(proto::Rule, Vec<ExampleId>), Status> {
        let id = wire::rule_id_from_wire(id)?;
        let rule = self.published.rules(&RuleQuery { ids: Some(vec![id]), ..Default::default() }).pop();
        let rule = rule.ok_or_else(|| wire::correction_failure(&CorrectionError::UnknownRule(id)))?;
        Ok((self.with_line(&rule, MAX_BATCH), first_examples(&rule, SHOWN_EXAMPLES).collect()))
    }

    /// Some or all of the rules as a rule file, or added to one.
    pub fn rule_file(&self, part: RulePart, add_to: Option<&str>) -> Result<String, Status> {
        let (learned, user) = (self.published.learned(), &self.published.user().text);
        match (part, add_to.filter(|text| !text.trim().is_empty())) {
            (RulePart::Unspecified, existing) => self.published.rules_text(existing),
            (RulePart::User, None) => Ok(user.clone()),
            (RulePart::User, Some(existing)) => {
                sentplan_rules::RuleFile::parse(user).and_then(|it| it.add_to(existing))
            }
            (RulePart::Learned, None) => Ok(learned.to_toml()),
            (RulePart::Learned, Some(existing)) => learned.add_to(existing),
        }
        .map_err(wire::invalid_rules)
    }

    pub fn export(&self, format: GrammarFormat) -> Result<String, Status> {
        match format {
            GrammarFormat::Alto => Ok(AltoGrammar::new(self.published.whole()).map_err(wire::invalid_rules)?.irtg()),
            GrammarFormat::Json => Ok(escape_controls(format!("{:#}\n", self.published.export_json()))),
            GrammarFormat::Unspecified => Err(Invalid("the format is missing or unknown".into()).into()),
        }
    }
}

fn first_examples(rule: &RuleReport, count: usize) -> impl Iterator<Item = ExampleId> {
    rule.wording.examples.iter().take(count).map(|&id| ExampleId(id))
}

/// As many of these examples as fit in one batch.
pub fn examples(model: &Model, ids: Vec<ExampleId>) -> Vec<proto::Example> {
    let example = |id: ExampleId| {
        let example = wire::example_to_wire(model.learner.example(id)?, model.metadata(id)?);
        Some(proto::Example { id: id.0 as i64, ..example })
    };
    wire::batches(ids.into_iter().filter_map(example)).next().unwrap_or_default()
}
