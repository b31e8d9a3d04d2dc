//! What the user gave, as JSON records that are the store's own. Format 2 has the same, but for its corrections.
//!
//! A record grows by a field that has a default and is left out while it has that value, or by a new variant. Earlier
//! files then still open. An earlier build opens a later file unless it uses the addition, and then says that it is
//! newer, since unknown fields are refused rather than dropped at the next save.

mod correction;
mod example;
mod server;
mod settings;

use serde::{Deserialize, Serialize};

pub(crate) use self::correction::Corrections;
pub(crate) use self::example::{Annotated, Dialect, Example, Kind, LogicalForm, Node, Span};
pub(crate) use self::server::Receipt;
pub(crate) use self::settings::{Concentrations, Initialisation, LabelMode, Prior, Settings, Source};
use crate::Error;

/// What must be stored with every change.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Counters {
    pub revision: u64,
    pub last_example_id: u64,
}

/// What a model needs beside its rule files to read a plan.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Labels {
    /// The columns of a spreadsheet that make up a plan.
    pub fields: Vec<String>,
    /// The labels that were declared silent.
    pub silent: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Summary {
    pub revision: u64,
    pub settings: Settings,
    pub example_count: usize,
    pub entity_count: usize,
    pub epoch: u32,
}

impl Summary {
    pub fn new(summary: &crate::Summary) -> Result<Self, Error> {
        let crate::Summary { revision, ref settings, example_count, entity_count, epoch } = *summary;
        Ok(Self { revision, settings: Settings::new(settings)?, example_count, entity_count, epoch })
    }

    pub fn restore(self) -> crate::Summary {
        let Self { revision, settings, example_count, entity_count, epoch } = self;
        crate::Summary { revision, settings: settings.restore(), example_count, entity_count, epoch }
    }
}

/// Checks that ids rise, and that the counter which gave them out is not behind them or near its end.
pub(crate) fn check_ids(ids: impl IntoIterator<Item = u64>, last: u64) -> Result<(), Error> {
    let ids = ids.into_iter().chain([last.saturating_add(1), 1 << 62]);
    if ids.is_sorted_by(|earlier, later| earlier < later) {
        Ok(())
    } else {
        Err(Error::damaged("its ids are out of order"))
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Another crate's type has gained a variant, and the schema has not.
fn unstorable(value: impl std::fmt::Debug) -> Error {
    Error::Io(std::io::Error::other(format!("the stored format has no place for {value:?}")))
}

/// The stored names of the variants of another crate's enum.
macro_rules! stored_enum {
    ($source:ident::$name:ident { $($variant:ident),+ }) => {
        #[derive(Clone, Copy, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(crate) enum $name { $($variant),+ }

        impl $name {
            fn new(value: $source::$name) -> Result<Self, Error> {
                match value {
                    $($source::$name::$variant => Ok(Self::$variant),)+
                    #[allow(unreachable_patterns, reason = "only some of these enums are exhaustive")]
                    other => Err(super::unstorable(other)),
                }
            }

            fn restore(self) -> $source::$name {
                match self { $(Self::$variant => $source::$name::$variant),+ }
            }
        }
    };
}
use stored_enum;
