//! Bad input is named with its file, place and cause.

use sentplan_formats::{parse_corpus, parse_entities, read_corpus};

use crate::{assert_mentions, complaint, gzip, sample};

#[track_caller]
fn check(name: &str, content: impl AsRef<[u8]>, start: &str) {
    let message = complaint(name, content);
    assert!(message.starts_with(&format!("{name}{start}")), "{message}");
}

#[test]
fn a_stray_bracket_has_its_line_and_column() {
    check("c.tsv", "text\tplan\nCafé.\tf(a=1\n", ":2:8: this `(` is never closed");
    check("c.csv", "plan,text\n\"f(a=\"\"x\"\", g(\",Hi.\n", ":2:14: ");
    check("c.jsonl", "\n{\"plan\": \"\\u00e9(a\", \"text\": \"Hi.\"}", ":2:17: this `(` is never closed");
    check("c.csv", "mr,ref\nname[Noé,Hi.\n", ":2:5: this `[` is never closed");
    check("c.tsv", "1\tq\t[__DG_YES__ ] ]\tYes\n", ":1:19: this `]` closes nothing");
}

#[test]
fn tables() {
    check("c.csv", "plan,text\nf(),Hi, you.\n", ":2:9: this row has 3 cells but the header has 2");
    check("c.csv", "plan,text\nf(),\"Hi.\ng(),Bye.\n", ":2:5: a cell that starts with a double quote must end");
    check("c.csv", "plan,text,text\nf(),a,b\n", ":1:1: two columns are named `text`");
    check("c.csv", "plan,sentence\nf(),Hi.\n", ":1:1: the header has no column `text`");
    check("c.csv", "f(),Hi.\n", ": found no header with the columns `plan` and `text`");
    check("c.csv", "plan,text\nf(),\n", ":2:1: this plan has no text");
    check("c.csv", "plan,text,context\nf(),Hi.,child\n", ":2:9: a context is written `name=value");
    check("c.csv", "plan,text\n", ": the file holds no examples");
}

#[test]
fn json() {
    check("c.jsonl", r#"{"text": "Hi."}"#, ":1:1: this record has no \"plan\"");
    check("c.jsonl", r#"{"plan": "f()", "text": "a", "text": "b"}"#, ":1:35: invalid JSON: duplicate field `text`");
    let past_the_end = r#"{"plan": "f()", "text": "é", "spans": [{"label": "f", "start": 0, "end": 2}]}"#;
    check("c.jsonl", past_the_end, ":1:1: the span 0..2");
}

#[test]
fn xml() {
    let methodius = sample("methodius.xml");
    check("m.xml", methodius.replace("</corpus>", ""), ":2:1: <corpus> is never closed");
    check("m.xml", methodius.replace("pred=\"made-of\"", ""), ":6:9: <fact> needs the attribute `pred`");
    check("w.xml", sample("web-nlg.xml").replace(" | city", ""), ":6:9: expected `subject | predicate | object`");
    check("x.xml", "<plans/>", ": this XML has neither Methodius <exhibit> nor WebNLG <entry>");
}

#[test]
fn bytes_that_are_no_text() {
    check("c.csv", b"plan,text\nf(),Caf\xe9\n", ":2:8: this is not UTF-8 text; save the file as UTF-8");
    check("c.csv", "plan,text\nf(),Hi\0\n", ":2:7: there is a NUL character here");
    check("c.xlsx", b"PK\x03\x04", ": this is no workbook");
    check("c.csv.gz", &gzip(sample("own.csv").as_bytes())[..40], ": the gzip data is damaged or cut short");
    assert_mentions(read_corpus("no-such.csv").unwrap_err(), "no-such.csv: ");
}

#[test]
fn faults_come_together_and_cost_no_sound_row() {
    let csv = format!("plan,text\n{}", "f(,Bad.\ng(),Good.\n".repeat(25));
    let corpus = parse_corpus("c.csv", csv.as_bytes()).unwrap();
    assert_eq!((corpus.records.len(), corpus.faults.len()), (25, 25));
    assert!(complaint("c.csv", csv).ends_with("\nand 5 more"));

    let corpus = parse_corpus("c.jsonl", format!("{{\"plan\": \n{}", sample("own.jsonl")).as_bytes()).unwrap();
    assert_eq!((corpus.records.len(), corpus.faults.len()), (2, 1));
}

#[test]
fn entity_tables() {
    let faults = parse_entities("e.csv", b"id,gender\nann,f\nann,m\n,n\n").unwrap_err();
    assert_eq!(
        faults.to_string(),
        "e.csv:3:1: an earlier row gives \"ann\" other fields\ne.csv:4:1: this row has no `id`"
    );
    assert_mentions(parse_entities("e.csv", b"ann,f\n").unwrap_err(), "needs a header with the column `id`");
}
