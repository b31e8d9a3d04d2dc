//! Keeps a file sound when a rule has lost, or not yet got, every wording that does not lead back to it.

use std::collections::HashSet;

use sentplan_rules::{RuleFile, Wording};

use super::{Line, Side};

/// The condition of a wording that only stands in for those to come.
const NEVER: &str = "false";

/// Whether a wording is one that [`end_all_rules`] added.
pub fn is_stand_in(wording: &Wording) -> bool {
    wording.say.is_empty() && wording.when.as_deref() == Some(NEVER)
}

/// Gives each rule that would never end a last wording that never applies.
pub fn end_all_rules(file: &mut RuleFile) {
    let lines = Line::all(Side::User, file);
    let mut endless: HashSet<&str> =
        lines.iter().filter(|(_, lines)| !lines.is_empty()).map(|(rule, _)| &**rule).collect();
    let ends = |rule: &str, endless: &HashSet<&str>| {
        lines[rule].iter().any(|line| line.sites().all(|(_, it)| !endless.contains(it)))
    };
    loop {
        let count = endless.len();
        for rule in lines.keys().rev() {
            if endless.contains(&**rule) && ends(rule, &endless) {
                endless.remove(&**rule);
            }
        }
        if endless.len() == count {
            break;
        }
    }
    for (_, wordings) in file.rules.iter_mut().filter(|(rule, _)| endless.contains(rule.as_str())) {
        let is_form = wordings.iter().any(|wording| wording.is_form);
        wordings.push(Wording { when: Some(NEVER.to_owned()), is_form, ..Wording::default() });
    }
}
