//! Rewriting rule files: spelling out choices, applying bans, and bringing two files together.
//!
//! All of it happens before a file is compiled, so the decoder sees one plain file and knows nothing of corrections.

mod combine;
mod endless;
mod import;
mod line;
mod restrict;
mod roles;
mod terms;

pub(crate) use combine::{RETYPED, combine, counterpart};
pub(crate) use endless::{end_all_rules, is_stand_in};
pub(crate) use import::Import;
pub(crate) use line::{Line, Lines, Side};
pub(crate) use restrict::{Pattern, restrict};
pub(crate) use roles::{Role, Roles, ends_sentence};
pub(crate) use terms::{Term, terms, words};
