//! Settings, and the description of a model.

use sentplan_engine::{Initialisation, LabelMode, Prior, Settings, Source};
use sentplan_formats::Layout;
use sentplan_rules::RuleFile;
use sentplan_store::Summary;
use tonic::Status;

use super::tree::{from_number, to_number};
use super::{Invalid, MAX_BATCH, invalid_rules};
use crate::{Published, proto};

const SOURCES: [(Source, proto::Source); 2] =
    [(Source::Text, proto::Source::Text), (Source::LogicalForm, proto::Source::LogicalForm)];

const PRIORS: [(Prior, proto::Prior); 2] =
    [(Prior::Normalised, proto::Prior::Normalised), (Prior::Paper, proto::Prior::Paper)];

const INITIALISATIONS: [(Initialisation, proto::Initialisation); 2] = [
    (Initialisation::Aligned, proto::Initialisation::Aligned),
    (Initialisation::Random, proto::Initialisation::Random),
];

pub(super) const LABEL_MODES: [(LabelMode, proto::LabelMode); 3] = [
    (LabelMode::Copied, proto::LabelMode::Copied),
    (LabelMode::Worded, proto::LabelMode::Worded),
    (LabelMode::Silent, proto::LabelMode::Silent),
];

impl From<&Settings> for proto::Settings {
    fn from(settings: &Settings) -> Self {
        let concentrations = &settings.concentrations;
        let modes = settings.label_modes.iter();
        Self {
            seed: Some(settings.seed),
            learn_from: settings.learn_from.map(|source| to_number(&SOURCES, source)),
            prior: Some(to_number(&PRIORS, settings.prior)),
            initialisation: Some(to_number(&INITIALISATIONS, settings.initialisation)),
            concentrations: Some(proto::Concentrations {
                pair: Some(concentrations.pair),
                tree: Some(concentrations.tree),
                label: Some(concentrations.label),
                alignment: Some(concentrations.alignment),
            }),
            label_modes: modes.map(|(label, mode)| (label.clone(), to_number(&LABEL_MODES, *mode))).collect(),
            language: settings.language.clone(),
            fields: settings.fields.clone(),
            rule_file: settings.rules.clone(),
        }
    }
}

/// `None` for "unspecified". A number from a later contract is refused, since ignoring it would train another model.
fn choice<T: Copy, P: Copy + Into<i32>>(name: &str, table: &[(T, P)], number: i32) -> Result<Option<T>, Invalid> {
    match from_number(table, number) {
        None if number != 0 => Err(Invalid(format!("{number} is no {name} that this server knows"))),
        chosen => Ok(chosen),
    }
}

/// These settings with whatever is set in `changes`. The engine judges the values.
pub fn updated_settings(mut settings: Settings, changes: proto::Settings) -> Result<Settings, Status> {
    let defaults = Settings::default();
    settings.seed = changes.seed.unwrap_or(settings.seed);
    if let Some(number) = changes.learn_from {
        settings.learn_from = choice("source", &SOURCES, number)?;
    }
    if let Some(number) = changes.prior {
        settings.prior = choice("prior", &PRIORS, number)?.unwrap_or(defaults.prior);
    }
    if let Some(number) = changes.initialisation {
        settings.initialisation =
            choice("initialisation", &INITIALISATIONS, number)?.unwrap_or(defaults.initialisation);
    }
    if let Some(language) = changes.language {
        settings.language = Some(language).filter(|language| !language.is_empty());
    }
    if let Some(text) = changes.rule_file {
        let file = RuleFile::parse(&text).map_err(invalid_rules)?;
        settings.language = settings.language.or(file.language);
        settings.rules = Some(text).filter(|text| !text.is_empty());
    }
    if changes.fields.len() > MAX_BATCH {
        return Err(Invalid(format!("a model can have at most {MAX_BATCH} fields")).into());
    } else if !changes.fields.is_empty() {
        settings.fields = Layout::with_fields(changes.fields).fields().to_vec();
    }
    let (old, new) = (&mut settings.concentrations, changes.concentrations.unwrap_or_default());
    old.pair = new.pair.unwrap_or(old.pair);
    old.tree = new.tree.unwrap_or(old.tree);
    old.label = new.label.unwrap_or(old.label);
    old.alignment = new.alignment.unwrap_or(old.alignment);
    for (label, number) in changes.label_modes {
        match choice("label mode", &LABEL_MODES, number)? {
            Some(mode) => settings.label_modes.insert(label, mode),
            None => settings.label_modes.remove(&label),
        };
    }
    Ok(settings)
}

/// How a model with these settings reads a file. Fields that are `given` for the file overrule its own. Without either,
/// every column of a spreadsheet is a field.
pub fn layout(given: &[String], settings: &proto::Settings) -> Layout {
    let layout =
        if given.is_empty() { Layout::with_fields(&settings.fields).or_plans() } else { Layout::with_fields(given) };
    layout.or_every_column().in_language(settings.language.as_deref())
}

pub fn describe(name: &str, summary: &Summary, published: &Published) -> proto::Model {
    let dialect = if published.rule_count() == 0 { proto::Dialect::Unspecified } else { published.dialect().into() };
    proto::Model {
        name: name.to_owned(),
        revision: summary.revision as i64,
        settings: Some((&summary.settings).into()),
        dialect: dialect.into(),
        example_count: summary.example_count as i32,
        entity_count: summary.entity_count as i32,
        rule_count: published.rule_count() as i32,
        epoch: summary.epoch as i32,
        ..Default::default()
    }
}
