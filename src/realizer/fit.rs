//! Choosing among the parses of a sentence by how well they fit its plan.

use std::cmp::Reverse;

use sentplan_tree::{Kind, Tree, field};

/// The parse that names most of the plan's values and, of those, keeps values that are siblings in the plan closest.
/// With `kind=[Thai, Greek]`, that is "(Thai and Greek) dishes" and not "Thai and (Greek dishes)". The first wins a tie.
pub fn best_parse(plan: &Tree, parses: Vec<Tree>) -> Option<Tree> {
    let families: Vec<Vec<&Tree>> = plan
        .descendants()
        .map(|parent| parent.children.iter().filter(|child| child.kind == Kind::Value).collect())
        .collect();
    parses.into_iter().min_by_key(|parse| {
        let nodes = with_paths(parse);
        let (mut named, mut spread) = (0, 0);
        for family in &families {
            let mentions = family.iter().map(|value| mentions(value, &nodes));
            let mentions: Vec<_> = mentions.filter(|paths| !paths.is_empty()).collect();
            named += mentions.len();
            spread += mentions.windows(2).filter_map(|pair| shortest_distance(&pair[0], &pair[1])).sum::<usize>();
        }
        (Reverse(named), spread)
    })
}

/// The child indices that lead from the root to a node.
type Path = Vec<usize>;

fn with_paths(root: &Tree) -> Vec<(String, Path)> {
    let (mut nodes, mut pending) = (Vec::new(), vec![(root, Path::new())]);
    while let Some((node, path)) = pending.pop() {
        pending.extend(node.children.iter().enumerate().map(|(index, child)| (child, [&path[..], &[index]].concat())));
        if node.kind == Kind::Node {
            nodes.push((comparable(&node.label), path));
        }
    }
    nodes
}

/// A predicate names a value if it is that value, perhaps with a suffix such as a sense number.
fn mentions<'a>(value: &Tree, nodes: &'a [(String, Path)]) -> Vec<&'a Path> {
    let spellings: Vec<_> =
        [value.label.as_str()].into_iter().chain(value.field(field::TEXT)).map(comparable).collect();
    let names_it = |predicate: &str| spellings.iter().any(|spelling| predicate.starts_with(spelling));
    nodes.iter().filter(|(predicate, _)| names_it(predicate)).map(|(_, path)| path).collect()
}

/// Each word is followed by a space, so that one string begins with another only at a word's end.
fn comparable(text: &str) -> String {
    text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), " ") + " "
}

fn shortest_distance(these: &[&Path], those: &[&Path]) -> Option<usize> {
    let distance = |a: &Path, b: &Path| a.len() + b.len() - 2 * a.iter().zip(b).take_while(|(a, b)| a == b).count();
    these.iter().flat_map(|a| those.iter().map(|b| distance(a, b))).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(plan: &str, better: &str, worse: &str) {
        let [plan, better, worse] = [plan, better, worse].map(|text| Tree::parse_plan(text).unwrap());
        assert_eq!(best_parse(&plan, vec![worse.clone(), better.clone()]).as_ref(), Some(&better));
        assert_eq!(best_parse(&plan, vec![better.clone(), worse]), Some(better));
    }

    #[test]
    fn the_parse_that_names_more_values_wins() {
        check("visit(place=river bank)", "see(far(River_Bank.01()))", "see(river_banker())");
        check("visit(place=b1{text=Bank})", "see(bank())", "see(slope())");
    }

    #[test]
    fn the_same_parses_are_ranked_by_what_each_plan_keeps_together() {
        let (on_noun, on_verb) = ("see(Ann(), Bob(with(lens())))", "see(Ann(), Bob(), with(lens()))");
        check("see(Ann, Bob), hold(Bob, lens)", on_noun, on_verb);
        check("see(Ann, Bob), hold(Ann, lens), own(Ann, lens)", on_verb, on_noun);
    }
}
