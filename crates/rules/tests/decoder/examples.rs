//! The rule files of `examples` give the texts in `expected`. Those of the rows come from a separate, naive interpreter.

use std::fs;
use std::path::Path;

use sentplan_formats::Layout;
use sentplan_rules::Options;

use crate::Rules;

fn check(name: &str, rules: &str, plans: &str) -> Result<(), Box<dyn std::error::Error>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let Rules(grammar) = Rules::new(&fs::read_to_string(root.join("../../examples").join(rules))?);
    let layout = if plans.ends_with(".csv") { Layout::default().or_every_column() } else { Layout::default() };
    let records = layout.read_plans(root.join("../../examples").join(plans))?;
    let expected = fs::read_to_string(root.join(format!("tests/decoder/expected/{name}.jsonl")))?;
    assert_eq!(records.len(), expected.lines().count());
    let options = Options { ignore_undeclared: true, ..Options::default() };
    for (record, line) in records.into_iter().zip(expected.lines()) {
        let (example, expected) = (record?.example, serde_json::from_str::<String>(line)?);
        let outputs = grammar.generate(&example.plan, &example.context, &options)?;
        assert_eq!(outputs[0].text.as_ref(), Some(&expected));
        assert!(grammar.derive(&example.plan, &example.context, &expected, &options).is_some(), "{expected}");
    }
    Ok(())
}

#[test]
fn earnings() {
    check("earnings", "rules/earnings.toml", "sheets/earnings/test.csv").unwrap();
}

#[test]
fn election() {
    check("election", "rules/election.toml", "rules/election.csv").unwrap();
}

#[test]
fn mode() {
    check("mode", "rules/mode.toml", "rules/mode.csv").unwrap();
}

#[test]
fn clubs() {
    check("clubs", "clubs/clubs.toml", "clubs/plans.txt").unwrap();
}
