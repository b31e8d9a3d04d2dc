//! What each format means.

use sentplan_formats::{parse_plans, read_corpus, read_entities, read_plans, write_json_line};

use crate::{CORPORA, assert_mentions, examples, path, records, sample};

#[track_caller]
fn check(name: &str, expected: &[(&str, &str)]) {
    let records = read_corpus(path(name)).unwrap().into_records().unwrap();
    let read: Vec<_> = records.into_iter().map(|it| (it.example.plan.to_string(), it.example.text.unwrap())).collect();
    assert_eq!(read.iter().map(|(plan, text)| (plan.as_str(), text.as_str())).collect::<Vec<_>>(), expected);
}

fn plans(name: &str) -> Vec<String> {
    read_plans(path(name)).unwrap().into_iter().map(|plan| plan.unwrap().example.plan.to_string()).collect()
}

#[test]
fn our_own_formats_agree() {
    check(
        "own.csv",
        &[
            ("price(place=Café Noé, dollars=29.50)", "Café Noé costs 29.50 dollars."),
            (r#"food(place="Salt, Fig", level=good)"#, r#"Salt, Fig has "good" food."#),
        ],
    );
    let csv = examples("own.csv", sample("own.csv"));
    assert_eq!(csv[0].context["user"], "adult");
    assert_eq!(csv, examples("own.tsv", sample("own.tsv")));
    // Only JSON tells a number from a text.
    assert_eq!(csv, examples("own.jsonl", sample("own.jsonl").replace(": 29.50", ": \"29.50\"")));
    assert_eq!(plans("plans.txt"), plans("own.csv"));
}

#[test]
fn e2e() {
    let plan = "name=Café Noé, near=the old pier";
    check("e2e.csv", &[(plan, "Café Noé is near the old pier."), (plan, "By the old pier, you will find Café Noé.")]);
    assert_eq!(plans("e2e.csv"), [plan]);
}

#[test]
fn dialogue_acts() {
    check(
        "viggo.csv",
        &[
            ("inform(name=Tidepool, genres=[puzzle, music])", "Tidepool is a puzzle and music game."),
            ("request(developer)", "Which developer do you like?"),
        ],
    );
    check(
        "rnnlg.json",
        &[("inform(name=noé's inn, stars=3)", "noé's inn has 3 stars"), ("?request(area)", "which area ?")],
    );
    check(
        "tgen-das.txt",
        &[
            ("inform(name=Café Noé, food=Lao), request(area)", "Café Noé serves Lao food. Which area?"),
            ("bye()", "Goodbye."),
        ],
    );
}

#[test]
fn tgen_takes_a_paragraph_of_references_and_counts_them() {
    let folder = tempfile::tempdir().unwrap();
    let read = |texts| {
        std::fs::write(folder.path().join("das.txt"), "hello()\nbye()\n").unwrap();
        std::fs::write(folder.path().join("text.txt"), texts).unwrap();
        read_corpus(folder.path().join("das.txt"))
    };
    let lines: Vec<_> = read("Hi.\nHello.\n\nBye.\n").unwrap().records.iter().map(|record| record.line).collect();
    assert_eq!(lines, [1, 1, 2]);
    assert_mentions(read("Hi.\nHello.\nBye.\n").unwrap_err(), "there are 3 texts for the 2 plans");
}

#[test]
fn tree_nlg() {
    check(
        "tree-nlg.tsv",
        &[
            ("DG_YES(), DG_INFORM(ARG_LOCATION={ARG_CITY=São Tomé}, ARG_CONDITION=fog)", "Yes, São Tomé has fog."),
            ("DG_ERROR(ARG_ERROR_REASON=far)", "No idea."),
        ],
    );
    let example = &examples("t.tsv", sample("tree-nlg.tsv"))[0];
    let text = example.text.as_ref().unwrap();
    let spans: Vec<_> = example.spans.iter().map(|span| (span.label.as_str(), &text[span.bytes.clone()])).collect();
    assert_eq!(
        spans,
        [("DG_YES", "Yes"), ("DG_INFORM", "São Tomé has fog"), ("ARG_CITY", "São Tomé"), ("ARG_CONDITION", "fog")]
    );
}

#[test]
fn web_nlg() {
    let plan = concat!(
        r#"{city(subject=Café_Noé{text=Café Noé}, object="Elm_(town)"{text=Elm}), "#,
        r#"motto(subject=Café_Noé{text=Café Noé}, object="\"Salt & smoke\"@en"{text=Salt & smoke})}"#,
    );
    check(
        "web-nlg.xml",
        &[
            (plan, "Café Noé in Elm has the motto Salt & smoke."),
            (plan, "Salt & smoke is the motto of Elm's Café Noé."),
        ],
    );
    assert_eq!(plans("web-nlg.xml"), [plan]);
}

#[test]
fn methodius() {
    check("methodius.xml", &[("joint(made-of(arg1=[bowl1, jug2], arg2=grès))", "They are grès.")]);
    let record = &records("m.xml", sample("methodius.xml"))[0];
    assert_eq!((record.line, &*record.metadata["name"], &*record.example.context["user"]), (3, "bowl1", "child"));
    assert_eq!(record.example.logical_form.as_ref().unwrap().tree.children[0].label, "be");
}

#[test]
fn entity_tables() {
    let entities = read_entities(path("entities.tsv")).unwrap();
    let fields = |value: &str| entities[value].iter().map(|(name, it)| format!("{name}={it}")).collect::<Vec<_>>();
    assert_eq!(fields("bowl1"), ["class=bowl", "class=vessel", "class=exhibit", "gender=n"]);
    assert_eq!(fields("noé"), ["class=potter", "text=Noé the Elder", "gender=m"]);
}

#[test]
fn a_bad_plan_keeps_its_place_among_the_others() {
    let plans = parse_plans("-", b"a()\nb(\na()\n").unwrap();
    assert_eq!(plans.iter().map(Result::is_ok).collect::<Vec<_>>(), [true, false, true]);
}

#[test]
fn every_format_converts_to_json_lines_without_loss() {
    for name in CORPORA {
        for record in records(name, sample(name)) {
            let line = write_json_line(&record.example, &record.metadata).unwrap();
            let again = records("line.jsonl", &line).remove(0);
            assert_eq!(write_json_line(&again.example, &again.metadata).unwrap(), line);
            if record.example.logical_form.is_none() {
                assert_eq!((again.example, again.metadata), (record.example, record.metadata));
            }
        }
    }
}

#[test]
fn spans_in_json_count_code_points() {
    let line = r#"{"plan":"greet(name=Zoë)","text":"Olá 😀 Zoë!","spans":[{"label":"name","start":6,"end":9}]}"#;
    let example = &examples("c.jsonl", line)[0];
    assert_eq!(&example.text.as_ref().unwrap()[example.spans[0].bytes.clone()], "Zoë");
    assert_eq!(write_json_line(example, &Default::default()).unwrap(), line);
}

#[test]
fn web_nlg_in_two_languages_gives_the_texts_of_one() {
    let entry =
        |texts| format!("<entry><modifiedtripleset><mtriple>a | b | c</mtriple></modifiedtripleset>{texts}</entry>");
    let both = entry(r#"<lex lang="en">Yes.</lex><lex lang="ru">Да.</lex>"#) + &entry(r#"<lex lang="en">No.</lex>"#);
    let read = |tag| sentplan_formats::Layout::default().in_language(tag).parse_corpus("w.xml", both.as_bytes());
    let texts = |tag| Vec::from_iter(read(tag).unwrap().records.into_iter().filter_map(|record| record.example.text));
    assert_eq!(texts(Some("en-GB")), ["Yes.", "No."]);
    assert_eq!(texts(Some("ru")), ["Да."]);
    assert_mentions(&read(Some("ru")).unwrap().faults[0], "no text in the language `ru`");
    assert_mentions(read(None).unwrap_err(), r#"texts in "en" and in "ru"; choose the model's language (--language)"#);
    assert_eq!(examples("w.xml", entry(r#"<lex lang="">Yes.</lex><lex lang="en">No.</lex>"#)).len(), 2);
}
