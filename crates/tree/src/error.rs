//! Why a plan could not be read.

/// A fault in a written plan, and where it is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {cause}")]
#[non_exhaustive]
pub struct ParseError {
    /// The line, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
    /// What is wrong, and where possible the remedy.
    pub cause: String,
}

impl ParseError {
    /// A fault at byte `offset` of `source`.
    pub(crate) fn at(source: &str, offset: usize, cause: impl ToString) -> Self {
        let (mut line, mut column) = (1, 1);
        for (_, character) in source.char_indices().take_while(|&(start, _)| start < offset) {
            (line, column) = if character == '\n' { (line + 1, 1) } else { (line, column + 1) };
        }
        Self { line, column, cause: cause.to_string() }
    }
}
