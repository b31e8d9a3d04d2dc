//! Between the derivations and the sampler, which decides where they are cut.
//!
//! A site where the sampler cuts takes any wording of its rule. One that it keeps joined to its frame has shown that the
//! frame goes with certain wordings, and takes only those. In a logical form, where all of a rule's wordings are well
//! formed, it falls back on the others. So it does in the text of a nested plan, where the draft writes the joins.

use rustc_hash::FxHashMap;
use sentplan_rules::BackOffStep;

use super::derivations::{Alternative, Derivations, RuleIndex};
use crate::align::{Head, Passage, Term, Token, rule_name, unused};
use crate::corpus::{Corpus, RowId};
use crate::sample::{Candidate, Piece, Sampler, Side, Symbol};

/// A frame needs this many uses to show that it goes with only some of a choice's wordings.
const LEAST_USES: usize = 8;
/// A site is joined if at most this share of samples cut there.
const JOINED: f64 = 0.1;
/// The same for a logical form, where a needless join loses nothing.
const JOINED_FORM: f64 = 0.5;

/// The tree of a logical form, from its tokens. A node's suffix, type and features are leaves below its predicate.
fn form_tree<'a>(tokens: impl Iterator<Item = (Option<&'a str>, Symbol)>) -> Side {
    let (mut side, mut arc, mut has_predicate) = (Side::default(), Symbol::NONE, false);
    for (word, symbol) in tokens {
        match word {
            Some("(") => has_predicate = false,
            Some(sign @ ("," | ")")) => {
                side.close();
                has_predicate = sign == ")";
            }
            _ if has_predicate => side.leaf(Symbol::NONE, symbol),
            Some(key) if key.ends_with('=') => arc = symbol,
            _ => {
                side.open(std::mem::take(&mut arc), symbol);
                has_predicate = true;
            }
        }
    }
    side
}

impl Derivations {
    /// An entry's pieces in preorder, under one root that stands for the whole example.
    pub fn candidate(&self, corpus: &Corpus, entry: usize) -> Candidate {
        let order = self.preorder(entry);
        let positions: FxHashMap<usize, usize> = order.iter().copied().zip(1..).collect();
        let root =
            Piece { children: self.roots[entry].iter().map(|root| positions[root]).collect(), ..Piece::default() };
        let piece = |index: &usize| {
            let piece = &self.pieces[*index];
            let head = self.head(piece.location);
            let word = |&symbol: &_| match self.term(symbol) {
                Term::Site(_) => Symbol::SITE,
                term => Symbol::of(term),
            };
            // Where the pattern has the label, a frame is one rule for all labels, and so its joins pool their evidence.
            let label = &corpus.tables[piece.location.table].label;
            Piece {
                location: Symbol::of(self.name(piece.location.rule)),
                scope: if head.is_joinable && head.plan.is_some() { Symbol::NONE } else { Symbol::of(label) },
                plan: Side::of_words(head.plan.iter().chain(&head.when).chain(&head.says).map(Symbol::of)),
                form: match head.is_form {
                    true => form_tree(piece.symbols.iter().map(|symbol| (self.word(*symbol), word(symbol)))),
                    false => Side::of_words(piece.symbols.iter().map(word)),
                },
                children: piece.children.iter().map(|child| positions[child]).collect(),
                may_join: self.is_choice(piece.location.rule) || head.is_form || head.is_joinable,
            }
        };
        Candidate { pieces: std::iter::once(root).chain(order.iter().map(piece)).collect(), weight: 0.0 }
    }

    fn preorder(&self, entry: usize) -> Vec<usize> {
        self.roots[entry].iter().flat_map(|&root| self.below(root)).collect()
    }

    /// These derivations, with a choice of its own for each site that the sampler keeps joined.
    pub fn as_sampled(&self, corpus: &Corpus, sampler: &Sampler) -> Self {
        let mut cut_shares = vec![None; self.pieces.len()];
        for (index, entry) in corpus.entries.iter().enumerate() {
            let Some(posterior) = sampler.posterior(entry.id) else { continue };
            self.preorder(index)
                .into_iter()
                .zip(1..)
                .for_each(|(piece, at)| cut_shares[piece] = Some(posterior.cut_share(at)));
        }
        let (mut sampled, mut narrowed) = (self.clone(), Vec::new());
        for wording in self.alternatives().into_iter().filter(|wording| wording.pieces.len() >= LEAST_USES) {
            let sites = wording.symbols.iter().enumerate().filter_map(|(at, &symbol)| Some((at, self.site(symbol)?)));
            for (site, (at, rule)) in sites.enumerate() {
                let shares = wording.pieces.iter().filter_map(|&piece| cut_shares[self.pieces[piece].children[site]]);
                let (cuts, uses) = (shares.clone().sum::<f64>(), shares.count());
                if uses < LEAST_USES {
                    continue;
                }
                if self.is_choice(rule) && cuts <= JOINED * uses as f64 {
                    let own = sampled.new_choice();
                    wording.pieces.iter().for_each(|&piece| sampled.refer(piece, at, own));
                } else if self.head(wording.location).is_form && cuts <= JOINED_FORM * uses as f64 {
                    let own = sampled.narrow(corpus, &wording, at, rule);
                    narrowed.extend(wording.pieces.iter().map(|&piece| (self.pieces[piece].children[site], own)));
                }
            }
        }
        // The filler stays a use of its general rule too.
        for (filler, rule) in narrowed {
            let mut copy = sampled.pieces[filler].clone();
            (copy.location.rule, copy.children) = (rule, Vec::new());
            sampled.pieces.push(copy);
            sampled.add_root(corpus, sampled.pieces.len() - 1);
        }
        sampled.cut_shares = cut_shares;
        sampled.tidy();
        sampled
    }

    fn add_root(&mut self, corpus: &Corpus, root: usize) {
        let piece = &self.pieces[root];
        self.roots[corpus.tables[piece.location.table].rows[piece.row].entry].push(root);
    }

    /// Gives a site a new rule, whose one wording so far falls back on the site's general rule.
    fn narrow(&mut self, corpus: &Corpus, frame: &Alternative, at: usize, general: RuleIndex) -> RuleIndex {
        let general = self.name(general).to_owned();
        let word =
            frame.symbols.iter().find_map(|&symbol| self.word(symbol)).filter(|it| it.contains(char::is_alphabetic));
        let name = format!("{general}{}", rule_name(["in", word.unwrap_or(self.name(frame.location.rule))]));
        let name = unused(&name, |it| (0..self.rule_count()).any(|rule| self.name(RuleIndex(rule)) == it));
        let site = self.site_for(frame.symbols[at], &name);
        frame.pieces.iter().for_each(|&piece| self.pieces[piece].symbols[at] = site);

        let head =
            Head { plan: Some("x".into()), is_form: true, back_off: Some(BackOffStep::MinimalRule), ..Head::default() };
        let row = RowId { table: frame.location.table, index: self.pieces[frame.pieces[0]].row };
        let tokens = vec![Token::site("", &general, Some("x"))];
        let fallback =
            self.insert(&Passage { rule: name.into(), row, head: head.into(), tokens, children: Vec::new() });
        self.add_root(corpus, fallback);
        self.pieces[fallback].location.rule
    }
}
