//! Texts of nested plans: relations, lists, pronouns, and facts with many columns.

use std::sync::LazyLock;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sentplan_engine::{ExampleId, Need, Settings};
use sentplan_rules::{Grammar, Probability};

use crate::support::{Publish, RESTAURANT_GRAMMAR, best, check, example, grammar, learner, options, say};

const CLUBS: [&str; 8] = ["Apex", "Body Forge", "Kinetik", "Quarry", "Riverbank", "Summit Hall", "Tempo", "Zenith"];
const LEVELS: [&str; 4] = ["good", "excellent", "decent", "mediocre"];

static CLUB_GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| grammar(clubs(80, 1)));

/// Examples of one to three facts about a club, of a recommendation with its reasons, and of a contrast.
fn clubs(count: usize, seed: u64) -> Vec<String> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut line = |index: usize| {
        let [club, rival] = CLUBS.sample_array(&mut random).unwrap();
        let ([level, other], euros) = (LEVELS.sample_array(&mut random).unwrap(), random.random_range(40..400));
        let town = ["Govan", "Leith", "Digbeth", "Anfield"].choose(&mut random).unwrap();
        let mut facts = [
            (format!("rate(club={club}, euros={euros})"), format!("costs {euros} euros a month")),
            (format!("district(club={club}, name={town})"), format!("is in {town}")),
            (format!("coaches(club={club}, level={level})"), format!("has {level} coaches")),
        ];
        let contrast =
            format!("contrast({}, coaches(club={rival}, level={other})) => {club} {}", facts[2].0, facts[2].1);
        facts.shuffle(&mut random);
        let [(a, first), (b, second), (c, third)] = facts;
        let (plan, words) = match index / 3 % 3 {
            0 => (a, first),
            1 => (format!("infer({a}, {b})"), format!("{first} and {second}")),
            _ => (format!("infer({a}, {b}, {c})"), format!("{first} and {second}. It {third}")),
        };
        match index % 3 {
            0 => format!("{plan} => {club} {words}."),
            1 => format!("justify(best(club={club}), {plan}) => {club} is the best choice because it {words}."),
            _ => format!("{contrast}, but {rival} has {other} coaches."),
        }
    };
    (0..count).map(&mut line).collect()
}

#[test]
fn a_relation_keeps_its_word_in_shapes_that_no_example_has() {
    let (best, rate) = ("best(club=Oak)", "rate(club=Oak, euros=55)");
    let (district, coaches) = ("district(club=Elm, name=Soho)", "coaches(club=Elm, level=good)");
    check(
        &CLUB_GRAMMAR,
        &format!("justify({best}, {rate}) => Oak is the best choice because it costs 55 euros a month."),
    );
    check(&CLUB_GRAMMAR, &format!("contrast({rate}, {district}) => Oak costs 55 euros a month, but Elm is in Soho."));
    check(
        &CLUB_GRAMMAR,
        &format!(
            "contrast(infer({district}, {coaches}), {rate}) => Elm is in Soho and has good coaches, but Oak costs 55 euros a month."
        ),
    );
}

#[test]
fn a_relation_that_cannot_be_said_is_refused() {
    let three = "contrast(rate(club=Oak, euros=5), rate(club=Elm, euros=6), rate(club=Ash, euros=7))";
    assert!(best(&CLUB_GRAMMAR, three, &options(|it| it.max_doubt = Some(Probability::CERTAIN))).is_err());
}

#[test]
fn a_subject_is_shared_or_a_pronoun_only_if_it_is_the_same() {
    let plan = "infer(rate(club=Oak, euros=55), district(club=Elm, name=Soho))";
    check(&CLUB_GRAMMAR, &format!("{plan} => Oak costs 55 euros a month. Elm is in Soho."));
    let plan = "justify(best(club=Oak), rate(club=Oak, euros=55))";
    let named = best(&CLUB_GRAMMAR, plan, &options(|it| it.pronouns = false)).unwrap().text.unwrap();
    assert_eq!(named, "Oak is the best choice because Oak costs 55 euros a month.");
}

#[test]
fn a_list_may_be_longer_than_any_example() {
    let facts: Vec<_> = (10..22).map(|euros| format!("rate(club=Oak, euros={euros})")).collect();
    let text = say(&CLUB_GRAMMAR, &format!("infer({})", facts.join(", ")));
    let figures: Vec<u32> = text.split(' ').filter_map(|word| word.parse().ok()).collect();
    assert_eq!((figures, text.matches("Oak").count()), ((10..22).collect(), 1), "{text}");
}

#[test]
fn the_restaurant_examples_give_every_contrast_of_two_its_word() {
    let plans = include_str!("../../../../examples/restaurants/unseen.txt");
    for notation in plans.lines().take(40) {
        let (plan, text) = (crate::support::plan(notation), say(&RESTAURANT_GRAMMAR, notation).to_lowercase());
        let pairs =
            plan.descendants().filter(|it| it.label == "contrast" && it.children[0].children.len() == 2).count();
        let count = |words: &[&str]| words.iter().map(|word| text.matches(word).count()).sum::<usize>();
        assert_eq!(count(&[" but ", " while ", "however, "]), pairs, "{notation}: {text}");
        assert_eq!(count(&["since "]), usize::from(notation.starts_with("justify")), "{notation}: {text}");
    }
}

