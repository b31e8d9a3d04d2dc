//! One cell of a table, from a file or from memory.

use std::borrow::Cow;

use sentplan_tree::{CellKind, Tree};

use crate::fault::Flaw;
use crate::text::{excerpt, unix_lines};
use crate::workbook;

/// What makes a spreadsheet take a cell for a formula, unless an apostrophe comes first.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// The errors of Excel's languages that have none of `/`, `!` and `?` to tell them from a tag such as `#NYC`.
const PLAIN_ERRORS: [&str; 6] = ["NV", "YOK", "HIÁNYZIK", "NENÍ_K_DISPOZICI", "NEDOSTUPNÝ", "GETTING_DATA"];

/// What LibreOffice's languages put before the number of an error, as in `Err:502`.
const ERROR_WORDS: [&str; 9] = ["Err", "Erro", "Errore", "Fehler", "Fout", "Fel", "Chyba", "Błąd", "Ошибка"];

const NO_RESULT: &str = "#FORMULA!";

/// The content of a cell, without the spaces around it: text as a CSV file has it, or a value of a known kind.
#[derive(Clone, Debug, Default)]
pub struct Cell<'a> {
    pub(crate) text: Cow<'a, str>,
    pub(crate) saved: Saved,
    /// Where the content starts in the file.
    pub(super) offset: usize,
    pub(super) quoted: bool,
}

/// What is known of a cell beside its content.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Saved {
    pub kind: Option<CellKind>,
    pub is_error: bool,
    /// Whether it has the content of a cell to its left, with which it is merged.
    pub is_spread: bool,
}

impl<'a> Cell<'a> {
    /// A cell in the spelling of its kind, or text if it has none. A number may have an exponent.
    pub fn new(content: &'a str, kind: Option<CellKind>) -> Self {
        let is_scientific = kind == Some(CellKind::Number) && content.contains(['e', 'E']);
        match (kind, is_scientific.then(|| content.parse().ok()).flatten()) {
            (_, Some(number)) => Self::number(number),
            (Some(kind), None) => Self::typed(kind, unix_lines(content.trim())),
            (None, None) => Self::from(content),
        }
    }

    /// A number, as a spreadsheet would hold it: a fraction has 15 digits at most. NaN is blank, and infinity an error.
    pub fn number(number: f64) -> Self {
        match number {
            _ if number.is_nan() => Self::default(),
            _ if number.is_infinite() => Self::error("#NUM!"),
            _ => Self::typed(CellKind::Number, workbook::decimal(number, 0, None)),
        }
    }

    pub(crate) fn typed(kind: CellKind, spelling: impl Into<Cow<'a, str>>) -> Self {
        Self { text: spelling.into(), saved: Saved { kind: Some(kind), ..Saved::default() }, ..Self::default() }
    }

    pub(crate) fn error(shown: impl Into<Cow<'a, str>>) -> Self {
        let shown = Some(shown.into()).filter(|shown| !shown.is_empty()).unwrap_or("#N/A".into());
        Self { text: shown, saved: Saved { is_error: true, ..Saved::default() }, ..Self::default() }
    }

    /// A formula that no spreadsheet has worked out. It must not pass for a blank or a zero.
    pub(crate) fn without_result() -> Self {
        Self::error(NO_RESULT)
    }

    /// Turns a flaw in this cell's text into one in the file, where quotes may be doubled.
    pub(crate) fn place(&self, flaw: Flaw) -> Flaw {
        let quotes = self.text.bytes().take(flaw.offset).filter(|&byte| self.quoted && byte == b'"').count();
        flaw.shifted(self.offset + quotes)
    }

    /// The content, unless a spreadsheet has put an error in its place. `column` is for the message.
    pub(crate) fn checked(&self, column: &str) -> Result<&str, Flaw> {
        if !self.saved.is_error && (self.saved.kind.is_some() || !is_error(&self.text)) {
            return Ok(&self.text);
        }
        let cause = if self.text == NO_RESULT {
            format!("`{column}` holds a formula that was never worked out; open the file in a spreadsheet and save it")
        } else {
            format!("`{column}` holds the spreadsheet error {}", excerpt(&self.text))
        };
        Err(self.place(Flaw::new(0, cause)))
    }

    /// The content as a value of a plan, without the apostrophe that keeps `'@Home` from being taken for a formula.
    #[inline]
    pub(crate) fn to_value(&self) -> Tree {
        let unmarked = self.text.strip_prefix('\'').filter(|content| content.starts_with(FORMULA_SIGNS));
        match self.saved.kind {
            Some(kind) => Tree::typed(kind, &*self.text),
            None => Tree::value(unmarked.unwrap_or(&self.text)),
        }
    }
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Self { text: unix_lines(text.trim()), ..Self::default() }
    }
}

impl From<String> for Cell<'_> {
    fn from(text: String) -> Self {
        Self { text: unix_lines(text.trim()).into_owned().into(), ..Self::default() }
    }
}

/// Whether this is what a spreadsheet, in any language, exports in place of a value: `#N/A`, `#WERT!`, `####`, `Err:502`.
fn is_error(text: &str) -> bool {
    if let Some(name) = text.strip_prefix('#') {
        let is_capitals =
            name.contains(char::is_uppercase) && !name.contains(|it: char| it.is_lowercase() || it == ' ');
        return is_capitals && (name.ends_with(['!', '?']) || name.contains('/') || PLAIN_ERRORS.contains(&name))
            || name.len() > 1 && name.bytes().all(|byte| byte == b'#');
    }
    let [.., b':', b'5' | b'7', b'0'..=b'9', b'0'..=b'9'] = text.as_bytes() else { return false };
    ERROR_WORDS.contains(&text[..text.len() - ":502".len()].trim_end())
}
