//! Lists the sentences with which a model says some plans.

use std::cmp::Reverse;
use std::collections::HashMap;

use indexmap::IndexMap;
use rayon::prelude::*;
use sentplan_rules::{Derivation, Options, Output, Probability, Trust};
use sentplan_tree::{Context, Dialect, Example, Tree};

use super::ids::{id_of, line_of, twins_of};
use super::{Review, ReviewLine, Verdict};
use crate::compiled::Compiled;
use crate::corrections::Draft;
use crate::rewrite::{Line, Role, Side};
use crate::{Correction, CorrectionError, Model, Sentence};

/// The sentences of one output, each with its words there.
type Sentences = Vec<(Line, String)>;
/// Distinct sentences by their ids, each with its first example and its count.
type Tally = IndexMap<(Side, String), (Line, String, usize)>;

/// How many sentences are few enough to read at one sitting.
const MOST_LINES: usize = 40;

/// The reviewer is the judge of a doubtful sentence.
fn options() -> Options {
    Options { explain: true, max_doubt: Some(Probability::CERTAIN), ..Options::default() }
}

impl Model {
    /// The sentences with which the model says these plans.
    pub fn review(&self, plans: &[(Tree, Context)]) -> Result<Review, CorrectionError> {
        self.require_sentences()?;
        self.list(self.best_sentences(plans), plans, false)
    }

    /// The sentences with which the model says its examples' plans, and all that have a verdict. If the examples' own texts
    /// have few enough sentences to read, those are listed too, with their counts.
    pub fn review_examples(&self, examples: &[&Example]) -> Result<Review, CorrectionError> {
        self.require_sentences()?;
        let plans = Vec::from_iter(examples.iter().map(|it| (it.plan.clone(), it.context.clone())));
        let (best, mut own) = (self.best_sentences(&plans), Tally::new());
        let derived = |it: &&Example| {
            Some((self.widest(), self.grammar().derive(&it.plan, &it.context, it.text.as_ref()?, &options())?))
        };
        for some in examples.chunks(MOST_LINES) {
            if own.len().max(best.len()) <= MOST_LINES {
                self.count(&mut own, some.par_iter().filter_map(derived));
            }
        }
        if own.len().max(best.len()) > MOST_LINES {
            own.clear();
        }
        best.into_iter().for_each(|(key, counted)| _ = own.entry(key).or_insert(counted));
        self.list(own, &plans, true)
    }

    fn list(&self, sentences: Tally, plans: &[(Tree, Context)], all_verdicts: bool) -> Result<Review, CorrectionError> {
        let listed =
            |sentence: &Sentence, verdict| ReviewLine { sentence: sentence.clone(), seen: 0, verdict: Some(verdict) };
        let judged = self.corrections().iter().filter_map(|held| match &held.correction {
            Correction::Approve(sentence) => Some((held, listed(sentence, Verdict::Approve))),
            Correction::Reject(sentence) => Some((held, listed(sentence, Verdict::Reject))),
            _ => None,
        });
        let (judged, learned) = (Vec::from_iter(judged), self.0.learned.roles());
        let (mut lines, mut all_approved) = (IndexMap::<String, ReviewLine>::new(), Draft::new(self));
        for (line, example, seen) in sentences.into_values() {
            let known = match line.side {
                Side::User => judged.iter().find(|(held, _)| held.made(&line)).map(|(_, listed)| listed.clone()),
                Side::Learned => {
                    // A ban may have spelled out its choices in another order, and so reordered its condition.
                    let line = line_of(learned, &id_of(&line)).unwrap_or(line);
                    let twins = twins_of(learned, &line);
                    if let Some(listed) = twins.iter().find_map(|twin| lines.get_index_of(&id_of(twin))) {
                        lines[listed].seen += seen;
                        continue;
                    }
                    all_approved.approve(&line, &twins);
                    let (pattern, when) = (line.say(), line.head.when.clone().unwrap_or_default());
                    let sentence = Sentence { id: id_of(&line), pattern, when, example: String::new() };
                    Some(ReviewLine { sentence, seen: 0, verdict: None })
                }
            };
            let Some(mut known) = known else { continue };
            known.sentence.example = example;
            lines.entry(known.sentence.id.clone()).or_insert(known).seen += seen;
        }
        for (_, listed) in judged.into_iter().filter(|_| all_verdicts) {
            lines.entry(listed.sentence.id.clone()).or_insert(listed);
        }
        lines.sort_by_cached_key(|_, line| Reverse(line.seen));
        let uncovered = all_approved.finish()?.without_approved_text(plans);
        Ok(Review { lines: lines.into_values().collect(), uncovered, unapproved: self.without_approved_text(plans) })
    }

