use sentplan_model::{Correction, CorrectionError};
use sentplan_rules::{Options, Trust};

use crate::support::{BOTH, SAIL, SHIPS, Trained, example, game, say, sheet, texts};

const AZURI: &str = "name=Azuri, food=good, service=poor, cuisine=French, dollars=14";
const ACME: &str = "company=Acme, business=utility, quarter=2, revenue=214102000, revenue_change=-8.5, eps=1.25, \
                    eps_expected=1.10, guidance=raised";
const SOFA: &str = "name=Lumo, typ=Sofa, material=Samt, farbe=grün, breite_cm=200, preis=899";

fn places() -> Trained {
    let levels = ["good", "poor", "excellent", "very good"];
    let examples = (0..48).map(|n| {
        let (name, food, service, dollars) = (SHIPS[n % 7], levels[n % 4], levels[n / 3 % 4], 10 + n);
        let (cuisine, article) = [("French", "a"), ("Indian", "an"), ("Thai", "a")][n % 5 % 3];
        example(
            &format!("name={name}, food={food}, service={service}, cuisine={cuisine}, dollars={dollars}"),
            &format!("{name} has {food} food and {service} service. It is {article} {cuisine} restaurant. It costs {dollars} dollars."),
        )
    });
    Trained::new("en", examples.collect())
}

