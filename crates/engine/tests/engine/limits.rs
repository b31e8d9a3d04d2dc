//! Examples at the limits are taken, and those beyond are refused.

use sentplan_engine::{ExampleError, Learner, Settings};
use sentplan_engine::{MAX_EXAMPLE_NODES, MAX_EXAMPLE_TEXT_BYTES};
use sentplan_tree::{Entities, Example, Tree};

use crate::support::*;

/// A plan of so many nodes, nearly all of them members of one list.
fn with_nodes(count: usize) -> Tree {
    let members = Vec::from_iter((4..count).map(|n| format!("K{n}"))).join(", ");
    let tree = plan(&format!("cuisine(place=Ash, kind=[{members}])"));
    assert_eq!(tree.descendants().count(), count);
    tree
}

#[test]
fn each_limit_admits_its_own_size_and_no_more() {
    let learner = Learner::new(Settings::default(), Entities::new()).unwrap();
    let check = |nodes, bytes| learner.check(&Example::new(with_nodes(nodes)).with_text("a".repeat(bytes)));
    assert_eq!(check(MAX_EXAMPLE_NODES, MAX_EXAMPLE_TEXT_BYTES), Ok(()));
    assert!(matches!(check(MAX_EXAMPLE_NODES + 1, 1), Err(ExampleError::TooLarge(_))));
    assert!(matches!(check(5, MAX_EXAMPLE_TEXT_BYTES + 1), Err(ExampleError::TooLarge(_))));
}

#[test]
fn hundreds_of_equal_values_in_a_text_of_thousands_get_a_report() {
    let cells = Vec::from_iter((0..500).map(|column| format!("k{column}=1"))).join(", ");
    let learner = learner(vec![Example::new(plan(&cells)).with_text("1 ".repeat(8000))], Settings::default());
    assert_eq!(learner.report(&learner.publish()).labels.len(), 500);
}
