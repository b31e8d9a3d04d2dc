//! Which words go with which labels and values, from how often they share an example.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Reading;
use crate::prepare::{Item, Shape, Value, fold, is_wordlike, split_words};
use crate::symbol::{Symbol, Tally};

/// The least [`Link::certainty`] that is kept.
const LEAST_CERTAINTY: f32 = 0.4;
/// The least G statistic that counts as evidence. Chance reaches it about once in 10,000 pairs.
const LEAST_EVIDENCE: f32 = 15.0;

/// Something that a plan can have: a label or key, or a key with a value.
pub(super) type Feature = Symbol;

pub(super) fn label_feature(item: &Item) -> Feature {
    item.key.symbol
}

pub(super) fn value_feature(item: &Item) -> Option<Feature> {
    (item.shape == Shape::Value).then(|| item.key.symbol.then(item.identity))
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub feature: Feature,
    pub is_value: bool,
    /// The correlation of the word with the feature.
    pub strength: f32,
    /// How much of the doubt about the feature the word removes.
    pub certainty: f32,
    /// Whether the word mostly comes where the value is not spelled out, as a synonym does.
    pub replaces: bool,
}

#[derive(Debug, Default)]
pub(super) struct Association {
    /// For each word, the features that it points to, strongest first.
    links: FxHashMap<Symbol, SmallVec<[Link; 2]>>,
    /// For each value, the strength of the best word that is its own.
    own_words: FxHashMap<Feature, f32>,
    /// With how many different facts each word was seen.
    breadth: Tally,
    examples: usize,
}

impl Association {
    pub fn learn(readings: &[Reading]) -> Self {
        let (mut words, mut features, mut pairs) = (Tally::default(), Tally::default(), Tally::default());
        let mut beside_spelling = Tally::default();
        let mut kinds: FxHashMap<Feature, Shape> = FxHashMap::default();
        for Reading { plan, passage, .. } in readings {
            let mut present: Vec<Feature> = Vec::new();
            for item in &plan.items[1..] {
                kinds
                    .insert(label_feature(item), if item.shape == Shape::Node { Shape::Node } else { Shape::Argument });
                kinds.extend(value_feature(item).map(|feature| (feature, Shape::Value)));
                present.extend(value_feature(item).into_iter().chain([label_feature(item)]));
            }
            let mut said: Vec<Symbol> = passage.tokens.iter().filter(|it| it.wordlike).map(|it| it.folded).collect();
            for list in [&mut present, &mut said] {
                list.sort_unstable();
                list.dedup();
            }
            present.iter().for_each(|&feature| features.add(feature));
            let is_spelled = |value: &Value| {
                split_words(value.display())
                    .iter()
                    .all(|word| !is_wordlike(word.text) || said.binary_search(&fold(word.text)).is_ok())
            };
            let spelled: Vec<Feature> = plan
                .values()
                .filter(|(_, value)| is_spelled(value))
                .filter_map(|(id, _)| value_feature(&plan[id]))
                .collect();
            for &word in &said {
                spelled.iter().for_each(|&feature| beside_spelling.add((word, feature)));
                words.add(word);
                present.iter().for_each(|&feature| pairs.add((word, feature)));
            }
        }
        let total = readings.len() as f32;
        let mut association = Self { examples: readings.len(), ..Self::default() };
        for (&(word, feature), both) in pairs.iter().filter(|&(_, both)| both >= 2.0) {
            let (with_word, with_feature) = (words.get(word), features.get(feature));
            let (precision, base) = (both / with_word, with_feature / total);
            let certainty = (precision - base) / (1.0 - base);
            if certainty > LEAST_CERTAINTY && evidence(both, with_word, with_feature, total) >= LEAST_EVIDENCE {
                let spread = (with_word * with_feature * (total - with_word) * (total - with_feature)).sqrt();
                // Where a node, its key and its value always come together, the word is the node's.
                let bias = match kinds[&feature] {
                    Shape::Node => 1.05,
                    Shape::Value => 0.98,
                    _ => 1.0,
                };
                let strength = bias * (both * total - with_word * with_feature) / spread;
                let link = Link {
                    feature,
                    is_value: kinds[&feature] == Shape::Value,
                    strength,
                    certainty,
                    replaces: beside_spelling.get((word, feature)) < 0.5 * both,
                };
                association.links.entry(word).or_default().push(link);
            }
        }
        for links in association.links.values_mut() {
            links.sort_by(|a, b| b.strength.total_cmp(&a.strength).then(a.feature.cmp(&b.feature)));
            links.truncate(8);
            let best = association.own_words.entry(links[0].feature).or_default();
            *best = best.max(links[0].strength);
        }
        association.breadth = breadth(readings);
        association
    }

    pub fn links(&self, word: Symbol) -> &[Link] {
        self.links.get(&word).map_or(&[], |links| links)
    }

    /// Whether some common word says this very value, as opposed to its key.
    pub fn has_own_words(&self, value: Feature) -> bool {
        self.own_words.get(&value).is_some_and(|&strength| strength > 0.4)
    }

    /// Whether there are enough examples to call a word rare.
    pub fn knows_enough(&self) -> bool {
        self.examples >= 50
    }

    /// Whether a word was seen with several unrelated sets of values, so that it cannot be a name of any.
    pub fn is_general(&self, word: Symbol) -> bool {
        self.breadth.get(word) >= 3.0
    }
}

/// For each word, the size of a greedily chosen set of its examples that share no value, up to 3.
fn breadth(readings: &[Reading]) -> Tally {
    let mut witnesses: FxHashMap<Symbol, SmallVec<[usize; 3]>> = FxHashMap::default();
    let first_value = |reading: usize| readings[reading].plan.values().next().map(|(_, value)| value.spelling.symbol);
    for (index, reading) in readings.iter().enumerate() {
        for token in &reading.passage.tokens {
            let known = witnesses.entry(token.folded).or_default();
            if known.len() < 3 && known.iter().all(|&other| other != index && first_value(other) != first_value(index))
            {
                known.push(index);
            }
        }
    }
    witnesses.iter().flat_map(|(&word, examples)| examples.iter().map(move |_| word)).collect()
}

/// The G statistic of a two-by-two table.
fn evidence(both: f32, first: f32, second: f32, total: f32) -> f32 {
    let cell =
        |seen: f32, row: f32, column: f32| if seen > 0.0 { seen * (seen * total / (row * column)).ln() } else { 0.0 };
    let (not_first, not_second) = (total - first, total - second);
    2.0 * (cell(both, first, second)
        + cell(first - both, first, not_second)
        + cell(second - both, not_first, second)
        + cell(not_first - second + both, not_first, not_second))
}
