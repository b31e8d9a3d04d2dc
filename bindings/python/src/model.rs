//! A model, and the file that it is saved and pickled as.

use std::path::PathBuf;

use pyo3::prelude::*;
use sentplan_model::Model as Published;
use sentplan_rules::START;
use sentplan_store::{Error, ModelFile};

use crate::{error, in_threads};

#[pyclass(frozen, module = "sentplan_local._native")]
pub struct Model {
    pub published: Published,
    /// `None` for a model that is nothing but a rule file.
    pub file: Option<ModelFile>,
}

impl Model {
    /// `rules` gives the same bytes as text, if they turn out to be no model file.
    fn open(file: Result<ModelFile, Error>, rules: impl FnOnce() -> Option<String>) -> Result<Self, String> {
        match file {
            Ok(file) => Ok(Self { published: file.published().map_err(|it| it.to_string())?, file: Some(file) }),
            Err(Error::NotAModel) => {
                let text = rules().ok_or("this is neither a model nor a rule file in UTF-8")?;
                let published = Published::from_rules(&text).map_err(|it| it.to_string())?;
                if !published.whole().rules.contains_key(START) {
                    return Err(format!("there is no rule {START}, so the file says nothing"));
                }
                Ok(Self { published, file: None })
            }
            Err(cause) => Err(cause.to_string()),
        }
    }
}

#[pymethods]
impl Model {
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        let open = || Self::open(ModelFile::read(&path), || std::fs::read_to_string(&path).ok());
        in_threads(py, None, open)?.map_err(|cause| error(format_args!("{}: {cause}", path.display())))
    }

    #[staticmethod]
    fn from_bytes(py: Python<'_>, bytes: &[u8]) -> PyResult<Self> {
        let open = || Self::open(ModelFile::from_bytes(bytes.to_vec()), || String::from_utf8(bytes.to_vec()).ok());
        in_threads(py, None, open)?.map_err(error)
    }

    fn to_bytes(&self) -> &[u8] {
        self.file.as_ref().map_or(self.published.user().text.as_bytes(), ModelFile::as_bytes)
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        let file = self.file.as_ref().ok_or_else(|| error("this model is a rule file; write its `rules` instead"))?;
        py.detach(|| file.write(&path)).map_err(|cause| error(format_args!("{}: {cause}", path.display())))
    }

    fn fields(&self) -> Vec<String> {
        self.published.fields().to_vec()
    }

    fn rules(&self) -> PyResult<String> {
        self.published.rules_text(None).map_err(error)
    }
}
