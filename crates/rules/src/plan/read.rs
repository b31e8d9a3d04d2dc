//! Reads a tree by the file's columns: cells get their kinds, computed columns their values, and `omit` is applied.

use std::cell::OnceCell;
use std::sync::LazyLock;

use sentplan_tree::{Context, Kind, Tree};
use smallvec::smallvec;

use super::{CONTEXT, Known, Location, NO_NODE, Node, NodeId, NodeSet, Plan, Scope};
use crate::generate::nearest;
use crate::grammar::{Role, Signature, Symbol};
use crate::{Column, GenerateError, Grammar, Omit, Options, Value};

/// The most nodes in a plan.
const MAX_NODES: u32 = 4096;

/// How many computed terms a plan remembers, such as `price|round(2)`.
const KEPT_TERMS: usize = 64;

/// How the cells of a key are read if the file does not declare it.
static UNDECLARED: LazyLock<Column> = LazyLock::new(Column::default);

struct Reader<'a, 'o> {
    plan: Plan<'a>,
    options: &'o Options,
    /// The position of the next tree in [`Tree::descendants`].
    position: u32,
}

impl<'a> Plan<'a> {
    pub fn read(
        grammar: &'a Grammar,
        tree: &'a Tree,
        context: &Context,
        options: &Options,
    ) -> Result<Self, GenerateError> {
        tree.check_limits().map_err(|limit| GenerateError::TooLarge(limit.to_string()))?;
        let computed = grammar.columns.iter().filter(|column| column.value.is_some()).count();
        let plan = Self {
            grammar,
            nodes: Vec::with_capacity(
                tree.children.iter().map(|it| 1 + it.children.len()).sum::<usize>() + computed + 2,
            ),
            root: NO_NODE,
            cells: smallvec![NO_NODE; grammar.columns.len()],
            owed: NodeSet::default(),
            leaves: NodeSet::default(),
            values: NodeSet::default(),
            computed: NodeSet::default(),
            repeated: NodeSet::default(),
            echoed: NodeSet::default(),
            sole: NodeSet::default(),
            terms: vec![OnceCell::new(); grammar.conditions.term_count().min(KEPT_TERMS)],
            allowance: Default::default(),
        };
        let mut reader = Reader { plan, options, position: 0 };
        reader.open(Kind::Group, None, Symbol::NONE, CONTEXT);
        for (key, value) in context {
            let (symbol, cell) = (grammar.key_symbol(key), Tree::value(value).with_key(key));
            if symbol != Symbol::UNKNOWN
                && let Some(value) = reader.cell(&cell, symbol)?
            {
                reader.value(Some(value), None, symbol, CONTEXT);
            }
        }
        reader.close(CONTEXT);
        (reader.plan.root, reader.plan.owed) = (reader.plan.nodes.len() as NodeId, NodeSet::default());
        reader.branch(tree, Symbol::NONE, CONTEXT)?;
        let mut plan = reader.plan;
        if grammar.compares_values() {
            plan.find_equals();
        }
        plan.apply_omissions();
        Ok(plan)
    }

    fn apply_omissions(&mut self) {
        for node in self.root..self.nodes.len() as NodeId {
            let Some(column) = self.grammar.column(self[node].key) else { continue };
            let holds = |condition| {
                let variables = smallvec![(self[node].key, Location::Node(node))];
                let scope = Scope { location: Location::Node(self[node].parent), variables };
                self.holds(condition, &scope)
            };
            if column.source.omit == Omit::Always || column.omit_when.is_some_and(holds) {
                self.owed = &self.owed - &NodeSet::of_range(self.subtree(node));
            }
        }
    }
}

