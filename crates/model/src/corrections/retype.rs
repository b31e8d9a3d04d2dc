//! Makes wordings of a text that the user typed for a plan.

use sentplan_rules::source::all_of;
use sentplan_rules::source::strongest;
use sentplan_rules::{Column, Omit, START, Segment, Wording, form};
use sentplan_tree::{Dialect, Example};

use super::{Correction, CorrectionError, CorrectionId, Draft, List};
use crate::Model;
use crate::reading::Reading;
use crate::rewrite::{Line, Pattern, RETYPED, Side};

/// The weight of a retyped wording, times its correction's id, so that it beats approved sentences and earlier retypes.
const CARRIED_OVER: f64 = 1e6;
/// The weight of the wording for the retyped plan itself, which no later retype of another plan may displace.
const OWN_PLAN: f64 = 1e18;
const LONGEST_TEXT: usize = 20_000;

impl Model {
    pub(super) fn retype(
        &self,
        example: &Example,
        correction: &Correction,
        examples: &[&Example],
    ) -> Result<(Self, CorrectionId), CorrectionError> {
        let (text, reading) = self.read_example(example, examples)?;
        let is_offered = || self.grammar().derives(&example.plan, &example.context, &text);
        let carries_over = match refusal(&reading) {
            Some(refusal) if !is_offered() => return Err(refusal),
            refusal => refusal.is_none() && matches!(correction, Correction::Say(_)),
        };
        let wording = self.wording_for(&reading);
        let line = Line::new(Side::User, RETYPED, &wording);
        let rejects =
            |say: &str| sentences(&line).iter().any(|it| Pattern::sentence(say).is_in(self.0.own.roles(), it));
        let is_rejection = |held: &&super::StoredCorrection| matches!(held.correction, Correction::Reject(_));
        let rejection =
            self.corrections().iter().filter(is_rejection).find(|it| it.items(List::Sentences).any(rejects));
        if let Some(id) = rejection.map(|held| held.id).or_else(|| self.ban_on(&line, &[])) {
            return Err(CorrectionError::Contradiction(id));
        }

        let mut draft = Draft::new(self);
        let template = draft.add_text(example, &reading, carries_over);
        let id = draft.record(correction.clone(), template);
        let corrected = draft.finish()?;
        let said = corrected.best(example).and_then(|output| match self.reader().writes_forms {
            true => output.logical_form.as_ref().map(form::write),
            false => output.text,
        });
        if said.as_ref().is_some_and(|said| said.split_whitespace().eq(text.split_whitespace())) {
            return Ok((corrected, id));
        }
        Err(self.ban_on(&line, &[&text]).map(CorrectionError::Contradiction).unwrap_or_else(|| {
            let said = said.map_or("no text".to_owned(), |said| format!("{said:?}"));
            CorrectionError::NotDerivable(format!(
                "{} gives {said}; a ban in the user's rules may be in the way",
                line.template()
            ))
        }))
    }

    /// What the wording of an example has to give, and how that says its plan.
    pub(crate) fn read_example(
        &self,
        example: &Example,
        examples: &[&Example],
    ) -> Result<(String, Reading), CorrectionError> {
        let invalid = |cause: &str| CorrectionError::InvalidExample(cause.to_owned());
        let form = example.logical_form.as_ref();
        let text = if self.reader().writes_forms {
            let form = form.filter(|form| form.dialect == self.dialect());
            form.map(form::write).ok_or_else(|| invalid("the example has no logical form in this model's dialect"))?
        } else {
            let of_form = || form.filter(|form| form.dialect != Dialect::OpenCcg).map(|form| form::words(form).0);
            let text = example.text.clone().or_else(of_form).filter(|text| !text.trim().is_empty());
            text.ok_or_else(|| invalid("the example has no text"))?
        };
        if text.len() > LONGEST_TEXT {
            return Err(invalid(&format!("the text is longer than {LONGEST_TEXT} bytes")));
        } else if example.plan.children.is_empty() {
            return Err(invalid("the plan is empty"));
        }
        let text = if self.reader().writes_forms { text } else { self.reader().finished(&text) };
        let reading = self.reader().read(example, &text, examples).map_err(|error| invalid(&error.to_string()))?;
        Ok((text, reading))
    }

    fn wording_for(&self, reading: &Reading) -> Wording {
        Wording {
            plan: reading.pattern.clone(),
            say: reading.segments.iter().map(Segment::to_string).collect(),
            is_form: self.reader().writes_forms,
            when: all_of(strongest(reading.conditions.iter().map(String::as_str))),
            says: reading.says.clone(),
            ..Wording::default()
        }
    }
}

impl Draft<'_> {
    /// Adds the wordings of a retyped text, in the place of an earlier one for its plan. Returns the one to show.
    pub fn add_text(&mut self, example: &Example, reading: &Reading, carries_over: bool) -> String {
        let is_same_plan = |held: &Example| held.plan == example.plan && held.context == example.context;
        self.undo(|held| held.correction.example().is_some_and(is_same_plan));
        let import = self.import(self.model.whole());
        for (name, is_context) in &reading.new_columns {
            let omit = if *is_context { Omit::Always } else { Omit::Never };
            self.file.columns.entry(name.clone()).or_insert(Column { omit, ..Column::default() });
        }
        let general = Wording { weight: CARRIED_OVER * (self.last_id + 1) as f64, ..self.model.wording_for(reading) };
        let says = reading.says.iter().chain(&reading.unsaid).cloned().collect();
        let own = Wording { weight: OWN_PLAN, when: all_of(&reading.identity), says, ..general.clone() };
        let wordings = carries_over.then_some(general).into_iter().chain([own]);
        let wordings = Vec::from_iter(wordings.map(|wording| import.wording(&wording, str::to_owned)));
        let template = Line::new(Side::User, RETYPED, &wordings[0]);
        self.file.rules.entry(START.to_owned()).or_default();
        wordings.into_iter().for_each(|wording| self.add_wording(RETYPED, wording));
        self.add_wording(START, Wording { is_form: template.head.is_form, ..Wording::new(format!("{{{RETYPED}}}")) });
        template.template() + &String::from_iter(template.head.when.iter().map(|when| format!("  when {when}")))
    }
}

/// Why a text may not stand for its plan.
fn refusal(reading: &Reading) -> Option<CorrectionError> {
    let audit = &reading.audit;
    let unsaid = (!audit.missing.is_empty()).then(|| CorrectionError::ValuesUnsaid(audit.missing.clone()));
    let added = || audit.unexplained.first().cloned().map(CorrectionError::ValueAdded);
    unsaid.or_else(added).or_else(|| audit.untrue.first().cloned().map(CorrectionError::Untrue))
}

/// The sentences of a line.
fn sentences(line: &Line) -> Vec<Line> {
    let ends = [". ", "! ", "? ", "。", "\n"];
    let marked = ends.iter().fold(line.say(), |say, end| say.replace(end, "\n"));
    marked.lines().map(|say| Line::new(line.side, &line.rule, &Wording::new(say))).collect()
}
