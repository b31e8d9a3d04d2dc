//! The places in a passage where each item might be said.

use std::ops::Range;

use sentplan_tree::Dialect;

use super::association::{label_feature, value_feature};
use super::{Aligner, Reading, semantic, text};
use crate::LabelMode;
use crate::prepare::{ItemId, Shape, fold, spell_out};
use crate::rule::Copying;
use crate::symbol::Symbol;

/// What an exact copy of a value scores.
pub(super) const FULL_SCORE: f32 = 6.0;

#[derive(Clone, Debug)]
pub(super) struct Hit {
    pub item: ItemId,
    pub tokens: Range<usize>,
    pub kind: HitKind,
    pub score: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum HitKind {
    /// The value or a field of it, spelled the same or nearly so.
    Copied { copying: Copying, exact: bool },
    /// One of its classes.
    Described(Copying),
    /// Words that go with this very value.
    Worded,
    /// A node that stands for the value without saying which it is.
    Unnamed,
    /// A word that goes with the item's label. It says no value.
    Cue,
}

/// All hits, by position.
pub(super) fn find(aligner: &Aligner, reading: &Reading) -> Vec<Hit> {
    let Reading { plan, passage, example, .. } = reading;
    let mut hits = match aligner.dialect {
        Dialect::OpenCcg => semantic::matches(reading),
        _ => text::matches(&aligner.modes, reading),
    };
    for hit in &mut hits {
        let key = plan[hit.item].key.symbol;
        if aligner.modes.is_declared(key) && aligner.modes.of(key) == LabelMode::Worded {
            hit.kind = HitKind::Worded;
        }
    }
    let mut free = vec![true; passage.tokens.len()];
    hits.iter().filter(|hit| hit.score >= FULL_SCORE).for_each(|hit| free[hit.tokens.clone()].fill(false));

    let owners = owners(aligner, reading, &free);
    for id in 1..plan.items.len() {
        let item = &plan[id];
        let owned_by = |feature: Symbol| {
            let owners = &owners;
            (0..owners.len()).filter(move |&token| owners[token].is_some_and(|(owner, _)| owner == feature))
        };
        let in_whole = aligner.modes.is_whole(plan, item.fact);
        if in_whole == (item.shape == Shape::Node) && item.key == item.label {
            let spelled: Vec<String> = spell_out(&item.key).split(' ').map(str::to_owned).collect();
            for (index, token) in passage.tokens.iter().enumerate().filter(|&(index, _)| free[index]) {
                let owned = owners[index].filter(|&(owner, _)| owner == label_feature(item));
                let spells = spelled.iter().any(|word| is_form_of(word, &token.text, spelled.len() == 1));
                let score = owned.map_or(0.0, |(_, strength)| 0.3 + strength) + f32::from(spells);
                hits.extend((score > 0.0).then(|| Hit {
                    item: id,
                    tokens: index..index + 1,
                    kind: HitKind::Cue,
                    score,
                }));
            }
        }
        // A value that is nowhere spelled out may be said by its own words or, if it has none, by its key's.
        let Some(feature) = value_feature(item) else { continue };
        let is_spelled = hits.iter().any(|hit| hit.item == id && hit.score >= FULL_SCORE);
        let by_key = !aligner.association.has_own_words(feature) && aligner.modes.is_closed(item.key.symbol);
        let by_key = by_key && plan.values().filter(|&(other, _)| plan[other].key == item.key).count() == 1;
        if !is_spelled
            && !(aligner.modes.is_declared(item.key.symbol) && aligner.modes.of(item.key.symbol) == LabelMode::Copied)
        {
            let by_key = by_key && aligner.modes.may_be_worded(item.key.symbol);
            let tokens = owned_by(feature).chain(owned_by(label_feature(item)).filter(|_| by_key));
            // Among many values, only a name can say one. A common noun would merely describe it.
            let is_open = !aligner.modes.is_closed(item.key.symbol) && aligner.dialect != Dialect::OpenCcg;
            let is_open = is_open
                && aligner.modes.of(item.key.symbol) == LabelMode::Copied
                && !aligner.modes.may_be_worded(item.key.symbol);
            let kind = match is_open && aligner.modes.is_translated(item) {
                true => HitKind::Copied { copying: Copying::default(), exact: false },
                false => HitKind::Worded,
            };
            let is_number = item.value.as_ref().is_some_and(|value| value.number().is_some());
            let tokens =
                tokens.filter(|&token| !(is_number && passage.tokens[token].text.starts_with(char::is_numeric)));
            let tokens: Vec<usize> = tokens
                .filter(|&token| !(is_open && passage.tokens[token].text.starts_with(char::is_lowercase)))
                .collect();
            for run in tokens.chunk_by(|a, b| is_open && a + 1 == *b) {
                let score = 2.5 + owners[run[0]].map_or(0.0, |(_, strength)| strength);
                hits.push(Hit { item: id, tokens: run[0]..run[0] + run.len(), kind: kind.clone(), score });
            }
        }
    }

    // Brackets in the text vouch for the hits inside them, and stand in where there is none.
    for span in example.spans.iter().filter(|_| aligner.dialect == Dialect::Phrase) {
        let start = passage.tokens.partition_point(|token| token.bytes.start < span.bytes.start);
        let tokens = start..passage.tokens.partition_point(|token| token.bytes.end <= span.bytes.end);
        for id in (1..plan.items.len()).filter(|&id| *plan[id].key == *span.label && !tokens.is_empty()) {
            let inside = |hit: &Hit| plan.subtree(id).contains(&hit.item) && tokens.contains(&hit.tokens.start);
            hits.iter_mut().filter(|hit| inside(hit) && hit.kind != HitKind::Cue).for_each(|hit| hit.score += 1.0);
            if plan[id].shape == Shape::Node && plan[id].children.is_empty() {
                let tokens = tokens.start..tokens.start + 1;
                hits.push(Hit { item: id, tokens, kind: HitKind::Cue, score: 3.0 });
            }
        }
    }
    hits.sort_by_key(|hit| (hit.tokens.start, hit.item));
    hits
}

/// For each free token, the feature of this plan that it is most tied to, and how strongly.
fn owners(aligner: &Aligner, Reading { plan, passage, .. }: &Reading, free: &[bool]) -> Vec<Option<(Symbol, f32)>> {
    let features = plan.items[1..].iter().flat_map(|item| value_feature(item).into_iter().chain([label_feature(item)]));
    let features: Vec<Symbol> = features.collect();
    let owner = |(token, &free): (&super::passage::Token, &bool)| {
        let links = aligner.association.links(token.folded);
        let link = links.iter().find(|link| free && features.contains(&link.feature))?;
        // A word that belongs far more to something else is no evidence here.
        (link.strength > 0.6 * links[0].strength && link.replaces).then_some((link.feature, link.strength))
    };
    passage.tokens.iter().zip(free).map(owner).collect()
}

/// Whether a token is a word of a label, or shares a long stem with it. Short words count only as whole labels.
pub(super) fn is_form_of(word: &str, token: &str, is_whole_label: bool) -> bool {
    let stem = word.chars().zip(token.chars()).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
    let length = word.chars().count();
    (stem >= 4 && stem + 3 >= length) || (is_whole_label && stem == length && fold(word) == fold(token))
}
