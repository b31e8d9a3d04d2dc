//! Finds the derivations of a plan.
//!
//! A *goal* is a rule at a place, after some text. It is solved from left to right, and gives the
//! best derivation for each set of nodes that it can say. A site is a goal of its own, unless it leads back to its own
//! rule, as `{Text(rest)}` does. Such a site is entered in the same goal, so a long list needs no deep recursion, and the
//! states that have said equally much can compete for a place in the beam.

mod beam;
mod cache;
mod cost;
mod forest;
mod history;
mod offers;
mod script;
mod sentence;
mod sites;
mod solve;
mod state;
mod target;

use std::rc::Rc;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub(crate) use cache::Cache;
pub(crate) use cost::Cost;
pub(crate) use forest::{Forest, PathId, VertexId};
pub(crate) use offers::{Obstacle, Rejection};
pub(crate) use script::{Event, Script, Step};
pub(crate) use target::Target;

use self::beam::{EXACT_STATES, Effort};
use self::forest::{Choice, Edge, Pick};
use self::history::History;
use self::offers::{Offer, OfferId, Offers};
use self::sentence::Sentence;
use self::sites::Opening;
use self::solve::{Ending, Goal, Solution};
use self::state::{Frame, FrameId, Position, State};
use crate::grammar::{RuleIndex, Symbol, TemplateId};
use crate::plan::{Ask, Known, Location, NO_NODE, NodeId, NodeSet, Plan, Scope};
use crate::{Discourse, GenerateError, Interrupt, Options, Trust};

/// Runs a step of a recursion whose depth a plan or a file decides, on a new stack if this one is nearly full.
pub(crate) fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 * 1024, 2 * 1024 * 1024, step)
}

/// What a search looks for.
#[derive(Clone)]
pub(crate) struct Settings<'a> {
    pub trust: Trust,
    /// No wording with more doubt is used. That of a whole text is for the caller to check.
    pub max_doubt: f64,
    pub strict: bool,
    pub verbatim: bool,
    pub pronouns: bool,
    pub obeys_bans: bool,
    /// Whether to try out every slot. Otherwise one whose names all have values is taken to have a value too.
    pub tries_slots: bool,
    /// Whether the best derivation is the least doubted, instead of the heaviest.
    pub by_doubt: bool,
    /// Whether derivations that say a value twice are wanted even where there are others.
    pub tries_repeats: bool,
    pub fallback: Fallback,
    /// Until it has made this many states, the search drops none.
    pub exact_states: u32,
    /// How many derivations will be asked for. At most so many wordings of a family are tried.
    pub variety: usize,
    /// Wordings that may not be used at these places.
    pub excluded: Vec<(TemplateId, Arc<Scope>)>,
    /// The text that the derivation must have.
    pub target: Option<&'a Target>,
    /// A node that a fallback leaves unsaid last.
    pub precious: NodeId,
    pub discourse: &'a Discourse,
    pub interrupt: &'a Interrupt,
}

/// What may happen where the rules cannot say everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fallback {
    None,
    /// Nodes may be left to the built-in rules, and whole sentences left out.
    Guess,
    /// Any node may go unsaid and any site stay empty, which shows what is in the way.
    Diagnose,
}

impl<'a> Settings<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self {
            trust: options.trust,
            max_doubt: options.doubt_limit(),
            strict: options.strict,
            verbatim: options.verbatim,
            pronouns: options.pronouns,
            obeys_bans: true,
            tries_slots: false,
            by_doubt: false,
            tries_repeats: false,
            fallback: Fallback::None,
            exact_states: EXACT_STATES,
            variety: 1,
            excluded: Vec::new(),
            target: None,
            precious: NO_NODE,
            discourse: &options.discourse,
            interrupt: &options.interrupt,
        }
    }

    /// The same, but with any trust, any doubt and no bans.
    pub fn unrestricted(&self) -> Self {
        Self { trust: Trust::Spliced, max_doubt: 1.0, obeys_bans: false, tries_slots: true, ..self.clone() }
    }
}

