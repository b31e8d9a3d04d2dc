//! Input past a limit is refused, and input at the limit fits the stack of a test thread.

use sentplan_formats::limits::{MAX_FILE_BYTES, MAX_RECORDS, MAX_ROW_BYTES, MAX_TEXT_BYTES};
use sentplan_formats::{OpenCcgSyntax, parse_openccg, parse_parses, write_openccg};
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

#[test]
fn sizes_and_counts() {
    let row = |plan: &str, text: &str| complaint("c.tsv", format!("plan\ttext\n{plan}\t{text}\n"));
    assert_mentions(row("f()", &"a".repeat(MAX_TEXT_BYTES + 1)), "the text is longer than");
    assert_mentions(row("f()", &"a".repeat(MAX_ROW_BYTES)), "this row is longer than");
    assert_mentions(row(&["a"; Tree::MAX_NODES].join(","), "Hi."), "more than 10000 nodes");
    assert_mentions(complaint("c.xml", "<entry/>".repeat(MAX_RECORDS + 1)), "more than 1000000 records");
}
