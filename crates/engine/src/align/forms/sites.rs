//! Where substitution sites can be: a part of the plan becomes one wherever some subtree of the logical form has all its
//! anchors and no others (Galley et al. 2004).

use std::ops::Range;

use sentplan_rules::START;
use sentplan_tree::{Kind, field};

use super::anchors::Anchors;
use super::mentions::{Manner, Mention, Pair};
use super::survey::Survey;
use crate::align::rule_name;

/// The rules for what could be a sentence: where it is never embedded, where it is a relative clause right after its
/// head or further on, and anywhere else.
pub(super) const SENTENCE: &str = "Sentence";
pub(super) const RELATIVE: &str = "Relative";
const LATER_RELATIVE: &str = "LaterRelative";
pub(super) const CLAUSE: &str = "Clause";
/// The rule for a node of the plan that takes several sentences.
pub(super) const PASSAGE: &str = "Passage";
/// The rule for a fact that has no node, as a twin implies it.
pub(super) const UNSAID: &str = "Unsaid";

/// An example whose nodes are anchored.
pub(super) struct Anchored<'a, 'b> {
    pub pair: &'b Pair<'a>,
    pub survey: &'b Survey<'a>,
    pub anchors: Anchors<'a>,
}

/// A part of the plan, with the part of the logical form that says it.
#[derive(Clone, Debug, Default)]
pub(super) struct Region {
    pub rule: String,
    pub item: usize,
    /// The children of the item that it is about, if it is not about the item itself.
    pub rest: Option<Vec<usize>>,
    pub nodes: Range<usize>,
    /// Whether the nodes are a run of sentences, and not one subtree.
    pub is_run: bool,
    /// Subtrees that a wording further up adds to one of its values.
    pub adjuncts: Vec<Range<usize>>,
}

impl Region {
    pub fn has(&self, node: usize) -> bool {
        self.nodes.contains(&node) && !self.adjuncts.iter().any(|adjunct| adjunct.contains(&node))
    }
}

/// A rule's name that has no digit at its end.
fn named(words: &[&str], ending: &str) -> String {
    rule_name(words.iter().copied().chain([ending]))
}

