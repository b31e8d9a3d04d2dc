//! Decides, for each node of a logical form, which part of the plan it stands for.
//!
//! Facts often share a value, so spellings alone do not settle that. Each fact first takes the place where most of its
//! values and cues lie close together. Every other mention then goes to the nearest fact that could have it.

use rustc_hash::FxHashMap;
use sentplan_tree::Kind;

use super::mentions::{Manner, Mention, Pair};
use super::preorder::Preorder;
use super::survey::Survey;

/// A fact takes at once the mentions that are this close to its centre, as the arguments of one verb are.
const TIGHT: usize = 2;
/// What a mention adds to the score of a centre, before one is taken off for each arc between them.
const MENTION_SCORE: f64 = 8.0;
/// What a value adds if it was named last before the centre, and so needs no node.
const ANTECEDENT_SCORE: f64 = 3.0;

/// For each node of the logical form, what it stands for.
pub(super) type Anchors<'a> = Vec<Option<Mention<'a>>>;

struct Anchoring<'a, 'b> {
    pair: &'b Pair<'a>,
    /// The mentions of each fact's values, and its cues.
    facts: Vec<(usize, Vec<Mention<'a>>)>,
    centres: FxHashMap<usize, usize>,
    anchors: Anchors<'a>,
    /// The cues that some fact has used. They stay with whatever wording their place in the tree gives them.
    spent: Vec<usize>,
}

pub(super) fn anchors<'a>(pair: &Pair<'a>, survey: &Survey) -> Anchors<'a> {
    let Pair { plan, form, mentions, .. } = pair;
    let plain: Vec<usize> =
        form.of_kind(Kind::Node).filter(|&node| mentions.iter().all(|it| it.node != node)).collect();
    let cues = |item: usize| {
        let nodes = plain.iter().filter(move |&&node| survey.is_cue(&form[node].label, &plan[item].label));
        nodes.map(move |&node| Mention { item, node, manner: Manner::Cue })
    };
    let pronouns = pair.values().filter(|&item| !pair.is_member(item)).flat_map(|item| {
        let nodes = plain.iter().filter(move |&&node| survey.is_pronoun(form[node], plan.column(item)));
        nodes.map(move |&node| Mention { item, node, manner: Manner::Unnamed })
    });
    let all: Vec<Mention> = mentions.iter().cloned().chain(pronouns).collect();
    let (relations, facts): (Vec<usize>, Vec<usize>) = plan.of_kind(Kind::Node).partition(|&it| plan.is_relation(it));
    let of_fact = |fact: usize| {
        let values = all.iter().filter(|it| plan.fact(it.item) == fact).cloned();
        let cues = cues(fact).filter(|cue| facts.contains(&fact) && !survey.joins_clauses(form[cue.node]));
        (fact, values.chain(cues).collect())
    };
    let facts = std::iter::once(0).chain(plan.of_kind(Kind::Node)).map(of_fact).collect();

    let (centres, anchors) = (FxHashMap::default(), vec![None; form.all().len()]);
    let mut anchoring = Anchoring { pair, facts, centres, anchors, spent: Vec::new() };
    anchoring.place_facts();
    anchoring.share_out();
    // A predicate that governs a value is a fact's verb, however often it comes with one relation.
    let is_a_facts = |node| {
        anchoring.facts.iter().flat_map(|fact| &fact.1).any(|it| it.node == node)
            || form
                .children(node)
                .any(|child| anchoring.anchors[child].as_ref().is_some_and(|it| it.manner != Manner::Cue))
    };
    let mut connectives: Vec<(usize, Mention)> =
        (relations.into_iter().flat_map(cues).filter(|cue| !is_a_facts(cue.node)))
            .filter_map(|cue| {
                let below = plan.subtree(cue.item).filter_map(|fact| anchoring.centres.get(&fact));
                let distance = below.filter_map(|&centre| form.distance(centre, cue.node)).min()?;
                // A connective is about no fact outside its relation.
                let mut governed =
                    anchoring.centres.iter().filter(|(_, centre)| form.subtree(cue.node).contains(centre));
                governed.all(|(fact, _)| plan.subtree(cue.item).contains(fact)).then_some((distance, cue))
            })
            .collect();
    connectives.sort_by_key(|(distance, cue)| (*distance, plan.subtree(cue.item).len()));
    connectives.into_iter().for_each(|(_, cue)| anchoring.take(cue));
    anchoring.anchors
}

