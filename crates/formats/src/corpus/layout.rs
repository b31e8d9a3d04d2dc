//! How a file is to be read, where its content does not tell.

use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

use super::collector::Wanted;
use super::columns::TEXT_COLUMNS;
use super::detect::Format;
use super::stream::Stream;
use super::{Corpus, Piece, PlanRows, Record, detect, lines};
use crate::fault::Fault;
use crate::source::Source;
use crate::table::Header;
use crate::text::column_name;

/// Where a file has its plans. By default its format tells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    fields: Vec<String>,
    /// The fields that a table may lack.
    optional: Vec<String>,
    takes_plans: bool,
    pub(super) takes_every_column: bool,
    sheet: Option<String>,
    text_column: Option<String>,
    pub(super) language: Option<String>,
    pub(super) keeps_cells: bool,
}

impl Layout {
    /// A spreadsheet whose cells in these columns make a flat plan of each row. With no columns, this is the default.
    pub fn with_fields(columns: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let names = columns.into_iter().map(|name| column_name(name.as_ref()));
        let mut seen = HashSet::new();
        Self { fields: names.filter(|name| !name.is_empty() && seen.insert(name.clone())).collect(), ..Self::default() }
    }

    /// Lets a table lack the fields that the context of its rows gives, under these keys.
    #[must_use]
    pub fn given(self, keys: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { optional: keys.into_iter().map(|key| column_name(key.as_ref())).collect(), ..self }
    }

    /// Whether a table with this header has a field, or may do without.
    pub(super) fn is_served(&self, header: &Header, field: &String) -> bool {
        header.has(field) || self.optional.contains(field)
    }

    /// Also reads a file that has plans of its own instead of the fields.
    #[must_use]
    pub fn or_plans(self) -> Self {
        Self { takes_plans: true, ..self }
    }

    /// Where there are no fields and a table has no plans of its own, makes a field of every column but the text's,
    /// `context` and those that describe another. [`Corpus::fields`] tells which they were.
    #[must_use]
    pub fn or_every_column(self) -> Self {
        Self { takes_every_column: true, ..self }
    }

    /// Reads the sheet of this name, in any letter case, and not the one that was active.
    #[must_use]
    pub fn in_sheet(self, name: Option<&str>) -> Self {
        Self { sheet: name.filter(|name| !name.is_empty()).map(str::to_owned), ..self }
    }

    /// Takes a table's texts from the column of this name, and not from `text`.
    #[must_use]
    pub fn with_text_column(self, name: Option<&str>) -> Self {
        Self { text_column: name.map(column_name).filter(|name| !name.is_empty()), ..self }
    }

    /// Where a file says which language each text is in, reads only the texts of this BCP 47 tag's language.
    #[must_use]
    pub fn in_language(self, tag: Option<&str>) -> Self {
        Self { language: tag.filter(|tag| !tag.is_empty()).map(str::to_owned), ..self }
    }

    /// Fills in [`PlanRows::cells`], and so gives a plan for every row of a table, even one that is repeated.
    #[must_use]
    pub fn keeping_cells(self) -> Self {
        Self { keeps_cells: true, ..self }
    }

    /// The fields as plans spell them: in lower case, and each once.
    pub fn fields(&self) -> &[String] {
        &self.fields
    }

    /// The names that the column of texts may have, the likeliest first. There is at least one.
    pub(super) fn text_columns(&self) -> Vec<&str> {
        self.text_column.as_deref().map_or(TEXT_COLUMNS.into(), |name| vec![name])
    }

    pub(super) fn needs_fields(&self) -> bool {
        !self.fields.is_empty() && !self.takes_plans
    }

    /// [`read_corpus`](crate::read_corpus) with this layout.
    pub fn read_corpus(&self, path: impl AsRef<Path>) -> Result<Corpus, Fault> {
        let source = self.source(path.as_ref())?;
        match lines::path_of_texts(path.as_ref()).filter(|_| !self.needs_fields()) {
            Some(texts) => lines::read_with_texts(&source, &Source::read(&texts)?),
            None => detect::read(&source, self, Wanted::Examples),
        }
        .map(Corpus::new)
    }

