//! Finds the derivations of a plan.
//!
//! A *place* is a rule at a part of the plan, and its *offers* are the wordings that apply there. A *goal* is a place after
//! some text. It is solved from left to right, and gives the best derivation for each set of nodes that it can say.
//!
//! A site is a goal of its own, unless it leads back to its own rule, as `{Text(rest)}` does, or starts a long chain of
//! phrases. Such a site is entered in the same goal, so a long list needs no deep recursion, and the states that have said
//! equally much can compete for a place in the beam.

mod beam;
mod cache;
mod cost;
mod derivations;
mod forest;
mod history;
mod nodes;
mod offers;
mod places;
mod promise;
mod script;
mod sentence;
mod settings;
mod sites;
mod solve;
mod state;
mod target;

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use sentplan_tree::Kind;

pub(crate) use cache::Cache;
pub(crate) use cost::Cost;
pub(crate) use derivations::{Derivations, Found, TRIES};
pub(crate) use forest::{Forest, PathId, VertexId};
pub(crate) use offers::{Obstacle, Rejection};
pub(crate) use script::{Event, Script, Step};
pub(crate) use settings::{Fallback, Settings};
pub(crate) use target::Target;

use self::beam::Effort;
use self::derivations::{MatchId, ScopeId};
use self::forest::{Choice, Edge};
use self::history::History;
use self::nodes::Nodes;
use self::offers::{Offer, OfferId};
use self::places::{Place, PlaceId, Scopes};
use self::promise::Prices;
use self::sentence::Sentence;
use self::sites::{OpenSite, Prospect};
use self::solve::{Ending, Solution};
use self::state::{Position, State};
use crate::grammar::PatternId;
use crate::plan::{Ask, Known, Location, NodeSet, Plan, Scope};
use crate::{GenerateError, Trust};

/// So many steps of a recursion fit on any stack, and need no [`with_stack`].
pub(crate) const SHALLOW: usize = 8;

/// Runs a step of a recursion whose depth a plan or a file decides, on a new stack if this one is nearly full.
pub(crate) fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 * 1024, 2 * 1024 * 1024, step)
}

/// The tables of a search start with room for so many entries for each node, but not for more than the file has wordings.
const ROOM_PER_NODE: usize = 40;

struct Search<'a, S> {
    plan: &'a Plan<'a>,
    settings: &'a Settings<'a>,
    out: Derivations,
    /// The plan's sets of these names.
    owed: S,
    leaves: S,
    values: S,
    /// Its labelled nodes.
    facts: S,
    /// Whether the search keeps up what pronouns need, and whether two wordings of one family can fare differently.
    reads_history: bool,
    reads_words: bool,
    /// How many wordings of one family are worth trying.
    variety: usize,
    allows_repeats: bool,
    effort: Effort,
    prices: Prices,
    scopes: Scopes<S>,
    places: Vec<Place<S>>,
    /// By rule and scope.
    place_ids: FxHashMap<(u32, ScopeId), PlaceId>,
    matches_at: FxHashMap<(PatternId, ScopeId), Range<MatchId>>,
    offers: Vec<Offer<S>>,
    offer_lists: Vec<OfferId>,
    sites: Vec<OpenSite<S>>,
    /// The sites at which states wait, each with what lies ahead in its goal once it is filled.
    frames: IndexMap<Position, Prospect<S>, FxBuildHasher>,
    /// Linked lists of places.
    entries: IndexSet<(PlaceId, Option<u32>), FxBuildHasher>,
    states: IndexMap<State<S>, VertexId, FxBuildHasher>,
    solutions: Vec<Solution<S>>,
    endings: Vec<Ending<S>>,
    goal_count: u32,
    sentences: IndexSet<Sentence, FxBuildHasher>,
}

impl Derivations {
    pub fn search(plan: &Plan, settings: &Settings) -> Result<Self, GenerateError> {
        if plan.nodes.len() <= u64::BITS as usize {
            Search::<u64>::new(plan, settings).run()
        } else {
            Search::<NodeSet>::new(plan, settings).run()
        }
    }
}

