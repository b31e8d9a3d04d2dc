//! Finds values in a text by their spelling.

use std::ops::Range;

use crate::align::hits::FULL_SCORE;
use crate::align::passage::Token;
use crate::align::{Hit, HitKind, Modes, Reading};
use crate::prepare::{fold, is_wordlike, split_words};
use crate::rule::Copying;
use crate::symbol::Symbol;

const SIGNS: [char; 3] = ['-', '−', '+'];

/// A near match must have this share of the value's letters.
const LEAST_COVERAGE: f32 = 0.45;

pub(in crate::align) fn matches(modes: &Modes, Reading { plan, passage, .. }: &Reading) -> Vec<Hit> {
    let tokens = &passage.tokens;
    let mut hits = Vec::new();
    for (item, value) in plan.items.iter().enumerate().filter_map(|(id, item)| Some((id, item.value.as_ref()?))) {
        let mut find = |text: &str, kind: HitKind, score: f32| {
            for tokens in exact(&spelling(text), tokens) {
                let score = score + 0.2 * tokens.len() as f32;
                let (mut tokens, mut kind) = (tokens, kind.clone());
                if let (HitKind::Copied { copying, .. }, true) =
                    (&mut kind, value.number().is_some() && text.starts_with(SIGNS))
                {
                    let is_signed = |index: usize| passage.tokens[index].text.starts_with(SIGNS);
                    tokens.start -=
                        usize::from(tokens.start > 0 && !is_signed(tokens.start) && is_signed(tokens.start - 1));
                    copying.magnitude = !is_signed(tokens.start);
                }
                hits.push(Hit { item, tokens, kind, score });
            }
        };
        if plan[item].children.is_empty() {
            find(value.display(), HitKind::Copied { copying: Copying::default(), exact: true }, FULL_SCORE);
            for (name, text) in value.other_names().filter(|(_, text)| text != value.display()) {
                find(text, HitKind::Copied { copying: Copying::field(name), exact: true }, FULL_SCORE);
            }
        }
        value.classes().take(1).for_each(|class| find(class, HitKind::Described(Copying::class()), 2.0));
    }

    let mut free = vec![true; tokens.len()];
    hits.iter().filter(|hit| hit.score >= FULL_SCORE).for_each(|hit| free[hit.tokens.clone()].fill(false));
    // A number is said exactly, or not at all.
    for (item, value) in plan.values().filter(|(_, value)| value.number().is_none()) {
        let is_spelled = hits.iter().any(|hit| hit.item == item && hit.score >= FULL_SCORE);
        let is_closed = modes.is_closed(plan[item].key.symbol);
        let parts = spelling(value.display());
        for (found, coverage) in near(&parts, tokens, &free, !is_closed) {
            // Another form of a word, such as an adjective made from it, may not stand where the value can.
            let last = &tokens[found.end - 1];
            let is_inflected = parts.iter().any(|part| part.folded != last.folded && likeness(part, last).is_some());
            let kind = match is_closed || (is_inflected && !modes.is_translated(&plan[item])) {
                true => HitKind::Worded,
                false => HitKind::Copied { copying: Copying::default(), exact: false },
            };
            // A part of a name can be a later mention of it.
            let is_name =
                !is_closed && [&tokens[found.start], last].iter().all(|end| !end.text.starts_with(char::is_lowercase));
            if is_name || !is_spelled {
                hits.push(Hit { item, tokens: found, kind, score: 2.0 + 3.0 * coverage });
            }
        }
    }
    hits
}

struct Part<'a> {
    text: &'a str,
    folded: Symbol,
    wordlike: bool,
}

fn spelling(text: &str) -> Vec<Part<'_>> {
    split_words(text)
        .iter()
        .map(|word| Part { text: word.text, folded: fold(word.text), wordlike: is_wordlike(word.text) })
        .collect()
}

