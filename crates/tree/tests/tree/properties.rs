use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sentplan_tree::Tree;

const PIECES: [&str; 26] = [
    "a", "b", "1", "200", "é", "語", " ", "\n", "\\", "\"", "“", "”", "(", ")", "[", "]", "{", "}", ",", "=", ":", "$",
    "$value", "$key", "null", "\u{a0}",
];

fn atom(random: &mut ChaCha8Rng) -> String {
    let choices = if random.random_bool(0.7) { 4 } else { PIECES.len() };
    (0..random.random_range(0..3)).map(|_| PIECES[random.random_range(0..choices)]).collect()
}

fn items(random: &mut ChaCha8Rng, least: usize, depth: usize) -> Vec<Tree> {
    let keyed = [0.0, 0.5, 1.0][random.random_range(0..3)];
    let item = |random: &mut ChaCha8Rng| {
        let tree = match random.random_range(0..if depth == 0 { 2 } else { 6 }) {
            0 => Tree::value(atom(random)),
            1 => (0..random.random_range(0..3))
                .fold(Tree::value(atom(random)), |value, _| value.with_field(atom(random), atom(random))),
            2 => Tree::list(items(random, 0, depth - 1)),
            3 => Tree::group(items(random, 0, depth - 1)),
            _ => Tree::node(atom(random), items(random, 0, depth - 1)),
        };
        if random.random_bool(keyed) { tree.with_key(atom(random)) } else { tree }
    };
    (0..random.random_range(least..4)).map(|_| item(random)).collect()
}

#[test]
fn plans_round_trip() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..5000 {
        let plan = Tree::list(items(&mut random, 1, 3));
        assert_eq!(Tree::parse_plan(&plan.to_string()).as_ref(), Ok(&plan), "{plan}");
        assert_eq!(Tree::from_json(&plan.to_json()).as_ref(), Ok(&plan), "{}", plan.to_json());
    }
}

#[test]
fn a_damaged_plan_is_refused_or_round_trips() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for _ in 0..5000 {
        let plan = Tree::list(items(&mut random, 1, 2));
        for written in [plan.to_string(), plan.to_json()] {
            let mut characters: Vec<char> = written.chars().collect();
            let start = random.random_range(0..characters.len());
            let end = characters.len().min(start + random.random_range(0..3));
            characters.splice(start..end, PIECES[random.random_range(0..PIECES.len())].chars());
            let damaged = String::from_iter(characters);
            for read in [Tree::parse_plan(&damaged), Tree::from_json(&damaged)].into_iter().flatten() {
                let notation = read.to_string();
                assert_eq!(Tree::parse_plan(&notation).map(|again| again.to_string()), Ok(notation), "{damaged}");
                assert_eq!(Tree::from_json(&read.to_json()), Ok(read), "{damaged}");
            }
        }
    }
}
