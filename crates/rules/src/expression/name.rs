//! Names in expressions.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The words that the grammar of expressions needs for itself.
pub(super) const KEYWORDS: [&str; 10] = ["and", "or", "not", "in", "is", "if", "else", "true", "false", "none"];

/// Whether a name can have this letter. Many scripts write vowels as combining marks.
pub(crate) fn is_name_part(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || is_combining_mark(letter)
}

/// The name by which expressions know a key of the plan or a header of a sheet.
///
/// ```
/// use sentplan_rules::column_name;
///
/// assert_eq!(["Net Sales", "rénové", "2026", "in"].map(column_name), ["net_sales", "rénové", "_2026", "in_"]);
/// ```
pub fn column_name(key: &str) -> String {
    let lower = key.trim().to_lowercase();
    let mut name: String = lower.nfc().map(|letter| if is_name_part(letter) { letter } else { '_' }).collect();
    if name.is_empty() || name.starts_with(|first: char| first.is_numeric() || first.is_uppercase()) {
        name.insert(0, '_');
    } else if KEYWORDS.contains(&name.as_str()) {
        name.push('_');
    }
    name
}
