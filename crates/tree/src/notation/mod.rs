//! The plan notation.
//!
//! ```text
//! plan  = items
//! items = item { "," item }
//! item  = [ atom "=" ] term
//! term  = atom "(" [ items ] ")"                 a node
//!       | atom [ "{" [ fields ] "}" ]            a value
//!       | "[" [ items ] "]"                      a list
//!       | "{" [ items ] "}"                      a group
//! fields = atom "=" atom { "," atom "=" atom }
//! atom  = a trimmed run of characters without ()[]{},=" | a JSON string | text in curly double quotes
//! ```

mod parse;
mod print;
mod scanner;

/// The characters that end an atom without quotes.
const DELIMITERS: [char; 9] = ['(', ')', '[', ']', '{', '}', ',', '=', '"'];

/// What spreadsheets and word processors make of `"`. Languages differ on which one opens.
const CURLY_QUOTES: [char; 3] = ['“', '”', '„'];
