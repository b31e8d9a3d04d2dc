//! The folders of `tests/cases`, each a kind of fault that text generators are known for.

use std::fs;
use std::path::Path;

use sentplan_rules::Options;

use crate::support::*;

#[test]
fn every_case_is_wholly_right() {
    let folders = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")).unwrap();
    let (mut wrong, mut checked) = (Vec::new(), 0);
    for folder in folders.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()) {
        let file = |name| fs::read_to_string(folder.join(name)).unwrap();
        let grammar = learner(read(folder.join("train.csv")), in_language(file("language").trim())).grammar();
        for (plan, expected) in file("plans.txt").lines().zip(file("expected.txt").lines()) {
            let text = best(&grammar, plan, &Options::default())
                .map_or(String::new(), |output| output.text.unwrap().replace('\n', " "));
            wrong.extend((!expected.split('\t').any(|right| right == text)).then(|| format!("{plan} => {text}")));
            checked += 1;
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(checked > 400, "only {checked} plans were found");
}
