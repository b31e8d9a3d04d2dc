//! Aligns a plan with words in order: plain text, or a dependency tree read out.

mod cut;
mod matching;
mod phrasing;
mod strays;

use std::collections::BTreeMap;

pub(super) use self::cut::cut;
pub(super) use self::matching::matches;
pub(super) use self::phrasing::Phrasing;
use super::passage::Casing;
use super::{HitKind, Reading};
use crate::realize::{Agreements, Conventions};
use crate::symbol::Name;

pub(super) fn conventions(readings: &[Reading], casing: &Casing) -> Conventions {
    let tokens = || readings.iter().flat_map(|reading| &reading.passage.tokens);
    let commonest = |marks: &mut dyn Iterator<Item = &str>| {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        marks.for_each(|mark| *counts.entry(mark).or_default() += 1);
        counts.into_iter().max_by_key(|&(_, count)| count).map(|(mark, _)| Name::new(mark))
    };
    let pauses = readings.iter().flat_map(|reading| reading.passage.tokens.windows(2));
    let pauses =
        pauses.filter(|pair| !pair[0].wordlike && !pair[0].stop && pair[0].glued && pair[1].glued != casing.spaced);

    let lower: Vec<Vec<String>> = readings
        .iter()
        .map(|reading| reading.passage.tokens.iter().map(|token| token.text.to_lowercase()).collect())
        .collect();
    let mut pairs = Vec::new();
    for (Reading { plan, hits, .. }, words) in readings.iter().zip(&lower) {
        for next in 1..words.len() {
            let value = hits.iter().find(|hit| hit.tokens.start == next && matches!(hit.kind, HitKind::Copied { .. }));
            pairs.push((&*words[next - 1], &*words[next], value.map(|hit| &*plan[hit.item].key)));
        }
    }
    let usual = Conventions::default();
    Conventions {
        full_stop: commonest(&mut tokens().filter(|token| token.stop).map(|token| &*token.text))
            .unwrap_or(usual.full_stop),
        comma: commonest(&mut pauses.map(|pair| &*pair[0].text)).unwrap_or(usual.comma),
        stop_attachment: commonest(
            &mut tokens().filter(|token| token.stop).filter_map(|token| token.attachment.as_deref()),
        ),
        closed: 10 * readings.iter().filter(|it| it.passage.tokens.last().is_some_and(|last| last.stop)).count()
            >= readings.len(),
        capitalised: casing.capitalised,
        spaced: casing.spaced,
        agreements: Agreements::learn(&pairs),
        ..usual
    }
}