#[test]
fn records_in_a_fact_are_listed_whatever_their_number() {
    let (people, goods) =
        (["Ann", "Bea", "Cal", "Dov", "Eve"], ["pens", "pads", "clips", "inks", "tapes", "folders", "rulers"]);
    let line = |index: usize| {
        let items: Vec<_> =
            (0..=index % 3).map(|at| (2 + (3 * index + at) % 17, goods[(index + 2 * at) % 7])).collect();
        let records: Vec<_> = items.iter().map(|(count, name)| format!("{{count={count}, name={name}}}")).collect();
        let words: Vec<_> = items.iter().map(|(count, name)| format!("{count} boxes of {name}")).collect();
        let (last, others) = words.split_last().unwrap();
        let list = if others.is_empty() { last.clone() } else { format!("{} and {last}", others.join(", ")) };
        format!("order(by={0}, items=[{1}]) => {0} ordered {list} today.", people[index % 5], records.join(", "))
    };
    let records = "{count=4, name=nibs}, {count=30, name=pins}, {count=7, name=tags}, {count=9, name=wax}";
    let text = "Flo ordered 4 boxes of nibs, 30 boxes of pins, 7 boxes of tags and 9 boxes of wax today.";
    check(&grammar((0..12).map(line)), &format!("order(by=Flo, items=[{records}]) => {text}"));
}

#[test]
fn one_writer_s_slip_loses_to_the_words_that_others_share() {
    let texts = ["was in # founded by", "was founded in # by", "was first founded in # by", "was founded back in # by"];
    let line = |(index, words): (usize, &str)| {
        let (club, founder, year) = (CLUBS[index], ["Ann", "Bea", "Cal", "Dov"][index], 1950 + index);
        let words = words.replace('#', &year.to_string());
        format!("origin(club={club}, year={year}, founder={founder}) => {club} {words} {founder}.")
    };
    let grammar = grammar(texts.into_iter().enumerate().map(line).chain(clubs(20, 2)));
    check(&grammar, "origin(club=Oak, year=1999, founder=Eve) => Oak was founded in 1999 by Eve.");
}

/// Four additions have the same club and the same words, which must not come to be taken for that club's.
#[test]
fn an_added_example_never_makes_a_plan_unsayable() {
    let extras = ["won many medals", "won many medals", "won many medals", "won many medals", "hosts a summer fair"];
    let anything = options(|it| it.max_doubt = Some(Probability::CERTAIN));
    // The larger model takes additions without being learned again.
    for (count, seed) in [(6, 3), (15, 4), (40, 5), (270, 6)] {
        let mut learner = learner(clubs(count, seed).iter().map(|line| example(line)).collect(), Settings::default());
        let new_labels = extras.iter().enumerate().map(|(at, words)| format!("extra{at}(club=Apex) => Apex {words}."));
        let mut additions: Vec<_> = new_labels.chain(clubs(3, seed + 10)).collect();
        additions.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        let unseen = clubs(9, seed + 20).into_iter().map(|line| line.split(" => ").next().unwrap().to_owned());
        let plans: Vec<_> = unseen.chain((0..extras.len()).map(|at| format!("extra{at}(club=Oak)"))).collect();
        let (mut file, mut sayable) = (learner.publish(), Vec::<&String>::new());
        for (id, line) in (1000..).map(ExampleId).zip(&additions) {
            let before = Grammar::compile(&file).unwrap();
            sayable = plans.iter().filter(|plan| best(&before, plan, &anything).is_ok()).collect();
            assert!(learner.add(vec![(id, example(line))])[0].is_ok());
            file = match learner.is_learned_whole_after(1) {
                true => learner.publish_after(&file),
                false => learner.draft_additions(&file, &[id]).publish(Need::Wanted),
            };
            let after = Grammar::compile(&file).unwrap();
            let lost: Vec<_> = sayable.iter().filter(|plan| best(&after, plan, &anything).is_err()).collect();
            assert!(lost.is_empty(), "{line} made these unsayable, after {count} examples: {lost:?}");
        }
        assert!(sayable.len() >= extras.len());
        for grammar in [Grammar::compile(&file).unwrap(), learner.grammar()] {
            check(&grammar, "extra0(club=Oak) => Oak won many medals.");
            assert!(say(&grammar, "justify(best(club=Oak), extra4(club=Oak))").ends_with(" hosts a summer fair."));
        }
    }
}

/// Sixty forecasts have a few orders of phrases among them, and never all of these columns at once.
#[test]
fn phrases_of_a_fact_with_many_columns_make_new_sentences() {
    let line = |index: usize| {
        let (sky, high, low) = (["sunny", "cloudy", "foggy"][index % 3], 50 + index, 10 + index / 2);
        let (town, wind) = (["Govan", "Leith", "Digbeth", "Anfield", "Soho"][index % 5], 3 + index % 7);
        let (cells, words) = match index % 4 {
            0 => (format!("high={high}"), format!("with a high of {high}")),
            1 => (format!("high={high}, low={low}"), format!("with a high of {high} and a low of {low}")),
            2 => (format!("town={town}, high={high}"), format!("in {town} with a high of {high}")),
            _ => (format!("town={town}, wind={wind}"), format!("in {town} with winds of {wind} knots")),
        };
        let (act, opening) = if index % 8 < 4 { ("agree(), ", "Yes, it") } else { ("", "It") };
        format!("{act}forecast(sky={sky}, {cells}) => {opening} will be {sky} {words}.")
    };
    let text = "Yes, it will be sunny in Oslo with a high of 61 and a low of 40.";
    check(&grammar((0..60).map(line)), &format!("agree(), forecast(sky=sunny, town=Oslo, high=61, low=40) => {text}"));
}

#[test]
fn a_subject_is_not_reported_as_unsaid() {
    let learner = learner(clubs(80, 1).iter().map(|line| example(line)).collect(), Settings::default());
    assert_eq!(learner.report(&learner.publish()).doubtful, []);
}
