//! Yes and no, as people and spreadsheets write them.

/// The words for yes and no, and those that spreadsheets in other languages have for TRUE and FALSE.
const WORDS: [[&str; 2]; 29] = [
    ["yes", "no"],
    ["true", "false"],
    ["ja", "nein"],
    ["wahr", "falsch"],
    ["oui", "non"],
    ["vrai", "faux"],
    ["sí", "no"],
    ["si", "no"],
    ["sì", "no"],
    ["verdadero", "falso"],
    ["vero", "falso"],
    ["sim", "não"],
    ["verdadeiro", "falso"],
    ["ja", "nee"],
    ["waar", "onwaar"],
    ["ja", "nej"],
    ["ja", "nei"],
    ["sant", "falskt"],
    ["kyllä", "ei"],
    ["tak", "nie"],
    ["prawda", "fałsz"],
    ["ano", "ne"],
    ["pravda", "nepravda"],
    ["да", "нет"],
    ["истина", "ложь"],
    ["evet", "hayır"],
    ["はい", "いいえ"],
    ["是", "否"],
    ["예", "아니요"],
];

const SYMBOLS: [[&str; 2]; 5] = [["1", "0"], ["1.0", "0.0"], ["y", "n"], ["t", "f"], ["✓", "✗"]];

fn find(pairs: &[[&str; 2]], cell: &str) -> Option<bool> {
    let side = |is: &dyn Fn(&str) -> bool| pairs.iter().find_map(|pair| pair.iter().position(|word| is(word)));
    let side = side(&|word| word.eq_ignore_ascii_case(cell)).or_else(|| {
        let upper = (cell.len() <= 16).then(|| cell.to_uppercase())?;
        side(&|word| !word.is_ascii() && word.to_uppercase() == upper)
    });
    side.map(|side| side == 0)
}

/// What a word for yes or no means, in any common language.
pub fn flag_word(cell: &str) -> Option<bool> {
    find(&WORDS, cell)
}

/// A cell that is a flag only in a column of flags.
pub(super) fn symbol(cell: &str) -> Option<bool> {
    find(&SYMBOLS, cell)
}
