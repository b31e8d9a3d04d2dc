use std::fs;

use sentplan_engine::ExampleId;
use sentplan_model::Correction;
use sentplan_store::{DataDirectory, Database, Error, Receipt, RunRecord, Stored};

use crate::{assert_same, price, published, say, trained};

fn content() -> Stored {
    Stored::new(trained(), published(&trained()), "first".into())
}

#[test]
fn committed_changes_are_kept_and_others_are_not() {
    let folder = tempfile::tempdir().unwrap();
    let directory = DataDirectory::open(folder.path()).unwrap();
    let mut model = trained();
    let mut database = directory.create("prices", &content()).unwrap();

    model.add(vec![price("Fig", 3)]);
    model.remove(ExampleId(1));
    model.revision += 1;
    let run = RunRecord::new(1, "go".into(), Some(10));
    let transaction = database.begin().unwrap();
    transaction.put_examples(model.examples().last()).unwrap();
    transaction.remove_examples(&[ExampleId(1)]).unwrap();
    transaction.put_run(&run).unwrap();
    transaction.commit(&model).unwrap();
    database.begin().unwrap().remove_examples(&[ExampleId(2)]).unwrap();
    drop(database);

    let stored = directory.database("prices").load().unwrap();
    assert_same(&stored.model, &model);
    assert_eq!(say(&stored.published), "Azuri costs 8 dollars.");
    assert_eq!((stored.request_id.as_str(), stored.run), ("first", Some(run)));
    assert!(stored.model.revision > model.revision, "the checkpoint was stale, so the rules may have changed");
}

#[test]
fn a_correction_is_kept_without_a_checkpoint_and_no_rule_is_learned_again() {
    let Stored { mut model, published, .. } = content();
    let mut database = Database::in_memory(&content()).unwrap();
    let (corrected, _) = published.correct(Correction::BanPhrase("a steal".into()), &[]).unwrap();
    model.revision += 1;
    let transaction = database.begin().unwrap();
    transaction.put_corrections(&corrected).unwrap();
    transaction.commit(&model).unwrap();

    let stored = database.load().unwrap();
    assert_eq!((stored.model.revision, stored.published.corrections().len()), (model.revision, 2));
    assert_eq!((stored.published.user(), stored.published.learned()), (corrected.user(), corrected.learned()));
}

#[test]
fn no_name_leaves_the_folder_or_replaces_another() {
    let folder = tempfile::tempdir().unwrap();
    let directory = DataDirectory::open(&folder.path().join("data")).unwrap();
    let names = ["../outside", "A", "a", "a/b"];
    for name in names {
        directory.create(name, &content()).unwrap();
    }
    assert!(directory.create("a", &content()).is_err());
    assert_eq!(directory.names().unwrap(), names);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    assert!(matches!(DataDirectory::open(&folder.path().join("data")), Err(Error::InUse)));
}

#[test]
fn damage_is_an_error_and_never_another_model() {
    let folder = tempfile::tempdir().unwrap();
    let directory = DataDirectory::open(folder.path()).unwrap();
    drop(directory.create("prices", &content()).unwrap());
    let sound = fs::read(directory.path("prices")).unwrap();
    let mut altered = sound.clone();
    for position in (0..sound.len()).filter(|&position| sound[position..].starts_with(b"about Lark")) {
        altered[position] = b'A';
    }
    for bytes in [&altered, &sound[..sound.len() / 2], &sound[..10], b"", &vec![7; sound.len()]] {
        fs::write(directory.path("prices"), bytes).unwrap();
        let error = directory.database("prices").load().err();
        assert!(matches!(error, Some(Error::Damaged(_))), "{} bytes: {error:?}", bytes.len());
    }
}

#[test]
fn a_file_of_a_later_redb_is_newer_and_not_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let directory = DataDirectory::open(folder.path()).unwrap();
    drop(directory.create("prices", &content()).unwrap());
    let mut bytes = fs::read(directory.path("prices")).unwrap();
    let mut error_with = |version: u8| {
        // Each of redb's two commit slots starts with the version of its file format.
        (bytes[64], bytes[192]) = (version, version);
        fs::write(directory.path("prices"), &bytes).unwrap();
        directory.database("prices").load().err()
    };
    assert!(error_with(3).is_none());
    assert!(matches!(error_with(4), Some(Error::Newer)));
    assert!(matches!(error_with(0), Some(Error::Damaged(_))));
}

#[test]
fn only_the_latest_receipts_are_kept() {
    let model = trained();
    let mut database = Database::in_memory(&content()).unwrap();
    let receipt = Receipt::new(b"request", 2, vec![Ok(ExampleId(4)), Err("no text".into())]);
    let transaction = database.begin().unwrap();
    for number in 0..=10_000 {
        transaction.put_receipt(&number.to_string(), &receipt).unwrap();
    }
    transaction.commit(&model).unwrap();
    assert_eq!(database.receipt("0").unwrap(), None);
    assert_eq!(database.receipt("1").unwrap().as_ref(), Some(&receipt));
    assert!(receipt.is_for(b"request") && !receipt.is_for(b"another"));
}
