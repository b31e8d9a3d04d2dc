//! A cell has both its value and the text that it shows. That text tells the precision, so styles need not be read.

use sentplan_tree::CellKind;

use super::pieces::attribute;
use crate::table::Cell;
use crate::workbook::values::{self, MILLISECONDS_IN_DAY, Precision};
use crate::xml::Element;

/// A formula that gave an empty text has a paragraph, and one that was never worked out has none.
pub(super) fn cell(element: &Element, paragraphs: Option<String>) -> Cell<'static> {
    let (has_paragraph, shown) = (paragraphs.is_some(), paragraphs.unwrap_or_default());
    let value = |name| attribute(element, name).unwrap_or_default();
    // LibreOffice marks an error with a second attribute of this name.
    if element.attributes.iter().any(|(name, kind)| name.ends_with(":value-type") && kind == "error") {
        return Cell::error(shown);
    }
    match value("value-type") {
        kind @ ("float" | "currency" | "percentage") => match value("value").parse::<f64>() {
            Ok(number) if number.is_finite() => figure(number, kind == "percentage", shown),
            _ => Cell::without_result(),
        },
        "date" if shown.is_empty() || shown.contains(':') => values::iso_moment(value("date-value")),
        "date" => values::iso_moment(value("date-value").split('T').next().unwrap_or_default()),
        "time" => time(value("time-value"), &shown),
        "boolean" => values::flag(value("boolean-value").eq_ignore_ascii_case("true")),
        "" if !has_paragraph && attribute(element, "formula").is_some() => Cell::without_result(),
        _ if shown.is_empty() => Cell::from(value("string-value").to_owned()),
        _ => Cell::from(shown),
    }
}

/// Whatever the locale's marks, the digits that are shown are those of the number at one precision, or of a code.
fn figure(number: f64, is_percentage: bool, shown: String) -> Cell<'static> {
    let shift = if is_percentage { 2 } else { 0 };
    let digits = |text: &str| String::from_iter(text.chars().filter(char::is_ascii_digit));
    let shown_digits = digits(&shown);
    let digits_at = |decimals: usize| {
        let rounded = values::decimal(number, shift, Some(decimals));
        digits(&rounded) + &"0".repeat(decimals - rounded.split_once('.').unwrap_or_default().1.len())
    };
    // The whole part has these digits, or one more if rounding carries.
    let most =
        shown_digits.len().saturating_sub(values::decimal((number * 10_f64.powi(shift)).abs().trunc(), 0, None).len());
    let decimals = [most, most.saturating_sub(1)].into_iter().find(|&it| it <= 30 && digits_at(it) == shown_digits);
    let is_padded = shown_digits.starts_with('0') && shown_digits.trim_start_matches('0') == number.to_string();
    let is_parted = decimals == Some(0) && shown.trim_matches(|it: char| !it.is_ascii_digit()).contains('-');
    if is_padded || is_parted {
        return Cell::from(shown);
    }
    let percent_sign = if is_percentage || shown.contains('%') { "%" } else { "" };
    Cell::typed(CellKind::Number, values::decimal(number, shift, decimals) + percent_sign)
}

/// A time of day and a duration are both saved as `PT09H30M00S`. It is a duration if it cannot be a time of day.
fn time(written: &str, shown: &str) -> Cell<'static> {
    let units = [('D', 86_400.0), ('H', 3600.0), ('M', 60.0), ('S', 1.0)];
    let part = |part: &str| {
        let (unit, seconds) = units.into_iter().find(|(unit, _)| part.ends_with(*unit))?;
        Some(part.trim_start_matches(['-', 'P', 'T']).strip_suffix(unit)?.parse::<f64>().ok()? * seconds)
    };
    let Some(seconds) = written.split_inclusive(['D', 'H', 'M', 'S']).map(part).sum::<Option<f64>>() else {
        return values::out_of_range();
    };
    let days = seconds * 1000.0 / MILLISECONDS_IN_DAY * if written.starts_with('-') { -1.0 } else { 1.0 };
    let precision = if shown.contains([',', '.']) { Precision::Millisecond } else { Precision::Second };
    if (0.0..1.0).contains(&days) {
        values::moment(days, false, false, Some(precision))
    } else {
        values::duration(days, precision)
    }
}
