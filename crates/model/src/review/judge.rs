//! Takes a reviewer's verdicts, all or none.

use std::collections::{HashMap, HashSet};

use sentplan_rules::source::names;
use sentplan_rules::{Segment, Wording};

use super::ids::{line_of, other_genders, twins_of};
use super::{Judgement, Verdict};
use crate::corrections::{Draft, List};
use crate::rewrite::{Line, Side, Term, terms};
use crate::{Correction, CorrectionError, Entry, Model, Sentence, StoredCorrection};

/// A verdict that can be carried out.
struct Ruling {
    verdict: Verdict,
    sentence: Sentence,
    line: Line,
    /// The learned sentences in other rules that the verdict is on too.
    twins: Vec<Line>,
    /// The columns that the reviewer's words have, and that the learned sentence in their place leaves to others.
    repeated: Vec<String>,
    /// The model's own words, if the reviewer changed them or their condition.
    replaces: Option<String>,
    /// What an earlier verdict needed around the sentence, if that was learned by an earlier training.
    kept: Vec<Entry>,
}

/// What two patterns share if they differ only in case, marks and forms.
fn words_of(pattern: &str) -> Vec<Term> {
    let unplaced = |term| if let Term::Site(_) = term { Term::Site(0) } else { term };
    terms(&Line::new(Side::User, "", &Wording::new(pattern)).segments).into_iter().map(unplaced).collect()
}

fn verdict_of(held: &StoredCorrection) -> Verdict {
    if matches!(held.correction, Correction::Approve(_)) { Verdict::Approve } else { Verdict::Reject }
}

impl Model {
    /// The model under these verdicts, or the position of each that is refused, with the reason. A verdict takes the place
    /// of an earlier one on its sentence, and of the opposite one on the same words.
    pub fn judge(&self, judgements: &[Judgement]) -> Result<Self, Vec<(usize, CorrectionError)>> {
        self.require_sentences().map_err(|error| vec![(0, error)])?;
        let (mut rulings, mut refusals) = (Vec::new(), Vec::new());
        let (mut ids, mut verdicts) = (HashSet::new(), HashMap::new());
        for (at, judgement) in judgements.iter().enumerate() {
            let outcome = self.ruling(judgement).and_then(|(sentence, ruling)| {
                if *verdicts.entry(words_of(&sentence.pattern)).or_insert(judgement.verdict) != judgement.verdict {
                    return Err("an earlier line has the opposite verdict on the same words".to_owned());
                }
                if ids.insert(sentence.id) { Ok(ruling) } else { Err("an earlier line has the same id".to_owned()) }
            });
            match outcome {
                Ok(ruling) => rulings.extend(ruling.map(|ruling| (at, ruling))),
                Err(cause) => refusals.push((at, CorrectionError::InvalidSentence(cause))),
            }
        }
        if !refusals.is_empty() {
            return Err(refusals);
        } else if rulings.is_empty() {
            return Ok(self.clone());
        }
        let carry_out = |rulings: &[(usize, Ruling)]| {
            let mut draft = Draft::new(self);
            rulings.iter().for_each(|(_, ruling)| draft.carry_out(ruling));
            draft.finish()
        };
        carry_out(&rulings).map_err(|faults| {
            let alone = rulings
                .chunks(1)
                .filter_map(|one| Some((one[0].0, carry_out(one).err()?.0.into_iter().find(|it| !it.is_warning)?)));
            let named = Vec::from_iter(alone.map(|(at, fault)| (at, CorrectionError::InvalidSentence(fault.message))));
            if named.is_empty() { vec![(rulings[0].0, faults.into())] } else { named }
        })
    }

