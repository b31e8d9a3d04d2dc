//! Excel workbooks, written here as the parts that ECMA-376 describes.

use std::io::{Cursor, Write};

use sentplan_formats::{Layout, parse_entities};
use zip::write::SimpleFileOptions;

use crate::{assert_mentions, complaint, examples, gzip};

/// The built-in formats General, a date, a time, a date with a time, and a duration.
const STYLES: &str =
    r#"<xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="20"/><xf numFmtId="22"/><xf numFmtId="46"/>"#;

pub fn archive(parts: &[(&str, String)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A workbook whose sheet "Data" has these rows, and comes after a hidden sheet and a blank one.
fn workbook_with(rows: &str, styles: &str, shared_string: &str) -> Vec<u8> {
    let link = |id: &str, kind: &str, target: &str| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationship Id="{id}" Type="{kind}" Target="{target}"/>"#)
    };
    let links = |links: String| format!("<Relationships>{links}</Relationships>");
    let sheet = |rows: &str| {
        let (rows, merged) = rows.split_at(rows.find("<mergeCells>").unwrap_or(rows.len()));
        format!("<worksheet><sheetData>{rows}</sheetData>{merged}</worksheet>")
    };
    let sheets =
        r#"<sheet name="Old" state="hidden" r:id="a"/><sheet name="Blank" r:id="b"/><sheet name="Data" r:id="c"/>"#;
    let to_sheets = ["a", "b", "c"].map(|id| link(id, "worksheet", &format!("worksheets/{id}.xml"))).concat();
    archive(&[
        ("_rels/.rels", links(link("w", "officeDocument", "xl/workbook.xml"))),
        ("xl/_rels/workbook.xml.rels", links(to_sheets)),
        ("xl/workbook.xml", format!(r#"<workbook><sheets>{sheets}</sheets><calcPr fullCalcOnLoad="1"/></workbook>"#)),
        ("xl/styles.xml", format!("<styleSheet>{styles}</styleSheet>")),
        ("xl/sharedStrings.xml", format!("<sst><si><t>{shared_string}</t></si></sst>")),
        ("xl/worksheets/a.xml", sheet(&row(1, &["out of date"]))),
        ("xl/worksheets/b.xml", sheet("")),
        ("xl/worksheets/c.xml", sheet(rows)),
    ])
}

fn workbook(rows: &[String]) -> Vec<u8> {
    workbook_with(&rows.concat(), &format!("<cellXfs>{STYLES}</cellXfs>"), "Zoë")
}

/// Each cell is an element, or else a text.
fn row(number: usize, cells: &[&str]) -> String {
    let cell = |cell: &&str| {
        if cell.starts_with("<c") {
            cell.to_string()
        } else {
            format!(r#"<c t="inlineStr"><is><t>{cell}</t></is></c>"#)
        }
    };
    format!(r#"<row r="{number}">{}</row>"#, String::from_iter(cells.iter().map(cell)))
}

#[test]
fn a_cell_gives_its_value() {
    for (cell, value) in [
        ("<c><v>214102000</v></c>", "214102000"),
        ("<c><v>-34.5</v></c>", "-34.5"),
        ("<c><v>3.7999999999999998</v></c>", "3.8"),
        ("<c><f>0.1+0.2</f><v>0.30000000000000004</v></c>", "0.3"),
        ("<c><v>1.5E-7</v></c>", "0.00000015"),
        ("<c><v>9007199254740991</v></c>", "9007199254740991"),
        (r#"<c s="1"><v>46450</v></c>"#, "2027-03-04"),
        (r#"<c s="2"><v>0.39583333333333331</v></c>"#, "09:30"),
        (r#"<c s="2"><v>0</v></c>"#, "00:00"),
        (r#"<c s="3"><v>46450.750173611108</v></c>"#, "2027-03-04T18:00"),
        (r#"<c s="4"><v>1.1041666666666667</v></c>"#, "PT26H30M"),
        (r#"<c t="d"><v>2027-03-04T00:00:00</v></c>"#, "2027-03-04"),
        (r#"<c t="b"><v>1</v></c>"#, "yes"),
        (r#"<c t="b"><v>0</v></c>"#, "no"),
        (r#"<c t="s"><v>0</v></c>"#, "Zoë"),
        ("007", "007"),
        ("a \"b\",\tc;\nd", "a \"b\",\tc;\nd"),
    ] {
        let plans = Layout::with_fields(["x"]).parse_plans("b.xlsx", &workbook(&[row(1, &["X"]), row(2, &[cell])]));
        assert_eq!(plans.unwrap()[0].as_ref().unwrap().example.plan.children[0].label, value, "{cell}");
    }
}

#[test]
fn a_cell_without_a_value_fails_its_row_by_name() {
    for (cell, cause) in [
        (r#"<c s="1"><v>-3</v></c>"#, "the spreadsheet error \"#NUM!\""),
        (r#"<c t="e"><f>1/0</f><v>#DIV/0!</v></c>"#, "the spreadsheet error \"#DIV/0!\""),
        ("<c><f>A1*2</f><v/></c>", "a formula that was never worked out"),
        ("<c><f>A1*2</f><v>0</v></c>", "a formula that was never worked out"),
    ] {
        let rows = [row(1, &["note", "X"]), row(2, &["", cell]), row(3, &[cell, "<c><v>0</v></c>"])];
        let plans = Layout::with_fields(["x"]).parse_plans("b.xlsx", &workbook(&rows)).unwrap();
        assert_mentions(plans[0].as_ref().unwrap_err(), &format!("cell B2: `x` holds {cause}"));
        assert_eq!(plans[1].as_ref().unwrap().example.plan.to_string(), "x=0");
    }
}

#[test]
fn a_number_format_tells_what_a_number_means() {
    for (format, number, value) in [
        ("0.00;[Red]-0.0", "-1.26", "-1.3"),
        ("#,##0.00\\ [$€-407]", "1349.504", "1349.5"),
        ("0&quot; days&quot;", "2.5", "3"),
        ("[&lt;10]0.00;0", "1.234", "1.234"),
        ("# ?/?", "0.75", "0.75"),
        ("0.00%", "1.5e-7", "0%"),
        ("0.0", "1e300", &format!("1{}", "0".repeat(300))),
        ("+00", "49", "+49"),
        ("000", "12345", "12345"),
        ("mm:ss.00", "0.000700810185185185", "PT1M0.55S"),
        ("[h]:mm", "-0.25", "-PT6H"),
        ("h:mm AM/PM", "0.99999999", "00:00"),
        ("[$-409]mmmm yyyy", "46450", "2027-03-04"),
        ("d.m.yyyy h:mm", "46450.750173611108", "2027-03-04T18:00"),
    ] {
        let styles = format!(
            r#"<numFmts><numFmt numFmtId="200" formatCode="{format}"/></numFmts><cellXfs><xf numFmtId="200"/></cellXfs>"#
        );
        let rows = row(1, &["x"]) + &row(2, &[&format!(r#"<c s="0"><v>{number}</v></c>"#)]);
        let plans = Layout::with_fields(["x"]).parse_plans("b.xlsx", &workbook_with(&rows, &styles, "")).unwrap();
        assert_eq!(plans[0].as_ref().unwrap().example.plan.children[0].label, value, "{format}");
    }
}

#[test]
fn a_merged_cell_fills_its_range_but_a_merged_title_names_one_column() {
    let merged = ["A1:B1", "A2:A1048576", "C2:D2"].map(|range| format!(r#"<mergeCell ref="{range}"/>"#)).concat();
    let rows = [row(1, &["a", "", "c", "d"]), row(2, &["x", "", "y"]), row(3, &["hidden", "", "z"])];
    let book = workbook(&[rows.concat(), format!("<mergeCells>{merged}</mergeCells>")]);
    let plans = Layout::with_fields(["a", "c", "d"]).parse_plans("b.xlsx", &book).unwrap();
    let plans = Vec::from_iter(plans.into_iter().map(|plan| plan.unwrap().example.plan.to_string()));
    assert_eq!(plans, ["a=x, c=y, d=y", "a=x, c=z"]);
}

#[test]
fn a_sheet_is_read_wherever_a_table_is() {
    let rows = [row(1, &["Greetings"]), row(3, &["", "Plan", "Text"]), row(4, &["", "hi(to=Al)", "Hi, Al.", "a note"])];
    let csv = examples("c.csv", "plan,text\nhi(to=Al),\"Hi, Al.\"\n");
    assert_eq!(examples("upload", workbook(&rows)), csv);
    assert_eq!(examples("b.xlsx.gz", gzip(&workbook(&rows))), csv);
    let entities = parse_entities("e.xlsx", &workbook(&[row(1, &["id", "gender"]), row(2, &["Al", "m"])])).unwrap();
    assert_eq!(entities["Al"], [("gender".to_owned(), "m".to_owned())]);
}

#[test]
fn faults_name_the_sheet_and_the_cell() {
    let far = |row, text| format!(r#"<c r="AB{row}" t="inlineStr"><is><t>{text}</t></is></c>"#);
    let rows = [
        row(2, &["text", &far(2, "plan")]),
        row(3, &["Two\n\"lines\"\t.", &far(3, "f(")]),
        row(1_000_000, &["Hi.", &far(1_000_000, "hi()")]),
    ];
    let corpus = sentplan_formats::parse_corpus("b.xlsx", &workbook(&rows)).unwrap();
    assert_eq!(corpus.faults[0].to_string(), "b.xlsx:3:28: sheet \"Data\", cell AB3: this `(` is never closed");
    assert_eq!(corpus.records[0].line, 1_000_000);

    assert_mentions(complaint("b.xlsx", workbook(&[row(1, &["a", "b"])])), "b.xlsx: sheet \"Data\": found no header");
    assert_mentions(complaint("b.xlsx", workbook(&[])), "the active sheet of this workbook is blank");
    assert_mentions(complaint("b.zip", archive(&[("c.csv", "plan,text".into())])), "this is no workbook");
    assert_mentions(complaint("b.xls", b"\xd0\xcf\x11\xe0"), "save the sheet as .xlsx");
}

#[test]
fn a_small_workbook_cannot_take_much_memory() {
    let long = "a".repeat(1 << 20);
    let repeats = row(1, &[r#"<c t="s"><v>0</v></c>"#; 100]);
    assert_mentions(complaint("b.xlsx", workbook_with(&repeats, "", &long)), "the file holds more than 16 MiB");
    let everywhere = r#"<mergeCells><mergeCell ref="A1:XFD1048576"/></mergeCells>"#;
    let merged = workbook(&[row(1, &["a"]), row(1_000_000, &["b"]), everywhere.to_owned()]);
    assert_mentions(complaint("b.xlsx", merged), "the file holds more than 16 MiB");
    let styles =
        format!(r#"<fonts><font><name val="{long}"/></font></fonts><cellXfs>{}</cellXfs>"#, STYLES.repeat(100));
    assert_mentions(complaint("b.xlsx", workbook_with("", &styles, "")), "would take more than 128 MiB");
}

#[test]
fn a_damaged_workbook_is_refused_or_read_without_a_panic() {
    let whole = workbook(&[row(1, &["plan", "text"]), row(2, &["hi()", "Hi."])]);
    for at in (0..whole.len()).step_by(7) {
        assert!(sentplan_formats::parse_corpus("b.xlsx", &whole[..at]).is_err());
        let mut damaged = whole.clone();
        damaged[at] ^= 0x55;
        if let Ok(corpus) = sentplan_formats::parse_corpus("b.xlsx", &damaged) {
            assert_eq!(corpus.records[0].example.text.as_deref(), Some("Hi."));
        }
    }
}
