//! The keys that each table of a rule file may have.

use crate::DateOrder;

pub(super) const FILE: &[&str] = &["language", "columns", "entities", "rules", "bans", "prefer", "attachments"];
pub(super) const COLUMN: &[&str] =
    &["kind", "value", "form", "omit", "values", "blank", "decimal", "order", "sign", "accounting"];
pub(super) const WORDING: &[&str] =
    &["plan", "say", "lf", "when", "says", "weight", "doubt", "reason", "back_off", "examples"];
pub(super) const BANS: &[&str] = &["phrases", "wordings", "sentences"];
pub(super) const ORDERS: [(&str, DateOrder); 2] =
    [("day_first", DateOrder::DayFirst), ("month_first", DateOrder::MonthFirst)];
