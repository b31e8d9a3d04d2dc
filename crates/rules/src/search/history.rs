//! What the rest of a text needs to know of its beginning.

use std::hash::{Hash, Hasher};

use sentplan_tree::Kind;

use super::nodes::Nodes;
use super::{PlaceId, Position, ScopeId, Search};
use crate::Trust;
use crate::grammar::{Piece, Slot, Template, Test, TestId};
use crate::plan::{Known, Location, NO_NODE, NodeId, Plan, Scope};

/// In the goal of a site, these stand for the fields of the text before it where those are no value of its place. So a
/// goal is solved once for all the texts that differ only in what it cannot see.
const OUTER_FIRST: NodeId = NO_NODE - 1;
const OUTER_BEFORE: NodeId = NO_NODE - 2;
const OUTER_LAST: NodeId = NO_NODE - 3;

/// Values are named by their identities. A field is kept up only if the file or the request reads it.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct History<S> {
    /// The first value that the latest fact said, and that of the fact before.
    first: NodeId,
    before: NodeId,
    /// The value with which the text ends.
    last: NodeId,
    /// The facts that have said a value, and the values that have been named.
    known: S,
    /// How much of the target has been written, if the text must follow it here.
    pub offset: Option<u32>,
    /// The open sentence's position in [`Search::sentences`].
    sentence: u32,
}

impl<S: Hash> Hash for History<S> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let low = self.first ^ self.last << 16 ^ self.before << 8;
        state.write_u64(u64::from(low) << 32 | u64::from(self.offset.unwrap_or(0) ^ self.sentence << 16));
        self.known.hash(state);
    }
}

impl<S: Nodes> History<S> {
    /// The history after a site, given that of its goal.
    pub fn after(&self, inner: &Self) -> Self {
        let [first, before, last] = [inner.first, inner.before, inner.last].map(|value| match value {
            OUTER_FIRST => self.first,
            OUTER_BEFORE => self.before,
            OUTER_LAST => self.last,
            own => own,
        });
        Self { first, before, last, known: self.known.or(&inner.known), ..*inner }
    }

    /// Only a fact that is under way looks two facts back. Forgetting that lets more states merge.
    pub fn forget_finished_facts(&mut self, remaining: &S, facts: &S) {
        if self.before != NO_NODE
            && remaining.each().take(1).all(|node| facts.has(node))
            && !self.known.and(remaining).meets(facts)
        {
            self.before = NO_NODE;
        }
    }

    fn say(&mut self, plan: &Plan, value: NodeId, is_named: bool) {
        let (fact, identity) = (plan[value].fact, plan[value].identity);
        if plan.grammar.tests.topic && !self.known.has(fact) {
            self.known.add(fact);
            // "Ash and Elm are open" is about both, so "it" cannot follow for either.
            let list = list_of(plan, value).filter(|_| plan.children(plan[value].parent).nth(1).is_some());
            (self.before, self.first) = (self.first, list.unwrap_or(identity));
        }
        if is_named && plan.grammar.tests.mentioned {
            self.known.add(identity);
        }
    }

    fn write(&mut self, plan: &Plan, slot: &Slot, scope: &Scope) {
        let is_named = !plan.describes(slot, scope);
        // The value that it writes, and the list that it writes from, if there is just one.
        let mut sole: Option<[Option<NodeId>; 2]> = None;
        plan.each_value_mentioned(&slot.mentions, scope, |value| {
            self.say(plan, value, is_named);
            let own = [Some(plan[value].identity), list_of(plan, value)];
            sole = Some(sole.map_or(own, |sole| [0, 1].map(|at| sole[at].filter(|_| sole[at] == own[at]))));
        });
        if plan.grammar.tests.last {
            self.last = sole.and_then(|[value, list]| value.or(list)).unwrap_or(NO_NODE);
        }
    }
}

