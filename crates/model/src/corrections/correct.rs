//! Applying and undoing one correction.

use rayon::prelude::*;
use sentplan_rules::{Options, Output, Probability, RuleId, Wording};
use sentplan_tree::Example;

use super::{Correction, CorrectionError, CorrectionId, Draft, List, StoredCorrection};
use crate::Model;
use crate::rewrite::{Line, Pattern, RETYPED, words};

/// How many examples are said again to see that a ban leaves them a text.
const TRIED_EXAMPLES: usize = 1_000;

impl Model {
    /// The model with one more correction, and that correction's id. One that it holds already changes nothing.
    ///
    /// A ban must leave a text for each of the `examples`, and they tell which other values a retyped text must not have.
    pub fn correct(
        &self,
        correction: Correction,
        examples: &[&Example],
    ) -> Result<(Self, CorrectionId), CorrectionError> {
        if let Some(held) = self.corrections().iter().find(|held| held.correction == correction) {
            return Ok((self.clone(), held.id));
        }
        let mut draft = Draft::new(self);
        let template = match &correction {
            Correction::BanPhrase(phrase) if phrase.trim().is_empty() => return Err(CorrectionError::EmptyPhrase),
            Correction::BanPhrase(phrase) => {
                draft.add_item(List::Phrases, phrase.trim());
                String::new()
            }
            Correction::BanRule(id) | Correction::PreferRule(id) => {
                let is_ban = matches!(correction, Correction::BanRule(_));
                let line = self.line(*id).ok_or(CorrectionError::UnknownRule(*id))?;
                let (list, opposite) =
                    if is_ban { (List::Wordings, List::Preferred) } else { (List::Preferred, List::Wordings) };
                let is_opposed = |held: &&StoredCorrection| held.items(opposite).any(|say| self.has_words(line, say));
                if let Some(held) = self.corrections().iter().find(is_opposed) {
                    return Err(CorrectionError::Contradiction(held.id));
                }
                draft.add_item(list, &self.roles(line.side).plain(line));
                line.template()
            }
            Correction::Say(example) | Correction::SayOnly(example) => {
                return self.retype(example, &correction, examples);
            }
            Correction::Approve(_) | Correction::Reject(_) => {
                return Err(CorrectionError::InvalidSentence("give verdicts on sentences in a review".into()));
            }
        };
        let is_ban = !matches!(correction, Correction::PreferRule(_));
        let id = draft.record(correction, template);
        let corrected = draft.finish()?;
        if is_ban {
            self.check_ban(&corrected, examples)?;
        }
        Ok((corrected, id))
    }

    /// The model without these corrections, and those of them that it held.
    pub fn undo(&self, ids: &[CorrectionId]) -> Result<(Self, Vec<CorrectionId>), CorrectionError> {
        let mut draft = Draft::new(self);
        let undone = draft.undo(|held| ids.contains(&held.id));
        Ok((if undone.is_empty() { self.clone() } else { draft.finish()? }, undone))
    }

    /// The wording that a retyped text or an approval added to the user's file, with the name of its rule.
    pub fn wording_of(&self, id: CorrectionId) -> Option<(&str, &Wording)> {
        let held = self.corrections().iter().find(|held| held.id == id)?;
        self.0.own.roles().lines.values().flatten().find(|line| held.made(line)).map(|line| (&*line.rule, &line.head))
    }

    /// The wordings of both files, the user's first.
    pub(crate) fn lines(&self) -> impl Iterator<Item = &Line> {
        self.0.own.roles().lines.values().chain(self.0.learned.roles().lines.values()).flatten()
    }

    fn line(&self, id: RuleId) -> Option<&Line> {
        self.lines().find(|line| line.root == id)
    }

    /// Whether a line has the words of a banned or preferred wording.
    pub(crate) fn has_words(&self, line: &Line, say: &str) -> bool {
        Pattern::wording(say).is_in(self.roles(line.side), line)
    }

    /// The correction that bans a wording in this line, or a phrase in these runs of words.
    pub(crate) fn ban_on(&self, line: &Line, runs: &[&str]) -> Option<CorrectionId> {
        let has = |phrase: &str| {
            let phrase = Vec::from_iter(words(phrase));
            !phrase.is_empty()
                && runs.iter().any(|run| Vec::from_iter(words(run)).windows(phrase.len()).any(|it| it == phrase))
        };
        let bans = |held: &&StoredCorrection| {
            held.items(List::Phrases).any(has) || held.items(List::Wordings).any(|say| self.has_words(line, say))
        };
        self.corrections().iter().find(bans).map(|held| held.id)
    }

    /// The best output for an example's plan, however doubtful it is.
    pub(crate) fn best(&self, example: &Example) -> Option<Output> {
        let options = Options { max_doubt: Some(Probability::CERTAIN), rerank: false, ..Options::default() };
        self.generate(&example.plan, &example.context, &options).ok()?.into_iter().next()
    }

    /// Fails if a ban has taken away a retyped text, or the last text of an example.
    fn check_ban(&self, banned: &Self, examples: &[&Example]) -> Result<(), CorrectionError> {
        let retyped = self.corrections().iter().filter(|held| held.entries.iter().any(|entry| entry.list == RETYPED));
        for (id, example) in retyped.filter_map(|held| Some((held.id, held.correction.example()?))) {
            if crate::differ(self.best(example).as_ref(), banned.best(example).as_ref()) {
                return Err(CorrectionError::Contradiction(id));
            }
        }
        let is_lost = |example: &&&Example| banned.best(example).is_none() && self.best(example).is_some();
        match examples.par_iter().take(TRIED_EXAMPLES).find_first(is_lost) {
            Some(example) => Err(CorrectionError::OnlyWording(example.plan.to_string())),
            None => Ok(()),
        }
    }
}
