//! Matches a pattern against a place in a plan, in every way that it can.

use std::sync::Arc;

use sentplan_tree::Kind;
use smallvec::SmallVec;

use super::scope::Members;
use super::{Location, NodeId, NodeSet, Plan, Scope};
use crate::grammar::Symbol;
use crate::pattern::{Children, Key, Order, Pattern, Rest};
use crate::search::{SHALLOW, with_stack};

/// One way in which a pattern matches.
pub(crate) struct Match {
    pub scope: Scope,
    /// The labels and values that the pattern spells out, and so says.
    pub said: NodeSet,
}

/// How hard to try, and how hard it was.
pub(crate) struct MatchLimits {
    /// Whether children that are owed may be left unmatched.
    pub is_lenient: bool,
    /// A child in any order is taken from this many, the first that remain.
    pub window: usize,
    pub most_matches: usize,
    /// Counts down.
    pub steps: usize,
    /// Whether a limit was met, so that matches may be missing.
    pub was_cut: bool,
}

struct Matcher<'a> {
    plan: &'a Plan<'a>,
    limits: &'a mut MatchLimits,
    variables: SmallVec<[(Symbol, Location); 3]>,
    said: SmallVec<[NodeId; 8]>,
    count: usize,
    /// How many parts are being matched, one within another.
    depth: usize,
}

/// What to do once a part has matched. The matcher's bindings are undone when it returns.
type Then<'t, 'a> = &'t mut dyn FnMut(&mut Matcher<'a>);

impl Plan<'_> {
    /// The matches, with children in the plan's order first. The variables of `scope` stay unless they are bound anew.
    pub fn each_match(&self, pattern: &Pattern, scope: &Scope, limits: &mut MatchLimits, take: &mut dyn FnMut(Match)) {
        let (variables, said) = Default::default();
        let mut matcher = Matcher { plan: self, limits, variables, said, count: 0, depth: 0 };
        let mut location = scope.location.clone();
        // A variable for the whole place sees through the list that holds a plan, and through a rest of one item.
        if matches!(pattern, Pattern::Variable(_)) && (location.node() == self.root || self.is_rest(&location)) {
            location = self.sole_item(&location).map_or(location, Location::Node);
        }
        matcher.each_view(pattern, location, true, &mut |matcher, location| {
            let mut variables = matcher.variables.clone();
            let is_free = |name: Symbol| matcher.variables.iter().all(|(bound, _)| *bound != name);
            variables.extend(scope.variables.iter().filter(|(name, _)| is_free(*name)).cloned());
            let (scope, said) = (Scope { location: location.clone(), variables }, matcher.said.iter().copied());
            take(Match { scope, said: said.collect() });
            matcher.count += 1;
        });
    }

    /// The first match, if one is soon found.
    pub fn first_match(&self, pattern: &Pattern, scope: &Scope) -> Option<Match> {
        let mut limits = MatchLimits { is_lenient: false, window: 16, most_matches: 1, steps: 1000, was_cut: false };
        let mut first = None;
        self.each_match(pattern, scope, &mut limits, &mut |found| first = Some(found));
        first
    }

    /// The label that a pattern of a node must have to match at a place. It looks through lists of one item.
    pub fn label_at(&self, location: &Location) -> Option<Symbol> {
        if self.is_list(location) {
            return self.label_at(&Location::Node(self.sole_item(location)?));
        }
        Some(&self[location.node()]).filter(|node| node.kind == Kind::Node).map(|node| node.labels[0])
    }

    fn is_rest(&self, location: &Location) -> bool {
        matches!(location, Location::Members(_))
    }

    fn is_list(&self, location: &Location) -> bool {
        self.is_rest(location) || matches!(self[location.node()].kind, Kind::List | Kind::Group)
    }

    fn are_equal(&self, one: &Location, other: &Location) -> bool {
        let identities = |location: &Location| -> SmallVec<[NodeId; 2]> {
            let items = match location {
                &Location::Node(node) if self[node].kind != Kind::List => return [self[node].identity][..].into(),
                list => self.members(list).cover,
            };
            self.tops(&items).map(|item| self[item].identity).collect()
        };
        identities(one) == identities(other)
    }
}

impl<'a> Matcher<'a> {
    /// Takes a step, unless a limit is met.
    fn may_go_on(&mut self) -> bool {
        let is_spent = self.limits.steps == 0 || self.count >= self.limits.most_matches;
        self.limits.steps = self.limits.steps.saturating_sub(1);
        self.limits.was_cut |= is_spent;
        !is_spent
    }

    /// Matches a place itself and then, if it is a list of one item, that item.
    fn each_view(
        &mut self,
        pattern: &Pattern,
        mut location: Location,
        says: bool,
        then: &mut dyn FnMut(&mut Self, &Location),
    ) {
        let looks_inside = matches!(pattern, Pattern::Literal(_) | Pattern::Node(..) | Pattern::List(_));
        loop {
            self.view(pattern, &location, says, &mut |matcher| then(matcher, &location));
            let item = (looks_inside && self.plan.is_list(&location)).then(|| self.plan.sole_item(&location));
            let Some(item) = item.flatten() else { return };
            location = Location::Node(item);
            // The item would only be taken for a list of one again.
            if matches!(pattern, Pattern::List(_)) && !self.plan.is_list(&location) {
                return;
            }
        }
    }

