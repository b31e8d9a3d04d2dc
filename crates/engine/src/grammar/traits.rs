//! What words may depend on in a fact: the sign of each number, which of two is greater, each count's plural category,
//! and each entity's gender and number.

use std::cmp::Ordering;

use icu_plurals::PluralCategory;
use sentplan_tree::field;

use crate::prepare::{ItemId, Plan, Plurals, Shape, Value};
use crate::symbol::Symbol;

/// Only so many values of a fact are compared with each other.
const MOST_COMPARED: usize = 16;
const AGREEING_FIELDS: [&str; 2] = [field::GENDER, field::NUMBER];

/// Something that holds of a fact's values.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trait {
    /// Equal wherever the same question is asked of the same labels.
    pub name: Symbol,
    pub finding: Finding,
    /// The children of the fact that it is about. Only a comparison has two different ones.
    pub about: [ItemId; 2],
}

/// An ordering is `None` where a value is no number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finding {
    Sign(Option<Ordering>),
    Comparison(Option<Ordering>),
    Plural(PluralCategory),
    Agreement(Symbol),
}

impl Finding {
    pub fn is_known(self) -> bool {
        !matches!(self, Self::Sign(None) | Self::Comparison(None))
    }

    /// Tells apart the findings of one trait.
    pub fn outcome(self) -> Symbol {
        match self {
            Self::Sign(ordering) | Self::Comparison(ordering) => {
                Symbol(ordering.map_or(3, |it| (it as i64 + 1) as u64))
            }
            Self::Plural(category) => Symbol(category as u64),
            Self::Agreement(fields) => fields,
        }
    }

    fn kind(self) -> Symbol {
        Symbol(match self {
            Self::Comparison(_) => 60,
            Self::Sign(_) => 61,
            Self::Plural(_) => 62,
            Self::Agreement(_) => 63,
        })
    }
}

impl Trait {
    fn new(plan: &Plan, about: [ItemId; 2], finding: Finding) -> Self {
        let labels = [plan[about[0]].fact, about[0], about[1]].map(|id| plan[id].label.symbol);
        Self { name: Symbol::of_sequence(labels).then(finding.kind()), finding, about }
    }

    /// In words, for people.
    pub fn describe(&self, plan: &Plan) -> String {
        let [first, second] = self.about.map(|id| &plan[id].key);
        let relation = |ordering| match ordering {
            Some(Ordering::Less) => "is less than",
            Some(Ordering::Equal) => "is equal to",
            Some(Ordering::Greater) => "is greater than",
            None => "cannot be compared with",
        };
        match self.finding {
            Finding::Sign(ordering) => format!("{first} {} 0", relation(ordering)),
            Finding::Comparison(ordering) => format!("{first} {} {second}", relation(ordering)),
            Finding::Plural(category) => {
                format!("{first} has the plural category {}", format!("{category:?}").to_lowercase())
            }
            Finding::Agreement(_) => {
                let field = |name| Some(format!("{name} {}", plan[self.about[0]].value.as_ref()?.field(name)?));
                format!("{first} has {}", Vec::from_iter(AGREEING_FIELDS.into_iter().filter_map(field)).join(" and "))
            }
        }
    }
}

pub(crate) fn traits(plan: &Plan, fact: ItemId, plurals: &Plurals) -> Vec<Trait> {
    let children = || plan[fact].children.iter().filter_map(|&id| Some((id, plan[id].value.as_ref()?)));
    let mut traits = Vec::new();
    for (id, value) in children() {
        let count = match plan[id].shape {
            Shape::List => Some(plan[id].children.len().to_string()),
            _ => value.numeral(),
        };
        let agreement = AGREEING_FIELDS.map(|name| value.field(name).map(|it| it.symbol));
        let findings = [
            Some(Finding::Sign(value.number().and_then(|number| number.partial_cmp(&0.0)))),
            count.map(|count| Finding::Plural(plurals.category(&count))),
            (agreement != [None; 2])
                .then(|| Finding::Agreement(Symbol::of_sequence(agreement.map(Option::unwrap_or_default)))),
        ];
        traits.extend(findings.into_iter().flatten().map(|finding| Trait::new(plan, [id; 2], finding)));
    }

    let has_digits = |value: &Value| value.spelling.contains(char::is_numeric);
    let mut compared: Vec<_> = children().collect();
    compared.sort_by_key(|&(_, value)| (value.number().is_none(), !has_digits(value)));
    compared.truncate(MOST_COMPARED);
    compared.sort_by_key(|&(id, _)| &*plan[id].label);
    for (index, &(a, first)) in compared.iter().enumerate() {
        for &(b, second) in &compared[index + 1..] {
            if plan[a].label != plan[b].label && (has_digits(first) || has_digits(second)) {
                let ordering = first.number().zip(second.number()).and_then(|(a, b)| a.partial_cmp(&b));
                traits.push(Trait::new(plan, [a, b], Finding::Comparison(ordering)));
            }
        }
    }
    traits
}
