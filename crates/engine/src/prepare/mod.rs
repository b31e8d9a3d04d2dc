//! Turns a text plan into the flat tree of items that rules are matched against.

mod discourse;
mod item_set;
mod plurals;
mod value;
mod words;

use sentplan_tree::{Context, Entities, Example, Kind, Tree};

pub(crate) use self::discourse::{Marks, Mention, marks_of, order_of};
pub(crate) use self::item_set::ItemSet;
pub(crate) use self::plurals::Plurals;
pub(crate) use self::value::{Agreement, Value};
pub(crate) use self::words::{Word, ends_sentence, fold, is_wordlike, spell_out, split_words};
use crate::symbol::{Name, Symbol};

/// The most nodes that a plan may have. The search is linear in them, but its constant is not small.
const MOST_NODES: usize = 4096;
/// The most nodes in the plan of an example, and the most bytes in its text. Aligning compares every pair of them.
const LARGEST_EXAMPLE: (usize, usize) = (512, 16 * 1024);

/// The labels of the first, the middle and the last members of a list.
pub(crate) const PLACES: [&str; 3] = ["[first]", "[next]", "[last]"];

/// The names of conditions that every node has: where it stands under which relation, what it comes after, and what
/// its next sibling holds.
const PLACE: Symbol = Symbol(51);
const BEFORE: Symbol = Symbol(52);
const NEXT: Symbol = Symbol(53);

/// Says why a tree is too large to work on, if it is.
pub(crate) fn check_tree(what: &str, tree: &Tree, most_nodes: Option<usize>) -> Result<(), String> {
    let (most_nodes, mut nodes) = (most_nodes.unwrap_or(MOST_NODES), 0);
    let mut pending = vec![(tree, 0)];
    while let Some((node, depth)) = pending.pop() {
        nodes += 1;
        if nodes > most_nodes {
            return Err(format!("the {what} has more than {most_nodes} nodes: split it"));
        }
        if depth > Tree::MAX_DEPTH {
            return Err(format!("the {what} is more than {} levels deep", Tree::MAX_DEPTH));
        }
        pending.extend(node.children.iter().map(|child| (child, depth + 1)));
    }
    Ok(())
}

/// Says why an example is too large to learn from, if it is.
pub(crate) fn check_size(example: &Example) -> Result<(), String> {
    let (most_nodes, most_bytes) = LARGEST_EXAMPLE;
    check_tree("example's plan", &example.plan, Some(most_nodes))?;
    if example.text.as_ref().is_some_and(|text| text.len() > most_bytes) {
        return Err(format!("the example's text has more than {most_bytes} bytes: split it"));
    }
    example.logical_form.as_ref().map_or(Ok(()), |form| check_tree("logical form", &form.tree, None))
}

/// A position in [`Plan::items`].
pub(crate) type ItemId = usize;

/// What an item is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    /// A fact, a relation, or the root.
    Node,
    /// A leaf that holds data.
    Value,
    /// A list of values. It is said member by member, or whole by a class that they share.
    List,
    /// A keyed group of values, such as the parts of an address.
    Argument,
}

/// A node of a prepared plan.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    /// What rules match: a node's label or a value's key. A list's members have their place in it instead.
    pub label: Name,
    /// The label as the user knows it.
    pub key: Name,
    pub shape: Shape,
    /// Whether it has a place in order among its siblings.
    pub ordered: bool,
    pub parent: ItemId,
    /// The nearest node above, or the item itself if it is one.
    pub fact: ItemId,
    pub children: Vec<ItemId>,
    /// One past the last item below this one.
    pub end: ItemId,
    /// Present on values and lists.
    pub value: Option<Value>,
    /// Equal for items with equal content, whatever their keys.
    pub identity: Symbol,
    /// Equal for items whose children have the same labels, in any order.
    pub signature: Symbol,
    /// The context and the silent values that bear on this item, nearest last, as (name, value).
    pub conditions: Vec<(Symbol, Symbol)>,
    /// The position in [`Tree::descendants`] of the plan as given.
    pub source: usize,
}

/// A value that was taken out of the plan because its label is silent.
#[derive(Clone, Debug)]
pub(crate) struct SilentValue {
    pub key: Name,
    pub spelling: Name,
    pub source: usize,
}

/// A prepared text plan. Items are in preorder, so the root is item 0.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub items: Vec<Item>,
    pub silent: Vec<SilentValue>,
    /// The facts and values of the text before this one. Their ids go on from those of `items`.
    past: Vec<Item>,
    /// How that text mentioned them.
    pub history: Vec<Mention>,
}

impl std::ops::Index<ItemId> for Plan {
    type Output = Item;

    fn index(&self, id: ItemId) -> &Item {
        self.items.get(id).unwrap_or_else(|| &self.past[id - self.items.len()])
    }
}

