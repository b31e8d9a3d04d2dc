//! The published model.

use std::sync::{Arc, OnceLock};

use sentplan_rules::{Faults, GenerateError, Grammar, Options, Output, Probability, RuleFile, START, Trust};
use sentplan_tree::{Context, Dialect, Tree};
use smallvec::SmallVec;

use crate::compiled::{Compiled, Source};
use crate::corrections::{StoredCorrection, UserRules};
use crate::reading::Reader;
use crate::rewrite::{Roles, Side};

/// Two rule files, ready to generate: the learned one, which training replaces, and the user's, which only the user changes.
///
/// A model never changes, and its clones share everything. Each correction gives a new one.
#[derive(Clone)]
pub struct Model(pub(crate) Arc<Parts>);

pub(crate) struct Parts {
    pub learned: Arc<Source>,
    pub own: Arc<Source>,
    user: UserRules,
    fields: Vec<String>,
    silent: Vec<String>,
    /// The user's file alone, if it has rules.
    approved: Option<Compiled>,
    /// Both files as one. There is none if either has no rules, or the two disagree on a column's kind.
    combined: Option<Compiled>,
    /// The learned file under the user's bans, if there is no combined file or that may misread its cells.
    fallback: Option<Compiled>,
    /// Whether the user's file is for rows alone.
    is_flat: bool,
    reader: OnceLock<Reader>,
}

impl Model {
    /// A model of a learned file and the user's part. `fields` are the columns of a spreadsheet that make up a plan.
    pub fn new(learned: RuleFile, fields: Vec<String>, user: UserRules) -> Result<Self, Faults> {
        Self::restore(learned, fields, Vec::new(), user)
    }

    /// [`Model::new`], with the [labels that were declared silent](Model::silent).
    pub fn restore(
        learned: RuleFile,
        fields: Vec<String>,
        silent: Vec<String>,
        user: UserRules,
    ) -> Result<Self, Faults> {
        Self::assemble(Arc::new(Source::new(Side::Learned, learned)), fields, silent, user, None)
    }

    /// A model of nothing but a rule file. Its wordings keep any doubts that they have.
    pub fn from_rules(text: &str) -> Result<Self, Faults> {
        let file = RuleFile::parse(text)?;
        let read = file.columns.iter().filter(|(_, column)| column.value.is_none() && !file.has_patterns());
        let user = UserRules { text: text.to_owned(), ..UserRules::default() };
        Self::new(RuleFile::default(), read.map(|(name, _)| name.clone()).collect(), user)
    }

    pub(crate) fn with_user(&self, user: UserRules) -> Result<Self, Faults> {
        Self::assemble(self.0.learned.clone(), self.0.fields.clone(), self.0.silent.clone(), user, Some(self))
    }

    /// `earlier` is the model that it replaces, whose compiled parts may serve again.
    pub(crate) fn assemble(
        learned: Arc<Source>,
        fields: Vec<String>,
        silent: Vec<String>,
        user: UserRules,
        earlier: Option<&Self>,
    ) -> Result<Self, Faults> {
        let own = match earlier.filter(|earlier| earlier.user().text == user.text) {
            Some(earlier) => earlier.0.own.clone(),
            None if user.text.trim().is_empty() => Arc::new(Source::new(Side::User, RuleFile::default())),
            None => Arc::new(Source::new(Side::User, RuleFile::parse(&user.text)?)),
        };
        let [approved, combined, fallback] =
            earlier.map_or([None; 3], |it| [&it.0.approved, &it.0.combined, &it.0.fallback].map(Option::as_ref));
        let (has_own, has_learned) = (!own.file.rules.is_empty(), !learned.file.rules.is_empty());
        let combined =
            (has_own && has_learned).then(|| Compiled::both(&own, &learned, &silent, combined).ok()).flatten();

        let reads_alike = learned.file.columns.iter().all(|(name, column)| {
            let held = own.file.columns.get(name).filter(|_| column.value.is_none());
            held.is_none_or(|it| (it.kind, &it.notation, &it.blank) == (column.kind, &column.notation, &column.blank))
        });
        let needs_fallback = !has_own || (has_learned && (combined.is_none() || !reads_alike));
        let fallback = needs_fallback.then(|| Compiled::one(&learned, &own.file, &silent, fallback)).transpose()?;
        let approved = has_own.then(|| Compiled::one(&own, &own.file, &silent, approved)).transpose()?;
        let is_flat = !own.file.has_patterns();
        let reader = OnceLock::new();
        Ok(Self(Arc::new(Parts { learned, own, user, fields, silent, approved, combined, fallback, is_flat, reader })))
    }

    /// The learned file.
    pub fn learned(&self) -> &RuleFile {
        &self.0.learned.file
    }

