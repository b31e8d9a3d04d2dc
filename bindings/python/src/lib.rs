//! The native half of the Python package `sentplan_local`. The other half takes tables apart into lists of values.

mod columns;
mod generate;
mod learn;
mod model;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// Saying a row is mostly making and dropping small strings.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Enough for the deepest plan and the longest chain of rules that are accepted.
const STACK_BYTES: usize = 16 << 20;

pyo3::create_exception!(
    sentplan_local,
    SentplanError,
    PyValueError,
    "A file, a table or an option is wrong, or nothing can be learned from the examples."
);

fn error(cause: impl ToString) -> PyErr {
    SentplanError::new_err(cause.to_string())
}

/// So many threads, or one for each core. They end with the call: a lasting pool would have none left after a fork.
fn pool(threads: Option<usize>) -> PyResult<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).stack_size(STACK_BYTES).build().map_err(error)
}

/// Runs work in a [`pool`], with the interpreter's lock released.
fn in_threads<T: Send>(py: Python<'_>, threads: Option<usize>, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    py.detach(|| Ok(pool(threads)?.install(work)))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("SentplanError", module.py().get_type::<SentplanError>())?;
    module.add_class::<model::Model>()?;
    module.add_class::<generate::Speaker>()?;
    module.add_class::<learn::Examples>()
}
