//! A plan or a logical form with its nodes numbered in preorder, so that a subtree is a range.

use std::ops::{Index, Range};

use sentplan_tree::{Kind, Tree, field};

#[derive(Debug)]
pub(super) struct Preorder<'a> {
    trees: Vec<&'a Tree>,
    parents: Vec<Option<usize>>,
    ends: Vec<usize>,
}

impl<'a> Index<usize> for Preorder<'a> {
    type Output = &'a Tree;

    fn index(&self, node: usize) -> &Self::Output {
        &self.trees[node]
    }
}

impl<'a> Preorder<'a> {
    pub fn new(root: &'a Tree) -> Self {
        let mut numbered = Self { trees: Vec::new(), parents: Vec::new(), ends: Vec::new() };
        numbered.add(root, None);
        numbered
    }

    fn add(&mut self, tree: &'a Tree, parent: Option<usize>) {
        let node = self.trees.len();
        self.trees.push(tree);
        self.parents.push(parent);
        self.ends.push(node);
        tree.children.iter().for_each(|child| self.add(child, Some(node)));
        self.ends[node] = self.trees.len();
    }

    pub fn all(&self) -> Range<usize> {
        0..self.trees.len()
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = usize> + Clone {
        self.all().filter(move |&node| self[node].kind == kind)
    }

    pub fn subtree(&self, node: usize) -> Range<usize> {
        node..self.ends[node]
    }

    pub fn parent(&self, node: usize) -> Option<usize> {
        self.parents[node]
    }

    /// The label of the arc that leads to a node.
    pub fn key(&self, node: usize) -> &'a str {
        self.trees[node].key.as_deref().unwrap_or_default()
    }

    /// The node itself, and then those above it.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(node), |&node| self.parents[node])
    }

    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        let inside = move |child: usize| (child < self.ends[node]).then_some(child);
        std::iter::successors(inside(node + 1), move |&child| inside(self.ends[child]))
    }

    /// The child of the root that a node is in. In a logical form, that is its sentence.
    pub fn branch(&self, node: usize) -> usize {
        self.ancestors(node).find(|&above| self.parents[above] == Some(0)).unwrap_or(0)
    }

    /// The lowest node that has both.
    pub fn join(&self, a: usize, b: usize) -> usize {
        self.ancestors(a).find(|&above| self.subtree(above).contains(&b)).unwrap_or(0)
    }

    /// The arcs between two nodes, unless they are in different branches.
    pub fn distance(&self, a: usize, b: usize) -> Option<usize> {
        let join = self.join(a, b);
        let climb = |node| self.ancestors(node).take_while(|&above| above != join).count();
        (join != 0).then(|| climb(a) + climb(b))
    }

    /// The node that a reference points at.
    pub fn target(&self, node: usize) -> Option<usize> {
        let reference = Some(self[node]).filter(|tree| tree.kind == Kind::Reference)?;
        let mut candidates = self.ancestors(node).chain(self.subtree(self.branch(node)));
        candidates.find(|&other| self[other].field(field::ID) == Some(&reference.label))
    }

    /// The labelled node that a value of a plan belongs to, or else the whole plan.
    pub fn fact(&self, value: usize) -> usize {
        self.ancestors(value).find(|&above| self[above].kind == Kind::Node).unwrap_or(0)
    }

    /// Whether a node of a plan has other labelled nodes below it.
    pub fn is_relation(&self, node: usize) -> bool {
        self[node].kind == Kind::Node && self.subtree(node).skip(1).any(|below| self[below].kind == Kind::Node)
    }

    /// The key of a value, or of the list that it is in.
    pub fn column(&self, value: usize) -> &'a str {
        let inside = self.ancestors(value).take_while(|&above| self[above].kind != Kind::Node);
        inside.map(|above| self.key(above)).find(|key| !key.is_empty()).unwrap_or_default()
    }
}
