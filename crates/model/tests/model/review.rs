use sentplan_model::{Judgement, Verdict};
use sentplan_rules::{Options, Trust};

use crate::support::{BOTH, Trained, example, game, plans, sheet, texts};

fn edited(judgement: Judgement, pattern: Option<&str>, when: Option<&str>) -> Judgement {
    Judgement { pattern: pattern.map(Into::into), when: when.map(Into::into), ..judgement }
}

#[test]
fn sentences_come_with_counts_examples_and_conditions() {
    let lines = Trained::matches().review().lines;
    assert!(lines.is_sorted_by(|a, b| a.seen >= b.seen));
    assert_eq!((lines.len(), lines.iter().map(|line| line.seen).sum::<usize>()), (5, 2 * 42), "{lines:#?}");
    let sentence = |pattern| &lines.iter().find(|line| line.sentence.pattern == pattern).unwrap().sentence;
    let lost = sentence("{team} lost to {opponent} {scored}-{conceded}.");
    assert!(["scored < conceded", "conceded > scored"].contains(&&*lost.when), "{lost:?}");
    assert!(
        lost.example.contains(" lost to ") && lost.example.ends_with('.') && !lost.example.contains("crowd"),
        "{lost:?}"
    );
    assert_eq!(sentence("The crowd of {crowd} was gloomy.").when.replace('\'', "\""), "mood == \"bad\"");
}

#[test]
fn a_sheet_has_few_lines_and_a_strong_word_has_a_threshold() {
    let earnings = Trained::earnings().review();
    for review in [&earnings, &Trained::moebel().review()] {
        assert!(review.lines.len() <= 40, "{:#?}", review.lines);
        assert_eq!((review.uncovered.len(), review.unapproved.len()), (0, 60));
    }
    for line in earnings.lines.iter().filter(|line| line.sentence.pattern.contains("plunged")) {
        assert!(line.sentence.when.contains(|it: char| ('1'..='9').contains(&it)), "{line:?}");
    }
}

#[test]
fn only_what_is_approved_is_said_as_approved() {
    let mut trained = Trained::matches();
    let rows = [[3, 1], [2, 0], [5, 3], [0, 2], [1, 3]].map(|score| example(&game(score), ""));
    assert!(trained.texts(&game([3, 1]), Trust::Approved).is_empty());
    let review = trained.model.review(&plans(&rows)).unwrap();
    assert_eq!(Vec::from_iter(review.lines.iter().map(|line| line.seen)), [5, 3, 2]);
    trained.approve(&rows);
    assert_eq!(
        trained.texts(&game([1, 2]), Trust::Approved),
        ["Heron lost to Bergen 1-2. The crowd of 900 was cheerful."]
    );

    let others = [game([2, 2]), game([1, 0]), "weather=fine".into(), game([3, 1]).replace("good", "bad")]
        .map(|it| example(&it, ""));
    let review = trained.model.review(&plans(&others)).unwrap();
    assert_eq!((review.unapproved, review.uncovered), (vec![0, 2, 3], vec![2]));
    let mixed = trained.model.generate(&others[0].plan, &others[0].context, &Options::default()).unwrap();
    assert!(mixed[0].trust < Trust::Approved);
}

#[test]
fn nested_plans_are_approved_with_their_pronouns() {
    let mut trained = Trained::ships();
    trained.approve(&[example(BOTH, "")]);
    for _ in 0..2 {
        assert_eq!(trained.texts(BOTH, Trust::Approved)[0], "Heron sails to Bergen. It is 40 hours late.");
        let other = trained.texts("sail(ship=Tern, port=Cork), delay(ship=Skua, hours=3)", Trust::Approved);
        assert!(other.iter().all(|text| text.contains("Skua")), "{other:?}");
        trained.add(
            (0..60)
                .map(|n| example(&format!("sail(ship=S{n}, port=P{n})"), &format!("S{n} steams to P{n}.")))
                .collect(),
        );
        trained.train();
    }
}

