//! The rules that every grammar has. They know no words: they put sentences side by side, or guess from spellings.

use sentplan_tree::{Dialect, Kind};

use super::Level;
use super::publish::Press;
use crate::BackOffStep::{self, Guess, SeparateSentence};
use crate::prepare::PLACES;
use crate::realize::Conventions;
use crate::rule::Category::{self, Clause, Complete, Inside, Resume, Start};
use crate::rule::{Copying, Location, Manner, Order, Rule, Say, Step, Text, Token};
use crate::symbol::{Name, Symbol};

pub(super) fn add(dialect: Dialect, conventions: &Conventions, press: &mut Press) {
    let mut add = |category: Category, plan: &[Step], form: &[Token], log_probability: f32, step: BackOffStep| {
        let rule = Rule { plan: plan.to_vec(), form: form.to_vec() };
        press.list(Level::Category.key(Symbol::NONE, Location::of(category)), &rule, log_probability, step);
    };
    let site = |category| Step::site(Location::of(category));
    let enter = || Step::Enter { label: None, order: Order::InPlace };
    let copy = || Step::Say(Say { label: None, ..Say::new(&Name::new(""), Manner::Copied) });
    let slot = |step| Text::Slot(step, Copying::default());
    let (first, second) = (Token::Site(1), Token::Site(2));

    if dialect == Dialect::OpenCcg {
        let open = |label| Token::Open { kind: Kind::Node, label, mention: None };
        let both = [first.clone(), second.clone()];
        add(Start, &[enter(), site(Clause), site(Start)], &both, -2.0, BackOffStep::Category);
        add(Start, &[enter(), site(Start), site(Start)], &both, -12.0, SeparateSentence);
        add(Start, &[Step::Leave], &[], -2.0, BackOffStep::Category);
        let (fact, argument) = (open(Text::Label(0)), Token::Arc(Name::new("arg")));
        add(Start, &[enter(), site(Inside), site(Start)], &[fact, first.clone(), Token::Close, second], -5.0, Guess);
        add(Inside, &[copy(), site(Inside)], &[argument, open(slot(0)), Token::Close, first], -1.0, Guess);
        add(Inside, &[Step::Leave], &[], -1.0, Guess);
        return;
    }

    let word = |text| Token::Word { text, glued: !conventions.spaced, attachment: None };
    let mark = |name: &Name| Token::Word { text: Text::Literal(name.clone()), glued: true, attachment: None };
    add(Start, &[enter(), site(Start), site(Complete)], &[first.clone(), second], -3.0, BackOffStep::Category);
    add(
        Complete,
        &[site(Resume)],
        &[mark(&conventions.full_stop), Token::Break, Token::Site(0)],
        -3.0,
        SeparateSentence,
    );
    add(Complete, &[Step::Leave], &[], -2.0, BackOffStep::Category);
    add(Inside, &[Step::Leave], &[], -2.0, BackOffStep::Category);
    let listed = [mark(&conventions.comma), word(slot(0)), first.clone()];
    for (index, place) in PLACES.into_iter().enumerate() {
        let member = Step::Say(Say::new(&Name::new(place), Manner::Copied));
        add(Inside, &[member, site(Inside)], &listed[usize::from(index == 0)..], -8.0, BackOffStep::Category);
    }

    let label = || word(Text::Label(0));
    add(Inside, &[copy(), site(Inside)], &listed[1..], -4.0, Guess);
    add(Start, &[copy(), site(Complete)], &[label(), word(slot(0)), first.clone()], -8.0, Guess);
    add(Complete, &[copy(), site(Complete)], &[mark(&conventions.comma), label(), word(slot(0)), first], -8.0, Guess);
    add(Start, &[enter(), Step::Leave, site(Complete)], &[label(), Token::Site(2)], -4.0, Guess);
    let triple = [word(slot(1)), label(), word(slot(2)), Token::Site(4)];
    add(Start, &[enter(), copy(), copy(), Step::Leave, site(Complete)], &triple, -6.0, Guess);
    let whole = [label(), Token::Site(1), Token::Site(2)];
    add(Start, &[enter(), site(Inside), site(Complete)], &whole, -8.0, Guess);
}
