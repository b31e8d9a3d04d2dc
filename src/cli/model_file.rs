//! Model files, and rule files in their place, with errors that name them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use sentplan_store::{Error, Model, ModelFile, Summary};

use crate::Published;
use crate::inspection::RuleBook;

/// A model that has been read from a file.
pub struct Opened {
    pub path: PathBuf,
    pub summary: Summary,
    pub rules: RuleBook,
    /// `None` for a rule file.
    file: Option<ModelFile>,
    /// Decoded when it is first needed, which it is not for saying plans.
    model: Option<Model>,
}

pub fn cannot_write(path: &Path) -> impl FnOnce() -> String {
    move || format!("cannot write the model {}", path.display())
}

fn cannot_read(path: &Path) -> impl FnOnce() -> String {
    move || format!("cannot read the model {}", path.display())
}

impl Opened {
    pub fn read(path: &Path) -> Result<Self> {
        let is_meant =
            |text: &String| path.extension().is_some_and(|it| it == "toml") || crate::rule_file::is_meant(text);
        let file = ModelFile::read(path);
        if matches!(file, Err(Error::NotAModel))
            && let Some(text) = crate::rule_file::read(path).ok().filter(is_meant)
        {
            let opened = crate::rule_file::open(&text);
            let (model, published) = opened.map_err(|faults| super::rule_file::refusal(path, &faults))?;
            let (summary, rules) = (Summary::from(&model), RuleBook::in_file(published, text));
            return Ok(Self { path: path.to_owned(), summary, rules, file: None, model: Some(model) });
        }
        let parts = file.and_then(|file| Ok((file.summary()?, RuleBook::new(file.published()?), Some(file))));
        let (summary, rules, file) = parts.with_context(cannot_read(path))?;
        Ok(Self { path: path.to_owned(), summary, rules, file, model: None })
    }

    pub fn published(&self) -> &Published {
        &self.rules.published
    }

    /// The learner and its examples, beside the rules.
    pub fn model(&mut self) -> Result<(&Model, &RuleBook)> {
        let model = self.take_model()?;
        Ok((self.model.insert(model), &self.rules))
    }

    /// The learner and its examples, to be changed and given to [`Self::save`].
    pub fn take_model(&mut self) -> Result<Model> {
        match (self.model.take(), &self.file) {
            (Some(model), _) => Ok(model),
            (None, file) => {
                file.as_ref().map_or(Err(Error::NotAModel), ModelFile::model).with_context(cannot_read(&self.path))
            }
        }
    }

    /// The whole model as a model file.
    pub fn snapshot(&mut self) -> Result<ModelFile> {
        if let Some(file) = &self.file {
            return Ok(ModelFile::from_bytes(file.as_bytes().to_vec())?);
        }
        let (model, rules) = self.model()?;
        Ok(ModelFile::new(model, &rules.published)?)
    }

    /// The model file, which a rule file is not: no command writes over a person's file.
    pub fn writable(&self) -> Result<&ModelFile> {
        let Some(file) = &self.file else {
            bail!(
                "{0} is a rule file, which commands only read; edit it, or make a model of it with `sentplan train \
                 --rules {0}`",
                self.path.display()
            )
        };
        Ok(file)
    }

    /// Writes the next revision, unless another command has changed the file since it was read.
    pub fn save(&mut self, mut model: Model, published: Published) -> Result<()> {
        model.revision += 1;
        let old = self.writable()?;
        let written = ModelFile::new(&model, &published).and_then(|new| new.replace(&self.path, old).map(|()| new));
        self.file = Some(written.with_context(cannot_write(&self.path))?);
        (self.summary, self.rules, self.model) = (Summary::from(&model), RuleBook::new(published), Some(model));
        Ok(())
    }
}