#[test]
fn each_rewording_that_is_approved_by_itself_reaches_the_texts_of_its_sentence() {
    for (name, trained) in [("earnings", Trained::earnings()), ("moebel", Trained::moebel())] {
        let rows = sheet(name, "test");
        for line in trained.model.review(&plans(&rows)).unwrap().lines {
            let pattern = format!("{}, zzz.", line.sentence.pattern.trim_end_matches(['.', '!']));
            let judgement = edited(Judgement::new(&line.sentence.id, Verdict::Approve), Some(&pattern), None);
            let said = texts(&trained.model.judge(&[judgement]).unwrap(), &rows, Trust::Spliced);
            let count = said.iter().flatten().filter(|text| text.contains(", zzz.")).count();
            assert!(count >= line.seen, "{count} texts have {line:?}");
        }
    }
}

#[test]
fn a_reworded_sentence_takes_the_place_of_the_model_s_own_under_the_reviewer_s_condition() {
    let mut trained = Trained::matches();
    let (pattern, when) =
        ("{opponent} fell to {team} by {scored - conceded}, {conceded}-{scored}", "scored - conceded >= 3");
    let judgement = edited(trained.verdict(" beat ", Verdict::Approve), Some(pattern), Some(when));
    trained.judge(std::slice::from_ref(&judgement));
    assert_eq!(trained.text(&game([4, 0])), "Bergen fell to Heron by 4, 0-4. The crowd of 900 was cheerful.");
    assert!(trained.texts(&game([2, 0]), Trust::Spliced).is_empty());

    let before = trained.model.user().clone();
    trained.judge(std::slice::from_ref(&judgement));
    assert_eq!(*trained.model.user(), before);
    trained.judge(&[edited(judgement, None, Some("scored > conceded"))]);
    assert!(trained.text(&game([2, 0])).starts_with("Bergen fell to Heron by 2, 0-2."));
    assert_eq!(trained.model.corrections().len(), 1);
}

#[test]
fn a_rewording_may_repeat_what_another_sentence_says() {
    let mut trained = Trained::matches();
    let pattern = "The crowd of {crowd} cheered {team} on.";
    trained.judge(&[edited(trained.verdict("cheerful", Verdict::Approve), Some(pattern), None)]);
    assert_eq!(trained.text(&game([2, 1])), "Heron beat Bergen 2-1. The crowd of 900 cheered Heron on.");
}

#[test]
fn words_that_say_a_value_are_never_said_for_another() {
    let mut trained = Trained::matches();
    trained.judge(&[edited(trained.verdict("gloomy", Verdict::Approve), None, Some("crowd > 0"))]);
    assert!(trained.texts(&game([1, 0]), Trust::Spliced).iter().all(|text| text.ends_with("cheerful.")));
}

#[test]
fn a_reviewer_adds_a_wording_with_short_slot_names() {
    let mut trained = Trained::earnings();
    let pattern = "{company}'s {quarter.ordinal}-quarter sales caved in by {revenue_change.magnitude}% to ${revenue}.";
    trained.judge(&[edited(Judgement::new("", Verdict::Approve), Some(pattern), Some("revenue_change <= -50"))]);
    let row = |change| format!("company=Acme Foods, quarter=3, revenue=214102000, revenue_change={change}, eps=1.5");
    let text = trained.text(&row("-61.5"));
    assert!(text.starts_with("Acme Foods' third-quarter sales caved in by 61.5% to $214 million. "), "{text}");
    assert!(!trained.text(&row("-20.5")).contains("caved"));
    assert!(
        trained
            .review()
            .lines
            .iter()
            .any(|line| line.sentence.pattern == pattern && line.verdict == Some(Verdict::Approve))
    );
}

