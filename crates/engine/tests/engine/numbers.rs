//! Signs, comparisons, plurals and inflected forms.

use sentplan_rules::{GenerateError, Options};

use crate::support::*;

#[test]
fn a_rise_is_never_said_of_a_fall() {
    let rise = "sales(from=10, to=12) => Sales rose from 10 to 12.";
    let error = best(&grammar([rise]), "sales(from=12, to=10)", &Options::default()).unwrap_err();
    assert!(matches!(error, GenerateError::NoDerivation { .. }));

    let grammar = grammar([
        rise,
        "sales(from=9, to=4) => Sales fell from 9 to 4.",
        "sales(from=7, to=7) => Sales were flat at 7.",
    ]);
    check(&grammar, "sales(from=12, to=10) => Sales fell from 12 to 10.");
    check(&grammar, "sales(from=4, to=9) => Sales rose from 4 to 9.");
    check(&grammar, "sales(from=30, to=30) => Sales were flat at 30.");
}

#[test]
fn a_slot_can_drop_the_sign_that_its_words_say() {
    let grammar =
        grammar(["move(pct=-3.2) => It fell 3.2%.", "move(pct=4) => It rose 4%.", "move(pct=1.5) => It rose 1.5%."]);
    check(&grammar, "move(pct=-4) => It fell 4%.");
    check(&grammar, "move(pct=3.2) => It rose 3.2%.");
}

