//! Taking a few examples into a large model at once, without learning from all the others again.

use rustc_hash::{FxHashMap, FxHashSet};
use sentplan_rules::{RuleFile, Segment, Wording, segments};

use super::{ExampleId, Learner, earlier};
use crate::align::unused;
use crate::draft::{Calibration, draft};

/// A model of up to this many examples is always learned whole.
const QUICKLY_LEARNED: usize = 256;
/// A wording that is wanted weighs this much beside the trained ones, so it serves mostly where they do not.
const NEWCOMER: f64 = 0.01;

/// What a large model needs the wordings of added examples for, until it is next learned whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// It said their plans badly, or not at all.
    Wanted,
    /// It said their plans well already. One writer does not outvote many, so the wordings are only a last resort.
    Spare,
}

impl Learner {
    /// Whether [`Self::publish_additions`] learns from all examples again, now that so many have just been added.
    pub fn is_learned_whole_after(&self, added: usize) -> bool {
        let count = self.examples.len();
        let step = (count.next_power_of_two() / 8).max(1);
        count <= QUICKLY_LEARNED || count / step != count.saturating_sub(added) / step
    }

    /// [`Self::publish`] after an addition. What the `last` file could say can still be said, if at a higher doubt.
    pub fn publish_after(&self, last: &RuleFile) -> RuleFile {
        let mut file = self.publish();
        earlier::keep_plans_sayable(&mut file, last, &Vec::from_iter(self.examples.values()));
        file
    }

    /// A rule file that also has the rules of the examples just added. `last` must be this learner's latest.
    ///
    /// For a model of over 256 examples this is far quicker than [`Self::publish`]: the new examples are learned from by
    /// themselves, and their wordings are added to the others. Each time that the model has grown by an eighth to a
    /// quarter, it is learned whole.
    pub fn publish_additions(&self, last: &RuleFile, added: &[ExampleId], need: Need) -> RuleFile {
        if self.is_learned_whole_after(added.len()) {
            return self.publish_after(last);
        }
        let examples: Vec<_> = added.iter().filter_map(|id| Some((*id, self.examples.get(id)?))).collect();
        let rules = last.rules.keys().map(|name| (name.clone(), Vec::new())).collect();
        let analysis =
            self.analyse(&examples, &RuleFile { columns: last.columns.clone(), rules, ..self.start.clone() }, None);
        let drafted = draft(&analysis, &analysis.derivations, &Calibration::default());
        let mut file = last.clone();
        for (name, column) in drafted.file.columns {
            let known = file.columns.entry(name.clone()).or_insert(column);
            let Some(id) = analysis.corpus.column_named(&name).filter(|_| !known.values.is_empty()) else { continue };
            let values = analysis.corpus.tables.iter().flat_map(|table| table.values(id)).filter_map(|it| it.as_text());
            known.values.extend(
                values
                    .filter(|it| !known.values.iter().any(|known| known == it))
                    .map(str::to_owned)
                    .collect::<Vec<_>>(),
            );
        }
        // A role means the same in both files, but a choice only happens to have the same name.
        let choices: FxHashSet<_> = drafted.choices.iter().chain(analysis.slots.rules.keys()).collect();
        let is_taken = |name: &str| last.rules.contains_key(name) || drafted.file.rules.contains_key(name);
        let clashing = choices.into_iter().filter(|name| last.rules.contains_key(*name));
        let names: FxHashMap<&String, String> =
            clashing.map(|name| (name, unused(&format!("{name}Added"), is_taken))).collect();
        for (name, wordings) in &drafted.file.rules {
            let known = file.rules.entry(names.get(name).unwrap_or(name).clone()).or_default();
            let is_new_rule = known.is_empty();
            for wording in wordings {
                let weight = match need {
                    _ if is_new_rule => wording.weight,
                    Need::Wanted => NEWCOMER * wording.weight,
                    Need::Spare => Wording::LAST_RESORT,
                };
                let wording = Wording { say: renamed(&wording.say, &names), weight, ..wording.clone() };
                match known.iter_mut().find(|it| it.say == wording.say && it.id() == wording.id()) {
                    Some(same) => {
                        same.examples.extend(wording.examples);
                        if same.is_last_resort() {
                            same.weight = same.weight.max(weight);
                        }
                    }
                    None => known.push(wording),
                }
            }
        }
        file
    }
}

pub(super) fn renamed(say: &str, names: &FxHashMap<&String, String>) -> String {
    let Ok(mut parts) = segments(say) else { return say.to_owned() };
    for part in &mut parts {
        if let Segment::Site { rule, .. } = part
            && let Some(name) = names.get(rule)
        {
            rule.clone_from(name);
        }
    }
    parts.iter().map(ToString::to_string).collect()
}
