//! Rows by column, typed cells, and the choice of a sheet and its columns.

use futures_util::TryStreamExt;
use sentplan::proto::{self, plan::Form, *};
use tonic::Code;

use crate::commands::here_and_on_a_server;
use crate::support::*;

const GERMAN: &str = r#"language = "de"
[columns]
name = { kind = "text" }
preis = { kind = "number", form = "fixed(2)" }
[rules]
Text = ["{name} kostet {preis} €."]
"#;

fn column(name: &str, cells: &[&str], kinds: &[CellKind]) -> TableColumn {
    let (cells, kinds) = (cells.iter().map(|&cell| cell.into()).collect(), kinds.iter().map(|&it| it.into()).collect());
    TableColumn { name: name.into(), cells, kinds, numbers: Vec::new() }
}

fn table(columns: Vec<TableColumn>) -> GenerateTableRequest {
    GenerateTableRequest { model: "m".into(), columns, ..Default::default() }
}

#[tokio::test]
async fn a_typed_cell_is_never_read_by_the_language() {
    let folder = Folder::with(&[("m.toml", GERMAN), ("row.jsonl", "{\"name\": \"Alva\", \"preis\": 349.125}\n")]);
    let server = folder.serve("--models-dir .");
    let (typed, read) = ("Alva kostet 349,13 €.", "Alva kostet 349.125,50 €.");
    let names = || column("Name", &["Alva", "Alva"], &[]);
    let texts =
        async |prices| server.client().generate_table(table(vec![names(), prices])).await.unwrap().into_inner().texts;
    let cells = ["349.125"; 2];
    let mixed = column("preis", &["349.125", "349.125,5"], &[CellKind::Number, CellKind::Unspecified]);
    assert_eq!(texts(mixed).await, [typed, read]);
    assert_eq!(texts(column("preis", &cells, &[CellKind::Number])).await, [typed, typed]);
    assert_eq!(texts(TableColumn { numbers: vec![349.125; 2], ..column("preis", &[], &[]) }).await, [typed, typed]);

    let cells = [("name", "Alva"), ("preis", "349.125")].map(|(name, cell)| (name.into(), cell.into())).into();
    let row = Form::Row(Row { cells, kinds: [("preis".into(), CellKind::Number.into())].into() });
    let said = server.model("m").generate(Some(Plan { form: Some(row) }), Default::default()).await.unwrap();
    assert_eq!(said.outputs[0].text(), typed);
    assert_eq!(folder.succeed(&format!("generate m row.jsonl --server {}", server.address)).trim_end(), typed);
}

#[tokio::test]
async fn a_bad_row_fails_alone_and_a_bad_table_fails_the_call() {
    let folder = Folder::with(&[("m.toml", GERMAN)]);
    let server = folder.serve("--models-dir .");
    let say = async |columns| server.client().generate_table(table(columns)).await.map(tonic::Response::into_inner);
    let names = Vec::from_iter((0..3000).map(|row| format!("N{row}")));
    let names = column("name", &Vec::from_iter(names.iter().map(String::as_str)), &[]);
    let mut prices = column("preis", &["5"; 3000], &[]);
    prices.cells[1234] = "teuer".into();

    let said = say(vec![names.clone(), prices]).await.unwrap();
    let expected = (0..3000).map(|row| if row == 1234 { String::new() } else { format!("N{row} kostet 5,00 €.") });
    assert_eq!(said.texts, Vec::from_iter(expected));
    assert_eq!(Vec::from_iter(said.errors.iter().map(|(row, it)| (*row, &*it.reason))), [(1234, "INVALID_VALUE")]);
    assert_eq!(
        (&said.trusts[1233..1235], &said.doubts[1233..1235]),
        (&[Trust::Approved as i32, 0][..], &[0.0, 1.0][..])
    );

    let error = proto::Error::from(&say(vec![column("name", &[], &[])]).await.unwrap_err());
    assert_eq!((&*error.reason, &*error.metadata["column"]), ("MISSING_COLUMN", "preis"));
    for ragged in [column("preis", &["5"], &[]), column("preis", &["5"; 3000], &[CellKind::Number; 2])] {
        assert_refused(say(vec![names.clone(), ragged]).await, Code::InvalidArgument, "INVALID_ARGUMENT");
    }
    assert_refused(say(vec![column("name", &[""; 100_001], &[])]).await, Code::InvalidArgument, "LIMIT_EXCEEDED");
}