#[test]
fn a_rejected_sentence_has_no_twin_even_after_training() {
    for (name, mut trained) in [("earnings", Trained::earnings()), ("moebel", Trained::moebel())] {
        let rows = sheet(name, "train");
        // Twins differ in a possessive, or in a word that agrees with a gender.
        let outline = |example: &str| {
            let is_fixed = |word: &&str| word.len() > 3 && word.chars().all(char::is_lowercase);
            Vec::from_iter(example.split([' ', '.', ',']).filter(is_fixed).map(str::to_owned))
        };
        let lines = trained.review().lines;
        let rejected = lines
            .iter()
            .find(|it| ["possessive", "kostet"].iter().any(|word| it.sentence.pattern.contains(word)))
            .unwrap();
        trained.judge(&[Judgement::new(&rejected.sentence.id, Verdict::Reject)]);
        for _ in 0..2 {
            let lines = trained.model.review(&plans(&rows)).unwrap().lines;
            let slots = |pattern: &str| pattern.matches('{').count();
            let is_twin = |pattern: &str| {
                outline(pattern) == outline(&rejected.sentence.pattern)
                    && slots(pattern) == slots(&rejected.sentence.pattern)
            };
            assert!(!lines.iter().any(|line| is_twin(&line.sentence.pattern)), "{rejected:#?} {lines:#?}");
            trained.add(sheet(name, "test"));
            trained.train();
        }
    }
}

#[test]
fn a_rejected_sentence_is_said_by_no_rules_until_it_is_approved() {
    let mut trained = Trained::ships();
    let rejection = trained.verdict("sails to", Verdict::Reject);
    trained.judge(std::slice::from_ref(&rejection));
    trained.train();
    let texts = trained.texts(BOTH, Trust::Spliced);
    assert!(!texts.is_empty() && texts.iter().all(|text| !text.contains("sails to")), "{texts:?}");
    trained.judge(&[Judgement { verdict: Verdict::Approve, ..rejection }]);
    assert!(trained.text(BOTH).starts_with("Heron sails to Bergen."));
    assert_eq!(trained.model.corrections().len(), 1);
}

#[test]
fn undoing_every_verdict_leaves_no_file() {
    let mut trained = Trained::moebel();
    trained.approve(&sheet("moebel", "test"));
    let ids = Vec::from_iter(trained.model.corrections().iter().map(|held| held.id));
    let approved = |trained: &Trained| {
        texts(&trained.model, &sheet("moebel", "test"), Trust::Approved).into_iter().flatten().count()
    };
    let all = approved(&trained);
    trained.undo(ids[ids.len() - 1]);
    assert!((all - 5..=all).contains(&approved(&trained)));
    trained.model = trained.model.undo(&ids).unwrap().0;
    assert_eq!((approved(&trained), &*trained.model.user().text), (0, ""));
}

#[test]
fn each_bad_line_is_named() {
    let trained = Trained::matches();
    let (good, other) = (trained.verdict(" beat ", Verdict::Approve), trained.verdict("lost to", Verdict::Reject));
    let check = |pattern: Option<&str>, when: Option<&str>, cause: &str| {
        let refusals =
            trained.model.judge(&[other.clone(), edited(good.clone(), pattern, when)]).err().unwrap_or_default();
        assert!(matches!(&refusals[..], [(1, error)] if error.to_string().contains(cause)), "{cause}: {refusals:?}");
    };
    check(Some("{team} beat {opponent}."), None, "drops {conceded}");
    check(Some("{team} beat {opponent} {scored}-{conceded} before {crwod}."), None, "\"crowd\"");
    check(Some("{team} beat {opponent} {scored}-{conceded} in 90 minutes."), None, "adds \"90\"");
    check(Some("{team} beat {opponent} {scored}-{conceded} at Wembley."), None, "adds \"Wembley\"");
    check(Some("{team} beat {opponent} {scored}-{conceded} {Where}."), None, "no rule {Where}");
    check(Some("{team beat {opponent} {scored}-{conceded}."), None, "cannot be read");
    check(Some(" "), None, "no words");
    check(None, Some("scored >"), "cannot be read");
    check(None, Some("scord > 3"), "\"scored\"");
    for lines in [[good.clone(), good.clone()], [good.clone(), Judgement::new("o12-34", Verdict::Reject)]] {
        assert_eq!(trained.model.judge(&lines).err().unwrap()[0].0, 1);
    }
}
