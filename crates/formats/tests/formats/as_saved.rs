//! Files as people save and type them give what the clean file gives.

use sentplan_formats::{parse_entities, parse_parses, parse_plans};
use unicode_normalization::UnicodeNormalization;

use crate::{CORPORA, examples, gzip, records, sample};

fn ways_to_save(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    vec![
        ("byte-order mark", format!("\u{feff}{text}").into()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("no final line break", text.trim_end_matches('\n').into()),
        ("blank lines around", format!("\n\n{text}\n \n").into()),
        ("decomposed accents", text.nfd().collect::<String>().into()),
        ("UTF-16", format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("gzip", gzip(text.as_bytes())),
    ]
}

#[test]
fn any_corpus_under_any_name() {
    for name in CORPORA {
        let clean = examples(name, sample(name));
        for (way, bytes) in ways_to_save(&sample(name)) {
            assert_eq!(examples("upload", bytes), clean, "{name} with {way}");
        }
    }
}

#[test]
fn plans_entities_and_parses() {
    fn check<T: PartialEq + std::fmt::Debug>(name: &str, read: fn(&[u8]) -> T) {
        for (way, bytes) in ways_to_save(&sample(name)) {
            assert_eq!(read(&bytes), read(sample(name).as_bytes()), "{name} with {way}");
        }
    }
    check("entities.tsv", |bytes| parse_entities("e", bytes).unwrap());
    check("plans.txt", |bytes| {
        parse_plans("p", bytes).unwrap().into_iter().map(|plan| plan.unwrap().example).collect::<Vec<_>>()
    });
    check("own.conllu", |bytes| {
        let mut records = records("own.csv", sample("own.csv"));
        parse_parses("p", bytes).unwrap().attach(&mut records).unwrap();
        records
    });
}

#[test]
fn spreadsheets() {
    let clean = examples("c.csv", "plan,text\n\"f(a=\"\"1,5\"\", b=2)\",Fine.\n");
    for saved in [
        "plan;text\n\"f(a=\"\"1,5\"\", b=2)\";Fine.\n",
        "sep=;\nplan;text\nf(a=\"1,5\", b=2);Fine.\n",
        " PLAN \t Text\n f(a=\"1,5\", b=2) \t Fine. \n",
        "Our plans\t\n\t\nplan\ttext\n\t\nf(a=\"1,5\", b=2)\tFine.\n",
        "\tnote\ttext\tplan\t\n1\tchecked\tFine.\tf(a=\"1,5\", b=2)\t\n",
        "plan\ttext\nf(a=“1,5”, b=2)\tFine.\nplan\ttext\n",
        "plan\ttext\n\"f(a=„1,5“,\n  b=2)\"\t\u{a0}Fine.\n",
    ] {
        assert_eq!(examples("c.csv", saved), clean, "{saved:?}");
    }
}

#[test]
fn curly_quotes_in_a_dialogue_act() {
    let act = |value: &str| examples("c.json", format!(r#"[["inform(name={value};stars=3)", "Fine."]]"#));
    for typed in ["‘the inn’", "’the inn’"] {
        assert_eq!(act(typed), act("'the inn'"), "{typed}");
    }
}

#[test]
fn spaces_around_a_context_value() {
    let json = r#"{"plan": "f()", "text": "Hi.", "context": {"user": " child "}}"#;
    assert_eq!(examples("c.jsonl", json)[0].context["user"], "child");
}

#[test]
fn further_columns_are_kept() {
    assert_eq!(records("c.csv", "plan,text,Note\nf(),Fine.,checked\n")[0].metadata["note"], "checked");
}

#[test]
fn xml_in_its_declared_encoding() {
    let xml = sample("web-nlg.xml");
    let declared = xml.replace("UTF-8", "ISO-8859-1");
    assert_eq!(examples("w.xml", encoding_rs::WINDOWS_1252.encode(&declared).0), examples("w.xml", xml));
}

#[test]
fn json_as_an_array_or_over_several_lines() {
    let lines = sample("own.jsonl");
    for saved in [format!("[{}]", lines.trim().replace('\n', ",")), lines.replace(", \"", ",\n  \"")] {
        assert_eq!(examples("c.json", saved), examples("c.jsonl", &lines));
    }
}
