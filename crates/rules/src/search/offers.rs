//! What a rule offers at a place: the wordings that apply there, with what they say and where their sites lead.

use std::rc::Rc;
use std::sync::Arc;

use sentplan_tree::Kind;
use smallvec::SmallVec;

use super::sites::{OpenSite, Prospect};
use super::{Cost, Fallback, History, ScopeId, Search, with_stack};
use crate::grammar::{Family, FormulaId, RuleIndex, Symbol, Template, TemplateId};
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
    /// Of the wording with its sites.
    pub prospect: Prospect,
    /// The wordings that apply. Conditions that read the text so far are still to be tested.
    templates: SmallVec<[TemplateId; 2]>,
}

/// All the offers of a rule at a place.
pub(super) struct Offers {
    /// Those that cost least for each node that they say come first.
    pub ids: SmallVec<[OfferId; 4]>,
    pub prospect: Prospect,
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
    pub(super) fn offers_of(&mut self, rule: RuleIndex, scope: ScopeId) -> Result<Rc<Offers>, GenerateError> {
        if let Some(known) = self.offers_at.get(&(rule, scope)) {
            return Ok(known.clone());
        }
        let (grammar, mut ids) = (self.plan.grammar, SmallVec::new());
        with_stack(|| self.add_offers(rule, scope, &mut ids))?;
        if self.settings.fallback != Fallback::None && !grammar.guesses.has(rule) {
            let is_value =
                matches!(self.scopes[scope].location, Location::Node(it) if self.plan[it].kind == Kind::Value);
            if self.settings.fallback == Fallback::Diagnose || grammar[rule].is_sentences || rule == grammar.start() {
                self.add_offers(grammar.guesses.skip(), scope, &mut ids)?;
            } else if is_value {
                self.add_offers(grammar.guesses.copy(), scope, &mut ids)?;
            }
        }
        let prospect = |id: &OfferId| &self.offers[*id as usize].prospect;
        let rate = |id: &OfferId| prospect(id).least / f64::from(prospect(id).sure.len().max(1));
        if ids.len() > 1 {
            let mut rated = SmallVec::<[_; 32]>::from_iter(ids.iter().map(|id| (rate(id), *id)));
            rated.sort_by(|one, other| one.0.total_cmp(&other.0));
            ids = rated.into_iter().map(|(_, id)| id).collect();
        }
        let offers = Rc::new(Offers { prospect: Prospect::of_any(ids.iter().map(prospect)), ids });
        self.offers_at.insert((rule, scope), offers.clone());
        Ok(offers)
    }

    fn add_offers(
        &mut self,
        rule: RuleIndex,
        scope: ScopeId,
        ids: &mut SmallVec<[OfferId; 4]>,
    ) -> Result<(), GenerateError> {
        let (plan, here) = (self.plan, self.scopes[scope].clone());
        let (rule_at, families) = (rule.0, &plan.grammar[rule].families);
        let candidates: Rc<[usize]> = match self.candidates.get(&rule_at) {
            Some(known) => known.clone(),
            None if self.settings.fallback == Fallback::Diagnose => (0..families.len()).collect(),
            None => plan.grammar[rule].candidates(&self.present).into(),
        };
        if plan.grammar.has_patterns {
            self.candidates.entry(rule_at).or_insert_with(|| candidates.clone());
        }
        for alike in candidates.chunk_by(|&one, &other| families[one].pattern == families[other].pattern) {
            let Some(pattern) = families[alike[0]].pattern else {
                for &family in alike {
                    ids.extend(self.offer(&families[family], scope, scope, &NodeSet::default())?);
                }
                continue;
            };
            let mut limits = self.effort.match_limits(self.settings.fallback != Fallback::None);
            let allowed = limits.steps;
            let matches = plan.matches(&plan.grammar[pattern], &here, &mut limits);
            self.effort.spend_on_matches(allowed, &limits)?;
            for (count, Match { scope: inner, said }) in matches.into_iter().enumerate() {
                if !self.effort.admits(count) {
                    break;
                }
                // No site leads to a scope with the variables of a match, but only to one with those that it uses.
                let inner = if inner.variables.is_empty() { self.scope_id(inner) } else { self.add_scope(inner) };
                for &family in alike {
                    ids.extend(self.offer(&families[family], scope, inner, &said)?);
                }
                self.effort.spend(alike.len())?;
            }
        }
        Ok(())
    }

    /// The offer of a family at `outer`, if any of its wordings applies and its sites have offers too.
    fn offer(
        &mut self,
        family: &'a Family,
        outer: ScopeId,
        scope: ScopeId,
        matched: &NodeSet,
    ) -> Result<Option<OfferId>, GenerateError> {
        let (plan, settings) = (self.plan, self.settings);
        let first = &plan.grammar[family.templates[0]];
        let wanted = if first.refers { usize::MAX } else { self.variety() };
        let (mut templates, mut rejected) = (SmallVec::<[TemplateId; 2]>::new(), Vec::new());
        for &template in &family.templates {
            if templates.len() >= wanted {
                break;
            } else if self.is_allowed(template, &self.scopes[scope]) {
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
        let own = plan.said_by(first, &self.scopes[scope], matched);
        let said = &own.all & &plan.owed;
        for (template, obstacle) in rejected {
            let (scope, said, can) = (self.scopes[scope].clone(), said.clone(), ahead.can.clone());
            self.rejections.push(Rejection { template, scope, obstacle, said, can });
        }
        let Some(&heaviest) = templates.first() else { return Ok(None) };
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
        let (sure, can, least) = (&said & &plan.leaves, said.clone(), plan.grammar[heaviest].cost);
        let prospect = Prospect { sure, can, least, repeats: cost.repeats > 0 }.then(&ahead);
        self.sayable |= &said;
        self.offers.push(Rc::new(Offer {
            family,
            scope,
            matched: matched.clone(),
            said,
            cost,
            sites,
            prospect,
            templates,
        }));
        Ok(Some(self.offers.len() as OfferId - 1))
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
            Some(when) => grammar.conditions.holds(when, |test| {
                let known = self.known(test, offer.scope, history);
                self.ask(Ask::Holds(test), offer.scope, known)
            }),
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
        let plan = self.plan;
        if let Some(when) = template.when.filter(|_| !template.refers)
            && !plan.grammar.conditions.holds(when, |test| self.ask(Ask::Holds(test), scope, Known::NOTHING))
        {
            return Some(Obstacle::Condition(when));
        }
        for slot in template.slots() {
            let is_given = |path: &[Symbol]| match plan.locate(path, &self.scopes[scope]) {
                Some((Location::Node(node), [])) => plan.values.contains(node) || plan[node].kind == Kind::List,
                found => matches!(found, Some((_, []))),
            };
            let is_sure = !self.settings.tries_slots && slot.mentions.iter().all(|mention| is_given(&mention.path));
            if !is_sure && !self.ask(Ask::Writes(slot.formula), scope, Known::NOTHING) {
                return Some(Obstacle::Slot(slot.formula));
            }
        }
        let mut arguments = template.sites().filter_map(|site| site.argument.as_ref());
        let here = &self.scopes[scope];
        let is_variable = |path: &[Symbol]| path.len() == 1 && here.variables.iter().any(|(name, _)| *name == path[0]);
        arguments
            .find(|it| !is_variable(&it.path) && plan.locate(&it.path, here).is_none())
            .map(|it| Obstacle::Argument(it.path[it.path.len() - 1]))
    }
}