    /// The user's file, and the corrections that made it.
    pub fn user(&self) -> &UserRules {
        &self.0.user
    }

    /// The corrections, oldest first.
    pub fn corrections(&self) -> &[StoredCorrection] {
        &self.0.user.corrections
    }

    /// The columns of a spreadsheet that make up a plan. There are none if the model was not learned from columns.
    pub fn fields(&self) -> &[String] {
        &self.0.fields
    }

    /// The labels that were declared silent. Leaving out any other value is reported, and fails a strict request.
    pub fn silent(&self) -> &[String] {
        &self.0.silent
    }

    /// All its rules as one file, with the bans applied.
    pub fn whole(&self) -> &RuleFile {
        self.widest().file()
    }

    /// The compiled form of [`Model::whole`].
    pub fn grammar(&self) -> &Grammar {
        &self.widest().grammar
    }

    pub(crate) fn widest(&self) -> &Compiled {
        let Parts { approved, combined, fallback, .. } = &*self.0;
        let widest = combined.as_ref().or(approved.as_ref()).or(fallback.as_ref());
        widest.expect("a model without rules of the user's has the learned file as its fallback")
    }

    pub(crate) fn roles(&self, side: Side) -> &Roles {
        if side == Side::User { self.0.own.roles() } else { self.0.learned.roles() }
    }

    pub(crate) fn reader(&self) -> &Reader {
        self.0.reader.get_or_init(|| Reader::new(self.whole()))
    }

    /// The dialect of its logical forms.
    pub fn dialect(&self) -> Dialect {
        self.grammar().dialect()
    }

    /// How many wordings the user's file has.
    pub fn user_rule_count(&self) -> usize {
        self.0.own.file.rules.values().map(Vec::len).sum()
    }

    /// How many wordings its two files have, not counting those that serve only for back-off.
    pub fn rule_count(&self) -> usize {
        self.user_rule_count() + self.learned().rules.values().flatten().filter(|it| it.back_off.is_none()).count()
    }

    /// The outputs for a plan, best first. There is at least one.
    ///
    /// With [`Trust::Approved`], they come from the user's file alone. Otherwise a text of that file comes first, and where
    /// there is none, the user's sentences are mixed with learned ones.
    pub fn generate(&self, plan: &Tree, context: &Context, options: &Options) -> Result<Vec<Output>, GenerateError> {
        let outputs = self.derive(plan, context, options)?.into_iter().map(|(compiled, mut output)| {
            compiled.restore_ids(&mut output);
            output
        });
        Ok(outputs.collect())
    }

    /// The outputs, each with the file whose ids it has.
    pub(crate) fn derive(
        &self,
        plan: &Tree,
        context: &Context,
        options: &Options,
    ) -> Result<SmallVec<[(&Compiled, Output); 1]>, GenerateError> {
        let Parts { approved, combined, fallback, is_flat, .. } = &*self.0;
        let wants_approved = options.trust == Trust::Approved;
        if wants_approved && approved.is_none() && self.learned().rules.contains_key(START) {
            return Err(GenerateError::Withheld("the model has no approved wordings yet: review it first".into()));
        }
        let is_alone = (wants_approved && approved.is_some()) || (combined.is_none() && fallback.is_none());
        let own = approved.iter().map(|it| (it, true));
        let others = combined.iter().chain(fallback).filter(|_| !is_alone).map(|it| (it, false));
        let (mut found, mut failure) = (SmallVec::<[(&Compiled, Output); 1]>::new(), GenerateError::Untrained);
        for (compiled, is_own) in own.chain(others) {
            // Where learned rules are next in line, they come before a guess, and may say a column that this file lacks.
            let own_options = is_own.then(|| Options {
                guess: options.guess && is_alone,
                diagnose: options.diagnose && is_alone,
                max_doubt: Probability::new(options.doubt_limit()),
                ignore_undeclared: options.ignore_undeclared || (is_alone && *is_flat),
                ..options.clone()
            });
            match compiled.grammar.generate(plan, context, own_options.as_ref().unwrap_or(options)) {
                Err(GenerateError::Interrupted) => return Err(GenerateError::Interrupted),
                Err(error) => failure = error,
                Ok(outputs) => {
                    for mut output in outputs {
                        output.trust = if is_own { output.trust } else { output.trust.min(Trust::Attested) };
                        let is_same = |it: &Output| it.text == output.text && it.logical_form == output.logical_form;
                        if found.len() < options.n_best.max(1) && !found.iter().any(|(_, it)| is_same(it)) {
                            found.push((compiled, output));
                        }
                    }
                    if !is_own || found.len() >= options.n_best {
                        break;
                    }
                }
            }
        }
        if found.is_empty() { Err(failure) } else { Ok(found) }
    }
}
