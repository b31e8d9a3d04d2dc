//! Writing rule files, and adding to those that a person has edited.

use sentplan_rules::RuleFile;

pub(crate) const FILE: &str = r#"language = "en-GB"

[columns]
party = { kind = "text", values = ["LAB", "CON"] }
swing = { kind = "number", form = "abs|fixed", omit = "swing == 0", blank = ["-"], decimal = ",", sign = "%" }
"größe" = { value = "swing * 2", omit = true }
day = { kind = "date", omit = true, order = "day_first" }

[entities]
CON = { text = "the Conservatives", class = ["party", "group"] }

[rules]
Text = ["""
**{party|cap}**

{Won} {Swing}"""]
Won = [
  { say = "It won.", when = "party == 'LAB'", weight = 0.6, doubt = 0.02, reason = "few examples", examples = [1, 7] },
  { say = 'They said "we won".', says = ["day"], weight = 1e-100, doubt = 0, back_off = "guess", examples = "1-5 8" },
]
Swing = [{ say = "\n- {swing|a}% swing", when = "swing != 0" }, ""]

[bans]
phrases = ["plunged"]
sentences = ["It lost."]

[prefer]
wordings = ["It won."]

[attachments]
"It won" = "nsubj"
"#;

#[test]
fn a_file_is_written_as_a_person_would_lay_it_out() {
    assert_eq!(RuleFile::parse(FILE).unwrap().to_toml(), FILE);
}

#[test]
fn a_file_means_the_same_when_it_is_saved_on_windows() {
    let (file, saved) = (RuleFile::parse(FILE).unwrap(), format!("\u{feff}{}", FILE.replace('\n', "\r\n")));
    assert_eq!(RuleFile::parse(&saved).unwrap(), file);
    assert_eq!(RuleFile::parse(&file.add_to(&saved).unwrap()).unwrap(), file);
}

#[test]
fn each_wording_has_its_line() {
    assert_eq!(RuleFile::lines(FILE)["Won"], [18, 19]);
}

#[test]
fn a_slot_can_be_given_its_column_s_form() {
    let file = RuleFile::parse(FILE).unwrap();
    assert_eq!(
        ["swing|a", "swing|words", "party"].map(|slot| file.slot_with_form(slot)),
        ["swing|abs|fixed|a", "swing|words", "party"]
    );
}

#[test]
fn adding_to_nothing_writes_the_file_and_adding_to_itself_changes_nothing() {
    let file = RuleFile::parse(FILE).unwrap();
    assert_eq!(RuleFile::parse(&file.add_to("").unwrap()).unwrap(), file);
    assert_eq!(file.add_to(FILE).unwrap(), FILE);
}

#[test]
fn adding_keeps_edits_and_comments() {
    let learned = r#"
        [columns]
        x = { kind = "number" }
        y = { kind = "text" }
        [entities]
        Uhr = { gender = "n", plural = "Uhren" }
        [rules]
        Text = ["{Moved}", "{New}"]
        Moved = [{ say = "rose", when = "x > 0" }, { say = "fell", examples = [2, 3] }, "held"]
        New = ["{y}"]"#;
    let edited = r#"# Ours.
[columns]
x = { kind = "number", form = "fixed(1)" }  # One decimal.

[entities]
Uhr = { gender = "f" }

[rules]
Text = "{Moved}" # Short.
# Agreed with the editor.
Moved = [
  { say = "rose", when = "x > 1" }, # Not for less.
  { say = "dropped", examples = [2] } # Softer.
]
"#;
    let expected = r#"# Ours.
[columns]
x = { kind = "number", form = "fixed(1)" }  # One decimal.
y = { kind = "text" }

[entities]
Uhr = { gender = "f", plural = "Uhren" }

[rules]
Text = [
  "{Moved}",
  "{New}",
] # Short.
# Agreed with the editor.
Moved = [
  { say = "rose", when = "x > 1" }, # Not for less.
  { say = "dropped", examples = [2] }, # Softer.
  "held",
]
New = ["{y}"]
"#;
    assert_eq!(RuleFile::parse(learned).unwrap().add_to(edited).unwrap(), expected);
}

#[test]
fn adding_follows_the_file_s_own_layout() {
    let learned = RuleFile::parse("[rules]\nText = ['a', 'b']\n[bans]\nphrases = ['d']").unwrap();
    let merged = RuleFile::parse(&learned.add_to("bans = ['c']\n[[rules.Text]]\nsay = 'a'\n").unwrap()).unwrap();
    assert_eq!((merged.rules, merged.bans), (learned.rules, vec!["c".into(), "d".into()]));
}

#[test]
fn a_faulty_file_is_not_added_to() {
    let faults = RuleFile::parse(FILE).unwrap().add_to("[rules]\nText = ['{nothing}']").unwrap_err();
    assert_eq!(faults.0[0].line, Some(2));
}