    pub(super) fn require_sentences(&self) -> Result<(), CorrectionError> {
        if self.dialect() == Dialect::OpenCcg { Err(CorrectionError::NoSentences) } else { Ok(()) }
    }

    fn without_approved_text(&self, plans: &[(Tree, Context)]) -> Vec<usize> {
        let options = Options { trust: Trust::Approved, diagnose: false, ..Options::default() };
        (0..plans.len())
            .into_par_iter()
            .filter(|&at| self.generate(&plans[at].0, &plans[at].1, &options).is_err())
            .collect()
    }

    fn best_sentences(&self, plans: &[(Tree, Context)]) -> Tally {
        let best = |(plan, context): &(Tree, Context)| self.derive(plan, context, &options()).ok()?.into_iter().next();
        let mut tally = Tally::new();
        plans.chunks(1_000).for_each(|some| self.count(&mut tally, some.par_iter().filter_map(best)));
        tally
    }

    fn count<'a>(&self, tally: &mut Tally, outputs: impl ParallelIterator<Item = (&'a Compiled, Output)>) {
        for (line, example) in
            outputs.flat_map_iter(|(compiled, output)| self.sentences(compiled, &output)).collect::<Sentences>()
        {
            tally.entry((line.side, id_of(&line))).or_insert((line, example, 0)).2 += 1;
        }
    }

    fn sentences(&self, compiled: &Compiled, output: &Output) -> Sentences {
        let (mut steps, mut pending) = (Vec::new(), Vec::from_iter(&output.derivation));
        while let Some(step) = pending.pop() {
            steps.push(step);
            pending.extend(step.children.iter().rev());
        }
        let positions: HashMap<_, _> =
            steps.iter().enumerate().map(|(at, &step)| (std::ptr::from_ref(step), at)).collect();
        let words = |step: &Derivation| {
            let last = std::iter::successors(Some(step), |step| step.children.last()).last().unwrap_or(step);
            let own = positions[&std::ptr::from_ref(step)]..=positions[&std::ptr::from_ref(last)];
            let mut spans = output.explanation.iter().flat_map(|it| &it.spans).filter(|span| own.contains(&span.step));
            let first = spans.next().map_or(0..0, |span| span.code_points.clone());
            let end = spans.next_back().map_or(first.end, |span| span.code_points.end);
            output.text.iter().flat_map(|text| text.chars().take(end).skip(first.start)).collect()
        };
        let (mut sentences, mut units) = (Sentences::new(), Vec::from_iter(&output.derivation));
        while let Some(step) = units.pop() {
            let Some(line) = self.spelled_out(compiled, step, &mut units) else { continue };
            let is_frame = line.choices.is_empty() && self.roles(line.side).is_frame(&line);
            sentences.extend((!is_frame).then(|| (line, words(step))));
        }
        sentences
    }

    /// The line of a step with the choices that the derivation made. The steps that are units of their own go to `units`.
    fn spelled_out<'a>(
        &self,
        compiled: &Compiled,
        step: &'a Derivation,
        units: &mut Vec<&'a Derivation>,
    ) -> Option<Line> {
        let mut line = compiled.origin(step)?.clone();
        let roles = self.roles(line.side);
        let mut sites: Vec<(usize, &Derivation)> = line.sites().map(|(at, _)| at).zip(&step.children).collect();
        while let Some((at, _)) = roles.first_choice(&line).filter(|_| line.side == Side::Learned) {
            let position = sites.iter().position(|&(site, _)| site == at)?;
            let child = sites[position].1;
            let Some(filler) = compiled.origin(child).filter(|filler| filler.side == Side::Learned) else { break };
            let (length, inner) = (line.segments.len(), filler.sites().map(|(site, _)| at + site).zip(&child.children));
            line = line.inline(at, filler, roles);
            sites[position + 1..].iter_mut().for_each(|(site, _)| *site += line.segments.len() - length);
            sites.splice(position..=position, inner);
        }
        units.extend(
            sites.into_iter().rev().filter(|&(at, _)| roles.role(&line, at) == Role::Unit).map(|(_, child)| child),
        );
        Some(line)
    }
}
