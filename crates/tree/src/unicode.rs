//! Unicode normalisation, so that a value is the same value however its accents were typed.

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::Tree;

impl Tree {
    /// Puts every label, key and field in Unicode normalisation form C, as the readers of plans do.
    pub fn normalize(&mut self) {
        let mut pending = vec![self];
        while let Some(Tree { key, label, fields, children, .. }) = pending.pop() {
            let fields = fields.iter_mut().flat_map(|(name, value)| [name, value]);
            for text in fields.chain(key).chain([label]).filter(|text| !is_nfc(text)) {
                *text = text.nfc().collect();
            }
            pending.extend(children);
        }
    }
}
