//! A JSON object without a plan, read as a row of a spreadsheet: `{"town": "Brno", "rooms": 3, "text": "..."}`.

use indexmap::IndexMap;
use sentplan_tree::{CellKind, Tree};
use serde_json::value::RawValue;

use super::collector::{Collector, Draft};
use crate::fault::Flaw;
use crate::limits::{MAX_CELLS, MAX_ROW_BYTES};
use crate::table::Cell;

const PLAN_MEMBERS: [&str; 3] = ["plan", "da", "mr"];

/// `None` if the layout takes no rows, or if this is no sound object, or one with a plan of its own.
pub(super) fn read(json: &str, offset: usize, collector: &mut Collector<'_>) -> Option<Result<Draft, Flaw>> {
    let layout = collector.layout;
    if layout.fields().is_empty() && !layout.takes_every_column || json.len() > MAX_ROW_BYTES {
        return None;
    }
    let members: IndexMap<String, &RawValue> = serde_json::from_str(json).ok()?;
    let is_whole = !layout.fields().is_empty() && layout.fields().iter().all(|name| members.contains_key(name));
    if members.len() > MAX_CELLS || !is_whole && PLAN_MEMBERS.iter().any(|name| members.contains_key(*name)) {
        return None;
    }
    let cells = Vec::from_iter(members.values().map(|value| cell(value.get())));
    let draft = layout.columns_of_row(members.into_keys().collect()).and_then(|columns| {
        collector.fields.extend(columns.field_names());
        columns.draft(&cells, 0, collector.wanted)
    });
    Some(draft.map(|draft| Draft { offset, ..draft }).map_err(|flaw| Flaw { offset, ..flaw }))
}

fn cell(json: &str) -> Cell<'_> {
    match json {
        "null" | "[]" | "{}" => Cell::default(),
        "true" => Cell::typed(CellKind::Flag, "yes"),
        "false" => Cell::typed(CellKind::Flag, "no"),
        _ if json.starts_with('"') => {
            Cell::from(serde_json::from_str::<String>(json).unwrap_or_else(|_| json.to_owned()))
        }
        // A list is a cell in the notation, and so is a context.
        _ if json.starts_with(['[', '{']) => {
            let items = Tree::from_json(json).map_or_else(|_| json.to_owned(), |items| items.to_string());
            Cell::from(if json.starts_with('[') { format!("[{items}]") } else { items })
        }
        _ => Cell::new(json, Some(CellKind::Number)),
    }
}