impl<S: Nodes> Search<'_, S> {
    /// What a running text has said before this plan.
    pub(super) fn first_history(&self) -> History<S> {
        let (plan, offset) = (self.plan, self.settings.target.map(|_| 0));
        let mut history =
            History { first: NO_NODE, before: NO_NODE, last: NO_NODE, known: S::default(), offset, sentence: 0 };
        for mention in self.settings.discourse.mentions.iter().filter(|_| self.reads_history) {
            let mut values = plan.values.iter().filter(|&value| value >= plan.root);
            let identity = values.find(|&value| plan.spelling(value) == mention.value).map(|it| plan[it].identity);
            if mention.starts_fact {
                history.first = identity.unwrap_or(NO_NODE);
            }
            identity.into_iter().filter(|_| mention.named).for_each(|identity| history.known.add(identity));
        }
        history
    }

    /// The history with which the goal of a place starts.
    pub(super) fn history_within(&self, outer: &History<S>, place: PlaceId) -> History<S> {
        if !self.reads_history {
            return outer.clone();
        }
        let (plan, place) = (self.plan, self.place(place));
        let (scope, tests) = (self.scope(place.scope), plan.grammar[place.rule].tests);
        let seen = self.scopes.seen(place.scope).get_or_init(|| {
            let mut seen = S::default();
            for place in scope.variables.iter().map(|(_, place)| place).chain([&scope.location]) {
                for value in (&plan.cover(place) & &plan.values).iter() {
                    seen.add(plan[value].identity);
                    seen.add(plan[value].fact);
                    list_of(plan, value).into_iter().for_each(|list| seen.add(list));
                }
            }
            seen
        });
        let see = |is_read: bool, value, otherwise| if is_read && seen.has(value) { value } else { otherwise };
        let known = outer.known.and(seen);
        History {
            first: see(tests.topic, outer.first, OUTER_FIRST),
            before: see(tests.topic, outer.before, OUTER_BEFORE),
            last: see(tests.last, outer.last, OUTER_LAST),
            known: if tests.mentioned { known } else { known.without(&self.values) },
            ..*outer
        }
    }

    /// What a discourse test is to see.
    pub(super) fn known(&self, test: TestId, scope: ScopeId, history: &History<S>) -> Known {
        let (plan, mut known) = (self.plan, Known::NOTHING);
        let paths = match &plan.grammar.conditions[test] {
            Test::Holds(formula) if self.settings.pronouns && formula.reads_history() => &formula.paths,
            _ => return known,
        };
        for (place, _) in paths.iter().filter_map(|path| plan.locate(path, self.scope(scope))) {
            for value in (&plan.cover(&place) & &plan.values).iter() {
                let identity = plan[value].identity;
                let topic = if history.known.has(plan[value].fact) { history.before } else { history.first };
                known.topic = if identity == topic { value } else { known.topic };
                known.last = if identity == history.last { value } else { known.last };
                known.last = if list_of(plan, value) == Some(history.last) { plan[value].parent } else { known.last };
                if history.known.has(identity) {
                    known.mentioned.get_or_insert_default().insert(value);
                }
            }
        }
        known
    }

    /// Whether nothing that the search looks at follows a wording's last site. `leads_back` is whether any site does.
    pub(super) fn ends_with_site(&self, template: &Template, leads_back: bool) -> bool {
        let mut trailer = template.pieces.iter().rev().take_while(|piece| !matches!(piece, Piece::Site(_)));
        let matters = |piece: &Piece| match piece {
            Piece::Words(words) => self.plan.grammar.tests.last && words.has_letters,
            _ => true,
        };
        !self.reads_history || (leads_back && !trailer.any(matters))
    }

    /// Takes in the part of a wording that leads up to a site, or to its end. `None` if the text cannot go on so.
    #[inline]
    pub(super) fn read_on(&mut self, history: &mut History<S>, position: Position) -> Option<()> {
        if self.reads_words {
            self.read_words(history, position)?;
        }
        if self.reads_history {
            self.read_values(history, position);
        }
        Some(())
    }

    fn read_words(&mut self, history: &mut History<S>, position: Position) -> Option<()> {
        let (plan, template) = (self.plan, &self.plan.grammar[position.template]);
        let pieces = template.pieces_before(position.site as usize);
        if let (Some(target), Some(offset)) = (self.settings.target, &mut history.offset) {
            *offset = target.read(*offset, pieces, plan, self.scope(self.offers[position.offer as usize].scope))?;
        }
        if self.settings.trust == Trust::Attested {
            let mut sentence = self.sentences[history.sentence as usize].clone();
            let begun = (position.site == 0).then(|| sentence.begin(plan.grammar, template));
            let trusts = begun.into_iter().chain(pieces.iter().map(|piece| sentence.read(template, piece)));
            trusts.min().is_none_or(|least| least >= Trust::Attested).then_some(())?;
            history.sentence = self.sentences.insert_full(sentence).0 as u32;
        }
        Some(())
    }

    fn read_values(&self, history: &mut History<S>, position: Position) {
        let (plan, offer, site) = (self.plan, &self.offers[position.offer as usize], position.site as usize);
        let (template, scope) = (&plan.grammar[position.template], self.scope(offer.scope));
        let (sites, (_, matched)) = (self.sites_of(position.offer), &self.out.matches[offer.matched as usize]);
        if site == 0 && template.refers {
            plan.each_value_mentioned(&template.says, scope, |value| history.say(plan, value, false));
        } else if site > 0
            && sites[site - 1].is_forced
            && let Some(argument) = template.site(site - 1).and_then(|site| site.argument.as_ref())
        {
            // The site has said these through a value that is equal to them.
            for place in plan.mentioned(argument, scope).iter().skip(1) {
                plan.values_at(place).for_each(|value| history.say(plan, value, false));
            }
        }
        for piece in template.pieces_before(site) {
            match piece {
                Piece::Words(words) if words.has_letters => history.last = NO_NODE,
                Piece::Slot(slot) => history.write(plan, slot, scope),
                _ => {}
            }
        }
        // What the wording says in its own words counts last, but before it goes on to the rest of a list.
        let own_end = || sites.iter().position(|site| site.opening.leads_back()).unwrap_or(sites.len());
        if (!template.says.is_empty() || !matched.is_empty()) && site == own_end() {
            let (matched, says) =
                (S::of(matched).and(&self.values), if template.refers { &[][..] } else { &template.says });
            plan.each_value_mentioned(says, scope, |value| history.say(plan, value, true));
            matched.each().for_each(|value| history.say(plan, value, true));
            if let Location::Node(value) = scope.location
                && (plan.grammar.tests.last && plan[value].kind == Kind::Value && sites.is_empty())
                && (matched.has(value) || !says.is_empty())
            {
                history.last = plan[value].identity;
            }
        }
    }
}

/// The identity of the cell's list that a value is in.
fn list_of(plan: &Plan, value: NodeId) -> Option<NodeId> {
    let list = Some(plan[value].parent).filter(|&parent| parent > plan.root && parent != NO_NODE)?;
    (plan[list].kind == Kind::List).then_some(plan[list].identity)
}