    /// The sentence as the reviewer left it, and what to do unless the model has that verdict already.
    fn ruling(&self, judgement: &Judgement) -> Result<(Sentence, Option<Ruling>), String> {
        let Judgement { id, verdict, pattern, when, example } = judgement;
        let [pattern, when] = [pattern, when].map(|it| it.as_deref().map(|text| text.trim_matches(' ')));
        let id = match id.trim() {
            "" => format!(
                "u{}",
                Wording { when: when.map(str::to_owned), ..Wording::new(pattern.unwrap_or_default()) }.id()
            ),
            id => id.to_owned(),
        };
        let held = self.corrections().iter().find(|held| held.correction.sentence().is_some_and(|it| it.id == id));
        let learned = line_of(self.0.learned.roles(), &id);
        let listed = match (held.and_then(|held| held.correction.sentence()), &learned) {
            (Some(sentence), _) => sentence.clone(),
            (None, Some(line)) => Sentence {
                id,
                pattern: line.say(),
                when: line.head.when.clone().unwrap_or_default(),
                example: example.clone(),
            },
            (None, None) if judgement.id.trim().is_empty() => {
                Sentence { id, example: example.clone(), ..Sentence::default() }
            }
            (None, None) => {
                return Err(format!("the model has no sentence {id:?}: if it has changed, list its sentences again"));
            }
        };
        let is_edited = |new: &&str, old: &str| {
            new.trim() != old.trim() && (*verdict == Verdict::Approve || listed.pattern.is_empty())
        };
        let sentence = Sentence {
            pattern: pattern.filter(|new| is_edited(new, &listed.pattern)).unwrap_or(&listed.pattern).to_owned(),
            when: when.filter(|new| is_edited(new, &listed.when)).unwrap_or(&listed.when).to_owned(),
            ..listed.clone()
        };
        if held.is_some_and(|held| verdict_of(held) == *verdict && sentence == listed) {
            return Ok((sentence, None));
        }
        let own = || self.lines().find(|line| held.is_some_and(|held| held.made(line))).cloned();
        let base = learned.clone().or_else(own);
        let is_as_learned = |line: &&Line| {
            line.say() == sentence.pattern && line.head.when.as_deref().unwrap_or_default() == sentence.when
        };
        let unchanged = learned.as_ref().filter(is_as_learned);
        let line = match unchanged {
            Some(line) => line.clone(),
            None if *verdict == Verdict::Reject => {
                Line::new(Side::Learned, "", &Wording::new(self.current_pattern(&sentence.pattern, Side::Learned)?))
            }
            None => self.reworded(base.as_ref(), &sentence)?,
        };
        let runs = Vec::from_iter(
            line.segments.iter().filter_map(|it| if let Segment::Words(words) = it { Some(&**words) } else { None }),
        );
        if let Some(ban) = self.ban_on(&line, &runs).filter(|_| *verdict == Verdict::Approve) {
            return Err(format!("correction {} bans some of its words; undo that first", ban.0));
        }
        let replaces = match (&learned, unchanged) {
            (Some(learned), None) => Some(self.0.learned.roles().plain(learned)),
            (None, _) => held
                .filter(|held| verdict_of(held) == Verdict::Approve)
                .and_then(|held| held.items(List::Sentences).next())
                .map(str::to_owned),
            _ => None,
        };
        let kept = held.filter(|_| line.side == Side::User).map(|held| held.entries[1..].to_vec()).unwrap_or_default();
        let twins = learned.map(|learned| twins_of(self.0.learned.roles(), &learned)).unwrap_or_default();
        let roles = self.roles(line.side);
        let usual = base
            .as_ref()
            .or_else(|| roles.closest(&roles.said_by(&line)))
            .map(|it| roles.said_by(it))
            .unwrap_or_default();
        let repeated =
            line.slots().flat_map(names).filter(|it| line.head.plan.is_none() && !usual.contains(it)).collect();
        Ok((sentence.clone(), Some(Ruling { verdict: *verdict, sentence, line, twins, repeated, replaces, kept })))
    }
}

impl Draft<'_> {
    fn carry_out(&mut self, Ruling { verdict, sentence, line, twins, repeated, replaces, kept }: &Ruling) {
        let words = words_of(&sentence.pattern);
        self.entries.clone_from(kept);
        self.undo(|held| {
            let is_overturned = |it: &Sentence| verdict_of(held) != *verdict && words_of(&it.pattern) == words;
            held.correction.sentence().is_some_and(|it| it.id == sentence.id || is_overturned(it))
        });
        self.entries.clear();
        match verdict {
            Verdict::Approve => {
                for (rule, wording) in self.approve(line, twins).iter().filter(|_| !repeated.is_empty()) {
                    self.allow_repeating(rule, wording, repeated);
                }
            }
            Verdict::Reject => {
                let learned = self.model.0.learned.roles();
                for line in [line].into_iter().chain(&other_genders(learned, line)) {
                    self.add_item(List::Sentences, &learned.plain(line));
                }
            }
        }
        self.entries.extend(kept.iter().cloned());
        replaces.iter().for_each(|own| self.add_item(List::Sentences, own));
        let sentence = Box::new(sentence.clone());
        self.record(
            if *verdict == Verdict::Approve { Correction::Approve(sentence) } else { Correction::Reject(sentence) },
            String::new(),
        );
    }
}
