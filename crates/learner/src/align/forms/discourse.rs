//! Follows an example as the decoder would, to find which test lets a wording leave a value unnamed.

use super::mentions::Pair;

pub(super) struct Discourse {
    /// For each item of the plan, the first one that equals it, its fact, and whether a later twin has it too.
    values: Vec<usize>,
    facts: Vec<usize>,
    echoed: Vec<bool>,
    /// The fact that is being said and its first value, and the first value of the fact before.
    present: Option<(usize, usize)>,
    before: Option<usize>,
    named: Vec<usize>,
}

impl Discourse {
    pub fn new(pair: &Pair) -> Self {
        let plan = &pair.plan;
        let is_echoed = |item: usize| {
            let place = |item| (plan.key(item), &plan[plan.fact(item)].label);
            let mut later = plan.subtree(plan.fact(item)).end..plan.subtree(plan.branch(item)).end;
            later.any(|other| pair.are_equal(item, other) && place(item) == place(other))
        };
        Self {
            values: plan
                .all()
                .map(|item| (0..item).find(|&other| pair.are_equal(item, other)).unwrap_or(item))
                .collect(),
            facts: plan.all().map(|item| plan.fact(item)).collect(),
            echoed: plan.all().map(is_echoed).collect(),
            present: None,
            before: None,
            named: Vec::new(),
        }
    }

    pub fn say(&mut self, item: usize, is_named: bool) {
        if self.present.is_none_or(|(fact, _)| fact != self.facts[item]) {
            self.before = self.present.replace((self.facts[item], self.values[item])).map(|(_, first)| first);
        }
        self.named.extend(is_named.then_some(self.values[item]));
    }

    pub fn is_topic(&self, item: usize) -> bool {
        let topic =
            self.present.and_then(|(fact, first)| if fact == self.facts[item] { self.before } else { Some(first) });
        topic == Some(self.values[item])
    }

    /// The strictest test that a value passes. `echoed` needs a wording whose place is above the value.
    pub fn test(&self, item: usize, place: usize) -> Option<&'static str> {
        let value = self.values[item];
        let tests = [
            ("topic", self.is_topic(item)),
            ("last", self.named.last() == Some(&value)),
            ("echoed", self.echoed[item] && place != item),
            ("mentioned", self.named.contains(&value)),
        ];
        tests.into_iter().find(|test| test.1).map(|test| test.0)
    }
}
