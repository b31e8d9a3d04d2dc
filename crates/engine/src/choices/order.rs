//! Giving each sentence of a text a role, and learning the order of the roles.
//!
//! A role is a rule whose wordings are whole sentences, named after the commonest column that they are the first to say.
//! A text is its roles in order, and a role that some texts lack has an empty wording.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::align::sentences::Splitter;
use crate::align::{Head, Passage, Token, rule_name, unused};
use crate::conditions::{Feature, Lexicon};
use crate::corpus::{ColumnId, Corpus, RowSet};

/// The first role of a text. Its sentences cannot lean on any before them.
pub(crate) const OPENING: &str = "Opening";

/// Replaces the tokens of texts about the rows of one table by a site for each role.
pub(super) fn arrange(
    corpus: &Corpus,
    splitter: &Splitter,
    lexicon: &Lexicon,
    prefix: &str,
    texts: &mut [&mut Passage],
) {
    let cast: Vec<Vec<(String, Vec<Token>)>> =
        texts.iter().map(|text| roles(corpus, splitter, lexicon, text)).collect();
    if cast.iter().all(|sentences| sentences.len() <= 1) {
        return;
    }
    let spaces = usual_spaces(&cast);
    let orders = orders(&cast);
    for (text, mut sentences) in texts.iter_mut().zip(cast) {
        let order = orders.iter().find(|order| follows(&sentences, order)).map_or(&[][..], Vec::as_slice);
        text.tokens.clear();
        for (place, role) in order.iter().enumerate() {
            let mut tokens =
                sentences.iter_mut().find(|(it, _)| it == role).map(|(_, it)| std::mem::take(it)).unwrap_or_default();
            // A blank line before a list stays when the list's first item is missing.
            let starts_list = order.get(place + 1).is_some_and(|next| &*spaces[next] == "\n");
            let (outside, inside) = match spaces[role].strip_prefix('\n') {
                Some(rest) if starts_list && !rest.is_empty() => ("\n", rest),
                Some(_) => ("", &*spaces[role]),
                None => (&*spaces[role], ""),
            };
            if let Some(first) = tokens.first_mut() {
                first.space = inside.into();
            }
            let rule = format!("{prefix}{role}");
            text.tokens.push(Token::site(outside, &rule, None));
            text.children.push(Passage {
                rule: rule.into(),
                row: text.row,
                head: Arc::new(Head::default()),
                tokens,
                children: Vec::new(),
            });
        }
    }
}

fn roles(corpus: &Corpus, splitter: &Splitter, lexicon: &Lexicon, text: &Passage) -> Vec<(String, Vec<Token>)> {
    let slots = |tokens: &[Token]| -> Vec<ColumnId> {
        tokens
            .iter()
            .filter_map(Token::slot)
            .flat_map(|slot| slot.columns.iter().chain(&slot.sources).copied())
            .collect()
    };
    let (copied, row) = (slots(&text.tokens), corpus.row(text.row));
    let (mut known, mut roles): (Vec<ColumnId>, Vec<(String, Vec<Token>)>) = (Vec::new(), Vec::new());
    let sentences = splitter.split(&text.tokens);
    let features: Vec<_> = sentences.iter().map(|it| Feature::all(it.iter().map(|token| &token.term))).collect();
    let worded = lexicon.worded(&features, |column| copied.contains(&column) || row.value(column).is_none());
    for (index, sentence) in sentences.into_iter().enumerate() {
        let mut columns = slots(sentence);
        columns.extend(worded.iter().filter(|(_, owner)| **owner == index).map(|(&column, _)| column));
        let new = columns.iter().filter(|column| !known.contains(column));
        let main = new.max_by_key(|&&column| (lexicon.given(column).map(RowSet::len), std::cmp::Reverse(column)));
        let role = match (roles.last(), main) {
            (None, _) => OPENING.to_owned(),
            (_, Some(&column)) => rule_name([corpus.name(column)]),
            (Some((last, _)), None) => {
                format!("After{}", last.trim_start_matches("After").trim_end_matches(char::is_numeric))
            }
        };
        roles.push((unused(&role, |name| roles.iter().any(|(it, _)| it == name)), sentence.to_vec()));
        known.extend(columns);
    }
    roles
}

/// The white space before most sentences of each role. Two spaces are one.
fn usual_spaces(cast: &[Vec<(String, Vec<Token>)>]) -> FxHashMap<String, Arc<str>> {
    let mut counts: IndexMap<(&String, Arc<str>), usize> = IndexMap::new();
    for (role, tokens) in cast.iter().flatten() {
        let space = &tokens[0].space;
        let space = if space.contains('\n') {
            space.trim_start_matches(' ')
        } else if space.is_empty() {
            ""
        } else {
            " "
        };
        *counts.entry((role, space.into())).or_default() += 1;
    }
    counts.sort_by(|_, first, _, second| first.cmp(second));
    counts.into_keys().map(|(role, space)| (role.clone(), space)).collect()
}

fn follows(sentences: &[(String, Vec<Token>)], order: &[String]) -> bool {
    let mut rest = order.iter();
    sentences.iter().all(|(role, _)| rest.any(|it| it == role))
}

/// Few orders of the roles, so that each text follows one. Where the examples agree, there is one.
fn orders(cast: &[Vec<(String, Vec<Token>)>]) -> Vec<Vec<String>> {
    let mut sequences = IndexMap::<Vec<&String>, (usize, &Vec<_>)>::new();
    for sentences in cast {
        sequences.entry(sentences.iter().map(|(role, _)| role).collect()).or_insert((0, sentences)).0 += 1;
    }
    sequences.sort_by(|_, first, _, second| second.0.cmp(&first.0));
    let mut places: FxHashMap<&String, (f64, f64)> = FxHashMap::default();
    for sentences in cast {
        for (place, (role, _)) in sentences.iter().enumerate() {
            let (sum, count) = places.entry(role).or_default();
            (*sum, *count) = (*sum + place as f64 / (sentences.len() - 1).max(1) as f64, *count + 1.0);
        }
    }
    let mut orders: Vec<Vec<String>> = Vec::new();
    while !sequences.is_empty() {
        // Takes each sequence, commonest first, that the ones before it do not contradict.
        let mut before: Vec<(&String, &String)> = Vec::new();
        let mut order = Vec::new();
        for roles in sequences.keys() {
            let mut wider = before.clone();
            wider.extend(roles.windows(2).map(|pair| (pair[0], pair[1])).filter(|pair| !before.contains(pair)));
            let mut all: Vec<&String> = order.iter().chain(roles).copied().collect();
            all.sort_by(|a, b| (places[a].0 / places[a].1).total_cmp(&(places[b].0 / places[b].1)).then(a.cmp(b)));
            all.dedup();
            if let Some(sorted) = sorted(all, &wider) {
                (before, order) = (wider, sorted);
            }
        }
        let order: Vec<String> = order.into_iter().cloned().collect();
        sequences.retain(|_, (_, sentences)| !follows(sentences, &order));
        orders.push(order);
    }
    orders
}

/// The roles in the order nearest to the given one that puts the first of each pair before the second, if there is one.
fn sorted<'a>(mut roles: Vec<&'a String>, before: &[(&String, &String)]) -> Option<Vec<&'a String>> {
    let mut order = Vec::new();
    while !roles.is_empty() {
        let is_free = |role: &&String| !before.iter().any(|(first, second)| second == role && roles.contains(first));
        order.push(roles.remove(roles.iter().position(is_free)?));
    }
    Some(order)
}
