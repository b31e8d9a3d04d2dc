//! The examples of `docs/rules.md`.

use sentplan_rules::{Column, Grammar, Kind, Locale, Options, RuleFile};
use sentplan_tree::{Context, Entities, Tree};

use crate::{assert_all, write};

const PAGE: &str = include_str!("../../../../docs/rules.md");

/// The rows of all tables whose header starts so.
fn rows(page: &str, header: &str) -> Vec<Vec<String>> {
    let tables = page.split("\n\n").filter(|block| block.starts_with(header));
    let cells =
        |line: &str| line.replace("\\|", "\0").split('|').skip(1).map(|cell| cell.trim().replace('\0', "|")).collect();
    tables.flat_map(|table| table.lines().skip(2).map(cells)).collect()
}

fn code(cell: &str) -> impl Iterator<Item = &str> {
    cell.split('`').skip(1).step_by(2)
}

#[test]
fn every_expression_gives_what_the_page_says() {
    let cell = |row: &Vec<String>| Some(format!("{}={}", code(&row[0]).next()?, code(&row[2]).next()?));
    let columns = rows(PAGE, "| Column | Kind | Cell").iter().filter_map(cell).collect::<Vec<_>>().join(", ");
    assert_all(rows(PAGE, "| Expression | Gives").into_iter().map(|row| (row[0].clone(), row[1].clone())), |example| {
        let (source, language) = example[1..].split_once('`').unwrap();
        let language = Some(language.trim_matches([' ', '(', ')'])).filter(|tag| !tag.is_empty());
        write(language.unwrap_or("en"), &columns, source).unwrap_or("nothing".into())
    });
}

#[test]
fn every_cell_is_read_as_its_kind() {
    let rows = rows(PAGE, "| Kind | Cells");
    let cases = rows.iter().flat_map(|row| code(&row[1]).map(|cell| ((row[0].trim_matches('`'), cell), "")));
    assert_all(cases, |(kind, cell)| {
        let column = Column { kind: Kind::named(kind), ..Column::default() };
        column
            .read(&Tree::value(*cell), &Entities::new(), &Locale::default())
            .err()
            .map(|it| it.to_string())
            .unwrap_or_default()
    });
}

#[test]
fn every_file_is_sound() {
    let files = PAGE.split("```toml\n").skip(1).map(|rest| (rest.split("```").next().unwrap(), "Ok([])"));
    assert_all(files, |source| format!("{:?}", RuleFile::parse_with_warnings(source).map(|(_, warnings)| warnings)));
}

#[test]
fn every_plan_is_said_by_the_file_above_it() {
    let examples = PAGE.split("```toml\n").skip(1).filter_map(|rest| rest.split_once("```"));
    let cases = examples.flat_map(|(file, below)| {
        rows(below, "| Plan | Text").into_iter().map(move |row| ((file, row[0].clone()), row[1].clone()))
    });
    assert_all(cases, |(file, plan)| {
        let (grammar, plan) = (
            Grammar::compile(&RuleFile::parse(file).unwrap()).unwrap(),
            Tree::parse_plan(plan.trim_matches('`')).unwrap(),
        );
        grammar
            .generate(&plan, &Context::new(), &Options::default())
            .map_or_else(|error| error.to_string(), |outputs| outputs[0].text.clone().unwrap())
    });
}
