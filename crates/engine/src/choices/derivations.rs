//! All examples' derivations, as pieces in one vector.

use std::ops::Range;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::align::{Head, Passage, Site, Term};
use crate::corpus::RowId;

/// A term with the white space before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Symbol(pub(super) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct RuleIndex(pub usize);

/// Wordings are rivals if they have all of this in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Location {
    pub rule: RuleIndex,
    head: usize,
    pub table: usize,
}

/// One use of a minimal wording.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub location: Location,
    /// Its position in the location's table.
    pub row: usize,
    pub symbols: Vec<Symbol>,
    /// One for each site among the symbols.
    pub children: Vec<usize>,
}

/// A wording, with the pieces that have it.
#[derive(Clone, Debug)]
pub(crate) struct Alternative {
    pub location: Location,
    pub symbols: Vec<Symbol>,
    pub pieces: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Derivations {
    pub pieces: Vec<Piece>,
    /// By entry of the corpus.
    pub roots: Vec<Vec<usize>>,
    /// By piece, the share of the sampler's latest samples that cut above it, if the sampler has seen it.
    pub(super) cut_shares: Vec<Option<f64>>,
    symbols: IndexSet<(Arc<str>, Term), FxBuildHasher>,
    heads: IndexSet<Arc<Head>, FxBuildHasher>,
    rules: IndexSet<Arc<str>, FxBuildHasher>,
}

impl Derivations {
    pub fn new<'a>(entries: impl Iterator<Item = &'a [Passage]>) -> Self {
        let mut all = Self::default();
        all.heads.insert(Arc::default());
        for passages in entries {
            let roots = passages.iter().map(|passage| all.insert(passage)).collect();
            all.roots.push(roots);
        }
        all
    }

    pub(super) fn insert(&mut self, passage: &Passage) -> usize {
        let children = passage.children.iter().map(|child| self.insert(child)).collect();
        let RowId { table, index: row } = passage.row;
        let location =
            Location { rule: self.rule(&passage.rule), head: self.heads.insert_full(passage.head.clone()).0, table };
        let symbols = passage.tokens.iter().map(|token| self.symbol(&token.space, &token.term)).collect();
        self.pieces.push(Piece { location, row, symbols, children });
        self.pieces.len() - 1
    }

    fn rule(&mut self, name: &Arc<str>) -> RuleIndex {
        RuleIndex(self.rules.insert_full(name.clone()).0)
    }

    fn symbol(&mut self, space: &Arc<str>, term: &Term) -> Symbol {
        if let Term::Site(site) = term {
            self.rule(&site.rule);
        }
        Symbol(self.symbols.insert_full((space.clone(), term.clone())).0 as u32)
    }

    pub fn term(&self, symbol: Symbol) -> &Term {
        &self.symbols[symbol.0 as usize].1
    }

    pub fn space(&self, symbol: Symbol) -> &str {
        &self.symbols[symbol.0 as usize].0
    }

    pub fn word(&self, symbol: Symbol) -> Option<&str> {
        if let Term::Word(word) = self.term(symbol) { Some(word) } else { None }
    }

    pub fn head(&self, location: Location) -> &Head {
        &self.heads[location.head]
    }

    pub fn is_sampled(&self) -> bool {
        !self.cut_shares.is_empty()
    }

    pub fn cut_share(&self, piece: usize) -> Option<f64> {
        *self.cut_shares.get(piece)?
    }

    pub fn rule_count(&self) -> usize {
        self.rules.len()
    }

    pub fn name(&self, rule: RuleIndex) -> &str {
        &self.rules[rule.0]
    }

    /// Whether a rule was made by cutting wordings, and has yet to be given a name.
    pub fn is_choice(&self, rule: RuleIndex) -> bool {
        self.name(rule).starts_with('#')
    }

    /// The rule that fills a site.
    pub fn site(&self, symbol: Symbol) -> Option<RuleIndex> {
        let Term::Site(site) = self.term(symbol) else { return None };
        self.rules.get_index_of(&site.rule).map(RuleIndex)
    }

    /// A new rule without wordings, and the symbol of its sites.
    pub(super) fn new_choice(&mut self) -> (RuleIndex, Symbol) {
        let rule: Arc<str> = format!("#{}", self.rules.len()).into();
        let site = Term::Site(Arc::new(Site { rule: rule.clone(), ..Site::default() }));
        (self.rule(&rule), self.symbol(&"".into(), &site))
    }

