//! What the readers refuse. Plans and logical forms also have [limits of their own](sentplan_tree::Tree::check_limits).

/// The most bytes in a file, before and after unpacking.
pub const MAX_FILE_BYTES: usize = 256 << 20;

/// The most records in a file, faulty ones included.
pub const MAX_RECORDS: usize = 1_000_000;

/// The most bytes in the text of one example.
pub const MAX_TEXT_BYTES: usize = 64 << 10;

/// The most bytes in a row of a table, or in a record of a JSON file.
pub const MAX_ROW_BYTES: usize = 4 << 20;

/// The most cells in a row of a table, which is four times what Excel has.
pub(crate) const MAX_CELLS: usize = 1 << 16;

/// The most columns that make up the plan of a row, with those that describe another.
pub(crate) const MAX_FIELDS: usize = 4096;

/// The most elements in one XML record. A node of a logical form takes several.
pub(crate) const MAX_XML_ELEMENTS: usize = 20 * sentplan_tree::Tree::MAX_NODES;

/// The deepest nesting in XML: two elements for each level of a logical form, and a few around it.
pub(crate) const MAX_XML_DEPTH: usize = 2 * sentplan_tree::Tree::MAX_DEPTH + 8;
