//! Trees as flat lists of nodes.

use sentplan_tree::{Dialect, Fields, Kind, LimitError, LogicalForm, Tree};

use super::Invalid;
use crate::proto;

const KINDS: [(Kind, proto::NodeKind); 6] = [
    (Kind::Node, proto::NodeKind::Node),
    (Kind::Value, proto::NodeKind::Value),
    (Kind::List, proto::NodeKind::List),
    (Kind::Group, proto::NodeKind::Group),
    (Kind::Reference, proto::NodeKind::Reference),
    (Kind::Head, proto::NodeKind::Head),
];

const DIALECTS: [(Dialect, proto::Dialect); 3] = [
    (Dialect::OpenCcg, proto::Dialect::Openccg),
    (Dialect::Dependency, proto::Dialect::Dependency),
    (Dialect::Phrase, proto::Dialect::Phrase),
];

/// The number that a table gives to a variant, or 0, which is "unspecified" in every enum of the contract.
pub(super) fn to_number<T: PartialEq, P: Copy + Into<i32>>(table: &[(T, P)], variant: T) -> i32 {
    table.iter().find(|(known, _)| *known == variant).map_or(0, |(_, wire)| (*wire).into())
}

/// The variant that a table gives to a number.
pub(super) fn from_number<T: Copy, P: Copy + Into<i32>>(table: &[(T, P)], number: i32) -> Option<T> {
    table.iter().find(|(_, wire)| (*wire).into() == number).map(|(variant, _)| *variant)
}

pub(super) fn fields_to_wire(fields: &Fields) -> Vec<proto::Field> {
    fields.iter().map(|(name, value)| proto::Field { name: name.clone(), value: value.clone() }).collect()
}

pub(super) fn fields_from_wire(fields: Vec<proto::Field>) -> Fields {
    fields.into_iter().map(|field| (field.name, field.value)).collect()
}

impl From<LimitError> for Invalid {
    fn from(limit: LimitError) -> Self {
        Self(limit.to_string())
    }
}

impl From<&Tree> for proto::Tree {
    fn from(tree: &Tree) -> Self {
        let node = |node: &Tree| proto::Node {
            kind: to_number(&KINDS, node.kind),
            key: node.key.clone(),
            label: node.label.clone(),
            fields: fields_to_wire(&node.fields),
            child_count: node.children.len() as i32,
        };
        Self { nodes: tree.descendants().map(node).collect() }
    }
}

impl TryFrom<proto::Tree> for Tree {
    type Error = Invalid;

    fn try_from(tree: proto::Tree) -> Result<Self, Invalid> {
        if tree.nodes.len() > Tree::MAX_NODES {
            return Err(LimitError::Nodes.into());
        }
        if tree.nodes.first().is_none_or(|root| root.kind() != proto::NodeKind::List) {
            return Err(Invalid("the first node of a tree must be a list".into()));
        }
        let mut nodes = tree.nodes.into_iter().enumerate();
        let mut root = take_subtree(&mut nodes, 1)?;
        root.normalize();
        root.check_limits()?;
        match nodes.next() {
            Some((index, _)) => Err(Invalid(format!("node {index} has no parent: a child_count is too small"))),
            None => Ok(root),
        }
    }
}

fn take_subtree(nodes: &mut impl Iterator<Item = (usize, proto::Node)>, depth: usize) -> Result<Tree, Invalid> {
    let (index, node) =
        nodes.next().ok_or_else(|| Invalid("the nodes end too soon: a child_count is too large".into()))?;
    let invalid = |cause: &str| Invalid(format!("node {index} {cause}"));
    if depth > Tree::MAX_DEPTH {
        return Err(LimitError::Depth.into());
    }
    let kind = from_number(&KINDS, node.kind).ok_or_else(|| invalid("has no known kind"))?;
    if node.child_count < 0 {
        return Err(invalid("has a negative child_count"));
    }
    if node.child_count > 0 && matches!(kind, Kind::Value | Kind::Head) {
        return Err(invalid("is of a kind that cannot have children"));
    }
    let children = (0..node.child_count).map(|_| take_subtree(nodes, depth + 1)).collect::<Result<_, _>>()?;
    let mut tree = Tree::new(kind, node.label, children);
    tree.key = node.key;
    tree.fields = fields_from_wire(node.fields);
    Ok(tree)
}

impl From<Dialect> for proto::Dialect {
    fn from(dialect: Dialect) -> Self {
        Self::try_from(to_number(&DIALECTS, dialect)).unwrap_or_default()
    }
}

impl From<&LogicalForm> for proto::LogicalForm {
    fn from(form: &LogicalForm) -> Self {
        Self { dialect: to_number(&DIALECTS, form.dialect), tree: Some((&form.tree).into()) }
    }
}

impl TryFrom<proto::LogicalForm> for LogicalForm {
    type Error = Invalid;

    fn try_from(form: proto::LogicalForm) -> Result<Self, Invalid> {
        let dialect = from_number(&DIALECTS, form.dialect)
            .ok_or_else(|| Invalid("the logical form has no known dialect".into()))?;
        let mut converted = LogicalForm::new(dialect, Vec::new());
        converted.tree = form.tree.unwrap_or_default().try_into()?;
        Ok(converted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(shape: &[(proto::NodeKind, i32)]) -> String {
        let node = |&(kind, child_count): &(proto::NodeKind, i32)| proto::Node {
            kind: kind.into(),
            child_count,
            ..Default::default()
        };
        Tree::try_from(proto::Tree { nodes: shape.iter().map(node).collect() }).unwrap_err().0
    }

    #[test]
    fn a_logical_form_survives_the_wire() {
        let subject = Tree::node("Zoë", vec![]).with_key("Arg0").with_field("$id", "w0").with_field("num", "sg");
        let object = Tree::new(Kind::Reference, "w0", vec![]).with_key("");
        let form = LogicalForm::new(Dialect::OpenCcg, vec![Tree::node("see", vec![subject, object])]);
        assert_eq!(LogicalForm::try_from(proto::LogicalForm::from(&form)), Ok(form));
    }

    #[test]
    fn a_node_list_that_is_no_tree_is_refused() {
        use proto::NodeKind::{List, Node, Unspecified, Value};
        assert!(refusal(&[]).contains("must be a list"));
        assert!(refusal(&[(List, i32::MAX), (Value, 0)]).contains("too large"));
        assert!(refusal(&[(List, 1), (Value, 0), (Value, 0)]).contains("node 2 has no parent"));
        assert!(refusal(&[(List, 1), (Node, -1)]).contains("negative"));
        assert!(refusal(&[(List, 1), (Value, 1), (Value, 0)]).contains("cannot have children"));
        assert!(refusal(&[(List, 1), (Unspecified, 0)]).contains("no known kind"));
        assert!(refusal(&vec![(List, 1); Tree::MAX_DEPTH + 1]).contains("levels deep"));
        assert!(refusal(&vec![(List, 1); Tree::MAX_NODES + 1]).contains("10000 nodes"));
    }
}
