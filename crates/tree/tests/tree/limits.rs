use sentplan_tree::{LimitError, Tree};

fn chain(depth: usize) -> Tree {
    Tree::list(vec![(2..depth).fold(Tree::node("f", vec![]), |child, _| Tree::node("f", vec![child]))])
}

#[test]
fn all_forms_agree_on_the_deepest_tree() {
    let deepest = chain(Tree::MAX_DEPTH);
    assert_eq!(Tree::parse_plan(&deepest.to_string()).unwrap(), deepest);
    assert_eq!(Tree::from_json(&deepest.to_json()).unwrap(), deepest);

    let too_deep = chain(Tree::MAX_DEPTH + 1);
    assert_eq!(too_deep.check_limits(), Err(LimitError::Depth));
    assert_eq!(Tree::parse_plan(&too_deep.to_string()).unwrap_err().cause, LimitError::Depth.to_string());
    assert_eq!(Tree::from_json(&too_deep.to_json()).unwrap_err().cause, LimitError::Depth.to_string());
}

#[test]
fn a_very_deep_plan_does_not_overflow_the_stack() {
    let nested = "[".repeat(100_000) + &"]".repeat(100_000);
    assert_eq!(Tree::parse_plan(&nested).unwrap_err().cause, LimitError::Depth.to_string());
    assert_eq!(Tree::from_json(&nested).unwrap_err().cause, LimitError::Depth.to_string());
}

#[test]
fn size_is_limited() {
    let values = |count| Tree::list(vec![Tree::value("a"); count]);
    assert!(Tree::parse_plan(&values(Tree::MAX_NODES - 1).to_string()).is_ok());
    assert_eq!(values(Tree::MAX_NODES).check_limits(), Err(LimitError::Nodes));
    assert_eq!(Tree::from_json(&values(Tree::MAX_NODES).to_json()).unwrap_err().cause, LimitError::Nodes.to_string());
    assert_eq!(Tree::parse_plan(&"a".repeat(Tree::MAX_BYTES + 1)).unwrap_err().cause, LimitError::Bytes.to_string());
}
