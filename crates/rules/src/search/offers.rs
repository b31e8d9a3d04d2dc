//! What a rule offers at a place: the wordings that apply there, with what they say and where their sites lead.

use std::ops::Range;
use std::sync::Arc;

use sentplan_tree::Kind;
use smallvec::SmallVec;

use super::nodes::Nodes;
use super::sites::Prospect;
use super::{Cost, Fallback, History, MatchId, PlaceId, ScopeId, Search, with_stack};
use crate::grammar::{Family, FormulaId, PatternId, RuleIndex, Symbol, Template, TemplateId};
use crate::plan::{Ask, Known, Location, Match, NodeSet, Scope};
use crate::{BackOffStep, GenerateError, Trust};

/// What a fallback pays for leaving a site empty, and for copying a value that has no wording.
const SKIP: u32 = 1;
const COPY: u32 = 6;

/// An offer's position in [`Search::offers`].
pub(crate) type OfferId = u32;

/// A family of wordings with one match of its pattern.
pub(super) struct Offer<S> {
    /// The first of the family, which stands for all unless the search reads words.
    pub template: TemplateId,
    pub scope: ScopeId,
    pub matched: MatchId,
    /// The owed nodes that the wording says without its sites.
    pub said: S,
    /// All but the weight.
    pub cost: Cost,
    /// In [`Search::sites`].
    pub sites: Range<u32>,
    /// Of the wording with its sites.
    pub prospect: Prospect<S>,
    /// The wordings that apply. Conditions that read the text so far are still to be tested.
    pub templates: SmallVec<[TemplateId; 4]>,
}

/// A wording that does not apply.
pub(crate) struct Rejection {
    pub template: TemplateId,
    pub scope: Arc<Scope>,
    pub obstacle: Obstacle,
    /// The nodes that it would say itself, and those that its sites might.
    pub said: NodeSet,
    pub can: NodeSet,
}

#[derive(Clone, Copy)]
pub(crate) enum Obstacle {
    Condition(FormulaId),
    Slot(FormulaId),
    /// The name in a site's brackets is blank.
    Argument(Symbol),
}

impl<'a, S: Nodes> Search<'a, S> {
    /// Where a place's offers are in [`Search::offer_lists`].
    #[inline]
    pub(super) fn offers_of(&mut self, place: PlaceId) -> Result<Range<u32>, GenerateError> {
        match &self.place(place).offers {
            Some(known) => Ok(known.clone()),
            None => with_stack(|| self.list_offers(place)),
        }
    }

    fn list_offers(&mut self, place: PlaceId) -> Result<Range<u32>, GenerateError> {
        let (grammar, mut ids) = (self.plan.grammar, SmallVec::new());
        let (rule, scope) = (self.place(place).rule, self.place(place).scope);
        self.add_offers(rule, scope, &mut ids)?;
        if self.settings.fallback != Fallback::None && !grammar.guesses.has(rule) {
            let is_value =
                matches!(self.scope(scope).location, Location::Node(it) if self.plan[it].kind == Kind::Value);
            if self.settings.fallback == Fallback::Diagnose || grammar[rule].is_sentences || rule == grammar.start() {
                self.add_offers(grammar.guesses.skip(), scope, &mut ids)?;
            } else if is_value {
                self.add_offers(grammar.guesses.copy(), scope, &mut ids)?;
            }
        }
        let list = self.offer_lists.len() as u32..(self.offer_lists.len() + ids.len()) as u32;
        self.offer_lists.extend_from_slice(&ids);
        let place = &mut self.places[place as usize];
        let mut prospects = ids.iter().map(|&id| &self.offers[id as usize].prospect);
        let first = prospects.next().cloned().unwrap_or_default();
        place.prospect = prospects.fold(first, Prospect::or);
        (place.offers, place.is_sorted) = (Some(list.clone()), false);
        Ok(list)
    }

    /// Puts the offers first that cost least for each node that they say.
    pub(super) fn sort_offers(&mut self, place: PlaceId) {
        let place = &mut self.places[place as usize];
        if let Some(list) = place.offers.clone().filter(|_| !std::mem::replace(&mut place.is_sorted, true)) {
            self.offer_lists[list.start as usize..list.end as usize].sort_by_cached_key(|&id| {
                let Prospect { sure, least, .. } = &self.offers[id as usize].prospect;
                Cost { weight: least / f64::from(sure.size().max(1)), ..Cost::default() }.key().1
            });
        }
    }

