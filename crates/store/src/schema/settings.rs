//! Settings as they are stored.

use std::collections::BTreeMap;

use sentplan_engine as learner;
use serde::{Deserialize, Serialize};

use super::{is_default, stored_enum};
use crate::Error;

stored_enum!(learner::Source { Text, LogicalForm });
stored_enum!(learner::Prior { Normalised, Paper });
stored_enum!(learner::Initialisation { Aligned, Random });
stored_enum!(learner::LabelMode { Copied, Worded, Silent });

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    pub seed: u64,
    pub learn_from: Option<Source>,
    pub prior: Prior,
    pub initialisation: Initialisation,
    pub concentrations: Concentrations,
    pub label_modes: BTreeMap<String, LabelMode>,
    pub language: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fields: Vec<String>,
    /// The rule file that training starts from.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Concentrations {
    pub pair: f64,
    pub tree: f64,
    pub label: f64,
    pub alignment: f64,
}

impl Settings {
    pub fn new(settings: &learner::Settings) -> Result<Self, Error> {
        let learner::Concentrations { pair, tree, label, alignment } = settings.concentrations;
        let modes = settings.label_modes.iter().map(|(label, &mode)| Ok((label.clone(), LabelMode::new(mode)?)));
        Ok(Self {
            seed: settings.seed,
            learn_from: settings.learn_from.map(Source::new).transpose()?,
            prior: Prior::new(settings.prior)?,
            initialisation: Initialisation::new(settings.initialisation)?,
            concentrations: Concentrations { pair, tree, label, alignment },
            label_modes: modes.collect::<Result<_, Error>>()?,
            language: settings.language.clone(),
            fields: settings.fields.clone(),
            rules: settings.rules.clone(),
        })
    }

    pub fn restore(self) -> learner::Settings {
        let Concentrations { pair, tree, label, alignment } = self.concentrations;
        learner::Settings {
            seed: self.seed,
            learn_from: self.learn_from.map(Source::restore),
            prior: self.prior.restore(),
            initialisation: self.initialisation.restore(),
            concentrations: learner::Concentrations { pair, tree, label, alignment },
            label_modes: self.label_modes.into_iter().map(|(label, mode)| (label, mode.restore())).collect(),
            language: self.language,
            fields: self.fields,
            rules: self.rules,
        }
    }
}
