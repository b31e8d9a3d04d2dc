//! Files as another version would write them.

use super::*;
use crate::rule_files::rules_of_another_version;

/// The file of a trained model, with its sections changed.
fn altered(alter: impl FnOnce(&mut Vec<Section>)) -> ModelFile {
    let model = Model::greeting(2);
    let published = Published::new(rules_of_another_version(), Vec::new(), Default::default());
    let file = ModelFile::new(&model, &published.unwrap()).unwrap();
    let mut sections = file.sections().unwrap();
    alter(&mut sections);
    ModelFile::from_sections(&sections).unwrap()
}

/// A file in which the named sections are of an unknown version and cannot be decoded.
fn with_foreign(names: &[&str]) -> ModelFile {
    altered(|sections| {
        for section in sections.iter_mut().filter(|section| names.contains(&section.name)) {
            (section.version, section.bytes) = (u32::MAX, &[0xff; 3]);
        }
    })
}

#[test]
fn a_foreign_or_missing_checkpoint_changes_no_rule() {
    for file in [with_foreign(&["checkpoint"]), altered(|sections| sections.retain(|it| it.name != "checkpoint"))] {
        let model = file.model().unwrap();
        assert_eq!((model.revision, model.example_count()), (1, 1));
        assert_eq!(file.published().unwrap().learned(), &rules_of_another_version());
    }
}

#[test]
fn generating_needs_no_example() {
    let file = with_foreign(&["summary", "counters", "entities", "examples"]);
    assert_eq!(file.published().unwrap().rule_count(), 1);
    assert!(matches!(file.model(), Err(Error::Newer)));
}

#[test]
fn what_a_later_schema_adds_is_never_dropped() {
    let with = |name, bytes| altered(|sections| sections.insert(0, Section { name, version: 1, bytes }));
    let corrections = br#"{"held": [], "last_id": 0, "notes": ["keep this"]}"#;
    assert!(matches!(with("corrections", corrections).published(), Err(Error::Newer)));
    assert!(matches!(with("notes", b"[]").model(), Err(Error::Newer)));
}