    /// [`parse_corpus`](crate::parse_corpus) with this layout.
    pub fn parse_corpus(&self, name: &str, bytes: &[u8]) -> Result<Corpus, Fault> {
        detect::read(&self.decode(name, bytes, 0)?, self, Wanted::Examples).map(Corpus::new)
    }

    /// [`read_plans`](crate::read_plans) with this layout.
    pub fn read_plans(&self, path: impl AsRef<Path>) -> Result<Vec<Result<Record, Fault>>, Fault> {
        self.read_plan_rows(path).map(|rows| rows.plans)
    }

    /// [`parse_plans`](crate::parse_plans) with this layout.
    pub fn parse_plans(&self, name: &str, bytes: &[u8]) -> Result<Vec<Result<Record, Fault>>, Fault> {
        self.parse_plan_rows(name, bytes).map(|rows| rows.plans)
    }

    /// [`Self::read_plans`], with the rows that the plans come from.
    pub fn read_plan_rows(&self, path: impl AsRef<Path>) -> Result<PlanRows, Fault> {
        detect::read(&self.source(path.as_ref())?, self, Wanted::Plans)
    }

    /// [`Self::read_plan_rows`] for bytes.
    pub fn parse_plan_rows(&self, name: &str, bytes: &[u8]) -> Result<PlanRows, Fault> {
        detect::read(&self.decode(name, bytes, 0)?, self, Wanted::Plans)
    }

    /// [`Self::read_plan_rows`] for input that may stay open, such as a pipe. Lines of plans, JSON Lines and the rows
    /// of CSV or TSV are given as they arrive, and any other format at its end. An error is the last item.
    pub fn stream_plan_rows<R: Read>(
        &self,
        name: &str,
        input: R,
    ) -> impl Iterator<Item = Result<PlanRows, Fault>> + use<R> {
        let mut has_failed = false;
        self.stream_pieces(name, input).map_while(move |piece| {
            let rows = (!has_failed).then(|| piece.and_then(Piece::read))?;
            has_failed = rows.is_err();
            Some(rows)
        })
    }

    /// [`Self::stream_plan_rows`], with most of the work left to [`Piece::read`], which other threads can do.
    pub fn stream_pieces<R: Read>(&self, name: &str, input: R) -> impl Iterator<Item = Result<Piece, Fault>> + use<R> {
        Stream::new(self.clone(), name, input)
    }

    /// The sheets of a file, and the columns of the table that this layout would read. No row is checked.
    pub fn read_outline(&self, path: impl AsRef<Path>) -> Result<Outline, Fault> {
        self.source(path.as_ref()).map(|source| Outline::new(&source, self))
    }

    /// [`Self::read_outline`] for bytes.
    pub fn parse_outline(&self, name: &str, bytes: &[u8]) -> Result<Outline, Fault> {
        self.decode(name, bytes, 0).map(|source| Outline::new(&source, self))
    }

    fn source(&self, path: &Path) -> Result<Source, Fault> {
        Source::read_sheet(path, self.sheet.as_deref())
    }

    pub(super) fn decode(&self, name: &str, bytes: &[u8], lines_before: usize) -> Result<Source, Fault> {
        Source::decode_piece(name, bytes, self.sheet.as_deref(), lines_before)
    }
}

/// What a file holds, for a user to choose from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outline {
    /// The sheets that a workbook shows. Empty for any other file.
    pub sheets: Vec<String>,
    /// The one that is read.
    pub sheet: Option<String>,
    /// The titles of the table's columns, as they are written. Empty if the file is no table.
    pub columns: Vec<String>,
}

impl Outline {
    fn new(source: &Source, layout: &Layout) -> Self {
        let any_table = Layout { fields: Vec::new(), ..layout.clone() }.or_every_column();
        let columns =
            [layout, &any_table].into_iter().find_map(|layout| match Format::of(source, layout, Wanted::Plans) {
                Ok(Format::Fields(table) | Format::Columns(table)) => Some(table.header.titles),
                _ => None,
            });
        Self {
            sheets: source.sheet().map(|sheet| sheet.all.clone()).unwrap_or_default(),
            sheet: source.sheet().map(|sheet| sheet.name.clone()),
            columns: columns.into_iter().flatten().filter(|title| !title.is_empty()).collect(),
        }
    }
}
