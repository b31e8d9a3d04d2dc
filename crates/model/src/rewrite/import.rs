//! Moves wordings into a file that has its own columns and entities, so that they write what they wrote before.

use std::collections::HashMap;

use sentplan_rules::source::rename;
use sentplan_rules::unused_name;
use sentplan_rules::{Column, Expression, Kind, Omit, RuleFile, Segment, Wording, segments};

/// How the names of one file are written in another.
#[derive(Default)]
pub struct Import {
    /// The computed columns whose names mean something else there.
    columns: HashMap<String, String>,
    /// The fields to which it gives other values.
    fields: HashMap<String, String>,
    /// The columns that have another form there, each with the form that its slots must now spell out.
    forms: HashMap<String, String>,
}

impl Import {
    /// Gives `into` the columns and entities of `from` that it lacks. What it has stays as it is.
    pub fn new(into: &mut RuleFile, from: &RuleFile) -> Self {
        let mut import = Self::default();
        if into.rules.values().all(Vec::is_empty) && into.language.is_none() {
            into.language.clone_from(&from.language);
        }
        if into.attachments.is_empty() {
            into.attachments.clone_from(&from.attachments);
        }
        import.add_entities(into, from);
        for (name, column) in &from.columns {
            import.add_column(into, from, name, column);
        }
        import
    }

    fn add_entities(&mut self, into: &mut RuleFile, from: &RuleFile) {
        let values = |fields: &[(String, String)], name: &str| {
            Vec::from_iter(fields.iter().filter(|(it, _)| it == name).map(|(_, value)| value.clone()))
        };
        let clashes = |into: &RuleFile, name: &str, there: &str| {
            from.entities.iter().any(|(value, fields)| {
                let held = into.entities.get(value).map(|held| values(held, there)).unwrap_or_default();
                let own = values(fields, name);
                !held.is_empty() && !own.is_empty() && held != own
            })
        };
        let mut names = Vec::from_iter(from.entities.values().flatten().map(|(name, _)| name));
        names.sort();
        names.dedup();
        // A slot writes the field `text` without naming it, so that one cannot have a second name.
        for name in names.into_iter().filter(|&name| name != "text" && clashes(into, name, name)) {
            self.fields.insert(name.clone(), unused_name(name, |there| clashes(into, name, there)));
        }
        for (value, fields) in &from.entities {
            let held = into.entities.entry(value.clone()).or_default();
            let renamed = fields.iter().map(|(name, it)| (self.fields.get(name).unwrap_or(name).clone(), it.clone()));
            let new = Vec::from_iter(renamed.filter(|(name, _)| values(held, name).is_empty()));
            held.extend(new);
        }
    }

    fn add_column(&mut self, into: &mut RuleFile, from: &RuleFile, name: &str, column: &Column) {
        let mut column = column.clone();
        column.value = column.value.map(|value| self.expression(&value));
        let is_taken = |there: &str| match into.columns.get(there) {
            Some(held) => held.value != column.value,
            None => there != name && from.columns.contains_key(there),
        };
        let there = if column.value.is_some() { unused_name(name, is_taken) } else { name.to_owned() };
        if there != name {
            self.columns.insert(name.to_owned(), there.clone());
        }
        column.form = column.form.map(|form| self.filters(&form));
        if let Omit::When(when) = &mut column.omit {
            *when = self.expression(when);
        }
        let Some(held) = into.columns.get_mut(&there) else {
            into.columns.insert(there, column);
            return;
        };
        if held.form != column.form {
            // Any filter takes the place of a column's form, even one that changes nothing.
            let unformed = if column.kind == Some(Kind::Number) { "plain" } else { "string" };
            self.forms.insert(name.to_owned(), column.form.unwrap_or_else(|| unformed.to_owned()));
        }
        if !held.values.is_empty() {
            let new = Vec::from_iter(column.values.into_iter().filter(|value| !held.values.contains(value)));
            held.values.extend(new);
        }
    }

    pub fn column(&self, name: &str) -> String {
        self.columns.get(name).map_or(name, |there| there).to_owned()
    }

    pub fn expression(&self, source: &str) -> String {
        if self.columns.is_empty() && self.fields.is_empty() {
            return source.to_owned();
        }
        rename(source, |name| self.columns.get(name).cloned(), |name| self.fields.get(name).cloned())
    }

    fn filters(&self, filters: &str) -> String {
        self.expression(&format!("|{filters}")).split_off(1)
    }

    fn slot(&self, slot: &str) -> String {
        let formed = (!self.forms.is_empty()).then(|| Expression::parse(slot).ok()).flatten();
        let form = formed.and_then(|it| self.forms.get(it.formed_name()?));
        let slot = self.expression(slot);
        match (form, slot.split_once('|')) {
            (None, _) => slot,
            (Some(form), None) => format!("{slot}|{form}"),
            (Some(form), Some((name, around))) => format!("{name}|{form}|{around}"),
        }
    }

    /// A wording in the other file's names. `rule_there` gives those of the rules.
    pub fn wording(&self, wording: &Wording, mut rule_there: impl FnMut(&str) -> String) -> Wording {
        let segment = |segment| match segment {
            Segment::Slot(slot) => Segment::Slot(self.slot(&slot)),
            Segment::Site { rule, argument, filters } => Segment::Site {
                rule: rule_there(&rule),
                argument: argument.map(|argument| self.expression(&argument)),
                filters: filters.map(|filters| self.filters(&filters)),
            },
            words => words,
        };
        Wording {
            say: segments(&wording.say).into_iter().flatten().map(segment).map(|it| it.to_string()).collect(),
            when: wording.when.as_deref().map(|when| self.expression(when)),
            says: wording.says.iter().map(|name| self.column(name)).collect(),
            ..wording.clone()
        }
    }
}
