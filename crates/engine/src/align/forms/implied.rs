//! Wordings that no example has, but that follow from those that some have (the metarules of Gazdar et al. 1985).

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use sentplan_rules::{BackOffStep, START, Wording};
use sentplan_tree::Kind;

use super::cut::{Piece, SEVERAL};
use super::discourse::LAST;
use super::mentions::Pair;
use super::sites::{Anchored, CLAUSE, PASSAGE, RELATIVE, SENTENCE};
use crate::align::{Head, Term, Token, node_pattern};

/// What a wording weighs if it follows from every use of a rule, and the least that one weighs.
const WEIGHT: f64 = 0.01;
const LEAST_WEIGHT: f64 = 1e-6;
/// Such a wording is well formed, but nothing shows that the grammar can say it there.
const DOUBT: f64 = 0.1;

/// The rule for a relative clause whose subject the wording around it has said.
const WRAPPED: &str = "Wrapped";
/// The rules for one sentence about a row, and for any number more.
const PART: &str = "Part";
const MORE_PARTS: &str = "MoreParts";

/// By rule, each wording with the number of uses that it follows from.
#[derive(Default)]
struct Implied(IndexMap<String, IndexMap<(Head, String), usize>>);

impl Implied {
    fn add(&mut self, rule: &str, head: Head, tokens: &[Token], step: BackOffStep) {
        let say = spell(tokens);
        *self.0.entry(rule.to_owned()).or_default().entry((Head { back_off: Some(step), ..head }, say)).or_default() +=
            1;
    }

    /// Adds a wording that only hands parts of the plan on to sites.
    fn hand_on(&mut self, rule: &str, plan: String, sites: &[(&str, &str)], step: BackOffStep) {
        let site = |(index, (rule, variable)): (usize, &(&str, &str))| {
            Token::site(if index == 0 { "" } else { " " }, rule, Some(variable))
        };
        let head = Head { plan: Some(plan), is_form: true, ..Head::default() };
        self.add(rule, head, &sites.iter().enumerate().map(site).collect::<Vec<_>>(), step);
    }
}

fn spell(tokens: &[Token]) -> String {
    tokens
        .iter()
        .map(|token| format!("{}{}", token.space, token.term.spell()))
        .collect::<String>()
        .trim_start()
        .to_owned()
}

pub(super) fn wordings(examples: &[Anchored], roots: &[Piece]) -> IndexMap<String, Vec<Wording>> {
    let (mut pieces, mut pending): (Vec<&Piece>, Vec<&Piece>) = (Vec::new(), roots.iter().rev().collect());
    while let Some(piece) = pending.pop() {
        pieces.push(piece);
        pending.extend(piece.children.iter().rev());
    }
    let mut implied = Implied::default();
    separate_sentences(examples, &pieces, &mut implied);
    embedded_sentences(&pieces, &mut implied);
    relative_clauses(&pieces, &mut implied);
    wrappers(&pieces, &mut implied);
    twins(&pieces, &mut implied);
    rows(&pieces, &mut implied);
    pieces.iter().for_each(|piece| references_and_lists(piece, &mut implied));

    let mut uses: IndexMap<&str, f64> = IndexMap::new();
    for piece in &pieces {
        *uses.entry(&piece.rule).or_default() += 1.0;
        if let Some(known) = implied.0.get_mut(&piece.rule) {
            let say = spell(&piece.tokens);
            known.retain(|(head, other), _| *other != say || Head { back_off: None, ..head.clone() } != piece.head);
        }
    }
    implied.0.retain(|_, wordings| !wordings.is_empty());
    let rule = |(rule, wordings): (String, IndexMap<(Head, String), usize>)| {
        let total = wordings.values().sum::<usize>() as f64 + uses.get(&*rule).unwrap_or(&0.0);
        let wording = |((head, say), count): ((Head, String), usize)| Wording {
            plan: head.plan,
            is_form: true,
            when: (!head.when.is_empty()).then(|| head.when.join(" and ")),
            says: head.says,
            weight: format!("{:.1e}", (WEIGHT * count as f64 / total).max(LEAST_WEIGHT))
                .parse()
                .unwrap_or(LEAST_WEIGHT),
            doubt: Some(DOUBT),
            back_off: head.back_off,
            ..Wording::new(say)
        };
        (rule, wordings.into_iter().map(wording).collect())
    };
    implied.0.into_iter().map(rule).collect()
}

