//! What tells rules apart: their ids, and the conditions that their templates do not show.

use std::str::FromStr;

use xxhash_rust::xxh3::xxh3_64;

use super::{Category, Location, Manner, Rule, Step};
use crate::RuleId;
use crate::prepare::Marks;
use crate::symbol::Symbol;

impl FromStr for RuleId {
    type Err = std::num::ParseIntError;

    fn from_str(digits: &str) -> Result<Self, Self::Err> {
        u64::from_str_radix(digits, 16).map(Self)
    }
}

impl Rule {
    /// A hash of the rule as it is stored. Of a site's location only the kind counts: the rest tells what was said
    /// before the rule, and is not the same from one alignment to the next.
    pub fn id(&self) -> RuleId {
        let mut rule = self.clone();
        for step in &mut rule.plan {
            let Step::Site(site) = step else { continue };
            site.location = Location::of(match site.location.category {
                Category::Open(_) => Category::Open(Symbol::NONE),
                category => category,
            });
        }
        RuleId(xxh3_64(&postcard::to_stdvec(&rule).expect("a rule has only sequences of known length")))
    }

    /// What the rule asks for or promises, in words.
    pub fn conditions(&self) -> Vec<String> {
        let names = |marks: Marks| {
            (0..u16::BITS).map(|bit| Marks(1 << bit)).filter(move |&it| marks.meets(it)).map(Marks::name)
        };
        let mut conditions = Vec::new();
        for say in self.says() {
            let label = say.label.as_deref().unwrap_or("*");
            conditions.extend(names(say.needs).map(|mark| format!("{label} is marked \"{mark}\"")));
            conditions.extend(names(say.avoids).map(|mark| format!("{label} is not marked \"{mark}\"")));
            conditions.extend(say.agreement.map(|agreement| {
                let number = if agreement.plural { "plural" } else { "singular" };
                let gender = if agreement.gender == Symbol::NONE { "no gender" } else { "the gender in its examples" };
                format!("{label} is {number} and has {gender}")
            }));
            conditions
                .extend(matches!(say.manner, Manner::Described(_)).then(|| format!("{label} is said by its class")));
            conditions.extend(say.binds.then(|| format!("a relative clause hangs on {label}")));
            conditions.extend(say.leads.then(|| format!("{label} becomes the topic")));
        }
        for (number, (_, site)) in (1..).zip(self.sites()) {
            let filler = match site.location.category {
                Category::Start => "starts a clause",
                Category::Resume => "starts a clause that may lean on the one before",
                Category::Complete => "may end the sentence",
                Category::Open(_) => "must go on with the sentence",
                Category::Inside => "goes on with a list or an argument",
                Category::Clause => "is a clause",
                Category::Under(_) => "is a phrase that fits under its arc",
            };
            conditions.push(format!("<{number}> {filler}{}", if site.enclosed { ", within one sentence" } else { "" }));
        }
        conditions
    }
}
