//! The reader of format 1, which is frozen.
//!
//! Format 1 is postcard, which writes no names: the order of the fields and variants here is the format. These types are
//! copies of those that wrote it, and each is turned into its record of format 2. Its grammar is never read,
//! and of its checkpoint only the epoch.

mod correction;
mod example;
mod rule;
mod wording;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{Error, schema};

/// A record that format 1 has too.
pub(crate) trait Upgraded: Sized {
    /// As format 1 has it.
    type Old: DeserializeOwned;

    fn upgrade(old: Self::Old) -> Result<Self, Error>;
}

impl Upgraded for String {
    type Old = Self;

    fn upgrade(old: Self) -> Result<Self, Error> {
        Ok(old)
    }
}

/// The fields of an entity.
impl Upgraded for Vec<(String, String)> {
    type Old = Self;

    fn upgrade(old: Self) -> Result<Self, Error> {
        Ok(old)
    }
}

impl<T: Upgraded> Upgraded for Option<T> {
    type Old = Option<T::Old>;

    fn upgrade(old: Self::Old) -> Result<Self, Error> {
        old.map(T::upgrade).transpose()
    }
}

impl<K: DeserializeOwned + Ord, V: Upgraded> Upgraded for BTreeMap<K, V> {
    type Old = Vec<(K, V::Old)>;

    fn upgrade(old: Self::Old) -> Result<Self, Error> {
        old.into_iter().map(|(key, value)| Ok((key, V::upgrade(value)?))).collect()
    }
}

/// An enum whose variants have kept their names.
macro_rules! frozen_enum {
    ($present:tt::$name:ident { $($variant:ident),+ }) => {
        #[derive(Deserialize)]
        enum $name { $($variant),+ }

        impl $name {
            fn upgrade(self) -> $present::$name {
                match self { $(Self::$variant => $present::$name::$variant),+ }
            }
        }
    };
}
use frozen_enum;

frozen_enum!(schema::Source { Text, LogicalForm });
frozen_enum!(schema::Prior { Normalised, Paper });
frozen_enum!(schema::Initialisation { Aligned, Random });
frozen_enum!(schema::LabelMode { Copied, Worded, Silent });

#[derive(Deserialize)]
pub(crate) struct Settings {
    seed: u64,
    learn_from: Option<Source>,
    prior: Prior,
    initialisation: Initialisation,
    concentrations: [f64; 4],
    label_modes: Vec<(String, LabelMode)>,
    language: Option<String>,
}

impl Upgraded for schema::Settings {
    type Old = Settings;

    fn upgrade(old: Settings) -> Result<Self, Error> {
        let [pair, tree, label, alignment] = old.concentrations;
        Ok(Self {
            seed: old.seed,
            learn_from: old.learn_from.map(Source::upgrade),
            prior: old.prior.upgrade(),
            initialisation: old.initialisation.upgrade(),
            concentrations: schema::Concentrations { pair, tree, label, alignment },
            label_modes: old.label_modes.into_iter().map(|(label, mode)| (label, mode.upgrade())).collect(),
            language: old.language,
            fields: Vec::new(),
            rules: None,
        })
    }
}

impl Upgraded for schema::Summary {
    type Old = (u64, Settings, usize, usize, u32);

    fn upgrade((revision, settings, example_count, entity_count, epoch): Self::Old) -> Result<Self, Error> {
        Ok(Self { revision, settings: Upgraded::upgrade(settings)?, example_count, entity_count, epoch })
    }
}

impl Upgraded for schema::Counters {
    type Old = (u64, u64);

    fn upgrade((revision, last_example_id): Self::Old) -> Result<Self, Error> {
        Ok(Self { revision, last_example_id })
    }
}

impl Upgraded for schema::Receipt {
    type Old = (u64, Vec<Result<u64, String>>, u32);

    fn upgrade((revision, results, request_checksum): Self::Old) -> Result<Self, Error> {
        Ok(Self { revision, results, request_checksum })
    }
}

frozen_enum!(crate::RunEnd { LevelledOff, EpochLimit, NoExamples, Cancelled });

#[derive(Deserialize)]
pub(crate) struct RunRecord {
    id: u64,
    request_id: String,
    last_epoch: Option<u32>,
    end: Option<RunEnd>,
}

impl Upgraded for crate::RunRecord {
    type Old = RunRecord;

    fn upgrade(RunRecord { id, request_id, last_epoch, end }: RunRecord) -> Result<Self, Error> {
        Ok(Self { id, request_id, last_epoch, end: end.map(RunEnd::upgrade) })
    }
}
