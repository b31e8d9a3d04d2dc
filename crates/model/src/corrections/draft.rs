//! The user's file while corrections edit it.

use std::collections::{HashMap, HashSet};

use sentplan_rules::{Faults, Omit, RuleFile, Wording};

use super::{Correction, CorrectionId, Entry, StoredCorrection, UserRules, source};
use crate::Model;
use crate::rewrite::{Import, Line, Side, end_all_rules, is_stand_in};

/// A list of the file that is no rule.
#[derive(Clone, Copy)]
pub enum List {
    Phrases,
    Wordings,
    Sentences,
    Preferred,
}

impl List {
    const ALL: [Self; 4] = [Self::Phrases, Self::Wordings, Self::Sentences, Self::Preferred];

    fn key(self) -> &'static str {
        match self {
            Self::Phrases => "bans.phrases",
            Self::Wordings => "bans.wordings",
            Self::Sentences => "bans.sentences",
            Self::Preferred => "prefer.wordings",
        }
    }

    fn of(self, file: &mut RuleFile) -> &mut Vec<String> {
        match self {
            Self::Phrases => &mut file.bans,
            Self::Wordings => &mut file.banned_wordings,
            Self::Sentences => &mut file.banned_sentences,
            Self::Preferred => &mut file.preferred,
        }
    }
}

impl Entry {
    /// Its list, unless that is a rule.
    pub(super) fn list(&self) -> Option<List> {
        List::ALL.into_iter().find(|list| list.key() == self.list)
    }

    pub(super) fn is_in(&self, file: &mut RuleFile) -> bool {
        match self.list() {
            Some(list) => list.of(file).contains(&self.item),
            None => file.rules.get(&self.list).into_iter().flatten().any(|it| it.id().to_string() == self.item),
        }
    }
}

impl StoredCorrection {
    /// What it put in a list.
    pub(crate) fn items(&self, list: List) -> impl Iterator<Item = &str> {
        self.entries.iter().filter(move |entry| entry.list == list.key()).map(|entry| &*entry.item)
    }

    /// Whether a line is its own wording, and not one that this needs around it.
    pub(crate) fn made(&self, line: &Line) -> bool {
        let is_it = |entry: &Entry| entry.item == line.root.to_string();
        line.side == Side::User && self.entries.first().is_some_and(is_it)
    }
}

pub struct Draft<'a> {
    pub model: &'a Model,
    pub file: RuleFile,
    pub corrections: Vec<StoredCorrection>,
    pub last_id: u64,
    /// What the correction in hand needs.
    pub entries: Vec<Entry>,
    /// What corrections put in the file. The user wrote the rest, so undoing leaves that.
    made: HashSet<Entry>,
    /// The user's name for each learned rule of units, once a sentence has been approved.
    pub(super) unit_names: HashMap<String, String>,
}

impl<'a> Draft<'a> {
    pub fn new(model: &'a Model) -> Self {
        let UserRules { corrections, last_id, .. } = model.user();
        let made = corrections.iter().flat_map(|it| it.entries.clone()).collect();
        let file = model.0.own.file.clone();
        Self {
            model,
            file,
            corrections: corrections.clone(),
            last_id: *last_id,
            entries: Vec::new(),
            made,
            unit_names: HashMap::new(),
        }
    }

    /// Takes in the columns and entities of another file.
    pub fn import(&mut self, from: &RuleFile) -> Import {
        let held = self.file.columns.len();
        let import = Import::new(&mut self.file, from);
        // The wordings that are here already cannot say a new computed column.
        let new = self.file.columns.values_mut().skip(held).filter(|column| held > 0 && column.value.is_some());
        new.for_each(|column| column.omit = Omit::Always);
        import
    }

    fn need(&mut self, list: &str, item: String, is_new: bool) {
        let entry = Entry { list: list.to_owned(), item };
        self.made.extend(is_new.then(|| entry.clone()));
        if self.made.contains(&entry) && !self.entries.contains(&entry) {
            self.entries.push(entry);
        }
    }

    /// Adds a wording as a person's, which has no doubt.
    pub fn add_wording(&mut self, rule: &str, wording: Wording) {
        let (id, wordings) = (wording.id(), self.file.rules.entry(rule.to_owned()).or_default());
        let is_new = wordings.iter().all(|held| held.id() != id);
        wordings.extend(is_new.then(|| approved(wording)));
        self.need(rule, id.to_string(), is_new);
    }

    pub fn add_item(&mut self, list: List, item: &str) {
        let items = list.of(&mut self.file);
        let is_new = items.iter().all(|held| held != item);
        items.extend(is_new.then(|| item.to_owned()));
        self.need(list.key(), item.to_owned(), is_new);
    }

    /// Lists the correction that the edits since the last one were made for.
    pub fn record(&mut self, correction: Correction, template: String) -> CorrectionId {
        self.last_id += 1;
        let (id, entries) = (CorrectionId(self.last_id), std::mem::take(&mut self.entries));
        self.corrections.push(StoredCorrection { id, correction, template, entries });
        id
    }

    /// Undoes the corrections that pass a test.
    pub fn undo(&mut self, is_undone: impl Fn(&StoredCorrection) -> bool) -> Vec<CorrectionId> {
        let undone = Vec::from_iter(self.corrections.extract_if(.., |it| is_undone(it)));
        let needed: HashSet<&Entry> = self.corrections.iter().flat_map(|it| &it.entries).chain(&self.entries).collect();
        for entry @ Entry { list, item } in
            undone.iter().flat_map(|it| &it.entries).filter(|entry| !needed.contains(entry))
        {
            match entry.list() {
                Some(list) => list.of(&mut self.file).retain(|held| held != item),
                None => self
                    .file
                    .rules
                    .get_mut(list)
                    .into_iter()
                    .for_each(|it| it.retain(|it| it.id().to_string() != *item)),
            }
        }
        undone.into_iter().map(|it| it.id).collect()
    }

    /// The model with the edited file.
    pub fn finish(mut self) -> Result<Model, Faults> {
        self.file.rules.values_mut().for_each(|wordings| wordings.retain(|it| !is_stand_in(it)));
        end_all_rules(&mut self.file);
        let lines = Line::all(Side::User, &self.file);
        let used: HashSet<&str> = lines.values().flatten().flat_map(Line::sites).map(|(_, rule)| rule).collect();
        self.file.rules.retain(|rule, wordings| !wordings.is_empty() || used.contains(&**rule));
        let before = &self.model.0.own.file;
        if self.file.rules.is_empty() && !before.rules.is_empty() {
            let RuleFile { bans, banned_wordings, banned_sentences, preferred, .. } = self.file;
            self.file = RuleFile { bans, banned_wordings, banned_sentences, preferred, ..RuleFile::default() };
        }
        let text = source::edited(&self.model.user().text, before, &self.file);
        self.model.with_user(UserRules { text, corrections: self.corrections, last_id: self.last_id })
    }
}

/// A wording without what the learner noted of it.
pub fn approved(wording: Wording) -> Wording {
    Wording { doubt: None, reason: None, examples: Vec::new(), back_off: None, ..wording }
}
