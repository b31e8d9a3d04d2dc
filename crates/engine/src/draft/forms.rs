//! The weights of the wordings of logical forms, whose learned conditions only test the context.

use indexmap::IndexMap;

use super::wording::Draft;
use crate::analysis::Analysis;
use crate::choices::{Derivations, Location};
use crate::conditions::Condition;

/// A wording with fewer examples than this shows nothing of the contexts that it keeps to.
const LEAST_EXAMPLES: usize = 5;
/// What is left of a wording's weight in a context that none of its rivals was seen in.
const OUT_OF_CONTEXT: f64 = 0.01;

/// Gives each wording its share of its rule's uses, so that the heaviest derivation is the likeliest. Where its condition
/// holds, the rivals that this rules out leave it their share.
pub(super) fn weigh(analysis: &Analysis, all: &Derivations, drafts: &mut Vec<Draft>) {
    let always = |location: Location| Condition::always(analysis.corpus.tables[location.table].rows.len());
    let mut uses = vec![0; all.rule_count()];
    drafts.iter().for_each(|draft| uses[draft.wording.location.rule.0] += draft.wording.pieces.len());
    for draft in drafts.iter_mut() {
        if draft.rows.len() < LEAST_EXAMPLES {
            draft.condition = always(draft.wording.location);
        }
        let share = draft.wording.pieces.len() as f64 / uses[draft.wording.location.rule.0] as f64;
        draft.weight = share * draft.able.len() as f64 / draft.applicable().len().max(1) as f64;
    }

    // A wording is as true in any context, so the commonest of its rivals serves where none of them applies.
    let mut rivals: IndexMap<Location, Vec<&Draft>> = IndexMap::new();
    drafts.iter().for_each(|draft| rivals.entry(draft.wording.location).or_default().push(draft));
    rivals.retain(|_, rivals| rivals.iter().all(|draft| !draft.condition.tests.is_empty()));
    let commonest = rivals.into_values().filter_map(|rivals| rivals.into_iter().max_by_key(|draft| draft.rows.len()));
    let anywhere = |draft: &Draft| Draft {
        wording: draft.wording.clone(),
        rows: draft.rows.clone(),
        able: draft.able.clone(),
        condition: always(draft.wording.location),
        risk: (0.0, None),
        bounds: Vec::new(),
        weight: OUT_OF_CONTEXT * draft.weight,
        says: Vec::new(),
    };
    let added: Vec<Draft> = commonest.map(anywhere).collect();
    drafts.extend(added);
}
