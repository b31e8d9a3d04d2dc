//! What a whole corpus shows about its logical forms: cues, pronouns, and what a clause looks like.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use sentplan_tree::{Kind, Tree, field};

use super::mentions::{Manner, Pair};

/// A predicate is a cue for a label if this share of its examples have the label, and chance is this unlikely to give so
/// many, in nats. Of several such labels, only the likeliest count.
const CUE_SHARE: f64 = 0.95;
const CUE_SURPRISE: f64 = 5.0;
/// A label that more than this share of examples have goes with everything.
const COMMONEST_LABEL: f64 = 0.8;
/// A predicate is a pronoun if this share of its uses are leaves where a column's values stand elsewhere.
const PRONOUN_SHARE: f64 = 0.5;
/// A column whose values have a node in less than this share of its examples is said by other words, value by value.
const LEAST_MENTIONED: f64 = 0.15;
/// A column with this share of pronouns and descriptions gets rules for referring to its values.
const LEAST_INDIRECT: f64 = 0.1;

/// How often something holds, and how often it could have.
#[derive(Clone, Copy, Debug, Default)]
struct Share(f64, f64);

impl Share {
    fn add(&mut self, holds: bool) {
        *self = Self(self.0 + f64::from(holds), self.1 + 1.0);
    }

    fn get(self) -> f64 {
        self.0 / self.1.max(1.0)
    }
}

/// A node's type or else its predicate, the names of its features, whether it has children, and whether those are clauses.
type Shape<'a> = (&'a str, BTreeSet<&'a str>, bool, bool);

/// A feature's usual value, and the classes that have another.
#[derive(Debug)]
pub(super) struct Agreement<'a> {
    pub usual: &'a str,
    pub exceptions: BTreeMap<&'a str, &'a str>,
}

#[derive(Debug, Default)]
pub(super) struct Survey<'a> {
    /// Predicates, each with a label.
    cues: FxHashSet<(&'a str, &'a str)>,
    /// Predicates, each with a column.
    pronouns: FxHashSet<(&'a str, &'a str)>,
    mentioned: FxHashMap<&'a str, Share>,
    indirect: FxHashMap<&'a str, Share>,
    /// The features that only the roots of sentences have, such as a mood.
    pub root_features: BTreeSet<(&'a str, &'a str)>,
    /// For each kind of root, how often it has them.
    roots: FxHashMap<&'a str, Share>,
    root_shapes: FxHashSet<Shape<'a>>,
    inner_shapes: FxHashSet<Shape<'a>>,
    /// The classes whose predicates are spelled otherwise.
    pub respellings: BTreeMap<&'a str, &'a str>,
    /// By a feature of a description, the classes that are mostly called by a broader one there: "the bird" for a wren.
    broader: BTreeMap<(&'a str, &'a str), BTreeMap<&'a str, &'a str>>,
    /// The features in which the nodes for a few classes differ from all others, as a plural noun does in number.
    pub agreements: BTreeMap<&'a str, Agreement<'a>>,
    /// The fields that a pronoun or a description may depend on: those of agreement, and those that hold names.
    pub fields: BTreeSet<&'a str>,
}

fn kind(node: &Tree) -> &str {
    node.field(field::TYPE).unwrap_or(&node.label)
}

fn features(node: &Tree) -> impl Iterator<Item = (&str, &str)> {
    node.fields.iter().filter(|(name, _)| !name.starts_with('$')).map(|(name, value)| (&**name, &**value))
}

