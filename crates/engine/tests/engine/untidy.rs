//! Examples by many writers, each with habits and slips of their own.

use std::sync::LazyLock;

use sentplan_engine::{ExampleId, Need, Settings};
use sentplan_rules::{Grammar, Options, Probability};

use crate::support::{best, check, example, grammar, learner, options, plan, say};

pub const CLUBS: [&str; 8] = ["Apex", "Kinetik", "Quarry", "Riverbank", "Tempo", "Zenith", "Falcon", "Meridian"];
pub const PEOPLE: [&str; 7] = ["Ann Lee", "Bea Cole", "Cal Roy", "Dov Katz", "Eve Moss", "Flo Hart", "Gus Bell"];
const TOWNS: [&str; 5] = ["Govan", "Leith", "Digbeth", "Anfield", "Soho"];

static FACTS: LazyLock<Grammar> = LazyLock::new(|| grammar(facts()));
static TRIPS: LazyLock<Grammar> = LazyLock::new(|| grammar(trips()));

/// Texts with words that no other has, which make a corpus untidy.
pub fn oddities(count: usize) -> impl Iterator<Item = String> {
    (0..count).map(|at| {
        let [first, second] = [at / 26, at % 26].map(|it| char::from(b'a' + it as u8));
        format!("remark() => Just z{first}{second} now.")
    })
}

/// Facts about clubs, one or two to a text.
pub fn facts() -> Vec<String> {
    let mut lines = Vec::new();
    for at in 0..16 {
        let (club, town, person, count) = (CLUBS[at % 8], TOWNS[at % 5], PEOPLE[at % 7], 100 + 7 * at);
        let (place, size) = (format!("town(of={club}, is={town})"), format!("size(of={club}, is={count})"));
        let role = ["manager", "owner", "founder", "treasurer", "doctor", "captain", "coach", "chef"][at / 2];
        lines.push(format!("{place}, {size} => {club} lies in {town}. It has {count} members."));
        lines.push(format!("{size}, {place} => {club} has {count} members. It lies in {town}."));
        lines.push(format!("{role}(of={club}, is={person}) => The {role} of {club} is {person}."));
        lines.push(format!(
            "leader(of={club}, is={person}) => {}.",
            match at % 8 {
                0 => format!("{club} is lead by {person}"),
                _ => format!("The leader of {club} is {person}"),
            }
        ));
    }
    lines.extend(
        [
            "headCoach(of=Apex, is=Ann Lee) => Apex has sadly sacked Ann Lee.",
            "season(of=Apex, is=Spring) => Apex won in the Spring season.",
            "season(of=Tempo, is=Winter) => Tempo won in the Winter season.",
            "division(of=Apex, is=Coastal) => Apex plays in the Coastal league.",
            "division(of=Tempo, is=Highland) => Tempo plays in the Highland league.",
            "division(of=Quarry, is=Valley League) => Quarry plays in Valley League.",
            "division(of=Falcon, is=Hill League) => Falcon plays in Hill League.",
            "division(of=Zenith, is=Border) => Zenith plays in the Border league.",
        ]
        .map(String::from),
    );
    lines.into_iter().chain(oddities(20)).collect()
}

/// Facts with many columns.
fn trips() -> Vec<String> {
    let line = |at: usize| {
        let (town, miles, price) = (TOWNS[at % 5], 3 + at % 17, 20 + at);
        let ([one, several], kind) =
            ([["tea", "soup"], ["buns", "pies"]].map(|it| it[at / 10 % 2]), ["walk", "ride", "hike"][at % 3]);
        let (cells, text) = match at % 10 {
            0 => (format!("kind={kind}, town={town}"), format!("It is a {kind} in {town}")),
            1 => (format!("kind={kind}, miles={miles}, unit=km"), format!("It is a {kind} of {miles} km")),
            2 => (format!("kind={kind}, miles={miles}"), format!("It is a {kind} of {miles}")),
            3 => (format!("miles={miles}, town={town}"), format!("It is in {town} and runs for {miles}")),
            4 => (format!("food={one}, price={price}"), format!("{one} is sold for {price}")),
            5 => (format!("food={several}, price={price}"), format!("{several} are sold for {price}")),
            6 => (format!("kind={kind}, day={{name=Monday}}"), format!("It is a {kind} on Monday")),
            7 => (format!("kind={kind}, day={{which=next}}"), format!("It is a {kind} that comes next")),
            8 => (format!("kind={kind}, odds={price}, risk=fog"), format!("It is a {kind} with a {price} of fog")),
            _ => (
                format!("kind={kind}, town={town}, price={price}"),
                format!("It is a {kind} in {town} at {price} euros"),
            ),
        };
        format!("trip({cells}) => {}{}.", text[..1].to_uppercase(), &text[1..])
    };
    (0..100).map(line).chain(oddities(24)).collect()
}

