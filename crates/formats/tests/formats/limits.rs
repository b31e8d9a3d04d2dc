//! Input past a limit is refused, and input at the limit fits the stack of a test thread.

use sentplan_formats::limits::{MAX_FILE_BYTES, MAX_RECORDS, MAX_ROW_BYTES, MAX_TEXT_BYTES};
use sentplan_formats::{Layout, OpenCcgSyntax, parse_openccg, parse_parses, write_openccg};
use sentplan_tree::Tree;

use crate::{assert_mentions, complaint, gzip};

fn nested(open: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + &close.repeat(depth)
}

#[test]
fn a_tree_100_000_deep_in_any_format() {
    let deep = |open, close| nested(open, close, 100_000);
    for content in [
        format!("plan,text\n{},Hi.", deep("f(", ")")),
        format!(r#"{{"text": "Hi.", "plan": {}}}"#, deep("[", "]")),
        format!("1\tq\t{}\tHi.", deep("[__DG__ ", "] ")),
        format!("<exhibit><content-plan>{}</content-plan></exhibit>", deep("<rst type='a'>", "</rst>")),
        deep("<a>", "</a>"),
    ] {
        assert_mentions(complaint("upload", content), "deep");
    }
}

#[test]
fn a_long_chain_of_heads() {
    let chain: String = (1..=5000).map(|id| format!("{id}\tw\t_\t_\t_\t_\t{}\tdep\t_\t_\n", id - 1)).collect();
    assert_mentions(parse_parses("p", chain.as_bytes()).unwrap_err(), "levels deep");
}

#[test]
fn the_deepest_logical_form_is_read_and_written() {
    let lf = |depth| {
        let (open, close) = ("<node pred='p'><rel name='R'>".repeat(depth), "</rel></node>".repeat(depth));
        parse_openccg("lf", &format!("<lf>{open}<node pred='p'/>{close}</lf>"))
    };
    let deepest = lf(Tree::MAX_DEPTH - 2).unwrap();
    for syntax in [OpenCcgSyntax::NodeRel, OpenCcgSyntax::Satop] {
        let again = parse_openccg("lf", &write_openccg(&deepest.tree.children, syntax).unwrap()).unwrap();
        assert_eq!(again.tree.descendants().count(), Tree::MAX_DEPTH);
    }
    assert_mentions(lf(Tree::MAX_DEPTH - 1).unwrap_err(), "deep");
}

#[test]
fn xml_entities_are_never_expanded() {
    let xml = r#"<!DOCTYPE x [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]>"#;
    assert_mentions(complaint("x", format!("{xml}<entry>&b;</entry>")), "is not expanded");
    assert_mentions(complaint("x", format!("{xml}<entry eid='&b;'/>")), "invalid XML");
}

#[test]
fn a_gzip_bomb() {
    let bomb = gzip(&vec![b' '; 1 << 20]).repeat(16 * (MAX_FILE_BYTES >> 20));
    assert_mentions(complaint("c.gz", bomb), "more than 256 MiB");
}

/// A gzip file may be several, one after another.
fn packed(header: &str, rows: &str, times: usize) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    std::io::Write::write_all(&mut encoder, rows.as_bytes()).unwrap();
    [gzip(header.as_bytes()), encoder.finish().unwrap().repeat(times)].concat()
}

#[test]
fn a_small_file_may_take_only_so_much_memory() {
    let large_plan = format!("{}\tHi.\n", ["a"; 9000].join(","));
    assert_mentions(
        complaint("c.gz", packed("plan\ttext\n", &large_plan.repeat(100), 140)),
        "MiB, over 100 times its size",
    );

    // Each record has its own copy of this name.
    let name = "n".repeat(60_000);
    let too_much = "once read, the file would take more than 128 MiB, over 200 times its size";
    assert_mentions(complaint("c.csv", format!("plan,text,{name}\n{}", "a,b,c\n".repeat(6000))), too_much);
    let entities = format!("id,{name}\n{}", "a,b\n".repeat(6000));
    assert_mentions(sentplan_formats::parse_entities("e.csv", entities.as_bytes()).unwrap_err(), too_much);
}

#[test]
fn a_hundred_thousand_packed_rows_are_read() {
    let row = |id: u64| {
        let revenue = id.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        format!("{id},Oak,grocer,2,{revenue},-34.5,3.79,3.80,kept,Oak's revenue fell by 34.5% to ${revenue}.\n")
    };
    let file = packed("id,a,b,c,d,e,f,g,h,text\n", &String::from_iter((0..10_000).map(row)), 10);
    let corpus = Layout::with_fields("a,b,c,d,e,f,g,h".split(',')).parse_corpus("c.csv.gz", &file).unwrap();
    assert_eq!(corpus.records.len(), 100_000);
}

#[test]
fn the_rows_after_one_that_is_too_large_are_read() {
    let table = format!("plan,text\nf(),\"{}\"\n{}\ng(),Hi.\n", "a\n".repeat(MAX_ROW_BYTES / 2), ",".repeat(70_000));
    let corpus = Layout::default().parse_corpus("c.csv", table.as_bytes()).unwrap();
    assert_mentions(&corpus.faults[0], "longer than 4 MiB");
    assert_mentions(&corpus.faults[1], "more than 65536 cells");
    assert_eq!(corpus.records[0].example.plan.to_string(), "g()");
}

#[test]
fn short_rows_cannot_each_cost_thousands_of_fields() {
    let names = Vec::from_iter((0..5000).map(|index| format!("c{index}")));
    let wide = format!("text,{}\nHi.\n", names.join(","));
    let corpus = Layout::default().or_every_column().parse_corpus("c.csv", wide.as_bytes());
    assert_mentions(corpus.unwrap_err(), "more than 4096 columns");
}

#[test]
fn sizes_and_counts() {
    let row = |plan: &str, text: &str| complaint("c.tsv", format!("plan\ttext\n{plan}\t{text}\n"));
    assert_mentions(row("f()", &"a".repeat(MAX_TEXT_BYTES + 1)), "the text is longer than");
    assert_mentions(row("f()", &"a".repeat(MAX_ROW_BYTES)), "this row is longer than");
    assert_mentions(row(&["a"; Tree::MAX_NODES].join(","), "Hi."), "more than 10000 nodes");
    assert_mentions(complaint("c.xml", "<entry/>".repeat(MAX_RECORDS + 1)), "more than 1000000 records");
}