/// Any item of a list may take sentences of its own, and so may the children of a relation that some example leaves
/// without a word.
fn separate_sentences(examples: &[Anchored], pieces: &[&Piece], implied: &mut Implied) {
    // A predicate belongs to the relations that all its wordings name.
    let mut owners: IndexMap<&String, Vec<&String>> = IndexMap::new();
    for piece in pieces {
        for predicate in &piece.predicates {
            owners
                .entry(predicate)
                .or_insert_with(|| piece.relations.iter().collect())
                .retain(|it| piece.relations.contains(it));
        }
    }
    let mut wordless = IndexSet::new();
    for piece in pieces {
        let has_no_word = |relation: &&String| piece.predicates.iter().all(|it| !owners[it].contains(relation));
        wordless.extend(piece.relations.iter().filter(has_no_word));
    }

    let (mut runs, mut sentences) =
        (IndexSet::from([(START.to_owned(), Kind::List)]), IndexSet::from([CLAUSE.to_owned()]));
    for example in examples {
        let Pair { plan, form, .. } = example.pair;
        sentences.extend(form.children(0).map(|root| example.node_rule(root)));
        for relation in plan.all().filter(|&item| plan.is_relation(item) && wordless.contains(&plan[item].label)) {
            let is_group = matches!(&plan[relation].children[..], [only] if only.kind == Kind::Group);
            let (rule, kind) =
                (example.run_rule(relation + usize::from(is_group)), if is_group { Kind::Group } else { Kind::List });
            let pattern = node_pattern(Kind::Node, &plan[relation].label, &["...items".to_owned()]);
            implied.hand_on(PASSAGE, pattern, &[(&rule, "items")], BackOffStep::SeparateSentence);
            runs.insert((rule, kind));
        }
    }
    sentences.retain(|rule| pieces.iter().any(|piece| piece.rule == *rule));
    sentences.extend(
        (implied.0.contains_key(PASSAGE) || pieces.iter().any(|it| it.rule == PASSAGE)).then(|| PASSAGE.to_owned()),
    );
    for (run, kind) in &runs {
        implied.hand_on(run, node_pattern(*kind, "", &[]), &[], BackOffStep::Category);
        for sentence in &sentences {
            let pattern = node_pattern(*kind, "", &["a".to_owned(), "...rest".to_owned()]);
            implied.hand_on(run, pattern, &[(sentence, "a"), (run, "rest")], BackOffStep::Category);
        }
    }
}

/// A fact that was only seen as a whole sentence may be a clause of another, unless it is canned.
fn embedded_sentences(pieces: &[&Piece], implied: &mut Implied) {
    if pieces.iter().all(|piece| piece.rule != CLAUSE) {
        return;
    }
    for piece in pieces.iter().filter(|it| it.rule == SENTENCE && it.fact.is_some() && !it.predicates.is_empty()) {
        implied.add(CLAUSE, piece.head.clone(), &piece.tokens, BackOffStep::Category);
    }
}

/// A clause may be a relative clause, and the other way round, if its subject is referred to as such clauses do.
fn relative_clauses(pieces: &[&Piece], implied: &mut Implied) {
    let facts = |rule: &'static str| {
        let facts = pieces.iter().filter(move |piece| piece.rule == rule && piece.fact.is_some());
        facts.filter_map(|piece| Some((*piece, piece.subject.as_ref()?)))
    };
    // For each rule that refers to subjects, the pronoun of its relative clauses.
    let mut pronouns: IndexMap<&str, &[Token]> = IndexMap::new();
    for (piece, subject) in facts(RELATIVE).filter(|(piece, subject)| piece.head.says.contains(&subject.variable)) {
        pronouns.entry(&subject.rule).or_insert(&piece.tokens[subject.tokens.clone()]);
        if pieces.iter().any(|other| other.rule == subject.rule) {
            let (mut head, mut tokens) = (piece.head.clone(), piece.tokens.clone());
            head.when.retain(|test| test.split(' ').next() != Some(&subject.variable));
            head.says.retain(|variable| *variable != subject.variable);
            tokens.splice(subject.tokens.clone(), [Token::site("", &subject.rule, Some(&subject.variable))]);
            implied.add(CLAUSE, head, &tokens, BackOffStep::Category);
        }
    }
    let has_wrapper = pieces.iter().any(|piece| piece.wrapper.is_some());
    for (piece, subject) in facts(CLAUSE).filter(|(piece, subject)| !piece.head.says.contains(&subject.variable)) {
        let Some(pronoun) = pronouns.get(&*subject.rule) else { continue };
        let (mut head, mut tokens) = (piece.head.clone(), piece.tokens.clone());
        tokens.splice(subject.tokens.clone(), pronoun.iter().cloned());
        if has_wrapper {
            // The wrapper says the subject, and perhaps other values too.
            let plan = head.plan.as_ref().and_then(|plan| Some(format!("{}, ...)", plan.strip_suffix(')')?)));
            implied.add(WRAPPED, Head { plan, ..head.clone() }, &tokens, BackOffStep::Category);
        }
        head.when.push(format!("{} is {LAST}", subject.variable));
        head.says.push(subject.variable.clone());
        implied.add(RELATIVE, head, &tokens, BackOffStep::Category);
    }
}

