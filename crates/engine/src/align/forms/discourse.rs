//! Follows an example as the decoder would, to find which test lets a wording leave a value unnamed.

use sentplan_tree::Kind;

use super::mentions::Pair;

const TOPIC: &str = "topic";
pub(super) const LAST: &str = "last";
pub(super) const MENTIONED: &str = "mentioned";

pub(super) struct Discourse {
    /// For each item of the plan, the first one that equals it, its fact, and whether a later twin has it too.
    values: Vec<usize>,
    facts: Vec<usize>,
    echoed: Vec<bool>,
    /// The facts that have said a value, in order, each with its first.
    begun: Vec<(usize, usize)>,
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
            begun: Vec::new(),
            named: Vec::new(),
        }
    }

    pub fn say(&mut self, item: usize, is_named: bool) {
        if !self.has_begun(item) {
            self.begun.push((self.facts[item], self.values[item]));
        }
        self.named.extend(is_named.then_some(self.values[item]));
    }

    fn has_begun(&self, item: usize) -> bool {
        self.begun.iter().any(|&(fact, _)| fact == self.facts[item])
    }

    pub fn is_topic(&self, item: usize) -> bool {
        self.begun
            .iter()
            .nth_back(usize::from(self.has_begun(item)))
            .is_some_and(|&(_, first)| first == self.values[item])
    }

    /// The strictest test that a value without a slot passes, given the node that stands for it, if any.
    pub fn test(&self, item: usize, node: Option<Kind>) -> Option<&'static str> {
        let (value, is_last) = (self.values[item], self.named.last() == Some(&self.values[item]));
        let tests = [
            ("echoed", node.is_none() && self.echoed[item]),
            (LAST, node == Some(Kind::Reference) && is_last),
            (TOPIC, self.is_topic(item)),
            (LAST, is_last),
            (MENTIONED, self.named.contains(&value)),
        ];
        tests.into_iter().find(|test| test.1).map(|test| test.0)
    }
}
