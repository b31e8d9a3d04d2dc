//! Where the sites of a wording lead, and what can be known of their derivations before any is searched for.

use std::ops::Range;

use smallvec::SmallVec;

use super::nodes::Nodes;
use super::{PlaceId, ScopeId, Search};
use crate::GenerateError;
use crate::grammar::{Site, Template};
use crate::plan::{Location, NodeSet, Scope};

/// A chain that can say so many nodes has too many sets of them to be worth solving for all.
const LONG_CHAIN: u32 = 7;

/// Bounds on all the derivations of a part of a text.
#[derive(Clone, Default)]
pub(super) struct Prospect<S> {
    /// Each says these owed leaves, and none says an owed node outside `can`.
    pub sure: S,
    pub can: S,
    /// An estimate of the negative logarithm of the greatest weight.
    pub least: f64,
    /// Whether each says a value twice.
    pub repeats: bool,
}

impl<S: Nodes> Prospect<S> {
    /// That of this part followed by another.
    pub fn then(&self, next: &Self) -> Self {
        Self {
            repeats: self.repeats || next.repeats || self.sure.meets(&next.sure),
            sure: self.sure.or(&next.sure),
            can: self.can.or(&next.can),
            least: self.least + next.least,
        }
    }

    /// That of a choice between this part and another.
    pub fn or(self, other: &Self) -> Self {
        Self {
            repeats: self.repeats && other.repeats,
            sure: self.sure.and(&other.sure),
            can: self.can.or(&other.can),
            least: self.least.min(other.least),
        }
    }
}

pub(super) struct OpenSite<S> {
    pub place: PlaceId,
    pub opening: Opening,
    /// Whether it must say all of its place, because that stands for equal nodes too.
    pub is_forced: bool,
    /// Whether nothing that the search looks at follows it in its wording, if it is not a goal.
    pub is_tail: bool,
    /// Of the sites after it.
    pub later: Prospect<S>,
}

/// Where the sites of a wording are in [`Search::sites`], and the prospect of them all.
type OpenSites<S> = (Range<u32>, Prospect<S>);

/// How a site is filled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Opening {
    /// As a goal of its own.
    Goal,
    /// In the same goal, as it starts a chain. A goal would have an ending for each set of phrases.
    Chain,
    /// In the same goal, as it leads back to its wording: at a part of that one's place, or at any other.
    Below,
    Beside,
}

impl Opening {
    pub fn leads_back(self) -> bool {
        matches!(self, Self::Below | Self::Beside)
    }
}

impl<S: Nodes> Search<'_, S> {
    /// The sites of a wording that is used at `outer`. `None` if one cannot be filled.
    pub(super) fn open_sites(
        &mut self,
        template: &Template,
        outer: ScopeId,
        scope: ScopeId,
    ) -> Result<Option<OpenSites<S>>, GenerateError> {
        let mut sites = SmallVec::<[(PlaceId, Opening, bool); 8]>::new();
        for site in template.sites() {
            let (inner, is_forced) = self.scope_within(site, scope);
            let (opening, place) = (self.opening(template, site, outer, inner), self.place_id(site.rule, inner));
            // To look at the offers of one that leads back might never end.
            if !opening.leads_back() && self.offers_of(place)?.is_empty() {
                return Ok(None);
            }
            // The goal of a short chain can serve several wordings, unless the chain only goes on after a first phrase.
            let is_goal = opening == Opening::Chain
                && self.place(place).prospect.can.size() < LONG_CHAIN
                && (sites.is_empty() || template.site(sites.len() + 1).is_some());
            sites.push((place, if is_goal { Opening::Goal } else { opening }, is_forced));
        }
        let (first, mut ahead) = (self.sites.len(), Prospect::default());
        for &(place, opening, is_forced) in sites.iter().rev() {
            let more = self.prospect_of(place, opening).then(&ahead);
            let later = std::mem::replace(&mut ahead, more);
            self.sites.push(OpenSite { place, opening, is_forced, is_tail: false, later });
        }
        self.sites[first..].reverse();
        if sites.last().is_some_and(|last| last.1 != Opening::Goal) {
            let leads_back = sites.iter().any(|site| site.1.leads_back());
            self.sites[first + sites.len() - 1].is_tail = self.ends_with_site(template, leads_back);
        }
        Ok(Some((first as u32..self.sites.len() as u32, ahead)))
    }

    /// That of one site. The beam counts nothing of one that is filled in the same goal before it is said.
    #[inline]
    pub(super) fn prospect_of(&self, place: PlaceId, opening: Opening) -> Prospect<S> {
        match opening {
            Opening::Goal => self.place(place).prospect.clone(),
            Opening::Chain => Prospect { can: self.place(place).prospect.can.clone(), ..Prospect::default() },
            Opening::Below | Opening::Beside => Prospect { can: self.reach(place).clone(), ..Prospect::default() },
        }
    }

    /// A site's scope, and whether it is forced. It keeps only the variables that its rule may use.
    fn scope_within(&mut self, site: &Site, scope: ScopeId) -> (ScopeId, bool) {
        let (plan, here) = (self.plan, self.scope(scope));
        let (inner, has_equals) = match &site.argument {
            None if here.variables.is_empty() => return (scope, false),
            None => {
                let used = &plan.grammar[site.rule].used_names;
                let variables = here.variables.iter().filter(|(name, _)| used.binary_search(name).is_ok());
                (Scope { location: here.location.clone(), variables: variables.cloned().collect() }, false)
            }
            Some(argument) => {
                let (mut first, mut has_equals) = (None, false);
                plan.each_mentioned(argument, here, |place| match first {
                    None => first = Some(place),
                    Some(_) => has_equals = true,
                });
                (Scope::at(first.unwrap_or_else(|| here.location.clone())), has_equals)
            }
        };
        (self.scopes.id(inner, &mut self.out), has_equals)
    }

    fn opening(&self, template: &Template, site: &Site, outer: ScopeId, inner: ScopeId) -> Opening {
        let (plan, rule) = (self.plan, &self.plan.grammar[site.rule]);
        if rule.component != plan.grammar[template.rule].component {
            // A target is followed through such filters by writing out the texts of a goal.
            let is_chain = rule.has_chain && site.argument.is_none() && site.filters.is_none_or(|it| it.keep_letters);
            return if is_chain { Opening::Chain } else { Opening::Goal };
        } else if inner == outer {
            return Opening::Beside;
        }
        let location = &self.scope(inner).location;
        let (whole, part) = (plan.cover(&self.scope(outer).location), plan.cover(location));
        match location {
            _ if part == whole || !part.is_subset(&whole) => Opening::Beside,
            Location::Node(_) => Opening::Goal,
            Location::Members(_) => Opening::Below,
        }
    }

    fn reach(&self, place: PlaceId) -> &S {
        let (plan, place) = (self.plan, self.place(place));
        place.reach.get_or_init(|| {
            let (rule, scope, mut can) = (&plan.grammar[place.rule], self.scope(place.scope), NodeSet::default());
            if rule.has_patterns {
                can = plan.cover(&scope.location);
            } else {
                let found = rule.said_names.iter().filter_map(|&name| plan.find(name, scope));
                found.for_each(|it| can |= &plan.cover(&it));
            }
            scope.variables.iter().for_each(|(_, place)| can |= &plan.cover(place));
            S::of(&can).and(&self.owed)
        })
    }
}
