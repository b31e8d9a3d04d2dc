//! Small operations on text that several readers share.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// In normalisation form C.
pub(crate) fn composed(text: &str) -> String {
    if text.is_ascii() || is_nfc(text) { text.to_owned() } else { text.nfc().collect() }
}

/// Composed, trimmed, and with one space for each run of white space.
pub(crate) fn tidy(text: &str) -> String {
    let mut tidy = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        tidy.push_str(if tidy.is_empty() { "" } else { " " });
        tidy.push_str(word);
    }
    composed(&tidy)
}

/// Each line tidied, with the breaks, blank lines and indents between them as they are.
pub(crate) fn tidy_prose(text: &str) -> String {
    let text = unix_lines(text.trim());
    let line = |line: &str| {
        let indent = line.trim_end().chars().take_while(|character| character.is_whitespace());
        String::from_iter(indent.map(|space| if space == '\t' { space } else { ' ' })) + &tidy_line(line)
    };
    Vec::from_iter(text.split(['\n', '\u{b}', '\u{2028}', '\u{2029}']).map(line)).join("\n")
}

/// Like [`tidy`], but a space that does not break stays so beside a figure or a mark, as in French "18 km !".
fn tidy_line(text: &str) -> String {
    let (mut tidy, mut end) = (String::with_capacity(text.len()), 0);
    for word in text.split_whitespace() {
        let gap = &text[std::mem::replace(&mut end, offset_in(text, word) + word.len())..offset_in(text, word)];
        let is_between_words = tidy.ends_with(char::is_alphabetic) && word.starts_with(char::is_alphanumeric);
        let is_kept = ["\u{a0}", "\u{202f}"].contains(&gap) && !is_between_words && !tidy.ends_with([',', '.']);
        tidy.extend([
            if tidy.is_empty() {
                ""
            } else if is_kept {
                gap
            } else {
                " "
            },
            word,
        ]);
    }
    composed(&tidy)
}

/// How the title of a column is matched, and spelled in a plan.
pub(crate) fn column_name(title: &str) -> String {
    tidy(title).to_lowercase()
}

/// With `\n` for every line break.
pub(crate) fn unix_lines(text: &str) -> Cow<'_, str> {
    if memchr::memchr(b'\r', text.as_bytes()).is_none() {
        return text.into();
    }
    let mut pieces = text.split('\r');
    let mut unix = Cow::Borrowed(pieces.next().unwrap_or_default());
    for piece in pieces {
        unix.to_mut().extend([if piece.starts_with('\n') { "" } else { "\n" }, piece]);
    }
    unix
}

/// Where `part`, which must be a slice of `whole`, starts in it.
pub(crate) fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

/// The start of `text` in quotes, for a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// The byte offset of each code point, and of the end.
pub(crate) fn code_point_offsets(text: &str) -> Vec<usize> {
    text.char_indices().map(|(offset, _)| offset).chain([text.len()]).collect()
}