impl Plan {
    pub fn new(tree: &Tree, context: &Context, entities: &Entities, is_silent: &dyn Fn(&Name) -> bool) -> Self {
        let plan = Self { items: Vec::new(), silent: Vec::new(), past: Vec::new(), history: Vec::new() };
        let mut builder = Builder { plan, entities, is_silent, visited: 0 };
        builder.add(tree, Name::new(""), 0, false);
        let mut plan = builder.plan;
        let circumstances = context.iter().map(|(name, value)| (Symbol::of(name), Symbol::of(value)));
        plan.items[0].conditions.splice(0..0, circumstances);
        for id in 1..plan.items.len() {
            let inherited = plan[plan[id].parent].conditions.clone();
            plan.items[id].conditions.splice(0..0, inherited);
            if plan[id].shape == Shape::Node {
                let (parent, before) = (&plan[plan[id].parent], &plan[id - 1]);
                let rank = parent.children.iter().take(2).position(|&child| child == id).filter(|_| plan[id].ordered);
                let place = parent.label.symbol.then(Symbol(rank.map_or(2, |rank| rank as u64)));
                let before = if plan[id].ordered && rank != Some(0) { Some(before.identity) } else { None };
                let next = plan.items.get(plan[id].end).filter(|next| next.ordered && next.parent == plan[id].parent);
                let next = next.map_or(Symbol::NONE, |next| next.signature);
                let conditions = &mut plan.items[id].conditions;
                conditions.retain(|&(name, _)| name != PLACE && name != NEXT && (name != BEFORE || before.is_none()));
                conditions
                    .extend([(PLACE, place), (NEXT, next)].into_iter().chain(before.map(|before| (BEFORE, before))));
            }
        }
        plan
    }

    /// Adds a value that the text before mentioned, in a new fact or in the last one.
    pub fn add_past(&mut self, label: &str, value: &str, starts_fact: bool) -> ItemId {
        let next = |plan: &Self| plan.items.len() + plan.past.len();
        let blank = Item { children: Vec::new(), conditions: Vec::new(), ..self.items[0].clone() };
        if starts_fact || self.past.is_empty() {
            self.past.push(Item { fact: next(self), ..blank.clone() });
        }
        let (fact, identity) = (self[next(self) - 1].fact, Symbol::of(&value.to_lowercase()));
        self.past.push(Item { label: Name::new(label), shape: Shape::Value, parent: fact, fact, identity, ..blank });
        next(self) - 1
    }

    /// The item and all below it.
    pub fn subtree(&self, id: ItemId) -> std::ops::Range<ItemId> {
        id..self[id].end
    }

    /// The ids of the values, with the values.
    pub fn values(&self) -> impl Iterator<Item = (ItemId, &Value)> {
        let values = self.items.iter().enumerate().filter(|(_, item)| item.shape == Shape::Value);
        values.filter_map(|(id, item)| Some((id, item.value.as_ref()?)))
    }

    /// The item and those above it, up to but not including the root.
    pub fn path(&self, id: ItemId) -> impl Iterator<Item = ItemId> {
        std::iter::successors(Some(id), |&item| Some(self[item].parent)).take_while(|&item| item != 0)
    }

    /// The child of `scope` that is or holds an item below it.
    pub fn branch(&self, scope: ItemId, id: ItemId) -> ItemId {
        self.path(id).find(|&item| self[item].parent == scope).unwrap_or(id)
    }

    /// The lowest item that is or holds both.
    pub fn common_ancestor(&self, a: ItemId, b: ItemId) -> ItemId {
        self.path(a).find(|&item| self.subtree(item).contains(&b)).unwrap_or(0)
    }

    /// The nearby numbers of the same fact that are equal to this one.
    pub fn ties(&self, id: ItemId) -> impl Iterator<Item = ItemId> {
        let is_tied = move |&other: &ItemId| {
            other != id
                && self[other].identity == self[id].identity
                && self[id].value.as_ref().and_then(Value::number).is_some()
        };
        self[self[id].parent].children.iter().copied().take(32).filter(is_tied)
    }

    /// Whether two items are equal, and play the same part in facts with the same label.
    pub fn are_twins(&self, a: ItemId, b: ItemId) -> bool {
        let (a, b) = (&self[a], &self[b]);
        a.identity == b.identity && a.label == b.label && self[a.fact].label == self[b.fact].label
    }

    /// How many nodes each of the first few children of a relation has, up to a few.
    pub fn outline(&self, id: ItemId) -> Symbol {
        let nodes = |&child: &ItemId| {
            self.items[self.subtree(child)].iter().take(32).filter(|it| it.shape == Shape::Node).count()
        };
        Symbol::of_sequence(self[id].children.iter().take(3).map(|child| Symbol(nodes(child).min(4) as u64)))
    }

    /// The key of each value, silent ones included.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.values().map(|(id, _)| &*self[id].key).chain(self.silent.iter().map(|value| &*value.key))
    }

    /// Whether any child is itself a node.
    pub fn is_relation(&self, id: ItemId) -> bool {
        self[id].children.iter().any(|&child| self[child].shape == Shape::Node)
    }
}