#[test]
fn a_long_file_keeps_its_order_and_names_the_line_that_fails() {
    let line = |row: usize| format!("Name{row},{}\n", if row == 15_000 { "teuer".into() } else { row.to_string() });
    let rows = format!("name,preis\n{}", String::from_iter((0..20_000).map(line)));
    let ran = Folder::with(&[("m.toml", GERMAN), ("rows.csv", &rows)]).run("generate m.toml rows.csv");
    let names = ran.out.lines().map(|text| text.split(' ').next().unwrap().to_owned());
    assert!(names.eq((0..20_000).map(|row| if row == 15_000 { String::new() } else { format!("Name{row}") })));
    assert_has(&ran.err, &["rows.csv:15002: preis is \"teuer\"", "1 of 20000 plans failed"]);
}

#[test]
fn every_other_column_is_a_field_and_a_flag_names_the_texts() {
    here_and_on_a_server(|folder, flags| {
        folder.write(&[("sheet.csv", &PRICES_SHEET.replace("text", "Blurb")), ("rows.csv", ROWS)]);
        folder.fail(&format!("train sheet.csv --out m {flags}"), &["--text"]);
        folder.succeed(&format!("train sheet.csv --text blurb --out m {flags}"));
        assert_has(&folder.succeed(&format!("models show m {flags}")), &["Fields: place,dollars\n"]);
        assert_has(&folder.succeed(&format!("evaluate m sheet.csv --text blurb {flags}")), &["4 of 4"]);
        assert_has(&folder.succeed(&format!("generate m rows.csv {flags}")), &[UNSEEN_TEXT]);
    });
}

#[test]
fn line_breaks_stay_in_csv_and_json_and_never_split_a_line_of_text() {
    here_and_on_a_server(|folder, flags| {
        let row = |(place, dollars)| format!("{place},{dollars},\"{place}\n\nIt costs {dollars} dollars.\"\n");
        let rows = String::from_iter([("Komodo", 29), ("Lark", 51), ("Fig", 37)].map(row));
        folder.write(&[("sheet.csv", &format!("place,dollars,text\n{rows}")), ("rows.csv", ROWS)]);
        folder.succeed(&format!("train sheet.csv --out m {flags}"));
        let printed = |form| folder.succeed(&format!("generate m rows.csv --output {form} {flags}"));
        assert_has(&printed("csv"), &["\"Azuri\n\nIt costs 18 dollars.\""]);
        assert_has(&printed("json"), &[r#""Azuri\n\nIt costs 18 dollars.""#]);
        assert_eq!(printed("text").lines().count(), 2);
    });
}

/// Its sheets are Old, and Prices, which was active and has the rows of [`PRICES_SHEET`].
const WORKBOOK: &[u8] = include_bytes!("two-sheets.xlsx");

#[tokio::test]
async fn the_sheet_that_was_active_is_read_and_named_unless_another_is_chosen() {
    let (folder, server) = (Folder::with(&[]), Server::start(""));
    std::fs::write(folder.path("book.xlsx"), WORKBOOK).unwrap();
    assert_has(&folder.run("train book.xlsx --out m").err, &["book.xlsx: read the sheet \"Prices\""]);
    assert!(folder.succeed("generate m book.xlsx").starts_with("Komodo costs 29 dollars."));
    assert!(folder.succeed("generate m book.xlsx --sheet old").starts_with("Oak costs 2 dollars."));
    folder.fail("generate m book.xlsx --sheet new", &["Old", "Prices"]);

    let read = async |sheet: &str, describe_only| {
        let request =
            ReadCorpusRequest { chunk: WORKBOOK.into(), sheet: sheet.into(), describe_only, ..Default::default() };
        let parts = server.client().read_corpus(tokio_stream::once(request)).await.unwrap().into_inner();
        parts.try_collect::<Vec<_>>().await.unwrap().remove(0)
    };
    let ReadCorpusResponse { table: Some(table), examples, .. } = read("Old", true).await else { panic!() };
    assert_eq!((table.sheets, table.sheet, examples), (vec!["Old".into(), "Prices".into()], "Old".into(), vec![]));
    assert_eq!(table.columns, ["Place", "Dollars", "Text"]);
    assert_eq!(table.first_row, ["Oak", "2", "Oak costs 2 dollars."]);
    let first = read("", false).await;
    assert_eq!((first.table.unwrap().fields, first.examples.len()), (vec!["place".into(), "dollars".into()], 4));
}
