//! Numbers, dates and times as spreadsheets save them and as texts write them.
//!
//! A [`Notation`] reads the cells of a column as [`Value`]s. A [`Locale`] lists every [`Form`] in which a text might
//! write a value, and a [`Style`] learns from the forms that were found which one to use for a new value. [`Casing`],
//! [`Analogy`] and [`ListStyle`] do the like for words and lists. What the crate knows of a language comes from CLDR
//! data or from the examples that it is given.
//!
//! ```
//! use sentplan_values::{Form, Locale, Notation, Style};
//!
//! let locale = Locale::new(Some("en-GB"))?;
//! let notation = Notation::learn(["214102000", "8,234,000,000"].into_iter(), &locale);
//!
//! let value = notation.read("214102000", &locale)?;
//! let found = locale.forms(&value).into_iter().filter(|(_, written)| written == "214 million");
//! let forms: Vec<Form> = found.map(|(form, _)| form).collect();
//! let style = Style::learn([(&value, forms.as_slice())].into_iter());
//!
//! let new = notation.read("8,234,000,000", &locale)?;
//! assert_eq!(style.write(&new, &locale).as_deref(), Some("8.2 billion"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analogy;
mod casing;
pub mod cell;
mod figures;
mod form;
mod list;
mod locale;
pub mod moment;
mod notation;
mod number;
mod sound;
mod style;
mod value;
mod vote;
pub mod write;

pub use analogy::Analogy;
pub use casing::Casing;
pub use form::{Family, Form};
pub use list::ListStyle;
pub use locale::{Locale, UnknownLanguage};
pub use notation::{Misread, Notation};
pub use number::Number;
pub use rust_decimal::Decimal;
pub use rust_decimal::prelude::ToPrimitive;
pub use sound::{ends_in_back_vowel, initial};
pub use style::Style;
pub use value::{Date, Kind, Time, Value};
