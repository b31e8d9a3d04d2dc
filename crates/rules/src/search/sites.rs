//! Where the sites of a wording lead, and what can be known of their derivations before any is searched for.

use super::{ScopeId, Search};
use crate::GenerateError;
use crate::grammar::{RuleIndex, Site, Template};
use crate::plan::{Location, NodeSet, Scope};

/// Bounds on all the derivations of a part of a text.
#[derive(Clone, Default)]
pub(super) struct Prospect {
    /// Each says these owed leaves, and none says an owed node outside `can`.
    pub sure: NodeSet,
    pub can: NodeSet,
    /// An estimate of the negative logarithm of the greatest weight.
    pub least: f64,
    /// Whether each says a value twice.
    pub repeats: bool,
}

impl Prospect {
    /// That of this part followed by another.
    pub fn then(mut self, next: &Self) -> Self {
        self.add(next);
        self
    }

    fn add(&mut self, next: &Self) {
        self.repeats |= next.repeats || self.sure.intersects(&next.sure);
        self.sure |= &next.sure;
        self.can |= &next.can;
        self.least += next.least;
    }

    /// That of a choice among parts.
    pub fn of_any<'a>(mut parts: impl Iterator<Item = &'a Self>) -> Self {
        let first = parts.next().cloned().unwrap_or_default();
        parts.fold(first, |mut any, part| {
            any.can |= &part.can;
            let sure = if any.sure.is_empty() { any.sure } else { &any.sure & &part.sure };
            Self { sure, least: any.least.min(part.least), repeats: any.repeats && part.repeats, ..any }
        })
    }
}

pub(super) struct OpenSite {
    pub rule: RuleIndex,
    pub scope: ScopeId,
    pub opening: Opening,
    pub prospect: Prospect,
    /// What it must say because that stands for equal nodes too.
    pub forced: NodeSet,
}

/// How a site is filled.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Opening {
    /// As a goal of its own.
    Goal,
    /// In the same goal, at a part of the wording's place.
    Below,
    /// In the same goal, at any other place.
    Beside,
}

impl Search<'_> {
    /// The sites of a wording that is used at `outer`, and the prospect of them all. `None` if one cannot be filled.
    pub(super) fn open_sites(
        &mut self,
        template: &Template,
        outer: ScopeId,
        scope: ScopeId,
    ) -> Result<Option<(Vec<OpenSite>, Prospect)>, GenerateError> {
        let (mut sites, mut all) = (Vec::with_capacity(template.sites().count()), Prospect::default());
        for site in template.sites() {
            let (inner, forced) = self.scope_within(site, scope);
            let opening = self.opening(template, site, outer, inner);
            let prospect = if opening == Opening::Goal {
                let offers = self.offers_of(site.rule, inner)?;
                if offers.ids.is_empty() {
                    return Ok(None);
                }
                offers.prospect.clone()
            } else {
                // Looking at its offers might never end.
                Prospect { can: self.reach(site.rule, inner), ..Prospect::default() }
            };
            all.add(&prospect);
            sites.push(OpenSite { rule: site.rule, scope: inner, opening, prospect, forced });
        }
        Ok(Some((sites, all)))
    }

    /// A site's scope, and what it is forced to say. It keeps only the variables that its rule may use.
    fn scope_within(&mut self, site: &Site, scope: ScopeId) -> (ScopeId, NodeSet) {
        let (plan, here) = (self.plan, &self.scopes[scope]);
        let (inner, forced) = match &site.argument {
            None if here.variables.is_empty() => return (scope, NodeSet::default()),
            None => {
                let used = &plan.grammar[site.rule].used_names;
                let variables = here.variables.iter().filter(|(name, _)| used.binary_search(name).is_ok());
                (Scope { location: here.location.clone(), variables: variables.cloned().collect() }, None)
            }
            Some(argument) => {
                let (mut first, mut has_equals) = (None, false);
                plan.each_mentioned(argument, here, |place| match first {
                    None => first = Some(place),
                    Some(_) => has_equals = true,
                });
                let first = first.unwrap_or_else(|| here.location.clone());
                let forced = has_equals.then(|| &plan.cover(&first) & &plan.owed);
                (Scope::at(first), forced)
            }
        };
        (self.scope_id(inner), forced.unwrap_or_default())
    }

    /// A site is a goal if it cannot lead back to its wording at the same place.
    fn opening(&self, template: &Template, site: &Site, outer: ScopeId, inner: ScopeId) -> Opening {
        let (plan, location) = (self.plan, &self.scopes[inner].location);
        if plan.grammar[site.rule].component != plan.grammar[template.rule].component {
            return Opening::Goal;
        } else if inner == outer {
            return Opening::Beside;
        }
        let (whole, part) = (plan.cover(&self.scopes[outer].location), plan.cover(location));
        match location {
            _ if part == whole || !part.is_subset(&whole) => Opening::Beside,
            Location::Node(_) => Opening::Goal,
            Location::Members(_) => Opening::Below,
        }
    }

    /// At least the nodes that a rule can say at a place, judging by its names alone.
    fn reach(&self, rule: RuleIndex, scope: ScopeId) -> NodeSet {
        let (plan, scope) = (self.plan, &self.scopes[scope]);
        let (rule, mut can) = (&plan.grammar[rule], NodeSet::default());
        if rule.has_patterns {
            can = plan.cover(&scope.location);
        } else {
            rule.said_names.iter().filter_map(|&name| plan.find(name, scope)).for_each(|it| can |= &plan.cover(&it));
        }
        scope.variables.iter().for_each(|(_, place)| can |= &plan.cover(place));
        &can & &plan.owed
    }
}
