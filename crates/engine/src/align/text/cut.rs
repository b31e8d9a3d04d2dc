//! Cuts an anchored text and its plan into minimal rules.
//!
//! The children of a node are said by a spine of rules. Each takes one child and leaves the rest to a site, whose
//! category says what state the sentence is in. Full stops, connectors and elisions are rules of their own.

use std::ops::Range;

use super::phrasing::Phrase;
use super::strays::{displaced, is_balanced, is_stray};
use crate::LabelMode;
use crate::align::anchor::Anchoring;
use crate::align::candidate::Draft;
use crate::align::hits::FULL_SCORE;
use crate::align::{Aligner, Hit, HitKind, Piece, Reading};
use crate::prepare::{ItemId, Plan, Shape};
use crate::rule::{Category, Copying, Location, Manner, Say, Site, Step, Text, Token};
use crate::symbol::{Name, Symbol};

/// The pieces in preorder, and the tokens that made some of them unsound.
pub(in crate::align) fn cut(aligner: &Aligner, reading: &Reading, anchoring: &Anchoring) -> (Vec<Piece>, Vec<usize>) {
    let mut phrases = aligner.phrasing.phrases(&aligner.modes, reading, anchoring);
    // Any sentence can end with the usual full stop. Another mark is part of the wording.
    for phrase in &mut phrases {
        let next = reading.passage.tokens.get(phrase.tokens.end);
        phrase.tokens.end +=
            usize::from(next.is_some_and(|next| next.stop && next.text != *aligner.conventions.full_stop));
    }
    let (displaced, pieces, strays) = (displaced(reading, &phrases), Vec::new(), Vec::new());
    let mut cutter = Cutter { aligner, reading, plan: &reading.plan, phrases: &phrases, displaced, pieces, strays };
    cutter.spine(0, 0..phrases.len(), Location::ROOT);
    (cutter.pieces, cutter.strays)
}

struct Cutter<'a> {
    aligner: &'a Aligner,
    reading: &'a Reading<'a>,
    plan: &'a Plan,
    phrases: &'a [Phrase<'a>],
    displaced: Vec<usize>,
    pieces: Vec<Piece>,
    strays: Vec<usize>,
}

/// A container inside a phrase, whose hits are left to a site.
struct Remainder<'a> {
    container: ItemId,
    hits: &'a [&'a Hit],
    start: usize,
    location: Location,
}

impl<'a> Cutter<'a> {
    /// Says the children of `scope`, which these phrases are about.
    fn spine(&mut self, scope: ItemId, range: Range<usize>, mut location: Location) {
        let (plan, phrases) = (self.plan, self.phrases);
        location = self.elide(scope, range.clone(), location);
        let mut index = range.start;
        while index < range.end {
            let phrase = &phrases[index];
            let child = plan.branch(scope, phrase.item);
            let end =
                (index..range.end).find(|&next| plan.branch(scope, phrases[next].item) != child).unwrap_or(range.end);
            if index > range.start && phrase.starts_sentence {
                location = self.join(scope, index, location, true);
            }
            let is_leaf = child == phrase.item;
            let connects = phrase.joined_at == scope && !phrase.connector.is_empty();
            let is_clause = phrase.opens && plan[child].shape == Shape::Node;
            if is_leaf && !(is_clause && (plan[child].ordered || (connects && phrase.starts_sentence))) {
                if phrase.opens && !phrase.starts_sentence && index > range.start {
                    location = self.join(scope, index, location, false);
                }
                location = self.leaf(scope, index, location);
            } else {
                location = self.branch(scope, index..end, end < range.end, location);
            }
            index = end;
        }
        let mut draft = Draft { unsound: location.category != Category::Complete, ..Draft::default() };
        draft.step(Step::Leave, scope);
        self.pieces.push(draft.into_piece(scope, location));
    }

