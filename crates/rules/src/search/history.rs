//! What the rest of a text needs to know of its beginning.

use sentplan_tree::Kind;

use super::{Opening, Position, ScopeId, Search};
use crate::Trust;
use crate::grammar::{Filters, Piece, Slot, Test, TestId};
use crate::plan::{Known, Location, NO_NODE, NodeId, NodeSet, Plan, Scope};

/// In the goal of a site, these stand for the fields of the text before it where those are no value of its place. So a
/// goal is solved once for all the texts that differ only in what it cannot see.
const OUTER_FIRST: NodeId = NO_NODE - 1;
const OUTER_BEFORE: NodeId = NO_NODE - 2;
const OUTER_LAST: NodeId = NO_NODE - 3;

/// Values are named by their identities. A field is kept up only if the file or the request reads it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct History {
    /// The first value that the latest fact said, and that of the fact before.
    first: NodeId,
    before: NodeId,
    /// The value with which the text ends.
    last: NodeId,
    /// The facts that have said a value, and the values that have been named.
    known: NodeSet,
    /// How much of the target has been written, if the text must follow it here.
    pub offset: Option<u32>,
    /// The open sentence's position in [`Search::sentences`].
    sentence: u32,
}

impl History {
    /// The history after a site, given that of its goal.
    pub fn after(&self, inner: &Self, offset: Option<u32>) -> Self {
        let [first, before, last] = [inner.first, inner.before, inner.last].map(|value| match value {
            OUTER_FIRST => self.first,
            OUTER_BEFORE => self.before,
            OUTER_LAST => self.last,
            own => own,
        });
        Self { first, before, last, known: &self.known | &inner.known, offset, sentence: inner.sentence }
    }

    /// Only a fact that is under way looks two facts back. Forgetting that lets more states merge.
    pub fn forget_finished_facts(&mut self, remaining: &NodeSet, plan: &Plan) {
        let is_fact = |node: NodeId| plan[node].kind == Kind::Node;
        if self.before != NO_NODE
            && remaining.iter().take(1).all(is_fact)
            && !(&self.known & remaining).iter().any(is_fact)
        {
            self.before = NO_NODE;
        }
    }

    fn say(&mut self, plan: &Plan, values: impl Iterator<Item = NodeId>, is_named: bool) {
        for value in values {
            let (fact, identity) = (plan[value].fact, plan[value].identity);
            if plan.grammar.tests.topic && !self.known.contains(fact) {
                self.known.insert(fact);
                // "Ash and Elm are open" is about both, so "it" cannot follow for either.
                let list = list_of(plan, value).filter(|_| plan.children(plan[value].parent).nth(1).is_some());
                (self.before, self.first) = (self.first, list.unwrap_or(identity));
            }
            if is_named && plan.grammar.tests.mentioned {
                self.known.insert(identity);
            }
        }
    }

    fn write(&mut self, plan: &Plan, slot: &Slot, scope: &Scope) {
        let is_named = !plan.describes(slot, scope);
        self.say(plan, plan.values_mentioned(&slot.mentions, scope), is_named);
        if plan.grammar.tests.last {
            let mut written = plan.values_mentioned(&slot.mentions, scope).map(|value| plan[value].identity);
            let one = written.next().filter(|&first| written.all(|other| other == first));
            let mut lists = plan.values_mentioned(&slot.mentions, scope).map(|value| list_of(plan, value));
            let list = || lists.next()?.filter(|&first| lists.all(|other| other == Some(first)));
            self.last = one.or_else(list).unwrap_or(NO_NODE);
        }
    }
}

