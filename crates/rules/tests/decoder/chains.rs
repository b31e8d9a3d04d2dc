//! Rules that come back to themselves at one place, as a chain of phrases does.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sentplan_rules::Options;

use crate::{Rules, n_best};

const COLUMNS: usize = 8;

fn each_column(item: impl Fn(usize) -> String) -> String {
    (0..COLUMNS).map(item).collect::<Vec<_>>().join(", ")
}

fn with_columns(rules: &str) -> Rules {
    Rules::new(&format!("columns = {{ {} }}\n[rules]\n{rules}", each_column(|column| format!("c{column} = {{}}"))))
}

fn row() -> String {
    each_column(|column| format!("c{column}=v{column}"))
}

/// The greatest weight of the orders that go on from a column, by trying them all.
fn heaviest(weights: &[Vec<f64>], last: usize, said: u32) -> f64 {
    let open = (0..COLUMNS).filter(|&next| said & 1 << next == 0);
    let through = |next: usize| weights[last][next] * heaviest(weights, next, said | 1 << next);
    open.map(through).reduce(f64::max).unwrap_or(1.0)
}

#[test]
fn a_long_chain_takes_the_heaviest_order_of_its_phrases() {
    let (mut random, mut said) = (ChaCha8Rng::seed_from_u64(3), 0);
    for _ in 0..30 {
        let mut weight = |_| if random.random_bool(0.4) { f64::from(random.random_range(1..100)) / 100.0 } else { 0.0 };
        let weights: Vec<Vec<f64>> = (0..COLUMNS).map(|_| (0..COLUMNS).map(&mut weight).collect()).collect();
        let rule = |(last, row): (usize, &Vec<f64>)| {
            let steps = row.iter().enumerate().filter(|(_, weight)| **weight > 0.0);
            let steps =
                steps.map(|(next, weight)| format!("{{ say = ' {{c{next}}}{{After{next}}}', weight = {weight} }}, "));
            format!("After{last} = [{}'']\n", steps.collect::<String>())
        };
        let rules: String = weights.iter().enumerate().map(rule).collect();
        let rules = with_columns(&format!("Text = ['{{Clause}}.']\nClause = ['{{c0}}{{After0}}']\n{rules}"));
        let (expected, output) = (heaviest(&weights, 0, 1), rules.best(&row(), &Options { guess: true, ..n_best(1) }));
        let mut values =
            Vec::from_iter(output.text.as_deref().unwrap().split([' ', '.']).filter(|it| it.starts_with('v')));
        let count = values.len();
        values.sort_unstable();
        values.dedup();
        if expected > 0.0 {
            assert_eq!((count, values.len()), (COLUMNS, COLUMNS));
            assert!((output.score - expected.ln()).abs() < 1e-6, "{output:?} should weigh {expected}");
            said += 1;
        }
    }
    assert!(said > 10, "{said}");
}

#[test]
fn a_chain_that_said_nothing_may_be_started_again() {
    let rules = with_columns(&format!(
        "Text = ['({{Phrases}}) ({{Phrases}}) {}.']\nPhrases = ['{{More}}']\nMore = ['', {}]",
        each_column(|column| format!("{{c{column}}}")),
        each_column(|column| format!("'{{c{column}}} {{Phrases}}'")),
    ));
    rules.check(&row(), &format!("() () {}.", each_column(|column| format!("v{column}"))));
}

#[test]
fn a_rule_comes_back_to_itself_only_after_saying_something() {
    let rules = Rules::new("columns = { size = {} }\nrules.Text = ['very {Text}', '{size}{Text}', '']");
    assert_eq!(rules.texts("size=big", &n_best(5)), ["big"]);
}
