//! A rule file as a model of its own, as what training starts from, and as something to check.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use sentplan_engine::{ExampleId, Learner, Settings};
use sentplan_model::UserRules;
use sentplan_rules::{Fault, Faults, Interrupt, Place, RuleFile, START};
use sentplan_store::Model;
use sentplan_tree::Entities;

use crate::wire::{self, Annotated};
use crate::{Published, corpus, proto};

const MAX_BYTES: usize = 64 << 20;

/// The text of a file, which may have faults.
pub fn read(path: &Path) -> io::Result<String> {
    let mut text = String::new();
    File::open(path)?.take(MAX_BYTES as u64 + 1).read_to_string(&mut text)?;
    if text.len() > MAX_BYTES {
        return Err(io::Error::other(format!("a rule file may hold only {} MiB", MAX_BYTES >> 20)));
    }
    Ok(text)
}

/// Whether a text that is no model file is meant as a rule file, so that its faults are worth naming.
pub fn is_meant(text: &str) -> bool {
    let keys = text.lines().map(|line| line.trim_start_matches(['\u{feff}', ' ', '\t', '[']));
    let mut rests = keys.filter_map(|line| line.strip_prefix("rules").or(line.strip_prefix("columns")));
    text.len() <= MAX_BYTES && rests.any(|rest| rest.trim_start().starts_with([']', '.', '=']))
}

/// The model of a rule file. It has no examples, and any that it is given are read with the file's columns.
pub fn open(text: &str) -> Result<(Model, Published), Faults> {
    let published = Published::from_rules(text)?;
    if !published.whole().rules.contains_key(START) {
        return Err(Fault::new(Place::File, format!("there is no rule {START}, so the file says nothing")).into());
    }
    let mut settings = Settings::default();
    (settings.language, settings.fields) = (published.whole().language.clone(), published.fields().to_vec());
    settings.rules = Some(text.to_owned());
    let learner = Learner::new(settings, Entities::new()).map_err(|error| Fault::new(Place::File, error))?;
    Ok((Model::new(learner), published))
}

/// The file that training starts from, if it has rules. These are the user's, and the learner adds what they lack.
fn starting_rules(settings: &Settings) -> &str {
    let has_rules = |text: &&str| RuleFile::parse(text).is_ok_and(|file| file.rules.contains_key(START));
    settings.rules.as_deref().filter(has_rules).unwrap_or_default()
}

/// A model whose starting file changes from the `old` settings' to the `new` ones'. The user's rules become the new file,
/// with whatever was added to them beyond the old one.
pub fn restart(published: &Published, old: &Settings, new: &Settings) -> Result<Published, Faults> {
    let (old, new, user) = (starting_rules(old), starting_rules(new), published.user());
    let text = if new.is_empty() || new == old {
        return Ok(published.clone());
    } else if user.text == old || user.text.is_empty() {
        new.to_owned()
    } else {
        let mut added = RuleFile::parse(&user.text)?;
        for (rule, wordings) in RuleFile::parse(old)?.rules {
            added.rules.get_mut(&rule).into_iter().for_each(|own| own.retain(|wording| !wordings.contains(wording)));
        }
        added.rules.retain(|_, wordings| !wordings.is_empty());
        added.add_to(new)?
    };
    let (fields, silent) = (published.fields().to_vec(), published.silent().to_vec());
    Published::restore(published.learned().clone(), fields, silent, UserRules { text, ..user.clone() })
}

/// The faults of a file and, if it can be used, what it makes of some rows. At most `limit` of each kind are listed.
pub fn check(text: &str, rows: &[Annotated], limit: usize, interrupt: &Interrupt) -> proto::CheckRuleFileResponse {
    let numbered = Vec::from_iter((1..).map(ExampleId).zip(rows.iter().map(|(example, _)| example)));
    let source = |id: ExampleId| corpus::source(&rows[id.0 as usize - 1].1);
    let (faults, replay) = match sentplan_model::check_rules(text, &numbered, interrupt) {
        Ok((warnings, replay)) => (warnings, Some(wire::replay(replay, source, limit))),
        Err(Faults(faults)) => (faults, None),
    };
    proto::CheckRuleFileResponse { faults: faults.iter().take(limit).map(Into::into).collect(), replay }
}
