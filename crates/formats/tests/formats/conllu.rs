//! Dependency parses.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sentplan_formats::{Faults, parse_parses, write_conllu};
use sentplan_tree::{Kind, Tree, field};

use crate::{assert_mentions, records, sample};

/// CoNLL-U from `ID FORM HEAD` for each line, with commas between lines.
fn conllu(short: &str) -> String {
    let line = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [id, form, head] => format!("{id}\t{form}\t_\t_\t_\t_\t{head}\tdep\t_\t_\n"),
        _ => "\n".to_owned(),
    };
    short.split(',').map(line).collect()
}

fn parse(text: &str, conllu: &str) -> Result<Tree, Faults> {
    let mut records = records("c.tsv", format!("plan\ttext\nf()\t{text}\n"));
    parse_parses("p", conllu.as_bytes())?.attach(&mut records)?;
    Ok(records.remove(0).example.logical_form.unwrap().tree)
}

/// The words of a dependency tree in order, each after its space.
pub fn read_out(tree: &Tree) -> String {
    let own = format!("{}{}", if tree.field(field::GLUED).is_some() { "" } else { " " }, tree.label);
    if tree.children.is_empty() {
        return own;
    }
    tree.children.iter().map(|child| if child.kind == Kind::Head { own.clone() } else { read_out(child) }).collect()
}

#[track_caller]
fn check(text: &str, short: &str, expected: &str) {
    let tree = parse(text, &conllu(short)).unwrap();
    assert_eq!(tree.to_string().replace("dep=", "").replace("{$glued=\"\"}", "+").replace("()", ""), expected);
    assert_eq!(read_out(&tree).trim(), text);
}

#[test]
fn trees() {
    check("I do. Go", "1 I 2, 2 do 0, 3 . 2,, 1 Go 0", "do(I, <head>, .+), Go");
    check("I don't", "1 I 2, 2-3 don't _, 2 do 0, 3 n't 2", "do(I, <head>, n't+)");
    check("zum Zoo", "1-2 zum _, 1 zu 3, 2 dem 3, 3 Zoo 0", "Zoo(zum, <head>)");
    check("猫が好き", "1 猫 3, 2 が 1, 3 好き 0", "好き+(猫(<head>, が+), <head>)");
    check("a b", "1 a 0, 1.1 gap _, 2 b 0", "a(<head>, b)");
    check("man came who", "1 man 2, 2 came 0, 3 who 1", "came(man, <head>, who)");
}

#[test]
fn faults() {
    let refusal = |short| parse("a b", &conllu(short)).unwrap_err();
    assert_mentions(refusal("1 a 2, 2 b 1"), "p:1:1: word 1 is in a cycle");
    assert_mentions(refusal("1 a 0, 2 b 3"), "p:1:1: the HEAD of word 2 is not in the sentence");
    assert_mentions(refusal("1 a _, 2 b _"), "needs a dependency parse");
    assert_mentions(refusal("1 a 0, 1 b 0"), "p:2:1: expected word 2");
    assert_mentions(refusal("1-3 ab _, 1 a 0, 2 b 1"), "ends inside a multiword token");
    assert_mentions(refusal("1 a 0, 2 c 1"), "c.tsv:2: no parse in p spells the text \"a b\"");
}

#[test]
fn documents_are_matched_by_their_text() {
    let text = r#"Salt, Fig has "good" food."#;
    assert_eq!(read_out(&parse(text, &sample("own.conllu")).unwrap()).trim(), text);
}

#[test]
fn any_tree_reads_out_as_its_text_and_round_trips() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..500 {
        let mut order: Vec<usize> = (1..=random.random_range(1..12)).collect();
        order.shuffle(&mut random);
        let (mut text, mut lines) = (String::new(), Vec::new());
        for id in 1..=order.len() {
            let rank = order.iter().position(|&other| other == id).unwrap();
            let head = if rank == 0 { 0 } else { order[random.random_range(0..rank)] };
            text += &format!("w{id}{}", if random.random_bool(0.7) { " " } else { "" });
            lines.push(format!("{id} w{id} {head}"));
        }
        let tree = parse(&text, &conllu(&lines.join(","))).unwrap();
        assert_eq!(read_out(&tree).trim(), text.trim());
        let record = serde_json::json!({"plan": "f()", "conllu": write_conllu(&tree.children).unwrap()});
        assert_eq!(records("c.jsonl", record.to_string()).remove(0).example.logical_form.unwrap().tree, tree);
    }
}