    /// Each distinct wording, in the order of the examples.
    pub fn alternatives(&self) -> Vec<Alternative> {
        let mut found: IndexMap<(Location, &[Symbol]), Vec<usize>, FxBuildHasher> = IndexMap::default();
        for index in self.roots.iter().flatten().flat_map(|&root| self.below(root)) {
            let piece = &self.pieces[index];
            found.entry((piece.location, &piece.symbols)).or_default().push(index);
        }
        found
            .into_iter()
            .map(|((location, symbols), pieces)| Alternative { location, symbols: symbols.to_vec(), pieces })
            .collect()
    }

    /// For each piece, the one whose site it fills.
    pub fn parents(&self) -> Vec<Option<usize>> {
        let mut parents = vec![None; self.pieces.len()];
        for piece in self.roots.iter().flatten().flat_map(|&root| self.below(root)) {
            self.pieces[piece].children.iter().for_each(|&child| parents[child] = Some(piece));
        }
        parents
    }

    /// A piece and all below it, in preorder.
    pub fn below(&self, root: usize) -> impl Iterator<Item = usize> {
        let mut pending = vec![root];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(self.pieces[next].children.iter().rev());
            Some(next)
        })
    }

    /// Appends the words and slots of a piece and of all below it. Returns where those of the piece `inner` went.
    pub fn spell_out<'a>(&'a self, piece: usize, inner: usize, terms: &mut Vec<&'a Term>) -> Range<usize> {
        let (start, mut found) = (terms.len(), 0..0);
        let mut children = self.pieces[piece].children.iter();
        for &symbol in &self.pieces[piece].symbols {
            match (self.term(symbol), self.site(symbol).and_then(|_| children.next())) {
                (_, Some(&child)) => {
                    found = Some(self.spell_out(child, inner, terms)).filter(|it| !it.is_empty()).unwrap_or(found)
                }
                (term, None) => terms.push(term),
            }
        }
        if piece == inner { start..terms.len() } else { found }
    }

    /// How many sites a piece has before its symbol at `at`.
    pub fn sites_before(&self, symbols: &[Symbol], at: usize) -> usize {
        symbols[..at].iter().filter(|&&symbol| matches!(self.term(symbol), Term::Site(_))).count()
    }

    /// The symbol of a site like this one, for another rule.
    pub(super) fn site_for(&mut self, symbol: Symbol, rule: &str) -> Symbol {
        let (space, mut term) = self.symbols[symbol.0 as usize].clone();
        if let Term::Site(site) = &mut term {
            Arc::make_mut(site).rule = rule.into();
        }
        self.symbol(&space, &term)
    }

    /// Cuts a stretch out of a piece, as a wording of the choice with this site.
    pub(super) fn cut(&mut self, index: usize, stretch: Range<usize>, (rule, site): (RuleIndex, Symbol)) {
        let [first, end] = [stretch.start, stretch.end].map(|at| self.sites_before(&self.pieces[index].symbols, at));
        let new = self.pieces.len();
        let piece = &mut self.pieces[index];
        let symbols = piece.symbols.splice(stretch, [site]).collect();
        let children = piece.children.splice(first..end, [new]).collect();
        let (location, row) = (Location { rule, head: 0, table: piece.location.table }, piece.row);
        self.pieces.push(Piece { location, row, symbols, children });
    }

    /// Puts the wording that fills the site at `at` in the site's place.
    pub(super) fn join(&mut self, index: usize, at: usize) {
        let site = self.sites_before(&self.pieces[index].symbols, at);
        let Piece { symbols, children, .. } = self.pieces[self.pieces[index].children[site]].clone();
        self.pieces[index].symbols.splice(at..=at, symbols);
        self.pieces[index].children.splice(site..=site, children);
    }

    /// Makes the site at `at`, and the piece that fills it, belong to another choice.
    pub(super) fn refer(&mut self, index: usize, at: usize, (rule, site): (RuleIndex, Symbol)) {
        let child = self.pieces[index].children[self.sites_before(&self.pieces[index].symbols, at)];
        self.pieces[index].symbols[at] = site;
        self.pieces[child].location.rule = rule;
    }
}
