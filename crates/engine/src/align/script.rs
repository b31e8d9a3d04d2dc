//! What the aligner knows of writing systems.

/// Whether a letter is of a script that puts no spaces between words: Thai, Lao, Burmese, Khmer, kana or Han.
pub(crate) fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
        || matches!(letter, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}')
}

/// Whether a mark can end a sentence.
pub(crate) fn is_final_mark(word: &str) -> bool {
    matches!(word, "." | "!" | "?" | "。" | "！" | "？" | "؟" | "।" | "…")
}

/// 1 for a bracket or a quotation mark that opens, -1 for one that closes, and else 0.
pub(crate) fn nesting(word: &str) -> i32 {
    match word {
        "(" | "[" | "{" | "（" | "「" | "«" => 1,
        ")" | "]" | "}" | "）" | "」" | "»" => -1,
        _ => 0,
    }
}
