//! Unicode: a value is the same value however its accents were typed, and stays on one line whatever it holds.

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::Tree;

/// Whether a character can break a line or command a terminal.
pub(crate) fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}')
}

/// The same JSON, with escapes for the control characters and line separators that JSON allows in a string.
pub fn escape_controls(json: String) -> String {
    let is_raw = |character| character > ' ' && is_control(character);
    if !json.contains(is_raw) {
        return json;
    }
    let written =
        |character| if is_raw(character) { format!("\\u{:04x}", u32::from(character)) } else { character.into() };
    json.chars().map(written).collect()
}

impl Tree {
    /// Puts every label, key and field in Unicode normalisation form C, as the readers of plans do.
    pub fn normalize(&mut self) {
        let compose = |text: &mut String| {
            if !text.is_ascii() && !is_nfc(text) {
                *text = text.nfc().collect();
            }
        };
        compose(&mut self.label);
        self.key.iter_mut().for_each(compose);
        self.fields.iter_mut().flat_map(|(name, value)| [name, value]).for_each(compose);
        self.children.iter_mut().for_each(Self::normalize);
    }
}