    /// Takes the values of a fact that go without saying, as an equal one was said before.
    fn elide(&mut self, fact: ItemId, range: Range<usize>, mut location: Location) -> Location {
        let (plan, phrases) = (self.plan, self.phrases);
        for &child in plan[fact].children.iter().filter(|&&child| plan[child].shape != Shape::Node) {
            let is_equal =
                |item: ItemId| plan[item].identity == plan[child].identity && plan[item].label == plan[child].label;
            let is_tied =
                plan.ties(child).any(|other| phrases[range.clone()].iter().any(|phrase| phrase.item == other));
            let mut earlier =
                phrases[..range.start].iter().flat_map(|phrase| &phrase.hits).flat_map(|hit| plan.path(hit.item));
            if phrases[range.clone()].iter().all(|phrase| phrase.item != child) && (earlier.any(is_equal) || is_tied) {
                let category = if location.category == Category::Start { Category::Resume } else { location.category };
                let mut draft = Draft::default();
                draft.step(Step::Say(Say::new(&plan[child].label, Manner::Unnamed)), child);
                location = self.push(draft, fact, location, Location::of(category));
            }
        }
        location
    }

    /// Ends a rule with a site for the rest of its scope, and returns that site's location.
    fn push(&mut self, mut draft: Draft, scope: ItemId, location: Location, next: Location) -> Location {
        let site = draft.step(Step::site(next), scope);
        draft.rule.form.push(Token::Site(site));
        self.pieces.push(draft.into_piece(scope, location));
        next
    }

    /// The end of a sentence, or a connector, before a phrase.
    fn join(&mut self, scope: ItemId, index: usize, location: Location, ends_sentence: bool) -> Location {
        let (phrase, mut draft) = (&self.phrases[index], Draft::default());
        if ends_sentence {
            let text = Text::Literal(self.aligner.conventions.full_stop.clone());
            draft.rule.form.extend([Token::Word { text, glued: true, attachment: None }, Token::Break]);
            draft.unsound = location.category != Category::Complete;
        } else {
            self.words(&mut draft, phrase, phrase.connector.clone());
            draft.unsound |=
                phrase.is_spliced || (phrase.connector.is_empty() && location.category == Category::Complete);
        }
        let next = Location { category: Category::Resume, arc: draft.rule.wording(), parent: location.arc };
        self.push(draft, scope, location, next)
    }

    /// Hands a child on to a site, after its connector.
    fn branch(&mut self, scope: ItemId, range: Range<usize>, has_more: bool, location: Location) -> Location {
        let (plan, phrase, last) = (self.plan, &self.phrases[range.start], &self.phrases[range.end - 1]);
        let (child, mut draft) = (plan.branch(scope, phrase.item), Draft::default());
        if phrase.joined_at == scope {
            self.words(&mut draft, phrase, phrase.connector.clone());
            draft.unsound |= phrase.is_spliced;
        }
        let (label, connector) = (plan[child].label.symbol, draft.rule.wording());
        let is_midway = !matches!(location.category, Category::Start | Category::Resume);
        draft.unsound |= is_midway && phrase.opens && draft.rule.form.is_empty();
        let category = if phrase.opens {
            Category::Start
        } else {
            Category::Open(plan[scope].label.symbol.then(location.category.symbol()))
        };
        let inner =
            Location { category, arc: plan[scope].label.symbol.then(Symbol(is_midway.into())), parent: connector };

        // After "since this", the sentence must go on.
        let goes_on = has_more && !self.phrases[range.end].starts_sentence;
        let enclosed = !is_midway && !draft.rule.form.is_empty() && goes_on;
        let category = match enclosed {
            true => Category::Open(connector),
            false if last.is_complete => Category::Complete,
            false => Category::Open(last.history.then(label)),
        };
        draft.unsound |= !last.is_complete && has_more;
        draft.step(Step::enter(&plan[child].label), child);
        let site = draft.step(Step::Site(Site { location: inner, enclosed }), child);
        draft.rule.form.push(Token::Site(site));
        let next = self.push(draft, scope, location, Location { category, arc: label, parent: connector });
        if child == phrase.item {
            let mut draft = Draft { unsound: !phrase.is_complete, ..Draft::default() };
            let remainders = self.fact(&mut draft, range.start);
            self.pieces.push(draft.into_piece(child, inner));
            remainders.into_iter().for_each(|remainder| self.inside(phrase, remainder));
        } else {
            self.spine(child, range, inner);
        }
        next
    }

    /// Says a whole fact, or one child of a fact.
    fn leaf(&mut self, scope: ItemId, index: usize, location: Location) -> Location {
        let (phrase, mut draft) = (&self.phrases[index], Draft::default());
        let item = &self.plan[phrase.item];
        let remainders = if item.shape == Shape::Node {
            draft.step(Step::enter(&item.label), phrase.item);
            self.fact(&mut draft, index)
        } else {
            self.children(&mut draft, phrase, scope)
        };
        let category = if phrase.is_complete { Category::Complete } else { Category::Open(phrase.history) };
        let arc = if phrase.is_complete { item.label.symbol } else { Symbol::NONE };
        let next = Location { category, arc, parent: if phrase.is_complete { phrase.history } else { Symbol::NONE } };
        self.push(draft, scope, location, next);
        remainders.into_iter().for_each(|remainder| self.inside(phrase, remainder));
        next
    }