    fn add_offers(
        &mut self,
        rule: RuleIndex,
        scope: ScopeId,
        ids: &mut SmallVec<[OfferId; 32]>,
    ) -> Result<(), GenerateError> {
        let (plan, location) = (self.plan, &self.scope(scope).location);
        let mut families = SmallVec::<[&'a Family; 32]>::new();
        if self.settings.fallback == Fallback::Diagnose {
            families.extend(&plan.grammar[rule].families);
        } else {
            let candidates =
                plan.grammar[rule].candidates(plan.label_at(location), self.scopes.signature(plan, location));
            candidates.for_each(|family| families.push(family));
        }
        for alike in families.chunk_by(|one, other| one.pattern == other.pattern) {
            let Some(pattern) = alike[0].pattern else {
                let matched = self.scopes.plain_match(scope, &mut self.out);
                for family in alike {
                    self.offer(family, scope, matched)?.into_iter().for_each(|id| ids.push(id));
                }
                continue;
            };
            for (count, at) in self.matches_of(pattern, scope)?.enumerate() {
                if !self.effort.admits_match(count) {
                    break;
                }
                for family in alike {
                    self.offer(family, scope, at)?.into_iter().for_each(|id| ids.push(id));
                }
                self.effort.spend(alike.len())?;
            }
        }
        Ok(())
    }

    /// Where the matches of a pattern are in [`Derivations::matches`](super::Derivations). Rules that share a pattern share its scopes, and so
    /// the answers to their tests.
    fn matches_of(&mut self, pattern: PatternId, scope: ScopeId) -> Result<Range<u32>, GenerateError> {
        if let Some(known) = self.matches_at.get(&(pattern, scope)) {
            return Ok(known.clone());
        }
        let (plan, here, first) = (self.plan, self.scope(scope).clone(), self.out.matches.len() as u32);
        let mut limits = self.effort.match_limits(self.settings.fallback != Fallback::None);
        let allowed = limits.steps;
        plan.each_match(&plan.grammar[pattern], &here, &mut limits, &mut |Match { scope, said }| {
            // No site leads to a scope with the variables of a match, but only to one with those that it uses.
            let scope = if scope.variables.is_empty() {
                self.scopes.id(scope, &mut self.out)
            } else {
                self.scopes.add(scope, &mut self.out)
            };
            self.out.matches.push((scope, said));
        });
        self.effort.spend_on_matches(allowed, &limits)?;
        self.matches_at.insert((pattern, scope), first..self.out.matches.len() as u32);
        Ok(first..self.out.matches.len() as u32)
    }

    /// The offer of a family at `outer`, if any of its wordings applies and its sites have offers too.
    fn offer(&mut self, family: &Family, outer: ScopeId, matched: MatchId) -> Result<Option<OfferId>, GenerateError> {
        let (plan, settings, scope) = (self.plan, self.settings, self.out.matches[matched as usize].0);
        let first = &plan.grammar[family.templates[0]];
        let wanted = if first.refers { usize::MAX } else { self.variety };
        let (mut templates, mut rejected) = (SmallVec::<[TemplateId; 4]>::new(), Vec::new());
        for &template in &family.templates {
            if templates.len() >= wanted {
                break;
            } else if self.is_allowed(template, self.scope(scope)) {
                match self.obstacle(&plan.grammar[template], scope) {
                    None => templates.push(template),
                    Some(obstacle) if settings.fallback == Fallback::Diagnose => rejected.push((template, obstacle)),
                    Some(_) => {}
                }
            }
        }
        if templates.is_empty() && rejected.is_empty() {
            return Ok(None);
        }
        let Some((sites, ahead)) = self.open_sites(first, outer, scope)? else { return Ok(None) };
        let (said, cost) = self.own_part(first, matched, sites.clone());
        for (template, obstacle) in rejected {
            let (scope, said, can) = (self.scope(scope).clone(), said.each().collect(), ahead.can.each().collect());
            self.out.rejections.push(Rejection { template, scope, obstacle, said, can });
        }
        let Some(&heaviest) = templates.first() else { return Ok(None) };
        if settings.fallback == Fallback::Diagnose {
            said.each().for_each(|node| self.out.sayable.insert(node));
        }
        let (sure, can, least) = (said.and(&self.leaves), said.clone(), plan.grammar[heaviest].cost);
        let prospect = Prospect { sure, can, least, repeats: cost.repeats > 0 }.then(&ahead);
        let template = family.templates[0];
        self.offers.push(Offer { template, scope, matched, said, cost, sites, prospect, templates });
        Ok(Some(self.offers.len() as OfferId - 1))
    }

    /// The owed nodes that a wording says without its sites, and what that costs besides its weight.
    fn own_part(&self, template: &Template, matched: MatchId, sites: Range<u32>) -> (S, Cost) {
        let (plan, settings, (scope, matched)) = (self.plan, self.settings, &self.out.matches[matched as usize]);
        let guessed = match template.rule {
            rule if rule == plan.grammar.guesses.skip() => SKIP,
            rule if rule == plan.grammar.guesses.copy() => COPY,
            _ => 0,
        };
        if template.only_joins && matched.is_empty() && sites.into_iter().all(|at| !self.sites[at as usize].is_forced) {
            return (S::default(), Cost { guessed, ..Cost::default() });
        }
        let own = plan.said_by(template, self.scope(*scope), matched);
        let wishes = [(settings.verbatim && !template.refers, &own.worded), (!settings.pronouns, &own.shared)];
        let unwanted = wishes.iter().filter(|wish| wish.0).map(|wish| wish.1.count_shared(&plan.values)).sum();
        let repeats = if own.twice.is_empty() { 0 } else { (&own.twice & &plan.owed).count_shared(&plan.leaves) };
        (S::of(&own.all).and(&self.owed), Cost { guessed, repeats, unwanted, weight: 0.0 })
    }

    /// Whether one of an offer's wordings applies after this history.
    pub(super) fn applies(&mut self, template: &Template, scope: ScopeId, history: &History<S>) -> bool {
        let Some(when) = template.when.filter(|_| template.refers) else { return true };
        self.plan
            .grammar
            .conditions
            .holds(when, |test| self.ask(Ask::Holds(test), scope, self.known(test, scope, history)))
    }

    /// Whether the request lets a wording be used.
    fn is_allowed(&self, id: TemplateId, scope: &Arc<Scope>) -> bool {
        let (grammar, settings) = (self.plan.grammar, self.settings);
        let template = &grammar[id];
        let is_trusted = match settings.trust {
            Trust::Approved => template.doubt.is_none(),
            Trust::Attested | Trust::Recombined => !template.is_spliced(),
            Trust::Spliced => true,
        };
        (is_trusted && template.doubt.is_none_or(|doubt| doubt <= settings.max_doubt))
            && !(settings.strict && template.back_off >= Some(BackOffStep::MissingForm))
            && !(settings.obeys_bans && grammar.bans.has_banned(id))
            && !settings.excluded.iter().any(|(excluded, place)| *excluded == id && place == scope)
    }

    fn obstacle(&mut self, template: &Template, scope: ScopeId) -> Option<Obstacle> {
        let plan = self.plan;
        if let Some(when) = template.when.filter(|_| !template.refers)
            && !plan.grammar.conditions.holds(when, |test| self.ask(Ask::Holds(test), scope, Known::NOTHING))
        {
            return Some(Obstacle::Condition(when));
        }
        for slot in template.slots() {
            let is_given = |path: &[Symbol]| match plan.locate(path, self.scope(scope)) {
                Some((Location::Node(node), [])) => plan.values.contains(node) || plan[node].kind == Kind::List,
                found => matches!(found, Some((_, []))),
            };
            let is_sure = !self.settings.tries_slots && slot.mentions.iter().all(|mention| is_given(&mention.path));
            if !is_sure && !self.ask(Ask::Writes(slot.formula), scope, Known::NOTHING) {
                return Some(Obstacle::Slot(slot.formula));
            }
        }
        let mut arguments = template.sites().filter_map(|site| site.argument.as_ref());
        let here = self.scope(scope);
        let is_variable = |path: &[Symbol]| path.len() == 1 && here.variables.iter().any(|(name, _)| *name == path[0]);
        arguments
            .find(|it| !is_variable(&it.path) && plan.locate(&it.path, here).is_none())
            .map(|it| Obstacle::Argument(it.path[it.path.len() - 1]))
    }
}
