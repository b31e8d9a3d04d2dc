//! What the readers give, made ready for a model.

use indexmap::IndexSet;
use sentplan_formats::{Fault, Parses, Record};
use sentplan_store::Metadata;
use sentplan_tree::{Dialect, Entities};
use tonic::Status;

use crate::proto;
use crate::realizer::remote::RemoteRealizer;
use crate::wire::Annotated;

/// The metadata that says where an example was read. The `$` keeps it clear of the user's own columns.
const SOURCE: &str = "$source";

/// The examples of one or more files, and the rows that could not be read.
#[derive(Default)]
pub struct Corpus {
    pub examples: Vec<Annotated>,
    pub faults: Vec<proto::CorpusFault>,
    /// The columns that the plans of any of the files were made of.
    pub fields: Vec<String>,
}

impl Corpus {
    /// With `parses`, a text that has no parse among them is a fault.
    pub fn new(files: impl IntoIterator<Item = sentplan_formats::Corpus>, parses: Option<&Parses>) -> Self {
        let (mut records, mut faults, mut fields) = (Vec::new(), Vec::new(), IndexSet::new());
        for file in files {
            records.extend(file.records);
            faults.extend(file.faults);
            fields.extend(file.fields);
        }
        if let Some(Err(unparsed)) = parses.map(|parses| parses.attach(&mut records)) {
            faults.extend(unparsed.all);
            records.retain(|Record { example, .. }| {
                let dialect = example.logical_form.as_ref().map(|form| form.dialect);
                example.text.is_none() || dialect == Some(Dialect::Dependency)
            });
        }
        Self {
            examples: records.into_iter().map(annotate).collect(),
            faults: faults.into_iter().map(locate).collect(),
            fields: fields.into_iter().collect(),
        }
    }

    /// Gives a logical form to each text that has none. A text that cannot be parsed becomes a fault.
    pub async fn parse(&mut self, realizer: &RemoteRealizer, entities: &Entities) -> Result<(), Status> {
        let examples = self.examples.iter().map(|(example, _)| Some(example)).collect();
        let parses = realizer.parse_all(examples, entities).await?;
        for ((mut example, metadata), parse) in std::mem::take(&mut self.examples).into_iter().zip(parses) {
            match parse.transpose() {
                Ok(form) => {
                    example.logical_form = form.or(example.logical_form);
                    self.examples.push((example, metadata));
                }
                Err(message) => self.faults.push(proto::CorpusFault { source: source(&metadata), message }),
            }
        }
        Ok(())
    }
}

pub fn annotate(record: Record) -> Annotated {
    let Record { example, file, line, mut metadata, .. } = record;
    metadata.insert(SOURCE.to_owned(), format!("{file}:{line}"));
    (example, metadata)
}

/// Where an example was read, as `train.csv:12`. Empty if it came from no file.
pub fn source(metadata: &Metadata) -> String {
    metadata.get(SOURCE).cloned().unwrap_or_default()
}

pub fn locate(fault: Fault) -> proto::CorpusFault {
    let numbers: String = fault.line.iter().chain(&fault.column).map(|number| format!(":{number}")).collect();
    proto::CorpusFault { source: fault.file + &numbers, message: fault.cause }
}
