//! Spreadsheets without a plan column.

use sentplan_formats::{Corpus, Fault, Layout};

use crate::assert_mentions;

fn read(fields: &str, table: &str) -> Result<Corpus, Fault> {
    Layout::with_fields(fields.split(',')).parse_corpus("c.csv", table.as_bytes())
}

#[track_caller]
fn plans(fields: &str, table: &str) -> Vec<String> {
    let plans = Layout::with_fields(fields.split(',')).parse_plans("c.csv", table.as_bytes()).unwrap();
    plans.into_iter().map(|record| record.unwrap().example.plan.to_string()).collect()
}

#[test]
fn a_row_is_a_flat_plan_without_its_blank_cells() {
    let table = "Sales\n\nid;Firm;Change;Text;context\n7;Oak;-3.2;Oak fell 3.2%.;user=child\n8;Elm; ;Elm reported.\n";
    assert_eq!(plans("firm, CHANGE,firm", table), ["firm=Oak, change=-3.2", "firm=Elm"]);
    let record = read("firm,change", table).unwrap().into_records().unwrap().remove(0);
    assert_eq!(record.example.text.as_deref(), Some("Oak fell 3.2%."));
    assert_eq!(record.example.context["user"], "child");
    assert_eq!(record.metadata, [("id".to_owned(), "7".to_owned())].into());
}

