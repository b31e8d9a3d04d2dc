//! A model's rules as a file, and a file as the user's rules.

use std::collections::HashMap;

use sentplan_rules::{Faults, RuleFile, RuleId};
use sentplan_tree::Entities;

use super::draft::approved;
use super::{Draft, StoredCorrection, UserRules, source};
use crate::Model;
use crate::rewrite::RETYPED;

impl Model {
    /// All its rules as one file, which gives the model's own texts.
    ///
    /// Given an existing file, this is that file with its edits and comments, and with what it lacks.
    pub fn rules_text(&self, existing: Option<&str>) -> Result<String, Faults> {
        match existing.filter(|text| !text.trim().is_empty()) {
            Some(existing) => self.whole().add_to(existing),
            None => Ok(source::edited(&self.user().text, &self.0.own.file, self.whole())),
        }
    }

    /// The line of each wording in a text of the model's rules, such as the user's file or [`Model::rules_text`].
    pub fn lines_in(&self, text: &str) -> Result<HashMap<RuleId, usize>, Faults> {
        let (file, lines) = (RuleFile::parse(text)?, RuleFile::lines(text));
        let whole = self.widest();
        let made_from = whole.origins().iter().flat_map(|(rule, lines)| whole.file().rules[rule].iter().zip(lines));
        let roots: HashMap<_, _> = made_from.map(|(wording, line)| (wording.id(), line.root)).collect();
        let mut found = HashMap::new();
        for (wording, &line) in
            file.rules.iter().flat_map(|(rule, all)| all.iter().zip(lines.get(rule).into_iter().flatten()))
        {
            let id = wording.id();
            [id].iter().chain(roots.get(&id)).for_each(|&id| _ = found.entry(id).or_insert(line));
        }
        Ok(found)
    }

    /// The model with this file as the user's rules, all of them approved.
    ///
    /// The file takes the place of every correction. Those whose edits it still has stay in the list, and can be undone.
    pub fn apply_rules(&self, text: &str) -> Result<Self, Faults> {
        let given = RuleFile::parse(text)?;
        let mut file = given.clone();
        file.rules.values_mut().flatten().for_each(|wording| *wording = approved(std::mem::take(wording)));
        let mut corrections = self.corrections().to_vec();
        corrections.retain(|it| it.entries.first().is_some_and(|entry| entry.is_in(&mut file)));
        // What a correction shared with others may now serve wordings that the user wrote.
        for StoredCorrection { entries, correction, .. } in &mut corrections {
            let own = if correction.example().is_some() { RETYPED } else { "" };
            let rest = entries.split_off(1);
            entries.extend(rest.into_iter().filter(|entry| entry.list().is_some() || entry.list == own));
        }
        self.with_user(UserRules {
            text: source::edited(text, &given, &file),
            corrections,
            last_id: self.user().last_id,
        })
    }

    /// The model with these fields in the user's file too, so that approved wordings can say and agree with the values.
    /// A value keeps the fields that are not given.
    pub fn with_entities(&self, entities: &Entities) -> Result<Self, Faults> {
        if self.0.own.file.rules.is_empty() || entities.is_empty() {
            return Ok(self.clone());
        }
        let mut draft = Draft::new(self);
        for (value, fields) in entities.iter().filter(|(_, fields)| !fields.is_empty()) {
            let held = draft.file.entities.entry(value.clone()).or_default();
            if !fields.iter().all(|field| held.contains(field)) {
                held.retain(|(name, _)| fields.iter().all(|(given, _)| given != name));
                held.extend(fields.iter().cloned());
            }
        }
        draft.finish()
    }
}
