//! All the derivations that a search found, packed into a graph.
//!
//! A vertex is a state of the search. An edge leads to it from an earlier state by one choice: a wording, or a finished
//! derivation of a site. The best path to each vertex is kept as edges arrive. Later ones are found on demand, by
//! algorithm 3 of Huang and Chiang, *Better k-best parsing* (2005).

use std::cmp::Ordering;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::{Cost, MatchId, with_stack};
use crate::grammar::TemplateId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct VertexId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PathId(u32);

/// A wording, and the match of its pattern. Of two choices at one place, the lesser wins a tie.
pub(crate) type Pick = (TemplateId, MatchId);

/// One step of a derivation, where `T` stands for the derivation of a site.
#[derive(Clone, Copy)]
pub(super) enum Choice<T> {
    Wording(Pick),
    Site(T),
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// `None` for the first choice of a derivation.
    pub from: Option<VertexId>,
    pub choice: Choice<VertexId>,
    pub cost: Cost,
}

/// A sequence of choices, which shares all but its last with other paths.
#[derive(Clone, Copy)]
struct Path {
    before: Option<PathId>,
    choice: Choice<PathId>,
    length: u32,
    cost: Cost,
}

struct Vertex {
    best: PathId,
    /// Only if more than the best path is wanted.
    all: Option<Box<Alternatives>>,
}

#[derive(Default)]
struct Alternatives {
    edges: Vec<Edge>,
    /// The logarithm of the summed weight of the paths in the best tier.
    mass: Option<f64>,
    /// The best paths so far, in order.
    ranked: Vec<Candidate>,
    waiting: Vec<Candidate>,
    /// How many of the ranked paths have put their successors among the waiting.
    followed: usize,
}

/// A path, by its last edge and the ranks of the paths to that edge's two ends.
#[derive(Clone, Copy)]
struct Candidate {
    path: PathId,
    edge: usize,
    ranks: [usize; 2],
}

pub(crate) struct Forest {
    vertices: Vec<Vertex>,
    paths: Vec<Path>,
    keeps_all: bool,
}

impl Forest {
    pub(super) fn new(keeps_all: bool, room: usize) -> Self {
        Self { vertices: Vec::with_capacity(room), paths: Vec::with_capacity(room), keeps_all }
    }

    fn path(&self, path: PathId) -> &Path {
        &self.paths[path.0 as usize]
    }

    pub fn cost(&self, path: PathId) -> Cost {
        self.path(path).cost
    }

    pub fn best(&self, vertex: VertexId) -> PathId {
        self.vertices[vertex.0 as usize].best
    }

    fn alternatives(&mut self, vertex: VertexId) -> Option<&mut Alternatives> {
        self.vertices[vertex.0 as usize].all.as_deref_mut()
    }

    /// The path over an edge, given the paths to its start and through its site.
    #[inline(always)]
    fn path_over(&self, edge: &Edge, [before, inner]: [Option<PathId>; 2]) -> Path {
        let (mut cost, mut length) = (edge.cost, 1);
        if let Some(before) = before.map(|before| self.path(before)) {
            (cost, length) = (cost + before.cost, before.length + 1);
        }
        let choice = match edge.choice {
            Choice::Wording(pick) => Choice::Wording(pick),
            Choice::Site(site) => {
                let inner = inner.unwrap_or_else(|| self.best(site));
                cost = cost + self.cost(inner);
                Choice::Site(inner)
            }
        };
        Path { before, choice, length, cost }
    }

    #[inline(always)]
    fn best_over(&self, edge: &Edge) -> Path {
        self.path_over(edge, [edge.from.map(|from| self.best(from)), None])
    }

    #[inline]
    fn add_path(&mut self, path: Path) -> PathId {
        self.paths.push(path);
        PathId(self.paths.len() as u32 - 1)
    }

    /// Adds an edge to a vertex, or to a new one. All edges to its two ends must have been added.
    #[inline]
    pub(super) fn connect(&mut self, edge: Edge, to: Option<VertexId>) -> VertexId {
        let path = self.best_over(&edge);
        let vertex = match to {
            None => {
                let path = self.add_path(path);
                self.add_vertex(path, self.keeps_all)
            }
            Some(vertex) => {
                if self.compare_paths(&path, self.path(self.best(vertex))).is_lt() {
                    self.vertices[vertex.0 as usize].best = self.add_path(path);
                }
                vertex
            }
        };
        if self.keeps_all {
            self.alternatives(vertex).into_iter().for_each(|all| all.edges.push(edge));
        }
        vertex
    }

    /// A vertex with just this path.
    pub(super) fn pin(&mut self, path: PathId) -> VertexId {
        self.add_vertex(path, false)
    }

    fn add_vertex(&mut self, best: PathId, keeps_all: bool) -> VertexId {
        self.vertices.push(Vertex { best, all: keeps_all.then(Box::default) });
        VertexId(self.vertices.len() as u32 - 1)
    }

    /// Orders two paths from one start: by cost, and then by the first choice in which they differ.
    #[inline]
    fn compare_paths(&self, one: &Path, other: &Path) -> Ordering {
        one.cost.compare(&other.cost).then_with(|| self.compare_choices(one, other))
    }

