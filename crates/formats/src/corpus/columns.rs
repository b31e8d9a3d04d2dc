//! Tables with a header: our own CSV and TSV, E2E, ViGGO and other dialogue acts.

use sentplan_tree::{Context, Kind, Tree};

use super::collector::{Collector, Draft, Wanted};
use super::{Layout, acts, tree_nlg};
use crate::fault::{Fault, Flaw};
use crate::openccg;
use crate::source::Source;
use crate::table::{Header, Row, Table};

/// The first is ours, and holds the notation. The others hold slots or dialogue acts.
const PLAN_COLUMNS: [&str; 4] = ["plan", "mr", "da", "meaning_representation"];
pub(super) const TEXT_COLUMNS: [&str; 4] = ["text", "ref", "target", "human_reference"];

pub(super) fn find_table<'a>(source: &'a Source, layout: &Layout, named_as_table: bool) -> Option<Table<'a>> {
    Table::find(source, |header| {
        let has = |names: &[&str]| names.iter().any(|name| header.names_a_column(name));
        match (has(&PLAN_COLUMNS), has(&layout.text_columns())) {
            (true, true) => 2,
            (true, false) => usize::from(named_as_table || are_plain(&header.names)),
            (false, _) => 0,
        }
    })
}

/// Whether these can be the names of columns. A plan such as `f(a, plan, b)` is no header.
pub(super) fn are_plain<'a>(names: impl IntoIterator<Item = &'a String>) -> bool {
    !names.into_iter().any(|name| name.contains(['(', '[', '{', '=']))
}

struct Columns {
    plan: usize,
    text: Option<usize>,
    logical_form: Option<usize>,
    context: Option<usize>,
}

impl Columns {
    fn new(header: &Header, layout: &Layout, wanted: Wanted) -> Result<Self, Flaw> {
        let missing = |name: &str| Flaw::new(header.offset, format!("the header has no column `{name}`"));
        let columns = Self {
            plan: header.column(&PLAN_COLUMNS)?.ok_or_else(|| missing("plan"))?,
            text: header.column(&layout.text_columns())?,
            logical_form: header.column(&["lf"])?,
            context: header.column(&["context"])?,
        };
        match (wanted, columns.text, columns.logical_form) {
            (Wanted::Examples, None, None) => Err(missing(layout.text_columns()[0])),
            _ => Ok(columns),
        }
    }

    fn draft(&self, header: &[String], row: &Row<'_>, wanted: Wanted) -> Result<Draft, Flaw> {
        let filled = |column: Option<usize>| row.filled(column?);
        let plan = row.filled(self.plan).ok_or_else(|| Flaw::new(row.offset, "the plan is empty"))?;
        plan.checked(&header[self.plan])?;
        let text = filled(self.text);
        let is_tree_nlg = tree_nlg::is_bracketed(&plan.text);
        let is_ours = header[self.plan] == PLAN_COLUMNS[0] && !is_tree_nlg;
        let tree = match (is_tree_nlg, is_ours) {
            (true, _) => tree_nlg::plan(&plan.text),
            (_, true) => notation(&plan.text),
            _ => acts::plan(&plan.text),
        };
        let mut draft = Draft::new(row.offset, tree.map_err(|flaw| plan.place(flaw))?);
        draft.is_reference = !is_ours && text.is_some();
        if let Some(cell) = filled(self.context).filter(|_| is_ours) {
            draft.example.context = context(&cell.text).map_err(|flaw| cell.place(flaw))?;
        }
        if wanted == Wanted::Examples {
            match text {
                Some(cell) if is_tree_nlg => {
                    tree_nlg::set_response(&mut draft, &cell.text).map_err(|flaw| cell.place(flaw))?
                }
                Some(cell) => draft.set_text(cell.checked(self.text.map_or("", |column| &header[column]))?),
                None => {}
            }
            if let Some(cell) = filled(self.logical_form) {
                draft.example.logical_form = Some(openccg::from_xml(&cell.text).map_err(|flaw| cell.place(flaw))?);
            }
        }
        let known = [Some(self.plan), self.text, self.logical_form, self.context.filter(|_| is_ours)];
        draft.keep_other_cells(header, &row.cells, |column| known.contains(&Some(column)));
        Ok(draft)
    }
}

pub(super) fn read(table: &Table<'_>, collector: &mut Collector<'_>) -> Result<(), Fault> {
    let wanted = collector.wanted;
    let columns =
        Columns::new(&table.header, collector.layout, wanted).map_err(|flaw| collector.source.header_fault(flaw))?;
    collector.push_table(table, |row| columns.draft(&table.header.names, row, wanted))
}

pub(super) fn notation(written: &str) -> Result<Tree, Flaw> {
    Tree::parse_plan(written).map_err(|error| Flaw::from_plan(written, error))
}

/// Reads `name=value, name=value`.
pub(super) fn context(written: &str) -> Result<Context, Flaw> {
    let mut context = Context::new();
    for Tree { kind, key, label, fields, .. } in notation(written)?.children {
        let key = key.filter(|key| kind == Kind::Value && fields.is_empty() && !context.contains_key(key));
        let key =
            key.ok_or_else(|| Flaw::new(0, "a context is written `name=value, name=value`, with each name once"))?;
        context.insert(key, label);
    }
    Ok(context)
}