impl Search<'_> {
    /// Whether two wordings of one family can fare differently.
    pub(super) fn reads_words(&self) -> bool {
        self.settings.target.is_some() || self.settings.trust == Trust::Attested
    }

    fn reads_history(&self) -> bool {
        self.settings.pronouns && self.plan.grammar.tests.read_history()
    }

    /// What a running text has said before this plan.
    pub(super) fn first_history(&self) -> History {
        let (plan, offset) = (self.plan, self.settings.target.map(|_| 0));
        let mut history =
            History { first: NO_NODE, before: NO_NODE, last: NO_NODE, known: NodeSet::default(), offset, sentence: 0 };
        for mention in self.settings.discourse.mentions.iter().filter(|_| self.reads_history()) {
            let mut values = plan.values.iter().filter(|&value| value >= plan.root);
            let identity = values.find(|&value| plan.spelling(value) == mention.value).map(|it| plan[it].identity);
            if mention.starts_fact {
                history.first = identity.unwrap_or(NO_NODE);
            }
            identity.into_iter().filter(|_| mention.named).for_each(|identity| history.known.insert(identity));
        }
        history
    }

    /// The history with which a site's goal starts, and the filters that keep it from following the target itself.
    pub(super) fn history_within(&self, outer: &History, position: &Position) -> (History, Option<Filters>) {
        let (plan, mut inner) = (self.plan, outer.clone());
        if self.reads_history() {
            let scope = &self.scopes[self.offers[position.offer as usize].sites[position.site].scope];
            let mut seen = NodeSet::default();
            for place in scope.variables.iter().map(|(_, place)| place).chain([&scope.location]) {
                for value in (&plan.cover(place) & &plan.values).iter() {
                    seen.insert(plan[value].identity);
                    seen.insert(plan[value].fact);
                    list_of(plan, value).into_iter().for_each(|list| seen.insert(list));
                }
            }
            let see = |value: NodeId, otherwise| if seen.contains(value) { value } else { otherwise };
            (inner.first, inner.last) = (see(outer.first, OUTER_FIRST), see(outer.last, OUTER_LAST));
            (inner.before, inner.known) = (see(outer.before, OUTER_BEFORE), &outer.known & &seen);
        }
        let filters = outer.offset.and_then(|_| plan.grammar[position.template].sites().nth(position.site)?.filters);
        let filters = filters.filter(|filters| !filters.keep_letters);
        inner.offset = outer.offset.filter(|_| filters.is_none());
        (inner, filters)
    }

    /// What a discourse test is to see.
    pub(super) fn known(&self, test: TestId, scope: ScopeId, history: &History) -> Known {
        let (plan, mut known) = (self.plan, Known::NOTHING);
        let paths = match &plan.grammar.conditions[test] {
            Test::Holds(formula) if self.settings.pronouns && formula.reads_history() => &formula.paths,
            _ => return known,
        };
        for (place, _) in paths.iter().filter_map(|path| plan.locate(path, &self.scopes[scope])) {
            for value in (&plan.cover(&place) & &plan.values).iter() {
                let identity = plan[value].identity;
                let topic = if history.known.contains(plan[value].fact) { history.before } else { history.first };
                known.topic = if identity == topic { value } else { known.topic };
                known.last = if identity == history.last { value } else { known.last };
                known.last = if list_of(plan, value) == Some(history.last) { plan[value].parent } else { known.last };
                if history.known.contains(identity) {
                    known.mentioned.get_or_insert_default().insert(value);
                }
            }
        }
        known
    }

    /// Whether nothing that the search looks at follows a site in its wording.
    pub(super) fn is_tail(&self, position: &Position) -> bool {
        let template = &self.plan.grammar[position.template];
        let matters = |piece: &Piece| match piece {
            Piece::Words(words) => {
                self.reads_words() || (self.reads_history() && self.plan.grammar.tests.last && words.has_letters)
            }
            _ => self.reads_words() || self.reads_history(),
        };
        let mut trailer = template.pieces.iter().rev().take_while(|piece| !matches!(piece, Piece::Site(_)));
        position.site + 1 == self.offers[position.offer as usize].sites.len() && !trailer.any(matters)
    }

    /// Takes in the part of a wording that leads up to a site, or to its end. `None` if the text cannot go on so.
    pub(super) fn read_on(&mut self, history: &mut History, position: &Position) -> Option<()> {
        if !self.reads_history() && !self.reads_words() {
            return Some(());
        }
        let (plan, offer) = (self.plan, &self.offers[position.offer as usize]);
        let (template, scope) = (&plan.grammar[position.template], &*self.scopes[offer.scope]);
        let pieces = template.pieces.split(|piece| matches!(piece, Piece::Site(_))).nth(position.site)?;
        if let (Some(target), Some(offset)) = (self.settings.target, &mut history.offset) {
            *offset = target.read(*offset, pieces, plan, scope)?;
        }
        if self.settings.trust == Trust::Attested {
            let mut sentence = self.sentences[history.sentence as usize].clone();
            let begun = (position.site == 0).then(|| sentence.begin(plan.grammar, template));
            let trusts = begun.into_iter().chain(pieces.iter().map(|piece| sentence.read(template, piece)));
            trusts.min().is_none_or(|least| least >= Trust::Attested).then_some(())?;
            history.sentence = self.sentences.insert_full(sentence).0 as u32;
        }
        if !self.reads_history() {
            return Some(());
        }
        let said = |mentions| plan.values_mentioned(mentions, scope);
        match position.site.checked_sub(1).and_then(|site| template.sites().nth(site)?.argument.as_ref()) {
            None if position.site == 0 && template.refers => history.say(plan, said(&template.says), false),
            // The site has said these through a value that is equal to them.
            Some(argument) if scope.variables.len() > 1 => {
                let mut is_first = true;
                plan.each_mentioned(argument, scope, |place| {
                    if !std::mem::take(&mut is_first) {
                        history.say(plan, plan.values_at(&place), false);
                    }
                });
            }
            _ => {}
        }
        for piece in pieces {
            match piece {
                Piece::Words(words) if words.has_letters => history.last = NO_NODE,
                Piece::Slot(slot) => history.write(plan, slot, scope),
                _ => {}
            }
        }
        // What the wording says in its own words counts last, but before it goes on to the rest of a list.
        let own_end = offer.sites.iter().position(|site| site.opening != Opening::Goal).unwrap_or(offer.sites.len());
        if position.site == own_end {
            let (matched, says) =
                (&offer.matched & &plan.values, if template.refers { &[][..] } else { &template.says });
            history.say(plan, said(says).chain(matched.iter()), true);
            if let Location::Node(value) = scope.location
                && (plan.grammar.tests.last && plan[value].kind == Kind::Value && offer.sites.is_empty())
                && (matched.contains(value) || !says.is_empty())
            {
                history.last = plan[value].identity;
            }
        }
        Some(())
    }
}

/// The identity of the cell's list that a value is in.
fn list_of(plan: &Plan, value: NodeId) -> Option<NodeId> {
    let list = Some(plan[value].parent).filter(|&parent| parent > plan.root && parent != NO_NODE)?;
    (plan[list].kind == Kind::List).then_some(plan[list].identity)
}