impl<'a> Reader<'a, '_> {
    fn open(&mut self, kind: Kind, tree: Option<&'a Tree>, key: Symbol, parent: NodeId) -> NodeId {
        let Plan { nodes, root, cells, .. } = &mut self.plan;
        let id = nodes.len() as NodeId;
        let (mut fact, mut position) = (id, self.position);
        if let Some(above) = nodes.get_mut(parent as usize).filter(|_| id != *root) {
            if key != Symbol::NONE {
                above.repeats_key |= above.child_keys.may_have(Signature::of(key));
                above.child_keys = above.child_keys.with(Signature::of(key));
            }
            fact = if above.kind == Kind::Node { parent } else { above.fact };
            position = if tree.is_some() { position } else { above.position };
        }
        if let Some(cell) = cells.get_mut(key.0 as usize).filter(|_| parent == *root) {
            *cell = if *cell == NO_NODE { id } else { *root };
        }
        let (labels, value) = ([Symbol::UNKNOWN; 2], OnceCell::new());
        let (end, identity, child_keys, repeats_key) = (id + 1, id, Signature::default(), false);
        nodes.push(Node {
            kind,
            tree,
            position,
            key,
            labels,
            parent,
            end,
            fact,
            identity,
            child_keys,
            repeats_key,
            value,
        });
        id
    }

    /// Ends a node's subtree with the latest node.
    fn close(&mut self, node: NodeId) {
        self.plan.nodes[node as usize].end = self.plan.nodes.len() as NodeId;
    }

    fn child(&mut self, tree: &'a Tree, parent: NodeId) -> Result<(), GenerateError> {
        let grammar = self.plan.grammar;
        let key = tree.key.as_deref().map_or(Symbol::NONE, |key| grammar.key_symbol(key));
        let column = grammar.column(key);
        let is_cell = tree.kind == Kind::Value
            || (column.is_some() && tree.kind == Kind::List && tree.children.iter().all(|it| it.kind == Kind::Value));
        let is_foreign = self.options.ignore_undeclared && parent == self.plan.root && key != Symbol::NONE;
        let next = self.position + 1 + tree.children.len() as u32;
        if next > MAX_NODES {
            return Err(GenerateError::TooLarge(format!("the plan has more than {MAX_NODES} nodes")));
        }
        // A sheet may have a column of its own for what the file computes.
        if is_foreign && column.is_none_or(|column| column.value.is_some()) {
            self.position += tree.descendants().count() as u32;
        } else if is_cell {
            match self.cell(tree, key) {
                Ok(None) if key != Symbol::NONE => {}
                Ok(None) => _ = self.open(Kind::Value, Some(tree), key, parent),
                Ok(value) => self.value(value, Some(tree), key, parent),
                Err(_) if self.options.guess && !self.options.strict => self.value(None, Some(tree), key, parent),
                Err(error) => return Err(error),
            }
            self.position = next;
        } else {
            self.branch(tree, key, parent)?;
        }
        Ok(())
    }

    fn cell(&self, cell: &Tree, key: Symbol) -> Result<Option<Value>, GenerateError> {
        let grammar = self.plan.grammar;
        let column = grammar.column(key).map_or(&*UNDECLARED, |column| &column.source);
        let label = || cell.key.clone().unwrap_or_default();
        let value = column.read(cell, &grammar.entities, &grammar.locale).map_err(|misread| {
            let (value, cause) = (misread.cell().to_owned(), format!("it {}", misread.cause()));
            GenerateError::InvalidValue { label: label(), value, cause }
        })?;
        let items = match &value {
            _ if column.values.is_empty() => &[],
            Some(Value::List(items)) => &items[..],
            other => other.as_slice(),
        };
        let is_listed = |item: &&Value| match item.as_text() {
            Some(text) => column.values.iter().any(|known| known == text),
            None => column.values.contains(&item.to_string()),
        };
        let Some(unknown) = items.iter().find(|item| !is_listed(item)).map(Value::to_string) else { return Ok(value) };
        let nearest = nearest(&unknown, column.values.iter().map(String::as_str));
        Err(GenerateError::UnknownValue { label: label(), value: unknown, nearest })
    }

    /// Adds a value. A list gets a node for each item, if the plan has those or a pattern could ask for them.
    fn value(&mut self, value: Option<Value>, tree: Option<&'a Tree>, key: Symbol, parent: NodeId) {
        let has_room = self.plan.nodes.len() < 2 * MAX_NODES as usize;
        let is_written_as_list = tree.is_some_and(|tree| tree.kind == Kind::List);
        let items = match &value {
            Some(Value::List(items)) if is_written_as_list || (self.plan.grammar.has_patterns && has_room) => items,
            _ => return self.leaf(Kind::Value, value, tree, key, parent),
        };
        if items.is_empty() {
            return self.leaf(Kind::List, value, tree, key, parent);
        }
        let list = self.open(Kind::List, tree, key, parent);
        let cells = tree.map(|tree| &tree.children).filter(|cells| cells.len() == items.len());
        for (at, item) in items.iter().enumerate() {
            self.position += u32::from(cells.is_some());
            self.leaf(Kind::Value, Some(item.clone()), cells.map(|cells| &cells[at]), Symbol::NONE, list);
        }
        self.close(list);
        self.plan.nodes[list as usize].value = value.into();
    }

    fn leaf(&mut self, kind: Kind, value: Option<Value>, tree: Option<&'a Tree>, key: Symbol, parent: NodeId) {
        let (id, symbols) = (self.open(kind, tree, key, parent), &self.plan.grammar.symbols);
        let node = &mut self.plan.nodes[id as usize];
        if let Some(value) = value.as_ref().filter(|_| symbols.all(Role::Literal).len() > 0) {
            let find = |spelling: &str| symbols.find(Role::Literal, spelling);
            let canonical = value.as_text().map_or_else(|| find(&value.to_string()), find);
            node.labels = [tree.map_or(canonical, |tree| find(&tree.label)), canonical];
        }
        if value.is_some() {
            self.plan.values.insert(id);
        }
        node.value = value.into();
        self.plan.leaves.insert(id);
        self.plan.owed.insert(id);
    }

    fn branch(&mut self, tree: &'a Tree, key: Symbol, parent: NodeId) -> Result<(), GenerateError> {
        let id = self.open(tree.kind, Some(tree), key, parent);
        self.position += 1;
        for child in &tree.children {
            self.child(child, id)?;
        }
        self.close(id);
        if self.plan[id].has_keyed_children() {
            self.compute_columns(id);
        }
        if tree.kind == Kind::Node {
            self.plan.nodes[id as usize].labels[0] = self.plan.grammar.symbols.find(Role::Label, &tree.label);
            self.plan.owed.insert(id);
        }
        if tree.children.is_empty() && id != self.plan.root {
            self.plan.leaves.insert(id);
            self.plan.owed.insert(id);
            if tree.kind != Kind::Node {
                self.plan.values.insert(id);
            }
        }
        Ok(())
    }

    /// Adds the computed columns to a row, or to a node that has one of the columns that they read.
    fn compute_columns(&mut self, parent: NodeId) {
        let (grammar, here) = (self.plan.grammar, Location::Node(parent));
        for (name, column) in (0..).map(Symbol).zip(&grammar.columns) {
            let Some(formula) = column.value else { continue };
            let has = |name| self.plan.child(&here, name).is_some();
            let reads_here = parent == self.plan.root || grammar.formulas[formula].paths.iter().any(|it| has(it[0]));
            if reads_here
                && !has(name)
                && let Some(value) = self.plan.evaluate(formula, &Scope::at(here.clone()), &Known::NOTHING)
            {
                let first = self.plan.nodes.len() as NodeId;
                self.value(Some(value.with_entities(&grammar.entities)), None, name, parent);
                self.close(parent);
                self.plan.computed |= &NodeSet::of_range(self.plan.subtree(first));
            }
        }
    }
}
