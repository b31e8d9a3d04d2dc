//! French "que", which a relation writes, and whose form depends on the clause after it: "parce qu'il pleut".

use std::ops::Range;

use super::outline::quoted;
use super::reading::Word;
use crate::align::{Site, Term, Token};

const STEMS: [&str; 4] = ["qu", "lorsqu", "puisqu", "quoiqu"];
const APOSTROPHES: [char; 2] = ['\'', '’'];

/// What stands before the last letter of "que" or "qu'", or of a word that ends as they do.
fn stem(word: &str) -> Option<&str> {
    word.strip_suffix('e').or(word.strip_suffix(APOSTROPHES)).filter(|stem| STEMS.contains(&&*stem.to_lowercase()))
}

pub(super) fn is_que(word: &Word) -> bool {
    stem(&word.plain).is_some()
}

/// "Qu'il" as two words, since a clause begins with the second.
pub(super) fn split(word: Word) -> Vec<Word> {
    let text = word.token.word().filter(|_| word.sources.is_empty()).unwrap_or_default();
    let first =
        text.split_inclusive(APOSTROPHES).next().filter(|first| first.len() < text.len() && stem(first).is_some());
    let Some(first) = first else { return vec![word] };
    let (Range { start, end }, middle) = (word.token.bytes.clone(), word.token.bytes.start + first.len());
    let part =
        |space: &str, text: &str, bytes| Word::new(Token { bytes, ..Token::new(space, Term::Word(text.into())) });
    vec![part(&word.token.space, first, start..middle), part("", &text[first.len()..], middle..end)]
}

/// If the token before a site is such a word, a site that writes it too.
pub(super) fn site_after(que: &Token, site: &Token) -> Option<Token> {
    let (Term::Site(own), word) = (&site.term, que.word()?) else { return None };
    let (stem, apostrophe) = (stem(word)?, word.matches(APOSTROPHES).next().unwrap_or("'"));
    let filters = format!("preceded({}, {})", quoted(&format!("{stem}e ")), quoted(&format!("{stem}{apostrophe}")));
    Some(Token::new(&que.space, Term::Site(Site { filters: Some(filters), ..Site::clone(own) }.into())))
}
