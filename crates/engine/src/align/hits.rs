//! The places in a passage where each item might be said.

use std::ops::Range;

use sentplan_tree::Dialect;

use super::association::{Feature, label_feature, value_feature};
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
    let Reading { plan, passage, .. } = reading;
    let mut hits = match aligner.dialect {
        Dialect::OpenCcg => semantic::matches(reading),
        _ => text::matches(&aligner.modes, reading),
    };
    for hit in hits.iter_mut().filter(|hit| aligner.modes.is_declared_as(plan[hit.item].key.symbol, LabelMode::Worded))
    {
        hit.kind = HitKind::Worded;
    }
    let mut free = vec![true; passage.tokens.len()];
    hits.iter().filter(|hit| hit.score >= FULL_SCORE).for_each(|hit| free[hit.tokens.clone()].fill(false));
    let owners = owners(aligner, reading, &free);
    for (id, item) in plan.items.iter().enumerate().skip(1) {
        // A cue belongs to whatever has a rule of its own: a whole fact, or one child of another.
        if aligner.modes.is_whole(plan, item.fact) == (item.shape == Shape::Node) && item.key == item.label {
            hits.extend(cues(reading, id, &owners).filter(|hit| free[hit.tokens.start]));
        }
        let is_spelled = hits.iter().any(|hit| hit.item == id && hit.score >= FULL_SCORE);
        if !(is_spelled || aligner.modes.is_declared_as(item.key.symbol, LabelMode::Copied)) {
            hits.extend(wordings(aligner, reading, id, &owners, &free));
        }
    }
    if aligner.dialect == Dialect::Phrase {
        use_spans(reading, &mut hits);
    }
    hits.sort_by_key(|hit| (hit.tokens.start, hit.item));
    hits
}

/// For each token, the feature that it belongs to, and how strongly.
type Owners = [Option<(Feature, f32)>];

/// The tokens that spell an item's label or go with it.
fn cues<'a>(
    Reading { plan, passage, .. }: &'a Reading,
    id: ItemId,
    owners: &'a Owners,
) -> impl Iterator<Item = Hit> + 'a {
    let spelled = spell_out(&plan[id].key);
    passage.tokens.iter().enumerate().filter_map(move |(index, token)| {
        let owned = owners[index].filter(|&(owner, _)| owner == label_feature(&plan[id]));
        let spells = spelled.split(' ').any(|word| is_form_of(word, &token.text, word == spelled));
        let score = owned.map_or(0.0, |(_, strength)| 0.3 + strength) + f32::from(spells);
        (score > 0.0).then(|| Hit { item: id, tokens: index..index + 1, kind: HitKind::Cue, score })
    })
}

/// Where a value may be said by its own words or, if it has none, by its key's.
fn wordings(aligner: &Aligner, reading: &Reading, id: ItemId, owners: &Owners, free: &[bool]) -> Vec<Hit> {
    let Reading { plan, passage, .. } = reading;
    let (item, modes, key) = (&plan[id], &aligner.modes, plan[id].key.symbol);
    let (Some(feature), Some(value)) = (value_feature(item), &item.value) else { return Vec::new() };
    // Zero has words of its own under any key, such as "no" or "unchanged". They stand by the key's words.
    if value.is_zero() && !modes.is_whole(plan, item.fact) {
        let mut hits = Vec::from_iter(cues(reading, id, owners).filter(|hit| free[hit.tokens.start]));
        hits.iter_mut().for_each(|hit| (hit.kind, hit.score) = (HitKind::Worded, 2.5 + hit.score));
        if !hits.is_empty() {
            return hits;
        }
    }
    let by_key = modes.is_closed(key)
        && modes.may_be_worded(key)
        && !aligner.association.has_own_words(feature)
        && plan.values().filter(|&(other, _)| plan[other].key == item.key).count() == 1;
    let is_open = aligner.dialect != Dialect::OpenCcg && !modes.is_closed(key) && !modes.may_be_worded(key);
    let may_say = |&token: &usize| {
        let text = &passage.tokens[token].text;
        // Among many values only a name can say one, and a number is never worded as another.
        owners[token].is_some_and(|(owner, _)| owner == feature || (by_key && owner == label_feature(item)))
            && !(is_open && text.starts_with(char::is_lowercase))
            && !(value.number().is_some() && text.starts_with(char::is_numeric))
    };
    let kind = match is_open && modes.is_translated(item) {
        true => HitKind::Copied { copying: Copying::default(), exact: false },
        false => HitKind::Worded,
    };
    let hit = |run: &[usize]| {
        let score = 2.5 + owners[run[0]].map_or(0.0, |(_, strength)| strength);
        Hit { item: id, tokens: run[0]..run[0] + run.len(), kind: kind.clone(), score }
    };
    let tokens: Vec<usize> = (0..owners.len()).filter(may_say).collect();
    tokens.chunk_by(|a, b| is_open && a + 1 == *b).map(hit).collect()
}

/// Brackets in the text vouch for the hits inside them, and anchor the nodes that have no values.
fn use_spans(Reading { plan, passage, example, .. }: &Reading, hits: &mut Vec<Hit>) {
    for span in &example.spans {
        let start = passage.tokens.partition_point(|token| token.bytes.start < span.bytes.start);
        let tokens = start..passage.tokens.partition_point(|token| token.bytes.end <= span.bytes.end);
        for id in (1..plan.items.len()).filter(|&id| *plan[id].key == *span.label && !tokens.is_empty()) {
            let inside = |hit: &Hit| plan.subtree(id).contains(&hit.item) && tokens.contains(&hit.tokens.start);
            hits.iter_mut().filter(|hit| inside(hit) && hit.kind != HitKind::Cue).for_each(|hit| hit.score += 1.0);
            if plan[id].shape == Shape::Node && plan[id].children.is_empty() {
                hits.push(Hit { item: id, tokens: start..start + 1, kind: HitKind::Cue, score: 3.0 });
            }
        }
    }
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