/// Every stretch with the value's words in order. Punctuation inside it may differ.
fn exact(parts: &[Part], tokens: &[Token]) -> Vec<Range<usize>> {
    let first = parts.iter().position(|part| part.wordlike).unwrap_or(0);
    let last = parts.iter().rposition(|part| part.wordlike).map_or(parts.len(), |last| last + 1);
    let stretch = |start: usize| {
        let mut end = start;
        for part in parts[first..last].iter().filter(|part| part.wordlike || first + 1 == last) {
            let skipped = tokens[end..].iter().take(2).take_while(|token| end > start && !token.wordlike).count();
            end += skipped + 1;
            tokens.get(end - 1).filter(|token| token.folded == part.folded)?;
        }
        let same = |(part, token): &(&Part, &Token)| part.folded == token.folded;
        let before = parts[..first].iter().rev().zip(tokens[..start].iter().rev()).take_while(same).count();
        (end > start).then(|| start - before..end + parts[last..].iter().zip(&tokens[end..]).take_while(same).count())
    };
    (0..tokens.len()).filter_map(stretch).collect()
}

/// Stretches of free tokens with much of the value in any order, each with the share that it has.
fn near(parts: &[Part], tokens: &[Token], free: &[bool], is_name: bool) -> Vec<(Range<usize>, f32)> {
    let words: Vec<&Part> = parts.iter().filter(|part| part.wordlike).collect();
    // A number tells more than its length suggests.
    let weight =
        |part: &Part| (part.text.chars().count() + 3 * usize::from(part.text.starts_with(char::is_numeric))) as f32;
    let total: f32 = words.iter().map(|part| weight(part)).sum();
    let mut found = Vec::new();
    let mut start = 0;
    while start < tokens.len() {
        let (mut used, mut covered, mut end, mut strangers) = (vec![false; words.len()], 0.0, start, 0);
        for (index, token) in tokens.iter().enumerate().skip(start).take_while(|&(index, _)| free[index]) {
            let like =
                |word: usize| (!used[word]).then(|| likeness(words[word], token)).flatten().map(|like| (word, like));
            // Short words, such as "of", are too common to start a match.
            let can_start =
                |_: &(usize, f32)| index > start || token.text.len() > 3 || !token.text.starts_with(char::is_lowercase);
            if let Some((word, like)) = (0..words.len()).find_map(like).filter(can_start) {
                (used[word], end, strangers) = (true, index + 1, 0);
                covered += like * weight(words[word]);
            } else {
                strangers += if token.wordlike && !token.glued { 3 } else { 1 };
                if index == start || strangers > 7 || (token.stop && tokens[index - 1].text.len() > 2) {
                    break;
                }
            }
        }
        if end > start && covered >= LEAST_COVERAGE * total {
            // What is missing may stand beside it in other words, as a month does beside a day and a year.
            let is_part = |index: usize| {
                let token = &tokens[index];
                is_name
                    && free[index]
                    && used.contains(&false)
                    && !token.initial
                    && token.text.starts_with(char::is_uppercase)
            };
            let before = usize::from(start > 0 && is_part(start - 1));
            let closes = tokens
                .get(end)
                .is_some_and(|token| parts.last().is_some_and(|part| !part.wordlike && part.folded == token.folded));
            found.push((
                start - before..end + usize::from(closes || (end < tokens.len() && is_part(end))),
                covered / total,
            ));
            start = end;
        } else {
            start += 1;
        }
    }
    found
}

fn likeness(part: &Part, token: &Token) -> Option<f32> {
    if part.folded == token.folded {
        return Some(1.0);
    }
    let (a, b) = (part.text, &*token.text);
    let is_comparable = a.len().min(b.len()) >= 4 && !a.starts_with(char::is_numeric) && a.len().abs_diff(b.len()) <= 3;
    let same_start = a.chars().zip(b.chars()).next().is_some_and(|(a, b)| a.to_lowercase().eq(b.to_lowercase()));
    let likeness = (is_comparable && same_start)
        .then(|| strsim::normalized_damerau_levenshtein(&a.to_lowercase(), &b.to_lowercase()));
    likeness.map(|likeness| likeness as f32).filter(|&likeness| likeness >= 0.65)
}
