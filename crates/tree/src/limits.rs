//! Limits on the size of a tree, which let all other code recurse over it.

use crate::Tree;

/// The limit that a tree exceeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LimitError {
    /// [`Tree::MAX_DEPTH`].
    #[error("the tree is more than {} levels deep", Tree::MAX_DEPTH)]
    Depth,
    /// [`Tree::MAX_NODES`].
    #[error("the tree has more than {} nodes", Tree::MAX_NODES)]
    Nodes,
    /// [`Tree::MAX_BYTES`].
    #[error("the tree holds more than {} bytes of text", Tree::MAX_BYTES)]
    Bytes,
}

impl Tree {
    /// The most nodes on a path from the root, the root included.
    pub const MAX_DEPTH: usize = 128;
    /// The most nodes in a tree, the root included.
    pub const MAX_NODES: usize = 10_000;
    /// The most bytes in all of a tree's labels, keys and fields. A field counts for one byte more than it holds.
    pub const MAX_BYTES: usize = 1 << 20;

    /// Checks the limits. It recurses no deeper than [`Tree::MAX_DEPTH`].
    ///
    /// Cloning, comparing, printing and dropping a tree recurse all the way, so code that builds one from untrusted
    /// input must stop at that depth as it builds.
    pub fn check_limits(&self) -> Result<(), LimitError> {
        self.add_size(1, &mut 1, &mut self.own_bytes())
    }

    /// Counts in the children of a node at this depth.
    fn add_size(&self, depth: usize, nodes: &mut usize, bytes: &mut usize) -> Result<(), LimitError> {
        *nodes += self.children.len();
        *bytes += self.children.iter().map(Self::own_bytes).sum::<usize>();
        if depth + usize::from(!self.children.is_empty()) > Self::MAX_DEPTH {
            Err(LimitError::Depth)
        } else if *nodes > Self::MAX_NODES {
            Err(LimitError::Nodes)
        } else if *bytes > Self::MAX_BYTES {
            Err(LimitError::Bytes)
        } else {
            let mut branches = self.children.iter().filter(|child| !child.children.is_empty());
            branches.try_for_each(|child| child.add_size(depth + 1, nodes, bytes))
        }
    }

    fn own_bytes(&self) -> usize {
        let fields = self.fields.iter().map(|(name, value)| name.len() + value.len() + 1).sum::<usize>();
        self.label.len() + self.key.as_ref().map_or(0, String::len) + fields
    }
}

/// The longest written plan. It leaves room to escape every byte of the largest tree, and bounds a parser's memory.
pub(crate) const MAX_SOURCE_BYTES: usize = 16 * Tree::MAX_BYTES;