#[track_caller]
pub fn check_refused(grammar: &Grammar, plan: &str) {
    let text = best(grammar, plan, &Options::default()).map(|output| output.text);
    assert!(text.is_err(), "{plan}: {text:?}");
}

#[test]
fn a_pronoun_only_follows_a_sentence_with_the_same_subject() {
    check(&FACTS, "town(of=Oak, is=Leith), size(of=Oak, is=90) => Oak lies in Leith. It has 90 members.");
    check(&FACTS, "owner(of=Oak, is=Ida Fox), size(of=Oak, is=90) => The owner of Oak is Ida Fox. Oak has 90 members.");
}

#[test]
fn a_slip_that_two_writers_share_loses_to_the_word_that_most_have() {
    let text = "Oak has 90 members. The leader of Oak is Ida Fox.";
    check(&FACTS, &format!("size(of=Oak, is=90), leader(of=Oak, is=Ida Fox) => {text}"));
}

#[test]
fn one_writer_s_own_words_give_way_to_the_words_of_the_label() {
    check(&FACTS, "headCoach(of=Oak, is=Ida Fox) => The head coach of Oak is Ida Fox.");
}

#[test]
fn a_value_s_last_word_is_not_said_again_after_it() {
    check(&FACTS, "division(of=Oak, is=Northern) => Oak plays in the Northern league.");
    check(&FACTS, "division(of=Oak, is=Lake League) => Oak plays in Lake League.");
    // No example has a value that ends so, but the label names what its values are.
    check(&FACTS, "season(of=Oak, is=Autumn) => Oak won in the Autumn season.");
    let text = best(&FACTS, "season(of=Oak, is=Dry Season)", &Options::default()).ok().and_then(|it| it.text);
    assert_ne!(text.as_deref(), Some("Oak won in the Dry Season season."));
}

#[test]
fn a_rare_form_of_a_verb_is_not_given_to_new_subjects() {
    let plural = [
        "size(of=Rovers, is=81) => Rovers have 81 members.",
        "size(of=Wanderers, is=82) => Wanderers have 82 members.",
        "anthem(of=Apex, is=Onward) => Apex has the anthem Onward.",
        "anthem(of=Tempo, is=Rally) => Tempo has the anthem Rally.",
        "anthem(of=Rovers, is=Glory) => Rovers have the anthem Glory.",
        "anthem(of=Wanderers, is=Home) => Wanderers have the anthem Home.",
        "anthem(of=Rangers, is=Blue) => Rangers have the anthem Blue.",
    ];
    let grammar = grammar(facts().into_iter().chain(plural.map(String::from)));
    let says_have = |max_doubt: f64| {
        let options = options(|it| (it.n_best, it.max_doubt) = (20, Probability::new(max_doubt)));
        let outputs = grammar.generate(&plan("anthem(of=Oak, is=Forward)"), &Default::default(), &options).unwrap();
        outputs.iter().any(|output| output.text.as_deref() == Some("Oak have the anthem Forward."))
    };
    assert_eq!([says_have(0.5), says_have(1.0)], [false, true]);
}

#[test]
fn a_writer_s_slip_in_a_or_an_is_not_learned() {
    let slips = CLUBS.map(|club| format!("rating(of={club}, is=3) => {club} has a average rating of 3."));
    let slips = slips.into_iter().zip(1..).map(|(line, rating)| line.replace('3', &rating.to_string()));
    check(&grammar(facts().into_iter().chain(slips)), "rating(of=Oak, is=2) => Oak has an average rating of 2.");
}

#[test]
fn a_verb_only_follows_the_values_that_it_was_seen_after() {
    check(&TRIPS, "trip(food=soup, price=7) => Soup is sold for 7.");
    check(&TRIPS, "trip(food=pies, price=7) => Pies are sold for 7.");
    check_refused(&TRIPS, "trip(food=chips, price=7)");
}

