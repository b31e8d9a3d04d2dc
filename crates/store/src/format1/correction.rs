//! Format 1's corrections.

use serde::Deserialize;

use super::Upgraded;
use super::example::Example;
use super::rule::Lesson;
use super::wording::Wording;
use crate::Error;
use crate::format2::{self, Change};

#[derive(Deserialize)]
pub(crate) struct Corrections {
    held: Vec<(u64, Correction, Effect)>,
    last_id: u64,
}

#[derive(Deserialize)]
enum Correction {
    BanRule(u64),
    BanPhrase(String),
    PreferRule(u64),
    Say(Box<Example>),
}

#[derive(Deserialize)]
enum Effect {
    Ban(Wording),
    Prefer(Wording),
    Silence,
    Teach(#[expect(dead_code, reason = "it is decoded to be passed over")] Lesson),
}

impl Upgraded for format2::Corrections {
    type Old = Corrections;

    fn upgrade(old: Corrections) -> Result<Self, Error> {
        let held = old.held.into_iter().map(|(id, correction, effect)| {
            let misfit = || Error::damaged(format!("the parts of correction {id} do not fit together"));
            Ok(format2::Correction { id, change: change(correction, effect).ok_or_else(misfit)? })
        });
        Ok(Self { held: held.collect::<Result<_, Error>>()?, last_id: old.last_id })
    }
}

fn change(correction: Correction, effect: Effect) -> Option<Change> {
    Some(match (correction, effect) {
        (Correction::BanRule(rule), Effect::Ban(old)) => Change::BanRule { rule, wording: old.upgrade()? },
        (Correction::PreferRule(rule), Effect::Prefer(old)) => Change::PreferRule { rule, wording: old.upgrade()? },
        (Correction::BanPhrase(phrase), Effect::Silence) => Change::BanPhrase(phrase),
        (Correction::Say(example), Effect::Teach(_)) => Change::Say(example.upgrade()),
        _ => return None,
    })
}
