//! The samples in `docs/formats.md`.

use sentplan_formats::{parse_entities, parse_plans};
use sentplan_tree::Tree;

use crate::records;

const PAGE: &str = include_str!("../../../../docs/formats.md");

fn block(language: &str) -> &'static str {
    PAGE.split("```").find_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).unwrap()
}

#[test]
fn the_files_are_read() {
    assert_eq!(records("c.csv", block("csv")).len(), 2);
    assert_eq!(records("c.jsonl", block("jsonl")).len(), 2);
    assert_eq!(parse_entities("e.csv", block("csv entities").as_bytes()).unwrap().len(), 2);
    assert_eq!(parse_plans("p", block("text plans").as_bytes()).unwrap().iter().flatten().count(), 3);
}

#[test]
fn the_json_of_each_row_means_its_notation() {
    let table = PAGE.lines().skip_while(|line| *line != "| JSON | Notation |").skip(2);
    let rows: Vec<_> =
        table.map_while(|row| row.strip_prefix("| `")?.strip_suffix("` |")?.split_once("` | `")).collect();
    assert_eq!(rows.len(), 9);
    for (json, notation) in rows {
        assert_eq!(Tree::from_json(json).unwrap().to_string(), notation);
    }
}
