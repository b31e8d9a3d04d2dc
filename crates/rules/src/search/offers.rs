//! What a rule offers at a place: the wordings that apply there, with what they say and where their sites lead.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use sentplan_tree::Kind;
use smallvec::SmallVec;

use super::{Cost, Fallback, History, ScopeId, Search};
use crate::grammar::{Family, FormulaId, RuleIndex, Site, Symbol, Template, TemplateId};
use crate::plan::{Ask, Known, Location, Match, NodeSet, Scope};
use crate::{BackOffStep, GenerateError, Trust};

/// What a fallback pays for leaving a site empty, and for copying a value that has no wording.
const SKIP: u32 = 1;
const COPY: u32 = 6;

/// An offer's position in [`Search::offers`]. The matches of one pattern are in the order in which they were found.
pub(crate) type OfferId = u32;

/// A family of wordings with one match of its pattern.
pub(super) struct Offer<'a> {
    pub family: &'a Family,
    pub scope: ScopeId,
    /// What the pattern says.
    pub matched: NodeSet,
    /// The owed nodes that the wording says without its sites.
    pub said: NodeSet,
    /// All but the weight.
    pub cost: Cost,
    pub sites: Vec<OpenSite>,
    /// The wordings that apply. Conditions that read the text so far are still to be tested.
    templates: SmallVec<[TemplateId; 2]>,
}

pub(super) struct OpenSite {
    pub rule: RuleIndex,
    pub scope: ScopeId,
    pub opening: Opening,
    /// At least the nodes that it can say, and those that the wording's later sites can.
    pub can: NodeSet,
    pub later: NodeSet,
    /// What it must say because that stands for equal nodes too.
    pub forced: NodeSet,
}

/// How a site is filled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Opening {
    /// As a goal of its own.
    Goal,
    /// In the same goal, at a part of the wording's place.
    Below,
    /// In the same goal, at any other place.
    Beside,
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

impl<'a> Search<'a> {
    pub(super) fn offers_of(&mut self, rule: RuleIndex, scope: ScopeId) -> Result<Range<OfferId>, GenerateError> {
        if let Some(known) = self.offers_at.get(&(rule, scope)) {
            return Ok(known.clone());
        }
        let (grammar, first) = (self.plan.grammar, self.offers.len() as OfferId);
        self.add_offers(rule, scope)?;
        if self.settings.fallback != Fallback::None && !grammar.guesses.has(rule) {
            let is_value =
                matches!(self.scopes[scope].location, Location::Node(it) if self.plan[it].kind == Kind::Value);
            if self.settings.fallback == Fallback::Diagnose || grammar[rule].is_sentences || rule == grammar.start() {
                self.add_offers(grammar.guesses.skip(), scope)?;
            } else if is_value {
                self.add_offers(grammar.guesses.copy(), scope)?;
            }
        }
        let offers = first..self.offers.len() as OfferId;
        self.offers_at.insert((rule, scope), offers.clone());
        Ok(offers)
    }

    fn add_offers(&mut self, rule: RuleIndex, scope: ScopeId) -> Result<(), GenerateError> {
        let (plan, families) = (self.plan, &self.plan.grammar[rule].families);
        let candidates = self.candidates.entry(rule).or_insert_with(|| match self.settings.fallback {
            Fallback::Diagnose => (0..families.len()).collect(),
            _ => plan.grammar[rule].candidates(&self.present).into(),
        });
        let (candidates, here) = (Rc::clone(candidates), self.scopes[scope].clone());
        for alike in candidates.chunk_by(|&one, &other| families[one].pattern == families[other].pattern) {
            let Some(pattern) = families[alike[0]].pattern else {
                alike.iter().for_each(|&family| self.offer(&families[family], scope, scope, &NodeSet::default()));
                continue;
            };
            let mut limits = self.effort.match_limits(self.settings.fallback != Fallback::None);
            let allowed = limits.steps;
            for Match { scope: inner, said } in plan.matches(&plan.grammar[pattern], &here, &mut limits) {
                let inner = self.scope_id(inner);
                alike.iter().for_each(|&family| self.offer(&families[family], scope, inner, &said));
                self.effort.spend(alike.len())?;
            }
            self.effort.spend_on_matches(allowed, &limits)?;
        }
        Ok(())
    }

