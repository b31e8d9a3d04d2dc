//! One workbook as LibreOffice 7.4 converts it to each format, with the active sheet added to the settings of the
//! `.ods` file. Beside each cell are the kind and spelling that it should have.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sentplan_formats::Layout;
use sentplan_tree::CellKind;

use crate::workbooks::archive;
use crate::{assert_mentions, complaint, path};

const BOOKS: [&str; 3] = ["cells.xlsx", "cells.ods", "cells.xls"];

#[test]
fn every_format_gives_the_same_cells() {
    for book in BOOKS {
        let rows = Layout::with_fields(["cell"]).keeping_cells().read_plan_rows(path(book)).unwrap();
        assert_eq!((rows.sheet.as_deref(), rows.plans.len()), (Some("Cells"), 35), "{book}");
        for (plan, cells) in rows.plans.iter().zip(&rows.cells) {
            let [_, kind, spelling] = cells.as_slice() else { panic!("{book}: {cells:?}") };
            if kind == "error" {
                assert_mentions(plan.as_ref().unwrap_err(), spelling);
            } else {
                let value = &plan.as_ref().unwrap().example.plan.children[0];
                assert_eq!((value.cell_kind(), &value.label), (CellKind::from_name(kind), spelling), "{book}");
            }
        }
    }
}

#[test]
fn sheets_are_listed_and_chosen_by_name() {
    for book in BOOKS {
        let outline = Layout::default().read_outline(path(book)).unwrap();
        assert_eq!(outline.sheets, ["Notes", "Cells"], "{book}");
        assert_eq!(outline.columns, ["cell", "kind", "spelling"], "{book}");

        let notes = |sheet| Layout::with_fields(["note"]).in_sheet(sheet).read_plan_rows(path(book));
        assert_eq!(notes(Some("notes")).unwrap().plans[0].as_ref().unwrap().line, 2);
        assert_mentions(notes(None).unwrap_err(), "the other sheets (--sheet) are \"Notes\"");
        assert_mentions(notes(Some("May")).unwrap_err(), "no sheet \"May\"; the sheets are \"Notes\", \"Cells\"");
    }
    let csv = Layout::default().in_sheet(Some("May")).read_corpus(path("own.csv"));
    assert_mentions(csv.unwrap_err(), "this is no workbook");
}

#[test]
fn repeats_in_an_open_document_cannot_take_much_memory() {
    let cell = r#"<table-cell number-columns-repeated="16000" value-type="string"><p>a</p></table-cell>"#;
    let content = format!(r#"<table name="S"><table-row number-rows-repeated="4000000000">{cell}</table-row></table>"#);
    let book =
        archive(&[("mimetype", "application/vnd.oasis.opendocument.spreadsheet".into()), ("content.xml", content)]);
    assert_mentions(complaint("b.ods", book), "the file holds more than 16 MiB");
}

#[test]
fn a_damaged_binary_workbook_is_refused_or_read_without_a_panic() {
    let (whole, mut random) = (std::fs::read(path("cells.xls")).unwrap(), ChaCha8Rng::seed_from_u64(1));
    let refused = (0..300).filter(|_| {
        let mut damaged = whole.clone();
        for _ in 0..8 {
            damaged[random.random_range(0..whole.len())] = random.random();
        }
        Layout::with_fields(["cell"]).parse_plans("b.xls", &damaged).is_err()
    });
    assert!((1..300).contains(&refused.count()));
}
