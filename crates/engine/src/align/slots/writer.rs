//! Writing a candidate in all its forms.

use sentplan_rules::Locale;

use crate::corpus::{Formula, Row};

pub(super) struct Writer {
    /// Each with its position among the candidate's forms.
    pub forms: Vec<(usize, Formula)>,
    /// For a figure that is worked out, whether it is exactly zero.
    pub is_zero: Option<Formula>,
    /// A bit for each form that is worth trying.
    pub tried: u128,
}

impl Writer {
    /// Each way to write a row's value, with a bit for each form that gives it.
    pub fn write(&self, row: &Row, locale: &Locale) -> Vec<(String, u128)> {
        self.write_in(self.tried, row, locale)
    }

    /// The same for the forms with these bits.
    pub fn write_in(&self, forms: u128, row: &Row, locale: &Locale) -> Vec<(String, u128)> {
        let mut written: Vec<(String, u128)> = Vec::new();
        for (form, formula) in self.forms.iter().filter(|(form, _)| forms >> form & 1 == 1) {
            let Some(text) = formula.write(row, locale).filter(|it| !it.trim().is_empty()) else { continue };
            // Any small quotient rounds to nothing.
            let is_nothing = text.trim_start_matches(['-', '0', '.', ',']).is_empty();
            if is_nothing && self.is_zero.as_ref().is_some_and(|is_zero| !is_zero.holds(row, locale)) {
                continue;
            }
            match written.iter_mut().find(|(known, _)| *known == text) {
                Some((_, forms)) => *forms |= 1 << form,
                None => written.push((text, 1 << form)),
            }
        }
        written
    }
}
