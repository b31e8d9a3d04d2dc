//! What a user must be told about texts that were printed all the same.

use indexmap::{IndexMap, IndexSet};
use sentplan_formats::Record;

use crate::cli::print::counted;
use crate::generation::GRAVE_DOUBT;
use crate::proto::{self, BackOffStep, Outcome, Trust};

/// The steps of back-off that may give a wrong text.
const RISKY_STEPS: [(BackOffStep, &str); 2] =
    [(BackOffStep::MissingForm, "an inflected form is missing in"), (BackOffStep::Guess, "guessed a wording for")];
/// How many rows are named for a fact that goes unsaid.
const NAMED_ROWS: usize = 3;
/// A label with more unsaid values than this is reported as a whole.
const NAMED_VALUES: usize = 3;

/// The facts that texts have left unsaid. Its memory does not grow with the number of plans, which may come for ever.
#[derive(Default)]
pub struct Unsaid(IndexMap<String, UnsaidLabel>);

#[derive(Default)]
struct UnsaidLabel {
    rows: Rows,
    /// At most one more than [`NAMED_VALUES`].
    values: IndexMap<String, Rows>,
}

#[derive(Default)]
struct Rows {
    count: usize,
    first: Vec<String>,
}

impl Rows {
    fn add(&mut self, record: &Record) {
        self.count += 1;
        self.first.extend((self.count <= NAMED_ROWS).then(|| format!("{}:{}", record.file, record.line)));
    }

    fn merge(&mut self, later: Self) {
        self.count += later.count;
        self.first.extend(later.first);
        self.first.truncate(NAMED_ROWS);
    }

    fn warning(&self, fact: &str) -> String {
        let (rows, first) = (counted(self.count, "row"), self.first.join(", "));
        let more = if self.count > NAMED_ROWS { ", ..." } else { "" };
        format!("warning: {fact} is left unsaid, as in the examples, in {rows}: {first}{more}")
    }
}

impl UnsaidLabel {
    /// The rows of a value, unless there are too many values to name.
    fn rows_of(&mut self, value: &str) -> Option<&mut Rows> {
        (self.values.len() <= NAMED_VALUES).then(|| entry(&mut self.values, value))
    }
}

/// This copies the key only if it is new.
fn entry<'a, T: Default>(map: &'a mut IndexMap<String, T>, key: &str) -> &'a mut T {
    let index = map.get_index_of(key).unwrap_or_else(|| map.insert_full(key.to_owned(), T::default()).0);
    &mut map[index]
}

impl Unsaid {
    /// Keeps what a row's text leaves unsaid, but for the labels that were declared silent.
    pub fn note(&mut self, record: &Record, output: &proto::Output, declared: &[String]) {
        let silent = output.values.iter().filter(|it| it.outcome() == Outcome::Silent && !declared.contains(&it.label));
        for (index, report) in silent.clone().enumerate() {
            let mut earlier = silent.clone().take(index).filter(|other| other.label == report.label).peekable();
            let label = entry(&mut self.0, &report.label);
            if earlier.peek().is_none() {
                label.rows.add(record);
            }
            if earlier.all(|other| other.value != report.value) {
                label.rows_of(&report.value).into_iter().for_each(|rows| rows.add(record));
            }
        }
    }

    pub fn merge(&mut self, later: Self) {
        for (name, UnsaidLabel { rows, values }) in later.0 {
            let label = self.0.entry(name).or_default();
            label.rows.merge(rows);
            for (value, later) in values {
                if let Some(rows) = label.rows_of(&value) {
                    rows.merge(later);
                }
            }
        }
    }

    /// One warning for each label, or label and value, that went unsaid in any plan.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.0.iter().flat_map(|(label, UnsaidLabel { rows, values })| {
            if values.len() > NAMED_VALUES {
                vec![rows.warning(label)]
            } else {
                values.iter().map(|(value, rows)| rows.warning(&format!("{label}=\"{value}\""))).collect()
            }
        })
    }
}

/// The warnings about one plan's outputs.
pub fn of_outputs(outputs: &[proto::Output]) -> impl Iterator<Item = String> {
    let backs_off = outputs.iter().any(|output| !output.back_offs.is_empty());
    backs_off.then(|| risky_steps(outputs)).into_iter().flatten().chain(outputs.first().and_then(doubt))
}

fn risky_steps(outputs: &[proto::Output]) -> impl Iterator<Item = String> {
    RISKY_STEPS.into_iter().filter_map(|(step, warning)| {
        let taken = outputs.iter().flat_map(|output| &output.back_offs).filter(|back_off| back_off.step() == step);
        let labels: IndexSet<_> = taken.map(|back_off| format!("{:?}", back_off.label)).collect();
        (!labels.is_empty()).then(|| format!("{warning} {}", Vec::from_iter(labels).join(", ")))
    })
}

fn doubt(output: &proto::Output) -> Option<String> {
    let verdict = match output.trust() {
        Trust::Spliced => format!("the text is spliced, with a doubt of {:.2}", output.doubt),
        _ => (output.doubt >= GRAVE_DOUBT).then(|| format!("the text has a doubt of {:.2}", output.doubt))?,
    };
    Some(output.reasons.first().map_or_else(|| verdict.clone(), |gravest| format!("{verdict}: {gravest}")))
}
