//! Taking a few examples into a large model at once, without learning from all the others again.

use rustc_hash::{FxHashMap, FxHashSet};
use sentplan_rules::{RuleFile, Segment, Wording, segments};

use super::{ExampleId, Learner, earlier};
use crate::align::{nested, unused};
use crate::analysis::Analysis;
use crate::corpus::Corpus;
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

/// A rule file, and the wordings of added examples that are yet to be put into it.
pub struct Additions {
    file: RuleFile,
    wordings: Vec<(String, Vec<Wording>)>,
    /// Whether the file is from untidy examples, where training would not prefer one writer's wordings either.
    is_untidy: bool,
}

impl Learner {
    /// Whether it is time for [`Self::publish_after`], now that so many examples have just been added. That is always so
    /// up to 256 examples, and then each time that the model has grown by an eighth to a quarter.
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

    /// Learns from the examples just added by themselves, which is far quicker than [`Self::publish`]. `last` must be this
    /// learner's latest file.
    pub fn draft_additions(&self, last: &RuleFile, added: &[ExampleId]) -> Additions {
        let examples: Vec<_> = added.iter().filter_map(|id| Some((*id, self.examples.get(id)?))).collect();
        let rules = last.rules.keys().map(|name| (name.clone(), Vec::new())).collect();
        let corpus = self.corpus(&examples, &RuleFile { columns: last.columns.clone(), rules, ..self.start.clone() });
        let corpus = Corpus { extends_untidy: nested::has_untidy_source(last), ..corpus };
        let analysis = Analysis::new(corpus, None, &self.interrupt);
        let mut drafted = draft(&analysis, &analysis.derivations, &Calibration::default());
        if analysis.alignment.is_nested {
            nested::keep_to_own_values(&mut drafted.file, &analysis.corpus, last);
        }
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
        let rename = |(name, wordings): (&String, &Vec<Wording>)| {
            let wordings = wordings.iter().map(|it| Wording { say: renamed(&it.say, &names), ..it.clone() });
            (names.get(name).unwrap_or(name).clone(), wordings.collect())
        };
        let wordings = drafted.file.rules.iter().map(rename).collect();
        Additions { file, wordings, is_untidy: analysis.corpus.extends_untidy }
    }
}

impl Additions {
    /// The file with the new wordings.
    pub fn publish(self, need: Need) -> RuleFile {
        let mut file = self.file;
        for (name, wordings) in self.wordings {
            let known = file.rules.entry(name).or_default();
            let is_new_rule = known.is_empty();
            for wording in wordings {
                let weight = match need {
                    _ if is_new_rule => wording.weight,
                    Need::Wanted if !self.is_untidy => NEWCOMER * wording.weight,
                    _ => Wording::LAST_RESORT,
                };
                let wording = Wording { weight, ..wording };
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
