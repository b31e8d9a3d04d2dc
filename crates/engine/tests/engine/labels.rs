//! Untidy examples with many labels: the wordings that are made from labels, facts that share one, and the articles of names.

use std::sync::LazyLock;

use sentplan_rules::Grammar;

use crate::support::{check, grammar};
use crate::untidy::{CLUBS, PEOPLE, check_refused, facts, oddities};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| grammar(examples()));

fn examples() -> Vec<String> {
    let mut lines = facts();
    for at in 0..6 {
        let (club, person, other) = (CLUBS[at], PEOPLE[at], PEOPLE[at + 1]);
        let role = ["patron", "trustee", "scout"][at % 3];
        let body = ["Elm Trust", "Ash Trust", "Bank of Soho", "Isle of Govan", "Yew Trust", "Order of Leith"][at];
        lines.extend([
            format!("{role}(of={club}, is={person}) => One of the {role}s of {club} is {person}."),
            format!("sponsor(of={club}, is={body}) => {club} is backed by the {body}."),
            format!("size(of={body}, is={at}1) => The {body} has {at}1 members."),
            format!("rival(of={person}, is={club}), size(of={club}, is=9{at}) => {person} dislikes {club} which has 9{at} members."),
            format!("state(of={club}, is=Folded) => {club} has folded."),
            format!("origin(of={club}, is={0}) => {club} is from the {0} origin.", ["Hill", "Dale"][at % 2]),
            format!("medals(of={club}, is={at}2) => {club} won {at}2 medals."),
            format!("trainer(of={club}, is={person}), trainer(of={club}, is={other}) => {club} is trained by {person}. {club} is trained by {other}."),
        ]);
    }
    lines.extend(
        [
            "leader(of=Apex, is=Ann Lee), leader(of=Apex, is=Cal Roy) => Apex has two heads, Ann Lee and Cal Roy.",
            "kit(of=Rovers, is=Red) => Rovers are in Red.",
            "kit(of=Wanderers, is=Blue) => Wanderers are in Blue.",
            "mascot(of=Apex, is=Rex) => Apex has the mascot: Rex.",
            "clubname(of=Apex, is=Apex AFC) => The clubname of Apex is Apex AFC.",
            "clubname(of=Tempo, is=Tempo AFC) => The clubname of Tempo is Tempo AFC.",
            "clubname(of=Quarry, is=Quarry AFC) => The club name of Quarry is Quarry AFC.",
            "pastWinners(of=Apex, is=Ann Lee) => Apex was once oddly won by Ann Lee.",
        ]
        .map(String::from),
    );
    lines.into_iter().chain(oddities(40).skip(20)).collect()
}

#[test]
fn two_facts_with_one_label_are_not_each_said_to_be_the_only_one() {
    check(&GRAMMAR, "owner(of=Oak, is=Ida Fox) => The owner of Oak is Ida Fox.");
    let text = "One of the owners of Oak is Ida Fox. One of the owners of Oak is Jo Day.";
    check(&GRAMMAR, &format!("owner(of=Oak, is=Ida Fox), owner(of=Oak, is=Jo Day) => {text}"));
    let text = "The owner of Oak is Ida Fox. The owner of Fir is Jo Day.";
    check(&GRAMMAR, &format!("owner(of=Oak, is=Ida Fox), owner(of=Fir, is=Jo Day) => {text}"));
}

#[test]
fn facts_that_differ_in_one_value_are_said_together() {
    check(&GRAMMAR, "trainer(of=Oak, is=Ida Fox), trainer(of=Oak, is=Jo Day) => Oak is trained by Ida Fox and Jo Day.");
    let plan = "leader(of=Oak, is=Ida), leader(of=Oak, is=Jo), leader(of=Oak, is=Kit), leader(of=Oak, is=Lou)";
    check(&GRAMMAR, &format!("{plan} => The leaders of Oak are Ida, Jo, Kit and Lou."));
    let plan = "leader(of=Oak, is=Ida), leader(of=Oak, is=Jo), leader(of=Fir, is=Kit), leader(of=Fir, is=Lou)";
    check(&GRAMMAR, &format!("{plan} => The leaders of Oak are Ida and Jo. The leaders of Fir are Kit and Lou."));
}

#[test]
fn a_label_gives_a_wording_in_the_number_that_it_needs() {
    check(&GRAMMAR, "mascot(of=Oak, is=Tig) => The mascot of Oak is Tig.");
    check(&GRAMMAR, "pastWinners(of=Oak, is=Ida Fox) => One of the past winners of Oak is Ida Fox.");
    for several in ["Tig and Tog", "\"Tig, a lion, a bear\"", "Lions"] {
        check_refused(&GRAMMAR, &format!("mascot(of=Oak, is={several})"));
    }
}

#[test]
fn a_label_is_divided_into_words_as_a_writer_divides_it() {
    check(&GRAMMAR, "clubname(of=Oak, is=Oak AFC) => The club name of Oak is Oak AFC.");
}

#[test]
fn a_new_name_takes_the_article_that_names_of_its_shape_have() {
    check(&GRAMMAR, "sponsor(of=Apex, is=Fir Trust) => Apex is backed by the Fir Trust.");
    check(&GRAMMAR, "size(of=Fir Trust, is=9) => The Fir Trust has 9 members.");
    check(&GRAMMAR, "size(of=Guild of Oslo, is=9) => The Guild of Oslo has 9 members.");
    check(&GRAMMAR, "size(of=Fir Park, is=9) => Fir Park has 9 members.");
}

#[test]
fn a_wording_is_kept_to_values_of_the_shape_that_it_suits() {
    check(&GRAMMAR, "state(of=Oak, is=Folded) => Oak has folded.");
    check(&GRAMMAR, "state(of=Oak, is=Active) => The state of Oak is Active.");
    check(&GRAMMAR, "origin(of=Apex, is=Moor) => Apex is from the Moor origin.");
    check(&GRAMMAR, "origin(of=Apex, is=Far Up The Moor) => The origin of Apex is Far Up The Moor.");
    check(&GRAMMAR, "medals(of=Apex, is=7) => Apex won 7 medals.");
    check_refused(&GRAMMAR, "medals(of=Apex, is=Gold Star)");
}

#[test]
fn a_name_keeps_a_hyphen_that_only_some_writers_drop() {
    let dropped = ["Elm-Hill", "Ash-Vale", "Yew-Park"].map(|club| (club, club.replace('-', " ")));
    let kept = ["Fir-Side", "Box-End"].map(|club| (club, club.to_owned()));
    let line = |(club, name)| format!("medals(of={club}, is=7) => {name} won 7 medals.");
    let grammar = grammar(examples().into_iter().chain(dropped.into_iter().chain(kept).map(line)));
    check(&grammar, "medals(of=Oak-Lea, is=3) => Oak-Lea won 3 medals.");
}