#[test]
fn a_cell_is_one_value_unless_it_is_a_list() {
    let table = "a\tb\nSmith, Jones (UK)\t[x, \"y, z\"]\nf(k=v)\t[]\n";
    assert_eq!(plans("a,b", table), [r#"a="Smith, Jones (UK)", b=[x, "y, z"]"#, r#"a="f(k=v)""#]);
}

#[test]
fn dotted_columns_describe_a_value() {
    assert_eq!(plans("town", "town,town.locative\nBrno,Brně\nZlín,\n"), ["town=Brno{locative=Brně}", "town=Zlín"]);
}

#[test]
fn faults_name_their_place_and_cause() {
    let fault = |fields, table| read(fields, table).unwrap_err();
    assert_mentions(fault("frim", "firm,text\na,b\n"), "no column `frim`; its columns are `firm`, `text`");
    assert_mentions(fault("firm", "firm\na\n"), "no column `text`");
    assert_mentions(fault("firm,text", "firm,text\na,b\n"), "cannot be a field");
    assert_mentions(fault("firm", "firm,Firm,text\na,b,c\n"), "two columns");
    assert_mentions(fault("firm", "price(place=Oak)\n"), "no CSV or TSV header");

    let faults = read("a", "a,a.text,text\n[x(],,t\n,shown,t\n,,t\n").unwrap().faults;
    assert_eq!(Vec::from_iter(faults.iter().map(|fault| fault.line)), [Some(2), Some(3), Some(4)]);
    assert_mentions(&faults[1], "`a.text` describes one value");
}

#[test]
fn the_fields_of_a_model_give_way_to_a_file_with_plans() {
    let read = |name, text: &str| Layout::with_fields(["firm", "plan"]).or_plans().parse_plans(name, text.as_bytes());
    let plan = |name, text| read(name, text).unwrap().remove(0).unwrap().example.plan.to_string();
    assert_eq!(plan("stdin", "Cost (EUR),firm,plan\n3,Oak,basic\n"), "firm=Oak, plan=basic");
    assert_eq!(plan("p.csv", "plan,text\nfirm=Oak,Oak.\n"), "firm=Oak");
    assert_eq!(plan("p.txt", "f(a, firm, b)\n"), "f(a, firm, b)");
    assert_eq!(plan("p.jsonl", r#"{"plan": "firm=Oak"}"#), "firm=Oak");
    assert_mentions(read("stdin", "firm,tariff\nOak,basic\n").unwrap_err(), "no column `plan`");
    assert_mentions(read("p.csv", "a,b\n1,2\n").unwrap_err(), "header with the columns `firm`, `plan`");
}

#[test]
fn a_single_row_means_what_it_does_in_a_table() {
    let cells =
        [("Town", " Brno "), ("town.gender", "n"), ("dishes", "[a, b]"), ("count", ""), ("context", "user=child")];
    let layout = Layout::with_fields(["town", "count", "dishes", "lacking"]);
    let row = layout.parse_row(cells.into_iter().chain([("id", "7"), ("text", "Brno.")])).unwrap();
    let table = "Town,town.gender,dishes,count,context,id,text,lacking\n Brno ,n,\"[a, b]\",,user=child,7,Brno.,\n";
    let same = layout.parse_corpus("c.csv", table.as_bytes()).unwrap().records.remove(0);
    assert_eq!((&row.example, &row.metadata), (&same.example, &same.metadata));
    assert_eq!(row.example.plan.to_string(), "town=Brno{gender=n}, dishes=[a, b]");
    assert_eq!(Layout::default().parse_row(cells).unwrap().example.plan, row.example.plan);

    assert_mentions(layout.parse_row([("dishes", "[a(]")]).unwrap_err(), "in `dishes`");
    assert_mentions(layout.parse_row([("twon", "Brno")]).unwrap_err(), "none of its fields `town`");
    assert_mentions(layout.parse_row([("town", "a"), ("TOWN", "b")]).unwrap_err(), "two columns");
}

#[test]
fn without_fields_every_other_column_is_one() {
    let read = |layout: Layout, name, file: &str| layout.or_every_column().parse_corpus(name, file.as_bytes());
    let table = "Sales, by town\n;Town;town.gender;Target;Blurb;context\n0;Brno;n;1,5;Hi, Brno.;user=child\n";
    let corpus = read(Layout::default().with_text_column(Some("BLURB")), "upload", table).unwrap();
    assert_eq!(corpus.fields, ["town", "target"]);
    assert_eq!(corpus.records[0].example.plan.to_string(), "town=Brno{gender=n}, target=\"1,5\"");
    assert_eq!(corpus.records[0].example.text.as_deref(), Some("Hi, Brno."));
    assert_mentions(read(Layout::default(), "c.csv", table).unwrap_err(), "no column `text` for the texts (--text");

    let own_output = "town,text,trust,doubt,error\nBrno,Hi.,attested,0.01,\n";
    assert_eq!(read(Layout::default(), "c.csv", own_output).unwrap().fields, ["town"]);
    assert_eq!(read(Layout::default(), "c.csv", "plan,text,id\nhi(),Hi.,1\n").unwrap().fields, [""; 0]);
}

#[test]
fn a_name_from_a_rule_file_finds_its_column() {
    assert_eq!(plans("price__eur_,_2027,in_", "Price (EUR),2027,In\n3,4,5\n"), ["price__eur_=3, _2027=4, in_=5"]);
}

#[test]
fn errors_of_any_language_fail_their_row_and_tags_do_not() {
    for error in ["#N/A", "#NV", "#N/D", "#WERT!", "#¿NOMBRE?", "#ЗНАЧ!", "Err:502", "Fehler:522", "#####"] {
        let faults = read("a", &format!("a,text\n{error},Hi.\nx,{error}\n")).unwrap().faults;
        assert_mentions(&faults[0], &format!("c.csv:2:1: `a` holds the spreadsheet error \"{error}\""));
        assert_mentions(&faults[1], "`text` holds the spreadsheet error");
    }
    assert_eq!(plans("a", "a\n#NYC\n#1\n#FF0000\n#Wow!\n1:502\n").len(), 5);
}

#[test]
fn the_apostrophe_that_marks_a_text_is_dropped() {
    assert_eq!(plans("a", "a\n'@Home\n's-Hertogenbosch\n"), ["a=@Home", "a='s-Hertogenbosch"]);
}

#[test]
fn a_text_keeps_its_lines_in_every_format() {
    let (written, kept) = (" Title \r\n\r\n- one  two\r\n  - three\n", "Title\n\n- one two\n  - three");
    let layout = Layout::with_fields(["a"]).or_plans();
    for file in [
        format!("a,text\nx,\"{written}\"\n"),
        format!("plan,text\na=x,\"{written}\"\n"),
        format!(r#"{{"plan": "a=x", "text": {written:?}}}"#),
        format!(r#"{{"a": "x", "text": {written:?}}}"#),
    ] {
        assert_eq!(
            layout.parse_corpus("upload", file.as_bytes()).unwrap().records[0].example.text.as_deref(),
            Some(kept)
        );
    }
    assert_eq!(layout.parse_row([("a", "x"), ("text", written)]).unwrap().example.text.as_deref(), Some(kept));
}

#[test]
fn a_json_record_without_a_plan_is_a_row() {
    let lines =
        r#"{"Town": "Brno", "price": 349.125, "new": true, "dishes": ["a", "b, c"], "gap": null, "text": "Hi."}"#;
    let corpus = Layout::default().or_every_column().parse_corpus("c.jsonl", lines.as_bytes()).unwrap();
    assert_eq!(corpus.fields, ["town", "price", "new", "dishes", "gap"]);
    let plan = r#"town=Brno, price=349.125{$kind=number}, new=yes, dishes=[a, "b, c"]"#;
    assert_eq!(corpus.records[0].example.plan.to_string(), plan);
}

#[test]
fn rows_in_memory_must_have_every_field() {
    let lacking = Layout::with_fields(["town", "rooms"]).row_reader(["town", "room"]).err().unwrap();
    assert_mentions(lacking, "no column `rooms`; its columns are `town`, `room`");
}
