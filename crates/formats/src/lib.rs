//! Readers and writers for corpora, entity tables and logical forms.
//!
//! Each `read_` function takes a path, and its `parse_` twin takes a name for messages and the bytes. Both unpack gzip
//! and workbooks, and tell the format from the content. `docs/formats.md` describes every format.
//!
//! ```
//! let csv = "plan,text\nprice(place=Komodo),Komodo is cheap.\nprice(place=Dojo,Dojo is cheap.\n";
//! let corpus = sentplan_formats::parse_corpus("prices.csv", csv.as_bytes())?;
//! assert_eq!(corpus.records[0].example.text.as_deref(), Some("Komodo is cheap."));
//! assert_eq!(corpus.faults[0].to_string(), "prices.csv:3:6: this `(` is never closed");
//! # Ok::<(), sentplan_formats::Fault>(())
//! ```

mod budget;
mod conllu;
mod corpus;
mod entities;
mod fault;
pub mod limits;
mod openccg;
mod review;
mod source;
mod table;
mod text;
mod workbook;
mod xml;

pub use conllu::{Parses, parse_parses, read_parses, write_conllu};
pub use corpus::{
    Corpus, Layout, Outline, Piece, PlanRows, Record, RowReader, parse_corpus, parse_plans, read_corpus, read_plans,
    write_json_line,
};
pub use entities::{parse_entities, read_entities};
pub use fault::{Fault, Faults, WriteError};
pub use openccg::{OpenCcgSyntax, parse_openccg, write_openccg, write_openccg_with_ids};
pub use review::{ReviewRow, read_review};
pub use table::Cell;
