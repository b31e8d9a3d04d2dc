//! The names of rules and columns, and which rules use which.

use indexmap::IndexSet;

use super::{RuleFile, START, Segment, Wording, segments};

/// The name itself, or else with the lowest number after it that makes it new: `Moved2` for a rule, `total_2` for a column.
pub fn unused_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mark = if name.starts_with(char::is_uppercase) { "" } else { "_" };
    let numbered = (2..).map(|number| format!("{name}{mark}{number}"));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

impl Wording {
    /// The rules of its sites, from left to right.
    pub fn sites(&self) -> impl Iterator<Item = String> + use<> {
        let rule = |segment| if let Segment::Site { rule, .. } = segment { Some(rule) } else { None };
        segments(&self.say).unwrap_or_default().into_iter().filter_map(rule)
    }
}

impl RuleFile {
    /// Drops the rules that no text can reach.
    pub fn drop_unreachable(&mut self) {
        let (mut reached, mut visited) = (IndexSet::from([START.to_owned()]), 0);
        while let Some(name) = reached.get_index(visited) {
            reached.extend(self.rules.get(name).into_iter().flatten().flat_map(Wording::sites));
            visited += 1;
        }
        self.rules.retain(|name, _| reached.contains(name));
    }
}