/// A phrase that wraps a relative clause around a value may wrap any, or two if some such phrase joins two.
fn wrappers(pieces: &[&Piece], implied: &mut Implied) {
    if !implied.0.contains_key(WRAPPED) {
        return;
    }
    let wrappers = || pieces.iter().filter_map(|piece| Some((piece, piece.wrapper.as_ref()?)));
    let joining =
        wrappers().filter_map(|(piece, it)| piece.relations.first().zip(piece.tokens[it.tokens.start].word()));
    let joining: IndexSet<(&String, &str)> = joining.collect();
    for (piece, wrapper) in wrappers() {
        let mut tokens = piece.tokens.clone();
        tokens.splice(wrapper.tokens.clone(), [Token::site("", WRAPPED, None)]);
        let when: Vec<_> = piece.head.when.iter().filter(|test| test.ends_with(SEVERAL)).cloned().collect();
        let both = [wrapper.pattern.clone(), wrapper.pattern.clone()];
        let joined = joining.iter().map(|(relation, _)| node_pattern(Kind::Node, relation, &both));
        for plan in joined.chain([wrapper.pattern.clone()]) {
            let head = Head { plan: Some(plan), when: when.clone(), is_form: true, ..Head::default() };
            implied.add(&piece.rule, head, &tokens, BackOffStep::MinimalRule);
        }
    }
    let is_joining = |piece: &&&Piece| match (&piece.relations[..], &piece.predicates[..], &piece.children[..]) {
        ([relation], [word], [a, b]) => joining.contains(&(relation, &**word)) && a.rule == CLAUSE && b.rule == CLAUSE,
        _ => false,
    };
    for piece in pieces.iter().filter(is_joining) {
        let mut tokens = piece.tokens.clone();
        for token in &mut tokens {
            if let Term::Site(site) = &mut token.term {
                Arc::make_mut(site).rule = WRAPPED.into();
            }
        }
        implied.add(WRAPPED, piece.head.clone(), &tokens, BackOffStep::Category);
    }
}

/// A wording that leaves a fact's predicate to a later twin serves facts with any label.
fn twins(pieces: &[&Piece], implied: &mut Implied) {
    let labels: IndexSet<&String> = pieces.iter().filter_map(|piece| piece.fact.as_ref()).collect();
    for piece in pieces.iter().filter(|piece| piece.head.when.iter().any(|test| test.ends_with(" is echoed"))) {
        let (Some(own), Some(plan)) = (&piece.fact, &piece.head.plan) else { continue };
        let opening = |label: &str| node_pattern(Kind::Node, label, &[]).trim_end_matches(')').to_owned();
        for label in &labels {
            let plan = Some(plan.replacen(&opening(own), &opening(label), 1));
            implied.add(&piece.rule, Head { plan, ..piece.head.clone() }, &piece.tokens, BackOffStep::Category);
        }
    }
}

/// Where some fact or row takes several sentences, those of all such may be put together.
fn rows(pieces: &[&Piece], implied: &mut Implied) {
    let rows = || pieces.iter().filter_map(|piece| Some((piece, piece.row.as_ref()?)));
    let spread = rows().filter(|(_, row)| row.sentences.len() > 1);
    let spread: IndexMap<&String, &String> = spread.map(|(piece, row)| (&row.pattern, &piece.rule)).collect();
    let (form, step) = (Head { is_form: true, ..Head::default() }, BackOffStep::SeparateSentence);
    let series = [Token::site("", PART, None), Token::site(" ", MORE_PARTS, None)];
    for (&pattern, rule) in &spread {
        implied.add(rule, Head { plan: Some(pattern.clone()), ..form.clone() }, &series, step);
        implied.add(MORE_PARTS, form.clone(), &series, step);
        implied.add(MORE_PARTS, form.clone(), &[], step);
    }
    for (piece, row) in rows().filter(|(_, row)| spread.contains_key(&row.pattern)) {
        row.sentences
            .iter()
            .for_each(|(head, tokens)| implied.add(PART, head.clone(), &piece.tokens[tokens.clone()], step));
    }
}

/// A value may be named or described whatever came before, and a list that recurs may do so again.
fn references_and_lists(piece: &Piece, implied: &mut Implied) {
    let is_of_discourse = |test: &String| test.ends_with(" topic");
    let is_pronoun = piece.tokens.first().is_some_and(|token| token.slot().is_none());
    if !is_pronoun && piece.head.says.is_empty() && piece.head.when.iter().any(is_of_discourse) {
        let when = piece.head.when.iter().filter(|test| !is_of_discourse(test)).cloned().collect();
        implied.add(&piece.rule, Head { when, ..piece.head.clone() }, &piece.tokens, BackOffStep::Category);
    }
    if let [rest] = &piece.children[..]
        && piece.head.plan.as_ref().is_some_and(|plan| plan.starts_with("[value") && plan.ends_with("...rest]"))
    {
        implied.add(&rest.rule, piece.head.clone(), &piece.tokens, BackOffStep::Category);
    }
}