impl<'a> Anchored<'a, '_> {
    /// The anchors of some items and of all below them, in the order of the logical form.
    pub fn anchors_of(&self, items: &[usize]) -> Vec<&Mention<'a>> {
        let is_below =
            |anchor: &&Mention| items.iter().any(|&item| self.pair.plan.subtree(item).contains(&anchor.item));
        self.anchors.iter().flatten().filter(is_below).collect()
    }

    fn count_in(&self, region: &Region, nodes: Range<usize>) -> usize {
        nodes.filter(|&node| region.has(node) && self.anchors[node].is_some()).count()
    }

    /// The values that stand above a node, nearest first.
    pub fn values_above(&self, node: usize) -> impl Iterator<Item = usize> {
        let anchors = self.pair.form.ancestors(node).skip(1).filter_map(|above| self.anchors[above].as_ref());
        anchors.filter(|anchor| anchor.manner != Manner::Cue).map(|anchor| anchor.item)
    }

    /// Whether a node's semantic type is the class of the value that it stands for.
    pub fn copies_type(&self, anchor: &Mention) -> bool {
        let is_class = |name| self.pair.classes(anchor.item).first() == Some(&name);
        let is_described = matches!(anchor.manner, Manner::Described { .. });
        self.pair.form[anchor.node].field(field::TYPE).is_some_and(|name| is_described || is_class(name))
    }

    /// The rule for a run of sentences that say the children of an item.
    pub fn run_rule(&self, item: usize) -> String {
        let plan = &self.pair.plan;
        let ending = if plan[item].kind == Kind::Group { "sentences" } else { "sequence" };
        if item == 0 { START.to_owned() } else { named(&[&plan[plan.fact(item)].label], ending) }
    }

    /// The rule for the ways of referring to a column's values under an arc.
    pub fn value_rule(&self, item: usize, node: usize) -> String {
        let ending = if self.pair.is_list(item) || self.pair.is_member(item) { "list" } else { "value" };
        named(&[self.pair.form.key(node), self.pair.plan.column(item)], ending)
    }

    /// Whether a node could be a sentence. A leaf is only taken for one where it is one.
    pub fn is_clause(&self, node: usize) -> bool {
        let form = &self.pair.form;
        form.parent(node) == Some(0) || (!form[node].children.is_empty() && self.survey.could_be_sentence(form[node]))
    }

    /// The rule for a subtree that says a node of the plan.
    pub fn node_rule(&self, node: usize) -> String {
        let (form, survey) = (&self.pair.form, self.survey);
        let is_value = |node: &usize| self.anchors[*node].as_ref().is_some_and(|anchor| anchor.manner.is_slot());
        if !self.is_clause(node) {
            self.phrase_rule(node, "phrase")
        } else if let Some(head) = form.ancestors(node).skip(1).find(is_value) {
            if (head + 1..node).any(|between| is_value(&between)) { LATER_RELATIVE } else { RELATIVE }.to_owned()
        } else if !survey.could_be_embedded(form[node]) {
            SENTENCE.to_owned()
        } else if survey.joins_clauses(form[node]) {
            named(&[&form[node].label], "clauses")
        } else {
            CLAUSE.to_owned()
        }
    }

    /// A rule that is named after the tree location: the arc, and the predicate above it unless that is a value.
    fn phrase_rule(&self, node: usize, ending: &str) -> String {
        let form = &self.pair.form;
        let is_literal = |&parent: &usize| self.anchors[parent].as_ref().is_none_or(|it| !it.manner.is_slot());
        named(&[form.parent(node).filter(is_literal).map_or("", |parent| &form[parent].label), form.key(node)], ending)
    }

    /// The subtrees of a region that have just these anchors, lowest first.
    fn exclusive(&self, region: &Region, anchors: &[&Mention]) -> Vec<usize> {
        let (form, [first, .., last] | [first @ last]) = (&self.pair.form, anchors) else { return Vec::new() };
        let above = form.ancestors(form.join(first.node, last.node)).take_while(|&node| node > 0 && region.has(node));
        above.take_while(|&node| self.count_in(region, form.subtree(node)) == anchors.len()).collect()
    }

    /// The whole sentences that have just these anchors.
    fn run(&self, region: &Region, anchors: &[&Mention]) -> Option<Range<usize>> {
        let form = &self.pair.form;
        let nodes = form.branch(anchors.first()?.node)..form.subtree(form.branch(anchors.last()?.node)).end;
        (region.is_run && self.count_in(region, nodes.clone()) == anchors.len()).then_some(nodes)
    }

    /// The last children of the last value that has a slot, from the first that says something else.
    fn adjunct(&self, region: &Region, anchors: &[&Mention]) -> Option<Range<usize>> {
        let form = &self.pair.form;
        let host = anchors.iter().rfind(|anchor| anchor.manner.is_slot())?.node;
        let start = form.children(host).find(|&child| self.count_in(region, form.subtree(child)) > 0)?;
        let adjunct = start..form.subtree(host).end;
        anchors.iter().all(|anchor| !adjunct.contains(&anchor.node)).then_some(adjunct)
    }

    /// The site for a labelled node of the plan.
    pub fn node_site(&self, outer: &Region, item: usize) -> Option<Region> {
        let (form, anchors) = (&self.pair.form, self.anchors_of(&[item]));
        let mut site = Region { item, rest: None, is_run: false, ..outer.clone() };
        if anchors.is_empty() {
            return Some(Region { rule: UNSAID.to_owned(), nodes: 0..0, ..site });
        }
        site.adjuncts.extend(self.adjunct(outer, &anchors));
        let subtrees = self.exclusive(&site, &anchors);
        let clause = subtrees.iter().rfind(|&&node| self.is_clause(node));
        match clause.or(subtrees.last()) {
            Some(&node) => Some(Region { rule: self.node_rule(node), nodes: form.subtree(node), ..site }),
            None => Some(Region {
                rule: PASSAGE.to_owned(),
                item,
                rest: None,
                nodes: self.run(outer, &anchors)?,
                ..outer.clone()
            }),
        }
    }

    /// The site for a list of values, or for a value that may be referred to in several ways.
    pub fn value_site(&self, outer: &Region, item: usize) -> Option<Region> {
        let (Pair { plan, form, .. }, anchors) = (self.pair, self.anchors_of(&[item]));
        let node = *self.exclusive(outer, &anchors).first().filter(|&&node| node != outer.nodes.start)?;
        let is_bound = self.values_above(node).any(|above| self.pair.are_equal(above, item));
        let is_plain = anchors.len() == 1 && !is_bound && form[node].kind == Kind::Node;
        let are_members = anchors.iter().all(|anchor| anchor.item != item);
        let is_site = are_members || (is_plain && self.survey.is_referred_to(plan.column(item)));
        is_site.then(|| Region {
            rule: self.value_rule(item, node),
            item,
            rest: None,
            nodes: form.subtree(node),
            is_run: false,
            ..outer.clone()
        })
    }

    /// The site for the last children of an item.
    pub fn rest_site(&self, outer: &Region, item: usize, rest: &[usize]) -> Option<Region> {
        let anchors = self.anchors_of(rest);
        let site = Region { rule: self.run_rule(item), item, rest: Some(rest.to_vec()), ..outer.clone() };
        if outer.is_run && rest.is_empty() {
            return Some(Region { nodes: 0..0, ..site });
        }
        if let Some(nodes) = self.run(outer, &anchors) {
            return Some(Region { nodes, ..site });
        }
        let node =
            *self.exclusive(outer, &anchors).first().filter(|&&node| node != outer.nodes.start && rest.len() > 1)?;
        let rule = match self.pair.is_list(item) {
            true => self.value_rule(item, node),
            false => {
                self.phrase_rule(node, if self.pair.plan[item].kind == Kind::Group { "phrases" } else { "series" })
            }
        };
        Some(Region { rule, nodes: self.pair.form.subtree(node), is_run: false, ..site })
    }
}
