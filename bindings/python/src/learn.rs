//! Learning a model from a table or a file.

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::PyList;
use sentplan_engine::{ExampleId, Learner, Report, Settings};
use sentplan_formats::{Layout, Record, read_entities};
use sentplan_model::{Model as Published, UserRules};
use sentplan_rules::{Interrupt, RuleFile, START};
use sentplan_store::ModelFile;
use sentplan_tree::Entities;

use crate::columns::Columns;
use crate::model::Model;
use crate::{error, pool};

/// How soon Ctrl-C is noticed.
const SIGNAL_PAUSE: Duration = Duration::from_millis(50);

/// How many faults or findings of one kind a message lists.
const SHOWN: usize = 10;

/// The keyword arguments of `learn`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Keywords {
    language: Option<String>,
    entities: EntitySource,
    rules: Option<String>,
    seed: u64,
    skip_invalid: bool,
    threads: Option<usize>,
}

#[derive(FromPyObject)]
enum EntitySource {
    File(PathBuf),
    Given(Entities),
}

/// Examples that have been read, each with its place, and the faults of those that could not be.
#[pyclass(frozen, module = "sentplan_local._native")]
#[derive(Default)]
pub struct Examples {
    records: Vec<(String, Record)>,
    faults: Vec<String>,
    fields: Vec<String>,
}

#[pymethods]
impl Examples {
    #[staticmethod]
    fn read(
        py: Python<'_>,
        path: PathBuf,
        fields: Vec<String>,
        text_column: Option<&str>,
        sheet: Option<&str>,
        language: Option<&str>,
    ) -> PyResult<Self> {
        let layout = Layout::with_fields(fields).or_every_column().with_text_column(text_column);
        let corpus = py.detach(|| layout.in_sheet(sheet).in_language(language).read_corpus(path)).map_err(error)?;
        let records = corpus.records.into_iter().map(|record| (format!("{}:{}", record.file, record.line), record));
        let faults = corpus.faults.iter().map(ToString::to_string);
        Ok(Self { records: records.collect(), faults: faults.collect(), fields: corpus.fields })
    }

    #[staticmethod]
    fn of_table(
        py: Python<'_>,
        names: Vec<String>,
        columns: Vec<Bound<'_, PyList>>,
        fields: Vec<String>,
        text_column: Option<&str>,
    ) -> PyResult<Self> {
        let layout = Layout::with_fields(fields).with_text_column(text_column);
        let reader = layout.row_reader(names).map_err(|fault| error(fault.cause))?;
        if !reader.has_texts() {
            return Err(error(format!(
                "the table has no column `{}`; name the texts' as text_column",
                text_column.unwrap_or("text")
            )));
        }
        let (count, columns) = (columns.first().map_or(0, |column| column.len()), Columns::new(py, &columns)?);
        let mut examples = Self { fields: reader.fields(), ..Self::default() };
        for row in 0..count {
            match reader.example(&columns.row(row)) {
                Ok(record) => examples.records.push((format!("row {row}"), record)),
                Err(fault) => examples.faults.push(format!("row {row}: {}", fault.cause)),
            }
        }
        Ok(examples)
    }

    /// The model, and what its user should be warned of.
    fn learn(&self, py: Python<'_>, keywords: Keywords) -> PyResult<(Model, Vec<String>)> {
        let (pool, interrupt) = (pool(keywords.threads)?, Interrupt::default());
        let (sender, receiver) = mpsc::channel();
        let interrupt = &interrupt;
        py.detach(move || {
            pool.in_place_scope(|scope| {
                scope.spawn(move |_| drop(sender.send(self.train(keywords, interrupt.clone()))));
                loop {
                    match receiver.recv_timeout(SIGNAL_PAUSE) {
                        Ok(outcome) => return outcome.map_err(error),
                        Err(RecvTimeoutError::Disconnected) => return Err(error("training has failed")),
                        Err(RecvTimeoutError::Timeout) => {
                            Python::attach(|py| py.check_signals()).inspect_err(|_| interrupt.raise())?;
                        }
                    }
                }
            })
        })
    }
}

impl Examples {
    fn train(&self, keywords: Keywords, interrupt: Interrupt) -> Result<(Model, Vec<String>), String> {
        let Keywords { language, entities, rules, seed, skip_invalid, .. } = keywords;
        let entities = match entities {
            EntitySource::File(path) => read_entities(path).map_err(|faults| faults.to_string())?,
            EntitySource::Given(entities) => entities,
        };
        // The wordings of a file to start from are the user's, and so approved.
        let has_wordings = |text: &String| RuleFile::parse(text).is_ok_and(|file| file.rules.contains_key(START));
        let user = UserRules { text: rules.clone().filter(has_wordings).unwrap_or_default(), ..UserRules::default() };
        let settings = Settings { language, rules, seed, fields: self.fields.clone(), ..Settings::default() };
        let mut learner = Learner::new(settings, entities).map_err(|cause| cause.to_string())?;
        learner.set_interrupt(interrupt);

        let mut model = sentplan_store::Model::new(learner);
        let examples = self.records.iter().map(|(_, record)| (record.example.clone(), record.metadata.clone()));
        let (mut faults, mut places) = (self.faults.clone(), Vec::new());
        for ((place, _), outcome) in self.records.iter().zip(model.add(examples.collect())) {
            match outcome {
                Ok(id) => places.push((id, place.as_str())),
                Err(cause) => faults.push(format!("{place}: {cause}")),
            }
        }
        let left_out = listed("cannot be used", faults);
        if let Some(faults) = left_out.as_ref().filter(|_| !skip_invalid) {
            return Err(format!("{faults}\nPass skip_invalid=True to leave them out."));
        }

        model.learner.train(None, |_| {});
        let published = Published::learned_by(&model.learner, user).map_err(|faults| faults.to_string())?;
        let report = model.learner.report(published.learned());
        let warnings = Vec::from_iter(left_out.into_iter().chain(warnings(&report, &places)));
        if let Some(tag) = &report.replay.likely_language {
            return Err(format!("the texts' figures do not fit the language in force; try language={tag:?}"));
        } else if report.used == 0 {
            return Err(format!("nothing could be learned from these examples\n{}", warnings.join("\n")));
        }
        let file = ModelFile::new(&model, &published).map_err(|cause| cause.to_string())?;
        Ok((Model { published, file: Some(file) }, warnings))
    }
}

/// `places` tells where each example came from, by rising id.
fn warnings(report: &Report, places: &[(ExampleId, &str)]) -> Vec<String> {
    let finding = |id: ExampleId, message: &str| {
        let place = places.binary_search_by_key(&id, |(id, _)| *id).map_or("", |index| places[index].1);
        format!("{place}: {message}")
    };
    let replay = &report.replay;
    let kinds = [
        listed("teach nothing", report.skipped.iter().map(|(id, message)| finding(*id, message))),
        listed("look wrong in part", report.doubtful.iter().map(|(id, message)| finding(*id, message))),
        listed("cannot be said", replay.unsaid.iter().map(|it| finding(it.example, &it.message))),
        listed("are contradicted", replay.contradicted.iter().map(|it| finding(it.example, &it.message))),
        replay.unfit.clone(),
    ];
    kinds.into_iter().flatten().collect()
}

/// How many examples something is true of, and the first few of them. `None` if there are none.
fn listed(predicate: &str, findings: impl IntoIterator<Item = String>) -> Option<String> {
    let findings = Vec::from_iter(findings);
    let shown = findings[..findings.len().min(SHOWN)].join("\n  ");
    (!findings.is_empty()).then(|| format!("Examples that {predicate} ({}):\n  {shown}", findings.len()))
}