impl<'a> Anchoring<'a, '_> {
    fn take(&mut self, mention: Mention<'a>) {
        let node = mention.node;
        self.anchors[node].get_or_insert(mention);
    }

    fn is_anchored(&self, item: usize) -> bool {
        self.anchors.iter().flatten().any(|anchor| anchor.item == item)
    }

    /// Gives each fact a centre, the best-placed fact first. Of twins, that is the later, which the earlier may lean on.
    /// Scores only fall, so a stale one is a bound.
    fn place_facts(&mut self) {
        let mut waiting: Vec<(f64, usize)> = (0..self.facts.len()).map(|fact| (f64::INFINITY, fact)).collect();
        while let Some((bound, fact)) = waiting.pop() {
            let Some((score, centre)) = self.best_centre(fact) else { continue };
            if score < bound {
                waiting.insert(waiting.partition_point(|other| other.0 < score), (score, fact));
                continue;
            }
            let near = self.nearest(fact, centre.node).into_iter().filter(|(distance, _)| *distance <= TIGHT);
            let (cues, near): (Vec<_>, Vec<_>) =
                near.map(|(_, it)| it.clone()).partition(|it| it.manner == Manner::Cue);
            self.spent.extend(cues.iter().map(|cue| cue.node));
            self.centres.insert(self.facts[fact].0, centre.node);
            std::iter::once(centre).chain(near).for_each(|mention| self.take(mention));
        }
    }

    fn free(&self, fact: usize) -> impl Iterator<Item = &Mention<'a>> + Clone {
        self.facts[fact]
            .1
            .iter()
            .filter(|mention| self.anchors[mention.node].is_none() && !self.spent.contains(&mention.node))
    }

    /// For each item of a fact, its free mention that is nearest to a node.
    fn nearest(&self, fact: usize, centre: usize) -> Vec<(usize, &Mention<'a>)> {
        let mut found: Vec<_> =
            self.free(fact).filter_map(|it| Some((self.pair.form.distance(centre, it.node)?, it))).collect();
        // A relative clause has its own reference to its head.
        found.sort_by_key(|(distance, it)| (it.item, *distance, self.pair.form[it.node].kind != Kind::Reference));
        found.dedup_by_key(|(_, it)| it.item);
        found
    }

    fn best_centre(&self, fact: usize) -> Option<(f64, Mention<'a>)> {
        let Pair { plan, form, mentions, .. } = self.pair;
        // A centre is a mention of a value that the fewest other facts have too or, if it has none of its own, a cue.
        let rivals = |it: &Mention| plan.all().filter(|&other| self.pair.are_equal(other, it.item)).count();
        let centres = self.free(fact).filter(|it| form[it.node].kind == Kind::Node);
        let centres: Vec<_> = centres.map(|it| ((it.manner != Manner::Cue).then(|| rivals(it)), it)).collect();
        let fewest = centres.iter().filter_map(|it| it.0).min();
        let score = |centre: &Mention| {
            let worth = |&(distance, it): &(usize, &Mention)| {
                let sureness = match it.manner {
                    Manner::Unnamed => -0.5,
                    Manner::Cue => 2.0,
                    _ => 0.0,
                };
                (MENTION_SCORE + sureness - distance as f64).max(0.0)
            };
            let is_antecedent = |&item: &usize| {
                let named = mentions.iter().filter(|it| it.manner.is_slot() && it.node <= centre.node);
                let named = named.filter(|it| plan.column(it.item) == plan.column(item));
                let last = named.clone().map(|it| it.node).max();
                named.filter(|it| Some(it.node) == last).any(|it| self.pair.are_equal(it.item, item))
            };
            let antecedents = plan.children(self.facts[fact].0).filter(is_antecedent).count();
            // A cue with much below it may be the connective that usually comes with the fact.
            let breadth = if centre.manner == Manner::Cue { form.subtree(centre.node).len() as f64 } else { 0.0 };
            self.nearest(fact, centre.node).iter().map(worth).sum::<f64>() + ANTECEDENT_SCORE * antecedents as f64
                - breadth / 2.0
        };
        // Texts tend to keep the order of their plans.
        let share = |at: usize, side: &Preorder| at as f64 / side.all().len() as f64;
        let skew = |centre: &Mention| (share(centre.node, form) - share(centre.item, plan)).abs();
        let centres = centres
            .iter()
            .filter(|it| it.0 == fewest || (it.0.is_none() && fewest != Some(1)))
            .map(|&(_, it)| (score(it), it));
        let best = centres.max_by(|a, b| a.0.total_cmp(&b.0).then(skew(b.1).total_cmp(&skew(a.1))));
        best.map(|(score, centre)| (score, centre.clone()))
    }

    /// Gives out the other mentions, nearest first. A value that has no node yet has the first claim to a name.
    fn share_out(&mut self) {
        let form = &self.pair.form;
        let distance = |fact: usize, node| Some(form.distance(*self.centres.get(&fact)?, node).unwrap_or(usize::MAX));
        let mentions = self.facts.iter().flat_map(|(fact, mentions)| {
            let values = mentions.iter().filter(|it| it.manner != Manner::Cue);
            values.filter_map(move |it| Some((distance(*fact, it.node)?, it.clone())))
        });
        let mut mentions: Vec<_> = mentions.collect();
        mentions.sort_by_key(|(distance, it)| {
            (*distance, self.is_anchored(it.item), self.centres[&self.pair.plan.fact(it.item)])
        });
        for (distance, mention) in &mentions {
            if *distance < usize::MAX && mention.manner.is_slot() && !self.is_anchored(mention.item) {
                self.take(mention.clone());
            }
        }
        mentions.into_iter().for_each(|(_, mention)| self.take(mention));
    }
}