    fn compare_choices<'a>(&'a self, mut one: &'a Path, mut other: &'a Path) -> Ordering {
        loop {
            let earlier = |path: &'a Path| path.before.map_or(path, |before| self.path(before));
            (one, other) = match (one.length.cmp(&other.length), one.choice, other.choice) {
                (Ordering::Greater, ..) => (earlier(one), other),
                (Ordering::Less, ..) => (one, earlier(other)),
                _ if one.before != other.before => (earlier(one), earlier(other)),
                (_, Choice::Site(first), Choice::Site(second)) if first != second => {
                    (self.path(first), self.path(second))
                }
                (_, Choice::Wording(first), Choice::Wording(second)) => return first.cmp(&second),
                _ => return Ordering::Equal,
            };
        }
    }

    /// The path to a vertex that has this many better ones.
    pub fn ranked(&mut self, vertex: VertexId, rank: usize) -> Option<PathId> {
        if rank == 0 {
            return Some(self.best(vertex));
        }
        // No path leads through the vertex itself, so its alternatives can be taken out meanwhile.
        let mut all = self.vertices[vertex.0 as usize].all.take()?;
        with_stack(|| self.rank(&mut all, self.best(vertex), rank));
        let found = all.ranked.get(rank).map(|candidate| candidate.path);
        self.vertices[vertex.0 as usize].all = Some(all);
        found
    }

    fn rank(&mut self, all: &mut Alternatives, best: PathId, rank: usize) {
        if all.ranked.is_empty() {
            let first = |(at, edge)| Candidate { path: self.add_path(self.best_over(edge)), edge: at, ranks: [0; 2] };
            all.waiting = all.edges.iter().enumerate().map(first).collect();
        }
        while all.ranked.len() <= rank {
            if let Some(&Candidate { edge, ranks: [before, inner], .. }) = all.ranked.get(all.followed) {
                all.followed += 1;
                // Each pair of ranks is reached in one way only.
                for ranks in [(inner == 0).then_some([before + 1, 0]), Some([before, inner + 1])].into_iter().flatten()
                {
                    all.waiting.extend(self.over(&all.edges[edge], ranks).map(|path| Candidate { path, edge, ranks }));
                }
            }
            let order = |&one: &usize, &other: &usize| {
                self.compare_paths(self.path(all.waiting[one].path), self.path(all.waiting[other].path))
            };
            let Some(next) = (0..all.waiting.len()).min_by(order) else { return };
            let next = all.waiting.swap_remove(next);
            all.ranked.push(Candidate { path: if all.ranked.is_empty() { best } else { next.path }, ..next });
        }
    }

    fn over(&mut self, edge: &Edge, ranks: [usize; 2]) -> Option<PathId> {
        let mut paths = [None; 2];
        for ((path, end), rank) in paths.iter_mut().zip(edge.ends()).zip(ranks) {
            match end {
                Some(end) => *path = Some(self.ranked(end, rank)?),
                None if rank > 0 => return None,
                None => {}
            }
        }
        Some(self.add_path(self.path_over(edge, paths)))
    }

    /// Draws a path to a vertex by its weight, among those in the best tier.
    pub fn draw(&mut self, vertex: VertexId, random: &mut ChaCha8Rng) -> PathId {
        with_stack(|| {
            let (total, mut left, mut drawn) = (self.mass(vertex), random.random::<f64>(), None);
            for (edge, mass) in self.masses(vertex) {
                drawn = if left >= 0.0 { Some(edge) } else { break };
                left -= (mass - total).exp();
            }
            let Some(edge) = drawn else { return self.best(vertex) };
            let paths = edge.ends().map(|end| end.map(|end| self.draw(end, random)));
            self.add_path(self.path_over(&edge, paths))
        })
    }

    /// The edges to a vertex that stay in its best tier, each with the logarithm of the weight of all its paths.
    fn masses(&mut self, vertex: VertexId) -> Vec<(Edge, f64)> {
        let mut edges = self.alternatives(vertex).map(|all| all.edges.clone()).unwrap_or_default();
        let least =
            |edge: &Edge| edge.ends().into_iter().flatten().fold(edge.cost, |sum, it| sum + self.cost(self.best(it)));
        edges.retain(|edge| least(edge).tier() == self.cost(self.best(vertex)).tier());
        let mut mass = |edge: &Edge| edge.ends().into_iter().flatten().map(|end| self.mass(end)).sum::<f64>();
        edges.into_iter().map(|edge| (edge, mass(&edge) - edge.cost.weight)).collect()
    }

    fn mass(&mut self, vertex: VertexId) -> f64 {
        let heaviest = -self.cost(self.best(vertex)).weight;
        if let Some(known) = self.alternatives(vertex).map_or(Some(heaviest), |all| all.mass) {
            return known;
        }
        let masses = with_stack(|| self.masses(vertex));
        let most = masses.iter().map(|&(_, mass)| mass).fold(heaviest, f64::max);
        let mass = most + masses.iter().map(|(_, mass)| (mass - most).exp()).sum::<f64>().ln();
        self.alternatives(vertex).into_iter().for_each(|all| all.mass = Some(mass));
        mass
    }

    /// The wordings of a path, in preorder.
    pub fn picks(&self, path: PathId) -> Vec<Pick> {
        let (mut picks, mut pending) = (Vec::new(), vec![path]);
        while let Some(&Path { before, choice, .. }) = pending.pop().map(|path| self.path(path)) {
            pending.extend(before);
            match choice {
                Choice::Wording(pick) => picks.push(pick),
                Choice::Site(inner) => pending.push(inner),
            }
        }
        picks.reverse();
        picks
    }
}

impl Edge {
    /// Where it starts, and where the derivation of its site ends.
    fn ends(&self) -> [Option<VertexId>; 2] {
        [self.from, if let Choice::Site(site) = self.choice { Some(site) } else { None }]
    }
}
