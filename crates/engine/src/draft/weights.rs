//! Scaling the weights, so that the heaviest text is the one that the examples make likeliest.

use super::wording::Draft;
use crate::choices::{Derivations, RuleIndex};

/// The heaviest text wins, so a wording with a free choice inside would lose to a rarer one without. This gives each
/// wording back what its choices usually cost, and then makes the heaviest wording of each rule weigh 1.
pub(super) fn even_out(all: &Derivations, drafts: &mut [Draft]) {
    let mut by_rule: Vec<Vec<usize>> = vec![Vec::new(); all.rule_count()];
    drafts.iter().enumerate().for_each(|(index, draft)| by_rule[draft.wording.location.rule.0].push(index));
    let mut usual = vec![None; all.rule_count()];
    for rule in 0..all.rule_count() {
        settle(all, RuleIndex(rule), &by_rule, drafts, &mut usual);
    }
}

/// Evens out one rule, and returns the weight that its best wording for a row usually has.
fn settle(
    all: &Derivations,
    rule: RuleIndex,
    by_rule: &[Vec<usize>],
    drafts: &mut [Draft],
    usual: &mut [Option<f64>],
) -> f64 {
    if let Some(known) = usual[rule.0] {
        return known;
    }
    usual[rule.0] = Some(1.0);
    let own = &by_rule[rule.0];
    for &index in own {
        let choices: Vec<_> = drafts[index]
            .wording
            .symbols
            .iter()
            .filter_map(|&it| all.site(it))
            .filter(|&it| all.is_choice(it))
            .collect();
        let cost: f64 = choices.into_iter().map(|choice| settle(all, choice, by_rule, drafts, usual)).product();
        drafts[index].weight /= cost;
    }
    // Where nothing tells whether to put in some words, leaving them out claims least.
    let is_empty =
        |index: &&usize| drafts[**index].wording.symbols.is_empty() && drafts[**index].condition.tests.is_empty();
    if let Some(empty) = own.iter().find(is_empty).map(|&index| drafts[index].weight) {
        for &index in own {
            if is_unpredicted_remark(all, &drafts[index]) {
                drafts[index].weight = drafts[index].weight.min(empty / 2.0);
            }
        }
    }
    let top = own.iter().map(|&index| drafts[index].weight).fold(f64::MIN_POSITIVE, f64::max);
    own.iter().for_each(|&index| drafts[index].weight /= top);
    if !all.is_choice(rule) {
        return 1.0;
    }
    let applicable: Vec<_> = own.iter().map(|&index| (drafts[index].applicable(), drafts[index].weight)).collect();
    let best = |row: usize| {
        applicable.iter().filter(|(rows, _)| rows.contains(row)).map(|(_, weight)| *weight).fold(0.01, f64::max)
    };
    let logs: Vec<f64> =
        own.iter().flat_map(|&index| drafts[index].rows.iter().take(50)).map(|row| best(row).ln()).collect();
    *usual[rule.0].insert((logs.iter().sum::<f64>() / logs.len().max(1) as f64).exp())
}

fn is_unpredicted_remark(all: &Derivations, draft: &Draft) -> bool {
    let has_words_only =
        !draft.wording.symbols.is_empty() && draft.wording.pieces.iter().all(|&it| all.copied(it).next().is_none());
    has_words_only && draft.condition.tests.is_empty() && 5 * draft.rows.len() < 4 * draft.able.len()
}
