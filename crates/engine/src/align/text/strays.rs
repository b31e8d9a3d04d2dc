//! Finds the words that say something which their rule's plan side lacks.

use super::phrasing::Phrase;
use crate::align::association::{label_feature, value_feature};
use crate::align::hits::{FULL_SCORE, is_form_of};
use crate::align::{Aligner, Hit, HitKind, Reading};
use crate::prepare::{Shape, spell_out};
use crate::rule::{Rule, Text};
use crate::symbol::{Symbol, Tally};

/// A word may stand with any label that it is tied to this much, compared with the label that it is most tied to.
const LEAST_SHARE: f32 = 0.6;
/// A word says a label or a value if it leaves this little doubt that the plan has it.
const LEAST_CERTAINTY: f32 = 0.8;

/// How often each word stood in the phrases of each label.
#[derive(Debug, Default)]
pub(super) struct Usage(Tally<(Symbol, Symbol)>);

impl Usage {
    pub fn note(&mut self, Reading { plan, passage, .. }: &Reading, phrase: &Phrase) {
        let label = plan[phrase.item].label.symbol;
        self.0.add((label, Symbol::NONE));
        for token in &passage.tokens[phrase.tokens.clone()] {
            self.0.add((Symbol::NONE, token.folded));
            self.0.add((label, token.folded));
        }
    }

    /// Whether the word is too common with the label, or the label with the word, to be there by mistake.
    fn is_usual(&self, label: Symbol, word: Symbol) -> bool {
        let both = self.0.get((label, word));
        both >= 2.0
            && (both >= 0.1 * self.0.get((Symbol::NONE, word)) || both >= 0.2 * self.0.get((label, Symbol::NONE)))
    }
}

/// Whether a token is out of place as a literal word of this phrase, or of the connector before it.
pub(super) fn is_stray(aligner: &Aligner, reading: &Reading, phrase: &Phrase, index: usize) -> bool {
    let Reading { plan, passage, hits, .. } = reading;
    let token = &passage.tokens[index];
    let is_own = |item| plan.subtree(phrase.item).contains(&item);
    let worded = || phrase.hits.iter().filter(|hit| hit.kind == HitKind::Worded);
    if !token.wordlike || worded().any(|hit| hit.tokens.contains(&index)) {
        return false;
    }
    if hits.iter().any(|hit| hit.tokens.contains(&index) && hit.score >= FULL_SCORE) {
        return true;
    }
    let labels = || plan.path(phrase.item).chain(plan.subtree(phrase.item)).map(|item| &plan[item]);
    if labels().any(|item| spell_out(&item.key).split(' ').any(|word| is_form_of(word, &token.text, true))) {
        return false;
    }
    let label = plan[phrase.item].label.symbol;
    let is_usual = aligner.phrasing.usage.is_usual(label, token.folded);
    let says_other_fact = |hit: &Hit| {
        let item = &plan[hit.item];
        hit.tokens.start == index && hit.score >= 1.0 && item.shape == Shape::Node && item.label.symbol != label
    };
    if !is_usual && hits.iter().any(says_other_fact) {
        return true;
    }
    let links = aligner.association.links(token.folded);
    let is_ours = |feature| {
        labels().any(|item| label_feature(item) == feature)
            || worded().any(|hit| value_feature(&plan[hit.item]) == Some(feature))
    };
    // Little is known yet about the words of a new label.
    let is_new = aligner.phrasing.usage.0.get((label, Symbol::NONE)) < 3.0;
    if let Some(owner) = links.first().filter(|owner| !is_usual && (owner.is_value || !is_new)) {
        if links.iter().any(|link| link.strength > LEAST_SHARE * owner.strength && is_ours(link.feature)) {
            return false;
        }
        // A relation has no words that its facts could not also have.
        let is_relation =
            (0..plan.items.len()).any(|item| label_feature(&plan[item]) == owner.feature && plan.is_relation(item));
        if owner.certainty > LEAST_CERTAINTY && (owner.is_value || owner.strength > 0.3) && !is_relation {
            return true;
        }
    }
    // A name or a number that few examples have is most likely a value in other words.
    let is_near =
        |hit: &&Hit| hit.tokens.contains(&index) && plan[hit.item].shape == Shape::Value && hit.kind != HitKind::Cue;
    let is_namelike = token.text.starts_with(char::is_numeric)
        || (token.text.starts_with(char::is_uppercase) && token.text.len() > 1);
    let may_be_name =
        !aligner.casing.capitalises_nouns || token.text.starts_with(char::is_numeric) || is_any_value_unfound(reading);
    let is_rare = may_be_name && !aligner.association.is_general(token.folded);
    (is_namelike && is_rare && aligner.association.knows_enough() && worded().next().is_none())
        || hits.iter().filter(is_near).any(|hit| is_namelike && (!is_own(hit.item) || hit.kind != HitKind::Worded))
}

/// The words of facts with one value that stand apart from that value, as in "X, which is a hotel, is the best". The text
/// is right, but the rule that holds them would say the fact in any plan.
pub(super) fn displaced(Reading { plan, hits, .. }: &Reading, phrases: &[Phrase]) -> Vec<usize> {
    let is_cue = |hit: &&Hit| hit.score >= 1.0 && plan[hit.item].shape == Shape::Node;
    let own_cues = || phrases.iter().flat_map(|phrase| phrase.hits.iter().copied()).filter(is_cue);
    let is_displaced = |cue: &&Hit| {
        let is_claimed = own_cues().any(|own| own.item == cue.item || own.tokens == cue.tokens);
        plan.subtree(cue.item).len() == 2 && !plan.is_relation(cue.item) && !is_claimed
    };
    hits.iter().filter(is_cue).filter(is_displaced).map(|cue| cue.tokens.start).collect()
}

fn is_any_value_unfound(Reading { plan, hits, .. }: &Reading) -> bool {
    plan.values().any(|(id, _)| !hits.iter().any(|hit| hit.item == id && hit.kind != HitKind::Cue))
}

/// Whether a rule closes the brackets and quotes that it opens, as no other rule can be relied on to.
pub(super) fn is_balanced(rule: &Rule) -> bool {
    let count = |marks: &[char]| {
        rule.form
            .iter()
            .filter(|token| matches!(token.text(), Some(Text::Literal(word)) if word.contains(marks)))
            .count()
    };
    count(&['(', '[', '（', '「']) == count(&[')', ']', '）', '」']) && count(&['"', '“', '”', '„', '«', '»']) % 2 == 0
}