impl<'a, S: Nodes> Search<'a, S> {
    fn new(plan: &'a Plan<'a>, settings: &'a Settings<'a>) -> Self {
        let Settings { tries_repeats, by_doubt, fallback, target, .. } = *settings;
        let room = plan.grammar.templates.len().min(ROOM_PER_NODE * plan.nodes.len());
        let reads_words = target.is_some() || settings.trust == Trust::Attested;
        let variety = settings.variety.saturating_add(settings.discourse.wordings.len());
        let out = Derivations {
            forest: Forest::new(settings.variety > 1, 4 * room),
            end: None,
            scopes: Vec::with_capacity(room),
            matches: Vec::with_capacity(room),
            answers: IndexMap::with_capacity_and_hasher(room / 2, FxBuildHasher),
            rejections: Vec::new(),
            sayable: NodeSet::default(),
        };
        Self {
            plan,
            settings,
            out,
            owed: S::of(&plan.owed),
            leaves: S::of(&plan.leaves),
            values: S::of(&plan.values),
            facts: S::of(&plan.subtree(plan.root).filter(|&node| plan[node].kind == Kind::Node).collect()),
            reads_history: settings.pronouns && plan.grammar.tests.read_history(),
            reads_words,
            variety: if reads_words || by_doubt { usize::MAX } else { variety },
            allows_repeats: tries_repeats || by_doubt || fallback != Fallback::None || target.is_some(),
            effort: Effort::new(plan, settings, false),
            prices: Prices::default(),
            scopes: Scopes::new(plan, room),
            places: Vec::with_capacity(room),
            place_ids: FxHashMap::with_capacity_and_hasher(room, FxBuildHasher),
            matches_at: FxHashMap::with_capacity_and_hasher(room / 2, FxBuildHasher),
            offers: Vec::with_capacity(room),
            offer_lists: Vec::with_capacity(room),
            sites: Vec::with_capacity(2 * room),
            frames: IndexMap::with_capacity_and_hasher(room, FxBuildHasher),
            entries: IndexSet::default(),
            states: IndexMap::with_capacity_and_hasher(2 * room, FxBuildHasher),
            solutions: Vec::with_capacity(room),
            endings: Vec::with_capacity(room),
            goal_count: 0,
            sentences: IndexSet::from_iter([Sentence::CLOSED]),
        }
    }

    /// Most derivations say a value twice, so those are looked at only if there is no other. If the beam may be why
    /// nothing is found, there is a last try with a wider one.
    fn run(mut self) -> Result<Derivations, GenerateError> {
        let (plan, settings) = (self.plan, self.settings);
        self.try_once()?;
        let mut was_cut = self.effort.was_cut;
        if self.out.end.is_none() && !self.allows_repeats {
            (self.allows_repeats, self.effort) = (true, Effort::new(plan, settings, false));
            self.try_once()?;
            was_cut |= self.effort.was_cut;
        }
        if self.out.end.is_none() && was_cut {
            self.effort = Effort::new(plan, settings, true);
            self.places.iter_mut().for_each(|place| place.offers = None);
            self.matches_at.clear();
            self.try_once()?;
        }
        Ok(self.out)
    }

    fn try_once(&mut self) -> Result<(), GenerateError> {
        self.states.clear();
        self.places.iter_mut().for_each(|place| place.solution = None);
        let (plan, settings) = (self.plan, self.settings);
        let rule =
            if settings.fallback == Fallback::Guess { plan.grammar.guesses.start() } else { plan.grammar.start() };
        let scope = self.scopes.id(Scope::at(Location::Node(plan.root)), &mut self.out);
        let place = self.place_id(rule, scope);
        for ending in self.solve(place, self.first_history(), &self.owed.clone())? {
            let ending = &self.endings[ending as usize];
            if settings.target.is_none_or(|target| target.ends_at(ending.history.offset)) {
                let edge = Edge { from: None, choice: Choice::Site(ending.vertex), cost: Cost::default() };
                self.out.end = Some(self.out.forest.connect(edge, self.out.end));
            }
        }
        Ok(())
    }

    /// The only way in which the search looks at values, so that the same answers give the same derivation.
    fn ask(&mut self, ask: Ask, scope: ScopeId, known: Known) -> bool {
        let (plan, Derivations { scopes, answers, .. }) = (self.plan, &mut self.out);
        *answers.entry((ask, scope, known)).or_insert_with_key(|key| plan.answer(ask, &scopes[scope as usize], &key.2))
    }
}
