//! The rule file and its expressions, without the decoder.

mod cells;
mod checker;
mod expressions;
mod fuzz;
mod manual;
mod toml;

use sentplan_rules::{Column, Expression, Locale, Value};
use sentplan_tree::{Entities, Tree};

/// What a slot writes, with columns whose kinds are inferred from their one cell each.
fn write(language: &str, row: &str, source: &str) -> Option<String> {
    let (locale, cells) = (Locale::new(Some(language)).expect("a language"), plan(row));
    let expression = Expression::parse(source).unwrap_or_else(|error| panic!("{source}: {error}"));
    let read = |name: &String| {
        let cell = cells.iter().find(|cell| cell.key.as_ref() == Some(name))?;
        Column::infer([cell].into_iter(), &locale).read(cell, &Entities::new(), &locale).expect("a readable cell")
    };
    let values: Vec<Option<Value>> = expression.names().iter().map(read).collect();
    expression.write(&values.iter().map(Option::as_ref).collect::<Vec<_>>(), &locale)
}

fn plan(notation: &str) -> Vec<Tree> {
    if notation.is_empty() { Vec::new() } else { Tree::parse_plan(notation).expect("a plan").children }
}

/// Fails with all the cases whose outcome is not the expected one.
#[track_caller]
fn assert_all<C: std::fmt::Debug, E: AsRef<str>>(
    cases: impl IntoIterator<Item = (C, E)>,
    outcome: impl Fn(&C) -> String,
) {
    let outcomes: Vec<_> = cases.into_iter().map(|(case, expected)| (outcome(&case), case, expected)).collect();
    let wrong = outcomes.iter().filter(|(found, _, expected)| found != expected.as_ref());
    let lines: Vec<_> =
        wrong.map(|(found, case, expected)| format!("{case:?}: {found:?}, not {:?}", expected.as_ref())).collect();
    assert!(!outcomes.is_empty() && lines.is_empty(), "\n{}", lines.join("\n"));
}
