//! Python's values as cells that any thread can read.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyFloat, PyInt, PyList, PyString};
use sentplan_formats::Cell;
use sentplan_tree::CellKind;

/// The largest integer that a float holds exactly, with all below it.
const EXACT_INTEGERS: u64 = 1 << 53;

enum Value {
    Blank,
    Number(f64),
    Spelled(PyBackedStr, Option<CellKind>),
}

/// Some rows of a table, by column. A column that is not needed may be empty.
pub struct Columns {
    columns: Vec<Vec<Value>>,
}

impl Columns {
    pub fn new(py: Python<'_>, lists: &[Bound<'_, PyList>]) -> PyResult<Self> {
        let spell = py.import("sentplan_local._cells")?.getattr("spell")?;
        let column = |list: &Bound<'_, PyList>| list.iter().map(|object| Value::new(&object, &spell)).collect();
        Ok(Self { columns: lists.iter().map(column).collect::<PyResult<_>>()? })
    }

    pub fn row(&self, row: usize) -> Vec<Cell<'_>> {
        self.columns.iter().map(|column| column.get(row).map(Value::cell).unwrap_or_default()).collect()
    }
}

impl Value {
    /// Plain strings and numbers are taken as they are, and `spell` knows every other type.
    fn new(object: &Bound<'_, PyAny>, spell: &Bound<'_, PyAny>) -> PyResult<Self> {
        if object.is_exact_instance_of::<PyString>() {
            return Ok(Self::Spelled(object.extract()?, None));
        } else if let Ok(number) = object.cast_exact::<PyFloat>() {
            return Ok(Self::Number(number.value()));
        } else if object.is_none() {
            return Ok(Self::Blank);
        }
        let integer = object.is_exact_instance_of::<PyInt>().then(|| object.extract::<i64>().ok()).flatten();
        if let Some(integer) = integer.filter(|integer| integer.unsigned_abs() <= EXACT_INTEGERS) {
            return Ok(Self::Number(integer as f64));
        }
        let (spelling, kind): (PyBackedStr, PyBackedStr) = spell.call1((object,))?.extract()?;
        Ok(Self::Spelled(spelling, CellKind::from_name(&kind)))
    }

    fn cell(&self) -> Cell<'_> {
        match self {
            Self::Blank => Cell::default(),
            Self::Number(number) => Cell::number(*number),
            Self::Spelled(spelling, kind) => Cell::new(spelling, *kind),
        }
    }
}
