//! One way to align an example: a derivation in minimal rules.

use std::sync::Arc;

use crate::Derivation;
use crate::prepare::{ItemId, ItemSet, Marks, Mention, Plan, marks_of, order_of};
use crate::rule::{Category, Location, Manner, Rule, Step};
use crate::symbol::{Name, Symbol};

/// A minimal rule where it is used.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub rule: Arc<Rule>,
    /// The item among whose children the rule starts.
    pub scope: ItemId,
    pub location: Location,
    /// For each step, the item that it takes and how that item stood to what was said before.
    pub taken: Vec<(ItemId, Marks)>,
    /// For each site, the piece that fills it.
    pub children: Vec<usize>,
    /// Whether its words say what its plan side says, no more and no less. Only sound pieces are published.
    pub sound: bool,
    /// How the text spelled each value that a slot copies, unless that was as given but for a first capital.
    pub spellings: Vec<(ItemId, Option<Name>)>,
}

/// A tree of pieces, in preorder.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub pieces: Vec<Piece>,

    /// The log of the prior weight that the aligner gives this candidate.
    pub weight: f64,
}

/// A rule in the making, with the item of each step.
#[derive(Clone, Debug, Default)]
pub(crate) struct Draft {
    pub rule: Rule,
    pub items: Vec<ItemId>,
    pub spellings: Vec<(ItemId, Option<Name>)>,
    pub unsound: bool,
}

impl Draft {
    /// Appends a step, and returns its position.
    pub fn step(&mut self, step: Step, item: ItemId) -> u16 {
        self.rule.plan.push(step);
        self.items.push(item);
        self.items.len() as u16 - 1
    }

    pub fn into_piece(self, scope: ItemId, location: Location) -> Piece {
        Piece {
            rule: Arc::new(self.rule),
            scope,
            location,
            taken: self.items.into_iter().map(|item| (item, Marks::NEW)).collect(),
            children: Vec::new(),
            sound: !self.unsound,
            spellings: self.spellings,
        }
    }
}

impl Candidate {
    /// Links pieces that are in preorder, then replays them as the decoder would, and writes into each rule the order
    /// and the equalities that it relied on.
    pub fn new(plan: &Plan, mut pieces: Vec<Piece>, weight: f64) -> Self {
        let mut open: Vec<usize> = Vec::new();
        for index in 0..pieces.len() {
            if let Some(parent) = open.pop() {
                pieces[parent].children.push(index);
            }
            open.extend(pieces[index].rule.sites().map(|_| index));
        }
        debug_assert!(open.is_empty(), "every site has a piece");

        let mut said = ItemSet::new(plan.items.len());
        for piece in &pieces {
            for (step, &(item, _)) in piece.rule.plan.iter().zip(&piece.taken) {
                match step {
                    Step::Enter { .. } => said.insert(item),
                    Step::Say(_) => said.extend(plan.subtree(item)),
                    Step::Site(_) | Step::Leave => {}
                }
            }
        }

        let mut replay = Replay { plan, taken: ItemSet::new(plan.items.len()), history: Vec::new() };
        replay.run(&mut pieces, &said);
        Self { pieces, weight }
    }

    /// The rule that starts at `root` and stops at the nearest cuts, with the piece and step behind each of its steps.
    pub fn rule_at(&self, cuts: &[bool], root: usize) -> (Rule, Vec<(usize, usize)>) {
        let piece = &self.pieces[root];
        let mut rule = Rule::clone(&piece.rule);
        let mut origins: Vec<_> = (0..rule.plan.len()).map(|step| (root, step)).collect();
        for ((site, _), &child) in piece.rule.sites().rev().zip(piece.children.iter().rev()) {
            if !cuts[child] {
                let (inner, inner_origins) = self.rule_at(cuts, child);
                rule = rule.substituted(site, &inner);
                origins.splice(site..=site, inner_origins);
            }
        }
        (rule, origins)
    }

    pub fn derivation(&self, cuts: &[bool]) -> Option<Derivation> {
        let roots = (0..self.pieces.len()).filter(|&piece| cuts[piece]);
        Derivation::from_preorder(&roots.map(|root| self.rule_at(cuts, root).0).collect::<Vec<_>>())
    }

    pub fn fingerprint(&self) -> Symbol {
        Symbol::of_sequence(self.pieces.iter().map(|piece| Symbol::fingerprint(&(&piece.rule, piece.location))))
    }
}

struct Replay<'a> {
    plan: &'a Plan,
    taken: ItemSet,
    history: Vec<Mention>,
}

impl Replay<'_> {
    fn run(&mut self, pieces: &mut [Piece], said: &ItemSet) {
        let mut pending = vec![(0, 0, 0)];
        while let Some((index, position, sites)) = pending.pop() {
            let piece = &mut pieces[index];
            let Some(step) = Arc::make_mut(&mut piece.rule).plan.get_mut(position) else { continue };
            let item = piece.taken[position].0;
            let is_site = matches!(step, Step::Site(_));
            pending.push((index, position + 1, sites + usize::from(is_site)));
            let order = order_of(self.plan, item, &self.taken, |sibling| said.contains(sibling));
            match step {
                Step::Enter { order: entered, .. } => {
                    *entered = order;
                    self.taken.insert(item);
                }
                Step::Say(say) => {
                    let marks = marks_of(self.plan, item, self.history.iter().rev().copied());
                    piece.taken[position].1 = marks;
                    if !self.taken.contains(item) {
                        say.order = order;
                    }
                    if say.manner == Manner::Unnamed {
                        // The closest tie is the one relied on, unless the aligner knows better or allows a loose one.
                        let asked = Some(say.needs).filter(|&mark| mark != Marks::NEW && marks.contains(mark));
                        let mark = match say.needs {
                            Marks::NEW | Marks::EARLIER => marks.first_of(&Marks::TIES).or(asked),
                            _ => asked,
                        };
                        piece.sound &= mark.is_some();
                        say.needs = mark.unwrap_or(Marks::EARLIER);
                        // Words that go on with a sentence may hang on the word before them.
                        say.leads = say.needs == Marks::TOPIC;
                        if piece.location.category == Category::Complete
                            && marks.contains(Marks::JUST_NAMED)
                            && !say.leads
                        {
                            say.needs = say.needs.with(Marks::JUST_NAMED);
                        }
                    }
                    // Words that bring a value into a sentence would stutter right after it.
                    let goes_on = matches!(piece.location.category, Category::Complete | Category::Open(_));
                    let is_first_of_fact = position == 1 && self.plan[item].fact == piece.taken[0].0;
                    if say.manner == Manner::Copied && goes_on && is_first_of_fact && !marks.contains(Marks::JUST_NAMED)
                    {
                        say.avoids = Marks::JUST_NAMED;
                    }
                    if matches!(say.manner, Manner::Unnamed | Manner::Described(_)) {
                        say.agreement = self.plan[item].value.as_ref().map(|value| value.agreement());
                    }
                    self.history.push(say.mention(item));
                    self.taken.extend(self.plan.subtree(item));
                }
                Step::Site(_) => pending.push((piece.children[sites], 0, 0)),
                Step::Leave => {}
            }
        }
    }
}
