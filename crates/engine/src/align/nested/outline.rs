//! A plan as the aligner sees it: facts with their cells, under relations and lists.

use rustc_hash::FxHashMap;
use sentplan_rules::column_name;
use sentplan_tree::{Kind, Tree, field};

/// A position in [`Outline::parts`].
pub(super) type PartId = usize;
/// A position in [`Outline::cells`].
pub(super) type CellId = usize;

/// The whole plan.
pub(super) const ROOT: PartId = 0;

#[derive(Debug, Default)]
pub(super) struct Outline<'a> {
    /// Parents come before their children.
    pub parts: Vec<Part<'a>>,
    pub cells: Vec<Cell<'a>>,
}

/// A fact, which has no other part below it, or else a relation, a list or a group.
#[derive(Debug)]
pub(super) struct Part<'a> {
    pub tree: &'a Tree,
    /// Its position in `plan.descendants()`.
    pub node: usize,
    pub parent: Option<PartId>,
    pub children: Vec<PartId>,
    pub cells: Vec<CellId>,
    /// Whether the plan gives its children an order.
    pub is_ordered: bool,
    /// Whether it has become a cell of a part above it, or lies in one that has.
    pub is_folded: bool,
}

/// A value or a list of values.
#[derive(Debug)]
pub(super) struct Cell<'a> {
    pub tree: &'a Tree,
    /// Its position in `plan.descendants()`.
    pub node: usize,
    pub part: PartId,
    /// What an expression at its part calls it: `euros`, or `location.city` inside a group.
    pub name: String,
    /// Its spelling, or those of a list's members.
    pub value: String,
    /// Whether its key stands more than once in its part, so that its name stands for a list.
    pub is_repeated: bool,
}

impl<'a> Outline<'a> {
    pub fn new(plan: &'a Tree) -> Self {
        let mut outline = Self::default();
        outline.add_part(plan, None, &plan.descendants().map(std::ptr::from_ref).zip(0..).collect());
        outline
    }

    fn add_part(&mut self, tree: &'a Tree, parent: Option<PartId>, nodes: &FxHashMap<*const Tree, usize>) {
        let inner = match tree.children.as_slice() {
            [only] if only.kind == Kind::Group && only.key.is_none() && !only.children.iter().any(is_column) => only,
            _ => tree,
        };
        let (id, node) = (self.parts.len(), nodes[&std::ptr::from_ref(tree)]);
        let is_ordered = inner.kind != Kind::Group;
        self.parts.push(Part {
            tree,
            node,
            parent,
            children: Vec::new(),
            cells: Vec::new(),
            is_ordered,
            is_folded: false,
        });
        let mut unnamed = 0;
        for child in &inner.children {
            if is_column(child) {
                unnamed += usize::from(child.key.is_none());
                let name = child.key.as_deref().map_or_else(|| format!("value{unnamed}"), column_name);
                self.add_cells(child, id, name, nodes);
            } else {
                let next = self.parts.len();
                self.parts[id].children.push(next);
                self.add_part(child, Some(id), nodes);
            }
        }
    }

    fn add_cells(&mut self, tree: &'a Tree, part: PartId, name: String, nodes: &FxHashMap<*const Tree, usize>) {
        if tree.kind == Kind::Group {
            for child in &tree.children {
                let inner = column_name(child.key.as_deref().unwrap_or_default());
                self.add_cells(child, part, format!("{name}.{inner}"), nodes);
            }
            return;
        }
        let twin = self.parts[part].cells.iter().copied().find(|&other| self.cells[other].name == name);
        twin.into_iter().for_each(|twin| self.cells[twin].is_repeated = true);
        let spellings: Vec<_> = tree.descendants().filter(|it| it.kind == Kind::Value).map(|it| &*it.label).collect();
        let node = nodes[&std::ptr::from_ref(tree)];
        self.parts[part].cells.push(self.cells.len());
        self.cells.push(Cell { tree, node, part, name, value: spellings.join(", "), is_repeated: twin.is_some() });
    }

    /// Makes a part a cell of its parent.
    pub fn fold(&mut self, id: PartId, name: &str) -> CellId {
        for inner in id..self.parts.len() {
            let is_inside = self.ancestors(inner).any(|it| it == id);
            self.parts[inner].is_folded |= is_inside;
        }
        let Part { tree, node, parent, .. } = self.parts[id];
        let (part, cell) = (parent.unwrap_or(ROOT), self.cells.len());
        self.parts[part].children.retain(|&child| child != id);
        self.parts[part].cells.push(cell);
        self.cells.push(Cell { tree, node, part, name: name.to_owned(), value: tree.to_string(), is_repeated: false });
        cell
    }

    /// The part itself, and then those above it.
    pub fn ancestors(&self, part: PartId) -> impl Iterator<Item = PartId> + Clone {
        std::iter::successors(Some(part), |&part| self.parts[part].parent)
    }

    pub fn cells_of(&self, part: PartId) -> impl Iterator<Item = (CellId, &Cell<'a>)> + Clone {
        self.parts[part].cells.iter().map(|&id| (id, &self.cells[id]))
    }

    pub fn facts(&self) -> impl Iterator<Item = PartId> + Clone {
        (0..self.parts.len()).filter(|&part| self.parts[part].is_fact() && !self.parts[part].is_folded)
    }

    /// The label of the part that a cell is in.
    pub fn label_of(&self, cell: CellId) -> &'a str {
        self.parts[self.cells[cell].part].label()
    }
}

impl<'a> Part<'a> {
    /// Empty for a list or a group.
    pub fn label(&self) -> &'a str {
        &self.tree.label
    }

    pub fn is_fact(&self) -> bool {
        self.children.is_empty()
    }

    /// A pattern for a node like this one that has these children.
    pub fn pattern(&self, children: &[String]) -> String {
        crate::align::node_pattern(self.tree.kind, self.label(), children)
    }
}

impl<'a> Cell<'a> {
    /// The name of the child of its part that it is, or is in.
    pub fn column(&self) -> &str {
        self.name.split('.').next().unwrap_or_default()
    }

    /// The name under which the rule file declares it.
    pub fn key(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    /// How a slot writes it, if it is one value.
    pub fn shown(&self) -> Option<&'a str> {
        (self.tree.kind == Kind::Value).then(|| self.tree.field(field::TEXT).unwrap_or(&self.tree.label))
    }
}

/// A string as patterns and expressions write it.
pub(super) fn quoted(text: &str) -> String {
    sentplan_rules::Value::text(text).literal()
}

/// Whether a child holds nothing but values: it is one, a list of them, or a keyed group of keyed ones.
fn is_column(tree: &Tree) -> bool {
    match tree.kind {
        Kind::Value => true,
        Kind::List => tree.children.iter().all(|child| child.kind == Kind::Value),
        Kind::Group => tree.key.is_some() && tree.children.iter().all(|child| child.key.is_some() && is_column(child)),
        _ => false,
    }
}