/// The part of a search's outcome that the cache keeps.
pub(crate) struct Found {
    /// The best derivation. With a variety above 1, the best of the first [`TRIES`] that is within the limit of doubt.
    pub script: Option<Arc<Script>>,
    /// Whether a better one had too much doubt.
    pub passed_over: bool,
    /// In a diagnosis: the wordings that did not apply, and what those that did could say.
    pub rejections: Vec<Rejection>,
    pub sayable: NodeSet,
}

/// How many derivations of one search are looked at for one text.
pub(crate) const TRIES: usize = 220;

/// The tables of a search start with room for an entry for each wording of the file, up to so many.
const MOST_ROOM: usize = 896;

/// A scope's position in [`Search::scopes`].
type ScopeId = usize;

/// A question about the plan's values, at a place.
type Question = (Ask, ScopeId, Known);

pub(crate) struct Search<'a> {
    plan: &'a Plan<'a>,
    settings: &'a Settings<'a>,
    pub forest: Forest,
    /// Where the derivations of the whole plan end, if there are any.
    pub end: Option<VertexId>,
    rejections: Vec<Rejection>,
    sayable: NodeSet,
    effort: Effort,
    /// The labels, keys and values that the plan has.
    present: FxHashSet<Symbol>,
    scopes: Vec<Arc<Scope>>,
    /// The scopes that sites lead to. Those that are just a node are kept by node.
    scope_ids: FxHashMap<Arc<Scope>, ScopeId>,
    node_scopes: Vec<Option<ScopeId>>,
    /// In the order in which they were first asked.
    answers: IndexMap<Question, bool, FxBuildHasher>,
    candidates: FxHashMap<usize, Rc<[usize]>>,
    offers: Vec<Rc<Offer<'a>>>,
    offers_at: FxHashMap<(RuleIndex, ScopeId), Rc<Offers>>,
    frames: Vec<Frame>,
    frame_ids: FxHashMap<Position, FrameId>,
    tails: FxHashMap<(RuleIndex, ScopeId, Opening, Option<FrameId>), FrameId>,
    states: IndexMap<State, VertexId, FxBuildHasher>,
    solutions: FxHashMap<Goal, Rc<Solution>>,
    goal_count: u32,
    sentences: IndexSet<Sentence, FxBuildHasher>,
    allows_repeats: bool,
}

impl<'a> Search<'a> {
    /// Most derivations say a value twice, so those are looked at only if there is no other. If the beam may be why
    /// nothing is found, there is a last try with a wider one.
    pub fn run(plan: &'a Plan<'a>, settings: &'a Settings<'a>) -> Result<Self, GenerateError> {
        let Settings { tries_repeats, by_doubt, fallback, target, .. } = *settings;
        let room = plan.grammar.templates.len().min(MOST_ROOM);
        let mut search = Self {
            plan,
            settings,
            forest: Forest::new(settings.variety > 1, 2 * room),
            end: None,
            rejections: Vec::new(),
            sayable: NodeSet::default(),
            effort: Effort::new(plan, settings, false),
            present: plan.nodes.iter().flat_map(|node| [node.key, node.labels[0], node.labels[1]]).collect(),
            scopes: Vec::with_capacity(room),
            scope_ids: FxHashMap::default(),
            node_scopes: vec![None; plan.nodes.len()],
            answers: IndexMap::with_capacity_and_hasher(room, FxBuildHasher),
            candidates: FxHashMap::default(),
            offers: Vec::with_capacity(room),
            offers_at: FxHashMap::with_capacity_and_hasher(room, FxBuildHasher),
            frames: Vec::with_capacity(room),
            frame_ids: FxHashMap::with_capacity_and_hasher(room, FxBuildHasher),
            tails: FxHashMap::default(),
            states: IndexMap::with_capacity_and_hasher(2 * room, FxBuildHasher),
            solutions: FxHashMap::with_capacity_and_hasher(room, FxBuildHasher),
            goal_count: 0,
            sentences: IndexSet::from_iter([Sentence::CLOSED]),
            allows_repeats: tries_repeats || by_doubt || fallback != Fallback::None || target.is_some(),
        };
        search.try_once()?;
        let mut was_cut = search.effort.was_cut;
        if search.end.is_none() && !search.allows_repeats {
            (search.allows_repeats, search.effort) = (true, Effort::new(plan, settings, false));
            search.try_once()?;
            was_cut |= search.effort.was_cut;
        }
        if search.end.is_none() && was_cut {
            search.effort = Effort::new(plan, settings, true);
            search.offers_at.clear();
            search.try_once()?;
        }
        Ok(search)
    }

