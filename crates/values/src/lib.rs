//! Numbers, dates and words as spreadsheets save them and as texts write them.
//!
//! [`cell`] reads the cells of a column. A [`Locale`] writes values, in the styles of [`mod@write`]. What the crate knows
//! of a language comes from CLDR, apart from English articles and plurals and the endings of Korean and Turkish.
//!
//! ```
//! use sentplan_values::Locale;
//! use sentplan_values::cell::{Cell, Inferred};
//! use sentplan_values::write::{Digits, Scale};
//!
//! let locale = Locale::new(Some("en-GB"))?;
//! let column = Inferred::from_cells(&[("214102000", None), ("£1,200", None)], &locale);
//! let Cell::Number(number) = column.notation.read(column.kind, "£8,234,000,000", false, &locale)? else { panic!() };
//!
//! let mut text = String::new();
//! locale.write_scaled(number, Scale::Long, &Digits::grouped(Some(1)), &mut text);
//! assert_eq!(text, "8.2 billion");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod cell;
mod locale;
pub mod moment;
pub mod write;

pub use locale::{Locale, UnknownLanguage};
pub use rust_decimal::Decimal;
pub use rust_decimal::prelude::ToPrimitive;
