//! How trust, doubt, bans and the other options choose among a plan's texts.

use sentplan_rules::{GenerateError, Options, Probability, Trust};

use crate::{EARNINGS, Rules, n_best};

const LEARNED: &str = r#"
    columns = { team = {}, goals = { kind = "number" } }
    [rules]
    Text = [{ say = "{Result} {Praise}", doubt = 0, examples = [9] }]
    Result = [
      { say = "{team} {Verb} {Goals}.", doubt = 0, examples = [1, 2, 3] },
      { say = "{team}: {goals}.", weight = 0.001, when = "goals > 5" },
    ]
    Verb = [
      { say = "did", weight = 4, doubt = 0.4, back_off = "category", when = "goals == 0" },
      { say = "netted", weight = 2, doubt = 0.3, reason = "one example has it", examples = [1] },
      { say = "scored", doubt = 0.1, examples = [2, 3] },
    ]
    Goals = [{ say = "{goals} times", doubt = 0.2, examples = [2] }]
    Praise = [{ say = "Well done.", doubt = 0, examples = [7], when = "goals == 3" }, { say = "", doubt = 0, examples = [8] }]"#;

fn outcome(rules: &Rules, plan: &str, options: Options) -> (String, Trust, f64) {
    let output = rules.best(plan, &options);
    (output.text.unwrap_or_default(), output.trust, output.doubt)
}

fn trusting(trust: Trust) -> Options {
    Options { trust, ..Options::default() }
}

fn doubting(most: f64) -> Options {
    Options { max_doubt: Probability::new(most), ..Options::default() }
}

#[test]
fn trust_restricts_the_search_sentence_by_sentence() {
    let rules = Rules::new(LEARNED);
    let check = |plan, options, (text, trust, doubt): (&str, _, _)| {
        assert_eq!(outcome(&rules, plan, options), (text.to_owned(), trust, doubt));
    };
    check("team=Ely, goals=0", doubting(1.0), ("Ely did 0 times.", Trust::Spliced, 0.52));
    check(
        "team=Ely, goals=0",
        Options { trust: Trust::Recombined, ..doubting(1.0) },
        ("Ely netted 0 times.", Trust::Recombined, 0.44),
    );
    check("team=Ely, goals=3", trusting(Trust::Attested), ("Ely scored 3 times. Well done.", Trust::Attested, 0.28));
    check("team=Ely, goals=6", doubting(0.2), ("Ely: 6.", Trust::Approved, 0.0));
    rules.check_with(
        "team=Ely, goals=2",
        &trusting(Trust::Approved),
        "its best text is recombined, and not approved: one example has it",
    );
}

#[test]
fn the_heaviest_text_within_the_doubt_is_taken() {
    let rules = Rules::new(LEARNED);
    rules.check("team=Ely, goals=0", "Ely netted 0 times.");
    rules.check_with("team=Ely, goals=0", &Options { guess: true, ..Options::default() }, "Ely did 0 times.");
    rules.check_with("team=Ely, goals=0", &doubting(0.28), "Ely scored 0 times.");
    let error = rules.generate("team=Ely, goals=0", &doubting(0.25)).unwrap_err();
    assert!(
        matches!(&error, GenerateError::Withheld(why) if why.starts_with("its best text has a doubt of 0.28, which is above 0.25: ")),
        "{error}"
    );
}

#[test]
fn a_text_within_the_doubt_is_found_behind_thousands_of_heavier_ones() {
    let rules = Rules::new(&format!(
        r#"columns = {{ x = {{}} }}
        [rules]
        Text = ["{}{{x}}"]
        Bit = [{{ say = "1", doubt = 0.1 }}, {{ say = "0", weight = 0.5, doubt = 0 }}]"#,
        "{Bit}".repeat(16)
    ));
    assert!(rules.best("x=a", &doubting(0.1)).doubt <= 0.1);
}

const REPORT: &str = "company=Acme, business=bank, quarter=3, revenue=2000000, revenue_change=5, eps=1";

#[test]
fn a_ban_holds_for_the_text_as_it_is_written() {
    let banning = |phrases: &str| Rules::new(&format!("{EARNINGS}\n[bans]\nphrases = [{phrases}]"));
    let report =
        |subject| format!("Acme's third-quarter revenue rose 5.0% to $2 million. {subject} earned $1.00 a share.");
    banning("'rose 6', 'ban', 'acme revenue'").check(REPORT, &report("The bank"));
    let other = "Acme, a bank, said third-quarter revenue rose 5.0% to $2 million. The company earned $1.00 a share.";
    for phrase in ["'THE bank'", "'bank earned'", "\"Acme's third\"", "'million. The bank'"] {
        banning(phrase).check_with(REPORT, &Options::default(), other);
    }
    let refusal = r#"every text of this plan has a banned phrase, such as "third-quarter""#;
    banning("'third-quarter'").check_with(REPORT, &Options::default(), refusal);
    // A name is the user's own, whatever words it has.
    banning("'acme'").check(REPORT, &report("The bank"));
}

#[test]
fn a_seed_draws_each_site_by_weight() {
    let rules = Rules::new(
        r#"columns = { x = { omit = true } }
        rules = { Text = ["{Bit}{Bit}"], Bit = [{ say = "a", weight = 3 }, "b"] }"#,
    );
    let draw =
        |seed, row| rules.texts(&format!("x={row}"), &Options { sample: Some(seed), ..Options::default() }).remove(0);
    for draws in [(0..1600).map(|seed| draw(seed, 0)).collect::<Vec<_>>(), (0..1600).map(|row| draw(0, row)).collect()]
    {
        for (text, expected) in [("aa", 900), ("ab", 300), ("ba", 300), ("bb", 100)] {
            let count = draws.iter().filter(|drawn| *drawn == text).count();
            assert!(count.abs_diff(expected) < 60, "{text}: {count}");
        }
    }
    assert_eq!(draw(5, 5), draw(5, 5));
    assert_eq!(rules.texts("x=1", &Options { sample: Some(1), ..n_best(9) }).len(), 4);
}

#[test]
fn verbatim_copies_a_value_wherever_a_wording_can() {
    let rules = Rules::new(
        r#"
        columns = { city = {}, open = { kind = "flag" } }
        [rules]
        Text = ["{City} is {Open}."]
        City = [{ say = "The Big Apple", when = "city == 'NYC'", says = ["city"] }, "{city}"]
        Open = [{ say = "open", when = "open == 'yes'", says = ["open"] }]"#,
    );
    rules.check("city=NYC, open=yes", "The Big Apple is open.");
    rules.check_with("city=NYC, open=yes", &Options { verbatim: true, ..Options::default() }, "NYC is open.");
}

#[test]
fn a_strict_request_leaves_out_only_silent_values() {
    let source = r#"
        columns = { x = {}, id = { omit = true }, rain = { kind = "number", omit = "rain < 15" } }
        rules = { Text = ["{x}.", { say = "{x}, {rain}%.", when = "rain > 5", weight = 0.1 }] }"#;
    let (rules, strict) = (Rules::new(source), Options { strict: true, ..Options::default() });
    assert_eq!(rules.best("x=a, id=7, rain=10", &Options::default()).omitted, [3]);
    rules.check_with("x=a, id=7, rain=10", &strict, "a, 10%.");
    let refusal = |label: &str, value: &str| Err(GenerateError::NotStrict { label: label.into(), value: value.into() });
    assert_eq!(rules.generate("x=a, rain=1", &strict), refusal("rain", "1"));
    assert_eq!(Rules(rules.0.with_silent(["rain"])).generate("x=a, id=7, rain=1", &strict), refusal("id", "7"));
}