    /// Adds all the values of a fact and leaves it.
    fn fact(&mut self, draft: &mut Draft, index: usize) -> Vec<Remainder<'a>> {
        let (plan, phrase) = (self.plan, &self.phrases[index]);
        for &child in &plan[phrase.item].children {
            if phrase.hits.iter().all(|hit| !plan.subtree(child).contains(&hit.item)) {
                let is_worded = self.aligner.modes.of(plan[child].key.symbol) == LabelMode::Worded;
                let value = plan[child].value.as_ref().filter(|value| is_worded || value.is_zero());
                let manner = value.map_or(Manner::Unnamed, |value| Manner::Worded(value.name.clone()));
                draft.step(Step::Say(Say::new(&plan[child].label, manner)), child);
            }
        }
        let remainders = self.children(draft, phrase, phrase.item);
        draft.step(Step::Leave, phrase.item);
        remainders
    }

    /// Adds all the words of a phrase, with a step for each child of `node` that it has a hit in.
    fn children(&mut self, draft: &mut Draft, phrase: &'a Phrase<'a>, node: ItemId) -> Vec<Remainder<'a>> {
        let (mut position, mut remainders) = (phrase.tokens.start, Vec::new());
        let branch = |hit: &Hit| (hit.item != node).then(|| self.plan.branch(node, hit.item));
        let groups: Vec<_> =
            phrase.hits.chunk_by(|a, b| branch(a) == branch(b)).map(|hits| (branch(hits[0]), hits)).collect();
        for (child, hits) in groups {
            if let Some(child) = child {
                position = self.child(draft, phrase, (child, hits), position, &mut remainders);
            }
        }
        self.words(draft, phrase, position..phrase.tokens.end);
        draft.unsound |= !is_balanced(&draft.rule);
        remainders
    }

    /// Adds the words from `position` through a child's last hit. Returns where they end.
    fn child(
        &mut self,
        draft: &mut Draft,
        phrase: &'a Phrase<'a>,
        (child, hits): (ItemId, &'a [&'a Hit]),
        position: usize,
        remainders: &mut Vec<Remainder<'a>>,
    ) -> usize {
        let (plan, item) = (self.plan, &self.plan[child]);
        let is_value = |hit: &&Hit| hit.kind != HitKind::Cue;
        let (Some(first), Some(last)) = (hits.iter().position(is_value), hits.iter().rposition(is_value)) else {
            return position;
        };
        let (hit, end) = (hits[first], hits[last].tokens.end);
        if hit.item == child {
            self.words(draft, phrase, position..hit.tokens.start);
            self.value(draft, phrase, hit);
            return hit.tokens.end;
        }
        // A list's rule does not depend on its members, but an argument's does on its first part.
        let (mut hits, mut start) = (&hits[first..=last], hit.tokens.start);
        let mut location = Location::of(Category::Inside);
        if item.shape == Shape::List {
            self.words(draft, phrase, position..start);
            draft.step(Step::enter(&item.label), child);
        } else {
            draft.step(Step::enter(&item.label), child);
            let part = plan.branch(child, hit.item);
            let (own, rest) =
                hits.split_at(hits.iter().take_while(|hit| plan.subtree(part).contains(&hit.item)).count());
            start = self.child(draft, phrase, (part, own), position, remainders);
            (hits, location.arc) = (rest, plan[part].label.symbol);
        }
        let site = draft.step(Step::site(location), child);
        draft.rule.form.push(Token::Site(site));
        remainders.push(Remainder { container: child, hits, start, location });
        end
    }

    /// The spine over the members of a list, or the parts of an argument.
    fn inside(
        &mut self,
        phrase: &'a Phrase<'a>,
        Remainder { container, hits, mut start, mut location }: Remainder<'a>,
    ) {
        let plan = self.plan;
        let branch = |hit: &Hit| plan.branch(container, hit.item);
        let groups = || {
            hits.chunk_by(|a, b| branch(a) == branch(b)).filter(|hits| hits.iter().any(|hit| hit.kind != HitKind::Cue))
        };
        let in_order = groups().map(|hits| branch(hits[0])).eq(plan[container].children.iter().copied());
        for hits in groups() {
            let mut draft = Draft { unsound: plan[container].shape == Shape::List && !in_order, ..Draft::default() };
            let mut remainders = Vec::new();
            start = self.child(&mut draft, phrase, (branch(hits[0]), hits), start, &mut remainders);
            let next = Location { arc: plan[branch(hits[0])].label.symbol, ..Location::of(Category::Inside) };
            location = self.push(draft, container, location, next);
            remainders.into_iter().for_each(|remainder| self.inside(phrase, remainder));
        }
        let mut draft = Draft::default();
        draft.step(Step::Leave, container);
        self.pieces.push(draft.into_piece(container, location));
    }

    fn value(&mut self, draft: &mut Draft, phrase: &Phrase, hit: &Hit) {
        let item = &self.plan[hit.item];
        let manner = match (&hit.kind, &item.value) {
            (HitKind::Copied { .. }, _) => Manner::Copied,
            (HitKind::Described(_), _) => Manner::Described(None),
            (_, value) => value.as_ref().map_or(Manner::Unnamed, |value| Manner::Worded(value.name.clone())),
        };
        let is_first = draft.rule.says().next().is_none() && hit.tokens.start <= phrase.tokens.start + 1;
        let stands_alone =
            self.reading.passage.tokens.get(hit.tokens.end).is_some_and(|next| next.text != "'" && next.text != "’");
        let leads = is_first && stands_alone && phrase.opens && self.plan[phrase.item].shape == Shape::Node;
        let step = draft.step(Step::Say(Say { leads, ..Say::new(&item.label, manner) }), hit.item);
        if !self.slot(draft, step, hit) {
            self.words(draft, phrase, hit.tokens.clone());
        }
    }

    /// Adds the slot for a hit, if it is a copy.
    fn slot(&self, draft: &mut Draft, step: u16, hit: &Hit) -> bool {
        let (HitKind::Copied { copying, .. } | HitKind::Described(copying)) = &hit.kind else { return false };
        let passage = &self.reading.passage;
        let tokens = &passage.tokens[hit.tokens.clone()];
        let attachment = tokens.iter().min_by_key(|token| token.depth).and_then(|head| head.attachment.clone());
        draft.rule.form.push(Token::Word {
            text: Text::Slot(step, copying.clone()),
            glued: tokens[0].glued,
            attachment,
        });
        // At the start of a sentence, the case of a spelling tells nothing.
        let is_exact = matches!(hit.kind, HitKind::Copied { exact: true, .. });
        let spelling = (!(is_exact && tokens[0].initial)).then(|| Name::new(passage.written(hit.tokens.clone())));
        draft.spellings.extend((*copying == Copying::default()).then_some((hit.item, spelling)));
        true
    }

    /// Adds literal words. A second copy of a value that the rule has copied is a slot too.
    fn words(&mut self, draft: &mut Draft, phrase: &Phrase, range: Range<usize>) {
        let mut index = range.start;
        draft.unsound |= self.displaced.iter().any(|token| range.contains(token));
        while index < range.end {
            let is_copy =
                |hit: &&Hit| hit.tokens.start == index && hit.tokens.end <= range.end && hit.score >= FULL_SCORE;
            let step_of = |hit: &'a Hit| {
                let is_said = |(step, &item): (&Step, &ItemId)| {
                    matches!(step, Step::Say(say) if say.manner == Manner::Copied) && item == hit.item
                };
                Some((draft.rule.plan.iter().zip(&draft.items).position(is_said)?, hit))
            };
            let again = self.reading.hits.iter().filter(is_copy).find_map(step_of);
            if let Some((step, hit)) = again.filter(|_| self.plan[phrase.item].shape == Shape::Node)
                && self.slot(draft, step as u16, hit)
            {
                index = hit.tokens.end;
                continue;
            }
            if is_stray(self.aligner, self.reading, phrase, index) {
                draft.unsound = true;
                self.strays.push(index);
            }
            let token = &self.reading.passage.tokens[index];
            let text = Text::Literal(Name::new(&token.text));
            draft.rule.form.push(Token::Word { text, glued: token.glued, attachment: token.attachment.clone() });
            index += 1;
        }
    }
}
