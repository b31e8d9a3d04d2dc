//! Reads the notation by recursive descent.

use sentplan_tree::{Kind, LimitError, Tree, field};

use super::{FormError, is_special};

/// A node as it is written. Its children are kept apart from its tree until references are resolved.
pub(super) struct Node {
    pub tree: Tree,
    pub offset: usize,
    pub children: Vec<Node>,
    /// Where its last slot or quote is.
    quoted: Option<usize>,
}

pub(super) struct Trees {
    /// The list of sentences.
    pub root: Node,
    pub has_head: bool,
}

impl Node {
    pub fn new(kind: Kind, label: String, offset: usize) -> Self {
        Self { tree: Tree::new(kind, label, Vec::new()), offset, children: Vec::new(), quoted: None }
    }

    /// In preorder.
    pub fn offsets(&self) -> Vec<usize> {
        let (mut offsets, mut pending) = (Vec::new(), vec![self]);
        while let Some(node) = pending.pop() {
            offsets.push(node.offset);
            pending.extend(node.children.iter().rev());
        }
        offsets
    }

    pub fn into_tree(mut self) -> Tree {
        self.tree.children = self.children.into_iter().map(Self::into_tree).collect();
        self.tree
    }

    /// The way down to the node with the last slot or quote, with where that is.
    fn last_quoted(&self) -> Option<(usize, Vec<usize>)> {
        let below = self.children.iter().enumerate().filter_map(|(index, child)| {
            child.last_quoted().map(|(at, path)| (at, std::iter::once(index).chain(path).collect()))
        });
        below.chain(self.quoted.map(|at| (at, Vec::new()))).max()
    }

    /// A later value wins, so that a wording can overrule what fills its site.
    pub fn set(&mut self, name: &str, value: String) {
        match self.tree.fields.iter_mut().find(|(known, _)| known == name) {
            Some(feature) => feature.1 = value,
            None => self.tree.fields.push((name.to_owned(), value)),
        }
    }
}

pub(super) fn trees(source: &str) -> Result<Trees, FormError> {
    let mut reader = Reader { source, rest: source, has_head: false };
    let mut root = Node::new(Kind::List, String::new(), 0);
    while reader.has_more() {
        root.children.push(reader.item(1)?);
    }
    Ok(Trees { root, has_head: reader.has_head })
}

struct Reader<'a> {
    source: &'a str,
    rest: &'a str,
    has_head: bool,
}

impl Reader<'_> {
    fn offset(&self) -> usize {
        self.source.len() - self.rest.len()
    }

    fn error(&self, cause: impl ToString) -> FormError {
        FormError { offset: self.offset(), cause: cause.to_string() }
    }

    fn expected(&self, what: &str) -> FormError {
        let found = self.rest.chars().next().map_or("its end".to_owned(), |next| format!("`{next}`"));
        self.error(format!("expected {what} in the logical form, found {found}"))
    }

    fn eat(&mut self, sign: char) -> bool {
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    /// Moves past spaces and commas, and tells whether anything is left.
    fn has_more(&mut self) -> bool {
        self.rest = self.rest.trim_start_matches(|next: char| next.is_whitespace() || next == ',');
        !self.rest.is_empty()
    }

    /// Whether a bracket is still open. If not, moves past its partner.
    fn is_inside(&mut self, partner: char) -> Result<bool, FormError> {
        if self.has_more() { Ok(!self.eat(partner)) } else { Err(self.expected(&format!("`{partner}`"))) }
    }

    /// Bare and quoted text that runs together, if there is any.
    fn optional_name(&mut self) -> Result<Option<String>, FormError> {
        let (start, mut name) = (self.offset(), String::new());
        loop {
            let (bare, rest) = self.rest.split_at(self.rest.find(is_special).unwrap_or(self.rest.len()));
            name.push_str(bare);
            self.rest = rest;
            if !self.eat('"') {
                return Ok((self.offset() > start).then_some(name));
            }
            let mut characters = self.rest.chars();
            loop {
                match characters.next().ok_or_else(|| self.error("a quote in the logical form is never closed"))? {
                    '"' => break,
                    '\\' => name.extend(characters.next()),
                    other => name.push(other),
                }
            }
            self.rest = characters.as_str();
        }
    }

    fn name(&mut self, what: &str) -> Result<String, FormError> {
        self.optional_name()?.ok_or_else(|| self.expected(what))
    }

    fn item(&mut self, depth: usize) -> Result<Node, FormError> {
        if depth >= Tree::MAX_DEPTH {
            return Err(self.error(LimitError::Depth));
        }
        let start = self.rest;
        let key = self.optional_name()?.filter(|_| self.eat('='));
        self.rest = if key.is_some() { self.rest.trim_start() } else { start };
        let mut node = self.head()?;
        node.tree.key = key;
        node.quoted = self.quote_since(node.offset);
        self.additions(&mut node, depth)?;
        while self.eat('&') {
            let (_, path) = node.last_quoted().ok_or_else(|| self.error("no node before this `&` has a slot"))?;
            let depth = depth + path.len();
            self.additions(path.into_iter().fold(&mut node, |node, index| &mut node.children[index]), depth)?;
        }
        Ok(node)
    }

    fn quote_since(&self, start: usize) -> Option<usize> {
        self.source[start..self.offset()].contains('"').then_some(start)
    }

    /// The types, marks, features and children that follow a node.
    fn additions(&mut self, node: &mut Node, depth: usize) -> Result<(), FormError> {
        loop {
            let start = self.offset();
            if self.eat(':') {
                node.set(field::TYPE, self.name("a type")?);
                node.quoted = self.quote_since(start).or(node.quoted);
            } else if self.eat('#') {
                node.set(field::ID, self.optional_name()?.unwrap_or_default());
            } else if self.eat('[') {
                self.features(node, depth == 1)?;
            } else if self.eat('(') {
                while self.is_inside(')')? {
                    node.children.push(self.item(depth + 1)?);
                }
            } else {
                return Ok(());
            }
        }
    }

    fn head(&mut self) -> Result<Node, FormError> {
        let offset = self.offset();
        if self.eat('^') {
            self.has_head = true;
            return Ok(Node::new(Kind::Head, String::new(), offset));
        }
        if self.eat('@') {
            return Ok(Node::new(Kind::Reference, self.optional_name()?.unwrap_or_default(), offset));
        }
        if self.eat('<') {
            let label = self.name("a name")?;
            return if self.eat('>') { Ok(Node::new(Kind::Group, label, offset)) } else { Err(self.expected("`>`")) };
        }
        let is_glued = self.eat('~');
        let mut node = Node::new(Kind::Node, self.name("a predicate")?, offset);
        node.tree.fields.extend(is_glued.then(|| (field::GLUED.to_owned(), String::new())));
        Ok(node)
    }

    fn features(&mut self, node: &mut Node, is_root: bool) -> Result<(), FormError> {
        while self.is_inside(']')? {
            let is_kept = !self.eat('^') || is_root;
            let name = self.name("a feature")?;
            if !self.eat('=') {
                return Err(self.expected("`=`"));
            }
            let value = self.name("the feature's value")?;
            if is_kept {
                node.set(&name, value);
            }
        }
        Ok(())
    }
}
