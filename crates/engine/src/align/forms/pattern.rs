//! The plan side of a minimal wording: the pattern that reaches down to its values and its sites.

use sentplan_rules::{column_name, pattern_literal};
use sentplan_tree::{Kind, Tree};

use super::mentions::Manner;
use super::sites::{Anchored, RELATIVE, Region};
use crate::align::{node_pattern, unused};

/// A value that a pattern binds.
#[derive(Clone, Debug)]
pub(super) struct Binding {
    pub item: usize,
    pub variable: String,
    /// Whether neither a slot nor a site says it, so that the reader must know it already.
    pub is_implicit: bool,
}

#[derive(Debug, Default)]
pub(super) struct Pattern {
    pub text: String,
    pub values: Vec<Binding>,
    /// Each with its variable.
    pub sites: Vec<(String, Region)>,
    /// The labels of the relations that it names.
    pub relations: Vec<String>,
}

impl Pattern {
    pub fn variable(&self, item: usize) -> Option<&str> {
        self.values.iter().find(|binding| binding.item == item).map(|binding| &*binding.variable)
    }

    /// The first binding of each variable that no slot or site says.
    pub fn implicit(&self) -> impl Iterator<Item = &Binding> {
        let is_first = |it: &&Binding| {
            self.values.iter().find(|other| other.variable == it.variable).map(|other| other.item) == Some(it.item)
        };
        self.values.iter().filter(|it| it.is_implicit).filter(is_first)
    }

    fn fresh(&self, name: &str) -> String {
        let known = || self.values.iter().map(|it| &it.variable).chain(self.sites.iter().map(|it| &it.0));
        unused(name, |name| known().any(|known| known == name))
    }

    fn add_site(&mut self, name: &str, site: Region) -> String {
        let variable = self.fresh(name);
        self.sites.push((variable.clone(), site));
        variable
    }
}

/// Writes the pattern of one region.
pub(super) struct PatternWriter<'a, 'b, 'c> {
    pub example: &'c Anchored<'a, 'b>,
    pub region: &'c Region,
    /// Whether the reader could know a value that has no slot.
    pub is_known: &'c dyn Fn(usize) -> bool,
    pub pattern: Pattern,
}

