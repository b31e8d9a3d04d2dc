//! The reviewed models of format 2, which release 2 made from the samples in `examples`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use rustix::process::Signal;

use super::{copy_of, fixtures, formats};
use crate::support::*;

const NAMES: [&str; 5] = ["earnings", "moebel", "bank", "matches", "restaurants"];
/// Those that each later format keeps too, with all that it said with them.
const KEPT: [&str; 3] = ["moebel", "matches", "restaurants"];

/// Release 2 kept a retyped defeat from the rows without a goal. Its conditions are learned again, and admit them.
const GOALLESS_DEFEATS: [&str; 2] = ["Redhill went down 0-3 to Quarley.", "Sutton went down 0-3 to Redhill."];

fn copy() -> Folder {
    copy_of(&fixtures(2).join("reviewed"), "data.tar.gz")
}

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

/// A fixture, and the arguments by which commands find it.
struct Reviewed<'a> {
    folder: &'a Folder,
    name: &'a str,
    place: String,
}

impl<'a> Reviewed<'a> {
    fn file(folder: &'a Folder, name: &'a str) -> Self {
        Self { folder, name, place: format!("{name}.model.gz") }
    }

    /// A line for each row, which is empty if the row is not said.
    fn texts(&self, flags: &str) -> Vec<String> {
        let extension = if self.name == "restaurants" { "txt" } else { "csv" };
        let ran = self.folder.run(&format!("generate {} {}.rows.{extension} {flags}", self.place, self.name));
        assert!(!ran.out.is_empty(), "{}", ran.err);
        ran.out.lines().map(str::to_owned).collect()
    }

    /// Asserts that the corrections are listed as they were, and that the approved sentences say the rows that they said.
    fn assert_whole(&self) -> Vec<String> {
        let listed = self.folder.succeed(&format!("correct {} --list", self.place));
        assert_eq!(listed, text(self.folder, &format!("{}.corrections.txt", self.name)));
        let (earlier, present) =
            (text(self.folder, &format!("{}.approved.txt", self.name)), self.texts("--trust approved"));
        let mut earlier = Vec::from_iter(earlier.lines());
        if self.name == "matches" {
            [earlier[3], earlier[5]] = GOALLESS_DEFEATS;
        }
        assert_eq!(present.len(), earlier.len());
        for (present, earlier) in present.iter().zip(earlier) {
            // The approved sentences can share out a nested plan's facts in several ways.
            let parts = if self.name == "restaurants" { values } else { sentences };
            assert_eq!(parts(present), parts(earlier), "{}", self.name);
        }
        present
    }

    /// Asserts that what was rejected, reworded or banned is not said at any trust.
    fn assert_silenced(&self) {
        let silenced: &[&str] = match self.name {
            "earnings" => &["The company kept its guidance."],
            "moebel" => &["Eine Montage ist nicht nötig.", "Der Preis beträgt"],
            "bank" => &["Your statement will arrive by post."],
            "matches" => &["The attendance was", "The referee booked"],
            _ => &["offer exceptional value.", "he price at"],
        };
        let texts = self.texts("--n-best 20 --max-doubt 1");
        assert_eq!(Vec::from_iter(texts.iter().filter(|text| silenced.iter().any(|it| text.contains(it)))), [""; 0]);
    }
}

/// Release 2 ordered approved sentences by statistics that it did not store with them.
fn sentences(text: &str) -> BTreeSet<&str> {
    text.trim_end_matches('.').split(". ").collect()
}

/// The names, figures and ratings of a text about restaurants.
fn values(text: &str) -> BTreeSet<&str> {
    let ratings = ["poor", "average", "decent", "good", "very", "excellent", "outstanding", "best"];
    let is_value =
        |word: &&str| word.starts_with(|it: char| it.is_uppercase() || it.is_numeric()) || ratings.contains(word);
    text.split([' ', ',', '.']).filter(is_value).filter(|word| !["It", "The", "Since"].contains(word)).collect()
}

#[test]
fn a_file_says_its_approved_sentences_and_keeps_them_through_training() {
    let folder = copy();
    for name in NAMES {
        let model = Reviewed::file(&folder, name);
        folder.succeed(&format!("train --resume {} --epochs 0", model.place));
        let approved = model.assert_whole();
        model.assert_silenced();
        folder.succeed(&format!("train --resume {} --epochs 1", model.place));
        assert_eq!(model.texts("--trust approved"), approved);
    }
}

#[test]
fn every_kind_of_correction_gives_the_texts_that_it_gave() {
    let folder = copy();
    let mut earlier = text(&folder, "matches.texts.txt");
    // No example shows how a crowd of four figures is written.
    let present = Reviewed::file(&folder, "matches").texts("").join("\n").replace("1,204", "1204");
    assert_eq!(earlier.pop(), Some('\n'));
    for (was, is) in ["Redhill lost to Quarley 0-3.", "Sutton lost to Redhill 0-3."].into_iter().zip(GOALLESS_DEFEATS) {
        earlier = earlier.replace(was, is);
    }
    assert_eq!(present, earlier);
}

#[test]
fn a_data_directory_keeps_its_approved_texts_through_a_change_and_a_kill() {
    let folder = copy();
    let approved_texts = |server: &Server| {
        ["earnings", "matches"].map(|name| {
            Reviewed { folder: &folder, name, place: format!("{name} --server {}", server.address) }.assert_whole()
        })
    };
    let mut server = folder.serve("--data-dir data");
    let before = approved_texts(&server);
    // Its sums are in other units, so the forms that are learned after it are not those that were approved.
    let more = "company,business,quarter,revenue,revenue_change,eps,eps_expected,guidance,text\n\
        Oak,miller,1,2500000,1.5,0.58,,,Oak's first-quarter revenue rose 1.5% to $2500000. It earned 58 cents a share.\n";
    fs::write(folder.path("more.csv"), more).unwrap();
    folder.succeed(&format!("add earnings more.csv --server {}", server.address));
    server.process.signal(Signal::KILL);
    assert_eq!(approved_texts(&folder.serve("--data-dir data")), before);
}

/// Stores some of the models in the present format, in this folder, with their texts.
pub fn keep_with_texts(fixtures: &Path) {
    let folder = copy();
    for name in KEPT {
        let model = Reviewed::file(&folder, name);
        folder.succeed(&format!("train --resume {} --epochs 0", model.place));
        fs::copy(folder.path(&model.place), fixtures.join(&model.place)).unwrap();
        fs::write(fixtures.join(format!("{name}.texts.txt")), model.texts("").join("\n") + "\n").unwrap();
    }
}

#[test]
fn from_format_3_an_upgrade_changes_no_text() {
    let folder = copy();
    for fixtures in formats().skip(2).map(fixtures) {
        for name in KEPT {
            let place = fixtures.join(format!("{name}.model.gz"));
            fs::copy(place, folder.path(&format!("{name}.model.gz"))).unwrap();
            let earlier = fs::read_to_string(fixtures.join(format!("{name}.texts.txt"))).unwrap();
            assert_eq!(Reviewed::file(&folder, name).texts(""), Vec::from_iter(earlier.lines()));
        }
    }
}