#[test]
fn conditions_see_the_value_behind_its_display() {
    let grammar = grammar([
        r#"cash(from=900{text="$900"}, to=1200{text="$1.2k"}) => Cash grew from $900 to $1.2k."#,
        r#"cash(from=800{text="$800"}, to=500{text="$500"}) => Cash shrank from $800 to $500."#,
    ]);
    check(&grammar, r#"cash(from=2000{text="$2k"}, to=70{text="$70"}) => Cash shrank from $2k to $70."#);
}

#[test]
fn czech_counts_and_places_take_their_forms() {
    let found =
        |town: &str, locative: &str, count: u32| format!("found(town={town}{{locative={locative}}}, count={count})");
    let lines = [
        found("Praha", "Praze", 1) + " => V Praze je 1 restaurace.",
        found("Brno", "Brně", 2) + " => V Brně jsou 2 restaurace.",
        found("Plzeň", "Plzni", 4) + " => V Plzni jsou 4 restaurace.",
        found("Liberec", "Liberci", 5) + " => V Liberci je 5 restaurací.",
        found("Opava", "Opavě", 12) + " => V Opavě je 12 restaurací.",
    ];

    let grammar = learner(lines.iter().map(|line| example(line)).collect(), in_language("cs")).grammar();
    check(&grammar, &(found("Olomouc", "Olomouci", 1) + " => V Olomouci je 1 restaurace."));
    check(&grammar, &(found("Olomouc", "Olomouci", 3) + " => V Olomouci jsou 3 restaurace."));
    check(&grammar, &(found("Olomouc", "Olomouci", 7) + " => V Olomouci je 7 restaurací."));

    let refusal = best(&grammar, "found(town=Zlín, count=7)", &Options::default()).unwrap_err().to_string();
    assert!(refusal.contains("locative"), "{refusal}");
}

#[test]
fn a_verb_agrees_with_a_gender() {
    let grammar = grammar(["won(who=Jana{gender=f}) => Jana vyhrála.", "won(who=Petr{gender=m}) => Petr vyhrál."]);
    check(&grammar, "won(who=Eva{gender=f}) => Eva vyhrála.");
    check(&grammar, "won(who=Ota{gender=m}) => Ota vyhrál.");
}

#[test]
fn a_row_with_many_numbers_compares_those_of_each_sentence() {
    let rise = "from=10, to=12, shares=4 => Sales rose from 10 to 12. Shares rose 4%.";
    let fall = "from=9, to=5, shares=3 => Sales fell from 9 to 5. Shares rose 3%.";
    assert!(best(&grammar([rise]), "from=12, to=10, shares=4", &Options::default()).is_err());

    let grammar = grammar([rise, fall]);
    check(&grammar, "from=12, to=10, shares=20 => Sales fell from 12 to 10. Shares rose 20%.");
    check(&grammar, r#"from=900, to="1,200", shares=2 => Sales rose from 900 to 1,200. Shares rose 2%."#);
    assert!(best(&grammar, "from=1.2M, to=900K, shares=2", &Options::default()).is_err());
}

#[test]
fn zero_has_words_of_its_own_however_it_is_spelled() {
    let grammar = grammar([
        "firm=Ash, shares=4 => Ash reported. Its shares rose 4%.",
        "firm=Elm, shares=-2 => Elm reported. Its shares fell 2%.",
        "firm=Oak, shares=0 => Oak reported. Its shares were unchanged.",
    ]);
    check(&grammar, "firm=Yew, shares=0.00 => Yew reported. Its shares were unchanged.");
    check(&grammar, "firm=Yew, shares=7 => Yew reported. Its shares rose 7%.");
}

#[test]
fn whole_prices_teach_no_single_decimal() {
    let english = grammar([
        "car=Ash, miles=17350, price=6950 => The Ash has done 17,350 miles and costs £6,950.",
        "car=Elm, miles=820, price=12400 => The Elm has done 820 miles and costs £12,400.",
    ]);
    check(&english, "car=Oak, miles=910.5, price=7250.5 => The Oak has done 910.5 miles and costs £7,250.50.");
    check(&english, "car=Oak, miles=910, price=7250.00 => The Oak has done 910 miles and costs £7,250.");

    let lines =
        ["ware=Tisch, preis=1200 => Der Tisch kostet 1200 €.", "ware=Stuhl, preis=85 => Der Stuhl kostet 85 €."];
    let german = learner(lines.map(example).into(), in_language("de")).grammar();
    check(&german, "ware=Schrank, preis=1499.9 => Der Schrank kostet 1499,90 €.");

    let tenths =
        grammar(["firm=Ash, sales=4.5 => Ash sold $4.5 million.", "firm=Elm, sales=7 => Elm sold $7 million."]);
    check(&tenths, "firm=Oak, sales=8.2 => Oak sold $8.2 million.");
}

#[test]
fn a_declared_form_is_kept_beside_a_currency_sign() {
    let mut settings = from_text();
    settings.rules = Some(r#"columns.sales = { kind = "number", form = "fixed" }"#.into());
    let lines = ["firm=Ash, sales=4 => Ash sold $4 million.", "firm=Elm, sales=7 => Elm sold $7 million."];
    let grammar = learner(lines.map(example).into(), settings).grammar();
    check(&grammar, "firm=Oak, sales=8.2 => Oak sold $8.2 million.");
}

#[test]
fn three_decimals_among_whole_numbers_could_be_thousands() {
    for (language, doubtful) in [("en", "17.350"), ("de", "\"17,350\"")] {
        let lines = ["car=Ash, km=17350 => Ash: 17350 km.", "car=Elm, km=820 => Elm: 820 km."];
        let whole = learner(lines.map(example).into(), in_language(language)).grammar();
        let refusal = best(&whole, &format!("car=Oak, km={doubtful}"), &Options::default()).unwrap_err().to_string();
        assert!(refusal.contains("thousands or decimals"), "{refusal}");
    }
    let whole = grammar(["car=Ash, km=17350 => Ash: 17350 km.", "car=Elm, km=820 => Elm: 820 km."]);
    check(&whole, r#"car=Oak, km="17,350" => Oak: 17350 km."#);
    check(&whole, "car=Oak, km=17.35 => Oak: 17.35 km.");

    let mixed = grammar(["car=Ash, km=17.5 => Ash: 17.5 km.", "car=Elm, km=820 => Elm: 820 km."]);
    check(&mixed, "car=Oak, km=17.351 => Oak: 17.351 km.");
}