impl<'a> Survey<'a> {
    pub fn new(pairs: &[&Pair<'a>]) -> Self {
        let mut survey = Self::default();
        survey.find_cues(pairs);
        survey.find_pronouns(pairs);
        survey.find_roots(pairs);
        survey.find_agreements(pairs);
        survey.find_broader_classes(pairs);
        pairs.iter().for_each(|pair| survey.count_mentions(pair));
        survey
    }

    fn find_cues(&mut self, pairs: &[&Pair<'a>]) {
        let (mut labels, mut predicates, mut both) = (FxHashMap::default(), FxHashMap::default(), FxHashMap::default());
        for Pair { plan, form, .. } in pairs {
            let [own_labels, own_predicates] = [plan, form].map(|side| {
                side.of_kind(Kind::Node).map(|node| side[node].label.as_str()).collect::<FxHashSet<&'a str>>()
            });
            own_predicates.iter().for_each(|&predicate| *predicates.entry(predicate).or_insert(0.0) += 1.0);
            for label in own_labels {
                *labels.entry(label).or_insert(0.0) += 1.0;
                own_predicates.iter().for_each(|&predicate| *both.entry((predicate, label)).or_insert(0.0) += 1.0);
            }
        }
        let surprise = |((predicate, label), count): ((&'a str, &'a str), f64)| {
            let base_rate: f64 = labels[label] / pairs.len() as f64;
            let is_telling = base_rate <= COMMONEST_LABEL && count >= CUE_SHARE * predicates[predicate];
            (predicate, label, if is_telling { -count * base_rate.ln() } else { 0.0 })
        };
        let surprises: Vec<_> = both.into_iter().map(surprise).collect();
        let mut greatest: FxHashMap<&str, f64> = FxHashMap::default();
        for &(predicate, _, surprise) in &surprises {
            let least = greatest.entry(predicate).or_insert(CUE_SURPRISE);
            *least = least.max(CUE_SHARE * surprise);
        }
        let cues =
            surprises.into_iter().filter(|&(predicate, label, it)| predicate == label || it >= greatest[predicate]);
        self.cues = cues.map(|(predicate, label, _)| (predicate, label)).collect();
    }

    fn find_pronouns(&mut self, pairs: &[&Pair<'a>]) {
        let place = |pair: &Pair<'a>, node| {
            (pair.form.parent(node).map(|it| pair.form[it].label.as_str()), pair.form.key(node))
        };
        // Only a value that several facts share can be left to a pronoun.
        let mut places: FxHashMap<&str, FxHashSet<_>> = FxHashMap::default();
        for pair in pairs {
            let is_shared = |item| pair.values().any(|other| other != item && pair.are_equal(item, other));
            for mention in pair.mentions.iter().filter(|it| !pair.is_member(it.item) && is_shared(it.item)) {
                places.entry(pair.plan.column(mention.item)).or_default().insert(place(pair, mention.node));
            }
        }
        let mut shares: FxHashMap<(&str, &str), Share> = FxHashMap::default();
        for pair in pairs {
            for node in pair.form.of_kind(Kind::Node).filter(|&node| pair.mentions.iter().all(|it| it.node != node)) {
                let tree: &'a Tree = pair.form[node];
                for (column, places) in &places {
                    let fits = tree.children.is_empty() && places.contains(&place(pair, node));
                    shares.entry((&tree.label, column)).or_default().add(fits);
                }
            }
        }
        self.pronouns = shares.into_iter().filter(|(_, share)| share.get() >= PRONOUN_SHARE).map(|it| it.0).collect();
        self.cues.retain(|cue| self.pronouns.iter().all(|pronoun| pronoun.0 != cue.0));
    }

    fn find_roots(&mut self, pairs: &[&Pair<'a>]) {
        let nodes = || {
            let nodes = pairs.iter().flat_map(|pair| pair.form.of_kind(Kind::Node).map(move |node| (pair, node)));
            nodes.map(|(pair, node)| (pair.form[node], pair.form.parent(node) == Some(0)))
        };
        let roots = || nodes().filter(|node| node.1).map(|node| node.0);
        let mut on_roots: FxHashMap<_, Share> = FxHashMap::default();
        nodes().for_each(|(node, is_root)| features(node).for_each(|it| on_roots.entry(it).or_default().add(is_root)));
        let sentences = roots().count() as f64;
        on_roots.retain(|_, share| 3.0 * share.0 > sentences && share.get() > 0.98);
        self.root_features = on_roots.into_keys().collect();
        for root in roots() {
            let has_them = features(root).any(|feature| self.root_features.contains(&feature));
            self.roots.entry(kind(root)).or_default().add(has_them);
        }
        self.root_shapes = roots().map(|root| self.shape(root)).collect();
        self.inner_shapes =
            nodes().filter(|node| !node.1 && !node.0.children.is_empty()).map(|node| self.shape(node.0)).collect();
    }

    fn find_agreements(&mut self, pairs: &[&Pair<'a>]) {
        // By feature, class and value, the nodes that stand for one value of that class, and could stand for no list.
        let mut counts: BTreeMap<&str, BTreeMap<&str, BTreeMap<&str, usize>>> = BTreeMap::new();
        for pair in pairs {
            let is_of_list = |node| pair.mentions.iter().any(|it| it.node == node && pair.is_list(it.item));
            let mentions = pair.mentions.iter().filter(|it| !is_of_list(it.node));
            let nodes: BTreeSet<_> =
                mentions.filter_map(|it| Some((it.node, *pair.classes(it.item).first()?))).collect();
            for (node, class) in nodes.into_iter().filter(|&(node, class)| kind(pair.form[node]) == class) {
                for (name, value) in features(pair.form[node]) {
                    *counts.entry(name).or_default().entry(class).or_default().entry(value).or_default() += 1;
                }
            }
        }
        for (name, classes) in counts {
            let sole = |values: &BTreeMap<&'a str, usize>| {
                values.first_key_value().filter(|_| values.len() == 1).map(|(&value, &count)| (value, count))
            };
            let Some(soles) =
                classes.iter().map(|(&class, values)| Some((class, sole(values)?))).collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            let Some(usual) = soles.iter().map(|(_, sole)| sole).max_by_key(|sole| sole.1).map(|sole| sole.0) else {
                continue;
            };
            let others = soles.into_iter().filter(|(_, sole)| sole.0 != usual);
            let exceptions: BTreeMap<_, _> = others.map(|(class, sole)| (class, sole.0)).collect();
            if !exceptions.is_empty() && 4 * exceptions.len() <= classes.len() {
                self.agreements.insert(name, Agreement { usual, exceptions });
            }
        }
    }

    fn find_broader_classes(&mut self, pairs: &[&Pair<'a>]) {
        let mut counts: BTreeMap<_, BTreeMap<&str, usize>> = BTreeMap::new();
        for pair in pairs {
            let descriptions = pair.mentions.iter().filter_map(|it| match it.manner {
                Manner::Described { class, .. } => Some((it.node, *pair.classes(it.item).first()?, class)),
                _ => None,
            });
            let descriptions: BTreeSet<_> = descriptions.collect();
            for &(node, own, class) in &descriptions {
                // A broad class may fit several values, of which some have a description of their own.
                let is_elsewhere = descriptions.iter().any(|it| it.1 == own && it.2 == own);
                let is_taken = descriptions.iter().any(|it| it.0 == node && it.1 == class);
                for feature in features(pair.form[node]).filter(|_| own == class || !(is_elsewhere || is_taken)) {
                    *counts.entry((feature, own)).or_default().entry(class).or_default() += 1;
                }
            }
        }
        for ((feature, own), classes) in counts {
            let all: usize = classes.values().sum();
            let usual = classes.into_iter().find(|&(class, count)| class != own && count > 1 && 3 * count > 2 * all);
            usual.into_iter().for_each(|(class, _)| _ = self.broader.entry(feature).or_default().insert(own, class));
        }
    }

    /// The classes that a description like this one calls by a broader class.
    pub fn broader_classes(&self, node: &'a Tree) -> Option<&BTreeMap<&'a str, &'a str>> {
        features(node).filter_map(|feature| self.broader.get(&feature)).max_by_key(|classes| classes.len())
    }

    fn count_mentions(&mut self, pair: &Pair<'a>) {
        for item in pair.values().filter(|&item| !pair.is_member(item)) {
            let is_mentioned = pair.mentions.iter().any(|it| pair.plan.subtree(item).contains(&it.item));
            self.mentioned.entry(pair.plan.column(item)).or_default().add(is_mentioned);
            self.fields.extend([field::GENDER, field::NUMBER].into_iter().filter(|it| pair.field(item, it).is_some()));
        }
        let mut seen = FxHashSet::default();
        for mention in &pair.mentions {
            let column = pair.plan.column(mention.item);
            if seen.insert((mention.node, column)) && pair.form[mention.node].kind == Kind::Node {
                self.indirect.entry(column).or_default().add(!matches!(mention.manner, Manner::Named { .. }));
            }
            match mention.manner {
                Manner::Named { field, .. } => self.fields.extend(field),
                Manner::Described { class, spelled, .. } if class != spelled => {
                    _ = self.respellings.insert(class, spelled)
                }
                _ => {}
            }
        }
    }

    fn shape(&self, node: &'a Tree) -> Shape<'a> {
        let names = features(node).filter(|feature| !self.root_features.contains(feature)).map(|feature| feature.0);
        (kind(node), names.collect(), !node.children.is_empty(), self.joins_clauses(node))
    }

    pub fn joins_clauses(&self, node: &Tree) -> bool {
        let is_clause = |child: &Tree| self.roots.contains_key(kind(child)) && !child.children.is_empty();
        node.children.len() > 1 && node.children.iter().all(is_clause)
    }

    /// Whether some sentence has a root like this node.
    pub fn could_be_sentence(&self, node: &'a Tree) -> bool {
        self.root_shapes.contains(&self.shape(node))
    }

    /// Whether some sentence has a node like this below its root.
    pub fn could_be_embedded(&self, node: &'a Tree) -> bool {
        self.inner_shapes.contains(&self.shape(node))
    }

    /// Whether a node of this kind has the root features where it is a root.
    pub fn takes_root_features(&self, node: &Tree) -> bool {
        self.roots.get(kind(node)).is_some_and(|share| share.get() >= 0.5)
    }

    pub fn is_cue(&self, predicate: &str, label: &str) -> bool {
        self.cues.contains(&(predicate, label))
    }

    pub fn is_pronoun(&self, node: &Tree, column: &str) -> bool {
        node.children.is_empty() && self.pronouns.contains(&(&node.label, column))
    }

    pub fn is_worded(&self, column: &str) -> bool {
        self.mentioned.get(column).is_none_or(|share| share.get() < LEAST_MENTIONED)
    }

    pub fn is_referred_to(&self, column: &str) -> bool {
        self.pronouns.iter().any(|pronoun| pronoun.1 == column)
            || self.indirect.get(column).is_some_and(|share| share.get() >= LEAST_INDIRECT)
    }
}
