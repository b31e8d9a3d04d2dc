//! Copies a learned sentence into the user's file with all that it needs, so that no training can alter it.

use std::collections::HashMap;

use sentplan_rules::source::rename;
use sentplan_rules::{Column, Omit, Segment, Wording, unused_name};

use super::Draft;
use crate::rewrite::{Import, Line, Roles, Side, counterpart};

/// What is copied along with a sentence is approved unseen, so it must be likelier right than wrong.
const MOST_DOUBT: f64 = 0.5;

struct Copier<'a, 'm> {
    draft: &'a mut Draft<'m>,
    learned: &'m Roles,
    import: Import,
    /// The name in the user's file of each learned rule that has one so far.
    names: HashMap<String, String>,
}

impl Draft<'_> {
    /// Adds a sentence, the rules that agree with its values, and the frames that join it to other sentences. It also takes
    /// the places of the learned sentences in `twins`. Returns it as it was added to each rule.
    pub fn approve(&mut self, line: &Line, twins: &[Line]) -> Vec<(String, Wording)> {
        let wording = Wording { weight: rounded(line.head.weight), say: line.say(), ..line.head.clone() };
        if line.side == Side::User {
            self.add_wording(&line.rule, wording.clone());
            return vec![(line.rule.clone(), wording)];
        }
        let model = self.model;
        let (learned, import, names) = (model.0.learned.roles(), self.import(model.learned()), self.unit_names());
        let mut copier = Copier { draft: self, learned, import, names };
        let rule = copier.name(&line.rule);
        let mut added = vec![(rule.clone(), copier.add_first(&rule, &wording, ""))];
        for twin in twins {
            let weight = if line.head.doubt.is_some() { rounded(twin.head.weight) } else { wording.weight };
            let (rule, wording) = (copier.name(&twin.rule), Wording { weight, ..added[0].1.clone() });
            copier.draft.add_wording(&rule, wording.clone());
            added.push((rule, wording));
        }
        for frame in learned.unit_lines().filter(|it| learned.is_frame(it) && is_trusted(it)) {
            let (rule, wording) = (copier.name(&frame.rule), copier.translated(&frame.head));
            copier.draft.add_wording(&rule, wording);
        }
        added
    }

    /// The name in the user's file of each learned rule of units.
    fn unit_names(&mut self) -> HashMap<String, String> {
        let (learned, own) = (self.model.0.learned.roles(), self.model.0.own.roles());
        if self.unit_names.is_empty() {
            for rule in learned.units.iter().map(String::as_str) {
                let is_free = |name: &&str| *name == rule || !learned.units.contains(*name);
                let is_taken = |name: &str| !own.of(name).is_empty() || !is_free(&name);
                let name = counterpart(learned, rule, own)
                    .filter(is_free)
                    .map_or_else(|| unused_name(rule, is_taken), str::to_owned);
                self.file.rules.entry(name.clone()).or_default();
                self.unit_names.insert(rule.to_owned(), name);
            }
        }
        self.unit_names.clone()
    }

    /// Lets a wording repeat some columns that other sentences say. A text says a column twice only if it must, so a
    /// lighter copy of the wording writes them through columns that nothing owes.
    pub fn allow_repeating(&mut self, rule: &str, wording: &Wording, columns: &[String]) {
        let mut again = HashMap::new();
        for (name, form) in
            Vec::from_iter(columns.iter().filter_map(|it| Some((it, self.file.columns.get(it)?.form.clone()))))
        {
            let copy = Column { value: Some(name.clone()), form, omit: Omit::Always, ..Column::default() };
            let there =
                unused_name(&format!("{name}_again"), |it| self.file.columns.get(it).is_some_and(|it| *it != copy));
            self.file.columns.insert(there.clone(), copy);
            again.insert(&**name, there);
        }
        let mut line = Line::new(Side::User, rule, wording);
        for segment in &mut line.segments {
            if let Segment::Slot(slot) = segment {
                *slot = rename(slot, |name| again.get(name).cloned(), |_| None);
            }
        }
        self.add_wording(rule, Wording { say: line.say(), weight: wording.weight / 2.0, ..wording.clone() });
    }

    /// Adds a wording in the learned file's names to a rule of the user's, with no frames. `ending` is in the user's names.
    /// Returns it as it was added.
    pub fn add_learned(&mut self, rule: &str, wording: &Wording, ending: &str) -> Wording {
        let model = self.model;
        let import = self.import(model.learned());
        Copier { draft: self, learned: model.0.learned.roles(), import, names: HashMap::new() }
            .add_first(rule, wording, ending)
    }
}

impl Copier<'_, '_> {
    /// Adds the correction's own wording, which comes first among its entries.
    fn add_first(&mut self, rule: &str, wording: &Wording, ending: &str) -> Wording {
        let mut wording = self.translated(wording);
        wording.say.push_str(ending);
        let needed = std::mem::take(&mut self.draft.entries);
        self.draft.add_wording(rule, wording.clone());
        self.draft.entries.extend(needed);
        wording
    }

    fn translated(&mut self, wording: &Wording) -> Wording {
        let line = Line::new(Side::Learned, "", wording);
        let names: HashMap<_, _> = line.sites().map(|(_, rule)| (rule, self.name(rule))).collect();
        self.import.wording(wording, |rule| names.get(rule).cloned().unwrap_or_default())
    }

    /// The name of a rule in the user's file. One that is no unit is copied whole, unless an equal one is there.
    fn name(&mut self, rule: &str) -> String {
        if let Some(name) = self.names.get(rule) {
            return name.clone();
        }
        self.names.insert(rule.to_owned(), rule.to_owned());
        let lines = self.learned.of(rule).iter().filter(|line| is_trusted(line) && line.head.back_off.is_none());
        let wordings = Vec::from_iter(lines.map(|line| self.translated(&line.head)));
        let differs = |held: &Vec<Wording>| !held.iter().map(Wording::id).eq(wordings.iter().map(Wording::id));
        let name = unused_name(rule, |name| self.draft.file.rules.get(name).is_some_and(differs));
        self.draft.file.rules.entry(name.clone()).or_default();
        wordings.into_iter().for_each(|wording| self.draft.add_wording(&name, wording));
        self.names.insert(rule.to_owned(), name.clone());
        name
    }
}

fn is_trusted(line: &Line) -> bool {
    line.head.doubt.is_none_or(|doubt| doubt <= MOST_DOUBT)
}

/// A product of weights, without the noise in its last digits.
fn rounded(weight: f64) -> f64 {
    format!("{weight:.5e}").parse().unwrap_or(weight)
}