struct Builder<'a> {
    plan: Plan,
    entities: &'a Entities,
    is_silent: &'a dyn Fn(&Name) -> bool,
    visited: usize,
}

impl Builder<'_> {
    fn add(&mut self, tree: &Tree, key: Name, parent: ItemId, ordered: bool) -> ItemId {
        let id = self.plan.items.len();
        let shape = if id == 0 { Shape::Node } else { shape_of(tree) };
        self.plan.items.push(Item {
            label: key.clone(),
            key,
            shape,
            ordered,
            parent,
            fact: if shape == Shape::Node { id } else { self.plan[parent].fact },
            children: Vec::new(),
            end: id + 1,
            value: (shape == Shape::Value).then(|| Value::new(tree, self.entities)),
            identity: Symbol::of(&tree.label.to_lowercase()),
            signature: Symbol::NONE,
            conditions: Vec::new(),
            source: self.visited,
        });
        self.visited += 1;
        if id == 0 && tree.kind != Kind::List {
            self.visited = 0;
            self.add_child(id, tree, 0, true);
        } else {
            self.add_children(id, tree);
        }
        self.finish(id);
        id
    }

    fn add_children(&mut self, id: ItemId, tree: &Tree) {
        // `f({a(), b()})` is one node whose children are in any order.
        if let [only] = &tree.children[..]
            && only.key.is_none()
            && only.kind == Kind::Group
        {
            self.visited += 1;
            return self.add_children(id, only);
        }
        let mut position = 0;
        for child in &tree.children {
            let ordered = child.key.is_none() && tree.kind != Kind::Group;
            position += usize::from(ordered);
            self.add_child(id, child, position, ordered);
        }
    }

    fn add_child(&mut self, parent: ItemId, tree: &Tree, position: usize, ordered: bool) {
        let above = &self.plan[parent];
        let key = match (&tree.key, shape_of(tree)) {
            _ if above.shape == Shape::List => above.key.clone(),
            (Some(key), _) if tree.kind == Kind::Node => Name::new(&format!("{key}={}", tree.label)),
            (Some(key), _) => Name::new(key),
            (None, Shape::Node) if tree.kind == Kind::Node => Name::new(&tree.label),
            (None, Shape::Node) => Name::new(if tree.kind == Kind::List { "[]" } else { "{}" }),
            (None, _) => Name::new(&format!("{}#{position}", above.key)),
        };
        if matches!(shape_of(tree), Shape::Value | Shape::List) && (self.is_silent)(&key) {
            for (offset, node) in tree.descendants().enumerate().filter(|(_, node)| node.kind == Kind::Value) {
                let spelling = Name::new(&node.label);
                self.plan.items[parent].conditions.push((key.symbol, spelling.symbol));
                self.plan.silent.push(SilentValue { key: key.clone(), spelling, source: self.visited + offset });
            }
            self.visited += tree.descendants().count();
            return;
        }
        let child = self.add(tree, key, parent, ordered);
        if matches!(self.plan[child].shape, Shape::List | Shape::Argument) && self.plan[child].children.is_empty() {
            self.plan.items.truncate(child);
        } else {
            self.plan.items[parent].children.push(child);
        }
    }

    fn finish(&mut self, id: ItemId) {
        let plan = &mut self.plan;
        let children = plan[id].children.clone();
        plan.items[id].end = plan.items.len();
        plan.items[id].signature =
            Symbol(children.iter().map(|&it| plan[it].label.symbol.0).fold(1, u64::wrapping_add));
        if plan[id].shape == Shape::List {
            for (index, &member) in children.iter().enumerate() {
                let place = if index == 0 { 0 } else { 1 + usize::from(index + 1 == children.len()) };
                plan.items[member].label = Name::new(PLACES[place]);
            }
            let members: Vec<&Value> = children.iter().filter_map(|&member| plan[member].value.as_ref()).collect();
            let shared = Value::shared(&members);
            plan.items[id].identity = shared.spelling.symbol;
            plan.items[id].value = Some(shared);
        } else if !children.is_empty() {
            let parts = children.iter().map(|&child| plan[child].label.symbol.then(plan[child].identity).0);
            plan.items[id].identity = Symbol(parts.fold(plan[id].identity.0, u64::wrapping_add));
        }
    }
}

fn shape_of(tree: &Tree) -> Shape {
    let only_values = || tree.children.iter().all(|child| child.kind == Kind::Value && child.key.is_none());
    let only_keyed = || tree.children.iter().all(|child| child.key.is_some());
    match tree.kind {
        Kind::Value => Shape::Value,
        Kind::List | Kind::Group if only_values() => Shape::List,
        Kind::Group | Kind::Node if tree.key.is_some() && only_keyed() && !tree.children.is_empty() => Shape::Argument,
        _ => Shape::Node,
    }
}