    fn try_once(&mut self) -> Result<(), GenerateError> {
        self.states.clear();
        self.solutions.clear();
        let (plan, settings) = (self.plan, self.settings);
        let rule =
            if settings.fallback == Fallback::Guess { plan.grammar.guesses.start() } else { plan.grammar.start() };
        let (scope, history) = (self.scope_id(Scope::at(Location::Node(plan.root))), self.first_history());
        let solution = self.solve(Goal { rule, scope, history }, plan.owed.clone())?;
        let is_whole = |ending: &&Ending| settings.target.is_none_or(|target| target.ends_at(ending.history.offset));
        for ending in solution.endings.iter().filter(is_whole) {
            let edge = Edge { from: None, choice: Choice::Site(ending.vertex), cost: Cost::default() };
            self.end = Some(self.forest.connect(edge, self.end));
        }
        Ok(())
    }

    /// Equal scopes get one id, so that their goals are solved once.
    fn scope_id(&mut self, scope: Scope) -> ScopeId {
        let new = self.scopes.len();
        let id = match scope.location {
            Location::Node(node) if scope.variables.is_empty() => *self.node_scopes[node as usize].get_or_insert(new),
            _ => match self.scope_ids.get(&scope) {
                Some(&known) => known,
                None => {
                    self.add_scope(scope);
                    self.scope_ids.insert(self.scopes[new].clone(), new);
                    return new;
                }
            },
        };
        if id == new { self.add_scope(scope) } else { id }
    }

    fn add_scope(&mut self, scope: Scope) -> ScopeId {
        self.scopes.push(Arc::new(scope));
        self.scopes.len() - 1
    }

    /// The only way in which the search looks at values, so that the same answers give the same derivation.
    fn ask(&mut self, ask: Ask, scope: ScopeId, known: Known) -> bool {
        let (plan, scopes) = (self.plan, &self.scopes);
        *self.answers.entry((ask, scope, known)).or_insert_with_key(|key| plan.answer(ask, &scopes[scope], &key.2))
    }

    fn steps(&self, path: PathId) -> Vec<Step> {
        let step = |(template, offer): (TemplateId, OfferId)| {
            let Offer { scope, matched, .. } = &*self.offers[offer as usize];
            Step { template, scope: self.scopes[*scope].clone(), matched: matched.clone() }
        };
        self.forest.picks(path).into_iter().map(step).collect()
    }

    /// A derivation of the whole plan, in a form that outlives the search.
    pub fn script(&self, path: PathId) -> Script {
        Script::new(self.plan, self.steps(path), self.forest.cost(path))
    }

    fn found(&mut self) -> Found {
        let (grammar, mut path, mut passed_over) =
            (self.plan.grammar, self.end.map(|end| self.forest.best(end)), false);
        if let Some(end) = self.end.filter(|_| self.settings.variety > 1) {
            let mut ranked =
                (0..TRIES).map_while(|rank| self.forest.ranked(end, rank).map(|it| (it, self.forest.picks(it))));
            let is_sure = |(_, picks): &(_, Vec<Pick>)| {
                let is_sure = grammar.doubt_of(picks.iter().map(|pick| pick.0)) <= self.settings.max_doubt;
                passed_over |= !is_sure;
                is_sure
            };
            path = ranked.find(is_sure).map(|(path, _)| path);
        }
        let (rejections, sayable) = (std::mem::take(&mut self.rejections), self.sayable.clone());
        Found { script: path.map(|path| Arc::new(self.script(path))), passed_over, rejections, sayable }
    }
}