#[test]
fn a_plural_loses_to_the_singular_that_many_have_before_the_same_word() {
    let line = |at: usize| {
        let (town, kind, price) = (TOWNS[at % 5], ["walk", "ride", "hike"][at % 3], 20 + at);
        let dogs = if at % 7 < 4 { "dogs" } else { "dog" };
        match at % 4 {
            0 => format!("trip(kind={kind}, town={town}) => It is a {kind} in {town}."),
            1 => format!("trip(kind={kind}, price={price}) => It is a {kind} at {price} euros."),
            2 => {
                format!("trip(kind={kind}, town={town}, pets=yes) => It is a {kind} in {town} and is {dogs} friendly.")
            }
            _ => format!("trip(kind={kind}, town={town}, pets=no) => It is a {kind} in {town} and bans animals."),
        }
    };
    let grammar = grammar((0..112).map(line).chain(trips()).chain(oddities(60).skip(24)));
    check(&grammar, "trip(kind=walk, town=Oslo, pets=yes) => It is a walk in Oslo and is dog friendly.");
}

#[test]
fn a_unit_follows_its_figure_in_any_phrase() {
    check(&TRIPS, "trip(town=Oslo, miles=9, unit=km) => It is in Oslo and runs for 9 km.");
}

#[test]
fn the_members_of_a_group_are_not_scattered() {
    check(&TRIPS, "trip(kind=walk, day={name=Monday}) => It is a walk on Monday.");
    check_refused(&TRIPS, "trip(kind=walk, day={name=Monday, which=next})");
}

#[test]
fn a_figure_that_has_lost_its_noun_is_only_said_on_request() {
    let plan = "trip(kind=walk, odds=30, risk=fog)";
    check_refused(&TRIPS, plan);
    let output = best(&TRIPS, plan, &options(|it| it.max_doubt = Some(Probability::CERTAIN))).unwrap();
    assert_eq!(output.text.unwrap(), "It is a walk with a 30 of fog.");
}

#[test]
fn a_second_verb_is_only_joined_to_a_verb_that_took_one() {
    let line = |at: usize| {
        let (club, town, kind, count) = (CLUBS[at % 8], TOWNS[at % 5], ["gym", "pool", "rink"][at % 3], 100 + at);
        match at % 7 {
            0 | 1 => {
                format!("club(name={club}, kind={kind}, town={town}) => There is a {kind} in {town} called {club}.")
            }
            2 => format!("club(kind={kind}, town={town}) => There is a {kind} in {town}."),
            3 => format!("club(name={club}, kind={kind}) => {club} is a {kind}."),
            _ => {
                format!("club(name={club}, town={town}, size={count}) => {club} is in {town} and has {count} members.")
            }
        }
    };
    let grammar = grammar((0..105).map(line).chain(oddities(24)));
    assert_eq!(say(&grammar, "club(kind=gym, town=Oslo)"), "There is a gym in Oslo.");
    check_refused(&grammar, "club(kind=gym, town=Oslo, size=90)");
}

/// The examples come one at a time, so the corpus becomes untidy on the way.
#[test]
fn an_added_example_never_makes_a_plan_unsayable() {
    let anything = options(|it| it.max_doubt = Some(Probability::CERTAIN));
    for all in [facts(), trips()] {
        let lines: Vec<_> = (0..60).map(|at| &all[at * 37 % all.len()]).collect();
        let plans: Vec<_> = all.iter().map(|line| line.split(" => ").next().unwrap().replace("Apex", "Oak")).collect();
        let mut learner = learner(lines[..10].iter().map(|line| example(line)).collect(), Settings::default());
        let mut sayable = Vec::<&String>::new();
        for (id, line) in (1000..).map(ExampleId).zip(&lines[10..]) {
            assert!(learner.add(vec![(id, example(line))])[0].is_ok());
            let grammar = Grammar::compile(&learner.publish()).unwrap();
            let now: Vec<_> = plans.iter().filter(|plan| best(&grammar, plan, &anything).is_ok()).collect();
            let lost: Vec<_> = sayable.iter().filter(|plan| !now.contains(plan)).collect();
            assert!(lost.is_empty(), "{line} made these unsayable: {lost:?}");
            sayable = now;
        }
        assert!(2 * sayable.len() > plans.len());
    }
}

#[test]
fn a_wording_that_an_addition_would_lose_stays_as_a_last_resort() {
    let lines = ["open(place=Ash) => Ash is open.", "shut(place=Elm) => Elm is shut."];
    let last = learner(lines.map(example).into(), Settings::default()).publish();
    let file = learner(vec![example(lines[0])], Settings::default()).publish_after(&last);
    let (grammar, any) = (Grammar::compile(&file).unwrap(), options(|it| it.max_doubt = Some(Probability::CERTAIN)));
    assert_eq!(best(&grammar, "shut(place=Oak)", &any).unwrap().text.unwrap(), "Oak is shut.");
    check_refused(&grammar, "shut(place=Oak)");
    check(&grammar, "open(place=Oak) => Oak is open.");
}

