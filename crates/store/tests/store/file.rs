use std::time::{Duration, SystemTime};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sentplan_engine::ExampleId;
use sentplan_store::{Error, Model, ModelFile, Summary};

use crate::{assert_same, price, published, say, trained};

fn file_of(model: &Model) -> ModelFile {
    ModelFile::new(model, &published(model)).unwrap()
}

#[test]
fn a_model_survives_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let (model, path) = (trained(), folder.path().join("prices.model"));
    std::fs::write(&path, "SENTPLAN, an older file").unwrap();
    file_of(&model).write(&path).unwrap();

    let file = ModelFile::read(&path).unwrap();
    assert_eq!(say(&file.published().unwrap()), "Azuri costs 8 dollars.");
    assert_eq!(file.published().unwrap().user(), published(&model).user());
    assert_eq!(file.summary().unwrap(), Summary::from(&model));
    assert_same(&file.model().unwrap(), &model);
    assert!(file_of(&file.model().unwrap()).as_bytes() == file.as_bytes(), "a restored model must publish the same");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn nothing_but_a_model_file_is_written_over() {
    let folder = tempfile::tempdir().unwrap();
    let corpus = folder.path().join("train.csv");
    std::fs::write(&corpus, "plan,text").unwrap();
    for path in [&corpus, folder.path()] {
        assert!(matches!(file_of(&trained()).write(path), Err(Error::Occupied)));
    }
    assert_eq!(std::fs::read(&corpus).unwrap(), b"plan,text");
}

#[test]
fn a_write_clears_away_the_drafts_of_killed_writers_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let make = |name: &str, content: &str, age_seconds: u64| {
        std::fs::write(folder.path().join(name), content).unwrap();
        let file = std::fs::File::options().write(true).open(folder.path().join(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(age_seconds)).unwrap();
        file
    };
    make(".Killed.partial", "SENTPLAN, cut sho", 0);
    make(".Empty1.partial", "", 3600);
    make(".Empty2.partial", "", 0);
    make(".Others.partial", "a download", 3600);
    make("backup.partial", "SENTPLAN, kept by the user", 3600);
    let in_use = make(".Active.partial", "SENTPLAN, still being writ", 3600);
    in_use.lock().unwrap();

    file_of(&trained()).write(&folder.path().join("m")).unwrap();
    let mut left = Vec::from_iter(std::fs::read_dir(folder.path()).unwrap().map(|it| it.unwrap().file_name()));
    left.sort();
    assert_eq!(left, [".Active.partial", ".Empty2.partial", ".Others.partial", "backup.partial", "m"]);
}

#[test]
fn of_two_changes_to_one_version_the_second_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (mut model, path) = (trained(), folder.path().join("prices.model"));
    let old = file_of(&model);
    old.write(&path).unwrap();
    model.revision += 1;
    file_of(&model).replace(&path, &old).unwrap();
    assert!(matches!(old.replace(&path, &old), Err(Error::Changed)));
    assert_eq!(ModelFile::read(&path).unwrap().summary().unwrap().revision, model.revision);
}

#[test]
fn an_id_is_never_given_twice() {
    let mut model = trained();
    assert!(model.remove(ExampleId(3)));
    let added = file_of(&model).model().unwrap().add(vec![price("Fig", 3)]);
    assert_eq!(added[0].as_ref().unwrap(), &ExampleId(4));
}

#[test]
fn every_cut_and_every_altered_byte_is_noticed() {
    let bytes = file_of(&trained()).as_bytes().to_vec();
    for position in 0..bytes.len() {
        assert!(ModelFile::from_bytes(bytes[..position].to_vec()).is_err(), "cut at {position}");
        let mut altered = bytes.clone();
        altered[position] ^= 1;
        assert!(ModelFile::from_bytes(altered).is_err(), "altered at {position}");
    }
}

/// A checksum stops accidents. This is what a forger could send. `SENTPLAN_FUZZ_ROUNDS` makes it search longer.
#[test]
fn a_forged_file_is_refused_or_used_without_a_panic() {
    let rounds = std::env::var("SENTPLAN_FUZZ_ROUNDS").map_or(3000, |rounds| rounds.parse().unwrap());
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/format-1/draft.model.gz");
    let files = [file_of(&trained()), ModelFile::read(path.as_ref()).unwrap()];
    let is_survived = |seed: &u64| {
        let sound = files[usize::from(seed.is_multiple_of(10))].as_bytes();
        let (mut random, mut bytes) = (ChaCha8Rng::seed_from_u64(*seed), sound.to_vec());
        for _ in 0..random.random_range(1..=3) {
            let byte = &mut bytes[random.random_range(16..sound.len())];
            *byte =
                [0, 0x7f, 0xff, byte.wrapping_add(1), byte.wrapping_sub(1), random.random()][random.random_range(0..6)];
        }
        let checksum = crc32fast::hash(&bytes[16..]);
        bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
        std::panic::catch_unwind(|| use_every_part(&ModelFile::from_bytes(bytes).unwrap())).is_ok()
    };
    assert_eq!((0..rounds).filter(|seed| !is_survived(seed)).collect::<Vec<u64>>(), [0; 0], "these seeds panic");
}

fn use_every_part(file: &ModelFile) {
    let plan = price("Azuri", 8).0.plan;
    if let Ok(published) = file.published() {
        let _ = published.generate(&plan, &Default::default(), &Default::default());
    }
    if let Ok(mut model) = file.model() {
        model.learner.train(Some(1), |_| {});
        model.learner.publish();
    }
}

#[test]
fn other_files_and_later_versions_are_told_from_damage() {
    assert!(matches!(ModelFile::from_bytes(b"plan,text\n".to_vec()), Err(Error::NotAModel)));
    assert!(matches!(ModelFile::from_bytes(b"SENTPLAN\x7f\0\0\0\0\0\0\0".to_vec()), Err(Error::Newer)));
}