    fn part(&mut self, pattern: &Pattern, location: Location, says: bool, then: Then<'_, 'a>) {
        if self.may_go_on() {
            self.depth += 1;
            let is_deep = self.depth > SHALLOW;
            let step = || self.each_view(pattern, location, says, &mut |matcher, _| then(matcher));
            if is_deep {
                with_stack(step)
            } else {
                step()
            };
            self.depth -= 1;
        }
    }

    fn view(&mut self, pattern: &Pattern, location: &Location, says: bool, then: Then<'_, 'a>) {
        let (plan, id) = (self.plan, location.node());
        let is = |kind: Kind| !plan.is_rest(location) && plan[id].kind == kind;
        let said = self.said.len();
        match pattern {
            Pattern::Any => then(self),
            Pattern::Variable(name) => self.bind(*name, location.clone(), then),
            Pattern::Tested(name, inner) => self.part(inner, location.clone(), false, &mut |matcher| {
                matcher.bind(*name, location.clone(), then);
            }),
            Pattern::Literal(value) if is(Kind::Value) && plan[id].labels.contains(value) => {
                self.said.extend(says.then_some(id));
                then(self);
            }
            Pattern::Node(label, children) if is(Kind::Node) && label.is_none_or(|it| it == plan[id].labels[0]) => {
                self.said.extend((says && label.is_some()).then_some(id));
                let group = plan.sole_item(location).filter(|&item| plan[item].kind == Kind::Group);
                // Where the pattern lists no child, it would match the same with the group as through it.
                if group.is_none() || !children.items.is_empty() {
                    self.all_children(children, plan.members(location), says, then);
                }
                if let Some(group) = group {
                    self.all_children(children, plan.members(&Location::Node(group)), says, then);
                }
            }
            Pattern::List(children) if plan.is_list(location) => {
                self.said.extend((says && !plan.is_rest(location) && plan.leaves.contains(id)).then_some(id));
                self.all_children(children, plan.members(location), says, then);
            }
            Pattern::List(children) => {
                let alone = Members { parent: plan[id].parent, cover: plan.cover(location), is_list: true };
                self.all_children(children, alone, says, then);
            }
            Pattern::Literal(_) | Pattern::Node(..) => {}
        }
        self.said.truncate(said);
    }

    fn bind(&mut self, name: Symbol, location: Location, then: Then<'_, 'a>) {
        let earlier = self.variables.iter().find(|(bound, _)| *bound == name);
        if earlier.is_none_or(|(_, earlier)| self.plan.are_equal(earlier, &location)) {
            self.variables.push((name, location));
            then(self);
            self.variables.pop();
        }
    }

    fn all_children(&mut self, children: &Children, members: Members, says: bool, then: Then<'_, 'a>) {
        let plan = self.plan;
        let must_match = |&member: &NodeId| {
            (members.is_list || plan[member].key == Symbol::NONE)
                && plan.owed.first_from(member).is_some_and(|owed| owed < plan[member].end)
        };
        let has_too_many = || plan.tops(&members.cover).filter(must_match).nth(children.items.len()).is_some();
        if children.rest != Rest::None || self.limits.is_lenient || !has_too_many() {
            self.children(children, 0, members, says, then);
        }
    }

    /// Matches the children of a pattern from `next` on against the members that are left.
    fn children(&mut self, children: &Children, next: usize, left: Members, says: bool, then: Then<'_, 'a>) {
        let plan = self.plan;
        let Some(child) = children.items.get(next) else {
            return match children.rest {
                Rest::Variable(name) => self.bind(name, Location::Members(Arc::new(left)), then),
                Rest::None if !self.limits.is_lenient && (&left.cover - &plan.computed).intersects(&plan.owed) => {}
                Rest::None | Rest::Columns => then(self),
            };
        };
        let has_keys = !left.is_list && plan[left.parent].has_keyed_children();
        let with_key = |key| has_keys.then(|| plan.with_key(left.parent, plan.tops(&left.cover), key)).flatten();
        let mut take = |matcher: &mut Self, location: Location| {
            matcher.part(&child.pattern, location.clone(), says, &mut |matcher| {
                let left = Members { cover: &left.cover - &plan.cover(&location), ..left };
                matcher.children(children, next + 1, left, says, then);
            });
        };
        let whole = match (child.key, &child.pattern) {
            (Key::All(key), _) | (Key::None, &Pattern::Variable(key) | &Pattern::Tested(key, _)) => with_key(key),
            _ => None,
        };
        if let Some(location) = whole {
            return take(self, location);
        }
        let fits = |&member: &NodeId| match child.key {
            Key::None => !has_keys || plan[member].key == Symbol::NONE,
            Key::Any => plan[member].key != Symbol::NONE,
            Key::One(key) | Key::All(key) => plan[member].key == key,
        };
        let is_group = plan[left.parent].kind == Kind::Group && !left.is_list;
        let is_free =
            child.key != Key::None || children.order == Order::Any || (children.order == Order::Plan && is_group);
        let mut candidates = plan.tops(&left.cover).filter(fits);
        for member in candidates.by_ref().take(if is_free { self.limits.window } else { 1 }) {
            take(self, Location::Node(member));
        }
        self.limits.was_cut |= is_free && candidates.next().is_some();
    }
}
