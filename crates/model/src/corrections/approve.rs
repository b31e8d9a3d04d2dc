//! Copies a learned sentence into the user's file with all that it needs, so that no training can alter it.

use std::collections::HashMap;

use sentplan_rules::Wording;

use super::Draft;
use crate::rewrite::{Import, Line, Roles, Side, counterpart, unused_name};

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
    /// Adds a sentence, the rules that agree with its values, and the frames that join it to other sentences.
    /// It also takes the places of the learned sentences in `also`.
    pub fn approve(&mut self, line: &Line, also: &[Line]) {
        let wording = Wording { weight: rounded(line.head.weight), say: line.say(), ..line.head.clone() };
        if line.side == Side::User {
            return self.add_wording(&line.rule, wording);
        }
        let model = self.model;
        let (learned, units) = (&model.0.learned.roles, &model.0.learned.roles.units);
        let import = self.import(model.learned());
        let own = Roles::new(Side::User, &self.file);
        let mut copier = Copier { draft: self, learned, import, names: HashMap::new() };
        for rule in units.iter().map(String::as_str) {
            let is_free = |name: &&str| *name == rule || !units.contains(*name);
            let is_taken = |name: &str| own.lines.get(name).is_some_and(|lines| !lines.is_empty()) || !is_free(&name);
            let name = counterpart(learned, rule, &own)
                .filter(is_free)
                .map_or_else(|| unused_name(rule, is_taken), str::to_owned);
            copier.draft.file.rules.entry(name.clone()).or_default();
            copier.names.insert(rule.to_owned(), name);
        }
        let rule = copier.name(&line.rule);
        let added = copier.add_first(&rule, &wording, "");
        for twin in also {
            let weight = if line.head.doubt.is_some() { rounded(twin.head.weight) } else { added.weight };
            let rule = copier.name(&twin.rule);
            copier.draft.add_wording(&rule, Wording { weight, ..added.clone() });
        }
        for frame in learned.unit_lines().filter(|it| learned.is_frame(it) && is_trusted(it)) {
            let (rule, wording) = (copier.name(&frame.rule), copier.translated(&frame.head));
            copier.draft.add_wording(&rule, wording);
        }
    }

    /// Adds a wording in the learned file's names to a rule of the user's, with no frames. `ending` is in the user's names.
    /// Returns it as it was added.
    pub fn add_learned(&mut self, rule: &str, wording: &Wording, ending: &str) -> Wording {
        let model = self.model;
        let import = self.import(model.learned());
        Copier { draft: self, learned: &model.0.learned.roles, import, names: HashMap::new() }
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