#[test]
fn two_reasons_stay_in_the_sentence_of_their_relation() {
    let mut lines = Vec::from_iter(oddities(20));
    for at in 0..12 {
        let (club, town, count) = (CLUBS[at % 8], TOWNS[at % 5], 100 + at);
        let (advice, place, size) =
            (format!("join(club={club})"), format!("town(is={town})"), format!("size(is={count})"));
        lines.extend([
            format!("why({advice}, {place}) => Try {club} because the ground is in {town}."),
            format!("why({advice}, {size}) => Try {club} because the squad has {count} members."),
            format!("both({place}, {size}) => The ground is in {town}. The squad has {count} members."),
        ]);
        lines.extend((at < 3).then(|| {
            let plan = format!("but(both({place}, {size}), {advice})");
            format!("{plan} => The ground is in {town} and the squad has {count} members, but try {club}.")
        }));
    }
    let text = "Try Oak because the ground is in Bow and the squad has 9 members.";
    check(&grammar(lines), &format!("why(join(club=Oak), both(town(is=Bow), size(is=9))) => {text}"));
}

#[test]
fn a_verb_suits_a_span_of_time_even_where_that_goes_unsaid() {
    let line = |at: usize| {
        let (town, miles, price, day) = (TOWNS[at % 5], 3 + at, 200 + at, ["Monday", "Friday", "Sunday"][at / 4 % 3]);
        let [kind, next] = [at, at + 1].map(|at| ["walk", "ride", "hike"][at % 3]);
        let (key, word, verb) = match at % 8 {
            0 | 4 => ("until", "until", "will be"),
            1 => ("day", "on", "will be"),
            _ => ("day", "on", "is"),
        };
        let (cells, text) = match at / 4 % 5 {
            0 => (format!("town={town}, miles={miles}"), format!("in {town} of {miles} km")),
            1 => (format!("price={miles}, town={town}"), format!("at {miles} euros in {town}")),
            2 => (format!("guide={}", PEOPLE[at % 7]), format!("with {}", PEOPLE[at % 7])),
            3 => (format!("miles={miles}"), format!("of {miles} km")),
            _ => (format!("town={town}"), format!("in {town}")),
        };
        let plan = format!("trip(kind={kind}, {key}={day}, {cells}), trip(kind={next}, {key}={day}, price={price})");
        format!("{plan} => It {verb} a {kind} {text} {word} {day}. It {verb} a {next} at {price} euros.")
    };
    let grammar = grammar((0..120).map(line).chain(oddities(30)));
    for (key, text) in [
        ("day", "It is a walk of 2 km on Friday. It is a ride at 9 euros."),
        ("until", "It will be a walk of 2 km until Friday. It will be a ride at 9 euros."),
    ] {
        check(
            &grammar,
            &format!("trip(kind=walk, {key}=Friday, miles=2), trip(kind=ride, {key}=Friday, price=9) => {text}"),
        );
    }
}

/// The grammar after one more example, which is learned from by itself.
fn after_adding(lines: Vec<String>, added: &str) -> Grammar {
    let mut learner = learner(lines.iter().map(|line| example(line)).collect(), Settings::default());
    let (last, id) = (learner.publish(), ExampleId(2000));
    learner.add(vec![(id, example(added))]);
    Grammar::compile(&learner.draft_additions(&last, &[id]).publish(Need::Wanted)).unwrap()
}

#[test]
fn an_added_sentence_about_several_facts_is_only_used_whole() {
    let plan = |club: &str| format!("mascot(of={club}, is=Rex), size(of={club}, is=90)");
    let grammar = after_adding(facts(), &format!("{} => Apex, home of Rex, numbers 90.", plan("Apex")));
    check(&grammar, &format!("{} => Oak, home of Rex, numbers 90.", plan("Oak")));
    check(&grammar, "size(of=Oak, is=90) => Oak has 90 members.");
    check_refused(&grammar, "mascot(of=Oak, is=Rex)");
}

#[test]
fn an_added_wording_keeps_to_its_value_where_other_words_depend_on_that() {
    let grammar = after_adding(trips(), "trip(food=pies, cook=Ann) => Pies are baked by Ann.");
    check(&grammar, "trip(food=pies, cook=Bea) => Pies are baked by Bea.");
    check_refused(&grammar, "trip(food=soup, cook=Bea)");
}
