//! Texts for the rows of a table.

use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use rayon::prelude::*;
use sentplan_formats::{Layout, RowReader};
use sentplan_model::Model as Published;
use sentplan_rules::{Options, Probability, Trust};
use sentplan_tree::Context;

use crate::columns::Columns;
use crate::model::Model;
use crate::{error, in_threads};

/// Fewer rows than this are said sooner than another thread starts.
const ROWS_FOR_A_THREAD: usize = 64;

const TRUSTS: [Trust; 4] = [Trust::Spliced, Trust::Recombined, Trust::Attested, Trust::Approved];

/// The keyword arguments of `Model.generate`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Keywords {
    trust: String,
    max_doubt: Option<f64>,
    guess: bool,
    strict: bool,
    sample_seed: Option<u64>,
    context: Context,
    threads: Option<usize>,
}

/// A model that is ready for the rows of one table.
#[pyclass(frozen, module = "sentplan_local._native")]
pub struct Speaker {
    model: Published,
    reader: RowReader,
    options: Options,
    context: Context,
    threads: Option<usize>,
}

/// A row's text, trust and doubt, or why it has none.
type Said = Result<(String, Trust, f64), String>;

#[pymethods]
impl Speaker {
    #[new]
    fn new(model: &Model, names: Vec<String>, keywords: Keywords) -> PyResult<Self> {
        let Keywords { trust, max_doubt, guess, strict, sample_seed, context, threads } = keywords;
        let least =
            if trust == "any" { Some(Trust::Spliced) } else { TRUSTS.into_iter().find(|it| it.to_string() == trust) };
        let trust =
            least.ok_or_else(|| error(format!("{trust:?} is no trust; use approved, attested, recombined or any")))?;
        let max_doubt = max_doubt.map(|it| Probability::new(it).ok_or_else(|| error("max_doubt must be from 0 to 1")));
        let options = Options {
            trust,
            max_doubt: max_doubt.transpose()?,
            guess,
            strict,
            sample: sample_seed,
            ..Options::default()
        };
        let reader = Layout::with_fields(model.published.fields())
            .given(context.keys())
            .row_reader(names)
            .map_err(|fault| error(fault.cause))?;
        Ok(Self { model: model.published.clone(), reader, options, context, threads })
    }

    /// Whether the plans need this column.
    fn reads(&self, column: usize) -> bool {
        self.reader.reads(column)
    }

    /// The texts, trusts, doubts and errors of so many rows.
    fn say<'py>(
        &self,
        py: Python<'py>,
        columns: Vec<Bound<'py, PyList>>,
        count: usize,
    ) -> PyResult<[Bound<'py, PyList>; 4]> {
        let columns = Columns::new(py, &columns)?;
        let threads = if count < 2 * ROWS_FOR_A_THREAD { Some(1) } else { self.threads };
        let rows = (0..count).into_par_iter().with_min_len(ROWS_FOR_A_THREAD);
        let said: Vec<Said> = in_threads(py, threads, || rows.map(|row| self.say_row(&columns, row)).collect())?;

        let names = TRUSTS.map(|trust| PyString::new(py, &trust.to_string()));
        let outputs = || said.iter().map(|row| row.as_ref().ok());
        Ok([
            PyList::new(py, outputs().map(|output| output.map(|(text, ..)| text)))?,
            PyList::new(py, outputs().map(|output| output.map(|&(_, trust, _)| &names[trust as usize])))?,
            PyList::new(py, outputs().map(|output| output.map(|&(.., doubt)| doubt)))?,
            PyList::new(py, said.iter().map(|row| row.as_ref().err()))?,
        ])
    }
}

impl Speaker {
    fn say_row(&self, columns: &Columns, row: usize) -> Said {
        let mut example = self.reader.plan(&columns.row(row)).map_err(|fault| fault.cause)?;
        for (name, value) in &self.context {
            example.context.entry(name.clone()).or_insert_with(|| value.clone());
        }
        let outputs =
            self.model.generate(&example.plan, &example.context, &self.options).map_err(|it| it.to_string())?;
        let best = outputs.into_iter().next().and_then(|best| Some((best.text?, best.trust, best.doubt)));
        best.ok_or_else(|| "this model gives logical forms, which only a realizer can turn into text".to_owned())
    }
}