    /// Adds the offer of a family at `outer`, if any of its wordings applies.
    fn offer(&mut self, family: &'a Family, outer: ScopeId, scope: ScopeId, matched: &NodeSet) {
        let (plan, settings) = (self.plan, self.settings);
        let (first, here) = (&plan.grammar[family.templates[0]], self.scopes[scope].clone());
        let wanted = if first.refers { usize::MAX } else { self.variety() };
        let (mut templates, mut rejected) = (SmallVec::new(), Vec::new());
        for &template in &family.templates {
            if templates.len() >= wanted {
                break;
            } else if self.is_allowed(template, &here) {
                match self.obstacle(&plan.grammar[template], scope) {
                    None => templates.push(template),
                    Some(obstacle) if settings.fallback == Fallback::Diagnose => rejected.push((template, obstacle)),
                    Some(_) => {}
                }
            }
        }
        if templates.is_empty() && rejected.is_empty() {
            return;
        }
        let own = plan.said_by(first, &here, matched);
        let wishes = [(settings.verbatim && !first.refers, &own.worded), (!settings.pronouns, &own.shared)];
        let cost = Cost {
            guessed: match first.rule {
                rule if rule == plan.grammar.guesses.skip() => SKIP,
                rule if rule == plan.grammar.guesses.copy() => COPY,
                _ => 0,
            },
            repeats: (&own.twice & &plan.owed).count_shared(&plan.leaves),
            unwanted: wishes.iter().filter(|wish| wish.0).map(|wish| wish.1.count_shared(&plan.values)).sum(),
            weight: 0.0,
        };
        let (said, sites) = (&own.all & &plan.owed, self.open_sites(first, outer, scope));
        if settings.fallback == Fallback::Diagnose {
            let can = sites.first().map(|site| &site.can | &site.later).unwrap_or_default();
            for (template, obstacle) in rejected {
                let (scope, said, can) = (here.clone(), said.clone(), can.clone());
                self.rejections.push(Rejection { template, scope, obstacle, said, can });
            }
        }
        if !templates.is_empty() {
            self.sayable |= &said;
            self.offers.push(Rc::new(Offer { family, scope, matched: matched.clone(), said, cost, sites, templates }));
        }
    }

    /// How many wordings of one family are worth trying.
    fn variety(&self) -> usize {
        let tries_all = self.reads_words() || self.settings.by_doubt;
        if tries_all {
            usize::MAX
        } else {
            self.settings.variety.saturating_add(self.settings.discourse.wordings.len())
        }
    }

    /// The wordings of an offer that apply after this history.
    pub(super) fn applicable(&mut self, offer: &Offer, history: &History) -> SmallVec<[TemplateId; 2]> {
        let (grammar, wanted) = (self.plan.grammar, self.variety());
        let holds = |template: &TemplateId| match grammar[*template].when.filter(|_| grammar[*template].refers) {
            Some(when) => {
                let known = self.known(when, offer.scope, history);
                self.ask(Ask::Holds(when), offer.scope, known)
            }
            None => true,
        };
        offer.templates.iter().copied().filter(holds).take(wanted).collect()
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
        let (plan, here) = (self.plan, self.scopes[scope].clone());
        if let Some(when) = template.when.filter(|_| !template.refers)
            && !self.ask(Ask::Holds(when), scope, Known::NOTHING)
        {
            return Some(Obstacle::Condition(when));
        }
        for slot in template.slots() {
            let is_given = |path: &[Symbol]| match plan.locate(path, &here) {
                Some((Location::Node(node), [])) => plan.values.contains(node) || plan[node].kind == Kind::List,
                found => matches!(found, Some((_, []))),
            };
            let is_sure = !self.settings.tries_slots && slot.mentions.iter().all(|mention| is_given(&mention.path));
            if !is_sure && !self.ask(Ask::Writes(slot.formula), scope, Known::NOTHING) {
                return Some(Obstacle::Slot(slot.formula));
            }
        }
        let mut arguments = template.sites().filter_map(|site| site.argument.as_ref());
        arguments
            .find(|it| plan.locate(&it.path, &here).is_none())
            .map(|it| Obstacle::Argument(it.path[it.path.len() - 1]))
    }

    fn open_sites(&mut self, template: &Template, outer: ScopeId, scope: ScopeId) -> Vec<OpenSite> {
        let mut sites: Vec<OpenSite> = template.sites().map(|site| self.open(template, site, outer, scope)).collect();
        let mut later = NodeSet::default();
        for site in sites.iter_mut().rev() {
            site.later = later;
            later = &site.later | &site.can;
        }
        sites
    }

    fn open(&mut self, template: &Template, site: &Site, outer: ScopeId, scope: ScopeId) -> OpenSite {
        let (plan, here) = (self.plan, self.scopes[scope].clone());
        let (rule, mut can, mut forced) = (&plan.grammar[site.rule], NodeSet::default(), NodeSet::default());
        let inner = match &site.argument {
            Some(argument) => {
                let places = plan.mentioned(argument, &here);
                can = places.first().map(|first| plan.cover(first)).unwrap_or_default();
                forced = if places.len() > 1 { &can & &plan.owed } else { forced };
                Scope::at(places.first().unwrap_or(&here.location).clone())
            }
            None => {
                let variables = here.variables.iter().filter(|(name, _)| rule.used_names.binary_search(name).is_ok());
                let inner = Scope { location: here.location.clone(), variables: variables.cloned().collect() };
                if rule.has_patterns {
                    can = plan.cover(&inner.location);
                } else {
                    let places = rule.said_names.iter().filter_map(|&name| plan.find(name, &inner));
                    places.for_each(|place| can |= &plan.cover(&place));
                }
                inner.variables.iter().for_each(|(_, place)| can |= &plan.cover(place));
                inner
            }
        };
        let opening = if rule.component == plan.grammar[template.rule].component {
            let (whole, part) = (plan.cover(&self.scopes[outer].location), plan.cover(&inner.location));
            match inner.location {
                _ if part == whole || !part.is_subset(&whole) => Opening::Beside,
                Location::Node(_) => Opening::Goal,
                Location::Members(_) => Opening::Below,
            }
        } else {
            Opening::Goal
        };
        OpenSite { rule: site.rule, scope: self.scope_id(inner), opening, can, later: NodeSet::default(), forced }
    }
}