impl PatternWriter<'_, '_, '_> {
    pub fn write(mut self) -> Pattern {
        let (plan, Region { item, rest, .. }) = (&self.example.pair.plan, self.region);
        self.pattern.text = match rest {
            Some(rest) => {
                let kind = if plan[*item].kind == Kind::Group { Kind::Group } else { Kind::List };
                node_pattern(kind, "", &self.children(*item, rest.clone()))
            }
            None => self.expand(*item),
        };
        self.pattern
    }

    fn name(&self, item: usize) -> String {
        let pair = self.example.pair;
        let column = Some(pair.plan.column(item)).filter(|column| !column.is_empty() && !pair.is_member(item));
        column.map_or_else(|| "value".to_owned(), column_name)
    }

    fn expand(&mut self, item: usize) -> String {
        let (pair, anchors) = (self.example.pair, self.example.anchors_of(&[item]));
        if pair.is_value(item) && anchors.iter().all(|anchor| anchor.item == item) {
            return self.value(item);
        }
        let tree = pair.plan[item];
        self.pattern.relations.extend(pair.plan.is_relation(item).then(|| tree.label.clone()));
        node_pattern(tree.kind, &tree.label, &self.children(item, pair.plan.children(item).collect()))
    }

    fn value(&mut self, item: usize) -> String {
        let Anchored { pair, survey, .. } = self.example;
        let is_implicit = !self.example.anchors_of(&[item]).iter().any(|anchor| anchor.manner.is_slot());
        let is_worded = survey.is_worded(pair.plan.column(item));
        let twin = self.pattern.values.iter().find(|other| is_implicit && pair.are_equal(other.item, item));
        let variable = match twin {
            _ if is_implicit && is_worded => return self.literal(item),
            Some(twin) => twin.variable.clone(),
            None if is_implicit && !(self.is_known)(item) => return self.literal(item),
            None => self.pattern.fresh(&self.name(item)),
        };
        self.pattern.values.push(Binding { item, variable: variable.clone(), is_implicit });
        variable
    }

    /// The pattern for this very value, which the wording's own predicates say.
    fn literal(&self, item: usize) -> String {
        let plan = &self.example.pair.plan;
        match plan[item].kind {
            Kind::Value => pattern_literal(&plan[item].label),
            kind => node_pattern(kind, "", &plan.children(item).map(|member| self.literal(member)).collect::<Vec<_>>()),
        }
    }

    fn children(&mut self, item: usize, mut children: Vec<usize>) -> Vec<String> {
        let (example, plan) = (self.example, &self.example.pair.plan);
        let first_node = |child: usize| example.anchors_of(&[child]).first().map_or(usize::MAX, |anchor| anchor.node);
        if plan[item].kind == Kind::Group {
            children.sort_by_cached_key(|&child| first_node(child));
        }
        // A node whose sole child is a group that takes several sentences hands that group on.
        if let [group] = children[..]
            && plan[group].kind == Kind::Group
            && plan[group].key.is_none()
            && plan[item].kind == Kind::Node
            && let Some(site) = example.rest_site(self.region, group, &plan.children(group).collect::<Vec<_>>())
            && site.is_run
        {
            return vec![format!("...{}", self.pattern.add_site("items", site))];
        }
        let rest = self.rest(item, &children);
        children.truncate(children.len() - rest.as_ref().and_then(|site| site.rest.as_ref()).map_or(0, Vec::len));

        // Whatever has a slot comes first, so that an equal value without one can share its variable.
        let mut order: Vec<usize> = (0..children.len()).collect();
        order.sort_by_cached_key(|&index| {
            if plan[children[index]].kind == Kind::Value { 0 } else { first_node(children[index]) }
        });
        let mut patterns = vec![String::new(); children.len()];
        order.into_iter().for_each(|index| patterns[index] = self.child(children[index]));
        patterns.extend(rest.map(|site| format!("...{}", self.pattern.add_site("rest", site))));
        patterns
    }

    /// The longest tail of the children that can be a site. A labelled node leaves a single one to a site of its own.
    fn rest(&self, item: usize, children: &[usize]) -> Option<Region> {
        let plan = &self.example.pair.plan;
        let is_sequence = plan[item].kind != Kind::Node || (item == self.region.item && self.region.rest.is_some());
        let fewest = if is_sequence && !self.example.pair.is_list(item) { 0 } else { 2 };
        let may_be_empty = item == self.region.item;
        let tails = (1..=children.len()).map(|start| &children[start..]);
        let tails = tails.filter(|tail| tail.len() >= fewest && (may_be_empty || !tail.is_empty()));
        let mut tails = tails.filter(|tail| tail.iter().all(|&child| plan[child].key.is_none()));
        tails.find_map(|tail| self.example.rest_site(self.region, item, tail))
    }

    fn child(&mut self, item: usize) -> String {
        let (example, plan) = (self.example, &self.example.pair.plan);
        let pattern = if example.pair.is_value(item) {
            match example
                .value_site(self.region, item)
                .filter(|_| !example.pair.is_member(item) && !self.has_worded_twin(item))
            {
                Some(site) => {
                    let variable = self.pattern.add_site(&self.name(item), site);
                    self.pattern.values.push(Binding { item, variable: variable.clone(), is_implicit: false });
                    variable
                }
                None => self.expand(item),
            }
        } else {
            match (plan[item].kind == Kind::Node).then(|| example.node_site(self.region, item)).flatten() {
                Some(site) => {
                    let taken = self.pattern.sites.iter().filter(|(_, it)| plan[it.item].kind == Kind::Node).count();
                    self.pattern.add_site(&char::from(b'a' + (taken % 26) as u8).to_string(), site)
                }
                None => self.expand(item),
            }
        };
        keyed(plan[item], pattern)
    }

    /// Whether another value of the fact is said by words, which may be among those that refer to this one.
    fn has_worded_twin(&self, item: usize) -> bool {
        let Anchored { pair, survey, anchors } = self.example;
        let mut values = pair.plan.children(pair.plan.fact(item)).filter(|&other| pair.is_value(other));
        let is_bare = anchors.iter().flatten().all(|it| it.item != item || it.manner == Manner::Unnamed);
        !is_bare && !pair.is_list(item) && values.any(|other| survey.is_worded(pair.plan.column(other)))
    }
}

impl Anchored<'_, '_> {
    /// If the subtree at `node` is a relative clause that says all of a region but the value at its root: the pattern for
    /// any fact about that value, such as `_(item, ...)`.
    pub fn wrapper_pattern(&self, region: &Region, pattern: &Pattern, node: usize) -> Option<String> {
        let head = self.anchors.get(region.nodes.start)?.as_ref().filter(|head| head.manner.is_slot())?.item;
        let others = self.anchors_of(&[region.item]).into_iter().filter(|it| !self.pair.are_equal(it.item, head));
        let others: Vec<usize> = others.map(|anchor| anchor.node).collect();
        let has_all = !others.is_empty() && others.iter().all(|other| self.pair.form.subtree(node).contains(other));
        let is_wrapped =
            region.rest.is_none() && node != region.nodes.start && has_all && self.node_rule(node) == RELATIVE;
        is_wrapped.then(|| pattern.variable(head)).flatten().map(|variable| self.open_pattern(head, variable))
    }

    fn open_pattern(&self, subject: usize, variable: &str) -> String {
        let (plan, item) = (&self.pair.plan, self.pair.plan.fact(subject));
        let worded = plan.children(item).filter(|&child| self.survey.is_worded(plan.column(child)));
        let worded = worded.map(|child| (child, pattern_literal(&plan[child].label)));
        let children = std::iter::once((subject, variable.to_owned())).chain(worded);
        format!("_({}...)", children.map(|(child, it)| keyed(plan[child], it) + ", ").collect::<String>())
    }
}

/// A child's pattern with its key. A variable that is named after the key needs none.
pub(super) fn keyed(child: &Tree, pattern: String) -> String {
    match child.key.as_deref().map(column_name) {
        Some(key) if key != pattern => format!("{key}={pattern}"),
        _ => pattern,
    }
}