/// Each text must be taken and then said, or refused, as it is marked with `+` or `-`.
fn check(trained: &mut Trained, plan: &str, texts: &[&str]) {
    let (before, mut faults) = (trained.model.clone(), Vec::new());
    for (mark, text) in texts.iter().map(|text| text.split_at(1)) {
        trained.model = before.clone();
        let outcome = trained.correct(say(plan, text)).map(|_| trained.texts(plan, Trust::Approved).swap_remove(0));
        let is_refused = |error: &CorrectionError| {
            matches!(
                error,
                CorrectionError::ValuesUnsaid(_) | CorrectionError::ValueAdded(_) | CorrectionError::Untrue(_)
            )
        };
        let is_right =
            if mark == "+" { outcome.as_deref() == Ok(text) } else { outcome.as_ref().is_err_and(is_refused) };
        faults.extend((!is_right).then(|| format!("{mark}{text}: {outcome:?}")));
    }
    trained.model = before;
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_text_is_refused_only_if_it_changes_swaps_drops_or_invents_a_value() {
    let texts = [
        "+Azuri serves good food, but the service is poor. It is a French pub. A meal is 14 dollars.",
        "+Azuri has poor service and good food. It is a French restaurant. It costs 14 dollars.",
        "+For just $14, the French kitchen at Azuri offers good food, with poor service.",
        "+Azuri's food is good and its service is poor. Expect French cooking for fourteen dollars.",
        "-Azuri has poor food and good service. It is a French restaurant. It costs 14 dollars.",
        "-The food at Azuri is poor. The service is good. It is a French restaurant. It costs 14 dollars.",
        "-Azuri has very good food and poor service. It is a French restaurant. It costs 14 dollars.",
        "-Azuri has good food and very poor service. It is a French restaurant. It costs 14 dollars.",
        "-Azuri has good food and poor service. It is a French restaurant. It costs 14 million dollars.",
        "-Azuri has good food and poor service. It is a French restaurant. It costs 14.50 dollars.",
        "-Azuri has good food and poor service. It is a French restaurant. It costs 14 dollars for two.",
        "-Azuri has good food and poor service. It is a French and Thai restaurant. It costs 14 dollars.",
        "-Azuri has good food and poor service. It is a French restaurant by Marcel. It costs 14 dollars.",
        "-Azura has good food and poor service. It is a French restaurant. It costs 14 dollars.",
        "-Azuri has good food. It is a French restaurant. It costs 14 dollars.",
    ];
    check(&mut places(), AZURI, &texts);
    let texts = [
        "+Heron saw off Bergen 4-1 before a cheerful crowd of 900.",
        "+Bergen lost to Heron 1-4. The crowd of 900 was cheerful.",
        "+The crowd of 900 was cheerful. Heron beat Bergen 4-1.",
        "-Bergen beat Heron 4-1. The crowd of 900 was cheerful.",
        "-Bergen beat Heron 1-4. The crowd of 900 was cheerful.",
        "-Heron beat Bergen 1-4. The crowd of 900 was cheerful.",
        "-Heron lost to Bergen 4-1. The crowd of 900 was cheerful.",
        "-Heron beat Bergen 4-1. The crowd of 900 was gloomy.",
    ];
    check(&mut Trained::matches(), &game([4, 1]), &texts);
}

#[test]
fn the_same_holds_on_the_sheets() {
    let texts = [
        "+Acme, a utility, saw second-quarter sales slide 8.5% to $214 million. Profit was $1.25 a share, ahead of the $1.10 forecast. It raised its guidance.",
        "+Second-quarter revenue at Acme fell 8.5% to $214 million. The utility earned $1.25 a share, beating the $1.10 analysts had expected, and raised its outlook.",
        "-Acme's second-quarter revenue rose 8.5% to $214 million. The utility earned $1.25 a share, beating the $1.10 analysts had expected. It raised its guidance.",
        "-Acme's second-quarter revenue fell 8.5% to $214 million. The utility earned $1.10 a share, beating the $1.25 analysts had expected. It raised its guidance.",
        "-Acme's second-quarter revenue fell 8.5% to $214 million. The utility earned $1.25 a share, missing the $1.10 analysts had expected. It raised its guidance.",
        "-Acme's second-quarter revenue fell 8.5% to $214 billion. The utility earned $1.25 a share, beating the $1.10 analysts had expected. It raised its guidance.",
        "-Acme's third-quarter revenue fell 8.5% to $214 million. The utility earned $1.25 a share, beating the $1.10 analysts had expected. It raised its guidance.",
        "-Acme's second-quarter revenue fell 8.5% to $214 million. The utility earned $1.25 a share, beating the $1.10 analysts had expected. It cut its guidance.",
    ];
    check(&mut Trained::earnings(), ACME, &texts);
    let texts = [
        "+Das grüne Sofa Lumo aus Samt misst 200 cm. Der Kaufpreis beträgt 899,00 €.",
        "+Neu im Sortiment: das Sofa Lumo, grün, aus Samt und 200 cm breit, für 899,00 €.",
        "-Das grüne Sofa Lumo aus Samt ist 899 cm breit. Es kostet 200,00 €.",
        "-Das blaue Sofa Lumo aus Samt ist 200 cm breit. Es kostet 899,00 €.",
        "-Das grüne Sofa Lumo aus Samt und Eiche ist 200 cm breit. Es kostet 899,00 €.",
    ];
    check(&mut Trained::moebel(), SOFA, &texts);
}

#[test]
fn every_text_of_the_sheets_is_taken_for_its_own_row() {
    for (name, trained) in [("earnings", Trained::earnings()), ("moebel", Trained::moebel())] {
        let (known, rows) = (trained.examples(), sheet(name, "test"));
        let mut faults = Vec::new();
        for row in &rows {
            match trained.model.correct(Correction::Say(Box::new(row.clone())), &Vec::from_iter(&known)) {
                Err(error) => faults.push(format!("{:?}: {error}", row.text)),
                // Wherever the wording carries over, it must be true.
                Ok((model, _)) => {
                    for (other, text) in rows.iter().zip(texts(&model, &rows, Trust::Approved)) {
                        let audit =
                            text.as_ref().map(|text| trained.model.audit(&other.plan, &other.context, text).unwrap());
                        faults
                            .extend(audit.filter(|it| *it != Default::default()).map(|it| format!("{text:?}: {it:?}")));
                    }
                }
            }
        }
        assert!(faults.is_empty(), "{faults:#?}");
    }
}

#[test]
fn a_retype_shows_its_wording_and_keeps_the_signs_and_comparisons_of_its_plan() {
    let mut trained = Trained::matches();
    let id =
        trained.correct(say(&game([1, 5]), "Heron went down 1-5 to Bergen before a cheerful crowd of 900")).unwrap();
    let (_, wording) = trained.model.wording_of(id).unwrap();
    assert_eq!(wording.say, "{team} went down {scored}-{conceded} to {opponent} before a cheerful crowd of {crowd}.");
    assert!(trained.model.corrections()[0].template.ends_with(wording.when.as_ref().unwrap()));
    assert_eq!(trained.text(&game([2, 3])), "Heron went down 2-3 to Bergen before a cheerful crowd of 900.");
    for plan in [game([4, 0]), game([2, 2]), game([2, 3]).replace("good", "bad")] {
        let texts = trained.texts(&plan, Trust::Spliced);
        assert!(!texts.is_empty() && texts.iter().all(|text| !text.contains("went down")), "{texts:?}");
    }
}

#[test]
fn articles_and_genders_fit_the_plans_that_a_retype_carries_over_to() {
    let mut trained = places();
    trained.correct(say(AZURI, "Azuri is a French pub with good food and poor service, at 14 dollars.")).unwrap();
    assert!(trained.text(&AZURI.replace("French", "Indian")).starts_with("Azuri is an Indian pub with good food"));

    let mut trained = Trained::moebel();
    trained.correct(say(SOFA, "Das grüne Sofa Lumo aus Samt misst 200 cm. Es gehört Ihnen für 899,00 €.")).unwrap();
    assert!(trained.text(&SOFA.replace("Sofa", "Bett")).starts_with("Das grüne Bett Lumo aus Samt misst"));
    assert!(!trained.text(&SOFA.replace("Sofa", "Tisch")).contains("Es gehört"));
}

#[test]
fn a_text_for_a_nested_plan_carries_over_to_its_shape_alone() {
    let mut trained = Trained::ships();
    let other_shape = trained.text(BOTH);
    trained.correct(say("sail(ship=Aurora, port=Oslo)", "Next stop for Aurora: Oslo!")).unwrap();
    for _ in 0..2 {
        assert_eq!(trained.text("sail(port=Bergen, ship=Heron)"), "Next stop for Heron: Bergen!");
        assert_eq!(
            trained.texts(SAIL, Trust::Spliced)[..2],
            ["Next stop for Heron: Bergen!", "Heron sails to Bergen."]
        );
        assert_eq!(trained.text(BOTH), other_shape);
        trained.train();
    }
    trained.correct(say(BOTH, "Heron runs 40 hours behind. It heads for Bergen.")).unwrap();
    assert_eq!(trained.text(&BOTH.replace("Heron", "Tern")), "Tern runs 40 hours behind. It heads for Bergen.");
    assert!(trained.text("sail(ship=Tern, port=Cork), delay(ship=Skua, hours=3)").contains("Skua"));
    trained.correct(say("moor(ship=Heron, berth=12)", "Heron lies at berth 12.")).unwrap();
    assert_eq!(trained.text("moor(ship=Tern, berth=7)"), "Tern lies at berth 7.");
}

#[test]
fn each_plan_keeps_its_own_text_and_the_latest_for_a_plan_wins() {
    let mut trained = Trained::ships();
    let first = say(SAIL, "Heron heads for Bergen.");
    let id = trained.correct(first.clone()).unwrap();
    trained.correct(say("sail(ship=Tern, port=Cork)", "Tern makes for Cork.")).unwrap();
    assert_eq!(
        [SAIL, "sail(ship=Skua, port=Vigo)"].map(|it| trained.text(it)),
        ["Heron heads for Bergen.", "Skua makes for Vigo."]
    );
    assert_eq!(trained.correct(first.clone()), Ok(id));
    trained.correct(say(SAIL, "Heron steers for Bergen.")).unwrap();
    assert_eq!(trained.text(SAIL), "Heron steers for Bergen.");
    assert_ne!(trained.correct(first), Ok(id));
    assert_eq!(trained.text(SAIL), "Heron heads for Bergen.");
}

#[test]
fn a_text_holds_only_in_its_context() {
    for (mut trained, plan, text) in [
        (Trained::ships(), SAIL.to_owned(), "Off goes Heron to Bergen!"),
        (Trained::matches(), game([2, 1]), "Hooray, Heron beat Bergen 2-1! The crowd of 900 was cheerful."),
    ] {
        let (usual, mut childlike) = (trained.text(&plan), example(&plan, text));
        childlike.context.insert("user".into(), "child".into());
        trained.correct(Correction::Say(Box::new(childlike.clone()))).unwrap();
        let outputs = trained.model.generate(&childlike.plan, &childlike.context, &Options::default()).unwrap();
        assert_eq!((&outputs[0].text, trained.text(&plan)), (&childlike.text, usual));
    }
}

#[test]
fn a_text_for_one_plan_changes_no_other() {
    let (mut trained, text) = (Trained::matches(), "Heron saw off Bergen 3-1. The crowd of 900 was cheerful.");
    let before = trained.texts(&game([4, 1]), Trust::Spliced);
    let id = trained.correct(Correction::SayOnly(example(&game([3, 1]), text).into())).unwrap();
    assert_eq!((trained.text(&game([3, 1])), trained.texts(&game([4, 1]), Trust::Spliced)), (text.to_owned(), before));
    trained.undo(id);
    assert_eq!(trained.model.user().text, "");
}
